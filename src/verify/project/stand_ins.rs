//! Turns the project's hooks and MCP servers into stand-ins, which are specs that report to the mock.

use serde_json::json;

use super::ProjectCommands;
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::config::Config;
use crate::launch::mock::{join_strings, visit};
use crate::launch::stand_in::{self, StandInRole};
use crate::model::portable::PORTABLE;
use crate::model::{Kind, layout};
use crate::pack::PackTables;
use crate::plan::outputs;
use crate::project::{self, LoadOptions, Project};
use crate::spec::Spec;
use crate::table::{Catalog, Host};
use crate::translate::{self, Artifact, ArtifactContent, LossPolicy, Refusals};
use crate::verify::support::empty_tree;

/// The text in a hook's visit that comes before the exit code of the real command.
pub(super) const EXIT_CODE_PREFIX: &str = "hostmap-status=";

/// Returns the name under which the stand-in for a spec reports.
pub(super) fn name(spec: &Spec) -> String {
    Digest::of(spec.path.as_str()).to_string()
}

/// Returns a spec's fields with its overrides for one host applied.
pub(super) fn fields_for_host(spec: &Spec, host: &Host) -> Map {
    let mut fields = spec.fields.clone();
    for host_name in host.override_names() {
        for (name, overrides) in &spec.overrides {
            if name == host_name {
                value::merge(&mut fields, overrides);
            }
        }
    }
    fields
}

/// Returns the artifacts of the stand-ins for every enabled host, because hosts read each other's files.
pub(super) fn artifacts(project: &Project, host: &Host, commands: ProjectCommands) -> Vec<Artifact> {
    let enabled: Vec<String> = project.hosts.iter().map(|host| host.id.to_string()).collect();
    let options = LoadOptions::default().adding_hosts(&enabled);
    let Some(mut stand_in_project) = Project::load(project.tree.reopen(), options, &mut Vec::new()) else {
        return Vec::new();
    };
    replace_with_stand_ins(&mut stand_in_project.specs, host, commands);
    if let Some(personal) = &mut stand_in_project.personal {
        replace_with_stand_ins(&mut personal.specs, host, commands);
    }
    let mut artifacts = outputs::build_artifacts(&stand_in_project, Refusals::Accept, &mut Vec::new());
    artifacts.retain(|artifact| artifact.has_spec() && !artifact.is_withheld);
    for artifact in &mut artifacts {
        if let ArtifactContent::Entries { entries, .. } = &mut artifact.content {
            // Overlays have no spec behind them, and may hold anything.
            entries.retain(|entry| !entry.is_withheld && (entry.spec.is_some() || entry.is_scaffold));
        }
    }
    if commands == ProjectCommands::Withheld && has_own_tables_or_templates(project) {
        let trusted =
            translate_with_built_in_tables(project, &stand_in_project.with_local_layer().specs, enabled);
        remove_untrusted_text(&mut artifacts, &trusted.unwrap_or_default());
    }
    artifacts
}

fn has_own_tables_or_templates(project: &Project) -> bool {
    project.tree.list(&ProjectPath::from_static(layout::FOLDER)).files.iter().any(project::is_setup_file)
        || PackTables::all(&project.tree).iter().any(PackTables::has_approved_table)
}

/// Translates specs as the project would if it had no tables and templates of its own.
fn translate_with_built_in_tables(
    project: &Project,
    specs: &[Spec],
    mut enabled: Vec<String>,
) -> Option<Vec<Artifact>> {
    let mut findings = Vec::new();
    let (_folder, empty) = empty_tree(&mut findings)?;
    let mut config = Config::load(&project.tree, &mut findings)?;
    // The config must not name a host that only the project's own tables describe.
    let catalog = Catalog::built_in();
    enabled.retain(|name| catalog.has(name));
    if let Some(targets) = &mut config.targets {
        targets.retain(|name| catalog.expand(name).is_some());
    }
    config.outputs.retain(|name, _| catalog.has(name));
    config.allow_lossy.listed.clear();
    let options = LoadOptions::without_specs().with_config(config).adding_hosts(&enabled);
    let built_in = Project::load(empty, options, &mut findings)?;
    let specs: Vec<&Spec> = specs.iter().collect();
    Some(translate::translate_specs(
        &built_in,
        &specs,
        &LossPolicy::new(&built_in, Refusals::Accept),
        &mut findings,
    ))
}

/// Removes each entry and each file with text that the `trusted` artifacts do not have.
///
/// A project's own table or template could write any command. It may move a stand-in, but add no text.
fn remove_untrusted_text(artifacts: &mut Vec<Artifact>, trusted: &[Artifact]) {
    let mut trusted_text = String::new();
    for artifact in trusted {
        if let ArtifactContent::Entries { entries, .. } = &artifact.content {
            trusted_text.extend(entries.iter().map(|entry| join_strings(&entry.value)));
        }
    }
    let trusted_lines: Vec<&str> = trusted_text.lines().collect();
    artifacts.retain_mut(|artifact| match &mut artifact.content {
        ArtifactContent::Entries { entries, .. } => {
            entries
                .retain(|entry| join_strings(&entry.value).lines().all(|line| trusted_lines.contains(&line)));
            true
        }
        content => trusted.iter().any(|other| other.content == *content),
    });
}

