//! Ctrl-C, SIGTERM and SIGHUP. Work under limits stops in order, and any other at once.
//!
//! Either way the process then dies by the signal, since only that stops a shell's loop.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use crate::{Result, files};

/// The latest signal, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Whether some work heeds `INTERRUPT`.
static IS_HEEDED: AtomicBool = AtomicBool::new(false);

/// Catches the signals, except any that the caller chose to ignore, as `nohup` does.
pub(super) fn watch() -> Result<()> {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        let mut signals = vec![SIGINT, SIGTERM, SIGHUP];
        signals.retain(|&signal| !is_ignored(signal));
        catch(&signals)?;
    }
    Ok(())
}

/// The flag that a first signal raises from now on, in place of ending the process.
pub(super) fn stop_in_order() -> Arc<AtomicBool> {
    // A script's background job starts with SIGINT ignored, but may be sent one on purpose.
    if !IS_HEEDED.swap(true, SeqCst) && is_ignored(SIGINT) {
        let _ = catch(&[SIGINT]);
    }
    INTERRUPT.clone()
}

pub(super) fn die_if_caught() {
    if let signal @ 1.. = CAUGHT.load(SeqCst) {
        let _no_more_files = files::remove_unfinished();
        let _ = low_level::emulate_default_handler(signal as c_int);
    }
}

fn catch(signals: &[c_int]) -> io::Result<()> {
    for &signal in signals {
        #[cfg(not(unix))]
        flag::register_conditional_default(signal, INTERRUPT.clone())?;
        // Set in the handler itself, so that they are up before a solver is seen to die of it.
        flag::register_usize(signal, CAUGHT.clone(), signal as usize)?;
        flag::register(signal, INTERRUPT.clone())?;
    }
    #[cfg(unix)]
    {
        let arrivals = signal_hook::iterator::Signals::new(signals)?;
        std::thread::Builder::new().spawn(|| die_when_due(arrivals))?;
    }
    Ok(())
}

#[cfg(unix)]
fn die_when_due(mut arrivals: signal_hook::iterator::Signals) {
    use std::time::{Duration, Instant};

    /// `timeout` and a closing terminal send one request as two signals.
    const ECHO: Duration = Duration::from_millis(100);
    let mut first = None;
    for _ in arrivals.forever() {
        if !IS_HEEDED.load(SeqCst) || first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            die_if_caught();
        }
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Here `watch` catches nothing, which leaves Ctrl-C to `stop_in_order`.
#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    true
}
