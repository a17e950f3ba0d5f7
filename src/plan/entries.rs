//! Plans our entries in a structured file that the user edits too.

use std::collections::{BTreeSet, HashSet};

use indexmap::IndexMap;

use super::path_plan::{PathPlan, SharedContents};
use super::{Claim, OwnedPart, Provenance, order};
use crate::base::digest::Digest;
use crate::base::value::{self, Map, Value};
use crate::format::{FoldedJson, Format, Source, conflict, escape_comment_marks};
use crate::model::HostId;
use crate::model::finding::{Code, Fallible, Finding};
use crate::translate::ArtifactEntry;

/// A place in a structured file at which hostmap owns keys or list items.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct EntrySlot<'a> {
    address: &'a [String],
    /// Whether the entries are items of the list at the address, rather than the value there.
    is_list: bool,
}

/// What is planned for one slot, and what was claimed there earlier.
#[derive(Default)]
pub(super) struct SlotContents<'a> {
    pub entries: Vec<&'a ArtifactEntry>,
    pub claims: Vec<&'a Claim>,
}

/// The value of a key that the host requires in every such file.
struct ScaffoldValue<'a> {
    value: Value,
    hosts: &'a [HostId],
}

/// Returns the document of a file that holds these entries and nothing else.
pub(crate) fn merge_into_empty(entries: &[ArtifactEntry]) -> Map {
    let scaffolding = entries.iter().filter(|entry| entry.is_scaffold);
    let others = entries.iter().filter(|entry| !entry.is_scaffold);
    let mut document = Map::new();
    for entry in scaffolding.chain(others) {
        add_entry(&mut document, entry);
    }
    document
}

/// Puts an entry's value at its address, or at the end of the list there.
pub(crate) fn add_entry(document: &mut Map, entry: &ArtifactEntry) {
    if entry.list.is_some() {
        value::push(document, &entry.keys, entry.value.clone());
    } else {
        value::set(document, &entry.keys, entry.value.clone());
    }
}

/// Groups the claims and the entries of a file by slot. Scaffolding is left out.
fn group_by_slot<'a>(
    claims: &'a [Claim],
    entries: &'a [ArtifactEntry],
) -> IndexMap<EntrySlot<'a>, SlotContents<'a>> {
    let mut slots: IndexMap<EntrySlot, SlotContents> = IndexMap::new();
    for claim in claims {
        let slot = match &claim.part {
            OwnedPart::Key { at, .. } => EntrySlot { address: at, is_list: false },
            OwnedPart::Item { at, .. } => EntrySlot { address: at, is_list: true },
            OwnedPart::File | OwnedPart::Block | OwnedPart::Container | OwnedPart::Scaffold { .. } => {
                continue;
            }
        };
        slots.entry(slot).or_default().claims.push(claim);
    }
    for entry in entries.iter().filter(|entry| !entry.is_scaffold) {
        let slot = EntrySlot { address: &entry.keys, is_list: entry.list.is_some() };
        slots.entry(slot).or_default().entries.push(entry);
    }
    slots
}

/// Returns whether a slot may hold what an earlier sync wrote for a spec that is now refused.
/// Those entries stay, whatever they were.
fn is_held(slot: EntrySlot, contents: &SlotContents, withheld: &[&ArtifactEntry]) -> bool {
    if contents.entries.iter().any(|entry| entry.is_withheld) {
        return true;
    }
    if !slot.is_list && !contents.entries.is_empty() {
        return false;
    }
    // Refused settings may have written anywhere below their top-level key.
    let top_key = slot.address.first();
    withheld.iter().any(|entry| entry.settings_rank.is_some() && entry.keys.first() == top_key)
}

/// Returns a file's text with the slashes escaped in those of our entries whose host needs that, or `None`
/// if no host does.
pub(crate) fn escape_slashes(text: &str, format: Format, entries: &[ArtifactEntry]) -> Option<String> {
    let affected = entries.iter().filter(|entry| entry.escapes_slashes);
    let strings: HashSet<&str> = affected.flat_map(|entry| value::all_strings(&entry.value)).collect();
    if format != Format::Json || strings.is_empty() {
        return None;
    }
    Some(escape_comment_marks(text, &strings))
}

