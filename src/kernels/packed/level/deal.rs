//! Random full boards, drawn blindly until one has no run.
//!
//! Every try reads on in one stream of colours, from just after the candy that ended the last. So
//! the stream is drawn a vector at a time and its lines of three are found once, as masks. A try is
//! then a look at a window of those masks.

use super::super::streams::{Leap, Streams};
use super::book::Book;
use super::convert::Codes;
use super::state::One;
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::limits::Pacer;
use crate::rules::{Deal, Level, Standing, Start};
use crate::{Limits, Seed, Stop};

/// The blocks of 64 draws that are remembered: more than any board spans.
const BLOCKS: usize = 8;
/// The masks look a row back within a word.
const MOST_COLUMNS: usize = 63;

pub(super) struct Dealer<const W: usize, const P: usize> {
    colours: u16,
    min_swaps: u64,
    /// For each 64 cells in reading order, those at which a run along a row can end, and a column.
    ends: Vec<[u64; 2]>,
    /// The first position, but for its candies and its random numbers.
    blank: One<W, P>,
}

impl<const W: usize, const P: usize> Dealer<W, P> {
    pub(super) fn of(level: &Level, book: &Book<W, P>) -> Option<Self> {
        let Start::Random(Deal { layout, colours, min_swaps }) = &level.start else { return None };
        if !layout.is_plain() || !layout.colours().is_empty() || layout.columns() > MOST_COLUMNS {
            return None;
        }
        let ends = book.order.cells.chunks(64).map(|cells| {
            cells.iter().rev().fold([0; 2], |[row, column], cell| {
                [row << 1 | u64::from(cell.column >= 2), column << 1 | u64::from(cell.row >= 2)]
            })
        });
        let needed = level.goals().map(|goal| level.size_of(goal)).collect();
        let standing = Standing { needed, jelly: level.jelly.clone(), ..Standing::default() };
        let blank = One::pack(book, layout, &standing);
        Some(Self { colours: *colours, min_swaps: *min_swaps as u64, ends: ends.collect(), blank })
    }
}

impl<const W: usize, const P: usize> Book<W, P> {
    /// The first position of a seed's game, before any watchdog has seen it. `None` is declined.
    pub(super) fn deal(&self, seed: Seed, limits: &Limits) -> Result<Option<One<W, P>>, Stop> {
        let Some(dealer) = &self.dealer else { return Ok(None) };
        dispatch(Dealing { book: self, dealer, seed, limits })
    }
}

struct Dealing<'a, const W: usize, const P: usize> {
    book: &'a Book<W, P>,
    dealer: &'a Dealer<W, P>,
    seed: Seed,
    limits: &'a Limits,
}

impl<const W: usize, const P: usize> Kernel for Dealing<'_, W, P> {
    type Output = Result<Option<One<W, P>>, Stop>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Self::Output {
        let Self { book, dealer, seed, limits } = self;
        let mut stream = Stream::<V, P>::new(seed.for_board());
        let (mut start, mut boards, mut pacer) = (0, 0, Pacer::new(limits));
        'tries: while start < Deal::MOST_DRAWS && boards < Deal::MOST_BOARDS {
            for (first, [in_row, in_column]) in (start..).step_by(64).zip(&dealer.ends) {
                while 64 * stream.blocks < first + 64 {
                    pacer.spend(1)?;
                    stream.extend(dealer.colours, book.layout.columns as u32);
                }
                let runs =
                    (stream.window(0, first) & in_row) | (stream.window(1, first) & in_column);
                if runs != 0 {
                    start = first + runs.trailing_zeros() as usize + 1;
                    continue 'tries;
                }
            }
            let mut codes = Codes::new();
            for (draw, &place) in (start..).zip(&book.order.places) {
                *codes.at(place) = stream.colours.as_flattened()[draw % (64 * BLOCKS)] as u8 + 1;
            }
            let mut dealt = One { colours: codes.planes(0), ..dealer.blank };
            if dealer.min_swaps == 0 || dealt.swaps(book).count() >= dealer.min_swaps {
                dealt.streams.0 = seed.for_candies().rng().state();
                return Ok(Some(dealt));
            }
            (start, boards) = (start + book.order.places.len(), boards + 1);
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
    /// The draws that end a line of three along a row, and along a column.
    ends: [[u64; BLOCKS]; 2],
    /// The last block's planes, and its draws that end a line of two.
    planes: [u64; P],
    pairs: [u64; 2],
}

impl<V: Lanes, const P: usize> Stream<V, P> {
    #[inline(always)]
    fn new(seed: Seed) -> Self {
        let (mut states, mut next) = ([[0; MAX_LANES]; 4], Streams(seed.rng().state()));
        for draw in 0..4 * V::COUNT {
            (states[draw % 4][draw / 4], next) = (next.0, next.after(Leap::ONE));
        }
        let [first, second, third, fourth] = &states;
        Self {
            streams: [
                Streams(V::load(first)),
                Streams(V::load(second)),
                Streams(V::load(third)),
                Streams(V::load(fourth)),
            ],
            blocks: 0,
            colours: [[0; 64]; BLOCKS],
            ends: [[0; BLOCKS]; 2],
            planes: [0; P],
            pairs: [0; 2],
        }
    }

    #[inline(always)]
    fn extend(&mut self, colours: u16, columns: u32) {
        let block = self.blocks % BLOCKS;
        for draws in self.colours[block].chunks_exact_mut(4 * V::COUNT) {
            let mut fours = V::zero();
            for (index, stream) in self.streams.iter_mut().enumerate() {
                let colour = stream.peek().times_low(V::splat(colours.into())).right(32);
                fours = fours | colour.left(16 * index as u32);
                *stream = stream.after(const { Leap::of(4 * V::COUNT) });
            }
            for (four, word) in draws.as_chunks_mut::<4>().0.iter_mut().zip(fours.to_array()) {
                *four =
                    [word as u16, (word >> 16) as u16, (word >> 32) as u16, (word >> 48) as u16];
            }
        }
        let planes = V::to_planes::<P>(&self.colours[block]);
        for (line, step) in [1, columns].into_iter().enumerate() {
            let earlier = |now: u64, before: u64| now << step | before >> (64 - step);
            let mut pairs = u64::MAX;
            unrolled!(P, |plane| pairs &=
                !(planes[plane] ^ earlier(planes[plane], self.planes[plane])));
            self.ends[line][block] = pairs & earlier(pairs, self.pairs[line]);
            self.pairs[line] = pairs;
        }
        (self.planes, self.blocks) = (planes, self.blocks + 1);
    }

    /// The 64 bits of one of [`Self::ends`] from draw `first` on.
    #[inline(always)]
    fn window(&self, line: usize, first: usize) -> u64 {
        let [low, high] = [0, 1].map(|next| self.ends[line][(first / 64 + next) % BLOCKS]);
        ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64
    }
}
