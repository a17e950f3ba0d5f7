//! Plans our items in a list that the user also adds to.
//!
//! List items have no names, so the planned items are paired with those on disk in steps: first
//! equal ones, then earlier versions of ours, and then the user's items that stand in their way.

mod originals;
mod pairing;
mod unit;

use std::collections::{BTreeSet, HashSet};

use self::originals::ItemClaims;
use self::pairing::{ListPairing, PresentUnit, UnitPair, UnitStatus};
pub(crate) use self::unit::split_into_units;
use super::conflict::{ConflictResolution, Obstacle};
use super::entries::SlotContents;
use super::path_plan::PathPlan;
use super::{Backup, Claim, OwnedPart, Provenance};
use crate::base::digest::Digest;
use crate::base::value::{self, Map, Value};

/// Where a list is, and how its items are laid out.
struct ListLayout<'a> {
    address: &'a [String],
    /// The key under which a group holds its items, if the list holds groups.
    items_key: Option<&'a str>,
    /// The keys that tell the items of the list apart.
    identity: &'a [String],
}

impl<'a> ListLayout<'a> {
    /// Takes the layout from the planned entries, or from the earlier claims if nothing is planned.
    fn new(address: &'a [String], contents: &SlotContents<'a>) -> Self {
        let planned = contents.entries.iter().filter_map(|entry| entry.list.as_ref());
        // If any entry is a group, the list holds groups.
        if let Some(list) = planned.max_by_key(|list| list.items_key.is_some()) {
            return Self { address, items_key: list.items_key.as_deref(), identity: &list.identity };
        }
        let items_key = contents.claims.iter().find_map(|claim| match &claim.part {
            OwnedPart::Item { items, .. } => items.as_deref(),
            _ => None,
        });
        Self { address, items_key, identity: &[] }
    }
}

