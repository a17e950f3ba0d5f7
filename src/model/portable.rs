//! The portable vocabulary, from `mappings/portable.yaml`.

use indexmap::IndexMap;
use once_cell::sync::Lazy;
use serde::Deserialize;

use crate::base::pattern::Pattern;
use crate::base::value::{FastIndexMap, Value};
use crate::base::{Regex, embedded};
use crate::model::Kind;
use crate::model::finding::Level;
use crate::model::protocol::HookProtocol;

/// The portable vocabulary. Its file is part of the binary, and a test proves that it loads.
pub(crate) static PORTABLE: Lazy<Portable> = Lazy::new(|| load().unwrap_or_default());

/// The keys of `mappings/portable.yaml`, whose comments describe each of them.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Portable {
    kinds: FastIndexMap<Kind, FastIndexMap<String, PortableField>>,
    kind_names: FastIndexMap<Kind, KindNames>,
    pub native_glob_keys: Vec<String>,
    pub wiring_keys: Vec<String>,
    command_tools: Vec<String>,
    path_tools: Vec<String>,
    pub edit_tool: String,
    pub read_tool: String,
    prose_keys: Vec<String>,
    pub common_keys: Vec<String>,
    pub mistaken_keys: IndexMap<String, String>,
    restricting_keys: Vec<String>,
    text_keys: Vec<String>,
    command_keys: Vec<String>,
    number_keys: Option<Regex>,
    pub tools: Vec<String>,
    pub broader_tools: IndexMap<String, String>,
    pub guarded_tools: IndexMap<String, Vec<String>>,
    pub searching_tools: Vec<String>,
    pub writing_tools: Vec<String>,
    pub capabilities: IndexMap<Pattern, Vec<Pattern>>,
    pub events: IndexMap<String, Vec<String>>,
    pub matchers: IndexMap<String, Vec<String>>,
    pub other_events: Vec<String>,
    pub vendor_models: Option<Regex>,
    pub variables: IndexMap<String, String>,
    pub editor_variables: IndexMap<String, Option<String>>,
    pub run_variables: Vec<String>,
    pub phrases: IndexMap<Kind, Pattern>,
    pub project_variable: String,
    pub project_fallback: String,
    pub script_folders: Vec<String>,
    pub script_companions: IndexMap<String, Vec<String>>,
    pub protocol: HookProtocol,
    pub harmless: Harmless,
    pub host_agents: Vec<String>,
    pub default_targets: Vec<String>,
    pub legacy_targets: Vec<String>,
}

/// What a pack may hold without approval.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct Harmless {
    pub fields: IndexMap<Kind, Vec<String>>,
    pub labels: Vec<String>,
    pub native_keys: Vec<String>,
    pub values: IndexMap<String, Regex>,
    pub separable: Vec<String>,
    pub after_exclamation_mark: String,
    pub asset_folders: Vec<String>,
    pub asset_extensions: Vec<String>,
    pub asset_names: Vec<String>,
}

/// What a kind of spec is called on disk and in messages.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KindNames {
    pub folder: String,
    pub plural: String,
    /// Other names that people give the folder.
    #[serde(default, rename = "mistaken-as")]
    pub mistaken_as: Vec<String>,
}

/// What is known of one portable field, whatever the host.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct PortableField {
    pub shape: Option<FieldShape>,
    /// How grave it is when a host has no place for the field.
    #[serde(default)]
    pub loss: LossLevel,
    /// What the user would notice then.
    pub effect: Option<String>,
    /// Whether the loss gives more access than the spec grants.
    #[serde(default)]
    pub widens: bool,
    /// A value whose loss is no loss.
    pub default: Option<Value>,
    /// Other spellings of the key.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Keys that people write when they mean this one, and that are not accepted for it.
    #[serde(default)]
    pub mistaken_as: Vec<String>,
    /// Whether the field lists the only things allowed, so that leaving it out allows all.
    #[serde(default)]
    pub allows_only: bool,
}

/// How loose spellings of a field's value are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FieldShape {
    Text,
    Flag,
    Number,
    /// A list, where a scalar is a list of one.
    List,
    /// A list or map whose scalars are all text.
    Texts,
    Globs,
    Tools,
    Capabilities,
}

/// How grave it is that a field does not reach a host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LossLevel {
    /// The field documents the spec, or has no effect in this case anyway.
    None,
    Note,
    #[default]
    Warning,
    Refusal,
}

impl LossLevel {
    /// Returns the level of the finding that reports the loss, if it needs one.
    pub(crate) fn level(self) -> Option<Level> {
        match self {
            Self::None => None,
            Self::Note => Some(Level::Note),
            Self::Warning => Some(Level::Warning),
            Self::Refusal => Some(Level::Refusal),
        }
    }
}

fn load() -> Result<Portable, String> {
    serde_json::from_str(embedded::table_json("portable").unwrap_or_default())
        .map_err(|error| error.to_string())
}

