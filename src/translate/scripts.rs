//! Points a hook command at the host's copy of its scripts and at the host's project variable.

use once_cell::sync::Lazy;
use regex::Regex;

use super::neighbours::ScriptIndex;
use super::route::{RouteRun, ScriptCopy};
use crate::base::path::ProjectPath;
use crate::base::text::{replace_in_shell_command, shell_quote};
use crate::base::value::{self, Value};
use crate::config::LOCAL_FOLDER;
use crate::model::finding::{Finding, Reason};
use crate::model::portable::PORTABLE;
use crate::model::{Layer, Layout};
use crate::pack::SCRIPTS_FOLDER;
use crate::table::{OutputScope, Table};

impl RouteRun<'_, '_> {
    /// Returns a hook command as the host must have it, and plans a copy of each script that it names in
    /// the folder `destination`.
    pub(super) fn rewrite_command(&mut self, field: &str, command: &str, destination: &str) -> String {
        let is_legacy = self.context.project.config.layout == Layout::Legacy;
        // The scripts of a pack or a package get a folder of their own, so that they cannot take the place of others.
        let destination = &match self.own_scripts() {
            Some((owner, _)) => format!("{destination}/{owner}"),
            None => destination.to_owned(),
        };
        let mut command = command.to_owned();
        // A command may name its script in some host's folder, such as `.x/hooks`.
        for host_folder in &PORTABLE.script_folders {
            let named_host = host_folder.trim_start_matches('.').split('/').next();
            command = move_scripts(&command, host_folder, destination, |script| {
                // Outside a legacy project, a path with no script behind it is the user's own file.
                self.plan_script_copy(script, named_host, destination) || is_legacy
            });
        }
        for folder in self.script_folders() {
            if self.host().scope == OutputScope::User {
                for home in ["~", "$HOME", "${HOME}"] {
                    command = command.replace(&format!("{home}/{folder}/"), &format!("{folder}/"));
                }
            }
            command = move_scripts(&command, folder.as_str(), destination, |script| {
                if !self.plan_script_copy(script, None, destination) {
                    self.report(field, script_missing(&format!("{folder}/{script}")));
                }
                true
            });
        }
        // A launcher sets the portable variable itself.
        if self.record.get("launchers").is_some() {
            return command;
        }
        respell_project_variable(&command, &self.host().table, &self.project_fallback())
    }

    /// Returns the shell text for the project's folder on a host that has no variable for it.
    fn project_fallback(&self) -> String {
        let tree = &self.context.project.tree;
        let below_top = tree.repository_root().and_then(|top| tree.root().strip_prefix(top).ok());
        let steps = below_top.into_iter().flatten().map(|step| step.to_string_lossy());
        let below: String = steps.map(|step| format!("/{step}")).collect();
        if below.is_empty() || self.host().scope == OutputScope::User {
            PORTABLE.project_fallback.clone()
        } else if below.chars().all(is_path_char) {
            PORTABLE.project_fallback.clone() + &below
        } else {
            // Only within a substitution does a quoted name mean the same inside double quotes and outside.
            format!("{}$(printf %s {})", PORTABLE.project_fallback, shell_quote(&below))
        }
    }

    /// In the user scope, points every command in a value at the user's copy of its scripts.
    pub(super) fn point_at_user_scripts(&self, value: &mut Value) {
        let host = self.host();
        if host.scope != OutputScope::User {
            return;
        }
        if let Some(folder) = host.output("scripts-dir").or_else(|| host.output("hooks-dir")) {
            *value = value::map_strings(value, &mut |command| start_at_user_root(command, &folder));
        }
    }

    /// Returns the folders of the spec's scripts. A local spec's own come first, and then those of a pack or a package.
    fn script_folders(&self) -> Vec<ProjectPath> {
        let layout = self.context.project.config.layout;
        let mut folders = Vec::new();
        if self.spec.is_some_and(|spec| spec.layer == Layer::Local) {
            folders.push(layout.path(&format!("{LOCAL_FOLDER}/scripts")));
        }
        folders.extend(self.own_scripts().map(|(_, folder)| folder));
        folders.push(layout.path("scripts"));
        folders
    }

    /// Returns the name of the spec's pack or the folder of its package, with its folder of scripts if it has one.
    fn own_scripts(&self) -> Option<(&str, ProjectPath)> {
        let spec = self.spec?;
        let (owner, specs_folder) = match (&spec.pack, spec.package()) {
            (Some(pack), _) => (pack.name.as_str(), pack.folder.clone()),
            (None, package) => (package?.folder.as_str(), package?.specs_folder()),
        };
        let folder = specs_folder.join(SCRIPTS_FOLDER).ok()?;
        self.context.project.tree.is_folder(&folder).then_some((owner, folder))
    }

    /// Plans the copy of a script and of the files that it loads into `destination`, and returns whether the
    /// project has that script.
    fn plan_script_copy(&mut self, script: &str, named_host: Option<&str>, destination: &str) -> bool {
        let Some(from) = self.find_script(script, named_host) else { return false };
        let Ok(to) = ProjectPath::new(&format!("{destination}/{script}")) else { return false };
        let context = self.context;
        let index = ScriptIndex::of(context, self.script_folders());
        for (name, source) in index.loaded_by(context, &from).into_iter().filter(|(name, _)| *name != script)
        {
            if let Ok(to) = ProjectPath::new(&format!("{destination}/{name}")) {
                self.script_copies.push(ScriptCopy { from: source.clone(), to });
            }
        }
        self.script_copies.push(ScriptCopy { from, to });
        true
    }

