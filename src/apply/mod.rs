//! The only code that writes. Every file is replaced whole, or not at all.

mod writer;

use std::collections::BTreeSet;

use rayon::prelude::*;

pub use self::writer::Writer;
use crate::digest::Digest;
use crate::finding::{Code, Fallible, Finding};
use crate::path::ProjectPath;
use crate::plan::{Action, After, Backup, Change, Ledger, Plan, STATE_FOLDER};
use crate::tree::Tree;

/// Carries out a plan and records it. Gives the folder of the backups, if any were made there.
pub fn apply(
    writer: &Writer,
    plan: &Plan,
    ledger: &Ledger,
    told: BTreeSet<Digest>,
) -> Fallible<Option<ProjectPath>> {
    let intent = ledger.with_claims(&plan.claims).filter(|_| !plan.changes.is_empty());
    if let Some(save) = &intent {
        writer.write(&save.path, save.text.as_bytes())?;
    }
    let backups = change_files(writer, &plan.changes)?;
    for save in ledger.outcome(writer.tree, plan, told) {
        writer.write(&save.path, save.text.as_bytes())?;
    }
    Ok(backups)
}

/// Removals go first, since a new file may need the place of an old one.
pub fn change_files(writer: &Writer, changes: &[Change]) -> Fallible<Option<ProjectPath>> {
    let needs_folder = changes.iter().any(|change| change.backup == Backup::InState);
    let backups = needs_folder.then(|| next_backup_folder(writer.tree)).flatten();
    let (removals, writes): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(|change| change.action() == Action::Delete);
    removals.iter().try_for_each(|change| change_file(writer, change, backups.as_ref()))?;
    writes.par_iter().try_for_each(|change| change_file(writer, change, backups.as_ref()))?;
    Ok(backups)
}

/// Each run has a numbered folder of its own, so that no backup replaces another.
fn next_backup_folder(tree: &Tree) -> Option<ProjectPath> {
    let mut folders =
        (1_u32..).filter_map(|number| ProjectPath::new(&format!("{STATE_FOLDER}/backups/{number}")).ok());
    folders.find(|folder| !tree.exists(folder))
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
        After::Removed => writer.remove(path),
    }
}
