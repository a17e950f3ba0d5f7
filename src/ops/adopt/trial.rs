//! Runs a sync on the proposed specs in memory, and takes out those that would change a file.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexSet;

use crate::base::path::ProjectPath;
use crate::import::{self, ImportProposal, LeaveReason};
use crate::model::HostId;
use crate::model::finding::{Code, Fallible, Finding, Level};
use crate::ops::changes::overlaid;
use crate::plan::{Change, Claim, Goal, HostSelection, Ledger, OnConflict, Plan};
use crate::project::{LoadOptions, Project, WantedSpecs};
use crate::spec::Spec;
use crate::translate::{Artifact, Refusals, SpecRenderer};

/// A set of specs with which a sync changes no native file.
pub(super) struct Trial {
    /// The changes that write those specs and the config.
    pub changes: Vec<Change>,
    /// The claims on all that the new specs stand behind.
    pub claims: Vec<Claim>,
    /// The project as it will be.
    pub adopted: Project,
}

/// What keeps a spec from being adopted as it is.
enum Objection {
    /// These hosts would get a further file, which holding the spec back from them avoids.
    AddsFile(Vec<HostId>),
    /// No spec is made, for this reason.
    Leave(LeaveReason),
}

/// The objections of one round, by the path of the spec.
type Objections = BTreeMap<ProjectPath, Objection>;

impl Trial {
    /// Amends the proposal until a sync of it changes nothing. Each round holds back or removes some spec.
    pub(super) fn without_changes(
        project: &Project,
        ledger: &Ledger,
        proposal: &mut ImportProposal,
        targets: &IndexSet<HostId>,
    ) -> Fallible<Self> {
        let mut objections = Objections::new();
        loop {
            for (path, objection) in objections {
                meet_objection(proposal, &path, objection);
            }
            let mut changes = proposal.changes(&project.tree)?;
            changes.extend(import::config_change_for_adoption(
                project,
                &targets.iter().collect(),
                &proposal.packages(),
            )?);
            let mut findings = Vec::new();
            let options = LoadOptions { specs: WantedSpecs::Shared, ..LoadOptions::default() };
            let Some(adopted) = Project::load(overlaid(&project.tree, &changes), options, &mut findings)
            else {
                return Err(Finding::gravest(findings).into());
            };
            let goal = Goal::of_sync(
                &adopted,
                HostSelection::all(),
                OnConflict::Stop,
                Refusals::Enforce,
                &mut findings,
            );
            let plan = goal.plan(&adopted, ledger);

            let round = TrialRound::new(&adopted, proposal, &goal.artifacts);
            objections = round.objections(&findings, &plan);
            if objections.is_empty() {
                findings.retain(|finding| finding.level >= Level::Refusal);
                if project.specs.is_empty() {
                    // The config may ask for a block in the ignore file, which is no host's.
                    let ignore_file =
                        adopted.config.gitignore.as_ref().and_then(|settings| settings.path.as_ref());
                    let change = plan.changes.iter().find(|change| Some(&change.path) != ignore_file);
                    findings.extend(change.map(unavoidable_change));
                }
                if !findings.is_empty() {
                    return Err(Finding::gravest(findings).into());
                }
                let claims = round.claims(plan, ledger);
                return Ok(Self { changes, claims, adopted });
            }
        }
    }
}

/// Looks at the sync of one version of the proposal.
struct TrialRound<'a> {
    adopted: &'a Project,
    renderer: SpecRenderer<'a>,
    proposal: &'a ImportProposal,
    artifacts: HashMap<&'a ProjectPath, &'a Artifact>,
    /// The specs that this adoption makes or changes.
    proposed: HashMap<&'a ProjectPath, &'a Spec>,
}

impl<'a> TrialRound<'a> {
    fn new(adopted: &'a Project, proposal: &'a ImportProposal, artifacts: &'a [Artifact]) -> Self {
        let artifacts = artifacts.iter().map(|artifact| (&artifact.path, artifact)).collect();
        let specs = adopted.specs.iter().filter(|spec| proposal.drafts.contains_key(&spec.path));
        let proposed = specs.map(|spec| (&spec.path, spec)).collect();
        Self { adopted, renderer: SpecRenderer::new(adopted), proposal, artifacts, proposed }
    }

