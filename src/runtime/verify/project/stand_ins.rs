//! The project's hooks and MCP servers as specs that report to the mock.

use serde_json::json;

use crate::config::Config;
use crate::digest::Digest;
use crate::finding::has_error;
use crate::project::Project;
use crate::runtime::mock::{text_of, visit};
use crate::runtime::stand_in::{self, Role};
use crate::runtime::verify::table::empty_tree;
use crate::spec::{Filter, Kind, Spec};
use crate::table::{Host, HostId};
use crate::translate::{self, Artifact, Content, Gate};
use crate::value::{self, Map, Value};

use super::Commands;

/// What says when a hook fires or how a server is reached, and runs nothing.
const WIRING: [&str; 17] = [
    "on",
    "match",
    "event",
    "matcher",
    "if",
    "timeout",
    "async",
    "once",
    "sequential",
    "decision",
    "disabled",
    "type",
    "transport",
    "trust",
    "includeTools",
    "excludeTools",
    "agent-only",
];
/// In a hook's visit, before the exit code of the real command.
pub const STATUS: &str = "hostmap-status=";

/// What the stand-in of a spec calls itself.
pub fn name(spec: &Spec) -> String {
    Digest::of(spec.path.as_str()).to_string()
}

/// A hook's or a server's fields, after the host's overrides.
pub fn fields(spec: &Spec, host: &Host) -> Map {
    let mut fields = spec.fields.clone();
    for name in host.names() {
        spec.overrides
            .iter()
            .filter(|(other, _)| other == name)
            .for_each(|(_, keys)| value::merge(&mut fields, keys));
    }
    fields
}

/// The files of the stand-ins, for every enabled host, since hosts read each other's.
pub fn artifacts(project: &Project, host: &Host, commands: Commands) -> Vec<Artifact> {
    let specs: Vec<Spec> = project.specs.iter().filter_map(|spec| replace(spec, host, commands)).collect();
    let specs: Vec<&Spec> = specs.iter().collect();
    let translate =
        |project| translate::translate(project, &specs, &Gate::new(project, true), &mut Vec::new());
    let mut artifacts = translate(project);
    artifacts.retain(|artifact| !artifact.specs.is_empty() && !artifact.held);
    for artifact in &mut artifacts {
        if let Content::Entries { entries, .. } = &mut artifact.content {
            // Overlays have no spec behind them, and may hold anything.
            entries.retain(|entry| !entry.held && (entry.spec.is_some() || entry.is_scaffold));
        }
    }
    let own = project.tree.list(&crate::path::ProjectPath::fixed(crate::config::FOLDER));
    if commands == Commands::Withheld && own.files.iter().any(|path| project.is_setup(path)) {
        let built_in = with_built_in_tables(project);
        keep_usual(&mut artifacts, &built_in.as_ref().map(translate).unwrap_or_default());
    }
    artifacts
}

fn with_built_in_tables(project: &Project) -> Option<Project> {
    let mut findings = Vec::new();
    let (_folder, empty) = empty_tree(&mut findings)?;
    let mut config = Config::load(&project.tree, &mut findings)?;
    let catalog = crate::table::Catalog::built_in();
    let is_built_in = |name: &String| catalog.expand(name).is_some();
    let named = config.target_names().iter().filter(|name| is_built_in(name)).cloned().collect();
    let added: Vec<String> =
        project.hosts.iter().map(|host| host.id.to_string()).filter(is_built_in).collect();
    config.targets = Some(named);
    config.outputs.retain(|name, _| is_built_in(name));
    config.allow_lossy.listed.clear();
    Project::without_specs(empty, config, &added, &mut findings).filter(|_| !has_error(&findings))
}

/// A project's own table or template could write any command. It may move a stand-in, but add no text.
fn keep_usual(artifacts: &mut Vec<Artifact>, usual: &[Artifact]) {
    let text = |artifact: &Artifact| match &artifact.content {
        Content::Entries { entries, .. } => entries.iter().map(|entry| text_of(&entry.value)).collect(),
        _ => String::new(),
    };
    let known: String = usual.iter().map(text).collect();
    let is_known = |line: &str| known.lines().any(|known| known == line);
    artifacts.retain_mut(|artifact| match &mut artifact.content {
        Content::Entries { entries, .. } => {
            entries.retain(|entry| text_of(&entry.value).lines().all(is_known));
            true
        }
        content => usual.iter().any(|other| other.content == *content),
    });
}

fn replace(spec: &Spec, host: &Host, commands: Commands) -> Option<Spec> {
    let real = fields(spec, host);
    let own: Map = match spec.kind {
        Kind::Hook => hook(spec, &real, commands)?,
        Kind::Mcp => server(spec, &real, commands),
        // Some hosts guard these paths with a hook of ours.
        Kind::Settings => Map::from_iter([("protected".to_owned(), spec.fields.get("protected")?.clone())]),
        _ => return None,
    };
    let keep = |keys: &Map| -> Map {
        let is_kept = |key: &String| commands == Commands::Run || WIRING.contains(&key.as_str());
        let is_replaced = |key: &String| own.contains_key(key) || spec.kind == Kind::Settings;
        keys.clone().into_iter().filter(|(key, _)| is_kept(key) && !is_replaced(key)).collect()
    };
    let overrides: Vec<(HostId, Map)> =
        spec.overrides.iter().map(|(host, keys)| (host.clone(), keep(keys))).collect();
    let mut fields = keep(&spec.fields);
    value::merge(&mut fields, &own);
    Some(Spec {
        kind: spec.kind,
        name: spec.name.clone(),
        path: spec.path.clone(),
        source: spec.source.clone(),
        fields,
        overrides,
        filter: Filter { only: spec.filter.only.clone(), except: spec.filter.except.clone() },
        body: String::new(),
        assets: Vec::new(),
        layer: spec.layer,
        parent: spec.parent.as_deref().and_then(|parent| replace(parent, host, commands)).map(Box::new),
    })
}

/// `None` for a hook that is neither a command nor a URL.
fn hook(spec: &Spec, real: &Map, commands: Commands) -> Option<Map> {
    let report = stand_in::hook_line(&name(spec));
    let keys = match real.get("type").and_then(Value::as_str) {
        Some("http") => json!({ "url": visit::url_of(&name(spec)), "headers": null }),
        None | Some("command") if commands == Commands::Withheld => json!({ "command": [report] }),
        None | Some("command") => {
            let arguments = value::strings(real.get("args"));
            let arguments = shlex::try_join(arguments.iter().map(String::as_str)).ok()?;
            let wrap = |line: String| {
                format!("({line} {arguments}\n); set -- $?; {report} {STATUS}$1 </dev/null; exit $1")
            };
            let lines: Vec<String> = value::strings(real.get("command")).into_iter().map(wrap).collect();
            json!({ "command": lines, "args": null })
        }
        Some(_) => return None,
    };
    keys.as_object().cloned()
}

/// A remote server is never contacted.
fn server(spec: &Spec, real: &Map, commands: Commands) -> Map {
    let keys = if real.contains_key("command") {
        let words = match commands {
            Commands::Withheld => stand_in::words(Role::Server, &name(spec)),
            Commands::Run => {
                let real = ["command", "args"].map(|key| value::strings(real.get(key)));
                [stand_in::words(Role::Relay, &name(spec)), real.concat()].concat()
            }
        };
        json!({ "command": words.first(), "args": words.get(1..) })
    } else {
        json!({ "url": visit::url_of(&name(spec)), "headers": null, "headersHelper": null, "oauth": null })
    };
    keys.as_object().cloned().unwrap_or_default()
}
