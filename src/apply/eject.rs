//! Takes hostmap out of a project, in an order in which a killed run loses nothing and shows git nothing
//! personal.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use super::atomic::{NewFileMode, flush_folder, write_git_file};
use super::hook::HookRemoval;
use super::step::{WriteStep, checkpoint};
use super::{Writer, change_files, owner, retry};
use crate::base::path::ProjectPath;
use crate::model::finding::{Fallible, Finding};
use crate::plan::STATE_FOLDER;
use crate::plan::eject::{EjectSteps, INVENTORY_FILE, Inventory, backups_of_runs};
use crate::tree::{Exclusions, Tree, ignored};

/// The entries of the state folder that a writer needs to the last, and that nobody needs afterwards.
const WORKING_FILES: [&str; 4] = ["state.json", "staging", "lock", ignored::FILE];
/// The folder, among the saved files, for the backups that earlier runs made.
const REPLACED_FOLDER: &str = "replaced";

/// Takes the steps. The inventory is the first file to be written and the last to be removed.
pub(crate) fn eject(
    writer: Writer,
    inventory: &Inventory,
    steps: &EjectSteps,
    hook: Option<&HookRemoval>,
) -> Fallible<()> {
    let tree = writer.tree;
    let inventory_file = ProjectPath::from_static(INVENTORY_FILE);
    let json = serde_json::to_vec(inventory).map_err(|error| Finding::io("write", &inventory_file, error))?;
    writer.write(&inventory_file, &json)?;

    for changes in [&steps.copy_ignore_file, &steps.copies, &steps.copy_edits, &steps.output_edits] {
        change_files(&writer, changes, &[])?;
    }
    copy_folder_permissions(tree, inventory)?;
    if let Some(hook) = hook {
        hook.apply()?;
    }
    remove_inputs(&writer, inventory, steps)?;
    hand_over_exclusions(tree, &steps.excluded)?;
    change_files(&writer, &steps.ignore_edits, &[])?;

    // Some systems do not delete the lock's file while it is open.
    drop(writer);
    let state = ProjectPath::from_static(STATE_FOLDER);
    remove_state(&tree.absolute(&state)).map_err(|error| Finding::io("remove", &state, error))?;
    Writer::unlocked(tree).remove(&inventory_file)
}

/// Gives each copied folder the permissions of its original, so that a private one stays private.
fn copy_folder_permissions(tree: &Tree, inventory: &Inventory) -> Fallible<()> {
    for original in inventory.named.iter().filter(|part| tree.is_folder(part)) {
        let Some(copy) = inventory.copy_of(original) else { continue };
        let (from, to) = (tree.destination(original)?, tree.destination(&copy)?);
        owner::create_folders(&to)
            .and_then(|()| fs::set_permissions(&to, fs::metadata(from)?.permissions()))
            .map_err(|error| Finding::io("write", &copy, error))?;
    }
    Ok(())
}

/// Deletes the inputs that are known to be disposable, and moves everything else to the backup folder.
fn remove_inputs(writer: &Writer, inventory: &Inventory, steps: &EjectSteps) -> Fallible<()> {
    let tree = writer.tree;
    for path in steps.inputs.disposable.iter().chain(&steps.needless_backups) {
        // Unlike `Writer::remove`, this removes a link and not what it leads to.
        let file = tree.absolute(path);
        checkpoint(WriteStep::Remove, &file)
            .and_then(|()| retry::remove_file(&file))
            .map_err(|error| Finding::io("remove", path, error))?;
    }
    let saver = InputSaver { writer, folder: &inventory.backup_folder };
    saver.save(&backups_of_runs(), REPLACED_FOLDER)?;
    for folder in inventory.our_folders() {
        saver.save(&folder, folder.as_str())?;
    }
    for config in steps.inputs.unique.iter().filter(|path| path.parent().is_root()) {
        saver.save(config, config.as_str())?;
    }
    Ok(())
}

/// Moves files to the backup folder. Renaming keeps links, modes and odd names as they are.
struct InputSaver<'a> {
    writer: &'a Writer<'a>,
    folder: &'a ProjectPath,
}

impl InputSaver<'_> {
    /// Moves what is at `path`, if anything is, to `name` in the backup folder.
    fn save(&self, path: &ProjectPath, name: &str) -> Fallible<()> {
        let tree = self.writer.tree;
        if !tree.exists(path) {
            return Ok(());
        }
        let target = tree.destination(self.folder)?.join(name);
        self.move_all(&tree.absolute(path), &target).map_err(|error| Finding::io("save", path, error).into())
    }

    fn move_all(&self, from: &Path, to: &Path) -> io::Result<()> {
        // A repository needs its empty folders too.
        if !from.symlink_metadata()?.is_dir() || from.ends_with(".git") {
            return self.move_one(from, to);
        }
        let state = self.writer.tree.absolute(&ProjectPath::from_static(STATE_FOLDER));
        for entry in fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()? {
            let name = entry.file_name();
            if from != state || !WORKING_FILES.iter().any(|working| name == *working) {
                self.move_all(&entry.path(), &to.join(name))?;
            }
        }
        if state.starts_with(from) { Ok(()) } else { fs::remove_dir(from) }
    }

    fn move_one(&self, from: &Path, to: &Path) -> io::Result<()> {
        let ignore_file = self.folder.join(ignored::FILE).unwrap_or_default();
        if !self.writer.tree.exists(&ignore_file) {
            self.writer
                .write(&ignore_file, b"*\n")
                .map_err(|finding| io::Error::other(finding.message.as_str()))?;
        }
        if to.symlink_metadata().is_ok() {
            return Err(io::Error::other(format!("`{}` exists already", to.display())));
        }
        let folder = to.parent().unwrap_or(to);
        owner::create_folders(folder)?;
        checkpoint(WriteStep::Move, to)?;
        retry::rename(from, to)?;
        flush_folder(folder);
        Ok(())
    }
}

/// Replaces our lines in `info/exclude` with plain ones for the personal files.
fn hand_over_exclusions(tree: &Tree, personal: &BTreeSet<ProjectPath>) -> Fallible<()> {
    let Some(git) = tree.git() else {
        return Ok(());
    };
    let exclusions = Exclusions::read(&git);
    if exclusions.paths.is_empty() && personal.is_empty() {
        return Ok(());
    }
    write_git_file(
        &exclusions.file,
        NewFileMode::KeepExisting,
        &exclusions.contents_with_unlabelled(personal),
    )
}

/// Removes the state folder, which holds only working files by now, and then hostmap's folder.
fn remove_state(state: &Path) -> io::Result<()> {
    checkpoint(WriteStep::Remove, state)?;
    retry::remove_dir_all(state)?;
    fs::remove_dir(state.parent().unwrap_or(state))
}
