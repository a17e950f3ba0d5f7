//! Gives specs to the hosts that do not have them yet.
//!
//! `grant` works out which host is to get which spec, and edits the specs. `trial` runs a sync on the result in
//! memory, and takes back what a host would refuse, or what `limits` says is too much. `redundant`
//! finds the native files that would be doubles.

mod grant;
mod limits;
mod redundant;
mod trial;

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;

pub(crate) use self::grant::{NotShared, NotSharedReason};
use self::grant::{Selection, SharePlan};
pub(crate) use self::redundant::KeptDouble;
use self::trial::ShareTrial;
use super::Context;
use super::adopt::KindCounts;
use super::changes::{ChangeSet, WriteOptions, WriteState};
use super::lookup::find_spec;
use super::prompt_size::bytes_per_request;
use super::survey::Survey;
use super::sync;
use crate::apply::{self, Writer};
use crate::base::path::ProjectPath;
use crate::model::HostId;
use crate::model::finding::{Finding, Level};
use crate::plan::{Change, ChangeAction};
use crate::project::{self, LoadOptions, Project};

/// What to share, and with whom.
pub(crate) struct ShareOptions {
    /// The names or paths of the specs. Without any, all that `adopt` holds back are meant.
    pub specs: Vec<String>,
    /// The names of the hosts. Without any, all the targets are meant.
    pub to: Vec<String>,
    pub write: WriteOptions,
}

/// What sharing came to.
#[derive(Default)]
pub(crate) struct ShareOutcome {
    /// The changes to the specs and the config, and then those to the hosts' files.
    pub changes: ChangeSet,
    /// The number of specs that reach a further host.
    pub shared_specs: usize,
    pub hosts: BTreeMap<HostId, HostChange>,
    pub not_shared: Vec<NotShared>,
    /// The native files that go, because their host gets their text from a shared file now.
    pub removed: Vec<ProjectPath>,
    pub kept_doubles: Vec<KeptDouble>,
    /// The new files that the project's own ignore rules keep out of git.
    pub ignored: Vec<ProjectPath>,
}

/// What changes for one host.
#[derive(Default)]
pub(crate) struct HostChange {
    pub gains: KindCounts,
    /// The fields of those specs that it cannot honour.
    pub loses: IndexSet<String>,
    /// The bytes that the project adds to each of its requests.
    pub bytes_before: usize,
    pub bytes_after: usize,
}

/// Edits the specs so that they reach more hosts, and syncs.
pub(crate) fn share(context: &mut Context, options: &ShareOptions) -> Option<ShareOutcome> {
    let tree = context.or_report(context.open_tree())?;
    let lock = context.or_report(options.write.mode.lock(&tree))?;
    let project = context.load_project(tree, LoadOptions::default())?;
    let before = Survey::build(&project, &mut context.findings)?;
    context.keep_only_errors();

    let mut plan = plan_sharing(context, &project, options)?;
    let (trial, kept_doubles) = context.or_report(ShareTrial::settle(&project, &mut plan))?;
    context.findings.extend(trial.findings_about(&plan));
    let mut outcome = ShareOutcome {
        shared_specs: plan.grants.iter().filter(|grant| !grant.hosts.is_empty()).count(),
        hosts: host_changes(&project, &before, &plan, &trial),
        kept_doubles,
        ..ShareOutcome::default()
    };
    outcome.not_shared = plan.not_shared;
    if context.findings.iter().any(|finding| finding.level >= Level::Refusal) {
        return Some(outcome);
    }

    let ShareTrial { mut changes, survey, .. } = trial;
    let spec_changes = changes.len();
    changes.extend(survey.plan.changes);
    // A sync would have removed the leftovers anyway.
    let leftovers: IndexSet<ProjectPath> = paths_with(ChangeAction::Delete, &before.plan.changes).collect();
    outcome.removed =
        paths_with(ChangeAction::Delete, &changes).filter(|path| !leftovers.contains(path)).collect();
    outcome.ignored =
        paths_with(ChangeAction::Create, &changes).filter(|path| project.tree.is_ignored(path)).collect();
    let diffs = options.write.output_diffs(&project, &survey.artifacts, &changes);
    let mut state = WriteState::Previewed;
    if options.write.writes() {
        let attempt = Writer::locked(&project.tree, lock)
            .and_then(|writer| apply::change_files(&writer, &changes[..spec_changes], &[]));
        state = match context.or_report(attempt) {
            Some(_) => sync::sync_for_command(context),
            None => WriteState::Failed,
        };
    }
    outcome.changes = ChangeSet { changes, diffs, state };
    Some(outcome)
}

fn paths_with(action: ChangeAction, changes: &[Change]) -> impl Iterator<Item = ProjectPath> {
    changes.iter().filter(move |change| change.action() == action).map(|change| change.path.clone())
}

fn plan_sharing<'a>(
    context: &mut Context,
    project: &'a Project,
    options: &ShareOptions,
) -> Option<SharePlan<'a>> {
    let mut hosts = project::resolve_host_names(&project.catalog, &options.to, &mut context.findings);
    if options.to.is_empty() {
        hosts.extend(project.hosts.iter().map(|host| host.id.clone()));
    }
    let mut named = HashSet::new();
    for query in &options.specs {
        let found = find_spec(project, &context.directory, query);
        named.extend(context.or_report(found).map(|spec| &spec.path));
    }
    if context.has_error() {
        return None;
    }
    let selection = if options.specs.is_empty() { Selection::All } else { Selection::Named(named) };
    Some(SharePlan::new(project, selection, &hosts))
}

fn host_changes(
    project: &Project,
    before: &Survey,
    plan: &SharePlan,
    trial: &ShareTrial,
) -> BTreeMap<HostId, HostChange> {
    let mut changes = BTreeMap::new();
    for host in &trial.project.hosts {
        let mut change = HostChange {
            bytes_before: bytes_per_request(project, before, host),
            bytes_after: bytes_per_request(&trial.project, &trial.survey, host),
            ..HostChange::default()
        };
        for grant in plan.grants.iter().filter(|grant| grant.hosts.contains(&host.id)) {
            *change.gains.entry(grant.spec.kind).or_default() += 1;
            let findings = trial.findings_of(grant.spec).iter();
            change.loses.extend(findings.filter_map(|finding| lost_field(finding, &host.id)));
        }
        changes.insert(host.id.clone(), change);
    }
    changes
}

fn lost_field(finding: &Finding, host: &HostId) -> Option<String> {
    let is_loss = finding.level == Level::Warning && finding.host.as_ref() == Some(host);
    if is_loss && !finding.reports_extra_copy_for(host) {
        finding.field.as_deref().map(str::to_owned)
    } else {
        None
    }
}
