//! Reads a checkout in which git has written each link as a file that holds its target, as it does with
//! `core.symlinks=false`. Such a file counts as the link that every other checkout has.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::git::{Repository, read_regular_file};
use super::git_listing::{self, GitMode};
use super::store::{Disk, Node, Stat, Store, not_a_file};

/// The working tree, with the files that stand for links.
struct DiskWithPlainLinks {
    /// The target of each such file, by its absolute path.
    targets: HashMap<PathBuf, PathBuf>,
}

/// Returns the store for the working tree of the project at `root`.
pub(super) fn working_tree(root: &Path) -> Arc<dyn Store> {
    match Repository::discover(root).and_then(|git| find_plain_links(&git)) {
        Some(targets) => Arc::new(DiskWithPlainLinks { targets }),
        None => Arc::new(Disk),
    }
}

/// Returns the files that git's index marks as links, or `None` if git makes real links here.
fn find_plain_links(git: &Repository) -> Option<HashMap<PathBuf, PathBuf>> {
    // Every command passes through here, so git is asked only if a config has the word at all.
    let home = std::env::home_dir().unwrap_or_default();
    let configs = [git.common.join("config"), home.join(".gitconfig"), home.join(".config/git/config")];
    let mut texts = configs.iter().filter_map(|file| read_regular_file(file));
    if !cfg!(windows) && !texts.any(|text| memchr::memmem::find(&text, b"symlinks").is_some()) {
        return None;
    }
    if git.run(&["config", "--bool", "core.symlinks"]).ok()?.trim() != "false" {
        return None;
    }
    let mut targets = HashMap::default();
    let listed = git.run(&["ls-files", "--stage", "-z"]).ok()?;
    for link in git_listing::parse(&listed).filter(|file| file.mode == GitMode::Link) {
        let file = git.top.join(link.path);
        // A file of several lines is one that someone has written over the link.
        if !file.is_symlink()
            && let Some(target) = read_regular_file(&file).and_then(|bytes| String::from_utf8(bytes).ok())
            && !target.is_empty()
            && !target.trim_end().contains('\n')
        {
            targets.insert(file, target.trim_end().into());
        }
    }
    Some(targets)
}

impl Store for DiskWithPlainLinks {
    fn link(&self, path: &Path) -> Option<PathBuf> {
        self.targets.get(path).cloned().or_else(|| Disk.link(path))
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        Disk.stat(path)
    }

    fn children(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let mut children = Disk.children(folder)?;
        for (name, node) in &mut children {
            if self.targets.contains_key(&folder.join(&*name)) {
                *node = Node::Link;
            }
        }
        Ok(children)
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, Stat)> {
        if self.targets.contains_key(path) { Err(not_a_file()) } else { Disk.open(path) }
    }
}
