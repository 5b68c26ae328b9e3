//! Long work, with the GIL released and an ear for Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use pyo3::prelude::*;

use crate::{Limits, Result, parallel};

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(20);

/// What a call may spend: threads, or 0 for all; seconds; and bytes.
#[derive(FromPyObject)]
pub(super) struct Allowance(usize, Option<f64>, Option<usize>);

impl Allowance {
    /// Runs `work` on other threads, since only the main one can run Python's signal handlers. If a
    /// handler raises, the work is stopped and that is the error.
    pub(super) fn spend<T: Send>(
        self,
        py: Python,
        work: impl FnOnce(&Limits) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.spend_answering(py, |limits, _held| work(limits), |_, ()| Ok(()))
    }

    /// As [`Self::spend`], while the caller's thread answers the questions that the work sends. An
    /// answer that raises stops it too.
    pub(super) fn spend_answering<T: Send, Question: Send>(
        self,
        py: Python,
        work: impl FnOnce(&Limits, Sender<Question>) -> Result<T> + Send,
        answer: impl Fn(Python, Question) -> PyResult<()> + Send,
    ) -> PyResult<T> {
        let (Self(threads, seconds, bytes), interrupt) = (self, Arc::new(AtomicBool::new(false)));
        let mut limits = Limits::default()
            .with_interrupt(interrupt.clone())
            .with_memory(bytes.unwrap_or(Limits::DEFAULT_MEMORY));
        if let Some(time) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            limits = limits.with_time(time);
        }
        py.detach(|| {
            let ((sender, questions), mut result) = (mpsc::channel(), None);
            // The threads of rayon's global pool would be missing from a forked process.
            parallel::pool(threads)?.in_place_scope(|scope| {
                scope.spawn(|_| result = Some(work(&limits, sender)));
                serve(questions, answer).inspect_err(|_| interrupt.store(true, Ordering::Relaxed))
            })?;
            Ok(result.expect("the work has ended")?)
        })
    }
}

/// Goes on until the work has ended, and so has dropped its senders.
fn serve<Question>(
    questions: Receiver<Question>,
    answer: impl Fn(Python, Question) -> PyResult<()>,
) -> PyResult<()> {
    loop {
        match questions.recv_timeout(BETWEEN_SIGNAL_CHECKS) {
            Ok(question) => Python::attach(|py| answer(py, question))?,
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}
