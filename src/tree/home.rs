//! The user scope as a tree. A path's first part says where it starts: `$HOME/.x`, `$SOME_ROOT/x`, or the
//! folder of specs. Links are the user's own, and are followed wherever they lead.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::below_root;
use crate::base::fs::canonicalize;
use crate::base::path::{PathError, ProjectPath};
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::{Layout, layout};

/// The first part of a path that starts in the user's home folder.
pub(crate) const HOME: &str = "$HOME";

/// The folders that make up the user scope.
#[derive(Clone)]
pub(crate) struct Home {
    pub layout: Layout,
    /// The folder with the config and the specs. It need not exist.
    pub specs: PathBuf,
    /// The folder with the state and the tables. It is `specs` too, unless that is the legacy tool's.
    state: PathBuf,
    /// The folder behind each environment variable, by the variable's name with its `$`.
    roots: HashMap<String, PathBuf>,
}

/// Returns where a path leads once links are followed, as far as it exists.
pub(crate) fn follow(path: &Path) -> PathBuf {
    follow_at_most(path, super::links::MAX_LINKS)
}

fn follow_at_most(path: &Path, links: usize) -> PathBuf {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return canonicalize(path).unwrap_or_else(|_| path.to_owned());
    };
    let folder = canonicalize(parent).unwrap_or_else(|_| follow_at_most(parent, links));
    match fs::read_link(folder.join(name)) {
        Ok(target) if links > 0 => follow_at_most(&folder.join(target), links - 1),
        _ => folder.join(name),
    }
}

/// Returns whether a folder holds anything but the state, tables and templates.
fn has_specs(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else {
        return false;
    };
    entries
        .flatten()
        .any(|entry| !matches!(entry.file_name().to_str(), Some(".state" | "mappings" | "templates")))
}

/// Returns the path that each environment variable would name, by the variable's name with a `$`.
fn roots_from_environment(home: &Path) -> HashMap<String, PathBuf> {
    let mut roots = HashMap::new();
    for (name, value) in env::vars_os() {
        let mut path = PathBuf::from(value);
        if let Ok(rest) = path.strip_prefix("~") {
            path = home.join(rest);
        }
        if let (Some(name), Ok(path)) = (name.to_str(), std::path::absolute(path)) {
            roots.insert(format!("${name}"), path);
        }
    }
    roots.insert(HOME.to_owned(), home.to_owned());
    roots
}

/// Returns the folder that a variable names, or else the layout's usual folder in `home`.
fn folder_of_specs(named: Option<&PathBuf>, home: &Path, layout: Layout) -> PathBuf {
    match named {
        Some(folder) => follow(folder),
        None => follow(&home.join(layout.folder())),
    }
}

/// Returns the layout of a folder of the user's own specs, if its config or its instructions tell.
fn layout_of_home(folder: &Path) -> Option<Layout> {
    for (name, layout) in layout::FILES {
        if folder.join(name).is_file() {
            return Some(layout);
        }
    }
    [Layout::Native, Layout::Legacy]
        .into_iter()
        .find(|layout| folder.join(layout.instructions_file()).is_file())
}

impl Home {
    /// Finds the user's specs: hostmap's own folder, unless that has none and the legacy tool's folder exists.
    pub(crate) fn find() -> Fallible<Self> {
        let Some(home) = env::home_dir().filter(|home| home.is_absolute()) else {
            let finding = Finding::error(Code::NoProject, "there is no home folder");
            return Err(finding.help("set `HOME` to its full path").into());
        };
        let roots = roots_from_environment(&home);
        let native = folder_of_specs(roots.get("$HOSTMAP_HOME"), &home, Layout::Native);
        let legacy = folder_of_specs(roots.get("$AGNOSTIC_AI_HOME"), &home, Layout::Legacy);
        let uses_native = roots.contains_key("$HOSTMAP_HOME") || has_specs(&native) || !legacy.is_dir();
        let (specs, usual_layout) =
            if uses_native { (native.clone(), Layout::Native) } else { (legacy, Layout::Legacy) };
        let layout = layout_of_home(&specs).unwrap_or(usual_layout);
        Ok(Self { layout, specs, state: native, roots })
    }

    /// Returns whether a folder, given without links, is one that the user's own specs are read from.
    pub(crate) fn holds_specs(folder: &Path) -> bool {
        let home = env::home_dir();
        let roots = roots_from_environment(home.as_deref().unwrap_or(Path::new("~")));
        let mut candidates = Vec::new();
        for (variable, layout) in [("$HOSTMAP_HOME", Layout::Native), ("$AGNOSTIC_AI_HOME", Layout::Legacy)] {
            candidates.extend(roots.get(variable).cloned());
            candidates.extend(home.as_ref().map(|home| home.join(layout.folder())));
        }
        candidates.iter().any(|candidate| canonicalize(candidate).is_ok_and(|real| real == folder))
    }

    /// Returns the folder that the first part of a path stands for.
    pub(crate) fn root(&self, first: &str) -> Option<&Path> {
        match first {
            _ if first == self.layout.folder() => Some(&self.specs),
            layout::FOLDER => Some(&self.state),
            _ => self.roots.get(first).map(PathBuf::as_path),
        }
    }

    /// Returns where a path of the user scope lies on disk.
    pub(crate) fn absolute(&self, path: &ProjectPath) -> PathBuf {
        let (first, rest) = path.as_str().split_once('/').unwrap_or((path.as_str(), ""));
        match self.root(first) {
            Some(root) if rest.is_empty() => root.to_owned(),
            Some(root) => below_root(root, &[rest]),
            None => below_root(&self.specs, &[path.as_str()]),
        }
    }

    /// Returns the path in the user scope of a file on disk, starting at the `preferred` root if it lies there.
    ///
    /// The folder of specs is tried first, so that a link cannot pass a spec off as an output.
    pub(crate) fn locate(&self, real: &Path, preferred: &str) -> Result<ProjectPath, PathError> {
        for first in [self.layout.folder(), layout::FOLDER, preferred, HOME] {
            if let Some(root) = self.root(first)
                && let Ok(rest) = real.strip_prefix(follow(root))
            {
                return ProjectPath::new(first)?.join(rest.to_str().ok_or(PathError::Unprintable)?);
            }
        }
        Err(PathError::Outside)
    }

    /// Returns where a path leads once links are followed. One that leads out of every root keeps its name.
    pub(crate) fn resolve(&self, path: &ProjectPath) -> Result<ProjectPath, PathError> {
        match self.locate(&follow(&self.absolute(path)), path.first_part()) {
            Err(PathError::Outside) => Ok(path.clone()),
            other => other,
        }
    }
}
