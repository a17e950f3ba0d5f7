//! What a host gives to a hook and takes from it, as far as that differs from the portable protocol.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};

use super::{Expression, trust};
use crate::base::embedded;
use crate::base::pattern::Pattern;
use crate::base::value::{self, Map, Value};
use crate::model::HostId;
use crate::model::portable::PORTABLE;

/// The key of `answers` whose forms hold for every event.
const ANY_EVENT: &str = "any";

/// A table's `dialect`. Its events and tools have the names that the portable protocol gives them.
#[derive(Debug, Default, Deserialize)]
// With `remote`, the derived code becomes an inherent function, which the trait's method calls.
#[serde(remote = "Self", rename_all = "kebab-case", default)]
pub(crate) struct Dialect {
    /// Whether the host's own dialect is the portable protocol.
    pub portable: bool,
    /// The other hosts that run this host's entries, in the order in which their `seen` is tried.
    pub callers: Vec<HostId>,
    /// Tells this host's input from that of the host whose entry it runs.
    pub seen: Option<Expression>,
    /// The commands that start a launcher, with `<launcher>` for its path.
    pub start: IndexMap<StartSystem, Pattern>,
    /// The native name of each event, for a table without the word list `events`.
    pub events: IndexMap<String, String>,
    /// The keys of the portable input that the host spells differently.
    pub input: IndexMap<String, Expression>,
    /// Holds for an input that the portable protocol has no event for.
    pub skip: Option<Expression>,
    /// The built-in tools, by their native names.
    pub tools: IndexMap<String, DialectTool>,
    /// The native name of an MCP tool, with `<server>` and `<tool>`.
    pub mcp: Option<Pattern>,
    /// Whether that name has an underscore for each hyphen in the names of the server and the tool.
    pub mcp_underscores: bool,
    /// The forms of the answers that the host obeys, for each event.
    answers: IndexMap<String, IndexMap<AnswerKind, Map>>,
    /// The host's input for `hook test`, where that is not the portable one.
    pub sample: Option<Map>,
    /// The keys that this was read from.
    #[serde(skip)]
    pub keys: Value,
}

impl<'de> Deserialize<'de> for Dialect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let keys = Value::deserialize(deserializer)?;
        let dialect = Self::deserialize(&keys).map_err(serde::de::Error::custom)?;
        Ok(Self { keys, ..dialect })
    }
}

/// The keys of a built-in table that lead to its dialect.
#[derive(Deserialize)]
struct DialectSource {
    dialect: Option<Value>,
    extends: Option<String>,
}

impl Dialect {
    /// Returns the dialect of a built-in table. Its expressions skip the jail, which would double the cost of a hook.
    pub(crate) fn built_in(host: &str) -> Option<Self> {
        let mut dialect: Self = serde_json::from_value(Self::built_in_keys(host)?).ok()?;
        trust::trust_dialect(&mut dialect);
        Some(dialect)
    }

    /// Returns the keys of a built-in table's dialect, or of its parent's, without loading the table.
    pub(crate) fn built_in_keys(host: &str) -> Option<Value> {
        let source: DialectSource = serde_json::from_str(embedded::table_json(host)?).ok()?;
        source.dialect.or_else(|| Self::built_in_keys(&source.extends?))
    }

    /// Returns the form of an answer, or `None` if the host does not obey it on that event.
    pub(crate) fn answer(&self, event: &str, kind: AnswerKind) -> Option<&Map> {
        [event, ANY_EVENT].into_iter().find_map(|key| self.answers.get(key)?.get(&kind))
    }
}

/// The systems for which a host's entry has a command of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StartSystem {
    /// Every system for which there is no other command.
    Command,
    Windows,
}

/// The things that a hook can tell a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum AnswerKind {
    /// What every answer starts from.
    Nothing,
    /// Refuses the call or the prompt, objects to a result, or keeps the agent from stopping.
    Block,
    Ask,
    Allow,
    /// Replaces the tool's input.
    Rewrite,
    /// Adds text for the model.
    Context,
    /// Ends the turn.
    Halt,
    /// Shows text to the user.
    Message,
}

/// How the input of one native tool becomes that of portable ones.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct DialectTool {
    /// The portable tool, or a list of those that it stands for.
    #[serde(rename = "as")]
    portable: Value,
    /// The native key behind each portable key, or a list of keys to try.
    pub keys: Map,
    /// The native key that names the folder in which the call runs.
    pub folder: Option<String>,
    /// The native key of a list, each of whose items is a call of its own.
    pub each: Option<String>,
    /// The native key of a patch. An input that is one text is the patch itself.
    pub patch: Option<String>,
}

impl DialectTool {
    /// Returns the portable tools that this one stands for, the likeliest first.
    pub(crate) fn portable_names(&self) -> Vec<String> {
        let mut names = value::strings(Some(&self.portable));
        if self.patch.is_some() {
            names.extend([PORTABLE.edit_tool.clone(), PORTABLE.protocol.write_tool.clone()]);
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // A test program cannot act as the jail, so this passes only if each condition runs in this process.
    #[test]
    fn a_built_in_dialect_knows_its_caller_without_the_jail() {
        let dialects = embedded::TABLES.iter().filter_map(|(host, ..)| Dialect::built_in(host));
        let conditions: Vec<Expression> = dialects.filter_map(|dialect| dialect.seen).collect();
        assert!(!conditions.is_empty());
        for condition in conditions {
            assert_eq!(condition.holds(|_| None), Ok(false), "{}", condition.text);
        }
    }
}
