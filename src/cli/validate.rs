//! `hostmap validate`

use std::path::PathBuf;

use super::{Session, Verdict};
use crate::finding::{Code, Finding, Level};
use crate::path::ProjectPath;
use crate::project::Project;
use crate::report::{Detail, count};
use crate::spec::Spec;
use crate::translate::{self, Gate};

#[derive(clap::Args)]
pub struct Args {
    /// Report on these files or folders only
    files: Vec<PathBuf>,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Accept the loss of runtime overrides, as `sync --allow-lossy` does
    #[arg(long)]
    allow_lossy: bool,
}

pub fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    session.report.detail = Detail::Everything;
    let project = session.project(&[])?;
    let wanted: Vec<ProjectPath> =
        args.files.iter().filter_map(|file| locate(session, &project, file)).collect();
    // A change to the config or a table can touch any spec.
    let is_whole = args.files.is_empty() || wanted.iter().any(|path| project.is_setup(path));
    let is_wanted = |path: &ProjectPath| is_whole || wanted.iter().any(|given| path.below(given).is_some());
    let specs: Vec<&Spec> = project
        .specs
        .iter()
        .filter(|spec| is_wanted(&spec.path) || spec.assets.iter().any(is_wanted))
        .collect();
    let findings = &mut session.report.findings;
    findings.retain(|finding| {
        match finding.place.as_ref().and_then(|place| ProjectPath::new(&place.file).ok()) {
            Some(path) if finding.code == Code::DuplicateName => {
                is_wanted(&path) || specs.iter().any(|spec| finding.message.contains(spec.path.as_str()))
            }
            Some(path) => is_wanted(&path),
            None => true,
        }
    });
    translate::translate(&project, &specs, &Gate::new(&project, args.allow_lossy), findings);
    for finding in findings.iter_mut().filter(|finding| finding.code == Code::Incomplete) {
        (finding.level, finding.effect) = (Level::Error, None);
    }
    let verdict = Verdict::of_warnings(findings, args.strict);
    let number = |levels: &[Level]| {
        findings
            .iter()
            .filter(|finding| levels.contains(&finding.level))
            .collect::<indexmap::IndexSet<_>>()
            .len()
    };
    let (errors, warnings) = (number(&[Level::Error, Level::Refusal]), number(&[Level::Warning]));
    session.report.data("specs", specs.len());
    session.report.say(match (errors, warnings) {
        (0, 0) => format!("{} valid.", count(specs.len(), "spec")),
        (0, _) => format!("{} valid, with {}.", count(specs.len(), "spec"), count(warnings, "warning")),
        _ => format!("{} and {}.", count(errors, "error"), count(warnings, "warning")),
    });
    Some(verdict)
}

fn locate(session: &mut Session, project: &Project, file: &PathBuf) -> Option<ProjectPath> {
    let path =
        project.tree.locate(&session.directory.join(file)).ok().filter(|path| project.tree.exists(path));
    let missing = || {
        Finding::error(Code::NotLoaded, format!("there is no `{}` in this project", file.display()))
            .help("check the path")
            .into()
    };
    session.check(path.ok_or_else(missing))
}
