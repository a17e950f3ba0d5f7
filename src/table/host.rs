//! An enabled host: its table, with the project's `outputs` applied.

use std::path::Path;

use super::{Catalog, HostId, Output, References, Route, Table, Target};
use crate::config::{Config, Layout};
use crate::finding::{Code, Fallible, Finding, Level};
use crate::path::ProjectPath;
use crate::suggest;
use crate::tree::Tree;
use crate::value::{self, Map, Value};

/// An option of every host.
const HEADER_OPTION: &str = "provenance-header";

#[derive(Debug)]
pub struct Host {
    pub id: HostId,
    pub table: Table,
    /// A map of each output key that has a value.
    pub outputs: Value,
}

impl Host {
    pub fn new(
        target: Target,
        tree: &Tree,
        config: &Config,
        catalog: &Catalog,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        let table = catalog.table(&target).map_err(|faults| findings.extend(faults)).ok()?;
        let id = target.host;
        let mut given = Map::new();
        let meant_for_us = config
            .outputs
            .iter()
            .filter(|(name, _)| catalog.expand(name).is_some_and(|hosts| hosts.contains(&id)));
        for (name, (key, value)) in
            meant_for_us.flat_map(|(name, keys)| keys.iter().map(move |pair| (name, pair)))
        {
            match accept(tree, config, &table, key, value) {
                Ok(value) => drop(given.insert(key.clone(), value)),
                Err(finding) => {
                    findings.push(finding.host(&id).at(config.source.at_key(&["outputs", name, key])))
                }
            }
        }
        let mut outputs = Map::new();
        // In order, so that a default may build on an earlier key, as `<dir>/agents` does.
        for (key, output) in &table.outputs {
            let path = || {
                Some(
                    output
                        .project
                        .as_ref()?
                        .fill(|name| outputs.get(name).and_then(value::text))
                        .ok()?
                        .into(),
                )
            };
            let legacy = output.legacy.clone().filter(|_| config.layout == Layout::Legacy);
            let value = given.shift_remove(key).or(legacy).or_else(path).or_else(|| output.default.clone());
            outputs.extend(value.map(|value| (key.clone(), value)));
        }
        outputs.extend(given);
        Some(Self { id, table, outputs: outputs.into() })
    }

    pub fn output(&self, key: &str) -> Option<String> {
        self.outputs.get(key).and_then(value::text)
    }

    pub fn references<'a>(&'a self, route: &'a Route) -> &'a References {
        route.references.as_ref().unwrap_or(&self.table.references)
    }

    pub fn writes_header(&self) -> bool {
        self.outputs[HEADER_OPTION] != false
    }

    /// The names whose `x-<host>` keys and models apply, weakest first.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &HostId> {
        self.table.answers_to.iter().chain([&self.id])
    }
}

/// The value of one key under `outputs.<host>`, if it fits the table.
fn accept(tree: &Tree, config: &Config, table: &Table, key: &str, value: &Value) -> Fallible<Value> {
    let invalid = |why: String| Finding::error(Code::InvalidConfig, format!("`{key}` {why}"));
    let header = Output { project: None, legacy: None, default: Some(true.into()), values: Vec::new() };
    let Some(output) = table.outputs.get(key).or((key == HEADER_OPTION).then_some(&header)) else {
        let known = || table.outputs.keys().map(String::as_str).chain([HEADER_OPTION]);
        let is_typo = config.layout == Layout::Native && suggest::nearest(key, known()).is_some();
        let (level, code) =
            if is_typo { (Level::Error, Code::InvalidConfig) } else { (Level::Warning, Code::NotProvided) };
        return Err(Finding::new(level, code, format!("this host has no output key `{key}`"))
            .help(suggest::help(key, known()))
            .into());
    };
    match (&output.default, value) {
        _ if output.values.contains(value) => Ok(value.clone()),
        _ if !output.values.is_empty() => {
            let options: Vec<String> = output.values.iter().filter_map(value::text).collect();
            let help = suggest::help(value.as_str().unwrap_or_default(), options.iter().map(String::as_str));
            Err(invalid("cannot have this value".to_owned()).help(help).into())
        }
        (Some(default), _) if std::mem::discriminant(default) == std::mem::discriminant(value) => {
            Ok(value.clone())
        }
        (Some(default), _) => {
            Err(invalid("has the wrong type".to_owned()).help(format!("its default is `{default}`")).into())
        }
        (None, Value::String(text)) => {
            let path = if Path::new(text).is_absolute() {
                tree.locate(Path::new(text))
            } else {
                ProjectPath::new(text)
            };
            let outside = |error| {
                Finding::error(Code::UnsafePath, format!("`{key}` {error}"))
                    .help("name a path inside the project")
            };
            path.map(|path| if path.is_root() { ".".into() } else { path.as_str().into() })
                .map_err(|error| outside(error).into())
        }
        (None, _) => Err(invalid("must be a path".to_owned()).help("name a path inside the project").into()),
    }
}
