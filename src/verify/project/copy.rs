//! Builds the project as one host gets to see it: the generated files as they are on disk, with stand-ins.

use std::collections::{HashMap, HashSet};

use super::{ProjectCommands, ProjectVerifier, disarm, stand_ins};
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::format::{Format, Source};
use crate::launch::mock::join_strings;
use crate::model::Kind;
use crate::model::finding::Finding;
use crate::plan::merge_into_empty;
use crate::project::Project;
use crate::translate::{Artifact, ArtifactContent, ArtifactEntry};
use crate::tree::Tree;
use crate::verify::status::CheckStatus;
use crate::verify::trial::{TrialFile, TrialFiles};

/// The files in which a host is run, with what was learnt while copying them.
#[derive(Default)]
pub(super) struct ProjectCopy {
    pub files: TrialFiles,
    /// The statuses that are clear without a run, such as that of a missing file, by the spec's path.
    pub known_statuses: HashMap<ProjectPath, CheckStatus>,
    pub specs_with_stand_in: HashSet<ProjectPath>,
    /// The text of each document as it is on disk, by the document's path.
    pub document_texts: HashMap<ProjectPath, String>,
}

impl ProjectCopy {
    pub(super) fn build(verifier: &ProjectVerifier) -> Self {
        let project = verifier.project;
        let mut copy = Self::default();
        let project_files = project.tree.walk();
        if verifier.commands == ProjectCommands::Run {
            // The project's commands may need any of its files.
            let artifact_paths = verifier.artifacts.iter().map(|artifact| &artifact.path);
            for path in project_files.iter().chain(artifact_paths) {
                copy.add_unchanged(&project.tree, path);
            }
        }
        let stand_ins = stand_ins::artifacts(project, verifier.host, verifier.commands);
        for artifact in verifier.artifacts {
            let stand_in = stand_ins.iter().find(|other| other.path == artifact.path);
            if let Err(status) = copy.add_artifact(verifier, artifact, stand_in) {
                for spec in artifact.specs().filter(|spec| verifier.host_relies_on(artifact, spec)) {
                    copy.known_statuses.entry(spec.clone()).or_insert_with(|| status.clone());
                }
            }
        }
        // Artifacts are written where links lead, and a host may know only the link.
        for path in output_paths_and_parents(project).iter().chain(&project_files) {
            copy.add_link(&project.tree, path);
        }
        copy
    }

    fn add_unchanged(&mut self, tree: &Tree, path: &ProjectPath) {
        if tree.is_file(path)
            && let Ok(real_path) = tree.resolve(path)
        {
            let original = tree.absolute(&real_path);
            self.files.insert(real_path, TrialFile::CopyOf(original));
        }
    }

    /// Adds the file of an artifact. The error is the status of its specs, if the file cannot be used.
    ///
    /// `stand_in` is the artifact that the stand-ins have at the same path.
    fn add_artifact(
        &mut self,
        verifier: &ProjectVerifier,
        artifact: &Artifact,
        stand_in: Option<&Artifact>,
    ) -> Result<(), CheckStatus> {
        let path = &artifact.path;
        if !verifier.project.tree.is_file(path) {
            return Err(CheckStatus::Refuted(format!("`{path}` is missing; run `hostmap sync`")));
        }
        // A stand-in takes the place of a program, and must not hide that the real one is stale or cannot start.
        if let ArtifactContent::Text { text, .. } = &artifact.content
            && artifact.executable
        {
            let tree = &verifier.project.tree;
            let is_current = tree.bytes(path).is_some_and(|bytes| text.has_same_meaning(path, &bytes));
            if !is_current || (cfg!(unix) && !tree.is_executable(path)) {
                return Err(out_of_date(path));
            }
        }
        let bytes = match (&artifact.content, stand_in) {
            (ArtifactContent::Entries { entries, format }, _) => {
                let stand_in_entries = match stand_in.map(|stand_in| &stand_in.content) {
                    Some(ArtifactContent::Entries { entries, .. }) => entries.as_slice(),
                    _ => &[],
                };
                self.copy_settings(verifier, artifact, *format, entries, stand_in_entries)?
            }
            (_, Some(stand_in @ Artifact { content: ArtifactContent::Text { text, .. }, .. })) => {
                self.specs_with_stand_in.extend(stand_in.specs().cloned());
                text.to_string().into_bytes()
            }
            (ArtifactContent::Text { .. } | ArtifactContent::Block { .. }, _)
                if verifier.is_document(artifact) =>
            {
                self.copy_document(verifier, path)?
            }
            _ => return Ok(()),
        };
        self.files.insert(path.clone(), TrialFile::Bytes(bytes));
        Ok(())
    }

    /// Returns the bytes of a document, which is disarmed unless the project's commands may run.
    fn copy_document(
        &mut self,
        verifier: &ProjectVerifier,
        path: &ProjectPath,
    ) -> Result<Vec<u8>, CheckStatus> {
        let source = read_source(&verifier.project.tree, path)?;
        let format = Format::from_path(path);
        self.document_texts.insert(path.clone(), unescaped_text(format, &source));
        if verifier.commands == ProjectCommands::Run {
            return Ok(source.encoding.encode(&source.text));
        }
        match verifier.runtime().disarm.harmless_document(format, &source) {
            Some(text) => Ok(source.encoding.encode(&text)),
            None => {
                Err(CheckStatus::Unchecked(format!("`{path}` may start a program; use `--run-commands`")))
            }
        }
    }

