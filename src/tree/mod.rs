//! The only code that reads a project. It never follows a link out of it.

mod exclusions;
mod fetched;
mod file;
pub(crate) mod git;
mod git_listing;
mod history;
pub(crate) mod home;
pub(crate) mod ignored;
mod links;
mod list;
mod memory;
mod object_id;
mod overlay;
mod plain_links;
mod private;
mod read;
mod snapshot;
mod store;
mod submodules;
mod walk;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use foldhash::HashMap;
use once_cell::sync::OnceCell;

pub(crate) use self::exclusions::Exclusions;
pub(crate) use self::fetched::FetchedCommit;
pub(crate) use self::file::FileContents;
use self::git::Repository;
use self::git_listing::GitMode;
pub(crate) use self::history::FileVersion;
use self::home::Home;
pub(crate) use self::ignored::IgnoreRules;
use self::links::ResolvedFolder;
pub(crate) use self::list::Listing;
pub(crate) use self::overlay::OverlaidFile;
use self::private::Privacy;
pub(crate) use self::snapshot::Revision;
use self::snapshot::Snapshot;
use self::store::{Disk, Node, Stat, Store};
pub(crate) use self::submodules::Submodule;
pub(crate) use self::walk::WalkedProject;
use crate::base::fs::{canonicalize, push_parts};
use crate::base::path::{PathError, ProjectPath};
use crate::model::finding::Fallible;

/// The files of one project, or of the user scope, as the disk or git has them.
pub(crate) struct Tree {
    /// The project's folder, absolute and free of links.
    root: PathBuf,
    store: Arc<dyn Store>,
    /// The user's folders, if this is the user scope.
    home: Option<Home>,
    /// The folders whose links have been resolved so far.
    folders: RwLock<HashMap<ProjectPath, Result<Arc<ResolvedFolder>, PathError>>>,
    /// What makes files private, once someone has asked. It is `None` outside a repository.
    privacy: OnceCell<Option<Privacy>>,
}

/// Returns whether a file outside any tree is executable.
pub(crate) fn is_executable(file: &Path) -> bool {
    Disk.stat(file).is_ok_and(|stat| stat.executable)
}

impl Tree {
    fn new(root: PathBuf, store: Arc<dyn Store>, home: Option<Home>) -> Self {
        Self { root, store, home, folders: RwLock::default(), privacy: OnceCell::new() }
    }

    /// Opens the folder `root` on disk.
    pub(crate) fn open(root: &Path) -> std::io::Result<Self> {
        let root = canonicalize(root)?;
        let store = plain_links::working_tree(&root);
        Ok(Self::new(root, store, None))
    }

    /// Opens the user scope: the user's own specs, and the hosts' folders in their home.
    pub(crate) fn open_user_scope() -> Fallible<Self> {
        let home = Home::find()?;
        Ok(Self::new(home.specs.clone(), Arc::new(Disk), Some(home)))
    }

    /// Opens the same project as git has it.
    pub(crate) fn at_revision(&self, revision: Revision) -> Fallible<Self> {
        let snapshot = Snapshot::open(&Repository::require(&self.root)?, revision)?;
        Ok(Self { store: Arc::new(snapshot), ..self.reopen() })
    }

    /// Opens a folder as a tree of its own, which no link may leave.
    pub(crate) fn below(&self, folder: &ProjectPath) -> Self {
        Self {
            root: self.absolute(&self.resolve(folder).unwrap_or_else(|_| folder.clone())),
            ..self.reopen()
        }
    }

    /// Opens the same files again, with nothing cached.
    pub(crate) fn reopen(&self) -> Self {
        Self::new(self.root.clone(), self.store.clone(), self.home.clone())
    }

    /// Returns the user's folders, if this is the user scope.
    pub(crate) fn home(&self) -> Option<&Home> {
        self.home.as_ref()
    }

    /// Returns the git repository that the project is in.
    pub(crate) fn git(&self) -> Option<Repository> {
        if self.home.is_some() { None } else { Repository::discover(&self.root) }
    }

    /// Returns the project's folder.
    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the root of the git repository that the project is in.
    pub(crate) fn repository_root(&self) -> Option<&Path> {
        if self.home.is_some() { None } else { git::find_repository_root(&self.root) }
    }

