//! Says what becomes of each field of a spec on each host, or recognises a finding's code.

use indexmap::IndexSet;
use serde::Serialize;
use strum::IntoEnumIterator;

use super::Context;
use super::lookup::{SpecSummary, find_spec, points_into};
use crate::base::path::ProjectPath;
use crate::base::suggest;
use crate::model::finding::{Code, Finding};
use crate::model::{HostId, Layer};
use crate::plan::outputs;
use crate::project::{self, Project};
use crate::spec::Spec;
use crate::translate::explain::{self, FieldExplanation};
use crate::translate::{self, Artifact, LossPolicy, Refusals};

/// What to explain.
pub(crate) struct ExplainOptions {
    /// The path of a spec, its name or `kind/name`, or else the code of a finding.
    pub subject: String,
    /// The hosts to explain for, whether or not they are configured. If empty, the configured hosts are used.
    pub targets: Vec<String>,
}

/// What the subject turned out to be.
pub(crate) enum Explanation {
    Spec(ExplainedSpec),
    Code(Code),
}

/// What becomes of one spec on each host.
pub(crate) struct ExplainedSpec {
    pub spec: SpecSummary,
    pub hosts: Vec<HostExplanation>,
}

/// What becomes of one spec on one host.
#[derive(Serialize)]
pub(crate) struct HostExplanation {
    pub host: HostId,
    /// The outputs that the spec goes into.
    pub paths: IndexSet<ProjectPath>,
    pub fields: Vec<FieldExplanation>,
}

/// Explains a spec or, if no spec has that name, a code. A code needs no project.
///
/// If there is a result, the findings are dropped, since it says all that is asked for.
pub(crate) fn explain(context: &mut Context, options: &ExplainOptions) -> Option<Explanation> {
    if let Some(shared) = context.open_project_with_hosts(&options.targets)
        && let Some(spec) =
            context.or_report(find_spec(shared.with_local_layer(), &context.directory, &options.subject))
    {
        context.findings.clear();
        return Some(Explanation::Spec(explain_spec(&shared, spec, &options.targets)));
    }
    if let Some(code) = Code::iter().find(|code| code.to_string() == options.subject) {
        context.findings.clear();
        return Some(Explanation::Code(code));
    }
    context.keep_only_errors();
    if let Some(last_error) = context.findings.last_mut() {
        suggest_code(last_error, &options.subject);
    }
    None
}

/// Replaces the help of an error if `subject` looks like a misspelt code.
fn suggest_code(error: &mut Finding, subject: &str) {
    let codes: Vec<String> = Code::iter().map(|code| code.to_string()).collect();
    if let Some(nearest) = suggest::nearest(subject, codes.iter().map(String::as_str)) {
        error.help = Some(format!("did you mean the code `{nearest}`?").into());
    }
}

/// Explains a spec of the project, for the hosts in `targets` or else for all of its own.
pub(super) fn explain_spec(shared: &Project, spec: &Spec, targets: &[String]) -> ExplainedSpec {
    let project = shared.with_local_layer();
    let mut findings = Vec::new();
    let artifacts = match spec.layer {
        // Where a local spec may go depends on all the other outputs.
        Layer::Local => outputs::build_artifacts(shared, Refusals::Enforce, &mut findings),
        Layer::Builtin | Layer::Pack | Layer::Project => translate::translate_specs(
            project,
            &[spec],
            &LossPolicy::new(project, Refusals::Enforce),
            &mut findings,
        ),
    };
    let artifacts: Vec<&Artifact> = artifacts.iter().collect();
    let findings: Vec<&Finding> = findings.iter().filter(|finding| points_into(finding, spec)).collect();

    let chosen = project::resolve_host_names(&project.catalog, targets, &mut Vec::new());
    let mut hosts = Vec::new();
    for host in &project.hosts {
        if chosen.is_empty() || chosen.contains(&host.id) {
            let traced = explain::explain_spec(project, host, spec, &artifacts, &findings);
            hosts.push(HostExplanation { host: host.id.clone(), paths: traced.paths, fields: traced.fields });
        }
    }
    ExplainedSpec { spec: spec.into(), hosts }
}
