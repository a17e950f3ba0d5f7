//! What a route gives, before the pieces at one path are joined into an artifact.

use std::sync::Arc;

use super::artifact::{ArtifactEntry, ArtifactOrigin};
use super::back::RouteReader;
use crate::base::path::ProjectPath;
use crate::base::value::Map;
use crate::format::Format;
use crate::model::RuleEffect;
use crate::model::finding::Finding;
use crate::spec::Spec;
use crate::table::{Destination, FallbackRole, Host, Route, RouteCase};

/// One route's contribution to one path. Its body is rendered later, once the path's readers are known.
pub(super) struct Piece<'a> {
    pub host: &'a Host,
    /// The spec, or `None` if the route runs without one.
    pub spec: Option<&'a Spec>,
    pub route: &'a Route,
    /// The case of the route that applied, if any.
    pub case: Option<&'a RouteCase>,
    /// The route's position in its table.
    pub route_index: usize,
    /// The path as the table names it.
    pub path: ProjectPath,
    pub placement: Placement,
    /// The path with links resolved. It is `None` until the job has looked it up, and if the path leads
    /// to a place where nothing may be written.
    pub resolved_path: Option<ProjectPath>,
    /// Whether a refusal keeps this piece from being written.
    pub is_withheld: bool,
    /// The effect of the permission rule behind this piece, if there is one.
    pub effect: Option<RuleEffect>,
    pub content: PieceContent,
}

/// Who chose the path of a piece.
#[derive(PartialEq, Eq)]
pub(super) enum Placement {
    /// The host's table did.
    ByTable,
    /// The spec names the file under `native-files`.
    InPlace,
    /// The spec names the file as one that includes its native file, which has this path.
    Pointer(ProjectPath),
}

/// What a piece adds to its file.
pub(super) enum PieceContent {
    /// A whole file, with its native fields and the values that its template may read.
    Document { fields: Map, template_values: Map },
    /// A part of a text file that many specs share. It waits for the others, so equal values are held once.
    Section { template_values: Arc<Map> },
    /// A line in the file that a host looks for, which includes the file that has the section.
    Include { target: ProjectPath, line: String },
    /// A part of a JSON, TOML or YAML file.
    Entry(Box<ArtifactEntry>),
    /// A copy of the project's file at this path.
    Copy(ProjectPath),
}

impl<'a> Piece<'a> {
    /// Returns whether this piece carries the spec itself, rather than a companion, a copy or a pointer.
    pub(super) fn is_main(&self) -> bool {
        !self.route.extra
            && !matches!(self.content, PieceContent::Copy(_) | PieceContent::Include { .. })
            && !matches!(self.placement, Placement::Pointer(_))
    }

    /// Returns whether the piece goes to a file that was there before hostmap, and keeps its author's layout.
    pub(super) fn is_in_place(&self) -> bool {
        self.placement != Placement::ByTable
    }

    /// Returns the keys at which the body goes among `fields`, or `None` if it does not go there.
    pub(super) fn body_address(&self, fields: &Map) -> Option<Vec<String>> {
        let syntax = &self.route.body;
        if syntax.optional && self.spec.is_some_and(|spec| spec.body.trim().is_empty()) {
            return None;
        }
        syntax.address(fields)
    }

    /// Returns the reader that runs the piece's route backwards, if the piece has a spec.
    pub(super) fn reader(&self) -> Option<RouteReader<'a>> {
        Some(RouteReader { host: self.host, route: self.route, kind: self.spec?.kind })
    }

    /// Returns the line that stands above the first section of the piece's route.
    pub(super) fn section_title(&self) -> Option<&'a str> {
        match &self.route.destination {
            Destination::Section(section) => section.title.as_deref(),
            _ => None,
        }
    }

    /// Returns whether this piece is its spec's part of a text file that many specs share.
    pub(super) fn is_section(&self) -> bool {
        matches!(self.content, PieceContent::Section { .. })
    }

    /// Returns whether this piece only names the file of its rule.
    pub(super) fn is_index_line(&self) -> bool {
        self.route.fallback == Some(FallbackRole::Index)
    }

    /// Returns whether this piece is an `allow` rule, which must not be written if a `deny` was refused.
    pub(super) fn is_allow_rule(&self) -> bool {
        if self.effect.is_some() {
            return self.effect == Some(RuleEffect::Allow);
        }
        // It may be a native key of `x-<host>` or of an overlay, at the place where a route would put the rule.
        let PieceContent::Entry(entry) = &self.content else { return false };
        self.host.table.routes.values().any(|route| is_place_of_allow_rule(route, entry))
    }

    /// Returns where this piece came from, in a form that borrows nothing from the project.
    pub(super) fn origin(&self) -> ArtifactOrigin {
        let mut cases = self.route.cases.values();
        let position = self.case.and_then(|chosen| cases.position(|case| std::ptr::eq(chosen, case)));
        ArtifactOrigin {
            host: self.host.id.clone(),
            spec: self.spec.map(|spec| spec.path.clone()),
            route_index: self.route_index,
            case_index: position.and_then(|index| index.try_into().ok()),
            is_in_place: self.is_in_place(),
        }
    }

    /// Returns the format that the route names, or else the one that the path's extension implies.
    pub(super) fn format(&self) -> Format {
        self.route.format.unwrap_or_else(|| Format::from_path(&self.path))
    }

    /// Returns the host and the spec that this piece belongs to.
    pub(super) fn owner(&self) -> PieceOwner<'a> {
        PieceOwner { host: self.host, spec: self.spec }
    }

    /// Marks a finding as being about this piece's host and spec.
    pub(super) fn attribute(&self, finding: Finding) -> Finding {
        self.owner().attribute(finding)
    }
}

/// Returns whether an entry stands where a route with `permissions` writes the rules that allow.
fn is_place_of_allow_rule(route: &Route, entry: &ArtifactEntry) -> bool {
    let Some(target) = route.destination.entry().filter(|_| route.permissions.is_some()) else {
        return false;
    };
    let allow = RuleEffect::Allow.to_string();
    let mut is_allowing =
        entry.value == allow || route.effects.as_deref() == Some(std::slice::from_ref(&allow));
    // A rule without a pattern stands one level up, so the entry may have fewer keys.
    for (pattern, key) in target.at.keys.iter().zip(&entry.keys) {
        let Some(bound) = pattern.bind_any(key) else { return false };
        is_allowing |= bound.get("effect") == Some(&allow);
    }
    is_allowing
}

/// The host and the spec that a piece belongs to.
#[derive(Clone, Copy)]
pub(super) struct PieceOwner<'a> {
    pub host: &'a Host,
    pub spec: Option<&'a Spec>,
}

impl PieceOwner<'_> {
    /// Marks a finding as being about this host and spec.
    pub(super) fn attribute(self, finding: Finding) -> Finding {
        let finding = finding.host(&self.host.id);
        match self.spec {
            Some(spec) => spec.attribute_finding(finding),
            None => finding,
        }
    }

    /// Returns the name for a message: the spec's path, or the host's table if there is no spec.
    pub(super) fn name(self) -> String {
        match self.spec {
            Some(spec) => format!("`{}`", spec.path),
            None => format!("{}'s table", self.host.id),
        }
    }
}
