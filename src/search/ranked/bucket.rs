//! The best positions of one layer and one range of hashes.

use std::cmp::Reverse;

use super::game::{Entry, Rank, Ranked};
use super::trail::Place;

pub(super) struct Bucket<G: Ranked> {
    entries: Vec<Entry<G>>,
    /// The rank of the best position that was dropped, if any was.
    pub(super) cutoff: Rank,
}

impl<G: Ranked> Default for Bucket<G> {
    fn default() -> Self {
        Self { entries: Vec::new(), cutoff: Rank::MIN }
    }
}

impl<G: Ranked> Bucket<G> {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.capacity() * size_of::<Entry<G>>()
    }

    pub(super) fn parents_mut(&mut self) -> impl Iterator<Item = &mut Place> {
        self.entries.iter_mut().map(|entry| &mut entry.parent)
    }

    #[inline]
    pub(super) fn put(&mut self, entry: &Entry<G>, room: usize) {
        if entry.rank <= self.cutoff {
            return;
        }
        if self.entries.len() == self.entries.capacity() {
            self.make_room(room);
        }
        self.entries.push(*entry);
    }

    /// Empties the bucket, and returns its best `room` positions.
    pub(super) fn take(&mut self, room: usize) -> Vec<Entry<G>> {
        self.trim(room);
        std::mem::take(&mut self.entries)
    }

    fn make_room(&mut self, room: usize) {
        // Under crowding a trim is slow, and its cutoff keeps little out.
        let slack = if G::CROWDING.is_some() { room.saturating_mul(3) } else { room / 2 };
        let (held, most) = (self.entries.len(), room.saturating_add(slack).saturating_add(8));
        if held < most {
            self.entries.reserve_exact((3 * held + 16).min(most - held));
        } else {
            self.trim(room);
        }
    }

    /// Keeps the best line to each position, and of those the best `room`. Of equals, the earlier.
    fn trim(&mut self, room: usize) {
        let mut kept = self.distinct();
        if kept.len() > room {
            G::CROWDING.inspect(|&costs| self.charge_for_crowding(&mut kept, costs));
            self.cutoff = self.cutoff.max(kept.select_nth_unstable(room).1.0.0);
            kept.truncate(room);
        }
        let mut stays = vec![false; self.entries.len()];
        kept.iter().for_each(|&(_, index)| stays[index as usize] = true);
        // Filling the gaps from the end moves the fewest entries.
        let mut last = self.entries.len();
        for gap in (0..kept.len()).filter(|&index| !stays[index]) {
            last = stays[..last].iter().rposition(|&stays| stays).unwrap_or(gap);
            self.entries[gap] = self.entries[last];
        }
        self.entries.truncate(kept.len());
    }

    fn charge_for_crowding(&self, kept: &mut [(Reverse<Rank>, u32)], costs: [Rank; 2]) {
        kept.sort_unstable();
        let slots = (4 * kept.len()).next_power_of_two();
        let mut counts = vec![[0u32; 2]; slots];
        for (Reverse(rank), index) in kept {
            for (kind, niche) in
                G::niches(self.entries[*index as usize].step).into_iter().enumerate()
            {
                let count = &mut counts[usize::from(niche) & (slots - 1)][kind];
                *count += 1;
                // The binary logarithm, with straight lines between its whole values.
                let whole = count.ilog2();
                *rank -=
                    costs[kind] * (whole as Rank - 1) + ((costs[kind] * *count as Rank) >> whole);
            }
        }
    }

    /// The rank and index of the best entry for each position.
    fn distinct(&self) -> Vec<(Reverse<Rank>, u32)> {
        const FREE: u32 = u32::MAX;
        let mut slots = vec![FREE; 2 * self.entries.len()];
        let mut kept: Vec<(Reverse<Rank>, u32)> = Vec::with_capacity(self.entries.len());
        for (index, entry) in self.entries.iter().enumerate() {
            let (mut slot, own) = (
                (usize::from(entry.hash) * slots.len()) >> 16,
                (Reverse(entry.rank), index as u32),
            );
            loop {
                let Some(known) = kept.get_mut(slots[slot] as usize) else {
                    slots[slot] = kept.len() as u32;
                    kept.push(own);
                    break;
                };
                let other = &self.entries[known.1 as usize];
                if other.hash == entry.hash && other.position == entry.position {
                    if (entry.rank, entry.score) > (other.rank, other.score) {
                        *known = own;
                    }
                    break;
                }
                slot = if slot + 1 == slots.len() { 0 } else { slot + 1 };
            }
        }
        kept
    }
}
