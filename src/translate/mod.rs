//! The interpreter: runs specs through tables, giving artifacts and findings. It writes nothing.

mod artifact;
mod assemble;
pub mod back;
mod body;
mod convert;
#[cfg(test)]
mod coverage;
mod doubles;
mod entries;
mod environment;
mod events;
pub mod fate;
mod limits;
mod losses;
mod permissions;
mod piece;
mod record;
mod references;
mod route;
mod rows;
mod scripts;
pub mod tokens;

use rayon::prelude::*;

pub use self::artifact::{Artifact, Content, Entry, Origin};
pub use self::entries::spread;
pub use self::environment::COMMAND_PARTS;
pub use self::losses::Gate;
#[cfg(any(test, fuzzing))]
pub use self::permissions::exercise as exercise_permissions;
pub use self::permissions::{Effect, normal_form};
use self::piece::{Part, Piece};
use self::record::Record;
pub use self::record::{derived_names, field_behind, restates};
use self::route::Run;
use crate::config::Layout;
use crate::finding::{Code, Fallible, Finding, Level, OrReport, has_error};
use crate::format::{Format, yaml};
use crate::memory;
use crate::path::ProjectPath;
use crate::progress::{self, Stage};
use crate::project::Project;
use crate::spec::{Kind, Layer, Spec};
use crate::table::{Host, HostId, Prepared, Route, Scope};
use crate::value::{Map, Value};

/// One host of one project.
struct Context<'a> {
    project: &'a Project,
    host: &'a Host,
    /// The values that every expression and template can read.
    globals: Map,
    prepared: Prepared,
}

/// What one host made of one spec, or of no spec.
struct Job<'a> {
    context: &'a Context<'a>,
    spec: Option<&'a Spec>,
    pieces: Vec<Piece<'a>>,
    findings: Vec<Finding>,
    record: once_cell::unsync::OnceCell<Box<Record>>,
}

impl<'a> Job<'a> {
    fn run(context: &'a Context<'a>, spec: Option<&'a Spec>, gate: &Gate) -> Self {
        let mut findings = Vec::new();
        let record = spec
            .filter(|spec| spec.filter.admits(&context.host.id))
            .map(|spec| Box::new(Record::of(context, spec)));
        let pieces = match (spec, &record) {
            (Some(spec), Some(record)) => context.spec(spec, record, &mut findings),
            (Some(_), None) => Vec::new(),
            (None, _) => context.once(&mut findings),
        };
        gate.weigh(&mut findings);
        let mut job = Self {
            context,
            spec,
            pieces,
            findings,
            record: record.map_or_else(Default::default, Into::into),
        };
        let is_refused = job.is_refused();
        job.pieces.iter_mut().for_each(|piece| piece.held = is_refused);
        job
    }

    /// A local spec reaches a host whole or not at all. Where it cannot, its parent does.
    fn run_local(context: &'a Context<'a>, spec: &'a Spec, gate: &Gate, is_barred: Barred) -> Self {
        let job = Self::run(context, Some(spec), gate);
        let parent = spec.parent.as_deref().map(|parent| Self::run(context, Some(parent), gate));
        let mut pieces = job.pieces.iter().chain(parent.iter().flat_map(|parent| &parent.pieces));
        let Some(barred) = pieces.find(|piece| is_barred(&piece.path)) else { return job };
        let mut findings = vec![spec.own(losses::personal(context.host, &barred.path))];
        gate.weigh(&mut findings);
        Self { findings, ..parent.unwrap_or(Self { pieces: Vec::new(), ..job }) }
    }

    fn record(&self) -> &Record {
        self.record
            .get_or_init(|| self.spec.map(|spec| Record::of(self.context, spec)).unwrap_or_default().into())
    }

    fn is_refused(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Refusal)
    }
}

/// The artifacts of `specs` for every host of the project, in order of path.
pub fn translate(
    project: &Project,
    specs: &[&Spec],
    gate: &Gate,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    translate_personal(project, specs, gate, &|_| false, findings)
}

/// Whether nothing personal may be written to a path.
type Barred<'a> = &'a (dyn Fn(&ProjectPath) -> bool + Sync);

