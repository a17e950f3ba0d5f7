//! Where a tree's files are kept.

use std::ffi::OsString;
use std::io::Read;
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
    /// Fails for anything but a regular file, and for a link to one.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, Stat)>;

    /// One read of a file that is no link, without asking what it is. Gives the number of bytes.
    fn peek(&self, path: &Path, bytes: &mut [u8]) -> io::Result<usize> {
        self.open(path)?.0.read(bytes)
    }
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
        fs::metadata(path).map(Stat::from)
    }

    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let child =
            |entry: fs::DirEntry| (entry.file_name(), entry.file_type().map_or(Node::Link, Node::from));
        fs::read_dir(folder)?.map(|entry| entry.map(child)).collect()
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, Stat)> {
        let file = open_plain(path)?;
        let stat = Stat::from(file.metadata()?);
        if stat.node == Node::File { Ok((Box::new(file), stat)) } else { Err(not_a_file()) }
    }

    fn peek(&self, path: &Path, bytes: &mut [u8]) -> io::Result<usize> {
        open_plain(path)?.read(bytes)
    }
}

impl From<fs::Metadata> for Stat {
    fn from(metadata: fs::Metadata) -> Self {
        Self {
            node: metadata.file_type().into(),
            length: metadata.len(),
            executable: is_executable(&metadata),
        }
    }
}

pub fn not_a_file() -> io::Error {
    io::Error::other("it is not a regular file")
}

/// It neither follows a link nor waits for the other end of a named pipe.
#[cfg(unix)]
fn open_plain(path: &Path) -> io::Result<fs::File> {
    use rustix::fs::{Mode, OFlags};
    Ok(rustix::fs::open(
        path,
        OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC,
        Mode::empty(),
    )?
    .into())
}

#[cfg(not(unix))]
fn open_plain(path: &Path) -> io::Result<fs::File> {
    if fs::symlink_metadata(path)?.is_file() { fs::File::open(path) } else { Err(not_a_file()) }
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    false
}
