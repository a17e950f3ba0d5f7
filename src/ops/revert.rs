//! Removes all that hostmap wrote, and puts back what it replaced.

use std::collections::BTreeSet;

use super::Context;
use super::changes::{ChangeSet, WriteOptions, WriteState};
use crate::apply::{self, Writer};
use crate::base::path::ProjectPath;
use crate::model::finding::{Code, Level, Reason};
use crate::plan::{self, Goal, Ledger, OnConflict, Plan};
use crate::project::{LoadOptions, Project};

/// How to revert.
pub(crate) struct RevertOptions {
    pub write: WriteOptions,
    /// Whether edited outputs are removed too, with a backup.
    pub force: bool,
}

/// What a revert came to.
#[derive(Default)]
pub(crate) struct RevertOutcome {
    pub changes: ChangeSet,
    /// The files that get back what they held before hostmap replaced them.
    pub restored: BTreeSet<ProjectPath>,
}

/// Removes every output that the ledger knows, and restores the files that they replaced.
pub(crate) fn revert(context: &mut Context, options: &RevertOptions) -> Option<RevertOutcome> {
    let tree = context.or_report(context.open_tree())?;
    // The specs are not read, so that a broken one does not stand in the way.
    let project = Project::load(tree, LoadOptions::without_specs(), &mut context.findings)?;
    context.findings.clear();
    let tree = &project.tree;

    let mut writer = None;
    if options.write.writes() {
        writer = Some(context.or_report(Writer::locked(tree, None))?);
    }
    let ledger = Ledger::load(tree, &mut context.findings);
    let mut ledger = context.or_report(ledger)?;
    ledger.release_taken_over();

    let mut plan = plan_removal(&project, &ledger, options);
    let restored = plan::revert::restore(&project, &ledger, &mut plan);
    context.findings.append(&mut plan.findings);
    if context.has_error() {
        return Some(RevertOutcome::default());
    }

    let diffs = options.write.output_diffs(&project, &[], &plan.changes);
    let mut state = WriteState::Previewed;
    if let Some(writer) = &writer {
        let attempt = apply::apply(writer, &project, &plan, &ledger, BTreeSet::new())
            .and_then(|backups| apply::discard_restored_backups(writer, &restored).map(|()| backups));
        state = WriteState::after(attempt, context);
    }
    Some(RevertOutcome {
        changes: ChangeSet { changes: plan.changes, diffs, state },
        restored: restored.into_keys().collect(),
    })
}

/// Plans a sync that has no artifacts, and so removes every output.
fn plan_removal(project: &Project, ledger: &Ledger, options: &RevertOptions) -> Plan {
    let on_conflict = OnConflict::from_flags(options.force, true);
    let mut plan = Goal::of_revert(on_conflict).plan(project, ledger);
    // Sync only notes an edited output that it keeps, but here it is work left undone.
    for finding in &mut plan.findings {
        if finding.reason == Reason::Plain(Code::Kept) && finding.level == Level::Note {
            finding.level = Level::Warning;
            finding.effect = Some("it was edited after hostmap wrote it".into());
            finding.help = Some("`--force` removes it, and keeps a backup".into());
        }
    }
    plan
}
