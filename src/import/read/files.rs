//! Reads the routes that give each spec a file or a folder of its own.

use super::file_state::NativeFileState;
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::pattern::Bindings;
use crate::base::value::{Map, Value};
use crate::format::{Format, Source, markdown, near_miss, repeats};
use crate::import::carry::EditBase;
use crate::import::search::FoundFile;
use crate::import::{Importer, LeaveReason, NativeItem, take_over};
use crate::model::Kind;
use crate::model::finding::{Code, Fallible, Finding, Level};
use crate::plan::OwnedPart;
use crate::spec::{self, Spec};
use crate::table::Destination;
use crate::translate;
use crate::translate::back::RouteReader;

impl<'a> Importer<'a> {
    /// Reads each file of these routes that holds one item.
    pub(crate) fn read_item_files(&mut self, readers: &[RouteReader<'a>]) {
        for &reader in readers {
            let route = reader.route;
            if !matches!(route.destination, Destination::File(_) | Destination::Folder(_)) {
                continue;
            }
            if reader.kind == Kind::Environment && route.import.section.is_some() {
                for file in self.find_files(reader) {
                    if let Err(error) = self.read_environment_script(reader, &file) {
                        self.report_unreadable(&file.path, *error);
                    }
                }
            }
            // What a template laid out cannot be taken apart again.
            if route.template.is_some() {
                continue;
            }
            let mut files = self.find_files(reader);
            // A skill may hold further ones, which are then its assets.
            if route.import.if_unread {
                files.sort_by_key(|file| file.path.ancestors().count());
            }
            for file in files {
                if route.import.if_unread && self.visited.contains(&file.resolved) {
                    continue;
                }
                if let Err(error) = self.read_item_file(reader, &file) {
                    self.report_unreadable(&file.path, *error);
                }
            }
        }
    }

    fn read_item_file(&mut self, reader: RouteReader<'a>, file: &FoundFile) -> Fallible<()> {
        let Some(text) = self.open(file)? else { return Ok(()) };
        let assets = match reader.route.destination {
            Destination::Folder(_) => self.find_assets(file),
            _ => Vec::new(),
        };
        let state = self.file_state(&file.resolved, &text.bytes);
        let spec = self.spec_behind(&file.resolved);
        if let Some(spec) = spec
            && !matches!(state, NativeFileState::HandWritten)
        {
            self.import_added_assets(reader.host, spec, file, &assets);
        }
        let is_read_for_assets = spec.is_some() && !self.selection.contains(&file.resolved);
        if is_read_for_assets
            || matches!(state, NativeFileState::InSync)
            || self.leave_if_conflicted(file, &text.source)
        {
            return Ok(());
        }

        let mut item = parse_item(reader, file, &text.source)?;
        if let Some(reason) = reason_if_not_an_item(&item) {
            self.leave_alone(&file.path, reason);
            return Ok(());
        }
        self.report_misread_text(&item, &text.source)?;
        item.claims.push(text.claim(reader.host, file));
        if let NativeFileState::Edited { planned, is_stale } = state
            && let Some(spec) = spec
        {
            let mut planned = parse_item(reader, file, &Source::new(file.path.as_str(), planned))?;
            move_first_lines_to_fields(spec, &mut planned, &mut item);
            self.carry_edit(&EditBase { spec, planned, is_stale }, item);
        } else {
            item.assets = assets;
            self.absorb_companion_files(&mut item);
            self.new_items.push(item);
        }
        Ok(())
    }

    /// Warns of keys that neither the host nor import reads. Fails for an agent whose frontmatter is not
    /// recognised, since as a spec it would get every tool.
    fn report_misread_text(&mut self, item: &NativeItem, source: &Source) -> Fallible<()> {
        if Format::from_path(&item.path) == Format::Json {
            self.proposal.findings.extend(repeats::warnings(source, &item.fields));
        }
        if item.fields.is_empty()
            && let Some(error) = near_miss::misplaced_frontmatter(source)
        {
            if item.kind() == Kind::Agent {
                return Err(error.into());
            }
            self.proposal.findings.push(Finding { level: Level::Warning, ..error });
        }
        Ok(())
    }

    /// Returns the spec from which sync would write a file.
    pub(super) fn spec_behind(&self, path: &ProjectPath) -> Option<&'a Spec> {
        self.spec_at(self.planned.get(path)?.specs().next()?)
    }

