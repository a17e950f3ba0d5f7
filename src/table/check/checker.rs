//! Walks one table and collects its problems.

use super::conflicts;
use super::problem::{LocatedProblem, NameKind, TableProblem};
use super::values::{readable_values, variables_of};
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::base::suggest;
use crate::model::Kind;
use crate::table::map_converter::{VALUE_VARIABLE, find_unknown_callable};
use crate::table::{
    Converter, Destination, Expression, MapConverter, Route, RouteCase, Row, Rows, Table, Templates,
};

const PATH_HELP: &str = "name a path inside the project";

/// The state of a walk over one table. Each method takes the `key` to point at, below the current `path`.
pub(super) struct TableChecker<'a> {
    table: &'a Table,
    templates: &'a Templates,
    /// The keys that lead to the part that is being checked.
    path: Vec<String>,
    /// The names of the values that the current route can read.
    readable: Vec<String>,
    /// Whether the current route has a `kind`.
    has_kind: bool,
    /// Whether import must be able to undo the rows that are being checked.
    is_imported: bool,
    problems: Vec<LocatedProblem>,
}

impl<'a> TableChecker<'a> {
    /// Returns the problems of a table.
    pub(super) fn run(table: &'a Table, templates: &'a Templates) -> Vec<LocatedProblem> {
        let mut checker = Self {
            table,
            templates,
            path: Vec::new(),
            readable: Vec::new(),
            has_kind: true,
            is_imported: false,
            problems: Vec::new(),
        };
        checker.under(&["outputs"], Self::check_outputs);
        checker.under(&["words"], Self::check_word_lists);
        checker.under(&["routes"], Self::check_routes);
        checker.under(&["retired"], Self::check_retired);
        checker.problems
    }

    /// Runs `check` with `keys` added to the current path.
    fn under(&mut self, keys: &[&str], check: impl FnOnce(&mut Self)) {
        let depth = self.path.len();
        self.path.extend(keys.iter().map(|key| (*key).to_owned()));
        check(self);
        self.path.truncate(depth);
    }

    fn report(&mut self, key: &str, problem: TableProblem, help: impl Into<String>) {
        let mut keys = self.path.clone();
        keys.push(key.to_owned());
        self.problems.push(LocatedProblem { problem, keys, help: help.into() });
    }

    fn check_outputs(&mut self) {
        let outputs = &self.table.outputs;
        for (index, (key, output)) in outputs.iter().enumerate() {
            let Some(path) = &output.project else { continue };
            if let Err(error) = ProjectPath::new(&path.to_string()) {
                self.report(
                    key,
                    TableProblem::OutputOutsideProject { output: key.clone(), error },
                    PATH_HELP,
                );
            }
            for slot in path.slots() {
                self.check_name(key, NameKind::Output, slot, outputs.keys().take(index));
            }
        }
    }

    fn check_word_lists(&mut self) {
        for (list, words) in &self.table.words {
            for (word, placeholder) in words.unbound_placeholders() {
                let word = word.to_string();
                let problem = TableProblem::UnboundPlaceholder {
                    word: word.clone(),
                    placeholder: placeholder.to_owned(),
                };
                let help = "use the same placeholders on both sides";
                self.under(&[list], |checker| checker.report(&word, problem, help));
            }
        }
    }

    fn check_routes(&mut self) {
        let routes = &self.table.routes;
        for (index, (name, route)) in routes.iter().enumerate() {
            self.under(&[name], |checker| checker.check_route(route));
            let mut earlier = routes.iter().take(index);
            if let Some((other, _)) = earlier.find(|(_, other)| conflicts::routes_collide(other, route)) {
                let path = route.destination.path().to_string();
                let problem =
                    TableProblem::CollidingRoutes { first: other.clone(), second: name.clone(), path };
                self.report(
                    name,
                    problem,
                    "give one of them another path, or a `when` that excludes the other",
                );
            }
        }
    }

    fn check_retired(&mut self) {
        self.readable = vec!["name".to_owned()];
        for (name, retired) in &self.table.retired {
            self.under(&[name], |checker| checker.check_placeholders("path", &retired.path, &Rows::new()));
        }
    }

    fn check_route(&mut self, route: &Route) {
        let table = self.table;
        self.has_kind = route.kind.is_some();
        self.readable = readable_values(route);
        self.check_destination(route);
        self.check_condition("when", route.when.as_ref());
        self.check_condition("guard", route.guard.as_ref());
        self.check_fields("each", &route.each);
        if let Some(list) = &route.permissions {
            self.check_name("permissions", NameKind::WordList, list, table.words.keys());
        }
        if let Some(name) = &route.template {
            self.check_template(name);
        }
        if let Some(row) = &route.extras.at {
            self.check_name("extras", NameKind::Row, row, route.fields.keys());
        }
        self.check_route_rows(route);
        self.check_fields("uses", &route.uses);
        self.check_fields("drops", route.drops.keys());
        self.check_limits(&route.limits);
        for (name, check) in &route.checks {
            self.under(&["checks", name], |checker| checker.check_condition("when", check.when.as_ref()));
        }
        self.under(&["cases"], |checker| checker.check_cases(route));
    }

