//! A text file that many specs share.

use super::Builder;
use crate::finding::Fallible;
use crate::format::{Format, block, markdown, prose, section};
use crate::spec::Kind;
use crate::table::{Holds, Scope, Shape};
use crate::translate::artifact::Content;
use crate::translate::piece::Part;

impl Builder<'_, '_> {
    pub fn sections(&mut self) -> Fallible<Content> {
        let format = self.pieces.first().map_or(Format::Text, |piece| piece.format());
        let mut groups = self.groups();
        groups.sort_by_key(|pieces| {
            pieces
                .first()
                .map(|piece| (piece.spec.is_none_or(|spec| spec.kind != Kind::Instructions), piece.order))
        });
        let (mut parts, mut title, mut holds) = (Vec::<String>::new(), None, Holds::Block);
        let header = self.header(format);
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
                body = prose::shift_headings(&body, shift.cast_signed()).into();
            }
            if format == Format::Markdown && groups.len() > 1 {
                body = prose::close_open_block(body);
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
            let source = piece.spec.map_or(self.project.config.file.as_str(), |spec| spec.path.as_str());
            let marker =
                if header.is_empty() { String::new() } else { section::marker(format, source, shift) };
            match parts.last_mut().filter(|_| format != Format::Markdown && last_source == Some(source)) {
                Some(last) => last.extend(["\n", &lines.join("\n")]),
                None => parts.push(marker + &lines.join("\n")),
            }
            last_source = Some(source);
            // People write in their own entry points, so there we have only a block.
            if section.holds == Holds::File && piece.host.scope == Scope::Project {
                holds = Holds::File;
            }
        }
        if parts.is_empty() {
            return Ok(Content::Block { text: "".into(), format });
        }
        let text = markdown::print("", &[&header, &parts.join("\n\n")]).into();
        Ok(if holds == Holds::File {
            Content::Text { text, if_absent: false, meaning: None }
        } else {
            Content::Block { text, format }
        })
    }
}
