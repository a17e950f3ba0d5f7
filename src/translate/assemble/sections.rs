//! Joins the sections of a text file that many specs share.

use std::collections::HashSet;

use rayon::prelude::*;

use super::ArtifactBuilder;
use crate::format::{Format, block, markdown, prose, section};
use crate::model::Kind;
use crate::model::finding::{Fallible, Finding};
use crate::table::{Destination, OutputScope, SectionOwnership};
use crate::translate::artifact::ArtifactContent;
use crate::translate::back;
use crate::translate::piece::{Piece, PieceContent, Placement};
use crate::translate::text::{GeneratedText, TextBuilder};

/// One spec's part of a file.
struct RenderedSection<'a> {
    text: GeneratedText,
    /// How many levels its headings have moved down.
    heading_shift: usize,
    /// The line that stands above the first section of its route.
    title: Option<&'a str>,
    /// The path of its spec, or that of the config if it holds no spec's text.
    source: &'a str,
    /// Whether its route takes the whole file for hostmap, and not only a marked block.
    owns_file: bool,
    /// Whether it is one line of a list that has one marker for all.
    is_list_item: bool,
}

impl RenderedSection<'_> {
    /// Returns whether this section goes on the next line after the one `above`, under the same marker.
    fn continues(&self, above: &Self, format: Format) -> bool {
        let needs_no_gap =
            if self.is_list_item { above.title == self.title } else { format != Format::Markdown };
        needs_no_gap && above.source == self.source
    }
}

impl<'a, 'p> ArtifactBuilder<'a, 'p> {
    /// Returns the content of a file whose pieces are sections.
    pub(super) fn join_sections(&self, findings: &mut Vec<Finding>) -> Fallible<ArtifactContent> {
        let format = self.pieces.first().map_or(Format::Text, |piece| piece.format());
        let (in_place, usual): (Vec<_>, Vec<_>) = self
            .group_across_hosts()
            .into_iter()
            .partition(|group| group.iter().any(|piece| piece.is_in_place()));
        let sections = self.render_sections(usual, format, findings)?;
        if !in_place.is_empty() {
            let own_text = self.authors_text(&in_place, findings);
            let text = self.below_authors_text(own_text, &sections, format);
            return Ok(ArtifactContent::Text { text, if_absent: false });
        }
        let Some(first) = sections.first() else {
            return Ok(ArtifactContent::Block { text: "".into(), format });
        };
        let mut opening = self.header(format);
        if opening.is_empty() && markdown::starts_with_rule(first.title.unwrap_or(&first.text.to_text())) {
            opening = markdown::EMPTY_FRONTMATTER.to_owned();
        }
        let text = self.with_markers((!opening.is_empty()).then_some(&opening), &sections, format);
        if sections.iter().any(|section| section.owns_file) {
            Ok(ArtifactContent::Text { text, if_absent: false })
        } else {
            Ok(ArtifactContent::Block { text: text.to_text().into(), format })
        }
    }

    /// Returns the text of a file that was there before hostmap, with any generated sections below it.
    fn below_authors_text(
        &self,
        text: String,
        sections: &[RenderedSection],
        format: Format,
    ) -> GeneratedText {
        if sections.is_empty() {
            return GeneratedText::new(&text, None, None);
        }
        let text =
            if format == Format::Markdown { prose::close_open_block(text.into()) } else { text.into() };
        self.with_markers(Some(text.trim_end()), sections, format)
    }

    /// Returns what a file that was there before hostmap holds above any generated sections.
    fn authors_text(&self, groups: &[Vec<&'a Piece<'p>>], findings: &mut Vec<Finding>) -> String {
        let mut texts = Vec::new();
        let mut pointers = Vec::new();
        for group in groups {
            let Some(piece) = group.first() else { continue };
            match &piece.placement {
                Placement::Pointer(target) => pointers.push((*piece, target)),
                Placement::InPlace | Placement::ByTable => texts.push(self.plain_text(group, findings)),
            }
        }
        for (piece, target) in pointers {
            let (tree, syntax) = (&self.project.tree, &piece.route.body);
            if !texts
                .iter()
                .any(|text| back::included_files(tree, text, syntax, &piece.path).contains(target))
            {
                texts.insert(0, self.pointer_text(piece, target));
            }
        }
        texts.join("\n")
    }

