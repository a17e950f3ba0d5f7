//! Runs a sync on the edited specs in memory, and takes back each grant that would not work.

use std::collections::{HashMap, HashSet};

use super::grant::{NotSharedReason, Selection, SharePlan, refusal};
use super::limits;
use super::redundant::{self, KeptDouble};
use crate::base::SharedText;
use crate::base::path::ProjectPath;
use crate::model::finding::{Code, Fallible, Finding, Level, Reason};
use crate::model::{HostId, Kind};
use crate::ops::changes::overlaid;
use crate::ops::survey::Survey;
use crate::plan::{Change, ConflictKind, Goal, HostSelection, Ledger, OnConflict};
use crate::project::{LoadOptions, Project};
use crate::spec::Spec;
use crate::translate::Refusals;

/// The project as it would be with some specs shared.
pub(super) struct ShareTrial {
    /// The changes to the specs and the config.
    pub changes: Vec<Change>,
    pub project: Project,
    pub survey: Survey,
    /// The findings of the sync, by the kind and the name of their spec.
    findings: HashMap<Option<(Kind, SharedText)>, Vec<Finding>>,
}

impl ShareTrial {
    /// Amends the plan until its grants all work and no native file is a needless double.
    pub(super) fn settle(project: &Project, plan: &mut SharePlan) -> Fallible<(Self, Vec<KeptDouble>)> {
        let mut trial = Self::run(project, plan)?;
        while trial.take_back_grants(plan) || trial.take_back_excess(plan) {
            trial = Self::run(project, plan)?;
        }
        let kept_doubles = redundant::give_up_own_files(project, plan, &trial)?;
        if plan.grants.iter().any(|grant| !grant.leave_own_file.is_empty()) {
            trial = Self::run(project, plan)?;
        }
        Ok((trial, kept_doubles))
    }

    pub(super) fn run(original: &Project, plan: &SharePlan) -> Fallible<Self> {
        let changes = plan.changes()?;
        let mut findings = Vec::new();
        let tree = overlaid(&original.tree, &changes);
        let Some(project) = Project::load(tree, LoadOptions::default(), &mut findings) else {
            return Err(Finding::gravest(findings).into());
        };
        let goal =
            Goal::of_sync(&project, HostSelection::all(), OnConflict::Stop, Refusals::Enforce, &mut findings);
        let ledger = Ledger::load(&project.tree, &mut findings)?;
        let sync_plan = goal.plan(&project, &ledger);
        let mut by_spec: HashMap<_, Vec<Finding>> = HashMap::new();
        for finding in findings {
            by_spec.entry(finding.spec.clone()).or_default().push(finding);
        }
        let survey = Survey { artifacts: goal.artifacts, ledger, plan: sync_plan };
        Ok(Self { changes, project, survey, findings: by_spec })
    }

    pub(super) fn findings_of(&self, spec: &Spec) -> &[Finding] {
        self.findings
            .get(&Some((spec.kind, spec.name.as_str().into())))
            .map(Vec::as_slice)
            .unwrap_or_default()
    }

    /// Returns what stops the sync, and what the hosts should know of the specs that they gain.
    pub(super) fn findings_about(&self, plan: &SharePlan) -> Vec<Finding> {
        let general = self.findings.get(&None).into_iter().flatten().chain(&self.survey.plan.findings);
        let mut findings: Vec<Finding> =
            general.filter(|finding| finding.level >= Level::Warning).cloned().collect();
        for grant in &plan.grants {
            for finding in self.findings_of(grant.spec) {
                let is_for_new_host = finding.host.as_ref().is_some_and(|host| grant.hosts.contains(host));
                let is_new_double = finding.code == Code::Double && !grant.hosts.is_empty();
                let stops_or_cuts =
                    finding.level == Level::Error || matches!(finding.reason, Reason::OverLimit(_));
                if stops_or_cuts || is_for_new_host || is_new_double {
                    findings.push(finding.clone());
                }
            }
        }
        findings
    }

