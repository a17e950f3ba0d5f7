//! Plans every path of a project, in parallel, and joins the results.

use std::collections::BTreeMap;

use foldhash::HashSet;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::backups::Backups;
use super::copy_sources::CopySources;
use super::legacy::LegacyRecords;
use super::path_plan::PathPlan;
use super::retired::{self, Leftover};
use super::{ChangeAction, Goal, Ledger, Plan, PlanOptions, rivals};
use crate::base::SharedText;
use crate::base::fs::canonicalize;
use crate::base::path::ProjectPath;
use crate::base::progress::{self, ProgressStage};
use crate::model::HostId;
use crate::model::finding::{Code, Finding};
use crate::project::Project;
use crate::translate::Artifact;
use crate::tree::{Submodule, Tree};

/// The number of artifacts that one parallel task plans.
const BATCH_SIZE: usize = 32;
/// How many artifacts are planned before their batches are joined, so that the next batches can use the same memory.
const ROUND_SIZE: usize = 4096;

/// Compares the artifacts with the disk and the ledger, and returns what must change.
pub(super) fn plan(project: &Project, goal: &Goal, ledger: &Ledger, submodules: &[Submodule]) -> Plan {
    let Goal { artifacts, options } = goal;
    let project = project.with_local_layer();
    let tree = &project.tree;
    let ((copy_sources, legacy, mut leftovers), (planned, unplanned)) = rayon::join(
        || (CopySources::new(tree, artifacts), LegacyRecords::load(project), retired::find(project)),
        || {
            let planned: HashSet<&ProjectPath> = artifacts.iter().map(|artifact| &artifact.path).collect();
            let unplanned: Vec<_> = ledger.paths().filter(|path| !planned.contains(path)).collect();
            (planned, unplanned)
        },
    );
    for path in unplanned.into_iter().chain(legacy.outputs()) {
        leftovers.entry(path.clone()).or_default();
    }
    leftovers.retain(|path, _| {
        !planned.contains(path) && !project.config.is_unmanaged(path) && !project.config.is_input(path)
    });

    progress::begin(ProgressStage::Planning, artifacts.len());
    let backups = Backups::new(tree, &ledger.state);
    let planner = Planner { project, ledger, options, planned, legacy, copy_sources, backups, submodules };
    // Leftovers come first, because removing one may make room for an artifact.
    let mut plan = planner.plan_leftovers(&leftovers);
    planner.plan_artifacts(artifacts, &mut plan);
    planner.copy_sources.claim_as_git_stores(artifacts, &mut plan);
    plan.findings.extend(rivals::find(&planner, artifacts, &plan.changes));
    plan.changes.sort_by(|a, b| a.path.cmp(&b.path));
    plan
}

/// Everything that the decision about one path depends on.
pub(super) struct Planner<'a> {
    pub project: &'a Project,
    pub ledger: &'a Ledger,
    pub options: &'a PlanOptions,
    /// The paths of the artifacts.
    pub planned: HashSet<&'a ProjectPath>,
    pub legacy: LegacyRecords,
    pub copy_sources: CopySources<'a>,
    pub backups: Backups<'a>,
    pub submodules: &'a [Submodule],
}

/// The result of planning one batch of artifacts.
#[derive(Default)]
struct PlannedBatch {
    plan: Plan,
    /// What the user must do in a host once the changed files are written.
    notices: Vec<(HostId, SharedText)>,
}

impl Planner<'_> {
    /// Returns a plan that removes what hostmap generated at paths that no longer have an artifact.
    fn plan_leftovers(&self, leftovers: &BTreeMap<ProjectPath, Leftover>) -> Plan {
        let path_plans: Vec<PathPlan> = leftovers
            .par_iter()
            .map(|(path, leftover)| PathPlan::for_leftover(self, path, leftover))
            .collect();
        let mut plan = Plan::default();
        for path_plan in path_plans {
            path_plan.add_to(&mut plan);
        }
        plan
    }

    /// Adds the artifacts to `plan`, which holds the removals already.
    fn plan_artifacts(&self, artifacts: &[Artifact], plan: &mut Plan) {
        let removals = PlannedRemovals::new(plan);
        let mut notices = IndexSet::new();
        for round in artifacts.chunks(ROUND_SIZE) {
            // The large files that many specs share sort last. Starting from the end keeps one thread
            // from working on them alone after the others have finished.
            let batches =
                round.par_rchunks(BATCH_SIZE).with_max_len(1).map(|batch| self.plan_batch(batch, &removals));
            for batch in batches.collect::<Vec<_>>().into_iter().rev() {
                plan.append(batch.plan);
                notices.extend(batch.notices);
            }
        }
        for (host, text) in notices {
            plan.findings.push(Finding::note(Code::HostStep, text).host(&host));
        }
        let private = artifacts.iter().filter(|artifact| artifact.is_private);
        plan.private_paths = private.map(|artifact| artifact.path.clone()).collect();
    }

    fn plan_batch(&self, artifacts: &[Artifact], removals: &PlannedRemovals) -> PlannedBatch {
        let mut batch = PlannedBatch::default();
        for artifact in artifacts {
            progress::advance();
            let path_plan = PathPlan::for_artifact(self, artifact, removals);
            if path_plan.change.is_some() {
                batch.notices.extend_from_slice(&artifact.notices);
            } else if !path_plan.claims.is_empty() {
                batch.plan.unchanged += 1;
            }
            path_plan.add_to(&mut batch.plan);
        }
        batch
    }
}

/// The files that a plan deletes.
pub(super) struct PlannedRemovals {
    /// The key is in lower case, because some file systems ignore case.
    by_lowercase_path: BTreeMap<String, ProjectPath>,
}

impl PlannedRemovals {
    fn new(plan: &Plan) -> Self {
        let mut by_lowercase_path = BTreeMap::new();
        for change in &plan.changes {
            if change.action() == ChangeAction::Delete {
                by_lowercase_path.insert(change.path.as_str().to_lowercase(), change.path.clone());
            }
        }
        Self { by_lowercase_path }
    }

    /// Returns whether the removals clear away whatever stands at `path`.
    pub(super) fn vacates(&self, tree: &Tree, path: &ProjectPath) -> bool {
        if self.by_lowercase_path.is_empty() {
            return false;
        }
        let lowercase = path.as_str().to_lowercase();
        // A file is removed where the path needs a folder.
        for (slash, _) in lowercase.match_indices('/') {
            if self.by_lowercase_path.contains_key(&lowercase[..slash]) {
                return true;
            }
        }
        // The same file is removed under a name that differs only in case.
        if let Some(removed) = self.by_lowercase_path.get(&lowercase)
            && canonicalize(tree.absolute(removed)).ok() == canonicalize(tree.absolute(path)).ok()
        {
            return true;
        }
        self.empties_folder(tree, path)
    }

    /// Returns whether `path` is a folder that holds files, all of which are removed.
    fn empties_folder(&self, tree: &Tree, path: &ProjectPath) -> bool {
        if !tree.is_folder(path) {
            return false;
        }
        let files = tree.list(path).files;
        !files.is_empty()
            && files.iter().all(|file| self.by_lowercase_path.contains_key(&file.as_str().to_lowercase()))
    }
}
