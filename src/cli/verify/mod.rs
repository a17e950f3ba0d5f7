//! The flags and the report of `hostmap verify`.

pub(super) mod flags;
pub(super) mod show;

use serde_json::json;

use self::flags::LimitFlags;
use self::show::{RunProgress, StatusLabels, StatusRow, heading, report_network};
use super::{Session, Verdict};
use crate::base::text::{count, printable};
use crate::base::value::Value;
use crate::model::Kind;
use crate::model::finding::{Code, Finding};
use crate::ops::verify::{AskedHost, HostVerification, VerifyOptions, count_statuses, verify};
use crate::report::{Report, ReportStyle};
use crate::verify::project::{ProjectCommands, SpecStatus};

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
