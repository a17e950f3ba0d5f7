//! Chooses the routes and the paths for a host that has a spec in a native file of its own.
//!
//! A path under `native-files` takes the place of the path that the table would choose. Its route is the one
//! by which import reads that path, so the file keeps its format.

use super::HostContext;
use super::piece::{Piece, PieceContent, Placement};
use super::record::Record;
use super::route::RouteRun;
use crate::base::path::ProjectPath;
use crate::base::pattern::{Bindings, Pattern};
use crate::base::value::{self, Map, Value};
use crate::model::Kind;
use crate::model::finding::{Code, Finding};
use crate::spec::{NATIVE_FILES, NativeFile, Spec};
use crate::table::{Destination, Host, OutputScope, Route};
use crate::tree::Tree;

/// The placeholders whose value may be several folders.
const FOLDER_SLOTS: [&str; 3] = ["scope", "directory", "folders"];

/// One route to run for a spec.
#[derive(Clone, Copy)]
pub(super) struct RouteTask<'a> {
    /// The route's position in its table.
    pub index: usize,
    pub route: &'a Route,
    /// The path to write instead of the route's own.
    pub native_path: Option<&'a ProjectPath>,
    /// Whether a case with `lacks-mode` turns the rule away.
    pub keeps_mode: bool,
}

/// How a spec reaches a host that has native files of it.
#[derive(Default)]
pub(super) struct InPlaceRoutes<'a> {
    /// The routes to run.
    pub tasks: Vec<RouteTask<'a>>,
    /// The pieces of text files that hold nothing but the spec's body, and so need no route to run.
    pub plain_texts: Vec<Piece<'a>>,
    /// Whether a native file stands in for all the routes by which the spec would usually go.
    replaces_usual_routes: bool,
}

/// An entry point that a host reads instead of the usual one, so that writing the usual one would hide one of them.
pub(super) struct MovedEntryPoint {
    pub usual: ProjectPath,
    pub native: ProjectPath,
}

impl<'a> HostContext<'a> {
    /// Returns the file that takes what would go to the usual entry point, if a spec lives in such a file.
    pub(super) fn moved_entry_point(&self) -> Option<&MovedEntryPoint> {
        self.moved_entry_point.get_or_init(|| self.find_moved_entry_point()).as_ref()
    }

    fn find_moved_entry_point(&self) -> Option<MovedEntryPoint> {
        let host = self.host;
        let route = host
            .table
            .routes
            .values()
            .find(|route| route.kind == Some(Kind::Instructions) && !route.extra)?;
        let usual = ProjectPath::new(&route.destination.path().fill_known(|name| host.output(name))).ok()?;
        // The host reads only the first of these places that has a file.
        let mut alternatives = Vec::new();
        for place in route.import.from.iter().flatten() {
            let paths: Vec<String> =
                place.forms().iter().map(|form| form.fill_known(|name| host.output(name))).collect();
            if !paths.iter().any(|path| path == "." || path == usual.as_str()) {
                alternatives.extend(paths);
            }
        }
        if alternatives.is_empty() || host.scope != OutputScope::Project {
            return None;
        }
        let mut files = self.project.specs.iter().flat_map(|spec| spec.adoption.files_of(&host.id));
        let native = files.find(|file| alternatives.iter().any(|path| path == file.entry_path().as_str()))?;
        Some(MovedEntryPoint { usual, native: native.entry_path().clone() })
    }

