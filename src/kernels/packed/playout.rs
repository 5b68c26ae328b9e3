//! Whole random games, one in each lane. A lane whose game ends takes the next.

use super::planes::{Planes, Swaps};
use super::refill::{Spawner, Streams};
use super::words::Words;
use super::{Layout, Packed};
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, Ones, dispatch};
use crate::limits::Pacer;
use crate::{Limits, Seed, Stop};

/// Each step waits on the one before. Taking a few tables through it in turn hides that wait.
const TABLES: usize = 6;

/// The rules of a random game: any legal swap with equal chance, and uniform refill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RandomPlay {
    /// New candies have the colours from 1 to this.
    pub colours: u16,
    /// A game ends after this many swaps.
    pub max_swaps: u64,
    /// A game ends if a run still stands this many rounds after a swap.
    pub max_rounds: u64,
}

/// Why a random game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It reached [`RandomPlay::max_swaps`].
    #[default]
    SwapLimit,
    /// The board had no legal swap before that.
    NoLegalSwap,
    /// A cascade passed [`RandomPlay::max_rounds`].
    EndlessCascade,
}

/// The totals of one random game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playout {
    /// The swaps played.
    pub swaps: u64,
    /// The chains crushed.
    pub chains: u64,
    /// The candies crushed.
    pub candies: u64,
    /// The sum over chains of their length minus 2.
    pub triples: u64,
    /// The rounds that crushed something.
    pub rounds: u64,
    /// The most rounds that followed one swap.
    pub deepest: u64,
    /// Why the game ended.
    pub ending: Ending,
}

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Plays a game from each board, which must be at rest, with the seed beside it.
    pub(crate) fn play_games(
        layout: &Layout,
        boards: &[Self],
        seeds: &[Seed],
        rules: RandomPlay,
        limits: &Limits,
    ) -> Result<Vec<Playout>, Stop> {
        dispatch(Games { layout, boards, seeds, rules, limits })
    }
}

struct Games<'a, const W: usize, const P: usize> {
    layout: &'a Layout,
    boards: &'a [Packed<W, P>],
    seeds: &'a [Seed],
    rules: RandomPlay,
    limits: &'a Limits,
}

/// A vector of games in progress.
#[derive(Clone, Copy)]
struct Table<V, const W: usize, const P: usize> {
    planes: Planes<V, W, P>,
    candy_streams: Streams<V>,
    player_streams: Streams<V>,
    /// The counts of a [`Playout`], in the order of its fields.
    totals: [V; 6],
    /// The rounds since the last swap.
    depth: V,
    /// The lanes that have a game, and which game each has.
    live: V,
    games: [usize; MAX_LANES],
    choice: Choice<V, W>,
}

/// The choosing of a swap, in the lanes whose last cascade is over.
#[derive(Clone, Copy)]
struct Choice<V, const W: usize> {
    lanes: V,
    legal: Swaps<V, W>,
    /// The chosen swap is in `region`, and this many others there come before it.
    rank: V,
    region: Words<V, W>,
}

impl<const W: usize, const P: usize> Kernel for Games<'_, W, P> {
    type Output = Result<Vec<Playout>, Stop>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Self::Output {
        let Self { layout: &layout, boards, seeds, rules, limits } = self;
        let (spawner, halves) = (Spawner::new(&layout, rules.colours), halves(&layout));
        let mut playouts = vec![Playout::default(); boards.len()];
        let mut waiting = 0..boards.len();
        let mut tables = vec![Table::<V, W, P>::vacant(); TABLES];
        // In each turn a lane makes a swap and plays its first round, or plays the next round.
        let mut pacer = Pacer::new(limits);
        while !tables.is_empty() {
            pacer.spend(TABLES)?;
            for table in &mut tables {
                for (lane, game) in Ones((V::ALL ^ table.live.nonzero()).into()).zip(&mut waiting) {
                    table.seat(lane, game, &boards[game], seeds[game]);
                }
                table.look(&layout, rules, &mut playouts);
            }
            for &half in &halves {
                for table in &mut tables {
                    table.choice.narrow(Words::splat(half));
                }
            }
            for table in &mut tables {
                table.planes.exchange(&layout, table.choice.swap());
                table.round(&layout);
            }
            for table in &mut tables {
                spawner.fill(&mut table.planes, &mut table.candy_streams, table.live);
            }
            if waiting.is_empty() {
                for index in (0..tables.len()).rev() {
                    if tables[index].live.nonzero() == 0 {
                        tables.swap_remove(index);
                    }
                }
            }
        }
        Ok(playouts)
    }
}

impl<V: Lanes, const W: usize, const P: usize> Table<V, W, P> {
    #[inline(always)]
    fn vacant() -> Self {
        let (zero, none) = (V::zero(), Words::each(V::zero()));
        Self {
            planes: Planes::empty(),
            candy_streams: Streams(zero),
            player_streams: Streams(zero),
            totals: [zero; 6],
            depth: zero,
            live: zero,
            games: [0; MAX_LANES],
            choice: Choice {
                lanes: zero,
                legal: Swaps { across: none, upward: none },
                rank: zero,
                region: none,
            },
        }
    }