    /// Returns whether this adoption makes or changes a spec, and so can take that back.
    fn is_proposed(&self, spec: &ProjectPath) -> bool {
        self.proposal.drafts.contains_key(spec)
    }

    fn objections(&self, findings: &[Finding], plan: &Plan) -> Objections {
        let mut objections = Objections::new();
        for finding in findings.iter().filter(|finding| finding.level >= Level::Refusal) {
            if let Some(spec) = finding.place.as_ref().and_then(|place| ProjectPath::new(&place.file).ok())
                && self.is_proposed(&spec)
            {
                objections.insert(spec, Objection::Leave(LeaveReason::from_findings(vec![finding.clone()])));
            }
        }
        for path in touched_paths(plan) {
            let Some(artifact) = self.artifacts.get(path) else { continue };
            for spec in self.specs_to_blame(artifact) {
                objections.entry(spec.path.clone()).or_insert_with(|| self.objection_to(spec, artifact));
            }
        }
        objections
    }

    /// Returns the new specs that would each change an artifact's file, or all of them if none does alone.
    fn specs_to_blame(&self, artifact: &Artifact) -> Vec<&'a Spec> {
        let mut suspects = self.suspects_in(artifact);
        if suspects.len() > 1 {
            let guilty: Vec<&Spec> =
                suspects.iter().copied().filter(|spec| self.would_change(spec, &artifact.path)).collect();
            if !guilty.is_empty() {
                suspects = guilty;
            }
        }
        suspects
    }

    fn suspects_in(&self, artifact: &Artifact) -> Vec<&'a Spec> {
        let paths: IndexSet<&ProjectPath> = artifact.specs().collect();
        paths.into_iter().filter_map(|path| self.proposed.get(path).copied()).collect()
    }

    fn would_change(&self, spec: &Spec, path: &ProjectPath) -> bool {
        let mut artifacts = self.renderer.artifacts(spec, Refusals::Accept, &mut Vec::new());
        artifacts.retain(|artifact| artifact.path == *path);
        let goal = Goal::exactly(artifacts, HostSelection::all(), OnConflict::Stop);
        touched_paths(&goal.plan(self.adopted, &Ledger::default())).contains(path)
    }

    fn objection_to(&self, spec: &Spec, artifact: &Artifact) -> Objection {
        let origins = artifact.origins.iter().filter(|origin| origin.spec.as_ref() == Some(&spec.path));
        let mut hosts: Vec<HostId> = origins.map(|origin| origin.host.clone()).collect();
        hosts.retain(|host| !spec.adoption.not_shared_with.contains(host));
        if hosts.is_empty() {
            Objection::Leave(LeaveReason::NotReproduced)
        } else {
            Objection::AddsFile(hosts)
        }
    }

    /// Returns the plan's new claims on the files of the new specs, as taken over from their authors.
    fn claims(self, plan: Plan, ledger: &Ledger) -> Vec<Claim> {
        let mut claims = Vec::new();
        for claim in plan.claims {
            let artifact = self.artifacts.get(&claim.path);
            if artifact.is_some_and(|artifact| artifact.specs().any(|spec| self.is_proposed(spec)))
                && !ledger.claims_like(&claim).contains(&claim)
            {
                claims.push(claim.taken_over());
            }
        }
        claims
    }
}

/// Returns the paths that a plan would change, or stop at.
fn touched_paths(plan: &Plan) -> BTreeSet<&ProjectPath> {
    let changed = plan.changes.iter().map(|change| &change.path);
    changed.chain(plan.conflicts.iter().map(|conflict| &conflict.path)).collect()
}

fn meet_objection(proposal: &mut ImportProposal, spec: &ProjectPath, objection: Objection) {
    match objection {
        Objection::Leave(reason) => proposal.withdraw(spec, &reason),
        Objection::AddsFile(hosts) => {
            if let Some(draft) = proposal.drafts.get_mut(spec) {
                draft.set_not_shared_with([draft.not_shared_with(), hosts].concat());
            }
        }
    }
}

fn unavoidable_change(change: &Change) -> Finding {
    Finding::error(Code::NotImported, format!("a sync would change `{}`, whatever the specs say", change.path))
        .effect("nothing was written")
        .help("list that path under `sync.unmanaged` in `hostmap.yaml`, or run `hostmap import all`, which may change files")
}
