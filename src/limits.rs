//! Limits on long work, and reports of its progress.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::{Error, ErrorKind};

/// With a twentieth of the time limit, this is how long a result may be checked past that limit.
const LEAST_GRACE: Duration = Duration::from_millis(80);
/// How long work may take to wind up after an interrupt.
const INTERRUPT_GRACE: Duration = Duration::from_millis(500);

/// One of so many shares of the memory is kept back for what no job counts, since that must not
/// depend on the threads: their buffers, and what the allocator wastes.
const SHARES: usize = 4;
/// The allocator wastes memory for each thread, so a search has at least this much for each.
const BYTES_A_THREAD: usize = 32 << 20;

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
    /// One of a budget's searches ran out of nodes. No report has this.
    #[doc(hidden)]
    NodeLimit,
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TimeLimit => "the time limit was reached",
            Self::MemoryLimit => "the memory limit was reached",
            Self::Interrupt => "interrupted",
            Self::DiskFull => "the scratch folder's disk is full",
            Self::NodeLimit => "the nodes ran out",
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
    /// How long past the deadline a result may still be checked.
    grace: Duration,
    /// The nodes that are left. Threads that work side by side must not spend them, as the order
    /// would be chance.
    nodes: Option<Arc<AtomicU64>>,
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
            grace: Duration::ZERO,
            nodes: None,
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
        Self { deadline: Instant::now().checked_add(time), grace: LEAST_GRACE + time / 20, ..self }
    }

    /// Stops the work before it takes more than `bytes` of memory.
    #[must_use]
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Lets exact search, or the beam for SameGame, save its work in `folder` and go on from what
    /// an earlier one left there.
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

    /// The limits for a part of a job that may take no more than `time`, counted from this call.
    #[must_use]
    pub(crate) fn within(&self, time: Duration) -> Self {
        let own = self.clone().with_time(time);
        let is_sooner = own.deadline.is_some_and(|own| self.deadline.is_none_or(|all| own < all));
        if is_sooner { own } else { self.clone() }
    }

    /// The limits for a part of a job that may take this `share` of the time that is left.
    #[must_use]
    pub(crate) fn share(&self, share: f64) -> Self {
        self.time_left().map_or_else(|| self.clone(), |left| self.within(left.mul_f64(share)))
    }

    /// The limits for a part of a job that leaves `time` for the rest.
    #[must_use]
    pub(crate) fn ending_sooner_by(&self, time: Duration) -> Self {
        let sooner = |end: Instant| end.checked_sub(time).unwrap_or_else(Instant::now);
        Self { deadline: self.deadline.map(sooner), ..self.clone() }
    }

    /// The limits for checking a result, which may go on a little after the search for it stopped.
    #[must_use]
    pub(crate) fn overtime(&self) -> Self {
        let deadline = self.deadline.and_then(|end| end.checked_add(self.grace));
        Self { deadline, grace: Duration::ZERO, ..self.silent() }.past_interrupt()
    }

    /// The limits for winding up, which an interrupt that has come already does not stop at once.
    #[must_use]
    pub(crate) fn past_interrupt(&self) -> Self {
        match self.check() {
            Err(Stop::Interrupt) => Self { interrupt: None, ..self.within(INTERRUPT_GRACE) },
            _ => self.clone(),
        }
    }

    #[must_use]
    pub(crate) fn without_scratch(&self) -> Self {
        Self { scratch: None, ..self.clone() }
    }

    /// The limits for a search that may play about so many moves.
    #[must_use]
    pub(crate) fn with_nodes(&self, nodes: u64) -> Self {
        Self { nodes: Some(Arc::new(nodes.into())), ..self.clone() }
    }

    #[must_use]
    pub(crate) fn without_nodes(&self) -> Self {
        Self { nodes: None, ..self.clone() }
    }

    pub(crate) fn nodes_left(&self) -> u64 {
        self.nodes.as_ref().map_or(u64::MAX, |left| left.load(Ordering::Relaxed))
    }

    /// Fails unless there are nodes left, and as many as a step is `expected` to take.
    pub(crate) fn afford(&self, expected: u64) -> Result<(), Stop> {
        if self.nodes_left() < expected.max(1) { Err(Stop::NodeLimit) } else { Ok(()) }
    }

    pub(crate) fn spend(&self, nodes: u64) {
        if let Some(left) = &self.nodes {
            left.store(self.nodes_left().saturating_sub(nodes), Ordering::Relaxed);
        }
    }

    /// Whether other jobs have a part of the memory.
    pub(crate) fn is_shared(&self) -> bool {
        self.sharers > 0
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// The same limits with no listener, for one part of a larger job that reports for itself.
    #[must_use]
    pub(crate) fn silent(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    pub(crate) fn scratch(&self) -> Option<&Path> {
        self.scratch.as_deref()
    }

    /// The bytes that the user allows.
    pub(crate) fn memory_limit(&self) -> usize {
        self.memory.unwrap_or(Self::DEFAULT_MEMORY)
    }

    /// The bytes that this job may hold.
    pub(crate) fn memory(&self) -> usize {
        (self.whole_memory() / (1 + self.sharers)).saturating_sub(self.held)
    }

    /// The bytes for all jobs. Unlike a share, this may affect results: it is the same on any
    /// number of threads.
    pub(crate) fn whole_memory(&self) -> usize {
        self.memory_limit() / SHARES * (SHARES - 1)
    }

    /// This job's part of what is kept back for bytes that are not counted.
    pub(crate) fn spare_memory(&self) -> usize {
        self.memory() / (SHARES - 1)
    }

    /// How many of the current threads the memory allows.
    pub(crate) fn threads(&self) -> usize {
        let affordable = self.memory_limit() / BYTES_A_THREAD;
        rayon::current_num_threads().min(affordable.max(2))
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
        let is_spent = (*error == Stop::NodeLimit.into()).then_some(Stop::NodeLimit);
        is_spent.or(self.check().err().filter(|_| error.kind() == ErrorKind::Limit))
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
