//! What hostmap has to say about a project.

mod code;
mod place;
mod reason;

use serde::{Deserialize, Serialize};

pub(crate) use self::code::Code;
pub(crate) use self::place::{Place, Span};
pub(crate) use self::reason::{LimitExcess, Reason, Wording};
use crate::base::SharedText;
use crate::base::path::ProjectPath;
use crate::base::text::{flow_item, printable};
use crate::model::{HostId, Kind};

/// How grave a finding is, from the mildest to the gravest.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Level {
    /// The difference is cosmetic, or the spec is translated with a caveat.
    Note,
    /// The host will behave differently from what the spec says.
    Warning,
    /// The spec is withheld from the host.
    Refusal,
    /// Nothing is written.
    Error,
}

/// One thing that hostmap has to tell the user.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Finding {
    pub level: Level,
    /// The code of `reason`, which is all that users see of it.
    pub code: Code,
    /// The cause, for code that must tell findings apart.
    pub reason: Reason,
    /// The headline, which only people read.
    pub message: SharedText,
    pub host: Option<HostId>,
    /// The kind and the name of the spec that the finding is about.
    pub spec: Option<(Kind, SharedText)>,
    /// The field, as `allow-lossy: [host.field]` names it.
    pub field: Option<SharedText>,
    /// The permission rule, as `allow-lossy: [host.field.rule]` names it after the host.
    pub rule: Option<SharedText>,
    pub place: Option<Place>,
    /// What follows for the user.
    pub effect: Option<SharedText>,
    /// The way out.
    pub help: Option<SharedText>,
}

/// A result whose failure is one finding, boxed because findings are large.
pub(crate) type Fallible<T> = Result<T, Box<Finding>>;

impl Finding {
    /// Returns the gravest of the findings of a step that has failed.
    pub(crate) fn gravest(findings: Vec<Self>) -> Self {
        let finding = findings.into_iter().max_by_key(|finding| finding.level);
        finding.unwrap_or_else(|| Self::error(Code::InvalidConfig, "the project would not load"))
    }

    /// Creates a finding with no place, host or help yet.
    pub(crate) fn new(level: Level, reason: impl Into<Reason>, message: impl Into<SharedText>) -> Self {
        let reason = reason.into();
        Self {
            level,
            code: reason.code(),
            reason,
            message: message.into(),
            host: None,
            spec: None,
            field: None,
            rule: None,
            place: None,
            effect: None,
            help: None,
        }
    }

    /// Creates a finding that keeps anything from being written.
    pub(crate) fn error(reason: impl Into<Reason>, message: impl Into<SharedText>) -> Self {
        Self::new(Level::Error, reason, message)
    }

    /// Creates a finding about behaviour that differs.
    pub(crate) fn warning(reason: impl Into<Reason>, message: impl Into<SharedText>) -> Self {
        Self::new(Level::Warning, reason, message)
    }

    /// Creates a finding that is shown only on request.
    pub(crate) fn note(reason: impl Into<Reason>, message: impl Into<SharedText>) -> Self {
        Self::new(Level::Note, reason, message)
    }

    /// Creates the error for a file that cannot be used. `action` is a verb, such as "read".
    pub(crate) fn io(action: &str, path: &ProjectPath, error: impl std::fmt::Display) -> Self {
        Self::error(Code::Io, format!("cannot {action} `{path}`: {error}"))
            .at(path)
            .help("check that the path is a file that you may read and write, then run the command again")
    }

    /// Sets the place that the finding points at.
    pub(crate) fn at(self, place: impl Into<Place>) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    /// Sets the host that the finding is about.
    pub(crate) fn host(self, host: &HostId) -> Self {
        Self { host: Some(host.clone()), ..self }
    }

    /// Sets the field that the finding is about.
    pub(crate) fn field(self, field: impl Into<SharedText>) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    /// Sets what follows for the user.
    pub(crate) fn effect(self, effect: impl Into<SharedText>) -> Self {
        Self { effect: Some(effect.into()), ..self }
    }

    /// Sets the way out.
    pub(crate) fn help(self, help: impl Into<SharedText>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Returns the name of the file that the finding points at.
    pub(crate) fn file(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.file.as_str())
    }

    /// Returns the text in that file that the finding points at.
    pub(crate) fn span(&self) -> Option<&Span> {
        self.place.as_ref()?.span.as_deref()
    }

    /// Returns the message, the effect and the help as one text that is safe to show.
    pub(crate) fn full_text(&self) -> String {
        let mut text = self.message.to_string();
        if let Some(effect) = &self.effect {
            text += &format!("; {effect}");
        }
        if let Some(help) = &self.help {
            text += &format!("\nhelp: {help}");
        }
        printable(&text)
    }

    /// Returns the entry for `allow-lossy` that accepts this finding, as an item of a YAML list on one line.
    pub(crate) fn allow_lossy_entry(&self) -> Option<String> {
        let name = self.rule.as_deref().or(self.field.as_deref())?;
        Some(flow_item(&format!("{}.{name}", self.host.as_ref()?)))
    }
}

/// Returns whether any of the findings is an error.
pub(crate) fn has_error(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.level == Level::Error)
}

/// A way to go on after a failure, so that every fault is reported at once.
pub(crate) trait OrReport<T> {
    /// Returns the value, or moves the failure to `findings`.
    fn or_report(self, findings: &mut Vec<Finding>) -> Option<T>;
}

impl<T> OrReport<T> for Fallible<T> {
    fn or_report(self, findings: &mut Vec<Finding>) -> Option<T> {
        self.map_err(|finding| findings.push(*finding)).ok()
    }
}
