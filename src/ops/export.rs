//! Writes the project's specs as the bundles that hosts install.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::Context;
use super::changes::{ChangeSet, WriteOptions, WriteState};
use crate::apply::{self, Writer};
use crate::base::suggest;
use crate::bundle;
use crate::model::Layer;
use crate::model::finding::{Code, Fallible, Finding, Level};
use crate::plan::Change;
use crate::project::{LoadOptions, Project, WantedSpecs};
use crate::table::{BundleFormat, Catalog};
use crate::tree::Tree;

/// What to export, and where to.
pub(crate) struct ExportOptions {
    /// The names of the hosts or formats.
    pub to: Vec<String>,
    /// The folder to write to, from the working directory.
    pub out: PathBuf,
    pub write: WriteOptions,
}

/// What an export came to.
#[derive(Default)]
pub(crate) struct ExportOutcome {
    /// The changes, with paths that start at the folder which is written to.
    pub changes: ChangeSet,
    /// The number of files in each bundle, by format.
    pub bundles: IndexMap<&'static str, usize>,
}

/// Writes one bundle for each host, and removes what an earlier export wrote and this one does not.
pub(crate) fn export(context: &mut Context, options: &ExportOptions) -> Option<ExportOutcome> {
    let project = load_publishable(context)?;
    let plugin = context.or_report(project.config.plugin())?;
    let mut bundles = IndexMap::new();
    for name in &options.to {
        let format = context.or_report(format_named(&project.catalog, name))?;
        bundles.insert(format.name, bundle::export(&project, &plugin, format, &mut context.findings)?);
    }
    let sizes = bundles.iter().map(|(format, files)| (*format, files.len())).collect();

    let folder = context.directory.join(&options.out);
    let out = context.or_report(open_output(&project, &folder))?;
    let changes = bundle::plan_export(&out, bundles.into_iter().collect(), &mut context.findings)?;
    if context.has_error() {
        return Some(ExportOutcome::default());
    }
    let diffs = options.write.diffs(&out, &changes);
    let mut state = WriteState::Previewed;
    if options.write.writes() {
        state = WriteState::after(write(&folder, &changes).map(|()| None), context);
    }
    Some(ExportOutcome { changes: ChangeSet { changes, diffs, state }, bundles: sizes })
}

/// Loads the project with only the specs that are its team's to publish.
fn load_publishable(context: &mut Context) -> Option<Project> {
    let tree = context.or_report(context.open_tree())?;
    let options = LoadOptions { specs: WantedSpecs::Shared, ..LoadOptions::default() };
    let mut project = context.load_project(tree, options)?;
    project.specs.retain(|spec| spec.layer == Layer::Project && spec.member.is_none() && spec.pack.is_none());
    for finding in context.findings.iter_mut().filter(|finding| finding.code == Code::LiteralSecret) {
        if project.specs.iter().any(|spec| finding.file() == Some(spec.path.as_str())) {
            finding.level = Level::Error;
            finding.effect = Some("it would be published".into());
        }
    }
    Some(project)
}

/// Returns the format of this name, or that of the host which the name stands for.
fn format_named(catalog: &Catalog, name: &str) -> Fallible<&'static BundleFormat> {
    let hosts = catalog.expand(name).unwrap_or_default();
    let mut formats = BundleFormat::exportable();
    let found =
        formats.find(|format| format.name == name || hosts.iter().any(|host| host.as_str() == format.name));
    found.ok_or_else(|| {
        let help = suggest::help(name, BundleFormat::exportable().map(|format| format.name));
        Finding::error(Code::UnknownHost, format!("hostmap knows no bundle format for `{name}`"))
            .help(help)
            .into()
    })
}

/// Opens the folder to export to. One that does not exist yet counts as empty.
fn open_output(project: &Project, folder: &Path) -> Fallible<Tree> {
    let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(folder);
    if project.tree.locate(existing).is_ok_and(|path| project.config.is_input(&path)) {
        let finding = Finding::error(Code::UnsafePath, "`--out` names a folder among the specs");
        return Err(finding.help("name another folder, such as `dist`").into());
    }
    if !folder.exists() {
        return Ok(Tree::in_memory([]));
    }
    if !folder.is_dir() {
        return Err(folder_error(folder, &std::io::ErrorKind::NotADirectory.into()));
    }
    Tree::open(folder).map_err(|error| folder_error(folder, &error))
}

/// Makes the changes. The record comes last, so that it never lists a file which was not written.
fn write(folder: &Path, changes: &[Change]) -> Fallible<()> {
    let opened = Writer::create_folder(folder).and_then(|()| Tree::open(folder));
    let out = opened.map_err(|error| folder_error(folder, &error))?;
    let (files, record) = changes.split_at(changes.len().saturating_sub(1));
    for batch in [files, record] {
        apply::change_files(&Writer::unlocked(&out), batch, &[])?;
    }
    Ok(())
}

fn folder_error(folder: &Path, error: &std::io::Error) -> Box<Finding> {
    Finding::error(Code::Io, format!("cannot use the folder `{}`: {error}", folder.display()))
        .help("give `--out` a folder that you may write to")
        .into()
}
