//! What a path should hold after a sync.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::entries::SettingsRank;
use super::text::GeneratedText;
use crate::base::SharedText;
use crate::base::path::ProjectPath;
use crate::base::value::Value;
use crate::format::Format;
use crate::model::{HostId, HostIds};
use crate::project::Project;
use crate::table::{Route, RouteCase};

/// A file, or hostmap's part of a file, as the specs say that it should be.
#[derive(Debug)]
pub(crate) struct Artifact {
    /// The file's path, with links resolved.
    pub path: ProjectPath,
    /// The hosts whose tables write it.
    pub hosts: HostIds,
    /// The routes that contributed to it.
    pub origins: SmallVec<[ArtifactOrigin; 1]>,
    /// Whether it must stay out of git, and so out of the lock.
    pub is_private: bool,
    /// Whether its spec was refused, so that whatever an earlier sync wrote stays.
    pub is_withheld: bool,
    /// Whether the host starts the file as a program.
    pub executable: bool,
    /// What the user must do in each host once this is written.
    pub notices: ThinVec<(HostId, SharedText)>,
    pub content: ArtifactContent,
}

impl Artifact {
    /// Returns the spec behind each of its parts. There are none if a table writes the file of its own accord.
    pub(crate) fn specs(&self) -> impl Iterator<Item = &ProjectPath> {
        self.origins.iter().filter_map(|origin| origin.spec.as_ref())
    }

    /// Returns whether a spec is behind one of its parts.
    pub(crate) fn is_from(&self, spec: &ProjectPath) -> bool {
        self.specs().any(|other| other == spec)
    }

    /// Returns whether any spec is behind it.
    pub(crate) fn has_spec(&self) -> bool {
        self.specs().next().is_some()
    }
}

/// The host, spec, route and case behind one part of an artifact.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArtifactOrigin {
    pub host: HostId,
    /// The spec's path, or `None` if the route runs without a spec.
    pub spec: Option<ProjectPath>,
    /// The position of the route in its table.
    pub route_index: usize,
    /// The position of the case in its route, if a case applied.
    pub case_index: Option<u16>,
    /// Whether the spec names the file under `native-files`.
    pub is_in_place: bool,
}

impl ArtifactOrigin {
    /// Looks up the route, and returns it with its name.
    pub(crate) fn route<'a>(&self, project: &'a Project) -> Option<(&'a String, &'a Route)> {
        let host = project.host(&self.host)?;
        host.table.routes.get_index(self.route_index)
    }

    /// Looks up the case in `route`, and returns it with its name.
    pub(crate) fn case<'a>(&self, route: &'a Route) -> Option<(&'a String, &'a RouteCase)> {
        route.cases.get_index(self.case_index?.into())
    }
}

/// What an artifact puts into its file.
#[derive(Debug, PartialEq)]
pub(crate) enum ArtifactContent {
    /// The whole text of the file. With `if_absent`, a file that someone else made there is kept.
    Text { text: GeneratedText, if_absent: bool },
    /// The bytes and mode of another file of the project.
    Copy(ProjectPath),
    /// hostmap's marked block in a text file.
    Block { text: Arc<str>, format: Format },
    /// hostmap's entries in a JSON, TOML or YAML file.
    Entries { entries: Vec<ArtifactEntry>, format: Format },
}

impl ArtifactContent {
    /// Returns the text of a whole file or of a block, or `None` for other content.
    pub(crate) fn text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Text { text, .. } => Some(text.to_text()),
            Self::Block { text, .. } => Some(Cow::Borrowed(text)),
            Self::Copy(_) | Self::Entries { .. } => None,
        }
    }
}

/// One value that hostmap owns in a JSON, TOML or YAML file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ArtifactEntry {
    /// The keys that lead to the value from the top of the file.
    pub keys: Vec<String>,
    /// This is set if the entry is an item of the list at `keys`, rather than the value there.
    pub list: Option<ListMembership>,
    pub value: Value,
    /// The hosts whose tables write it.
    pub hosts: Vec<HostId>,
    /// The spec's path, or `None` if the route runs without a spec.
    pub spec: Option<ProjectPath>,
    /// This is set for settings, which override each other where other entries would collide.
    pub settings_rank: Option<SettingsRank>,
    /// Whether its position among the keys beside it matters to the host.
    pub is_ordered: bool,
    /// Whether its strings must be spelled so that no part of them looks like a comment.
    pub escapes_slashes: bool,
    /// Whether it is only there because the host wants it in any such file, like `version: 1`.
    pub is_scaffold: bool,
    /// Whether its spec was refused, so that whatever an earlier sync wrote stays.
    pub is_withheld: bool,
}

/// How an entry is an item of a list that the user may add to as well.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListMembership {
    /// This is set if each item is a group, and hostmap owns the items of the list under this key of it.
    pub items_key: Option<String>,
    /// The keys that tell one item from another. If there are none, the whole item is compared.
    pub identity: Vec<String>,
}
