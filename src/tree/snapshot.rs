//! A repository's files as git has them, whatever is in the working tree.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::Mutex;

use super::git_listing::{self, GitMode, ListedFile};
use super::object_id::ObjectId;
use super::store::{Disk, Node, Stat, Store, not_a_file};
use crate::base::value::FastIndexMap;
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::limits;
use crate::tree::git::{self, Repository};

/// Which of git's copies of a project to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Revision {
    /// What is staged
    Index,
    /// The last commit
    #[value(name = "HEAD", alias = "head")]
    Head,
}

/// The largest working file that is tried in place of git's copy.
const LARGEST_WORKING_FILE: u64 = limits::MIB;

/// A file as git lists it.
struct GitEntry {
    mode: GitMode,
    object: ObjectId,
}

/// A store that reads the index or a commit through one running `git cat-file --batch`.
pub(super) struct Snapshot {
    top: PathBuf,
    /// Each file by its path from the top of the repository, with `/` between the parts, in order of path.
    entries: FastIndexMap<Box<str>, GitEntry>,
    /// The folders of the submodules.
    submodules: Vec<PathBuf>,
    /// The running git, and its output.
    reader: Mutex<(Child, BufReader<ChildStdout>)>,
}

fn merge_conflict(path: &str) -> Finding {
    Finding::error(Code::Git, format!("`{path}` has a merge conflict"))
        .help("resolve it, run `hostmap sync`, then `git add` the result")
}

impl Snapshot {
    /// Lists the files of a revision. This fails if the index has a merge conflict.
    pub(super) fn open(repository: &Repository, revision: Revision) -> Fallible<Self> {
        let listed = repository.run(match revision {
            Revision::Index => &["ls-files", "--stage", "-z"],
            Revision::Head => &["ls-tree", "-r", "-z", "HEAD"],
        })?;
        let mut entries = FastIndexMap::default();
        entries.reserve(listed.matches('\0').count());
        let mut submodules = Vec::new();
        for ListedFile { path, mode, object } in git_listing::parse(&listed) {
            let entry = GitEntry { mode, object: ObjectId::new(object.ok_or_else(|| merge_conflict(path))?) };
            if mode == GitMode::Submodule {
                submodules.push(repository.top.join(path));
            }
            entries.insert(path.into(), entry);
        }
        if !entries.keys().is_sorted() {
            entries.sort_keys();
        }
        let mut command = repository.command();
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(git::failure)?;
        let output = child.stdout.take().ok_or_else(|| git::failure("it has no output"))?;
        let reader = Mutex::new((child, BufReader::new(output)));
        Ok(Self { top: repository.top.clone(), entries, submodules, reader })
    }

    /// Returns a path as git names it, or `None` for one in a submodule, whose files only the disk has.
    fn key<'p>(&self, path: &'p Path) -> Option<Cow<'p, str>> {
        if self.submodules.iter().any(|submodule| path.starts_with(submodule)) {
            return None;
        }
        let key = path.strip_prefix(&self.top).ok()?.to_string_lossy();
        Some(if cfg!(windows) { key.replace('\\', "/").into() } else { key })
    }

    /// Returns each file at any depth in a folder, by its path from there.
    fn below(&self, key: &str) -> impl Iterator<Item = (&str, &GitEntry)> {
        let prefix = if key.is_empty() { String::new() } else { format!("{key}/") };
        let start = self.entries.partition_point(|path, _| **path < *prefix);
        let rest = self.entries.get_range(start..).into_iter().flatten();
        rest.map_while(move |(path, entry)| Some((path.strip_prefix(&prefix)?, entry)))
    }

    /// Returns the contents of the working file at `path`, if they are the very ones that git has.
    ///
    /// Most files are unchanged, and reading and hashing one takes a fraction of the time of asking git.
    fn working_copy(path: &Path, entry: &GitEntry) -> Option<Vec<u8>> {
        let (mut file, stat) =
            Disk.open(path).ok().filter(|(_, stat)| stat.length <= LARGEST_WORKING_FILE)?;
        let mut bytes = vec![0; usize::try_from(stat.length).ok()?];
        file.read_exact(&mut bytes).ok()?;
        entry.object.names(&bytes).then_some(bytes)
    }

    /// Asks git for the contents of a file.
    fn blob(&self, entry: &GitEntry) -> io::Result<Vec<u8>> {
        let mut reader = self.reader.lock().map_err(|_| missing_contents())?;
        let (child, output) = &mut *reader;
        child
            .stdin
            .as_mut()
            .ok_or_else(missing_contents)?
            .write_all(format!("{}\n", entry.object).as_bytes())?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        let length: u64 =
            header.split_whitespace().nth(2).and_then(|n| n.parse().ok()).ok_or_else(missing_contents)?;
        let mut bytes = Vec::new();
        // A line end follows the contents.
        output.take(length + 1).read_to_end(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

fn missing_contents() -> io::Error {
    io::Error::other("git does not have its contents")
}

impl GitEntry {
    fn node(&self) -> Node {
        match self.mode {
            GitMode::Link => Node::Link,
            GitMode::Submodule => Node::Folder,
            GitMode::File | GitMode::Executable => Node::File,
        }
    }
}

impl Store for Snapshot {
    fn link(&self, path: &Path) -> Option<PathBuf> {
        let Some(key) = self.key(path) else { return Disk.link(path) };
        let entry = self.entries.get(&*key).filter(|entry| entry.mode == GitMode::Link)?;
        Some(String::from_utf8(self.blob(entry).ok()?).ok()?.into())
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        let Some(key) = self.key(path) else { return Disk.stat(path) };
        match self.entries.get(&*key) {
            Some(entry) => Ok(Stat {
                node: entry.node(),
                length: 0,
                executable: entry.mode == GitMode::Executable,
                is_owner_only: false,
            }),
            None if self.below(&key).next().is_some() => {
                Ok(Stat { node: Node::Folder, length: 0, executable: false, is_owner_only: false })
            }
            None => Err(ErrorKind::NotFound.into()),
        }
    }

    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let Some(key) = self.key(folder) else { return Disk.children(folder) };
        let mut children: Vec<(OsString, Node)> = Vec::new();
        for (path, entry) in self.below(&key) {
            let (name, node) = match path.split_once('/') {
                Some((name, _)) => (name, Node::Folder),
                None => (path, entry.node()),
            };
            if children.last().is_none_or(|(last_name, _)| last_name != name) {
                children.push((name.into(), node));
            }
        }
        Ok(children)
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, Stat)> {
        let Some(key) = self.key(path) else { return Disk.open(path) };
        let stat = self.stat(path)?;
        let bytes = match self.entries.get(&*key) {
            Some(entry) if stat.node == Node::File => match Self::working_copy(path, entry) {
                Some(bytes) => bytes,
                None => self.blob(entry)?,
            },
            _ => return Err(not_a_file()),
        };
        let stat = Stat { length: bytes.len() as u64, ..stat };
        Ok((Box::new(VecDeque::from(bytes)), stat))
    }

    fn holds(&self, path: &Path, bytes: &[u8]) -> bool {
        let Some(key) = self.key(path) else { return Disk.holds(path, bytes) };
        self.entries.get(&*key).is_some_and(|entry| entry.node() == Node::File && entry.object.names(bytes))
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        // Waiting closes git's input, at which it ends.
        if let Ok((child, _)) = self.reader.get_mut() {
            let _ = child.wait();
        }
    }
}
