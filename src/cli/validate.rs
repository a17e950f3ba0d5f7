//! The flags and the report of `hostmap validate`.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::flags::{ReportFormat, ScopeFlags};
use super::{Session, Verdict};
use crate::base::text::count;
use crate::model::finding::{Finding, Level};
use crate::ops::validate::{ValidateOptions, validate, validate_all_projects};
use crate::report::{Detail, ReportStyle};
use crate::translate::Refusals;

const EXAMPLES: &str = "Examples:
  hostmap validate                              check everything
  hostmap validate .hostmap/agents/reviewer.md  check one spec, as a pre-commit hook does
  hostmap validate --strict --format github     in CI: fail on warnings, and annotate them";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Report on these files or folders only
    pub files: Vec<PathBuf>,
    /// Check every project in or below this folder too
    #[arg(long, conflicts_with_all = ["files", "global", "scope"])]
    all_projects: bool,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Accept the loss of restrictions that a host cannot honour, as `sync --allow-lossy` does
    #[arg(long)]
    allow_lossy: bool,
    /// How to print the result
    #[arg(long)]
    format: Option<ReportFormat>,
    #[command(flatten)]
    pub scope: ScopeFlags,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    if session.report.style != ReportStyle::Verbose {
        session.report.detail = Detail::EachUnlessRepeated;
    }
    let _progress = session.progress();
    args.scope.apply(session);
    ReportFormat::apply(args.format, session);
    let options =
        ValidateOptions { files: args.files.clone(), refusals: Refusals::from_flag(args.allow_lossy) };
    let operation = if args.all_projects { validate_all_projects } else { validate };
    let outcome = operation(&mut session.context, &options)?;

    session.report.set_json("specs", outcome.specs);
    session.report.add_summary(summary(outcome.specs, &session.context.findings));
    Some(session.verdict(args.strict))
}

fn summary(specs: usize, findings: &[Finding]) -> String {
    let distinct: IndexSet<&Finding> =
        findings.iter().filter(|finding| finding.level > Level::Note).collect();
    let warnings = distinct.iter().filter(|finding| finding.level == Level::Warning).count();
    let errors = distinct.len() - warnings;
    match (errors, warnings) {
        (0, 0) => format!("{} valid.", count(specs, "spec")),
        (0, _) => format!("{} valid, with {}.", count(specs, "spec"), count(warnings, "warning")),
        _ => format!("{} and {}.", count(errors, "error"), count(warnings, "warning")),
    }
}
