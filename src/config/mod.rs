//! `hostmap.yaml`, or the config of an agnostic-ai project.

mod gitignore;
mod layout;
mod local;
pub(crate) mod memory;
mod plugin;
mod provided;
mod requires;
mod rules;
mod workspaces;

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(crate) use self::gitignore::GitignoreSettings;
pub(crate) use self::layout::{file_names, find_file, find_root, is_file_name, no_project};
pub(crate) use self::local::personal_inputs;
pub(crate) use self::plugin::PluginSettings;
pub(crate) use self::provided::has_no_effect;
pub(crate) use self::rules::{FileLayout, GlobFallback, OnDemandFallback, RuleSettings};
pub(crate) use self::workspaces::{Package, WORKSPACES_KEY, Workspaces};
use crate::base::path::ProjectPath;
use crate::base::schema;
use crate::base::value::{self, Map, Value};
use crate::format::{Source, yaml};
use crate::model::finding::{Code, Fallible, Finding, Level, OrReport, has_error};
pub(crate) use crate::model::layout::LOCAL_FOLDER;
use crate::model::layout::{FILE, FOLDER};
use crate::model::portable::PORTABLE;
use crate::model::{Kind, Layer, Layout, SKILL_FILE};
use crate::tree::Tree;

/// A validated config. `docs/reference/config.md` describes its keys.
pub(crate) struct Config {
    /// The path of the shared config, which need not exist in the user scope.
    pub file: ProjectPath,
    /// The text that a finding about a key points into: the shared config, or the local one on top of it.
    pub source: Source,
    pub layout: Layout,
    /// The names under `targets`, or `None` if the key is missing.
    pub targets: Option<Vec<String>>,
    /// The keys under `outputs`, by the name of a host or a group.
    pub outputs: IndexMap<String, Map>,
    /// The model tiers by name. Each has a model by host or `default`, and perhaps `effort` and
    /// `description`.
    pub models: IndexMap<String, Map>,
    pub rules: RuleSettings,
    pub file_layout: FileLayout,
    pub on_unsupported: OnUnsupported,
    pub allow_lossy: AllowLossy,
    /// The settings of the managed ignore block, if it is enabled.
    pub gitignore: Option<GitignoreSettings>,
    pub builtins: Vec<Builtin>,
    pub personal_memory: PersonalMemory,
    pub workspaces: Workspaces,
    /// The folders of specs that `sources` has moved.
    sources: IndexMap<Kind, ProjectPath>,
    unmanaged: GlobSet,
    /// Every key as it is written.
    keys: Map,
}

/// A set of bundled specs, in `templates/builtins/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Builtin {
    Memory,
}

/// What a person's own memory belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PersonalMemory {
    #[default]
    Checkout,
    /// All the worktrees of a repository share one.
    Repo,
}

/// How grave it is when a host has no place for a whole spec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OnUnsupported {
    #[default]
    Warn,
    Error,
    Silent,
}

/// The losses that the project accepts.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllowLossy {
    /// Whether every loss that would withhold a spec is accepted.
    pub refusals: bool,
    /// The accepted losses, each of the form `host.field`.
    pub listed: Vec<String>,
}

impl Config {
    /// Reads and checks the shared config. The user scope may do without one.
    pub(crate) fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Option<Self> {
        let (source, layout) = read_source(tree).or_report(findings)?;
        Self::parse(tree, source, layout, findings)
    }

    fn parse(tree: &Tree, source: Source, layout: Layout, findings: &mut Vec<Finding>) -> Option<Self> {
        // Merging drops the keys that were left empty.
        let mut keys = Map::new();
        value::merge(&mut keys, &yaml::parse(&source).or_report(findings)?);
        read_words_as_flags(&mut keys);
        findings.extend(local::take_misplaced(&mut keys, "memory", &source));
        if !check(&source, layout, &keys, findings) {
            return None;
        }
        Self::from_valid(tree, source, layout, keys).or_report(findings)
    }

    /// Builds a config from keys that have passed the schema.
    fn from_valid(tree: &Tree, source: Source, layout: Layout, keys: Map) -> Fallible<Self> {
        let allow_lossy = match keys.get("allow-lossy") {
            Some(Value::Bool(all)) => AllowLossy { refusals: *all, listed: Vec::new() },
            listed => AllowLossy {
                refusals: layout == Layout::Legacy,
                listed: listed.map(accepted_losses).unwrap_or_default(),
            },
        };
        let gitignore = GitignoreSettings::read(&source, &keys)?;
        Ok(Self {
            targets: keys.get("targets").map(split_names),
            outputs: typed(keys.get("outputs")),
            models: typed(keys.get("models")),
            rules: RuleSettings::read(&keys, layout),
            file_layout: typed(keys.get("layout")),
            on_unsupported: typed(keys.get("on-unsupported")),
            allow_lossy,
            gitignore: if tree.home().is_some() { None } else { gitignore },
            builtins: value::strings(keys.get("builtins"))
                .iter()
                .filter_map(|name| name.parse().ok())
                .collect(),
            personal_memory: typed(value::get(&keys, &["memory", "personal"])),
            workspaces: Workspaces::read(tree, &source, &keys)?,
            sources: sources(tree, &source, &keys)?,
            unmanaged: unmanaged(&source, &keys)?,
            file: ProjectPath::new(&source.name).unwrap_or_default(),
            source,
            layout,
            keys,
        })
    }

