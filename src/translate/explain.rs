//! Explains what became of each field of a spec on one host, from the artifacts and the findings.

use indexmap::IndexSet;
use serde::Serialize;

use super::packages::PACKAGE_FIELD;
use super::{Artifact, ArtifactOrigin, Rendering, render};
use crate::base::path::ProjectPath;
use crate::base::text::printable;
use crate::base::value::{self, Value};
use crate::model::Kind;
use crate::model::derived::source_fields;
use crate::model::finding::{Code, Finding, Level, Reason};
use crate::model::portable::PORTABLE;
use crate::project::Project;
use crate::spec::{self, Spec};
use crate::table::{Host, Route, Row, Rows};

/// The name under which a spec's body is listed among its fields.
const BODY: &str = "body";

/// How well a field reaches a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum FieldStatus {
    /// The field is written as it is, or is the host's default anyway.
    Kept,
    /// The field has the same meaning in the host's own words.
    Translated,
    /// The field is written, but the host will not do quite the same.
    Partial,
    /// The field does not reach the host.
    Lost,
    /// The spec is withheld, because of this field or of another.
    Refused,
    /// The spec is not meant for the host.
    Excluded,
}

/// What became of one field on one host.
#[derive(Serialize)]
pub(crate) struct FieldExplanation {
    /// The field's key as the spec has it, or `body`.
    pub field: String,
    pub status: FieldStatus,
    /// A few words on how the field is written or why it is not, which may be empty.
    pub detail: String,
}

/// What became of one spec on one host.
pub(crate) struct SpecExplanation {
    /// The files that the spec reaches.
    pub paths: IndexSet<ProjectPath>,
    pub fields: Vec<FieldExplanation>,
}

/// Returns the rows of a route and of the case that applied, each under its dotted native key.
pub(crate) fn rows_by_native_key<'a>(origin: &ArtifactOrigin, route: &'a Route) -> Vec<(String, &'a Row)> {
    let mut rows = Vec::new();
    if let Some((_, case)) = origin.case(route) {
        flatten_rows("", &case.fields, &mut rows);
    }
    flatten_rows("", &route.fields, &mut rows);
    if let Some(entry) = route.destination.entry() {
        flatten_rows("", &entry.beside, &mut rows);
        if let Some(row) = &route.value {
            let keys: Vec<String> = entry.at.keys.iter().map(ToString::to_string).collect();
            rows.push((keys.join("."), row));
        }
    }
    rows
}

/// Adds each row under its key. The rows of a list `hooks` get keys such as `hooks[].command`.
fn flatten_rows<'a>(prefix: &str, rows: &'a Rows, flat: &mut Vec<(String, &'a Row)>) {
    for (key, row) in rows {
        if row.each.is_some() {
            flatten_rows(&format!("{prefix}{key}[]."), &row.fields, flat);
        } else {
            flat.push((format!("{prefix}{key}"), row));
        }
    }
}

/// Returns the fields of a spec that a row reads. `key` is the row's dotted native key.
pub(crate) fn fields_read_by<'a>(key: &'a str, row: &'a Row) -> impl Iterator<Item = &'a str> {
    let innermost_key = key.rsplit("[].").next().unwrap_or(key);
    row.chain().filter_map(move |row| row.source(innermost_key)).flat_map(source_fields)
}

/// Explains what became of a spec on a host. `artifacts` and `findings` come from a translation that
/// included this spec.
pub(crate) fn explain_spec(
    project: &Project,
    host: &Host,
    spec: &Spec,
    artifacts: &[&Artifact],
    findings: &[&Finding],
) -> SpecExplanation {
    let mut paths = IndexSet::new();
    let mut origins = IndexSet::new();
    for artifact in artifacts.iter().filter(|artifact| !artifact.is_withheld) {
        for origin in &artifact.origins {
            if origin.host == host.id && origin.spec.as_ref() == Some(&spec.path) {
                paths.insert(artifact.path.clone());
                origins.insert(origin);
            }
        }
    }
    let mut routes = Vec::new();
    for origin in origins {
        if let Some((_, route)) = origin.route(project)
            && !route.extra
        {
            routes.push((origin, route));
        }
    }
    let findings = findings.iter().copied().filter(|finding| finding.host.as_ref() == Some(&host.id));
    let explainer = FieldExplainer { project, host, spec, routes, findings: findings.collect() };

    let mut fields = Vec::new();
    for field in fields_to_explain(spec) {
        let (status, detail) = explainer.explain(field);
        fields.push(FieldExplanation {
            field: spec.key_as_written(field).to_owned(),
            status,
            detail: printable(&detail),
        });
    }
    SpecExplanation { paths, fields }
}

