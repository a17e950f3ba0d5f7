//! Works out what the lock and the state must hold before and after a run. `apply` writes the files.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{Ledger, LedgerFile, current_branch};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::model::finding::{Code, Finding, has_error};
use crate::plan::lock::{self, lock_path};
use crate::plan::needs::NeededFolder;
use crate::plan::state::{DisplacedValue, ImportedSpec, State};
use crate::plan::{Claim, OwnedPart, Plan};
use crate::tree::{IgnoreRules, Tree};

/// Each parallel task reads the ignore files for itself, so the claims are split among few tasks.
const MAX_IGNORE_TASKS: usize = 8;
const MIN_CLAIMS_PER_TASK: usize = 256;

/// The claims to ask git's ignore rules about, when choosing those for the lock.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IgnoreCheck {
    AllClaims,
    /// A claim that is in the lock already stays there without a check.
    NewClaims,
}

/// The claims that the state is about to hold.
struct NewStateClaims<'a> {
    /// The claims, sorted and without duplicates.
    claims: Vec<&'a Claim>,
    /// Whether the state holds exactly these already.
    is_unchanged: bool,
}

/// Returns the claims sorted and without duplicates.
fn sorted<'a>(claims: impl Iterator<Item = &'a Claim>) -> Vec<&'a Claim> {
    let mut claims: Vec<&Claim> = claims.collect();
    claims.sort();
    claims.dedup();
    claims
}

/// Returns whether two sorted lists of claims would be stored alike.
fn are_identical<'a>(mut stored: impl Iterator<Item = &'a Claim>, claims: &[&Claim]) -> bool {
    let are_all_stored = claims.iter().all(|claim| {
        stored.next().is_some_and(|stored| stored == *claim && stored.details.is_identical(&claim.details))
    });
    are_all_stored && stored.next().is_none()
}

/// Returns those of `claims` whose files git tracks.
fn on_tracked_files<'a>(tree: &Tree, mut claims: Vec<&'a Claim>) -> Vec<&'a Claim> {
    if !claims.is_empty() {
        let tracked = tree.git().and_then(|git| git.tracked_files().ok()).unwrap_or_default();
        claims.retain(|claim| tracked.contains(&claim.path));
    }
    claims
}

impl Ledger {
    /// Returns an error if the lock is damaged, or a warning if nothing but the lock is out of date.
    pub(crate) fn check_lock(&self, tree: &Tree, plan: &Plan) -> Option<Finding> {
        let path = lock_path();
        if self.lock.is_damaged {
            let error = Finding::error(
                Code::DamagedFile,
                format!("`{path}` has a merge conflict, or lines that cannot be read"),
            );
            return Some(error.at(&path).help("run `hostmap sync` to rewrite the file"));
        }
        if !plan.changes.is_empty() || !plan.conflicts.is_empty() || has_error(&plan.findings) {
            return None;
        }
        // A line for a file that git has come to ignore harms no checkout, and finding one takes time.
        let claims = self.claims_for_lock(tree, plan, IgnoreCheck::NewClaims);
        let has_needs = self.lock.has_old_format || self.lock.needs == plan.needs.shared;
        if has_needs && self.lock_claims().eq(claims) {
            return None;
        }
        let warning = Finding::warning(Code::DamagedFile, format!("`{path}` is missing or out of date"))
            .at(&path)
            .effect("another checkout cannot tell what hostmap wrote")
            .help("run `hostmap sync`, and commit it");
        Some(warning)
    }

    /// Returns the state to write before a plan is applied, or `None` if it would not change.
    ///
    /// It claims both the old contents and the new, so that a killed run leaves no file that the
    /// next run would take for an edit. `run` is the number of this run's folder of backups.
    pub(crate) fn state_before_apply<'a>(&'a self, plan: &'a Plan, run: u32) -> Option<LedgerFile<'a>> {
        let state = State {
            displaced: self.displaced_after(plan, run),
            precautions: self.precautions_after(plan, run),
            ..self.state.clone()
        };
        self.state_file_if_changed(state, self.new_state_claims(self.state_claims().chain(&plan.claims)))
    }

