//! The record of what is ours: the committed lock and this checkout's state, read as one.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Plan;
use super::lock::{self, Lock};
use crate::digest::Digest;
use crate::finding::{Code, Fallible, Finding, has_error};
use crate::path::ProjectPath;
use crate::table::HostId;
use crate::tree::{Ignored, Tree};
use crate::value::Value;

pub const STATE_FOLDER: &str = ".hostmap/.state";
const STATE_FILE: &str = ".hostmap/.state/state.json";
const STATE_FORMAT: u64 = 1;

/// Proof that we wrote something.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Claim {
    pub path: ProjectPath,
    pub share: Share,
    pub digest: Digest,
    pub hosts: Vec<HostId>,
    /// Import took it over from its author, so it is backed up before it goes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub taken: bool,
}

/// The part of a file that a claim covers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Share {
    File,
    Block,
    /// A key that the host wants in any such file, with its value.
    Scaffold {
        at: Vec<String>,
        json: String,
    },
    /// These `keys` of the value `at` an address.
    Key {
        at: Vec<String>,
        keys: Vec<Vec<String>>,
    },
    /// An item of the list `at` an address, or of a group's list under the key `items`.
    Item {
        at: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        items: Option<String>,
    },
}

impl Share {
    /// Where in a structured file it is.
    pub fn address(&self) -> Option<&[String]> {
        match self {
            Self::Scaffold { at, .. } | Self::Key { at, .. } | Self::Item { at, .. } => Some(at),
            Self::File | Self::Block => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    format: u64,
    claims: BTreeSet<Claim>,
    /// The user's list items in each shared file, as last seen.
    neighbours: BTreeMap<ProjectPath, BTreeSet<Digest>>,
    /// The warnings that sync has spelled out.
    pub told: BTreeSet<Digest>,
    /// The paths whose contents this checkout found rather than wrote. Git moves such a file with
    /// the lock, and on another branch the same contents may be someone's own.
    found: BTreeSet<ProjectPath>,
    /// The claims on those paths that went into the lock, and lapse once it drops them.
    locked: BTreeSet<Claim>,
    /// The specs that import has written since the last sync.
    imported: BTreeMap<ProjectPath, Imported>,
    /// The addresses in each shared file whose values `revert` takes from a backup.
    pub displaced: BTreeMap<ProjectPath, BTreeSet<Vec<String>>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub digest: Digest,
    pub is_new: bool,
}

impl State {
    fn drop_lapsed_claims(&mut self, tree: &Tree, lock: &Lock) {
        let mut new = self.imported.iter().filter(|(_, spec)| spec.is_new).peekable();
        // With its specs thrown away, an import has taken over nothing.
        if new.peek().is_some() && new.all(|(path, _)| !tree.exists(path)) {
            self.claims.retain(|claim| !claim.taken);
            self.imported.clear();
        }
        if tree.exists(&lock::path()) {
            self.claims.retain(|claim| !self.locked.contains(claim) || lock.claims.contains(claim));
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Ledger {
    lock: Lock,
    pub state: State,
    by_path: BTreeMap<ProjectPath, Vec<Claim>>,
}

/// The new text of one of the ledger's files.
pub struct Save {
    pub path: ProjectPath,
    pub text: String,
}

pub fn too_new(path: &ProjectPath, format: u64) -> Finding {
    Finding::error(
        Code::DamagedFile,
        format!("`{path}` is in format {format}, which is newer than this hostmap"),
    )
    .at(path)
    .help("upgrade hostmap")
}

impl Ledger {
    pub fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Fallible<Self> {
        let (lock, mut state) = (Lock::load(tree, findings)?, load_state(tree, findings)?);
        state.drop_lapsed_claims(tree, &lock);
        let mut by_path: BTreeMap<ProjectPath, Vec<Claim>> = BTreeMap::new();
        for claim in lock.claims.union(&state.claims) {
            by_path.entry(claim.path.clone()).or_default().push(claim.clone());
        }
        Ok(Self { lock, state, by_path })
    }

    pub fn paths(&self) -> impl Iterator<Item = &ProjectPath> {
        self.by_path.keys()
    }

    pub fn claims(&self, path: &ProjectPath) -> &[Claim] {
        self.by_path.get(path).map_or(&[], Vec::as_slice)
    }

    /// Whether the file should still hold this. The lock moves with the branch, so where it speaks
    /// of a file, what only the state has is out of date.
    pub fn expects(&self, claim: &Claim) -> bool {
        self.lock.claims.contains(claim)
            || !self.claims(&claim.path).iter().any(|other| self.lock.claims.contains(other))
    }

    /// Whether two sides of a merge conflict in the lock disagree about a path.
    pub fn disputes(&self, path: &ProjectPath) -> bool {
        self.lock.disputed.contains(path)
    }

    /// Whether we wrote this block, at any path, since it moves with its folder.
    pub fn wrote_block(&self, digest: &Digest) -> bool {
        self.by_path.values().flatten().any(|claim| claim.share == Share::Block && claim.digest == *digest)
    }

    pub fn is_neighbour(&self, path: &ProjectPath, digest: &Digest) -> bool {
        self.state.neighbours.get(path).is_some_and(|known| known.contains(digest))
    }

    /// The state with more claims. While a plan is applied, it so vouches for the old contents and the new.
    pub fn with_claims(&self, more: &[Claim]) -> Option<Save> {
        self.with_import(more, BTreeMap::new())
    }

    /// The state after an import that took over `claims` and wrote `specs`.
    pub fn with_import(&self, claims: &[Claim], specs: BTreeMap<ProjectPath, Imported>) -> Option<Save> {
        let mut state = self.state.clone();
        state.claims.extend(claims.iter().cloned());
        for (path, spec) in specs {
            let was_new = state.imported.get(&path).is_some_and(|earlier| earlier.is_new);
            state.imported.insert(path, Imported { is_new: spec.is_new || was_new, ..spec });
        }
        self.save_state(state)
    }

    /// Whether someone has changed a spec that import wrote and sync has not yet seen.
    pub fn is_changed_since_import(&self, tree: &Tree, spec: &ProjectPath) -> bool {
        let is_changed =
            |imported: &Imported| tree.bytes(spec).is_none_or(|now| Digest::of(now) != imported.digest);
        self.state.imported.get(spec).is_some_and(is_changed)
    }

    /// What a check has to say of the lock: that it is damaged, or that it alone is out of date.
    pub fn lock_fault(&self, tree: &Tree, plan: &Plan) -> Option<Finding> {
        let path = lock::path();
        if self.lock.is_damaged {
            let finding =
                Finding::error(Code::DamagedFile, format!("`{path}` has a merge conflict or damage"));
            return Some(finding.at(&path).help("`hostmap sync` writes it afresh"));
        }
        let is_settled = plan.changes.is_empty() && !has_error(&plan.findings);
        (is_settled && self.locked(tree, plan) != self.lock.claims).then(|| {
            Finding::warning(Code::DamagedFile, format!("`{path}` is missing or out of date"))
                .at(&path)
                .effect("another checkout cannot tell what hostmap wrote")
                .help("run `hostmap sync`, and commit it")
        })
    }

    fn locked(&self, tree: &Tree, plan: &Plan) -> BTreeSet<Claim> {
        let mut ignored = Ignored::new(tree);
        let committed = plan
            .claims
            .iter()
            .filter(|claim| !plan.private.contains(&claim.path) && !ignored.file(&claim.path));
        committed.chain(plan.kept.iter().filter(|claim| self.lock.claims.contains(claim))).cloned().collect()
    }

    /// The files to write once a plan is applied.
    pub fn outcome(&self, tree: &Tree, plan: &Plan, told: BTreeSet<Digest>) -> Vec<Save> {
        let locked = self.locked(tree, plan);
        let lock = (locked != self.lock.claims || self.lock.is_damaged)
            .then(|| Save { path: lock::path(), text: lock::print(&locked) });

        let claims: BTreeSet<Claim> = plan.claims.iter().chain(&plan.kept).cloned().collect();
        let mut neighbours = self.state.neighbours.clone();
        neighbours.extend(plan.neighbours.clone());
        neighbours.retain(|path, known| !known.is_empty() && claims.iter().any(|claim| claim.path == *path));
        let written: BTreeSet<&ProjectPath> = plan.changes.iter().map(|change| &change.path).collect();
        let taken = self.state.claims.iter().filter(|claim| claim.taken);
        let met = plan
            .claims
            .iter()
            .filter(|claim| !written.contains(&claim.path) && !self.state.claims.contains(claim));
        let mut found = self.state.found.clone();
        found.extend(taken.chain(met).map(|claim| claim.path.clone()));
        let locked = locked.into_iter().filter(|claim| found.contains(&claim.path)).collect();
        let mut imported = self.state.imported.clone();
        if claims.iter().all(|claim| !claim.taken) {
            imported.clear();
        }
        let mut displaced = self.state.displaced.clone();
        for (path, addresses) in &plan.displaced {
            displaced.entry(path.clone()).or_default().extend(addresses.iter().cloned());
        }
        let state =
            State { format: STATE_FORMAT, claims, neighbours, told, found, locked, imported, displaced };
        lock.into_iter().chain(self.save_state(state)).collect()
    }

    /// Gives back what import took over and no sync has touched since.
    pub fn release_taken(&mut self) {
        self.by_path.values_mut().for_each(|claims| claims.retain(|claim| !claim.taken));
    }

    /// The state once these paths have their old contents again.
    pub fn with_restored<'a>(&self, paths: impl Iterator<Item = &'a ProjectPath>) -> Option<Save> {
        let mut state = self.state.clone();
        paths.for_each(|path| drop(state.displaced.remove(path)));
        self.save_state(state)
    }

    fn save_state(&self, state: State) -> Option<Save> {
        let state = State { format: STATE_FORMAT, ..state };
        let text = (state != self.state).then(|| serde_json::to_string(&state).ok())??;
        Some(Save { path: ProjectPath::fixed(STATE_FILE), text })
    }
}

fn load_state(tree: &Tree, findings: &mut Vec<Finding>) -> Fallible<State> {
    let path = ProjectPath::fixed(STATE_FILE);
    let Some(file) = tree.read(&path)? else { return Ok(State::default()) };
    let state = serde_json::from_slice::<State>(&file.bytes).ok();
    let format = state
        .as_ref()
        .map(|state| state.format)
        .or_else(|| serde_json::from_slice::<Value>(&file.bytes).ok()?["format"].as_u64());
    if let Some(format) = format.filter(|format| *format > STATE_FORMAT) {
        return Err(too_new(&path, format).into());
    }
    if state.is_none() {
        let finding = Finding::warning(Code::DamagedFile, format!("`{path}` is damaged")).at(&path);
        findings.push(
            finding.effect("only the lock proves what is ours").help("`hostmap sync` writes it afresh"),
        );
    }
    Ok(state.unwrap_or_default())
}
