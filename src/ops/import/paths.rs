//! Tells the paths among the arguments of `import` from the hosts, and finds them in the project.

use std::path::Path;

use crate::base::path::ProjectPath;
use crate::import::{FileSelection, ImportProposal};
use crate::model::finding::{Code, Fallible, Finding};
use crate::table::Catalog;
use crate::tree::Tree;

/// What the arguments of `import` name.
pub(super) struct ImportSources {
    pub hosts: Vec<String>,
    pub files: FileSelection,
}

impl ImportSources {
    /// Sorts the arguments. A host's name is never a path, and a plain word is one only if there is such a file.
    pub(super) fn of(tree: &Tree, directory: &Path, arguments: &[String]) -> Fallible<Self> {
        let catalog = Catalog::load(tree, &mut Vec::new());
        let mut sources = Self { hosts: Vec::new(), files: FileSelection::default() };
        for argument in arguments {
            let on_disk = directory.join(argument);
            let may_be_path = argument.contains(['/', '\\', '.']) || on_disk.exists();
            if catalog.expand(argument).is_some() || !may_be_path {
                sources.hosts.push(argument.clone());
            } else {
                sources.files.0.push(find_in_project(tree, &on_disk, argument)?);
            }
        }
        Ok(sources)
    }
}

fn find_in_project(tree: &Tree, on_disk: &Path, argument: &str) -> Fallible<ProjectPath> {
    let path = tree.locate(on_disk).and_then(|path| tree.resolve(&path)).ok();
    path.filter(|path| tree.exists(path)).ok_or_else(|| {
        Finding::error(Code::NotLoaded, format!("there is no file `{argument}` in this project"))
            .help("name a host, `all`, or the path of a host's file or folder")
            .into()
    })
}

/// Returns an error for each named path that no host reads.
pub(super) fn unread_errors(proposal: &ImportProposal) -> Vec<Finding> {
    let mut errors = Vec::new();
    for path in &proposal.unread_selection {
        let mut left = proposal.left_alone.iter();
        let why = match left.find(|(location, _)| location.path.strip_folder(path).is_some()) {
            Some((_, reason)) => reason.to_string(),
            None => "no host reads it".to_owned(),
        };
        let error = Finding::error(Code::NotImported, format!("`{path}` was not imported: {why}"));
        errors.push(error.at(path).help("`hostmap import all --dry-run` lists what can be imported"));
    }
    errors
}
