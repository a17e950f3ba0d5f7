//! Moves a repository in: its native files become specs, and none of them changes.
//!
//! Import proposes the specs. `trial` then runs a sync on them in memory, and takes out every spec that would
//! change a file. So the promise does not depend on any table being exact.

mod holdings;
mod trial;

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

pub(crate) use self::holdings::{Holdings, KindCounts};
use self::trial::Trial;
use super::Context;
use super::changes::{ChangeSet, WriteOptions, WriteState};
use super::import::hosts::{choose_hosts, load_project};
use super::import::write::{lock_and_recover, lock_unless_overtaken};
use super::{ignore_lines, sync};
use crate::apply;
use crate::base::path::ProjectPath;
use crate::config;
use crate::import::{self, ImportMode, ImportProposal, LeaveReason, NativeLocation, Waivers};
use crate::model::HostId;
use crate::model::finding::{Code, Fallible, Finding, Level};
use crate::plan::{self, Change, Ledger};
use crate::project::Project;
use crate::table::Host;

/// What an adoption came to.
pub(crate) struct AdoptOutcome {
    /// The specs, the config and any lines of `.gitignore`.
    pub changes: ChangeSet,
    pub new_specs: usize,
    /// The number of native files that the new specs stand behind, wholly or in part.
    pub native_files: usize,
    pub holdings: Holdings,
    /// The packages that get specs.
    pub packages: Vec<ProjectPath>,
    /// Each native file or entry that stays without a spec, with the reason.
    pub left_alone: IndexMap<NativeLocation, LeaveReason>,
}

/// Detects the hosts, writes a spec for each native file that it can give back exactly, and records the result.
pub(crate) fn adopt(context: &mut Context, write: WriteOptions) -> Option<AdoptOutcome> {
    let tree = context.open_tree_or_directory()?;
    let writer = context.or_report(lock_and_recover(&tree, write))?;
    let detected = choose_hosts(&tree, &[], true, context.scope, &mut context.findings);
    let project = load_project(tree.reopen(), &detected, &mut context.findings)?;
    context.keep_only_errors();
    if context.has_error() {
        return None;
    }
    let ledger = Ledger::load(&project.tree, &mut context.findings);
    let mut ledger = context.or_report(ledger)?;
    ledger.recall_reset_outputs(&project.tree);

    let hosts: Vec<&Host> = project.hosts.iter().collect();
    let mut proposal = import::import(&project, &hosts, &ledger, ImportMode::Adopt, Waivers::default());
    context.findings.extend(proposal.findings.drain(..).filter(is_about_native_files));
    if context.has_error() {
        return None;
    }
    let targets = targets_of(&project, &proposal, &detected);
    hold_back(&project, &mut proposal, &targets);
    let trial = context.or_report(Trial::without_changes(&project, &ledger, &mut proposal, &targets))?;

    let Trial { mut changes, claims, adopted } = trial;
    changes.extend(context.or_report(ignore_file_change(&project, &changes))?);
    let specs = proposal.written_specs(&changes);
    let mut outcome = AdoptOutcome {
        new_specs: specs.values().filter(|spec| spec.is_new).count(),
        native_files: claims.iter().map(|claim| &claim.path).collect::<IndexSet<_>>().len(),
        holdings: Holdings::of(&adopted),
        packages: proposal.packages().into_iter().cloned().collect(),
        left_alone: proposal.left_alone,
        changes: ChangeSet {
            diffs: write.diffs(&project.tree, &changes),
            changes,
            state: WriteState::Previewed,
        },
    };
    if write.writes() {
        let changes = &outcome.changes.changes;
        let Some(writer) = context.or_report(lock_unless_overtaken(writer, &project.tree))? else {
            context.findings.clear();
            return adopt(context, write);
        };
        let attempt = apply::apply_import(&writer, changes, &ledger, &claims, specs);
        drop(writer);
        outcome.changes.state = match context.or_report(attempt) {
            Some(_) => sync::sync_for_command(context),
            None => WriteState::Failed,
        };
    }
    Some(outcome)
}

/// Returns the change that lets git see all that a clone needs.
fn ignore_file_change(project: &Project, changes: &[Change]) -> Fallible<Option<Change>> {
    let lock = plan::lock_path();
    let mut inputs: Vec<_> = changes.iter().map(|change| &change.path).collect();
    if !project.tree.exists(&lock) {
        inputs.push(&lock);
    }
    ignore_lines::for_hidden_inputs(&project.tree, &inputs)
}

/// Returns whether a finding of import matters although no other host gets the specs yet.
fn is_about_native_files(finding: &Finding) -> bool {
    finding.level == Level::Error || finding.code == Code::NotImported
}

/// Returns the hosts of the config, and those that have a file among the new specs.
fn targets_of(project: &Project, proposal: &ImportProposal, detected: &IndexSet<HostId>) -> IndexSet<HostId> {
    let files = proposal.drafts.values().flat_map(|draft| draft.native_files());
    let mut targets: IndexSet<HostId> = files.map(|file| file.host).collect();
    if config::find_file(&project.tree).is_some() {
        let names = project.config.target_names();
        let hosts = project.hosts.iter().map(|host| &host.id);
        targets.extend(
            hosts.filter(|host| names.iter().any(|name| project.catalog.stands_for(name, host))).cloned(),
        );
    } else if targets.is_empty() {
        targets.clone_from(detected);
    }
    targets.sort();
    targets
}

/// Keeps each new spec from the targets that do not have it now.
fn hold_back(project: &Project, proposal: &mut ImportProposal, targets: &IndexSet<HostId>) {
    let specs: HashMap<_, _> = project.specs.iter().map(|spec| (&spec.path, spec)).collect();
    for draft in proposal.drafts.values_mut() {
        let existing = specs.get(&draft.path);
        let is_first_adopted = existing.is_none_or(|spec| draft.is_new() && spec.adoption.files.is_empty());
        let files = draft.native_files();
        if is_first_adopted && !draft.keys.contains_key("target") && !draft.keys.contains_key("targets") {
            let others = targets.iter().filter(|host| files.iter().all(|file| file.host != **host));
            draft.set_not_shared_with(others.cloned().collect());
        }
    }
}
