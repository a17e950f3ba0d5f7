//! Brings the many ways of writing a field into one.

use super::globs;
use crate::base::suggest;
use crate::base::value::{self, Map, Value};
use crate::model::Kind;
use crate::model::finding::{Code, Finding};
use crate::model::portable::{FieldShape, PORTABLE};

/// A word in a list of capabilities that is neither a capability nor a tool.
pub(super) struct UnknownCapability {
    pub word: String,
}

impl UnknownCapability {
    /// Returns the error to report, which has no place yet.
    pub(super) fn finding(&self) -> Finding {
        let known: Vec<String> = PORTABLE.capabilities.keys().map(ToString::to_string).collect();
        Finding::error(Code::InvalidSpec, format!("`{}` is not a capability or a tool", self.word))
            .help(suggest::help(&self.word, known.iter().map(String::as_str)))
    }
}

fn shape_of(kind: Kind, key: &str) -> Option<FieldShape> {
    match key {
        "name" => Some(FieldShape::Text),
        _ => PORTABLE.field(kind, PORTABLE.canonical(kind, key))?.shape,
    }
}

/// Returns a field in its usual shape, or `None` if it was left empty. A value that does not fit is returned
/// as it is, for the schema to report.
pub(super) fn reshape(kind: Kind, key: &str, value: &Value) -> Option<Value> {
    if value.is_null() {
        return None;
    }
    let Some(shape) = shape_of(kind, key) else {
        return Some(value.clone());
    };
    if value.as_str().is_some_and(|text| text.trim().is_empty()) {
        return None;
    }
    match (shape, value) {
        (FieldShape::Text, Value::Array(items)) if key == "argument-hint" => {
            Some(bracketed_hint(items).into())
        }
        (FieldShape::Text, Value::String(text)) if key == "description" => Some(text.trim().into()),
        (FieldShape::Text, _) => Some(scalar_to_text(value)),
        (FieldShape::Flag, Value::String(text)) => {
            Some(value::parse_flag(text).map_or_else(|| value.clone(), Value::Bool))
        }
        (FieldShape::Number, Value::String(text)) => match text.trim().parse() {
            Ok(number) => Some(value::number(number)),
            Err(_) => Some(value.clone()),
        },
        (FieldShape::List, Value::String(_)) => Some(vec![value.clone()].into()),
        (FieldShape::Texts, Value::Object(map)) => Some(values_to_text(map).into()),
        (FieldShape::Texts, _) => Some(value::items(value).iter().map(scalar_to_text).collect()),
        (FieldShape::Globs, _) => {
            let globs = split_items(value, globs::split);
            if globs.as_array().is_some_and(Vec::is_empty) { None } else { Some(globs) }
        }
        (FieldShape::Tools | FieldShape::Capabilities, _) => {
            let tools = split_items(value, split_tools);
            // Where a list gives tools, `*` means every tool, as no list does.
            if tools[0] == "*" && !takes_tools_away(kind, key) { None } else { Some(tools) }
        }
        (FieldShape::Flag | FieldShape::Number | FieldShape::List, _) => Some(value.clone()),
    }
}

/// Returns whether a list names what is denied or asked for, so that more would be allowed without it.
fn takes_tools_away(kind: Kind, key: &str) -> bool {
    let key = PORTABLE.canonical(kind, key);
    PORTABLE
        .field(kind, key)
        .is_some_and(|field| !field.allows_only && (field.widens || PORTABLE.is_restricting(key)))
}

/// Returns the text that was meant by `argument-hint: [file]`, which YAML reads as a list.
fn bracketed_hint(items: &[Value]) -> String {
    let mut words = Vec::new();
    for item in items {
        words.push(value::text(item).unwrap_or_else(|| item.to_string().replace(['"', '{', '}'], "")));
    }
    format!("[{}]", words.join(", "))
}

/// Turns a number or a boolean into text, and leaves anything else as it is.
fn scalar_to_text(value: &Value) -> Value {
    value::text(value).map_or_else(|| value.clone(), Value::from)
}

/// Turns each scalar value of a map into text. A value that was left out becomes an empty text.
fn values_to_text(map: &Map) -> Map {
    let mut texts = Map::with_capacity(map.len());
    for (key, value) in map {
        texts.insert(key.clone(), if value.is_null() { "".into() } else { scalar_to_text(value) });
    }
    texts
}

/// Splits a text, or each text in a list, and returns one list of the parts. Any other value stays as it is.
fn split_items(value: &Value, split: fn(&str) -> Vec<String>) -> Value {
    let mut parts = Vec::new();
    for item in value::items(value) {
        let Some(text) = item.as_str() else {
            return value.clone();
        };
        parts.extend(split(text).into_iter().map(Value::String));
    }
    Value::Array(parts)
}

