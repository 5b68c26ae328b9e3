//! Flags that many commands take.

use std::time::Duration;

use super::signals;
use crate::{Error, Limits, Result};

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
        self.add_to(Self::signals_only())
    }

    /// As [`Self::start`], with no limit on time and the default on memory.
    pub(crate) fn signals_only() -> Limits {
        Limits::default().with_interrupt(signals::stop_in_order())
    }

    /// Starts the clock for one piece of work.
    pub(crate) fn add_to(&self, mut limits: Limits) -> Limits {
        if let Some(time) = self.time_limit {
            limits = limits.with_time(time);
        }
        if let Some(bytes) = self.memory_limit {
            limits = limits.with_memory(bytes);
        }
        limits
    }
}

/// Splits `1.5s` into 1.5 and `s`.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let number = text.trim_end_matches(|character: char| character.is_ascii_alphabetic());
    let amount = number.trim().parse().ok().filter(|amount: &f64| *amount >= 0.0)?;
    Some((amount, text[number.len()..].to_ascii_lowercase()))
}

pub(crate) fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let parsed = split_unit(text).and_then(|(amount, unit)| {
        let seconds = match unit.as_str() {
            "ms" => 0.001,
            "" | "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            _ => return None,
        };
        Duration::try_from_secs_f64(amount * seconds).ok()
    });
    parsed.ok_or("expected a time such as 30, 1.5s, 200ms, 10m or 2h")
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let parsed = split_unit(text).and_then(|(amount, unit)| {
        let prefix = unit.trim_end_matches("ib").trim_end_matches('b');
        let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix)?;
        Some((amount * 1024f64.powi(power as i32)) as usize).filter(|&bytes| bytes >= 1 << 20)
    });
    parsed.ok_or("expected a size of at least 1M, such as 256M or 4G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_take_units() {
        assert_eq!(parse_time("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_time("200ms"), Ok(Duration::from_millis(200)));
        assert_eq!(parse_time("2m"), Ok(Duration::from_secs(120)));
        assert_eq!(parse_size("256M"), Ok(256 << 20));
        assert_eq!(parse_size("1.5GiB"), Ok(3 << 29));
    }

    #[test]
    fn nonsense_times_and_sizes_are_refused() {
        for text in ["", "-1", "nan", "inf", "1e400", "3 weeks"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        for text in ["", "-1G", "256", "nan", "4X"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
