//! Loads a host's runtime, the file `mappings/runtime/<host>.yaml`, which says how to start the host.
//!
//! A runtime starts programs, so it is either built in or the user's own, and never a project's.

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::base::{embedded, schema};
use crate::format::{Source, yaml};
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::{HostId, Kind, Target};
use crate::translate::Artifact;
use crate::tree::Tree;

/// The folder under `mappings/` that holds the runtimes.
const FOLDER: &str = "runtime";

/// The folder of the user scope that holds the user's own runtimes.
const USER_FOLDER: &str = ".hostmap/mappings/runtime";

/// The description of how to start one host, and how to make it show what it has loaded.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Runtime {
    /// The name of the host's program, which is looked up on `PATH`.
    pub program: String,
    /// The command that installs the host.
    pub install: String,
    /// The arguments that make the host print its version.
    pub version: Vec<String>,
    /// The arguments of one headless run in a sandbox.
    pub arguments: Vec<String>,
    /// The variables that the host needs in a sandbox, such as the mock's address.
    #[serde(default)]
    pub environment: IndexMap<String, String>,
    #[serde(default)]
    pub pin: ModelPin,
    /// The files to write under the throwaway HOME. Each is either text, or keys to print in the format
    /// that the file's name implies.
    #[serde(default)]
    pub home: Map,
    /// The approvals to give, by the file under HOME in which the host records them.
    #[serde(default)]
    pub approvals: IndexMap<String, Approval>,
    /// The tool calls with which the mock makes the host read a file, run a command and so on.
    #[serde(default)]
    pub calls: Map,
    #[serde(default)]
    pub evidence: Evidence,
    #[serde(default)]
    pub disarm: Disarm,
    /// The steps that a user must take in their own HOME, and that the sandbox takes for them.
    #[serde(default)]
    trust: Vec<String>,
    /// The values that the claims of `table verify` need for this host, such as the names of models.
    #[serde(default)]
    pub marked: Map,
    /// The kinds of spec whose claims have held at the table's release.
    #[serde(default)]
    pub proved: Vec<Kind>,
}

/// The ways to make a host show what it has loaded.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Evidence {
    /// The words for `<prompt>` with which a user starts a spec of each kind.
    pub prompts: IndexMap<Kind, Vec<String>>,
    /// The arguments that print the text of all specs of a kind.
    pub listings: IndexMap<Kind, Vec<String>>,
    /// The arguments of a headless run in which no tool is approved beforehand, so that permissions decide.
    pub unapproved: Vec<String>,
    /// What fires each of the host's own hook events.
    pub events: IndexMap<String, EventTrigger>,
    /// What a hook's matcher sees for one of the runtime's `calls`, where that is not the tool's name.
    pub matched_as: IndexMap<String, String>,
    /// Whether a folder's rules load only when the host starts in that folder.
    pub starts_in_scope: bool,
    /// Whether the call that starts an agent returns before the agent has run.
    pub background_agents: bool,
    /// The reason why a kind of spec, or one claim, cannot be checked.
    pub cannot: IndexMap<String, String>,
}

/// What makes one of a host's hook events fire in a headless run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EventTrigger {
    /// Every run fires it.
    Always,
    /// A tool call fires it.
    Tool,
    /// A tool call that fails fires it.
    Failure,
    /// The run of an agent fires it.
    Agent,
    /// Nothing in a headless run fires it.
    Never,
}

/// The rules that keep a host from running a project's commands.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Disarm {
    /// The only keys of settings files that the host gets to see.
    pub safe_settings: Vec<String>,
    /// The keys of agents, skills and commands that start a program.
    pub keys: Vec<String>,
    /// Each text that opens a shell snippet, with what to put in its place.
    pub snippets: IndexMap<String, String>,
}

/// The arguments and variables that hold a host to a model of the mock's, whatever the project's
/// settings say.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ModelPin {
    pub arguments: Vec<String>,
    pub environment: IndexMap<String, String>,
}

/// The record that a host stores when its user accepts a file of the project.
#[derive(Debug, Deserialize)]
pub(crate) struct Approval {
    /// The folder of the project whose files need approval.
    #[serde(rename = "each")]
    pub folder: String,
    /// The keys to add for each file in that folder.
    #[serde(rename = "add")]
    pub record: Map,
}

impl Runtime {
    /// Returns the hosts that have a built-in runtime.
    pub(crate) fn supported_hosts() -> Vec<HostId> {
        let Some(folder) = embedded::MAPPINGS.get_dir(FOLDER) else { return Vec::new() };
        folder.files().filter_map(|file| file.path().file_stem()?.to_str()).map(HostId::new).collect()
    }

    /// Loads a host's runtime, with the patches that the target's release needs. The user's own takes the
    /// place of a built-in one.
    pub(crate) fn load(target: &Target) -> Fallible<Self> {
        match Self::users_own(target)? {
            Some(runtime) => Ok(runtime),
            None => Self::built_in(target),
        }
    }

    /// Loads the runtime that the user has written for a host, if there is one.
    pub(crate) fn users_own(target: &Target) -> Fallible<Option<Self>> {
        let Some(source) = read_user_runtime(&target.host)? else { return Ok(None) };
        let keys = keys_for_release(&source, target)?;
        if let Some(violation) = schema::check("runtime", &keys).into_iter().next() {
            let finding = Finding::error(Code::InvalidTable, violation.message);
            return Err(finding.at(source.at_key(&violation.keys)).help(violation.help).into());
        }
        deserialize_built_in(&source, keys).map(Some)
    }

