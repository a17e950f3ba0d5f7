//! Runs the YAML cases that test tables. `docs/maintainers/cases.md` describes them.

mod expect;

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;

use self::expect::StepExpectation;
use crate::apply::Writer;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Value};
use crate::base::{embedded, schema};
use crate::config;
use crate::format::{Source, yaml};
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::layout;
use crate::tree::Tree;

/// The folder under `mappings/` that holds the cases, in one folder for each host.
pub(crate) const FOLDER: &str = "cases";

/// A file that holds one case or a list of them.
pub(crate) struct CaseFile {
    /// The name of the folder that the file is in.
    pub host: String,
    pub source: Source,
}

/// One test of a table: commands to run in a small project, with what each must do.
pub(crate) struct TableCase {
    /// The host that the project targets, unless the case gives a config.
    pub host: String,
    /// The name of the file that holds the case.
    pub file: String,
    pub name: String,
    steps: Vec<CaseStep>,
}

/// One command of a case.
#[derive(Deserialize)]
struct CaseStep {
    /// The changes to make before the command runs. `None` removes the file or the folder.
    #[serde(default)]
    given: IndexMap<ProjectPath, Option<GivenFile>>,
    /// The command line, which is `sync` by default.
    run: Option<String>,
    expect: StepExpectation,
}

/// A change that a step makes to one file.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GivenFile {
    /// Adds text at the end.
    Append(String),
    /// Replaces each occurrence of the first text with the second.
    Replace(String, String),
    /// Writes the whole file.
    #[serde(untagged)]
    Text(String),
}

/// What the command of a step did.
pub(crate) struct CommandResult {
    pub is_success: bool,
    pub findings: Vec<Finding>,
}

/// A function that runs a command line in a project, or says why it will not.
pub(crate) type CommandRunner<'a> = &'a (dyn Fn(&Tree, &str) -> Result<CommandResult, String> + Sync);

/// Returns the case files of the built-in tables.
pub(crate) fn built_in_files() -> Vec<CaseFile> {
    let Some(cases) = embedded::MAPPINGS.get_dir(FOLDER) else { return Vec::new() };
    cases.dirs().flat_map(|folder| folder.files()).filter_map(CaseFile::from_embedded).collect()
}

impl CaseFile {
    fn from_embedded(file: &include_dir::File) -> Option<Self> {
        let path = ProjectPath::new(file.path().to_str()?).ok()?;
        let source = Source::new(format!("mappings/{path}"), file.contents_utf8()?);
        Some(Self { host: path.parent().name().to_owned(), source })
    }

    /// Parses every case in the file.
    pub(crate) fn parse(&self) -> Fallible<Vec<TableCase>> {
        let source = &self.source;
        let document = yaml::parse_value(&source.text).map_err(|error| error.to_finding(source, 0))?;
        value::items(&document).iter().map(|case| self.parse_case(case)).collect()
    }

    fn parse_case(&self, case: &Value) -> Fallible<TableCase> {
        let name = case["name"].as_str().unwrap_or_default();
        if let Some(fault) = schema::check("case", case).pop() {
            return Err(self.invalid_case(name, &fault.message).help(fault.help).into());
        }
        let mut steps = Vec::new();
        // The case itself is its first step.
        for step in std::iter::once(case).chain(value::items(&case["then"])) {
            let step = CaseStep::deserialize(step).map_err(|error| {
                self.invalid_case(name, &error.to_string()).help("see docs/maintainers/cases.md")
            })?;
            steps.push(step);
        }
        Ok(TableCase {
            host: self.host.clone(),
            file: self.source.name.clone(),
            name: name.to_owned(),
            steps,
        })
    }

    fn invalid_case(&self, name: &str, reason: &str) -> Finding {
        Finding::error(Code::InvalidTable, format!("the case `{name}`: {reason}"))
            .at(self.source.at_text(name))
    }
}

impl TableCase {
    /// Runs the case in a temporary project that starts with `initial_files`. The error says what went wrong.
    pub(crate) fn run(
        &self,
        initial_files: &[(ProjectPath, Vec<u8>)],
        runner: CommandRunner,
    ) -> Result<(), String> {
        let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
        let tree = open_tree(folder.path())?;
        for (path, bytes) in initial_files {
            Writer::unlocked(&tree).write(path, bytes).map_err(|finding| finding.message.to_string())?;
        }
        for (index, step) in self.steps.iter().enumerate() {
            let command = step.run.as_deref().unwrap_or("sync");
            for (path, given) in &step.given {
                change_file(&tree, path, given.as_ref())?;
            }
            let needs_config = !command.starts_with("import") && !command.starts_with("convert");
            if config::find_file(&tree).is_none() && needs_config {
                let config = GivenFile::Text(format!("targets: [{}]\n", self.host));
                change_file(&tree, &ProjectPath::from_static(layout::FILE), Some(&config))?;
            }
            let result = runner(&open_tree(folder.path())?, command)?;
            let mismatches = step.expect.mismatches(&tree, &result);
            if !mismatches.is_empty() {
                return Err(format!("step {} (`{command}`):\n{}", index + 1, mismatches.join("\n")));
            }
        }
        Ok(())
    }
}

fn open_tree(folder: &Path) -> Result<Tree, String> {
    Tree::open(folder).map_err(|error| error.to_string())
}

/// Applies one entry of a step's `given`.
fn change_file(tree: &Tree, path: &ProjectPath, given: Option<&GivenFile>) -> Result<(), String> {
    let text = match given {
        None => return remove(tree, path).map_err(|finding| finding.message.to_string()),
        Some(GivenFile::Text(text)) => text.clone(),
        Some(GivenFile::Append(addition)) => read_existing(tree, path)? + addition,
        Some(GivenFile::Replace(old, new)) => {
            let text = read_existing(tree, path)?;
            if !text.contains(old) {
                return Err(format!("`{path}` does not have {old:?} to replace"));
            }
            text.replace(old, new)
        }
    };
    Writer::unlocked(tree).write(path, text.as_bytes()).map_err(|finding| finding.message.to_string())
}

/// Removes a file, or every file in a folder.
fn remove(tree: &Tree, path: &ProjectPath) -> Fallible<()> {
    let writer = Writer::unlocked(tree);
    if !tree.is_folder(path) {
        return writer.remove(path);
    }
    for file in &tree.list(path).files {
        writer.remove(file)?;
    }
    Ok(())
}

fn read_existing(tree: &Tree, path: &ProjectPath) -> Result<String, String> {
    match tree.source(path) {
        Ok(Some(source)) => Ok(source.text),
        _ => Err(format!("there is no `{path}` to change")),
    }
}