/// Returns the fields that the spec's file sets, its scope, which may come from its folder, and its body.
fn fields_to_explain(spec: &Spec) -> Vec<&str> {
    let in_file = spec::parse(spec.kind, &spec.source).unwrap_or_default().fields;
    let mut fields = Vec::new();
    for key in spec.fields.keys() {
        let top_key = spec.key_as_written(key).split('.').next().unwrap_or_default();
        if in_file.contains_key(top_key) || key == "scope" {
            fields.push(key.as_str());
        }
    }
    if fields.is_empty() || !spec.body.trim().is_empty() {
        fields.push(BODY);
    }
    fields
}

/// A field's status, and the words that go with it.
type StatusAndDetail = (FieldStatus, String);

/// The evidence on one spec and one host.
struct FieldExplainer<'a> {
    project: &'a Project,
    host: &'a Host,
    spec: &'a Spec,
    /// The routes through which the spec reached the host, other than those of companion files.
    routes: Vec<(&'a ArtifactOrigin, &'a Route)>,
    /// The findings about the host.
    findings: Vec<&'a Finding>,
}

/// Returns a finding's words for the detail of its field.
fn detail_of(finding: &Finding) -> String {
    match (&finding.reason, &finding.effect) {
        // This message would only repeat the field and its status.
        (Reason::FieldDropped { .. }, Some(effect)) => effect.to_string(),
        (_, Some(effect)) => format!("{}; {effect}", finding.message),
        (_, None) => finding.message.to_string(),
    }
}