    fn check_route_rows(&mut self, route: &Route) {
        self.is_imported = is_imported(route);
        self.under(&["slots"], |checker| checker.check_rows(&route.slots));
        if let Some(row) = &route.value {
            // A lone value need not be reversible.
            self.is_imported = false;
            self.check_row("value", row);
            self.is_imported = is_imported(route);
        }
        if let Some(entry) = route.destination.entry() {
            self.under(&["entry", "beside"], |checker| checker.check_rows(&entry.beside));
        }
        self.under(&["fields"], |checker| checker.check_rows(&route.fields));
    }

    fn check_destination(&mut self, route: &Route) {
        let key = route.destination.key();
        if let Some(entry) = route.destination.entry() {
            for pattern in &entry.at.keys {
                self.check_placeholders(key, pattern, &route.slots);
            }
        }
        let pattern = route.destination.path();
        self.check_placeholders(key, pattern, &route.slots);

        let path = pattern.to_string();
        if let Err(error) = ProjectPath::new(&path) {
            self.report(key, TableProblem::PathOutsideProject { path: path.clone(), error }, PATH_HELP);
        }
        let writes_a_file_per_spec =
            matches!(route.destination, Destination::File(_) | Destination::Folder(_))
                && route.kind.is_some_and(|kind| kind != Kind::Environment)
                && !route.extra;
        if writes_a_file_per_spec && !pattern.slots().any(|slot| matches!(slot, "name" | "guard_name")) {
            let help = "put `<name>` in the path, or make it a `section`";
            self.report(key, TableProblem::PathWithoutName { path }, help);
        }
    }

    fn check_template(&mut self, name: &str) {
        if let Err(error) = self.templates.compile(name) {
            let help = self.templates.help(name, &error);
            self.report("template", TableProblem::BrokenTemplate { name: name.to_owned(), error }, help);
        }
    }

    fn check_cases(&mut self, route: &Route) {
        // Import knows an item of a first-match list by the case whose rows can be undone.
        let must_differ =
            self.is_imported && route.destination.entry().is_none_or(|entry| !entry.first_match);
        for (name, case) in &route.cases {
            let earlier: Vec<&RouteCase> =
                route.cases_in_order().take_while(|other| !std::ptr::eq(*other, case)).collect();
            if conflicts::is_unreachable(case, &earlier) {
                let help =
                    "an earlier case takes all of its specs; change its `when`, or move it with `before`";
                self.report(name, TableProblem::UnreachableCase { case: name.clone() }, help);
            }
            if must_differ && earlier.iter().any(|other| conflicts::are_ambiguous(other, case)) {
                let help = "give it a `set` or a `seen` of its own";
                self.report(name, TableProblem::AmbiguousCase { case: name.clone() }, help);
            }
            self.under(&[name], |checker| checker.check_case(route, case));
        }
    }

    fn check_case(&mut self, route: &Route, case: &RouteCase) {
        self.check_condition("when", case.when.as_ref());
        if let Some(next) = &case.before {
            self.check_name("before", NameKind::Case, next, route.cases.keys());
        }
        self.check_fields("means", case.means.keys());
        self.under(&["fields"], |checker| checker.check_rows(&case.fields));
        self.check_fields("uses", &case.uses);
        self.check_fields("drops", case.drops.keys());
        self.check_limits(&case.limits);
    }

    fn check_rows(&mut self, rows: &Rows) {
        for (key, row) in rows {
            self.check_row(key, row);
        }
    }

    fn check_row(&mut self, key: &str, first: &Row) {
        for (depth, row) in first.chain().enumerate() {
            let row_keys = [vec![key], vec!["else"; depth]].concat();
            if let Some(source) = row.source(key) {
                self.check_field(key, source);
            }
            self.check_condition(key, row.when.as_ref());
            if row.set.is_some() && row.from.is_some() {
                let help = "keep one, or put the constant under `else`";
                self.report(key, TableProblem::TwoSources { row: key.to_owned() }, help);
            }
            for (index, converter) in row.via.iter().enumerate() {
                self.check_converter(key, converter);
                if let Converter::Map(converter) = converter {
                    let index = index.to_string();
                    let keys = [&row_keys[..], &["via", &index]].concat();
                    self.under(&keys, |checker| checker.check_map(converter));
                }
            }
            self.under(&[&row_keys[..], &["fields"]].concat(), |checker| checker.check_rows(&row.fields));
        }
        if self.is_imported && conflicts::is_irreversible(first) {
            let help = "use cases with `means`, put the row under `else`, \
                        or set `import: { from: [] }`";
            self.report(key, TableProblem::IrreversibleRow { row: key.to_owned() }, help);
        }
    }

