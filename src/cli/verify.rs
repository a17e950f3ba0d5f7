//! The flags and the report of `hostmap verify`, and the parts of both that `table verify` shares.

use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;

use super::{Session, Verdict};
use crate::base::text::{count, printable};
use crate::base::value::Value;
use crate::model::finding::{Code, Finding};
use crate::model::{HostId, Kind};
use crate::ops::verify::{
    AskedHost, HostVerification, NetworkAccess, RunLimits, VerifyOptions, count_statuses, verify,
};
use crate::report::{Report, ReportStyle, columns};
use crate::verify::project::{ProjectCommands, SpecStatus};
use crate::verify::status::{CheckStatus, StatusCounts};

const LABELS: StatusLabels =
    StatusLabels { confirmed: "loaded", refuted: "not loaded", unchecked: "not checkable" };

const EXAMPLES: &str = "Examples:
  hostmap verify                   ask each of the project's hosts that is installed
  hostmap verify -q                print only what is not loaded
  hostmap verify --run-commands    start the real hooks and MCP servers too";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The hosts to ask. Without any, the project's targets
    #[arg(value_name = "HOST", value_delimiter = ',')]
    hosts: Vec<String>,
    /// Run the project's own hooks, local MCP servers and shell snippets, in a copy of the whole project
    #[arg(long)]
    run_commands: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

/// The flags that `verify` and `table verify` share.
#[derive(clap::Args)]
pub(super) struct LimitFlags {
    /// Stop a run of a host after this long
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = humantime::parse_duration)]
    timeout: Duration,
    /// Start no host unless the network can be cut off
    #[arg(long)]
    offline: bool,
}

impl LimitFlags {
    pub(super) fn to_limits(&self) -> RunLimits {
        RunLimits { timeout: self.timeout, offline: self.offline }
    }
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let report = &mut session.report;
    let progress = RunProgress::new(report.style);
    let options = VerifyOptions {
        hosts: args.hosts.clone(),
        commands: if args.run_commands { ProjectCommands::Run } else { ProjectCommands::Withheld },
        limits: args.limits.to_limits(),
        new_progress_bar: &|host| progress.add_bar(host),
    };
    let outcome = verify(&mut session.context, &options)?;
    report_network(report, outcome.network, options.limits);
    let hosts = outcome.hosts?;

    let mut hosts_json = Vec::new();
    for host in &hosts {
        hosts_json.push(match &host.result {
            Ok(asked) => report_asked_host(report, host, asked),
            Err(error) => report_unasked_host(report, host, error),
        });
    }
    report.set_json("hosts", hosts_json);
    let counts = count_statuses(&hosts);
    if counts.confirmed + counts.refuted == 0 {
        report.add_summary("Nothing could be checked.");
    } else {
        let asked = hosts.iter().filter(|host| host.result.is_ok()).count();
        report.add_summary(format!("{}: {}.", count(asked, "host"), LABELS.format_totals(counts)));
    }
    let has_passed =
        counts.confirmed > 0 && counts.refuted == 0 && !hosts.iter().any(HostVerification::has_failed);
    Some(if has_passed { Verdict::Pass } else { Verdict::Fail })
}

/// Adds the part of the report for a host that was started, and returns the same as JSON.
fn report_asked_host(report: &mut Report, host: &HostVerification, asked: &AskedHost) -> Value {
    let AskedHost { version, answers, trust_steps } = asked;
    let mut text = String::new();
    if let Some(failure) = &answers.failure {
        text += &printable(&format!("  {failure}\n"));
    }
    let rows = answers.specs.iter().map(|spec| StatusRow { status: &spec.status, subject: spec_label(spec) });
    text += &LABELS.format_rows(rows.collect(), report.style);
    if report.style != ReportStyle::Quiet {
        for step in trust_steps {
            text += &printable(&format!("  In your own HOME: {step}.\n"));
        }
    }
    if !text.is_empty() {
        let heading = heading(&host.host, version.as_deref(), host.checked_release.as_deref());
        report.add_output(&format!("{heading}\n{text}\n"));
    }
    json!({
        "host": host.host,
        "state": if answers.failure.is_some() { "failed" } else { "asked" },
        "reason": answers.failure.as_deref().map(printable),
        "version": version,
        "checked": host.checked_release,
        "specs": answers.specs.iter().map(spec_json).collect::<Vec<_>>(),
        "trust": trust_steps,
    })
}

