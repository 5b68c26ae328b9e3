//! Output files, and what signals leave of them.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::{TempDir, tempdir};

/// Commands that write `out` for far longer than a test lasts, without limits and under them.
const ENDLESS_GENERATE: &str = "match3 generate --count 1000000 -o out";
const ENDLESS_PLAY: &str = "match3 play --games 10000000 --threads 1 -o out";

fn shell(folder: &TempDir, script: &str) -> Command {
    // A child inherits a signal that is ignored, as under `nohup`, but not one that is handled.
    for signal in [SIGINT, SIGHUP] {
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
    }
    let mut command = Command::new("sh");
    command.args(["-c", &script.replace("match3", "\"$0\""), env!("CARGO_BIN_EXE_match3")]);
    command.current_dir(folder);
    command
}

fn temporary_file(folder: &TempDir) -> Option<PathBuf> {
    let mut paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.file_name().unwrap().to_string_lossy().starts_with(".match3-"))
}

/// Starts `script`, and waits until it is writing a temporary file.
fn start_writing(folder: &TempDir, script: &str) -> Child {
    let mut command = shell(folder, script);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while temporary_file(folder).is_none_or(|path| fs::metadata(path).unwrap().len() == 0) {
        assert_eq!(child.try_wait().unwrap(), None, "{script}");
        sleep(Duration::from_millis(1));
    }
    child
}

fn send(child: &Child, signal: i32) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).assert().success();
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_stream_that_is_named_as_a_file_keeps_what_others_wrote() {
    let folder = tempdir().unwrap();
    let board = String::from_utf8(shell(&folder, "match3 generate").output().unwrap().stdout);
    let expected = format!("a\n{}b\n", board.unwrap());
    for script in [
        "{ echo a; match3 generate -o /dev/stdout; echo b; } > log",
        "{ echo a >&2; match3 generate -o /dev/stderr; echo b >&2; } 2> log",
        "ln -s /dev/fd/1 link; { echo a; match3 generate -o link; echo b; } > log",
        "echo a > log; { match3 generate -o /dev/fd/3; echo b >&3; } 3>> log",
    ] {
        shell(&folder, script).assert().success();
        assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), expected, "{script}");
    }
}

#[test]
fn a_read_only_file_is_kept_and_a_link_is_followed() {
    let folder = tempdir().unwrap();
    let (link, out) = (folder.path().join("link"), folder.path().join("out"));
    symlink("out", &link).unwrap();
    shell(&folder, "umask 027; match3 generate -o link").assert().success();
    assert!(link.is_symlink() && mode(&out) == 0o640);

    let before = fs::read(&out).unwrap();
    fs::set_permissions(&out, Permissions::from_mode(0o444)).unwrap();
    shell(&folder, "match3 generate --seed 1 -o out").assert().code(2);
    assert_eq!(fs::read(&out).unwrap(), before);

    fs::set_permissions(&out, Permissions::from_mode(0o664)).unwrap();
    shell(&folder, "match3 generate --seed 1 -o out").assert().success();
    assert!(fs::read(&out).unwrap() != before && mode(&out) == 0o664);
}

#[test]
fn a_signal_leaves_the_old_file_and_no_private_copy() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "old").unwrap();
    fs::set_permissions(&out, Permissions::from_mode(0o600)).unwrap();
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let mut child = start_writing(&folder, &format!("exec {ENDLESS_GENERATE}"));
        let mode_while_written = mode(&temporary_file(&folder).unwrap());
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!((mode_while_written, temporary_file(&folder)), (0o600, None));
        assert_eq!(fs::read(&out).unwrap(), b"old");
    }
}

#[test]
fn work_under_limits_saves_its_rows_and_then_dies_by_the_signal() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let folder = tempdir().unwrap();
        let mut child = start_writing(&folder, &format!("exec {ENDLESS_PLAY}"));
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert!(fs::read_to_string(folder.path().join("out")).unwrap().starts_with("game,"));
        assert_eq!(temporary_file(&folder), None);
    }
}

#[test]
fn a_second_signal_ends_work_that_cannot_stop() {
    let folder = tempdir().unwrap();
    // One game's swaps overfill a pipe, which is then read no further.
    let script = "exec match3 play --refill uniform --watchdog shuffle --swaps 10000 --games 1 \
                  -o out --per-swap -";
    let mut child = shell(&folder, script).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 1000]).unwrap();
    send(&child, SIGINT);
    sleep(Duration::from_millis(300));
    assert!(child.try_wait().unwrap().is_none() && temporary_file(&folder).is_some());
    send(&child, SIGINT);
    assert_eq!((child.wait().unwrap().signal(), temporary_file(&folder)), (Some(SIGINT), None));
}

#[test]
fn a_hangup_stays_ignored_under_nohup() {
    let folder = tempdir().unwrap();
    let mut child = start_writing(&folder, &format!("trap '' HUP; exec {ENDLESS_GENERATE}"));
    send(&child, SIGHUP);
    sleep(Duration::from_millis(50));
    send(&child, SIGTERM);
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
}
