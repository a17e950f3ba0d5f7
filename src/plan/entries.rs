//! Decides about our entries in a structured file that the user edits too.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::draft::Draft;
use super::ledger::{Claim, Share};
use super::{After, Backup};
use crate::digest::Digest;
use crate::finding::{Code, Fallible, Finding};
use crate::format::{Format, Source, conflict};
use crate::translate::Entry;
use crate::value::{self, Map, Value};

/// What is planned and what is claimed at one address.
#[derive(Default)]
pub struct Spot<'a> {
    pub entries: Vec<&'a Entry>,
    pub claims: Vec<&'a Claim>,
}

/// A file that holds these entries and nothing else.
pub fn merge_into_empty(entries: &[Entry]) -> Map {
    let mut document = Map::new();
    for entry in entries {
        let earlier = value::get(&document, &entry.keys).map(value::items).unwrap_or_default();
        let value = if entry.list.is_some() {
            earlier
                .iter()
                .chain([&entry.value])
                .filter(|item| item.as_array().is_none_or(|list| !list.is_empty()))
                .cloned()
                .collect()
        } else {
            entry.value.clone()
        };
        value::set(&mut document, &entry.keys, value);
    }
    document
}

impl<'a> Draft<'a> {
    pub fn entries(&mut self, entries: &[Entry], format: Format) -> Fallible<()> {
        let mut source = Source::decode(self.path, self.disk.as_ref().map_or(&[][..], |file| &file.bytes))?;
        let conflict = conflict::sides(&source.text).map(|sides| (sides, conflict::finding(&source)));
        let mut other_side = None;
        if let Some(([ours, theirs], finding)) = &conflict {
            let theirs = format.parse(&Source::new("", theirs)).map_err(|_| finding.clone())?;
            other_side = Some(Draft::new(self.planner, self.path).reconcile(&source, &theirs, entries)?);
            (source.text, self.backup) = (ours.clone(), Backup::InState);
        }
        let old = format
            .parse(&source)
            .map_err(|fault| conflict.as_ref().map_or(fault, |(_, finding)| finding.clone().into()))?;
        let document = self.reconcile(&source, &old, entries)?;
        match conflict.zip(other_side) {
            // The sides differ in more than our entries, which is for the user to settle.
            Some(((_, finding), theirs)) if theirs != document => return Err(finding.into()),
            None if value::identical(&document.clone().into(), &old.clone().into()) => {
                return Ok(());
            }
            _ => {}
        }
        let edited =
            format.edit(&source.text, &old, &document).map_err(|why| Finding::io("edit", self.path, why))?;
        // Whatever the file's layout, an edit that does not read back as planned must not be saved.
        if !format
            .parse(&Source::new("", &edited))
            .is_ok_and(|reread| value::same(&reread.into(), &document.clone().into()))
        {
            return Err(Finding::io("edit", self.path, "its format cannot hold one of the values").into());
        }
        let is_empty = edited.chars().all(|c| c.is_whitespace() || "{}".contains(c));
        self.write(if is_empty { After::Removed } else { After::Bytes(source.encoding.encode(&edited)) });
        Ok(())
    }

    /// The document with our entries as planned.
    fn reconcile(&mut self, source: &Source, old: &Map, entries: &[Entry]) -> Fallible<Map> {
        let mut spots: IndexMap<(&[String], bool), Spot> = IndexMap::new();
        for claim in self.earlier {
            match &claim.share {
                Share::Key { at, .. } => spots.entry((at, false)).or_default().claims.push(claim),
                Share::Item { at, .. } => spots.entry((at, true)).or_default().claims.push(claim),
                Share::File | Share::Block => {}
            }
        }
        for entry in entries {
            spots.entry((&entry.keys, entry.list.is_some())).or_default().entries.push(entry);
        }
        let mut document = old.clone();
        self.neighbours = Some(BTreeSet::new());
        for ((at, is_list), mut spot) in spots {
            // A refused spec's earlier entries stay, whatever they were.
            let is_held = spot.entries.iter().any(|entry| entry.held)
                || (is_list || spot.entries.is_empty())
                    && entries
                        .iter()
                        .any(|entry| entry.held && entry.layer.is_some() && entry.keys.first() == at.first());
            let is_planned = spot.entries.iter().any(|entry| self.is_selected(&entry.hosts)) && !is_list;
            let (claims, kept) = spot
                .claims
                .iter()
                .partition(|claim| !is_held && (is_planned || self.is_selected(&claim.hosts)));
            let kept: Vec<&Claim> = kept;
            self.kept.extend(kept.into_iter().cloned());
            spot.claims = claims;
            spot.entries.retain(|entry| !entry.held && self.is_selected(&entry.hosts));
            if !spot.entries.is_empty() {
                self.check_shape(source, &document, at, is_list)?;
            }
            match spot.entries.first() {
                _ if is_list => self.list_or_empty(&mut document, at, spot),
                Some(entry) => self.put(&mut document, entry, &spot.claims),
                None => self.take_out(&mut document, at, &spot.claims),
            }
        }
        if entries.iter().any(|entry| entry.is_ordered) {
            put_in_order(&mut document, entries);
        }
        Ok(document)
    }

