//! What a generated file means, apart from its layout.

use pulldown_cmark::{Event, Options, Parser, TextMergeStream};

use super::{Format, Source, header, markdown, toml, yaml};
use crate::digest::Digest;
use crate::path::ProjectPath;
use crate::value::{self, Map, Value};

/// Equal for files that differ only in line ends, trailing spaces, or how a formatter lays out
/// their JSON, TOML or YAML. A comment that someone added is a difference.
pub fn digest(path: &ProjectPath, bytes: &[u8]) -> Digest {
    let Ok(source) = Source::decode(path, bytes) else { return Digest::of(bytes) };
    let text = source.text.as_str();
    let meaning = match Format::of(path) {
        Format::Markdown => markdown::split(text).and_then(|(front, body)| {
            Some(format!("{}\n{}", structure(front, &yaml::parse_map(front).ok()?), tidy(body)))
        }),
        Format::Json => serde_json::from_str(text).ok().map(|fields| structure("", &fields)),
        format @ (Format::Toml | Format::Yaml) => {
            format.parse(&source).ok().map(|fields| structure(text, &fields))
        }
        Format::Script | Format::Text => None,
    };
    Digest::of(meaning.unwrap_or_else(|| tidy(text)))
}

/// The digest of prose with no structure.
pub fn of_text(text: &str) -> Digest {
    Digest::of(tidy(text))
}

fn structure(text: &str, fields: &Map) -> String {
    let tidied = value::map_strings(&Value::from(fields.clone()), &mut |text| tidy(text));
    let comments = toml::comment_lines(text, fields).filter(|line| header::author_of_line(line).is_none());
    comments.fold(value::canonical(&tidied).to_string(), |all, comment| all + comment)
}

/// Without trailing spaces, or blank lines at either end.
pub fn tidy(text: &str) -> String {
    text.trim_end()
        .lines()
        .map(str::trim_end)
        .skip_while(|line| line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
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
            yaml::parse_map(front).map_or_else(|_| front.to_owned(), |fields| structure(front, &fields));
        (fields, TextMergeStream::new(joined).collect())
    }
    content(a) == content(b)
}
