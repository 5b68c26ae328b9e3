//! Long work, with the GIL released and an ear for Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Limits, Result};

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(20);

/// What a call may spend: threads, or 0 for all; seconds; and bytes.
#[derive(FromPyObject)]
pub(super) struct Allowance(usize, Option<f64>, Option<usize>);

/// Threads of a call's or an object's own. Those of rayon's global pool would be missing from a
/// forked process, which would then wait for them for ever.
pub(super) fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::input)
}

impl Allowance {
    /// Runs `work` on other threads, since only the main one can run Python's signal handlers. If a
    /// handler raises, the work is stopped and that is the error.
    pub(super) fn spend<T: Send>(
        self,
        py: Python,
        work: impl FnOnce(&Limits) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (Self(threads, seconds, bytes), interrupt) = (self, Arc::new(AtomicBool::new(false)));
        let mut limits = Limits::default()
            .with_interrupt(interrupt.clone())
            .with_memory(bytes.unwrap_or(Limits::DEFAULT_MEMORY));
        if let Some(time) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            limits = limits.with_time(time);
        }
        py.detach(|| {
            let (sender, receiver) = mpsc::channel();
            pool(threads)?.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(work(&limits))));
                loop {
                    match receiver.recv_timeout(BETWEEN_SIGNAL_CHECKS) {
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals())
                                .inspect_err(|_| interrupt.store(true, Ordering::Relaxed))?
                        }
                        answer => return Ok(answer.map_err(Error::check)??),
                    }
                }
            })
        })
    }
}
