//! Atomic changes to a project's files, under the process lock.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::finding::{Code, Fallible, Finding};
use crate::path::ProjectPath;
use crate::plan::STATE_FOLDER;
use crate::tree::Tree;

pub struct Writer<'a> {
    pub tree: &'a Tree,
    /// Where files are written before they are moved into place.
    staging: Option<PathBuf>,
    /// The system releases it when the process ends, however it ends.
    _lock: Option<File>,
}

#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// That of the file being replaced, or the default.
    Kept,
    Executable(bool),
}

fn state_path(name: &str) -> ProjectPath {
    ProjectPath::fixed(STATE_FOLDER).join(name).unwrap_or_default()
}

impl<'a> Writer<'a> {
    /// For new specs and configs, which no other run is writing.
    pub fn unlocked(tree: &'a Tree) -> Self {
        Self { tree, staging: None, _lock: None }
    }

    /// Whether a sync has ever written here, so that taking the lock creates nothing.
    pub fn has_lock_file(tree: &Tree) -> bool {
        tree.exists(&state_path("lock"))
    }

    /// Waits for any other run that is writing to this project.
    pub fn locked(tree: &'a Tree) -> Fallible<Self> {
        let (path, ignore) = (state_path("lock"), state_path(".gitignore"));
        let (file, staging) =
            (tree.absolute(&tree.confine(&path)?), tree.absolute(&tree.confine(&state_path("staging"))?));
        let acquire = || {
            fs::create_dir_all(&staging)?;
            let lock = File::options().create(true).append(true).open(file)?;
            lock.lock()?;
            // What a killed run left behind.
            for entry in fs::read_dir(&staging)?
                .flatten()
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
            {
                fs::remove_file(entry.path())?;
            }
            io::Result::Ok(lock)
        };
        let lock = acquire().map_err(|error| Finding::io("lock", &path, error))?;
        let writer = Self { tree, staging: Some(staging), _lock: Some(lock) };
        if !tree.exists(&ignore) {
            writer.write(&ignore, b"*\n")?;
        }
        Ok(writer)
    }

    pub fn create_folder(folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)
    }

    pub fn write(&self, path: &ProjectPath, bytes: &[u8]) -> Fallible<()> {
        self.replace(path, Mode::Kept, &|file| file.write_all(bytes))
    }

    pub fn write_program(&self, path: &ProjectPath, bytes: &[u8]) -> Fallible<()> {
        self.replace(path, Mode::Executable(true), &|file| file.write_all(bytes))
    }

    pub fn copy(&self, from: &ProjectPath, to: &ProjectPath) -> Fallible<()> {
        let source = self.tree.absolute(&self.tree.confine(from)?);
        self.replace(to, Mode::Executable(self.tree.is_executable(from)), &|file| {
            io::copy(&mut File::open(&source)?, file).map(drop)
        })
    }

    /// The copy is as private as the original, and on disk before this returns.
    pub fn back_up(&self, from: &ProjectPath, to: &ProjectPath) -> Fallible<()> {
        let source = self.tree.absolute(&self.tree.confine(from)?);
        self.replace(to, Mode::Kept, &|file| {
            let mut original = File::open(&source)?;
            file.set_permissions(original.metadata()?.permissions())?;
            io::copy(&mut original, file)?;
            file.sync_all()
        })
    }

    /// Also removes the folders that this leaves empty, unless a link leads to one.
    pub fn remove(&self, path: &ProjectPath) -> Fallible<()> {
        let mut real = self.tree.confine(path)?;
        fs::remove_file(self.tree.absolute(&real)).map_err(|error| Finding::io("remove", path, error))?;
        loop {
            real = real.parent();
            if real.is_root()
                || (self.tree.home().is_some() && real.parent().is_root())
                || self.tree.is_link_target(&real)
                || fs::remove_dir(self.tree.absolute(&real)).is_err()
            {
                return Ok(());
            }
        }
    }

    fn replace(
        &self,
        path: &ProjectPath,
        mode: Mode,
        fill: &dyn Fn(&mut File) -> io::Result<()>,
    ) -> Fallible<()> {
        let written = replace(&self.tree.destination(path)?, self.staging.as_deref(), mode, fill);
        written.map_err(|error| Finding::io("write", path, error).into())
    }
}

fn replace(
    target: &Path,
    staging: Option<&Path>,
    mode: Mode,
    fill: &dyn Fn(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let attempt = |staging: &Path| {
        let mut file = temporary(staging, mode)?;
        if let (Mode::Kept, Ok(old)) = (mode, fs::metadata(target)) {
            file.as_file().set_permissions(old.permissions())?;
        }
        fill(file.as_file_mut())?;
        file.persist(target).map(drop).map_err(|failure| failure.error)
    };
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    match attempt(staging.unwrap_or(folder)) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => attempt(folder),
        other => other,
    }
}

/// For one of git's own files, which no project path can name.
pub(super) fn write_for_git(file: &Path, mode: Mode, bytes: &[u8]) -> Fallible<()> {
    replace(file, None, mode, &|file| file.write_all(bytes)).map_err(|error| cannot_write(file, &error))
}

pub(super) fn cannot_write(file: &Path, error: &io::Error) -> Box<Finding> {
    let finding = Finding::error(Code::Io, format!("cannot write `{}`: {error}", file.display()));
    finding.help("check its permissions, then run the command again").into()
}

const PREFIX: &str = ".hostmap-";

#[cfg(unix)]
fn temporary(folder: &Path, mode: Mode) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;
    let bits = if matches!(mode, Mode::Executable(true)) { 0o777 } else { 0o666 };
    tempfile::Builder::new().prefix(PREFIX).permissions(fs::Permissions::from_mode(bits)).tempfile_in(folder)
}

#[cfg(not(unix))]
fn temporary(folder: &Path, _: Mode) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(PREFIX).tempfile_in(folder)
}
