//! Where a tree's files are kept.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    File,
    Folder,
    Link,
    /// A named pipe or its like.
    Special,
}

pub struct Stat {
    pub node: Node,
    pub length: u64,
    pub executable: bool,
}

/// Paths are absolute, and the tree has resolved the links in them.
pub trait Store: Send + Sync {
    fn link(&self, path: &Path) -> Option<PathBuf>;
    fn stat(&self, path: &Path) -> io::Result<Stat>;
    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>>;
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

pub struct Disk;

impl From<fs::FileType> for Node {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

impl Store for Disk {
    fn link(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok()
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        let metadata = fs::metadata(path)?;
        Ok(Stat {
            node: metadata.file_type().into(),
            length: metadata.len(),
            executable: is_executable(&metadata),
        })
    }

    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let child =
            |entry: fs::DirEntry| (entry.file_name(), entry.file_type().map_or(Node::Link, Node::from));
        fs::read_dir(folder)?.map(|entry| entry.map(child)).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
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