    /// Looks for a script: first this host's version, then that of `named_host`, then the common one.
    fn find_script(&self, script: &str, named_host: Option<&str>) -> Option<ProjectPath> {
        for folder in self.script_folders() {
            let host_names = self.host().override_names().rev().map(|host| host.as_str());
            for subfolder in host_names.chain(named_host).chain(["."]) {
                if let Ok(path) = folder.join(subfolder).and_then(|folder| folder.join(script))
                    && self.context.project.tree.is_file(&path)
                {
                    return Some(path);
                }
            }
        }
        None
    }
}

fn script_missing(path: &str) -> Finding {
    Finding::error(Reason::ScriptMissing { path: path.into() }, format!("there is no script `{path}`"))
        .help("add the script, or correct the command")
}

fn is_path_char(c: char) -> bool {
    c.is_alphanumeric() || "-_./+@".contains(c)
}

/// Replaces `folder` with `destination` in each mention of `folder/script` that `should_move` accepts.
fn move_scripts(
    command: &str,
    folder: &str,
    destination: &str,
    mut should_move: impl FnMut(&str) -> bool,
) -> String {
    let prefix = format!("{folder}/");
    let mut parts = command.split(&prefix);
    let mut rewritten = parts.next().unwrap_or_default().to_owned();
    for after_folder in parts {
        let script = script_name(&rewritten, after_folder);
        let is_in_home =
            ["~/", "$HOME/", "${HOME}/", "$HOME\"/"].iter().any(|home| rewritten.ends_with(home));
        let is_moved = !is_in_home && !script.is_empty() && should_move(script);
        rewritten.extend([if is_moved { destination } else { folder }, "/", after_folder]);
    }
    rewritten
}

/// Returns the script that a command names, given the text before its folder and the text after that.
pub(super) fn script_name<'a>(before_folder: &str, after_folder: &'a str) -> &'a str {
    let word = after_folder.split(|c| !is_path_char(c)).next().unwrap_or_default();
    if word.contains('.') {
        return word;
    }
    // A quoted path may hold spaces, so a name without an extension may go on to the closing quote.
    let before_path = before_folder.trim_end_matches(|c| is_path_char(c) || "${}".contains(c));
    if let Some(quote @ ('"' | '\'')) = before_path.chars().last()
        && let Some((quoted, _)) = after_folder.split_once(quote)
        && quoted.contains('.')
    {
        return quoted;
    }
    word
}

/// Respells the portable project variable, except in single quotes or after a backslash.
fn respell_project_variable(command: &str, table: &Table, fallback: &str) -> String {
    replace_in_shell_command(command, |rest, open_quote| {
        if open_quote == Some('\'') {
            return None;
        }
        let after = strip_variable(rest, &PORTABLE.project_variable)?;
        // Inside quotes, the quotes that a host adds would be part of the path.
        let needs_braces = rest.starts_with("${") || (open_quote.is_some() && table.quotes_project_variable);
        let respelled = match &table.project_variable {
            Some(native) if needs_braces => format!("${{{native}}}"),
            Some(native) => format!("${native}"),
            None => fallback.to_owned(),
        };
        Some((respelled, after))
    })
}

/// Returns the text after `${name}` or `$name`, if `text` starts with that variable.
fn strip_variable<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    if let Some(in_braces) = text.strip_prefix("${") {
        return in_braces.strip_prefix(name)?.strip_prefix('}');
    }
    let after = text.strip_prefix('$')?.strip_prefix(name)?;
    let is_longer_name = after.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    if is_longer_name { None } else { Some(after) }
}

/// Matches the project's folder at the end of a text: a variable, a command substitution or a dot, and
/// then a slash. The group `quote` is a double quote that closes before that slash.
static PROJECT_PREFIX: Lazy<Option<Regex>> =
    Lazy::new(|| Regex::new(r#"(?:\$\{?\w+\}?|\$\([^()]*\)|\.)(?<quote>"?)/$"#).ok());

/// Makes each mention of `folder` in a command start at the user's root.
///
/// In the user scope a script's folder starts at a variable, as in `$HOME/.x/hooks`. This drops the
/// project's folder from before each mention, and quotes that variable, so that it stays one word.
fn start_at_user_root(command: &str, folder: &str) -> String {
    let (Some((root, below_root)), Some(project_prefix)) = (folder.split_once('/'), PROJECT_PREFIX.as_ref())
    else {
        return command.to_owned();
    };
    let mut parts = command.split(folder);
    let mut result = parts.next().unwrap_or_default().to_owned();
    for after_folder in parts {
        let mut prefix_closed_quote = false;
        if let Some(prefix) = project_prefix.captures(&result) {
            prefix_closed_quote = !prefix["quote"].is_empty();
            result.truncate(prefix.get_match().start());
        }
        let is_in_quotes = result.matches('"').count() % 2 == 1;
        let opening = if is_in_quotes { "" } else { "\"" };
        let closing = if is_in_quotes && !prefix_closed_quote { "" } else { "\"" };
        result.extend([opening, root, closing, "/", below_root, after_folder]);
    }
    result
}
