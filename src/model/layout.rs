//! The names of a project's config and of its folder of specs.

use crate::base::path::ProjectPath;

/// The name of the config file that hostmap writes.
pub(crate) const FILE: &str = "hostmap.yaml";

/// The folder of the local layer, inside the folder of specs.
pub(crate) const LOCAL_FOLDER: &str = "local";
/// The folder that holds the lock, the state and the project's own tables, whichever folder holds the specs.
pub(crate) const FOLDER: &str = ".hostmap";

/// The names that a config may have, in order of precedence, each with the layout that it implies.
pub(crate) const FILES: [(&str, Layout); 5] = [
    (FILE, Layout::Native),
    ("hostmap.yml", Layout::Native),
    ("agnostic-ai.yaml", Layout::Legacy),
    ("agnostic-ai.yml", Layout::Legacy),
    ("agnostic.config.yaml", Layout::Legacy),
];

/// Which tool's names a project's config and its folder of specs have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layout {
    Native,
    /// An agnostic-ai project, used in place.
    Legacy,
}

impl Layout {
    /// Returns the name of the folder of specs.
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Native => FOLDER,
            Self::Legacy => ".agnostic-ai",
        }
    }

    /// Returns the path of something inside the folder of specs.
    pub(crate) fn path(self, name: &str) -> ProjectPath {
        let folder = ProjectPath::from_static(self.folder());
        folder.join(name).unwrap_or(folder)
    }

    /// Returns the name of the file that holds the instructions.
    pub(crate) fn instructions_file(self) -> &'static str {
        if self == Self::Native { "INSTRUCTIONS.md" } else { "AGNOSTIC_AI.md" }
    }

    /// Returns the path of the instructions.
    pub(crate) fn instructions(self) -> ProjectPath {
        self.path(self.instructions_file())
    }
}
