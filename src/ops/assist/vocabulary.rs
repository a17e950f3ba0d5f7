//! Says which names belong at a place, where a schema cannot list them because they depend on the project.

use std::ops::Range;

use super::Role;
use crate::format::caret;
use crate::model::Kind;
use crate::model::portable::{FieldShape, PORTABLE};
use crate::spec::{NATIVE_FILES, NOT_SHARED_WITH, VERBATIM_KEY, references};
use crate::translate::VARIABLE_OPENER;

/// A set of names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vocabulary<'a> {
    Hosts,
    /// The keys `x-<host>`.
    OverrideKeys,
    Specs(Kind),
    /// The usual tools, and those of each server.
    Tools,
    /// The capabilities, and the tools too.
    Capabilities,
    /// The words `mcp:<server>`.
    ServerGroups,
    /// The targets' own events.
    Events,
    ModelTiers,
    /// The variables of a body.
    Variables,
    /// The keys under `outputs.<host>`.
    Outputs {
        host: &'a str,
    },
    /// The keys that a host's table writes for a kind of spec.
    NativeKeys {
        host: &'a str,
        kind: Kind,
    },
}

impl<'a> Vocabulary<'a> {
    /// Returns the names that are keys of the map under `path`.
    pub(super) fn of_keys(role: Role, path: &[&'a str]) -> Option<Self> {
        match (role, path) {
            (Role::Spec(Kind::Instructions), []) => None,
            (Role::Spec(_), []) => Some(Self::OverrideKeys),
            (Role::Spec(_), [NATIVE_FILES | "model" | "effort"]) => Some(Self::Hosts),
            (Role::Spec(_), ["hooks"]) => Some(Self::Events),
            (Role::Spec(kind), [key]) => Some(Self::NativeKeys { host: key.strip_prefix("x-")?, kind }),
            (Role::Config, ["outputs"] | ["models", _] | ["models", _, "effort"]) => Some(Self::Hosts),
            (Role::Config, ["outputs", host]) => Some(Self::Outputs { host }),
            _ => None,
        }
    }

    /// Returns the names that are the value under `path`, or its items.
    pub(super) fn of_values(role: Role, path: &[&str]) -> Option<Self> {
        match (role, path) {
            (Role::Spec(kind), _) => Self::of_field(kind, PORTABLE.canonical(kind, &path.join("."))),
            (Role::Config, ["targets"] | ["workers", _, "host"]) => Some(Self::Hosts),
            (Role::Config, ["workers", _, "agent"]) => Some(Self::Specs(Kind::Agent)),
            (Role::Config, ["workers", _, "model"]) => Some(Self::ModelTiers),
            (Role::Table, ["extends" | "group" | "answers-to"]) => Some(Self::Hosts),
            _ => None,
        }
    }

    fn of_field(kind: Kind, field: &str) -> Option<Self> {
        if let Some((_, named)) = references::naming_fields(kind).iter().find(|(key, _)| *key == field) {
            return Some(Self::Specs(*named));
        }
        match (field, PORTABLE.field(kind, field).and_then(|field| field.shape)) {
            ("target" | "targets" | "target-exclude" | "targets-exclude", _) => Some(Self::Hosts),
            (NOT_SHARED_WITH | VERBATIM_KEY, _) => Some(Self::Hosts),
            ("model" | "model.default", _) => Some(Self::ModelTiers),
            ("event", Some(_)) => Some(Self::Events),
            ("match", Some(_)) => Some(Self::ServerGroups),
            ("matcher", Some(_)) | (_, Some(FieldShape::Tools)) => Some(Self::Tools),
            (_, Some(FieldShape::Capabilities)) => Some(Self::Capabilities),
            _ => None,
        }
    }
}

/// Returns the names that fit a variable or a fence's marker at an offset, with the range of the name so far.
pub(super) fn vocabulary_in_body(text: &str, offset: usize) -> Option<(Vocabulary<'static>, Range<usize>)> {
    let word = caret::word_at(text, offset);
    let before = text.get(..offset)?;
    let line = before.rsplit('\n').next()?;
    if line.starts_with("::target ") || line.starts_with("::targets ") {
        return Some((Vocabulary::Hosts, word));
    }
    // The word starts at the `$` of the variable's opener.
    let variable = before.get(word.start.checked_sub("{{".len())?..)?;
    for (opener, kind) in references::VARIABLES {
        if let Some(name) = variable.strip_prefix(opener) {
            return Some((Vocabulary::Specs(kind), offset - name.len()..word.end));
        }
    }
    let name = variable.strip_prefix(VARIABLE_OPENER)?;
    Some((Vocabulary::Variables, offset - name.len()..word.end))
}
