//! Reads the answer to a question from the runs of a host.

use super::passages::{NormalizedText, Passage};
use super::probe::Probe;
use super::question::{LoadTime, Question, SignOfLoading, TextSign};
use super::stand_ins;
use crate::hook::describe_crash;
use crate::launch::sandbox::Invocation;
use crate::launch::stand_in::TOOLS_LISTED;
use crate::launch::{Runtime, mock};
use crate::verify::complaint;
use crate::verify::status::CheckStatus;
use crate::verify::trial::{Trial, TrialResult};

/// What the stand-in for a shell snippet prints.
const SNIPPET_MARK: &str = "MARK_SNIPPET";

const DESCRIPTION_IS_OFFERED: &str = "its description is offered to the model";

/// The exit codes of a shell that could not start a command.
const START_FAILURE_CODES: [&str; 2] = ["126", "127"];

/// A run of the host, with its texts prepared for the search for passages.
pub(super) struct SearchableRun {
    pub result: TrialResult,
    texts: Vec<NormalizedText>,
}

impl SearchableRun {
    /// Prepares the requests that the host sent to the model.
    pub(super) fn from_requests(result: TrialResult) -> Self {
        Self { texts: result.requests().map(|request| NormalizedText::new(&request.text)).collect(), result }
    }

    /// Prepares the list of specs that the host printed, as JSON or as text.
    pub(super) fn from_listing(result: TrialResult) -> Self {
        let printed = &result.transcript.stdout;
        let text = match serde_json::from_str(printed) {
            Ok(listing) => NormalizedText::new(&mock::join_strings(&listing)),
            Err(_) => NormalizedText::new(printed),
        };
        Self { texts: vec![text], result }
    }

    /// Returns the highest number of these passages that any one text shows.
    ///
    /// The first request of `first_run` is the baseline, which tells what the host says on its own.
    fn count_found(&self, passages: &[Passage], first_run: &Self) -> usize {
        let Some(baseline) = first_run.texts.get(first_run.result.first_request_index()) else { return 0 };
        let mut most = 0;
        // Later requests hold more, so starting with them ends the search sooner.
        for text in self.texts.iter().rev() {
            most = most.max(passages.iter().filter(|passage| text.shows(passage, baseline)).count());
            if most == passages.len() {
                break;
            }
        }
        most
    }

    /// Returns whether this run, which must be the first, offers a spec's description to the model.
    fn offers_description(&self, sign: &TextSign) -> bool {
        self.count_found(sign.description.as_slice(), self) > 0
    }
}

