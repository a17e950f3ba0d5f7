//! Suggests the keys and the names that can be written at a place.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexMap;

use super::shape::FileShape;
use super::vocabulary::{Vocabulary, vocabulary_in_body};
use super::{Document, Role};
use crate::base::text::printable;
use crate::base::value::{self, Map};
use crate::config;
use crate::format::caret::{Caret, Slot};
use crate::model::Kind;
use crate::model::portable::PORTABLE;
use crate::spec::references;
use crate::table::Table;
use crate::translate::VARIABLE_OPENER;

/// What can be written in the place of a word.
pub(crate) struct Completions {
    /// The range of that word, which may be empty. The editor chooses the suggestions that fit it.
    pub word: Range<usize>,
    pub suggestions: Vec<Suggestion>,
}

/// One key or name that can be written.
pub(crate) struct Suggestion {
    pub name: String,
    /// The text to write, which for a new key has the colon too.
    pub text: String,
    pub is_key: bool,
    /// A line on what it is, which may be empty.
    pub description: String,
}

/// Names, each with its description.
type Names = IndexMap<String, String>;

/// Returns what can be written at an offset.
pub(crate) fn complete(document: &Document, offset: usize) -> Option<Completions> {
    if document.is_in_body(offset) {
        let (vocabulary, word) = vocabulary_in_body(&document.source.text, offset)?;
        return Some(Completions { word, suggestions: as_values(list_names(document, vocabulary)) });
    }
    let Caret { keys, slot, word } = document.caret_at(offset)?;
    let path: Vec<&str> = keys.iter().map(String::as_str).collect();
    let shape = FileShape::of(document.role);
    let mut suggestions = Vec::new();
    if slot != Slot::Key {
        let mut names = undescribed(shape.values(&path));
        if let Some(vocabulary) = Vocabulary::of_values(document.role, &path) {
            names.extend(list_names(document, vocabulary));
        }
        suggestions = as_values(names);
    }
    if slot != Slot::Value {
        let colon = if document.source.text[word.end..].starts_with(':') { "" } else { ": " };
        for (name, description) in list_keys(document, &shape, &path) {
            if !path.is_empty() || !is_set_elsewhere(document, &name, word.start) {
                suggestions.push(Suggestion {
                    text: format!("{name}{colon}"),
                    name,
                    is_key: true,
                    description,
                });
            }
        }
    }
    Some(Completions { word, suggestions })
}

/// Returns whether a top-level key starts some other line than the one at `own_start`.
fn is_set_elsewhere(document: &Document, key: &str, own_start: usize) -> bool {
    let text = &document.source.text;
    let Some(keys) = document.range_of_keys() else { return false };
    let mut start = keys.start;
    for line in text[keys].split_inclusive('\n') {
        if start != own_start && line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')) {
            return true;
        }
        start += line.len();
    }
    false
}

fn list_keys(document: &Document, shape: &FileShape, path: &[&str]) -> Names {
    let mut names = Names::new();
    for key in shape.keys(path) {
        let key_path = [path, &[key]].concat();
        let has_no_effect = document.role == Role::Config && config::has_no_effect(&key_path.join("."));
        if !has_no_effect && key != "$schema" {
            names.insert(key.to_owned(), shape.description(&key_path).unwrap_or_default().to_owned());
        }
    }
    if let Some(vocabulary) = Vocabulary::of_keys(document.role, path) {
        names.extend(list_names(document, vocabulary));
    }
    names
}

fn list_names(document: &Document, vocabulary: Vocabulary) -> Names {
    let targets = document.config.target_names();
    match vocabulary {
        Vocabulary::Hosts => undescribed(document.catalog().names()),
        Vocabulary::OverrideKeys => {
            let hosts = targets.iter().filter_map(|target| target.split('@').next());
            hosts.map(|host| (format!("x-{host}"), format!("Native keys for {host}"))).collect()
        }
        Vocabulary::Specs(kind) => spec_names(document, kind, ""),
        Vocabulary::ServerGroups => spec_names(document, Kind::Mcp, "mcp:"),
        Vocabulary::Tools => {
            undescribed(&PORTABLE.tools).into_iter().chain(spec_names(document, Kind::Mcp, "mcp__")).collect()
        }
        Vocabulary::Capabilities => {
            let plain = PORTABLE.capabilities.keys().filter(|form| form.slots().next().is_none());
            let mut names = undescribed(plain);
            names.extend(spec_names(document, Kind::Mcp, "mcp:"));
            names.extend(undescribed(&PORTABLE.tools));
            names
        }
        Vocabulary::Events => native_events(document),
        Vocabulary::ModelTiers => {
            document.config.models.iter().map(|(name, tier)| (name.clone(), description_in(tier))).collect()
        }
        Vocabulary::Variables => {
            let naming = references::VARIABLES.map(|(opener, _)| opener.trim_start_matches(VARIABLE_OPENER));
            undescribed(PORTABLE.variables.keys().map(String::as_str).chain(naming))
        }
        Vocabulary::Outputs { host } => {
            undescribed(load_tables(document, &[host]).iter().flat_map(|(_, table)| table.outputs.keys()))
        }
        Vocabulary::NativeKeys { host, kind } => {
            let tables = load_tables(document, &[host]);
            let routes = tables.iter().flat_map(|(_, table)| table.routes.values());
            let own_routes = routes.filter(|route| route.kind == Some(kind) && !route.extra);
            undescribed(
                own_routes.flat_map(|route| route.fields.keys()).filter_map(|key| key.split('.').next()),
            )
        }
    }
}

fn spec_names(document: &Document, kind: Kind, prefix: &str) -> Names {
    let specs = document.specs_of(kind);
    specs.iter().map(|spec| (format!("{prefix}{}", spec.own_name()), description_in(&spec.fields))).collect()
}

/// Returns the events of the targets, each described by the hosts that have it.
fn native_events(document: &Document) -> Names {
    let tables = load_tables(document, document.config.target_names());
    let mut hosts_by_event: BTreeMap<&String, Vec<&str>> = BTreeMap::new();
    for (host, table) in &tables {
        for event in table.events.keys() {
            hosts_by_event.entry(event).or_default().push(host);
        }
    }
    hosts_by_event.into_iter().map(|(event, hosts)| (event.clone(), hosts.join(", "))).collect()
}

/// Returns the name and the table of each host that these names stand for, if the table loads.
fn load_tables(document: &Document, names: &[impl AsRef<str>]) -> Vec<(String, Table)> {
    let catalog = document.catalog();
    let targets = names.iter().flat_map(|name| catalog.targets(name.as_ref()).unwrap_or_default());
    targets.filter_map(|target| Some((target.host.to_string(), catalog.table(&target).ok()?))).collect()
}

fn description_in(fields: &Map) -> String {
    let description = fields.get("description").and_then(value::text).unwrap_or_default();
    printable(description.lines().next().unwrap_or_default())
}

fn undescribed(names: impl IntoIterator<Item = impl ToString>) -> Names {
    names.into_iter().map(|name| (name.to_string(), String::new())).collect()
}

fn as_values(names: Names) -> Vec<Suggestion> {
    let mut suggestions = Vec::new();
    for (name, description) in names {
        suggestions.push(Suggestion { text: name.clone(), name, is_key: false, description });
    }
    suggestions
}
