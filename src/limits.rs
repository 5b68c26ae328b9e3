//! Limits on long work, and reports of its progress.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::Error;

/// The limit that ended a piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stop {
    /// The time ran out.
    TimeLimit,
    /// Going on would need more memory than allowed.
    MemoryLimit,
    /// The interrupt flag was raised, as Ctrl-C does.
    Interrupt,
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::MemoryLimit => "the memory limit was reached",
            Self::Interrupt => "interrupted",
        })
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::limit(stop)
    }
}

/// How far a piece of work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, in the plural: "nodes", "swaps".
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
}

/// When long work must stop, and who hears of its progress.
///
/// The default has no time limit and allows [`Limits::DEFAULT_MEMORY`].
#[derive(Clone, Default)]
pub struct Limits {
    deadline: Option<Instant>,
    memory: Option<usize>,
    interrupt: Option<Arc<AtomicBool>>,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Limits {
    /// The bytes that a search may hold unless told otherwise: 2 GiB.
    pub const DEFAULT_MEMORY: usize = 2 << 30;

    /// Stops the work once `time` has passed, counted from this call.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self }
    }

    /// Stops the work before it holds much more than `bytes`.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops the work once `flag` is true.
    #[must_use]
    pub fn with_interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    /// Calls `listener` now and then, from any thread.
    #[must_use]
    pub fn with_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// The same limits with no listener, for one part of a larger job that reports for itself.
    #[must_use]
    pub(crate) fn silent(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    pub(crate) fn memory(&self) -> usize {
        self.memory.unwrap_or(Self::DEFAULT_MEMORY)
    }

    /// Fails if the time has run out or the interrupt flag is raised.
    pub fn check(&self) -> Result<(), Stop> {
        if self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            Err(Stop::Interrupt)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::TimeLimit)
        } else {
            Ok(())
        }
    }

    pub(crate) fn report(&self, unit: &'static str, done: u64, total: Option<u64>) {
        if let Some(listener) = &self.listener {
            listener(Progress { unit, done, total });
        }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("deadline", &self.deadline)
            .field("memory", &self.memory())
            .finish_non_exhaustive()
    }
}
