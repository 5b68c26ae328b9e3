//! Random boards, drawn blindly until one has no run.
//!
//! Every try reads on in one stream of colours, from just after the candy that ended the last. So
//! the stream is drawn a vector at a time, and kept as bit planes in which a few shifts find where
//! it would make each kind of run. A try then only has to look up its first.

use smallvec::SmallVec;

use super::super::streams::{Jump, Streams};
use super::super::words::Words;
use super::compiled::Compiled;
use super::convert::Codes;
use super::state::Scalar;
use crate::board::{Board, Cell, Colour};
use crate::kernels::lanes::{Kernel, Lanes, dispatch};
use crate::limits::Pacer;
use crate::rules::{Deal, GameState, Level, Start};
use crate::{Limits, Seed, Stop};

/// The most blocks of 64 draws that are made at once. Stopping to make each would mispredict.
const BATCH: usize = 24;
/// The blocks that are remembered: a batch, and more than any board spans.
const BLOCKS: usize = 32;
/// A line looks two rows back within a word.
const MOST_COLUMNS: usize = 31;

pub(super) struct Dealer<const W: usize, const P: usize> {
    colours: u16,
    min_swaps: u64,
    /// Each kind of line that lies within a stretch.
    lines: Vec<Line>,
    stretches: Vec<Stretch<W>>,
    /// The first position, but for its new candies and its random numbers.
    blank: Scalar<W, P>,
}

/// Cells that are drawn again until they hold no run: the whole board, or [a row](Deal::by_rows).
struct Stretch<const W: usize> {
    /// Where each of its draws goes.
    places: Vec<u8>,
    /// For each of the dealer's lines, the draws that end one.
    ends: Vec<[u64; W]>,
    /// The lines whose run starts the whole board again, and the draws that end each.
    crossing: Vec<(Line, u64)>,
}

/// Three cells that could hold a run, as seen from the last to be drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Line {
    /// How many draws earlier each of the others came, or 0 if the layout gives its candy.
    back: [u32; 2],
    given: Option<Colour>,
}

impl<const W: usize, const P: usize> Dealer<W, P> {
    pub(super) fn of(level: &Level, compiled: &Compiled<W, P>) -> Option<Self> {
        let Start::Random(deal @ Deal { layout, .. }) = &level.start else { return None };
        let (needed, order) = (level.needs_on(layout), &compiled.order);
        let game_state = GameState { needed, jelly: level.jelly.clone(), ..GameState::default() };
        let blank = Scalar::pack(compiled, layout, &game_state);
        if layout.columns() > MOST_COLUMNS || blank.colours.runs(&compiled.layout) != 0 {
            return None;
        }
        let open: Vec<Cell> =
            layout.cells().filter(|&cell| layout.get(cell).is_undealt()).collect();
        let (mut lines, mut stretches, mut first_draw) = (Vec::new(), Vec::new(), 0);
        let every_line = order.cells.iter().flat_map(|first| {
            [[0, 1], [1, 0]].into_iter().filter_map(|[down, right]| {
                let cells =
                    [0, 1, 2].map(|n| Cell::new(first.row + n * down, first.column + n * right));
                Some((Line::through(cells, layout, &open)?, deal.by_rows && down == 1))
            })
        });
        let every_line: Vec<_> = every_line.collect();
        for cells in open.chunk_by(|one, next| !deal.by_rows || one.row == next.row) {
            let places = cells.iter().map(|&cell| compiled.layout.place(cell) as u8).collect();
            let mut stretch = Stretch { places, ends: Vec::new(), crossing: Vec::new() };
            for &((line, last), is_crossing) in &every_line {
                let Some(last) = last.checked_sub(first_draw).filter(|&last| last < cells.len())
                else {
                    continue;
                };
                if is_crossing {
                    let kind = place_of(&mut stretch.crossing, |it| it.0 == line, (line, 0));
                    stretch.crossing[kind].1 |= 1 << last;
                } else {
                    let kind = place_of(&mut lines, |&it| it == line, line);
                    stretch.ends.resize(lines.len(), [0; W]);
                    stretch.ends[kind][last / 64] |= 1 << (last % 64);
                }
            }
            stretches.push(stretch);
            first_draw += cells.len();
        }
        Some(Self {
            colours: deal.colours,
            min_swaps: deal.min_swaps as u64,
            lines,
            stretches,
            blank,
        })
    }