    /// Joins sections below an `opening`, each after a blank line and its marker.
    fn with_markers(
        &self,
        opening: Option<&str>,
        sections: &[RenderedSection],
        format: Format,
    ) -> GeneratedText {
        // A file without the header has no markers either.
        let has_markers = !self.header(format).is_empty();
        let mut joined = TextBuilder::default();
        if let Some(opening) = opening {
            joined.push_str(opening);
            joined.push_str("\n\n");
        }
        let mut previous: Option<&RenderedSection> = None;
        for section in sections {
            let title = section.title.filter(|_| section.title != previous.and_then(|above| above.title));
            let is_next_line = previous.is_some_and(|above| section.continues(above, format));
            let gap = if is_next_line { "\n" } else { "\n\n" };
            if previous.is_some() {
                joined.push_str(if title.is_some() { "\n\n" } else { gap });
            }
            if let Some(title) = title {
                joined.push_str(title);
                joined.push_str(gap);
            }
            if has_markers && !is_next_line {
                joined.push_str(&section::marker(format, section.source, section.heading_shift));
            }
            joined.push_text(&section.text);
            previous = Some(section);
        }
        joined.push_str("\n");
        joined.finish()
    }

    /// Renders the sections in parallel, and returns those that have text: the instructions first, and
    /// the others in the order of their routes.
    fn render_sections(
        &self,
        mut groups: Vec<Vec<&'a Piece<'p>>>,
        format: Format,
        findings: &mut Vec<Finding>,
    ) -> Fallible<Vec<RenderedSection<'a>>> {
        // Each spec brings a pointer to the file that it is in, and one is enough.
        let mut pointers = HashSet::new();
        groups.retain(|group| match group.first().map(|piece| &piece.content) {
            Some(PieceContent::Include { target, .. }) => pointers.insert(target),
            _ => true,
        });
        groups.sort_by_key(|group| {
            let piece = group.first()?;
            let is_instructions = piece.spec.is_some_and(|spec| spec.kind == Kind::Instructions);
            Some((!is_instructions, piece.is_index_line(), piece.route_index))
        });
        let closes_open_blocks = format == Format::Markdown && groups.len() > 1;
        let results = groups.par_iter().with_min_len(16).map(|group| {
            let mut group_findings = Vec::new();
            let section = self.render_section(group, closes_open_blocks, &mut group_findings);
            (section, group_findings)
        });
        let mut sections = Vec::with_capacity(groups.len());
        for (section, mut group_findings) in results.collect::<Vec<_>>() {
            findings.append(&mut group_findings);
            sections.extend(section?);
        }
        Ok(sections)
    }

    /// Renders the section of one group of pieces, or returns `None` if it has no text.
    ///
    /// With `closes_open_blocks`, a Markdown block that the body leaves open is closed, so that it cannot
    /// swallow the sections after it.
    fn render_section(
        &self,
        group: &[&'a Piece<'p>],
        closes_open_blocks: bool,
        findings: &mut Vec<Finding>,
    ) -> Fallible<Option<RenderedSection<'a>>> {
        let Some(piece) = group.first() else { return Ok(None) };
        let config_file = self.project.config.file.as_str();
        if let PieceContent::Include { line, .. } = &piece.content {
            return Ok(Some(RenderedSection {
                text: GeneratedText::new(line, None, None),
                heading_shift: 0,
                title: None,
                source: config_file,
                owns_file: false,
                is_list_item: false,
            }));
        }
        let (PieceContent::Section { template_values }, Destination::Section(shape)) =
            (&piece.content, &piece.route.destination)
        else {
            return Ok(None);
        };
        let mut body = if piece.is_index_line() { "".into() } else { self.render_body(group, findings) };
        let heading_shift = shape.headings.map_or(0, |top_level| prose::heading_shift_for(&body, top_level));
        if heading_shift > 0 {
            body = prose::shift_headings(&body, heading_shift.cast_signed()).into();
        }
        if closes_open_blocks {
            body = prose::close_open_block(body);
        }
        let text = self.apply_template(piece, template_values, body)?;
        let text = block::without_markers(text.trim_matches('\n'));
        if text.trim().is_empty() {
            return Ok(None);
        }
        Ok(Some(RenderedSection {
            text: GeneratedText::new(text.trim_matches('\n'), piece.spec.map(|spec| &spec.body), None),
            heading_shift,
            title: shape.title.as_deref(),
            source: piece
                .spec
                .filter(|_| !piece.is_index_line())
                .map_or(config_file, |spec| spec.path.as_str()),
            is_list_item: piece.is_index_line(),
            // People write in their own local and user files, so there hostmap has only a block.
            owns_file: shape.holds == SectionOwnership::File && piece.host.scope == OutputScope::Project,
        }))
    }
}
