//! Random numbers in every lane: the same that an [`Rng`] would draw.

use super::Layout;
use super::planes::Planes;
use super::words::Words;
use crate::Rng;
use crate::kernels::lanes::{Lanes, MAX_LANES};

/// Some steps of PCG32 as one.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    multiplier: u64,
    increment: u64,
}

impl Jump {
    pub(super) const ONE: Self =
        Self { multiplier: 6_364_136_223_846_793_005, increment: Rng::INCREMENT };

    pub(super) const fn of(mut steps: usize) -> Self {
        let mut jump = Self { multiplier: 1, increment: 0 };
        while steps > 0 {
            jump.multiplier = jump.multiplier.wrapping_mul(Self::ONE.multiplier);
            jump.increment =
                jump.increment.wrapping_mul(Self::ONE.multiplier).wrapping_add(Rng::INCREMENT);
            steps -= 1;
        }
        jump
    }
}

/// The state of an [`Rng`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct Streams<V>(pub(super) V);

impl<V: Lanes> Streams<V> {
    #[inline(always)]
    pub(super) fn after(self, jump: Jump) -> Self {
        Self(self.0.times(V::splat(jump.multiplier)).plus(V::splat(jump.increment)))
    }

    /// Takes each lane four draws further than the one before.
    #[inline(always)]
    pub(super) fn staggered(self) -> Self {
        let [multipliers, increments] = const {
            let (mut jumps, mut lane) = ([[0; MAX_LANES]; 2], 0);
            while lane < MAX_LANES {
                let Jump { multiplier, increment } = Jump::of(4 * lane);
                (jumps[0][lane], jumps[1][lane]) = (multiplier, increment);
                lane += 1;
            }
            jumps
        };
        Self(self.0.times(V::load(&multipliers)).plus(V::load(&increments)))
    }

    /// The next draw, in the low 32 bits.
    #[inline(always)]
    pub(super) fn peek(self) -> V {
        let mixed = (self.0.right(18) ^ self.0).right(27);
        if const { V::COUNT == 1 } {
            return V::splat(
                (mixed.lane(0) as u32).rotate_right((self.0.lane(0) >> 59) as u32).into(),
            );
        }
        ((mixed & V::splat(u32::MAX.into())) | mixed.left(32)).right_by(self.0.right(59))
    }

    #[inline(always)]
    fn draw(&mut self, idle: V) -> V {
        let drawn = self.peek();
        self.0 = idle.choose(self.0, self.after(Jump::ONE).0);
        drawn
    }

    /// [`Rng::below`] in each lane. The streams of the `idle` lanes do not advance.
    #[inline(always)]
    pub(super) fn below(&mut self, bound: V, idle: V) -> V {
        self.draw(idle).times_low(bound).right(32)
    }

    /// [`Rng::fraction`] in each lane, times 2⁵³.
    #[inline(always)]
    pub(super) fn fraction(&mut self, idle: V) -> V {
        let low = self.draw(idle) & V::splat(u32::MAX.into());
        (self.draw(idle).left(32) | low).right(11)
    }

    /// Fills `gaps` with the codes `1..=colours`: column by column, each from the bottom up.
    #[inline(always)]
    pub(super) fn fill<const W: usize, const P: usize>(
        &mut self,
        layout: &Layout,
        planes: &mut Planes<V, W, P>,
        mut gaps: Words<V, W>,
        colours: u16,
    ) {
        // A stream that never stops need not wait to hear whether its lane has a gap.
        let mut running = *self;
        while !gaps.is_empty() {
            let drawn = running.below(V::splat(colours.into()), V::zero());
            self.0 = gaps.any().is_zero().choose(self.0, running.0);
            let cell = gaps.first_by_column(layout);
            gaps = gaps ^ cell;
            planes.plant(cell, drawn.plus(V::splat(1)));
        }
    }
}