/// Splits at commas and spaces outside parentheses.
fn split_tools(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let tools = text.split(|c: char| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (c == ',' || c.is_whitespace())
    });
    tools.filter(|tool| !tool.is_empty()).map(str::to_owned).collect()
}

/// Splits a tool into its name and its argument, such as `Bash(git *)` into `Bash` and `git *`.
pub(crate) fn split_tool(tool: &str) -> (&str, Option<&str>) {
    match tool.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        Some((name, argument)) => (name, Some(argument)),
        None => (tool, None),
    }
}

/// Turns the capabilities in a field into the tools that they stand for. Other fields stay as they are.
pub(super) fn expand_capabilities(kind: Kind, key: &str, value: Value) -> Result<Value, UnknownCapability> {
    if shape_of(kind, key) != Some(FieldShape::Capabilities) {
        return Ok(value);
    }
    let mut tools = Vec::new();
    for word in value::strings(Some(&value)) {
        push_tools(kind, word, &mut tools)?;
    }
    Ok(tools.into())
}

/// Adds the tools that one word stands for. The name of a tool stands for itself.
fn push_tools(kind: Kind, word: String, tools: &mut Vec<String>) -> Result<(), UnknownCapability> {
    let is_tool = word.starts_with(char::is_uppercase) || word.starts_with("mcp__");
    let is_balanced = word.matches('(').count() == word.matches(')').count();
    let capability =
        PORTABLE.capabilities.iter().find_map(|(pattern, forms)| Some((pattern.bind_any(&word)?, forms)));
    match capability {
        // No tool stands for it. As a permission it stays, so that each host has to report that it lacks it.
        Some((_, forms)) if forms.is_empty() && kind == Kind::Settings => tools.push(word),
        Some((bindings, forms)) if is_balanced => {
            // Without the wildcard, the end of such a server's name would be read as a tool.
            let needs_wildcard = bindings.len() == 1
                && bindings.get("server").is_some_and(|name| name.contains("__") || name.ends_with('_'));
            let suffix = if needs_wildcard { "__*" } else { "" };
            for form in forms {
                tools.push(form.fill_known(|name| bindings.get(name).cloned()) + suffix);
            }
        }
        None if (is_tool && is_balanced) || word.ends_with("()") => tools.push(word),
        _ => return Err(UnknownCapability { word }),
    }
    Ok(())
}

/// Fills in what one field implies for another.
pub(crate) fn add_implied_fields(kind: Kind, fields: &mut Map) {
    match kind {
        Kind::Hook if text_at(fields, "on") == Some("after-edit") && text_at(fields, "match").is_none() => {
            fields.insert("on".to_owned(), "after-tool".into());
            fields.insert("match".to_owned(), "edit".into());
        }
        Kind::Mcp => {
            let transport = match text_at(fields, "type") {
                None if text_at(fields, "url").is_some() && text_at(fields, "command").is_none() => "http",
                None | Some("local") => "stdio",
                Some("streamable-http" | "remote") => "http",
                Some(_) => return,
            };
            fields.insert("type".to_owned(), transport.into());
        }
        _ => {}
    }
}

fn text_at<'a>(fields: &'a Map, key: &str) -> Option<&'a str> {
    fields.get(key)?.as_str()
}

/// Returns a value from `x-<host>` as the portable field of that name would hold it.
pub(crate) fn normalise_field(kind: Kind, key: &str, value: &Value) -> Option<Value> {
    let reshaped = reshape(kind, key, value)?;
    Some(expand_capabilities(kind, key, reshaped.clone()).unwrap_or(reshaped))
}

/// Lifts the keys of a map such as `permissions`, which are fields in their own right, to the top level.
/// They get dotted names, such as `permissions.allow`.
pub(super) fn flatten_groups(kind: Kind, keys: Map) -> Map {
    let mut flat = Map::new();
    for (key, value) in keys {
        match value {
            Value::Object(group) if is_group_of_fields(kind, &key) => {
                for (name, item) in &group {
                    if let Some(reshaped) = reshape(kind, name, item) {
                        flat.insert(format!("{key}.{name}"), reshaped);
                    }
                }
            }
            value => {
                flat.insert(key, value);
            }
        }
    }
    flat
}

/// Returns whether some field has an alias that starts with this key and a dot.
fn is_group_of_fields(kind: Kind, key: &str) -> bool {
    let mut aliases = PORTABLE.fields(kind).flat_map(|(_, field)| &field.aliases);
    aliases.any(|alias| alias.split_once('.').is_some_and(|(group, _)| group == key))
}
