//! Finds outputs that cannot both exist.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use crate::base::path::{self, ProjectPath};
use crate::model::finding::{Finding, Reason};
use crate::translate::piece::PieceOwner;

/// Returns the error for two owners whose outputs both lead to `target`, which describes a place.
pub(super) fn collision(first: PieceOwner, second: PieceOwner, mut target: String) -> Finding {
    if first.host.id != second.host.id {
        target = format!("{target} for {} and {}", first.host.id, second.host.id);
    }
    let sources = format!("{} and {}", first.name(), second.name());
    let message = format!("{sources} would both write {target}");
    let reason = Reason::OutputsCollide { sources: sources.into(), target: target.into() };
    let finding = Finding::error(reason, message)
        .help("rename one of them, or move a host's files with `outputs.<host>`");
    second.attribute(finding)
}

/// An output file, or a folder that one needs.
#[derive(Clone, Copy)]
struct NeededPath<'a> {
    path: &'a str,
    is_file: bool,
    owner: &'a PieceOwner<'a>,
}

/// Returns an error for each file or folder whose path differs from another only in case, and for each
/// file where another path needs a folder. Returns `None` if two of the files have the very same path.
pub(super) fn find(mut files: Vec<(ProjectPath, PieceOwner)>) -> Option<Vec<Finding>> {
    files.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    if files.array_windows().any(|[(path, _), (next_path, _)]| path == next_path) {
        return None;
    }
    let mut by_folded_path: HashMap<Cow<str>, NeededPath> = HashMap::with_capacity(files.len() * 3 / 2);
    let mut findings = Vec::new();
    for (file, owner) in &files {
        // Record the file, and then each folder above it, up to the first one that is known.
        let mut needed = NeededPath { path: file.as_str(), is_file: true, owner };
        loop {
            match by_folded_path.entry(path::folded(needed.path)) {
                Entry::Vacant(vacant) => vacant.insert(needed),
                Entry::Occupied(known) => {
                    findings.extend(clash(*known.get(), needed));
                    break;
                }
            };
            let Some((folder, _)) = needed.path.rsplit_once('/') else { break };
            needed = NeededPath { path: folder, is_file: false, owner };
        }
    }
    Some(findings)
}

/// Returns the error for two paths that are equal apart from case, unless they are the same folder.
fn clash(first: NeededPath, second: NeededPath) -> Option<Finding> {
    let target = if first.is_file != second.is_file {
        format!("`{}`, as a file and as a folder", first.path)
    } else if first.path != second.path {
        format!("`{}`, ignoring case", second.path)
    } else {
        return None;
    };
    Some(collision(*first.owner, *second.owner, target))
}
