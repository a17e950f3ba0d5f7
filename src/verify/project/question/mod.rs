//! Decides what would show that a host has loaded one spec.

mod hook;
mod limits;
mod text;

pub(super) use self::text::{LoadTime, PassageCounts, TextSign};
use super::copy::ProjectCopy;
use super::probe::Probe;
use super::{ProjectVerifier, stand_ins};
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::base::value::{self, Map, Value};
use crate::model::Kind;
use crate::spec::Spec;
use crate::translate::{self, Rendering};
use crate::verify::status::CheckStatus;

/// The most patterns of one spec for which a sample file is read, and likewise written.
const MAX_SAMPLES: usize = 3;

/// The question whether a host loads one spec, with the means to answer it.
pub(super) struct Question<'a> {
    pub spec: &'a Spec,
    /// The host's file for the spec.
    pub path: ProjectPath,
    /// The name under which the host knows the spec.
    pub name: String,
    /// The calls that the first run must make for this question.
    pub probes: Vec<Probe>,
    pub sign: SignOfLoading,
}

/// What a run shows if the host has loaded a spec.
pub(super) enum SignOfLoading {
    /// The spec's body reaches the model, or else the description that offers it does.
    Text(TextSign),
    /// The hook's stand-in is reached.
    Hook {
        /// The reason why it may not be reached although all is well.
        excuse: Option<&'static str>,
    },
    /// The server's stand-in is asked for its tools.
    Server {
        /// Whether the server is a stream, for which a connection is enough.
        is_stream: bool,
    },
    /// The probes are stopped, or the host asks for the model that the spec sets.
    Limits { model: Option<String> },
}

impl ProjectVerifier<'_> {
    /// Returns the question for a spec. The error is its status, if there is no need or no way to ask.
    pub(super) fn question_for<'s>(
        &self,
        spec: &'s Spec,
        copy: &mut ProjectCopy,
        passage_counts: &PassageCounts,
    ) -> Result<Question<'s>, CheckStatus> {
        let fields = stand_ins::fields_for_host(spec, self.host);
        if fields.get("disabled").is_some_and(|flag| flag == true) {
            return Err(CheckStatus::unchecked("it is disabled"));
        }
        let rendering = self.render(spec)?;
        if let Some(status) = self.status_without_run(spec, copy) {
            return Err(status);
        }
        let (mut probes, sign) = match spec.kind {
            Kind::Hook | Kind::Mcp if !copy.specs_with_stand_in.contains(&spec.path) => {
                return Err(status_without_stand_in(&fields));
            }
            Kind::Hook => self.hook_sign(&fields, &rendering),
            Kind::Mcp => {
                let is_stream =
                    !fields.contains_key("command") && fields.get("type").is_some_and(|kind| kind != "http");
                (Vec::new(), SignOfLoading::Server { is_stream })
            }
            Kind::Settings | Kind::Ignore => self.limits_sign(spec),
            Kind::Review | Kind::Environment => {
                return Err(CheckStatus::unchecked("it is not for a session on this machine"));
            }
            Kind::Instructions | Kind::Rule | Kind::Agent | Kind::Skill | Kind::Command => {
                self.text_sign(spec, &rendering, copy, passage_counts)?
            }
        };
        probes.retain(|probe| probe.prepare(&mut copy.files));
        if matches!(sign, SignOfLoading::Limits { model: None }) && probes.is_empty() {
            return Err(CheckStatus::unchecked(
                "nothing in it can be tried safely; only models, denied reads and protected paths are",
            ));
        }
        let name = self.name_on_host(&rendering).unwrap_or_else(|| spec.name.clone());
        Ok(Question { spec, name, path: rendering.path, probes, sign })
    }

    /// Translates a spec for this host. The error is the status of a spec that takes no route.
    fn render(&self, spec: &Spec) -> Result<Rendering<'_>, CheckStatus> {
        let Some(any_route) = self.host.table.routes.values().next() else {
            return Err(CheckStatus::unchecked("nothing is written for it"));
        };
        translate::render(self.project, self.host, spec, any_route).map_err(|reasons| match reasons.first() {
            Some(reason) => CheckStatus::Unchecked(format!("nothing is written for it: {}", reason.message)),
            None => CheckStatus::unchecked("nothing is written for it"),
        })
    }

    /// Returns a spec's status, if its files or the host's runtime decide that without a run.
    fn status_without_run(&self, spec: &Spec, copy: &ProjectCopy) -> Option<CheckStatus> {
        if let Some(status) = copy.known_statuses.get(&spec.path) {
            // It is no fault that a file lacks a spec which sync withholds.
            if status.is_refuted()
                && let Some(refusal) = self.refusal_of(spec)
            {
                return Some(CheckStatus::Unchecked(format!(
                    "sync does not write it for this host: {}",
                    refusal.message
                )));
            }
            return Some(status.clone());
        }
        let mut artifacts = self.artifacts.iter().filter(|artifact| artifact.is_from(&spec.path));
        if !artifacts.any(|artifact| self.host_relies_on(artifact, &spec.path)) {
            return Some(CheckStatus::unchecked("nothing is written for it"));
        }
        self.runtime().evidence.cannot.get(&spec.kind.to_string()).map(CheckStatus::unchecked)
    }

    /// Returns the `name` key of a translated spec, or else the `<name>` in the path of its file.
    fn name_on_host(&self, rendering: &Rendering) -> Option<String> {
        if let Some(name) = rendering.fields.get("name").and_then(value::text) {
            return Some(name);
        }
        let path_pattern = rendering.route.destination.path().fill_known(|name| self.host.output(name));
        Pattern::new(&path_pattern).bind_any(rendering.path.as_str())?.shift_remove("name")
    }
}

/// Returns the status of a hook or a server that has no stand-in.
fn status_without_stand_in(fields: &Map) -> CheckStatus {
    match fields.get("type").and_then(Value::as_str) {
        Some(kind @ ("prompt" | "agent" | "mcp_tool")) => CheckStatus::Unchecked(format!(
            "only `command` and `http` hooks can be tried, and this is a `{kind}` hook"
        )),
        _ => CheckStatus::unchecked(
            "a file in `.hostmap/mappings/` or `.hostmap/templates/` may change what it runs; use `--run-commands`",
        ),
    }
}
