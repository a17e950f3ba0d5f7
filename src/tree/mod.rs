//! The only code that reads a project. It never follows a link out of it.

mod ignored;

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::RwLock;

pub use ignored::Ignored;

use crate::finding::{Code, Fallible, Finding};
use crate::format::Source;
use crate::path::{PathError, ProjectPath};

const MAX_LINKS: usize = 40;
const MAX_SOURCE_BYTES: u64 = 16 << 20;

pub struct Tree {
    /// Absolute, and free of links.
    root: PathBuf,
    folders: RwLock<HashMap<ProjectPath, Result<ProjectPath, PathError>>>,
}

pub struct File {
    pub bytes: Vec<u8>,
    pub executable: bool,
}

/// The files below a folder, in lexical order.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<ProjectPath>,
    /// What could not be entered or read, and why.
    pub skipped: Vec<(ProjectPath, String)>,
}

impl Tree {
    pub fn open(root: &Path) -> std::io::Result<Self> {
        Ok(Self { root: root.canonicalize()?, folders: RwLock::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The root of the git repository that the project is in.
    pub fn repository(&self) -> Option<&Path> {
        self.root.ancestors().find(|folder| folder.join(".git").exists())
    }

    pub fn absolute(&self, path: &ProjectPath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// The project path of something that the user named on the command line or in the config.
    pub fn locate(&self, path: &Path) -> Result<ProjectPath, PathError> {
        let path = match (path.parent().and_then(|parent| parent.canonicalize().ok()), path.file_name()) {
            (Some(parent), Some(name)) => parent.join(name),
            _ => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
        };
        let inside = path.strip_prefix(&self.root).map_err(|_| PathError::Outside)?;
        ProjectPath::new(inside.to_str().ok_or(PathError::Unprintable)?)
    }

    /// Where a path really leads once links are followed, whether or not it exists.
    pub fn resolve(&self, path: &ProjectPath) -> Result<ProjectPath, PathError> {
        self.resolve_within(path, MAX_LINKS)
    }

    fn resolve_within(&self, path: &ProjectPath, links: usize) -> Result<ProjectPath, PathError> {
        if path.is_root() {
            return Ok(path.clone());
        }
        let folder = self.resolve_folder(&path.parent(), links)?;
        let path = folder.join(path.name())?;
        let Ok(target) = fs::read_link(self.absolute(&path)) else { return Ok(path) };
        let links = links.checked_sub(1).ok_or(PathError::Loop)?;
        if target.is_absolute() {
            return self.resolve_within(&self.locate(&target)?, links);
        }
        target.components().try_fold(folder, |at, part| match part {
            Component::CurDir => Ok(at),
            Component::ParentDir if !at.is_root() => Ok(at.parent()),
            Component::Normal(name) => {
                self.resolve_within(&at.join(name.to_str().ok_or(PathError::Unprintable)?)?, links)
            }
            _ => Err(PathError::Outside),
        })
    }

    fn resolve_folder(&self, folder: &ProjectPath, links: usize) -> Result<ProjectPath, PathError> {
        if let Some(known) = self.folders.read().ok().and_then(|folders| folders.get(folder).cloned()) {
            return known;
        }
        let resolved = self.resolve_within(folder, links);
        if let Ok(mut folders) = self.folders.write() {
            folders.insert(folder.clone(), resolved.clone());
        }
        resolved
    }

    /// Like [`Self::resolve`], with a finding that names the link at fault.
    pub fn confine(&self, path: &ProjectPath) -> Fallible<ProjectPath> {
        self.resolve(path).map_err(|error| {
            let mut link = path.clone();
            while self.resolve(&link.parent()).is_err() {
                link = link.parent();
            }
            let finding = Finding::error(Code::UnsafePath, format!("the link `{link}` {error}"));
            finding.at(&link).help("remove the link, or point it at a path inside the project").into()
        })
    }

    fn metadata(&self, path: &ProjectPath) -> Option<fs::Metadata> {
        fs::metadata(self.absolute(&self.resolve(path).ok()?)).ok()
    }

    pub fn is_file(&self, path: &ProjectPath) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.is_file())
    }

    pub fn is_folder(&self, path: &ProjectPath) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.is_dir())
    }

    pub fn is_executable(&self, path: &ProjectPath) -> bool {
        self.metadata(path).is_some_and(|metadata| is_executable(&metadata))
    }

    /// Whether one of the linked folders that have been resolved so far leads here.
    pub fn is_link_target(&self, folder: &ProjectPath) -> bool {
        let leads_here = |(link, real): (&ProjectPath, &Result<ProjectPath, _>)| {
            link != folder && real.as_ref() == Ok(folder) && self.absolute(link).is_symlink()
        };
        self.folders.read().is_ok_and(|folders| folders.iter().any(leads_here))
    }

    /// What is directly in a folder. One that cannot be read is empty.
    fn entries(&self, folder: &ProjectPath) -> impl Iterator<Item = fs::DirEntry> + use<> {
        let entries = self.resolve(folder).ok().and_then(|real| fs::read_dir(self.absolute(&real)).ok());
        entries.into_iter().flatten().flatten()
    }

