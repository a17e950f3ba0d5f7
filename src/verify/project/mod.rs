//! Asks a host, spec by spec, whether it loads a project's generated files.
//!
//! The host runs in a copy of the project. One run answers for most specs. Each of the others is then
//! started in a follow-up run, in the way that a user or the model would start it.

mod answer;
mod copy;
mod disarm;
mod follow_up;
mod passages;
mod probe;
mod question;
mod samples;
mod stand_ins;

use std::collections::BTreeSet;

use rayon::prelude::*;

use self::answer::SearchableRun;
use self::copy::ProjectCopy;
use self::follow_up::FollowUp;
use self::probe::Probe;
use self::question::{PassageCounts, Question, SignOfLoading};
use super::runner::HostRunner;
use super::status::CheckStatus;
use super::support::is_about;
use super::trial::{Trial, TrialFiles};
use crate::base::path::ProjectPath;
use crate::launch::Runtime;
use crate::launch::sandbox::Invocation;
use crate::model::Kind;
use crate::model::finding::{Code, Fallible, Finding, Level};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::Host;
use crate::translate::Artifact;

/// Whether the project's hooks, servers, plugins and shell snippets run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProjectCommands {
    /// Stand-ins take their place, and what has no stand-in is removed.
    Withheld,
    Run,
}

/// The check of one project against one installed host.
pub(crate) struct ProjectVerifier<'a> {
    pub runner: &'a HostRunner,
    pub project: &'a Project,
    pub host: &'a Host,
    /// The artifacts of every host, including those of refused specs.
    pub artifacts: &'a [Artifact],
    /// The findings that `validate` would report.
    pub findings: &'a [Finding],
    pub commands: ProjectCommands,
}

/// Whether a host loads one spec.
pub(crate) struct SpecStatus {
    pub kind: Kind,
    pub name: String,
    pub path: ProjectPath,
    pub status: CheckStatus,
}

impl SpecStatus {
    fn new(spec: &Spec, status: CheckStatus) -> Self {
        Self { kind: spec.kind, name: spec.name.clone(), path: spec.path.clone(), status }
    }
}

/// What one host has shown about a project.
#[derive(Default)]
pub(crate) struct HostAnswers {
    /// The status of each spec that is meant for the host, in order of kind and name.
    pub specs: Vec<SpecStatus>,
    /// The reason why the first run of the host showed nothing, if it did not.
    pub failure: Option<String>,
}

/// A follow-up run, with the questions that it answers.
struct PlannedRun<'a> {
    trial: Trial,
    questions: Vec<&'a Question<'a>>,
}

