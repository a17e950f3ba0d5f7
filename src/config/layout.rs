//! Where a project is, and which tool's names its config and its folder of specs have.

use std::path::{Path, PathBuf};

use super::local;
use crate::finding::{Code, Finding};
use crate::path::ProjectPath;
use crate::tree::Tree;

pub const FILE: &str = "hostmap.yaml";
/// Holds the lock, the state and the project's own tables, whichever folder holds the specs.
pub const FOLDER: &str = ".hostmap";

const FILES: [(&str, Layout); 5] = [
    (FILE, Layout::Native),
    ("hostmap.yml", Layout::Native),
    ("agnostic-ai.yaml", Layout::Legacy),
    ("agnostic-ai.yml", Layout::Legacy),
    ("agnostic.config.yaml", Layout::Legacy),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Native,
    /// An agnostic-ai project, used in place.
    Legacy,
}

impl Layout {
    pub fn folder(self) -> &'static str {
        match self {
            Self::Native => FOLDER,
            Self::Legacy => ".agnostic-ai",
        }
    }

    /// Something inside the folder of specs.
    pub fn path(self, name: &str) -> ProjectPath {
        let folder = ProjectPath::fixed(self.folder());
        folder.join(name).unwrap_or(folder)
    }

    pub(super) fn instructions_file(self) -> &'static str {
        if self == Self::Native { "INSTRUCTIONS.md" } else { "AGNOSTIC_AI.md" }
    }

    pub fn instructions(self) -> ProjectPath {
        self.path(self.instructions_file())
    }
}

/// The nearest folder, from `start` upwards, that has a config.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    start
        .ancestors()
        .find(|folder| FILES.iter().any(|(name, _)| folder.join(name).is_file()))
        .map(Path::to_owned)
}

/// Whether a file at the root is a config, shared or local.
pub fn is_file_name(name: &str) -> bool {
    FILES.iter().map(|(file, _)| file).chain(&local::FILES).any(|file| *file == name)
}

/// Which tool's home a folder is, if anything in it tells.
pub fn layout_of_home(folder: &Path) -> Option<Layout> {
    let instructions = [Layout::Native, Layout::Legacy].map(|layout| (layout.instructions_file(), layout));
    FILES
        .into_iter()
        .chain(instructions)
        .find(|(name, _)| folder.join(name).is_file())
        .map(|(_, layout)| layout)
}

pub fn file_in(tree: &Tree) -> Option<(ProjectPath, Layout)> {
    FILES
        .into_iter()
        .map(|(name, layout)| (ProjectPath::fixed(name), layout))
        .find(|(path, _)| tree.exists(path))
}

pub fn no_project() -> Finding {
    Finding::error(Code::NoProject, format!("there is no `{FILE}` in this folder or above it"))
        .help("run `hostmap init`, or name the project's folder with `-C`")
}
