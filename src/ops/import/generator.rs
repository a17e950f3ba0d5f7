//! Moves a project over from another generator, by importing that tool's sources.

use super::hosts::load_project;
use super::write::{PendingImport, lock_and_recover};
use super::{ImportOptions, ImportOutcome};
use crate::import::{self, GeneratorSetup};
use crate::model::finding::{Code, Finding};
use crate::ops::Context;
use crate::ops::changes::overlaid;
use crate::plan::Ledger;
use crate::project::{LoadOptions, Project};
use crate::table::Catalog;

/// Writes specs for the sources of the generator `name`, and takes its old outputs over.
pub(super) fn import_generator(
    context: &mut Context,
    name: &str,
    options: &ImportOptions,
) -> Option<ImportOutcome> {
    if options.all_hosts || options.sources.len() > 1 {
        let finding = Finding::error(
            Code::NotImported,
            format!("{name} cannot be imported together with anything else"),
        );
        return context.fail(
            finding.help(format!("run `hostmap import {name}` and `hostmap sync`, then import the rest")),
        );
    }
    let tree = context.open_tree_or_directory()?;
    let writer = context.or_report(lock_and_recover(&tree, options.write))?;
    let catalog = Catalog::load(&tree, &mut context.findings);
    let setup = context.or_report(GeneratorSetup::read(&tree, &catalog, name))?;
    let hosts = setup.hosts();
    if hosts.is_empty() {
        let finding =
            Finding::error(Code::UnknownHost, format!("{name} writes for no host that hostmap knows"));
        return context.fail(finding.help("add one to its config; `hostmap table list` names them"));
    }
    let project = load_project(tree.reopen(), &hosts, &mut context.findings)?;

    // The hosts' paths depend on the config, so the sources are read as if that were written already.
    let config_change =
        context.or_report(import::config_change_with_keys(&project, &hosts, &setup.config))?;
    let with_config = overlaid(&tree, config_change.as_slice());
    let configured = Project::load(with_config, LoadOptions::default(), &mut context.findings)?;
    context.keep_only_errors();
    let ledger = Ledger::load(&tree, &mut context.findings);
    let ledger = context.or_report(ledger)?;
    if context.has_error() {
        return None;
    }
    context.findings.extend(setup.unsupported_targets());
    let mut proposal = import::import_sources(&configured, &setup, &ledger, options.mode(), options.waivers);
    context.findings.append(&mut proposal.findings);
    let changes = context.or_report(proposal.changes(&tree))?;
    let hosts = hosts.into_iter().collect();
    PendingImport { project: &project, ledger: &ledger, hosts, proposal, changes, config_change }
        .finish(context, writer, options)
}
