//! The flags and the report of `hostmap table verify`.

use serde_json::json;

use crate::base::text::printable;
use crate::base::value::Value;
use crate::cli::verify::flags::LimitFlags;
use crate::cli::verify::show::{RunProgress, StatusLabels, StatusRow, heading, report_network};
use crate::cli::{Session, Verdict};
use crate::ops::table::verify::{TableVerifyOptions, VerifiedTable, file_and_line, table_verify};
use crate::report::{Detail, Report, ReportStyle};
use crate::verify::status::StatusCounts;
use crate::verify::table::{ALL_CLAIMS, ClaimResult, RowResult, RowStatus};

const LABELS: StatusLabels =
    StatusLabels { confirmed: "passed", refuted: "failed", unchecked: "not checkable" };

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Without a release, the table is patched for the one that is installed
    #[arg(value_name = "HOST[@RELEASE]")]
    target: String,
    /// Enable these hosts too, since the host may read their files
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    with: Vec<String>,
    /// Check only the claims of a kind (agent, tool, hook, mcp, ...), of a run, or whose ids start like this; `all` adds the slow ones
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    limits: LimitFlags,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let report = &mut session.report;
    report.detail = Detail::Everything;
    let progress = RunProgress::new(report.style);
    let options = TableVerifyOptions {
        target: args.target.clone(),
        other_hosts: args.with.clone(),
        only: args.only.clone(),
        limits: args.limits.to_limits(),
        new_progress_bar: &|host| progress.add_bar(host),
    };
    let outcome = table_verify(&mut session.context, &options)?;
    report_network(report, outcome.network, options.limits);
    let table = outcome.table?;

    if report.style != ReportStyle::Quiet {
        list_claims(report, &table);
    }
    if !table.unknown_tools.is_empty() {
        report.add_summary(printable(&format!(
            "Tools that the table does not know: {}.",
            table.unknown_tools.join(", ")
        )));
    }
    if args.only.is_empty() || args.only == [ALL_CLAIMS] {
        list_gaps(report, &table);
    }
    let counts: StatusCounts = table.claims.iter().map(|claim| &claim.status).collect();
    report.add_summary(format!("{}: {}.", table.target, LABELS.format_totals(counts)));
    report.set_json("host", table.target.host.as_str());
    report.set_json("host_version", table.version);
    report.set_json("claims", table.claims.iter().map(claim_json).collect::<Vec<_>>());
    report.set_json("proved", json!(table.proved_kinds));
    report.set_json("unknown_tools", table.unknown_tools);
    report.set_json("untried_routes", table.untried_routes);
    report.set_json("rows", json!(table.rows));
    Some(if counts.confirmed > 0 { Verdict::Pass } else { Verdict::Fail })
}

/// Lists the claims that did not fail. Those that did are reported as errors.
fn list_claims(report: &mut Report, table: &VerifiedTable) {
    let claims = table.claims.iter().filter(|claim| !claim.status.is_refuted());
    let rows = claims.map(|claim| StatusRow { status: &claim.status, subject: claim.id.clone() });
    let rows = LABELS.format_rows(rows.collect(), report.style);
    let heading = heading(&table.target.host, table.version.as_deref(), table.checked_release.as_deref());
    report.add_output(&format!("{heading}\n{rows}\n"));
}

/// Lists the routes and the rows that the claims have not put to the test.
fn list_gaps(report: &mut Report, table: &VerifiedTable) {
    let (restrictions, others): (Vec<&RowResult>, Vec<&RowResult>) =
        table.rows.iter().partition(|row| row.restricts);
    for (heading, names) in [
        ("Restrictions that nothing tried", row_names(restrictions, RowStatus::Untried)),
        ("Other rows that nothing tried", row_names(others, RowStatus::Untried)),
        ("Rows that were loaded, with no effect to see", row_names(&table.rows, RowStatus::Loaded)),
        ("Routes that were not tried", table.untried_routes.clone()),
    ] {
        if !names.is_empty() {
            report.add_summary(printable(&format!("{heading}: {}.", names.join(", "))));
        }
    }
    let tried = row_names(&table.rows, RowStatus::Tried).len();
    report.add_summary(format!("The claims tried {tried} of {} rows.", table.rows.len()));
}

fn row_names<'a>(rows: impl IntoIterator<Item = &'a RowResult>, status: RowStatus) -> Vec<String> {
    rows.into_iter().filter(|row| row.status == status).map(|row| row.keys.to_string()).collect()
}

fn claim_json(claim: &ClaimResult) -> Value {
    json!({
        "id": claim.id,
        "run": claim.run,
        "says": claim.says,
        "kind": claim.kind,
        "status": LABELS.json_label(&claim.status),
        "detail": printable(claim.status.detail()),
        "lines": claim.places.iter().map(file_and_line).collect::<Vec<_>>(),
    })
}