    /// Returns the lock and the state to write once a plan is applied, without any that is unchanged.
    /// `run` is the number of this run's folder of backups.
    pub(crate) fn files_after_apply<'a>(
        &self,
        tree: &Tree,
        plan: &'a Plan,
        shown_warnings: BTreeSet<Digest>,
        run: u32,
    ) -> Vec<LedgerFile<'a>> {
        let (for_state, for_lock) = rayon::join(
            || self.new_state_claims(plan.claims.iter().chain(&plan.kept_claims)),
            || self.claims_for_lock(tree, plan, IgnoreCheck::AllClaims),
        );
        let found_paths = self.found_paths_after(plan, &for_state);
        let tied_to_lock = for_lock.iter().copied().filter(|claim| {
            !claim.is_taken_over && (!claim.provenance.is_written() || found_paths.contains(&claim.path))
        });
        let has_unlocked_original = for_state
            .claims
            .iter()
            .any(|claim| !claim.provenance.is_written() && for_lock.binary_search(claim).is_err());
        let is_import_pending = for_state.claims.iter().any(|claim| claim.is_taken_over);
        let state = State {
            format: self.state.format,
            user_items: self.user_items_after(plan, &for_state.claims),
            shown_warnings,
            claims_tied_to_lock: tied_to_lock.map(Claim::without_details).collect(),
            found_paths,
            imported: if is_import_pending { self.state.imported.clone() } else { BTreeMap::new() },
            displaced: self.displaced_after(plan, run),
            precautions: self.precautions_after(plan, run),
            needs: plan.needs.personal.clone(),
            branch: if has_unlocked_original { current_branch(tree) } else { None },
            ..State::default()
        };
        let (lock_file, state_file) = rayon::join(
            || self.lock_file_if_changed(tree, for_lock, &plan.needs.shared),
            || self.state_file_if_changed(state, for_state),
        );
        lock_file.into_iter().chain(state_file).collect()
    }

    /// Returns the state with `unfinished` as the files that an import is creating, or `None` if it
    /// lists those already.
    pub(crate) fn state_with_unfinished(
        &self,
        unfinished: BTreeMap<ProjectPath, Digest>,
    ) -> Option<LedgerFile<'_>> {
        if unfinished == self.state.unfinished {
            return None;
        }
        Some(LedgerFile::state(sorted(self.state_claims()), State { unfinished, ..self.state.clone() }))
    }

    /// Returns the lock and the state after an import that took over `claims` and wrote `specs`.
    ///
    /// The lock gets the claims on the team's files, so that any clone can run the sync that follows.
    pub(crate) fn files_after_import<'a>(
        &'a self,
        tree: &Tree,
        claims: &'a [Claim],
        specs: BTreeMap<ProjectPath, ImportedSpec>,
    ) -> Vec<LedgerFile<'a>> {
        let mut state = self.state.clone();
        if !claims.is_empty() {
            for (path, mut spec) in specs {
                spec.is_new |= state.imported.get(&path).is_some_and(|earlier| earlier.is_new);
                state.imported.insert(path, spec);
            }
        }
        let shared = self.imported_claims_for_lock(tree, claims);
        // Once git has taken the lock back, as a stash does, this import has taken nothing over.
        state.claims_tied_to_lock.extend(shared.iter().map(|claim| claim.without_details()));
        let mut files = Vec::new();
        if !shared.is_empty() {
            let for_lock = sorted(self.lock_claims().chain(shared));
            files.extend(self.lock_file_if_changed(tree, for_lock, &self.lock.needs));
        }
        files.push(LedgerFile::state(sorted(self.state_claims().chain(claims)), state));
        files
    }

    /// Returns those of an import's claims that are on the team's files.
    fn imported_claims_for_lock<'c>(&self, tree: &Tree, claims: &'c [Claim]) -> Vec<&'c Claim> {
        if tree.home().is_some() || self.lock.is_damaged {
            return Vec::new();
        }
        let mut ignored = IgnoreRules::new(tree);
        let (mut shared, hidden): (Vec<&Claim>, Vec<&Claim>) = claims
            .iter()
            .partition(|claim| !ignored.ignores_file(&claim.path) && !tree.is_private(&claim.path));
        shared.extend(on_tracked_files(tree, hidden));
        shared
    }

    /// Returns the state once `paths` have their old contents again, or `None` if it would not change.
    pub(crate) fn state_after_restore<'a>(
        &self,
        paths: impl Iterator<Item = &'a ProjectPath>,
    ) -> Option<LedgerFile<'_>> {
        let mut state = self.state.clone();
        for path in paths {
            state.displaced.remove(path);
        }
        self.state_file_if_changed(state, self.new_state_claims(self.state_claims()))
    }

    /// Returns the sorted claims that belong in the lock: those on files that git would commit.
    fn claims_for_lock<'p>(&self, tree: &Tree, plan: &'p Plan, check: IgnoreCheck) -> Vec<&'p Claim> {
        let chunk_size = plan.claims.len().div_ceil(MAX_IGNORE_TASKS).max(MIN_CLAIMS_PER_TASK);
        let chunks = plan.claims.par_chunks(chunk_size);
        let committed: Vec<&Claim> = chunks
            .flat_map_iter(|claims| {
                let mut ignored = IgnoreRules::new(tree);
                let public = claims.iter().filter(|claim| !plan.private_paths.contains(&claim.path));
                public.filter(move |claim| {
                    let is_exempt = check == IgnoreCheck::NewClaims && self.is_in_lock(claim);
                    is_exempt || !ignored.ignores_file(&claim.path)
                })
            })
            .collect();
        let kept = plan.kept_claims.iter().filter(|claim| self.is_in_lock(claim));
        let mut claims = sorted(committed.into_iter().chain(kept));

        // Git moves a file that it tracks along with the lock, even if a pattern ignores it.
        let originals = plan.claims.iter().filter(|claim| !claim.provenance.is_written());
        let hidden_paths: HashSet<&ProjectPath> =
            originals.filter(|claim| claims.binary_search(claim).is_err()).map(|claim| &claim.path).collect();
        if !hidden_paths.is_empty() {
            let hidden = plan.claims.iter().filter(|claim| hidden_paths.contains(&claim.path)).collect();
            claims = sorted(claims.into_iter().chain(on_tracked_files(tree, hidden)));
        }
        claims
    }

    /// Returns the runs whose backups are only a precaution, once a plan is applied.
    fn precautions_after(&self, plan: &Plan, run: u32) -> BTreeMap<ProjectPath, BTreeSet<u32>> {
        let mut precautions = self.state.precautions.clone();
        // A run that was killed before its first backup has left its number to this one.
        precautions.retain(|_, runs| {
            runs.retain(|earlier| *earlier < run);
            !runs.is_empty()
        });
        for path in &plan.precautions {
            precautions.entry(path.clone()).or_default().insert(run);
        }
        precautions
    }

    /// Sorts `claims`, and compares them with those of the state.
    fn new_state_claims<'a>(&self, claims: impl Iterator<Item = &'a Claim>) -> NewStateClaims<'a> {
        let claims = sorted(claims);
        let is_unchanged = !self.has_dropped_claims && are_identical(self.state_claims(), &claims);
        NewStateClaims { claims, is_unchanged }
    }

    /// Returns the displaced values once a plan is applied. An address keeps the run that first displaced it.
    fn displaced_after(&self, plan: &Plan, run: u32) -> BTreeMap<ProjectPath, Vec<DisplacedValue>> {
        let mut displaced = self.state.displaced.clone();
        for (path, addresses) in &plan.displaced {
            for address in addresses {
                let values = displaced.entry(path.clone()).or_default();
                if !values.iter().any(|value| value.address == *address) {
                    let generated = self.generated_items(path, address);
                    values.push(DisplacedValue { address: address.clone(), run, generated });
                }
            }
        }
        displaced
    }

    /// Returns the claims on the items of a list that hostmap has created.
    fn generated_items(&self, path: &ProjectPath, address: &[String]) -> Vec<Claim> {
        let items = self
            .claims_on(path)
            .iter()
            .filter(|claim| matches!(&claim.part, OwnedPart::Item { at, .. } if at == address));
        let (written, originals): (Vec<&Claim>, Vec<&Claim>) =
            items.partition(|claim| claim.provenance.is_written());
        let originals: HashSet<&Digest> = originals.iter().map(|claim| &claim.digest).collect();
        written
            .into_iter()
            .filter(|claim| !originals.contains(&claim.digest))
            .map(Claim::without_details)
            .collect()
    }

    /// Returns the user's list items once a plan is applied, for the files that the sorted `claims` are on.
    fn user_items_after(&self, plan: &Plan, claims: &[&Claim]) -> BTreeMap<ProjectPath, BTreeSet<Digest>> {
        let mut user_items = self.state.user_items.clone();
        user_items.extend(plan.user_items.clone());
        user_items.retain(|path, digests| {
            !digests.is_empty() && claims.binary_search_by(|claim| claim.path.cmp(path)).is_ok()
        });
        user_items
    }

    /// Returns the paths whose contents this checkout imported or found in place, once a plan is applied.
    fn found_paths_after(&self, plan: &Plan, for_state: &NewStateClaims) -> BTreeSet<ProjectPath> {
        let mut found_paths = self.state.found_paths.clone();
        let taken_over = self.state_claims().filter(|claim| claim.is_taken_over);
        found_paths.extend(taken_over.map(|claim| claim.path.clone()));
        if for_state.is_unchanged {
            return found_paths;
        }
        // A new claim on a file that this run does not write is on contents that were there already.
        let written: HashSet<&ProjectPath> = plan.changes.iter().map(|change| &change.path).collect();
        for claim in &plan.claims {
            if !written.contains(&claim.path) && !self.is_in_state(claim) {
                found_paths.insert(claim.path.clone());
            }
        }
        found_paths
    }

    /// Returns the lock with `claims`, or `None` if the file needs no rewriting.
    fn lock_file_if_changed<'a>(
        &self,
        tree: &Tree,
        claims: Vec<&'a Claim>,
        needs: &'a BTreeSet<NeededFolder>,
    ) -> Option<LedgerFile<'a>> {
        let is_as_read = are_identical(self.lock_claims(), &claims)
            && self.lock.needs == *needs
            && !self.lock.is_damaged
            && !self.lock.has_old_format;
        if is_as_read && !(self.has_dropped_claims && tree.exists(&lock_path())) {
            return None;
        }
        // The claims that were dropped may all have been the state's.
        let on_disk = if is_as_read { tree.source(&lock_path()).ok().flatten() } else { None };
        if on_disk.is_some_and(|source| source.text == lock::print(&claims, needs).to_string()) {
            return None;
        }
        Some(LedgerFile::lock(claims, needs))
    }

    /// Returns the file for `state` and its claims, or `None` if the file needs no rewriting.
    fn state_file_if_changed<'a>(&self, state: State, new: NewStateClaims<'a>) -> Option<LedgerFile<'a>> {
        if new.is_unchanged && !state.has_old_format() && state == self.state {
            return None;
        }
        Some(LedgerFile::state(new.claims, state))
    }
}
