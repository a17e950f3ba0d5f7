//! Reads the text files that many specs share: entry points, nested ones, and ignore files.
//!
//! Such a file has a generated part, with one marked section for each spec, or a hand-written part, or
//! both. An edited section is carried back to its spec, and the hand-written part is one new item.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::appended::{add_paragraph, take_appended};
use super::file_state::{NativeFileState, NativeText};
use crate::base::path::ProjectPath;
use crate::format::header::{self, Generator};
use crate::format::section::{self, MarkedSection};
use crate::format::{Format, Source, block, meaning, prose};
use crate::import::carry::EditBase;
use crate::import::search::{FoundFile, named_groups};
use crate::import::{Importer, LeaveReason, NativeItem};
use crate::model::Kind;
use crate::model::finding::Fallible;
use crate::spec::Spec;
use crate::table::Destination;
use crate::translate::ArtifactContent;
use crate::translate::back::RouteReader;

/// Markdown has no more levels of headings than this.
const HEADING_LEVELS: usize = 6;

/// A text file, and the routes of one host that write sections to it.
struct SectionFile<'a> {
    found: FoundFile,
    readers: Vec<RouteReader<'a>>,
}

/// The text of such a file, divided by who wrote it.
struct TextByAuthor<'t> {
    generated: &'t str,
    hand_written: String,
    /// Whether the generated text is a marked block, as opposed to all or none of the file.
    has_block: bool,
}

/// The sections that sync would write to a file now.
#[derive(Default)]
struct PlannedSections {
    sections: Vec<MarkedSection>,
    /// Whether the specs have changed since the last sync.
    is_stale: bool,
}

/// What came of reading the generated part of a file.
#[derive(Default)]
struct SectionsRead<'a> {
    /// The sections that no spec stands behind.
    new_items: Vec<NativeItem<'a>>,
    /// The text that was added at the end of the file, if no section is its place.
    appended: String,
    /// Whether some section differs from what sync would write.
    has_changes: bool,
    /// Whether some change is not imported, so that the file must not be taken over.
    is_incomplete: bool,
}

impl<'a> SectionFile<'a> {
    fn format(&self) -> Format {
        match self.readers.first() {
            Some(reader) => self.found.format(reader.route),
            None => Format::from_path(&self.found.path),
        }
    }

    fn titles(&self) -> Vec<&str> {
        let mut titles = Vec::new();
        // Routes that import does not read write titles too.
        for route in self.readers.first().into_iter().flat_map(|reader| reader.host.table.routes.values()) {
            if let Destination::Section(section) = &route.destination {
                titles.extend(section.title.as_deref());
            }
        }
        titles
    }

    fn split_into_sections(&self, generated: &str) -> Vec<MarkedSection> {
        section::split(generated, self.format(), &self.titles())
    }

    /// Returns the text above the first marker, and the text from that marker on.
    fn split_off_authors_text<'t>(&self, text: &'t str) -> (String, &'t str) {
        let format = self.format();
        (
            section::text_above_sections(text, format, &self.titles()),
            &text[section::first_marker(text, format)..],
        )
    }

    fn split_by_author<'t>(&self, source: &'t Source, state: &NativeFileState) -> Fallible<TextByAuthor<'t>> {
        let parts = block::split(source)?;
        if let Some(block) = parts.block {
            let hand_written = parts.with_block(None, self.format());
            return Ok(TextByAuthor { generated: block, hand_written, has_block: true });
        }
        let was_generated = header::generator(&source.text) == Some(Generator::Hostmap)
            || matches!(state, NativeFileState::Edited { .. });
        if was_generated && !self.split_into_sections(&source.text).is_empty() {
            return Ok(TextByAuthor {
                generated: &source.text,
                hand_written: String::new(),
                has_block: false,
            });
        }
        Ok(TextByAuthor {
            generated: "",
            hand_written: header::strip(&source.text).to_owned(),
            has_block: false,
        })
    }

    /// Reads a generated section as an item of the route for `kind`. Returns `None` if there is no such
    /// route, or the section does not have its layout.
    fn parse_section(&self, section: &MarkedSection, kind: Kind) -> Option<NativeItem<'a>> {
        let reader = *self.readers.iter().find(|reader| reader.kind == kind)?;
        let mut item = NativeItem::new(reader, &self.found.path, &self.found.bindings);
        item.is_part_of_file = true;
        let spec_path = ProjectPath::new(&section.source).ok()?;
        item.implied_fields.insert("name".to_owned(), spec_path.stem().into());
        let body = match reader.route.import.section.as_ref().and_then(|layout| layout.get()) {
            Some(layout) => {
                let mut groups = named_groups(layout, &section.text)?;
                let body = groups.shift_remove("body")?;
                item.implied_fields.extend(groups.into_iter().map(|(field, text)| (field, text.into())));
                body
            }
            None => section.text.clone(),
        };
        item.body = prose::shift_headings(&body, -section.shift.min(HEADING_LEVELS).cast_signed());
        Some(item)
    }
}

