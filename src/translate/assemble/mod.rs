//! Joins the pieces that reach one path into one artifact.

mod authors_keys;
mod authors_layout;
mod builder;
mod clashes;
mod entries;
mod file;
mod sections;

use std::sync::Arc;

use rayon::prelude::*;

use self::builder::ArtifactBuilder;
use super::artifact::{Artifact, ArtifactContent};
use super::limits::{self, LimitUsage};
use super::piece::{Piece, PieceContent, PieceOwner};
use super::text::KnownTexts;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map};
use crate::model::HostId;
use crate::model::finding::{Fallible, Finding, OrReport, Reason};
use crate::project::Project;
use crate::table::Destination;

/// With how many others a section's values are compared. A spec may have a section for each of thousands of rules.
const COMPARED_VALUES: usize = 4;

/// When to build a file that is named after its spec, such as `agents/<name>.md`.
///
/// In general a file can be built only once every spec has been translated, because any of them might add
/// a piece to it. But a file with a spec's name in its path nearly always belongs to that spec alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BuildTiming {
    /// Build it as soon as its spec has been translated, and drop its pieces, which saves time and memory.
    /// This is a guess. If another spec leads to the same file after all, [`assemble`] returns `None`.
    WithEachSpec,
    /// Build it once the pieces of all specs are known. This is always right.
    AfterAllSpecs,
}

/// The artifacts of a translation, in order of path, and its findings.
pub(super) struct Translation {
    pub artifacts: Vec<Artifact>,
    pub findings: Vec<Finding>,
}

/// The output of some specs: the files that have been built already, and the pieces of the others.
#[derive(Default)]
pub(super) struct PieceBatch<'a> {
    built: BuiltFiles<'a>,
    waiting: Vec<Piece<'a>>,
}

/// All that is kept of the pieces at some paths once their files have been built.
#[derive(Default)]
struct BuiltFiles<'a> {
    /// Each path with the owner of its first piece, which a finding about a clash of paths names.
    owners: Vec<(ProjectPath, PieceOwner<'a>)>,
    /// A path has no artifact if building it failed, or if there is nothing to write.
    artifacts: Vec<Artifact>,
    /// Each usage, with the path of the file that was measured.
    limit_usages: Vec<(ProjectPath, LimitUsage<'a>)>,
    /// Each finding, with the path of the file that was being built.
    findings: Vec<(ProjectPath, Finding)>,
}

/// A piece, with the path that it leads to once links are resolved.
#[derive(Clone, Copy)]
struct PlacedPiece<'r, 'a> {
    path: &'r ProjectPath,
    piece: &'r Piece<'a>,
}

impl<'a> PieceBatch<'a> {
    /// Adds all the pieces of one spec, and builds those of its files that `timing` allows.
    pub(super) fn add_spec(
        &mut self,
        project: &Project,
        pieces: impl Iterator<Item = Piece<'a>>,
        timing: BuildTiming,
    ) {
        let mut ready = Vec::with_capacity(8);
        let mut known_values = Vec::new();
        for mut piece in pieces {
            if project.config.is_unmanaged(&piece.path) {
                continue;
            }
            if let PieceContent::Section { template_values } = &mut piece.content {
                share_values(template_values, &mut known_values);
            }
            // A piece whose path is not allowed waits too, and `assemble` reports it.
            if timing == BuildTiming::WithEachSpec
                && is_named_after_spec(&piece)
                && let Ok(path) = resolve_output_path(project, &piece)
            {
                ready.push((path, piece));
            } else {
                self.waiting.push(piece);
            }
        }
        let placed = sort_by_path(ready.iter().map(|(path, piece)| PlacedPiece { path, piece }));
        let earlier_count = self.built.artifacts.len();
        for group in group_by_path(&placed) {
            self.built.build(project, group);
        }
        let mut known_texts = KnownTexts::default();
        for artifact in &mut self.built.artifacts[earlier_count..] {
            if let ArtifactContent::Text { text, .. } = &mut artifact.content {
                known_texts.share(text);
            }
        }
    }

    /// Adds the output of the specs that follow.
    pub(super) fn append(&mut self, mut other: Self) {
        self.built.append(other.built);
        self.waiting.append(&mut other.waiting);
    }

    /// Withholds the `allow` rules for these hosts. They must not be written without the `deny` rules that
    /// limit them, which were refused. No permission rule is built early, so all of them are still waiting.
    pub(super) fn withhold_allow_rules(&mut self, hosts: &[&HostId]) {
        for piece in &mut self.waiting {
            if piece.is_allow_rule() && hosts.contains(&&piece.host.id) {
                piece.is_withheld = true;
            }
        }
    }
}

/// Replaces `values` with identical ones that are `known` already, or else makes them known.
fn share_values(values: &mut Arc<Map>, known: &mut Vec<Arc<Map>>) {
    match known.iter().rev().take(COMPARED_VALUES).find(|other| value::identical_maps(other, values)) {
        Some(other) => *values = Arc::clone(other),
        None => known.push(Arc::clone(values)),
    }
}

/// Returns whether a piece is a whole file with its spec's name in the path.
fn is_named_after_spec(piece: &Piece) -> bool {
    let is_whole_file = match piece.content {
        PieceContent::Document { .. } => {
            matches!(piece.route.destination, Destination::File(_) | Destination::Folder(_))
        }
        PieceContent::Copy(_) => matches!(piece.route.destination, Destination::Folder(_)),
        PieceContent::Section { .. } | PieceContent::Include { .. } | PieceContent::Entry(_) => false,
    };
    is_whole_file
        && piece.spec.is_some()
        && piece.effect.is_none()
        && piece.route.destination.path().slots().any(|slot| slot == "name")
}

/// Sorts pieces by path. Those at one path keep their order.
fn sort_by_path<'r, 'a>(pieces: impl Iterator<Item = PlacedPiece<'r, 'a>>) -> Vec<PlacedPiece<'r, 'a>> {
    let mut sorted: Vec<PlacedPiece> = pieces.collect();
    sorted.sort_by_key(|placed| placed.path);
    sorted
}

fn group_by_path<'s, 'r, 'a>(
    sorted: &'s [PlacedPiece<'r, 'a>],
) -> impl Iterator<Item = &'s [PlacedPiece<'r, 'a>]> {
    sorted.chunk_by(|a, b| a.path == b.path)
}

