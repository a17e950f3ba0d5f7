//! Reads the entries of the structured files that hostmap shares with the user.
//!
//! Each route takes what it reads out of a copy of the file. The keys that are left in that copy at the
//! end are listed as not imported.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::companions::companion_readers;
use super::found_entries::{FoundEntries, FoundValue};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::format::{Format, repeats};
use crate::import::carry::EditBase;
use crate::import::search::FoundFile;
use crate::import::search::route_readers;
use crate::import::{Importer, LeaveReason, NativeItem, NativeLocation, take_over};
use crate::model::Kind;
use crate::model::finding::Fallible;
use crate::plan::{self, Claim, OwnedPart};
use crate::table::{self, Host, Route};
use crate::translate::back::RouteReader;
use crate::translate::{ArtifactContent, ArtifactEntry};

/// A parsed JSON, TOML or YAML file.
struct StructuredFile {
    document: Map,
    /// What is left of the document once the entries that were read are taken out.
    unread: Map,
    /// The top-level keys under which a route writes what import cannot read, each with the reason.
    obstacles: Vec<(String, LeaveReason)>,
}

/// The planned entry of which a native value is an edit.
#[derive(Clone, Copy)]
pub(crate) struct EditedEntry<'e> {
    pub planned: &'e ArtifactEntry,
    /// Whether the specs have changed since the last sync too.
    pub is_stale: bool,
}

