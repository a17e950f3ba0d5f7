//! Tables: all that hostmap knows of a host. `docs/table-language.md` describes the language.

mod catalog;
mod expression;
mod host;
mod route;
mod row;
mod templates;
mod words;

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::catalog::Catalog;
pub use self::expression::{Expression, Regex};
pub use self::host::Host;
pub use self::route::{Address, Body, Case, Entry, Form, Holds, Inert, Remark, Route, Shape, Unknown};
pub use self::row::{Converter, Row, Rows, Strangers};
pub use self::templates::Templates;
pub use self::words::Words;
use crate::pattern::Pattern;
use crate::spec::Kind;
use crate::value::Value;

/// The version of the language that this build reads.
pub const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct HostId(Arc<str>);

impl HostId {
    pub fn new(name: &str) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn join<'a>(hosts: impl IntoIterator<Item = &'a Self>, separator: &str) -> String {
        hosts.into_iter().map(Self::as_str).collect::<Vec<_>>().join(separator)
    }
}

impl From<String> for HostId {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl From<HostId> for String {
    fn from(host: HostId) -> Self {
        host.to_string()
    }
}

impl fmt::Display for HostId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A table after all its patches. The schema has rejected unknown keys by now.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case", default)]
pub struct Table {
    /// Paths whose presence shows that a project uses the host.
    pub detect: Vec<String>,
    /// Hosts whose `x-<host>` keys and models apply to this one too.
    pub answers_to: Vec<HostId>,
    pub outputs: IndexMap<String, Output>,
    pub words: IndexMap<String, Words>,
    pub phrases: IndexMap<Kind, Pattern>,
    pub models: Models,
    pub references: References,
    /// The host's variable for the project's folder in a hook command.
    pub project_variable: Option<String>,
    /// Every built-in tool, as a hook's matcher sees it.
    pub tools: Vec<String>,
    pub events: IndexMap<String, Event>,
    pub limits: IndexMap<String, Limit>,
    pub routes: IndexMap<String, Route>,
    pub retired: IndexMap<String, Retired>,
}

/// A key that users may set under `outputs.<host>`: a path, or an option with a `default`.
#[derive(Debug, Deserialize)]
pub struct Output {
    pub project: Option<Pattern>,
    pub default: Option<Value>,
    #[serde(default)]
    pub values: Vec<Value>,
}

#[derive(Debug, Default, Deserialize)]
pub struct Models {
    pub takes: Option<Regex>,
    /// Whether nothing but `takes` is valid. Otherwise only other vendors' names are dropped.
    #[serde(default)]
    pub closed: bool,
}

/// How the host spells a reference to an environment variable.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct References {
    pub plain: Option<Pattern>,
    pub with_default: Option<Pattern>,
    /// Other spellings that import understands.
    #[serde(default)]
    pub also: Vec<Pattern>,
    /// Literal text that the host would expand all the same.
    pub expands: Option<Regex>,
}

#[derive(Debug, Deserialize)]
pub struct Event {
    /// What the matcher is tested against. Without it, the event ignores matchers.
    pub matcher: Option<Subjects>,
    /// Whether the matcher is compared as plain text, not as a pattern.
    #[serde(default)]
    pub exact: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subjects {
    Tools,
    Any,
    #[serde(untagged)]
    Listed(Vec<String>),
}

#[derive(Debug, Deserialize)]
pub struct Limit {
    pub most: usize,
    pub unit: Unit,
    /// Whether all the files count together.
    #[serde(default)]
    pub shared: bool,
    pub effect: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Unit {
    Bytes,
    Characters,
    Tokens,
}

/// Where earlier releases put generated files that must now go.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Retired {
    /// A file, or a folder with all that is in it.
    pub path: Pattern,
    /// Fills `<name>` with the name of each spec of this kind.
    pub kind: Option<Kind>,
    /// A suffix under which the file stays.
    pub keep_as: Option<String>,
}