    /// Builds a config from keys, for a command that runs without the project's own.
    pub(crate) fn from_keys(
        tree: &Tree,
        keys: &serde_json::Value,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        Self::parse(tree, Source::new(FILE, keys.to_string()), Layout::Native, findings)
    }

    /// Returns the presets under `workers`.
    pub(crate) fn workers(&self) -> Map {
        self.keys.get("workers").and_then(Value::as_object).cloned().unwrap_or_default()
    }

    /// Returns the values under `plugin`, which only `export` needs.
    pub(crate) fn plugin(&self) -> Fallible<PluginSettings> {
        typed::<Option<PluginSettings>>(self.keys.get("plugin")).ok_or_else(|| {
            Finding::error(Code::InvalidConfig, "the config does not name the plugin")
                .at(&self.file)
                .help("add `plugin: { name: my-plugin, version: 1.0.0, description: What it does, author: Your team }`")
                .into()
        })
    }

    /// Returns the names under `targets`, or the defaults if there is no such key.
    pub(crate) fn target_names(&self) -> &[String] {
        let defaults =
            if self.layout == Layout::Legacy { &PORTABLE.legacy_targets } else { &PORTABLE.default_targets };
        self.targets.as_ref().unwrap_or(defaults)
    }

    /// Returns where the shared specs of a kind are: a folder, or for the instructions a file.
    pub(crate) fn source_of(&self, kind: Kind) -> ProjectPath {
        match self.sources.get(&kind) {
            Some(moved) => moved.clone(),
            None if kind == Kind::Instructions => self.layout.instructions(),
            None => self.layout.path(kind.folder()),
        }
    }

    /// Returns where the specs of a kind are in a layer. `sources` does not move the local layer.
    pub(crate) fn source_in(&self, layer: Layer, kind: Kind) -> ProjectPath {
        let name = if kind == Kind::Instructions { self.layout.instructions_file() } else { kind.folder() };
        if layer == Layer::Local {
            self.layout.path(&format!("{LOCAL_FOLDER}/{name}"))
        } else {
            self.source_of(kind)
        }
    }

    /// Returns the usual path of a shared spec.
    pub(crate) fn spec_path(&self, kind: Kind, stem: &str) -> Option<ProjectPath> {
        self.spec_path_in(Layer::Project, kind, stem)
    }

    /// Returns the usual path of a spec in a layer.
    pub(crate) fn spec_path_in(&self, layer: Layer, kind: Kind, stem: &str) -> Option<ProjectPath> {
        path_of_spec(&self.source_in(layer, kind), kind, stem)
    }

    /// Returns whether sync must leave a path alone.
    pub(crate) fn is_unmanaged(&self, path: &ProjectPath) -> bool {
        !self.unmanaged.is_empty() && self.unmanaged.is_match(path.as_str())
    }

    /// Returns whether two configs of one project give the same hosts, with the same outputs.
    pub(crate) fn has_same_hosts(&self, other: &Self) -> bool {
        self.targets == other.targets
            && self.outputs == other.outputs
            && self.file_layout == other.file_layout
    }

    /// Returns whether two configs of one project give the same shared and built-in specs.
    pub(crate) fn has_same_specs(&self, other: &Self) -> bool {
        self.sources == other.sources && self.builtins == other.builtins
    }

    /// Returns the folders that specs are read from, apart from those of the packages.
    pub(crate) fn source_folders(&self) -> impl Iterator<Item = ProjectPath> {
        [self.layout.path("")].into_iter().chain(self.sources.values().cloned())
    }

    /// Returns whether a path is one of hostmap's inputs, which no output may replace.
    pub(crate) fn is_input(&self, path: &ProjectPath) -> bool {
        let mut reserved = [FOLDER, self.layout.folder(), self.file.as_str()].into_iter().chain(local::FILES);
        let first = path.first_part();
        reserved.any(|name| first.eq_ignore_ascii_case(name))
            || self.sources.values().any(|folder| path.strip_folder(folder).is_some())
            || self.workspaces.package_with_input(path).is_some()
    }
}

