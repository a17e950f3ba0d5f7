//! The only code that reads a project. It never follows a link out of it.

mod exclusions;
mod file;
pub mod home;
pub mod ignored;
mod snapshot;
mod store;

use std::cell::RefCell;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};

use foldhash::HashMap;
use once_cell::sync::OnceCell;

pub use self::exclusions::Exclusions;
pub use self::file::File;
use self::home::Home;
pub use self::ignored::Ignored;
pub use self::snapshot::Revision;
use self::snapshot::Snapshot;
use self::store::{Disk, Node, Stat, Store};
use crate::finding::{Code, Fallible, Finding};
use crate::format::Source;
use crate::git::{self, Repository};
use crate::limits;
use crate::path::{PathError, ProjectPath};

const MAX_LINKS: usize = 40;
/// Once so many names in a folder have been tried as links, listing it is the cheaper way to know.
const LISTED_FROM: usize = 8;
const STREAMED_FROM: u64 = limits::MIB;

pub struct Tree {
    /// Absolute, and free of links.
    root: PathBuf,
    store: Arc<dyn Store>,
    /// Set in the user scope.
    home: Option<Home>,
    folders: RwLock<HashMap<ProjectPath, Result<Arc<Folder>, PathError>>>,
}

/// A folder that paths have been resolved in.
struct Folder {
    real: ProjectPath,
    asked: AtomicUsize,
    has_links: OnceCell<bool>,
}

/// The files below a folder, in lexical order.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<ProjectPath>,
    /// What could not be entered or read, and why.
    pub skipped: Vec<(ProjectPath, String)>,
}

/// For a file that lies outside any tree.
pub fn is_executable(file: &Path) -> bool {
    Disk.stat(file).is_ok_and(|stat| stat.executable)
}

impl Tree {
    pub fn open(root: &Path) -> std::io::Result<Self> {
        Ok(Self { root: root.canonicalize()?, store: Arc::new(Disk), home: None, folders: RwLock::default() })
    }

    /// The user's own specs, and the hosts' folders in their home.
    pub fn of_user() -> Fallible<Self> {
        let home = Home::find()?;
        Ok(Self {
            root: home.specs.clone(),
            store: Arc::new(Disk),
            home: Some(home),
            folders: RwLock::default(),
        })
    }

    /// The same project as git has it.
    pub fn at(&self, revision: Revision) -> Fallible<Self> {
        let snapshot = Snapshot::of(&Repository::needed(&self.root)?, revision)?;
        Ok(Self { store: Arc::new(snapshot), ..self.again() })
    }

    /// Another view of the same files.
    pub fn again(&self) -> Self {
        Self {
            root: self.root.clone(),
            store: self.store.clone(),
            home: self.home.clone(),
            folders: RwLock::default(),
        }
    }

    pub fn home(&self) -> Option<&Home> {
        self.home.as_ref()
    }

