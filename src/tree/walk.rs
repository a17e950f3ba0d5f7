//! Finds every file of a project that git would see, and the folders that hold specs or other projects.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::list::child_path;
use super::store::Node;
use super::{Tree, git, ignored};
use crate::base::path::ProjectPath;
use crate::model::layout;

/// The files that git sees in a project, and the folders at which the search for them stopped.
#[derive(Default)]
pub(crate) struct WalkedProject {
    pub files: Vec<ProjectPath>,
    /// The submodules, and the other repositories and projects.
    pub other_projects: Vec<ProjectPath>,
    /// The folders of installed packages that git does not ignore.
    pub package_folders: Vec<ProjectPath>,
}

/// The folders below a project's root that hostmap has a part in.
#[derive(Default)]
pub(crate) struct FoundFolders {
    /// Those that have a `.hostmap`, and no config.
    pub with_specs: Vec<ProjectPath>,
    /// Those that have a config. The search does not enter them.
    pub projects: Vec<ProjectPath>,
    /// Those that cannot be read, and so may be either.
    pub unreadable: Vec<ProjectPath>,
}

impl Tree {
    /// Returns every file that git does not ignore, outside other projects, other repositories and installed packages.
    ///
    /// A link counts as a file, and is not followed. The user scope has no such files.
    pub(crate) fn walk(&self) -> Vec<ProjectPath> {
        self.walk_project().files
    }

    /// Returns the same files as [`Self::walk`], and the folders that it does not enter.
    pub(crate) fn walk_project(&self) -> WalkedProject {
        if self.home.is_some() {
            return WalkedProject::default();
        }
        let mut walk =
            Walk { tree: self, rules: self.ignore_rules_from_above(), found: WalkedProject::default() };
        walk.visit(&ProjectPath::root(), &self.root);
        walk.found
    }

    /// Searches the folders down to `depth`, but no hidden or ignored ones, no links and no other repositories.
    pub(crate) fn search_folders(&self, depth: usize) -> FoundFolders {
        if self.home.is_some() {
            return FoundFolders::default();
        }
        let mut search =
            Walk { tree: self, rules: self.ignore_rules_from_above(), found: FoundFolders::default() };
        search.search(&ProjectPath::root(), &self.root, depth);
        search.found
    }

    /// Returns the ignore files that hold in the root without lying in it, the weakest first.
    fn ignore_rules_from_above(&self) -> Vec<Arc<Gitignore>> {
        let mut rules = Vec::new();
        if let Some(repository) = self.git()
            && let Some(bytes) = git::read_regular_file(&repository.exclude_file())
        {
            rules.push(Arc::new(ignored::rules(&repository.top, &String::from_utf8_lossy(&bytes))));
        }
        for folder in ignored::folders_above_root(self) {
            rules.extend(ignored::read_rules(self, folder));
        }
        rules
    }
}

struct Walk<'a, Found> {
    tree: &'a Tree,
    /// The ignore files that hold in the folder being visited, the weakest first.
    rules: Vec<Arc<Gitignore>>,
    found: Found,
}

impl Walk<'_, FoundFolders> {
    fn search(&mut self, folder: &ProjectPath, on_disk: &Path, depth: usize) {
        let Ok(mut entries) = self.tree.store.children(on_disk) else {
            return self.found.unreadable.push(folder.clone());
        };
        if !folder.is_root() && !self.note_contents(folder, &entries) {
            return;
        }
        let has_ignore_file = has_entry(&entries, ignored::FILE);
        entries.retain(|(name, node)| {
            *node == Node::Folder && !name.as_encoded_bytes().starts_with(b".") && name != "node_modules"
        });
        if depth == 0 || entries.is_empty() {
            return;
        }
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));

        let inherited = self.rules.len();
        if has_ignore_file {
            self.rules.extend(ignored::read_rules(self.tree, on_disk));
        }
        for (name, _) in entries {
            let child = on_disk.join(&name);
            if let Ok(path) = child_path(folder, &name)
                && !ignored::innermost_match(&self.rules, &child, true).is_ignore()
            {
                self.search(&path, &child, depth - 1);
            }
        }
        self.rules.truncate(inherited);
    }

    /// Records a folder by what is in it, and returns whether it is part of this project.
    fn note_contents(&mut self, folder: &ProjectPath, entries: &[(OsString, Node)]) -> bool {
        if has_entry(entries, ".git") {
            return false;
        }
        if has_config(entries) {
            self.found.projects.push(folder.clone());
            return false;
        }
        if has_entry(entries, layout::FOLDER) {
            self.found.with_specs.push(folder.clone());
        }
        true
    }
}

fn has_config(entries: &[(OsString, Node)]) -> bool {
    layout::FILES.iter().any(|(name, _)| has_entry(entries, name))
}

fn has_entry(entries: &[(OsString, Node)], name: &str) -> bool {
    entries.iter().any(|(entry, _)| entry == name)
}

impl Walk<'_, WalkedProject> {
    fn visit(&mut self, folder: &ProjectPath, on_disk: &Path) {
        let mut entries = self.tree.store.children(on_disk).unwrap_or_default();
        let is_other_project = has_entry(&entries, ".git") || has_config(&entries);
        if is_other_project && !folder.is_root() {
            self.found.other_projects.push(folder.clone());
            return;
        }
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));

        let inherited = self.rules.len();
        self.rules.extend(ignored::read_rules(self.tree, on_disk));
        for (name, node) in entries {
            let Ok(path) = child_path(folder, &name) else {
                continue;
            };
            let is_folder = node == Node::Folder;
            let child = on_disk.join(&name);
            if ignored::innermost_match(&self.rules, &child, is_folder).is_ignore() {
                continue;
            }
            if !is_folder {
                self.found.files.push(path);
            } else if name == "node_modules" {
                self.found.package_folders.push(path);
            } else {
                self.visit(&path, &child);
            }
        }
        self.rules.truncate(inherited);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn it_skips_what_git_ignores_and_what_is_not_the_projects() {
        let repository = tempfile::tempdir().unwrap();
        let files = [
            (".git/info/exclude", "excluded\nwanted\n"),
            (".gitignore", "*.log\n/app/\n"),
            ("app/.gitignore", "build/\n!wanted\n"),
            ("app/a/.gitignore", "!kept.log\n"),
            ("app/a/kept.log", ""),
            ("app/b/kept.log", ""),
            ("app/build/x", ""),
            ("app/excluded", ""),
            ("app/hostmap.yaml", ""),
            ("app/inner/hostmap.yaml", ""),
            ("app/node_modules/x", ""),
            ("app/submodule/.git", ""),
            ("app/submodule/x", ""),
            ("app/wanted", ""),
        ];
        for (name, text) in files {
            let path = repository.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let found = Tree::open(&repository.path().join("app")).unwrap().walk();
        let found: Vec<&str> = found.iter().map(ProjectPath::as_str).collect();
        assert_eq!(found, [".gitignore", "a/.gitignore", "a/kept.log", "hostmap.yaml", "wanted"]);
    }
}