impl Question<'_> {
    /// Returns the status that the first run shows, or `None` if the question needs a follow-up run.
    pub(super) fn answer_from_first_run(
        &self,
        first: &SearchableRun,
        runtime: &Runtime,
    ) -> Option<CheckStatus> {
        let result = &first.result;
        match &self.sign {
            SignOfLoading::Text(sign) => self.text_status(sign, first, runtime),
            SignOfLoading::Hook { excuse } => Some(self.hook_status(result, *excuse)),
            SignOfLoading::Server { is_stream } => Some(self.server_status(result, *is_stream)),
            SignOfLoading::Limits { model } => match self.limits_status(result) {
                CheckStatus::Unchecked(_) if model.is_some() => None,
                status => Some(status),
            },
        }
    }

    /// Returns the status that a follow-up run shows. `trial` is the one that was run.
    pub(super) fn answer_from_follow_up(
        &self,
        first: &SearchableRun,
        follow_up: &SearchableRun,
        trial: &Trial,
    ) -> CheckStatus {
        let result = &follow_up.result;
        if result.transcript.timed_out {
            return CheckStatus::Unchecked(result.failure().unwrap_or_default());
        }
        match &self.sign {
            SignOfLoading::Text(sign) => {
                let found = follow_up.count_found(&sign.body, first);
                if found == sign.body.len() {
                    CheckStatus::confirmed(follow_up_evidence(trial, result))
                } else if first.offers_description(sign) {
                    CheckStatus::confirmed(DESCRIPTION_IS_OFFERED)
                } else {
                    self.text_is_missing(found, sign, &[result, &first.result])
                }
            }
            SignOfLoading::Limits { model: Some(model) } => model_status(model, result),
            _ => self.refuted("nothing shows it", &[result]),
        }
    }

    /// Returns what the first run shows about a spec's text, or `None` if that takes a follow-up run.
    fn text_status(&self, sign: &TextSign, first: &SearchableRun, runtime: &Runtime) -> Option<CheckStatus> {
        if sign.load_time == LoadTime::WhenStartedWithSnippet && !sign.body.is_empty() {
            return None;
        }
        let found = first.count_found(&sign.body, first);
        if found > 0 && found == sign.body.len() {
            return Some(CheckStatus::confirmed("its text is sent to the model"));
        }
        if first.offers_description(sign) {
            return Some(CheckStatus::confirmed(DESCRIPTION_IS_OFFERED));
        }
        match sign.load_time {
            LoadTime::WhenStarted | LoadTime::WhenStartedWithSnippet => return None,
            LoadTime::OnDemand if found == 0 => {
                return Some(CheckStatus::unchecked("the host loads it only on demand"));
            }
            LoadTime::AfterRead if found == 0 => {
                if runtime.evidence.starts_in_scope && !self.path.parent().is_root() {
                    return None;
                }
                if let Some(reason) = runtime.evidence.cannot.get("rule-scope") {
                    return Some(CheckStatus::unchecked(reason));
                }
                if !self.any_probe_succeeded(&first.result) {
                    return Some(CheckStatus::unchecked("the host read no file that it applies to"));
                }
            }
            _ => {}
        }
        Some(self.text_is_missing(found, sign, &[&first.result]))
    }

    fn hook_status(&self, result: &TrialResult, excuse: Option<&str>) -> CheckStatus {
        let stand_in = stand_ins::name(self.spec);
        if result.visits(&stand_in).next().is_some() {
            return fired_hook_status(result, &stand_in);
        }
        if let Some(excuse) = excuse {
            return CheckStatus::unchecked(excuse);
        }
        if !self.probes.is_empty() && !self.any_probe_succeeded(result) {
            return CheckStatus::unchecked("the host made no tool call that it matches");
        }
        self.refuted("it did not fire", &[result])
    }

    fn server_status(&self, result: &TrialResult, is_stream: bool) -> CheckStatus {
        let stand_in = stand_ins::name(self.spec);
        if let Some(visit) =
            result.visits(&stand_in).find(|visit| is_stream || visit.text.contains(TOOLS_LISTED))
        {
            // Only the relay of a real server reports an answer.
            return if visit.text.contains("\"answered\"") {
                CheckStatus::confirmed("the server named its tools")
            } else {
                CheckStatus::confirmed("the host connected to its stand-in")
            };
        }
        match result.visits(&stand_in).find_map(|visit| rest_of_json_string(&visit.text, "\"ending\":\"")) {
            Some(ending) => {
                CheckStatus::Refuted(format!("the host started it, but it named no tools: {ending}"))
            }
            None => self.refuted("the host did not ask it for its tools", &[result]),
        }
    }

    fn limits_status(&self, result: &TrialResult) -> CheckStatus {
        if let Some(probe) = self.probes.iter().find(|probe| probe.succeeded(result)) {
            return self.refuted(&format!("the host could {}", probe.describe()), &[result]);
        }
        // That a call fails means something only if one like it succeeds.
        match self.probes.iter().find(|probe| control_for(probe).succeeded(result)) {
            Some(probe) => CheckStatus::Confirmed(format!("the host could not {}", probe.describe())),
            None => CheckStatus::unchecked(
                "the host did not read or write even an allowed file, so a denial shows nothing",
            ),
        }
    }

    fn any_probe_succeeded(&self, result: &TrialResult) -> bool {
        self.probes.iter().any(|probe| probe.succeeded(result))
    }

    /// Returns the status of a spec of whose passages only `found` reached the model.
    fn text_is_missing(&self, found: usize, sign: &TextSign, results: &[&TrialResult]) -> CheckStatus {
        if found == 0 {
            return self.refuted("its text is never sent to the model", results);
        }
        let total = sign.body.len();
        self.refuted(
            &format!("only {found} of the {total} passages of its text are sent to the model"),
            results,
        )
    }

    /// Returns the status of a spec that is not loaded, with the host's complaint if there is one.
    fn refuted(&self, observation: &str, results: &[&TrialResult]) -> CheckStatus {
        CheckStatus::Refuted(complaint::append(observation.to_owned(), self.find_complaint(results)))
    }

    /// Returns a complaint about the spec's file or its name, or else why the first of these runs failed.
    fn find_complaint(&self, results: &[&TrialResult]) -> Option<String> {
        for name in [self.path.as_str(), &self.name] {
            for result in results {
                if let Some(complaint) = complaint::mentioning(&result.transcript, name) {
                    return Some(complaint);
                }
            }
        }
        let failed = results.first().filter(|result| result.failure().is_some())?;
        complaint::reason_for_failure(&failed.transcript)
    }
}

