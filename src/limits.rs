//! Limits on long work, and reports of its progress.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::{Error, ErrorKind};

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
    /// The scratch folder's disk is full.
    DiskFull,
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::MemoryLimit => "the memory limit was reached",
            Self::Interrupt => "interrupted",
            Self::DiskFull => "the scratch folder's disk is full",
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
    /// How many other jobs run at once on the same memory.
    sharers: usize,
    /// The bytes of this job's share that it holds already.
    held: usize,
    scratch: Option<Arc<Path>>,
    interrupt: Option<Arc<AtomicBool>>,
    listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Limits {
    /// The bytes that a search may hold unless told otherwise: 2 GiB.
    pub const DEFAULT_MEMORY: usize = 2 << 30;

    /// The default, for work that its caller cannot limit.
    pub(crate) fn none() -> &'static Self {
        static NONE: Limits = Limits {
            deadline: None,
            memory: None,
            sharers: 0,
            held: 0,
            scratch: None,
            interrupt: None,
            listener: None,
        };
        &NONE
    }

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

    /// Lets an exact search spill to `folder`, and go on from what an earlier one left there.
    #[must_use]
    pub fn with_scratch(self, folder: impl Into<PathBuf>) -> Self {
        Self { scratch: Some(folder.into().into()), ..self }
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

    /// The limits for one of `jobs` that run at once and share the memory.
    #[must_use]
    pub(crate) fn shared_by(&self, jobs: usize) -> Self {
        Self { sharers: jobs.saturating_sub(1), ..self.silent() }
    }

    /// The limits for the rest of a job that holds so many bytes.
    #[must_use]
    pub(crate) fn holding(self, bytes: usize) -> Self {
        Self { held: bytes, ..self }
    }

    /// The limits for a part of a job that may hold no more than `bytes`.
    #[must_use]
    pub(crate) fn using_at_most(&self, bytes: usize) -> Self {
        Self { held: self.held + self.memory().saturating_sub(bytes), ..self.clone() }
    }

    /// The limits for a part of a job that must end by `deadline`.
    #[must_use]
    pub(crate) fn ending_by(&self, deadline: Instant) -> Self {
        Self { deadline: self.deadline.into_iter().chain([deadline]).min(), ..self.clone() }
    }

    /// The limits for work that may take `time` more, after the job was stopped.
    #[must_use]
    pub(crate) fn with_grace(&self, time: Duration) -> Self {
        // An interrupt that has yet to come must still be heard.
        let interrupt = self.interrupt.clone().filter(|flag| !flag.load(Ordering::Relaxed));
        Self { interrupt, ..self.silent() }.with_time(time)
    }

    /// The same limits with no listener, for one part of a larger job that reports for itself.
    #[must_use]
    pub(crate) fn silent(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    pub(crate) fn scratch(&self) -> Option<&Path> {
        self.scratch.as_deref()
    }

    /// The bytes that this job may hold.
    pub(crate) fn memory(&self) -> usize {
        (self.whole_memory() / (1 + self.sharers)).saturating_sub(self.held)
    }

    /// The bytes for all jobs. Unlike a share, this may affect results: it is the same on any
    /// number of threads.
    pub(crate) fn whole_memory(&self) -> usize {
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

    /// The limit that `error` comes from, if it is one of these.
    pub(crate) fn cause_of(&self, error: &Error) -> Option<Stop> {
        self.check().err().filter(|_| error.kind() == ErrorKind::Limit)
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

/// Checks limits now and then in a loop whose turns may be too short to read the clock in each.
pub(crate) struct Pacer<'a> {
    limits: &'a Limits,
    unchecked: usize,
}

impl<'a> Pacer<'a> {
    /// Some tens of microseconds of work.
    const CELLS_BETWEEN_CHECKS: usize = 1 << 13;

    pub(crate) fn new(limits: &'a Limits) -> Self {
        Self { limits, unchecked: 0 }
    }

    /// Notes work on so many cells.
    #[inline]
    pub(crate) fn spend(&mut self, cells: usize) -> Result<(), Stop> {
        self.unchecked += cells;
        if self.unchecked < Self::CELLS_BETWEEN_CHECKS {
            return Ok(());
        }
        self.unchecked = 0;
        self.limits.check()
    }
}