impl<'a> Importer<'a> {
    /// Reads the structured files of all `hosts` together, since hosts may share one.
    pub(crate) fn read_structured_files(&mut self, hosts: &[&'a Host]) {
        let mut readers = Vec::new();
        // A file that cannot be parsed is `None`, so that it is reported only once.
        let mut files: IndexMap<ProjectPath, Option<StructuredFile>> = IndexMap::new();
        for reader in hosts.iter().flat_map(|host| route_readers(host).chain(companion_readers(host))) {
            let Some(shape) = reader.route.destination.entry() else { continue };
            readers.push(reader);
            for found in self.find_files(reader) {
                self.visited.insert(found.resolved.clone());
                let file = files
                    .entry(found.resolved.clone())
                    .or_insert_with(|| self.open_structured(&found, reader.route));
                if let Some(file) = file {
                    self.read_entries(reader, shape, &found, file);
                }
            }
        }
        for (path, file) in files {
            let Some(StructuredFile { document, mut unread, obstacles }) = file else { continue };
            self.remove_planned_keys(&path, &mut unread);
            self.remove_meaningless_keys(&path, &readers, &mut unread);
            for (key, reason) in obstacles {
                let rest = Map::from_iter(unread.shift_remove_entry(&key));
                self.list_unread_keys(&path, &document, &rest, reason);
            }
            self.list_unread_keys(&path, &document, &unread, LeaveReason::UnreadKeys);
        }
    }

    fn open_structured(&mut self, found: &FoundFile, route: &Route) -> Option<StructuredFile> {
        match self.parse_file(&found.path, found.format(route)) {
            Ok(document) => {
                let document = document?;
                if found.format(route) == Format::Json
                    && let Ok(Some(source)) = self.project.tree.source(&found.path)
                {
                    self.proposal.findings.extend(repeats::warnings(&source, &document));
                }
                Some(StructuredFile { unread: document.clone(), document, obstacles: Vec::new() })
            }
            Err(error) => {
                self.report_unreadable(&found.path, *error);
                None
            }
        }
    }

    /// Returns `None` if there is no such file.
    fn parse_file(&self, path: &ProjectPath, format: Format) -> Fallible<Option<Map>> {
        let Some(source) = self.project.tree.source(path)? else { return Ok(None) };
        Ok(Some(format.parse(&source)?))
    }

    fn planned_entries(&self, path: &ProjectPath) -> &[ArtifactEntry] {
        match self.planned_content(path) {
            Some(ArtifactContent::Entries { entries, .. }) => entries,
            _ => &[],
        }
    }

    /// Takes the keys that sync writes out of `unread`. A list of settings stays if it still holds
    /// an item of the user's.
    fn remove_planned_keys(&self, path: &ProjectPath, unread: &mut Map) {
        let mut lists: HashMap<&[String], HashSet<&Value>> = HashMap::default();
        for entry in self.planned_entries(path).iter().filter(|entry| !entry.is_scaffold) {
            if entry.list.is_some() && entry.settings_rank.is_some() {
                lists.entry(&entry.keys).or_default().insert(&entry.value);
            } else {
                value::remove(unread, &entry.keys);
            }
        }
        for (keys, planned) in lists {
            let items = value::get(unread, keys).map(value::items).unwrap_or_default();
            if items.iter().all(|item| planned.contains(item)) {
                value::remove(unread, keys);
            }
        }
    }

    /// Takes the keys that mean nothing to the host out of `unread`. Where sync will move the file's
    /// entries elsewhere, these keys are taken over too, so that the file does not stay just for them.
    fn remove_meaningless_keys(&mut self, path: &ProjectPath, readers: &[RouteReader], unread: &mut Map) {
        for key in readers.iter().flat_map(|reader| &reader.route.import.ignores) {
            let Some(value) = unread.shift_remove(key) else { continue };
            if self.remembers_places() {
                continue;
            }
            if let Some(item) = self.new_items.iter_mut().find(|item| item.path == *path && will_move(item)) {
                let part = OwnedPart::Scaffold { at: [key.clone()].into(), json: value.to_string().into() };
                item.claims.push(take_over(item.reader.host, path, part, Digest::of_value(&value)));
            }
        }
    }

    /// Lists the keys that no route has read. Where a top-level map was read in part, its unread keys are
    /// named instead. Keys further down are not, since they can be commands that hold a credential.
    fn list_unread_keys(&mut self, path: &ProjectPath, document: &Map, unread: &Map, reason: LeaveReason) {
        let mut keys = Vec::new();
        for (key, value) in unread {
            if let Value::Object(rest) = value
                && document.get(key) != Some(value)
            {
                let inner_keys = rest.iter().filter(|(_, inner)| !holds_nothing(inner));
                keys.extend(inner_keys.map(|(inner_key, _)| format!("{key}.{inner_key}")));
            } else if !holds_nothing(value) {
                keys.push(key.clone());
            }
        }
        if !keys.is_empty() {
            self.leave_alone(NativeLocation::several_keys(path, &keys), reason);
        }
    }

    /// Reads what one route finds in one file.
    fn read_entries(
        &mut self,
        reader: RouteReader<'a>,
        shape: &table::EntryTarget,
        found: &FoundFile,
        file: &mut StructuredFile,
    ) {
        let planned = self.planned_entries(&found.resolved).to_vec();
        let entries = FoundEntries::new(reader, found, &file.document, &shape.at.keys, planned);
        if let Some(obstacle) = reader.route.import_obstacle() {
            let reason = LeaveReason::RouteOnlyWrites { host: reader.host.id.clone(), obstacle };
            let top_keys = entries.values.iter().filter_map(|found| found.address.first());
            file.obstacles.extend(top_keys.map(|key| (key.clone(), reason.clone())));
        }
        let unread = &mut file.unread;
        match reader.kind {
            _ if reader.route.extra => self.read_companion_entries(&entries, &shape.at, unread),
            Kind::Settings => self.read_settings(&entries, unread),
            Kind::Environment => self.read_environment(&entries, unread),
            Kind::Ignore if writes_bare_patterns(reader.route) => self.read_ignore_patterns(&entries, unread),
            // Other ignore routes write rules that deny reading, and those come back as settings.
            Kind::Ignore => {}
            _ => {
                for value in &entries.values {
                    // Of two hosts that share a file, the first reads a value, and the second finds it gone.
                    if belongs_to_route(value, reader.route, shape)
                        && value::remove(unread, &value.address).is_some()
                    {
                        self.read_entry(reader, shape, &entries, value, &file.document, unread);
                    }
                }
            }
        }
    }

    /// Reads a map that is one item, such as a server, or a list of items, such as an event's hooks.
    fn read_entry(
        &mut self,
        reader: RouteReader<'a>,
        shape: &table::EntryTarget,
        entries: &FoundEntries,
        found: &FoundValue,
        document: &Map,
        unread: &mut Map,
    ) {
        let mut item = NativeItem::new(reader, &entries.file.path, &found.bindings);
        item.address.clone_from(&found.address);
        if let Some(list) = self.list_that_switches_off(&item) {
            self.leave_alone(item.location(), LeaveReason::SwitchedOff { list });
            return;
        }
        for key in shape.beside.keys() {
            let mut address = found.address.clone();
            address.pop();
            address.push(key.clone());
            let Some(value) = value::get(document, &address) else { continue };
            value::remove(unread, &address);
            item.fields.insert(key.clone(), value.clone());
            item.claims.push(entries.key_claim(&address, value));
        }
        let path = &entries.file.resolved;
        let planned = entries.planned_at(&found.address);
        match found.value {
            Value::Array(list) => self.read_list(&item, path, list, shape.items.as_deref(), &planned),
            value => self.read_keyed_item(item, path, value, planned.first().copied()),
        }
    }

    /// Returns the address of the list, if there is one, that names this item as switched off.
    fn list_that_switches_off(&self, item: &NativeItem) -> Option<String> {
        let list = item.reader.route.import.off_in.as_ref()?;
        let path = list.file.fill(|name| item.reader.host.output(name)).ok()?;
        let path = ProjectPath::new(&path).ok()?;
        let Ok(Some(document)) = self.parse_file(&path, Format::from_path(&path)) else { return None };
        let address: Vec<String> = list.at.keys.iter().map(ToString::to_string).collect();
        let name = item.bindings.get("name")?;
        let listed = value::strings(value::get(&document, &address));
        if listed.iter().any(|wildcard| matches_wildcard(wildcard, name)) {
            return Some(address.join("."));
        }
        None
    }

    /// Reads an item that has a key of its own, unless it is as sync wrote it or would write it.
    fn read_keyed_item(
        &mut self,
        mut item: NativeItem<'a>,
        path: &ProjectPath,
        value: &Value,
        planned: Option<&ArtifactEntry>,
    ) {
        let (part, digest) = plan::key_claim(&item.address, value);
        let claims = self.key_claims(path, &item.address);
        let is_unedited = claims.iter().any(|claim| {
            plan::are_claimed_keys_unchanged(claim, value) && (claim.part == part || claim.is_taken_over)
        });
        if is_unedited || planned.is_some_and(|entry| value::means_the_same(&entry.value, value)) {
            return;
        }
        item.claims.push(take_over(item.reader.host, path, part, digest));
        let edit = match planned {
            Some(planned) if !claims.is_empty() => {
                let is_stale = claims.iter().all(|claim| {
                    !claim.is_taken_over && !plan::are_claimed_keys_unchanged(claim, &planned.value)
                });
                Some(EditedEntry { planned, is_stale })
            }
            _ => None,
        };
        self.import_entry(&item, value, edit);
    }

    /// Returns the ledger's claims on the key at `address` in a file.
    pub(crate) fn key_claims(&self, path: &ProjectPath, address: &[String]) -> Vec<&'a Claim> {
        let claims = self.ledger.claims_on(path).iter();
        claims.filter(|claim| matches!(&claim.part, OwnedPart::Key { at, .. } if at == address)).collect()
    }

