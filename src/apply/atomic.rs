//! Replaces one file whole or not at all, by writing a temporary file and renaming it.

use std::borrow::Cow;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::step::{WriteStep, checkpoint};
use super::{owner, retry};
use crate::model::finding::{Code, Fallible, Finding};
use crate::plan::LedgerFile;

/// The start of the name of every temporary file and folder.
pub(super) const TEMPORARY_PREFIX: &str = ".hostmap-";

/// Where the bytes of a new file come from.
pub(super) enum ByteSource<'a> {
    Memory(Cow<'a, [u8]>),
    /// They are streamed from the file at this path.
    File(PathBuf),
    /// They are printed as they are written.
    Ledger(&'a LedgerFile<'a>),
}

/// The permissions that a new file gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NewFileMode {
    /// It gets those of the file that it replaces, or the default if there is none.
    KeepExisting,
    /// It gets the default for a file that is not executable.
    Regular,
    /// It gets the default for an executable file.
    Executable,
    /// It gets those of the file that its bytes come from.
    SameAsSource,
}

/// A file that is about to be written.
pub(super) struct NewFile<'a> {
    pub source: ByteSource<'a>,
    pub mode: NewFileMode,
    /// Whether it must reach the disk before an old copy goes, because it holds something that cannot
    /// be generated again.
    pub must_flush: bool,
}

impl<'a> NewFile<'a> {
    /// Returns a file that holds `bytes`, and is not flushed.
    pub(super) fn from_bytes(bytes: impl Into<Cow<'a, [u8]>>, mode: NewFileMode) -> Self {
        Self { source: ByteSource::Memory(bytes.into()), mode, must_flush: false }
    }

    /// Returns a flushed copy of the file at `source`, with the same permissions. This is how a
    /// backup is made and restored.
    pub(super) fn exact_copy(source: PathBuf) -> Self {
        Self { source: ByteSource::File(source), mode: NewFileMode::SameAsSource, must_flush: true }
    }

    /// Writes the file straight to `path`. This is not atomic, so it is only for a folder that nobody
    /// else can see yet.
    pub(super) fn create(&self, path: &Path) -> io::Result<()> {
        let mut file = self.create_empty(path)?;
        owner::hand_over(path, path.parent().unwrap_or(path));
        self.write_contents(&mut file, path)
    }

    /// Replaces `target` in one step, as [`Self::replace_if`] does, but without a condition.
    pub(super) fn replace(&self, target: &Path, staging: Option<&Path>) -> io::Result<()> {
        self.replace_if(target, staging, &mut || true)
    }

    /// Replaces `target` in one step, if `may_replace` agrees once the new file is ready.
    ///
    /// The temporary file is written in `staging` if that is on the same file system as `target`, and
    /// otherwise beside `target`.
    pub(super) fn replace_if(
        &self,
        target: &Path,
        staging: Option<&Path>,
        may_replace: &mut dyn FnMut() -> bool,
    ) -> io::Result<()> {
        let target_folder = target.parent().unwrap_or(target);
        owner::create_folders(target_folder)?;
        match self.replace_through(staging.unwrap_or(target_folder), target, may_replace) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                self.replace_through(target_folder, target, may_replace)
            }
            result => result,
        }
    }

    /// Writes a temporary file in `folder`, and renames it to `target` if `may_replace` agrees.
    fn replace_through(
        &self,
        folder: &Path,
        target: &Path,
        may_replace: &mut dyn FnMut() -> bool,
    ) -> io::Result<()> {
        let mut temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| self.create_empty(path))?;
        owner::hand_over(temporary.path(), target);
        if self.mode == NewFileMode::KeepExisting
            && let Ok(existing) = fs::metadata(target)
        {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        self.write_contents(temporary.as_file_mut(), target)?;
        checkpoint(WriteStep::Move, target)?;
        let mut temporary = temporary.into_temp_path();
        // The target may change while another program holds it, so each attempt asks again.
        retry::while_held(|| {
            if may_replace() {
                // Unlike `persist`, this takes a path of any length on Windows.
                fs::rename(&temporary, target)?;
                temporary.disable_cleanup(true);
            }
            Ok(())
        })
    }

    /// Creates an empty file at `path`, and fails if something is there already.
    fn create_empty(&self, path: &Path) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        {
            use std::os::unix::fs::OpenOptionsExt;
            // The system takes the user's umask off these.
            options.mode(if self.mode == NewFileMode::Executable { 0o777 } else { 0o666 });
        }
        options.write(true).create_new(true).open(path)
    }

    /// Writes the bytes into the empty `file`, which is going to be `target`.
    fn write_contents(&self, file: &mut File, target: &Path) -> io::Result<()> {
        checkpoint(WriteStep::Fill, target)?;
        match &self.source {
            ByteSource::Memory(bytes) => file.write_all(bytes)?,
            ByteSource::File(path) => {
                let mut source = File::open(path)?;
                if self.mode == NewFileMode::SameAsSource {
                    file.set_permissions(source.metadata()?.permissions())?;
                }
                io::copy(&mut source, file)?;
            }
            ByteSource::Ledger(ledger_file) => {
                let mut buffered = BufWriter::new(&*file);
                ledger_file.print(&mut buffered)?;
                buffered.flush()?;
            }
        }
        if self.must_flush {
            file.sync_all()?;
            checkpoint(WriteStep::Flushed, target)?;
        }
        Ok(())
    }
}

/// Takes all permissions on a file from the group and from others.
#[cfg(unix)]
pub(super) fn keep_to_owner(file: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = fs::metadata(file)?.permissions().mode();
    fs::set_permissions(file, fs::Permissions::from_mode(mode & 0o700))
}

/// Does nothing, since a file takes its access rights from its folder here.
#[cfg(not(unix))]
pub(super) fn keep_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Flushes a folder's list of names to the disk. A failure is ignored, because the systems that
/// cannot do this do not need it.
pub(super) fn flush_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Replaces one of git's own files, which no `ProjectPath` can name.
pub(super) fn write_git_file(path: &Path, mode: NewFileMode, bytes: &[u8]) -> Fallible<()> {
    let file = NewFile { must_flush: true, ..NewFile::from_bytes(bytes, mode) };
    file.replace(path, None).map_err(|error| write_error(path, &error))
}

/// Returns the error for a failed write to one of git's own files.
pub(super) fn write_error(path: &Path, error: &io::Error) -> Box<Finding> {
    let finding = Finding::error(Code::Io, format!("cannot write `{}`: {error}", path.display()));
    finding.help("check its permissions, then run the command again").into()
}