impl FieldExplainer<'_> {
    fn explain(&self, field: &str) -> StatusAndDetail {
        if !self.spec.filter.admits(&self.host.id) {
            return (FieldStatus::Excluded, "the spec is not meant for this host".to_owned());
        }
        let finding = self.gravest_finding(field);
        if self.findings.iter().any(|finding| finding.level == Level::Refusal) {
            return match finding {
                Some(cause) if cause.level == Level::Refusal => (FieldStatus::Refused, detail_of(cause)),
                _ => (FieldStatus::Refused, "the whole spec is withheld".to_owned()),
            };
        }
        if let Some(note) = finding.filter(|finding| matches!(finding.reason, Reason::RuleInOtherForm { .. }))
        {
            return (FieldStatus::Translated, detail_of(note));
        }
        let written = self.routes.iter().find_map(|(origin, route)| self.how_written(field, origin, route));
        if let Some(loss) = finding
            && !matches!(loss.code, Code::Caveat | Code::MadeInert | Code::Renamed)
        {
            let is_dropped =
                matches!(loss.reason, Reason::FieldDropped { .. }) || loss.code == Code::ForeignModel;
            let status =
                if written.is_some() && !is_dropped { FieldStatus::Partial } else { FieldStatus::Lost };
            return (status, detail_of(loss));
        }
        if let Some((status, detail)) = written {
            return (status, finding.map_or(detail, detail_of));
        }
        if self.routes.is_empty() {
            return self.explain_left_out_spec();
        }
        let portable = PORTABLE.field(self.spec.kind, field);
        if portable.is_some_and(|portable| portable.default.as_ref() == self.spec.fields.get(field)) {
            (FieldStatus::Kept, "it is the default".to_owned())
        } else {
            (FieldStatus::Kept, "this host needs no key for it".to_owned())
        }
    }

    /// Returns the finding of the highest level about a field. At one level, a caveat counts least.
    fn gravest_finding(&self, field: &str) -> Option<&Finding> {
        let about_field = self.findings.iter().copied().filter(|finding| match finding.field.as_deref() {
            Some(PACKAGE_FIELD) => field == "scope",
            name => name.is_some_and(|name| PORTABLE.canonical(self.spec.kind, name) == field),
        });
        about_field.max_by_key(|finding| (finding.level, finding.code != Code::Caveat))
    }

    /// Explains any field of a spec for which the host gets no file.
    fn explain_left_out_spec(&self) -> StatusAndDetail {
        let mut findings = self.findings.iter();
        match findings
            .find(|finding| matches!(finding.code, Code::LeftOut | Code::Unsupported | Code::Personal))
        {
            Some(cause) if cause.code == Code::LeftOut && cause.level == Level::Note => {
                (FieldStatus::Translated, detail_of(cause))
            }
            Some(cause) => (FieldStatus::Lost, cause.message.to_string()),
            None => (FieldStatus::Lost, "nothing is written".to_owned()),
        }
    }

    fn render(&self, route: &Route) -> Option<Rendering<'_>> {
        render(self.project, self.host, self.spec, route).ok()
    }

    /// Returns how a route carries a field, or `None` if it does not.
    fn how_written(&self, field: &str, origin: &ArtifactOrigin, route: &Route) -> Option<StatusAndDetail> {
        if field == BODY {
            if self.render(route).is_some_and(|rendering| rendering.body.trim() == self.spec.body.trim()) {
                return Some((FieldStatus::Kept, String::new()));
            }
            return Some((FieldStatus::Translated, "in this host's syntax".to_owned()));
        }
        if let Some((key, _)) =
            rows_by_native_key(origin, route).iter().find(|(key, row)| row_reads(key, row, field))
        {
            return Some(self.explain_row(field, key, route));
        }
        if route.unknown.keeps(field) && PORTABLE.field(self.spec.kind, field).is_none() {
            return Some((FieldStatus::Kept, String::new()));
        }
        Some((FieldStatus::Translated, self.describe_without_row(field, origin, route)?))
    }

    /// Explains a field that the row with the native key `key` reads.
    fn explain_row(&self, field: &str, key: &str, route: &Route) -> StatusAndDetail {
        let native = self.render(route).and_then(|rendering| native_value(&rendering.fields.into(), key));
        let has_same_value = match (&native, self.spec.fields.get(field)) {
            (Some(native), Some(portable)) => is_same_value(native, portable),
            _ => true,
        };
        if has_same_value && key.rsplit('.').next() == Some(field) {
            return (FieldStatus::Kept, String::new());
        }
        match native {
            // A server's values may be credentials, whatever they look like.
            Some(native) if self.spec.kind != Kind::Mcp => {
                (FieldStatus::Translated, format!("{key}: {native}"))
            }
            _ => (FieldStatus::Translated, key.to_owned()),
        }
    }

    /// Describes how a route honours a field that no row reads, or returns `None` if it does not.
    fn describe_without_row(&self, field: &str, origin: &ArtifactOrigin, route: &Route) -> Option<String> {
        let deciding_case = origin
            .case(route)
            .map(|(_, case)| case)
            .filter(|case| case.uses.iter().chain(case.means.keys()).any(|name| is_made_of(name, field)));
        if let Some(case) = deciding_case
            && !case.set.is_empty()
        {
            let constants: Vec<String> =
                case.set.iter().map(|(key, value)| format!("{key}: {value}")).collect();
            return Some(constants.join(", "));
        }
        if route.permissions.is_some() && matches!(field, "allow" | "ask" | "deny" | "protected") {
            return Some("as permission rules".to_owned());
        }
        if route.guard.is_some() && matches!(field, "deny" | "failClosed") {
            return Some("in the deny hook".to_owned());
        }
        if is_in_address(field, route) {
            return Some(match self.render(route) {
                Some(rendering) if rendering.keys.is_empty() => format!("in {}", rendering.path),
                Some(rendering) => format!("at {}", rendering.keys.join(".")),
                None => String::new(),
            });
        }
        if deciding_case.is_some() || route.uses.iter().any(|name| is_made_of(name, field)) {
            return Some("implied by the form of the output".to_owned());
        }
        None
    }
}

fn row_reads(key: &str, row: &Row, field: &str) -> bool {
    fields_read_by(key, row).any(|source| source == field)
}

/// Returns whether the value `name` is the field, or is derived from it.
fn is_made_of(name: &str, field: &str) -> bool {
    source_fields(name).contains(&field)
}

/// Returns whether a field decides where a route writes.
fn is_in_address(field: &str, route: &Route) -> bool {
    route.slots.iter().any(|(key, row)| row_reads(key, row, field))
        || route.each.as_ref().is_some_and(|name| is_made_of(name, field))
        || route.destination.path().slots().any(|name| is_made_of(name, field))
}

/// Returns the value under a dotted key. In a list, it is that of the first item.
fn native_value(fields: &Value, key: &str) -> Option<Value> {
    let pointer = format!("/{}", key.replace("[].", "/0/").replace('.', "/"));
    fields.pointer(&pointer).cloned()
}

/// Returns whether two values are the same, where a list equals its items joined with commas.
fn is_same_value(native: &Value, portable: &Value) -> bool {
    let native_text = value::strings(Some(native)).join(", ");
    let portable_text = value::strings(Some(portable)).join(", ");
    value::means_the_same(native, portable) || (!native_text.is_empty() && native_text == portable_text)
}
