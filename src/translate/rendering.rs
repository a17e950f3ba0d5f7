//! Translates specs one at a time, for callers that try each on its own or want its native fields.

use super::body::BodyRenderer;
use super::piece::{Piece, PieceContent};
use super::pipeline::Pipeline;
use super::record::Record;
use super::{Artifact, HostContext, LossPolicy, Refusals};
use crate::base::path::ProjectPath;
use crate::base::value::Map;
use crate::model::Kind;
use crate::model::finding::{Finding, has_error};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::{Host, Route};

/// What one spec becomes for one host alone, before it is laid out as a file.
pub(crate) struct Rendering<'a> {
    /// The route that the spec took.
    pub route: &'a Route,
    /// The file that the route writes.
    pub path: ProjectPath,
    /// The native keys of the document, or those of the entry and of the entries beside it.
    pub fields: Map,
    /// The keys that lead to the entry, or none if the route writes no entry.
    pub keys: Vec<String>,
    /// The body in the host's syntax.
    pub body: String,
}

/// Renders a spec by the `preferred` route if the spec takes it, and otherwise by the first that it takes.
///
/// If the spec takes no route or has an error, this returns the findings that say why.
pub(crate) fn render<'a>(
    project: &'a Project,
    host: &'a Host,
    spec: &Spec,
    preferred: &Route,
) -> Result<Rendering<'a>, Vec<Finding>> {
    render_in(&HostContext::new(project, host), spec, preferred)
}

/// Renders many specs for a project's hosts, and gathers only once what all of them share.
pub(crate) struct SpecRenderer<'a> {
    project: &'a Project,
    contexts: Vec<HostContext<'a>>,
}

impl<'a> SpecRenderer<'a> {
    pub(crate) fn new(project: &'a Project) -> Self {
        Self { project, contexts: HostContext::for_hosts(project, project.hosts.iter()) }
    }

    /// Returns the artifacts that a spec would give all the hosts, if it were the only one.
    pub(crate) fn artifacts(
        &self,
        spec: &Spec,
        refusals: Refusals,
        findings: &mut Vec<Finding>,
    ) -> Vec<Artifact> {
        let loss_policy = LossPolicy::new(self.project, refusals);
        Pipeline::new(self.project, &self.contexts, &loss_policy, &|_| false).run(&[spec], findings)
    }

    /// Does what [`render`] does.
    pub(crate) fn render(
        &self,
        host: &'a Host,
        spec: &Spec,
        preferred: &Route,
    ) -> Result<Rendering<'a>, Vec<Finding>> {
        match self.contexts.iter().find(|context| std::ptr::eq(context.host, host)) {
            Some(context) => render_in(context, spec, preferred),
            None => render(self.project, host, spec, preferred),
        }
    }
}

fn render_in<'a>(
    context: &HostContext<'a>,
    spec: &Spec,
    preferred: &Route,
) -> Result<Rendering<'a>, Vec<Finding>> {
    let (project, host) = (context.project, context.host);
    let mut findings = Vec::new();
    if !spec.filter.admits(&host.id) {
        return Err(findings);
    }
    let record = Record::for_spec(context, spec);
    // Whoever asks for a route for rules wants the rule there, even if sync would give it another form.
    let mut pieces = if preferred.kind == Some(Kind::Rule)
        && preferred.fallback.is_none()
        && !spec.adoption.has_file_for(&host.id)
    {
        context.take_pieces(spec, context.translate_as_rule(spec, &record), &mut findings)
    } else {
        context.translate_spec(spec, &record, &mut findings)
    };
    pieces.retain(Piece::is_main);
    keep_one_route(&mut pieces, preferred);

    let Some(piece) = pieces.last() else { return Err(findings) };
    let Some((_, route)) = host.table.routes.get_index(piece.route_index) else { return Err(findings) };
    if has_error(&findings) {
        return Err(findings);
    }
    let mut renderer =
        BodyRenderer { project, spec, readers: &[host], pieces: &[piece], findings: &mut findings };
    let body = renderer.render().into_owned();
    let mut rendering =
        Rendering { route, path: piece.path.clone(), fields: Map::new(), keys: Vec::new(), body };
    for piece in &pieces {
        rendering.add_fields(&piece.content);
    }
    Ok(rendering)
}

/// Keeps the pieces of the `preferred` route, or if there are none, those of the first route.
fn keep_one_route(pieces: &mut Vec<Piece>, preferred: &Route) {
    let chosen = pieces.iter().find(|piece| std::ptr::eq(piece.route, preferred)).or(pieces.first());
    if let Some(route_index) = chosen.map(|piece| piece.route_index) {
        pieces.retain(|piece| piece.route_index == route_index);
    }
}

impl Rendering<'_> {
    fn add_fields(&mut self, content: &PieceContent) {
        match content {
            PieceContent::Document { fields, .. } => self.fields.clone_from(fields),
            PieceContent::Entry(entry) => {
                if let Some(fields) = entry.value.as_object() {
                    self.fields.extend(fields.clone());
                } else {
                    let key = entry.keys.last().cloned().unwrap_or_default();
                    self.fields.insert(key, entry.value.clone());
                }
                self.keys.clone_from(&entry.keys);
            }
            PieceContent::Section { .. } | PieceContent::Include { .. } | PieceContent::Copy(_) => {}
        }
    }
}
