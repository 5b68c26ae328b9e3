//! Cascades on a board so small that a column is one word, and a set of columns is another.

use super::Columns;
use crate::kernels::lanes::{Kernel, Lanes, MAX_LANES, Ones, dispatch};
use crate::kernels::pattern::{HERE, Neighbourhood, Step, UP};
use crate::rules::{Cascade, Crush, Round};

const MAX_COLUMNS: usize = 64;

impl Columns {
    pub(in crate::kernels) fn can_sweep(&self) -> bool {
        self.shape.words() == 1
            && self.shape.columns <= MAX_COLUMNS
            && self.shape.crush == Crush::Together
    }

    /// Plays rounds until one finds no run. The board must be one that [`Self::can_sweep`].
    pub(in crate::kernels) fn sweep(&mut self) -> Cascade {
        dispatch(Sweep(self))
    }

    #[inline(always)]
    fn sweep_rounds<V: Lanes, const P: usize>(&mut self) -> Cascade {
        let shape = self.shape;
        let mut cascade = Cascade::default();
        let mut gaps = [0; MAX_COLUMNS + MAX_LANES];
        let every_column = u64::MAX >> (MAX_COLUMNS - shape.columns);
        let mut to_scan = every_column;
        loop {
            let (mut chains, mut candies, mut triples) = (V::zero(), V::zero(), V::zero());
            let mut falling = 0;
            while to_scan != 0 {
                let column = to_scan.trailing_zeros() as usize;
                to_scan &= !(u64::from(V::ALL) << column);
                let window = self.window::<V, P, false>(shape.start(column));
                let crushed = window.crushed();
                candies = candies.plus(crushed.ones());
                chains = chains
                    .plus(window.chains(Step::RIGHT).ones())
                    .plus(window.chains(Step::UP).ones());
                triples = triples
                    .plus(window.triples(Step::RIGHT).ones())
                    .plus(window.triples(Step::UP).ones());
                let empty = !window.occupied(HERE);
                (crushed | empty).store(&mut gaps[column..]);
                falling |= u64::from((crushed | (empty & window.occupied(UP))).nonzero()) << column;
            }
            if chains.nonzero() == 0 {
                return cascade;
            }
            let (chains, candies, triples) = (chains.total(), candies.total(), triples.total());
            cascade.add(Round { chains, candies, triples });
            for column in Ones(falling) {
                for plane in 0..shape.planes::<P>() {
                    let word = &mut self.planes[plane * shape.span() + shape.start(column)];
                    *word = V::close_gaps(*word, gaps[column]);
                }
            }
            // Every new line of three has a cell in a column that fell.
            let within_two = falling << 2 | falling << 1 | falling | falling >> 1 | falling >> 2;
            to_scan = within_two & every_column;
        }
    }
}

struct Sweep<'a>(&'a mut Columns);

impl Kernel for Sweep<'_> {
    type Output = Cascade;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Cascade {
        let Self(columns) = self;
        for_depth!(columns.shape.depth, columns.sweep_rounds::<V>())
    }
}
