//! Adds a project's `sync --check` to git's pre-commit hook, and takes it out again.

use std::fs;
use std::path::{Path, PathBuf};

use super::atomic::{NewFileMode, write_error, write_git_file};
use super::retry;
use crate::base::path::ProjectPath;
use crate::base::text::shell_quote;
use crate::model::finding::{Code, Fallible, Finding};
use crate::tree::git::Repository;

/// The key of git's config that says where hostmap is, for a client that runs hooks with a bare `PATH`.
const PROGRAM_KEY: &str = "hostmap.program";
/// The interpreters of the scripts that the check can be inserted into.
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ksh", "zsh"];
/// The name that an existing hook gets if the check cannot be inserted into it.
const EARLIER_HOOK: &str = "pre-commit.before-hostmap";

/// The folder in which husky keeps the stubs that git starts, and the script there that they all run.
const HUSKY_STUBS: &str = "_";
const HUSKY_RUNNER: &str = "h";

/// The folder in which npm keeps the packages that hold the program.
const NPM_SCOPE: &str = "@hostmap";

/// Where the check looks for hostmap.
#[derive(Clone, Copy)]
enum ProgramSearch {
    PathFirst,
    /// For a hostmap from npm, whose command on the `PATH` would start Node first.
    ConfigFirst,
}

impl ProgramSearch {
    const ALL: [Self; 2] = [Self::PathFirst, Self::ConfigFirst];
}

/// How the check got into the pre-commit hook.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum HookInstallation {
    /// There was no hook, so a new one was written.
    Created,
    /// The check was added to the top of an existing shell script.
    Inserted,
    /// The existing hook was renamed, and now runs after the check.
    Chained,
    /// The hook had the check already.
    #[serde(rename = "already")]
    AlreadyPresent,
}

/// Adds the check for the project whose config file is `config`. Returns the path of the hook, and
/// what was done to it.
pub(crate) fn install(
    repository: &Repository,
    config: &ProjectPath,
) -> Fallible<(PathBuf, HookInstallation)> {
    let folder = hooks_folder(repository)?;
    let hook = folder.join("pre-commit");
    let mut search = ProgramSearch::PathFirst;
    if let Ok(program) = std::env::current_exe() {
        repository.run(&["config", "--local", PROGRAM_KEY, &program.to_string_lossy()])?;
        if program.iter().any(|part| part == NPM_SCOPE) {
            search = ProgramSearch::ConfigFirst;
        }
    }
    let check = check_line(repository, config, search);

    let text = read_hook(&hook);
    let (script, installed) = if let Some((shebang, body)) = split_shell_script(&hook, &text) {
        if ProgramSearch::ALL.iter().any(|search| text.contains(&check_line(repository, config, *search))) {
            return Ok((hook, HookInstallation::AlreadyPresent));
        }
        (format!("{shebang}{check}{body}"), HookInstallation::Inserted)
    } else if hook.symlink_metadata().is_err() {
        (format!("#!/bin/sh\n{check}"), HookInstallation::Created)
    } else {
        rename_hook(&hook, &folder.join(EARLIER_HOOK))?;
        (format!("#!/bin/sh\n{check}{}", chain_line()), HookInstallation::Chained)
    };
    write_git_file(&hook, NewFileMode::Executable, script.as_bytes())?;
    Ok((hook, installed))
}

/// The taking of one project's check out of the pre-commit hook, which need not have it.
pub(crate) struct HookRemoval {
    repository: Repository,
    pub file: PathBuf,
    /// The hook's text without the check.
    rest: String,
    has_check: bool,
}

impl HookRemoval {
    /// Reads the hook, and looks for the check of the project whose config file is `config`.
    pub(crate) fn plan(repository: Repository, config: &ProjectPath) -> Fallible<Self> {
        let file = hooks_folder(&repository)?.join("pre-commit");
        let text = read_hook(&file);
        let checks = ProgramSearch::ALL.map(|search| check_line(&repository, config, search));
        let rest: String = text
            .split_inclusive('\n')
            .filter(|line| checks.iter().all(|check| line.trim_end() != check.trim_end()))
            .collect();
        let has_check = rest != text && !file.is_symlink();
        Ok(Self { repository, file, rest, has_check })
    }

    /// Returns the path of the hook, if it has the check.
    pub(crate) fn changed_file(&self) -> Option<PathBuf> {
        self.has_check.then(|| self.file.clone())
    }

    /// Returns the hook's text without the check of any project.
    pub(crate) fn lines_of_user(&self) -> String {
        self.rest.split_inclusive('\n').filter(|line| !line.contains(PROGRAM_KEY)).collect()
    }