    /// Whether a file is a link, or a link in its folder leads to it.
    pub fn is_linked(&self, path: &ProjectPath) -> bool {
        let links = self
            .entries(&path.parent())
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
        links
            .filter_map(|link| path.parent().join(link.file_name().to_str()?).ok())
            .any(|link| self.resolve(&link) == self.resolve(path))
    }

    pub fn exists(&self, path: &ProjectPath) -> bool {
        self.absolute(path).symlink_metadata().is_ok()
    }

    pub fn read(&self, path: &ProjectPath) -> Fallible<Option<File>> {
        self.read_up_to(path, u64::MAX)
    }

    /// For a caller to whom a file that cannot be read is as good as missing.
    pub fn bytes(&self, path: &ProjectPath) -> Option<Vec<u8>> {
        Some(self.read(path).ok()??.bytes)
    }

    fn read_up_to(&self, path: &ProjectPath, limit: u64) -> Fallible<Option<File>> {
        let absolute = self.absolute(&self.confine(path)?);
        let metadata = match fs::metadata(&absolute) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(Finding::io("use", path, "a file stands where one of its folders belongs").into());
            }
            other => other.map_err(|error| Finding::io("read", path, error))?,
        };
        // Opening a named pipe would block for ever.
        if !metadata.is_file() {
            return Err(Finding::io("read", path, "it is not a regular file").into());
        }
        if metadata.len() > limit {
            let finding = Finding::error(Code::OverLimit, format!("`{path}` is over {} MiB", limit >> 20));
            return Err(finding.at(path).help("split it, or move bulk data into a skill's assets").into());
        }
        let bytes = fs::read(&absolute).map_err(|error| Finding::io("read", path, error))?;
        Ok(Some(File { bytes, executable: is_executable(&metadata) }))
    }

    /// A text file that people write, decoded and with `\n` line ends.
    pub fn source(&self, path: &ProjectPath) -> Fallible<Option<Source>> {
        self.read_up_to(path, MAX_SOURCE_BYTES)?.map(|file| Source::decode(path, &file.bytes)).transpose()
    }

    pub fn folders_in(&self, folder: &ProjectPath) -> Vec<ProjectPath> {
        let mut folders: Vec<ProjectPath> = self
            .entries(folder)
            .filter_map(|entry| folder.join(entry.file_name().to_str()?).ok())
            .filter(|path| self.is_folder(path))
            .collect();
        folders.sort();
        folders
    }

    /// A missing folder is an empty one.
    pub fn list(&self, folder: &ProjectPath) -> Listing {
        let mut listing = Listing::default();
        if self.exists(folder) {
            self.list_into(folder, &mut Vec::new(), &mut listing);
        }
        listing
    }

    /// Every file that git does not ignore, outside other repositories and installed packages.
    pub fn walk(&self) -> Vec<ProjectPath> {
        let is_own = |entry: &ignore::DirEntry| {
            let is_project =
                || [".git", crate::config::FILE].iter().any(|name| entry.path().join(name).exists());
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !(is_folder
                && (entry.file_name() == ".git" || entry.file_name() == "node_modules" || is_project()))
        };
        let mut walker = ignore::WalkBuilder::new(&self.root);
        walker
            .hidden(false)
            .ignore(false)
            .git_global(false)
            .require_git(false)
            .filter_entry(is_own)
            .sort_by_file_name(Ord::cmp);
        walker.parents(self.repository().is_some());
        let files =
            walker.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        files
            .filter_map(|entry| ProjectPath::new(entry.path().strip_prefix(&self.root).ok()?.to_str()?).ok())
            .collect()
    }

    fn list_into(&self, folder: &ProjectPath, above: &mut Vec<ProjectPath>, listing: &mut Listing) {
        let real = match self.resolve(folder) {
            Ok(real) if above.iter().any(|open| open.below(&real).is_some()) => Err(PathError::Loop),
            other => other,
        };
        let opened = real.map_err(|error| error.to_string()).and_then(|real| {
            let entries = fs::read_dir(self.absolute(&real)).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            Ok((entries.map_err(|error| format!("cannot be read: {error}"))?, real))
        });
        let (mut entries, real) = match opened {
            Ok(opened) => opened,
            Err(why) => return listing.skipped.push((folder.clone(), why)),
        };
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        above.push(real);
        for entry in entries {
            let name = entry.file_name();
            let path = match name.to_str().ok_or(PathError::Unprintable).and_then(|name| folder.join(name)) {
                Ok(path) => path,
                Err(PathError::Git) => continue,
                Err(error) => {
                    listing.skipped.push((folder.clone(), format!("has an entry whose name {error}")));
                    continue;
                }
            };
            let kind = match entry.file_type() {
                Ok(kind) if !kind.is_symlink() => Ok(kind),
                _ => self.resolve(&path).map_err(|error| format!("is a link that {error}")).and_then(|_| {
                    self.metadata(&path)
                        .map(|found| found.file_type())
                        .ok_or("is a link to nothing".to_owned())
                }),
            };
            match kind {
                Ok(kind) if kind.is_dir() => self.list_into(&path, above, listing),
                Ok(kind) if kind.is_file() => listing.files.push(path),
                Ok(_) => listing.skipped.push((path, "is not a regular file".to_owned())),
                Err(why) => listing.skipped.push((path, why)),
            }
        }
        above.pop();
    }
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
