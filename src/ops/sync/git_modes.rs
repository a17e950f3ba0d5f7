//! Finds the outputs that git must be told are executable, in a checkout from whose disk it takes no modes.
//!
//! That is every checkout on Windows. An output that is committed there as a plain file does not start on Linux
//! or macOS, and counts as out of date there.

use crate::base::path::ProjectPath;
use crate::base::text::count;
use crate::model::finding::{Code, Finding};
use crate::translate::{Artifact, ArtifactContent};
use crate::tree::Tree;

/// Warns of the outputs on the disk that `git add` would not record as executable.
pub(super) fn check_written_outputs(tree: &Tree, artifacts: &[Artifact]) -> Option<Finding> {
    let git = tree.git()?;
    let modes = tree.modes_in_git(&ProjectPath::root())?;
    let mut paths = plain_outputs(tree, artifacts, |path| modes.get(path) == Some(&true));
    if paths.is_empty() {
        return None;
    }
    let ignored = git.find_ignored(&paths).ok()?;
    paths.retain(|path| !ignored.iter().any(|(ignored_path, _)| ignored_path == *path));
    let message = format!("git cannot see here that {} must be executable", count(paths.len(), "output"));
    with_way_out(Finding::warning(Code::Git, message), &paths)
}

/// Reports the outputs that git's copy of the project has as plain files, if no sync here could mend that.
pub(super) fn check_committed_outputs(committed: &Tree, artifacts: &[Artifact]) -> Option<Finding> {
    let paths = plain_outputs(committed, artifacts, |path| committed.is_executable(path));
    if paths.is_empty() || committed.disk_has_modes() {
        return None;
    }
    let message = format!("git has not recorded that {} must be executable", count(paths.len(), "output"));
    with_way_out(Finding::error(Code::OutOfDate, message), &paths)
}

/// Returns the outputs that must be executable, and that git has or would have as plain files.
fn plain_outputs<'a>(
    tree: &Tree,
    artifacts: &'a [Artifact],
    is_executable: impl Fn(&ProjectPath) -> bool,
) -> Vec<&'a ProjectPath> {
    let mut paths = Vec::new();
    for artifact in artifacts {
        let must_be_executable = match &artifact.content {
            ArtifactContent::Copy(source) => is_executable(source),
            _ => artifact.executable,
        };
        if must_be_executable && !is_executable(&artifact.path) && tree.is_file(&artifact.path) {
            paths.push(&artifact.path);
        }
    }
    paths
}

/// Completes a finding about `paths`, or drops it if there are none.
fn with_way_out(finding: Finding, paths: &[&ProjectPath]) -> Option<Finding> {
    let first = *paths.first()?;
    // Only a path that needs quotes gets them, since `cmd.exe` would take them for a part of it.
    let words = shlex::try_join(paths.iter().map(|path| path.as_str())).ok()?;
    Some(
        finding
            .at(first)
            .effect("on Linux and macOS, such a file does not start")
            .help(format!("in the project's folder, run `git add --chmod=+x -- {words}`")),
    )
}
