//! Stops a sync that cannot see some of its inputs. It would remove outputs or widen rules, and nobody has asked it to.

use std::collections::{BTreeSet, HashMap};

use super::needs::{NeededFolder, folder_of, outside_sources, scope_by_subfolder};
use super::{Change, ChangeAction, Ledger, missing_scopes};
use crate::base::path::ProjectPath;
use crate::config::Config;
use crate::model::finding::{Code, Finding};
use crate::model::layout::FOLDER;
use crate::model::{Layer, SKILL_FILE};
use crate::project::Project;
use crate::spec::Focus;
use crate::translate::Artifact;
use crate::tree::Submodule;

/// Returns what a sync would say of the folders that it cannot see, without making a plan.
pub(crate) fn check_needed_folders(project: &Project, focus: &Focus) -> Vec<Finding> {
    // The ledger of a large project takes longer to read than a few specs do.
    if *focus != Focus::All {
        return missing_scopes::check(project, &Ledger::default());
    }
    let ledger = Ledger::load(&project.tree, &mut Vec::new()).unwrap_or_default();
    [check(project, &ledger, &project.tree.submodules(), false), missing_scopes::check(project, &ledger)]
        .concat()
}

/// Returns an error for each folder that the specs rely on, and that is gone or not checked out.
pub(super) fn check(
    project: &Project,
    ledger: &Ledger,
    submodules: &[Submodule],
    deletes_files: bool,
) -> Vec<Finding> {
    let mut errors = Vec::new();
    for submodule in submodules.iter().filter(|submodule| !submodule.is_checked_out) {
        let path = &submodule.path;
        let mut sources = project.config.source_folders();
        if sources.any(|source| source.strip_folder(path).is_some() || path.strip_folder(&source).is_some()) {
            let error = Finding::error(Code::NotLoaded, format!("the submodule `{path}` is not checked out"))
                .at(path)
                .effect("sync cannot see the specs in it, and would remove their outputs")
                .help("run `git submodule update --init`");
            errors.push(error);
        }
    }
    if errors.is_empty() {
        errors.extend(find_missing_sources(project, ledger, deletes_files).iter().map(missing_source_error));
    }
    errors.extend(check_sparse_checkout(project));
    errors.extend(check_scopes(project, ledger));
    errors
}

/// Returns an error if git has an input that this checkout leaves out.
fn check_sparse_checkout(project: &Project) -> Option<Finding> {
    let left_out = project.tree.git()?.files_left_out();
    let path =
        left_out.iter().find(|path| would_be_input(&project.config, path) && !project.tree.exists(path))?;
    let error = Finding::error(Code::NotLoaded, format!("this sparse checkout leaves out `{path}`"))
        .at(path)
        .effect("sync cannot see all the specs, and would remove their outputs")
        .help("add its folder with `git sparse-checkout add`");
    Some(error)
}

/// Returns whether a path is an input, or would be one if its package were on the disk.
fn would_be_input(config: &Config, path: &ProjectPath) -> bool {
    config.is_input(path)
        || path
            .ancestors()
            .any(|folder| folder.name() == FOLDER && config.workspaces.covers(&folder.parent()))
}

/// Returns an error for each part of a skill that cannot be read, and whose copies the `changes` would remove.
pub(super) fn check_removed_assets(
    project: &Project,
    artifacts: &[Artifact],
    changes: &[Change],
) -> Vec<Finding> {
    let mut skills = HashMap::new();
    for artifact in artifacts.iter().filter(|artifact| artifact.path.name() == SKILL_FILE) {
        skills.extend(artifact.specs().next().map(|spec| (artifact.path.parent(), spec.parent())));
    }
    let tree = &project.tree;
    let mut unseen = BTreeSet::new();
    for change in changes.iter().filter(|change| change.action() == ChangeAction::Delete) {
        let source = change
            .path
            .ancestors()
            .find_map(|folder| skills.get(&folder)?.join(change.path.strip_folder(&folder)?).ok());
        let Some(source) = source else { continue };
        let mut places = std::iter::once(source.clone()).chain(source.ancestors());
        unseen.extend(places.find(|path| tree.is_broken_link(path) || tree.hidden_because(path).is_some()));
    }
    unseen.iter().map(unseen_asset_error).collect()
}

fn unseen_asset_error(path: &ProjectPath) -> Finding {
    Finding::error(Code::NotLoaded, format!("sync cannot see `{path}`"))
        .at(path)
        .effect("it would remove the hosts' copies of it")
        .help("make it readable again; if it is gone for good, delete what is left of it")
}

fn find_missing_sources(project: &Project, ledger: &Ledger, deletes_files: bool) -> Vec<ProjectPath> {
    // A lock in an earlier format does not say which sources held specs.
    let may_have_held_specs = ledger.has_old_lock() && deletes_files;
    let missing = outside_sources(project).filter(|source| !project.tree.exists(source));
    missing
        .filter(|source| may_have_held_specs || ledger.needed(&NeededFolder::Source(source.clone())))
        .collect()
}

fn missing_source_error(source: &ProjectPath) -> Finding {
    Finding::error(Code::NotLoaded, format!("`{source}`, which `sources` names, is missing"))
        .at(source)
        .effect("sync cannot see the specs in it, and would remove their outputs")
        .help("bring it back; if its specs are gone for good, take it out of `sources`")
}

/// Returns an error for each subfolder of specs that has stopped being a scope.
fn check_scopes(project: &Project, ledger: &Ledger) -> Vec<Finding> {
    let mut errors = Vec::new();
    let mut checked = BTreeSet::new();
    for spec in &project.specs {
        if spec.layer == Layer::Builtin || (spec.fields.contains_key("scope") && !spec.has_package_as_scope())
        {
            continue;
        }
        let folder = folder_of(spec);
        if !checked.insert(folder.clone()) || !ledger.needed(&NeededFolder::Scope(folder.clone())) {
            continue;
        }
        if let Some(scope) = scope_by_subfolder(project, spec).filter(|scope| !project.tree.is_folder(scope))
        {
            let whole = if spec.member.is_some() { "package" } else { "project" };
            let error = Finding::error(Code::InvalidSpec, format!("the specs in `{folder}` are for `{scope}/`, which is gone"))
                .at(&spec.path)
                .effect(format!("they would apply to the whole {whole}"))
                .help("give their folder the new name too, or delete them; to apply them everywhere, move them out of it");
            errors.push(error);
        }
    }
    errors
}