    /// An entry that is an empty list asks only that the list be there.
    fn list_or_empty(&mut self, document: &mut Map, at: &[String], mut spot: Spot) {
        let empty = Value::Array(Vec::new());
        let digest = Digest::of_value(&empty);
        let asker = spot.entries.iter().find(|entry| entry.value == empty).copied();
        let was_asked = spot.claims.iter().any(|claim| claim.digest == digest);
        spot.entries.retain(|entry| entry.value != empty);
        spot.claims.retain(|claim| claim.digest != digest);
        self.list(document, at, &spot);
        match (asker, value::get(document, at)) {
            (Some(_), None) => drop(value::set(document, at, empty)),
            (None, Some(list)) if was_asked && *list == empty => drop(value::remove(document, at)),
            _ => {}
        }
        if let Some(entry) = asker {
            self.claim(Share::Item { at: at.to_vec(), items: None }, digest, &entry.hosts);
        }
    }

    /// Refuses to go on where the user's value has no room for an entry.
    fn check_shape(&self, source: &Source, document: &Map, at: &[String], is_list: bool) -> Fallible<()> {
        for end in 1..at.len() + usize::from(is_list) {
            let (fits, shape): (fn(&Value) -> bool, _) =
                if end == at.len() { (Value::is_array, "list") } else { (Value::is_object, "map") };
            let keys = at.get(..end).unwrap_or_default();
            if value::get(document, keys).is_some_and(|found| !found.is_null() && !fits(found)) {
                let finding = Finding::error(
                    Code::DamagedFile,
                    format!("`{}` in `{}` is not a {shape}", keys.join("."), self.path),
                );
                return Err(finding
                    .at(source.at_key(keys))
                    .help(format!("make it a {shape}, or remove it"))
                    .into());
            }
        }
        Ok(())
    }

    /// Whether the legacy tool wrote this value, which is then ours to replace.
    pub fn inherits(&self, document: &Map, at: &[String], value: &Value) -> bool {
        let bytes = self.disk.as_ref().map_or(&[][..], |file| &file.bytes);
        self.planner.legacy.wrote(self.path, bytes, document, at, value)
    }

    pub fn report_remnant(&mut self, at: &[String]) {
        let message =
            format!("`{}` in `{}` is no longer generated, but holds your changes", at.join("."), self.path);
        self.findings.push(
            Finding::warning(Code::Kept, message)
                .at(self.path)
                .effect("they stay")
                .help("remove them if they are of no use alone"),
        );
    }
}

/// Where the last match wins, puts our keys in the planned order. The user's keep their places.
fn put_in_order(document: &mut Map, entries: &[Entry]) {
    let ordered = entries.iter().filter(|entry| entry.is_ordered).filter_map(|entry| entry.keys.split_last());
    let mut parents: IndexMap<&[String], Vec<&String>> = IndexMap::new();
    ordered.for_each(|(key, above)| parents.entry(above).or_default().push(key));
    for (above, ours) in parents {
        let Some(map) = value::get(document, above)
            .and_then(Value::as_object)
            .filter(|map| map.values().all(Value::is_string))
        else {
            continue;
        };
        let present: Vec<&String> = map.keys().filter(|key| ours.contains(key)).collect();
        if !present.is_sorted_by_key(|key| ours.iter().position(|own| own == key)) {
            let mut planned = ours.iter().filter(|key| map.contains_key(**key));
            let keys = map
                .keys()
                .filter_map(|key| if ours.contains(&key) { planned.next().copied() } else { Some(key) });
            let sorted: Map = keys.filter_map(|key| Some((key.clone(), map.get(key)?.clone()))).collect();
            value::set(document, above, sorted.into());
        }
    }
}
