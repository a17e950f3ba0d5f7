//! Decides which backups `revert` puts back, once a plan removes everything that hostmap owns.

use std::collections::{BTreeMap, HashSet};

use super::backups::{self, BackupFile, Backups};
use super::state::DisplacedValue;
use super::{
    Change, ChangeAction, Claim, Ledger, NewContents, OwnedPart, Plan, digest_on_disk, split_into_units,
};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Value};
use crate::format::{Format, Source};
use crate::model::finding::{Code, Finding};
use crate::project::Project;
use crate::tree::Tree;

/// The old contents that a file gets back.
struct Restoration {
    /// The backup that they come from.
    backup_path: ProjectPath,
    after: NewContents,
}

impl Restoration {
    fn whole_file(backup: &BackupFile) -> Self {
        Self { backup_path: backup.path.clone(), after: NewContents::Restored(backup.path.clone()) }
    }
}

/// A path that has backups.
struct RestoreCandidate<'a> {
    tree: &'a Tree,
    path: &'a ProjectPath,
    /// The backups of the path, oldest first.
    backups: &'a [BackupFile],
    /// The change that takes what hostmap owns out of the file, if the plan has one.
    removal: Option<&'a Change>,
    /// The digest of the file as it is now.
    digest: Option<Digest>,
    /// Whether nothing is left at the path once the removal is applied.
    is_vacant: bool,
}

/// Adds the restoring of backups to a plan that removes everything. Returns each restored path, with
/// the path of the backup that it comes from.
pub(crate) fn restore(
    project: &Project,
    ledger: &Ledger,
    plan: &mut Plan,
) -> BTreeMap<ProjectPath, ProjectPath> {
    let tree = &project.tree;
    let mut changes: BTreeMap<ProjectPath, Change> =
        plan.changes.drain(..).map(|change| (change.path.clone(), change)).collect();
    let mut restored = BTreeMap::new();
    for (path, backups) in Backups::new(tree, &ledger.state).read_all() {
        if project.config.is_input(&path) {
            continue;
        }
        let candidate = RestoreCandidate::new(tree, &path, &backups, changes.get(&path));
        let Some(Restoration { backup_path, after }) = candidate.choose(ledger) else {
            plan.findings.extend(candidate.note_unused_backup());
            continue;
        };
        let before = candidate.digest;
        let (hosts, backup) = match changes.remove(&path) {
            Some(removal) => (removal.hosts, removal.backup),
            None => Default::default(),
        };
        if before != after.digest(tree) {
            let change = Change { path: path.clone(), hosts, before, after, backup, is_shared: true };
            changes.insert(path.clone(), change);
        }
        restored.insert(path, backup_path);
    }
    // A restored file belongs to its author again.
    plan.kept_claims.retain(|claim| !restored.contains_key(&claim.path));
    plan.changes = changes.into_values().collect();
    restored
}

impl<'a> RestoreCandidate<'a> {
    fn new(
        tree: &'a Tree,
        path: &'a ProjectPath,
        backups: &'a [BackupFile],
        removal: Option<&'a Change>,
    ) -> Self {
        let digest = digest_on_disk(tree, path);
        let is_vacant = match removal {
            Some(change) => change.action() == ChangeAction::Delete,
            None => !tree.exists(path),
        };
        Self { tree, path, backups, removal, digest, is_vacant }
    }

    /// Returns what the file gets back, or `None` if no backup applies.
    fn choose(&self, ledger: &Ledger) -> Option<Restoration> {
        if let Some(displaced) = ledger.state.displaced.get(self.path) {
            return self.restore_values(displaced);
        }
        let claims = ledger.claims_on(self.path);
        let backup = if self.is_vacant && claims.iter().all(|claim| claim.part.address().is_none()) {
            self.choose_for_vacant_path(claims)
        } else {
            self.find_restored_already()
        };
        backup.map(Restoration::whole_file)
    }

