//! Threads that help the caller through many short rounds of work.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{hint, mem, process};

use rayon::ThreadPool;

use crate::{Result, parallel};

const PATIENCE: Duration = Duration::from_micros(50);

pub(super) struct Crew {
    /// The caller's among them.
    threads: usize,
    /// With the process that started it. A forked one has none of its threads.
    pool: Option<(u32, ThreadPool)>,
}

impl Crew {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, pool: None }
    }

    /// Calls `work` on every job. An error is that of the first job that failed.
    pub(super) fn share<T: Send>(
        &mut self,
        jobs: Vec<T>,
        work: impl Fn(T) -> Result<()> + Sync,
    ) -> Result<()> {
        if self.threads == 1 {
            return jobs.into_iter().try_for_each(work);
        }
        self.disown_after_fork();
        let (_, pool) = match &mut self.pool {
            Some(pool) => pool,
            none => none.insert((process::id(), parallel::pool(self.threads - 1)?)),
        };
        let (waiting, errors) = (Mutex::new(jobs.into_iter().enumerate()), Mutex::new(Vec::new()));
        let serving = AtomicUsize::new(self.threads);
        // Threads begin at opposite ends, so that a job's data mostly stays in one core's cache.
        let claim = |thread: usize| {
            let mut waiting = waiting.lock().ok()?;
            if thread.is_multiple_of(2) { waiting.next() } else { waiting.next_back() }
        };
        let serve = |thread| {
            while let Some((number, job)) = claim(thread) {
                if let Err(error) = work(job) {
                    errors.lock().expect("a push does not panic").push((number, error));
                }
            }
            serving.fetch_sub(1, Relaxed);
        };
        pool.in_place_scope(|scope| {
            (1..self.threads).for_each(|thread| scope.spawn(move |_| serve(thread)));
            serve(0);
            // The others are mostly done sooner than this thread could be woken.
            let idle = Instant::now();
            while serving.load(Relaxed) > 0 && idle.elapsed() < PATIENCE {
                hint::spin_loop();
            }
        });
        let errors = errors.into_inner().expect("a push does not panic");
        errors.into_iter().min_by_key(|&(number, _)| number).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Even to drop the pool there could wait on a lock that a missing thread holds.
    fn disown_after_fork(&mut self) {
        mem::forget(self.pool.take_if(|(owner, _)| *owner != process::id()));
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.disown_after_fork();
    }
}
