//! Lays the user's personal outputs over the team's, wherever git would not commit the difference.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use crate::base::path::ProjectPath;
use crate::format::{Format, block};
use crate::model::finding::{Code, Fallible, Finding, OrReport};
use crate::plan::Ledger;
use crate::project::Project;
use crate::table::Host;
use crate::translate::{self, Artifact, ArtifactContent, LossPolicy};
use crate::tree::{Exclusions, IgnoreRules, Tree};

/// Tells which paths belong to the team, so that nothing personal is written to them.
struct TeamPaths<'a> {
    tree: &'a Tree,
    /// The files that git tracks.
    tracked: HashSet<ProjectPath>,
    /// Git's ignore rules, as they will be after this sync.
    ignored: Mutex<IgnoreRules<'a>>,
    /// The team's outputs that are meant to be committed.
    committed_outputs: HashSet<ProjectPath>,
    /// The paths at which an existing file is no sign that the team uses the path.
    known_files: HashSet<ProjectPath>,
}

impl<'a> TeamPaths<'a> {
    fn new(project: &'a Project, team_artifacts: &[Artifact]) -> Fallible<Self> {
        let tree = &project.tree;
        let git = tree.git();
        let ignored = planned_ignore_rules(project, team_artifacts)?;

        let mut known_files: HashSet<ProjectPath> =
            project.hosts.iter().flat_map(Host::local_files).collect();
        known_files.extend(Ledger::load(tree, &mut Vec::new())?.paths().cloned());
        let mut tracked = HashSet::new();
        if let Some(git) = git {
            known_files.extend(Exclusions::read(&git).paths);
            tracked = git.tracked_files()?;
        }
        let mut committed_outputs = HashSet::new();
        for artifact in team_artifacts {
            if artifact.is_private {
                known_files.insert(artifact.path.clone());
            } else {
                committed_outputs.insert(artifact.path.clone());
            }
        }
        Ok(Self { tree, tracked, ignored: Mutex::new(ignored), committed_outputs, known_files })
    }

    /// Returns whether `path` belongs to the team. A path that nobody else uses does not, even if git
    /// does not ignore it yet, because sync then adds it to git's `info/exclude`.
    fn contains(&self, path: &ProjectPath) -> bool {
        let path = &self.tree.resolve(path).unwrap_or_else(|_| path.clone());
        let Ok(mut ignored) = self.ignored.lock() else {
            return true;
        };
        if self.tracked.contains(path) {
            return true;
        }
        if ignored.ignores_file(path) || self.tree.is_ignored(path) {
            return false;
        }
        ignored.is_whitelisted(path)
            || self.committed_outputs.contains(path)
            || (self.tree.exists(path) && !self.known_files.contains(path))
    }
}

/// Returns git's ignore rules as they will be once the managed block of `.gitignore` is written.
fn planned_ignore_rules<'a>(project: &'a Project, team_artifacts: &[Artifact]) -> Fallible<IgnoreRules<'a>> {
    let ignored = IgnoreRules::new(&project.tree);
    let ignore_file = project.config.gitignore.as_ref().and_then(|settings| settings.path.as_ref());
    let artifact = team_artifacts.iter().find(|artifact| Some(&artifact.path) == ignore_file);
    let Some(Artifact { path, content: ArtifactContent::Block { text, .. }, .. }) = artifact else {
        return Ok(ignored);
    };
    let planned_text = match project.tree.source(path)? {
        Some(source) => block::split(&source)?.with_block(Some(text), Format::Text),
        None => text.to_string(),
    };
    Ok(ignored.assuming(path, &planned_text))
}

/// Translates `project`, which has the local layer applied, and returns its artifacts joined with
/// the team's, sorted by path.
pub(super) fn overlay(
    project: &Project,
    team_artifacts: Vec<Artifact>,
    loss_policy: &LossPolicy,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    let Some(team_paths) = TeamPaths::new(project, &team_artifacts).or_report(findings) else {
        return team_artifacts;
    };
    let specs: Vec<_> = project.specs.iter().collect();
    let personal_artifacts = translate::translate_local_specs(
        project,
        &specs,
        loss_policy,
        &|path| team_paths.contains(path),
        findings,
    );
    let mut team_by_path: BTreeMap<ProjectPath, Artifact> =
        team_artifacts.into_iter().map(|artifact| (artifact.path.clone(), artifact)).collect();

    let mut artifacts = Vec::new();
    for personal in personal_artifacts {
        let team = team_by_path.remove(&personal.path);
        artifacts.extend(choose_version(&team_paths, personal, team, findings));
    }
    // Keep writing committed outputs even if the local config turns their host off, so that the
    // team's copy stays current.
    artifacts.extend(team_by_path.into_values().filter(|artifact| team_paths.contains(&artifact.path)));
    artifacts.sort_by(|a, b| a.path.cmp(&b.path));
    artifacts
}

/// Returns the artifact to write at one path: the personal one, the team's, or none.
fn choose_version(
    team_paths: &TeamPaths,
    personal: Artifact,
    team: Option<Artifact>,
    findings: &mut Vec<Finding>,
) -> Option<Artifact> {
    if !team_paths.contains(&personal.path) {
        return Some(Artifact { is_private: true, ..personal });
    }
    match team {
        Some(team) if is_same_content(&team.content, &personal.content) => Some(team),
        Some(team) if only_omits_lines(&team, &personal) => {
            let is_tracked = team_paths.tracked.contains(&personal.path);
            Some(if is_tracked { team } else { personal })
        }
        team => {
            let warning =
                Finding::warning(Code::Personal, "your local config would change a file that git commits")
                    .at(&personal.path)
                    .effect("your local config is not applied to that file")
                    .help("have git ignore the file, or make the change in the shared config");
            findings.push(warning);
            team
        }
    }
}

/// Returns whether two contents are equal, whichever hosts their entries are for.
fn is_same_content(a: &ArtifactContent, b: &ArtifactContent) -> bool {
    match (a, b) {
        (ArtifactContent::Entries { entries: a, .. }, ArtifactContent::Entries { entries: b, .. }) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.keys == b.keys && a.value == b.value)
        }
        _ => a == b,
    }
}

/// Returns whether the file comes from no spec, and the personal version has no line that the team's
/// lacks. Such a version gives nothing personal away.
fn only_omits_lines(team: &Artifact, personal: &Artifact) -> bool {
    let (Some(team_text), Some(personal_text)) = (whole_file_text(team), whole_file_text(personal)) else {
        return false;
    };
    !team.has_spec() && personal_text.lines().all(|line| team_text.lines().any(|other| other == line))
}

/// Returns the text of an artifact that is a whole text file.
fn whole_file_text(artifact: &Artifact) -> Option<Cow<'_, str>> {
    match &artifact.content {
        ArtifactContent::Text { text, .. } => Some(text.to_text()),
        _ => None,
    }
}
