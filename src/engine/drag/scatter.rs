//! How far the candies of one colour are from lying in threes.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::kernels::lanes::Ones;

/// The cells lie below this bit.
pub(super) const MOST_BITS: usize = 56;
/// Stands for one more candy that can be put anywhere, as the one in hand can.
pub(super) const WILD: u64 = 1 << MOST_BITS;

const STEP_BITS: u32 = 7;
const MOST_STEPS: u32 = (1 << STEP_BITS) - 1;

pub(super) struct Scatter {
    /// The steps that line up three cells `a < b < c`, at `[a][b][c]`. With `c` equal to `b`, those
    /// that leave two cells for a third candy to join.
    lining_up: Vec<[[u8; 64]; 64]>,
    /// Sets of cells, each above its steps. It saves work and decides nothing.
    known: Vec<AtomicU64>,
}

impl Scatter {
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
        let known = (0..sets.next_power_of_two()).map(|_| AtomicU64::new(0)).collect();
        Self { lining_up, known }
    }

    /// About the fewest steps that would put these candies in threes, if nothing were in their way.
    #[inline(always)]
    pub(super) fn steps(&self, set: u64) -> u32 {
        let hash = (set.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize;
        let slot = &self.known[hash & (self.known.len() - 1)];
        let known = slot.load(Ordering::Relaxed);
        if known >> STEP_BITS == set {
            return known as u32 & MOST_STEPS;
        }
        let steps = self.work_out(set);
        slot.store(set << STEP_BITS | u64::from(steps), Ordering::Relaxed);
        steps
    }

    /// Tries the first candy with each pair of the next few, or as one that is left over.
    #[inline(never)]
    fn work_out(&self, set: u64) -> u32 {
        let (cells, wild, count) = (set & !WILD, set & WILD, set.count_ones());
        if count < 3 {
            return 0;
        }
        let (table, rest) = (&self.lining_up[cells.trailing_zeros() as usize], cells & (cells - 1));
        let mut best = if count % 3 == 0 { MOST_STEPS } else { self.steps(rest | wild) };
        // A common colour has partners near at hand, and too many ways to choose them.
        let (reach, mut later) = (if count > 9 { 4 } else { 6 }, rest);
        for b in Ones(rest).take(reach) {
            later ^= 1 << b;
            let mut consider = |c: usize, others: u64| {
                let own = u32::from(table[b][c]);
                if own < best {
                    best = best.min(own + self.steps(others));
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

fn two_to_a_line(a: Place, b: Place) -> u8 {
    let [across, up] = [0, 1].map(|axis| (a[axis] - b[axis]).abs());
    let along = |apart: i32| if apart == 0 { 1 } else { (apart - 2).max(0) };
    (up + along(across)).min(across + along(up)) as u8
}

fn three_to_a_line(places: [Place; 3]) -> u8 {
    // For each axis, the steps to come level, and those to lie one after another.
    let [across, up] = [0, 1].map(|axis| {
        let mut sorted = places.map(|place| place[axis]);
        sorted.sort_unstable();
        let [low, middle, high] = sorted;
        (high - low, (high - 1).max(middle).max(low + 1) - (low + 1).min(middle).min(high - 1))
    });
    (across.0 + up.1).min(up.0 + across.1) as u8
}
