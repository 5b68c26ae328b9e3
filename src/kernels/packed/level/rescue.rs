//! The watchdog's two remedies in one game.

use super::super::streams::{Jump, Streams};
use super::super::view::View;
use super::super::words::Words;
use super::compiled::Compiled;
use super::convert::Codes;
use super::state::{Scalar, State, Tally};
use crate::games::bias::{Bias, Draw, Effort, Verdict};
use crate::kernels::lanes::{Lanes, MAX_LANES};
use crate::kernels::pattern::Neighbourhood;
use crate::rules::Watchdog;
use crate::{Limits, Rng, Stop};

impl<const W: usize, const P: usize> Scalar<W, P> {
    pub(super) fn has_enough_swaps(&self, level: &Compiled<W, P>) -> bool {
        self.swaps(level).count() >= level.fewest_swaps()
    }

    /// The first refill with no run and enough swaps. Failing that it is the first whose runs have
    /// most of the old candies, or else the last one tried: [`Effort::Quick`], a vector at a time.
    #[inline(always)]
    pub(super) fn redrawn<V: Lanes>(&self, level: &Compiled<W, P>) -> Self {
        apart!(V, {
            // Every refill takes as many draws, so each lane knows where its own begin.
            let (draws, old) =
                (self.gaps_to_fill(level) * level.odds.draws(), self.colours.occupied());
            let (one_refill, all_refills) = (Jump::of(draws), Jump::of(draws * V::COUNT));
            let mut starts = [self.streams.0; MAX_LANES];
            for lane in 1..V::COUNT {
                starts[lane] = Streams(starts[lane - 1]).after(one_refill).0;
            }
            let mut unfilled = State::<V, W, P>::empty(level);
            unfilled.set(level, !V::zero(), self);
            unfilled.streams.0 = V::load(&starts);

            let (mut fallback, mut best, mut tried) = (None, 0, 0);
            let mut filled = State::<V, W, P>::empty(level);
            loop {
                filled.restore(level, &unfilled);
                filled.fill(level, !V::zero(), &mut Tally::new(), None);
                unfilled.streams = unfilled.streams.after(all_refills);
                let runs = View::of_runs(filled.colours, &level.layout).crushed();
                let is_calm = runs.any().is_zero();
                let is_starved =
                    filled.swaps(level).count().is_less(V::splat(level.fewest_swaps()));
                let is_good = (is_calm & !is_starved).to_array();
                let merits = (runs & Words::splat(old.0)).ones().minus(!is_calm).to_array();
                for lane in 0..V::COUNT {
                    tried += 1;
                    let is_last = tried == Watchdog::REDRAWS;
                    if is_good[lane] == 0 && merits[lane] <= best && !is_last {
                        continue;
                    }
                    let one = filled.lane(level, lane);
                    if is_good[lane] != 0 {
                        return one;
                    } else if merits[lane] > best {
                        (fallback, best) = (Some(one.clone()), merits[lane]);
                    }
                    if is_last {
                        let streams = one.streams;
                        return Self { streams, ..fallback.unwrap_or(one) };
                    }
                }
            }
        })
    }

    /// The candies that a refill draws.
    #[inline(never)]
    fn gaps_to_fill(&self, level: &Compiled<W, P>) -> usize {
        if !level.has.full_refills {
            return self.gaps(level).ones() as usize;
        }
        let mut gaps = 0;
        let mut count = |_| {
            gaps += 1;
            Some(1)
        };
        self.clone().fill(level, u64::MAX, &mut Tally::new(), Some(&mut count));
        gaps
    }

    /// Ends a round under [`Effort::Thorough`].
    #[cold]
    pub(super) fn refill_thoroughly(
        &mut self,
        level: &Compiled<W, P>,
        tally: &mut Tally<u64, W>,
        limits: &Limits,
    ) -> Result<(), Stop> {
        let (effort, cells) = (Effort::Thorough, level.order.cells.len());
        let (bias, mut supply) =
            (Bias { spawner: &level.spawner, effort, cells, limits }, self.supply(level));
        let fill = |draw: Draw| {
            let (mut filled, mut tally) = (self.clone(), *tally);
            filled.fill(level, u64::MAX, &mut tally, Some(draw));
            let runs = View::of_runs(filled.colours, &level.layout).crushed();
            let verdict = match runs.is_empty() {
                false => Verdict::Runs((runs & self.colours.occupied()).ones() as usize),
                true if filled.has_enough_swaps(level) => Verdict::EnoughMoves,
                true => Verdict::TooFewMoves,
            };
            Ok(((filled, tally), verdict))
        };
        let is_biased;
        ((*self, *tally), is_biased) = bias.refill(&mut supply, fill)?;
        self.set_supply(level, &supply);
        tally.biased_refills += u64::from(is_biased);
        Ok(())
    }

    /// The same candies with no run and enough swaps, if a blind shuffle finds that.
    #[inline(never)]
    pub(super) fn shuffled(mut self, level: &Compiled<W, P>) -> Option<Self> {
        let candies = self.candies(level);
        let is_candy = |place: &usize| !(candies & Words::single(*place)).is_empty();
        let (mut places, mut count) = ([0; 256], 0);
        for place in level.order.places.iter().map(|&place| usize::from(place)).filter(is_candy) {
            places[count] = place as u8;
            count += 1;
        }
        let (mut codes, mut rng) = (Codes::of(&self), Rng::from_state(self.streams.0));
        let (mut origins, has_parts) = (places, !level.parts.candies.is_empty());
        for _ in 0..Watchdog::SHUFFLES {
            for last in (1..count).rev() {
                let other = rng.below(last + 1) % 256;
                codes.exchange(places[last], places[other]);
                if has_parts {
                    origins.swap(last, other);
                }
            }
            self.colours = codes.planes(0);
            if self.colours.runs(&level.layout) != 0 {
                continue;
            }
            self.kinds = codes.planes(P);
            if self.has_enough_swaps(level) {
                // These parts make no difference to the swaps, so they follow only now.
                for mask in level.parts.moving.filter(|_| has_parts) {
                    let had = |&(&origin, _): &(&u8, _)| {
                        !(self.masks[mask] & Words::single(origin.into())).is_empty()
                    };
                    let moved = origins[..count].iter().zip(places).filter(had);
                    let kept = self.masks[mask] & !candies;
                    self.masks[mask] =
                        moved.fold(kept, |all, (_, to)| all | Words::single(to.into()));
                }
                self.streams.0 = rng.state();
                return Some(self);
            }
        }
        None
    }
}
