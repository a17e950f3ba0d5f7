//! The result of a turn, and the reasons for which one can fail.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ResultStatus;
use crate::base::text::count;
use crate::model::HostId;
use crate::model::finding::{Code, Finding, Level};

/// How a turn ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TurnResult {
    pub status: ResultStatus,
    /// The kind of failure, or `None` if the turn succeeded.
    pub reason: Option<FailureReason>,
    /// The failure in words, or `None` if the turn succeeded.
    pub error: Option<String>,
    /// The host's last message.
    pub text: String,
    /// The id with which the conversation can be resumed.
    pub session_id: Option<String>,
    pub tokens: TokenUsage,
    /// How many tool calls the host turned down, for want of approval or by a rule.
    #[serde(default)]
    pub refused_calls: usize,
    /// The host's exit code, if it exited by itself.
    pub exit_code: Option<i32>,
    pub duration_ms: u64,
}

/// The numbers of tokens that a host says it has used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TokenUsage {
    pub input: u64,
    pub output: u64,
    /// The part of `input` that came from a cache.
    pub cached: u64,
}

/// The kinds of failure of a turn. `docs/reference/workers.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[cfg_attr(test, derive(strum::EnumIter))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum FailureReason {
    NotStarted,
    Refused,
    NotInstalled,
    NoCredentials,
    UntrustedFolder,
    UnknownSession,
    TurnLimit,
    LoopDetected,
    ApiError,
    Deadline,
    Interrupted,
    HostFailed,
}

/// Why a turn failed, as a kind and in words.
pub(crate) struct TurnFailure {
    pub reason: FailureReason,
    pub message: String,
}

impl TurnFailure {
    pub(crate) fn new(reason: FailureReason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }

    /// Returns the failure of a turn that took longer than `timeout`.
    pub(crate) fn timed_out(timeout: Duration) -> Self {
        let message = format!("it was not done after {}", humantime::format_duration(timeout));
        Self::new(FailureReason::Deadline, message)
    }
}

impl TokenUsage {
    /// Adds the tokens of another request to these.
    pub(crate) fn add(&mut self, more: Self) {
        self.input = self.input.saturating_add(more.input);
        self.output = self.output.saturating_add(more.output);
        self.cached = self.cached.saturating_add(more.cached);
    }
}

impl TurnResult {
    /// Creates a result that only says whether and why the turn failed.
    pub(crate) fn new(failure: Option<TurnFailure>) -> Self {
        let mut result = Self {
            status: ResultStatus::Success,
            reason: None,
            error: None,
            text: String::new(),
            session_id: None,
            tokens: TokenUsage::default(),
            refused_calls: 0,
            exit_code: None,
            duration_ms: 0,
        };
        if let Some(failure) = failure {
            result.status = ResultStatus::Error;
            result.reason = Some(failure.reason);
            result.error = Some(failure.message);
        }
        result
    }

    /// Creates the result of a turn whose host did not start because of `finding`.
    pub(crate) fn prevented_by(finding: &Finding) -> Self {
        let reason = if finding.code == Code::NotInstalled {
            FailureReason::NotInstalled
        } else if finding.level == Level::Refusal {
            FailureReason::Refused
        } else {
            FailureReason::NotStarted
        };
        Self::new(Some(TurnFailure::new(reason, finding.full_text())))
    }

    /// Records how long the turn took.
    pub(crate) fn with_duration(self, duration: Duration) -> Self {
        Self { duration_ms: u64::try_from(duration.as_millis()).unwrap_or(u64::MAX), ..self }
    }

    /// Returns the turn's failure as a finding, or `None` if the turn succeeded.
    pub(crate) fn to_finding(&self, host: &HostId) -> Option<Finding> {
        let reason = self.reason?;
        let error = self.error.as_deref().unwrap_or_default();
        let message = format!("{host} failed ({reason}): {error}");
        let mut finding = Finding::error(Code::RunFailed, message).host(host);
        finding.help = self.help_for(reason, host).map(Into::into);
        Some(finding)
    }

    /// Returns a warning if the host turned tool calls down, since it calls such a turn a success.
    pub(crate) fn refusal_warning(&self, host: &HostId) -> Option<Finding> {
        if self.refused_calls == 0 {
            return None;
        }
        let message = format!("{host} refused {}", count(self.refused_calls, "tool call"));
        let finding = Finding::warning(Code::CallsRefused, message).host(host);
        Some(finding.effect("the task may not be done").help(
            "unless a `deny` rule or the agent's tools forbid them, approve them with an `allow` rule, \
             `--allow-edits` or `--yolo`",
        ))
    }

    /// Returns what the user can do about a failure, if its reason alone tells that.
    fn help_for(&self, reason: FailureReason, host: &HostId) -> Option<String> {
        let or_resume = match &self.session_id {
            Some(id) => format!(", or go on with `--resume {id}`"),
            None => String::new(),
        };
        let help = match reason {
            FailureReason::NoCredentials => {
                format!("log in to {host}, or set its API key in the environment")
            }
            FailureReason::UntrustedFolder => {
                format!(
                    "start {host} in this folder once, and accept when it asks whether to trust the folder"
                )
            }
            FailureReason::UnknownSession => {
                format!("pass the `session_id` of an earlier run of {host} in this project")
            }
            FailureReason::TurnLimit => {
                format!("raise the agent's `maxTurns` or the host's own limit{or_resume}")
            }
            FailureReason::LoopDetected => format!("reword the task{or_resume}"),
            FailureReason::Deadline => format!("raise `--timeout`{or_resume}"),
            FailureReason::NotStarted
            | FailureReason::Refused
            | FailureReason::NotInstalled
            | FailureReason::ApiError
            | FailureReason::Interrupted
            | FailureReason::HostFailed => return None,
        };
        Some(help)
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;
    use crate::base::schema;
    use crate::worker::run::RunEvent;

    #[test]
    fn every_reason_is_in_the_schema_and_the_manual() {
        let manual = include_str!("../../../docs/reference/workers.md");
        for reason in FailureReason::iter() {
            let event = RunEvent::Result(TurnResult::new(Some(TurnFailure::new(reason, "why"))));
            assert!(schema::check("event", &serde_json::json!(event)).is_empty(), "{reason}");
            assert!(manual.contains(&format!("| `{reason}` |")), "{reason}");
        }
    }
}
