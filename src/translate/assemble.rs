//! Joins the pieces that reach one path into one artifact, rendered once for all its readers.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::artifact::{Artifact, Content, Entry};
use super::body::Renderer;
use super::route::{Part, Piece};
use super::{entries, limits, losses};
use crate::finding::{Code, Fallible, Finding, OrReport};
use crate::format::{Format, block, header, markdown, prose, section, yaml};
use crate::path::ProjectPath;
use crate::project::Project;
use crate::table::{Holds, Host, HostId, Shape};
use crate::value::{self, Map, Value};

pub fn assemble(project: &Project, pieces: Vec<Piece>, findings: &mut Vec<Finding>) -> Vec<Artifact> {
    let pieces: Vec<Piece> =
        pieces.into_iter().filter(|piece| !project.config.is_unmanaged(&piece.path)).collect();
    let real_paths: Vec<_> = pieces.par_iter().map(|piece| real_path(project, piece)).collect();
    let mut by_path: BTreeMap<ProjectPath, Vec<Piece>> = BTreeMap::new();
    for (piece, path) in pieces.into_iter().zip(real_paths) {
        if let Some(path) = path.or_report(findings) {
            by_path.entry(path).or_default().push(piece);
        }
    }
    findings.extend(clashes(&by_path));
    let build = |(path, pieces)| {
        let mut builder = Builder::new(project, path, pieces);
        let artifact = builder.artifact().or_report(&mut builder.findings);
        let usage = match artifact.as_ref().map(|artifact| &artifact.content) {
            Some(Content::Text { text, .. } | Content::Block { text, .. }) => limits::usage(pieces, text),
            _ => Vec::new(),
        };
        (artifact, usage, builder.findings)
    };
    let (mut artifacts, mut usages) = (Vec::new(), Vec::new());
    for (artifact, mut usage, mut faults) in
        by_path.par_iter().map(|(path, pieces)| build((path, pieces.as_slice()))).collect::<Vec<_>>()
    {
        artifacts.extend(
            artifact.filter(
                |artifact| !matches!(&artifact.content, Content::Block { text, .. } if text.is_empty()),
            ),
        );
        usages.append(&mut usage);
        findings.append(&mut faults);
    }
    findings.extend(limits::check(&usages));
    artifacts
}

