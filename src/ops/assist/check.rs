//! Finds what `validate` would say of the editor's texts: quickly for one document, or for a whole project.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::{Document, OpenTexts, ProjectRoot, Role, config_or_defaults};
use crate::base::path::ProjectPath;
use crate::config::{self, Config};
use crate::model::finding::{Finding, Level, OrReport};
use crate::ops::table::check::check_table;
use crate::ops::validate::check_specs;
use crate::project::{LoadOptions, Project, WantedSpecs};
use crate::spec::Focus;
use crate::table::{TableCache, Templates};
use crate::translate::Refusals;
use crate::tree::Tree;

/// The findings to show in each file. The span of each is a place in that file.
pub(crate) type FindingsByFile = BTreeMap<PathBuf, IndexSet<Finding>>;

/// Returns the findings in one document, without reading the specs that it does not need.
pub(crate) fn check_document(document: &Document, tables: &TableCache) -> IndexSet<Finding> {
    let Document { tree, config, path, role, .. } = document;
    if *role == Role::Table {
        return check_open_table(document);
    }
    let validation = Validation::run(tree, Focus::On(vec![path.clone()]), Some(tables.clone()));
    let mut findings: IndexSet<Finding> = validation.obstacle_to(path).into_iter().collect();
    for finding in validation.findings {
        let (home, finding) = place_in_input(tree, config, finding);
        if home == *path {
            findings.insert(finding);
        }
    }
    findings
}

/// Returns the findings in all the files of a project, or none if no document of it is open.
///
/// Some, such as a collision of two outputs, come only from this check. A file that is not open gets no notes.
pub(crate) fn check_project(root: &ProjectRoot, texts: &OpenTexts) -> Option<FindingsByFile> {
    let tree = root.open(texts)?;
    let config = config_or_defaults(&tree)?;
    let mut open = BTreeMap::new();
    for file in texts.keys().filter(|file| ProjectRoot::around(file).as_ref() == Some(root)) {
        if let Some(path) = root.path_of(file)
            && let Some(role) = Role::of(&tree, &config, &path)
        {
            open.insert(path, role);
        }
    }
    if open.is_empty() {
        return None;
    }
    let validation = Validation::run(&tree, Focus::All, None);
    let mut by_file = FindingsByFile::new();
    for (path, role) in &open {
        let file = root.file_at(path);
        let own_findings = match role {
            Role::Table => Document::open(&file, texts).as_ref().map(check_open_table).unwrap_or_default(),
            Role::Spec(_) | Role::Config => validation.obstacle_to(path).into_iter().collect(),
        };
        by_file.insert(file, own_findings);
    }
    for finding in validation.findings {
        let (home, finding) = place_in_input(&tree, &config, finding);
        if open.contains_key(&home) || (finding.level > Level::Note && tree.is_file(&home)) {
            by_file.entry(root.file_at(&home)).or_default().insert(finding);
        }
    }
    Some(by_file)
}

/// Loads a project with the specs in focus.
pub(super) fn load(
    tree: &Tree,
    focus: &Focus,
    tables: Option<TableCache>,
    findings: &mut Vec<Finding>,
) -> Option<Project> {
    let options =
        LoadOptions { specs: WantedSpecs::WithLocalLayer(focus.clone()), tables, ..LoadOptions::default() };
    Project::load(tree.reopen(), options, findings)
}

/// What one run of `validate` has found.
struct Validation {
    findings: Vec<Finding>,
    is_loaded: bool,
}

impl Validation {
    fn run(tree: &Tree, focus: Focus, tables: Option<TableCache>) -> Self {
        let mut findings = Vec::new();
        let project = load(tree, &focus, tables, &mut findings);
        if let Some(project) = &project {
            check_specs(project, &focus, Refusals::Enforce, &mut findings);
        }
        Self { findings, is_loaded: project.is_some() }
    }

    /// Returns a warning for a file that would look valid only because another keeps the project from loading.
    fn obstacle_to(&self, path: &ProjectPath) -> Option<Finding> {
        let errors: Vec<&Finding> = self.findings.iter().filter(|one| one.level == Level::Error).collect();
        if self.is_loaded || errors.iter().any(|error| error.file() == Some(path.as_str())) {
            return None;
        }
        let error = errors.first()?;
        let place = match (error.file(), error.span()) {
            (Some(file), Some(span)) => format!("line {} of `{file}`", span.line),
            (Some(file), None) => format!("`{file}`"),
            (None, _) => return None,
        };
        let message = format!("this file is not checked, because of an error elsewhere: {}", error.message);
        Some(Finding::warning(error.code, message).at(path).help(format!("mend {place} first")))
    }
}

/// Returns what `table check` says of a table, whose host need not be a target yet.
fn check_open_table(document: &Document) -> IndexSet<Finding> {
    let Document { tree, path, .. } = document;
    let mut findings = Vec::new();
    let mut catalog = document.catalog();
    if let Some(source) = tree.source(path).or_report(&mut findings).flatten()
        && let Some(host) = catalog.add(path.stem(), source).or_report(&mut findings)
    {
        findings.extend(check_table(&catalog, &Templates::load(tree, &mut Vec::new()), &host));
    }
    // A patch can break a part of the table that it builds on.
    let in_table = findings.into_iter().map(|finding| match finding.file() {
        Some(file) if file == path.as_str() => finding,
        _ => moved_to(path, finding),
    });
    in_table.collect()
}

/// Returns the input in which to show a finding, with the finding as it is shown there.
///
/// One about a folder, an output or no file at all goes to the top of the config.
fn place_in_input(tree: &Tree, config: &Config, finding: Finding) -> (ProjectPath, Finding) {
    let named = finding.file().and_then(|file| ProjectPath::new(file).ok());
    match named {
        Some(path)
            if (config.is_input(&path) || config::is_file_name(path.as_str())) && tree.is_file(&path) =>
        {
            (path, finding)
        }
        _ => (config.file.clone(), moved_to(&config.file, finding)),
    }
}

/// Points a finding at the top of another file, and makes its message name the file that it is about.
fn moved_to(path: &ProjectPath, mut finding: Finding) -> Finding {
    if let Some(file) = finding.file().filter(|file| !finding.message.contains(file)) {
        finding.message = format!("`{file}`: {}", finding.message).into();
    }
    finding.at(path)
}
