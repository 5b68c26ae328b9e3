//! A vector's worth of consecutive words, seen as a neighbourhood.

use std::marker::PhantomData;

use super::Columns;
use crate::kernels::lanes::Lanes;
use crate::kernels::pattern::{HERE, Neighbourhood, Offset, Step};

/// The words from `index` on, in `P` planes. `TALL` may be false if a column is one word.
pub(super) struct Window<'a, V, const P: usize, const TALL: bool> {
    /// The part of each plane that patterns can reach, with the first word at `reach`.
    planes: [&'a [u64]; P],
    reach: usize,
    words: usize,
    lanes: PhantomData<V>,
}

impl Columns {
    #[inline(always)]
    pub(super) fn window<V: Lanes, const P: usize, const TALL: bool>(
        &self,
        index: usize,
    ) -> Window<'_, V, P, TALL> {
        let words = if TALL { self.shape.words() } else { 1 };
        let reach = 3 * words + 1;
        let mut planes = [&self.planes[..]; P];
        for (number, plane) in planes.iter_mut().enumerate() {
            *plane = &plane[number * self.shape.span() + index - reach..][..2 * reach + V::COUNT];
        }
        Window { planes, reach, words, lanes: PhantomData }
    }
}

impl<V: Lanes, const P: usize, const TALL: bool> Window<'_, V, P, TALL> {
    #[inline(always)]
    fn plane(&self, plane: usize, offset: Offset) -> V {
        let across = offset.right as isize * self.words as isize;
        let (plane, index) = (self.planes[plane], self.reach.wrapping_add_signed(across));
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

impl<V: Lanes, const P: usize, const TALL: bool> Neighbourhood for Window<'_, V, P, TALL> {
    type Mask = V;

    #[inline(always)]
    fn pair(&self, start: Offset, step: Step) -> V {
        // Within one word it is cheaper to shift the answer than every plane.
        let rise = if TALL { HERE } else { Offset { right: 0, up: start.up } };
        let first = start + -rise;
        let mut differs = V::zero();
        for plane in 0..P {
            differs =
                differs | (self.plane(plane, first) ^ self.plane(plane, first + step.offset()));
        }
        shifted(self.occupied(first) & !differs, rise.up)
    }

    #[inline(always)]
    fn occupied(&self, offset: Offset) -> V {
        let mut occupied = V::zero();
        for plane in 0..P {
            occupied = occupied | self.plane(plane, offset);
        }
        occupied
    }
}