impl<'a> Importer<'a> {
    /// Reads each text file to which these routes of one host write sections.
    pub(crate) fn read_section_files(&mut self, readers: &[RouteReader<'a>]) {
        let mut files: IndexMap<ProjectPath, SectionFile> = IndexMap::new();
        for &reader in readers {
            if !matches!(reader.route.destination, Destination::Section(_)) {
                continue;
            }
            for found in self.find_files(reader) {
                let file =
                    files.entry(found.path.clone()).or_insert(SectionFile { found, readers: Vec::new() });
                file.readers.push(reader);
            }
        }
        let mut already_read = HashSet::new();
        for file in files.values() {
            if self.is_part_of_item(&file.found) || !already_read.insert(&file.found.resolved) {
                continue;
            }
            if let Err(error) = self.read_section_file(file) {
                self.report_unreadable(&file.found.path, *error);
            }
        }
    }

    /// Returns whether what looks like a nested entry point is a new rule or agent, or an asset of a new skill.
    /// That it was visited is not enough to tell, since one file may be the entry point of several hosts.
    fn is_part_of_item(&self, file: &FoundFile) -> bool {
        self.visited.contains(&file.resolved)
            && !file.bindings.is_empty()
            && self.new_items.iter().any(|item| {
                item.assets.contains(&file.path)
                    || (item.path == file.path && item.bindings.contains_key("name"))
            })
    }

    fn read_section_file(&mut self, file: &SectionFile<'a>) -> Fallible<()> {
        let found = &file.found;
        let (Some(text), Some(&reader)) = (self.open(found)?, file.readers.first()) else { return Ok(()) };
        let state = self.file_state(&found.resolved, &text.bytes);
        if matches!(state, NativeFileState::InSync) || self.leave_if_conflicted(found, &text.source) {
            return Ok(());
        }
        if let NativeFileState::Edited { planned, is_stale } = &state
            && self.has_authors_text(&found.resolved)
        {
            self.read_edited_authors_text(file, &text, planned, *is_stale);
            return Ok(());
        }
        if let NativeFileState::Edited { planned, .. } = &state
            && self.read_edit_since_import(file, &text, planned)
        {
            return Ok(());
        }
        let mut parts = file.split_by_author(&text.source, &state)?;
        let mut read = self.read_generated_text(file, parts.generated, &state);
        add_paragraph(&mut parts.hand_written, &read.appended);
        if !parts.hand_written.trim().is_empty() {
            let mut item = NativeItem::new(reader, &found.path, &found.bindings);
            item.body = parts.hand_written;
            item.is_part_of_file = !parts.generated.is_empty();
            item.is_distinct = parts.has_block
                || (reader.kind != Kind::Instructions && self.was_written_by_sync(&found.resolved));
            read.new_items.push(item);
        } else if parts.generated.is_empty() {
            self.leave_alone(&found.path, LeaveReason::Empty);
        }

        if !read.is_incomplete {
            let claim = text.claim(reader.host, found);
            if let Some(last_item) = read.new_items.last_mut() {
                last_item.claims.push(claim);
            } else if read.has_changes {
                self.proposal.claims.push(claim);
            }
        }
        self.new_items.append(&mut read.new_items);
        Ok(())
    }

    /// Carries back an edit of instructions that import has taken over and no sync has written yet, so that they
    /// have no markers. Returns whether the file is such a one.
    fn read_edit_since_import(&mut self, file: &SectionFile<'a>, text: &NativeText, planned: &str) -> bool {
        let (found, Some(reader)) = (&file.found, file.readers.first()) else { return false };
        let mut sections = file.split_into_sections(planned);
        sections.truncate(1);
        let spec =
            sections.first().and_then(|section| self.spec_at(&ProjectPath::new(&section.source).ok()?));
        let Some(first) = sections.first() else { return false };
        if spec.is_none_or(|spec| spec.kind != Kind::Instructions)
            || self.was_written_by_sync(&found.resolved)
            || !file.split_into_sections(&text.source.text).is_empty()
        {
            return false;
        }
        let edited = MarkedSection { text: text.source.text.clone(), shift: 0, ..first.clone() };
        let mut read = SectionsRead::default();
        self.read_changed_section(file, &edited, &PlannedSections { sections, is_stale: false }, &mut read);
        if !read.is_incomplete {
            self.proposal.claims.push(text.claim(reader.host, found));
        }
        self.new_items.append(&mut read.new_items);
        true
    }

    /// Returns whether some spec names a file under `native-files`, so that it starts with text that has no marker.
    fn has_authors_text(&self, path: &ProjectPath) -> bool {
        let tree = &self.project.tree;
        let specs = self.planned.get(path).into_iter().flat_map(|artifact| artifact.specs());
        let mut files = specs.filter_map(|spec| self.spec_at(spec)).flat_map(|spec| &spec.adoption.files);
        files.any(|file| {
            [&file.path, file.entry_path()].iter().any(|named| tree.resolve(named).as_ref() == Ok(path))
        })
    }

    /// Reads the edits of a file that has its author's text above any generated sections.
    fn read_edited_authors_text(
        &mut self,
        file: &SectionFile<'a>,
        text: &NativeText,
        planned: &str,
        is_stale: bool,
    ) {
        let (found, Some(&reader)) = (&file.found, file.readers.first()) else { return };
        let (old_text, old_sections) = file.split_off_authors_text(planned);
        let (new_text, new_sections) = file.split_off_authors_text(&text.source.text);
        let state = NativeFileState::Edited { planned: old_sections.to_owned(), is_stale };
        let mut read = self.read_generated_text(file, new_sections, &state);

        let mut item = NativeItem::new(reader, &found.path, &found.bindings);
        item.body = new_text;
        add_paragraph(&mut item.body, &read.appended);
        if meaning::trim_lines(&old_text) != meaning::trim_lines(&item.body) {
            if let Some(spec) = self.spec_that_lives_in(&found.resolved) {
                item.reader.kind = spec.kind;
                let planned = NativeItem { body: old_text, ..item.clone() };
                read.is_incomplete |= !self.carry_edit(&EditBase { spec, planned, is_stale }, item);
            } else {
                // The file only pointed at another, and now says something of its own.
                item.is_distinct = true;
                read.new_items.push(item);
            }
        }
        if !read.is_incomplete {
            self.proposal.claims.push(text.claim(reader.host, found));
        }
        self.new_items.append(&mut read.new_items);
    }

    fn spec_that_lives_in(&self, path: &ProjectPath) -> Option<&'a Spec> {
        let tree = &self.project.tree;
        let mut specs = self.planned.get(path)?.specs().filter_map(|spec| self.spec_at(spec));
        specs
            .find(|spec| spec.adoption.files.iter().any(|file| tree.resolve(&file.path).as_ref() == Ok(path)))
    }