impl ProjectVerifier<'_> {
    /// Runs the host as often as it takes to answer for every spec that is meant for it.
    pub(crate) fn verify(&self) -> Fallible<HostAnswers> {
        let mut copy = ProjectCopy::build(self);
        let passage_counts = PassageCounts::new(&self.project.specs);
        let mut answers = HostAnswers::default();
        let mut questions = Vec::new();
        for spec in self.project.specs.iter().filter(|spec| spec.filter.admits(&self.host.id)) {
            match self.question_for(spec, &mut copy, &passage_counts) {
                Ok(question) => questions.push(question),
                Err(status) => answers.specs.push(SpecStatus::new(spec, status)),
            }
        }
        if !questions.is_empty() {
            let first = self.first_run(&mut copy.files, &questions)?;
            answers.failure = first.result.failure();
            if answers.failure.is_none() {
                answers.specs.extend(self.answer_questions(&copy.files, &first, &questions)?);
            } else {
                let status = if first.result.transcript.timed_out {
                    CheckStatus::unchecked("the host did not finish")
                } else {
                    CheckStatus::refuted("the host stopped before it asked the model")
                };
                for question in &questions {
                    answers.specs.push(SpecStatus::new(question.spec, status.clone()));
                }
            }
        }
        answers.specs.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        Ok(answers)
    }

    /// Runs the host with a plain prompt, and with the probes of all questions.
    fn first_run(&self, files: &mut TrialFiles, questions: &[Question]) -> Fallible<SearchableRun> {
        let mut probes: BTreeSet<&Probe> = questions.iter().flat_map(|question| &question.probes).collect();
        // A call that should be stopped needs a control: a call of the same kind that should succeed.
        let controls = [Probe::allowed_read(), Probe::allowed_write()];
        for control in &controls {
            if questions.iter().any(|question| needs_control(question, control)) && control.prepare(files) {
                probes.insert(control);
            }
        }
        self.runner.progress.inc_length(1);
        let trial = Trial { script: probe::script(self.runtime(), &probes), ..Trial::with_plain_prompt() };
        self.run(files, &trial)
    }

    /// Answers each question from the first run if that is enough, and otherwise from a follow-up run.
    fn answer_questions(
        &self,
        files: &TrialFiles,
        first: &SearchableRun,
        questions: &[Question],
    ) -> Fallible<Vec<SpecStatus>> {
        let mut statuses = Vec::new();
        let mut runs: Vec<PlannedRun> = Vec::new();
        let mut shared_run = PlannedRun { trial: Trial::with_plain_prompt(), questions: Vec::new() };
        for question in questions {
            if let Some(status) = question.answer_from_first_run(first, self.runtime()) {
                statuses.push(SpecStatus::new(question.spec, status));
                continue;
            }
            match question.plan_follow_up(self.runner, &mut shared_run.trial.script) {
                FollowUp::Impossible(status) => statuses.push(SpecStatus::new(question.spec, status)),
                FollowUp::InSharedRun => shared_run.questions.push(question),
                FollowUp::SeparateRun(trial) => match runs.iter_mut().find(|run| run.trial == *trial) {
                    Some(run) => run.questions.push(question),
                    None => runs.push(PlannedRun { trial: *trial, questions: vec![question] }),
                },
            }
        }
        if !shared_run.questions.is_empty() {
            runs.push(shared_run);
        }
        self.runner.progress.inc_length(runs.len() as u64);
        let later_statuses: Fallible<Vec<Vec<SpecStatus>>> =
            runs.par_iter().with_max_len(1).map(|run| self.run_follow_up(files, first, run)).collect();
        statuses.extend(later_statuses?.into_iter().flatten());
        Ok(statuses)
    }

    fn run_follow_up(
        &self,
        files: &TrialFiles,
        first: &SearchableRun,
        planned: &PlannedRun,
    ) -> Fallible<Vec<SpecStatus>> {
        let follow_up = self.run(files, &planned.trial)?;
        let mut statuses = Vec::new();
        for question in &planned.questions {
            let status = question.answer_from_follow_up(first, &follow_up, &planned.trial);
            statuses.push(SpecStatus::new(question.spec, status));
        }
        Ok(statuses)
    }

    fn run(&self, files: &TrialFiles, trial: &Trial) -> Fallible<SearchableRun> {
        let result = self.runner.run(files, trial)?;
        Ok(match trial.invocation {
            Invocation::Arguments(_) => SearchableRun::from_listing(result),
            _ => SearchableRun::from_requests(result),
        })
    }

    fn runtime(&self) -> &Runtime {
        &self.runner.runtime
    }

    /// Returns the kind of the spec at a path.
    fn kind_of(&self, spec: &ProjectPath) -> Option<Kind> {
        self.project.specs.iter().find(|other| other.path == *spec).map(|spec| spec.kind)
    }

    /// Returns whether an artifact holds the text of specs, and not code.
    fn is_document(&self, artifact: &Artifact) -> bool {
        artifact.specs().next().and_then(|spec| self.kind_of(spec)).is_some_and(Kind::has_body)
    }

    /// Returns the artifacts in which a spec is written for this host.
    fn artifacts_for_host(&self, spec: &ProjectPath) -> impl Iterator<Item = &Artifact> {
        self.artifacts
            .iter()
            .filter(|artifact| artifact.hosts.contains(&self.host.id) && artifact.is_from(spec))
    }

    /// Returns whether the host needs an artifact to get a spec.
    ///
    /// That is so for its own artifacts. If it has none for the spec, it is so for another host's that it reads.
    fn host_relies_on(&self, artifact: &Artifact, spec: &ProjectPath) -> bool {
        if artifact.hosts.contains(&self.host.id) {
            return true;
        }
        let mut also_reads = self.host.table.also_reads.values();
        also_reads.any(|read| read.path.bind_any(artifact.path.as_str()).is_some())
            && self.artifacts_for_host(spec).next().is_none()
    }

    /// Returns the findings about a spec on this host.
    fn findings_about(&self, spec: &Spec) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.host.as_ref() == Some(&self.host.id) && is_about(finding, spec))
    }

    /// Returns the finding that withholds a spec from this host, if there is one.
    fn refusal_of(&self, spec: &Spec) -> Option<&Finding> {
        self.findings_about(spec).find(|finding| finding.level == Level::Refusal)
    }

    /// Returns whether this host cannot honour a field of a spec.
    fn loses_field(&self, spec: &Spec, field: &str) -> bool {
        self.findings_about(spec)
            .any(|finding| finding.code != Code::Caveat && finding.field.as_deref() == Some(field))
    }
}

/// Returns whether a question expects the host to stop a call of the same kind as `control`.
fn needs_control(question: &Question, control: &Probe) -> bool {
    matches!(question.sign, SignOfLoading::Limits { .. })
        && question.probes.iter().any(|probe| probe.call_name() == control.call_name())
}
