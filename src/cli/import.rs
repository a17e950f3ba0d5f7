//! The flags and the report of `hostmap import`.

use super::flags::{ScopeFlags, WaiverFlags, write_options};
use super::left::report_left;
use super::{Session, Verdict};
use crate::base::path::ProjectPath;
use crate::base::text::{count, join_as_list, printable};
use crate::model::HostId;
use crate::ops::import::{ImportOptions, ImportOutcome, import};

/// The word that stands for every host that has files here.
const ALL: &str = "all";

/// The most changed specs that the summary names.
const MOST_NAMED: usize = 5;

const EXAMPLES: &str = "Examples:
  hostmap import all                 move this repository's native files in
  hostmap import HOST --dry-run      see what one host's files would become
  hostmap import ./AGENTS.md         take just this file, or the edit of it
  hostmap import TOOL                move over from another generator, by its sources
  hostmap import all --global        the same for my home folder";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The hosts whose files to read, `all` for every host that has some here, or the path of one file or folder
    #[arg(value_name = "HOST|PATH", required = true)]
    hosts: Vec<String>,
    /// Write nothing, and list what would change
    #[arg(long)]
    dry_run: bool,
    /// Show each change as a diff
    #[arg(long)]
    diff: bool,
    /// Let a native file replace a spec that disagrees with it, keeping a backup
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    waivers: WaiverFlags,
    #[command(flatten)]
    pub scope: ScopeFlags,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    args.scope.apply(session);
    let _progress = session.progress();
    let words: Vec<&str> = args.hosts.iter().flat_map(|argument| split_at_commas(argument)).collect();
    let options = ImportOptions {
        sources: words.iter().filter(|word| **word != ALL).map(|word| (*word).to_owned()).collect(),
        all_hosts: words.contains(&ALL),
        write: write_options(args.dry_run, args.diff),
        overwrite: args.overwrite,
        waivers: args.waivers.waivers(),
    };
    let outcome = import(&mut session.context, &options)?;

    let report = &mut session.report;
    report.add_changes(&outcome.changes);
    for diff in &outcome.rejected_edit_diffs {
        report.add_output(&printable(diff));
    }
    if !report.summarise_changes(&outcome.changes) {
        return None;
    }
    report_left(report, &outcome.left_alone);
    report.add_summary(format!("{}: {}", HostId::join(&outcome.hosts, ", "), summary(&outcome, args)));
    Some(Verdict::Pass)
}

/// Splits a list of hosts. A comma in a path is part of it.
fn split_at_commas(argument: &str) -> Vec<&str> {
    if argument.contains(['/', '\\']) { vec![argument] } else { argument.split(',').collect() }
}

fn summary(outcome: &ImportOutcome, args: &Args) -> String {
    if !outcome.wrote_anything {
        return match outcome.rejected_edit_diffs.len() {
            0 => "nothing new to import.".to_owned(),
            edits => format!("{} could not be carried back.", count(edits, "edit")),
        };
    }
    let (write, change) = if args.dry_run { ("would write", "would change") } else { ("wrote", "changed") };
    let mut clauses = Vec::new();
    match outcome.new_specs.as_slice() {
        [] => {}
        [only] => clauses.push(format!("{write} 1 new spec, {only}")),
        several => clauses.push(format!("{write} {}", count(several.len(), "new spec"))),
    }
    match outcome.changed_specs.as_slice() {
        [] => {}
        few if few.len() <= MOST_NAMED => {
            let paths: Vec<&str> = few.iter().map(ProjectPath::as_str).collect();
            clauses.push(format!("{change} {}", join_as_list(&paths)));
        }
        many => clauses.push(format!("{change} {}", count(many.len(), "spec"))),
    }
    if clauses.is_empty() {
        clauses.push(format!("{write} files that the specs use"));
    }
    let done = clauses.join(" and ");
    if args.dry_run {
        return format!("{done}; nothing was written.");
    }
    let scope = if args.scope.is_global() { " --global" } else { "" };
    format!("{done}. Next, run `hostmap sync{scope}`.")
}
