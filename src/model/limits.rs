//! How large an input may be. Each limit is far above any real project; `docs/reference/limits.md` lists them.

use crate::base::value::{Map, Value};
use crate::model::finding::{Code, Finding, Place};

/// The bytes in a mebibyte.
pub(crate) const MIB: u64 = 1 << 20;
/// The largest spec, config, table or template, and the most that a template may make.
pub(crate) const TEXT_BYTES: u64 = 16 * MIB;
/// The largest file that is read whole: an output that many specs share, the lock or the state.
pub(crate) const FILE_BYTES: u64 = 128 * MIB;
/// The most specs in a project.
pub(crate) const SPECS: usize = 100_000;
/// The most bytes in the files of a repository that a pack is taken from.
pub(crate) const SOURCE_BYTES: u64 = 512 * MIB;
/// The most bytes in the files of a pack, all of which every sync reads.
pub(crate) const PACK_BYTES: u64 = 48 * MIB;
/// The most files in a pack.
pub(crate) const PACK_FILES: usize = 5_000;
/// The deepest nesting of maps and lists, in any format.
pub(crate) const DEPTH: usize = 64;
/// The most values in one YAML document, with its aliases expanded.
pub(crate) const VALUES: usize = 100_000;
/// The longest text of a map or a list that is a key in YAML, as in `{{name}}`. Each level of those doubles
/// the text.
pub(crate) const KEY_BYTES: usize = 1 << 10;
/// The most calls in one input of a hook, such as the files of a patch.
pub(crate) const HOOK_CALLS: usize = 1_000;
/// The longest name of a tool in the input of a hook, or of a plugin.
pub(crate) const NAME_BYTES: usize = 1 << 10;
/// The most plugins that a marketplace lists.
pub(crate) const LISTED_PLUGINS: usize = 10_000;
/// The most [`memory_of`] all the copies, where each item of a list gets its own copy of something.
pub(crate) const COPIED_BYTES: usize = 128 << 20;
/// The most steps of one template or expression.
pub(crate) const FUEL: u64 = 200_000;

/// Returns the error for a file that passes a limit. `what` goes on from the file's name, as in "is over 16
/// MiB".
pub(crate) fn exceeded(file: &str, what: &str) -> Finding {
    Finding::error(Code::OverLimit, format!("`{file}` {what}"))
        .at(Place { file: file.into(), span: None })
        .help("split it, or move bulk data into a skill's assets")
}

/// Returns the words for [`exceeded`] about a file that nests too deeply.
pub(crate) fn too_deep() -> String {
    format!("nests more than {DEPTH} levels deep")
}

/// Returns whether a value that lies `depth` levels down nests deeper than [`DEPTH`].
pub(crate) fn is_too_deep(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth >= DEPTH || items.iter().any(|item| is_too_deep(item, depth + 1)),
        Value::Object(map) => depth >= DEPTH || map.values().any(|item| is_too_deep(item, depth + 1)),
        _ => false,
    }
}

/// Returns about how many bytes a copy of a value takes.
pub(crate) fn memory_of(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(memory_of).sum(),
        Value::Object(map) => memory_of_map(map),
        _ => 0,
    };
    size_of::<Value>() + inside
}

/// Returns about how many bytes a copy of a map takes.
pub(crate) fn memory_of_map(map: &Map) -> usize {
    map.iter().map(|(key, value)| size_of::<String>() + key.len() + memory_of(value)).sum()
}
