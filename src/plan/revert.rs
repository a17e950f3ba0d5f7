//! Decides what `revert` puts back, once all that is ours has been planned away.

use std::collections::{BTreeMap, BTreeSet};

use super::{After, Backup, Change, Ledger, Plan, STATE_FOLDER, Share};
use crate::digest::Digest;
use crate::finding::{Code, Finding};
use crate::format::header::{self, Author};
use crate::format::{Format, Source, conflict};
use crate::path::ProjectPath;
use crate::project::Project;
use crate::tree::Tree;
use crate::value::{self, Value};

/// Holds one numbered folder for each run that replaced something.
pub fn backups_folder() -> ProjectPath {
    ProjectPath::fixed(STATE_FOLDER).join("backups").unwrap_or_default()
}

struct Saved {
    copy: ProjectPath,
    bytes: Vec<u8>,
}

/// The backups of each path, oldest first. One with a merge conflict is of no use to anyone.
fn backups(tree: &Tree) -> BTreeMap<ProjectPath, Vec<Saved>> {
    let mut runs = tree.folders_in(&backups_folder());
    runs.sort_by_key(|run| run.name().parse::<u32>().ok());
    let mut all: BTreeMap<ProjectPath, Vec<Saved>> = BTreeMap::new();
    for (run, copy) in
        runs.iter().flat_map(|run| tree.list(run).files.into_iter().map(move |copy| (run, copy)))
    {
        let bytes =
            tree.bytes(&copy).filter(|bytes| conflict::sides(&String::from_utf8_lossy(bytes)).is_none());
        if let Some((path, bytes)) = copy.below(run).and_then(|path| ProjectPath::new(path).ok()).zip(bytes) {
            all.entry(path).or_default().push(Saved { copy, bytes });
        }
    }
    all
}

/// Adds the backups to a plan that removes everything. Gives each restored path, and the copy that it came from.
pub fn restore(project: &Project, ledger: &Ledger, plan: &mut Plan) -> BTreeMap<ProjectPath, ProjectPath> {
    let tree = &project.tree;
    let mut restored = BTreeMap::new();
    for (path, saved) in backups(tree).into_iter().filter(|(path, _)| !project.config.is_input(path)) {
        let planned = plan.changes.iter().position(|change| change.path == path);
        let now = tree.bytes(&path);
        let left = match planned.map(|at| &plan.changes[at].after) {
            Some(After::Bytes(bytes)) => Some(bytes.clone()),
            Some(_) => None,
            None => now.clone(),
        };
        let claims = ledger.claims(&path);
        let is_generated =
            |saved: &&Saved| header::author(&String::from_utf8_lossy(&saved.bytes)) == Some(Author::Hostmap);
        let found = if let Some(addresses) = ledger.state.displaced.get(&path) {
            saved.first().and_then(|first| {
                Some((first, with_values(&path, left.as_deref(), &first.bytes, addresses)?))
            })
        } else if left.is_none() && claims.iter().all(|claim| claim.share.address().is_none()) {
            // Someone's edit of a generated file comes back only where nothing came before it.
            let edited = || saved.last().filter(|_| claims.iter().any(|claim| claim.share == Share::File));
            saved
                .iter()
                .rfind(|saved| !is_generated(saved))
                .or_else(edited)
                .map(|last| (last, last.bytes.clone()))
        } else {
            None
        };
        let Some((source, bytes)) = found else {
            if planned.is_some() && saved.iter().any(|saved| !is_generated(&saved)) && left.is_none() {
                let finding =
                    Finding::note(Code::Kept, format!("`{path}` has a backup that was not put back"));
                plan.findings.push(finding.at(&path).help(format!("look in `{}/`", backups_folder())));
            }
            continue;
        };
        let removal = planned.map(|at| plan.changes.remove(at));
        if now.as_ref() != Some(&bytes) {
            plan.changes.push(Change {
                path: path.clone(),
                hosts: removal.as_ref().map(|change| change.hosts.clone()).unwrap_or_default(),
                before: now.map(Digest::of),
                after: if bytes == source.bytes {
                    After::Restored(source.copy.clone())
                } else {
                    After::Bytes(bytes)
                },
                backup: removal.map_or(Backup::None, |change| change.backup),
            });
        }
        restored.insert(path, source.copy.clone());
    }
    plan.changes.sort_by(|a, b| a.path.cmp(&b.path));
    restored
}

/// A shared file with the backup's values at these addresses again. What people have added since stays.
fn with_values(
    path: &ProjectPath,
    left: Option<&[u8]>,
    backup: &[u8],
    addresses: &BTreeSet<Vec<String>>,
) -> Option<Vec<u8>> {
    let (format, source) = (Format::of(path), Source::decode(path, left.unwrap_or_default()).ok()?);
    let (old, saved) = (format.parse(&source).ok()?, format.parse(&Source::decode(path, backup).ok()?).ok()?);
    let mut document = old.clone();
    for (at, theirs) in addresses.iter().filter_map(|at| Some((at, value::get(&saved, at)?))) {
        let value = match (value::get(&document, at), theirs) {
            (None, _) => theirs.clone(),
            (Some(Value::Array(present)), Value::Array(items)) => {
                items.iter().chain(present.iter().filter(|item| !items.contains(item))).cloned().collect()
            }
            (Some(present), _) => present.clone(),
        };
        value::set(&mut document, at, value);
    }
    if value::same(&document.clone().into(), &saved.into()) {
        return Some(backup.to_vec());
    }
    Some(source.encoding.encode(&format.edit(&source.text, &old, &document).ok()?))
}