/// Replaces each spec with its stand-in, and removes the specs that have none.
fn replace_with_stand_ins(specs: &mut Vec<Spec>, host: &Host, commands: ProjectCommands) {
    *specs =
        std::mem::take(specs).into_iter().filter_map(|spec| into_stand_in(spec, host, commands)).collect();
}

/// Turns a spec into its stand-in. Returns `None` if it has none.
fn into_stand_in(mut spec: Spec, host: &Host, commands: ProjectCommands) -> Option<Spec> {
    let real = fields_for_host(&spec, host);
    let replacements: Map = match spec.kind {
        Kind::Hook => hook_fields(&spec, &real, commands)?,
        Kind::Mcp => server_fields(&spec, &real, commands),
        Kind::Settings => restricting_fields(&spec)?,
        _ => return None,
    };
    let kind = spec.kind;
    for (_, overrides) in &mut spec.overrides {
        overrides.retain(|key, _| keeps_field(kind, key, commands) && !replacements.contains_key(key));
    }
    spec.fields.retain(|key, _| keeps_field(kind, key, commands) && !replacements.contains_key(key));
    value::merge(&mut spec.fields, &replacements);
    spec.parent = spec.parent.take().and_then(|parent| into_stand_in(*parent, host, commands)).map(Box::new);
    Some(spec)
}

/// Returns the fields of a settings spec that some hosts enforce with a hook of ours, if it has any.
fn restricting_fields(spec: &Spec) -> Option<Map> {
    let mut fields = spec.fields.clone();
    fields.retain(|key, _| matches!(key.as_str(), "deny" | "protected" | "failClosed"));
    (!fields.is_empty()).then_some(fields)
}

/// Returns whether a stand-in may keep a field of the real spec.
fn keeps_field(kind: Kind, key: &str, commands: ProjectCommands) -> bool {
    if kind == Kind::Settings {
        return false;
    }
    commands == ProjectCommands::Run || PORTABLE.wiring_keys.iter().any(|wiring_key| wiring_key == key)
}

/// Returns the fields that make a hook report to the mock, or `None` if it is neither a command nor a URL.
fn hook_fields(spec: &Spec, real: &Map, commands: ProjectCommands) -> Option<Map> {
    let report = stand_in::hook_command_line(&name(spec));
    let fields = match real.get("type").and_then(Value::as_str) {
        Some("http") => json!({ "url": visit::url_of(&name(spec)), "headers": null }),
        None | Some("command") if commands == ProjectCommands::Withheld => json!({ "command": [report] }),
        None | Some("command") => json!({ "command": reporting_commands(real, &report)?, "args": null }),
        Some(_) => return None,
    };
    fields.as_object().cloned()
}

/// Wraps each real command of a hook, so that it passes its exit code and its errors to `report`.
fn reporting_commands(real: &Map, report: &str) -> Option<Vec<String>> {
    let arguments = value::strings(real.get("args"));
    let arguments = shlex::try_join(arguments.iter().map(String::as_str)).ok()?;
    let mut lines = Vec::new();
    for line in value::strings(real.get("command")) {
        lines.push(format!(
            "{{ errors=$( ({line} {arguments}\n) 2>&1 >&3); set -- $? \"$errors\"; }} 3>&1; printf %s \"$2\" >&2; \
             printf %s \"$2\" | {report} {EXIT_CODE_PREFIX}$1; exit $1"
        ));
    }
    Some(lines)
}

/// Returns the fields that make an MCP server report to the mock. A remote server is never contacted.
fn server_fields(spec: &Spec, real: &Map, commands: ProjectCommands) -> Map {
    let fields = if real.contains_key("command") {
        let words = server_command(spec, real, commands);
        json!({ "command": words.first(), "args": words.get(1..) })
    } else {
        json!({ "url": visit::url_of(&name(spec)), "headers": null, "headersHelper": null, "oauth": null })
    };
    fields.as_object().cloned().unwrap_or_default()
}

/// Returns the command of a stand-in server, or of a relay that runs the real one.
fn server_command(spec: &Spec, real: &Map, commands: ProjectCommands) -> Vec<String> {
    if commands == ProjectCommands::Withheld {
        return stand_in::command_words(StandInRole::Server, &name(spec));
    }
    let mut words = stand_in::command_words(StandInRole::Relay, &name(spec));
    words.extend(value::strings(real.get("command")));
    words.extend(value::strings(real.get("args")));
    words
}
