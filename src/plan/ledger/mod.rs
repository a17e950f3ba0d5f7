//! The record of what hostmap owns: the committed lock and this checkout's state, read as one.

mod file;
mod recall;
mod update;

use std::collections::BTreeSet;

pub(crate) use self::file::LedgerFile;
use super::lock::{LockFile, lock_path};
use super::needs::NeededFolder;
use super::state::{STATE_FILE, State};
use super::{Claim, OwnedPart, upgrade};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::model::finding::{Fallible, Finding};
use crate::tree::Tree;

/// The claims of the lock and the state, with the rest of what those two files hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ledger {
    /// The claims of both files, sorted and without duplicates.
    claims: Vec<Claim>,
    /// Where the claim at the same index is stored. This is a list of its own so that the claims on
    /// one path can be handed out as a slice.
    stored_in: Vec<StoredIn>,
    /// The lock, without its claims.
    lock: LockFile,
    /// The state, without its claims.
    pub state: State,
    /// Whether claims that the two files still hold were dropped after reading them.
    has_dropped_claims: bool,
    /// Whether the state's own claims were made while another branch was checked out.
    has_left_branch: bool,
}

/// The files that hold a claim.
#[derive(Clone, Copy, Debug, PartialEq)]
enum StoredIn {
    Lock,
    State,
    Both,
    /// Neither does. The claim is recalled from git, or has followed a file that git has moved.
    Neither,
}

impl StoredIn {
    fn includes_lock(self) -> bool {
        matches!(self, Self::Lock | Self::Both)
    }

    fn includes_state(self) -> bool {
        matches!(self, Self::State | Self::Both)
    }
}

fn current_branch(tree: &Tree) -> Option<String> {
    tree.git()?.head()
}

/// Removes the claims that no longer prove anything, and returns whether there were any.
fn drop_lapsed_claims(state: &mut State, tree: &Tree, lock: &mut LockFile) -> bool {
    let count_before = state.claims.len() + lock.claims.len();
    // If the user has deleted all the specs that an import created, that import has taken over nothing.
    let mut created = state.imported.iter().filter(|(_, spec)| spec.is_new).peekable();
    if created.peek().is_some() && created.all(|(path, _)| !tree.exists(path)) {
        let undone: BTreeSet<Claim> = state.claims.extract_if(.., |claim| claim.is_taken_over).collect();
        lock.claims.retain(|claim| !undone.contains(claim));
        state.imported.clear();
    }
    // A missing lock may be lost, or belong to a later commit. So what hostmap created is still its own.
    let has_lock = tree.exists(&lock_path());
    let tied_to_lock = &state.claims_tied_to_lock;
    state.claims.retain(|claim| {
        !tied_to_lock.contains(claim)
            || lock.claims.binary_search(claim).is_ok()
            || (!has_lock && claim.provenance.is_written())
    });
    state.claims.len() + lock.claims.len() != count_before
}

impl Ledger {
    /// Reads the lock and the state. A missing file counts as empty, and damage is added to `findings`.
    pub(crate) fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Fallible<Self> {
        let mut lock = LockFile::load(tree, findings)?;
        let mut state = State::load(tree, findings)?;
        if lock.has_old_format {
            upgrade::mark_taken(tree, &state, &mut lock.claims);
            lock.claims.sort();
        }
        let has_dropped_claims = drop_lapsed_claims(&mut state, tree, &mut lock);
        let has_left_branch = state.branch.is_some() && state.branch != current_branch(tree);

        let claims = std::mem::take(&mut lock.claims);
        let state_claims = std::mem::take(&mut state.claims);
        let stored_in = vec![StoredIn::Lock; claims.len()];
        let mut ledger = Self { claims, stored_in, lock, state, has_dropped_claims, has_left_branch };
        ledger.add_state_claims(state_claims);
        Ok(ledger)
    }

    /// Adds the claims of the state to those of the lock.
    fn add_state_claims(&mut self, mut state_claims: Vec<Claim>) {
        state_claims.sort();
        state_claims.dedup();
        // Both lists are sorted, so one pass finds the claims that they share.
        let mut lock_claims = self.claims.iter().zip(&mut self.stored_in).peekable();
        state_claims.retain(|claim| {
            while lock_claims.next_if(|(in_lock, _)| *in_lock < claim).is_some() {}
            let Some((_, stored_in)) = lock_claims.next_if(|(in_lock, _)| *in_lock == claim) else {
                return true;
            };
            *stored_in = StoredIn::Both;
            false
        });
        if state_claims.is_empty() {
            return;
        }
        let mut all: Vec<_> = self.claims.drain(..).zip(self.stored_in.drain(..)).collect();
        all.extend(state_claims.into_iter().map(|claim| (claim, StoredIn::State)));
        all.sort_by(|(a, _), (b, _)| a.cmp(b));
        for (claim, stored_in) in all {
            self.push(claim, stored_in);
        }
    }

    /// Returns whether any run has left a state in this checkout.
    pub(crate) fn has_state(tree: &Tree) -> bool {
        tree.exists(&ProjectPath::from_static(STATE_FILE))
    }

    /// Adds a claim that sorts after all the others.
    fn push(&mut self, claim: Claim, stored_in: StoredIn) {
        self.claims.push(claim);
        self.stored_in.push(stored_in);
    }

