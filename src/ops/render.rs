//! Shows the files that one spec becomes, without writing them.

use indexmap::IndexSet;

use super::Context;
use super::lookup::{find_spec, points_into};
use crate::base::path::ProjectPath;
use crate::format::Source;
use crate::model::finding::{Code, Finding, Level};
use crate::model::{HostId, HostIds};
use crate::plan::merge_into_empty;
use crate::project::{self, Project};
use crate::spec::Spec;
use crate::translate::{self, ArtifactContent, LossPolicy, Refusals};
use crate::tree::Tree;

/// Which spec to render, and for which hosts.
pub(crate) struct RenderOptions {
    /// The path of a spec, its name, or `kind/name`.
    pub spec: String,
    /// The hosts to render for, whether or not they are configured. If empty, the configured hosts are used.
    pub targets: Vec<String>,
    pub refusals: Refusals,
}

/// What one spec becomes.
pub(crate) struct RenderOutcome {
    pub spec_path: ProjectPath,
    pub files: Vec<RenderedFile>,
}

/// One output, as it would be if the rendered spec were the project's only one.
pub(crate) struct RenderedFile {
    pub path: ProjectPath,
    pub hosts: HostIds,
    /// The text, in which credentials are not masked yet.
    pub text: String,
}

/// Translates one spec, and keeps only the findings about it and about broken tables.
pub(crate) fn render(context: &mut Context, options: &RenderOptions) -> Option<RenderOutcome> {
    let project = context.open_project_with_hosts(&options.targets)?.into_local_view();
    let spec = context.or_report(find_spec(&project, &context.directory, &options.spec))?;
    let findings = &mut context.findings;
    let chosen = project::resolve_host_names(&project.catalog, &options.targets, findings);
    let loss_policy = LossPolicy::new(&project, options.refusals);
    let artifacts = translate::translate_specs(&project, &[spec], &loss_policy, findings);
    findings.retain(|finding| is_relevant(finding, spec, &chosen));

    let mut files = Vec::new();
    for artifact in artifacts {
        // A table may write a file of its own accord, and a refused spec gives no new content.
        if !artifact.has_spec() || artifact.is_withheld {
            continue;
        }
        if artifact.hosts.iter().any(|host| is_chosen(&chosen, host)) {
            let text = content_text(&project, &artifact.content);
            files.push(RenderedFile { path: artifact.path, hosts: artifact.hosts, text });
        }
    }
    Some(RenderOutcome { spec_path: spec.path.clone(), files })
}

/// Returns whether a host is among the `chosen` ones. Choosing none means all.
fn is_chosen(chosen: &IndexSet<HostId>, host: &HostId) -> bool {
    chosen.is_empty() || chosen.contains(host)
}

fn is_relevant(finding: &Finding, spec: &Spec, chosen: &IndexSet<HostId>) -> bool {
    let is_broken_table = finding.level == Level::Error && finding.code == Code::InvalidTable;
    let is_for_chosen_host = finding.host.as_ref().is_none_or(|host| is_chosen(chosen, host));
    is_for_chosen_host && (is_broken_table || points_into(finding, spec))
}

/// Returns the text of an output. Entries are shown as a file that holds nothing else.
fn content_text(project: &Project, content: &ArtifactContent) -> String {
    match content {
        ArtifactContent::Text { .. } | ArtifactContent::Block { .. } => {
            content.text().unwrap_or_default().into_owned()
        }
        ArtifactContent::Entries { entries, format } => match format.print(&merge_into_empty(entries)) {
            Ok(text) => text,
            Err(why_unprintable) => why_unprintable,
        },
        ArtifactContent::Copy(original) => {
            read_text(&project.tree, original).unwrap_or_else(|| format!("(a copy of {original})"))
        }
    }
}

/// Returns the text of a file, or `None` if it is binary or cannot be read.
fn read_text(tree: &Tree, path: &ProjectPath) -> Option<String> {
    let file = tree.read(path).ok().flatten()?;
    let source = Source::decode(path, &file.bytes).ok()?;
    Some(source.text)
}