    /// Works out how a spec reaches the host, or returns `None` if it has no native file for the host.
    pub(super) fn in_place_routes(
        &'a self,
        spec: &'a Spec,
        record: &Record,
        findings: &mut Vec<Finding>,
    ) -> Option<InPlaceRoutes<'a>> {
        if self.host.scope == OutputScope::User {
            return None;
        }
        let mut routes = InPlaceRoutes::default();
        let mut seen_paths = Vec::new();
        for file in spec.adoption.files_of(&self.host.id) {
            // A host may know one file by two names, and must not get its text twice for that.
            let resolved = self.project.tree.resolve(&file.path);
            if seen_paths.contains(&resolved) {
                continue;
            }
            seen_paths.push(resolved);
            if !self.add_plain_text(spec, record, file, &mut routes)
                && !self.add_tasks(spec, record, file, &mut routes)
            {
                findings.push(file_does_not_fit(spec, file));
            }
        }
        if routes.tasks.is_empty() && routes.plain_texts.is_empty() {
            return None;
        }
        if !spec.adoption.not_shared_with.contains(&self.host.id) {
            for task in self.usual_tasks(spec.kind) {
                let is_redirected = routes.tasks.iter().any(|other| other.index == task.index);
                if !is_redirected && (task.route.extra || !routes.replaces_usual_routes) {
                    routes.tasks.push(task);
                }
            }
        }
        routes.tasks.sort_by_key(|task| task.index);
        Some(routes)
    }

    /// Adds the pieces for a file that the host reads as plain text, and returns whether it is one.
    fn add_plain_text(
        &'a self,
        spec: &'a Spec,
        record: &Record,
        file: &NativeFile,
        routes: &mut InPlaceRoutes<'a>,
    ) -> bool {
        let Some((route_index, route)) = self.text_route(spec.kind, record, file.entry_path()) else {
            return false;
        };
        let mut places = vec![(&file.path, Placement::InPlace)];
        if let Some(pointer) = &file.included_by {
            places.push((pointer, Placement::Pointer(file.path.clone())));
        }
        for (path, placement) in places {
            routes.plain_texts.push(Piece {
                host: self.host,
                spec: Some(spec),
                route,
                case: None,
                route_index,
                path: path.clone(),
                placement,
                resolved_path: None,
                is_withheld: false,
                effect: None,
                content: PieceContent::Section { template_values: Map::new().into() },
            });
        }
        routes.replaces_usual_routes = true;
        true
    }

    /// Returns the route of a text file at `path`, if the host loads that file just when the spec applies.
    fn text_route(&self, kind: Kind, record: &Record, path: &ProjectPath) -> Option<(usize, &'a Route)> {
        if kind == Kind::Rule && record.get("always") != Some(&Value::Bool(true)) {
            return None;
        }
        let scope = record.get("scope").and_then(Value::as_str);
        self.host.table.routes.values().enumerate().find(|(index, route)| {
            let takes_kind =
                route.kind == Some(kind) || (kind == Kind::Rule && route.kind == Some(Kind::Instructions));
            takes_kind
                && !route.extra
                && route.fallback.is_none()
                && matches!(route.destination, Destination::Section(_))
                && self.bindings_at(*index, path).any(|bindings| folder_in(&bindings) == scope)
        })
    }

    /// Adds the routes that write the spec to a file of its own or to entries, and returns whether there are any.
    fn add_tasks(
        &'a self,
        spec: &'a Spec,
        record: &Record,
        file: &'a NativeFile,
        routes: &mut InPlaceRoutes<'a>,
    ) -> bool {
        let mut entry_tasks = Vec::new();
        for usual in self.usual_tasks(spec.kind) {
            let task = RouteTask { native_path: Some(&file.path), ..usual };
            if self.bindings_at(task.index, &file.path).next().is_none() {
                continue;
            }
            match task.route.destination {
                Destination::Entry(_) => entry_tasks.push(task),
                Destination::File(_) | Destination::Folder(_)
                    if !task.route.extra && !self.try_task(spec, record, task).is_empty() =>
                {
                    routes.tasks.push(task);
                    routes.replaces_usual_routes |= !spec.kind.is_split_across_routes();
                    return true;
                }
                Destination::File(_) | Destination::Folder(_) | Destination::Section(_) => {}
            }
        }
        let (older, usual): (Vec<RouteTask>, Vec<RouteTask>) =
            entry_tasks.iter().partition(|task| task.route.import.only);
        if spec.kind.is_split_across_routes() || older.is_empty() {
            routes.tasks.extend(&entry_tasks);
        } else if usual.iter().all(|task| task.route.extra)
            || older.iter().any(|task| self.is_in_use(spec, record, *task))
        {
            // An older form of entry stands in for the usual one.
            routes.tasks.extend(entry_tasks.iter().filter(|task| task.route.import.only || task.route.extra));
            routes.replaces_usual_routes = true;
        } else {
            routes.tasks.extend(usual);
        }
        !entry_tasks.is_empty()
    }

    /// Returns the pieces that a route would give, and drops its findings.
    fn try_task(&'a self, spec: &'a Spec, record: &Record, task: RouteTask<'a>) -> Vec<Piece<'a>> {
        let mut run = RouteRun::new(self, Some(spec), record, task.route, task.index);
        run.native_path = task.native_path;
        run.build_pieces().unwrap_or_default()
    }

    /// Returns whether a file has something at the address to which a route would write the spec.
    fn is_in_use(&'a self, spec: &'a Spec, record: &Record, task: RouteTask<'a>) -> bool {
        self.try_task(spec, record, task).iter().any(|piece| {
            let source = self.project.tree.source(&piece.path).ok().flatten();
            let document = source.and_then(|source| piece.format().parse(&source).ok()).unwrap_or_default();
            matches!(&piece.content, PieceContent::Entry(entry) if value::get(&document, &entry.keys).is_some())
        })
    }

    /// Returns the placeholders of each of a route's places that `path` fits.
    fn bindings_at(&self, route_index: usize, path: &ProjectPath) -> impl Iterator<Item = Bindings> {
        let places = self.places.get_or_init(|| {
            self.host.table.routes.values().map(|route| places_of(self.host, route)).collect()
        });
        // People save `skill.md` too.
        let text = path.as_str().replace("/skill.md", "/SKILL.md").replace("/Skill.md", "/SKILL.md");
        let patterns = places.get(route_index).into_iter().flatten();
        patterns.filter_map(move |pattern| pattern.bind(&text, &can_fill))
    }
}

