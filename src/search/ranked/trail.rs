//! The last move of each position that was expanded, from which a line is read back.

use crate::Stop;

/// An index on the trail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place(u32);

impl Place {
    /// The parent of the root.
    pub(super) const NOWHERE: Self = Self(u32::MAX);

    #[inline(always)]
    pub(super) fn after(self, count: usize) -> Self {
        Self(self.0 + count as u32)
    }
}

pub(super) struct Trail<Move> {
    /// A parent always comes before its children.
    links: Vec<(Place, Move)>,
    /// The links that the last pruning left.
    lasting: usize,
}

impl<Move> Default for Trail<Move> {
    fn default() -> Self {
        Self { links: Vec::new(), lasting: 0 }
    }
}

impl<Move: Copy> Trail<Move> {
    /// Adds links, and returns the place of the first.
    pub(super) fn extend(
        &mut self,
        links: impl Iterator<Item = (Place, Move)>,
    ) -> Result<Place, Stop> {
        let first = self.links.len();
        self.links.extend(links);
        u32::try_from(self.links.len() + 1)
            .map(|_| Place(first as u32))
            .map_err(|_| Stop::MemoryLimit)
    }

    /// The moves to `parent`, and then `last`.
    pub(super) fn line(&self, parent: Place, last: Move) -> Vec<Move> {
        let before = |&(parent, _): &(Place, Move)| self.links.get(parent.0 as usize).copied();
        let links = std::iter::successors(Some((parent, last)), before);
        let mut line: Vec<_> = links.map(|(_, step)| step).collect();
        // The root has no move.
        line.pop();
        line.reverse();
        line
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.links.as_slice())
    }

    pub(super) fn is_overgrown(&self, width: usize) -> bool {
        self.links.len() > (2 * self.lasting).saturating_add(width.saturating_mul(4).max(1 << 16))
    }

    /// Drops the links that lead to none of the `wanted` places, and renumbers those.
    pub(super) fn prune(&mut self, wanted: Vec<&mut Place>) {
        let mut moved = vec![Place::NOWHERE; self.links.len()];
        wanted.iter().for_each(|place| moved[place.0 as usize] = **place);
        for (index, &(parent, _)) in self.links.iter().enumerate().skip(1).rev() {
            if moved[index] != Place::NOWHERE {
                moved[parent.0 as usize] = parent;
            }
        }
        self.lasting = 0;
        for index in 0..moved.len() {
            if moved[index] != Place::NOWHERE {
                let (parent, step) = self.links[index];
                self.links[self.lasting] = (*moved.get(parent.0 as usize).unwrap_or(&parent), step);
                moved[index] = Place(self.lasting as u32);
                self.lasting += 1;
            }
        }
        self.links.truncate(self.lasting);
        wanted.into_iter().for_each(|place| *place = moved[place.0 as usize]);
    }
}
