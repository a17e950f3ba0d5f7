//! `hostmap.local.yaml`: one person's changes to the config.

use strum::IntoEnumIterator;

use super::{Builtin, Config, check};
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::format::{Source, yaml};
use crate::model::finding::{Code, Fallible, Finding, OrReport};
use crate::model::layout::LOCAL_FOLDER;
use crate::model::{Kind, Layer, Layout};
use crate::tree::Tree;

/// The names that a local config may have, in order of precedence.
pub(super) const FILES: [&str; 4] =
    ["hostmap.local.yaml", "hostmap.local.yml", "agnostic-ai.local.yaml", "agnostic-ai.local.yml"];

/// Returns the local config and the local layer, where they exist. No commit should hold them.
pub(crate) fn personal_inputs(tree: &Tree, layout: Layout) -> Vec<ProjectPath> {
    let all = FILES.into_iter().map(ProjectPath::from_static).chain([layout.path(LOCAL_FOLDER)]);
    all.filter(|path| tree.exists(path)).collect()
}

/// Removes a key that belongs in the other of the two configs, and returns a warning if it was there.
pub(super) fn take_misplaced(keys: &mut Map, key: &str, source: &Source) -> Option<Finding> {
    keys.shift_remove(key)?;
    let other = if FILES.contains(&source.name.as_str()) { "the shared config" } else { FILES[0] };
    let finding = Finding::warning(Code::InvalidConfig, format!("`{key}` has no effect in this file"));
    Some(finding.at(source.at_key(&[key])).help(format!("move it to {other}")))
}

/// Lays local keys over shared ones. Maps merge and `{}` empties one, while `null` resets any other value.
fn merge(shared: &mut Map, local: &Map) {
    for (key, new) in local {
        match (shared.get_mut(key), new) {
            (Some(Value::Object(_)), Value::Null) => {}
            (Some(Value::Object(old)), Value::Object(new)) if !new.is_empty() => merge(old, new),
            _ => {
                shared.shift_remove(key);
                value::merge(shared, &Map::from_iter([(key.clone(), new.clone())]));
            }
        }
    }
}

impl Config {
    /// Reads the local config, if there is one.
    fn local_source(&self, tree: &Tree) -> Fallible<Option<Source>> {
        let mut candidates = FILES.map(ProjectPath::from_static).to_vec();
        // The legacy tool keeps a home's local config inside the layer.
        if tree.home().is_some() {
            candidates.push(self.layout.path(&format!("{LOCAL_FOLDER}/{}", self.file)));
        }
        match candidates.iter().find(|path| tree.exists(path)) {
            Some(path) => tree.source(path),
            None => Ok(None),
        }
    }

    /// Returns the `memory` key of the main checkout's local config, so that a linked worktree with no local config
    /// keeps its memory in the same place.
    fn inherited_source(&self, tree: &Tree) -> Option<Source> {
        if !self.builtins.contains(&Builtin::Memory) {
            return None;
        }
        let main_tree = Tree::open(&tree.git()?.main_project()?).ok()?;
        let Ok(Some(source)) = self.local_source(&main_tree) else {
            return None;
        };
        let memory = yaml::parse(&source).ok()?.shift_remove("memory")?;
        Some(Source::new(source.name, serde_json::json!({ "memory": memory }).to_string()))
    }

    /// Returns a copy of this config, for the view of a user who has no local one.
    pub(crate) fn unchanged(&self, tree: &Tree) -> Option<Self> {
        let copy = Self::from_valid(tree, self.source.clone(), self.layout, self.keys.clone()).ok()?;
        // Loading a project replaces the aliases and groups in the tiers, which the keys still have.
        Some(Self { models: self.models.clone(), ..copy })
    }

    /// Returns a copy of this config in which the local layer is where the specs are.
    pub(crate) fn with_local_sources(&self, tree: &Tree) -> Option<Self> {
        let sources = Kind::iter().map(|kind| (kind, self.source_in(Layer::Local, kind))).collect();
        Some(Self { sources, ..self.unchanged(tree)? })
    }

    /// Returns this config with the local one applied.
    ///
    /// The result is `None` if the project has neither a local config nor a local layer, or if that config
    /// has an error.
    pub(crate) fn with_local_config(&self, tree: &Tree, findings: &mut Vec<Finding>) -> Option<Self> {
        let local = self.local_source(tree).or_report(findings)?.or_else(|| self.inherited_source(tree));
        let mut keys = self.keys.clone();
        match &local {
            Some(source) => {
                let mut local_keys = yaml::parse(source).or_report(findings)?;
                findings.extend(take_misplaced(&mut local_keys, "gitignore", source));
                findings.extend(take_misplaced(&mut local_keys, super::WORKSPACES_KEY, source));
                merge(&mut keys, &local_keys);
                super::read_words_as_flags(&mut keys);
                if !check(source, self.layout, &keys, findings) {
                    return None;
                }
            }
            None if tree.is_folder(&self.layout.path(LOCAL_FOLDER)) => {}
            None => return None,
        }
        let source = local.unwrap_or_else(|| self.source.clone());
        let config = Self::from_valid(tree, source, self.layout, keys).or_report(findings)?;
        Some(Self { file: self.file.clone(), ..config })
    }
}
