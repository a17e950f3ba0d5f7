//! YAML. No other module uses the parser, so that it can be replaced.

use serde::Deserialize;

use super::Source;
use crate::finding::{Fallible, Finding};
use crate::value::{self, Map, Value};

pub struct Error {
    /// Counted from 1 in the text that was parsed.
    pub line: usize,
    pub column: usize,
    pub detail: String,
}

impl Error {
    /// `lines_above` is how far down in `source` the parsed text starts.
    pub fn in_source(&self, source: &Source, lines_above: usize) -> Finding {
        let line = (self.line + lines_above).min(source.text.lines().count().max(1));
        let place = source.at_line(line, self.column);
        let near: String = source
            .text
            .lines()
            .skip(line.saturating_sub(2))
            .take(2)
            .map(|text| format!("\n{text}"))
            .collect();
        let finding = source.syntax_error("YAML", place, &self.detail);
        match () {
            () if near.contains("\n\t") => finding.help("indent with spaces; YAML does not take tabs"),
            () if near.contains('\u{a0}') => finding.help("replace the no-break space with a plain one"),
            () => finding,
        }
    }
}

pub fn parse(source: &Source) -> Fallible<Map> {
    parse_map(&source.text).map_err(|error| error.in_source(source, 0).into())
}

pub fn parse_map(text: &str) -> Result<Map, Error> {
    match parse_value(text)? {
        Value::Object(map) => Ok(map),
        Value::Null => Ok(Map::new()),
        _ => Err(Error { line: 1, column: 1, detail: "expected `key: value` lines".to_owned() }),
    }
}

/// The parser takes minutes to refuse brackets that are nested very deeply.
fn check_depth(text: &str) -> Result<(), Error> {
    const MOST: usize = 1000;
    let mut depth = 0_usize;
    for (at, bracket) in text.match_indices(['[', '{', ']', '}']) {
        depth = if matches!(bracket, "[" | "{") { depth + 1 } else { depth.saturating_sub(1) };
        if depth > MOST {
            return Err(Error {
                line: text[..at].matches('\n').count() + 1,
                column: 1,
                detail: "its brackets nest too deeply".to_owned(),
            });
        }
    }
    Ok(())
}

pub fn parse_value(text: &str) -> Result<Value, Error> {
    check_depth(text)?;
    let parsed = serde_yaml::from_str::<serde_yaml::Value>(text).and_then(|mut value| {
        value.apply_merge()?;
        Ok(value)
    });
    parsed.map(plain).map_err(|error| {
        let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
        // The parser's own line numbers count from the start of `text`, and would mislead.
        let detail = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        Error { line, column, detail }
    })
}

/// Keys become their text, and tags such as `!literal` are dropped.
fn plain(value: serde_yaml::Value) -> Value {
    use serde_yaml::Value as Yaml;
    match value {
        Yaml::Null => Value::Null,
        Yaml::Bool(flag) => flag.into(),
        Yaml::Number(number) => serde_json::to_value(number).unwrap_or_default(),
        Yaml::String(text) => text.into(),
        Yaml::Sequence(items) => items.into_iter().map(plain).collect(),
        Yaml::Tagged(tagged) => plain(tagged.value),
        Yaml::Mapping(map) => {
            let key_text = |key: Value| value::text(&key).unwrap_or_else(|| key.to_string());
            map.into_iter().map(|(key, item)| (key_text(plain(key)), plain(item))).collect()
        }
    }
}

/// How a top-level value is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// Quoted where any YAML parser could misread it; lists one item a line.
    #[default]
    Auto,
    Quoted,
    /// Never quoted, for hosts that do not read their frontmatter as YAML.
    Bare,
    /// A list on one line.
    Flow,
    /// Like `Auto`, but a text of several lines is a block, at any depth. Not for frontmatter.
    #[serde(skip)]
    Literal,
}

/// Every scalar stays on one line, and reads the same under YAML 1.1 and 1.2. The parser's own
/// printer does neither, and hosts' parsers depend on both.
pub fn print(map: &Map, style_of: &dyn Fn(&str) -> Style) -> String {
    let mut out = String::new();
    for (key, value) in map {
        print_pair(&mut out, key, value, 0, style_of(key));
    }
    out
}

fn print_pair(out: &mut String, key: &str, value: &Value, depth: usize, style: Style) {
    // `on` is a key of our own hook specs, which YAML 1.2 reads as text.
    let key = if is_plain(key) || key == "on" { key.to_owned() } else { quote(key) };
    out.extend([&key, ":"]);
    print_value(out, value, depth, style);
}

fn print_value(out: &mut String, value: &Value, depth: usize, style: Style) {
    let indent = "  ".repeat(depth + 1);
    let inner = if style == Style::Literal { style } else { Style::Auto };
    match value {
        Value::String(text) if style == Style::Literal && fits_block(text) => {
            out.push_str(if text.ends_with('\n') { " |\n" } else { " |-\n" });
            text.lines()
                .for_each(|line| out.extend([if line.is_empty() { "" } else { &indent }, line, "\n"]));
        }
        Value::Object(map) if !map.is_empty() => {
            out.push('\n');
            for (key, item) in map {
                out.push_str(&indent);
                print_pair(out, key, item, depth + 1, inner);
            }
        }
        Value::Array(items) if !items.is_empty() && style != Style::Flow => {
            out.push('\n');
            for item in items {
                let mut text = String::new();
                print_value(&mut text, item, depth + 1, inner);
                out.extend([&indent, "- ", text.trim_start()]);
            }
        }
        _ => out.extend([" ", &one_line(value, style), "\n"]),
    }
}

pub fn one_line(value: &Value, style: Style) -> String {
    match (value, style) {
        (Value::String(text), Style::Bare) => text.replace(char::is_control, " "),
        (Value::String(text), Style::Auto | Style::Literal) if is_plain(text) => text.clone(),
        (Value::String(text), Style::Flow)
            if is_plain(text) && !text.contains([',', '[', ']', '{', '}', ':', '?']) =>
        {
            text.clone()
        }
        (Value::String(text), _) => quote(text),
        (Value::Array(items), _) => {
            format!("[{}]", items.iter().map(|item| one_line(item, style)).collect::<Vec<_>>().join(", "))
        }
        (other, _) => other.to_string(),
    }
}

fn fits_block(text: &str) -> bool {
    let lines = text.strip_suffix('\n').unwrap_or(text);
    text.contains('\n')
        && lines == lines.trim()
        && !lines.is_empty()
        && !text.contains(|c| c != '\n' && needs_escape(c))
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn is_plain(text: &str) -> bool {
    const WORDS: [&str; 11] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf"];
    (text.starts_with(char::is_alphabetic) || text.starts_with("./"))
        && !text.ends_with(|c: char| c.is_whitespace() || c == ':')
        && !text.contains(needs_escape)
        && ![": ", " #", "---"].iter().any(|mark| text.contains(mark))
        && !WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// A JSON string is a YAML string. `---` is escaped since some hosts end frontmatter at any they see.
fn quote(text: &str) -> String {
    let json = Value::from(text).to_string().replace("---", "-\\u002d-").replace("---", "-\\u002d-");
    json.chars()
        .map(|c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() })
        .collect()
}