    /// Returns where a path lies on disk, without following links.
    pub(crate) fn absolute(&self, path: &ProjectPath) -> PathBuf {
        match &self.home {
            Some(home) => home.absolute(path),
            None => below_root(&self.root, &[path.as_str()]),
        }
    }

    /// Returns the file that a write to this path must replace, so that any link to it stays.
    pub(crate) fn destination(&self, path: &ProjectPath) -> Fallible<PathBuf> {
        let absolute = self.absolute(&self.resolve_or_explain(path)?);
        Ok(if self.home.is_some() { home::follow(&absolute) } else { absolute })
    }

    /// Returns the project path of something that the user named on the command line or in the config.
    pub(crate) fn locate(&self, path: &Path) -> Result<ProjectPath, PathError> {
        let path = match (path.parent().and_then(|parent| canonicalize(parent).ok()), path.file_name()) {
            (Some(parent), Some(name)) => parent.join(name),
            _ => canonicalize(path).unwrap_or_else(|_| path.to_owned()),
        };
        if let Some(home) = &self.home {
            return home.locate(&path, home::HOME);
        }
        let inside = path.strip_prefix(&self.root).map_err(|_| PathError::Outside)?;
        ProjectPath::new(inside.to_str().ok_or(PathError::Unprintable)?)
    }

    fn stat(&self, path: &ProjectPath) -> Option<Stat> {
        self.store.stat(&self.absolute(&self.resolve(path).ok()?)).ok()
    }

    /// Returns whether a path leads to a regular file.
    pub(crate) fn is_file(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_some_and(|stat| stat.node == Node::File)
    }

    /// Returns whether a path leads to a folder.
    pub(crate) fn is_folder(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_some_and(|stat| stat.node == Node::Folder)
    }

    /// Returns whether a path leads to an executable file.
    pub(crate) fn is_executable(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_some_and(|stat| stat.executable)
    }

    /// Returns whether git takes each file's mode from the disk in this checkout.
    pub(crate) fn disk_has_modes(&self) -> bool {
        cfg!(unix) && self.git().is_none_or(|git| git.takes_modes_from_disk())
    }

    /// Returns whether each tracked file in a folder is executable in git's index, if the disk's modes mean
    /// nothing in this checkout.
    pub(crate) fn modes_in_git(&self, folder: &ProjectPath) -> Option<HashMap<ProjectPath, bool>> {
        if self.disk_has_modes() {
            return None;
        }
        let mut modes = HashMap::default();
        let Some(git) = self.git() else { return Some(modes) };
        let pathspec = format!(":(literal)./{}{folder}", git.prefix);
        let listed = git.run(&["ls-files", "--stage", "-z", "--", &pathspec]).unwrap_or_default();
        for file in git_listing::parse(&listed) {
            modes.extend(git.in_project(file.path).map(|path| (path, file.mode == GitMode::Executable)));
        }
        Some(modes)
    }

    /// Returns the reason why it cannot be told whether anything stands at a path, if there is one.
    pub(crate) fn hidden_because(&self, path: &ProjectPath) -> Option<std::io::Error> {
        let error = self.store.stat(&self.absolute(&self.resolve(path).ok()?)).err()?;
        let is_absent = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        if is_absent { None } else { Some(error) }
    }

    /// Returns whether a path is a link that leads to nothing that can be read.
    pub(crate) fn is_broken_link(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_none() && self.exists(path)
    }

    /// Returns whether anything stands at a path. A link does, wherever it leads.
    pub(crate) fn exists(&self, path: &ProjectPath) -> bool {
        let absolute = match self.resolve_above(path) {
            Ok(in_real_folder) if self.home.is_none() => self.absolute(&in_real_folder),
            _ => self.absolute(path),
        };
        self.store.stat(&absolute).is_ok() || self.store.link(&absolute).is_some()
    }
}

/// Joins paths with one allocation, since a sync does this for every file.
fn below_root(root: &Path, parts: &[&str]) -> PathBuf {
    let mut path = PathBuf::with_capacity(root.as_os_str().len() + 128);
    path.push(root);
    for part in parts {
        push_parts(&mut path, part);
    }
    path
}
