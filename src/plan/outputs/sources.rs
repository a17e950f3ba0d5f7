//! Checks the files beside the specs that outputs are made from: scripts and overlays.

use std::collections::HashSet;

use crate::base::path::ProjectPath;
use crate::model::finding::{Code, Finding};
use crate::model::{Kind, Layer};
use crate::project::Project;
use crate::translate::{Artifact, ArtifactContent};

/// Keeps each of the team's outputs out of git if it is made from a private file. Where git tracks the output
/// already, that is an error.
pub(super) fn keep_private(project: &Project, artifacts: &mut [Artifact], findings: &mut Vec<Finding>) {
    let tree = &project.tree;
    for artifact in artifacts {
        let Some(source) = private_source(project, artifact) else { continue };
        // Whoever hides all of the specs shares just the outputs.
        if tree.is_ignored(&project.config.layout.path("")) {
            continue;
        }
        let message = format!("`{}` is made from `{source}`, which is private", artifact.path);
        let finding = if tree.is_untracked(&artifact.path) {
            Finding::warning(Code::Personal, message).effect("git is told to leave it out, so clones lack it")
        } else {
            Finding::error(Code::Personal, message).effect("git tracks it, and would share what is private")
        };
        findings.push(finding.at(&source).help("add this file to git, or use it only from your local specs"));
        artifact.is_private = true;
    }
}

/// Returns a private script or overlay from which an output is made. A skill's private files are no assets.
fn private_source(project: &Project, artifact: &Artifact) -> Option<ProjectPath> {
    let mut sources = Vec::new();
    for origin in &artifact.origins {
        let is_copy = matches!(artifact.content, ArtifactContent::Copy(_));
        if origin.spec.is_some() && !is_copy {
            continue;
        }
        let Some((_, route)) = origin.route(project) else { continue };
        match (&route.overlay, &artifact.content) {
            (Some(name), _) => sources.push(project.config.layout.path(&format!("overlays/{name}"))),
            (None, ArtifactContent::Copy(source)) if route.kind != Some(Kind::Skill) => {
                sources.push(source.clone())
            }
            _ => {}
        }
    }
    sources.into_iter().find(|source| project.tree.is_private(source))
}

/// Warns of each script that a hook runs and that has Windows line ends after its `#!` line.
pub(super) fn check_line_ends(project: &Project, artifacts: &[Artifact], findings: &mut Vec<Finding>) {
    let mut checked = HashSet::new();
    for artifact in artifacts {
        let ArtifactContent::Copy(source) = &artifact.content else { continue };
        let mut routes = artifact.origins.iter().filter_map(|origin| origin.route(project));
        if !routes.any(|(_, route)| route.kind == Some(Kind::Hook)) || !checked.insert(source) {
            continue;
        }
        let bytes = project.tree.bytes(source).unwrap_or_default();
        let first_line = bytes.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        let is_for_unix = first_line.starts_with(b"#!") || source.extension() == "sh";
        if is_for_unix && first_line.ends_with(b"\r\n") && !is_converted_for_windows(project, source) {
            let finding = Finding::warning(Code::Suspect, format!("`{source}` has Windows line ends"))
                .at(source)
                .effect("the hook fails on Linux and macOS")
                .help("save it with LF line ends, and keep them with `eol=lf` in `.gitattributes`");
            findings.push(finding);
        }
    }
}

/// Returns whether a file has Windows line ends only in this checkout on Windows, and not as git stores it.
/// Where git may not be asked, as in an editor, that is taken to be so.
fn is_converted_for_windows(project: &Project, path: &ProjectPath) -> bool {
    let git = project.tree.git().filter(|_| cfg!(windows));
    git.is_some_and(|git| git.converted_files(&[path]).map_or(true, |converted| converted.contains(path)))
}

/// Returns the outputs that hold something private, each with the files that it comes from.
pub(crate) fn personal_sources<'a>(
    project: &Project,
    artifacts: &'a [Artifact],
) -> Vec<(&'a ProjectPath, Vec<ProjectPath>)> {
    let view = project.with_local_layer();
    let local_specs = view.specs.iter().filter(|spec| spec.layer == Layer::Local);
    let local: HashSet<&ProjectPath> = local_specs.map(|spec| &spec.path).collect();
    let mut outputs = Vec::new();
    for artifact in artifacts.iter().filter(|artifact| artifact.is_private) {
        let specs = artifact.specs().filter(|spec| local.contains(spec)).cloned();
        let sources: Vec<ProjectPath> = specs.chain(private_source(view, artifact)).collect();
        if !sources.is_empty() {
            outputs.push((&artifact.path, sources));
        }
    }
    outputs
}