    /// The first position of a seed's game, before any watchdog has seen it. `None` is declined.
    pub(super) fn deal(
        &self,
        level: &Compiled<W, P>,
        seed: Seed,
        limits: &Limits,
    ) -> Result<Option<Scalar<W, P>>, Stop> {
        dispatch(Dealing { level, dealer: self, seed, limits })
    }
}

/// Where the wanted one of `items` is. If there is none, `new` is added.
fn place_of<T>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool, new: T) -> usize {
    items.iter().position(is_wanted).unwrap_or_else(|| {
        items.push(new);
        items.len() - 1
    })
}

impl Line {
    /// The line through `cells` and its last draw, if drawing the `open` cells can make it a run.
    fn through(cells: [Cell; 3], layout: &Board, open: &[Cell]) -> Option<(Self, usize)> {
        let (mut draws, mut given) = (Vec::new(), None);
        for cell in cells {
            if let Ok(draw) = open.binary_search(&cell) {
                draws.push(draw);
                continue;
            }
            let colour = layout.contains(cell).then(|| layout.get(cell))?.colour()?;
            if *given.get_or_insert(colour) != colour {
                return None;
            }
        }
        let last = draws.pop()?;
        let back = [0, 1].map(|n| draws.get(n).map_or(0, |draw| (last - draw) as u32));
        Some((Self { back, given }, last))
    }

    /// Which of 64 draws would end a run, given their planes and those of the 64 `before`.
    #[inline(always)]
    fn runs<const P: usize>(self, now: [u64; P], before: [u64; P]) -> u64 {
        let mut differs = 0;
        unrolled!(P, |plane| for back in self.back {
            let carried = before[plane] >> 1 >> (63 - back);
            differs |= now[plane] ^ (now[plane] << back | carried);
        });
        if let Some(colour) = self.given {
            let drawn_as = u64::from(colour.number() - 1);
            unrolled!(P, |plane| differs |= now[plane] ^ (drawn_as >> plane & 1).wrapping_neg());
        }
        !differs
    }
}

struct Dealing<'a, const W: usize, const P: usize> {
    level: &'a Compiled<W, P>,
    dealer: &'a Dealer<W, P>,
    seed: Seed,
    limits: &'a Limits,
}

impl<const W: usize, const P: usize> Kernel for Dealing<'_, W, P> {
    type Output = Result<Option<Scalar<W, P>>, Stop>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Self::Output {
        let Self { level, dealer, seed, limits } = self;
        let mut stream = Stream::<V, P>::new(seed.for_board(), dealer.lines.len());
        let (mut start, mut boards, mut pacer) = (0, 0, Pacer::new(limits));
        // The planes of each 64 draws of each stretch.
        let mut drawn = SmallVec::<[[u64; P]; 16]>::new();
        'boards: while boards < Deal::MOST_BOARDS {
            let mut before = [0; P];
            drawn.clear();
            for stretch in &dealer.stretches {
                let length = stretch.places.len();
                'tries: loop {
                    while 64 * stream.blocks < start + length {
                        pacer.spend(BATCH)?;
                        if start >= Deal::MOST_DRAWS {
                            return Ok(None);
                        }
                        // A stream that has needed many is likely to need many more.
                        for _ in 0..(stream.blocks / 4).clamp(1, BATCH) {
                            stream.extend(dealer.colours, &dealer.lines);
                        }
                    }
                    unrolled!(W, |word| if 64 * word < length {
                        let (first, mut runs) = (start + 64 * word, 0);
                        for (all, ends) in stream.runs.iter().zip(&stretch.ends) {
                            runs |= window(all, first) & ends[word];
                        }
                        if runs != 0 {
                            start = first + runs.trailing_zeros() as usize + 1;
                            continue 'tries;
                        }
                    });
                    break;
                }
                for first in (start..start + length).step_by(64) {
                    drawn.push(stream.planes_from(first));
                }
                let (now, mut runs) = (stream.planes_from(start), 0);
                for (line, ends) in &stretch.crossing {
                    runs |= line.runs(now, before) & ends;
                }
                start += length;
                if runs != 0 {
                    continue 'boards;
                }
                let shift = length.min(63);
                unrolled!(P, |plane| before[plane] =
                    before[plane] >> shift | now[plane] << (64 - shift));
            }
            let (mut codes, mut colours) = (Codes::new(), [0; 64]);
            let places = dealer.stretches.iter().flat_map(|stretch| stretch.places.chunks(64));
            for (&planes, places) in drawn.iter().zip(places) {
                V::from_planes(planes, &mut colours);
                for (&colour, &place) in colours.iter().zip(places) {
                    *codes.at(place) = colour as u8 + 1;
                }
            }
            let mut dealt = dealer.blank.clone();
            dealt.colours.replace(Words::none(), codes.planes(0));
            if start > Deal::MOST_DRAWS {
                break;
            } else if dealer.min_swaps == 0 || dealt.swaps(level).count() >= dealer.min_swaps {
                dealt.streams.0 = seed.for_candies().rng().state();
                return Ok(Some(dealt));
            }
            boards += 1;
        }
        Ok(None)
    }
}