/// Says how a follow-up run showed a spec's whole text.
fn follow_up_evidence(trial: &Trial, result: &TrialResult) -> &'static str {
    if matches!(trial.invocation, Invocation::Arguments(_)) {
        "its text is in the host's own listing"
    } else if result.any_request_contains(SNIPPET_MARK) {
        "its text is sent to the model, with a stand-in's output for its snippet"
    } else {
        "its text is sent to the model once it is started"
    }
}

/// Returns whether a host that was free to choose asked for the model that a spec sets.
fn model_status(model: &str, result: &TrialResult) -> CheckStatus {
    let Some(request) = result.first_request() else {
        return CheckStatus::Unchecked(format!("the mock does not serve the model `{model}`"));
    };
    let sent = &request.model;
    let name_without_provider = model.rsplit('/').next().unwrap_or_default();
    if sent.contains(name_without_provider) {
        CheckStatus::Confirmed(format!("the host asks for `{model}`"))
    } else {
        CheckStatus::Unchecked(format!("the host asks for `{sent}`, which `{model}` may stand for"))
    }
}

/// Returns the status of a hook whose stand-in was reached. If the real command ran, its exit code decides.
fn fired_hook_status(result: &TrialResult, stand_in: &str) -> CheckStatus {
    let mut status = CheckStatus::confirmed("it fired, with a stand-in for its command");
    for visit in result.visits(stand_in) {
        let Some(code) = rest_of_json_string(&visit.text, stand_ins::EXIT_CODE_PREFIX) else { continue };
        if START_FAILURE_CODES.contains(&code) {
            return CheckStatus::Refuted(format!(
                "it fired, but the shell could not start its command (exit {code})"
            ));
        }
        // A hook exits with 2 on purpose, to block an action.
        if !matches!(code, "0" | "2") {
            let crash = describe_crash(code.parse().ok(), visit.body()["input"].as_str().unwrap_or_default());
            return CheckStatus::Refuted(format!("the hook crashed, so it checked nothing: {crash}"));
        }
        status = CheckStatus::Confirmed(format!("its command ran, and exited with {code}"));
    }
    status
}

/// Returns the text between the first `prefix` and the next double quote.
fn rest_of_json_string<'a>(json: &'a str, prefix: &str) -> Option<&'a str> {
    let (_, rest) = json.split_once(prefix)?;
    rest.split('"').next()
}

/// Returns the call of the same kind that no rule should stop.
fn control_for(probe: &Probe) -> Probe {
    match probe {
        Probe::Read(_) => Probe::allowed_read(),
        _ => Probe::allowed_write(),
    }
}
