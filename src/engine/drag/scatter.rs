//! How far the candies of one colour are from lying in threes.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::kernels::lanes::Ones;

/// The cells lie below this bit.
pub(super) const MOST_BITS: usize = 56;
/// Stands for one more candy that can be put anywhere, as the one in hand can.
pub(super) const WILD: u64 = 1 << MOST_BITS;

/// Columns past these count as the last of them.
const COLUMNS: usize = 13;
const COST_BITS: u32 = 7;
const MOST_COST: u32 = (1 << COST_BITS) - 1;
/// A slot of the table has a bit that shows it is filled, a [`Scatter`], and what its own place
/// leaves unsaid of the set's hash.
const SLOT_BITS: u32 = 1 + COST_BITS + COLUMNS as u32;
const HASH_BITS: u32 = MOST_BITS as u32 + 1;
const LEAST_SETS: usize = 1 << (HASH_BITS + SLOT_BITS - 64);

/// How a set of candies would best be put in threes, if nothing were in their way.
#[derive(Clone, Copy, Default)]
pub(super) struct Scatter {
    /// 4 for a step sideways and 2 for one up or down, which a cascade may make for nothing, less 1
    /// for each three that needs any.
    pub(super) cost: u32,
    /// Bits for the first and last columns of each such three.
    pub(super) columns: u32,
}

pub(super) struct Scatters {
    /// The cost of lining up three cells `a < b < c`, at `[a][b][c]`. With `c` equal to `b`, that of
    /// leaving two cells for a third candy to join.
    lining_up: Vec<[[u8; 64]; 64]>,
    /// Each cell's bit among the columns.
    pub(super) column: [u32; 64],
    /// It saves work and decides nothing.
    known: Vec<AtomicU64>,
}

impl Scatters {
    /// For columns of `stride` bits, with room for about so many `sets`.
    pub(super) fn new(stride: u32, bits: usize, sets: usize) -> Self {
        let place = |bit: usize| [bit as i32 / stride as i32, bit as i32 % stride as i32];
        let mut lining_up = vec![[[0; 64]; 64]; bits];
        for (a, table) in lining_up.iter_mut().enumerate() {
            for (b, row) in table.iter_mut().enumerate().take(bits).skip(a + 1) {
                row[b] = two_to_a_line(place(a), place(b));
                (b + 1..bits).for_each(|c| row[c] = three_to_a_line([a, b, c].map(place)));
            }
        }
        let column = std::array::from_fn(|bit| 1 << (bit / stride as usize).min(COLUMNS - 1));
        let known = (0..sets.max(LEAST_SETS).next_power_of_two()).map(|_| AtomicU64::new(0));
        Self { lining_up, column, known: known.collect() }
    }

    /// Brings the slots of some sets into the cache, all at once.
    #[inline(always)]
    pub(super) fn prefetch(&self, sets: &[u64]) {
        let mut all = 0;
        for &set in sets {
            all ^= self.slot(set).0.load(Ordering::Relaxed);
        }
        std::hint::black_box(all);
    }

    /// A set's slot, and what marks it as that set's.
    #[inline(always)]
    fn slot(&self, set: u64) -> (&AtomicU64, u64) {
        // No two sets have one hash, as the factor is odd.
        let hash = set.wrapping_mul(0x9e37_79b9_7f4a_7c15) & ((1 << HASH_BITS) - 1);
        let place = hash >> (HASH_BITS - self.known.len().trailing_zeros());
        (&self.known[place as usize], (hash << 1 | 1) << (SLOT_BITS - 1))
    }

    #[inline(always)]
    pub(super) fn of(&self, set: u64) -> Scatter {
        let (slot, check) = self.slot(set);
        let known = slot.load(Ordering::Relaxed) ^ check;
        if known >> (SLOT_BITS - 1) == 0 {
            return Scatter { cost: known as u32 & MOST_COST, columns: known as u32 >> COST_BITS };
        }
        let scatter = self.work_out(set);
        slot.store(
            check | u64::from(scatter.columns << COST_BITS | scatter.cost),
            Ordering::Relaxed,
        );
        scatter
    }

