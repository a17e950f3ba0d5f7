//! Runs the routes of one host, and holds the values that all of them share.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use once_cell::sync::OnceCell;

use super::entry_points::{IncludedFiles, ReachedFiles};
use super::in_place::{MovedEntryPoint, RouteTask};
use super::namesakes::SpecPathsByName;
use super::neighbours::ScriptIndex;
use super::piece::Piece;
use super::record::Record;
use super::route::RouteRun;
use super::rule_names::RuleNames;
use super::{environment, losses, packages, portable_hook};
use crate::base::path::ProjectPath;
use crate::base::pattern::{Bindings, Pattern};
use crate::base::value::{Map, Value};
use crate::config::{FileLayout, memory};
use crate::format::{Format, yaml};
use crate::model::finding::{Code, Fallible, Finding, Level, OrReport, Place, has_error};
use crate::model::{Kind, Layout};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::{FallbackRole, Host, OutputScope, PreparedValues, Route};
use crate::tree::IgnoreRules;

/// One host of one project, ready to translate specs.
pub(super) struct HostContext<'a> {
    pub project: &'a Project,
    pub host: &'a Host,
    /// The values that every expression and template can read.
    pub globals: Map,
    /// The maps and lists among `globals`, converted for expressions.
    pub prepared: PreparedValues,
    /// For each route, the paths at which the host reads its files. They are made when a spec names one.
    pub places: OnceCell<Vec<Vec<Pattern>>>,
    /// The cache behind [`Self::moved_entry_point`].
    pub moved_entry_point: OnceCell<Option<MovedEntryPoint>>,
    /// The names of the rules that become skills or commands. All hosts of one run share them.
    pub rule_names: Arc<RuleNames>,
    pub included_files: Arc<IncludedFiles>,
    pub reached: ReachedFiles,
    /// The answers that [`Self::is_shared_folder`] has given.
    shared_folder_cache: Mutex<HashMap<ProjectPath, bool>>,
    /// The scripts in each list of folders that a spec has used.
    pub script_indexes: Mutex<HashMap<Vec<ProjectPath>, Arc<ScriptIndex>>>,
    pub spec_paths: SpecPathsByName,
    /// The answers that [`Self::is_file`] has given.
    is_file_cache: Mutex<HashMap<ProjectPath, bool>>,
    /// The answers that [`Self::locate_in_table`] has given.
    place_cache: Mutex<HashMap<Vec<String>, Place>>,
}

/// Which of a host's routes a spec is run through.
#[derive(Clone, Copy)]
pub(super) struct RouteChoice {
    kind: Kind,
    fallback: Option<FallbackRole>,
    /// Whether a case with `lacks-mode` turns the rule away.
    keeps_mode: bool,
}

impl RouteChoice {
    /// Chooses the usual routes of a kind.
    pub(super) fn of_kind(kind: Kind) -> Self {
        Self { kind, fallback: None, keeps_mode: false }
    }

    /// Chooses the routes that are one sort of fallback for rules.
    pub(super) fn fallback(role: FallbackRole) -> Self {
        Self { fallback: Some(role), ..Self::of_kind(Kind::Rule) }
    }

    /// Returns the same choice, in which a case with `lacks-mode` turns the rule away.
    pub(super) fn keeping_mode(self) -> Self {
        Self { keeps_mode: true, ..self }
    }
}

/// What some routes have made of one spec.
#[derive(Default)]
pub(super) struct RoutesOutcome<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub findings: Vec<Finding>,
    /// Whether a route turned the spec away.
    pub is_skipped: bool,
    /// Whether it did so because the host lacks the rule's mode.
    pub lacks_mode: bool,
}

impl RoutesOutcome<'_> {
    /// Returns whether the spec itself reaches the host.
    pub(super) fn has_main_piece(&self) -> bool {
        self.pieces.iter().any(Piece::is_main)
    }
}

impl<'a> HostContext<'a> {
    /// Returns a context for each of these hosts of a project.
    pub(super) fn for_hosts(project: &'a Project, hosts: impl Iterator<Item = &'a Host>) -> Vec<Self> {
        let rule_names = Arc::new(RuleNames::default());
        let included_files = Arc::new(IncludedFiles::default());
        let contexts = hosts.map(|host| Self {
            rule_names: rule_names.clone(),
            included_files: included_files.clone(),
            ..Self::new(project, host)
        });
        contexts.collect()
    }