/// Returns the portable word that lists a native name.
fn word_for<'a>(words: &'a IndexMap<String, Vec<String>>, native: &str) -> Option<&'a str> {
    words.iter().find(|(_, names)| names.iter().any(|name| name == native)).map(|(word, _)| word.as_str())
}

impl Portable {
    /// Returns the names of a kind. A test proves that every kind has them.
    pub(crate) fn kind_names(&self, kind: Kind) -> Option<&KindNames> {
        self.kind_names.get(&kind)
    }

    /// Returns whether a tool's argument in a permission rule is a shell command.
    pub(crate) fn takes_command(&self, tool: &str) -> bool {
        self.command_tools.iter().any(|known| known == tool)
    }

    /// Returns whether a tool's argument in a permission rule is a path.
    pub(crate) fn takes_path(&self, tool: &str) -> bool {
        self.path_tools.iter().any(|known| known == tool)
    }

    /// Returns the portable fields of a kind, each with its key.
    pub(crate) fn fields(&self, kind: Kind) -> impl Iterator<Item = (&str, &PortableField)> {
        self.kinds.get(&kind).into_iter().flatten().map(|(key, field)| (key.as_str(), field))
    }

    /// Returns a portable field by the usual spelling of its key.
    pub(crate) fn field(&self, kind: Kind, key: &str) -> Option<&PortableField> {
        self.kinds.get(&kind)?.get(key)
    }

    /// Returns the usual spelling of a key.
    pub(crate) fn canonical<'a>(&'a self, kind: Kind, key: &'a str) -> &'a str {
        for (usual, field) in self.fields(kind) {
            if field.aliases.iter().any(|alias| alias == key) {
                return usual;
            }
        }
        key
    }

    /// Returns the portable event that a native one suggests.
    pub(crate) fn event_for(&self, native: &str) -> Option<&str> {
        word_for(&self.events, native)
    }

    /// Returns the portable group of the first tool that a native matcher names.
    pub(crate) fn matcher_for(&self, matcher: &str) -> Option<&str> {
        matcher
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .find_map(|tool| word_for(&self.matchers, tool))
    }

    /// Returns whether a word is a capability that no tool stands for.
    pub(crate) fn is_capability_without_tool(&self, word: &str) -> bool {
        self.capabilities.iter().any(|(form, tools)| tools.is_empty() && form.bind_any(word).is_some())
    }

    /// Returns whether a key's unquoted value is taken as it stands, even where that is not valid YAML.
    pub(crate) fn is_prose(&self, key: &str) -> bool {
        self.prose_keys.iter().any(|prose| prose == key)
    }

    /// Returns whether a key takes something away, so that losing it would allow more.
    pub(crate) fn is_restricting(&self, key: &str) -> bool {
        self.restricting_keys.iter().any(|known| known == key)
    }

    /// Returns whether every scalar under a key is text, whatever it looks like.
    pub(crate) fn holds_only_text(&self, key: &str) -> bool {
        self.text_keys.iter().any(|known| known == key)
    }

    /// Returns whether a key holds a shell command, or a list of them.
    pub(crate) fn holds_command(&self, key: &str) -> bool {
        self.command_keys.iter().any(|known| known == key)
    }

    /// Returns whether the name of a key, which may be a host's own, says that it holds a number.
    pub(crate) fn holds_number(&self, key: &str) -> bool {
        self.number_keys.as_ref().is_some_and(|names| names.is_match(key))
    }

    /// Returns whether some kind of spec takes a top-level key.
    pub(crate) fn is_known_key(&self, key: &str) -> bool {
        key.starts_with("x-") || self.known_keys().any(|known| known == key)
    }

    /// Works like [`Self::is_known_key`], but ignores case.
    pub(crate) fn is_known_key_in_any_case(&self, key: &str) -> bool {
        key.starts_with("x-") || self.known_keys().any(|known| known.eq_ignore_ascii_case(key))
    }

    fn known_keys(&self) -> impl Iterator<Item = &String> {
        let fields = self.kinds.values().flatten();
        let field_keys = fields.flat_map(|(key, field)| field.aliases.iter().chain([key]));
        field_keys.chain(&self.common_keys).chain(&self.native_glob_keys).chain(&self.restricting_keys)
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn every_kind_has_a_folder_and_a_plural() {
        for kind in Kind::iter() {
            assert!(!kind.folder().is_empty() && !kind.plural().is_empty(), "{kind}");
        }
    }

    #[test]
    fn every_field_is_in_the_schema_of_its_kind() {
        let portable = load().unwrap();
        for kind in Kind::iter() {
            let text = embedded::text(&embedded::SCHEMAS, &format!("{kind}.schema.json")).unwrap();
            let schema: Value = serde_json::from_str(text).unwrap();
            for (key, field) in portable.fields(kind) {
                for key in field.aliases.iter().map(String::as_str).chain([key]) {
                    let nested =
                        field.aliases.iter().find(|alias| alias.contains('.')).map_or(key, String::as_str);
                    assert!(
                        schema
                            .pointer(&format!("/properties/{}", nested.replace('.', "/properties/")))
                            .is_some(),
                        "{kind}.{key}"
                    );
                }
            }
        }
    }
}
