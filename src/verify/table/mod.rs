//! Checks what a table claims against the real host.
//!
//! The claims come in groups. For each group, a project is synced with the table and the host runs once.

mod claim;
mod expect;
mod marked;
mod results;
mod subject;

use std::collections::BTreeSet;
use std::fs;

use indexmap::IndexSet;
use rayon::prelude::*;

use self::claim::{ClaimCall, ClaimGroup, TableClaim};
use self::marked::{MarkedInputs, MarkedProject};
pub(crate) use self::results::{ClaimResult, RowResult, RowStatus, TableResults};
use self::subject::ClaimSubject;
use super::complaint;
use super::runner::HostRunner;
use super::status::CheckStatus;
use super::trial::{Trial, TrialResult, TrialScript};
use crate::apply::Writer;
use crate::base::value::{Map, Value};
use crate::launch::error::io_error;
use crate::launch::sandbox::{Invocation, Sandbox};
use crate::model::Kind;
use crate::model::finding::{Fallible, Finding, OrReport};
use crate::project::Project;
use crate::table::{Host, KeyLocator, ListedRow, RowKeys};
use crate::translate;
use crate::tree::Tree;

/// The word that selects every claim, also those of the runs that are made only on request.
pub(crate) const ALL_CLAIMS: &str = "all";

/// What stands before the name of a group to select it alone, where that name is a kind or starts an id too.
const RUN_PREFIX: &str = "run:";

/// The check of one host's table against the installed host.
pub(crate) struct TableVerifier<'a> {
    pub runner: &'a HostRunner,
    /// A project that has the table, and no specs.
    pub tables: &'a Project,
    /// The table as plain keys, with the patches for the release under test.
    pub table_keys: &'a Map,
    pub rows: &'a [ListedRow],
    pub locator: &'a KeyLocator<'a>,
    pub host: &'a Host,
    /// The host under test, followed by any that are enabled beside it.
    pub targets: &'a [String],
    /// The kinds, the names of the groups and the starts of the ids whose claims are checked. Empty means the
    /// usual ones.
    pub only: &'a [String],
}

/// A claim that the table does make for this host.
struct ActiveClaim<'a> {
    claim: &'a TableClaim,
    subject: Option<ClaimSubject>,
    /// The result so far. A claim that needs a run counts as confirmed until the run refutes it.
    result: ClaimResult,
}