impl<'a> BuiltFiles<'a> {
    /// Builds one file from all the pieces at its path.
    fn build(&mut self, project: &Project, group: &[PlacedPiece<'_, 'a>]) {
        let Some(first) = group.first() else { return };
        self.owners.push((first.path.clone(), first.piece.owner()));
        let pieces: Vec<&Piece> = group.iter().map(|placed| placed.piece).collect();
        let mut findings = Vec::new();
        let result = ArtifactBuilder::new(project, first.path, &pieces).build(&mut findings);
        if let Some(artifact) = result.or_report(&mut findings) {
            let usages = limits::measure_file(&project.tree, &pieces, &artifact.content);
            self.limit_usages.extend(usages.into_iter().map(|usage| (first.path.clone(), usage)));
            if !matches!(&artifact.content, ArtifactContent::Block { text, .. } if text.is_empty()) {
                self.artifacts.push(artifact);
            }
        }
        self.findings.extend(findings.into_iter().map(|finding| (first.path.clone(), finding)));
    }

    fn append(&mut self, mut other: Self) {
        self.owners.append(&mut other.owners);
        self.artifacts.append(&mut other.artifacts);
        self.limit_usages.append(&mut other.limit_usages);
        self.findings.append(&mut other.findings);
    }
}

/// Builds the files whose pieces are still waiting, and checks all the files against each other.
///
/// Returns `None` if a file that was built early is not its spec's alone. See [`BuildTiming`].
pub(super) fn assemble(project: &Project, batch: PieceBatch) -> Option<Translation> {
    let mut findings = Vec::new();
    let mut built = batch.built;
    built.append(build_waiting(project, batch.waiting, &mut findings));

    let BuiltFiles { owners, mut artifacts, mut limit_usages, findings: mut file_findings } = built;
    let (clashes, ()) = rayon::join(
        || clashes::find(owners),
        || {
            artifacts.sort_by_cached_key(|artifact| artifact.path.clone());
            limit_usages.sort_by(|(a, _), (b, _)| a.cmp(b));
            file_findings.sort_by_cached_key(|(path, _)| path.clone());
        },
    );
    findings.extend(clashes?);
    findings.extend(file_findings.into_iter().map(|(_, finding)| finding));
    findings.extend(limits::check(limit_usages.iter().map(|(_, usage)| usage)));
    Some(Translation { artifacts, findings })
}

/// Builds the files that several specs may share, in parallel. Reports the pieces whose paths are not allowed.
fn build_waiting<'a>(
    project: &Project,
    pieces: Vec<Piece<'a>>,
    findings: &mut Vec<Finding>,
) -> BuiltFiles<'a> {
    let mut resolved = Vec::new();
    for piece in &pieces {
        if let Some(path) = resolve_output_path(project, piece).or_report(findings) {
            resolved.push((path, piece));
        }
    }
    let placed = sort_by_path(resolved.iter().map(|(path, piece)| PlacedPiece { path, piece }));
    let groups: Vec<&[PlacedPiece]> = group_by_path(&placed).collect();
    let parts = groups.par_iter().fold(BuiltFiles::default, |mut built, group| {
        built.build(project, group);
        built
    });
    parts.reduce(BuiltFiles::default, |mut built, next| {
        built.append(next);
        built
    })
}

/// Returns a piece's path with links resolved, or an error if nothing may be written there.
fn resolve_output_path(project: &Project, piece: &Piece) -> Fallible<ProjectPath> {
    let host = &piece.host.id;
    let path = match &piece.resolved_path {
        Some(path) => path.clone(),
        None => project.tree.resolve_or_explain(&piece.path).map_err(|finding| finding.host(host))?,
    };
    if project.config.is_input(&path) {
        let message = format!("the output `{}` would be written among the specs", piece.path);
        let finding = Finding::error(Reason::OutputAmongSpecs { path: piece.path.clone() }, message)
            .host(host)
            .at(&piece.path)
            .help(
                "remove the symbolic link that leads there, or change the path under `outputs` in the config",
            );
        return Err(finding.into());
    }
    Ok(path)
}