    /// Returns each path that has a claim, in order.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &ProjectPath> {
        let by_path = self.claims.chunk_by(|a, b| a.path == b.path);
        by_path.filter_map(<[Claim]>::first).map(|claim| &claim.path)
    }

    /// Returns the claims on one path.
    pub(crate) fn claims_on(&self, path: &ProjectPath) -> &[Claim] {
        let start = self.claims.partition_point(|claim| claim.path < *path);
        let rest = self.claims.get(start..).unwrap_or_default();
        rest.get(..rest.partition_point(|claim| claim.path == *path)).unwrap_or_default()
    }

    /// Returns the claims on the same part of the same file as `claim`, and with the same digest.
    pub(crate) fn claims_like(&self, claim: &Claim) -> &[Claim] {
        let claims = self.claims_on(&claim.path);
        let wanted = (&claim.part, &claim.digest);
        let start = claims.partition_point(|other| (&other.part, &other.digest) < wanted);
        &claims[start..claims.partition_point(|other| (&other.part, &other.digest) <= wanted)]
    }

    /// Returns the files that hold `claim`, or `None` if neither does.
    fn find(&self, claim: &Claim) -> Option<StoredIn> {
        let index = self.claims.binary_search(claim).ok()?;
        self.stored_in.get(index).copied()
    }

    /// Returns whether the lock holds `claim`.
    pub(super) fn is_in_lock(&self, claim: &Claim) -> bool {
        self.find(claim).is_some_and(StoredIn::includes_lock)
    }

    /// Returns whether the state holds `claim`.
    pub(super) fn is_in_state(&self, claim: &Claim) -> bool {
        self.find(claim).is_some_and(StoredIn::includes_state)
    }

    /// Returns the claims of the lock, in order.
    fn lock_claims(&self) -> impl Iterator<Item = &Claim> {
        let all = self.claims.iter().zip(&self.stored_in);
        all.filter(|(_, stored_in)| stored_in.includes_lock()).map(|(claim, _)| claim)
    }

    /// Returns the claims of the state, in order.
    fn state_claims(&self) -> impl Iterator<Item = &Claim> {
        let all = self.claims.iter().zip(&self.stored_in);
        all.filter(|(_, stored_in)| stored_in.includes_state()).map(|(claim, _)| claim)
    }

    /// Returns whether the file should still hold what `claim` covers.
    ///
    /// The lock changes with the branch, and the state does not. So if the lock has any claim on a
    /// file, a claim on it that only the state has is out of date.
    pub(crate) fn expects(&self, claim: &Claim) -> bool {
        match self.find(claim) {
            Some(StoredIn::Lock | StoredIn::Both) => true,
            Some(StoredIn::Neither) => false,
            Some(StoredIn::State) | None => !self
                .claims_on(&claim.path)
                .iter()
                .any(|other| self.is_in_lock(other) && !other.is_taken_over),
        }
    }

    /// Returns whether a merge may have joined two generated versions of the value at `address`, or of the
    /// text if that is empty.
    pub(super) fn is_disputed(&self, path: &ProjectPath, address: &[String]) -> bool {
        self.lock.disputes.covers(path, address)
    }

    /// Returns whether only the state has `claim`, from a sync on another branch.
    pub(super) fn is_from_other_branch(&self, claim: &Claim) -> bool {
        self.has_left_branch && !self.is_in_lock(claim)
    }

    /// Returns whether the last sync relied on a folder.
    pub(super) fn needed(&self, folder: &NeededFolder) -> bool {
        self.lock.needs.contains(folder) || self.state.needs.contains(folder)
    }

    /// Returns whether the lock is in an earlier format.
    pub(super) fn has_old_lock(&self) -> bool {
        self.lock.has_old_format
    }

    /// Returns whether hostmap wrote a block with this digest. Any path counts, because a block moves
    /// when its folder is renamed. `path` is only searched first, as the likeliest.
    pub(crate) fn wrote_block(&self, path: &ProjectPath, digest: &Digest) -> bool {
        let mut claims = self.claims_on(path).iter().chain(&self.claims);
        claims.any(|claim| claim.part == OwnedPart::Block && claim.digest == *digest)
    }

    /// Returns whether an earlier sync saw a list item with this digest at `path`, as one of the user's.
    pub(crate) fn is_known_user_item(&self, path: &ProjectPath, digest: &Digest) -> bool {
        self.state.user_items.get(path).is_some_and(|digests| digests.contains(digest))
    }

    /// Returns the files of an import that was killed before it had written them all.
    pub(crate) fn unfinished_files(&self) -> impl Iterator<Item = (&ProjectPath, &Digest)> {
        // An import writes the lock after its last spec, and before the state.
        let reached_lock = self.lock_claims().any(|claim| claim.is_taken_over && !self.is_in_state(claim));
        self.state.unfinished.iter().filter(move |_| !reached_lock)
    }

    /// Returns whether import has written `spec` since the last sync, and someone has changed it since.
    pub(crate) fn is_changed_since_import(&self, tree: &Tree, spec: &ProjectPath) -> bool {
        let Some(imported) = self.state.imported.get(spec) else {
            return false;
        };
        tree.bytes(spec).is_none_or(|bytes| Digest::of(bytes) != imported.digest)
    }

    /// Drops the claims on what import took over and no sync has touched since, which makes it its
    /// author's again.
    pub(crate) fn release_taken_over(&mut self) {
        self.retain(|claim| !claim.is_taken_over);
    }

    fn retain(&mut self, is_kept: impl Fn(&Claim) -> bool) {
        let claims = std::mem::take(&mut self.claims);
        let stored_in = std::mem::take(&mut self.stored_in);
        for (claim, stored_in) in claims.into_iter().zip(stored_in) {
            if is_kept(&claim) {
                self.push(claim, stored_in);
            } else {
                self.has_dropped_claims = true;
            }
        }
    }
}
