//! The one data model for YAML, JSON and TOML. Maps keep their key order.

use std::borrow::Cow;

pub(crate) use serde_json::Value;

/// A map from keys to values, in the order in which they were inserted.
pub(crate) type Map = serde_json::Map<String, Value>;

/// An ordered map for lookups that every spec makes. Its hash is several times quicker than the default.
pub(crate) type FastIndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

/// Returns the text of a scalar, without copying a string.
pub(crate) fn as_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(Cow::Borrowed(text)),
        other => text(other).map(Cow::Owned),
    }
}

/// Returns the text of a string, a number or a boolean.
pub(crate) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Returns the text of a scalar, and any other value as JSON.
pub(crate) fn text_or_json(value: &Value) -> String {
    text(value).unwrap_or_else(|| value.to_string())
}

/// Returns the flag that a word such as `yes` or `off` stands for.
pub(crate) fn parse_flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Returns the items of a list. `null` counts as an empty list, and any other value as a list of one.
pub(crate) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        other => std::slice::from_ref(other),
    }
}

/// Returns the text of each scalar in a list, or of a lone scalar.
pub(crate) fn strings(value: Option<&Value>) -> Vec<String> {
    value.map(items).unwrap_or_default().iter().filter_map(text).collect()
}

/// Returns the value under a path of keys.
pub(crate) fn get<'a, K: AsRef<str>>(root: &'a Map, keys: &[K]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(root.get(first.as_ref())?, |value, key| value.get(key.as_ref()))
}

/// Sets the value under a path of keys, and creates the maps above it. Returns false if one of those is not a
/// map.
pub(crate) fn set<K: AsRef<str>>(root: &mut Map, keys: &[K], value: Value) -> bool {
    match keys {
        [] => false,
        [key] => {
            root.insert(key.as_ref().to_owned(), value);
            true
        }
        [key, rest @ ..] => {
            let child = root.entry(key.as_ref()).or_insert(Value::Null);
            if child.is_null() {
                *child = Value::Object(Map::new());
            }
            child.as_object_mut().is_some_and(|child| set(child, rest, value))
        }
    }
}

/// Adds an item to the list under a path of keys. Any other value there counts as [`items`] has it.
pub(crate) fn push<K: AsRef<str>>(root: &mut Map, keys: &[K], item: Value) {
    match get_mut(root, keys) {
        Some(Value::Array(list)) => list.push(item),
        Some(other) => *other = [items(other), &[item]].concat().into(),
        None => {
            set(root, keys, vec![item].into());
        }
    }
}

fn get_mut<'a, K: AsRef<str>>(root: &'a mut Map, keys: &[K]) -> Option<&'a mut Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(root.get_mut(first.as_ref())?, |value, key| value.get_mut(key.as_ref()))
}

/// Removes a nested key, and every map above it that this leaves empty.
pub(crate) fn remove<K: AsRef<str>>(root: &mut Map, keys: &[K]) -> Option<Value> {
    let (first, rest) = keys.split_first()?;
    if rest.is_empty() {
        return root.shift_remove(first.as_ref());
    }
    let child = root.get_mut(first.as_ref())?.as_object_mut()?;
    let removed = remove(child, rest)?;
    if child.is_empty() {
        root.shift_remove(first.as_ref());
    }
    Some(removed)
}

/// Applies a JSON merge patch (RFC 7386): maps merge, `null` deletes, and anything else replaces.
pub(crate) fn merge(target: &mut Map, patch: &Map) {
    merge_owned(target, patch.clone());
}

/// Applies a JSON merge patch without copying its values.
pub(crate) fn merge_owned(target: &mut Map, patch: Map) {
    for (key, new) in patch {
        match (target.get_mut(&key), new) {
            (_, Value::Null) => {
                target.shift_remove(&key);
            }
            (Some(Value::Object(old)), Value::Object(new)) => merge_owned(old, new),
            (_, mut new) => {
                remove_nulls(&mut new);
                target.insert(key, new);
            }
        }
    }
}

fn remove_nulls(value: &mut Value) {
    let Value::Object(map) = value else {
        return;
    };
    // `retain` rebuilds the map's index, so it is worth a look first.
    if map.values().any(Value::is_null) {
        map.retain(|_, item| !item.is_null());
    }
    for item in map.values_mut() {
        remove_nulls(item);
    }
}

/// Returns a value with its keys sorted and with `2.0` as `2`, so that equal meanings print alike.
pub(crate) fn canonical(value: &Value) -> Value {
    match value {
        Value::Object(map) => {
            let mut sorted: Map = map.iter().map(|(key, value)| (key.clone(), canonical(value))).collect();
            sorted.sort_keys();
            sorted.into()
        }
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Number(n) if n.is_f64() => n.as_f64().map_or(Value::Null, number),
        other => other.clone(),
    }
}

/// Returns whether two values mean the same, whatever the order of their keys and the form of their numbers.
pub(crate) fn means_the_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => maps_mean_the_same(a, b),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| means_the_same(a, b))
        }
        (Value::Number(_), Value::Number(_)) => canonical(a) == canonical(b),
        _ => a == b,
    }
}

/// Does for maps what [`means_the_same`] does for values.
pub(crate) fn maps_mean_the_same(a: &Map, b: &Map) -> bool {
    a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| means_the_same(a, b)))
}

/// Returns whether two values are equal, with the keys of each map in the same order. Within a list, any order will do.
pub(crate) fn identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => identical_maps(a, b),
        _ => a == b,
    }
}

/// Does for maps what [`identical`] does for values.
pub(crate) fn identical_maps(a: &Map, b: &Map) -> bool {
    a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| identical(a, b))
}

/// Returns a number as a value, which is an integer if the number is whole.
pub(crate) fn number(n: f64) -> Value {
    if n.fract() == 0.0 && n.abs() < 9e15 { Value::from(n as i64) } else { Value::from(n) }
}

/// Returns every string in a value, at any depth.
pub(crate) fn all_strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(all_strings).collect(),
        Value::Object(map) => map.values().flat_map(all_strings).collect(),
        _ => Vec::new(),
    }
}

/// Returns a copy of a value in which `change` has rewritten every string.
pub(crate) fn map_strings(value: &Value, change: &mut impl FnMut(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, change)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, item)| (key.clone(), map_strings(item, change))).collect()
        }
        other => other.clone(),
    }
}