/// Returns the usual path of a spec in `source`, which is the place of its kind.
fn path_of_spec(source: &ProjectPath, kind: Kind, stem: &str) -> Option<ProjectPath> {
    let file = match kind {
        Kind::Instructions => String::new(),
        Kind::Skill => format!("{stem}/{}", SKILL_FILE),
        _ => format!("{stem}.{}", if kind.has_body() { "md" } else { "yaml" }),
    };
    source.join(&file).ok()
}

/// Reads the text of the shared config, and returns it with the layout that its name implies.
fn read_source(tree: &Tree) -> Fallible<(Source, Layout)> {
    match (find_file(tree), tree.home()) {
        (Some((path, layout)), _) => Ok((tree.source(&path)?.ok_or_else(no_project)?, layout)),
        (None, Some(home)) => Ok((Source::new(FILE, ""), home.layout)),
        (None, None) => Err(no_project().into()),
    }
}

/// Turns `yes`, `off` and the like into flags where the config takes one, as a spec's fields do.
fn read_words_as_flags(keys: &mut Map) {
    for path in [&["gitignore", "enabled"][..], &["allow-lossy"]] {
        if let Some(flag) = value::get(keys, path).and_then(Value::as_str).and_then(value::parse_flag) {
            value::set(keys, path, flag.into());
        }
    }
}

/// Deserializes a key that has passed the schema, or returns the default if the key is missing.
fn typed<T: DeserializeOwned + Default>(value: Option<&Value>) -> T {
    value.and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
}

/// Returns the entries of `allow-lossy`. One that names a rule stays whole, since a rule may have commas and spaces.
fn accepted_losses(list: &Value) -> Vec<String> {
    let mut entries = Vec::new();
    for item in value::strings(Some(list)) {
        if item.contains('(') {
            entries.push(item);
        } else {
            entries.extend(split_names(&item.into()));
        }
    }
    entries
}

/// Returns the names in a list, whose items may themselves hold several between commas or spaces.
fn split_names(list: &Value) -> Vec<String> {
    let mut names = Vec::new();
    for item in value::strings(Some(list)) {
        names.extend(item.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_owned));
    }
    names
}

/// Reports what is wrong with a config's keys, and returns whether they can be used.
fn check(source: &Source, layout: Layout, keys: &Map, findings: &mut Vec<Finding>) -> bool {
    let mut faults = Vec::from_iter(requires::check(source, layout, keys));
    if has_error(&faults) {
        // The other keys may be those of a later release.
        findings.append(&mut faults);
        return false;
    }
    faults.extend(provided::check(source, layout, keys));
    for violation in schema::check("config", &keys.clone().into()) {
        let (level, code) = match (violation.is_unknown_key, layout) {
            (true, Layout::Legacy) => (Level::Warning, Code::NotProvided),
            _ => (Level::Error, Code::InvalidConfig),
        };
        let finding = Finding::new(level, code, violation.message);
        faults.push(finding.at(source.at_key(&violation.keys)).help(violation.help));
    }
    let is_valid = !has_error(&faults);
    findings.append(&mut faults);
    is_valid
}

/// Returns the folders under `sources`, each of which must lie inside the project.
fn sources(tree: &Tree, source: &Source, keys: &Map) -> Fallible<IndexMap<Kind, ProjectPath>> {
    let mut folders = IndexMap::new();
    for kind in Kind::in_folders() {
        let key_path = ["sources", kind.folder()];
        let Some(Value::String(text)) = value::get(keys, &key_path) else {
            continue;
        };
        let path =
            if Path::new(text).is_absolute() { tree.locate(Path::new(text)) } else { ProjectPath::new(text) };
        let path = path.map_err(|error| {
            Finding::error(
                Code::UnsafePath,
                format!("the path `{text}` in `sources.{}` {error}", kind.folder()),
            )
            .at(source.at_key(&key_path))
            .help("keep the specs inside the project")
        })?;
        folders.insert(kind, path);
    }
    Ok(folders)
}

/// Compiles the patterns under `sync.unmanaged`.
fn unmanaged(source: &Source, keys: &Map) -> Fallible<GlobSet> {
    let key_path = ["sync", "unmanaged"];
    compile_globs(&value::strings(value::get(keys, &key_path))).map_err(|error| {
        Finding::error(Code::InvalidConfig, format!("`sync.unmanaged` has a bad pattern: {error}"))
            .at(source.at_item(&key_path, error.glob().unwrap_or_default()))
            .help("write a path, a glob, or `folder/`")
            .into()
    })
}

fn compile_globs(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let contents = if pattern.ends_with('/') { "**" } else { "" };
        let glob = format!("{}{contents}", pattern.trim_start_matches("./").trim_start_matches('/'));
        set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
    }
    set.build()
}