/// Like [`translate`], but a local spec is withheld from a host if it would change a barred path.
pub fn translate_personal(
    project: &Project,
    specs: &[&Spec],
    gate: &Gate,
    is_barred: Barred,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    let contexts: Vec<Context> = project.hosts.iter().map(|host| Context::new(project, host)).collect();
    progress::begin(Stage::Translating, specs.len());
    let local_contexts = once_cell::sync::Lazy::new(|| {
        let hosts = project.hosts.iter().map(|host| host.local.as_deref().unwrap_or(host));
        hosts.map(|host| Context::new(project, host)).collect::<Vec<_>>()
    });
    let for_all_hosts = |spec| {
        let spec: Option<&Spec> = spec;
        progress::advance();
        let mut jobs: Vec<Job> = match spec.filter(|spec| spec.layer == Layer::Local) {
            None => contexts.iter().map(|context| Job::run(context, spec, gate)).collect(),
            Some(spec) => {
                // In a host's local file, a changed spec would stand beside its parent, not replace it.
                let contexts = if spec.parent.is_some() { &contexts } else { &*local_contexts };
                contexts.iter().map(|context| Job::run_local(context, spec, gate, is_barred)).collect()
            }
        };
        doubles::settle(&mut jobs, gate);
        jobs.iter_mut().for_each(|job| drop(job.record.take()));
        jobs
    };
    let subjects: Vec<Option<&Spec>> = [None].into_iter().chain(specs.iter().copied().map(Some)).collect();
    let jobs: Vec<Job> = subjects.into_par_iter().flat_map_iter(for_all_hosts).collect();
    let lacks_a_deny =
        |job: &&Job| job.is_refused() && job.spec.is_some_and(|spec| spec.kind == Kind::Settings);
    let unguarded: Vec<&HostId> = jobs.iter().filter(lacks_a_deny).map(|job| &job.context.host.id).collect();
    let mut pieces = Vec::with_capacity(jobs.iter().map(|job| job.pieces.len()).sum());
    findings.reserve(jobs.iter().map(|job| job.findings.len()).sum());
    for mut job in jobs {
        findings.append(&mut job.findings);
        pieces.append(&mut job.pieces);
    }
    pieces
        .iter_mut()
        .filter(|piece| piece.grants() && unguarded.contains(&&piece.host.id))
        .for_each(|piece| piece.held = true);
    let mut late = Vec::new();
    let artifacts = assemble::assemble(project, pieces, &mut late);
    gate.weigh(&mut late);
    findings.append(&mut late);
    artifacts
}

/// What one spec becomes for one host alone, before it is laid out as a file.
pub struct Rendering<'a> {
    pub route: &'a Route,
    pub path: ProjectPath,
    /// The keys of the document, or of the entry and beside it.
    pub fields: Map,
    /// The address of the entry.
    pub keys: Vec<String>,
    pub body: String,
}

/// By the `preferred` route if the spec takes it. Without any route, gives the reasons.
pub fn render<'a>(
    project: &Project,
    host: &'a Host,
    spec: &Spec,
    preferred: &Route,
) -> Result<Rendering<'a>, Vec<Finding>> {
    let context = Context::new(project, host);
    let mut findings = Vec::new();
    let is_meant = spec.filter.admits(&host.id);
    let mut pieces =
        if is_meant { context.spec(spec, &Record::of(&context, spec), &mut findings) } else { Vec::new() };
    pieces.retain(|piece| !piece.route.extra && !matches!(piece.part, Part::Copy(_)));
    let order = pieces
        .iter()
        .find(|piece| std::ptr::eq(piece.route, preferred))
        .or(pieces.first())
        .map(|piece| piece.order);
    pieces.retain(|piece| Some(piece.order) == order);
    let found = pieces.last().zip(order.and_then(|order| host.table.routes.get_index(order)));
    let Some((piece, (_, route))) = found.filter(|_| !has_error(&findings)) else {
        return Err(findings);
    };
    let (mut fields, mut keys) = (Map::new(), Vec::new());
    for piece in &pieces {
        match &piece.part {
            Part::Document { fields: all, .. } => fields.clone_from(all),
            Part::Entry(entry) => {
                let alone = || {
                    Map::from_iter([(entry.keys.last().cloned().unwrap_or_default(), entry.value.clone())])
                };
                fields.extend(entry.value.as_object().cloned().unwrap_or_else(alone));
                keys.clone_from(&entry.keys);
            }
            Part::Section { .. } | Part::Copy(_) => {}
        }
    }
    let body = body::Renderer { project, spec, readers: &[host], pieces: &[piece], findings: &mut findings }
        .render();
    Ok(Rendering { route, path: piece.path.clone(), fields, keys, body })
}

/// The `x-<host>` keys of all settings specs. Of two with one key, the later wins.
fn native_settings(project: &Project, host: &Host) -> Map {
    let specs =
        project.specs.iter().filter(|spec| spec.kind == Kind::Settings && spec.filter.admits(&host.id));
    let overrides = specs.flat_map(|spec| &spec.overrides).filter(|(name, _)| *name == host.id);
    overrides.flat_map(|(_, keys)| keys.clone()).collect()
}