    /// Carries an edited `value` back to its spec, or else adds it to the new items. The `template` has
    /// everything about the item except that value.
    pub(crate) fn import_entry(
        &mut self,
        template: &NativeItem<'a>,
        value: &Value,
        edit: Option<EditedEntry>,
    ) {
        let Some(item) = item_with_value(template, value) else {
            self.leave_alone(template.location(), LeaveReason::EntryIsNotAMap);
            return;
        };
        if let Some(edit) = edit
            && let Some(spec_path) = &edit.planned.spec
            && let Some(spec) = self.spec_at(spec_path)
            && let Some(planned) = item_with_value(template, &edit.planned.value)
        {
            self.carry_edit(&EditBase { spec, planned, is_stale: edit.is_stale }, item);
        } else {
            self.new_items.push(item);
        }
    }
}

/// Returns whether a value is an empty list, or a map of nothing but empty lists and maps.
fn holds_nothing(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.values().all(holds_nothing),
        _ => false,
    }
}

/// Returns `None` if the value is not a map.
fn item_with_value<'a>(template: &NativeItem<'a>, value: &Value) -> Option<NativeItem<'a>> {
    let mut fields = value.as_object()?.clone();
    fields.extend(template.fields.clone());
    let mut item = NativeItem { fields, ..template.clone() };
    item.move_body_out_of_fields();
    Some(item)
}

/// Returns whether sync would write an item to another file than the one that it was found in.
fn will_move(item: &NativeItem) -> bool {
    item.path.as_str()
        != item.reader.route.destination.path().fill_known(|name| item.reader.host.output(name))
}

fn writes_bare_patterns(route: &Route) -> bool {
    route.value.as_ref().is_some_and(|row| row.from.as_deref() == Some("pattern"))
}

/// Returns whether a value has the type that the route writes, and meets the route's `import.seen`.
fn belongs_to_route(found: &FoundValue, route: &Route, shape: &table::EntryTarget) -> bool {
    let has_right_type = if shape.at.is_list { found.value.is_array() } else { found.value.is_object() };
    let Some(condition) = &route.import.seen else { return has_right_type };
    let slots: Map = found.bindings.iter().map(|(slot, text)| (slot.clone(), text.as_str().into())).collect();
    has_right_type
        && condition.holds(|name| slots.get(name).or_else(|| found.value.get(name))).unwrap_or(false)
}

/// Returns whether `name` fits a pattern in which `*` is any text.
fn matches_wildcard(wildcard: &str, name: &str) -> bool {
    let regex = format!("^{}$", regex::escape(wildcard).replace(r"\*", ".*"));
    regex::Regex::new(&regex).is_ok_and(|regex| regex.is_match(name))
}
