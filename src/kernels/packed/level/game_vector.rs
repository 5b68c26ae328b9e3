//! A vector of games in progress, and the accounts of each.

use super::super::planes::{Crushed, Swaps};
use super::choice::Choice;
use super::compiled::{Compiled, MOST_BASE, MOST_DOUBLINGS};
use super::policy::LanePolicy;
use super::request::{Games, PlayedSwap, Totals};
use super::state::{Scalar, State, Tally};
use crate::kernels::lanes::{Lanes, MAX_LANES, Ones};
use crate::kernels::packed::streams::Streams;
use crate::rules::{Cascade, Effect, Ending, Level, Remedy, Round, Score, Scoring};
use crate::{Result, Seed};

/// A mask of lanes has all ones in each, so that taking it from a count adds one.
#[derive(Clone)]
pub(super) struct GameVector<V, const W: usize, const P: usize> {
    state: State<V, W, P>,
    players: Streams<V>,
    /// The lanes that have a game.
    live: V,
    /// Those whose last swap, or whose deal, has yet to be concluded.
    pending: V,
    /// Those that play a round in this step.
    active: V,
    pub(super) choice: Choice<V, W>,
    /// The rounds since the last swap.
    depth: V,
    /// What a candy scored in the last round, under combo scoring.
    multiplier: V,
    /// Its progress is that of the whole game.
    tally: Tally<V, W>,
    counts: Counts<V>,
    lanes: [LaneGame<W>; MAX_LANES],
}

/// The fields of [`Totals`] that are counted in the lanes.
#[derive(Clone, Copy)]
struct Counts<V> {
    swaps: V,
    points: V,
    chains: V,
    candies: V,
    triples: V,
    rounds: V,
    deepest: V,
    rescues: V,
    choices: V,
}

/// A lane's game. The rest is kept only for a watcher.
#[derive(Clone, Copy)]
struct LaneGame<const W: usize> {
    game: usize,
    swap: Swaps<u64, W>,
    cascade: Cascade,
    /// These counts as they stood before that swap.
    progress: u64,
    choices: u64,
}

impl<const W: usize> LaneGame<W> {
    fn new(game: usize) -> Self {
        Self { game, swap: Swaps::none(), cascade: Cascade::default(), progress: 0, choices: 0 }
    }
}

impl<V: Lanes> Counts<V> {
    #[inline(always)]
    fn each(&mut self) -> [&mut V; 9] {
        let Self { swaps, points, chains, candies, triples, rounds, deepest, rescues, choices } =
            self;
        [swaps, points, chains, candies, triples, rounds, deepest, rescues, choices]
    }
}

impl<V: Lanes, const W: usize, const P: usize> GameVector<V, W, P> {
    #[inline(always)]
    pub(super) fn empty(level: &Compiled<W, P>) -> Self {
        let zero = V::zero();
        let [swaps, points, chains, candies, triples, rounds, deepest, rescues, choices] =
            [zero; 9];
        let counts =
            Counts { swaps, points, chains, candies, triples, rounds, deepest, rescues, choices };
        Self {
            state: State::empty(level),
            players: Streams(zero),
            live: zero,
            pending: zero,
            active: zero,
            choice: Choice::new(Swaps::none(), zero),
            depth: zero,
            multiplier: zero,
            tally: Tally::new(),
            counts,
            lanes: [LaneGame::new(0); MAX_LANES],
        }
    }

    #[inline(always)]
    pub(super) fn free_lanes(&self) -> Ones {
        (!self.live).lanes()
    }

    #[inline(always)]
    pub(super) fn start_game(
        &mut self,
        level: &Compiled<W, P>,
        lane: usize,
        game: usize,
        first: &Scalar<W, P>,
        seed: Seed,
    ) {
        let here = V::only(lane);
        self.state.set(level, here, first);
        self.players.0 = here.choose(V::splat(seed.for_player().rng().state()), self.players.0);
        for count in self.counts.each() {
            *count = *count & !here;
        }
        (self.depth, self.tally.progress) = (self.depth & !here, self.tally.progress & !here);
        self.tally.awaits_belts = self.tally.awaits_belts & !here;
        (self.live, self.pending) = (self.live | here, self.pending | here);
        self.lanes[lane] = LaneGame::new(game);
    }

