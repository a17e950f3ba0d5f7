//! Says what a user should know about a spec that import wrote.

use crate::base::value::{Map, Value};
use crate::import::draft::overrides_key;
use crate::import::{NativeItem, SpecDraft};
use crate::model::finding::{Code, Finding};
use crate::model::portable::PORTABLE;
use crate::model::{HostId, Kind};
use crate::spec::NATIVE_FILES;

/// Returns the findings about a finished draft, for one of the items that it was made from.
pub(super) fn remarks_about(draft: &SpecDraft, spec_name: &str, item: &NativeItem) -> Vec<Finding> {
    let host = item.host_id();
    let mut findings = Vec::new();
    for (key, value) in &draft.overrides(host) {
        // A list that allows everything restricts nothing.
        if key != "name" && !value.as_array().is_some_and(|items| items.iter().any(|item| item == "*")) {
            findings.extend(override_warning(draft, item, key));
        }
    }
    match draft.kind {
        Kind::Hook => findings.push(limited_hook_note(draft, host)),
        Kind::Agent if !draft.keys.contains_key("description") && !is_remote(draft) => {
            findings.push(missing_description_warning())
        }
        Kind::Rule => findings.extend(renamed_rule_warning(draft, spec_name, item)),
        _ => {}
    }
    findings
        .into_iter()
        .map(|finding| Finding {
            spec: Some((draft.kind, spec_name.into())),
            ..finding.host(host).at(&draft.path)
        })
        .collect()
}

/// Warns if an override hides a portable field, or is a limit on access that other hosts do not get.
fn override_warning(draft: &SpecDraft, item: &NativeItem, key: &str) -> Option<Finding> {
    let (host, kind) = (item.host_id(), draft.kind);
    let field = PORTABLE.canonical(kind, key);
    if draft.keys.contains_key(field) {
        let message = format!("`{}.{key}` hides the portable `{field}`", overrides_key(host));
        let finding = Finding::warning(Code::HiddenValue, message)
            .effect(format!("a change to `{field}` does not reach {host}"))
            .help("remove the override if the portable value will do");
        return Some(finding);
    }
    let source =
        if PORTABLE.field(kind, field).is_some() { field } else { item.reader.field_behind_key(key)? };
    if draft.keys.contains_key(source) || !PORTABLE.field(kind, source)?.widens {
        return None;
    }
    let message = format!("`{key}` has no exact portable form, so it applies only to {host}");
    let finding = Finding::warning(Code::AccessWidens, message)
        .effect("other hosts do not get this restriction")
        .help(format!("add a portable `{source}`"));
    Some(finding)
}

fn limited_hook_note(draft: &SpecDraft, host: &HostId) -> Finding {
    let message = format!("the hook applies only to {host}, because its command expects {host}'s input");
    let finding = Finding::note(Code::HostOnly, message);
    match portable_trigger(&draft.keys) {
        Some(trigger) => {
            finding.help(format!("to share it, replace `event`, `matcher` and `target` with {trigger}"))
        }
        None => finding,
    }
}

/// Returns the portable keys for a hook's native `event` and `matcher`, as text for a message.
fn portable_trigger(keys: &Map) -> Option<String> {
    let event = PORTABLE.event_for(keys.get("event")?.as_str()?)?;
    let matcher = keys.get("matcher").and_then(Value::as_str);
    match matcher.and_then(|matcher| PORTABLE.matcher_for(matcher)) {
        Some(group) => Some(format!("`on: {event}` and `match: {group}`")),
        None => Some(format!("`on: {event}`")),
    }
}

fn is_remote(draft: &SpecDraft) -> bool {
    draft.keys.get("kind").is_some_and(|kind| kind == "remote")
}

fn missing_description_warning() -> Finding {
    Finding::warning(Code::Incomplete, "the agent has no description")
        .effect("sync writes it as an agent all the same")
        .help("add a `description`, or remove the spec if the file was not an agent")
}

/// Warns if a rule that the user calls by its name has got another name.
fn renamed_rule_warning(draft: &SpecDraft, new_name: &str, item: &NativeItem) -> Option<Finding> {
    let old_name = item.bindings.get("name")?;
    let is_called_by_name =
        draft.keys.get("alwaysApply") == Some(&Value::Bool(false)) && !draft.keys.contains_key("globs");
    if !is_called_by_name || old_name == new_name || draft.keys.contains_key(NATIVE_FILES) {
        return None;
    }
    let message = format!("the rule `{old_name}` becomes `{new_name}`, since another rule has its name");
    Some(Finding::warning(Code::Renamed, message).help("mention it by its new name, or rename the other"))
}