    /// Returns whether a host gets a spec from another host's file, and so needs no file of its own.
    pub(super) fn uses_other_copy(&self, spec: &Spec, host: &HostId) -> bool {
        self.findings_of(spec).iter().any(|finding| {
            matches!(finding.reason, Reason::OtherCopyUsed { .. }) && finding.host.as_ref() == Some(host)
        })
    }

    /// Takes back each grant that a host refuses or cannot get. Returns whether there was any.
    fn take_back_grants(&self, plan: &mut SharePlan) -> bool {
        let deliveries = Deliveries::of(&self.survey);
        let mut taken_back = Vec::new();
        for grant in &plan.grants {
            for host in &grant.hosts {
                let reason = self.objection(grant.spec, host, &deliveries, &plan.selection);
                taken_back.extend(reason.map(|reason| (grant.spec, host.clone(), reason)));
            }
        }
        let is_amended = !taken_back.is_empty();
        for (spec, host, reason) in taken_back {
            plan.take_back(spec, &host, reason);
        }
        is_amended
    }

    /// With `--all`, takes back the rules that push a file past a host's limit. Returns whether there was any.
    fn take_back_excess(&self, plan: &mut SharePlan) -> bool {
        if !matches!(plan.selection, Selection::All) {
            return false;
        }
        let mut findings: Vec<&Finding> = self.findings.values().flatten().collect();
        findings.sort_by_key(|finding| &finding.message);
        for finding in findings {
            let (Reason::OverLimit(excess), Some(host)) = (&finding.reason, &finding.host) else { continue };
            let rules = limits::rules_past_limit(plan, self, host, excess);
            for spec in &rules {
                plan.take_back(spec, host, NotSharedReason::PastLimit);
            }
            if !rules.is_empty() {
                return true;
            }
        }
        false
    }

    fn objection(
        &self,
        spec: &Spec,
        host: &HostId,
        deliveries: &Deliveries,
        selection: &Selection,
    ) -> Option<NotSharedReason> {
        let findings = self.findings_of(spec).iter();
        let mut for_host = findings.filter(|finding| finding.host.as_ref().is_none_or(|other| other == host));
        if let Some(finding) = for_host.clone().find(|finding| finding.level >= Level::Refusal) {
            // For a spec that the user has named, the finding itself says what is wrong, and stops the command.
            return if matches!(selection, Selection::All) { Some(refusal(finding)) } else { None };
        }
        if let Some(finding) = for_host.clone().find(|finding| is_about_missing_event(finding)) {
            return Some(refusal(finding));
        }
        if let Some(path) = deliveries.blocked.get(&(&spec.path, host)) {
            return Some(NotSharedReason::FileInTheWay { path: (*path).clone() });
        }
        if deliveries.written.contains(&(&spec.path, host)) || self.uses_other_copy(spec, host) {
            return None;
        }
        let cause = for_host.find(|finding| [Code::Unsupported, Code::AccessWidens].contains(&finding.code));
        Some(cause.map_or(NotSharedReason::Unsupported, refusal))
    }
}

fn is_about_missing_event(finding: &Finding) -> bool {
    finding.code == Code::NeverFires && finding.field.as_deref() == Some("event")
}

/// The specs that a sync would write for each host.
#[derive(Default)]
struct Deliveries<'a> {
    written: HashSet<(&'a ProjectPath, &'a HostId)>,
    /// Those for which someone else's file is in the way, each with that file.
    blocked: HashMap<(&'a ProjectPath, &'a HostId), &'a ProjectPath>,
}

impl<'a> Deliveries<'a> {
    fn of(survey: &'a Survey) -> Self {
        let foreign = survey.plan.conflicts.iter().filter(|conflict| conflict.kind == ConflictKind::Foreign);
        let in_the_way: HashSet<&ProjectPath> = foreign.map(|conflict| &conflict.path).collect();
        let mut deliveries = Self::default();
        for artifact in &survey.artifacts {
            for origin in &artifact.origins {
                let Some(spec) = &origin.spec else { continue };
                deliveries.written.insert((spec, &origin.host));
                if in_the_way.contains(&artifact.path) {
                    deliveries.blocked.insert((spec, &origin.host), &artifact.path);
                }
            }
        }
        deliveries
    }
}
