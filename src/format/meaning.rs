//! What a generated file means, apart from its layout.

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser, TextMergeStream};

use super::{Format, Source, header, markdown, toml, yaml};
use crate::digest::{Digest, Hasher};
use crate::path::ProjectPath;
use crate::value::{self, Map, Value};

/// Equal for files that differ only in line ends, trailing spaces, or how a formatter lays out
/// their JSON, TOML or YAML. A comment that someone added is a difference.
pub fn digest(path: &ProjectPath, bytes: &[u8]) -> Digest {
    let Some(text) = Source::text_of(path, bytes) else { return Digest::of(bytes) };
    let mut hasher = Hasher::default();
    match Format::of(path) {
        Format::Markdown => match markdown::split(&text)
            .and_then(|(front, body)| Some((front, yaml::parse_map(front).ok()?, body)))
        {
            Some((front, fields, body)) => {
                [&structure(front, fields), "\n", &tidy(body)].into_iter().for_each(|part| hasher.add(part))
            }
            None => hasher.add(&*tidy(&text)),
        },
        format => {
            let meaning = match format {
                Format::Json => serde_json::from_str(&text).ok().map(|fields| structure("", fields)),
                Format::Toml | Format::Yaml => {
                    format.parse(&Source::new("", &*text)).ok().map(|fields| structure(&text, fields))
                }
                Format::Markdown | Format::Script | Format::Text => None,
            };
            hasher.add(&*meaning.map_or_else(|| tidy(&text), Cow::Owned));
        }
    }
    hasher.finish()
}

/// The digest of prose with no structure.
pub fn of_text(text: &str) -> Digest {
    Digest::of(&*tidy(text))
}

fn structure(text: &str, fields: Map) -> String {
    let lines = text.contains('#').then(|| toml::comment_lines(text, &fields));
    let comments: String =
        lines.into_iter().flatten().filter(|line| header::author_of_line(line).is_none()).collect();
    let mut value = Value::from(fields);
    normalise(&mut value);
    serde_json::to_string(&value).unwrap_or_default() + &comments
}

/// Makes a value canonical, and tidies its texts.
fn normalise(value: &mut Value) {
    match value {
        Value::String(text) if tidy(text).len() != text.len() => *text = tidy(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(normalise),
        Value::Object(map) => {
            map.sort_keys();
            map.values_mut().for_each(normalise);
        }
        Value::Number(_) => *value = value::canonical(value),
        _ => {}
    }
}

/// Without trailing spaces, or blank lines at either end.
pub fn tidy(text: &str) -> Cow<'_, str> {
    let text = text.trim_end().trim_start_matches('\n');
    let has_space = |end: usize| text[..end].ends_with(|c: char| c != '\n' && c.is_whitespace());
    if !memchr::memchr_iter(b'\n', text.as_bytes()).any(has_space) {
        return text.into();
    }
    text.lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect::<Vec<_>>().join("\n").into()
}

/// Whether two Markdown files differ only as a formatter would make them: in their marks for lists and
/// emphasis, their blank lines, the padding of tables, or where their lines wrap.
pub fn reads_alike(a: &str, b: &str) -> bool {
    fn content(text: &str) -> (String, Vec<Event<'_>>) {
        let (front, body) = markdown::split(text).unwrap_or(("", text));
        let joined = Parser::new_ext(body, Options::ENABLE_TABLES).map(|event| match event {
            Event::SoftBreak => Event::Text(" ".into()),
            Event::Html(html) => Event::Html(html.trim_end().to_owned().into()),
            other => other,
        });
        let fields =
            yaml::parse_map(front).map_or_else(|_| front.to_owned(), |fields| structure(front, fields));
        (fields, TextMergeStream::new(joined).collect())
    }
    content(a) == content(b)
}
