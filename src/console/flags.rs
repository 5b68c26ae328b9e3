//! Flags that many commands take.

use std::time::Duration;

use super::signals;
use crate::units::{parse_size, parse_time};
use crate::{Error, Limits, Result, memory};

#[derive(clap::Args, Debug)]
pub(crate) struct ThreadFlags {
    /// Worker threads; results do not depend on it [default: the cores this process may use]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub(crate) threads: Option<u16>,
}

impl ThreadFlags {
    /// Sizes rayon's pool, of which the calling thread is one worker. Call it once, before any
    /// parallel work.
    pub(crate) fn apply(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads.into())
            .use_current_thread()
            .build_global()
            .map_err(|error| Error::input(format!("cannot start {threads} threads: {error}")))
    }
}

#[derive(clap::Args, Debug, Default)]
pub(crate) struct LimitFlags {
    /// Stop after this long: 30, 1.5s, 200ms, 10m or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Stop before a search holds more than this: 256M or 4G [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<usize>,
}

impl LimitFlags {
    /// The limits, with the clock started. From here on the first Ctrl-C, SIGTERM or SIGHUP asks
    /// the work to stop, and a second ends the process.
    pub(crate) fn start(&self) -> Limits {
        let mut limits = Limits::default().with_interrupt(signals::stop_in_order());
        if let Some(time) = self.time_limit {
            limits = limits.with_time(time);
        }
        if let Some(bytes) = self.memory_limit {
            limits = limits.with_memory(bytes);
        }
        memory::keep_at_most(limits.spare_memory(), limits.threads());
        limits
    }
}