    fn check_converter(&mut self, key: &str, converter: &Converter) {
        let table = self.table;
        match converter {
            Converter::Words(list) | Converter::Aliases(list) => {
                self.check_name(key, NameKind::WordList, list, table.words.keys());
            }
            Converter::Inline(route) => self.check_name(key, NameKind::Route, route, table.routes.keys()),
            Converter::Scripts(folder) => self.check_placeholders(key, folder, &Rows::new()),
            _ => {}
        }
    }

    fn check_map(&mut self, converter: &MapConverter) {
        self.check_map_expression("map", &converter.map);
        if let Some(back) = &converter.back {
            self.check_map_expression("back", back);
        }
    }

    fn check_map_expression(&mut self, key: &str, expression: &Expression) {
        let mut unknown: Vec<&String> =
            variables_of(expression).filter(|name| *name != VALUE_VARIABLE).collect();
        unknown.sort();
        for name in &unknown {
            let problem = TableProblem::UnknownName { kind: NameKind::Variable, name: (*name).clone() };
            self.report(key, problem, format!("`{key}` can read only `{VALUE_VARIABLE}`"));
        }
        if unknown.is_empty()
            && let Some(error) = find_unknown_callable(expression)
        {
            let problem = TableProblem::BrokenExpression { text: expression.text.clone(), error };
            self.report(
                key,
                problem,
                "use the filters and tests of minijinja, or those in docs/maintainers/table-language.md",
            );
        }
    }

    fn check_limits(&mut self, names: &[String]) {
        let limits = &self.table.limits;
        for name in names {
            self.check_name("limits", NameKind::Limit, name, limits.keys());
        }
    }

    fn check_condition(&mut self, key: &str, condition: Option<&Expression>) {
        let Some(condition) = condition else { return };
        self.check_fields(key, variables_of(condition));
        let outputs = &self.table.outputs;
        for rest in condition.text.split("outputs['").skip(1) {
            let name = rest.split('\'').next().unwrap_or_default();
            self.check_name(key, NameKind::Output, name, outputs.keys());
        }
    }

    /// Checks that each placeholder in a pattern is an output, one of `slots`, or a readable value.
    fn check_placeholders(&mut self, key: &str, pattern: &Pattern, slots: &Rows) {
        let known: Vec<String> =
            self.table.outputs.keys().chain(slots.keys()).chain(&self.readable).cloned().collect();
        for slot in pattern.slots() {
            self.check_name(key, NameKind::Placeholder, first_key(slot), &known);
        }
    }

    fn check_fields<'n>(&mut self, key: &str, names: impl IntoIterator<Item = &'n String>) {
        for name in names {
            self.check_field(key, name);
        }
    }

    /// Checks that the current route can read the value that a dotted name starts with.
    fn check_field(&mut self, key: &str, dotted_name: &str) {
        let name = first_key(dotted_name);
        // An expression spells `agent-only` as `agent_only`.
        if !self.readable.contains(&name.replace('_', "-")) {
            self.check_name(key, NameKind::Field, name, &self.readable.clone());
        }
    }

    /// Checks that `name` is one of the `known` names of its kind.
    fn check_name<'n>(
        &mut self,
        key: &str,
        kind: NameKind,
        name: &str,
        known: impl IntoIterator<Item = &'n String>,
    ) {
        let known: Vec<&str> = known.into_iter().map(String::as_str).collect();
        if known.contains(&name) {
            return;
        }
        let is_typo = suggest::nearest(name, known.iter().copied()).is_some();
        let help = match kind {
            NameKind::Output | NameKind::Placeholder if !is_typo => {
                format!("add `{name}` under `outputs`, as `{name}: {{}}` if it has no default")
            }
            NameKind::Field if !is_typo && !self.has_kind => {
                "give the route a `kind`; without one it has no fields".to_owned()
            }
            _ => suggest::help(name, known),
        };
        self.report(key, TableProblem::UnknownName { kind, name: name.to_owned() }, help);
    }
}

fn first_key(dotted_name: &str) -> &str {
    dotted_name.split('.').next().unwrap_or(dotted_name)
}

/// Returns whether import reads back what a route's rows write.
fn is_imported(route: &Route) -> bool {
    route.kind.is_some()
        && !route.extra
        && route.template.is_none()
        && route.import.from.as_ref().is_none_or(|places| !places.is_empty())
}
