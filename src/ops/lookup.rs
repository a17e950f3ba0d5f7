//! Finds the spec that a user names on the command line, and describes a spec in a result.

use std::path::Path;

use serde::Serialize;

use crate::base::path::ProjectPath;
use crate::base::suggest;
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::{Kind, Layer};
use crate::pack::PackName;
use crate::project::Project;
use crate::spec::Spec;

/// What identifies a spec to a user.
#[derive(Serialize)]
pub(crate) struct SpecSummary {
    pub kind: Kind,
    /// The name that its author gave it, which is unique only within its package.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<ProjectPath>,
    pub path: ProjectPath,
    pub layer: Layer,
    /// The pack that the spec comes from, or whose spec it patches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pack: Option<PackName>,
    /// Where the spec comes from, as a text report words it.
    #[serde(skip)]
    pub origin: String,
}

impl From<&Spec> for SpecSummary {
    fn from(spec: &Spec) -> Self {
        Self {
            kind: spec.kind,
            name: spec.own_name().to_owned(),
            package: spec.package().map(|package| package.folder.clone()),
            path: spec.path.clone(),
            layer: spec.layer,
            pack: spec.pack.as_ref().map(|pack| pack.name.clone()),
            origin: spec.origin(),
        }
    }
}

/// Returns the one spec that `query` stands for, which is a path, a name or `kind/name`.
///
/// A path may start at the working `directory` or at the project's root.
pub(super) fn find_spec<'a>(project: &'a Project, directory: &Path, query: &str) -> Fallible<&'a Spec> {
    let mut paths = Vec::new();
    for start in [directory, project.tree.root()] {
        paths.extend(project.tree.locate(&start.join(query)).ok());
    }
    let mut matches = Vec::new();
    for spec in &project.specs {
        // A local spec also answers for the shared spec that it changes.
        let mut candidates = std::iter::once(spec).chain(spec.parent.as_deref());
        if candidates
            .any(|candidate| is_at_any(candidate, &paths) || has_name(candidate.kind, &candidate.name, query))
        {
            matches.push(spec);
        }
    }
    if matches.is_empty() {
        matches.extend(project.specs.iter().filter(|spec| has_name(spec.kind, spec.own_name(), query)));
    }
    match matches[..] {
        [spec] => Ok(spec),
        // The shared and the local instructions have the same name, and the shared ones come first.
        [shared, local] if shared.kind == Kind::Instructions && local.kind == Kind::Instructions => {
            Ok(shared)
        }
        [] => Err(no_such_spec(project, query).into()),
        _ => Err(ambiguous_name(&matches, query).into()),
    }
}

/// Returns whether a finding points into the file of `spec`.
pub(super) fn points_into(finding: &Finding, spec: &Spec) -> bool {
    finding.file() == Some(spec.path.as_str())
}

/// Returns whether one of `paths` is the spec's file, or is its folder and has its name, as a skill's does.
fn is_at_any(spec: &Spec, paths: &[ProjectPath]) -> bool {
    paths
        .iter()
        .any(|path| *path == spec.path || (*path == spec.path.parent() && path.name() == spec.own_name()))
}

/// Returns whether `query` is a spec's name, alone or after its kind or the folder of its kind.
fn has_name(kind: Kind, name: &str, query: &str) -> bool {
    if name == query {
        return true;
    }
    let Some((before, after)) = query.split_once(['/', ':']) else {
        return false;
    };
    after == name && (before == kind.to_string() || before == kind.folder())
}

fn no_such_spec(project: &Project, query: &str) -> Finding {
    let help = match suggest::nearest(query, project.specs.iter().map(|spec| spec.name.as_str())) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "run `hostmap list` to see the specs".to_owned(),
    };
    Finding::error(Code::UnknownReference, format!("there is no valid spec `{query}`")).help(help)
}

fn ambiguous_name(matches: &[&Spec], query: &str) -> Finding {
    let names: Vec<String> = matches.iter().map(|spec| format!("{}/{}", spec.kind, spec.name)).collect();
    Finding::error(Code::UnknownReference, format!("several specs are named `{query}`"))
        .help(format!("use one of: {}", names.join(", ")))
}