    /// Loads a host's built-in runtime, whatever the user has of their own.
    pub(crate) fn built_in(target: &Target) -> Fallible<Self> {
        load_built_in(&format!("{FOLDER}/{}.yaml", target.host), target)?.ok_or_else(|| {
            let host = &target.host;
            let others = HostId::join(&Self::supported_hosts(), ", ");
            Finding::error(Code::Unsupported, format!("hostmap cannot start {host}"))
                .help(format!("it can start: {others}; or write a runtime in `~/{USER_FOLDER}/{host}.yaml`"))
                .into()
        })
    }

    /// Returns the path of the host's program. If it is not installed, the error says how to install it.
    pub(crate) fn find_program(&self) -> Fallible<PathBuf> {
        let found = which::which(&self.program).ok().and_then(|path| std::path::absolute(path).ok());
        found.ok_or_else(|| {
            Finding::error(Code::NotInstalled, format!("there is no `{}` on the PATH", self.program))
                .help(format!("install it with `{}`", self.install))
                .into()
        })
    }

    /// Returns the steps that a user must take before a host accepts these artifacts.
    pub(crate) fn trust_steps(
        runtime: Option<&Self>,
        host: &HostId,
        artifacts: &[Artifact],
    ) -> IndexSet<String> {
        let mut steps = IndexSet::new();
        if let Some(runtime) = runtime {
            steps.extend(runtime.trust.iter().cloned());
        }
        for (notified_host, notice) in artifacts.iter().flat_map(|artifact| &artifact.notices) {
            if notified_host == host {
                steps.insert(notice.to_string());
            }
        }
        steps
    }
}

/// Reads a host's file in the user's folder of runtimes.
fn read_user_runtime(host: &HostId) -> Fallible<Option<Source>> {
    // Someone with no home folder has no runtimes, and neither has a name that no file can have.
    let Ok(tree) = Tree::open_user_scope() else { return Ok(None) };
    let Ok(path) = ProjectPath::new(&format!("{USER_FOLDER}/{host}.yaml")) else { return Ok(None) };
    // With its path in the user scope, a finding would seem to be about a file of the project.
    let name = tree.absolute(&path).display().to_string();
    Ok(tree.source(&path)?.map(|source| Source { name, ..source }))
}

/// Loads a built-in file under `mappings/`, and applies those of its `releases` patches that the target
/// needs. Returns `None` if there is no such file.
pub(crate) fn load_built_in<T: DeserializeOwned>(path: &str, target: &Target) -> Fallible<Option<T>> {
    let Some(text) = embedded::text(&embedded::MAPPINGS, path) else { return Ok(None) };
    let source = Source::new(format!("mappings/{path}"), text);
    deserialize_built_in(&source, keys_for_release(&source, target)?).map(Some)
}

/// Parses a file, and applies those of its `releases` patches that the target needs.
fn keys_for_release(source: &Source, target: &Target) -> Fallible<Value> {
    let newest = yaml::parse(source)?;
    let mut keys = newest.clone();
    if let Some(release) = &target.release {
        for patch in release.patches(&newest) {
            value::merge(&mut keys, patch);
        }
    }
    // A patch explains itself under this key.
    keys.shift_remove("why");
    Ok(keys.into())
}

/// Deserializes the data of a runtime, a driver or the like. An error points at the wrong key in `source`.
pub(crate) fn deserialize_built_in<T: DeserializeOwned>(source: &Source, value: Value) -> Fallible<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let keys: Vec<String> = error.path().iter().map(ToString::to_string).collect();
        Finding::error(Code::InvalidTable, format!("`{}` is wrong: {}", error.path(), error.inner()))
            .at(source.at_key(&keys))
            .help("see docs/maintainers/runtime.md")
            .into()
    })
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::model::Release;
    use crate::table::Catalog;

    fn load_keys(target: &Target) -> Map {
        load_built_in(&format!("{FOLDER}/{}.yaml", target.host), target).unwrap().unwrap()
    }

    /// Returns each host that has a runtime, at its newest release and at each one that has a patch.
    pub(crate) fn every_release() -> Vec<Target> {
        let mut targets = Vec::new();
        for host in Runtime::supported_hosts() {
            let newest = Target::from(host.clone());
            if let Some(Value::Object(patches)) = load_keys(&newest).get("releases") {
                for key in patches.keys() {
                    let release = Release::parse(&key[1..]).unwrap().just_before();
                    targets.push(Target { host: host.clone(), release });
                }
            }
            targets.push(newest);
        }
        targets
    }

    #[test]
    fn every_runtime_has_a_table() {
        let catalog = Catalog::built_in();
        assert!(Runtime::supported_hosts().len() >= 6);
        for host in Runtime::supported_hosts() {
            assert!(catalog.hosts().any(|known| known == host), "{host} has no table");
        }
    }

    #[test]
    fn every_runtime_fits_the_schema_at_each_release() {
        for target in every_release() {
            let faults = schema::check("runtime", &load_keys(&target).into());
            let faults: Vec<_> = faults.iter().map(|fault| (&fault.keys, &fault.message)).collect();
            assert_eq!(faults, [], "{target}");
            assert!(Runtime::built_in(&target).is_ok(), "{target}");
        }
    }
}