    /// Gathers the global values for one of a project's hosts.
    pub(super) fn new(project: &'a Project, host: &'a Host) -> Self {
        let globals = global_values(project, host);
        Self {
            project,
            host,
            prepared: PreparedValues::new(&globals),
            globals,
            places: OnceCell::new(),
            moved_entry_point: OnceCell::new(),
            rule_names: Arc::default(),
            included_files: Arc::default(),
            reached: ReachedFiles::default(),
            shared_folder_cache: Mutex::default(),
            script_indexes: Mutex::default(),
            spec_paths: SpecPathsByName::new(),
            is_file_cache: Mutex::default(),
            place_cache: Mutex::default(),
        }
    }

    /// Returns whether a path is a file. The answer is cached, since many specs ask about the same path.
    pub(super) fn is_file(&self, path: &ProjectPath) -> bool {
        let tree = &self.project.tree;
        match self.is_file_cache.lock() {
            Ok(mut cache) => *cache.entry(path.clone()).or_insert_with(|| tree.is_file(path)),
            Err(_) => tree.is_file(path),
        }
    }

    /// Returns whether a folder exists and git does not ignore it, so that every clone has it.
    pub(super) fn is_shared_folder(&self, folder: &ProjectPath) -> bool {
        if let Some(answer) =
            self.shared_folder_cache.lock().ok().and_then(|cache| cache.get(folder).copied())
        {
            return answer;
        }
        let tree = &self.project.tree;
        let answer = tree.is_folder(folder) && !IgnoreRules::new(tree).ignores_folder(folder);
        if let Ok(mut cache) = self.shared_folder_cache.lock() {
            cache.insert(folder.clone(), answer);
        }
        answer
    }

    /// Returns where a key of the host's table is written. The answer is cached, since finding it merges the
    /// table again, and a mistake in a table may fail for every spec.
    pub(super) fn locate_in_table(&self, keys: Vec<String>) -> Place {
        let (catalog, host) = (&self.project.catalog, &self.host.id);
        match self.place_cache.lock() {
            Ok(mut cache) => cache.entry(keys).or_insert_with_key(|keys| catalog.locate(host, keys)).clone(),
            Err(_) => catalog.locate(host, &keys),
        }
    }