impl TableVerifier<'_> {
    /// Runs the host for each wanted group of claims, in parallel.
    pub(crate) fn verify(&self, findings: &mut Vec<Finding>) -> Option<TableResults> {
        let groups =
            claim::render_groups(self.host, self.table_keys, &self.runner.runtime).or_report(findings)?;
        let wanted_groups: Vec<(&String, &ClaimGroup)> =
            groups.iter().filter(|(name, group)| !self.wanted_ids(name, group).is_empty()).collect();
        self.runner.progress.inc_length(wanted_groups.len() as u64);
        let group_results: Result<Vec<TableResults>, Vec<Finding>> = wanted_groups
            .into_par_iter()
            .with_max_len(1)
            .map(|(name, group)| self.verify_group(name, group))
            .collect();
        let group_results = match group_results {
            Ok(results) => results,
            Err(errors) => {
                findings.extend(errors);
                return None;
            }
        };
        let mut results = TableResults::default();
        for group in group_results {
            results.claims.extend(group.claims);
            results.declared_tools.extend(group.declared_tools);
        }
        Some(results)
    }

    /// Returns the ids of those claims of a group that are to be reported.
    fn wanted_ids<'g>(&self, name: &str, group: &'g ClaimGroup) -> BTreeSet<&'g String> {
        let wants_whole_group = (self.only.is_empty() && !group.on_request)
            || self.only.iter().any(|word| word == ALL_CLAIMS || word.trim_start_matches(RUN_PREFIX) == name);
        let mut wanted = BTreeSet::new();
        for (id, claim) in &group.claims {
            if wants_whole_group || self.only.iter().any(|word| id.starts_with(word) || claim.is_about(word))
            {
                wanted.insert(id);
            }
        }
        wanted
    }

    fn verify_group(&self, name: &str, group: &ClaimGroup) -> Result<TableResults, Vec<Finding>> {
        let sandbox = sandbox_for(group).map_err(|error| vec![*error])?;
        let marked = MarkedProject::build(&MarkedInputs {
            tables: self.tables,
            host: &self.host.id,
            targets: self.targets,
            group,
            root: &sandbox.project,
        })?;
        let mut claims: Vec<ActiveClaim> =
            group.claims.iter().filter_map(|(id, claim)| self.activate(name, id, claim, &marked)).collect();
        let wanted_ids = self.wanted_ids(name, group);
        // The calls of a claim that is not wanted are made all the same, because others may rely on them.
        let pending: Vec<&mut ActiveClaim> =
            claims.iter_mut().filter(|active| active.result.status.is_confirmed()).collect();
        let mut declared_tools = BTreeSet::new();
        if pending.iter().any(|active| wanted_ids.contains(&active.result.id)) {
            let mut trial = self.trial_for(group);
            for call in pending.iter().flat_map(|active| &active.claim.calls) {
                self.add_to_script(&mut trial.script, call);
            }
            let run = self.runner.run_in(sandbox, &marked.files, &trial).map_err(|error| vec![*error])?;
            let failure = if group.may_be_silent && !run.transcript.timed_out { None } else { run.failure() };
            for active in pending {
                if let Some(observation) = failure.clone().or_else(|| active.mismatch(&run)) {
                    active.result.status = CheckStatus::Refuted(observation);
                }
            }
            declared_tools.extend(run.requests().flat_map(|request| request.tools.clone()));
        }
        let results = claims.into_iter().map(|active| active.result);
        Ok(TableResults {
            claims: results.filter(|claim| wanted_ids.contains(&claim.id)).collect(),
            declared_tools,
        })
    }

    /// Returns the trial that starts the host as a group asks, still with an empty script.
    fn trial_for(&self, group: &ClaimGroup) -> Trial {
        let mut trial = Trial {
            model: group.model,
            folder: group.folder.clone(),
            environment: group.environment.clone(),
            ..Trial::with_plain_prompt()
        };
        if let Some((kind, name, arguments)) = &group.starts {
            let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
            if let Some(prompt) = self.runner.prompt_to_start(*kind, name, &arguments) {
                trial.invocation = prompt;
            }
        }
        if let (true, Invocation::Prompt(prompt)) = (group.unapproved, &trial.invocation) {
            trial.invocation = self.runner.unapproved_prompt(prompt);
        }
        trial
    }

    fn add_to_script(&self, script: &mut TrialScript, call: &ClaimCall) {
        let runtime = &self.runner.runtime;
        if call.name == "agent"
            && let Some(agent) = call.values.get("name").and_then(Value::as_str)
        {
            let agent_calls: Vec<(&str, &Map)> =
                call.agent_calls.iter().map(|call| (call.name.as_str(), &call.values)).collect();
            script.add_agent(runtime, agent, &agent_calls);
        } else {
            script.add_call(runtime, &call.name, &call.values);
        }
    }

    /// Prepares a claim for its run. Returns `None` if the table does not make the claim.
    fn activate<'a>(
        &self,
        run: &str,
        id: &str,
        claim: &'a TableClaim,
        marked: &MarkedProject,
    ) -> Option<ActiveClaim<'a>> {
        let host = marked.project.host(&self.host.id)?;
        let subject = match &claim.spec {
            Some(path) => Some(ClaimSubject::find(claim, path, marked, host)?),
            None => None,
        };
        let rows = rows_relied_on(claim, marked, host);
        let kind = subject.as_ref().map(|subject| subject.kind);
        let result = ClaimResult {
            id: id.to_owned(),
            run: run.to_owned(),
            says: claim.says.clone(),
            kind,
            route: subject.as_ref().map(|subject| subject.route.clone()),
            status: self.status_before_run(id, claim, kind),
            places: self.locator.locate_all(&self.suspects(claim, subject.as_ref(), &rows)),
            rows,
            loads_only: claim.loads_only,
        };
        Some(ActiveClaim { claim, subject, result })
    }

    /// Returns the parts of the table that could make a claim fail, the likeliest first.
    fn suspects(
        &self,
        claim: &TableClaim,
        subject: Option<&ClaimSubject>,
        rows: &IndexSet<RowKeys>,
    ) -> Vec<RowKeys> {
        let mut suspects = claim.table_keys.clone();
        for row in self.rows.iter().filter(|row| rows.contains(&row.keys)) {
            if claim.field.as_ref().is_some_and(|field| row.fields.contains(field)) {
                suspects.push(row.keys.clone());
            }
        }
        suspects.extend(subject.iter().flat_map(|subject| &subject.table_keys).cloned());
        suspects.extend(self.rows.iter().map(|row| &row.keys).filter(|keys| rows.contains(*keys)).cloned());
        suspects
    }

    fn status_before_run(&self, id: &str, claim: &TableClaim, kind: Option<Kind>) -> CheckStatus {
        if let Some(reason) = &claim.fails {
            return CheckStatus::refuted(reason);
        }
        let runtime = &self.runner.runtime;
        let reason_for_kind = kind.and_then(|kind| runtime.evidence.cannot.get(&kind.to_string()));
        if let Some(reason) = runtime.evidence.cannot.get(id).or(reason_for_kind).or(claim.cannot.as_ref()) {
            return CheckStatus::unchecked(reason);
        }
        match claim.missing_call(runtime) {
            Some(call) => CheckStatus::Unchecked(format!(
                "the host's file in `mappings/runtime/` has no `{call}` under `calls`"
            )),
            None => CheckStatus::confirmed(&claim.says),
        }
    }
}

