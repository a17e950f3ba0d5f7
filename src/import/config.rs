//! Adds the imported hosts and packages to the config, so that sync goes on writing their files.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::proposal::change_to;
use crate::base::path::ProjectPath;
use crate::base::text::flow_item;
use crate::base::value::Map;
use crate::config::{self, WORKSPACES_KEY};
use crate::format::{Source, markdown, yaml};
use crate::model::finding::Fallible;
use crate::model::{HostId, Layout, Target, layout};
use crate::plan::{Backup, Change, NewContents};
use crate::project::Project;

/// Returns the change that creates a config for `hosts` and `packages`, or adds those that it lacks.
pub(crate) fn config_change_for_targets(
    project: &Project,
    hosts: &IndexSet<&HostId>,
    packages: &BTreeSet<&ProjectPath>,
) -> Fallible<Option<Change>> {
    match config::find_file(&project.tree) {
        Some((path, _)) => add_to_config(project, &path, hosts, packages),
        None => create_config(project, hosts, packages, "new/imported-config.yaml"),
    }
}

/// Returns the same as [`config_change_for_targets`], but a new config has the keys that suit an adopted project.
pub(crate) fn config_change_for_adoption(
    project: &Project,
    hosts: &IndexSet<&HostId>,
    packages: &BTreeSet<&ProjectPath>,
) -> Fallible<Option<Change>> {
    match config::find_file(&project.tree) {
        Some((path, _)) => add_to_config(project, &path, hosts, packages),
        None => create_config(project, hosts, packages, "new/adopted-config.yaml"),
    }
}

/// Returns the same as [`config_change_for_targets`] for a project that moves over from another generator. The
/// config also gets those of `keys` that it does not have yet.
pub(crate) fn config_change_with_keys(
    project: &Project,
    hosts: &IndexSet<HostId>,
    keys: &Map,
) -> Fallible<Option<Change>> {
    let (hosts, packages) = (hosts.iter().collect(), BTreeSet::new());
    let with_targets = match config::find_file(&project.tree) {
        Some((path, _)) => add_to_config(project, &path, &hosts, &packages)?,
        None => create_config(project, &hosts, &packages, "new/moved-config.yaml")?,
    };
    let path = &project.config.file;
    let source = match with_targets.as_ref().and_then(|change| change.after.bytes()) {
        Some(bytes) => Source::decode(path, &bytes)?,
        None => Source::clone(&project.config.source),
    };
    let present = yaml::parse(&source)?;
    let mut missing = keys.clone();
    missing.retain(|key, _| !present.contains_key(key));
    if missing.is_empty() {
        return Ok(with_targets);
    }
    let text = with_keys(&source, missing)?;
    let change = change_to(&project.tree, path, NewContents::Bytes(source.encoding.encode(&text).into()))?;
    Ok(change.map(|change| Change { backup: Backup::None, ..change }))
}

fn create_config(
    project: &Project,
    hosts: &IndexSet<&HostId>,
    packages: &BTreeSet<&ProjectPath>,
    template: &str,
) -> Fallible<Option<Change>> {
    let workspaces: Vec<String> = packages.iter().map(|folder| flow_item(folder.as_str())).collect();
    let targets: Vec<String> = hosts.iter().map(|host| target_name(project, host)).collect();
    let text = project
        .templates
        .render(template, &serde_json::json!({ "targets": targets, "workspaces": workspaces }))?;
    let path = ProjectPath::from_static(layout::FILE);
    let change = change_to(&project.tree, &path, NewContents::Bytes(text.as_bytes().into()))?;
    // Specs in a home with no config go to every host, and a new list of targets would stop that.
    let has_specs_for_every_host = project.tree.home().is_some() && !project.specs.is_empty();
    if has_specs_for_every_host || project.config.layout != Layout::Native {
        return Ok(None);
    }
    Ok(change)
}

/// Returns a host's name for `targets`, with the release as which its files were read.
fn target_name(project: &Project, id: &HostId) -> String {
    let release = project.host(id).and_then(|host| host.release.clone());
    Target { host: id.clone(), release }.to_string()
}

fn add_to_config(
    project: &Project,
    path: &ProjectPath,
    hosts: &IndexSet<&HostId>,
    packages: &BTreeSet<&ProjectPath>,
) -> Fallible<Option<Change>> {
    let listed = project.config.target_names();
    let mut added = Vec::new();
    for host in hosts {
        if !listed.iter().any(|name| project.catalog.stands_for(name, host)) {
            added.push(target_name(project, host));
        }
    }
    let targets_every_host = project.tree.home().is_some() && project.config.targets.is_none();
    let mut lists = Map::new();
    if !added.is_empty() && !targets_every_host {
        lists.insert("targets".to_owned(), listed.iter().cloned().chain(added).collect());
    }
    let workspaces = &project.config.workspaces;
    let uncovered: Vec<String> =
        packages.iter().filter(|folder| !workspaces.covers(folder)).map(ToString::to_string).collect();
    if !uncovered.is_empty() {
        lists.insert(
            WORKSPACES_KEY.to_owned(),
            workspaces.patterns.iter().cloned().chain(uncovered).collect(),
        );
    }
    if lists.is_empty() {
        return Ok(None);
    }
    let source = &project.config.source;
    let text = with_keys(source, lists)?;
    let change = change_to(&project.tree, path, NewContents::Bytes(source.encoding.encode(&text).into()))?;
    Ok(change.map(|change| Change { backup: Backup::None, ..change }))
}

/// Returns the config's text with these keys set. Comments and layout stay, unless editing the text in
/// place would give it another meaning.
fn with_keys(source: &Source, keys: Map) -> Fallible<String> {
    let old = yaml::parse(source)?;
    let mut new = old.clone();
    new.extend(keys);
    let edited = markdown::edit_keys(&source.text, &old, &new, &|_| yaml::YamlStyle::Flow);
    if yaml::parse_map(&edited).is_ok_and(|reread| reread == new) {
        Ok(edited)
    } else {
        Ok(yaml::print(&new, &|_| yaml::YamlStyle::Auto))
    }
}
