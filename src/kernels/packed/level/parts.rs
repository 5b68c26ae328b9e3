//! What parts do: they wear away, count down and spread.

use super::super::words::Words;
use super::compiled::Compiled;
use super::masks::Spreading;
use super::state::{State, Tally};
use crate::kernels::lanes::Lanes;
use crate::rules::Goal;

impl<V: Lanes, const W: usize, const P: usize> State<V, W, P> {
    /// Takes a layer from the part in each cell that is `hit`, and gives those that had no more.
    #[inline(always)]
    pub(super) fn wear(
        &mut self,
        level: &Compiled<W, P>,
        hit: Words<V, W>,
        tally: &mut Tally<V, W>,
    ) -> Words<V, W> {
        let parts = &level.parts;
        for &Spreading { mask, .. } in &parts.spreading {
            tally.worn = tally.worn | ((hit & self.masks[mask]).has_any() & V::splat(1 << mask));
        }
        let layered = hit & self.union(parts.counts) & !self.union(parts.counting_down);
        self.decrement(level, layered);
        let gone = hit & !layered;
        for mask in parts.all | parts.counts {
            self.masks[mask] = self.masks[mask] & !gone;
        }
        gone
    }

    /// Lowers the count in some cells, in which it is not 0.
    #[inline(always)]
    fn decrement(&mut self, level: &Compiled<W, P>, mut borrowed: Words<V, W>) {
        for bit in level.parts.counts {
            self.masks[bit] = self.masks[bit] ^ borrowed;
            borrowed = borrowed & self.masks[bit];
        }
    }

    /// Counts a swap in each of `lanes`, on countdowns and cannons. It makes the belts due.
    #[inline(always)]
    pub(super) fn tick(&mut self, level: &Compiled<W, P>, lanes: V, tally: &mut Tally<V, W>) {
        let running = self.union(level.parts.counting_down) & self.union(level.parts.counts);
        self.decrement(level, running.within(lanes));
        for wait in &mut self.counters[level.first_cannon()..] {
            *wait = wait.plus(lanes & !wait.is_zero());
        }
        tally.awaits_belts = tally.awaits_belts | lanes;
    }

    /// All ones in the lanes in which a countdown is at 0.
    #[inline(always)]
    pub(super) fn has_run_out(&self, level: &Compiled<W, P>) -> V {
        if level.parts.counting_down.is_empty() {
            return V::zero();
        }
        (self.union(level.parts.counting_down) & !self.union(level.parts.counts)).has_any()
    }

    /// In each of `lanes`, lets each part that is not `worn` take a random plain candy beside a
    /// tile that it spreads from. Gives the lanes in which any did.
    #[inline(always)]
    pub(super) fn spread(&mut self, level: &Compiled<W, P>, lanes: V, worn: V) -> V {
        apart!(V, {
            let mut has_spread = V::zero();
            for &Spreading { part, mask, sources } in &level.parts.spreading {
                let sources =
                    self.union(sources).within(lanes & (worn & V::splat(1 << mask)).is_zero());
                let exposed = sources.beside(&level.layout) & self.plain_candies(level);
                if exposed.is_empty() {
                    continue;
                }
                let spreads = exposed.has_any();
                let rank = self.streams.below(exposed.ones(), !spreads);
                let cell = level.order.nth(exposed, rank);
                self.colours.keep(!cell);
                self.masks[mask] = self.masks[mask] | cell;
                for (needed, goal) in self.counters.iter_mut().zip(&level.goals) {
                    if matches!(goal, Goal::Clear(wanted) if wanted.code == part.code) {
                        *needed = needed.minus(spreads);
                    }
                }
                has_spread = has_spread | spreads;
            }
            has_spread
        })
    }
}
