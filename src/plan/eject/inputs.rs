//! Sorts hostmap's inputs into those that may be deleted and those that must be saved.

use std::collections::{BTreeSet, HashSet};

use super::Inventory;
use crate::base::path::ProjectPath;
use crate::base::schema;
use crate::config::{self, WORKSPACES_KEY};
use crate::format::yaml;
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::layout::FOLDER;
use crate::plan::{Change, Plan, STATE_FOLDER, backups, digest_on_disk, lock_path};
use crate::project::Project;
use crate::tree::Tree;

const KEYS_OF_ADOPTED_CONFIG: [&str; 5] = ["version", "targets", WORKSPACES_KEY, "layout", "rules"];

/// The config and the files in hostmap's folders, without the state. A link counts as a file.
pub(crate) struct InputFiles {
    /// The files that git has as they are, or that hold nothing of the user's.
    pub disposable: BTreeSet<ProjectPath>,
    /// The files that exist nowhere else.
    pub unique: BTreeSet<ProjectPath>,
}

impl InputFiles {
    pub(super) fn find(tree: &Tree, inventory: &Inventory) -> Fallible<Self> {
        let folders: Vec<ProjectPath> = inventory.our_folders().collect();
        let state = ProjectPath::from_static(STATE_FOLDER);
        for path in folders.iter().chain([&state]) {
            if tree.resolve(path).as_ref() != Ok(path) {
                let error = Finding::error(Code::UnsafePath, format!("`{path}` is a link"))
                    .at(path)
                    .effect("what it leads to may have other uses, so eject does not remove it")
                    .help("replace the link with a copy of the folder, then run the command again");
                return Err(error.into());
            }
        }
        let mut files: Vec<ProjectPath> =
            folders.iter().flat_map(|folder| tree.list_without_following(folder)).collect();
        files.retain(|path| path.strip_folder(&state).is_none());
        files.extend(tree.children(&ProjectPath::root()).into_iter().filter(is_our_config));

        let committed = committed_files(tree, inventory)?;
        let (disposable, unique) = files.into_iter().partition(|path| {
            committed.contains(path) || inventory.adopted.contains(path) || is_generated(tree, path)
        });
        Ok(Self { disposable, unique })
    }

    /// Returns whether a path is one of the files.
    pub(crate) fn contains(&self, path: &ProjectPath) -> bool {
        self.disposable.contains(path) || self.unique.contains(path)
    }
}

/// Returns whether a path is a shared or local config that is not the legacy tool's.
pub(super) fn is_our_config(path: &ProjectPath) -> bool {
    config::is_file_name(path.as_str()) && path.as_str().starts_with("hostmap.")
}

/// Returns whether a file is the lock, or an unchanged copy of a schema.
fn is_generated(tree: &Tree, path: &ProjectPath) -> bool {
    let schema = path.name().strip_suffix(".schema.json").and_then(schema::text);
    *path == lock_path() || schema.is_some_and(|text| tree.bytes(path).as_deref() == Some(text.as_bytes()))
}

/// Returns the inputs of a project that was adopted and never committed, if its native files hold all that they say.
pub(super) fn made_by_adopt(project: &Project, plan: &Plan) -> BTreeSet<ProjectPath> {
    let config_keys = yaml::parse(&project.config.source).unwrap_or_default();
    let is_only_adopted = !project.specs.is_empty()
        && project.specs.iter().all(|spec| !spec.adoption.files.is_empty())
        && config_keys.keys().all(|key| KEYS_OF_ADOPTED_CONFIG.contains(&key.as_str()));
    let is_in_sync = plan.changes.is_empty() && plan.kept_claims.is_empty();
    if !is_only_adopted || !is_in_sync || has_committed_inputs(&project.tree) {
        return BTreeSet::new();
    }
    let specs = project.specs.iter().flat_map(|spec| spec.assets.iter().chain([&spec.path]));
    specs.chain([&project.config.file]).cloned().collect()
}

/// Returns the backups of files that stay just as they were saved.
pub(super) fn needless_backups(
    tree: &Tree,
    inventory: &Inventory,
    output_edits: &[Change],
) -> Vec<ProjectPath> {
    let root = backups::root_folder();
    let edited: HashSet<&ProjectPath> = output_edits.iter().map(|change| &change.path).collect();
    let mut needless = tree.list_without_following(&root);
    needless.retain(|backup| {
        let saved_path = backup.strip_folder(&root).and_then(|path| path.split_once('/'));
        let Some(Ok(original)) = saved_path.map(|(_, path)| ProjectPath::new(path)) else { return false };
        let stays = !inventory.is_in_our_folders(&original)
            && !is_our_config(&original)
            && !edited.contains(&original);
        stays
            && digest_on_disk(tree, backup)
                .is_some_and(|saved| Some(saved) == digest_on_disk(tree, &original))
    });
    needless
}

/// Returns the folder with the backups that earlier runs made.
pub(crate) fn backups_of_runs() -> ProjectPath {
    backups::root_folder()
}

/// Returns whether git's last commit has hostmap's folder.
pub(crate) fn has_committed_inputs(tree: &Tree) -> bool {
    tree.git()
        .is_some_and(|git| git.run(&["cat-file", "-e", &format!("HEAD:{}{FOLDER}", git.prefix)]).is_ok())
}

/// Returns the inputs that are the same on disk as in git's last commit.
fn committed_files(tree: &Tree, inventory: &Inventory) -> Fallible<HashSet<ProjectPath>> {
    let Some(git) = tree.git() else {
        return Ok(HashSet::new());
    };
    if git.run(&["rev-parse", "--verify", "--quiet", "HEAD"]).is_err() {
        return Ok(HashSet::new());
    }
    // `git diff` would rewrite the index, even in a dry run, and under `sudo` leave it to root.
    let status = git.run(&["--no-optional-locks", "status", "--porcelain", "--no-renames", "-uno", "-z"])?;
    let changed: HashSet<&str> =
        status.split_terminator('\0').filter_map(|line| line.get("XY ".len()..)).collect();
    let mut committed = HashSet::new();
    for entry in git.run(&["ls-files", "-v", "-z"])?.split_terminator('\0') {
        // Any tag but `H` marks a file whose changes git has been told to overlook.
        if let Some(path) = entry.strip_prefix("H ")
            && !changed.contains(path)
            && let Some(in_project) = path.strip_prefix(&git.prefix)
            && let Ok(path) = ProjectPath::new(in_project)
            && (inventory.is_in_our_folders(&path) || is_our_config(&path))
        {
            committed.insert(path);
        }
    }
    Ok(committed)
}
