//! Reads a list of items in a structured file, such as the hooks of one event.
//!
//! The elements of a list have no keys to know them by, so they are known by their digests. An element
//! may be a group with an inner list, such as a matcher with its commands. Each item of that inner list
//! is then a *unit* that is owned on its own. Otherwise the element is one unit.

use std::collections::HashSet;

use super::entries::EditedEntry;
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::value::Value;
use crate::import::item::ListPosition;
use crate::import::{Importer, NativeItem, take_over};
use crate::plan::{self, Ledger, OwnedPart};
use crate::translate::ArtifactEntry;

impl<'a> Importer<'a> {
    /// Imports each element of `list` that has a unit which sync neither wrote nor would write. The
    /// `template` has what all its items share, and `items_key` is the key of a group's inner list.
    pub(crate) fn read_list(
        &mut self,
        template: &NativeItem<'a>,
        path: &ProjectPath,
        list: &[Value],
        items_key: Option<&str>,
        planned: &[&ArtifactEntry],
    ) {
        let comparison = ListComparison {
            ledger: self.ledger,
            path,
            address: &template.address,
            items_key,
            planned: planned.iter().flat_map(|entry| unit_digests(&entry.value, items_key)).collect(),
            present: list.iter().flat_map(|element| unit_digests(element, items_key)).collect(),
            claimed: self.ledger.claims_on(path).iter().map(|claim| &claim.digest).collect(),
        };
        // Each planned entry can have been edited into one element at most.
        let mut unmatched = planned.to_vec();
        for (index, element) in list.iter().enumerate() {
            let new_units = comparison.new_units(element);
            if new_units.is_empty() {
                continue;
            }
            let mut item = template.clone();
            item.position = Some(ListPosition { index, list_length: list.len() });
            item.is_distinct = true;
            for digest in &new_units {
                let part =
                    OwnedPart::Item { at: item.address.as_slice().into(), items: items_key.map(Into::into) };
                item.claims.push(take_over(item.reader.host, path, part, digest.clone()));
            }
            let edited = comparison.find_edited(&unmatched, element, &new_units);
            let mut item_units = new_units;
            let mut edit = None;
            if let Some(position) = edited {
                let planned = unmatched.remove(position);
                item_units.extend(unit_digests(&planned.value, items_key));
                edit = Some(EditedEntry { planned, is_stale: !comparison.lost_a_written_unit(planned) });
            }
            // A group may hold the units of other specs too.
            self.import_entry(&item, &with_only_units(element, items_key, &item_units), edit);
        }
    }
}

/// Compares one list on disk with the ledger, and with what sync would write there.
struct ListComparison<'c> {
    ledger: &'c Ledger,
    path: &'c ProjectPath,
    address: &'c [String],
    items_key: Option<&'c str>,
    /// The units that sync would write to the list.
    planned: HashSet<Digest>,
    /// The units that the list has.
    present: HashSet<Digest>,
    /// The digests of all the claims on the file.
    claimed: HashSet<&'c Digest>,
}

impl ListComparison<'_> {
    /// Returns the units of an element that sync neither wrote nor would write.
    fn new_units(&self, element: &Value) -> Vec<Digest> {
        let mut units = unit_digests(element, self.items_key);
        units.retain(|unit| !self.claimed.contains(unit) && !self.planned.contains(unit));
        units
    }

    /// Returns whether some unit that sync wrote is gone. It may have been edited into something else.
    fn lost_any_written_unit(&self) -> bool {
        self.ledger.claims_on(self.path).iter().any(|claim| {
            matches!(&claim.part, OwnedPart::Item { at, .. } if at == self.address)
                && self.ledger.expects(claim)
                && !self.present.contains(&claim.digest)
        })
    }

    /// Returns whether some unit of a planned entry was written just as it is planned now, and is gone.
    fn lost_a_written_unit(&self, entry: &ArtifactEntry) -> bool {
        let units = unit_digests(&entry.value, self.items_key);
        units.iter().any(|unit| !self.present.contains(unit) && self.claimed.contains(unit))
    }

    /// Returns the position of the candidate that `element` is an edit of. Among several, it is the one
    /// whose text is nearest.
    fn find_edited(
        &self,
        candidates: &[&ArtifactEntry],
        element: &Value,
        new_units: &[Digest],
    ) -> Option<usize> {
        let element_text = element.to_string();
        let possible =
            candidates.iter().enumerate().filter(|(_, entry)| self.may_be_edit(entry, element, new_units));
        let (position, _) =
            possible.min_by_key(|(_, entry)| strsim::levenshtein(&entry.value.to_string(), &element_text))?;
        Some(position)
    }

    /// Returns whether one of the `new_units` of `element` may be an edit of a missing unit of `entry`.
    fn may_be_edit(&self, entry: &ArtifactEntry, element: &Value, new_units: &[Digest]) -> bool {
        let mut missing = plan::split_into_units(0, &entry.value, self.items_key);
        missing.retain(|unit| !self.present.contains(&unit.digest));
        if missing.is_empty() {
            return false;
        }
        let mut added = plan::split_into_units(0, element, self.items_key);
        added.retain(|unit| new_units.contains(&unit.digest));
        let identity_keys: &[String] = match &entry.list {
            Some(list) => &list.identity,
            None => &[],
        };
        // A mere resemblance counts only if the unit came after the last sync, and one of ours went.
        let came_after_sync = new_units.iter().any(|unit| !self.ledger.is_known_user_item(self.path, unit));
        let resemblance_counts =
            came_after_sync && (self.lost_any_written_unit() || self.lost_a_written_unit(entry));
        for old in &missing {
            for new in &added {
                if new.has_identity_of(old, identity_keys) || (resemblance_counts && new.resembles(old)) {
                    return true;
                }
            }
        }
        false
    }
}

fn unit_digests(element: &Value, items_key: Option<&str>) -> Vec<Digest> {
    plan::split_into_units(0, element, items_key).into_iter().map(|unit| unit.digest).collect()
}

/// Returns a group with only the `kept` units in its inner list. Any other element is returned as it is.
fn with_only_units(element: &Value, items_key: Option<&str>, kept: &[Digest]) -> Value {
    let mut result = element.clone();
    if let Some(key) = items_key
        && let Some(Value::Array(items)) = result.get_mut(key)
    {
        let units = plan::split_into_units(0, element, items_key).into_iter();
        *items = units.filter(|unit| kept.contains(&unit.digest)).map(|unit| unit.item.clone()).collect();
    }
    result
}
