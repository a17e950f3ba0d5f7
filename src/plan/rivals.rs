//! Finds the hand-written files that a host reads instead of an output, or on top of one.

use foldhash::HashSet;

use super::planner::Planner;
use super::{Change, merged_configs};
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::format::header;
use crate::model::finding::{Code, Finding};
use crate::table::{Destination, Host, Patterns, Route};
use crate::translate::Artifact;
use crate::tree::Tree;

/// Returns a warning for each file that hides an output, is hidden by one, or overrides one of our entries.
pub(super) fn find(planner: &Planner, artifacts: &[Artifact], changes: &[Change]) -> Vec<Finding> {
    let project = planner.project;
    let mut findings = Vec::new();
    for host in project.hosts.iter().filter(|host| planner.options.selection.contains(&host.id)) {
        for names in host.files_with_several_names() {
            findings.extend(merged_configs::overridden_entries(
                &project.tree,
                host,
                &names,
                artifacts,
                changes,
            ));
        }
        let mut reported = HashSet::default();
        for (output, rival) in rival_files(&project.tree, host, artifacts) {
            if is_hand_written(planner, &rival) && reported.insert(rival.clone()) {
                let message = format!("{} may read only one of `{output}` and `{rival}`", host.id);
                let finding = Finding::warning(Code::Caveat, message)
                    .effect("the other then has no effect, whatever it allows or denies")
                    .help(format!("move what you need of `{rival}` into the specs, then remove it"));
                findings.push(finding.host(&host.id).at(&rival));
            }
        }
    }
    findings
}

fn is_hand_written(planner: &Planner, path: &ProjectPath) -> bool {
    let project = planner.project;
    let Ok(resolved) = project.tree.resolve(path) else { return false };
    !planner.planned.contains(&resolved)
        && planner.ledger.claims_on(&resolved).is_empty()
        && !project.config.is_unmanaged(path)
        && matches!(project.tree.source(path), Ok(Some(source)) if header::generator(&source.text).is_none())
}

/// Returns each of a host's outputs together with each file that exists at another place for it.
fn rival_files<'a>(
    tree: &Tree,
    host: &Host,
    artifacts: &'a [Artifact],
) -> Vec<(&'a ProjectPath, ProjectPath)> {
    let mut pairs = Vec::new();
    for (index, route) in host.table.routes.values().enumerate() {
        let own = with_outputs(host, route.destination.path());
        let mut places = other_places(route).map(|place| with_outputs(host, place)).collect::<Vec<_>>();
        places.retain(|place| *place != own && may_have_files(tree, place));
        if places.is_empty() {
            continue;
        }
        let own = Pattern::new(&own);
        for artifact in artifacts {
            if !artifact.origins.iter().any(|origin| origin.host == host.id && origin.route_index == index) {
                continue;
            }
            let slots = own.bind_any(artifact.path.as_str()).unwrap_or_default();
            let filled =
                places.iter().filter_map(|place| Pattern::new(place).fill(|slot| slots.get(slot)).ok());
            let paths = filled.filter_map(|path| ProjectPath::new(&path).ok());
            pairs.extend(paths.filter(|path| tree.is_file(path)).map(|path| (&artifact.path, path)));
        }
    }
    pairs
}

/// Returns a route's `rivals`, and for a route that gives each spec a file, the other places that import reads.
fn other_places(route: &Route) -> impl Iterator<Item = &Pattern> {
    let has_own_files = matches!(route.destination, Destination::File(_) | Destination::Folder(_));
    let imported =
        route.import.from.iter().flatten().filter(move |_| has_own_files).flat_map(Patterns::forms);
    route.rivals.iter().chain(imported)
}

/// Fills in a host's outputs, and returns the place as it is at the project's root.
fn with_outputs(host: &Host, place: &Pattern) -> String {
    place.fill_known(|name| host.output(name)).replace("<scope>/", "")
}

/// Returns whether a place has no wildcard, and the part of it before any placeholder exists.
fn may_have_files(tree: &Tree, place: &str) -> bool {
    let fixed: Vec<&str> = place.split('/').take_while(|part| !part.contains('<')).collect();
    !place.contains('*')
        && ProjectPath::new(&fixed.join("/")).is_ok_and(|path| !path.is_root() && tree.exists(&path))
}