    /// Returns the other files in the folder of `main_file`, and marks them as accounted for.
    pub(crate) fn find_assets(&mut self, main_file: &FoundFile) -> Vec<ProjectPath> {
        let tree = &self.project.tree;
        let mut assets = tree.list(&main_file.path.parent()).files;
        assets.retain(|path| *path != main_file.path && !path.is_desktop_metadata());
        self.visited.extend(assets.iter().filter_map(|path| tree.resolve(path).ok()));
        // A private skill becomes a local one, which may have private files.
        if !tree.is_private(&main_file.path) {
            for path in assets.extract_if(.., |path| spec::assets::is_for_this_checkout(tree, path)) {
                self.leave_alone(&path, LeaveReason::IgnoredByGit);
            }
        }
        assets
    }

    /// Turns each asset that an extra route writes into fields of the item, if that route's rows explain
    /// all of it. Sync will then write that file from the fields, so it is no longer an asset.
    fn absorb_companion_files(&self, item: &mut NativeItem<'a>) {
        let tree = &self.project.tree;
        for extra in item.extra_files() {
            let Some(index) = item.assets.iter().position(|asset| asset.as_str() == extra.path) else {
                continue;
            };
            let asset = &item.assets[index];
            let (Ok(Some(source)), Some(bytes)) = (tree.source(asset), tree.bytes(asset)) else { continue };
            let native = Format::from_path(asset).parse(&source).unwrap_or_default();
            let Some(flags) = read_as_flags(RouteReader { route: extra.route, ..item.reader }, native) else {
                continue;
            };
            item.implied_fields.extend(flags);
            if let Ok(resolved) = tree.resolve(asset) {
                item.claims.push(take_over(item.reader.host, &resolved, OwnedPart::File, Digest::of(&bytes)));
            }
            item.assets.remove(index);
        }
    }
}

/// Returns the portable fields behind the `native` keys, if each native value gives one that is `true`.
fn read_as_flags(reader: RouteReader, native: Map) -> Option<Map> {
    if native.is_empty() {
        return None;
    }
    let fields = reader.read_fields(&native, &Bindings::new()).fields;
    let native_value_count = translate::flatten_value(Vec::new(), &native.into(), &[]).len();
    if fields.len() != native_value_count || fields.values().any(|flag| flag != true) {
        return None;
    }
    Some(fields)
}

/// Reads the first line of a generated file, and that of its edited version, as the field that it stands for.
fn move_first_lines_to_fields(spec: &Spec, planned: &mut NativeItem, edited: &mut NativeItem) {
    let Some(key) = &planned.reader.route.body.first_line else { return };
    let Some(written) = spec.fields.get(key).and_then(Value::as_str) else { return };
    let (line, rest) = split_first_line(&planned.body);
    if !planned.fields.is_empty() || !line.split_whitespace().eq(written.split_whitespace()) {
        return;
    }
    planned.fields.insert(key.clone(), line.into());
    planned.body = rest;
    let (line, rest) = split_first_line(&edited.body);
    let was_removed = planned.body.lines().next() == Some(&line);
    if edited.fields.is_empty() && !was_removed {
        edited.fields.insert(key.clone(), line.into());
        edited.body = rest;
    }
}

fn split_first_line(text: &str) -> (String, String) {
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    (line.to_owned(), rest.trim_start_matches('\n').to_owned())
}

/// Tells apart the files that only happen to lie among a host's items.
fn reason_if_not_an_item(item: &NativeItem) -> Option<LeaveReason> {
    if item.fields.is_empty() && item.path.stem().eq_ignore_ascii_case("readme") {
        return Some(LeaveReason::Readme);
    }
    let condition = item.reader.route.import.seen.as_ref()?;
    if condition.holds(|name| item.fields.get(name)).unwrap_or(false) {
        return None;
    }
    Some(LeaveReason::NotLoadedByHost { host: item.host_id().clone(), kind: item.kind() })
}

fn parse_item<'a>(reader: RouteReader<'a>, file: &FoundFile, source: &Source) -> Fallible<NativeItem<'a>> {
    let mut item = NativeItem::new(reader, &file.path, &file.bindings);
    let format = file.format(reader.route);
    if matches!(format, Format::Markdown | Format::Script | Format::Text) {
        let document = markdown::parse(source, &|_| true)?;
        item.fields = document.fields;
        item.body = document.body;
        return Ok(item);
    }
    item.fields = format.parse(source)?;
    if let Some(body_key) = &reader.route.body.key
        && !item.move_body_out_of_fields()
        && !reader.route.body.optional
        && reader.route.body.reference(&item.fields).is_none()
    {
        let finding = Finding::error(Code::NotImported, format!("`{}` has no `{body_key}`", file.path))
            .at(&file.path)
            .help(format!("add `{body_key}`, then import again"));
        return Err(finding.into());
    }
    Ok(item)
}
