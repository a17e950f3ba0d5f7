//! Joins the pieces that reach one path into one artifact, rendered once for all its readers.

mod entries;
mod file;
mod sections;

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::artifact::{Artifact, Content};
use super::body::Renderer;
use super::limits;
use super::piece::{Part, Piece};
use crate::finding::{Code, Fallible, Finding, OrReport};
use crate::format::{Format, header};
use crate::path::ProjectPath;
use crate::project::Project;
use crate::table::{Host, HostId};
use crate::value::Map;

/// The pieces come in batches, since moving them into one list would take longer than it saves.
pub fn assemble(project: &Project, pieces: Vec<Vec<Piece>>, findings: &mut Vec<Finding>) -> Vec<Artifact> {
    let managed = pieces.iter().flatten().filter(|piece| !project.config.is_unmanaged(&piece.path));
    let mut placed: Vec<(ProjectPath, &Piece)> =
        managed.filter_map(|piece| Some((real_path(project, piece).or_report(findings)?, piece))).collect();
    placed.par_sort_by(|(a, _), (b, _)| a.cmp(b));
    let by_path: Vec<&[(ProjectPath, &Piece)]> = placed.chunk_by(|(a, _), (b, _)| a == b).collect();
    let build = |index: usize| {
        let same_path = by_path.get(index)?;
        let pieces: Vec<&Piece> = same_path.iter().map(|(_, piece)| *piece).collect();
        let mut builder = Builder::new(project, &same_path.first()?.0, &pieces);
        let artifact = builder.artifact().or_report(&mut builder.findings);
        let (usage, is_empty) = match artifact.as_ref().map(|artifact| &artifact.content) {
            Some(Content::Text { text, .. } | Content::Block { text, .. }) => {
                (limits::usage(&project.tree, &pieces, text), text.is_empty())
            }
            _ => (Vec::new(), false),
        };
        Some((
            artifact.filter(|artifact| !is_empty || !matches!(artifact.content, Content::Block { .. })),
            usage,
            builder.findings,
        ))
    };
    let (built, clashes) = rayon::join(
        || (0..by_path.len()).into_par_iter().with_max_len(64).map(build).collect::<Vec<_>>(),
        || clashes(&placed),
    );
    findings.extend(clashes);
    let (mut artifacts, mut usages) = (Vec::with_capacity(built.len()), Vec::new());
    for (artifact, mut usage, mut faults) in built.into_iter().flatten() {
        artifacts.extend(artifact);
        usages.append(&mut usage);
        findings.append(&mut faults);
    }
    findings.extend(limits::check(&usages));
    pieces.into_par_iter().for_each(drop);
    artifacts
}

fn real_path(project: &Project, piece: &Piece) -> Fallible<ProjectPath> {
    let path = piece.real.clone().map_or_else(|| project.tree.confine(&piece.path), Ok);
    let path = path.map_err(|finding| finding.host(&piece.host.id))?;
    if project.config.is_input(&path) {
        let finding = Finding::error(
            Code::UnsafePath,
            format!("the output `{}` would be written among the specs", piece.path),
        );
        return Err(finding
            .host(&piece.host.id)
            .at(&piece.path)
            .help("remove the link or the output key that leads there")
            .into());
    }
    Ok(path)
}

fn origin(piece: &Piece) -> String {
    piece.spec.map_or_else(|| format!("{}'s table", piece.host.id), |spec| format!("`{}`", spec.path))
}

fn collision(first: &Piece, second: &Piece, target: &str) -> Finding {
    let hosts = if first.host.id == second.host.id {
        String::new()
    } else {
        format!(" for {} and {}", first.host.id, second.host.id)
    };
    let finding = Finding::error(
        Code::Collision,
        format!("{} and {} both lead to {target}{hosts}", origin(first), origin(second)),
    );
    second.own(finding.help("rename one of them, or move a host's files with `outputs.<host>`"))
}

/// Files or folders whose paths differ only in case, and files where another path needs a folder.
fn clashes(placed: &[(ProjectPath, &Piece)]) -> Vec<Finding> {
    let mut seen: HashMap<String, (ProjectPath, bool, &Piece)> = HashMap::with_capacity(placed.len());
    let mut findings = Vec::new();
    for (file, piece) in placed.chunk_by(|(a, _), (b, _)| a == b).filter_map(<[_]>::first) {
        for path in [file.clone()].into_iter().chain(file.folders()).filter(|path| !path.is_root()) {
            let is_file = path == *file;
            let (other, was_file, first) = match seen.entry(path.folded()) {
                Entry::Vacant(place) => {
                    place.insert((path, is_file, piece));
                    continue;
                }
                Entry::Occupied(place) => &*place.into_mut(),
            };
            if *was_file != is_file {
                findings.push(collision(first, piece, &format!("`{other}`, as a file and as a folder")));
            } else if *other != path {
                findings.push(collision(first, piece, &format!("`{path}`, ignoring case")));
            }
            // The folders above have been seen.
            break;
        }
    }
    findings
}