    /// Concludes the swaps whose cascades are over, records the games that have ended, and draws
    /// the rank of the next swap in the others.
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        games: &mut Games<W, P>,
        spare: &mut State<V, W, P>,
    ) -> Result<()> {
        let (level, policy) = (games.level, games.request.policy);
        let resting = !self.state.goes_on(level, !V::zero(), &mut self.tally);
        let endless = !resting & self.depth.is_equal(V::splat(level.max_rounds));
        let over = self.live & self.pending & (resting | endless);
        self.pending = self.pending & !over;
        let is_simple = level.watchdog.is_none()
            && level.parts.spreading.is_empty()
            && games.request.watch.is_none();
        let legal =
            if is_simple { self.state.swaps(level) } else { self.conclude(games, over, endless)? };
        let (choices, won) = (legal.count(), self.state.has_won(level));
        let at_limit = self.counts.swaps.is_equal(V::splat(games.request.max_swaps));
        let lost = self.state.has_run_out(level);
        let ended = self.live & over & (won | endless | lost | at_limit | choices.is_zero());
        for lane in ended.lanes() {
            let ending = match (won.lane(lane), endless.lane(lane), lost.lane(lane)) {
                (1.., _, _) => Ending::Won,
                (_, 1.., _) => Ending::EndlessCascade,
                (_, _, 1..) => Ending::Lost,
                _ if at_limit.lane(lane) != 0 => Ending::OutOfSwaps,
                _ => Ending::NoLegalSwap,
            };
            games.totals[self.lanes[lane].game] = Some(self.totals(lane, ending));
        }
        self.live = self.live & !ended;

        let mut choosing = self.live & resting;
        // Trying every swap takes as long for one lane as for all, so they wait for each other.
        if policy == LanePolicy::Greedy && (self.live & !resting).nonzero() != 0 {
            choosing = V::zero();
        }
        let (mut shortlist, mut listed) = (legal.within(choosing), choices);
        if policy != LanePolicy::Any {
            shortlist = self.state.shortlist(level, policy, shortlist, spare);
            listed = shortlist.count();
            let declined = choosing & listed.is_zero();
            (self.live, choosing) = (self.live & !declined, choosing & !declined);
        }
        self.choice = Choice::new(shortlist, self.players.below(listed, !choosing));
        self.counts.swaps = self.counts.swaps.minus(choosing);
        self.counts.choices = self.counts.choices.plus(choices & choosing);
        (self.pending, self.depth) = (self.pending | choosing, self.depth & !choosing);
        self.active = choosing | (self.live & !resting);
        Ok(())
    }

    /// Does all that follows a cascade in the lanes where it is `over`, and gives the legal swaps.
    /// A lane that is declined is live no more.
    #[inline(always)]
    fn conclude(&mut self, games: &mut Games<W, P>, over: V, endless: V) -> Result<Swaps<V, W>> {
        apart!(V, {
            let (level, dealt) = (games.level, self.depth.is_zero());
            let played = over & !dealt;
            let going_on =
                over & !endless & !self.state.has_won(level) & !self.state.has_run_out(level);
            let mut may_shuffle = if level.has_remedy(Remedy::Shuffle) { over } else { dealt };
            if !level.parts.spreading.is_empty() {
                may_shuffle =
                    may_shuffle | self.state.spread(level, going_on & played, self.tally.worn);
            }
            let mut legal = self.state.swaps(level);
            let starved = going_on & legal.count().is_less(V::splat(level.fewest_swaps()));
            if starved.nonzero() != 0 {
                self.live = self.live & (may_shuffle | !starved);
                for lane in (starved & may_shuffle).lanes() {
                    match self.state.lane(level, lane).shuffled(level) {
                        Some(shuffled) => self.state.set(level, V::only(lane), &shuffled),
                        None => self.live = self.live & !V::only(lane),
                    }
                }
                legal = self.state.swaps(level);
            }
            let rescued = played & (starved | !self.tally.biased_refills.is_zero());
            self.counts.rescues = self.counts.rescues.minus(rescued);
            self.tally.biased_refills = self.tally.biased_refills & !over;
            self.tally.worn = self.tally.worn & !over;
            if games.request.watch.is_some() {
                for lane in (played & self.live).lanes() {
                    self.report(games, lane, rescued.lane(lane) != 0)?;
                }
            }
            Ok(legal)
        })
    }

    #[inline(always)]
    fn report(&mut self, games: &mut Games<W, P>, lane: usize, rescued: bool) -> Result<()> {
        let (Some(watch), level) = (&mut games.request.watch, games.level) else { return Ok(()) };
        let LaneGame { game, swap, cascade, progress, choices, .. } = &mut self.lanes[lane];
        let so_far = [self.tally.progress.lane(lane), self.counts.choices.lane(lane)];
        let score = level.scoring.score(cascade)?;
        let effect = Effect {
            cascade: *cascade,
            score,
            progress: so_far[0] - *progress,
            rescued,
            ..Effect::default()
        };
        watch(&PlayedSwap {
            game: *game,
            index: self.counts.swaps.lane(lane) - 1,
            choices: (so_far[1] - *choices) as usize,
            swap: level.name(*swap),
            effect,
        })?;
        [*progress, *choices] = so_far;
        Ok(())
    }

    /// Plays and counts a round. The counts of a lane with no game are never read.
    #[inline(always)]
    pub(super) fn round(&mut self, games: &Games<W, P>) {
        let (level, swap) = (games.level, self.choice.swap());
        let crushed = self.state.round(level, &swap, &mut self.tally);
        let mut points = crushed.points(level.scoring);
        if let Scoring::Combo { base } = level.scoring {
            let is_first = self.depth.is_zero();
            self.multiplier = is_first.choose(V::splat(base), self.multiplier.left(1));
            points = points.times(self.multiplier);
            let may_overflow = !self.depth.is_less(V::splat(MOST_DOUBLINGS.into()))
                | !self.counts.points.is_less(V::splat(Level::LARGE_GOAL))
                | if base < MOST_BASE { V::zero() } else { !V::zero() };
            self.live = self.live & !(may_overflow & self.active);
        }
        self.counts.points = self.counts.points.plus(points);
        self.state.credit_points(level, points, &mut self.tally);
        if games.request.watch.is_some() {
            self.log_round(swap, &crushed);
        }
        let counts = &mut self.counts;
        self.depth = self.depth.minus(self.active);
        counts.chains = counts.chains.plus(crushed.chains);
        counts.candies = counts.candies.plus(crushed.candies);
        counts.triples = counts.triples.plus(crushed.triples);
        counts.rounds = counts.rounds.minus(self.active);
        counts.deepest = counts.deepest.is_less(self.depth).choose(self.depth, counts.deepest);
    }

    #[inline(always)]
    fn log_round(&mut self, swap: Swaps<V, W>, crushed: &Crushed<V>) {
        for lane in swap.any().lanes() {
            (self.lanes[lane].swap, self.lanes[lane].cascade) =
                (swap.lane(lane), Cascade::default());
        }
        for lane in self.active.lanes() {
            self.lanes[lane].cascade.add(crushed.lane(lane));
        }
    }

    #[inline(always)]
    pub(super) fn refill(&mut self, level: &Compiled<W, P>) {
        self.state.refill(level, self.active, &mut self.tally);
    }

    #[inline(always)]
    fn totals(&self, lane: usize, ending: Ending) -> Totals {
        let Counts { swaps, points, chains, candies, triples, rounds, deepest, rescues, choices } =
            &self.counts;
        let Round { chains, candies, triples } =
            Crushed { chains: *chains, candies: *candies, triples: *triples }.lane(lane);
        let crushed = Cascade { chains, candies, triples, rounds: rounds.lane(lane), doubled: 0 };
        Totals {
            ending,
            swaps: swaps.lane(lane),
            score: Score(points.lane(lane)),
            crushed,
            deepest: deepest.lane(lane),
            progress: self.tally.progress.lane(lane),
            rescues: rescues.lane(lane),
            choices: choices.lane(lane),
        }
    }
}
