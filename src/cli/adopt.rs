//! The flags and the report of `hostmap adopt`.

use serde_json::json;

use super::flags::write_options;
use super::left::report_left;
use super::{Session, Verdict};
use crate::base::text::{count, name_some};
use crate::import::LeaveReason;
use crate::model::{HostId, Kind};
use crate::ops::adopt::{AdoptOutcome, Holdings, KindCounts, adopt};
use crate::report::{Report, ReportStyle, columns};

const EXAMPLES: &str = "Examples:
  hostmap adopt --dry-run    see what would become a spec, and what would be left
  hostmap adopt              write hostmap.yaml and .hostmap/, and change nothing else";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Write nothing, and say what would be adopted
    #[arg(long)]
    dry_run: bool,
    /// Show each new file as a diff
    #[arg(long)]
    diff: bool,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let _progress = session.progress();
    let outcome = adopt(&mut session.context, write_options(args.dry_run, args.diff))?;
    let has_failed = session.context.has_error();
    let report = &mut session.report;
    report.add_changes(&outcome.changes);
    if has_failed || (report.style == ReportStyle::Verbose && !report.summarise_changes(&outcome.changes)) {
        return None;
    }
    add_json(report, &outcome);
    report_left(report, &outcome.left_alone);
    report.add_summary(headline(&outcome, args));
    add_holdings(report, &outcome.holdings);
    if !outcome.packages.is_empty() {
        let folders = name_some(&outcome.packages);
        report.add_summary(format!("These are packages, each with a .hostmap/ of its own: {folders}."));
    }
    let generator = outcome.left_alone.values().find_map(|reason| match reason {
        LeaveReason::SourcesOfGenerator { tool } => Some(move_over_step(tool)),
        _ => None,
    });
    report.add_summary(generator.as_deref().unwrap_or(next_step(&outcome, args)));
    Some(Verdict::Pass)
}

/// Returns the next step for a project that has the sources of another generator.
pub(super) fn move_over_step(tool: &str) -> String {
    format!("The sources of {tool} are here. To make specs of them, run: hostmap import {tool}")
}

fn headline(outcome: &AdoptOutcome, args: &Args) -> String {
    if outcome.new_specs == 0 {
        return "There is nothing new to adopt.".to_owned();
    }
    let (files, specs) = (count(outcome.native_files, "file"), count(outcome.new_specs, "spec"));
    if args.dry_run {
        format!("{files} would be adopted as {specs}; nothing was written.")
    } else {
        format!("Adopted {files} as {specs}, and changed none of them.")
    }
}

fn add_holdings(report: &mut Report, holdings: &Holdings) {
    let mut rows = Vec::new();
    for (host, kinds) in &holdings.by_host {
        // If no other host has any of these specs, the row that starts with "only" says it all.
        if holdings.partial.get(std::slice::from_ref(host)) != Some(kinds) {
            rows.push([format!("  {host} has"), describe(kinds)]);
        }
    }
    for (hosts, kinds) in &holdings.partial {
        let verb = if hosts.len() == 1 { "has" } else { "have" };
        rows.push([format!("  only {} {verb}", HostId::join(hosts, ", ")), describe(kinds)]);
    }
    for line in columns(&rows).lines() {
        report.add_summary(line);
    }
}

/// Returns a list such as "instructions, 12 rules, 1 skill".
pub(super) fn describe(kinds: &KindCounts) -> String {
    let mut parts = Vec::new();
    for (kind, number) in kinds {
        parts.push(match (kind, number) {
            (Kind::Instructions | Kind::Settings | Kind::Ignore, _) => kind.plural().to_owned(),
            (_, 1) => format!("1 {}", kind.plural().trim_end_matches('s')),
            _ => format!("{number} {}", kind.plural()),
        });
    }
    if parts.is_empty() { "nothing yet".to_owned() } else { parts.join(", ") }
}

fn next_step(outcome: &AdoptOutcome, args: &Args) -> &'static str {
    if outcome.changes.changes.is_empty() {
        "`hostmap status` sums up the project."
    } else if args.dry_run {
        "Next, run `hostmap adopt`."
    } else if outcome.holdings.partial.is_empty() {
        "Next, commit hostmap.yaml and .hostmap/. To use another host, add it to `targets` and run `hostmap sync`."
    } else {
        "Next, commit hostmap.yaml and .hostmap/. `hostmap share --all --dry-run` shows what the other hosts would gain."
    }
}

fn add_json(report: &mut Report, outcome: &AdoptOutcome) {
    report.set_json("packages", json!(outcome.packages));
    let Holdings { by_host, partial } = &outcome.holdings;
    let hosts: Vec<_> = by_host.iter().map(|(host, specs)| json!({ "host": host, "specs": specs })).collect();
    let partial: Vec<_> =
        partial.iter().map(|(hosts, specs)| json!({ "hosts": hosts, "specs": specs })).collect();
    report.set_json("hosts", hosts);
    report.set_json("partial", partial);
    report.set_json("specs", outcome.new_specs);
    report.set_json("native_files", outcome.native_files);
}
