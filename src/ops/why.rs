//! Names the specs, and the routes and rows of tables, that a generated file is made from.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::Context;
use super::lookup::SpecSummary;
use super::survey::{OutputStatus, Survey};
use crate::base::path::ProjectPath;
use crate::base::suggest;
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::{HostId, HostIds};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::Route;
use crate::translate::{Artifact, ArtifactContent, ArtifactOrigin, explain};

/// Which file to ask about.
pub(crate) struct WhyOptions {
    /// The path of an output, from the working directory or else from the project's root.
    pub file: PathBuf,
}

/// Where one output comes from.
pub(crate) struct Provenance {
    pub path: ProjectPath,
    pub hosts: HostIds,
    pub status: OutputStatus,
    pub generated_part: GeneratedPart,
    pub specs: Vec<SpecSummary>,
    /// The file that the output is a copy of, if it is one.
    pub copy_of: Option<ProjectPath>,
    /// The project's config, which is all that stands behind an output with no spec and no original.
    pub config_file: ProjectPath,
    pub routes: Vec<UsedRoute>,
}

/// How much of a file hostmap writes.
#[derive(Clone, Copy)]
pub(crate) enum GeneratedPart {
    WholeFile,
    /// The text between two markers.
    Block,
    /// Some entries of a structured file.
    Entries,
}

/// One route of one table, as it ran for the file.
#[derive(Serialize)]
pub(crate) struct UsedRoute {
    pub host: HostId,
    /// The name of the route.
    pub route: String,
    /// The name of the route's case that applied, if one did.
    pub case: Option<String>,
    /// The file and the line at which the route is defined.
    #[serde(rename = "table")]
    pub location: String,
    /// Each native key, and the fields of the file's specs that it reads.
    pub rows: IndexMap<String, Vec<String>>,
}

/// Traces an output back to its sources, and writes nothing. The findings about the specs are dropped.
pub(crate) fn why(context: &mut Context, options: &WhyOptions) -> Option<Provenance> {
    let shared = context.open_project()?;
    let survey = Survey::build(&shared, &mut context.findings)?;
    context.findings.clear();
    let project = shared.with_local_layer();
    let artifact = context.or_report(find_artifact(project, &survey, &context.directory, &options.file))?;

    let specs = specs_behind(project, artifact);
    let copy_of = match &artifact.content {
        ArtifactContent::Copy(original) => Some(original.clone()),
        _ => None,
    };
    // A copy holds no field of its spec.
    let specs_read: &[&Spec] = if copy_of.is_some() { &[] } else { &specs };
    Some(Provenance {
        path: artifact.path.clone(),
        hosts: artifact.hosts.clone(),
        status: survey.drift().get(&artifact.path).copied().unwrap_or(OutputStatus::Current),
        generated_part: generated_part(&artifact.content),
        routes: used_routes(project, artifact, specs_read),
        specs: specs.into_iter().map(SpecSummary::from).collect(),
        copy_of,
        config_file: project.config.file.clone(),
    })
}

fn generated_part(content: &ArtifactContent) -> GeneratedPart {
    match content {
        ArtifactContent::Text { .. } | ArtifactContent::Copy(_) => GeneratedPart::WholeFile,
        ArtifactContent::Block { .. } => GeneratedPart::Block,
        ArtifactContent::Entries { .. } => GeneratedPart::Entries,
    }
}

/// Returns the specs that an artifact is made from, with the shared specs that local ones change.
fn specs_behind<'a>(project: &'a Project, artifact: &Artifact) -> Vec<&'a Spec> {
    let mut specs = Vec::new();
    for spec in &project.specs {
        specs.push(spec);
        specs.extend(spec.parent.as_deref());
    }
    specs.retain(|spec| artifact.is_from(&spec.path));
    specs
}

/// Returns each route and case that had a part in an artifact once, however many specs went through it.
fn used_routes(project: &Project, artifact: &Artifact, specs: &[&Spec]) -> Vec<UsedRoute> {
    let origins: IndexSet<ArtifactOrigin> =
        artifact.origins.iter().map(|origin| ArtifactOrigin { spec: None, ..origin.clone() }).collect();
    origins.iter().filter_map(|origin| used_route(project, origin, specs)).collect()
}

fn used_route(project: &Project, origin: &ArtifactOrigin, specs: &[&Spec]) -> Option<UsedRoute> {
    let (name, route) = origin.route(project)?;
    let place = project.catalog.locate(&origin.host, &["routes".to_owned(), name.clone()]);
    let line = place.span.map_or(1, |span| span.line);

    let mut rows = IndexMap::new();
    for (key, row) in explain::rows_by_native_key(origin, route) {
        let fields: IndexSet<&str> =
            explain::fields_read_by(&key, row).filter(|field| is_set_in_any(specs, route, field)).collect();
        if !fields.is_empty() {
            rows.insert(key.clone(), fields.into_iter().map(str::to_owned).collect());
        }
    }
    Some(UsedRoute {
        host: origin.host.clone(),
        route: name.clone(),
        case: origin.case(route).map(|(name, _)| name.clone()),
        location: format!("{}:{line}", place.file),
        rows,
    })
}

/// Returns whether a spec of the route's kind has a field. Every spec has a name, if only that of its file.
fn is_set_in_any(specs: &[&Spec], route: &Route, field: &str) -> bool {
    specs
        .iter()
        .any(|spec| Some(spec.kind) == route.kind && (field == "name" || spec.fields.contains_key(field)))
}

/// Returns the artifact at `file`, which is tried from the working `directory` and then from the project's root.
fn find_artifact<'a>(
    project: &Project,
    survey: &'a Survey,
    directory: &Path,
    file: &Path,
) -> Fallible<&'a Artifact> {
    let tree = &project.tree;
    let from_directory = tree.locate(&directory.join(file)).ok();
    let from_root = file.to_str().and_then(|text| ProjectPath::new(text).ok());
    let candidates: Vec<ProjectPath> =
        from_directory.iter().chain(&from_root).filter_map(|path| tree.resolve(path).ok()).collect();
    for path in &candidates {
        let absolute = tree.absolute(path);
        for artifact in &survey.artifacts {
            if artifact.path == *path || tree.absolute(&artifact.path) == absolute {
                return Ok(artifact);
            }
        }
    }

    let help = candidates.first().and_then(|path| help_for_other_file(project, survey, path));
    let message = format!("hostmap does not generate `{}`", file.display());
    let finding = Finding::error(Code::UnknownReference, message);
    Err(finding.help(help.unwrap_or_else(|| "check the path".to_owned())).into())
}

/// Says what a path that is no output is instead, or which output it resembles.
fn help_for_other_file(project: &Project, survey: &Survey, path: &ProjectPath) -> Option<String> {
    let help = if !survey.ledger.claims_on(path).is_empty() {
        "an earlier sync wrote it, and the next `hostmap sync` removes what it wrote".to_owned()
    } else if project.config.is_input(path) {
        format!("for a spec, use `hostmap explain {path}`")
    } else if project.config.is_unmanaged(path) {
        "the config lists it under `sync.unmanaged`, so hostmap leaves it alone".to_owned()
    } else if project.tree.is_file(path) {
        "if it is a host's own file, `hostmap import HOST` turns it into a spec".to_owned()
    } else {
        let outputs = survey.artifacts.iter().map(|artifact| artifact.path.as_str());
        format!("did you mean `{}`?", suggest::nearest(path.as_str(), outputs)?)
    };
    Some(help)
}
