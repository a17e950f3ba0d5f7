//! Finds the generated shell scripts that this machine has no shell for, as is usual on Windows.

use crate::base::text::name_some;
use crate::hook::Launcher;
use crate::model::finding::{Code, Finding};
use crate::translate::Artifact;

/// Warns of the generated scripts that only `sh` can run, if there is none on the `PATH`.
pub(super) fn check(artifacts: &[Artifact]) -> Option<Finding> {
    if which::which("sh").is_ok() {
        return None;
    }
    let (mut scripts, mut behind_launchers) = (Vec::new(), Vec::new());
    for artifact in artifacts {
        let Some(text) = artifact.content.text() else { continue };
        if text.starts_with("#!/bin/sh\n") {
            scripts.push(&artifact.path);
        } else if let Some(words) = Launcher::parse(&text).and_then(|launcher| launcher.script) {
            behind_launchers.extend(words.first().and_then(|name| artifact.path.parent().join(name).ok()));
        }
    }
    // On Windows, a launcher has hostmap do the work of its script.
    scripts.retain(|script| !behind_launchers.contains(script));
    let first = *scripts.first()?;
    Some(
        Finding::warning(Code::Caveat, format!("there is no `sh` on the PATH for {}", name_some(&scripts)))
            .at(first)
            .effect("these hooks do not run, unless the host finds a POSIX shell by itself")
            .help(
                "add the `bin` folder of Git for Windows to the PATH, or give each hook `protocol: portable`",
            ),
    )
}
