//! Takes the write lock for an import, and writes the specs that it has worked out.

use super::{ImportOptions, ImportOutcome, import};
use crate::apply::{self, Writer};
use crate::base::path::ProjectPath;
use crate::config;
use crate::import::ImportProposal;
use crate::model::HostId;
use crate::model::finding::Fallible;
use crate::ops::changes::{ChangeSet, WriteOptions, WriteState};
use crate::ops::{Context, ignore_lines};
use crate::plan::{Change, Ledger};
use crate::project::Project;
use crate::tree::{IgnoreRules, Tree};

/// An import that is worked out, and not written yet.
pub(super) struct PendingImport<'a> {
    pub project: &'a Project,
    pub ledger: &'a Ledger,
    pub hosts: Vec<HostId>,
    pub proposal: ImportProposal,
    /// The changes that write the proposal's specs and their assets.
    pub changes: Vec<Change>,
    pub config_change: Option<Change>,
}

impl<'a> PendingImport<'a> {
    /// Writes the import, unless it is a preview.
    pub(super) fn finish(
        self,
        context: &mut Context,
        writer: Option<Writer<'a>>,
        options: &ImportOptions,
    ) -> Option<ImportOutcome> {
        let Self { project, ledger, hosts, proposal: imported, mut changes, config_change } = self;
        let specs = imported.written_specs(&changes);
        let new_specs = specs.iter().filter(|(_, spec)| spec.is_new).map(|(path, _)| path.clone()).collect();
        let mut changed_specs = imported.skills_with_only_new_assets(project, &specs);
        changed_specs.extend(specs.iter().filter(|(_, spec)| !spec.is_new).map(|(path, _)| path.clone()));
        let wrote_anything = !specs.is_empty() || !imported.copies.is_empty();
        changes.extend(config_change);
        changes.extend(context.or_report(ignore_file_change(project, &changes))?);

        let diffs = options.write.diffs(&project.tree, &changes);
        let state = if !options.write.writes() {
            WriteState::Previewed
        } else if imported.claims.is_empty() && changes.is_empty() {
            WriteState::Written { backups: None }
        } else {
            let Some(writer) = context.or_report(lock_unless_overtaken(writer, &project.tree))? else {
                context.findings.clear();
                return import(context, options);
            };
            let attempt = write_specs(&writer, project, &imported, &changes, ledger);
            WriteState::after(attempt, context)
        };
        Some(ImportOutcome {
            changes: ChangeSet { changes, diffs, state },
            hosts,
            new_specs,
            changed_specs,
            wrote_anything,
            rejected_edit_diffs: imported.rejected_edit_diffs,
            left_alone: imported.left_alone,
        })
    }
}

/// Writes the specs. Git is told to ignore the local ones first, and they get no wider mode than their files have.
fn write_specs(
    writer: &Writer,
    project: &Project,
    imported: &ImportProposal,
    changes: &[Change],
    ledger: &Ledger,
) -> Fallible<Option<ProjectPath>> {
    let local_layer = project.config.layout.path(config::LOCAL_FOLDER);
    if changes.iter().any(|change| change.path.strip_folder(&local_layer).is_some()) {
        apply::create_local_layer(project)?;
    }
    let backups =
        apply::apply_import(writer, changes, ledger, &imported.claims, imported.written_specs(changes))?;
    for (path, draft) in &imported.drafts {
        let is_from_locked_file =
            draft.origin.as_ref().is_some_and(|origin| project.tree.is_owner_only(&origin.path));
        if is_from_locked_file && path.strip_folder(&local_layer).is_some() && project.tree.is_file(path) {
            writer.keep_to_owner(path)?;
        }
    }
    Ok(backups)
}

/// Returns the change that lets git see each new shared file that an ignore pattern happens to match.
/// Sync would otherwise take it for a private one.
fn ignore_file_change(project: &Project, changes: &[Change]) -> Fallible<Option<Change>> {
    let (tree, layout) = (&project.tree, project.config.layout);
    let local_layer = layout.path(config::LOCAL_FOLDER);
    if tree.git().is_none() || IgnoreRules::new(tree).ignores_folder(&layout.path("")) {
        return Ok(None);
    }
    let new_files = changes.iter().filter(|change| change.before.is_none());
    let mut inputs: Vec<&ProjectPath> = new_files.map(|change| &change.path).collect();
    inputs.retain(|path| {
        path.ancestors().any(|folder| folder.name() == layout.folder())
            && path.strip_folder(&local_layer).is_none()
    });
    ignore_lines::for_hidden_inputs(tree, &inputs)
}

/// Returns a writer that holds the write lock. A first import takes it only once it has something to write.
///
/// Returns `None` if another first run has been quicker. The import must then start again, and finds the lock
/// there to be taken before it reads anything.
pub(crate) fn lock_unless_overtaken<'a>(
    writer: Option<Writer<'a>>,
    tree: &'a Tree,
) -> Fallible<Option<Writer<'a>>> {
    if writer.is_some() {
        return Ok(writer);
    }
    let writer = Writer::locked(tree, None)?;
    Ok(if Ledger::has_state(tree) { None } else { Some(writer) })
}

/// Takes the write lock if a run has written here before, and undoes an import that was cut short.
pub(crate) fn lock_and_recover(tree: &Tree, write: WriteOptions) -> Fallible<Option<Writer<'_>>> {
    let Some(lock) = write.mode.lock(tree)? else {
        return Ok(None);
    };
    let writer = Writer::locked(tree, Some(lock))?;
    apply::undo_unfinished_import(&writer)?;
    Ok(Some(writer))
}
