//! Plans the run that answers a question which the first run of a host has left open.

use super::probe::Probe;
use super::question::{LoadTime, Question, SignOfLoading};
use crate::base::path::ProjectPath;
use crate::launch::fill;
use crate::launch::sandbox::{Invocation, ModelChoice};
use crate::model::Kind;
use crate::verify::runner::HostRunner;
use crate::verify::status::CheckStatus;
use crate::verify::trial::{PROMPT_MARK, Trial, TrialScript};

/// The way to answer a question that the first run left open.
pub(super) enum FollowUp {
    /// No run can answer it, so it gets this status.
    Impossible(CheckStatus),
    /// A call was added for it to the script of the run that several questions share.
    InSharedRun,
    /// It needs this trial.
    SeparateRun(Box<Trial>),
}

impl FollowUp {
    fn separate(trial: Trial) -> Self {
        Self::SeparateRun(Box::new(trial))
    }
}

impl Question<'_> {
    /// Decides how to make the host load the spec. A tool call for it is added to `shared_script`.
    pub(super) fn plan_follow_up(&self, runner: &HostRunner, shared_script: &mut TrialScript) -> FollowUp {
        match &self.sign {
            SignOfLoading::Limits { .. } => {
                FollowUp::separate(Trial { model: ModelChoice::Free, ..Trial::with_plain_prompt() })
            }
            SignOfLoading::Text(sign) if sign.body.is_empty() => {
                FollowUp::Impossible(CheckStatus::unchecked(
                    "the model is not told of it, and it has no text that tells it apart from other specs",
                ))
            }
            SignOfLoading::Text(sign) if sign.load_time == LoadTime::AfterRead => {
                FollowUp::separate(Trial { folder: self.path.parent(), ..Trial::with_plain_prompt() })
            }
            _ => match self.folder_of_nested_skill() {
                Some(folder) => self.plan_start_in(runner, folder),
                None => self.plan_start(runner, shared_script),
            },
        }
    }

    /// Returns the folder that a skill is for, if the host's file lies there.
    fn folder_of_nested_skill(&self) -> Option<ProjectPath> {
        let scope = ProjectPath::new(self.spec.fields.get("scope")?.as_str()?).ok()?;
        (self.spec.kind == Kind::Skill && self.path.strip_folder(&scope).is_some()).then_some(scope)
    }

    /// Does the same as [`Self::plan_start`], with the host started in a folder of the project.
    fn plan_start_in(&self, runner: &HostRunner, folder: ProjectPath) -> FollowUp {
        let mut script = TrialScript::default();
        match self.plan_start(runner, &mut script) {
            FollowUp::InSharedRun => {
                FollowUp::separate(Trial { folder, script, ..Trial::with_plain_prompt() })
            }
            FollowUp::SeparateRun(trial) => FollowUp::separate(Trial { folder, ..*trial }),
            impossible @ FollowUp::Impossible(_) => impossible,
        }
    }

    /// Decides how to have the spec listed or started: by arguments, by a prompt, or else by a tool call.
    fn plan_start(&self, runner: &HostRunner, shared_script: &mut TrialScript) -> FollowUp {
        let kind = self.spec.kind;
        let runtime = &runner.runtime;
        if let Some(arguments) = runtime.evidence.listings.get(&kind) {
            return FollowUp::separate(Trial::new(Invocation::Arguments(arguments.clone())));
        }
        let is_only_for_user =
            self.spec.fields.get("disable-model-invocation").is_some_and(|flag| flag == true);
        let mut prompt = runner.prompt_to_start(kind, &self.name, &[PROMPT_MARK]);
        if prompt.is_none() && is_only_for_user {
            prompt = runner.prompt_to_start(Kind::Command, &self.name, &[PROMPT_MARK]);
        }
        if let Some(prompt) = prompt {
            return FollowUp::separate(Trial::new(prompt));
        }
        let is_called = match kind {
            Kind::Agent => shared_script.add_agent(runtime, &self.name, &[]),
            Kind::Skill if !is_only_for_user => {
                // A skill for some paths cannot be started until one of them has been read.
                if let Some(Probe::Read(path)) = self.probes.first() {
                    shared_script.add_call(runtime, "read", &fill::values([("path", path.as_str().into())]));
                }
                shared_script.add_call(runtime, "skill", &fill::values([("name", self.name.as_str().into())]))
            }
            _ => false,
        };
        if is_called {
            FollowUp::InSharedRun
        } else {
            FollowUp::Impossible(CheckStatus::unchecked("a headless run cannot start it"))
        }
    }
}
