//! A running program that leaves nothing behind.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// A program that is ended when this is dropped: on Unix, with every process in its group.
pub(super) struct Process {
    child: Child,
    /// Kills the group when its input closes. A group of its own hears none of the signals sent to
    /// ours, so this must also happen when we are killed and can run no code.
    reaper: Option<Child>,
}

impl Process {
    #[cfg(unix)]
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut process = Self { child: command.process_group(0).spawn()?, reaper: None };
        let script = format!("read line; kill -s KILL -- -{}", process.child.id());
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        process.reaper = Some(shell.spawn()?);
        Ok(process)
    }

    #[cfg(not(unix))]
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()?, reaper: None })
    }

    /// How the program ended, if it has.
    pub(super) fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the reaper's input. These fail only if the process has already gone.
        let _ = self.reaper.as_mut().map(Child::wait);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Whether a program was asked to stop: by SIGHUP, Ctrl-C, SIGTERM, SIGXCPU or `timeout`.
#[cfg(unix)]
pub(super) fn was_stopped(status: ExitStatus) -> bool {
    use std::os::unix::process::ExitStatusExt;

    const STATUS_OF_TIMEOUT: i32 = 124;
    // A script passes on its program's signal as 128 more.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    matches!(signal, Some(1 | 2 | 15 | 24)) || status.code() == Some(STATUS_OF_TIMEOUT)
}

/// Whether a program was ended by Ctrl-C.
#[cfg(not(unix))]
pub(super) fn was_stopped(status: ExitStatus) -> bool {
    const STATUS_CONTROL_C_EXIT: u32 = 0xc000_013a;
    status.code() == Some(STATUS_CONTROL_C_EXIT.cast_signed())
}
