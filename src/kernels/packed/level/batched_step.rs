//! Many games whose swaps are chosen elsewhere, each played one swap further.

use super::super::planes::Swaps;
use super::super::words::Words;
use super::PackedState;
use super::columns::{Columns, Loaded, MOST_ROWS};
use super::compiled::{Compiled, MOST_BASE, MOST_DOUBLINGS};
use super::state::Tally;
use super::turn::ROUNDS_A_CHECK;
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, dispatch};
use crate::rules::{Ending, Score, Scoring};

/// A swap that is to be tried in one of the games, which has not halted.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    pub(crate) game: usize,
    /// The place of its first cell in reading order.
    pub(crate) rank: u8,
    pub(crate) is_downward: bool,
    /// It begins as `Illegal`.
    pub(crate) status: SwapStatus,
}

#[derive(Clone, Copy)]
pub(crate) enum SwapStatus {
    Illegal,
    Played(Score),
    /// It may need a watchdog, many rounds or a large score. Its game is as it was.
    Declined,
}

pub(super) fn play<const W: usize, const P: usize>(
    level: &Compiled<W, P>,
    states: &mut [PackedState],
    attempts: &mut [Attempt],
) {
    dispatch(Playing { level, states, attempts });
}

struct Playing<'a, const W: usize, const P: usize> {
    level: &'a Compiled<W, P>,
    states: &'a mut [PackedState],
    attempts: &'a mut [Attempt],
}

// What a game in play has beside its position: its attempt, its points, and its `Tally`.
const ATTEMPT: usize = 0;
const POINTS: usize = 1;
const WORN: usize = 2;
const BIASED: usize = 3;
const BELTS: usize = 4;
/// Once its rounds are over, that place tells how it stands.
const VERDICT: usize = BELTS;
const OWN: usize = 5;

const WON: u64 = 1;
const LOST: u64 = 2;
const STARVED: u64 = 3;

impl<const W: usize, const P: usize> Kernel for Playing<'_, W, P> {
    type Output = ();

    /// After each round the games that go on are moved together, so that few lanes are idle.
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { level, states, attempts } = self;
        let most_rounds = level.max_rounds.min(match level.scoring {
            Scoring::Combo { base } if base >= MOST_BASE => {
                return attempts.iter_mut().for_each(|it| it.status = SwapStatus::Declined);
            }
            Scoring::Combo { .. } => MOST_DOUBLINGS.into(),
            _ => ROUNDS_A_CHECK,
        });
        let has_verdicts =
            !level.goals.is_empty() || !level.parts.all.is_empty() || level.watchdog.is_some();
        let (mut going, mut resting) = (Columns::new(level), Columns::new(level));
        let mut vector = Loaded::<V, W, P, OWN>::new(level);
        for attempts in attempts.chunks_mut(MOST_ROWS) {
            going.fill(attempts.iter().map(|attempt| &states[attempt.game]));
            resting.rows = 0;
            let mut round = 0;
            while going.rows > 0 && round < most_rounds {
                let end = std::mem::take(&mut going.rows);
                for first in (0..end).step_by(V::COUNT) {
                    let (mut due, mut swap) =
                        (vector.load(level, &going, first, end), Swaps::none());
                    if round == 0 {
                        swap = vector.legal_among(level, &attempts[first..]);
                        vector.own = [V::zero(); OWN];
                        vector.own[ATTEMPT] = V::numbers().plus(V::splat(first as u64));
                        due = !swap.any().is_zero();
                    }
                    let goes_on = vector.round(level, &swap, round, due);
                    vector.store(level);
                    going.append(&vector, goes_on.nonzero());
                    resting.append(&vector, (due & !goes_on).nonzero());
                }
                round += 1;
            }
            for row in 0..going.rows {
                attempts[going.own(ATTEMPT, row) as usize].status = SwapStatus::Declined;
            }
            if has_verdicts {
                let end = std::mem::take(&mut resting.rows);
                for first in (0..end).step_by(V::COUNT) {
                    let live = vector.load(level, &resting, first, end);
                    vector.conclude(level, live);
                    vector.store(level);
                    resting.append(&vector, live.nonzero());
                }
            }
            for row in 0..resting.rows {
                let attempt = &mut attempts[resting.own(ATTEMPT, row) as usize];
                let packed = &mut states[attempt.game];
                packed.halt = match resting.own(VERDICT, row) {
                    WON => Some(Ending::Won),
                    LOST => Some(Ending::Lost),
                    STARVED => {
                        attempt.status = SwapStatus::Declined;
                        continue;
                    }
                    _ => None,
                };
                resting.unpack(row, packed);
                attempt.status = SwapStatus::Played(Score(resting.own(POINTS, row)));
            }
        }
    }
}

