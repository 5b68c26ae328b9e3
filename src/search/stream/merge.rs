//! Merging the records of one shard: they are dealt to runs that fit the cache, and each run is
//! passed through a small table.

use super::record::{Tags, with_known_words};
use crate::search::halt::Halt;

const RUN_BYTES: usize = 256 << 10;
/// Dealing to more places at once would miss the cache itself.
const MOST_RUNS: usize = 1024;

#[derive(Default)]
pub(super) struct Merger {
    runs: Vec<Vec<u64>>,
    /// The runs in use, which is a power of two.
    count: usize,
    slots: Vec<u32>,
}

impl Merger {
    /// Makes ready for records that take so many bytes in all.
    pub(super) fn begin(&mut self, bytes: usize) {
        self.count = bytes.div_ceil(RUN_BYTES).next_power_of_two().min(MOST_RUNS);
        self.runs.resize_with(self.count, Vec::new);
        let expected = bytes / 8 / self.count;
        for run in &mut self.runs {
            run.clear();
            run.reserve_exact(expected + expected / 8);
        }
    }

    pub(super) fn add(&mut self, records: &[u64], words: usize, tags: Tags) {
        let mask = self.count - 1;
        with_known_words!(words, {
            for record in records.chunks_exact(words) {
                self.runs[(tags.hash(record) >> 40) as usize & mask].extend_from_slice(record);
            }
        });
    }

    /// Shows `visit` the best record for each key, a run at a time.
    pub(super) fn finish(
        &mut self,
        words: usize,
        tags: Tags,
        mut visit: impl FnMut(&[u64]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        for run in &mut self.runs {
            let kept = with_known_words!(words, distinct(run, words, tags, &mut self.slots));
            visit(&run[..kept * words])?;
        }
        Ok(())
    }
}

/// Moves the best record for each key to the front, and returns how many those are.
#[inline(always)]
fn distinct(run: &mut [u64], words: usize, tags: Tags, slots: &mut Vec<u32>) -> usize {
    const FREE: u32 = u32::MAX;
    let (count, mut kept) = (run.len() / words, 0);
    let mask = (2 * count).next_power_of_two() - 1;
    slots.clear();
    slots.resize(mask + 1, FREE);
    for index in 0..count {
        let (earlier, rest) = run.split_at_mut(index * words);
        let record = &rest[..words];
        let mut slot = (tags.hash(record) >> 12) as usize & mask;
        while slots[slot] != FREE {
            let known = &mut earlier[slots[slot] as usize * words..][..words];
            if tags.have_one_key(known, record) {
                known[words - 1] = known[words - 1].max(record[words - 1]);
                break;
            }
            slot = (slot + 1) & mask;
        }
        if slots[slot] == FREE {
            slots[slot] = kept as u32;
            run.copy_within(index * words..(index + 1) * words, kept * words);
            kept += 1;
        }
    }
    kept
}
