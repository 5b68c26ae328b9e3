//! Parallel work whose results come back in order.

use std::sync::{Mutex, mpsc};
use std::thread;

use crate::{Error, Result};

/// How far each thread may run ahead of a slow item. This is what bounds the memory.
const LEAD: usize = 64;

/// Runs `work` on every item, and hands the results to `deliver` in order until either fails.
///
/// Any rayon work within an item stays on that item's thread, so counts of nodes and timings mean
/// the same on any number of threads.
pub(super) fn in_order<Item, Output: Send>(
    threads: usize,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(Item) -> Result<Output> + Sync,
    mut deliver: impl FnMut(Output) -> Result<()>,
) -> Result<()> {
    let cannot_start = |cause: String| Error::input(format!("cannot start a thread: {cause}"));
    let (items, work) = (&Mutex::new(items), &work);
    thread::scope(|scope| {
        // Each item has a channel of its own. They join this queue in the order of the items.
        let (queue, promised) = mpsc::sync_channel(LEAD * threads);
        for _ in 0..threads {
            let queue = queue.clone();
            let claim = move || {
                let mut items = items.lock().ok()?;
                let (item, (promise, result)) = (items.next()?, mpsc::sync_channel(1));
                queue.send(result).ok()?;
                Some((item, promise))
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
            let pool = pool.map_err(|error| cannot_start(error.to_string()))?;
            let serve = move || {
                while let Some((item, promise)) = claim() {
                    let result = work(item);
                    let failed = result.is_err();
                    if promise.send(result).is_err() || failed {
                        return;
                    }
                }
            };
            let started = thread::Builder::new().spawn_scoped(scope, move || pool.install(serve));
            started.map_err(|error| cannot_start(error.to_string()))?;
        }
        drop(queue);
        // A broken promise means a panic, which the scope passes on.
        promised.into_iter().map_while(|result| result.recv().ok()).try_for_each(|it| deliver(it?))
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_come_in_order_and_work_stays_a_bounded_way_ahead() {
        let (started, mut delivered) = (AtomicUsize::new(0), 0);
        let work = |item: usize| {
            started.fetch_add(1, Ordering::SeqCst);
            assert_eq!(rayon::current_num_threads(), 1);
            if item == 2000 { Err(Error::input("stop")) } else { Ok(item) }
        };
        let ended = in_order(3, 0.., work, |item| {
            assert_eq!(item, delivered);
            delivered += 1;
            assert!(started.load(Ordering::SeqCst) <= delivered + 3 * LEAD);
            Ok(())
        });
        assert_eq!((ended, delivered), (Err(Error::input("stop")), 2000));
    }
}
