//! A file that one spec has to itself.

use super::{Builder, collision};
use crate::finding::{Code, Fallible, Finding};
use crate::format::{Format, markdown, yaml};
use crate::table::HostId;
use crate::translate::artifact::{Content, Entry};
use crate::translate::losses;
use crate::translate::piece::{Part, Piece};
use crate::value::{self, Map, Value};

impl Builder<'_, '_> {
    pub fn file(&mut self) -> Fallible<Content> {
        let mut rendered: Option<(&Piece, Content)> = None;
        for pieces in self.groups() {
            let Some(piece) = pieces.first() else { continue };
            let content = match &piece.part {
                Part::Document { values, .. } => Content::Text {
                    text: self.document(piece, &pieces, values)?.into(),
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
        Ok(rendered.map_or(Content::Block { text: "".into(), format: Format::Text }, |(_, content)| content))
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
        if let Some(address) = piece.route.body.address(&fields) {
            value::set(&mut fields, &address, body.into());
        }
        let text = format.print(&fields).map_err(|why| Finding::io("print", self.path, why))?;
        Ok(if header.is_empty() { text } else { format!("{header}\n\n{text}") })
    }

    /// The fields that every reader writes alike, or at least tolerates.
    pub fn agreed_fields(&mut self, pieces: &[&Piece]) -> Map {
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
}
