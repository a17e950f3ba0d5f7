//! A host's `runtime`: the file `mappings/runtime/<host>.yaml`. Only built-in ones exist.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::fill;
use super::mock::Step;
use crate::embedded;
use crate::finding::{Code, Fallible, Finding};
use crate::format::{Source, yaml};
use crate::table::{HostId, Target};
use crate::value::{self, Map, Value};

const FOLDER: &str = "runtime";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Runtime {
    /// Looked up on `PATH`.
    pub program: String,
    /// The command that installs it.
    pub install: String,
    /// The arguments that make it print its version.
    pub version: Vec<String>,
    /// The arguments of one headless run in a sandbox.
    pub arguments: Vec<String>,
    #[serde(default)]
    pub environment: IndexMap<String, String>,
    /// Holds the host to a model of the mock's, whatever the project's settings say.
    #[serde(default)]
    pub pin: Pin,
    /// Files under the throwaway HOME: text, or keys to print in the format of the file's name.
    #[serde(default)]
    pub home: Map,
    /// By the file under HOME in which the host records them.
    #[serde(default)]
    pub approvals: IndexMap<String, Approval>,
    /// What the mock answers to make the host do each thing.
    #[serde(default)]
    pub calls: Map,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Pin {
    pub arguments: Vec<String>,
    pub environment: IndexMap<String, String>,
}

/// What a host stores when its user accepts a file of the project.
#[derive(Debug, Deserialize)]
pub struct Approval {
    /// A folder of the project.
    pub each: String,
    pub add: Map,
}

impl Runtime {
    /// The hosts that can be started.
    pub fn hosts() -> Vec<HostId> {
        let files = embedded::MAPPINGS.get_dir(FOLDER).into_iter().flat_map(|folder| folder.files());
        files.filter_map(|file| Some(HostId::new(file.path().file_stem()?.to_str()?))).collect()
    }

    /// With the patches that the target's release needs.
    pub fn load(target: &Target) -> Fallible<Self> {
        load(&format!("{FOLDER}/{}.yaml", target.host), target)?.ok_or_else(|| {
            Finding::error(Code::Unsupported, format!("hostmap cannot start {}", target.host))
                .help(format!("it can start: {}", HostId::join(&Self::hosts(), ", ")))
                .into()
        })
    }

    /// The mock's step for one of `calls`, if the host has it.
    pub fn call(&self, name: &str, values: &Map) -> Option<Step> {
        Step::deserialize(fill::value(self.calls.get(name)?, values)).ok()
    }
}

/// A file under `mappings/`, if there is one, after those of its `releases` that the target needs.
pub fn load<T: DeserializeOwned>(path: &str, target: &Target) -> Fallible<Option<T>> {
    let Some(text) = embedded::text(&embedded::MAPPINGS, path) else { return Ok(None) };
    let source = Source::new(format!("mappings/{path}"), text);
    let newest = yaml::parse(&source)?;
    let mut keys = newest.clone();
    for patch in target.release.iter().flat_map(|release| release.patches(&newest)) {
        value::merge(&mut keys, patch);
    }
    typed(&source, keys.into()).map(Some)
}

/// Built-in data as a type.
pub fn typed<T: DeserializeOwned>(source: &Source, value: Value) -> Fallible<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let keys: Vec<String> = error.path().iter().map(ToString::to_string).collect();
        Finding::error(Code::InvalidTable, format!("`{}` is wrong: {}", error.path(), error.inner()))
            .at(source.at_key(&keys))
            .help("see docs/runtime.md")
            .into()
    })
}
