//! Builds the managed block of `.gitignore`.
//!
//! The block names each output, and never a host's whole folder, so that git still sees what people
//! write beside the outputs.

use std::collections::BTreeSet;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use crate::base::path::ProjectPath;
use crate::config::{GitignoreSettings, LOCAL_FOLDER};
use crate::format::Format;
use crate::model::{HostIds, Kind, Layout};
use crate::project::Project;
use crate::table::{Destination, Host};
use crate::translate::{Artifact, ArtifactContent, ArtifactOrigin};
use crate::tree::git::ignore_pattern;

/// The legacy tool's working files, which its own block listed beside its outputs.
const LEGACY_STATE: [&str; 3] = [".command-lock", ".sync-state", "packs"];

/// Keeps the outputs out of git, if the config asks for that.
///
/// If the config names an ignore file, this adds the artifact for its block to the sorted `artifacts`.
/// Otherwise it marks the outputs as private, which puts them in git's `info/exclude`.
pub(super) fn ignore_outputs(project: &Project, artifacts: &mut Vec<Artifact>) {
    let Some(settings) = &project.config.gitignore else { return };
    let Some(file) = &settings.path else {
        for artifact in artifacts {
            if !is_committed(project, settings, artifact) {
                artifact.is_private = true;
            }
        }
        return;
    };
    let text = block_text(project, settings, file, artifacts);
    let mut hosts: HostIds = project.hosts.iter().map(|host| host.id.clone()).collect();
    hosts.sort();
    let block = Artifact {
        path: project.tree.resolve(file).unwrap_or_else(|_| file.clone()),
        hosts,
        origins: SmallVec::new(),
        is_private: false,
        is_withheld: false,
        executable: false,
        notices: ThinVec::new(),
        content: ArtifactContent::Block { text: text.into(), format: Format::Text },
    };
    if !project.config.is_unmanaged(file) {
        let position = artifacts.partition_point(|artifact| artifact.path < block.path);
        artifacts.insert(position, block);
    }
}

/// Returns the lines of the block in the ignore file at `file`.
fn block_text(
    project: &Project,
    settings: &GitignoreSettings,
    file: &ProjectPath,
    artifacts: &[Artifact],
) -> String {
    let ignored: Vec<&Artifact> =
        artifacts.iter().filter(|artifact| !is_committed(project, settings, artifact)).collect();
    // A skill's folder gets one line, however many assets it has.
    let skills = ignored.iter().filter(|artifact| is_main_file_of_folder(project, artifact));
    let skill_folders: BTreeSet<ProjectPath> = skills.map(|artifact| artifact.path.parent()).collect();
    let mut paths = always_ignored(project);
    for artifact in ignored {
        if !artifact.path.ancestors().any(|folder| skill_folders.contains(&folder)) {
            paths.insert(artifact.path.clone());
        }
    }

    let base_folder = file.parent();
    let mut text = String::new();
    for path in paths.union(&skill_folders) {
        // An ignore file has no say outside its own folder.
        let Some(relative) = path.strip_folder(&base_folder) else { continue };
        text.push_str(&ignore_pattern(relative));
        if skill_folders.contains(path) || path.name() == LOCAL_FOLDER {
            text.push('/');
        }
        text.push('\n');
    }
    for pattern in settings.allow.iter().flat_map(|patterns| patterns.lines()) {
        text.push_str(&format!("!{}\n", pattern.trim_start_matches('!')));
    }
    text
}

/// Returns the personal files and working files that the block lists whatever the outputs are.
fn always_ignored(project: &Project) -> BTreeSet<ProjectPath> {
    let layout = project.config.layout;
    let mut paths = BTreeSet::from([layout.path(LOCAL_FOLDER)]);
    if layout == Layout::Legacy {
        for name in LEGACY_STATE {
            paths.insert(layout.path(name));
        }
    }
    if let Ok(local_config) = ProjectPath::new(&project.config.file.as_str().replace(".y", ".local.y")) {
        paths.insert(local_config);
    }
    paths.extend(project.hosts.iter().flat_map(Host::local_files));
    paths
}

/// Returns whether `artifact` is the generated file of a route that writes a folder, as for a skill.
fn is_main_file_of_folder(project: &Project, artifact: &Artifact) -> bool {
    if !matches!(artifact.content, ArtifactContent::Text { .. }) {
        return false;
    }
    let mut routes = artifact.origins.iter().filter_map(|origin| origin.route(project));
    routes.any(|(_, route)| matches!(route.destination, Destination::Folder(_)))
}

/// Returns whether the config asks to commit `artifact`. A file that holds several kinds of spec is
/// committed if any of them is.
fn is_committed(project: &Project, settings: &GitignoreSettings, artifact: &Artifact) -> bool {
    for (host_name, kind) in &settings.commit {
        // A setting that names no host applies to all of them.
        let hosts = host_name.as_ref().map(|name| project.catalog.expand(name).unwrap_or_default());
        for origin in &artifact.origins {
            let is_for_host = hosts.as_ref().is_none_or(|hosts| hosts.contains(&origin.host));
            if is_for_host && writes_kind(project, artifact, origin, *kind) {
                return true;
            }
        }
    }
    false
}

/// Returns whether the part that `origin` adds to `artifact` counts as being of this `kind`. For a
/// route that has no kind, the format of the file decides.
fn writes_kind(project: &Project, artifact: &Artifact, origin: &ArtifactOrigin, kind: Kind) -> bool {
    match origin.route(project).and_then(|(_, route)| route.kind) {
        Some(route_kind) => route_kind == kind,
        None if Format::from_path(&artifact.path) == Format::Markdown => kind == Kind::Instructions,
        None => matches!(kind, Kind::Settings | Kind::Hook),
    }
}
