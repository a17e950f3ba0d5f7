//! Writes and removes single files of a project.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Mutex;
use std::{fs, io};

use rayon::prelude::*;

use super::atomic::{self, ByteSource, NewFile, NewFileMode};
use super::step::{WriteStep, checkpoint};
use super::{WriteLock, owner, retry};
use crate::base::path::ProjectPath;
use crate::model::finding::{Fallible, Finding};
use crate::plan::{LedgerFile, NewContents};
use crate::tree::Tree;

/// Changes the files of one project. Each write is atomic, and none can leave the project.
pub(crate) struct Writer<'a> {
    pub tree: &'a Tree,
    lock: Option<WriteLock>,
    /// Where the links in and around a folder lead, for the folders that have been searched.
    link_targets: Mutex<HashMap<ProjectPath, Vec<ProjectPath>>>,
}

impl<'a> Writer<'a> {
    /// Returns a writer that takes no lock, for files such as new specs that no other run is writing.
    pub(crate) fn unlocked(tree: &'a Tree) -> Self {
        Self { tree, lock: None, link_targets: Mutex::default() }
    }

    /// Returns a writer that holds the write lock. It waits for the lock unless the caller passes it in.
    pub(crate) fn locked(tree: &'a Tree, lock: Option<WriteLock>) -> Fallible<Self> {
        let lock = match lock {
            Some(lock) => lock,
            None => WriteLock::acquire(tree)?,
        };
        Ok(Self { tree, lock: Some(lock), link_targets: Mutex::default() })
    }

