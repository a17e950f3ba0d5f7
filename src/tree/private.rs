//! Answers whether a file is private: whether its owner keeps it from the people who share the repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use once_cell::sync::OnceCell;

use super::git::{Repository, read_regular_file};
use super::ignored::{self, FolderRules};
use super::store::{Disk, Node, Store};
use super::{Exclusions, Tree};
use crate::base::path::ProjectPath;
use crate::format::{Source, block};
use crate::model::layout::{LOCAL_FOLDER, Layout};

impl Tree {
    /// Returns whether what a path leads to must not reach a file that git would commit.
    ///
    /// That holds for a file that git does not track, and that [is ignored](Self::is_ignored) or that only its
    /// owner may read. The mode of a program does not count, since `chmod 700` is a common way to make one.
    /// Outside a repository, nothing is private.
    pub(crate) fn is_private(&self, path: &ProjectPath) -> bool {
        let (Some(privacy), Ok(real)) = (self.privacy(), self.resolve(path)) else {
            return false;
        };
        let is_locked_away = privacy.modes_are_chosen && self.is_owner_only(&real);
        self.is_ignored(&real) || (is_locked_away && !privacy.tracks(&real))
    }

    /// Returns whether git does not track a file, a folder or a link, and someone means it never to. The local
    /// layer always counts, and the lines that hostmap adds for its outputs never do.
    pub(crate) fn is_ignored(&self, path: &ProjectPath) -> bool {
        let Some(privacy) = self.privacy() else { return false };
        let Ok(entry) = self.resolve_above(path) else { return false };
        let absolute = self.absolute(&entry);
        let is_matched = privacy.ignores(self, &absolute) && !self.store.is_planned(&absolute);
        (is_matched || is_in_local_layer(&entry)) && !privacy.tracks(&entry)
    }

    /// Returns whether a file that is not private is reached through a link that other checkouts lack.
    pub(crate) fn is_behind_private_link(&self, path: &ProjectPath) -> bool {
        let mut places = std::iter::once(path.clone()).chain(path.ancestors());
        self.resolve(path).is_ok_and(|real| real != *path)
            && !self.is_private(path)
            && places.any(|place| !place.is_root() && self.is_link(&place) && self.is_ignored(&place))
    }

    /// Returns whether the project is in a repository that has nothing at a path, or below it.
    pub(crate) fn is_untracked(&self, path: &ProjectPath) -> bool {
        self.privacy().is_some_and(|privacy| !privacy.tracks(path))
    }

    /// Returns whether a path leads to a file that is no program, and that only its owner may read.
    pub(crate) fn is_owner_only(&self, path: &ProjectPath) -> bool {
        self.stat(path).is_some_and(|stat| stat.is_owner_only && !stat.executable && stat.node == Node::File)
    }

    fn privacy(&self) -> Option<&Privacy> {
        self.privacy.get_or_init(|| Privacy::open(self)).as_ref()
    }
}

/// What has been learnt of the files that a checkout keeps to itself.
pub(super) struct Privacy {
    repository: Repository,
    /// Whether new files are readable by others, so that a file that is not was made so on purpose.
    modes_are_chosen: bool,
    /// The rules at the top of the repository.
    top: FolderRules,
    /// The rules in the folders below it.
    folders: Mutex<HashMap<PathBuf, Arc<FolderRules>>>,
    /// The paths in git's index, from the top. Git is asked only once a file would otherwise be private.
    tracked: OnceCell<BTreeSet<String>>,
}

impl Privacy {
    /// Returns `None` if no repository would commit anything in the project.
    fn open(tree: &Tree) -> Option<Self> {
        let repository = tree.git()?;
        let mut texts = personal_rules(&repository);
        texts.extend(handwritten_rules(tree, &repository.top));
        let privacy = Self {
            modes_are_chosen: Disk
                .stat(&repository.common.join("HEAD"))
                .is_ok_and(|stat| !stat.is_owner_only),
            top: FolderRules::from_texts(&repository.top, &texts),
            repository,
            folders: Mutex::default(),
            tracked: OnceCell::new(),
        };
        let is_left_out = tree.root() != privacy.repository.top
            && privacy.ignores(tree, tree.root())
            && !privacy.tracks(&ProjectPath::root());
        if is_left_out { None } else { Some(privacy) }
    }

    /// Returns whether a line that someone wrote has git ignore an absolute path.
    fn ignores(&self, tree: &Tree, path: &Path) -> bool {
        let Some(folder) = path.parent() else { return false };
        let rules = self.rules_in(tree, folder);
        let as_file = rules.test(|| path.to_owned(), false).is_ignore();
        let as_folder = rules.test(|| path.to_owned(), true).is_ignore();
        // Few lines tell a folder from a file, so this seldom has to ask which it is.
        if as_file != as_folder && tree.store.stat(path).is_ok_and(|stat| stat.node == Node::Folder) {
            return as_folder;
        }
        as_file
    }