    /// Returns the bytes of a settings file, with a stand-in for each of our hooks and servers that it holds.
    fn copy_settings(
        &mut self,
        verifier: &ProjectVerifier,
        artifact: &Artifact,
        format: Format,
        real_entries: &[ArtifactEntry],
        stand_in_entries: &[ArtifactEntry],
    ) -> Result<Vec<u8>, CheckStatus> {
        let source = read_source(&verifier.project.tree, &artifact.path)?;
        let on_disk = format.parse(&source).map_err(|error| does_not_parse(&error))?;
        let stale_specs: Vec<&ProjectPath> = real_entries
            .iter()
            .filter(|entry| !entry.is_withheld && !has_entry(&on_disk, entry))
            .filter_map(|entry| entry.spec.as_ref())
            .collect();
        for &spec in &stale_specs {
            if verifier.host_relies_on(artifact, spec) {
                self.known_statuses.entry(spec.clone()).or_insert_with(|| out_of_date(&artifact.path));
            }
        }
        let mut keys = match verifier.commands {
            ProjectCommands::Run => on_disk.clone(),
            ProjectCommands::Withheld => verifier.runtime().disarm.harmless_settings(&on_disk),
        };
        let mut stand_ins = stand_in_entries.to_vec();
        stand_ins.retain(|entry| entry.spec.as_ref().is_none_or(|spec| !stale_specs.contains(&spec)));
        self.insert_stand_ins(verifier, &stand_ins, &mut keys);
        let text = disarm::rewrite(format, &source.text, &on_disk, &keys);
        let text =
            text.ok_or_else(|| CheckStatus::Refuted(format!("`{}` cannot be copied", artifact.path)))?;
        Ok(source.encoding.encode(&text))
    }

    /// Sets the entries of the stand-ins in the keys of a settings file, replacing what is there.
    fn insert_stand_ins(&mut self, verifier: &ProjectVerifier, stand_ins: &[ArtifactEntry], keys: &mut Map) {
        let merged = merge_into_empty(stand_ins);
        for entry in stand_ins {
            self.specs_with_stand_in.extend(entry.spec.clone());
            let guards_path =
                entry.spec.as_ref().is_some_and(|spec| verifier.kind_of(spec) == Some(Kind::Settings));
            // A rule that guards a path is among the safe settings, in a list or an order that must stay.
            if guards_path && has_entry(keys, entry) {
                continue;
            }
            value::set(keys, &entry.keys, value::get(&merged, &entry.keys).cloned().unwrap_or_default());
        }
    }

    /// Adds the symbolic link at `path`, if there is one and it leads to something in the copy.
    fn add_link(&mut self, tree: &Tree, path: &ProjectPath) {
        if !tree.absolute(path).is_symlink() {
            return;
        }
        let Ok(link) = tree.resolve(&path.parent()).and_then(|folder| folder.join(path.name())) else {
            return;
        };
        let Ok(target) = tree.resolve(path) else { return };
        if self.files.keys().any(|file| file.strip_folder(&target).is_some()) {
            self.files.insert(link, TrialFile::LinkTo(target));
        }
    }
}

/// Returns the status of a spec whose file has not been synced since the spec changed.
pub(super) fn out_of_date(path: &ProjectPath) -> CheckStatus {
    CheckStatus::Refuted(format!("`{path}` does not hold the spec as it is now; run `hostmap sync`"))
}

fn does_not_parse(error: &Finding) -> CheckStatus {
    CheckStatus::Refuted(format!("{}, at line {}", error.message, error.span().map_or(1, |span| span.line)))
}

fn read_source(tree: &Tree, path: &ProjectPath) -> Result<Source, CheckStatus> {
    let source = tree.source(path).map_err(|error| CheckStatus::Refuted(error.message.to_string()))?;
    Ok(source.unwrap_or_else(|| Source::new(path.as_str(), "")))
}

/// Returns the strings in a data file, or the whole text of any other file.
fn unescaped_text(format: Format, source: &Source) -> String {
    if matches!(format, Format::Toml | Format::Yaml | Format::Json)
        && let Ok(keys) = format.parse(source)
    {
        return join_strings(&keys.into());
    }
    source.text.clone()
}

/// Returns each path under every host's `outputs`, followed by the folders above it.
fn output_paths_and_parents(project: &Project) -> Vec<ProjectPath> {
    let mut paths = Vec::new();
    for output in project.hosts.iter().filter_map(|host| host.outputs.as_object()).flat_map(Map::values) {
        let Some(path) = output.as_str().and_then(|path| ProjectPath::new(path).ok()) else { continue };
        let parents = path.ancestors();
        paths.push(path);
        paths.extend(parents);
    }
    paths
}

/// Returns whether the keys of a file hold an entry, or for an item of a list, whether its list does.
fn has_entry(keys: &Map, entry: &ArtifactEntry) -> bool {
    let Some(found) = value::get(keys, &entry.keys) else { return false };
    if entry.list.is_some() {
        value::items(found).iter().any(|item| covers(item, &entry.value))
    } else {
        covers(found, &entry.value)
    }
}

/// Returns whether `whole` holds all of `part`. The user may have added keys and items.
fn covers(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => {
            part.iter().all(|(key, part)| whole.get(key).is_some_and(|whole| covers(whole, part)))
        }
        (Value::Array(whole), Value::Array(part)) => {
            part.iter().all(|part| whole.iter().any(|whole| covers(whole, part)))
        }
        _ => value::means_the_same(whole, part),
    }
}
