//! Plans our keys in a map that the user also adds to. hostmap owns only the keys that it wrote.

use super::conflict::{ConflictResolution, Obstacle};
use super::path_plan::PathPlan;
use super::{Backup, Claim, OwnedPart, Provenance};
use crate::base::digest::Digest;
use crate::base::value::{self, Map, Value};
use crate::translate::ArtifactEntry;

/// The keys that lead from an entry's value down to something inside it.
type KeyPath = Vec<String>;

/// A part of an entry's value that has no keys of its own: a scalar, a list or an empty map.
struct ValueLeaf<'a> {
    path: KeyPath,
    value: &'a Value,
}

/// Returns all the leaves of `value`, in the order of its keys.
fn leaves(value: &Value) -> Vec<ValueLeaf<'_>> {
    let map = match value {
        Value::Object(map) if !map.is_empty() => map,
        _ => return vec![ValueLeaf { path: Vec::new(), value }],
    };
    let mut found = Vec::new();
    for (key, child) in map {
        for mut leaf in leaves(child) {
            leaf.path.insert(0, key.clone());
            found.push(leaf);
        }
    }
    found
}

/// Returns what lies at `path` inside `value`. An empty path leads to `value` itself.
fn descend<'a>(value: &'a Value, path: &[String]) -> Option<&'a Value> {
    path.iter().try_fold(value, |value, key| value.get(key))
}

/// Returns a digest of only the given keys of `value`, so that adding other keys does not change it.
fn digest_of_keys(value: &Value, paths: &[KeyPath]) -> Digest {
    let values: Value = paths.iter().map(|path| descend(value, path).cloned()).collect();
    Digest::of_value(&values)
}

/// Returns the part and the digest with which hostmap claims `value` at `address`. This is for an
/// entry that is not a list item.
pub(crate) fn key_claim(address: &[String], value: &Value) -> (OwnedPart, Digest) {
    let mut keys: Vec<KeyPath> = leaves(value).into_iter().map(|leaf| leaf.path).collect();
    keys.sort();
    let digest = digest_of_keys(value, &keys);
    (OwnedPart::Key { at: address.into(), keys: keys.into() }, digest)
}

/// Returns whether `claim` is on some keys of a value, and they are unchanged in `present`.
pub(crate) fn are_claimed_keys_unchanged(claim: &Claim, present: &Value) -> bool {
    match &claim.part {
        OwnedPart::Key { keys, .. } => !keys.is_empty() && digest_of_keys(present, keys) == claim.digest,
        _ => false,
    }
}

/// Returns the keys that the claims cover, whether or not they were edited since.
fn claimed_keys<'a>(claims: &[&'a Claim]) -> Vec<&'a KeyPath> {
    let mut paths = Vec::new();
    for claim in claims {
        if let OwnedPart::Key { keys, .. } = &claim.part {
            paths.extend(keys);
        }
    }
    paths
}

/// Returns the keys of those claims whose values are unchanged in `present`.
fn unedited_keys<'a>(claims: &[&'a Claim], present: &Value) -> Vec<&'a KeyPath> {
    let unedited: Vec<&Claim> =
        claims.iter().copied().filter(|claim| are_claimed_keys_unchanged(claim, present)).collect();
    claimed_keys(&unedited)
}

/// Returns whether `leaf` can be written into `present` without overwriting anything of the user's.
fn can_write(leaf: &ValueLeaf, present: &Value, our_keys: &[&KeyPath]) -> bool {
    match descend(present, &leaf.path) {
        Some(found) => {
            value::means_the_same(found, leaf.value)
                || our_keys.iter().any(|ours| ours.starts_with(&leaf.path))
        }
        // A key may be added only to a value that is ours.
        None => !our_keys.is_empty(),
    }
}

