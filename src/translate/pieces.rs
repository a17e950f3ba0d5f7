//! Runs a route from its condition to its pieces: chooses the case, fills the fields and finds the path.

use std::sync::Arc;

use smallvec::SmallVec;

use super::piece::{Piece, PieceContent, Placement};
use super::route::{RouteRun, RouteSkipped};
use super::rows::make_numbered_lists;
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::base::value::Map;
use crate::model::Kind;
use crate::model::finding::{Finding, Reason};
use crate::table::{Destination, OutputScope, RouteCase, TokenForm};

/// What one pass of a route writes, and to which paths. Most passes write one thing.
type PlacedContents = SmallVec<[(ProjectPath, PieceContent); 1]>;

impl<'a> RouteRun<'a, '_> {
    /// Runs the route, and returns its pieces. There are none if the route is not for this spec.
    pub(super) fn build_pieces(&mut self) -> Result<Vec<Piece<'a>>, RouteSkipped> {
        let route = self.route;
        if !self.is_for_spec()? {
            return Ok(Vec::new());
        }
        self.loop_items.extend(self.values_within_package());
        let items = match (&route.permissions, &route.guard, &route.each) {
            (Some(word_list), ..) => self.native_permission_rules(word_list)?,
            (None, Some(condition), _) => self.guard_items(condition)?,
            // No folder brings in an on-demand or manual rule.
            (None, None, Some(_)) if self.record.deferral.is_some() => return Ok(Vec::new()),
            (None, None, Some(name)) => self.take_loop_items(name),
            (None, None, None) => return self.run_once(),
        };
        // A case that skips one permission rule, or one item of a spec whose keys go separate ways, does
        // not skip the others.
        let are_independent =
            route.permissions.is_some() || route.kind.is_some_and(Kind::is_split_across_routes);
        let mut pieces = Vec::new();
        for result in self.run_for_items(items, Self::run_on_item) {
            match result {
                Ok(item_pieces) => pieces.extend(item_pieces),
                Err(RouteSkipped) if are_independent => {}
                Err(RouteSkipped) => return Err(RouteSkipped),
            }
        }
        Ok(pieces)
    }

    /// Returns whether the spec takes the route. A native file has chosen its route already, unless it is one that
    /// several routes write entries to.
    fn is_for_spec(&mut self) -> Result<bool, RouteSkipped> {
        let route = self.route;
        match self.native_path {
            Some(_) if route.destination.entry().is_none() => Ok(true),
            None if route.import.only || !self.has_path_in_scope() => Ok(false),
            _ => self.condition_holds(route.when.as_ref()),
        }
    }

    /// Returns whether the route can run in the host's scope. In the user scope, its path must name an
    /// output, and each output that it names must have a user path.
    fn has_path_in_scope(&self) -> bool {
        let host = self.host();
        if host.scope != OutputScope::User {
            return true;
        }
        let slots = self.route.destination.path().slots();
        let mut outputs = slots.filter(|slot| host.table.outputs.contains_key(*slot)).peekable();
        outputs.peek().is_some() && outputs.all(|key| host.output(key).is_some())
    }

    /// Runs the route on its current item. A permission rule that a case skips in silence is left to other routes.
    fn run_on_item(&mut self) -> Result<Vec<Piece<'a>>, RouteSkipped> {
        let earlier_findings = self.findings.len();
        let result = self.run_once();
        if self.route.permissions.is_some() && (result.is_ok() || self.findings.len() > earlier_findings) {
            self.mark_rule_handled();
        }
        result
    }

    /// Runs the route on the record, or on the current item of its `each` or `permissions`.
    fn run_once(&mut self) -> Result<Vec<Piece<'a>>, RouteSkipped> {
        let (case, mut fields) = self.build_fields()?;
        for value in fields.values_mut() {
            self.point_at_user_scripts(value);
        }
        let slots = self.compute_slots()?;
        let path = self.output_path(&slots)?;

        let mut contents = self.contents_for_shape(path, &slots, fields)?;
        self.report_unpicked_entries();
        // The main piece stays the last.
        if let Some(file) = contents.last().and_then(|(path, content)| self.file_for_body(path, content)) {
            contents.insert(0, (file, PieceContent::Section { template_values: Arc::default() }));
        }
        for script in std::mem::take(&mut self.script_copies) {
            contents.push((self.parse_output_path(script.to.as_str())?, PieceContent::Copy(script.from)));
        }

        let effect = self.permission_effect();
        let pieces = contents.into_iter().map(|(path, content)| Piece {
            host: self.host(),
            spec: self.spec,
            route: self.route,
            case,
            route_index: self.route_index,
            path,
            placement: if self.native_path.is_some() { Placement::InPlace } else { Placement::ByTable },
            resolved_path: None,
            is_withheld: false,
            effect,
            content,
        });
        Ok(pieces.collect())
    }

    /// Returns the file that gets the spec's body, if an adopted document or entry at `path` only refers to one.
    fn file_for_body(&self, path: &ProjectPath, content: &PieceContent) -> Option<ProjectPath> {
        if self.native_path.is_none()
            || self.route.body.from_file.is_none()
            || self.spec?.body.trim().is_empty()
        {
            return None;
        }
        let fields = match content {
            PieceContent::Document { fields, .. } => fields,
            PieceContent::Entry(entry) => entry.value.as_object()?,
            PieceContent::Section { .. } | PieceContent::Include { .. } | PieceContent::Copy(_) => {
                return None;
            }
        };
        self.route.body.file_of_body(fields, path)
    }

    /// Chooses the case, runs the rows and the checks, and returns the case with the native fields.
    pub(super) fn build_fields(&mut self) -> Result<(Option<&'a RouteCase>, Map), RouteSkipped> {
        let route = self.route;
        let case = self.choose_case()?;
        let mut fields = Map::new();
        if let Some(case) = case {
            fields.clone_from(&case.set);
            self.run_rows(&case.fields, &mut fields)?;
            for name in case.uses.iter().chain(case.means.keys()) {
                self.mark_honoured(name);
            }
        }
        self.run_rows(&route.fields, &mut fields)?;
        let case_keys = case.into_iter().flat_map(|case| case.fields.keys());
        make_numbered_lists(case_keys.chain(route.fields.keys()), &mut fields);
        for name in &route.uses {
            self.mark_honoured(name);
        }
        let case_drops = case.into_iter().flat_map(|case| &case.drops);
        for (field, loss) in route.drops.iter().chain(case_drops) {
            self.loss_levels.insert(field, *loss);
        }
        for check in route.checks.values() {
            if self.condition_holds(check.when.as_ref())? {
                self.report_remark(check);
            }
        }
        Ok((case, fields))
    }

    /// Returns the first case whose condition holds, and reports its finding.
    fn choose_case(&mut self) -> Result<Option<&'a RouteCase>, RouteSkipped> {
        for case in self.route.cases_in_order() {
            if case.import_only || !self.condition_holds(case.when.as_ref())? {
                continue;
            }
            if case.lacks_mode && self.keeps_mode {
                self.lacks_mode = true;
                return Err(RouteSkipped);
            }
            if let Some(remark) = &case.finding {
                self.report_remark(remark);
            }
            return if case.skip { Err(RouteSkipped) } else { Ok(Some(case)) };
        }
        Ok(None)
    }

    /// Runs the rows under `slots`, which give the placeholders of the path their values.
    fn compute_slots(&mut self) -> Result<Map, RouteSkipped> {
        let mut slots = Map::new();
        for (key, row) in &self.route.slots {
            let earlier_findings = self.findings.len();
            let Some(value) = self.compute_row(key, row)? else {
                let message = format!(
                    "{} names its file or entry after `{key}`, which this spec lacks",
                    self.host().id
                );
                return Err(self.leave_out(key, Reason::PathValueMissing { key: key.into() }, message));
            };
            // If a row carries the name too, only the file's name has changed, which needs no finding.
            if self.route.fields.contains_key(key) {
                self.findings.truncate(earlier_findings);
            }
            slots.insert(key.clone(), value);
        }
        Ok(slots)
    }

    /// Fills the route's path, and checks that the host can be given a file there.
    fn output_path(&mut self, slots: &Map) -> Result<ProjectPath, RouteSkipped> {
        let host = self.host();
        if let Some(path) = self.native_path {
            // The place of a file stands for these, whether or not the route's own path has them.
            self.mark_honoured("name");
            self.mark_honoured("scope");
            return Ok(path.clone());
        }
        let text = self.fill_address(self.route.destination.path(), slots)?;
        let path = self.parse_output_path(&text)?;
        if host.scope == OutputScope::User && !host.paths().any(|folder| path.strip_folder(&folder).is_some())
        {
            let message = format!("{} has no user-wide file for this spec", host.id);
            return Err(self.leave_out("scope", Reason::NoUserScopePath, message));
        }
        if let Some(moved) = self.context.moved_entry_point().filter(|moved| moved.usual == path) {
            return Ok(moved.native.clone());
        }
        self.warn_if_hidden(&path);
        self.yield_to_namesake()?;
        Ok(path)
    }

    /// Parses a path, and reports an error unless it is inside the project and valid on every system.
    fn parse_output_path(&mut self, text: &str) -> Result<ProjectPath, RouteSkipped> {
        let fault = match ProjectPath::new(text) {
            Ok(path) if path.unportable_part().is_none() && !path.is_root() => return Ok(path),
            Ok(path) => {
                let part = path.unportable_part().unwrap_or_default();
                format!("cannot be checked out on every system, because of `{part}`")
            }
            Err(error) => error.to_string(),
        };
        let message = format!("the output `{}` {fault}", text.escape_debug());
        let reason = Reason::OutputPathInvalid { path: text.into(), fault: fault.into() };
        let finding = Finding::error(reason, message)
            .help("change the spec's name or scope, or the path under `outputs` in the config");
        self.report("name", finding);
        Err(RouteSkipped)
    }

    /// Warns if the project has the route's `hidden-by` file, which the host reads instead of `path`.
    fn warn_if_hidden(&mut self, path: &ProjectPath) {
        let Some(name) = &self.route.hidden_by else { return };
        let Ok(rival) = path.parent().join(name) else { return };
        if rival == *path || !self.context.is_file(&rival) {
            return;
        }
        let message = format!("{} reads `{rival}` instead of `{path}`", self.host().id);
        let finding = Finding::warning(Reason::OutputHidden { path: path.clone(), by: rival }, message)
            .effect("it does not load this spec")
            .help("move the text of the file that it reads into a spec, then remove that file");
        self.findings.push(finding);
    }

    /// Turns the native fields into entries, a section or a file, as the route's shape asks.
    fn contents_for_shape(
        &mut self,
        path: ProjectPath,
        slots: &Map,
        mut fields: Map,
    ) -> Result<PlacedContents, RouteSkipped> {
        let route = self.route;
        let mut contents = PlacedContents::new();
        match (&route.destination, &route.overlay) {
            (Destination::Entry(shape), _) => {
                for entry in self.build_entries(shape, slots, fields)? {
                    contents.push((path.clone(), PieceContent::Entry(Box::new(entry))));
                }
            }
            (Destination::Section(section), _) => {
                if route.permissions.is_none() {
                    self.add_extra_keys(None);
                }
                if let Some(entry_point) = &section.named_in {
                    contents.extend(self.pointer_in(entry_point, &path, slots)?);
                }
                contents.push((
                    path,
                    PieceContent::Section { template_values: self.template_values(slots).into() },
                ));
            }
            (Destination::File(_), Some(overlay)) if route.template.is_none() => {
                contents.push((path, PieceContent::Copy(self.context.overlay_path(overlay))));
            }
            (Destination::File(_) | Destination::Folder(_), _) => {
                self.add_extra_keys(Some(&mut fields));
                if matches!(route.destination, Destination::Folder(_)) {
                    self.copy_assets_beside(&path, &mut contents);
                }
                let mut template_values = self.template_values(slots);
                if route.template.is_some() {
                    template_values.insert("native".to_owned(), fields.clone().into());
                }
                contents.push((path, PieceContent::Document { fields, template_values }));
            }
        }
        Ok(contents)
    }

    /// Returns an include of `target` for the file that the host looks for, unless that is `target` itself.
    fn pointer_in(
        &mut self,
        entry_point: &Pattern,
        target: &ProjectPath,
        slots: &Map,
    ) -> Result<Option<(ProjectPath, PieceContent)>, RouteSkipped> {
        let Some(TokenForm::Native(include)) = &self.route.body.file else { return Ok(None) };
        if self.host().scope == OutputScope::User {
            return Ok(None);
        }
        let text = self.fill_address(entry_point, slots)?;
        let path = self.parse_output_path(&text)?;
        if path == *target {
            return Ok(None);
        }
        let relative = format!("./{}", target.relative_to(&path.parent()));
        let line = include.fill_with(&[("path", target.as_str()), ("relative", &relative)]);
        Ok(Some((path, PieceContent::Include { target: target.clone(), line })))
    }

    /// Adds a copy of each of the spec's other files, in the folder of `main_file`.
    fn copy_assets_beside(&self, main_file: &ProjectPath, contents: &mut PlacedContents) {
        let Some(spec) = self.spec else { return };
        for asset in &spec.assets {
            if let Some(name) = spec.asset_name(asset)
                && let Ok(destination) = main_file.parent().join(name)
            {
                contents.push((destination, PieceContent::Copy(asset.clone())));
            }
        }
    }

    /// Returns the values that the route's template reads, or all of them if that is not known.
    fn template_values(&self, slots: &Map) -> Map {
        let mut values = Map::new();
        let Some(template) = &self.route.template else { return values };
        let names_read = self.context.project.templates.variables_read(template);
        // Of two values with one name, the later wins.
        let scopes = [&self.context.globals, slots].into_iter().chain(&self.loop_items);
        let scoped_values = scopes.flatten().map(|(name, value)| (name.as_str(), value));
        for (name, value) in self.record.values().chain(scoped_values) {
            if names_read.as_ref().is_none_or(|names| names.contains(name)) {
                values.insert(name.to_owned(), value.clone());
            }
        }
        values
    }
}
