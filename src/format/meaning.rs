//! Compares generated files by what they mean, so that a change of layout does not count as an edit.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Write;

use pulldown_cmark::{Event, Options, Parser, TextMergeStream};
use serde::{Serialize, Serializer};

use super::{Format, Source, comments, header, markdown, outline, yaml};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};

/// Printed fields are trusted to read back only within these bounds, which are far below any parser's limit.
const TRUSTED_FRONTMATTER_BYTES: usize = 64 << 10;
const TRUSTED_DEPTH: usize = 8;
const TRUSTED_KEY_BYTES: usize = 100;

/// Returns the normal form of a file, or `None` if it is not text.
///
/// The form is equal for files that differ only in line ends, trailing spaces, or how a formatter lays out
/// their JSON, TOML or YAML. A comment that someone added is a difference.
pub(crate) fn normal_form<'a>(path: &ProjectPath, bytes: &'a [u8]) -> Option<Cow<'a, [u8]>> {
    let text = Source::decode_text(bytes)?;
    if let Some(form) = parse_to_normal_form(Format::from_path(path), &text) {
        return Some(form.into());
    }
    let trimmed = match text {
        Cow::Borrowed(text) => trim_lines(text),
        Cow::Owned(text) => trim_lines(&text).into_owned().into(),
    };
    Some(match trimmed {
        Cow::Borrowed(trimmed) => trimmed.as_bytes().into(),
        Cow::Owned(trimmed) => trimmed.into_bytes().into(),
    })
}

/// Returns the normal form of a text that has fields, or `None` if it has none or does not parse.
fn parse_to_normal_form(format: Format, text: &str) -> Option<Vec<u8>> {
    match format {
        Format::Markdown => {
            let (frontmatter, body) = markdown::split(text)?;
            let fields = yaml::parse_as_written(frontmatter).ok()?;
            Some(normalise_markdown(frontmatter, &fields, body))
        }
        // JSON with comments does not parse here, and so is compared as text.
        Format::Json => Some(normalise_fields("", &serde_json::from_str(text).ok()?)),
        Format::Toml | Format::Yaml => {
            let fields = format.parse(&Source::new("", text)).ok()?;
            Some(normalise_fields(text, &fields))
        }
        Format::Script | Format::Text => None,
    }
}

/// Returns whether two contents of a file differ in nothing but layout.
pub(crate) fn is_same(path: &ProjectPath, a: &[u8], b: &[u8]) -> bool {
    a == b || normal_form(path, a).is_some_and(|form| Some(form) == normal_form(path, b))
}

/// Returns the digest of a file's normal form, or of its bytes if it is not text.
pub(crate) fn digest(path: &ProjectPath, bytes: &[u8]) -> Digest {
    match normal_form(path, bytes) {
        Some(form) => outline::digest(&form),
        None => Digest::of(bytes),
    }
}

/// Returns what [`digest`] gives for a text that was printed from `fields`, without parsing it again.
/// Returns `None` unless the fields are sure to read back as they are.
pub(crate) fn digest_of_printed(path: &ProjectPath, text: &str, fields: &Map) -> Option<Digest> {
    let may_decode_differently = memchr::memchr2(b'\r', 0, text.as_bytes()).is_some();
    if fields.is_empty() || !map_reads_back(fields, 0) || may_decode_differently {
        return None;
    }
    let form = match Format::from_path(path) {
        Format::Markdown => {
            let (frontmatter, body) = markdown::split(text)?;
            if frontmatter.len() >= TRUSTED_FRONTMATTER_BYTES {
                return None;
            }
            normalise_markdown(frontmatter, fields, body)
        }
        Format::Toml => normalise_fields(text, fields),
        _ => return None,
    };
    let computed = Digest::xxh3(form);
    debug_assert!(computed == digest(path, text.as_bytes()), "{text}");
    Some(computed)
}

/// Returns whether YAML and TOML both keep all of a map, and no limit of a parser is near.
fn map_reads_back(map: &Map, depth: usize) -> bool {
    depth < TRUSTED_DEPTH
        && map.iter().all(|(key, value)| {
            key.len() < TRUSTED_KEY_BYTES && !key.starts_with(['<', '$']) && value_reads_back(value, depth)
        })
}

fn value_reads_back(value: &Value, depth: usize) -> bool {
    match value {
        Value::Null => false,
        Value::Number(number) => number.is_i64(),
        Value::Array(items) => {
            depth < TRUSTED_DEPTH && items.iter().all(|item| value_reads_back(item, depth + 1))
        }
        Value::Object(map) => map_reads_back(map, depth + 1),
        Value::Bool(_) | Value::String(_) => true,
    }
}

/// Returns the digest of prose that has no fields.
pub(crate) fn digest_of_prose(text: &str) -> Digest {
    outline::digest(trim_lines(text).as_bytes())
}

fn normalise_markdown(frontmatter: &str, fields: &Map, body: &str) -> Vec<u8> {
    [&normalise_fields(frontmatter, fields), b"\n".as_slice(), trim_lines(body).as_bytes()].concat()
}