impl PathPlan<'_> {
    /// Writes the keys of `entry` into `document`, and removes those that it no longer has. `claims`
    /// are the earlier claims at the entry's address.
    pub(super) fn set_keys(&mut self, document: &mut Map, entry: &ArtifactEntry, claims: &[&Claim]) {
        let address = entry.keys.as_slice();
        let planned = leaves(&entry.value);
        let before = value::get(document, address).filter(|present| !present.is_null()).cloned();
        let mut unclaimed = Provenance::Written;
        if let Some(present) = &before {
            let is_legacy = claims.is_empty() && self.is_legacy_value(document, address, present);
            unclaimed = if is_legacy { Provenance::Taken } else { Provenance::Found };
            let mut our_keys = unedited_keys(claims, present);
            if !planned.iter().all(|leaf| can_write(leaf, present, &our_keys)) {
                if self.resolve_key_conflict(address, claims, is_legacy) == ConflictResolution::Keep {
                    self.keep_claims(claims);
                    return;
                }
                unclaimed = Provenance::Taken;
                our_keys = claimed_keys(claims);
                if claims.is_empty() {
                    value::set(document, address, entry.value.clone());
                }
            }
            for path in our_keys {
                if !planned.iter().any(|leaf| leaf.path == *path) {
                    value::remove(document, &[address, path].concat());
                }
            }
        }
        for leaf in planned {
            self.set_leaf(document, entry, &leaf);
        }
        let provenance = self.inherited(claims.iter().copied()).unwrap_or(unclaimed);
        if before.is_some() && before.as_ref() != value::get(document, address) {
            self.protect_entry(address, provenance, false);
        }
        let (part, digest) = key_claim(address, &entry.value);
        self.claim(part, digest, &entry.hosts, provenance);
    }

    /// Decides whether to overwrite a value that hostmap did not write or that was edited.
    fn resolve_key_conflict(
        &mut self,
        address: &[String],
        claims: &[&Claim],
        is_legacy: bool,
    ) -> ConflictResolution {
        if !claims.is_empty() {
            self.resolve_conflict(Obstacle::Edited, address)
        } else if is_legacy {
            self.backup = Backup::InState;
            ConflictResolution::Overwrite
        } else {
            self.resolve_conflict(Obstacle::Foreign, address)
        }
    }

    /// Writes one leaf of `entry` into `document`, unless it is there already.
    fn set_leaf(&mut self, document: &mut Map, entry: &ArtifactEntry, leaf: &ValueLeaf) {
        let address = [entry.keys.as_slice(), &leaf.path].concat();
        if value::get(document, &address).is_some_and(|found| value::means_the_same(found, leaf.value)) {
            return;
        }
        let is_written = value::set(document, &address, leaf.value.clone());
        if !is_written {
            // Something above the leaf is not a map, so the whole value has to be replaced.
            self.backup = Backup::InState;
            value::set(document, &entry.keys, entry.value.clone());
        }
    }

    /// Removes the claimed keys at an address for which no entry is planned any more.
    pub(super) fn remove_keys(&mut self, document: &mut Map, address: &[String], claims: &[&Claim]) {
        let Some(present) = value::get(document, address) else { return };
        let claimed = claimed_keys(claims);
        if !claimed.iter().any(|path| descend(present, path).is_some()) {
            return;
        }
        if self.must_stay(claims.iter().copied(), || {
            self.planner.backups.value_before(self.path, address).is_some()
        }) {
            self.leave_original(address, claims);
            return;
        }
        let mut to_remove = unedited_keys(claims, present);
        if to_remove.is_empty() {
            if self.resolve_conflict(Obstacle::Edited, address) == ConflictResolution::Keep {
                self.keep_claims(claims);
                return;
            }
            to_remove = claimed;
        }
        self.protect_entry(address, self.inherited(claims.iter().copied()).unwrap_or_default(), true);
        for path in to_remove {
            value::remove(document, &[address, path].concat());
        }
        if value::get(document, address).is_some() {
            self.report_remaining_changes(address);
        }
    }
}