impl PathPlan<'_> {
    /// Makes the entries in `contents` our only items in the list at `address`, and claims them.
    pub(super) fn plan_list(&mut self, document: &mut Map, address: &[String], contents: &SlotContents) {
        let layout = ListLayout::new(address, contents);
        let old =
            value::get(document, address).and_then(Value::as_array).map(Vec::as_slice).unwrap_or_default();

        // Each claim accounts for one unit on disk. The claims that remain have lost theirs.
        let mut unmatched: BTreeSet<&Digest> = contents.claims.iter().map(|claim| &claim.digest).collect();
        let claims = ItemClaims::at(self.earlier_claims, address);
        let mut present = Vec::with_capacity(old.len());
        for (index, element) in old.iter().enumerate() {
            let unclaimed_status = self.classify_unclaimed(document, address, element, contents);
            let unclaimed =
                if unclaimed_status == UnitStatus::User { Provenance::Found } else { Provenance::Taken };
            for unit in split_into_units(index, element, layout.items_key) {
                let status = if unmatched.remove(&unit.digest) { UnitStatus::Ours } else { unclaimed_status };
                let provenance = self.inherited(claims.on(&unit.digest)).unwrap_or(unclaimed);
                present.push(PresentUnit { unit, status, provenance });
            }
        }
        let mut lost: Vec<&Claim> = contents.claims.clone();
        lost.retain(|claim| unmatched.contains(&claim.digest) && self.planner.ledger.expects(claim));

        let mut pairing = ListPairing::new(present, &contents.entries, layout.items_key);
        pairing.pair_equal_units();
        pairing.pair_earlier_versions(layout.identity);
        self.resolve_list_conflicts(&mut pairing, &layout, &lost);
        if pairing.has_skipped() {
            self.keep_claims(&lost);
        }
        self.follow_originals(&mut pairing, &layout, contents, &claims);

        self.claim_units(&pairing, &layout, contents, &claims);
        // A list with nothing of ours left in it is not looked at again.
        if !contents.entries.is_empty()
            || self.kept_claims.iter().any(|claim| claim.part.address() == Some(address))
        {
            self.record_user_items(&pairing);
        }
        let list = pairing.build_list(old);
        if list == old {
            return;
        }
        if list.is_empty() {
            value::remove(document, address);
        } else {
            value::set(document, address, list.into());
        }
    }

    /// Returns the status for those units of a list `element` that no claim covers. Arranges a backup
    /// if the legacy tool wrote them.
    fn classify_unclaimed(
        &mut self,
        document: &Map,
        address: &[String],
        element: &Value,
        contents: &SlotContents,
    ) -> UnitStatus {
        if !contents.claims.is_empty() || !self.is_legacy_value(document, address, element) {
            return UnitStatus::User;
        }
        self.backup = Backup::InState;
        if self.planner.options.keeps_legacy_files || contents.entries.is_empty() {
            UnitStatus::Legacy
        } else {
            UnitStatus::Ours
        }
    }

    /// Finds the user's units that stand where a planned one belongs, and decides which of the two
    /// stays. `lost` are the claims on the units that we wrote and that are no longer in the list.
    fn resolve_list_conflicts(&mut self, pairing: &mut ListPairing, layout: &ListLayout, lost: &[&Claim]) {
        let mut lost_count = lost.len();
        let mut new_user_units = self.find_new_user_units(pairing);
        for planned in pairing.unpaired() {
            let Some(present) = pairing.find_same_identity(planned, layout.identity) else { continue };
            let obstacle = if lost_count > 0 { Obstacle::Edited } else { Obstacle::Foreign };
            self.resolve_pair(pairing, UnitPair { planned, present }, obstacle, layout.address, lost);
            new_user_units.retain(|index| *index != present);
            lost_count = lost_count.saturating_sub(1);
        }
        // If one of ours is gone and an unknown unit has appeared, that may be ours after an edit.
        // Adding ours again could then make a hook run twice.
        for _ in 0..lost_count {
            let Some(pair) = pairing.find_closest_pair(&new_user_units) else {
                if !new_user_units.is_empty() {
                    self.is_obstructed = true;
                    self.report_remaining_changes(layout.address);
                }
                break;
            };
            self.resolve_pair(pairing, pair, Obstacle::Edited, layout.address, lost);
            new_user_units.retain(|index| *index != pair.present);
        }
    }

    /// Returns the indices of the user's units that the ledger has not seen before.
    fn find_new_user_units(&self, pairing: &ListPairing) -> Vec<usize> {
        let claimed: HashSet<&Digest> = self.earlier_claims.iter().map(|claim| &claim.digest).collect();
        let mut indices = Vec::new();
        for (index, PresentUnit { unit, status, .. }) in pairing.present.iter().enumerate() {
            if *status == UnitStatus::User
                && !self.planner.ledger.is_known_user_item(self.path, &unit.digest)
                && !claimed.contains(&unit.digest)
            {
                indices.push(index);
            }
        }
        indices
    }

    /// Decides whether a planned unit replaces the user's unit that is in its way, or is left out.
    fn resolve_pair(
        &mut self,
        pairing: &mut ListPairing,
        pair: UnitPair,
        obstacle: Obstacle,
        address: &[String],
        lost: &[&Claim],
    ) {
        let present = &mut pairing.present[pair.present];
        // Git merges by lines, so it cannot make a third version of an item that is one line.
        let resolution = if present.unit.item.is_object() {
            self.resolve_conflict(obstacle, address)
        } else {
            self.resolve_undisputed_conflict(obstacle, address)
        };
        if resolution == ConflictResolution::Keep {
            pairing.skip(pair.planned);
            return;
        }
        present.provenance = match obstacle {
            Obstacle::Edited => self.inherited(lost.iter().copied()).unwrap_or_default(),
            Obstacle::Foreign => Provenance::Taken,
        };
        pairing.pair(pair);
    }

    /// Claims each planned unit that is written.
    fn claim_units(
        &mut self,
        pairing: &ListPairing,
        layout: &ListLayout,
        contents: &SlotContents,
        claims: &ItemClaims,
    ) {
        for (index, entry) in contents.entries.iter().enumerate() {
            for planned in pairing.units_of(index) {
                let part =
                    OwnedPart::Item { at: layout.address.into(), items: layout.items_key.map(Into::into) };
                let digest = planned.unit.digest.clone();
                let provenance = match pairing.partner_of(planned) {
                    Some(partner) => partner.provenance,
                    None => self.inherited(claims.on(&digest)).unwrap_or_default(),
                };
                let spec = entry.spec.as_ref().map(|spec| spec.as_str().into());
                self.claim(part, digest, &entry.hosts, provenance).details.spec = spec;
            }
        }
    }

    /// Records the user's units, so that a later run can tell them from an edit of one of ours.
    fn record_user_items(&mut self, pairing: &ListPairing) {
        // While an edit is kept, no new unit is recorded, so that the next run sees the edit again.
        let keeps_an_edit = pairing.has_skipped();
        let user_items = self.user_items.get_or_insert_default();
        for PresentUnit { unit, status, .. } in &pairing.present {
            if *status == UnitStatus::User
                && (!keeps_an_edit || self.planner.ledger.is_known_user_item(self.path, &unit.digest))
            {
                user_items.insert(unit.digest.clone());
            }
        }
    }
}