    /// Returns the global value that a dotted name starts with, and the dotted keys after it, if any.
    pub(super) fn global<'n>(&self, name: &'n str) -> Option<(&Value, Option<&'n str>)> {
        for (key, value) in &self.globals {
            // Every row of every spec comes here, and the first byte rules most keys out.
            if key.as_bytes().first() != name.as_bytes().first() {
                continue;
            }
            let Some(rest) = name.strip_prefix(key.as_str()) else { continue };
            if rest.is_empty() {
                return Some((value, None));
            }
            if let Some(inner_keys) = rest.strip_prefix('.') {
                return Some((value, Some(inner_keys)));
            }
        }
        None
    }

    /// Returns the project's specs of one kind that are meant for this host.
    pub(super) fn specs_of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a Spec> + use<'a> {
        specs_for(self.project, self.host, kind)
    }

    /// Translates a spec, and reports what the host loses of it.
    pub(super) fn translate_spec(
        &'a self,
        spec: &'a Spec,
        record: &Record,
        findings: &mut Vec<Finding>,
    ) -> Vec<Piece<'a>> {
        let mut place_findings = Vec::new();
        let mut outcome = match self.in_place_routes(spec, record, &mut place_findings) {
            None if spec.kind == Kind::Rule => self.translate_rule(spec, record),
            None => self.run_routes(spec, record, RouteChoice::of_kind(spec.kind)),
            // A plain text is the whole of its spec, so no field can be lost.
            Some(routes) if !routes.plain_texts.is_empty() => {
                let tasks = routes.tasks.into_iter().filter(|task| task.native_path.is_some());
                let mut pieces = self.run_tasks(spec, record, tasks).pieces;
                pieces.extend(routes.plain_texts);
                RoutesOutcome { pieces, ..RoutesOutcome::default() }
            }
            Some(routes) => self.run_tasks(spec, record, routes.tasks.into_iter()),
        };
        outcome.findings.splice(..0, place_findings);
        outcome.findings.extend(packages::check_reach(self.host, spec, &outcome.pieces));
        self.take_pieces(spec, outcome, findings)
    }

    /// Returns the pieces of an outcome, and adds its findings to `findings` as being about this host and spec.
    pub(super) fn take_pieces(
        &self,
        spec: &Spec,
        outcome: RoutesOutcome<'a>,
        findings: &mut Vec<Finding>,
    ) -> Vec<Piece<'a>> {
        findings.extend(
            outcome.findings.into_iter().map(|finding| spec.attribute_finding(finding.host(&self.host.id))),
        );
        outcome.pieces
    }

    /// Returns the routes of one kind, each with the path that its table gives.
    pub(super) fn usual_tasks(&self, kind: Kind) -> impl Iterator<Item = RouteTask<'a>> {
        self.chosen_tasks(RouteChoice::of_kind(kind))
    }

    fn chosen_tasks(&self, choice: RouteChoice) -> impl Iterator<Item = RouteTask<'a>> {
        let routes = self
            .routes_of_kind(Some(choice.kind))
            .filter(move |(_, route)| route.fallback == choice.fallback);
        routes.map(move |(index, route)| RouteTask {
            index,
            route,
            native_path: None,
            keeps_mode: choice.keeps_mode,
        })
    }

    /// Runs a spec through the chosen routes, and finds what the host loses of it.
    pub(super) fn run_routes(
        &'a self,
        spec: &'a Spec,
        record: &Record,
        choice: RouteChoice,
    ) -> RoutesOutcome<'a> {
        self.run_tasks(spec, record, self.chosen_tasks(choice))
    }

    fn run_tasks(
        &'a self,
        spec: &'a Spec,
        record: &Record,
        tasks: impl Iterator<Item = RouteTask<'a>>,
    ) -> RoutesOutcome<'a> {
        let mut tally = losses::FieldCoverage::default();
        let mut outcome = RoutesOutcome::default();
        outcome.findings.extend(record.remarks.iter().cloned());
        outcome.findings.extend(portable_hook::offer(self.host, spec, record));
        for RouteTask { index, route, native_path, keeps_mode } in tasks.filter(|_| !record.is_left_out) {
            let mut run = RouteRun::new(self, Some(spec), record, route, index);
            run.native_path = native_path;
            run.keeps_mode = keeps_mode;
            let result = run.build_pieces();
            if !route.extra {
                tally.add(&mut run, &result);
            }
            match result {
                // Most specs take one route, whose list then need not be copied.
                Ok(first) if outcome.pieces.is_empty() => outcome.pieces = first,
                Ok(more) => outcome.pieces.extend(more),
                Err(_) => outcome.is_skipped = true,
            }
            outcome.lacks_mode |= run.lacks_mode;
            outcome.findings.append(&mut run.findings);
        }
        outcome.findings.extend(tally.dropped_rules(self.host, spec, record));
        if let Some(reason) = tally.why_left_out(self.host, spec, record) {
            outcome.findings.retain(matters_when_left_out);
            outcome.findings.extend(reason.into_finding());
            outcome.pieces.clear();
        } else if !has_error(&outcome.findings) {
            outcome.findings.extend(tally.dropped_fields(self.host, spec, record));
            outcome.findings.extend(environment::replaced_fields(self, spec));
        }
        outcome
    }

    /// Runs the routes that have no kind, and so no spec behind them.
    pub(super) fn run_routes_without_spec(&'a self, findings: &mut Vec<Finding>) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for (order, route) in self.routes_of_kind(None) {
            // An overlay that is not needed is not read, so that a mistake in it stops nothing.
            if route.overlay.is_some() && self.is_switched_off(route) {
                continue;
            }
            let Some(overlay) = self.read_overlay(route).or_report(findings).flatten() else { continue };
            for bound in self.bindings_to_run(route) {
                let mut values: Map = bound.into_iter().map(|(name, text)| (name, text.into())).collect();
                values.insert("overlay".to_owned(), overlay.clone());
                let record = Record::from_values(values);
                let mut run = RouteRun::new(self, None, &record, route, order);
                pieces.extend(run.build_pieces().unwrap_or_default());
                findings.extend(run.findings.into_iter().map(|finding| finding.host(&self.host.id)));
            }
        }
        pieces
    }

    /// Returns the path of a file in the project's `overlays/`.
    pub(super) fn overlay_path(&self, name: &str) -> ProjectPath {
        self.project.config.layout.path(&format!("overlays/{name}"))
    }

    /// Returns the routes of one kind, each with its position among all the table's routes.
    fn routes_of_kind(&self, kind: Option<Kind>) -> impl Iterator<Item = (usize, &'a Route)> {
        self.host.table.routes.values().enumerate().filter(move |(_, route)| route.kind == kind)
    }

    /// Returns whether a route's condition is false on the global values alone.
    fn is_switched_off(&self, route: &Route) -> bool {
        let Some(condition) = &route.when else { return false };
        matches!(condition.holds(|name| self.globals.get(name)), Ok(false))
    }

    /// Returns the contents of a route's overlay, or `null` if the route names none.
    ///
    /// Returns `None` if the route needs an overlay that the project does not have.
    fn read_overlay(&self, route: &Route) -> Fallible<Option<Value>> {
        let Some(name) = &route.overlay else { return Ok(Some(Value::Null)) };
        let path = self.overlay_path(name);
        let Some(source) = self.project.tree.source(&path)? else { return Ok(None) };
        let contents = match Format::from_path(&path) {
            format @ (Format::Json | Format::Toml) => format.parse(&source)?.into(),
            Format::Yaml => yaml::parse_value(&source.text).map_err(|error| error.to_finding(&source, 0))?,
            Format::Markdown | Format::Script | Format::Text => source.text.into(),
        };
        Ok(Some(contents))
    }

    /// Returns the placeholders for each run of a route that has no kind.
    ///
    /// With `once`, there is a run for each output that fits one of its patterns. Otherwise there is one run.
    fn bindings_to_run(&self, route: &Route) -> Vec<Bindings> {
        if route.once.is_empty() {
            return vec![Bindings::default()];
        }
        let mut bindings = Vec::new();
        let outputs = self.host.outputs.as_object().into_iter().flat_map(Map::values);
        for path in outputs.filter_map(Value::as_str) {
            for pattern in &route.once {
                bindings.extend(pattern.bind(path, &|_, part| !part.contains('/')));
            }
        }
        bindings.dedup();
        bindings
    }
}