    /// Records the games that have ended, and draws the rank of the next swap in the others.
    #[inline(always)]
    fn look(&mut self, layout: &Layout, rules: RandomPlay, playouts: &mut [Playout]) {
        let resting = self.planes.runs(layout).is_zero();
        let legal = self.planes.swaps(layout);
        let choices = legal.count();
        let out_of_swaps = (self.totals[0] ^ V::splat(rules.max_swaps)).is_zero();
        let out_of_rounds = (self.depth ^ V::splat(rules.max_rounds)).is_zero();
        let ended = self.live & resting.choose(out_of_swaps | choices.is_zero(), out_of_rounds);
        for lane in Ones(ended.nonzero().into()) {
            let ending = match (resting.to_array()[lane], out_of_swaps.to_array()[lane]) {
                (0, _) => Ending::EndlessCascade,
                (_, 0) => Ending::NoLegalSwap,
                _ => Ending::SwapLimit,
            };
            playouts[self.games[lane]] = self.playout(lane, ending);
        }
        self.live = self.live & !ended;
        let lanes = self.live & resting;
        let rank = self.player_streams.below(choices, !lanes);
        self.choice = Choice { lanes, legal, rank, region: Words::each(lanes) };
    }

    #[inline(always)]
    fn seat(&mut self, lane: usize, game: usize, board: &Packed<W, P>, seed: Seed) {
        let here = (V::load(&[0, 1, 2, 3, 4, 5, 6, 7]) ^ V::splat(lane as u64)).is_zero();
        for (plane, start) in self.planes.0.iter_mut().zip(&board.0) {
            *plane = (*plane & Words::each(!here)) | (Words::splat(start.0) & Words::each(here));
        }
        self.candy_streams.0 =
            here.choose(V::splat(seed.for_candies().rng().state()), self.candy_streams.0);
        self.player_streams.0 =
            here.choose(V::splat(seed.for_player().rng().state()), self.player_streams.0);
        for total in &mut self.totals {
            *total = *total & !here;
        }
        (self.live, self.games[lane]) = (self.live | here, game);
    }

    /// Plays and counts a round. The counts of a lane with no game are never read.
    #[inline(always)]
    fn round(&mut self, layout: &Layout) {
        let (crushed, swapped) = (self.planes.crush(layout), self.choice.lanes);
        let [swaps, chains, candies, triples, rounds, deepest] = self.totals;
        self.depth = (self.depth & !swapped).plus(V::splat(1));
        self.totals = [
            swaps.plus(swapped & V::splat(1)),
            chains.plus(crushed.chains),
            candies.plus(crushed.candies),
            triples.plus(crushed.triples),
            rounds.plus(V::splat(1)),
            deepest.is_less(self.depth).choose(self.depth, deepest),
        ];
    }

    #[inline(always)]
    fn playout(&self, lane: usize, ending: Ending) -> Playout {
        let mut counts = [0; 6];
        for (count, total) in counts.iter_mut().zip(&self.totals) {
            *count = total.to_array()[lane];
        }
        let [swaps, chains, candies, triples, rounds, deepest] = counts;
        Playout { swaps, chains, candies, triples, rounds, deepest, ending }
    }
}

/// For each bit of the row and then of the column, highest first, the cells where it is 0.
/// Narrowing a choice by each in turn finds the swap of a given rank in reading order.
fn halves<const W: usize>(layout: &Layout) -> Vec<[u64; W]> {
    let bits = |size: usize| (0..size.next_power_of_two().ilog2()).rev();
    let rows = bits(layout.rows).map(|bit| layout.mask(|cell| cell.row >> bit & 1 == 0));
    let columns = bits(layout.columns).map(|bit| layout.mask(|cell| cell.column >> bit & 1 == 0));
    rows.chain(columns).collect()
}

impl<V: Lanes, const W: usize> Choice<V, W> {
    /// Keeps the part of the region inside `half`, or the part outside it.
    #[inline(always)]
    fn narrow(&mut self, half: Words<V, W>) {
        let first = self.region & half;
        let count = (self.legal.across & first).ones().plus(self.upward_in(first).ones());
        let in_first = self.rank.is_less(count);
        self.rank = self.rank.minus(count & !in_first);
        self.region = first ^ (self.region & Words::each(!in_first));
    }

    /// The chosen swap, once the region is one cell.
    #[inline(always)]
    fn swap(&self) -> Swaps<V, W> {
        let across = self.legal.across & self.region & Words::each(self.rank.is_zero());
        Swaps { across, upward: self.upward_in(self.region & !across) }
    }

    /// A vertical swap is marked at its lower cell, but sorts by its upper one.
    #[inline(always)]
    fn upward_in(&self, mut cells: Words<V, W>) -> Words<V, W> {
        unrolled!(W, |word| cells.0[word] = cells.0[word].right(1));
        self.legal.upward & cells
    }
}
