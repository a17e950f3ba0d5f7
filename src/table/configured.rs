//! Checks the keys under `outputs.<host>` in the config against the host's table.

use std::mem::discriminant;
use std::path::Path;

use super::{Catalog, OutputDefinition, Table};
use crate::base::path::ProjectPath;
use crate::base::suggest;
use crate::base::value::{self, Map, Value};
use crate::config::Config;
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::{HostId, Layout};
use crate::tree::Tree;

/// The option that switches the generated header off. Every host has it, without its table saying so.
pub(super) const HEADER_OPTION: &str = "provenance-header";

/// Returns the values that the config sets for a host's outputs, and reports those that do not fit its table.
pub(super) fn read_configured(
    host: &HostId,
    table: &Table,
    tree: &Tree,
    config: &Config,
    catalog: &Catalog,
    findings: &mut Vec<Finding>,
) -> Map {
    let mut configured = Map::new();
    for (name, keys) in &config.outputs {
        if !catalog.stands_for(name, host) {
            continue;
        }
        for (key, value) in keys {
            match validate(host, tree, config.layout, table, key, value) {
                Ok(value) => {
                    configured.insert(key.clone(), value);
                }
                Err(finding) => {
                    findings.push(finding.host(host).at(config.source.at_key(&["outputs", name, key])));
                }
            }
        }
    }
    configured
}

/// Returns the value to use for one key under `outputs.<host>`, if it fits the table.
fn validate(
    host: &HostId,
    tree: &Tree,
    layout: Layout,
    table: &Table,
    key: &str,
    value: &Value,
) -> Fallible<Value> {
    let header_option = OutputDefinition { default: Some(true.into()), ..OutputDefinition::default() };
    let output = match table.outputs.get(key) {
        Some(output) => output,
        None if key == HEADER_OPTION => &header_option,
        None => return Err(unknown_key(host, table, layout, key).into()),
    };
    if output.values.contains(value) {
        return Ok(value.clone());
    }
    if !output.values.is_empty() {
        let allowed: Vec<String> = output.values.iter().filter_map(value::text).collect();
        let help = suggest::help(value.as_str().unwrap_or_default(), allowed.iter().map(String::as_str));
        let finding = Finding::error(Code::InvalidConfig, format!("`{key}` cannot have this value"));
        return Err(finding.help(help).into());
    }
    let Some(default) = &output.default else { return validate_path(host, tree, key, value) };
    if discriminant(default) != discriminant(value) {
        let finding = Finding::error(Code::InvalidConfig, format!("`{key}` must be {}", type_name(default)));
        return Err(finding.help(format!("its default is `{default}`")).into());
    }
    Ok(value.clone())
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "empty",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}

/// Returns the finding for a key that the table lacks. It is an error only if it looks like a typo.
fn unknown_key(host: &HostId, table: &Table, layout: Layout, key: &str) -> Finding {
    let known = table.outputs.keys().map(String::as_str).chain([HEADER_OPTION]);
    let message = format!("{host} has no output key `{key}`");
    let finding = if layout == Layout::Native && suggest::nearest(key, known.clone()).is_some() {
        Finding::error(Code::InvalidConfig, message)
    } else {
        Finding::warning(Code::NotProvided, message)
    };
    finding.help(suggest::help(key, known))
}

/// Returns a configured path in its normal form, relative to the project's root.
fn validate_path(host: &HostId, tree: &Tree, key: &str, value: &Value) -> Fallible<Value> {
    const HELP: &str = "name a path inside the project";
    if tree.home().is_some() {
        let finding = Finding::warning(Code::NotProvided, format!("`{key}` has no effect with `--global`"));
        return Err(finding
            .help(format!("remove it, and set `outputs.{key}.user` in `~/.hostmap/mappings/{host}.yaml`"))
            .into());
    }
    let Value::String(text) = value else {
        return Err(Finding::error(Code::InvalidConfig, format!("`{key}` must be a path")).help(HELP).into());
    };
    let written = Path::new(text);
    let path = if written.is_absolute() { tree.locate(written) } else { ProjectPath::new(text) };
    match path {
        Ok(path) if path.is_root() => Ok(".".into()),
        Ok(path) => Ok(path.as_str().into()),
        Err(error) => Err(Finding::error(Code::UnsafePath, format!("`{key}` {error}")).help(HELP).into()),
    }
}