    fn rules_in(&self, tree: &Tree, folder: &Path) -> Arc<FolderRules> {
        if let Some(known) = self.folders.lock().ok().and_then(|folders| folders.get(folder).cloned()) {
            return known;
        }
        let rules = Arc::new(match folder.parent() {
            Some(parent) if parent.starts_with(&self.repository.top) => {
                let above = FolderRules::clone(&self.rules_in(tree, parent));
                above.enter_with(folder, || {
                    Some(Arc::new(ignored::rules(folder, &handwritten_rules(tree, folder)?)))
                })
            }
            _ => self.top.clone(),
        });
        if let Ok(mut folders) = self.folders.lock() {
            folders.insert(folder.to_owned(), Arc::clone(&rules));
        }
        rules
    }

    /// Returns whether git tracks a file, or anything in a folder. If git cannot say, it tracks nothing.
    fn tracks(&self, path: &ProjectPath) -> bool {
        let tracked = self.tracked.get_or_init(|| {
            // The repository may be around the source of a pack, whose settings must start no program.
            let arguments = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"];
            let listed = self.repository.run(&arguments).unwrap_or_default();
            listed.split_terminator('\0').map(str::to_owned).collect()
        });
        let name = format!("{}{}", self.repository.prefix, path.as_str());
        let inside = format!("{}/", name.trim_end_matches('/'));
        tracked.contains(&name)
            || tracked.range(inside.clone()..).next().is_some_and(|next| next.starts_with(&inside))
    }
}

fn is_in_local_layer(path: &ProjectPath) -> bool {
    let mut parts = path.as_str().split('/');
    let is_among_specs = parts
        .next()
        .is_some_and(|first| [Layout::Native, Layout::Legacy].iter().any(|layout| layout.folder() == first));
    is_among_specs && parts.next() == Some(LOCAL_FOLDER)
}

/// Returns the texts of the user's own ignore file and of `info/exclude`, without hostmap's lines.
pub(super) fn personal_rules(repository: &Repository) -> Vec<String> {
    let for_all_repositories = user_ignore_file(repository).and_then(|file| read_regular_file(&file));
    let for_this_clone = Exclusions::read(repository).contents_with(&BTreeSet::new());
    let files = [for_all_repositories.unwrap_or_default(), for_this_clone];
    files.iter().map(|bytes| String::from_utf8_lossy(bytes).into_owned()).collect()
}

/// Returns the ignore file that the user has for all repositories.
fn user_ignore_file(repository: &Repository) -> Option<PathBuf> {
    match repository.run(&["config", "--path", "core.excludesFile"]) {
        Ok(path) => Some(repository.top.join(path.trim_end())),
        Err(_) => ignore::gitignore::gitconfig_excludes_path(),
    }
}

/// Returns the text of a folder's ignore file, without the lines that hostmap keeps there for its outputs.
/// The block's exceptions stay, and so do its lines for personal files.
fn handwritten_rules(tree: &Tree, folder: &Path) -> Option<String> {
    let source = Source::new(ignored::FILE, ignored::read_text(tree, folder)?);
    let source = match block::without_legacy(&source) {
        Ok(Some(text)) => Source::new(ignored::FILE, text),
        _ => source,
    };
    let Ok(parts) = block::split(&source) else {
        return Some(source.text.to_string());
    };
    let lines = parts.block.unwrap_or_default().split_inclusive('\n');
    let personal: String = lines.filter(|line| names_personal_file(line)).collect();
    Some([parts.before, &personal, parts.after].concat())
}

fn names_personal_file(line: &str) -> bool {
    line.starts_with('!') || line.contains(".local.")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_is_private_if_someone_hides_it_and_git_does_not_track_it() {
        let folder = tempfile::tempdir().unwrap();
        std::process::Command::new("git").args(["init", "-q"]).arg(folder.path()).status().unwrap();
        let files = [
            (".gitignore", "*.env\nnotes/\n# hostmap:start\n/output\n/mine.local.md\n# hostmap:end\n"),
            (".git/info/exclude", "excluded\n# hostmap, personal to ./: ours\n/ours\n"),
            (".git/everywhere", "*.scratch\n"),
            ("tracked.env", ""),
        ];
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let tree = Tree::open(folder.path()).unwrap();
        let git = tree.git().unwrap();
        git.run(&["config", "core.excludesFile", ".git/everywhere"]).unwrap();
        git.run(&["add", "--force", "tracked.env"]).unwrap();
        for name in
            ["a.env", "notes/a/b", "excluded", "a/b.scratch", "mine.local.md", ".hostmap/local/rules/a.md"]
        {
            assert!(tree.is_private(&ProjectPath::from_static(name)), "{name}");
        }
        for name in ["tracked.env", "output", "ours", "plain"] {
            assert!(!tree.is_private(&ProjectPath::from_static(name)), "{name}");
        }
    }
}
