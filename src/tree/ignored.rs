//! Answers whether git ignores a path, without running git.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Tree;
use super::store::Node;
use crate::path::ProjectPath;

pub const FILE: &str = ".gitignore";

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

    /// Answers as if an ignore file held this text.
    pub fn assuming(mut self, file: &ProjectPath, text: &str) -> Self {
        if file.name() == FILE {
            let folder = self.tree.absolute(&file.parent());
            self.rules.insert(folder.clone(), rules(&folder, text));
        }
        self
    }

    pub fn file(&mut self, path: &ProjectPath) -> bool {
        self.test(&self.tree.absolute(path), false).is_ignore()
    }

    pub fn folder(&mut self, path: &ProjectPath) -> bool {
        self.test(&self.tree.absolute(path), true).is_ignore()
    }

    /// Whether a `!` line names the path, which no weaker ignore file can then hide.
    pub fn is_wanted(&mut self, path: &ProjectPath) -> bool {
        self.test(&self.tree.absolute(path), false).is_whitelist()
    }

    fn test(&mut self, path: &Path, is_folder: bool) -> Match<()> {
        let top = self.top;
        let Some(parent) = path.parent().filter(|parent| parent.starts_with(top)) else { return Match::None };
        let inside_ignored =
            self.folders.get(parent).copied().unwrap_or_else(|| self.test(parent, true).is_ignore());
        self.folders.insert(parent.to_owned(), inside_ignored);
        if inside_ignored {
            return Match::Ignore(());
        }
        let folders = parent.ancestors().take_while(|folder| folder.starts_with(top));
        let mut verdicts = folders.map(|folder| self.rules_of(folder).matched(path, is_folder).map(drop));
        verdicts.find(|verdict| !verdict.is_none()).unwrap_or(Match::None)
    }

    fn rules_of(&mut self, folder: &Path) -> &Gitignore {
        self.rules.entry(folder.to_owned()).or_insert_with(|| {
            let (store, file) = (&self.tree.store, folder.join(FILE));
            let is_file = store.stat(&file).is_ok_and(|stat| stat.node == Node::File);
            let bytes = is_file.then(|| store.read(&file).ok()).flatten().unwrap_or_default();
            rules(folder, &String::from_utf8_lossy(&bytes))
        })
    }
}

/// The rules of an ignore file in `folder`. Like git, this passes over a line that is no pattern.
pub fn rules(folder: &Path, text: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in text.trim_start_matches('\u{feff}').lines() {
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
