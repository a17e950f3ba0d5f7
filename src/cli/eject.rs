//! The flags and the report of `hostmap eject`.

use serde_json::json;

use super::flags::write_options;
use super::{Session, Verdict};
use crate::base::text::{count, name_some};
use crate::ops::changes::WriteState;
use crate::ops::eject::{EjectOptions, EjectOutcome, eject};
use crate::plan::ChangeAction;
use crate::report::Report;

const EXAMPLES: &str = "Examples:
  hostmap eject --dry-run --diff    see what would change in the hosts' files, and what would go
  hostmap eject                     the hosts' files stay, and are yours to edit from now on";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Write nothing, and list what would change
    #[arg(long)]
    dry_run: bool,
    /// Show each change to a file that stays as a diff
    #[arg(long)]
    diff: bool,
    /// Go on despite local or uncommitted specs, out-of-date outputs or hooks that need hostmap
    #[arg(long)]
    force: bool,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let _progress = session.progress();
    let options = EjectOptions { write: write_options(args.dry_run, args.diff), force: args.force };
    let outcome = eject(&mut session.context, &options)?;

    let report = &mut session.report;
    report.add_changes(&outcome.changes);
    if matches!(outcome.changes.state, WriteState::Failed) {
        report.add_summary("Nothing is lost. Run `hostmap eject` again to finish.");
    }
    if !report.summarise_changes(&outcome.changes) {
        return None;
    }
    add_json(report, &outcome);
    add_details(report, &outcome);

    let changes = &outcome.changes.changes;
    let removed = changes.iter().filter(|change| change.action() == ChangeAction::Delete).count();
    let written = count(changes.len() - removed, "file");
    let root = outcome.root.display();
    report.add_summary(if args.dry_run {
        format!("{written} would be written in {root}, and {removed} removed; nothing was written.")
    } else {
        format!("Took hostmap out of {root}: wrote {written}, and removed {removed}.")
    });
    Some(Verdict::Pass)
}

fn add_json(report: &mut Report, outcome: &EjectOutcome) {
    let copied: Vec<_> = outcome.copied.iter().map(|(from, to)| json!({ "from": from, "to": to })).collect();
    report.set_json("copied", json!(copied));
    report.set_json("backups", json!(outcome.backups));
    report.set_json("hook", json!(outcome.hook.as_ref().map(|file| file.to_string_lossy())));
    report.set_json("kept", json!(outcome.kept));
    report.set_json("personal", json!(outcome.personal));
    report.set_json("revealed", json!(outcome.revealed));
}

/// Adds a line for each thing that the user may look for afterwards. They hold for a preview too.
fn add_details(report: &mut Report, outcome: &EjectOutcome) {
    for (from, to) in &outcome.copied {
        report.add_summary(format!("{from} moves to {to}, where the hosts' files find it."));
    }
    if let Some(folder) = &outcome.backups {
        report.add_summary(format!(
            "Backups, and whatever git does not have, go to {folder}/, which git ignores."
        ));
    }
    if let Some(hook) = &outcome.hook {
        report.add_summary(format!("The pre-commit check is taken out of {}.", hook.display()));
    }
    if !outcome.kept.is_empty() {
        report.add_summary(format!("The specs outside .hostmap/ stay: {}.", name_some(&outcome.kept)));
    }
    if !outcome.personal.is_empty() {
        report.add_summary(format!("Personal files stay out of git: {}.", name_some(&outcome.personal)));
    }
    if !outcome.revealed.is_empty() {
        let outputs = count(outcome.revealed.len(), "output");
        report.add_summary(format!(
            "Git stops ignoring {outputs} of the team's. Commit them, since nothing writes them again."
        ));
    }
}
