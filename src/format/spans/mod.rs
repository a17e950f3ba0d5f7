//! Finds where a key, or an item of a list, is written in a file.
//!
//! Only findings need positions, so the parsers that read values keep none. When a position is asked for,
//! the first of these that can answer does:
//!
//! 1. [`top_level`] scans the lines of plain YAML for a top-level key, which is what most warnings ask for.
//! 2. [`parse`] builds a tree of spans, at most once for each source.
//! 3. [`search`] looks through the text, because the files that need a message most do not parse.

mod parse;
mod search;
#[cfg(test)]
mod tests;
mod top_level;

use std::ops::Range;
use std::sync::OnceLock;

pub(super) use self::search::find_word;
use self::top_level::TopLevelKey;
use super::{Format, Source, header, markdown};
use crate::base::value::FastIndexMap;

const MOST_COUNTED_BYTES: usize = 16 << 10;

/// What has been worked out of a source's layout, so that many findings in one file cost no more than one each.
#[derive(Clone, Debug, Default)]
pub(crate) struct SpanCache {
    /// The format and the range of the part that holds the keys, or `None` if there is no such part.
    region: OnceLock<Option<(Format, Range<usize>)>>,
    /// The spans of the keys and items, or `None` if the text does not parse.
    root: OnceLock<Option<Box<SpanNode>>>,
    /// The offset of each line end.
    line_ends: OnceLock<Vec<usize>>,
}

/// A value in a document, with its position. Ranges count bytes from the start of the source.
#[derive(Clone, Debug)]
struct SpanNode {
    /// The key of the value if it is in a map, and otherwise the value itself.
    label: Range<usize>,
    value: Range<usize>,
    content: SpanContent,
    /// The range of the first item with each text, once an item has been looked for.
    items_by_text: OnceLock<Box<FastIndexMap<String, Range<usize>>>>,
}

/// What a [`SpanNode`] holds.
#[derive(Clone, Debug)]
enum SpanContent {
    /// A scalar, as its text without quotes or escapes.
    Text(String),
    List(Vec<SpanNode>),
    /// A map. Of a repeated key it has the last, which is the one that counts.
    Map(FastIndexMap<String, SpanNode>),
    /// A value that no lookup looks into, such as a YAML alias.
    Opaque,
}

/// The deepest part of a key path that is written in a source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct KeyMatch {
    /// The range of that key or list item. It is empty if nothing was found.
    pub range: Range<usize>,
    /// How many parts of the path were found.
    pub depth: usize,
}

/// The part of a source that holds its keys.
struct KeyRegion<'a> {
    /// JSON, TOML or YAML.
    format: Format,
    text: &'a str,
    /// The offset of `text` in the source.
    start: usize,
}

/// Follows a path of keys and list indexes as far as it is written in the source.
pub(super) fn find_key<K: AsRef<str>>(source: &Source, keys: &[K]) -> KeyMatch {
    let (Some(region), Some(first_key)) = (KeyRegion::new(source), keys.first()) else {
        return KeyMatch::default();
    };
    match top_level::find(&region, first_key.as_ref()) {
        TopLevelKey::Absent => return KeyMatch::default(),
        TopLevelKey::At(range) if keys.len() == 1 => return KeyMatch { range, depth: 1 },
        TopLevelKey::At(_) | TopLevelKey::Unknown => {}
    }
    match source.spans.get_or_parse(&region) {
        Some(root) => root.find_key(keys),
        None => search::find_key(&region, keys),
    }
}

/// Returns the range of the item that is just `item`, in the list at `keys`.
pub(super) fn find_exact_item<K: AsRef<str>>(
    source: &Source,
    keys: &[K],
    item: &str,
) -> Option<Range<usize>> {
    source.spans.get_or_parse(&KeyRegion::new(source)?)?.get(keys)?.find_exact_item(item)
}

/// Returns the range of `item` in the value at `keys`, which may be a list or a text such as `a, b`.
pub(super) fn find_item<K: AsRef<str>>(source: &Source, keys: &[K], item: &str) -> Option<Range<usize>> {
    let region = KeyRegion::new(source)?;
    let value = match source.spans.get_or_parse(&region) {
        Some(root) => {
            let node = root.get(keys)?;
            if let Some(range) = node.find_exact_item(item) {
                return Some(range);
            }
            node.written_parts()
        }
        None => vec![search::find_value(&region, keys)?],
    };
    search::find_in_parts(&source.text, &value, item)
}

