//! The unit in which a network's weights are stored and added.

use std::ops::{Add, AddAssign, Mul};

/// Sixteen weights or activations: one cache line. Every operation is lane by lane or in a fixed
/// order, so a result is the same on any instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row(pub(crate) [f32; Row::WIDTH]);

impl Row {
    pub(crate) const WIDTH: usize = 16;
    pub(crate) const ZERO: Self = Self([0.0; Self::WIDTH]);

    #[inline(always)]
    fn with(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..Self::WIDTH {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    /// Zero in the lanes where `gate` is not positive.
    #[inline(always)]
    pub(crate) fn gated(self, gate: Self) -> Self {
        self.with(gate, |own, gate| if gate > 0.0 { own } else { 0.0 })
    }

    #[inline(always)]
    pub(crate) fn relu(self) -> Self {
        self.gated(self)
    }

    /// Inlined, this would lead the compiler to split the vectors that are summed into it.
    #[inline(never)]
    pub(crate) fn sum(&self) -> f32 {
        let [a, b, c, d] = self.0.as_chunks::<4>().0 else { unreachable!() };
        (0..4).map(|lane| (a[lane] + b[lane]) + (c[lane] + d[lane])).sum()
    }
}

impl Add for Row {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.with(other, |a, b| a + b)
    }
}

impl AddAssign for Row {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.with(other, |a, b| a * b)
    }
}

impl Mul<f32> for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self([factor; Self::WIDTH])
    }
}
