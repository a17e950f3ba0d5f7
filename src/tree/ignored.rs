//! Answers whether git ignores a path, without running git.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Tree;
use crate::path::ProjectPath;

/// Only `.gitignore` files count, so that every clone gets the same answers.
pub struct Ignored<'a> {
    tree: &'a Tree,
    /// The root of the repository, which may lie above the project.
    top: &'a Path,
    rules: HashMap<PathBuf, Gitignore>,
    folders: HashMap<PathBuf, bool>,
}

impl<'a> Ignored<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let top = tree.repository().unwrap_or(tree.root());
        Self { tree, top, rules: HashMap::new(), folders: HashMap::new() }
    }

    pub fn file(&mut self, path: &ProjectPath) -> bool {
        self.test(&self.tree.absolute(path), false)
    }

    fn test(&mut self, path: &Path, is_folder: bool) -> bool {
        let top = self.top;
        let Some(parent) = path.parent().filter(|parent| parent.starts_with(top)) else { return false };
        let inside_ignored = self.folders.get(parent).copied().unwrap_or_else(|| self.test(parent, true));
        self.folders.insert(parent.to_owned(), inside_ignored);
        let mut folders = parent.ancestors().take_while(|folder| folder.starts_with(top));
        let nearest = folders.find_map(|folder| match self.rules_of(folder).matched(path, is_folder) {
            Match::None => None,
            verdict => Some(verdict.is_ignore()),
        });
        inside_ignored || nearest == Some(true)
    }

    fn rules_of(&mut self, folder: &Path) -> &Gitignore {
        self.rules.entry(folder.to_owned()).or_insert_with(|| {
            let mut builder = GitignoreBuilder::new(folder);
            let file = folder.join(".gitignore");
            if file.is_file() {
                builder.add(file);
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }
}
