//! What one route finds in one structured file, and how that relates to what sync writes there.

use foldhash::{HashMap, HashSet};

use crate::base::path::ProjectPath;
use crate::base::pattern::{Bindings, Pattern};
use crate::base::value::{Map, Value};
use crate::import::search::FoundFile;
use crate::import::{Importer, NativeLocation, SpecDraft, take_over};
use crate::plan::{self, Claim, OwnedPart};
use crate::translate::back::RouteReader;
use crate::translate::{ArtifactContent, ArtifactEntry};

/// A value whose keys fit a route's address.
pub(crate) struct FoundValue<'v> {
    /// The keys that lead to the value.
    pub address: Vec<String>,
    /// The values of the placeholders in the file's path and in the address.
    pub bindings: Bindings,
    pub value: &'v Value,
}

/// The values that one route finds in one structured file.
pub(crate) struct FoundEntries<'f> {
    pub reader: RouteReader<'f>,
    pub file: &'f FoundFile,
    pub values: Vec<FoundValue<'f>>,
    /// All the entries that sync would write to the file now, by any route.
    pub planned: Vec<ArtifactEntry>,
    /// The values of those entries, by address.
    planned_values: HashMap<Vec<String>, HashSet<Value>>,
}

/// How a value is held at its address, which decides what a claim on it covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ValueRole {
    /// The value is all that the key has.
    WholeKey,
    /// The value is one item of the list that the key has.
    ListItem,
}

impl<'f> FoundEntries<'f> {
    /// Finds the values in `document` whose keys fit the patterns of `address`.
    pub(crate) fn new(
        reader: RouteReader<'f>,
        file: &'f FoundFile,
        document: &'f Map,
        address: &[Pattern],
        planned: Vec<ArtifactEntry>,
    ) -> Self {
        let mut planned_values: HashMap<Vec<String>, HashSet<Value>> = HashMap::default();
        for entry in &planned {
            planned_values.entry(entry.keys.clone()).or_default().insert(entry.value.clone());
        }
        Self {
            reader,
            file,
            values: find_values(document, address, &[], &file.bindings),
            planned,
            planned_values,
        }
    }

    /// Returns the claim that takes over the key at `address`.
    pub(crate) fn key_claim(&self, address: &[String], value: &Value) -> Claim {
        let (part, digest) = plan::key_claim(address, value);
        take_over(self.reader.host, &self.file.resolved, part, digest)
    }

    /// Returns the claim that takes over the key at `address`, or one item of the list there.
    pub(crate) fn claim(&self, address: &[String], value: &Value, role: ValueRole) -> Claim {
        if role == ValueRole::ListItem
            && let Some(unit) = plan::split_into_units(0, value, None).pop()
        {
            let part = OwnedPart::Item { at: address.into(), items: None };
            return take_over(self.reader.host, &self.file.resolved, part, unit.digest);
        }
        self.key_claim(address, value)
    }

    /// Returns whether sync would write this very value at `address`.
    pub(crate) fn is_planned(&self, address: &[String], value: &Value) -> bool {
        self.planned_values.get(address).is_some_and(|values| values.contains(value))
    }

    /// Returns the entries that sync would write at `address`.
    pub(crate) fn planned_at(&self, address: &[String]) -> Vec<&ArtifactEntry> {
        self.planned.iter().filter(|entry| entry.keys == address).collect()
    }

    pub(crate) fn location(&self, address: &[String]) -> NativeLocation {
        NativeLocation::entry(&self.file.path, address)
    }
}

/// Returns each value in `map` whose keys fit `patterns`. The `parent` keys lead to `map`.
fn find_values<'v>(
    map: &'v Map,
    patterns: &[Pattern],
    parent: &[String],
    parent_bindings: &Bindings,
) -> Vec<FoundValue<'v>> {
    let Some((pattern, inner_patterns)) = patterns.split_first() else { return Vec::new() };
    let mut found = Vec::new();
    for (key, value) in map {
        let Some(key_bindings) = pattern.bind_any(key) else { continue };
        let mut bindings = parent_bindings.clone();
        bindings.extend(key_bindings);
        let mut address = parent.to_vec();
        address.push(key.clone());
        // A tool may have just an effect, in place of a map from patterns to effects.
        let is_effect_of_tool = value.is_string() && bindings.contains_key("tool");
        if inner_patterns.is_empty() || is_effect_of_tool {
            found.push(FoundValue { address, bindings, value });
        } else if let Value::Object(inner) = value {
            found.extend(find_values(inner, inner_patterns, &address, &bindings));
        }
    }
    found
}

impl Importer<'_> {
    /// Returns whether the ledger has a claim on the same part with the same contents.
    pub(crate) fn was_claimed(&self, claim: &Claim) -> bool {
        !self.ledger.claims_like(claim).is_empty()
    }

    /// Returns the values that a draft, taken alone, would put at `address` in a file.
    pub(crate) fn values_written_by(
        &self,
        draft: &SpecDraft,
        path: &ProjectPath,
        address: &[String],
    ) -> Vec<Value> {
        let entries = self.entries_written_by(draft, path).into_iter();
        entries.filter(|entry| entry.keys == address).map(|entry| entry.value).collect()
    }

    /// Returns the entries that a draft, taken alone, would put in a file.
    pub(crate) fn entries_written_by(&self, draft: &SpecDraft, path: &ProjectPath) -> Vec<ArtifactEntry> {
        let artifacts = self.artifacts_of(draft);
        match artifacts.into_iter().find(|artifact| artifact.path == *path).map(|artifact| artifact.content) {
            Some(ArtifactContent::Entries { entries, .. }) => entries,
            _ => Vec::new(),
        }
    }
}
