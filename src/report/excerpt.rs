//! Decides how much of the line that a finding points at may be shown, since it could hold a credential.

use std::ops::Range;

use crate::base::text::printable;
use crate::format::block;
use crate::model::Kind;
use crate::model::finding::{Code, Finding, Reason, Span};

/// How many characters of a line are shown before the span, and how many from there on.
const MOST_CHARACTERS: usize = 400;

/// Returns the bytes of the shown line to underline. If the span's text is hidden, that is the line's first word.
pub(super) fn marked_range(line: &str, span: &Span) -> Range<usize> {
    let start = match line.char_indices().nth(span.column.saturating_sub(1)) {
        Some((start, _)) => start,
        None => line.len() - line.trim_start().len(),
    };
    let rest = &line[start..];
    let text = span.text_on_line();
    if !text.is_empty() && rest.starts_with(text) {
        return start..start + text.len();
    }
    start..start + rest.find(|c: char| c.is_whitespace() || ":,]".contains(c)).unwrap_or(rest.len())
}

/// Returns the line to show. Where any value may be a credential, it stops after the key.
pub(super) fn visible_line(finding: &Finding, span: &Span) -> String {
    // A line may be megabytes long.
    let text: String =
        span.line_text.chars().take(span.column.min(MOST_CHARACTERS) + MOST_CHARACTERS).collect();
    if finding.reason == Reason::InvalidListItem && !opens_flow_list(&text) {
        return hidden_item(&text, span);
    }
    if !may_hold_credential(finding, &text) || block::is_marker(&text) {
        return printable(&text);
    }
    match text.find([':', '=']) {
        Some(separator) if !starts_with_key(&text, separator) => "...".to_owned(),
        Some(separator) if separator + 1 < text.len() => printable(&format!("{} ...", &text[..=separator])),
        None if text.contains(char::is_alphanumeric) => "...".to_owned(),
        _ => printable(&text),
    }
}

/// Returns whether all that stands before the `:` or `=` at an offset is a key, and so no part of a value.
fn starts_with_key(line: &str, separator: usize) -> bool {
    let (before, after) = line.split_at(separator);
    let key = before.trim_start_matches([' ', '\t', '-', '{']).trim_end();
    if let Some(quoted) = key.strip_prefix('"') {
        return quoted.strip_suffix('"').is_some_and(|name| !name.contains('"'));
    }
    let is_set_off = after.starts_with(": ") || after == ":" || before.ends_with(' ');
    is_set_off && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

/// Returns whether a line starts with a key whose value is a list in brackets.
fn opens_flow_list(line: &str) -> bool {
    let Some((key, value)) = line.trim_start().split_once(": ") else {
        return false;
    };
    key.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') && value.trim_start().starts_with('[')
}

/// Returns a line of a list with only its layout, and with dots where the span starts.
fn hidden_item(line: &str, span: &Span) -> String {
    let before = line.chars().take(span.column.saturating_sub(1));
    let mut hidden: String = before.map(|c| if c == '-' { c } else { ' ' }).collect();
    hidden += "...";
    hidden
}

/// Returns whether a finding's line may hold a credential that masking would not recognise.
fn may_hold_credential(finding: &Finding, line: &str) -> bool {
    let is_prose = finding.file().is_some_and(|file| file.ends_with(".md"));
    let is_broken_data = !is_prose && matches!(finding.code, Code::Syntax | Code::DamagedFile);
    let is_server_value = matches!(finding.spec, Some((Kind::Mcp, _))) && !line.starts_with("type:");
    finding.code == Code::LiteralSecret || is_broken_data || is_server_value
}
