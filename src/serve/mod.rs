//! A page on which the engine itself plays, served to this machine alone.
//!
//! The server keeps no game. Each call of the page sends a list of moves with its seed.

mod edition;
mod http;
mod site;

use std::io::Write;
use std::sync::mpsc;
use std::thread;

pub(crate) use edition::Edition;
use http::{Job, Listener};
pub(crate) use site::Site;

use crate::{Result, console};

/// Prints the address, and answers until the process ends.
pub(crate) fn run(mut site: Site, out: &mut dyn Write) -> Result<()> {
    let listener = Listener::bind()?;
    writeln!(out, "{}", listener.address())?;
    out.flush()?;
    console::tell("Open that address in a browser on this machine. Ctrl-C stops the server.");
    // The work stays on this thread, which `--threads` makes one of the pool's.
    let (sender, jobs) = mpsc::channel();
    let listening = thread::Builder::new().spawn(|| listener.listen(sender))?;
    for Job { call, reply } in jobs {
        if !reply.is_closed() {
            let _ = reply.send(site.answer(&call));
        }
    }
    listening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