fn real_path(project: &Project, piece: &Piece) -> Fallible<ProjectPath> {
    let path = project.tree.confine(&piece.path).map_err(|finding| finding.host(&piece.host.id))?;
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

/// Paths that differ only in case, and files where another path needs a folder.
fn clashes(by_path: &BTreeMap<ProjectPath, Vec<Piece>>) -> Vec<Finding> {
    let firsts =
        || by_path.iter().filter_map(|(path, pieces)| Some((path.as_str().to_lowercase(), pieces.first()?)));
    let mut seen: HashMap<String, &Piece> = HashMap::new();
    let mut findings: Vec<Finding> = firsts()
        .filter_map(|(path, piece)| {
            Some(collision(seen.insert(path, piece)?, piece, &format!("`{}`, ignoring case", piece.path)))
        })
        .collect();
    for (path, piece) in firsts() {
        let file = path.match_indices('/').find_map(|(end, _)| seen.get(&path[..end]));
        findings.extend(
            file.map(|file| collision(file, piece, &format!("`{}`, as a file and as a folder", file.path))),
        );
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
    fn new(project: &'a Project, path: &'a ProjectPath, all: &'a [Piece<'p>]) -> Self {
        let is_section = |piece: &Piece| matches!(piece.part, Part::Section { .. });
        let is_entry = |piece: &Piece| matches!(piece.part, Part::Entry(_));
        let held = all.iter().all(|piece| piece.held && !is_entry(piece))
            || all.iter().any(|piece| piece.held && is_section(piece));
        let mut pieces: Vec<&Piece> =
            all.iter().filter(|piece| held || !piece.held || is_entry(piece)).collect();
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
            held: self.held,
            notices,
            content,
        })
    }

    /// The pieces that are one spec's way to several hosts.
    fn groups(&self) -> Vec<Vec<&'a Piece<'p>>> {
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

    fn body(&mut self, pieces: &[&Piece]) -> String {
        let Some(spec) = pieces.first().and_then(|piece| piece.spec).filter(|spec| spec.kind.has_body())
        else {
            return String::new();
        };
        Renderer { project: self.project, spec, readers: &self.readers, pieces, findings: &mut self.findings }
            .render()
    }

    fn template(&self, piece: &Piece, values: &Map, body: String) -> Fallible<String> {
        let Some(name) = &piece.route.template else { return Ok(body) };
        let mut values = values.clone();
        let root = ProjectPath::root().relative_to(&piece.path.parent());
        values.extend([("body".to_owned(), body.trim_end().into()), ("root".to_owned(), root.into())]);
        self.project.templates.render(name, &values)
    }

    fn header(&self, format: Format) -> String {
        let is_wanted = format != Format::Json && self.readers.iter().all(|host| host.writes_header());
        if is_wanted { header::line(format, self.project.config.layout.folder()) } else { String::new() }
    }

    fn file(&mut self) -> Fallible<Content> {
        let mut rendered: Option<(&Piece, Content)> = None;
        for pieces in self.groups() {
            let Some(piece) = pieces.first() else { continue };
            let content = match &piece.part {
                Part::Document { values, .. } => Content::Text {
                    text: self.document(piece, &pieces, values)?,
                    if_absent: piece.route.if_absent,
                },
                Part::Copy(from) => Content::Copy(from.clone()),
                Part::Section { .. } | Part::Entry(_) => continue,
            };
            match &rendered {
                Some((first, other)) if *other != content => {
                    return Err(collision(first, piece, &format!("`{}`", self.path)).into());
                }
                _ => rendered = Some((piece, content)),
            }
        }
        Ok(rendered
            .map_or(Content::Block { text: String::new(), format: Format::Text }, |(_, content)| content))
    }

    fn document(&mut self, piece: &Piece, pieces: &[&Piece], values: &Map) -> Fallible<String> {
        let format = piece.format();
        let mut fields = self.agreed_fields(pieces);
        let is_body_lost = !piece.route.extra
            && format != Format::Markdown
            && piece.route.body.key.is_none()
            && piece.route.template.is_none();
        let body = self.body(pieces);
        let has_room = pieces
            .iter()
            .filter_map(|piece| piece.route.header_needs.as_ref())
            .all(|key| fields.contains_key(key));
        let (body, header) =
            (self.template(piece, values, body)?, if has_room { self.header(format) } else { String::new() });
        if format == Format::Markdown {
            let rows =
                || piece.route.fields.iter().chain(piece.case.into_iter().flat_map(|case| &case.fields));
            let style_of = |key: &str| {
                rows().find(|(name, _)| *name == key).map(|(_, row)| row.style).unwrap_or_default()
            };
            return Ok(markdown::print(&yaml::print(&fields, &style_of), &[&header, &body]));
        }
        if matches!(format, Format::Text | Format::Script)
            || (piece.route.template.is_some() && piece.route.body.key.is_none())
        {
            let (top, rest) =
                body.split_once('\n').filter(|(top, _)| top.starts_with("#!")).unwrap_or(("", &body));
            return Ok([top, &header, rest.trim_end()]
                .iter()
                .filter(|part| !part.is_empty())
                .map(|part| format!("{part}\n"))
                .collect());
        }
        if let Some(spec) = piece.spec.filter(|_| is_body_lost && !body.trim().is_empty()) {
            self.findings
                .extend(losses::loss(piece.host, spec, "body", None).map(|finding| piece.own(finding)));
        }
        fields.extend(piece.route.body.key.clone().map(|key| (key, body.into())));
        let text = format.print(&fields).map_err(|why| Finding::io("print", self.path, why))?;
        Ok(if header.is_empty() { text } else { format!("{header}\n\n{text}") })
    }

    /// The fields that every reader writes alike, or at least tolerates.
    fn agreed_fields(&mut self, pieces: &[&Piece]) -> Map {
        let fields_of = |piece: &&Piece| match &piece.part {
            Part::Document { fields, .. } | Part::Entry(Entry { value: Value::Object(fields), .. }) => {
                fields.clone()
            }
            _ => Map::new(),
        };
        let mut all: Vec<Map> = pieces.iter().map(fields_of).collect();
        if all.len() == 1 {
            return all.pop().unwrap_or_default();
        }
        // Whoever links two hosts' folders wants each host to keep its fields.
        let is_linked = pieces.array_windows().any(|[first, second]| first.path != second.path);
        let mut agreed = Map::new();
        for (piece, (key, value)) in
            pieces.iter().zip(&all).flat_map(|(piece, fields)| fields.iter().map(move |pair| (piece, pair)))
        {
            let is_override =
                piece.spec.is_some_and(|spec| spec.overrides.iter().any(|(_, keys)| keys.contains_key(key)));
            let accepts = |(other, fields): (&&Piece, &Map)| match fields.get(key) {
                Some(theirs) => value::same(theirs, value) || matches!(key.as_str(), "name" | "description"),
                None => is_linked || is_override || other.route.unknown.keeps(key),
            };
            if pieces.iter().zip(&all).all(accepts) {
                agreed.entry(key).or_insert_with(|| value.clone());
            } else {
                let others = HostId::join(
                    pieces.iter().map(|other| &other.host.id).filter(|id| **id != piece.host.id),
                    ", ",
                );
                let finding = Finding::warning(
                    Code::LossyField,
                    format!("{} shares a file with {others}, and loses `{key}`", piece.host.id),
                );
                let help = format!("give it files of its own with `outputs.{}`", piece.host.id);
                let place = piece.spec.map(|spec| spec.place(key));
                self.findings.push(piece.own(Finding {
                    place,
                    ..finding.field(key).effect("the readers disagree on it").help(help)
                }));
            }
        }
        agreed
    }

    fn sections(&mut self) -> Fallible<Content> {
        let format = self.pieces.first().map_or(Format::Text, |piece| piece.format());
        let mut groups = self.groups();
        groups.sort_by_key(|pieces| {
            pieces.first().map(|piece| {
                (piece.spec.is_none_or(|spec| spec.kind != crate::spec::Kind::Instructions), piece.order)
            })
        });
        let (mut parts, mut title, mut holds) = (Vec::new(), None, Holds::Block);
        let mut last_source = None;
        for pieces in &groups {
            let Some((piece, Part::Section { values }, Shape::Section(section))) =
                pieces.first().map(|piece| (piece, &piece.part, &piece.route.shape))
            else {
                continue;
            };
            let mut body = self.body(pieces);
            let shift = section.headings.map_or(0, |top| prose::shift_to(&body, top));
            if shift > 0 {
                body = prose::shift_headings(&body, shift.cast_signed());
            }
            if format == Format::Markdown && groups.len() > 1 {
                body = prose::close_open_block(&body);
            }
            let text = self.template(piece, values, body)?;
            let lines: Vec<&str> =
                text.trim_matches('\n').lines().filter(|line| !block::is_marker(line)).collect();
            if lines.iter().all(|line| line.trim().is_empty()) {
                continue;
            }
            if section.title != title {
                title.clone_from(&section.title);
                parts.extend(title.clone());
            }
            let source =
                piece.spec.map_or(self.project.config.source.name.as_str(), |spec| spec.path.as_str());
            let marker = if self.header(format).is_empty() {
                String::new()
            } else {
                section::marker(format, source, shift)
            };
            match parts.last_mut().filter(|_| format != Format::Markdown && last_source == Some(source)) {
                Some(last) => *last = format!("{last}\n{}", lines.join("\n")),
                None => parts.push(marker + &lines.join("\n")),
            }
            last_source = Some(source);
            holds = if section.holds == Holds::File { Holds::File } else { holds };
        }
        if parts.is_empty() {
            return Ok(Content::Block { text: String::new(), format });
        }
        let header = self.header(format);
        let text = markdown::print("", &[&header, &parts.join("\n\n")]);
        Ok(if holds == Holds::File {
            Content::Text { text, if_absent: false }
        } else {
            Content::Block { text, format }
        })
    }

    fn entries(&mut self) -> Fallible<Content> {
        let format = self.pieces.first().map_or(Format::Json, |piece| piece.format());
        // A list item is known by its value, and anything else by its keys.
        let mut by_address: IndexMap<(&[String], Option<&Value>), Vec<(&Piece, &Entry)>> = IndexMap::new();
        for piece in self.pieces.clone() {
            if let Part::Entry(entry) = &piece.part {
                by_address
                    .entry((&entry.keys, entry.list.as_ref().map(|_| &entry.value)))
                    .or_default()
                    .push((piece, entry));
            }
        }
        let mut entries = Vec::new();
        for same_place in by_address.values() {
            let Some(&(first, entry)) = same_place.first() else { continue };
            let pieces: Vec<&Piece> = same_place.iter().map(|(piece, _)| *piece).collect();
            let mut hosts: Vec<HostId> = pieces.iter().map(|piece| piece.host.id.clone()).collect();
            hosts.dedup();
            let is_one_spec =
                hosts.len() == pieces.len() && pieces.iter().all(|piece| origin(piece) == origin(first));
            let live: Vec<&Entry> =
                same_place.iter().filter(|(piece, _)| !piece.held).map(|(_, entry)| *entry).collect();
            let layered = entries::layered(&live).filter(|_| entry.list.is_none());
            let value = match same_place.iter().find(|(_, other)| !value::same(&other.value, &entry.value)) {
                None => entry.value.clone(),
                Some(_) if layered.is_some() || live.is_empty() => layered.unwrap_or_default(),
                Some(_) if is_one_spec && entry.value.is_object() => self.agreed_fields(&pieces).into(),
                Some((other, _)) => {
                    return Err(collision(
                        first,
                        other,
                        &format!("`{}` in `{}`", entry.keys.join("."), self.path),
                    )
                    .into());
                }
            };
            entries.push(Entry {
                value,
                hosts,
                held: pieces.iter().all(|piece| piece.held),
                ..entry.clone()
            });
        }
        entries::order(&mut entries);
        Ok(Content::Entries { entries, format })
    }
}