    pub fn git(&self) -> Option<Repository> {
        self.repository().and_then(|_| Repository::around(&self.root))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The root of the git repository that the project is in.
    pub fn repository(&self) -> Option<&Path> {
        git::top_above(&self.root).filter(|_| self.home.is_none())
    }

    pub fn absolute(&self, path: &ProjectPath) -> PathBuf {
        self.home
            .as_ref()
            .map_or_else(|| below_root(&self.root, &[path.as_str()]), |home| home.absolute(path))
    }

    /// The file that a write to this path must replace, so that any link to it stays.
    pub fn destination(&self, path: &ProjectPath) -> Fallible<PathBuf> {
        let absolute = self.absolute(&self.confine(path)?);
        Ok(if self.home.is_some() { home::follow(&absolute) } else { absolute })
    }

    /// The project path of something that the user named on the command line or in the config.
    pub fn locate(&self, path: &Path) -> Result<ProjectPath, PathError> {
        let path = match (path.parent().and_then(|parent| parent.canonicalize().ok()), path.file_name()) {
            (Some(parent), Some(name)) => parent.join(name),
            _ => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
        };
        if let Some(home) = &self.home {
            return home.locate(&path, home::HOME);
        }
        let inside = path.strip_prefix(&self.root).map_err(|_| PathError::Outside)?;
        ProjectPath::new(inside.to_str().ok_or(PathError::Unprintable)?)
    }

    /// Where a path really leads once links are followed, whether or not it exists.
    pub fn resolve(&self, path: &ProjectPath) -> Result<ProjectPath, PathError> {
        self.home.as_ref().map_or_else(|| self.resolve_within(path, MAX_LINKS), |home| home.resolve(path))
    }

    fn resolve_within(&self, path: &ProjectPath, links: usize) -> Result<ProjectPath, PathError> {
        if path.is_root() {
            return Ok(path.clone());
        }
        let above = self.folder_of(path, links)?;
        let path = if above.real.as_str() == path.parent_str() {
            path.clone()
        } else {
            above.real.join(path.name())?
        };
        let target = self.may_have_links(&above).then(|| self.store.link(&self.absolute(&path)));
        let (Some(target), folder) = (target.flatten(), above.real.clone()) else { return Ok(path) };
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

    fn folder_of(&self, path: &ProjectPath, links: usize) -> Result<Arc<Folder>, PathError> {
        if let Some(known) =
            self.folders.read().ok().and_then(|folders| folders.get(path.parent_str()).cloned())
        {
            return known;
        }
        let parent = path.parent();
        let resolved = self.resolve_within(&parent, links);
        let folder =
            resolved.map(|real| Arc::new(Folder { real, asked: 0.into(), has_links: OnceCell::new() }));
        if let Ok(mut folders) = self.folders.write() {
            folders.insert(parent, folder.clone());
        }
        folder
    }

    fn may_have_links(&self, folder: &Folder) -> bool {
        let list = || match self.store.children(&self.absolute(&folder.real)) {
            Ok(children) => children.iter().any(|(_, node)| *node == Node::Link),
            Err(error) => error.kind() != ErrorKind::NotFound,
        };
        let is_early = || folder.asked.fetch_add(1, Ordering::Relaxed) < LISTED_FROM;
        folder.has_links.get().copied().unwrap_or_else(|| is_early() || *folder.has_links.get_or_init(list))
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

    fn stat(&self, path: &ProjectPath) -> Option<Stat> {
        self.store.stat(&self.absolute(&self.resolve(path).ok()?)).ok()
    }

    pub fn is_file(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_some_and(|stat| stat.node == Node::File)
    }

    pub fn is_folder(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_some_and(|stat| stat.node == Node::Folder)
    }

    pub fn is_executable(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_some_and(|stat| stat.executable)
    }

    /// Whether one of the linked folders that have been resolved so far leads here.
    pub fn is_link_target(&self, folder: &ProjectPath) -> bool {
        let leads_here = |(link, real): (&ProjectPath, &Result<Arc<Folder>, _>)| {
            real.as_ref().is_ok_and(|found| found.real == *folder)
                && link != folder
                && self.absolute(link).is_symlink()
        };
        self.folders.read().is_ok_and(|folders| folders.iter().any(leads_here))
    }

    /// What is directly in a folder, in lexical order. One that cannot be read is empty.
    fn entries(&self, folder: &ProjectPath) -> Vec<(ProjectPath, Node)> {
        let children =
            self.resolve(folder).ok().and_then(|real| self.store.children(&self.absolute(&real)).ok());
        let named =
            |(name, node): (std::ffi::OsString, Node)| Some((folder.join(name.to_str()?).ok()?, node));
        let mut entries: Vec<_> = children.into_iter().flatten().filter_map(named).collect();
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        entries
    }

    /// Whether a file is a link, or a link in its folder leads to it.
    pub fn is_linked(&self, path: &ProjectPath) -> bool {
        let entries = self.entries(&path.parent());
        entries.iter().any(|(link, node)| *node == Node::Link && self.resolve(link) == self.resolve(path))
    }

    /// A link exists, wherever it leads.
    pub fn exists(&self, path: &ProjectPath) -> bool {
        let inside = self.resolve(&path.parent()).and_then(|folder| folder.join(path.name()));
        let absolute = self.absolute(inside.as_ref().ok().filter(|_| self.home.is_none()).unwrap_or(path));
        self.store.stat(&absolute).is_ok() || self.store.link(&absolute).is_some()
    }

    pub fn read(&self, path: &ProjectPath) -> Fallible<Option<File>> {
        self.read_up_to(path, limits::FILE_BYTES)
    }

    /// Like [`Self::read`], for a file of any size. A large one is streamed, and only its digests are kept.
    pub fn glance(&self, path: &ProjectPath) -> Fallible<Option<File>> {
        self.with_reader(path, |reader, length| {
            let file = if length < STREAMED_FROM { read_all(reader, length) } else { File::stream(reader) };
            file.map_err(|error| Finding::io("read", path, error).into())
        })
    }

    /// Whether a file that is no link has so many bytes, and they pass a test. It costs less than a read, and
    /// says no wherever a read might have more to tell.
    pub fn holds(&self, path: &ProjectPath, length: usize, test: impl FnOnce(&[u8]) -> bool) -> bool {
        thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::default());
        let Some(file) = self.unresolved(path).filter(|_| length > 0) else { return false };
        BUFFER.with_borrow_mut(|bytes| {
            bytes.resize(bytes.len().max(length + 1), 0);
            self.store.peek(&file, &mut bytes[..=length]).ok() == Some(length) && test(&bytes[..length])
        })
    }

    /// Where a file is unless it is a link itself, which opening it tells.
    fn unresolved(&self, path: &ProjectPath) -> Option<PathBuf> {
        let folder = self.home.is_none().then(|| self.folder_of(path, MAX_LINKS).ok())??;
        Some(below_root(&self.root, &[folder.real.as_str(), path.name()]))
    }

    /// For a caller to whom a file that cannot be read is as good as missing.
    pub fn bytes(&self, path: &ProjectPath) -> Option<Vec<u8>> {
        Some(self.read(path).ok()??.bytes)
    }

    fn read_up_to(&self, path: &ProjectPath, limit: u64) -> Fallible<Option<File>> {
        self.with_reader(path, |reader, length| {
            if length > limit {
                return Err(
                    limits::exceeded(path.as_str(), &format!("is over {} MiB", limit / limits::MIB)).into()
                );
            }
            read_all(reader, length).map_err(|error| Finding::io("read", path, error).into())
        })
    }

    fn with_reader(
        &self,
        path: &ProjectPath,
        read: impl FnOnce(&mut dyn Read, u64) -> Fallible<File>,
    ) -> Fallible<Option<File>> {
        let direct = self.unresolved(path).map(|file| self.store.open(&file));
        let opened = match direct {
            Some(Ok(opened)) => Ok(opened),
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => Err(error),
            _ => self.store.open(&self.destination(path)?),
        };
        let (mut reader, stat) = match opened {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(Finding::io("use", path, "a file stands where one of its folders belongs").into());
            }
            other => other.map_err(|error| Finding::io("read", path, error))?,
        };
        let mut file = read(&mut reader, stat.length)?;
        file.executable = stat.executable;
        Ok(Some(file))
    }

    /// A text file that people write, decoded and with `\n` line ends.
    pub fn source(&self, path: &ProjectPath) -> Fallible<Option<Source>> {
        self.read_up_to(path, limits::TEXT_BYTES)?.map(|file| Source::decode(path, &file.bytes)).transpose()
    }

    pub fn folders_in(&self, folder: &ProjectPath) -> Vec<ProjectPath> {
        self.children(folder).into_iter().filter(|path| self.is_folder(path)).collect()
    }

    /// Whether a folder has at most so many entries. It reads no more than that.
    pub fn has_at_most(&self, folder: &ProjectPath, most: usize) -> bool {
        std::fs::read_dir(self.absolute(folder)).map_or(true, |mut entries| entries.nth(most).is_none())
    }

    pub fn children(&self, folder: &ProjectPath) -> Vec<ProjectPath> {
        self.entries(folder).into_iter().map(|(path, _)| path).collect()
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
        if self.home.is_some() {
            return Vec::new();
        }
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
            let entries = self.store.children(&self.absolute(&real));
            Ok((entries.map_err(|error| format!("cannot be read: {error}"))?, real))
        });
        let (mut entries, real) = match opened {
            Ok(opened) => opened,
            Err(why) => return listing.skipped.push((folder.clone(), why)),
        };
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        above.push(real);
        for (name, node) in entries {
            let path = match name.to_str().ok_or(PathError::Unprintable).and_then(|name| folder.join(name)) {
                Ok(path) => path,
                Err(PathError::Git) => continue,
                Err(error) => {
                    listing.skipped.push((folder.clone(), format!("has an entry whose name {error}")));
                    continue;
                }
            };
            let node = match node {
                Node::Link => self
                    .resolve(&path)
                    .map_err(|error| format!("is a link that {error}"))
                    .and_then(|_| Ok(self.stat(&path).ok_or("is a link to nothing")?.node)),
                other => Ok(other),
            };
            match node {
                Ok(Node::Folder) => self.list_into(&path, above, listing),
                Ok(Node::File) => listing.files.push(path),
                Ok(_) => listing.skipped.push((path, "is not a regular file".to_owned())),
                Err(why) => listing.skipped.push((path, why)),
            }
        }
        above.pop();
    }
}

fn below_root(root: &Path, parts: &[&str]) -> PathBuf {
    let mut path = PathBuf::with_capacity(root.as_os_str().len() + 128);
    path.push(root);
    path.extend(parts);
    path
}

/// A read that gives the expected `length` and has room for more has reached the end, which saves a second one.
fn read_all(reader: &mut dyn Read, length: u64) -> std::io::Result<File> {
    let mut bytes = vec![0; usize::try_from(length).unwrap_or_default() + 1];
    let first = reader.read(&mut bytes)?;
    bytes.truncate(first);
    if first as u64 != length {
        reader.read_to_end(&mut bytes)?;
    }
    Ok(File::of(bytes))
}
