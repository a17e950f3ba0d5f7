//! Builds the artifact of one path, rendered once for all its readers.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};
use thin_vec::ThinVec;

use super::clashes::collision;
use crate::base::path::ProjectPath;
use crate::base::value::{FastIndexMap, Map};
use crate::format::{Format, header};
use crate::model::HostId;
use crate::model::finding::{Fallible, Finding};
use crate::project::Project;
use crate::table::Host;
use crate::translate::artifact::Artifact;
use crate::translate::body::BodyRenderer;
use crate::translate::piece::{Piece, PieceContent};

/// The pieces at one path. The modules `file`, `sections` and `entries` add a method for each sort of file.
pub(super) struct ArtifactBuilder<'a, 'p> {
    pub project: &'a Project,
    /// The file's path, with links resolved.
    pub path: &'a ProjectPath,
    /// The pieces that go into the file, in order of host.
    pub pieces: Vec<&'a Piece<'p>>,
    /// The hosts of those pieces, each once.
    pub readers: Vec<&'a Host>,
    /// Whether the whole file stays as an earlier sync wrote it, because of a refusal.
    is_withheld: bool,
}

/// The ways in which pieces make up a file. All the pieces at one path must agree on one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FileComposition {
    Whole,
    Sections,
    Entries,
}

fn composition(piece: &Piece) -> FileComposition {
    match piece.content {
        PieceContent::Document { .. } | PieceContent::Copy(_) => FileComposition::Whole,
        PieceContent::Section { .. } | PieceContent::Include { .. } => FileComposition::Sections,
        PieceContent::Entry(_) => FileComposition::Entries,
    }
}

fn is_section(piece: &Piece) -> bool {
    composition(piece) == FileComposition::Sections
}

fn is_entry(piece: &Piece) -> bool {
    composition(piece) == FileComposition::Entries
}

/// Returns whether a piece is an `ask` or `deny` rule in a text file.
fn is_restricting_section(piece: &Piece) -> bool {
    is_section(piece) && piece.effect.is_some() && !piece.is_allow_rule()
}

/// Returns whether refusals keep the whole file from being written. Entries are withheld one by one.
fn is_file_withheld(pieces: &[&Piece]) -> bool {
    if pieces.iter().all(|piece| piece.is_withheld && !is_entry(piece)) {
        return true;
    }
    // One spec's refusal must not hold back another's `deny`. Such a file is written, and loses only its
    // withheld `allow` rules.
    pieces.iter().any(|piece| piece.is_withheld && is_section(piece))
        && !pieces.iter().any(|piece| !piece.is_withheld && is_restricting_section(piece))
}

impl<'a, 'p> ArtifactBuilder<'a, 'p> {
    /// Chooses which of the pieces at `path` go into its file.
    pub(super) fn new(project: &'a Project, path: &'a ProjectPath, all_pieces: &[&'a Piece<'p>]) -> Self {
        let is_withheld = is_file_withheld(all_pieces);
        let mut pieces = all_pieces.to_vec();
        if !is_withheld {
            pieces.retain(|piece| !piece.is_withheld || is_entry(piece) || is_restricting_section(piece));
        }
        // Sort by host, so that the order of `targets` does not change a shared file.
        pieces.sort_by_key(|piece| &piece.host.id);
        let mut readers: Vec<&Host> = pieces.iter().map(|piece| piece.host).collect();
        readers.dedup_by_key(|host| &host.id);
        Self { project, path, pieces, readers, is_withheld }
    }

    /// Builds the artifact. It fails if the pieces collide, or if their text cannot be rendered.
    pub(super) fn build(&self, findings: &mut Vec<Finding>) -> Fallible<Artifact> {
        for [first, second] in self.pieces.array_windows() {
            if composition(first) != composition(second) {
                return Err(self.file_collision(first, second).into());
            }
        }
        let content = match self.pieces.first().map(|piece| composition(piece)) {
            Some(FileComposition::Sections) => self.join_sections(findings)?,
            Some(FileComposition::Entries) => self.join_entries(findings)?,
            Some(FileComposition::Whole) | None => self.whole_file(findings)?,
        };
        let mut notices = ThinVec::new();
        let mut executable = false;
        for piece in &self.pieces {
            if let Some(notice) = &piece.route.notice {
                notices.push((piece.host.id.clone(), notice.into()));
            }
            executable |= piece.route.executable && matches!(piece.content, PieceContent::Document { .. });
        }
        Ok(Artifact {
            path: self.path.clone(),
            hosts: self.readers.iter().map(|host| host.id.clone()).collect(),
            origins: self.pieces.iter().map(|piece| piece.origin()).collect(),
            is_private: false,
            is_withheld: self.is_withheld,
            executable,
            notices,
            content,
        })
    }

