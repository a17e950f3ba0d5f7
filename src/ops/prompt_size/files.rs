//! Shows a project's files as a sync would leave them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::base::path::ProjectPath;
use crate::format::Source;
use crate::model::finding::{Code, Finding};
use crate::ops::survey::Survey;
use crate::plan::{ConflictKind, NewContents};
use crate::project::Project;
use crate::spec::Spec;
use crate::translate::Artifact;
use crate::tree::Tree;

/// The files on disk, with the changes of a plan laid over them. The keys of its maps have links resolved.
pub(super) struct SyncedFiles<'a> {
    pub tree: &'a Tree,
    changes: BTreeMap<&'a ProjectPath, &'a NewContents>,
    artifacts: HashMap<&'a ProjectPath, &'a Artifact>,
    specs: HashMap<&'a ProjectPath, &'a Spec>,
    /// The paths that were asked for and could not be read, each with words that go on from its name.
    unreadable: RefCell<BTreeMap<ProjectPath, String>>,
}

impl<'a> SyncedFiles<'a> {
    /// Lays the plan of a survey over the project's files. Without a survey, all files are hand-written.
    pub(super) fn new(project: &'a Project, survey: Option<&'a Survey>) -> Self {
        let mut files = Self {
            tree: &project.tree,
            changes: BTreeMap::new(),
            artifacts: HashMap::new(),
            specs: project.specs.iter().map(|spec| (&spec.path, spec)).collect(),
            unreadable: RefCell::default(),
        };
        let Some(survey) = survey else { return files };
        files.changes.extend(survey.plan.changes.iter().map(|change| (&change.path, &change.after)));
        files.artifacts.extend(survey.artifacts.iter().map(|artifact| (&artifact.path, artifact)));
        for conflict in &survey.plan.conflicts {
            files.changes.remove(&conflict.path);
            if conflict.kind == ConflictKind::Foreign {
                files.artifacts.remove(&conflict.path);
            }
        }
        files
    }

    /// Returns whether a sync would change any file.
    pub(super) fn differ_from_disk(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Returns a path with its links resolved, or as it is if they lead nowhere in the project.
    pub(super) fn resolved(&self, path: &ProjectPath) -> ProjectPath {
        self.tree.resolve(path).unwrap_or_else(|_| path.clone())
    }

    /// Returns whether a path leads to a file. A link that cannot be followed is remembered as unreadable.
    pub(super) fn has(&self, path: &ProjectPath) -> bool {
        match self.tree.resolve(path) {
            Ok(real) => match self.changes.get(&real) {
                Some(contents) => !matches!(contents, NewContents::Removed),
                None => self.tree.is_file(path),
            },
            Err(error) => {
                self.unreadable.borrow_mut().insert(path.clone(), error.to_string());
                false
            }
        }
    }

    /// Returns the files at any depth in a folder. For the root, those that git ignores are left out.
    pub(super) fn below(&self, folder: &ProjectPath) -> BTreeSet<ProjectPath> {
        let mut paths = BTreeSet::new();
        if folder.is_root() {
            paths.extend(self.tree.walk());
        } else if !self.tree.is_file(folder) {
            let listing = self.tree.list(folder);
            self.unreadable.borrow_mut().extend(listing.skipped);
            paths.extend(listing.files);
        }
        let real = self.resolved(folder);
        paths.extend(self.changes.keys().filter_map(|path| folder.join(path.strip_folder(&real)?).ok()));
        paths
    }

    /// Returns the text of a file. One that cannot be read or is not text is remembered as unreadable.
    pub(super) fn source(&self, path: &ProjectPath) -> Option<Source> {
        let bytes = match self.changes.get(&self.resolved(path)) {
            Some(NewContents::Copy(original)) => self.tree.bytes(original),
            Some(contents) => contents.bytes().map(Into::into),
            None => self.tree.bytes(path),
        };
        let source = bytes.and_then(|bytes| Source::decode(path, &bytes).ok());
        if source.is_none() {
            self.unreadable.borrow_mut().insert(path.clone(), "cannot be read as text".to_owned());
        }
        source
    }

    /// Returns what hostmap writes to a file, or `None` if all of it is hand-written.
    pub(super) fn artifact(&self, path: &ProjectPath) -> Option<&'a Artifact> {
        self.artifacts.get(&self.resolved(path)).copied()
    }

    /// Returns the spec behind a file, if there is just one.
    pub(super) fn sole_spec(&self, path: &ProjectPath) -> Option<&'a Spec> {
        let mut specs = self.artifact(path)?.specs();
        let (Some(spec), None) = (specs.next(), specs.next()) else { return None };
        self.specs.get(spec).copied()
    }

    /// Returns the spec that has this file under `native-files`, if there is one.
    pub(super) fn adopted_spec(&self, path: &ProjectPath) -> Option<&'a Spec> {
        let real = self.resolved(path);
        self.specs_behind(path)
            .find(|spec| spec.adoption.files.iter().any(|file| self.resolved(&file.path) == real))
    }

    /// Returns whether `native-files` names this file as one that only includes a spec's file.
    pub(super) fn is_adopted_pointer(&self, path: &ProjectPath) -> bool {
        let mut files = self.specs_behind(path).flat_map(|spec| &spec.adoption.files);
        files.any(|file| file.included_by.as_ref() == Some(path))
    }

    fn specs_behind(&self, path: &ProjectPath) -> impl Iterator<Item = &'a Spec> {
        let paths = self.artifact(path).into_iter().flat_map(Artifact::specs);
        paths.filter_map(|path| self.specs.get(path).copied())
    }

    /// Returns a warning for each path that could not be read.
    pub(super) fn into_findings(self) -> impl Iterator<Item = Finding> + use<> {
        self.unreadable.into_inner().into_iter().map(|(path, why)| {
            Finding::warning(Code::Io, format!("`{path}` {why}"))
                .effect("it is not counted, though a host may load it")
                .help("make it a UTF-8 file inside the project")
        })
    }
}
