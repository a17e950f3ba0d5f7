//! Finds a project's root and its config file.

use std::path::{Path, PathBuf};

use super::local;
use crate::base::path::ProjectPath;
use crate::model::finding::{Code, Finding};
use crate::model::layout::{FILE, FILES, Layout};
use crate::tree::Tree;

/// Returns the nearest folder, from `start` upwards, that has a config.
pub(crate) fn find_root(start: &Path) -> Option<PathBuf> {
    start
        .ancestors()
        .find(|folder| FILES.iter().any(|(name, _)| folder.join(name).is_file()))
        .map(Path::to_owned)
}

/// Returns the names that a config may have, shared or local.
pub(crate) fn file_names() -> impl Iterator<Item = &'static str> {
    FILES.into_iter().map(|(file, _)| file).chain(local::FILES)
}

/// Returns whether a file of this name at the root is a config, shared or local.
pub(crate) fn is_file_name(name: &str) -> bool {
    file_names().any(|file| file == name)
}

/// Returns the path of a project's shared config, and the layout that its name implies.
pub(crate) fn find_file(tree: &Tree) -> Option<(ProjectPath, Layout)> {
    FILES
        .into_iter()
        .map(|(name, layout)| (ProjectPath::from_static(name), layout))
        .find(|(path, _)| tree.exists(path))
}

/// Returns the error for a command that needs a project and finds none.
pub(crate) fn no_project() -> Finding {
    Finding::error(Code::NoProject, format!("there is no `{FILE}` in this folder or above it"))
        .help("run `hostmap adopt` if a host has files here, and otherwise `hostmap init`; or name the project's folder with `-C`")
}