impl<'a> Context<'a> {
    fn new(project: &'a Project, host: &'a Host) -> Self {
        let described =
            |(name, tier): (&String, &Map)| Some((name.clone(), tier.get("description")?.clone()));
        let globals = Map::from_iter([
            ("host".to_owned(), host.id.as_str().into()),
            ("hosts".to_owned(), project.hosts.iter().map(|host| host.id.as_str()).collect()),
            (
                "nested".to_owned(),
                project.tree.repository().is_some_and(|top| top != project.tree.root()).into(),
            ),
            ("outputs".to_owned(), host.outputs.clone()),
            ("legacy".to_owned(), (project.config.layout == Layout::Legacy).into()),
            ("settings".to_owned(), native_settings(project, host).into()),
            ("global".to_owned(), (host.scope == Scope::User).into()),
            ("stores".to_owned(), memory::value(&project.tree, &project.config)),
            ("tiers".to_owned(), project.config.models.iter().filter_map(described).collect()),
        ]);
        Self { project, host, prepared: Prepared::of(&globals), globals }
    }

    fn spec(&'a self, spec: &'a Spec, record: &Record, findings: &mut Vec<Finding>) -> Vec<Piece<'a>> {
        let mut tally = losses::Tally::default();
        let mut pieces = Vec::new();
        let mut own = Vec::new();
        for (order, route) in
            self.host.table.routes.values().enumerate().filter(|(_, route)| route.kind == Some(spec.kind))
        {
            let mut run = Run::new(self, Some(spec), record, route, order);
            let made = run.all();
            if !route.extra {
                tally.add(&run, &made);
            }
            pieces.extend(made.unwrap_or_default());
            own.append(&mut run.findings);
        }
        if let Some(reason) = tally.left_out(self.host, spec, record) {
            own.retain(|finding| {
                finding.level >= Level::Refusal || matches!(finding.code, Code::Unsupported | Code::LeftOut)
            });
            own.extend(reason.finding());
            pieces.clear();
        } else if !has_error(&own) {
            own.extend(tally.losses(self.host, spec, record));
            own.extend(environment::replaced_fields(self, spec));
        }
        findings.extend(own.into_iter().map(|finding| spec.own(finding.host(&self.host.id))));
        // Thousands of these are kept at once.
        pieces.shrink_to_fit();
        findings.shrink_to_fit();
        pieces
    }

    fn overlay_path(&self, name: &str) -> ProjectPath {
        self.project.config.layout.path(&format!("overlays/{name}"))
    }

    /// The contents of a route's overlay. `None` if it needs one that the project does not have.
    fn overlay(&self, route: &Route) -> Fallible<Option<Value>> {
        let Some(path) = route.overlay.as_ref().map(|name| self.overlay_path(name)) else {
            return Ok(Some(Value::Null));
        };
        let Some(source) = self.project.tree.source(&path)? else { return Ok(None) };
        Ok(Some(match Format::of(&path) {
            format @ (Format::Json | Format::Toml) => format.parse(&source)?.into(),
            Format::Yaml => yaml::parse_value(&source.text).map_err(|error| error.in_source(&source, 0))?,
            Format::Markdown | Format::Script | Format::Text => source.text.into(),
        }))
    }

    /// Runs the routes that have no spec behind them.
    fn once(&'a self, findings: &mut Vec<Finding>) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for (order, route) in
            self.host.table.routes.values().enumerate().filter(|(_, route)| route.kind.is_none())
        {
            let paths =
                self.host.outputs.as_object().into_iter().flat_map(Map::values).filter_map(Value::as_str);
            let fits = paths.flat_map(|path| {
                route.once.iter().filter_map(|form| form.bind(path, &|_, part| !part.contains('/')))
            });
            let mut bindings: Vec<_> =
                if route.once.is_empty() { vec![Default::default()] } else { fits.collect() };
            bindings.dedup();
            if route.overlay.is_some()
                && route
                    .when
                    .as_ref()
                    .is_some_and(|when| when.holds(|name| self.globals.get(name)).is_ok_and(|holds| !holds))
            {
                continue;
            }
            let Some(overlay) = self.overlay(route).or_report(findings).flatten() else { continue };
            for bound in bindings {
                let values = bound.into_iter().map(|(name, text)| (name, text.into()));
                let record = Record::bare(values.chain([("overlay".to_owned(), overlay.clone())]).collect());
                let mut run = Run::new(self, None, &record, route, order);
                pieces.extend(run.all().unwrap_or_default());
                findings.extend(run.findings.into_iter().map(|finding| finding.host(&self.host.id)));
            }
        }
        pieces
    }
}
