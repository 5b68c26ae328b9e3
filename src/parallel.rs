//! Work shared among threads, with its results in order.
//!
//! Rayon's iterators compile to much code for each closure that they are given. Everything here
//! goes through one of them, however many games and packings ask.

use std::fmt::Display;
use std::sync::{Mutex, mpsc};
use std::thread;

use rayon::prelude::*;

use crate::{Error, Result};

/// Calls `work` on each item, as a task of its own on rayon's current thread pool.
pub(crate) fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each_index(slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().expect("each slot has one user");
        *result = item.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}

/// Runs `work` on no more than so many `threads`.
pub(crate) fn on_at_most<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> Result<R> {
    if rayon::current_num_threads() > threads {
        return Ok(pool(threads)?.install(work));
    }
    // From outside the pool, each parallel step would cost a sleep and a waking.
    Ok(rayon::scope(|_| work()))
}

pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|error| cannot_start(&error))
}

fn cannot_start(cause: &dyn Display) -> Error {
    Error::input(format!("cannot start a thread: {cause}"))
}

/// How far each worker may run ahead of a slow item. This is what bounds the memory.
const LEAD: usize = 64;

/// Runs `work` on every item, and hands the results to `deliver` in order until either fails.
///
/// Each of the `workers` has a share of the `threads` to itself, so that none waits on another, and
/// with one thread each, timings mean the same however many there are.
pub(crate) fn in_order<Item, Output: Send>(
    workers: usize,
    threads: usize,
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(Item) -> Result<Output> + Sync,
    mut deliver: impl FnMut(Output) -> Result<()>,
) -> Result<()> {
    let (items, work) = (&Mutex::new(items), &work);
    thread::scope(|scope| {
        // Each item has a channel of its own. They join this queue in the order of the items.
        let (queue, promised) = mpsc::sync_channel(LEAD * workers);
        for worker in 0..workers {
            let queue = queue.clone();
            let claim = move || {
                let mut items = items.lock().ok()?;
                let (item, (promise, result)) = (items.next()?, mpsc::sync_channel(1));
                queue.send(result).ok()?;
                Some((item, promise))
            };
            let pool = pool((threads + worker) / workers)?;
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
            started.map_err(|error| cannot_start(&error))?;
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
        let ended = in_order(3, 3, 0.., work, |item| {
            assert_eq!(item, delivered);
            delivered += 1;
            assert!(started.load(Ordering::SeqCst) <= delivered + 3 * LEAD);
            Ok(())
        });
        assert_eq!((ended, delivered), (Err(Error::input("stop")), 2000));
    }
}