/// Adds the part of the report for a host that could not be started, and returns the same as JSON.
fn report_unasked_host(report: &mut Report, host: &HostVerification, error: &Finding) -> Value {
    let (state, label) = match error.code {
        Code::NotInstalled => ("not-installed", "not installed"),
        Code::Unsupported => ("not-runnable", "not checkable"),
        _ => ("failed", "failed"),
    };
    let reason = match &error.help {
        Some(help) if error.code == Code::NotInstalled => format!("{}; {help}", error.message),
        _ => error.message.to_string(),
    };
    if report.style != ReportStyle::Quiet || host.has_failed() {
        report.add_output(&printable(&format!("{}: {label}: {reason}\n\n", host.host)));
    }
    json!({
        "host": host.host,
        "state": state,
        "reason": reason,
        "version": null,
        "checked": host.checked_release,
        "specs": [],
        "trust": [],
    })
}

fn spec_label(spec: &SpecStatus) -> String {
    if spec.kind == Kind::Instructions {
        spec.kind.to_string()
    } else {
        format!("{} {}", spec.kind, spec.name)
    }
}

fn spec_json(spec: &SpecStatus) -> Value {
    json!({
        "kind": spec.kind,
        "name": spec.name,
        "path": spec.path,
        "status": LABELS.json_label(&spec.status),
        "detail": printable(spec.status.detail()),
    })
}

/// Says whether the hosts could reach the network.
pub(super) fn report_network(report: &mut Report, network: NetworkAccess, limits: RunLimits) {
    match network {
        NetworkAccess::CutOff => report.set_json("network", "cut-off"),
        NetworkAccess::Open { reason } => {
            report.set_json("network", "open");
            // With `--offline`, an error says this already.
            if !limits.offline {
                report.add_summary(format!("The network was not cut off: {reason}."));
            }
        }
    }
}

/// Returns the line that gives a host's installed version, beside the release that its table was checked against.
pub(super) fn heading(host: &HostId, version: Option<&str>, checked_release: Option<&str>) -> String {
    let mut heading = format!("{host} {}", version.unwrap_or("of unknown version"));
    if let Some(release) = checked_release {
        heading += &format!(" (hostmap was checked against {release})");
    }
    printable(&heading)
}

/// The progress bars on standard error, one for each host that is running.
pub(super) struct RunProgress(MultiProgress);

impl RunProgress {
    pub(super) fn new(style: ReportStyle) -> Self {
        let target = match style {
            ReportStyle::Normal | ReportStyle::Verbose => ProgressDrawTarget::stderr(),
            _ => ProgressDrawTarget::hidden(),
        };
        Self(MultiProgress::with_draw_target(target))
    }

    pub(super) fn add_bar(&self, host: &HostId) -> ProgressBar {
        let style = ProgressStyle::with_template("{spinner} {prefix:12} {pos} of {len} runs, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = self.0.add(ProgressBar::new(0).with_style(style).with_prefix(host.to_string()));
        bar.enable_steady_tick(Duration::from_millis(120));
        bar
    }
}

/// The words with which a command's report names each status.
pub(super) struct StatusLabels {
    pub confirmed: &'static str,
    pub refuted: &'static str,
    pub unchecked: &'static str,
}

/// One line of a report, which gives the status of a spec or a claim.
pub(super) struct StatusRow<'a> {
    pub status: &'a CheckStatus,
    pub subject: String,
}

impl StatusLabels {
    fn label(&self, status: &CheckStatus) -> &'static str {
        match status {
            CheckStatus::Confirmed(_) => self.confirmed,
            CheckStatus::Refuted(_) => self.refuted,
            CheckStatus::Unchecked(_) => self.unchecked,
        }
    }

    pub(super) fn json_label(&self, status: &CheckStatus) -> String {
        self.label(status).replace(' ', "-")
    }

    /// Formats rows in aligned columns. With `-q`, only the failures are kept.
    pub(super) fn format_rows(&self, mut rows: Vec<StatusRow>, style: ReportStyle) -> String {
        if style == ReportStyle::Quiet {
            rows.retain(|row| row.status.is_refuted());
        }
        let cells: Vec<[String; 2]> =
            rows.iter().map(|row| [single_line(&row.subject), single_line(row.status.detail())]).collect();
        let width = self.confirmed.len().max(self.refuted.len()).max(self.unchecked.len());
        let mut text = String::new();
        for (row, aligned_cells) in rows.iter().zip(columns(&cells).lines()) {
            let colour = status_colour(row.status).on_default();
            text += &format!("  {colour}{:width$}{colour:#}  {aligned_cells}\n", self.label(row.status));
        }
        text
    }

    pub(super) fn format_totals(&self, counts: StatusCounts) -> String {
        let StatusCounts { confirmed, refuted, unchecked } = counts;
        format!("{confirmed} {}, {refuted} {}, {unchecked} {}", self.confirmed, self.refuted, self.unchecked)
    }
}

fn single_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

fn status_colour(status: &CheckStatus) -> AnsiColor {
    match status {
        CheckStatus::Confirmed(_) => AnsiColor::Green,
        CheckStatus::Refuted(_) => AnsiColor::Red,
        CheckStatus::Unchecked(_) => AnsiColor::Yellow,
    }
}