    /// Returns the error for two pieces that cannot both be in this file.
    pub(super) fn file_collision(&self, first: &Piece, second: &Piece) -> Finding {
        collision(first.owner(), second.owner(), format!("`{}`", self.path))
    }

    /// Groups the pieces that carry the same thing to several hosts.
    ///
    /// A spec may give one host several pieces here. Then the first pieces of all hosts form one group,
    /// the second pieces another, and so on.
    pub(super) fn group_across_hosts(&self) -> Vec<Vec<&'a Piece<'p>>> {
        if self.pieces.len() == 1 {
            return vec![self.pieces.clone()];
        }
        let mut groups: FastIndexMap<(Option<&ProjectPath>, usize), Vec<&Piece>> = FastIndexMap::default();
        let mut counts: HashMap<(Option<&ProjectPath>, &HostId), usize> = HashMap::new();
        for piece in &self.pieces {
            let spec = piece.spec.map(|spec| &spec.path);
            let count = counts.entry((spec, &piece.host.id)).or_default();
            groups.entry((spec, *count)).or_default().push(piece);
            *count += 1;
        }
        let mut groups: Vec<Vec<&Piece>> = groups.into_values().collect();
        // The first piece of a group gives the layout, and a file that was there first keeps its own.
        for group in &mut groups {
            group.sort_by_key(|piece| !piece.is_in_place());
        }
        groups
    }

    /// Renders the body of the spec behind a group of pieces. It is empty if there is no such body.
    pub(super) fn render_body(&self, group: &[&'a Piece<'p>], findings: &mut Vec<Finding>) -> Cow<'a, str> {
        match group.first().and_then(|piece| piece.spec) {
            Some(spec) if spec.kind.has_body() => {
                BodyRenderer { project: self.project, spec, readers: &self.readers, pieces: group, findings }
                    .render()
            }
            _ => "".into(),
        }
    }

    /// Lays out a body with the template of a piece's route, or returns it as it is if there is none.
    pub(super) fn apply_template(
        &self,
        piece: &Piece,
        values: &Map,
        body: Cow<'a, str>,
    ) -> Fallible<Cow<'a, str>> {
        let Some(template) = &piece.route.template else { return Ok(body) };
        let mut values = values.clone();
        let path_to_root = ProjectPath::root().relative_to(&piece.path.parent());
        values
            .extend([("body".to_owned(), body.trim_end().into()), ("root".to_owned(), path_to_root.into())]);
        self.project.templates.render(template, &values).map(Cow::from)
    }

    /// Returns the comment that marks the file as generated. It is empty for JSON, which has no comments,
    /// and if any reader is set to have none.
    pub(super) fn header(&self, format: Format) -> String {
        if format == Format::Json || !self.readers.iter().all(|host| host.writes_header()) {
            return String::new();
        }
        let mut packages = self.pieces.iter().map(|piece| piece.spec.and_then(|spec| spec.package()));
        if let Some(Some(package)) = packages.next()
            && packages.all(|other| other == Some(package))
        {
            return header::line(format, package.specs_folder().as_str(), false);
        }
        // The marker of each section names its spec, so only a file of one spec names a pack here.
        if let Some(piece) = self.pieces.first()
            && !is_section(piece)
            && let Some(pack) = piece.spec.and_then(|spec| spec.pack.as_ref())
        {
            return header::line_for_pack(format, pack.name.as_str());
        }
        let is_user_scope = self.project.tree.home().is_some();
        header::line(format, self.project.config.layout.folder(), is_user_scope)
    }
}
