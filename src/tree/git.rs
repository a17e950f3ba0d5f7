//! The git repository around a project. It is found without running git, and the rest is asked of git.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::base::fs::canonicalize;
use crate::base::path::ProjectPath;
use crate::base::text;
use crate::model::finding::{Code, Fallible, Finding};

/// Where a project lies in its git repository.
pub(crate) struct Repository {
    /// The root of this checkout.
    pub top: PathBuf,
    /// The path from `top` to the project. It is empty, or ends in `/`.
    pub prefix: String,
    /// The git folder that all worktrees share.
    pub common: PathBuf,
    /// Git's name for this checkout, if it is a linked worktree.
    pub worktree: Option<String>,
    /// Whether hostmap has made the repository for itself.
    is_scratch: bool,
}

/// The variables with which git points a hook at the repository that it runs in.
const HOOK_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"];

/// Whether this process has promised to start no git.
static IS_FORBIDDEN: AtomicBool = AtomicBool::new(false);

/// Makes every later [`check_allowed`] fail, as a command does where git is not installed.
pub(crate) fn forbid() {
    IS_FORBIDDEN.store(true, Ordering::Relaxed);
}

/// Fails if this process has promised to start no git.
pub(super) fn check_allowed() -> Fallible<()> {
    if IS_FORBIDDEN.load(Ordering::Relaxed) { Err(failure("this command does not run it")) } else { Ok(()) }
}

/// Returns the root of the checkout that a folder is in.
pub(crate) fn find_repository_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// Returns the error for a git command that failed.
pub(crate) fn failure(what: impl std::fmt::Display) -> Box<Finding> {
    Finding::error(Code::Git, format!("git failed: {what}"))
        .help("check that `git status` works in this folder")
        .into()
}

/// Reads one of git's own files, unless it is missing or no regular file.
pub(super) fn read_regular_file(file: &Path) -> Option<Vec<u8>> {
    // Reading a named pipe would block, so the file's type is checked first.
    if !file.is_file() {
        return None;
    }
    fs::read(file).ok()
}

/// Returns the folder that a file such as `.git` or `commondir` names after `label`.
fn pointed_at(file: &Path, label: &str) -> Option<PathBuf> {
    let text = String::from_utf8(read_regular_file(file)?).ok()?;
    let folder = text.strip_prefix(label)?.trim();
    canonicalize(file.parent()?.join(folder)).ok()
}

impl Repository {
    /// Finds the repository of the project at `root`, which must be absolute and free of links.
    pub(crate) fn discover(root: &Path) -> Option<Self> {
        let top = find_repository_root(root)?;
        let dot_git = top.join(".git");
        let git_folder = match pointed_at(&dot_git, "gitdir:") {
            Some(folder) => folder,
            None => canonicalize(&dot_git).ok()?,
        };
        let mut prefix = String::new();
        for part in root.strip_prefix(top).ok()? {
            prefix += &format!("{}/", part.to_string_lossy());
        }
        // Only a linked worktree has a `commondir`.
        let (common, worktree) = match pointed_at(&git_folder.join("commondir"), "") {
            Some(common) => (common, git_folder.file_name().map(|name| name.to_string_lossy().into_owned())),
            None => (git_folder, None),
        };
        Some(Self { top: top.to_owned(), prefix, common, worktree, is_scratch: false })
    }

    /// Describes a repository of hostmap's own at `top`, which need not exist yet.
    pub(super) fn scratch(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            prefix: String::new(),
            common: top.join(".git"),
            worktree: None,
            is_scratch: true,
        }
    }

    /// Returns the project path of a path from the top of the repository.
    pub(super) fn in_project(&self, path: &str) -> Option<ProjectPath> {
        ProjectPath::new(path.strip_prefix(&self.prefix)?).ok()
    }

    /// Returns the setting `core.fileMode`.
    pub(super) fn takes_modes_from_disk(&self) -> bool {
        // Every sync passes through here, so git is not asked if its config still has the line that it starts with.
        let config = read_regular_file(&self.common.join("config")).unwrap_or_default();
        memchr::memmem::find(&config, b"\tfilemode = true\n").is_some()
            || !self
                .run(&["config", "--bool", "core.fileMode"])
                .is_ok_and(|setting| setting.trim() == "false")
    }

    /// Returns the path of the list of exclusions that is never committed.
    pub(crate) fn exclude_file(&self) -> PathBuf {
        self.common.join("info").join("exclude")
    }

    /// Returns the name and the text of each hook in git's own folder.
    pub(crate) fn installed_hooks(&self) -> Vec<(String, String)> {
        let mut hooks = Vec::new();
        for entry in fs::read_dir(self.common.join("hooks")).into_iter().flatten().flatten() {
            if let Some(bytes) = read_regular_file(&entry.path()) {
                let name = format!(".git/hooks/{}", entry.file_name().to_string_lossy());
                hooks.push((name, String::from_utf8_lossy(&bytes).into_owned()));
            }
        }
        hooks.sort();
        hooks
    }

    /// Returns the git folder of this checkout alone.
    fn own_folder(&self) -> PathBuf {
        match &self.worktree {
            Some(name) => self.common.join("worktrees").join(name),
            None => self.common.clone(),
        }
    }

    /// Returns the name of the branch that is checked out, or else that of the commit.
    pub(crate) fn head(&self) -> Option<String> {
        Some(String::from_utf8_lossy(&read_regular_file(&self.own_folder().join("HEAD"))?).trim().to_owned())
    }

    /// Returns the project's files that a sparse checkout leaves out.
    pub(crate) fn files_left_out(&self) -> Vec<ProjectPath> {
        if !self.own_folder().join("info/sparse-checkout").is_file() {
            return Vec::new();
        }
        let listed = self.run(&["ls-files", "-t", "-z"]).unwrap_or_default();
        let skipped = listed.split_terminator('\0').filter_map(|entry| entry.strip_prefix("S "));
        skipped.filter_map(|path| self.in_project(path)).collect()
    }

    /// Finds the repository of the project at `root`, for a command that makes no sense without one.
    pub(crate) fn require(root: &Path) -> Fallible<Self> {
        Self::discover(root).ok_or_else(|| {
            Finding::error(Code::Git, "this project is not in a git repository").help("run `git init`").into()
        })
    }

    /// Returns the same project in the main checkout, if this one is in a linked worktree.
    pub(crate) fn main_project(&self) -> Option<PathBuf> {
        self.worktree.as_ref()?;
        Some(self.common.parent()?.join(&self.prefix))
    }

    /// Returns a git command with no arguments yet. It starts at the top, since the variables that git gives
    /// a hook are meant for that folder.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.top).stdin(Stdio::null());
        if self.is_scratch {
            for name in HOOK_VARIABLES {
                command.env_remove(name);
            }
        }
        command
    }

    /// Runs git, and returns what it printed.
    pub(crate) fn run(&self, arguments: &[&str]) -> Fallible<String> {
        check_allowed()?;
        let output = self.command().args(arguments).output().map_err(failure)?;
        if !output.status.success() {
            return Err(failure(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default()));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Returns the project's files that are in git's index.
    pub(crate) fn tracked_files(&self) -> Fallible<HashSet<ProjectPath>> {
        let listed = self.run(&["ls-files", "-z"])?;
        Ok(listed.split_terminator('\0').filter_map(|path| self.in_project(path)).collect())
    }
}

/// Returns the line of an ignore file that matches just this path, from that file's folder.
pub(crate) fn ignore_pattern(path: &str) -> String {
    format!("/{}", text::escape(path, r"*?[\"))
}
