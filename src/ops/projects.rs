//! Runs one command on several separate projects, such as those of one repository, and joins their findings.

use std::path::{Path, PathBuf};

use super::Context;
use crate::base::path::ProjectPath;
use crate::config;
use crate::import::is_sample_or_vendored;
use crate::model::finding::{Fallible, Place};
use crate::tree::Tree;

/// Returns the root of the project around the working directory, and those of all projects below it. A project
/// among fixtures, templates or vendored code does not count.
pub(super) fn around_and_below(context: &Context) -> Fallible<Vec<PathBuf>> {
    let here = context.open_directory()?;
    let mut roots: Vec<PathBuf> = config::find_root(here.root()).into_iter().collect();
    add_projects_below(&here, &mut roots);
    if roots.is_empty() { Err(config::no_project().into()) } else { Ok(roots) }
}

fn add_projects_below(tree: &Tree, roots: &mut Vec<PathBuf>) {
    for folder in tree.search_folders(usize::MAX).projects {
        if !is_sample_or_vendored(&folder)
            && let Ok(project) = Tree::open(&tree.absolute(&folder))
        {
            roots.push(project.root().to_owned());
            add_projects_below(&project, roots);
        }
    }
}

/// Several projects that share one report. Its paths start at the folder above all of them.
pub(super) struct ProjectGroup {
    base: Tree,
}

impl ProjectGroup {
    /// Finds the innermost folder that holds the working directory and all of `roots`.
    pub(super) fn of<'r>(
        context: &mut Context,
        roots: impl IntoIterator<Item = &'r PathBuf>,
    ) -> Option<Self> {
        let mut base = context.or_report(context.open_directory())?.root().to_owned();
        for root in roots {
            while !root.starts_with(&base) && base.pop() {}
        }
        let base = context.or_report(Context::new(base).open_directory())?;
        context.locate_in_repository(&base);
        Some(Self { base })
    }

    /// Returns the path of one of the projects in the report.
    pub(super) fn folder_of(&self, root: &Path) -> ProjectPath {
        self.base.locate(root).unwrap_or_default()
    }

    /// Runs a command in the project at `root`, and adds its findings to those of `context`.
    pub(super) fn run_in<T>(
        &self,
        context: &mut Context,
        root: &Path,
        command: impl FnOnce(&mut Context) -> T,
    ) -> T {
        let mut own_context = Context::new(root.to_owned());
        let outcome = command(&mut own_context);
        let folder = self.folder_of(root);
        for mut finding in own_context.findings {
            if !folder.is_root() {
                match &mut finding.place {
                    Some(place) => place.file = format!("{folder}/{}", place.file).into(),
                    None => finding.place = Some(Place::from(&folder)),
                }
            }
            context.findings.push(finding);
        }
        outcome
    }
}
