//! The definition of a hook, as its launcher holds it, and the choice of the host that has called it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use crate::base::fs::without_dots;
use crate::base::value::{Map, Value};
use crate::model::HostId;
use crate::model::portable::PORTABLE;
use crate::model::protocol::HookMoment;
use crate::table::{Dialect, Expression};

/// The start of the line of a launcher that holds the definition. `templates/launcher.cmd` writes it.
const DEFINITION_MARK: &str = "# hook: ";

/// The definition of one command of a portable hook.
///
/// An unknown key is an error, so that a launcher from a later hostmap is declined and not half obeyed.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Launcher {
    pub name: String,
    /// The host whose entry starts the launcher.
    pub host: HostId,
    /// The way from the launcher's folder to the project's root. A user-wide hook has none.
    root: Option<String>,
    /// The event, by its name in the portable protocol.
    pub event: String,
    pub matcher: Option<String>,
    /// The shell command to run.
    pub command: Option<String>,
    pub command_windows: Option<String>,
    pub shell: Option<String>,
    /// The arguments with which hostmap runs itself, instead of a command.
    pub hostmap: Option<Vec<String>>,
    /// A shell script beside the launcher, and its arguments. On Linux and macOS it runs in place of hostmap.
    pub script: Option<Vec<String>>,
    /// The seconds that all runs of the command may take together.
    pub timeout: Option<f64>,
    #[serde(default)]
    pub fail_closed: bool,
    /// The names of the MCP servers that would otherwise be split in the wrong place.
    #[serde(default)]
    pub servers: Vec<String>,
    /// The dialects that a project has written or changed, by host.
    #[serde(default)]
    dialects: Map,
}

/// A host that calls a hook.
pub(crate) struct HookCaller {
    pub host: HostId,
    pub dialect: Dialect,
}

impl Launcher {
    /// Reads the definition in the text of a launcher. Returns `None` for any other text.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text.lines().find_map(|line| line.strip_prefix(DEFINITION_MARK))?).ok()
    }

    /// Returns the moment at which the hook runs, unless its event is one of the rarer ones.
    pub(crate) fn moment(&self) -> Option<HookMoment> {
        PORTABLE.protocol.moment_of(&self.event)
    }

    /// Returns how long the hook may take for one input.
    pub(super) fn time_limit(&self) -> Duration {
        let seconds = self.timeout.filter(|seconds| *seconds > 0.0);
        Duration::try_from_secs_f64(seconds.unwrap_or(PORTABLE.protocol.default_timeout))
            .unwrap_or(Duration::MAX)
    }

    /// Returns the project's folder, given the launcher's absolute path and the host's input.
    pub(crate) fn project_root(&self, launcher: &Path, caller: &HookCaller, input: Option<&Map>) -> PathBuf {
        if let Some(root) = &self.root {
            return without_dots(&launcher.parent().unwrap_or(launcher).join(root));
        }
        let from_host = std::env::var_os(&PORTABLE.project_variable).map(PathBuf::from);
        let from_input = input.and_then(|input| caller.working_folder(input, &self.event));
        from_host.or(from_input).or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    /// Returns a host with its dialect, or `None` if this hostmap does not know one.
    pub(crate) fn caller_named(&self, host: &HostId) -> Option<HookCaller> {
        let dialect = match self.dialects.get(host.as_str()) {
            Some(changed) => serde_json::from_value(changed.clone()).ok()?,
            None => Dialect::built_in(host.as_str())?,
        };
        Some(HookCaller { host: host.clone(), dialect })
    }

    /// Returns the host that has sent `input` to the entry of `owner`.
    pub(crate) fn caller_of(&self, owner: HookCaller, input: &Map) -> HookCaller {
        let mut others = owner.dialect.callers.iter().filter_map(|host| self.caller_named(host));
        let other = others.find(|other| holds(other.dialect.seen.as_ref(), input, &self.event));
        other.unwrap_or(owner)
    }
}

impl HookCaller {
    /// Returns the folder that the host's input names as its working folder.
    fn working_folder(&self, input: &Map, event: &str) -> Option<PathBuf> {
        let folder = match self.dialect.input.get("cwd") {
            Some(expression) => evaluate(expression, input, event),
            None => input.get("cwd")?.clone(),
        };
        folder.as_str().map(PathBuf::from)
    }
}

/// Evaluates an expression of a dialect, which reads the keys of the host's input, `event` and `env`.
///
/// One that fails has no value, as one does that reads a missing key.
pub(super) fn evaluate(expression: &Expression, input: &Map, event: &str) -> Value {
    let mut extras = Map::from_iter([("event".to_owned(), event.into())]);
    if expression.variables.iter().any(|name| name == "env") {
        let variables = std::env::vars_os()
            .map(|(name, text)| (name.to_string_lossy().into_owned(), Value::from(text.to_string_lossy())));
        extras.insert("env".to_owned(), variables.collect());
    }
    expression.value(|name| extras.get(name).or_else(|| input.get(name))).unwrap_or_default()
}

/// Returns whether a dialect has this condition, and whether it holds for the host's input.
pub(super) fn holds(condition: Option<&Expression>, input: &Map, event: &str) -> bool {
    condition.is_some_and(|condition| crate::table::is_truthy(&evaluate(condition, input, event)))
}