struct Builder<'a, 'p> {
    project: &'a Project,
    path: &'a ProjectPath,
    pieces: Vec<&'a Piece<'p>>,
    readers: Vec<&'a Host>,
    held: bool,
    findings: Vec<Finding>,
}

impl<'a, 'p> Builder<'a, 'p> {
    fn new(project: &'a Project, path: &'a ProjectPath, all: &[&'a Piece<'p>]) -> Self {
        let is_section = |piece: &Piece| matches!(piece.part, Part::Section { .. });
        let is_entry = |piece: &Piece| matches!(piece.part, Part::Entry(_));
        // One spec's refusal must not hold back another's `deny`. Such a file then loses only the held grants.
        let restricts = |piece: &Piece| is_section(piece) && piece.effect.is_some() && !piece.grants();
        let held = all.iter().all(|piece| piece.held && !is_entry(piece))
            || (all.iter().any(|piece| piece.held && is_section(piece))
                && !all.iter().any(|piece| !piece.held && restricts(piece)));
        let mut pieces: Vec<&Piece> = all
            .iter()
            .copied()
            .filter(|piece| held || !piece.held || is_entry(piece) || restricts(piece))
            .collect();
        // By host, so that the order of `targets` does not change a shared file.
        pieces.sort_by_key(|piece| &piece.host.id);
        let mut readers: Vec<&Host> = pieces.iter().map(|piece| piece.host).collect();
        readers.dedup_by_key(|host| &host.id);
        Self { project, path, pieces, readers, held, findings: Vec::new() }
    }

    fn artifact(&mut self) -> Fallible<Artifact> {
        let sort = |piece: &Piece| match piece.part {
            Part::Document { .. } | Part::Copy(_) => 0,
            Part::Section { .. } => 1,
            Part::Entry(_) => 2,
        };
        if let Some([first, second]) =
            self.pieces.array_windows().find(|[first, second]| sort(first) != sort(second))
        {
            return Err(collision(first, second, &format!("`{}`", self.path)).into());
        }
        let content = match self.pieces.first().map(|piece| &piece.part) {
            Some(Part::Section { .. }) => self.sections()?,
            Some(Part::Entry(_)) => self.entries()?,
            _ => self.file()?,
        };
        let notices = self
            .pieces
            .iter()
            .filter_map(|piece| Some((piece.host.id.clone(), piece.route.notice.clone()?)))
            .collect();
        let hosts: Vec<HostId> = self.readers.iter().map(|host| host.id.clone()).collect();
        Ok(Artifact {
            path: self.path.clone(),
            hosts,
            specs: self.pieces.iter().filter_map(|piece| Some(piece.spec?.path.clone())).collect(),
            origins: self.pieces.iter().map(|piece| piece.origin()).collect(),
            is_private: false,
            held: self.held,
            executable: self
                .pieces
                .iter()
                .any(|piece| piece.route.executable && matches!(piece.part, Part::Document { .. })),
            notices,
            content,
        })
    }

    /// The pieces that are one spec's way to several hosts.
    fn groups(&self) -> Vec<Vec<&'a Piece<'p>>> {
        if self.pieces.len() == 1 {
            return vec![self.pieces.clone()];
        }
        let mut groups: IndexMap<(Option<&ProjectPath>, usize), Vec<&Piece>> = IndexMap::new();
        let mut counts: HashMap<(Option<&ProjectPath>, &HostId), usize> = HashMap::new();
        for piece in &self.pieces {
            let spec = piece.spec.map(|spec| &spec.path);
            let count = counts.entry((spec, &piece.host.id)).or_default();
            groups.entry((spec, *count)).or_default().push(piece);
            *count += 1;
        }
        groups.into_values().collect()
    }

    fn body(&mut self, pieces: &[&'a Piece<'p>]) -> Cow<'a, str> {
        let Some(spec) = pieces.first().and_then(|piece| piece.spec).filter(|spec| spec.kind.has_body())
        else {
            return "".into();
        };
        Renderer { project: self.project, spec, readers: &self.readers, pieces, findings: &mut self.findings }
            .render()
    }

    fn template(&self, piece: &Piece, values: &Map, body: Cow<'a, str>) -> Fallible<Cow<'a, str>> {
        let Some(name) = &piece.route.template else { return Ok(body) };
        let mut values = values.clone();
        let root = ProjectPath::root().relative_to(&piece.path.parent());
        values.extend([("body".to_owned(), body.trim_end().into()), ("root".to_owned(), root.into())]);
        self.project.templates.render(name, &values).map(Cow::from)
    }

    fn header(&self, format: Format) -> String {
        let is_wanted = format != Format::Json && self.readers.iter().all(|host| host.writes_header());
        let is_users = self.project.tree.home().is_some();
        if is_wanted {
            header::line(format, self.project.config.layout.folder(), is_users)
        } else {
            String::new()
        }
    }
}
