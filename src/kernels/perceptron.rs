//! A multilayer perceptron that is small enough to run at every node of a search.

use std::hint::black_box;

use super::row::Row;

/// It has `N` inputs, two hidden layers of one rectified [`Row`] each, and one output.
#[derive(Clone)]
pub(crate) struct Perceptron<const N: usize> {
    pub(crate) first: Dense<N>,
    pub(crate) second: Dense<{ Row::WIDTH }>,
    pub(crate) output: Row,
}

/// A fully connected layer.
#[derive(Clone)]
pub(crate) struct Dense<const N: usize> {
    pub(crate) weights: [Row; N],
    pub(crate) bias: Row,
}

impl<const N: usize> Dense<N> {
    #[inline(always)]
    pub(crate) fn activations(&self, input: impl Fn(usize) -> f32) -> Row {
        const { assert!(N.is_multiple_of(4)) };
        // Four sums do not wait for each other.
        let (mut a, mut b, mut c, mut d) = (self.bias, Row::ZERO, Row::ZERO, Row::ZERO);
        for (four, weights) in self.weights.as_chunks::<4>().0.iter().enumerate() {
            a += weights[0] * input(4 * four);
            b += weights[1] * input(4 * four + 1);
            c += weights[2] * input(4 * four + 2);
            d += weights[3] * input(4 * four + 3);
        }
        ((a + b) + (c + d)).relu()
    }
}

impl<const N: usize> Perceptron<N> {
    pub(crate) const ZERO: Self = Self {
        first: Dense { weights: [Row::ZERO; N], bias: Row::ZERO },
        second: Dense { weights: [Row::ZERO; Row::WIDTH], bias: Row::ZERO },
        output: Row::ZERO,
    };

    #[inline(always)]
    pub(crate) fn value(&self, input: impl Fn(usize) -> f32) -> f32 {
        let first = self.first.activations(input);
        // From memory, a number is spread over a vector for nothing.
        let first = black_box(&first);
        (self.second.activations(|unit| first.0[unit]) * self.output).sum()
    }

    /// All its weights, in the order in which they are stored.
    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        let Self { first, second, output } = self;
        let first = first.weights.iter_mut().chain([&mut first.bias]);
        first.chain(&mut second.weights).chain([&mut second.bias, output])
    }
}
