//! A tree whose files are only in memory.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::store::{Node, Stat, Store};
use super::{OverlaidFile, Tree};
use crate::base::path::ProjectPath;

/// A store with no files.
struct Nothing;

impl Tree {
    /// Returns a tree that has just these files, and is in no repository.
    pub(crate) fn in_memory(files: impl IntoIterator<Item = (ProjectPath, Arc<[u8]>)>) -> Self {
        let empty = Self::new(PathBuf::from("/hostmap-in-memory"), Arc::new(Nothing), None);
        empty.with_files(files.into_iter().map(|(path, bytes)| (path, OverlaidFile::Bytes(bytes))))
    }
}

impl Store for Nothing {
    fn link(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn stat(&self, _: &Path) -> io::Result<Stat> {
        Err(ErrorKind::NotFound.into())
    }

    fn children(&self, _: &Path) -> io::Result<Vec<(OsString, Node)>> {
        Err(ErrorKind::NotFound.into())
    }

    fn open(&self, _: &Path) -> io::Result<(Box<dyn Read>, Stat)> {
        Err(ErrorKind::NotFound.into())
    }
}