    /// Reads the sections that differ from the planned ones, and reports those that were deleted.
    fn read_generated_text(
        &mut self,
        file: &SectionFile<'a>,
        generated: &str,
        state: &NativeFileState,
    ) -> SectionsRead<'a> {
        let mut read = SectionsRead::default();
        if self.is_as_sync_wrote_it(&file.found.resolved, generated) {
            return read;
        }
        let planned = self.planned_sections(file, state);
        let mut sections = file.split_into_sections(generated);
        if !planned.is_stale && (planned.sections.len() > 1 || self.has_authors_text(&file.found.resolved)) {
            let appended = take_appended(&mut sections, &planned.sections);
            match sections.iter_mut().rfind(|section| self.is_from_instructions(section)) {
                Some(instructions) => add_paragraph(&mut instructions.text, &appended),
                None => read.appended = appended,
            }
        }
        for section in &sections {
            let is_planned = planned.sections.iter().any(|other| {
                other.source == section.source
                    && meaning::trim_lines(&other.text) == meaning::trim_lines(&section.text)
            });
            if !is_planned {
                read.has_changes = true;
                self.read_changed_section(file, section, &planned, &mut read);
            }
        }
        if generated.is_empty() || planned.is_stale {
            return read;
        }
        for expected in planned.sections {
            if sections.iter().all(|section| section.source != expected.source) {
                self.leave_alone(&file.found.path, LeaveReason::SectionRemoved { spec: expected.source });
                read.is_incomplete = true;
            }
        }
        read
    }

    fn is_from_instructions(&self, section: &MarkedSection) -> bool {
        let spec = ProjectPath::new(&section.source).ok().and_then(|path| self.spec_at(&path));
        spec.is_some_and(|spec| spec.kind == Kind::Instructions)
    }

    fn is_as_sync_wrote_it(&self, path: &ProjectPath, generated: &str) -> bool {
        let digest = meaning::digest_of_prose(generated);
        self.ledger.wrote_block(path, &digest)
            || self.ledger.claims_on(path).iter().any(|claim| claim.digest == digest)
    }

    fn planned_sections(&self, file: &SectionFile, state: &NativeFileState) -> PlannedSections {
        let path = &file.found.resolved;
        if let NativeFileState::Edited { planned, is_stale } = state {
            return PlannedSections { sections: file.split_into_sections(planned), is_stale: *is_stale };
        }
        match self.planned_content(path) {
            Some(ArtifactContent::Block { text, .. }) => PlannedSections {
                sections: file.split_into_sections(text),
                is_stale: self.is_text_stale(path, &meaning::digest_of_prose(text), text),
            },
            _ => PlannedSections::default(),
        }
    }

    /// Carries an edited section back to its spec, or makes a new item of a section that has no spec.
    fn read_changed_section(
        &mut self,
        file: &SectionFile<'a>,
        section: &MarkedSection,
        planned: &PlannedSections,
        read: &mut SectionsRead<'a>,
    ) {
        let spec_path = ProjectPath::new(&section.source).unwrap_or_default();
        let spec = self.spec_at(&spec_path);
        let planned_section = planned.sections.iter().find(|other| other.source == section.source);
        let kind = spec.map(|spec| spec.kind).or_else(|| kind_from_path(&spec_path));
        let Some(item) = kind.and_then(|kind| file.parse_section(section, kind)) else {
            let reason = LeaveReason::SectionNotRecognised { spec: section.source.clone() };
            self.leave_alone(&file.found.path, reason);
            read.is_incomplete |= planned_section.is_some() || spec.is_some();
            return;
        };
        if let Some(spec) = spec
            && let Some(planned_section) = planned_section
            && let Some(planned_item) = file.parse_section(planned_section, spec.kind)
        {
            let base = EditBase { spec, planned: planned_item, is_stale: planned.is_stale };
            read.is_incomplete |= !self.carry_edit(&base, item);
        } else {
            read.new_items.push(item);
        }
    }
}

/// Returns the kind that a spec at this path would have, for a section whose spec is gone.
fn kind_from_path(spec_path: &ProjectPath) -> Option<Kind> {
    let folder = spec_path.as_str().split('/').nth(1);
    match Kind::in_folders().find(|kind| folder == Some(kind.folder())) {
        Some(kind) => Some(kind),
        None if spec_path.extension() == "md" => Some(Kind::Instructions),
        None => None,
    }
}