/// The 64 bits from `first` on, of a sequence whose latest blocks these are.
#[inline(always)]
fn window(blocks: &[u64; BLOCKS], first: usize) -> u64 {
    let [low, high] = [blocks[first / 64 % BLOCKS], blocks[(first / 64 + 1) % BLOCKS]];
    ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64
}

/// The latest blocks of a seed's colours, counted from 0.
struct Stream<V, const P: usize> {
    /// Lane `l` of vector `v` makes draw `4l + v` of each `4 * V::COUNT`.
    streams: [Streams<V>; 4],
    blocks: usize,
    planes: [[u64; BLOCKS]; P],
    /// For each kind of line, the draws that would end a run along it.
    runs: SmallVec<[[u64; BLOCKS]; 2]>,
}

impl<V: Lanes, const P: usize> Stream<V, P> {
    #[inline(always)]
    fn new(seed: Seed, lines: usize) -> Self {
        let mut streams = [Streams(V::splat(seed.rng().state())).staggered(); 4];
        for next in 1..4 {
            streams[next] = streams[next - 1].after(Jump::ONE);
        }
        let runs = SmallVec::from_elem([0; BLOCKS], lines);
        Self { streams, blocks: 0, planes: [[0; BLOCKS]; P], runs }
    }

    #[inline(always)]
    fn extend(&mut self, colours: u16, lines: &[Line]) {
        let mut block = [0; 64];
        for draws in block.chunks_exact_mut(4 * V::COUNT) {
            let mut fours = V::zero();
            for (index, stream) in self.streams.iter_mut().enumerate() {
                let colour = stream.peek().times_low(V::splat(colours.into())).right(32);
                fours = fours | colour.left(16 * index as u32);
                *stream = stream.after(const { Jump::of(4 * V::COUNT) });
            }
            for (four, word) in draws.as_chunks_mut::<4>().0.iter_mut().zip(fours.to_array()) {
                *four =
                    [word as u16, (word >> 16) as u16, (word >> 32) as u16, (word >> 48) as u16];
            }
        }
        let (now, mut before) = (V::to_planes::<P>(&block), [0; P]);
        unrolled!(P, |plane| {
            before[plane] = self.planes[plane][(self.blocks + BLOCKS - 1) % BLOCKS];
            self.planes[plane][self.blocks % BLOCKS] = now[plane];
        });
        for (runs, line) in self.runs.iter_mut().zip(lines) {
            runs[self.blocks % BLOCKS] = line.runs(now, before);
        }
        self.blocks += 1;
    }

    /// The planes of the 64 draws from `first` on.
    #[inline(always)]
    fn planes_from(&self, first: usize) -> [u64; P] {
        let mut planes = [0; P];
        unrolled!(P, |plane| planes[plane] = window(&self.planes[plane], first));
        planes
    }
}