impl PathPlan<'_> {
    /// Plans to make `entries` our only entries in the file, and to leave the rest of it as it is.
    pub(super) fn plan_entries(&mut self, entries: &[ArtifactEntry], format: Format) -> Fallible<()> {
        let source = Source::decode(self.path, self.bytes_on_disk())?;
        if let Some(sides) = conflict::split_sides(&source.text) {
            return self.resolve_merge_conflict(source, sides, entries, format);
        }
        let folded = self.fold_around_entries(&source.text, entries, format);
        let old = format.parse(&Source::new(source.name.as_str(), &*folded.text))?;
        self.note_container(old.values().all(is_hollow));
        let new = self.reconcile(&source, &old, entries)?;
        let mut excerpt = folded.text.to_string();
        let had_repeats = format == Format::Json && self.remove_repeated_keys(&source, &mut excerpt, &old);
        if value::identical_maps(&new, &old)
            && !had_repeats
            && escape_slashes(&excerpt, format, entries).is_none_or(|escaped| escaped == excerpt)
        {
            return Ok(());
        }
        let edited = self.edit_document(&excerpt, format, entries, &old, &new)?;
        let whole = folded.unfold(edited).map_err(|why| Finding::io("edit", self.path, why))?;
        self.write_document(&source, &whole);
        Ok(())
    }

    /// Returns a file's text without its long stretches that have nothing to do with our entries.
    fn fold_around_entries<'t>(
        &self,
        text: &'t str,
        entries: &[ArtifactEntry],
        format: Format,
    ) -> FoldedJson<'t> {
        // The legacy tool's checksums cover more than our entries.
        if format != Format::Json || self.planner.legacy.has_merged_into(self.path) {
            return FoldedJson::whole(text);
        }
        let mut addresses: Vec<&[String]> =
            self.earlier_claims.iter().filter_map(|claim| claim.part.address()).collect();
        for entry in entries {
            // Where order has a meaning, the user's keys around ours have a say in it.
            let depth = if entry.is_ordered { 1 } else { entry.keys.len() };
            addresses.extend(entry.keys.get(..depth));
        }
        FoldedJson::around(text, &addresses)
    }

    /// Plans to rewrite a file that has git's conflict markers. It fails if the two sides differ in
    /// more than our entries, because only the user can choose between them then.
    fn resolve_merge_conflict(
        &mut self,
        mut source: Source,
        sides: [String; 2],
        entries: &[ArtifactEntry],
        format: Format,
    ) -> Fallible<()> {
        let [local_text, incoming_text] = sides;
        let unresolved = conflict::finding(&source);
        let Ok(incoming) = format.parse(&Source::new("", &incoming_text)) else {
            return Err(unresolved.into());
        };
        // A plan of its own keeps the claims and findings of that side out of this one.
        let incoming = PathPlan::new(self.planner, self.path).reconcile(&source, &incoming, entries)?;

        source.text = local_text;
        self.back_up_as_precaution();
        self.note_container(false);
        let Ok(old) = format.parse(&source) else {
            return Err(unresolved.into());
        };
        let new = self.reconcile(&source, &old, entries)?;
        if in_any_order(incoming.into()) != in_any_order(new.clone().into()) {
            return Err(unresolved.into());
        }
        let edited = self.edit_document(&source.text, format, entries, &old, &new)?;
        self.write_document(&source, &edited);
        Ok(())
    }

    /// Returns `text` after the smallest edit that turns the document `old` into `new`.
    fn edit_document(
        &self,
        text: &str,
        format: Format,
        entries: &[ArtifactEntry],
        old: &Map,
        new: &Map,
    ) -> Fallible<String> {
        let edited = format.edit(text, old, new).map_err(|why| Finding::io("edit", self.path, why))?;
        let edited = escape_slashes(&edited, format, entries).unwrap_or(edited);
        // Whatever the file's layout, an edit that does not read back as planned must not be saved.
        let edited = Source::new("", edited);
        let reads_back = match format.parse(&edited) {
            Ok(reread) => value::maps_mean_the_same(&reread, new),
            Err(_) => false,
        };
        if !reads_back {
            let error =
                Finding::io("edit", self.path, "the edited file would not hold the values of the specs")
                    .help(
                        "remove any value that this file's format cannot hold from the specs, \
                     or list the file under `sync.unmanaged` and edit it by hand",
                    );
            return Err(error.into());
        }
        Ok(edited.text)
    }

    /// Plans to save the `edited` text of a file in the encoding that it has.
    fn write_document(&mut self, source: &Source, edited: &str) {
        let is_empty = edited.chars().all(|c| c.is_whitespace() || matches!(c, '{' | '}'));
        self.write_shared(SharedContents { bytes: source.encoding.encode(edited), is_empty });
    }

    /// Returns the document `old` with our entries as planned, and claims them.
    fn reconcile(&mut self, source: &Source, old: &Map, entries: &[ArtifactEntry]) -> Fallible<Map> {
        let mut document = old.clone();
        self.user_items = Some(BTreeSet::new());
        let withheld: Vec<&ArtifactEntry> = entries.iter().filter(|entry| entry.is_withheld).collect();
        for (slot, contents) in group_by_slot(self.earlier_claims, entries) {
            let contents = self.select_changeable(slot, contents, &withheld);
            if contents.entries.iter().any(|entry| entry.is_ordered) {
                order::expand_shorthand(&mut document, slot.address);
            }
            if !contents.entries.is_empty() {
                self.check_containers(source, &document, slot)?;
            }
            if slot.is_list {
                self.plan_list(&mut document, slot.address, &contents);
            } else if let Some(entry) = contents.entries.first() {
                self.set_keys(&mut document, entry, &contents.claims);
            } else {
                self.remove_keys(&mut document, slot.address, &contents.claims);
            }
        }
        order::restore_key_order(old, &mut document, entries);
        self.findings.extend(order::warn_of_overridden_rules(self.path, &document, entries));
        self.plan_scaffolding(old, &mut document, entries);
        Ok(document)
    }

    /// Returns the entries and claims of a slot that this run may change, and keeps the other claims.
    fn select_changeable<'s>(
        &mut self,
        slot: EntrySlot,
        contents: SlotContents<'s>,
        withheld: &[&ArtifactEntry],
    ) -> SlotContents<'s> {
        let is_held = is_held(slot, &contents, withheld);
        let SlotContents { mut entries, claims: earlier_claims } = contents;
        // A key has one value, so writing it for one host replaces what was written for the others.
        let is_overwritten = !slot.is_list && entries.iter().any(|entry| self.is_selected(&entry.hosts));
        let mut claims = Vec::new();
        for claim in earlier_claims {
            if !is_held && (is_overwritten || self.is_selected(&claim.hosts)) {
                claims.push(claim);
            } else {
                self.kept_claims.push(claim.clone());
            }
        }
        entries.retain(|entry| !entry.is_withheld && self.is_selected(&entry.hosts));
        SlotContents { entries, claims }
    }

    /// Adds or removes the keys that the host requires in every such file. They stay while the file
    /// has any other entry, ours or the user's, and are removed with the last one.
    fn plan_scaffolding(&mut self, old: &Map, document: &mut Map, entries: &[ArtifactEntry]) {
        let mut scaffolding: IndexMap<&[String], ScaffoldValue> = IndexMap::new();
        for entry in entries {
            if entry.is_scaffold && !entry.is_withheld && self.is_selected(&entry.hosts) {
                scaffolding
                    .insert(&entry.keys, ScaffoldValue { value: entry.value.clone(), hosts: &entry.hosts });
            }
        }
        let mut wrote_scaffolding = false;
        for claim in self.earlier_claims {
            if let OwnedPart::Scaffold { at, json } = &claim.part {
                wrote_scaffolding |= !self.must_stay(std::iter::once(claim), || false);
                let value = serde_json::from_str(json).unwrap_or_default();
                scaffolding.entry(at).or_insert(ScaffoldValue { value, hosts: &claim.hosts });
            }
        }
        if holds_only_scaffolding(document, &scaffolding) {
            if wrote_scaffolding {
                document.clear();
            }
            return;
        }
        for (address, ScaffoldValue { value, hosts }) in scaffolding {
            if value::get(document, address).is_none() {
                value::set(document, address, value.clone());
            }
            // Once nothing else in the file is ours, the scaffolding is left to the user.
            let is_planned = entries.iter().any(|entry| entry.is_scaffold && entry.keys == address);
            if is_planned || !self.claims.is_empty() || !self.kept_claims.is_empty() {
                let part = OwnedPart::Scaffold { at: address.into(), json: value.to_string().into() };
                let unclaimed = self.provenance_of_scaffold(value::get(old, address));
                let provenance =
                    self.inherited(self.earlier_claims.iter().filter(|claim| claim.part == part));
                self.claim(part, Digest::of_value(&value), hosts, provenance.unwrap_or(unclaimed));
            }
        }
    }

    /// Returns the provenance of scaffolding that has no claim yet, and that has the value `present` on disk.
    fn provenance_of_scaffold(&self, present: Option<&Value>) -> Provenance {
        match present {
            None => Provenance::Written,
            Some(_) if self.earlier_claims.iter().any(|claim| claim.is_taken_over) => Provenance::Taken,
            Some(_) => Provenance::Found,
        }
    }

    /// Fails if the user has another type of value where a slot needs a map or a list.
    fn check_containers(&self, source: &Source, document: &Map, slot: EntrySlot) -> Fallible<()> {
        for depth in 1..slot.address.len() {
            let parent = slot.address.get(..depth).unwrap_or_default();
            if value::get(document, parent).is_some_and(|found| !found.is_null() && !found.is_object()) {
                return Err(self.wrong_type_error(source, parent, "map").into());
            }
        }
        if slot.is_list
            && value::get(document, slot.address).is_some_and(|found| !found.is_null() && !found.is_array())
        {
            return Err(self.wrong_type_error(source, slot.address, "list").into());
        }
        Ok(())
    }

    fn wrong_type_error(&self, source: &Source, address: &[String], expected: &str) -> Finding {
        Finding::error(Code::DamagedFile, format!("{} is not a {expected}", self.describe(address)))
            .at(source.at_key(address))
            .help(format!("make it a {expected}, or remove it"))
    }

    /// Returns whether the legacy tool wrote `value`, which hostmap may then replace.
    pub(super) fn is_legacy_value(&self, document: &Map, address: &[String], value: &Value) -> bool {
        let Some(file) = &self.on_disk else {
            return false;
        };
        self.planner.legacy.wrote_value(self.path, file, document, address, value)
    }

    /// Warns that the user's changes stay behind at an address that is no longer generated.
    pub(super) fn report_remaining_changes(&mut self, address: &[String]) {
        let message = format!("{} is no longer generated, but holds your changes", self.describe(address));
        let warning = Finding::warning(Code::Kept, message)
            .at(self.path)
            .effect("sync leaves your changes in the file")
            .help("delete them by hand if you no longer need them");
        self.findings.push(warning);
    }
}

/// Returns whether `document` would be empty without the scaffolding that still has our values.
fn holds_only_scaffolding(document: &Map, scaffolding: &IndexMap<&[String], ScaffoldValue>) -> bool {
    if document.keys().any(|key| scaffolding.keys().all(|address| address.first() != Some(key))) {
        return false;
    }
    let mut rest = document.clone();
    for (address, scaffold) in scaffolding {
        if value::get(document, address) == Some(&scaffold.value) {
            value::remove(&mut rest, address);
        }
    }
    rest.is_empty()
}

/// Returns whether a value holds nothing but empty maps and lists.
fn is_hollow(value: &Value) -> bool {
    match value {
        Value::Object(map) => map.values().all(is_hollow),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// Returns a value with its lists sorted. Each side of a merge has its own new items before the other's.
fn in_any_order(value: Value) -> Value {
    match value {
        Value::Object(map) => map.into_iter().map(|(key, inner)| (key, in_any_order(inner))).collect(),
        Value::Array(mut items) => {
            items.sort_by_cached_key(Digest::of_value);
            items.into()
        }
        other => other,
    }
}