impl<V: Lanes, const W: usize, const P: usize> Loaded<V, W, P, OWN> {
    /// The swap of each of the first `attempts`, if it is legal.
    #[inline(always)]
    fn legal_among(&self, level: &Compiled<W, P>, attempts: &[Attempt]) -> Swaps<V, W> {
        let (mut places, mut downward) = ([0; MAX_LANES], [0; MAX_LANES]);
        for (lane, attempt) in attempts.iter().enumerate().take(V::COUNT) {
            let down = u64::from(attempt.is_downward);
            let place = u64::from(level.order.places[usize::from(attempt.rank)]);
            (places[lane], downward[lane]) = (place.wrapping_sub(down), down.wrapping_neg());
        }
        let (places, downward) = (V::load(&places), V::load(&downward));
        let (mut cell, legal) = (Words::<V, W>::none(), self.state.swaps(level));
        unrolled!(W, |word| cell.0[word] =
            V::splat(1).left_by(places.minus(V::splat(64 * word as u64))));
        Swaps {
            across: legal.across & cell.within(!downward),
            upward: legal.upward & cell.within(downward),
        }
    }

    /// Plays a round in the lanes that are `due`, and gives those that have another to come.
    #[inline(always)]
    fn round(&mut self, level: &Compiled<W, P>, swap: &Swaps<V, W>, round: u64, due: V) -> V {
        let Self { state, own, .. } = self;
        let (worn, biased_refills, awaits_belts) = (own[WORN], own[BIASED], own[BELTS]);
        let mut tally = Tally { worn, biased_refills, awaits_belts, ..Tally::new() };
        let mut points = state.round(level, swap, &mut tally).points(level.scoring);
        if let Scoring::Combo { base } = level.scoring {
            points = points.times(V::splat(base << round));
        }
        state.refill(level, due, &mut tally);
        let goes_on = state.goes_on(level, due, &mut tally) & due;
        own[POINTS] = own[POINTS].plus(points);
        // In a lane that is at rest, this leaves room for its verdict.
        let belts = tally.awaits_belts & goes_on;
        (own[WORN], own[BIASED], own[BELTS]) = (tally.worn, tally.biased_refills, belts);
        goes_on
    }

    /// Does all that follows the rounds, but for a watchdog's work.
    #[inline(always)]
    fn conclude(&mut self, level: &Compiled<W, P>, live: V) {
        let Self { state, own, .. } = self;
        state.credit_points(level, own[POINTS], &mut Tally::new());
        let (won, lost) = (state.has_won(level), state.has_run_out(level));
        let (going_on, mut starved) = (live & !won & !lost, V::zero());
        if !level.parts.spreading.is_empty() {
            state.spread(level, going_on, own[WORN]);
        }
        if level.watchdog.is_some() {
            starved = state.swaps(level).count().is_less(V::splat(level.fewest_swaps()));
        }
        let unless_won = lost.choose(V::splat(LOST), starved & V::splat(STARVED));
        own[VERDICT] = won.choose(V::splat(WON), unless_won);
    }
}
