//! Whole random games, one in each lane. A lane whose game ends takes the next.

use super::planes::{Planes, Swaps};
use super::refill::{Spawner, Streams};
use super::words::Words;
use super::{Layout, Packed};
use crate::Seed;
use crate::sim::lanes::{Kernel, Lanes, MAX_LANES, Ones, dispatch};
use crate::sim::{Ending, Playout, RandomPlay};

impl<const W: usize, const P: usize> Packed<W, P> {
    /// Plays a game from each board, which must be at rest, with the seed beside it.
    pub(crate) fn play_games(
        layout: &Layout,
        boards: &[Self],
        seeds: &[Seed],
        rules: RandomPlay,
    ) -> Vec<Playout> {
        dispatch(Games { layout, boards, seeds, rules })
    }
}

struct Games<'a, const W: usize, const P: usize> {
    layout: &'a Layout,
    boards: &'a [Packed<W, P>],
    seeds: &'a [Seed],
    rules: RandomPlay,
}

/// The games in progress.
struct Table<V, const W: usize, const P: usize> {
    planes: Planes<V, W, P>,
    candy_streams: Streams<V>,
    player_streams: Streams<V>,
    /// The counts of a [`Playout`], in the order of its fields.
    totals: [V; 6],
    /// The rounds since the last swap.
    depth: V,
}

impl<const W: usize, const P: usize> Kernel for Games<'_, W, P> {
    type Output = Vec<Playout>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Vec<Playout> {
        let Self { layout, boards, seeds, rules } = self;
        let (spawner, picker) = (Spawner::new(layout, rules.colours), Picker::new(layout));
        let mut playouts = vec![Playout::default(); boards.len()];
        let mut table = Table::<V, W, P> {
            planes: Planes::empty(),
            candy_streams: Streams(V::zero()),
            player_streams: Streams(V::zero()),
            totals: [V::zero(); 6],
            depth: V::zero(),
        };
        let (mut seated, mut next) = ([0; MAX_LANES], 0);
        let (mut vacant, mut live) = (V::ALL, V::zero());
        loop {
            for lane in Ones(vacant.into()).take(boards.len() - next) {
                live = live | table.seat(lane, &boards[next], seeds[next]);
                (seated[lane], next) = (next, next + 1);
            }
            if live.nonzero() == 0 {
                return playouts;
            }

            // A lane either swaps and plays the first round, or plays the next of its cascade.
            let resting = table.planes.runs(layout).is_zero();
            let legal = table.planes.swaps(layout);
            let choices = legal.count();
            let out_of_swaps = (table.totals[0] ^ V::splat(rules.max_swaps)).is_zero();
            let out_of_rounds = (table.depth ^ V::splat(rules.max_rounds)).is_zero();
            let ended = live & resting.choose(out_of_swaps | choices.is_zero(), out_of_rounds);
            vacant = ended.nonzero();
            for lane in Ones(vacant.into()) {
                let ending = match (resting.to_array()[lane], out_of_swaps.to_array()[lane]) {
                    (0, _) => Ending::EndlessCascade,
                    (_, 0) => Ending::NoLegalSwap,
                    _ => Ending::SwapLimit,
                };
                playouts[seated[lane]] = table.playout(lane, ending);
            }
            live = live & !ended;

            let swapping = live & resting;
            let rank = table.player_streams.below(choices, !swapping);
            table.planes.exchange(layout, picker.pick(legal, rank, swapping));
            table.round(layout, swapping);
            spawner.fill(&mut table.planes, &mut table.candy_streams, live);
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> Table<V, W, P> {
    /// Starts a game in `lane`, and returns that lane as a mask.
    #[inline(always)]
    fn seat(&mut self, lane: usize, board: &Packed<W, P>, seed: Seed) -> V {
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
        here
    }

    /// Plays and counts a round. The counts of a lane with no game are never read.
    #[inline(always)]
    fn round(&mut self, layout: &Layout, swapped: V) {
        let crushed = self.planes.crush(layout);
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

/// Finds the swap of a given rank in reading order, by halving the board again and again.
struct Picker<const W: usize> {
    /// For each bit of the row and then of the column, highest first, the cells where it is 0.
    halves: Vec<[u64; W]>,
}

impl<const W: usize> Picker<W> {
    fn new(layout: &Layout) -> Self {
        let bits = |size: usize| (0..size.next_power_of_two().ilog2()).rev();
        let rows = bits(layout.rows).map(|bit| layout.mask(|cell| cell.row >> bit & 1 == 0));
        let columns =
            bits(layout.columns).map(|bit| layout.mask(|cell| cell.column >> bit & 1 == 0));
        Self { halves: rows.chain(columns).collect() }
    }

    #[inline(always)]
    fn pick<V: Lanes>(&self, legal: Swaps<V, W>, mut rank: V, wanted: V) -> Swaps<V, W> {
        // A vertical swap sorts by its upper cell.
        let (across, mut downward) = (legal.across, legal.upward);
        for word in &mut downward.0 {
            *word = word.left(1);
        }
        let mut region = Words::each(wanted);
        for &half in &self.halves {
            let first = region & Words::splat(half);
            let count = (across & first).ones().plus((downward & first).ones());
            let in_first = rank.is_less(count);
            rank = rank.minus(count & !in_first);
            region = first ^ (region & Words::each(!in_first));
        }
        let across = across & region & Words::each(rank.is_zero());
        let mut upward = downward & region & !across;
        for word in &mut upward.0 {
            *word = word.right(1);
        }
        Swaps { across, upward }
    }
}
