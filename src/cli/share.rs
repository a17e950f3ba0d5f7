//! The flags and the report of `hostmap share`.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::adopt::describe;
use super::flags::write_options;
use super::{Session, Verdict};
use crate::base::text::{count, printable, with_thousands_separators};
use crate::model::HostId;
use crate::ops::changes::WriteState;
use crate::ops::share::{NotShared, NotSharedReason, ShareOptions, ShareOutcome, share};
use crate::ops::sync::SeenWarnings;
use crate::report::{Detail, Report, ReportStyle, columns};

/// How many specs are named for each reason without `-v`.
const MOST_NAMED: usize = 4;

const USAGE: &str = "hostmap share [OPTIONS] <SPEC>...
       hostmap share [OPTIONS] --all";

const EXAMPLES: &str = "Examples:
  hostmap share --all --dry-run      see what each host would gain, lose and send
  hostmap share skill/deploy         give one spec to every target
  hostmap share --all --to HOST      give one host all that the others have";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub(super) struct Args {
    /// The specs to share, each as a name, `kind/name` or a path
    #[arg(value_name = "SPEC", required_unless_present = "all", conflicts_with = "all")]
    specs: Vec<String>,
    /// Share all that `adopt` holds back, but no allow rules and nothing that a host would refuse
    #[arg(long)]
    all: bool,
    /// Share with just these hosts, which become targets if they are none
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    to: Vec<String>,
    /// Write nothing, and list what would change
    #[arg(long)]
    dry_run: bool,
    /// Show each change as a diff
    #[arg(long)]
    diff: bool,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let _progress = session.progress();
    let write = write_options(args.dry_run, args.diff);
    let outcome =
        share(&mut session.context, &ShareOptions { specs: args.specs.clone(), to: args.to.clone(), write })?;

    let report = &mut session.report;
    if report.style != ReportStyle::Verbose {
        report.detail = Detail::Grouped { seen: SeenWarnings::default() };
    }
    report.add_changes(&outcome.changes);
    let is_brief_preview =
        matches!(outcome.changes.state, WriteState::Previewed) && report.style != ReportStyle::Verbose;
    if !is_brief_preview && !report.summarise_changes(&outcome.changes) {
        return None;
    }
    add_json(report, &outcome);
    add_not_shared(report, &outcome.not_shared);
    add_hosts(report, &outcome);
    add_files(report, &outcome, args);
    report.add_summary(last_line(&outcome, args));
    let is_named_in_vain = !args.all && outcome.shared_specs == 0 && !outcome.not_shared.is_empty();
    Some(if is_named_in_vain { Verdict::Fail } else { Verdict::Pass })
}

fn add_not_shared(report: &mut Report, not_shared: &[NotShared]) {
    let mut by_reason: IndexMap<&NotSharedReason, (IndexSet<String>, IndexSet<&HostId>)> = IndexMap::new();
    for item in not_shared {
        let (specs, hosts) = by_reason.entry(&item.reason).or_default();
        specs.insert(format!("{}/{}", item.kind, item.name));
        hosts.insert(&item.host);
    }
    let most = if report.style == ReportStyle::Verbose { usize::MAX } else { MOST_NAMED };
    for (reason, (specs, hosts)) in by_reason {
        let mut names: Vec<String> = specs.iter().take(most).cloned().collect();
        if specs.len() > most {
            names.push(format!("and {} more", specs.len() - most));
        }
        let line = format!("not shared with {}: {}: {reason}", HostId::join(hosts, ", "), names.join(", "));
        report.add_summary(printable(&line));
    }
}

fn add_hosts(report: &mut Report, outcome: &ShareOutcome) {
    if outcome.shared_specs == 0 {
        return;
    }
    let mut rows = vec![["Host", "Gains", "Cannot honour", "Bytes in every request"].map(str::to_owned)];
    for (host, change) in &outcome.hosts {
        let gains = if change.gains.is_empty() { "-".to_owned() } else { describe(&change.gains) };
        let fields: Vec<&str> = change.loses.iter().map(String::as_str).collect();
        let loses = if fields.is_empty() { "-".to_owned() } else { printable(&fields.join(", ")) };
        let [before, after] = [change.bytes_before, change.bytes_after].map(with_thousands_separators);
        let bytes =
            if before == after { format!("{before}, as before") } else { format!("{before} -> {after}") };
        rows.push([host.to_string(), gains, loses, bytes]);
    }
    for line in columns(&rows).lines() {
        report.add_summary(line);
    }
    for (host, change) in &outcome.hosts {
        if change.gains.is_empty() && change.bytes_after > change.bytes_before {
            report.add_summary(format!(
                "{host} gets more text, because it loads a file that is written for another host."
            ));
        }
    }
}

fn add_files(report: &mut Report, outcome: &ShareOutcome, args: &Args) {
    let verb = if args.dry_run { "would be" } else { "is" };
    for path in &outcome.removed {
        report
            .add_summary(format!("{path} {verb} removed, since its host gets that text from a shared file."));
    }
    if let Some(first) = outcome.ignored.first() {
        let files = count(outcome.ignored.len(), "new file");
        report.add_summary(format!(
            "Git ignores {files}, starting with {first}, so each clone must run `hostmap sync`."
        ));
    }
    for double in &outcome.kept_doubles {
        let (host, path, other) = (&double.host, &double.path, &double.named_in);
        report.add_summary(format!("{path} stays because {other} names it, so {host} gets its text twice."));
    }
}

fn last_line(outcome: &ShareOutcome, args: &Args) -> String {
    let (specs, files) = (count(outcome.shared_specs, "spec"), count(outcome.changes.changes.len(), "file"));
    if outcome.shared_specs == 0 && outcome.not_shared.is_empty() {
        "There is nothing to share: those hosts have it already.".to_owned()
    } else if outcome.shared_specs == 0 {
        "No spec was shared.".to_owned()
    } else if args.dry_run {
        format!("Sharing {specs} would change {files} (-v lists them); nothing was written.")
    } else {
        format!("Shared {specs}, and changed {files}.")
    }
}

fn add_json(report: &mut Report, outcome: &ShareOutcome) {
    let mut hosts = Vec::new();
    for (host, change) in &outcome.hosts {
        hosts.push(json!({
            "host": host,
            "gains": change.gains,
            "loses": change.loses,
            "bytes_before": change.bytes_before,
            "bytes": change.bytes_after,
        }));
    }
    let mut left = Vec::new();
    for NotShared { kind, name, host, reason } in &outcome.not_shared {
        let why = printable(&format!("{reason}"));
        left.push(json!({ "kind": kind, "name": name, "host": host, "cause": reason.as_ref(), "why": why }));
    }
    report.set_json("hosts", hosts);
    report.set_json("not_shared", left);
    report.set_json("specs", outcome.shared_specs);
}