    /// Tries the first candy with each pair of the next few, or as one that is left over.
    #[inline(never)]
    fn work_out(&self, set: u64) -> Scatter {
        let (cells, wild, count) = (set & !WILD, set & WILD, set.count_ones());
        if count < 3 {
            return Scatter::default();
        }
        let (a, rest) = (cells.trailing_zeros() as usize, cells & (cells - 1));
        let mut best = if count % 3 == 0 {
            Scatter { cost: MOST_COST, columns: 0 }
        } else {
            self.of(rest | wild)
        };
        // A common colour has partners near at hand, and too many ways to choose them.
        let (reach, mut later) = (if count > 9 { 4 } else { 6 }, rest);
        for b in Ones(rest).take(reach) {
            later ^= 1 << b;
            let mut consider = |c: usize, others: u64| {
                let own = u32::from(self.lining_up[a][b][c]);
                if own < best.cost
                    && let Scatter { cost, columns } = self.of(others)
                    && own + cost < best.cost
                {
                    let spanned = if own > 0 { self.column[a] | self.column[c] } else { 0 };
                    best = Scatter { cost: own + cost, columns: columns | spanned };
                }
            };
            if wild != 0 {
                consider(b, rest ^ 1 << b);
            }
            Ones(later).take(reach - 1).for_each(|c| consider(c, (rest ^ 1 << b ^ 1 << c) | wild));
        }
        best
    }
}

/// A column and a height.
type Place = [i32; 2];

/// For one axis, the steps to come level, and those to lie one after another.
type Steps = (i32, i32);

fn cost(across: Steps, up: Steps) -> u8 {
    ((4 * across.0 + 2 * up.1).min(4 * across.1 + 2 * up.0) - 1).max(0) as u8
}

fn two_to_a_line(a: Place, b: Place) -> u8 {
    let [across, up] = [0, 1].map(|axis| {
        let apart = (a[axis] - b[axis]).abs();
        (apart, if apart == 0 { 1 } else { (apart - 2).max(0) })
    });
    cost(across, up)
}

fn three_to_a_line(places: [Place; 3]) -> u8 {
    let [across, up] = [0, 1].map(|axis| {
        let mut sorted = places.map(|place| place[axis]);
        sorted.sort_unstable();
        let [low, middle, high] = sorted;
        (high - low, (high - 1).max(middle).max(low + 1) - (low + 1).min(middle).min(high - 1))
    });
    cost(across, up)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    /// The least cost of putting cells in threes, by trying every way.
    fn plain(cells: &[Place]) -> u32 {
        let mut best = if cells.len() < 3 { 0 } else { u32::MAX };
        if cells.len() > 3 && !cells.len().is_multiple_of(3) {
            best = plain(&cells[1..]);
        }
        for (b, c) in (1..cells.len()).flat_map(|b| (b + 1..cells.len()).map(move |c| (b, c))) {
            let others = (1..cells.len()).filter(|at| ![b, c].contains(at)).map(|at| cells[at]);
            let own = three_to_a_line([cells[0], cells[b], cells[c]]);
            best = best.min(u32::from(own) + plain(&others.collect::<Vec<_>>()));
        }
        best
    }

    #[test]
    fn a_crowded_table_gives_what_trying_every_way_does() {
        let (scatters, mut rng) = (Scatters::new(8, MOST_BITS, 0), Seed(1).rng());
        for _ in 0..4 * LEAST_SETS {
            let set = (0..rng.below(8)).fold(0, |set, _| set | 1 << rng.below(MOST_BITS));
            let cells: Vec<_> = Ones(set).map(|bit| [bit as i32 / 8, bit as i32 % 8]).collect();
            assert_eq!(scatters.of(set).cost, plain(&cells), "{set:x}");
        }
    }
}
