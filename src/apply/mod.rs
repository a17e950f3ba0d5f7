//! The only code that writes. Every file is replaced whole, or not at all.

mod exclude;
pub mod hook;
mod writer;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use self::exclude::Hidden;
pub use self::writer::Writer;
use crate::digest::Digest;
use crate::finding::{Code, Fallible, Finding};
use crate::path::ProjectPath;
use crate::plan::{Action, After, Backup, Change, Ledger, Plan, revert};
use crate::project::Project;
use crate::tree::Tree;

/// Carries out a plan and records it. Gives the folder of the backups, if any were made there.
pub fn apply(
    writer: &Writer,
    project: &Project,
    plan: &Plan,
    ledger: &Ledger,
    told: BTreeSet<Digest>,
) -> Fallible<Option<ProjectPath>> {
    let hidden = Hidden::before(project, plan)?;
    let intent = ledger.with_claims(&plan.claims).filter(|_| !plan.changes.is_empty());
    if let Some(save) = &intent {
        writer.write(&save.path, save.text.as_bytes())?;
    }
    let backups = change_files(writer, &plan.changes, &plan.adopted)?;
    for save in ledger.outcome(writer.tree, plan, told) {
        writer.write(&save.path, save.text.as_bytes())?;
    }
    hidden.map_or(Ok(()), |hidden| hidden.after(writer.tree, plan))?;
    Ok(backups)
}

/// Keeps the local layer and config out of git, without a sync.
pub fn hide_inputs(project: &Project) -> Fallible<()> {
    Hidden::before(project, &Plan::default()).map(drop)
}

/// Drops the backups that were put back, so that no later `revert` takes them again.
pub fn forget(writer: &Writer, restored: &BTreeMap<ProjectPath, ProjectPath>) -> Fallible<()> {
    if let Some(save) = Ledger::load(writer.tree, &mut Vec::new())?.with_restored(restored.keys()) {
        writer.write(&save.path, save.text.as_bytes())?;
    }
    let is_back =
        |(path, copy): &(&ProjectPath, &ProjectPath)| writer.tree.bytes(path) == writer.tree.bytes(copy);
    restored.iter().filter(is_back).try_for_each(|(_, copy)| writer.remove(copy))
}

/// Removals go first, since a new file may need the place of an old one.
/// The `adopted` files are only backed up.
pub fn change_files(
    writer: &Writer,
    changes: &[Change],
    adopted: &[ProjectPath],
) -> Fallible<Option<ProjectPath>> {
    let needs_folder = !adopted.is_empty() || changes.iter().any(|change| change.backup == Backup::InState);
    let backups = needs_folder.then(|| next_backup_folder(writer.tree)).flatten();
    for (path, copy) in
        adopted.iter().filter_map(|path| Some((path, backups.as_ref()?.join(path.as_str()).ok()?)))
    {
        writer.back_up(path, &copy)?;
    }
    let (removals, writes): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(|change| change.action() == Action::Delete);
    removals.iter().try_for_each(|change| change_file(writer, change, backups.as_ref()))?;
    writes.par_iter().try_for_each(|change| change_file(writer, change, backups.as_ref()))?;
    Ok(backups)
}

/// Each run has a numbered folder of its own, so that no backup replaces another.
fn next_backup_folder(tree: &Tree) -> Option<ProjectPath> {
    let folder = revert::backups_folder();
    let last = tree.children(&folder).iter().filter_map(|run| run.name().parse::<u32>().ok()).max();
    folder.join(&last.unwrap_or(0).saturating_add(1).to_string()).ok()
}

fn change_file(writer: &Writer, change: &Change, backups: Option<&ProjectPath>) -> Fallible<()> {
    let path = &change.path;
    if writer.tree.read(path)?.map(|file| Digest::of(file.bytes)) != change.before {
        let finding =
            Finding::error(Code::EditedOutput, format!("`{path}` changed while hostmap was running"));
        return Err(finding.at(path).effect("it is left as it is").help("run the command again").into());
    }
    let backup = match &change.backup {
        Backup::None => None,
        Backup::InState => backups.and_then(|folder| folder.join(path.as_str()).ok()),
        Backup::At(beside) => Some(beside.clone()),
    };
    if let Some(backup) = backup.filter(|_| change.before.is_some()) {
        writer.back_up(path, &backup)?;
    }
    match &change.after {
        After::Bytes(bytes) => writer.write(path, bytes),
        After::Program(bytes) => writer.write_program(path, bytes),
        After::Copy(from) => writer.copy(from, path),
        After::Restored(from) => writer.back_up(from, path),
        After::Removed => writer.remove(path),
    }
}
