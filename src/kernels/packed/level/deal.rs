//! Random boards, drawn blindly until one has no run.
//!
//! Every try reads on in one stream of colours, from just after the candy that ended the last. So
//! the stream is drawn a vector at a time and kept as bit planes, in which a try finds its first
//! run by a few shifts.

use std::collections::BTreeMap;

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

/// The blocks of 64 draws that are remembered: more than any board spans.
const BLOCKS: usize = 8;
/// A line looks two rows back within a word.
const MOST_COLUMNS: usize = 31;

pub(super) struct Dealer<const W: usize, const P: usize> {
    colours: u16,
    min_swaps: u64,
    /// Where each draw of a try goes.
    places: Vec<u8>,
    /// Each kind of line, and the draws that end one.
    lines: Vec<(Line, [u64; W])>,
    /// The first position, but for its new candies and its random numbers.
    blank: Scalar<W, P>,
}

/// Three cells that could hold a run, as seen from the last to be drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    /// How many draws earlier each of the others came, or 0 if the layout gives its candy.
    back: [u32; 2],
    given: Option<Colour>,
}

impl<const W: usize, const P: usize> Dealer<W, P> {
    pub(super) fn of(level: &Level, compiled: &Compiled<W, P>) -> Option<Self> {
        let Start::Random(Deal { layout, colours, min_swaps }) = &level.start else { return None };
        let needed = level.needs_on(layout);
        let game_state = GameState { needed, jelly: level.jelly.clone(), ..GameState::default() };
        let blank = Scalar::pack(compiled, layout, &game_state);
        if layout.columns() > MOST_COLUMNS || blank.colours.runs(&compiled.layout) != 0 {
            return None;
        }
        let (open, places): (Vec<Cell>, _) =
            (compiled.order.cells.iter().zip(&compiled.order.places))
                .filter(|&(&cell, _)| layout.get(cell).is_undealt())
                .unzip();
        let mut lines = BTreeMap::new();
        for (&first, [down, right]) in
            compiled.order.cells.iter().flat_map(|cell| [(cell, [0, 1]), (cell, [1, 0])])
        {
            let cells =
                [0, 1, 2].map(|n| Cell::new(first.row + n * down, first.column + n * right));
            if let Some((line, last)) = Line::through(cells, layout, &open) {
                lines.entry(line).or_insert([0; W])[last / 64] |= 1 << (last % 64);
            }
        }
        let (colours, min_swaps) = (*colours, *min_swaps as u64);
        Some(Self { colours, min_swaps, places, lines: lines.into_iter().collect(), blank })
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
    fn runs<const W: usize, const P: usize>(self, now: [u64; P], before: [u64; P]) -> u64 {
        let mut differs = 0;
        unrolled!(P, |plane| for back in self.back {
            let carried = if W == 1 { 0 } else { before[plane] >> 1 >> (63 - back) };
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
        let mut stream = Stream::<V, P>::new(seed.for_board());
        let (mut start, mut boards, mut pacer) = (0, 0, Pacer::new(limits));
        'tries: while start < Deal::MOST_DRAWS && boards < Deal::MOST_BOARDS {
            let mut before = [0; P];
            for (word, first) in (start..start + dealer.places.len()).step_by(64).enumerate() {
                while 64 * stream.blocks < first + 64 {
                    pacer.spend(1)?;
                    stream.extend(dealer.colours);
                }
                let (now, mut runs) = (stream.window(first), 0);
                for (line, ends) in &dealer.lines {
                    runs |= line.runs::<W, P>(now, before) & ends[word % W];
                }
                if runs != 0 {
                    start = first + runs.trailing_zeros() as usize + 1;
                    continue 'tries;
                }
                before = now;
            }
            let mut codes = Codes::new();
            for (draw, &place) in (start..).zip(&dealer.places) {
                *codes.at(place) = stream.colours.as_flattened()[draw % (64 * BLOCKS)] as u8 + 1;
            }
            let mut dealt = dealer.blank.clone();
            dealt.colours.replace(Words::none(), codes.planes(0));
            if dealer.min_swaps == 0 || dealt.swaps(level).count() >= dealer.min_swaps {
                dealt.streams.0 = seed.for_candies().rng().state();
                return Ok(Some(dealt));
            }
            (start, boards) = (start + dealer.places.len(), boards + 1);
        }
        Ok(None)
    }
}

/// The latest blocks of a seed's colours, counted from 0.
struct Stream<V, const P: usize> {
    /// Lane `l` of vector `v` makes draw `4l + v` of each `4 * V::COUNT`.
    streams: [Streams<V>; 4],
    blocks: usize,
    colours: [[u16; 64]; BLOCKS],
    planes: [[u64; P]; BLOCKS],
}

impl<V: Lanes, const P: usize> Stream<V, P> {
    #[inline(always)]
    fn new(seed: Seed) -> Self {
        let mut streams = [Streams(V::splat(seed.rng().state())).staggered(); 4];
        for next in 1..4 {
            streams[next] = streams[next - 1].after(Jump::ONE);
        }
        Self { streams, blocks: 0, colours: [[0; 64]; BLOCKS], planes: [[0; P]; BLOCKS] }
    }

    #[inline(always)]
    fn extend(&mut self, colours: u16) {
        let block = self.blocks % BLOCKS;
        for draws in self.colours[block].chunks_exact_mut(4 * V::COUNT) {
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
        self.planes[block] = V::to_planes::<P>(&self.colours[block]);
        self.blocks += 1;
    }

    /// The planes of the 64 draws from `first` on.
    #[inline(always)]
    fn window(&self, first: usize) -> [u64; P] {
        let (mut low, high) =
            (self.planes[first / 64 % BLOCKS], self.planes[(first / 64 + 1) % BLOCKS]);
        let shift = first % 64;
        unrolled!(P, |plane| low[plane] = low[plane] >> shift | high[plane] << 1 << (63 - shift));
        low
    }
}