/// Returns whether a finding is still worth reporting about a spec that does not reach the host at all.
fn matters_when_left_out(finding: &Finding) -> bool {
    finding.level >= Level::Refusal || matches!(finding.code, Code::Unsupported | Code::LeftOut)
}

fn specs_for<'a>(project: &'a Project, host: &'a Host, kind: Kind) -> impl Iterator<Item = &'a Spec> {
    project.specs.iter().filter(move |spec| spec.kind == kind && spec.filter.admits(&host.id))
}

/// Returns the values that do not depend on the spec. `docs/maintainers/table-language.md` lists them.
fn global_values(project: &Project, host: &Host) -> Map {
    let is_nested = project.tree.repository_root().is_some_and(|top| top != project.tree.root());
    let needs = project.hosts.iter().flat_map(|host| &host.table.needs);
    Map::from_iter([
        ("host".to_owned(), host.id.as_str().into()),
        ("hosts".to_owned(), project.hosts.iter().map(|host| host.id.as_str()).collect()),
        ("hosts_need".to_owned(), needs.cloned().collect()),
        ("dialect".to_owned(), portable_hook::dialect_value(project, host)),
        ("nested".to_owned(), is_nested.into()),
        ("outputs".to_owned(), host.outputs.clone()),
        ("legacy".to_owned(), (project.config.layout == Layout::Legacy).into()),
        ("once_layout".to_owned(), (project.config.file_layout == FileLayout::Once).into()),
        ("settings".to_owned(), native_settings(project, host).into()),
        ("global".to_owned(), (host.scope == OutputScope::User).into()),
        ("stores".to_owned(), memory::stores_value(&project.tree, &project.config)),
        ("tiers".to_owned(), tier_descriptions(project).into()),
    ])
}

/// Returns the `x-<host>` keys of all settings specs. Of two specs with one key, the later wins.
fn native_settings(project: &Project, host: &Host) -> Map {
    let mut settings = Map::new();
    for spec in specs_for(project, host, Kind::Settings) {
        for (name, keys) in &spec.overrides {
            if *name == host.id {
                settings.extend(keys.clone());
            }
        }
    }
    settings
}

/// Returns the description of each model tier that has one, by the tier's name.
fn tier_descriptions(project: &Project) -> Map {
    let mut descriptions = Map::new();
    for (name, tier) in &project.config.models {
        if let Some(description) = tier.get("description") {
            descriptions.insert(name.clone(), description.clone());
        }
    }
    descriptions
}