/// Returns the native file of another host from which `host` loads a spec, if there is one.
pub(crate) fn native_file_loaded_by<'s>(tree: &Tree, host: &Host, spec: &'s Spec) -> Option<&'s ProjectPath> {
    let scope = spec.fields.get("scope").and_then(Value::as_str);
    let foreign =
        host.table.also_reads.values().filter(|rule| rule.kinds.contains(&spec.kind) && spec.kind.has_body());
    for pattern in foreign.map(|rule| &rule.path) {
        // A folder that the host reads may be a link to the one that holds the file.
        let by_name = ProjectPath::new(&pattern.fill_with(&[("name", &spec.name)])).ok();
        let linked = by_name.and_then(|path| tree.resolve(&path).ok());
        for file in &spec.adoption.files {
            let fits = pattern
                .bind(file.path.as_str(), &can_fill)
                .is_some_and(|bindings| folder_in(&bindings).is_none_or(|folder| Some(folder) == scope));
            if fits || (linked.is_some() && tree.resolve(&file.path).ok() == linked) {
                return Some(&file.path);
            }
        }
    }
    None
}

/// Returns whether a placeholder can stand for a part of a path. A command's name spans its subfolders.
fn can_fill(slot: &str, text: &str) -> bool {
    !text.contains('/') || FOLDER_SLOTS.contains(&slot) || slot == "name"
}

fn folder_in(bindings: &Bindings) -> Option<&str> {
    bindings.get("directory").or(bindings.get("scope")).map(String::as_str)
}

/// Returns a pattern for each way in which a file of a route may be named.
fn places_of(host: &Host, route: &Route) -> Vec<Pattern> {
    let mut places = Vec::new();
    if route.import.from.as_ref().is_some_and(Vec::is_empty) {
        return places;
    }
    let listed = route.import.from.iter().flatten().flat_map(|place| place.forms());
    for pattern in listed.chain([route.destination.path()]) {
        let filled = pattern.fill_known(|name| host.output(name));
        if Pattern::new(&filled).slots().any(|slot| host.table.outputs.contains_key(slot)) {
            continue;
        }
        let text = filled.replace("**/", "<folders>/").replace('*', "<any>");
        for with_scope in [text.clone(), text.replace("<scope>/", "")] {
            for variant in [with_scope.replace("<folders>/", ""), with_scope] {
                let parts: Vec<&str> = variant.split('/').filter(|part| *part != ".").collect();
                let place = Pattern::new(&parts.join("/"));
                if !places.contains(&place) {
                    places.push(place);
                }
            }
        }
    }
    places
}

fn file_does_not_fit(spec: &Spec, file: &NativeFile) -> Finding {
    let (host, path) = (&file.host, file.entry_path());
    Finding::warning(Code::Caveat, format!("{host} would not load this {} as it is from `{path}`", spec.kind))
        .at(spec.place_of_key(&format!("{NATIVE_FILES}.{host}")))
        .effect("it is written to the usual place instead")
        .help(format!("correct that path under `{NATIVE_FILES}`, or remove it"))
}