    /// Creates a folder, and any that are missing above it.
    pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
        owner::create_folders(folder)
    }

    /// Returns the folder for temporary files. Only a writer that holds the lock has one.
    pub(super) fn staging_folder(&self) -> Option<&Path> {
        self.lock.as_ref().map(|lock| lock.staging_folder.as_path())
    }

    /// Creates or replaces a file. An existing file keeps its permissions.
    pub(crate) fn write(&self, path: &ProjectPath, bytes: &[u8]) -> Fallible<()> {
        self.write_file(path, &NewFile::from_bytes(bytes, NewFileMode::KeepExisting))
    }

    /// Creates or replaces the lock or the state. An existing file keeps its permissions.
    pub(super) fn write_ledger_file(&self, file: &LedgerFile) -> Fallible<()> {
        let source = ByteSource::Ledger(file);
        self.write_file(&file.path(), &NewFile { source, mode: NewFileMode::KeepExisting, must_flush: false })
    }

    /// Returns the file that a change writes, or `None` if the change is a removal.
    pub(super) fn new_file<'c>(&self, after: &'c NewContents) -> Fallible<Option<NewFile<'c>>> {
        let file = match after {
            NewContents::Bytes(_) | NewContents::Text(_) => {
                NewFile::from_bytes(after.bytes().unwrap_or_default(), NewFileMode::KeepExisting)
            }
            NewContents::File { bytes, executable: false } => {
                NewFile::from_bytes(&**bytes, NewFileMode::Regular)
            }
            NewContents::Executable(_) | NewContents::File { executable: true, .. } => {
                NewFile::from_bytes(after.bytes().unwrap_or_default(), NewFileMode::Executable)
            }
            NewContents::Copy(source) => {
                let mode = if self.tree.is_executable(source) {
                    NewFileMode::Executable
                } else if self.tree.is_owner_only(source) {
                    NewFileMode::SameAsSource
                } else {
                    NewFileMode::Regular
                };
                NewFile { source: ByteSource::File(self.tree.destination(source)?), mode, must_flush: false }
            }
            NewContents::Restored(backup) => NewFile::exact_copy(self.tree.destination(backup)?),
            NewContents::Removed => return Ok(None),
        };
        Ok(Some(file))
    }

    fn write_file(&self, path: &ProjectPath, file: &NewFile) -> Fallible<()> {
        self.write_checked(path, file, &|| Ok(()))
    }

    /// Writes `file` to `path`, unless `check` fails. The check runs once the new file is ready, just
    /// before it takes the place of the old one.
    pub(super) fn write_checked(
        &self,
        path: &ProjectPath,
        file: &NewFile,
        check: &dyn Fn() -> Fallible<()>,
    ) -> Fallible<()> {
        let target = self.tree.destination(path)?;
        let mut check_result = Ok(());
        let write_result = file.replace_if(&target, self.staging_folder(), &mut || {
            check_result = check();
            check_result.is_ok()
        });
        write_result.map_err(|error| write_failure(path, &error))?;
        check_result
    }

    /// Copies `original` to `backup`, with the same permissions so that a private file stays private.
    /// The copy has reached the disk when this returns, but its name needs [`Self::flush_folders_above`].
    pub(super) fn back_up(&self, original: &ProjectPath, backup: &ProjectPath) -> Fallible<()> {
        self.write_file(backup, &NewFile::exact_copy(self.tree.destination(original)?))
    }

    /// Flushes each folder that leads to one of these files, once.
    pub(super) fn flush_folders_above<'p>(&self, files: impl Iterator<Item = &'p ProjectPath>) {
        let folders: HashSet<ProjectPath> = files.flat_map(ProjectPath::ancestors).collect();
        folders.par_iter().for_each(|folder| atomic::flush_folder(&self.tree.absolute(folder)));
    }

    /// Lets nobody but its owner use a file.
    pub(crate) fn keep_to_owner(&self, path: &ProjectPath) -> Fallible<()> {
        atomic::keep_to_owner(&self.tree.destination(path)?)
            .map_err(|error| write_failure(path, &error).into())
    }

    /// Removes a file, and the folders that this leaves empty.
    pub(crate) fn remove(&self, path: &ProjectPath) -> Fallible<()> {
        let resolved = self.tree.resolve_or_explain(path)?;
        let absolute = self.tree.absolute(&resolved);
        checkpoint(WriteStep::Remove, &absolute)
            .and_then(|()| retry::remove_file(&absolute))
            .map_err(|error| Finding::io("remove", path, error))?;
        self.remove_empty_parents(&resolved);
        Ok(())
    }

    /// Removes the empty folders above `path`, from the inside out, and stops at the first that stays.
    pub(super) fn remove_empty_parents(&self, path: &ProjectPath) {
        for folder in path.ancestors() {
            if self.must_keep_folder(&folder) {
                return;
            }
            // Removing a folder fails unless it is empty.
            let absolute = self.tree.absolute(&folder);
            let removal = checkpoint(WriteStep::Remove, &absolute).and_then(|()| fs::remove_dir(&absolute));
            if removal.is_err() && self.tree.exists(&folder) {
                return;
            }
        }
    }

    /// Returns whether a folder stays even when it is empty, because it is a root or a link involves it.
    fn must_keep_folder(&self, folder: &ProjectPath) -> bool {
        // In the user's home, the first part of a path names a root.
        let is_root = folder.is_root() || (self.tree.home().is_some() && folder.parent().is_root());
        is_root
            || self.tree.resolve(folder).as_ref() != Ok(folder)
            || self.tree.is_link_target(folder)
            || self.is_linked_from_nearby(folder)
    }

    /// Returns whether a link that no output passes through any more leads to `folder`. It is looked for
    /// where the hosts keep their folders: in the folders above, as far as they are not hidden themselves.
    fn is_linked_from_nearby(&self, folder: &ProjectPath) -> bool {
        let Ok(mut known) = self.link_targets.lock() else {
            return true;
        };
        let mut places = folder.ancestors().chain([ProjectPath::root()]);
        places.any(|place| {
            !place.as_str().split('/').any(|part| part.starts_with('.'))
                && known
                    .entry(place)
                    .or_insert_with_key(|place| self.tree.link_targets_in(place))
                    .contains(folder)
        })
    }
}

/// Returns the error for a failed write, with the way out that fits its cause.
fn write_failure(path: &ProjectPath, error: &std::io::Error) -> Finding {
    use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};

    let finding = Finding::io("write", path, error);
    match error.kind() {
        StorageFull | QuotaExceeded => {
            finding.help("free some space on the disk, then run the command again")
        }
        FileTooLarge => {
            finding.help("raise the limit on the size of files (`ulimit -f`), then run the command again")
        }
        _ if retry::may_be_held(error) => finding.help(
            "close the program that has the file open, or make the file writable, then run the command again",
        ),
        _ => finding,
    }
}
