//! Splits, parses and prints Markdown under YAML frontmatter.

pub(crate) use super::frontmatter::parse_leniently;
use super::frontmatter::{IsProse, split_key};
pub(crate) use super::yaml::edit_keys;
use super::yaml::{self, YamlStyle};
use super::{Source, header};
use crate::base::value::Map;
use crate::model::finding::{Code, Fallible, Finding};

/// Frontmatter without keys, and without its last line end.
pub(crate) const EMPTY_FRONTMATTER: &str = "---\n---";

/// The fields and the body of a parsed file.
#[derive(Debug, Default)]
pub(crate) struct MarkdownDocument {
    pub fields: Map,
    pub has_frontmatter: bool,
    /// The keys that are set more than once. The last value counts.
    pub repeated_keys: Vec<String>,
    /// The text below the frontmatter, without a generated header or leading blank lines.
    pub body: String,
}

/// Returns whether a line is `---`, which is both the edge of frontmatter and a horizontal rule.
fn is_delimiter(line: &str) -> bool {
    line.trim_end() == "---"
}

/// Returns the frontmatter and the text after it, or `None` if there is no closed frontmatter.
pub(crate) fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next()?;
    if !is_delimiter(opening) {
        return None;
    }
    let mut end = opening.len();
    for line in lines {
        if is_delimiter(line) {
            return Some((&text[opening.len()..end], &text[end + line.len()..]));
        }
        end += line.len();
    }
    None
}

/// Parses a Markdown file. Frontmatter that is not valid YAML is read leniently.
pub(crate) fn parse(source: &Source, is_prose: IsProse) -> Fallible<MarkdownDocument> {
    let text = header::strip(&source.text);
    let skipped = &source.text[..source.text.len() - text.len()];
    let opening_line = skipped.matches('\n').count() + 1;
    match split(text) {
        Some((frontmatter, body)) if looks_like_frontmatter(frontmatter) => {
            let (fields, repeated) = parse_leniently(frontmatter, is_prose)
                .map_err(|error| error.to_finding(source, opening_line))?;
            Ok(MarkdownDocument {
                fields,
                has_frontmatter: true,
                repeated_keys: repeated,
                body: header::strip(body).to_owned(),
            })
        }
        None if opens_frontmatter(text) => {
            let finding = Finding::error(Code::Syntax, "the frontmatter is never closed")
                .at(source.at_line(opening_line, 1))
                .help("add a `---` line after the last key");
            Err(finding.into())
        }
        _ => Ok(MarkdownDocument { body: text.to_owned(), ..MarkdownDocument::default() }),
    }
}

/// Tells frontmatter from prose between two horizontal rules.
fn looks_like_frontmatter(text: &str) -> bool {
    text.trim().is_empty()
        || text.lines().any(|line| split_key(line.trim_start()).is_some() || line.starts_with('{'))
}

/// Returns whether the text starts with a `---` line and then a key.
fn opens_frontmatter(text: &str) -> bool {
    let mut lines = text.lines();
    lines.next().is_some_and(is_delimiter) && lines.next().and_then(split_key).is_some()
}

/// Prints the frontmatter if there is any, and then the parts that are not empty, a blank line apart.
pub(crate) fn print(frontmatter: &str, parts: &[&str]) -> String {
    let parts_length: usize = parts.iter().map(|part| part.len() + 8).sum();
    let mut text = String::with_capacity(frontmatter.len() + parts_length);
    // Text that starts with a horizontal rule gets empty frontmatter, or the rule would be taken to open some.
    let first_part = parts.iter().find(|part| !part.is_empty());
    if !frontmatter.is_empty() || first_part.is_some_and(|part| starts_with_rule(part)) {
        text.extend(["---\n", frontmatter, "---"]);
    }
    for part in parts {
        let part = part.trim_matches('\n');
        if part.is_empty() {
            continue;
        }
        if !text.is_empty() {
            text.push_str("\n\n");
        }
        text.push_str(part);
    }
    text + "\n"
}

/// Changes `text`, which parses to `old`, so that it has these `fields` and this `body`. The lines of the keys
/// that stay, and the gap above the body, are kept.
pub(crate) fn edit(
    text: &str,
    old: &MarkdownDocument,
    fields: &Map,
    body: &str,
    style_of: &dyn Fn(&str) -> YamlStyle,
) -> String {
    let head = text.strip_suffix(&old.body).unwrap_or_default();
    let opens_with_rule = !old.has_frontmatter && body != old.body && starts_with_rule(body);
    if *fields == old.fields && !opens_with_rule {
        let line_end = if head.is_empty() || head.ends_with('\n') || body.is_empty() { "" } else { "\n" };
        return [head, line_end, body].concat();
    }
    match split(header::strip(head)) {
        Some((frontmatter, gap)) if !fields.is_empty() => {
            format!("---\n{}---\n{gap}{body}", edit_keys(frontmatter, &old.fields, fields, style_of))
        }
        _ if fields.is_empty() && !starts_with_rule(body) => body.to_owned(),
        _ => format!("---\n{}---\n\n{body}", yaml::print(fields, style_of)),
    }
}

/// Returns whether a text starts with a horizontal rule, which at the top of a file would open frontmatter.
pub(crate) fn starts_with_rule(text: &str) -> bool {
    text.starts_with("---") && text.lines().next().is_some_and(is_delimiter)
}