    /// Returns the latest backup that a person wrote. Someone's edit of a generated file comes back
    /// only if there is no such backup.
    fn choose_for_vacant_path(&self, claims: &[Claim]) -> Option<&'a BackupFile> {
        if let Some(original) = self.backups.iter().rfind(|backup| !backup.is_generated()) {
            return Some(original);
        }
        if claims.iter().any(|claim| claim.part == OwnedPart::File) { self.backups.last() } else { None }
    }

    /// Returns the backup that the file equals already, which a killed `revert` may have put back.
    fn find_restored_already(&self) -> Option<&'a BackupFile> {
        if self.removal.is_some() {
            return None;
        }
        self.backups.iter().rfind(|backup| Some(backup.file.digest()) == self.digest)
    }

    /// Returns a note if the file is deleted although a person's version of it is among the backups.
    fn note_unused_backup(&self) -> Option<Finding> {
        if self.removal.is_none() || !self.is_vacant || self.backups.iter().all(BackupFile::is_generated) {
            return None;
        }
        let note = Finding::note(Code::Kept, format!("`{}` has a backup that was not put back", self.path));
        Some(note.at(self.path).help(format!(
            "if you need the old contents, copy them from a folder in `{}/`",
            backups::root_folder()
        )))
    }

    /// Puts the displaced values back into a shared file. What people have added since stays.
    fn restore_values(&self, displaced: &[DisplacedValue]) -> Option<Restoration> {
        let format = Format::from_path(self.path);
        let source = Source::decode(self.path, &self.bytes_after_removal()).ok()?;
        let old = format.parse(&source).ok()?;
        let mut document = old.clone();
        for displaced_value in displaced {
            let address = &displaced_value.address;
            if let Some(backup) = self.backup_holding(displaced_value)
                && let Some(backup_document) = backup.parse()
                && let Some(backed_up) = value::get(&backup_document, address)
                && let Some(original) = without_generated_items(backed_up, &displaced_value.generated)
            {
                let merged = merge_original(&original, value::get(&document, address));
                value::set(&mut document, address, merged);
            }
        }
        // If the result means the same as the first backup, that backup also brings its layout back.
        let first = self.backup_holding(displaced.first()?)?;
        if let Some(first_document) = first.parse()
            && value::means_the_same(&document.clone().into(), &first_document.into())
        {
            return Some(Restoration::whole_file(first));
        }
        let edited = format.edit(&source.text, &old, &document).ok()?;
        let after = NewContents::Bytes(source.encoding.encode(&edited).into());
        Some(Restoration { backup_path: first.path.clone(), after })
    }

    /// Returns what is left of a shared file once our entries are taken out of it.
    fn bytes_after_removal(&self) -> Vec<u8> {
        match self.removal.map(|change| &change.after) {
            Some(NewContents::Bytes(bytes)) => bytes.to_vec(),
            Some(_) => Vec::new(),
            None => self.tree.bytes(self.path).unwrap_or_default(),
        }
    }

    fn backup_holding(&self, value: &DisplacedValue) -> Option<&'a BackupFile> {
        self.backups.iter().find(|backup| backup.run >= value.run)
    }
}

/// Returns a value without the list items that the `generated` claims are on, or `None` if it has no others.
fn without_generated_items(value: &Value, generated: &[Claim]) -> Option<Value> {
    let Some(OwnedPart::Item { items: items_key, .. }) = generated.first().map(|claim| &claim.part) else {
        return Some(value.clone());
    };
    let digests: HashSet<&Digest> = generated.iter().map(|claim| &claim.digest).collect();
    let mut list = Vec::new();
    for element in value::items(value) {
        let mut units = split_into_units(0, element, items_key.as_deref());
        let count = units.len();
        units.retain(|unit| !digests.contains(&unit.digest));
        if units.len() == count {
            list.push(element.clone());
        } else if let (Some(key), Some(mut group)) = (items_key, element.as_object().cloned())
            && !units.is_empty()
        {
            group.insert(key.to_string(), units.into_iter().map(|unit| unit.item.clone()).collect());
            list.push(group.into());
        }
    }
    if list.is_empty() { None } else { Some(list.into()) }
}

/// Returns the value for an address that held `original` before hostmap and holds `present` now.
/// Two lists are joined, and otherwise a present value wins.
fn merge_original(original: &Value, present: Option<&Value>) -> Value {
    match (original, present) {
        (_, None) => original.clone(),
        (Value::Array(original_items), Some(Value::Array(present_items))) => {
            let added = present_items.iter().filter(|item| !original_items.contains(item));
            original_items.iter().chain(added).cloned().collect()
        }
        (_, Some(present)) => present.clone(),
    }
}