fn sandbox_for(group: &ClaimGroup) -> Fallible<Sandbox> {
    let mut sandbox = Sandbox::new()?;
    if group.in_home {
        sandbox.project = sandbox.home.join("project");
        fs::create_dir(&sandbox.project).map_err(|error| io_error("make the temporary project", error))?;
    }
    let home = Tree::open(&sandbox.home).map_err(|error| io_error("open the temporary HOME", error))?;
    for (path, text) in &group.home {
        Writer::unlocked(&home).write(path, text.as_bytes())?;
    }
    Ok(sandbox)
}

/// Returns the rows that a claim names, and those that its specs pass through.
fn rows_relied_on(claim: &TableClaim, marked: &MarkedProject, host: &Host) -> IndexSet<RowKeys> {
    let mut rows: IndexSet<RowKeys> = claim.table_keys.iter().cloned().collect();
    for spec in marked.project.specs.iter() {
        let path = &spec.path;
        if claim.spec.as_ref() == Some(path) || claim.files.contains_key(path) || claim.uses.contains(path) {
            rows.extend(translate::rows_used(&marked.project, host, spec, &claim.forms));
        }
    }
    rows
}

impl ActiveClaim<'_> {
    /// Describes the first expectation that a run does not meet, with any complaint about the claim's spec.
    fn mismatch(&self, run: &TrialResult) -> Option<String> {
        let arrives_twice = self.subject.as_ref().is_some_and(|subject| subject.arrives_twice);
        let observation =
            self.claim.expect.iter().find_map(|expected| expected.mismatch(run, arrives_twice))?;
        let mut names = self.subject.iter().flat_map(|subject| &subject.names);
        Some(complaint::append(
            observation,
            names.find_map(|name| complaint::mentioning(&run.transcript, name)),
        ))
    }
}
