//! Takes hostmap out of a project, and leaves the hosts' files working.

mod leftovers;
mod losses;

use std::path::PathBuf;

use super::Context;
use super::changes::{ChangeSet, WriteOptions, WriteState};
use crate::apply::hook::HookRemoval;
use crate::apply::{self, Writer};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::config;
use crate::model::finding::{Fallible, Level};
use crate::plan::eject::{self, EjectSteps, INVENTORY_FILE, Inventory};
use crate::plan::{Goal, HostSelection, Ledger, NewContents, OnConflict};
use crate::project::LoadOptions;
use crate::translate::Refusals;
use crate::tree::Tree;

/// How to eject.
pub(crate) struct EjectOptions {
    pub write: WriteOptions,
    /// Whether what would be lost is only a warning.
    pub force: bool,
}

/// What an eject came to.
#[derive(Default)]
pub(crate) struct EjectOutcome {
    pub changes: ChangeSet,
    /// The project's folder.
    pub root: PathBuf,
    /// Each part of hostmap's folder that the outputs name, with its copy.
    pub copied: Vec<(ProjectPath, ProjectPath)>,
    /// The folder with the backups and the inputs that git does not have, if there are any.
    pub backups: Option<ProjectPath>,
    /// The pre-commit hook, if it had the check.
    pub hook: Option<PathBuf>,
    /// The folders of specs that stay.
    pub kept: Vec<ProjectPath>,
    /// The personal files that git goes on ignoring.
    pub personal: Vec<ProjectPath>,
    /// The outputs that git no longer ignores.
    pub revealed: Vec<ProjectPath>,
}

/// Makes the outputs stand on their own, and removes the rest. It finishes an eject that was killed.
pub(crate) fn eject(context: &mut Context, options: &EjectOptions) -> Option<EjectOutcome> {
    let tree = context.or_report(open_tree(context))?;
    let lock = context.or_report(options.write.mode.lock(&tree))?;
    let (inventory, steps) = match context.or_report(Inventory::of_unfinished_run(&tree))? {
        Some(inventory) => {
            let steps = context.or_report(EjectSteps::remaining(&tree, &inventory))?;
            (inventory, steps)
        }
        None => plan_and_check(context, tree.reopen(), options)?,
    };
    if context.has_error() {
        return Some(EjectOutcome::default());
    }
    let hook = match tree.git() {
        Some(git) => Some(context.or_report(HookRemoval::plan(git, &inventory.config))?),
        None => None,
    };
    context.findings.extend(leftovers::find(&tree, &inventory, &steps, hook.as_ref()));

    let mut outcome = describe(&tree, &inventory, &steps);
    outcome.hook = hook.as_ref().and_then(HookRemoval::changed_file);
    for changes in [&steps.copy_ignore_file, &steps.copies, &steps.output_edits, &steps.ignore_edits] {
        outcome.changes.diffs.extend(options.write.diffs(&tree, changes));
    }
    outcome.changes.state = WriteState::Previewed;
    if options.write.writes() {
        let attempt = Writer::locked(&tree, lock)
            .and_then(|writer| apply::eject(writer, &inventory, &steps, hook.as_ref()));
        outcome.changes.state = WriteState::after(attempt.map(|()| None), context);
        outcome.backups = tree.exists(&inventory.backup_folder).then_some(inventory.backup_folder);
    }

    // The inputs come last, because they have no diffs.
    let EjectSteps { copy_ignore_file, copies, output_edits, ignore_edits, inputs, .. } = steps;
    let changes = &mut outcome.changes.changes;
    changes.extend([copy_ignore_file, copies, output_edits, ignore_edits].into_iter().flatten());
    for path in inputs.disposable.union(&inputs.unique) {
        changes.push(eject::final_change(path, Some(Digest::of("")), NewContents::Removed));
    }
    Some(outcome)
}

/// Opens the nearest project. One whose eject was killed may have lost its config already.
fn open_tree(context: &Context) -> Fallible<Tree> {
    let here = context.open_directory()?;
    let project = config::find_root(here.root());
    let unfinished = here.root().ancestors().find(|folder| folder.join(INVENTORY_FILE).is_file());
    match unfinished {
        Some(folder) if project.is_none_or(|project| folder.starts_with(project)) => {
            Context::new(folder.to_owned()).open_directory()
        }
        _ => context.open_tree(),
    }
}

/// Plans a new eject, and reports what it would lose.
fn plan_and_check(
    context: &mut Context,
    tree: Tree,
    options: &EjectOptions,
) -> Option<(Inventory, EjectSteps)> {
    let project = context.load_project(tree, LoadOptions::default())?;
    let ledger = context.or_report(Ledger::load(&project.tree, &mut Vec::new()))?;
    let findings = &mut context.findings;
    let goal = Goal::of_sync(&project, HostSelection::all(), OnConflict::Keep, Refusals::Enforce, findings);
    let plan = goal.plan(&project, &ledger);
    context.findings.extend(plan.findings.iter().cloned());
    context.keep_only_errors();

    let inventory = context.or_report(Inventory::take(&project, &ledger, &goal, &plan))?;
    let steps = context.or_report(EjectSteps::remaining(&project.tree, &inventory))?;
    let review = losses::LossReview {
        project: &project,
        goal: &goal,
        plan: &plan,
        inventory: &inventory,
        steps: &steps,
    };
    let losses = context.or_report(review.findings())?;
    context.findings.extend(losses);
    if options.force {
        for finding in context.findings.iter_mut().filter(|finding| finding.level == Level::Error) {
            finding.level = Level::Warning;
            finding.help = None;
        }
    }
    Some((inventory, steps))
}

/// Returns what the report says beside the changes.
fn describe(tree: &Tree, inventory: &Inventory, steps: &EjectSteps) -> EjectOutcome {
    let saves_files = !steps.inputs.unique.is_empty()
        || tree.list(&eject::backups_of_runs()).files.len() > steps.needless_backups.len();
    let copied = inventory.named.iter().filter_map(|part| Some((part.clone(), inventory.copy_of(part)?)));
    EjectOutcome {
        root: tree.root().to_owned(),
        copied: copied.collect(),
        backups: saves_files.then(|| inventory.backup_folder.clone()),
        kept: inventory.kept_sources.iter().filter(|folder| tree.exists(folder)).cloned().collect(),
        personal: inventory.personal.iter().cloned().collect(),
        revealed: inventory.revealed.iter().cloned().collect(),
        ..EjectOutcome::default()
    }
}
