//! A vector's worth of consecutive words, seen as a neighbourhood.

use std::marker::PhantomData;

use super::Columns;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{HERE, Neighbourhood, Offset, Step};

/// The words from `index` on. `TALL` may be false if a column is one word.
pub(super) struct Window<'a, V, const TALL: bool> {
    /// All planes, from the first word that patterns can reach in the first.
    planes: &'a [u64],
    depth: usize,
    span: usize,
    /// How far that is before the window.
    reach: usize,
    words: usize,
    lanes: PhantomData<V>,
}

impl Columns {
    #[inline(always)]
    pub(super) fn window<V: Lanes, const P: usize, const TALL: bool>(
        &self,
        index: usize,
    ) -> Window<'_, V, TALL> {
        let words = if TALL { self.shape.words() } else { 1 };
        let reach = 3 * words + 1;
        let (depth, span) = (self.shape.planes::<P>(), self.shape.span());
        Window {
            planes: &self.planes[index - reach..],
            depth,
            span,
            reach,
            words,
            lanes: PhantomData,
        }
    }
}

impl<V: Lanes, const TALL: bool> Window<'_, V, TALL> {
    #[inline(always)]
    fn plane(&self, plane: usize, offset: Offset) -> V {
        let across = offset.right as isize * self.words as isize;
        let plane = &self.planes[plane * self.span..][..2 * self.reach + V::COUNT];
        let index = self.reach.wrapping_add_signed(across);
        let moved = shifted(V::load(&plane[index..]), offset.up);
        if !TALL || offset.up == 0 {
            return moved;
        }
        let next = V::load(&plane[index.wrapping_add_signed(offset.up.signum() as isize)..]);
        moved | shifted(next, offset.up - 64 * offset.up.signum())
    }
}

/// Brings the bit `up` above each bit to its place.
#[inline(always)]
fn shifted<V: Lanes>(words: V, up: i32) -> V {
    if up >= 0 { words.right(up.unsigned_abs()) } else { words.left(up.unsigned_abs()) }
}

impl<V: Lanes, const TALL: bool> Neighbourhood for Window<'_, V, TALL> {
    type Mask = V;

    #[inline(always)]
    fn pair(&self, start: Offset, step: Step) -> V {
        // Within one word it is cheaper to shift the answer than every plane.
        let rise = if TALL { HERE } else { Offset { right: 0, up: start.up } };
        let first = start + -rise;
        let mut differs = V::zero();
        for plane in 0..self.depth {
            differs =
                differs | (self.plane(plane, first) ^ self.plane(plane, first + step.offset()));
        }
        shifted(self.occupied(first) & !differs, rise.up)
    }

    #[inline(always)]
    fn occupied(&self, offset: Offset) -> V {
        let mut occupied = V::zero();
        for plane in 0..self.depth {
            occupied = occupied | self.plane(plane, offset);
        }
        occupied
    }
}
