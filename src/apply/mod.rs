//! Writes files. This is the only code that does, and it replaces each file whole or not at all.

mod atomic;
mod changes;
mod eject;
mod exclude;
mod folders;
pub(crate) mod hook;
mod owner;
mod packs;
mod retry;
mod step;
mod write_lock;
mod writer;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::changes::change_files;
pub(crate) use self::eject::eject;
use self::exclude::PersonalExclusions;
pub(crate) use self::exclude::exclude_private_backups;
pub(crate) use self::packs::{PackCopy, replace_packs};
pub(crate) use self::write_lock::WriteLock;
pub(crate) use self::writer::Writer;
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::config::LOCAL_FOLDER;
use crate::model::finding::{Fallible, Finding};
use crate::plan::{
    Change, ChangeAction, Claim, ImportedSpec, Ledger, LedgerFile, Plan, backups, digest_on_disk,
};
use crate::project::Project;

/// Carries out a plan, and records it in the lock and the state. Returns this run's folder of
/// backups, if it needed one.
///
/// `shown_warnings` are the digests of the warnings that the user has seen once this run is over.
pub(crate) fn apply(
    writer: &Writer,
    project: &Project,
    plan: &Plan,
    ledger: &Ledger,
    shown_warnings: BTreeSet<Digest>,
) -> Fallible<Option<ProjectPath>> {
    let exclusions = PersonalExclusions::add(project, plan)?;
    let run = backups::next_run(writer.tree);
    if !plan.changes.is_empty() {
        write_ledger_files(writer, ledger.state_before_apply(plan, run))?;
    }
    let backup_folder = change_files(writer, &plan.changes, &plan.adopted)?;
    for path in &plan.vanished {
        writer.remove_empty_parents(path);
    }
    if let Some(exclusions) = exclusions {
        exclusions.remove_unneeded(writer.tree, plan)?;
    }
    write_ledger_files(writer, ledger.files_after_apply(writer.tree, plan, shown_warnings, run))?;
    Ok(backup_folder)
}

/// Writes the specs of an import, and only then records the `claims` on the files that they came
/// from. Returns this run's folder of backups, if it needed one.
pub(crate) fn apply_import(
    writer: &Writer,
    changes: &[Change],
    ledger: &Ledger,
    claims: &[Claim],
    specs: BTreeMap<ProjectPath, ImportedSpec>,
) -> Fallible<Option<ProjectPath>> {
    // The new files are recorded first, so that the next import can remove them if this one is killed.
    let mut new_files = BTreeMap::new();
    for change in changes {
        if change.action() == ChangeAction::Create
            && let Some(digest) = change.after.digest(writer.tree)
        {
            new_files.insert(change.path.clone(), digest);
        }
    }
    let unfinished_state = ledger.state_with_unfinished(new_files);
    let must_clear_unfinished = unfinished_state.is_some();
    write_ledger_files(writer, unfinished_state)?;

    let backup_folder = change_files(writer, changes, &[])?;
    if must_clear_unfinished || !claims.is_empty() {
        write_ledger_files(writer, ledger.files_after_import(writer.tree, claims, specs))?;
    }
    Ok(backup_folder)
}

/// Removes the specs of an import that was killed, so that the next one starts where that one did.
/// A spec that someone has edited since stays.
pub(crate) fn undo_unfinished_import(writer: &Writer) -> Fallible<()> {
    let ledger = Ledger::load(writer.tree, &mut Vec::new())?;
    for (path, digest) in ledger.unfinished_files() {
        if writer.tree.read_or_hash(path)?.is_some_and(|file| file.digest() == *digest) {
            writer.remove(path)?;
        }
    }
    write_ledger_files(writer, ledger.state_with_unfinished(BTreeMap::new()))
}

/// Makes the folder of the local layer, and keeps it out of git before anything is written to it.
pub(crate) fn create_local_layer(project: &Project) -> Fallible<()> {
    let folder = project.config.layout.path(LOCAL_FOLDER);
    owner::create_folders(&project.tree.destination(&folder)?)
        .map_err(|error| Finding::io("create", &folder, error))?;
    exclude_personal_inputs(project)
}

/// Keeps the local specs and the local config out of git, without running a sync.
pub(crate) fn exclude_personal_inputs(project: &Project) -> Fallible<()> {
    PersonalExclusions::add(project, &Plan::default())?;
    Ok(())
}

/// Deletes the backups that were put back whole, so that no later `revert` uses them again.
/// `restored` maps each restored path to its backup.
pub(crate) fn discard_restored_backups(
    writer: &Writer,
    restored: &BTreeMap<ProjectPath, ProjectPath>,
) -> Fallible<()> {
    let ledger = Ledger::load(writer.tree, &mut Vec::new())?;
    write_ledger_files(writer, ledger.state_after_restore(restored.keys()))?;
    for (path, backup) in restored {
        if digest_on_disk(writer.tree, path) == digest_on_disk(writer.tree, backup) {
            writer.remove(backup)?;
        }
    }
    Ok(())
}

fn write_ledger_files<'a>(writer: &Writer, files: impl IntoIterator<Item = LedgerFile<'a>>) -> Fallible<()> {
    for file in files {
        writer.write_ledger_file(&file)?;
    }
    Ok(())
}
