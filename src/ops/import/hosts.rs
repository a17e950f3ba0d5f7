//! Chooses the hosts whose files an import or an adoption reads, and loads the project with them enabled.

use indexmap::IndexSet;
use serde_json::json;

use crate::base::path::ProjectPath;
use crate::config::{self, Config};
use crate::import;
use crate::model::HostId;
use crate::model::finding::{Finding, has_error};
use crate::ops::SpecScope;
use crate::plan::Ledger;
use crate::project::{self, LoadOptions, Project, WantedSpecs};
use crate::table::{Catalog, Host};
use crate::tree::Tree;

/// Returns the hosts that were named and, if all are wanted, those that have hand-written files here.
pub(crate) fn choose_hosts(
    tree: &Tree,
    names: &[String],
    adds_detected: bool,
    scope: SpecScope,
    findings: &mut Vec<Finding>,
) -> IndexSet<HostId> {
    let catalog = Catalog::load(tree, findings);
    let mut hosts = project::resolve_host_names(&catalog, names, findings);
    if adds_detected {
        let ledger = Ledger::load(tree, &mut Vec::new()).unwrap_or_default();
        hosts.extend(match scope {
            SpecScope::Project => import::detect_hosts(&catalog, tree, &|path| is_generated(&ledger, path)),
            SpecScope::User => hosts_used_at_home(tree, &ledger),
        });
    }
    hosts.sort();
    if hosts.is_empty() && config::find_file(tree).is_none() && !has_error(findings) {
        findings.push(import::no_host_error(tree));
    }
    hosts
}

fn is_generated(ledger: &Ledger, path: &ProjectPath) -> bool {
    !ledger.claims_on(path).is_empty()
}

/// Returns the hosts that have hand-written files in the user's home.
fn hosts_used_at_home(tree: &Tree, ledger: &Ledger) -> Vec<HostId> {
    let mut ignored_findings = Vec::new();
    let Some(config) = Config::from_keys(tree, &json!({}), &mut ignored_findings) else {
        return Vec::new();
    };
    let options = LoadOptions::without_specs().with_config(config);
    let Some(Project { hosts, .. }) = Project::load(tree.reopen(), options, &mut ignored_findings) else {
        return Vec::new();
    };
    let used = hosts.iter().filter(|host| is_used_at_home(host, &hosts, tree, ledger));
    used.map(|host| host.id.clone()).collect()
}

/// Returns whether a host has a hand-written file. One that other hosts read too counts only beside its own folder.
fn is_used_at_home(host: &Host, all_hosts: &[Host], tree: &Tree, ledger: &Ledger) -> bool {
    let folder = host.output("dir").and_then(|folder| ProjectPath::new(&folder).ok());
    let has_folder = folder.is_some_and(|folder| tree.is_folder(&folder));
    for path in host.paths() {
        if !tree.exists(&path) || is_generated(ledger, &path) {
            continue;
        }
        let mut others = all_hosts.iter().filter(|other| other.id != host.id);
        if has_folder || !others.any(|other| other.paths().any(|theirs| theirs == path)) {
            return true;
        }
    }
    false
}

/// Loads the project with these hosts enabled. Where there is no config yet, one is made up for them.
pub(crate) fn load_project(
    tree: Tree,
    hosts: &IndexSet<HostId>,
    findings: &mut Vec<Finding>,
) -> Option<Project> {
    load_project_at_releases(tree, hosts, &[], findings)
}

/// Works like [`load_project`], but each `HOST@RELEASE` among `named` takes precedence over the config.
pub(super) fn load_project_at_releases(
    tree: Tree,
    hosts: &IndexSet<HostId>,
    named: &[String],
    findings: &mut Vec<Finding>,
) -> Option<Project> {
    if has_error(findings) {
        return None;
    }
    let names: Vec<String> = hosts.iter().map(HostId::to_string).collect();
    let options = if config::find_file(&tree).is_some() || tree.home().is_some() {
        LoadOptions::default()
    } else {
        let config = Config::from_keys(&tree, &json!({ "targets": names }), findings)?;
        LoadOptions { specs: WantedSpecs::Shared, ..LoadOptions::default() }.with_config(config)
    };
    Project::load(tree, options.adding_hosts(&[names.as_slice(), named].concat()), findings)
}
