//! Compares what two hosts, or two releases of one host, keep of a project's specs.

use std::collections::HashMap;

use super::Context;
use super::lookup::SpecSummary;
use super::table::{parse_single_target, use_only_host};
use crate::model::Target;
use crate::model::finding::{Code, Finding};
use crate::project::Project;
use crate::translate::explain::{self, FieldExplanation};
use crate::translate::{self, Artifact, Refusals};

/// Which two hosts to compare. Each is written `HOST` or `HOST@RELEASE`, and need not be configured.
pub(crate) struct CompareOptions {
    pub left: String,
    pub right: String,
}

/// What becomes of each field of each spec on two hosts.
pub(crate) struct HostComparison {
    pub left: Target,
    pub right: Target,
    pub specs: Vec<ComparedSpec>,
}

/// What becomes of each field of one spec on two hosts.
pub(crate) struct ComparedSpec {
    pub spec: SpecSummary,
    pub fields: Vec<ComparedField>,
}

/// What becomes of one field on two hosts.
pub(crate) struct ComparedField {
    pub left: FieldExplanation,
    pub right: FieldExplanation,
}

/// The artifacts and the findings that stem from one spec.
#[derive(Default)]
struct SpecProducts<'a> {
    artifacts: Vec<&'a Artifact>,
    findings: Vec<&'a Finding>,
}

/// Translates the project for each of two hosts, and pairs the results field by field. It writes nothing.
pub(crate) fn compare(context: &mut Context, options: &CompareOptions) -> Option<HostComparison> {
    let mut project = context.open_project()?.into_local_view();
    context.keep_only_errors();
    // Here and below, both sides are tried before either may stop the command, so that both are reported.
    let left = context.or_report(parse_single_target(&project.catalog, &options.left));
    let right = context.or_report(parse_single_target(&project.catalog, &options.right));
    if context.has_error() {
        return None;
    }
    let (left, right) = (left?, right?);
    if left == right {
        let finding = Finding::error(Code::UnknownHost, format!("cannot compare `{left}` with itself"));
        return context
            .fail(finding.help("name two different hosts, or two releases of one, as in `HOST HOST@1.2.0`"));
    }

    let on_left = trace_specs(context, &mut project, left.clone());
    let on_right = trace_specs(context, &mut project, right.clone());
    let both_sides = on_left?.into_iter().zip(on_right?);
    let mut specs = Vec::new();
    for (spec, (on_left, on_right)) in project.specs.iter().zip(both_sides) {
        let fields = on_left.into_iter().zip(on_right).map(|(left, right)| ComparedField { left, right });
        specs.push(ComparedSpec { spec: spec.into(), fields: fields.collect() });
    }
    Some(HostComparison { left, right, specs })
}

/// Returns for each spec, in order, what becomes of its fields on one target.
///
/// The target is made the project's only host, so that it gets no spec through another host's files.
fn trace_specs(
    context: &mut Context,
    project: &mut Project,
    target: Target,
) -> Option<Vec<Vec<FieldExplanation>>> {
    use_only_host(context, project, target)?;
    let host = project.hosts.first()?;
    let mut findings = Vec::new();
    // Losses are accepted, since a refusal would hide what becomes of the spec's other fields.
    let artifacts = translate::translate_project(project, Refusals::Accept, &mut findings);

    let mut products = group_by_spec(&artifacts, &findings);
    let mut specs = Vec::new();
    for spec in &project.specs {
        let SpecProducts { artifacts, findings } = products.remove(spec.path.as_str()).unwrap_or_default();
        specs.push(explain::explain_spec(project, host, spec, &artifacts, &findings).fields);
    }
    Some(specs)
}

/// Sorts artifacts and findings by the path of their spec, so that no spec has to search all of them.
fn group_by_spec<'a>(
    artifacts: &'a [Artifact],
    findings: &'a [Finding],
) -> HashMap<&'a str, SpecProducts<'a>> {
    let mut products: HashMap<&str, SpecProducts> = HashMap::new();
    for artifact in artifacts {
        for spec in artifact.specs() {
            products.entry(spec.as_str()).or_default().artifacts.push(artifact);
        }
    }
    for finding in findings {
        if let Some(place) = &finding.place {
            products.entry(&place.file).or_default().findings.push(finding);
        }
    }
    products
}
