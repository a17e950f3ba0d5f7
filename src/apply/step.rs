//! The points between which a run can be killed. In a debug build, tests make one of them go wrong.

use std::io;
use std::path::Path;

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Step {
    /// A temporary file is there, and still empty.
    Fill,
    /// What came before is on the disk.
    Flushed,
    /// A file or a folder is about to take its place.
    Move,
    Remove,
}

#[cfg(not(debug_assertions))]
pub fn reach(_: Step, _: &Path) -> io::Result<()> {
    Ok(())
}

/// `HOSTMAP_FAULT` is `list`, which prints each step, or says what happens at step N: `kill:N`, `fail:N` as on
/// a full disk, or `wait:N` until standard input ends.
#[cfg(debug_assertions)]
pub fn reach(step: Step, path: &Path) -> io::Result<()> {
    use std::io::Write;
    use std::sync::atomic::{AtomicUsize, Ordering};

    static REACHED: AtomicUsize = AtomicUsize::new(0);
    let Ok(fault) = std::env::var("HOSTMAP_FAULT") else { return Ok(()) };
    let number = REACHED.fetch_add(1, Ordering::SeqCst).to_string();
    let announce = || writeln!(io::stderr(), "step {step} {}", path.display());
    match fault.split_once(':') {
        None => announce(),
        Some((_, at)) if at != number => Ok(()),
        Some(("kill", _)) => std::process::exit(137),
        Some(("wait", _)) => announce().and_then(|()| io::read_to_string(io::stdin()).map(drop)),
        Some(_) => Err(io::ErrorKind::StorageFull.into()),
    }
}
