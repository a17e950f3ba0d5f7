//! What a path should hold.

use super::entries::Layer;
use crate::format::Format;
use crate::path::ProjectPath;
use crate::table::HostId;
use crate::value::Value;

#[derive(Debug)]
pub struct Artifact {
    /// With links resolved.
    pub path: ProjectPath,
    pub hosts: Vec<HostId>,
    /// The specs behind it. A table may write a file of its own accord.
    pub specs: Vec<ProjectPath>,
    /// Its spec was refused, so whatever an earlier sync wrote stays.
    pub held: bool,
    pub executable: bool,
    /// What the user must do in a host once this is written.
    pub notices: Vec<(HostId, String)>,
    pub content: Content,
}

#[derive(Debug, PartialEq)]
pub enum Content {
    Text {
        text: String,
        if_absent: bool,
    },
    /// The bytes and mode of another file of the project.
    Copy(ProjectPath),
    /// Our part of a text file.
    Block {
        text: String,
        format: Format,
    },
    /// Our parts of a structured file.
    Entries {
        entries: Vec<Entry>,
        format: Format,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub keys: Vec<String>,
    /// Set if the entry is an item of the list at `keys`, not the value there.
    pub list: Option<List>,
    pub value: Value,
    pub hosts: Vec<HostId>,
    pub spec: Option<ProjectPath>,
    /// Set for settings, which override each other where other entries would collide.
    pub layer: Option<Layer>,
    /// Whether its place among the keys beside it is meaning.
    pub is_ordered: bool,
    /// Whether it is only there because the host wants it in any such file.
    pub is_scaffold: bool,
    pub held: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// Set if each item is a group, and we own the items of the list under this key of it.
    pub items: Option<String>,
    pub identity: Vec<String>,
}
