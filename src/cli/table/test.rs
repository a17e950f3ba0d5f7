//! The flags and the report of `hostmap table test`.

use clap::Parser;
use serde_json::json;

use crate::base::path::ProjectPath;
use crate::base::text::printable;
use crate::cli::{Cli, Session, Verb, Verdict, execute};
use crate::ops::table::test::{CaseSelection, FailedCase, TableTestOptions, TableTestOutcome, table_test};
use crate::tree::Tree;
use crate::verify::cases::CommandResult;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run only the cases of this host, or those in this file
    #[arg(value_name = "HOST|FILE")]
    subject: Option<String>,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let _progress = session.progress();
    let selection = match &args.subject {
        None => CaseSelection::All,
        Some(subject) if subject.contains(['.', '/']) => CaseSelection::File(subject.clone()),
        Some(subject) => CaseSelection::Host(subject.clone()),
    };
    let options = TableTestOptions { selection, run_command: &run_command };
    let TableTestOutcome { passed, failed } = table_test(&mut session.context, &options)?;

    let report = &mut session.report;
    let mut failed_json = Vec::new();
    for FailedCase { file, name, reason } in &failed {
        let indented_reason = reason.replace('\n', "\n  ");
        report.add_output(&printable(&format!("FAILED {file}: {name}\n  {indented_reason}\n\n")));
        failed_json.push(json!({ "path": file, "name": name, "why": printable(reason) }));
    }
    report.set_json("passed", passed);
    report.set_json("failed", failed_json);
    report.add_summary(format!("{passed} passed, {} failed", failed.len()));
    Some(if failed.is_empty() { Verdict::Pass } else { Verdict::Fail })
}

/// Runs the command line of a case's step in the case's project.
fn run_command(tree: &Tree, line: &str) -> Result<CommandResult, String> {
    let mut words = shlex::split(line).ok_or("the command has an unclosed quote")?;
    words.insert(0, "hostmap".to_owned());
    let cli = Cli::try_parse_from(words).map_err(|error| error.to_string())?;
    if cli.directory.is_some() || !stays_inside_project(&cli.verb) {
        return Err(format!(
            "a case cannot run `{line}`: only `sync`, `validate`, `import` and `convert` are allowed, without `-C`, `--global`, `--watch` or a file outside the project"
        ));
    }
    let (session, is_success) = execute(&Cli { directory: Some(tree.root().to_owned()), ..cli });
    Ok(CommandResult { is_success, findings: session.context.findings })
}

/// Returns whether a command ends by itself and touches nothing outside its project.
///
/// A case may come from someone else's project, so it can run no other command.
fn stays_inside_project(verb: &Verb) -> bool {
    match verb {
        Verb::Sync(args) => !args.scope.is_global() && !args.watch,
        Verb::Validate(args) => {
            let mut files = args.files.iter();
            !args.scope.is_global() && files.all(|file| ProjectPath::new(&file.to_string_lossy()).is_ok())
        }
        Verb::Import(args) => !args.scope.is_global(),
        Verb::Convert(_) => true,
        _ => false,
    }
}