/// Returns the fields as canonical JSON, followed by the comments of the text that they were read from.
fn normalise_fields(text: &str, fields: &Map) -> Vec<u8> {
    let mut form = Vec::with_capacity(text.len() + 128);
    // Writing a map with text keys to memory cannot fail.
    let _ = serde_json::to_writer(&mut form, &CanonicalMap(fields));
    for comment in comments::whole_lines(text, fields) {
        if header::generator_of_line(comment).is_none() {
            form.extend_from_slice(comment.as_bytes());
        }
    }
    form
}

/// Serialises a map with sorted keys and canonical values.
struct CanonicalMap<'a>(&'a Map);

/// Serialises a value in its canonical form, with the spaces of its texts trimmed.
struct CanonicalValue<'a>(&'a Value);

impl Serialize for CanonicalMap<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut pairs: Vec<_> = self.0.iter().map(|(key, value)| (key, CanonicalValue(value))).collect();
        pairs.sort_unstable_by_key(|(key, _)| *key);
        serializer.collect_map(pairs)
    }
}

impl Serialize for CanonicalValue<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::String(text) => serializer.serialize_str(&trim_lines(text)),
            Value::Array(items) => serializer.collect_seq(items.iter().map(CanonicalValue)),
            Value::Object(map) => CanonicalMap(map).serialize(serializer),
            other => value::canonical(other).serialize(serializer),
        }
    }
}

/// Returns the text without spaces at the ends of its lines, and without blank lines at either end.
pub(crate) fn trim_lines(text: &str) -> Cow<'_, str> {
    let text = text.trim_end().trim_start_matches('\n');
    if !may_have_trailing_space(text.as_bytes()) || !has_trailing_space(text) {
        return text.into();
    }
    let lines: Vec<&str> = text.lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect();
    lines.join("\n").into()
}

/// Returns the lines that are not blank, trimmed, to tell how much two texts have in common.
pub(crate) fn distinct_lines(text: &str) -> HashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// Returns whether any line ends in a space, a control character or a byte that is not ASCII.
///
/// Every generated text passes through here. Without branches or an early exit, the loop runs on many bytes
/// at once.
fn may_have_trailing_space(bytes: &[u8]) -> bool {
    let following = bytes.get(1..).unwrap_or_default();
    let mut found = false;
    for (byte, next) in bytes.iter().zip(following) {
        // As a signed number, a byte that is not ASCII is negative.
        found |= (*next == b'\n') & (*byte != b'\n') & (byte.cast_signed() <= 32);
    }
    found
}

fn has_trailing_space(text: &str) -> bool {
    memchr::memchr_iter(b'\n', text.as_bytes())
        .any(|end| text[..end].ends_with(|c: char| c != '\n' && c.is_whitespace()))
}

/// Returns whether two Markdown files differ only as a formatter would make them: in their marks for lists
/// and emphasis, their blank lines, the padding of tables, or where their lines wrap.
pub(crate) fn is_same_markdown(a: &str, b: &str) -> bool {
    count_letters(a) == count_letters(b) && MarkdownContent::parse(a) == MarkdownContent::parse(b)
}

/// Counts what no formatter changes. The parser drops some words, such as a link's unused definition.
fn count_letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}

/// What is left of a Markdown file without the choices that a formatter makes.
#[derive(PartialEq)]
struct MarkdownContent<'a> {
    frontmatter: Vec<u8>,
    events: Vec<Event<'a>>,
}

impl<'a> MarkdownContent<'a> {
    fn parse(text: &'a str) -> Self {
        let (frontmatter, body) = markdown::split(text).unwrap_or(("", text));
        let frontmatter = match yaml::parse_as_written(frontmatter) {
            Ok(fields) => normalise_fields(frontmatter, &fields),
            Err(_) => frontmatter.into(),
        };
        Self { frontmatter, events: TextMergeStream::new(events_without_layout(body)).collect() }
    }
}

fn events_without_layout(body: &str) -> impl Iterator<Item = Event<'_>> {
    Parser::new_ext(body, Options::ENABLE_TABLES).map(|event| match event {
        Event::SoftBreak => Event::Text(" ".into()),
        Event::Html(html) => Event::Html(html.trim_end().to_owned().into()),
        other => other,
    })
}

/// Returns a digest of the document that a Markdown text parses to, which a formatter does not change.
///
/// Parsing the frontmatter would cost more than all the rest, so it counts without its spaces and quotes.
pub(crate) fn digest_of_document(text: &str) -> Digest {
    let (frontmatter, body) = markdown::split(text).unwrap_or(("", text));
    let mut form = String::with_capacity(text.len());
    form.push_str(&count_letters(body).to_string());
    form.extend(frontmatter.chars().filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\'')));
    for event in events_without_layout(body) {
        match event {
            Event::Text(words) => form.push_str(&words),
            Event::Html(words) => form.extend(["\0<", &words]),
            Event::Code(words) => form.extend(["\0`", &words, "\0"]),
            Event::End(_) => form.push_str("\0/"),
            other => drop(write!(form, "\0{other:?}")),
        }
    }
    Digest::xxh3(form)
}
