//! Works out what each host sends to its model with every request. `docs/reference/context.md` has the method.
//!
//! `files` shows the project as a sync would leave it, `places` finds the files that a host loads, `item`
//! reads how each gets into a request, and `tally` adds them up, with the help of `text`.

mod files;
mod item;
mod places;
mod tally;
mod text;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use self::files::SyncedFiles;
use self::places::WorkingPlace;
use super::Context;
use super::survey::Survey;
use crate::base::path::ProjectPath;
use crate::base::text::with_thousands_separators;
use crate::config::{self, Config};
use crate::model::HostId;
use crate::model::finding::{Code, Fallible, Finding};
use crate::project::{LoadOptions, Project};
use crate::table::{Delivery, Host};
use crate::tree::Tree;

/// Which hosts to measure, and where.
pub(crate) struct PromptSizeOptions {
    /// The names of the hosts, which need not be targets. Without any, all the targets are measured.
    pub hosts: Vec<String>,
    /// The folder where the host starts, or the file that it works on, from the working directory.
    pub at: Option<PathBuf>,
    /// The most bytes that a host may send without an error.
    pub max_bytes: Option<usize>,
}

/// What the hosts send.
pub(crate) struct PromptSizes {
    pub hosts: Vec<HostPrompt>,
    /// Whether the files on disk differ from those that were measured, until the next sync.
    pub awaits_sync: bool,
}

/// What a project adds to every request of one host.
#[derive(Serialize)]
pub(crate) struct HostPrompt {
    pub host: HostId,
    /// The sum of the sources' bytes.
    pub bytes: usize,
    pub tokens: usize,
    /// Whether the method was compared with this release of the real host.
    pub proved: bool,
    pub limits: Vec<PromptLimit>,
    /// The sources, largest first.
    pub sources: Vec<PromptSource>,
}

/// One spec's part of a file, a hand-written part, or the host's own words around them.
#[derive(Serialize)]
pub(crate) struct PromptSource {
    /// The file that the host reads, or `None` for its own words.
    pub path: Option<ProjectPath>,
    pub spec: Option<String>,
    pub hand_written: bool,
    pub sent_as: Delivery,
    pub bytes: usize,
    pub tokens: usize,
    /// The bytes that the host drops at its limit, which are not among `bytes`.
    pub cut_bytes: usize,
    /// The file whose `@path` brings this one in.
    pub included_by: Option<ProjectPath>,
    /// The file from which the host has the same text already.
    pub double_of: Option<ProjectPath>,
}

/// A host's limit on always-on text, and how much of it is used.
#[derive(Serialize)]
pub(crate) struct PromptLimit {
    pub name: String,
    /// The size before any cut. For a limit on each file, it is that of the largest.
    pub used: usize,
    pub most: usize,
    pub unit: String,
    /// What the host does past the limit.
    pub effect: String,
}

/// Measures what each host would send after a sync, and writes nothing. The specs' warnings are dropped.
pub(crate) fn prompt_sizes(context: &mut Context, options: &PromptSizeOptions) -> Option<PromptSizes> {
    let (shared, survey) = open(context, &options.hosts)?;
    context.findings.clear();
    let project = shared.with_local_layer();
    let hosts = chosen_hosts(context, project, &options.hosts)?;
    let place = match &options.at {
        Some(path) => context.or_report(working_place(&project.tree, &context.directory, path))?,
        None => WorkingPlace::Folder(ProjectPath::root()),
    };

    let files = SyncedFiles::new(project, survey.as_ref());
    let mut prompts = Vec::new();
    for host in &hosts {
        let prompt = tally::measure_host(&files, host, &place);
        if let Some(max_bytes) = options.max_bytes.filter(|max_bytes| prompt.bytes > *max_bytes) {
            context.findings.push(over_max_error(&prompt, max_bytes));
        }
        prompts.push(prompt);
    }
    let awaits_sync = files.differ_from_disk();
    context.findings.extend(files.into_findings());
    Some(PromptSizes { hosts: prompts, awaits_sync })
}

/// Returns the bytes that a host would send from the project's root after the sync that `survey` plans.
pub(super) fn bytes_per_request(project: &Project, survey: &Survey, host: &Host) -> usize {
    let files = SyncedFiles::new(project.with_local_layer(), Some(survey));
    tally::measure_host(&files, host, &WorkingPlace::Folder(ProjectPath::root())).bytes
}

/// Loads the project and plans its sync. Named hosts can be measured in a folder that is no project, too.
fn open(context: &mut Context, names: &[String]) -> Option<(Project, Option<Survey>)> {
    let here = context.or_report(context.open_directory())?;
    if names.is_empty() || config::find_root(here.root()).is_some() {
        let project = context.open_project()?;
        let survey = Survey::build(&project, &mut context.findings)?;
        return Some((project, Some(survey)));
    }
    let config = Config::from_keys(&here, &json!({ "targets": [] }), &mut context.findings)?;
    let project = context.load_project(here, LoadOptions::without_specs().with_config(config))?;
    Some((project, None))
}

/// Returns the named hosts. One that is no target gets no files of its own, and reads what is there.
fn chosen_hosts(context: &mut Context, project: &Project, names: &[String]) -> Option<Vec<Host>> {
    if names.is_empty() {
        return Some(project.hosts.clone());
    }
    let Project { tree, config, catalog, .. } = project;
    let mut hosts: Vec<Host> = Vec::new();
    for name in names {
        for target in context.or_report(catalog.targets(name)).unwrap_or_default() {
            if hosts.iter().any(|host| host.id == target.host) {
                continue;
            }
            match project.host(&target.host) {
                Some(host) if target.release.is_none() => hosts.push(host.clone()),
                _ => hosts.extend(Host::new(target, tree, config, catalog, &mut context.findings)),
            }
        }
    }
    if context.has_error() { None } else { Some(hosts) }
}

/// Finds `path` from the working `directory`. It must exist, or a slip would give the figure of the root.
fn working_place(tree: &Tree, directory: &Path, path: &Path) -> Fallible<WorkingPlace> {
    let named = directory.join(path);
    let help = "give `--at` a folder or a file of the project";
    if !named.exists() {
        let message = format!("there is no `{}`", path.display());
        return Err(Finding::error(Code::UnknownReference, message).help(help).into());
    }
    match tree.locate(&named) {
        Ok(inside) if named.is_dir() => Ok(WorkingPlace::Folder(inside)),
        Ok(inside) => Ok(WorkingPlace::File(inside)),
        Err(error) => {
            Err(Finding::error(Code::UnsafePath, format!("`{}` {error}", path.display())).help(help).into())
        }
    }
}

fn over_max_error(prompt: &HostPrompt, max_bytes: usize) -> Finding {
    let (size, most) = (with_thousands_separators(prompt.bytes), with_thousands_separators(max_bytes));
    let message =
        format!("{} sends {size} bytes with every request, over the `--max` of {most}", prompt.host);
    Finding::error(Code::OverLimit, message)
        .host(&prompt.host)
        .help("shorten its largest sources, move detail into a skill, or raise `--max`")
}