impl<'a> KeyRegion<'a> {
    /// Returns the region that the source's name implies, or `None` for Markdown without frontmatter.
    fn new(source: &'a Source) -> Option<Self> {
        let cached = source.spans.region.get_or_init(|| {
            let region = Self::find(source)?;
            Some((region.format, region.start..region.start + region.text.len()))
        });
        let (format, range) = cached.clone()?;
        Some(Self { format, start: range.start, text: source.text.get(range)? })
    }

    fn find(source: &'a Source) -> Option<Self> {
        let text = source.text.as_str();
        let extension = source.name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let format = match Format::from_extension(&extension.to_ascii_lowercase()).refined_by(text) {
            Format::Markdown => return Self::frontmatter(text),
            Format::Yaml => Format::Yaml,
            Format::Toml => Format::Toml,
            Format::Json | Format::Script | Format::Text => Format::Json,
        };
        Some(Self { format, text, start: 0 })
    }

    fn frontmatter(text: &'a str) -> Option<Self> {
        let below_header = header::strip(text);
        let (frontmatter, _) = markdown::split(below_header)?;
        let opening_line = below_header.find('\n')? + 1;
        let start = text.len() - below_header.len() + opening_line;
        Some(Self { format: Format::Yaml, text: frontmatter, start })
    }
}

impl SpanCache {
    fn get_or_parse(&self, region: &KeyRegion) -> Option<&SpanNode> {
        self.root.get_or_init(|| parse::parse(region).map(Box::new)).as_deref()
    }

    /// Returns how many lines of `text`, which must be the source's, end before `offset`.
    pub(super) fn lines_before(&self, text: &str, offset: usize) -> usize {
        // Near the top, where most findings are, counting is cheaper than a list of every line.
        if offset <= MOST_COUNTED_BYTES {
            return memchr::memchr_iter(b'\n', text.as_bytes().get(..offset).unwrap_or_default()).count();
        }
        let line_ends = self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', text.as_bytes()).collect());
        line_ends.partition_point(|end| *end < offset)
    }
}

impl SpanNode {
    fn new(value: Range<usize>, content: SpanContent) -> Self {
        Self { label: value.clone(), value, content, items_by_text: OnceLock::new() }
    }

    fn find_key<K: AsRef<str>>(&self, keys: &[K]) -> KeyMatch {
        let mut found = KeyMatch::default();
        let mut node = self;
        for key in keys {
            let key = key.as_ref();
            match node.child(key) {
                Some(child) => {
                    node = child;
                    found = KeyMatch { range: child.label.clone(), depth: found.depth + 1 };
                }
                // A single value often stands for a list of one, so its index is written nowhere.
                None if parse_index(key).is_some() && !matches!(node.content, SpanContent::List(_)) => {}
                None => break,
            }
        }
        found
    }

    /// Returns the node at a path, if all of the path is written.
    fn get<K: AsRef<str>>(&self, keys: &[K]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.child(key.as_ref()))
    }

    fn child(&self, key: &str) -> Option<&Self> {
        match &self.content {
            SpanContent::Map(entries) => entries.get(key),
            SpanContent::List(items) => match parse_index(key) {
                Some(index) => items.get(index),
                None => find_unique_entry(items, key),
            },
            SpanContent::Text(_) | SpanContent::Opaque => None,
        }
    }

    /// Returns the items of a list, where any other value counts as a list of one.
    fn items(&self) -> &[Self] {
        match &self.content {
            SpanContent::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    fn find_exact_item(&self, wanted: &str) -> Option<Range<usize>> {
        self.items_by_text.get_or_init(|| Box::new(self.index_items())).get(wanted).cloned()
    }

    fn index_items(&self) -> FastIndexMap<String, Range<usize>> {
        let mut ranges = FastIndexMap::default();
        for item in self.items() {
            if let SpanContent::Text(text) = &item.content {
                ranges.entry(text.clone()).or_insert_with(|| item.value.clone());
            }
        }
        ranges
    }

    /// Returns the range of each item, which leaves out the comments between them.
    fn written_parts(&self) -> Vec<Range<usize>> {
        self.items().iter().map(|item| item.value.clone()).collect()
    }
}

/// Reads a list index as a schema violation gives it (`1`), or as serde does (`[1]`).
fn parse_index(key: &str) -> Option<usize> {
    key.trim_start_matches('[').trim_end_matches(']').parse().ok()
}

/// Returns the value of `key` if exactly one of the items has that key, so that a path needs no index.
fn find_unique_entry<'a>(items: &'a [SpanNode], key: &str) -> Option<&'a SpanNode> {
    let mut entries = items.iter().filter_map(|item| item.child(key));
    let first = entries.next()?;
    if entries.next().is_some() { None } else { Some(first) }
}
