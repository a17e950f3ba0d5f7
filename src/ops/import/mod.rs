//! Turns hosts' own files into specs, and carries edits of generated files back.

mod generator;
pub(super) mod hosts;
mod paths;
pub(super) mod write;

use indexmap::{IndexMap, IndexSet};

use self::generator::import_generator;
use self::hosts::{choose_hosts, load_project_at_releases};
use self::paths::{ImportSources, unread_errors};
use self::write::{PendingImport, lock_and_recover};
use super::Context;
use super::changes::{ChangeSet, WriteOptions};
use crate::base::path::ProjectPath;
use crate::config;
use crate::import::{self, GeneratorSetup, ImportMode, ImportProposal, LeaveReason, NativeLocation, Waivers};
use crate::model::HostId;
use crate::model::finding::Fallible;
use crate::plan::{Change, Ledger};
use crate::project::Project;
use crate::table::Host;

/// What to import, and how.
#[derive(Clone, Default)]
pub(crate) struct ImportOptions {
    /// The names of the hosts whose files are read, and the paths to which the import is limited.
    pub sources: Vec<String>,
    /// Whether every host that has files here is read too.
    pub all_hosts: bool,
    pub write: WriteOptions,
    /// Whether a native file replaces a spec that disagrees with it.
    pub overwrite: bool,
    pub waivers: Waivers,
}

impl ImportOptions {
    fn mode(&self) -> ImportMode {
        if self.overwrite { ImportMode::Overwrite } else { ImportMode::Import }
    }
}

/// What an import came to.
#[derive(Default)]
pub(crate) struct ImportOutcome {
    pub changes: ChangeSet,
    /// The hosts whose files were read.
    pub hosts: Vec<HostId>,
    pub new_specs: Vec<ProjectPath>,
    /// The existing specs whose text or assets changed.
    pub changed_specs: Vec<ProjectPath>,
    /// Whether any spec, asset or script was written.
    pub wrote_anything: bool,
    /// The diff of each edit that could not be carried back into a spec.
    pub rejected_edit_diffs: Vec<String>,
    /// Each native file or entry that was not imported, with the reason.
    pub left_alone: IndexMap<NativeLocation, LeaveReason>,
}

/// Writes specs for the native files of some hosts, and takes those files over.
pub(crate) fn import(context: &mut Context, options: &ImportOptions) -> Option<ImportOutcome> {
    if let Some(name) = options.sources.iter().find(|name| GeneratorSetup::is_known(name)) {
        return import_generator(context, name, options);
    }
    let tree = context.open_tree_or_directory()?;
    let writer = context.or_report(lock_and_recover(&tree, options.write))?;
    let sources = context.or_report(ImportSources::of(&tree, &context.directory, &options.sources))?;
    // A path alone stands for the targets that read it or, failing that, for any host.
    let names_no_host = sources.hosts.is_empty() && !options.all_hosts;
    if names_no_host && config::find_file(&tree).is_none() {
        drop(writer);
        return import(context, &ImportOptions { all_hosts: true, ..options.clone() });
    }
    let chosen = choose_hosts(&tree, &sources.hosts, options.all_hosts, context.scope, &mut context.findings);
    let project = load_project_at_releases(tree.reopen(), &chosen, &sources.hosts, &mut context.findings)?;
    context.keep_only_errors();
    if context.has_error() {
        return None;
    }
    let ledger = Ledger::load(&project.tree, &mut context.findings);
    let mut ledger = context.or_report(ledger)?;
    ledger.recall_reset_outputs(&project.tree);

    let hosts = if names_no_host {
        project.hosts.iter().collect()
    } else {
        hosts_to_read(&project, &chosen, options)
    };
    let mut imported =
        import::import_selection(&project, &hosts, &ledger, options.mode(), options.waivers, sources.files);
    if names_no_host && !imported.unread_selection.is_empty() {
        drop(writer);
        return import(context, &ImportOptions { all_hosts: true, ..options.clone() });
    }
    context.findings.extend(unread_errors(&imported));
    context.findings.append(&mut imported.findings);
    if context.has_error() {
        return Some(ImportOutcome::default());
    }

    let changes = context.or_report(imported.changes(&project.tree))?;
    let config_change = context.or_report(config_change(&project, &chosen, &imported, &changes, options))?;
    let hosts = hosts.iter().map(|host| host.id.clone()).collect();
    PendingImport { project: &project, ledger: &ledger, hosts, proposal: imported, changes, config_change }
        .finish(context, writer, options)
}

/// Returns the project's hosts whose files are read.
fn hosts_to_read<'a>(
    project: &'a Project,
    chosen: &IndexSet<HostId>,
    options: &ImportOptions,
) -> Vec<&'a Host> {
    // In the user scope, a config without `targets` enables every host, not only those in use.
    let has_own_targets = project.tree.home().is_none() || project.config.targets.is_some();
    let reads_every_target = options.all_hosts && has_own_targets;
    project.hosts.iter().filter(|host| reads_every_target || chosen.contains(&host.id)).collect()
}

/// Returns the change that creates the config, or adds the imported hosts to its `targets`.
///
/// A host's files are taken over only if sync goes on writing them, so the host must become a target.
fn config_change(
    project: &Project,
    chosen: &IndexSet<HostId>,
    imported: &ImportProposal,
    spec_changes: &[Change],
    options: &ImportOptions,
) -> Fallible<Option<Change>> {
    let has_config = config::find_file(&project.tree).is_some();
    if has_config && imported.claims.is_empty() && spec_changes.is_empty() {
        return Ok(None);
    }
    let mut targets: IndexSet<&HostId> = chosen.iter().collect();
    if options.all_hosts {
        targets.retain(|id| imported.claims.iter().any(|claim| claim.hosts.contains(id)));
    }
    if !has_config && targets.is_empty() {
        targets.extend(chosen);
    }
    import::config_change_for_targets(project, &targets, &imported.packages())
}