    /// Takes the check out. If it was the last one, the hook is again what it was before the first.
    pub(super) fn apply(&self) -> Fallible<()> {
        if !self.rest.contains(PROGRAM_KEY) {
            // This fails if the key is not set.
            let _ = self.repository.run(&["config", "--local", "--unset", PROGRAM_KEY]);
        }
        if !self.has_check {
            return Ok(());
        }
        let earlier = self.file.with_file_name(EARLIER_HOOK);
        let body = self.rest.strip_prefix("#!/bin/sh\n");
        let only_chains = body == Some(&chain_line());
        let result = if only_chains && earlier.symlink_metadata().is_ok() {
            retry::rename(&earlier, &self.file)
        } else if only_chains || body == Some("") {
            retry::remove_file(&self.file)
        } else {
            return write_git_file(&self.file, NewFileMode::KeepExisting, self.rest.as_bytes());
        };
        result.map_err(|error| write_error(&self.file, &error))
    }
}

/// Returns the text of a hook, which is empty unless the hook is a file of text.
fn read_hook(hook: &Path) -> String {
    // Reading a named pipe would block, so check the file's type first.
    if hook.is_file() { fs::read_to_string(hook).unwrap_or_default() } else { String::new() }
}

fn hooks_folder(repository: &Repository) -> Fallible<PathBuf> {
    // Git's answer takes `core.hooksPath` and worktrees into account.
    let hooks_path = repository.run(&["rev-parse", "--git-path", "hooks"])?;
    let folder = repository.top.join(hooks_path.trim_end_matches('\n'));
    match folder.parent() {
        // Each install writes husky's stubs anew. They run the user's hooks, which lie one folder up.
        Some(parent) if folder.ends_with(HUSKY_STUBS) && has_husky_stubs(parent) => Ok(parent.to_owned()),
        _ => Ok(folder),
    }
}

fn has_husky_stubs(folder: &Path) -> bool {
    folder.join(HUSKY_STUBS).join(HUSKY_RUNNER).is_file()
}

/// Returns the line of shell that runs the hook which was there before.
fn chain_line() -> String {
    let earlier = format!("\"$(dirname \"$0\")/{EARLIER_HOOK}\"");
    format!("[ ! -x {earlier} ] || exec {earlier} \"$@\"\n")
}

/// Returns the line of shell that checks one project. It does nothing on a branch without that project.
fn check_line(repository: &Repository, config: &ProjectPath, search: ProgramSearch) -> String {
    let config = shell_quote(&format!("{}{config}", repository.prefix));
    let folder = shell_quote(&format!("./{}", repository.prefix));
    let places = match search {
        ProgramSearch::PathFirst => format!("command -v hostmap || git config {PROGRAM_KEY}"),
        ProgramSearch::ConfigFirst => format!("command -v \"$(git config {PROGRAM_KEY} || echo hostmap)\""),
    };
    let program = format!("\"$({places} || echo hostmap)\"");
    format!("[ ! -f {config} ] || {program} -C {folder} sync --check --against index -q || exit 1\n")
}

/// Splits the `text` of a hook into its `#!` line, which may be empty, and the rest.
///
/// Returns `None` if no line can be inserted between the two, because the hook is empty, is a link,
/// is not executable, or is not run by a shell.
fn split_shell_script<'a>(hook: &Path, text: &'a str) -> Option<(&'a str, &'a str)> {
    // Husky hands a hook to `sh`, whatever its mode.
    let needs_mode = cfg!(unix) && !hook.parent().is_some_and(has_husky_stubs);
    let is_disabled = needs_mode && !crate::tree::is_executable(hook);
    if text.is_empty() || is_disabled || hook.is_symlink() {
        return None;
    }
    // Git runs a script that has no `#!` line with a shell.
    let Some(after_mark) = text.strip_prefix("#!") else {
        return Some(("", text));
    };
    let (command, body) = after_mark.split_once('\n')?;
    if !command.split(['/', ' ']).any(|word| SHELLS.contains(&word.trim())) {
        return None;
    }
    Some((text.strip_suffix(body)?, body))
}

/// Renames the existing hook, and fails rather than overwrite something at `new_path`.
fn rename_hook(hook: &Path, new_path: &Path) -> Fallible<()> {
    if new_path.symlink_metadata().is_ok() {
        let error = Finding::error(
            Code::Exists,
            format!(
                "cannot rename the existing pre-commit hook, because `{}` exists already",
                new_path.display()
            ),
        );
        return Err(error
            .help("remove that file or the `pre-commit` beside it, then run the command again")
            .into());
    }
    retry::rename(hook, new_path).map_err(|error| write_error(new_path, &error))
}
