//! Runs specs through the hosts' tables, which gives artifacts and findings. It writes nothing.
//!
//! A spec goes through these steps:
//!
//! 1. `record` works out the spec's fields and derived values as one host sees them.
//! 2. `route` and `pieces` run each of that host's routes on the record. A route gives *pieces*: what it
//!    contributes to one path. `losses` reports the fields that no route carried over.
//!    `fallback` gives a rule another form where the host lacks its mode.
//! 3. `doubles` compares the pieces of all hosts, because hosts read each other's files.
//! 4. `assemble` joins the pieces at each path into one artifact. Bodies are rendered only then, when
//!    all the readers of a file are known.
//!
//! `pipeline` drives these steps in parallel, and `back` runs the routes backwards for import.

mod artifact;
mod assemble;
pub(crate) mod back;
mod body;
mod bundled_scripts;
mod context;
mod convert;
mod doubles;
pub(crate) mod enforcement;
mod entries;
mod entry_points;
mod environment;
mod events;
pub(crate) mod explain;
mod fallback;
mod globs;
mod in_place;
mod job;
mod limits;
mod links;
mod loss_policy;
mod losses;
mod namesakes;
mod neighbours;
mod packages;
mod permissions;
mod piece;
mod pieces;
mod pipeline;
mod portable_hook;
mod record;
mod references;
mod rendering;
mod route;
mod rows;
mod rule_names;
mod scripts;
mod text;
pub(crate) mod tokens;
mod trace;

pub(crate) use self::artifact::{Artifact, ArtifactContent, ArtifactEntry, ArtifactOrigin};
pub(crate) use self::bundled_scripts::{BundledScripts, NamedScript};
use self::context::HostContext;
pub(crate) use self::entries::flatten_value;
pub(crate) use self::entry_points::target_of_pointer;
pub(crate) use self::in_place::native_file_loaded_by;
pub(crate) use self::limits::measure;
pub(crate) use self::links::LinkBases;
pub(crate) use self::loss_policy::{LossPolicy, Refusals};
pub(crate) use self::losses::kind_unsupported;
#[cfg(any(test, fuzzing))]
pub(crate) use self::permissions::exercise as exercise_permissions;
pub(crate) use self::permissions::{GUARD_SUBCOMMAND, normal_form};
use self::pipeline::Pipeline;
pub(crate) use self::rendering::{Rendering, SpecRenderer, render};
pub(crate) use self::text::GeneratedText;
pub(crate) use self::tokens::VARIABLE_OPENER;
pub(crate) use self::trace::rows_used;
use crate::base::path::ProjectPath;
use crate::base::progress::{self, ProgressStage};
use crate::model::finding::Finding;
use crate::project::Project;
use crate::spec::Spec;

/// A test of whether a path is one to which nothing personal may be written.
type IsBarredPath<'a> = &'a (dyn Fn(&ProjectPath) -> bool + Sync);

/// Returns the artifacts of all the project's specs, in order of path.
pub(crate) fn translate_project(
    project: &Project,
    refusals: Refusals,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    let specs: Vec<&Spec> = project.specs.iter().collect();
    translate_specs(project, &specs, &LossPolicy::new(project, refusals), findings)
}

/// Returns the artifacts of `specs` for every host of the project, in order of path.
pub(crate) fn translate_specs(
    project: &Project,
    specs: &[&Spec],
    loss_policy: &LossPolicy,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    translate_local_specs(project, specs, loss_policy, &|_| false, findings)
}

/// Works like [`translate_specs`], but withholds a local spec from a host if it would change a barred path.
pub(crate) fn translate_local_specs(
    project: &Project,
    specs: &[&Spec],
    loss_policy: &LossPolicy,
    is_barred: IsBarredPath,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    let contexts = HostContext::for_hosts(project, project.hosts.iter());
    progress::begin(ProgressStage::Translating, specs.len());
    Pipeline::new(project, &contexts, loss_policy, is_barred)
        .counting_with(progress::advance)
        .run(specs, findings)
}
