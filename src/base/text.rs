//! Quotes, shortens and cleans text.

use std::borrow::Borrow;
use std::ops::Range;

use super::secret;

/// Returns a number with its noun, as in "1 file" and "2 files".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Returns items as a list in a sentence, as in "a, b and c".
pub(crate) fn join_as_list<S: Borrow<str>>(items: &[S]) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        [others @ .., last] => format!("{} and {}", others.join(", "), last.borrow()),
    }
}

/// Names the first few of some files, for a message.
pub(crate) fn name_some(paths: &[impl std::fmt::Display]) -> String {
    const MOST: usize = 5;
    let mut names: Vec<String> = paths.iter().take(MOST).map(|path| format!("`{path}`")).collect();
    if paths.len() > MOST {
        names.push(format!("{} more", paths.len() - MOST));
    }
    join_as_list(&names)
}

/// Returns a number with a comma between each three digits.
pub(crate) fn with_thousands_separators(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_thousands_separators(number / 1000), number % 1000)
    }
}

/// Returns a shell command with some parts replaced. Nothing is replaced right after a backslash that escapes it.
///
/// At each character, `replace` gets the rest of the command and the quote that is open there. It may return a new
/// text, and what is left of the rest after the part that this replaces.
pub(crate) fn replace_in_shell_command(
    command: &str,
    replace: impl Fn(&str, Option<char>) -> Option<(String, &str)>,
) -> String {
    let mut result = String::new();
    let mut rest = command;
    let mut open_quote = None;
    while let Some(c) = rest.chars().next() {
        if let Some((replacement, after)) = replace(rest, open_quote) {
            result += &replacement;
            rest = after;
            continue;
        }
        // A backslash takes the next character with it.
        let char_count = if c == '\\' && open_quote != Some('\'') { 2 } else { 1 };
        let (copied, after) = rest.split_at(rest.chars().take(char_count).map(char::len_utf8).sum());
        result += copied;
        rest = after;
        if open_quote == Some(c) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(c, '"' | '\'') {
            open_quote = Some(c);
        }
    }
    result
}

/// Returns a project's text in a form that is safe to show: with no credentials, and nothing that a terminal
/// would act on.
pub(crate) fn printable(text: &str) -> String {
    without_control_characters(&secret::mask(text))
}

/// Replaces the control characters that a terminal would act on, and those that reorder the text around them.
pub(crate) fn without_control_characters(text: &str) -> String {
    text.replace(is_unsafe_to_show, "\u{fffd}")
}

fn is_unsafe_to_show(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns at most the first `most` characters of a text, followed by `…` if there are more.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Returns a name in lower case, with a hyphen for each run of characters that are neither Latin letters, digits
/// nor among `kept`. The result is empty if the name has no letter or digit.
pub(crate) fn slug(name: &str, kept: &[char]) -> String {
    let lower_case = name.to_lowercase();
    let parts = lower_case.split(|c: char| !c.is_ascii_alphanumeric() && !kept.contains(&c));
    let joined = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    joined.trim_start_matches(['_', '-']).to_owned()
}

/// Quotes a text so that a POSIX shell reads it as one word, whatever it holds.
pub(crate) fn shell_quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Returns a text as an item of a YAML list on one line, with quotes if it needs them.
pub(crate) fn flow_item(text: &str) -> String {
    let needs_quotes = text.contains([',', '[', ']', '{', '}', '#', '?', '\n']) || text.contains(": ");
    if needs_quotes { serde_json::Value::from(text).to_string() } else { text.to_owned() }
}

/// Returns a regular expression for a glob. `wildcards` gives each wildcard with its expression, and one that
/// contains another must come before it.
pub(crate) fn glob_to_regex<S: AsRef<str>>(glob: &str, wildcards: &[(S, S)]) -> String {
    let Some(((wildcard, regex), remaining)) = wildcards.split_first() else { return regex_literal(glob) };
    let parts: Vec<String> =
        glob.split(wildcard.as_ref()).map(|part| glob_to_regex(part, remaining)).collect();
    parts.join(regex.as_ref())
}

/// Returns a regular expression that matches just this text.
///
/// Hosts read the result, so unlike `regex::escape` this escapes only what every dialect allows to be escaped.
pub(crate) fn regex_literal(text: &str) -> String {
    escape(text, r"\.^$*+?(){}[]|")
}

/// Puts a backslash before each character of `text` that is among `special`.
pub(crate) fn escape(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Returns `text` with each range replaced by its new text. The ranges must be in order.
///
/// An edit that overlaps the one before it, or whose range is not within `text`, is skipped.
pub(crate) fn apply_edits<S: AsRef<str>>(text: &str, edits: &[(Range<usize>, S)]) -> String {
    let added: usize = edits.iter().map(|(_, replacement)| replacement.as_ref().len()).sum();
    let mut edited = String::with_capacity(text.len() + added);
    let mut copied = 0;
    for (range, replacement) in edits {
        if let Some(unchanged) = text.get(copied..range.start)
            && text.get(range.clone()).is_some()
        {
            edited.push_str(unchanged);
            edited.push_str(replacement.as_ref());
            copied = range.end;
        }
    }
    edited.push_str(&text[copied..]);
    edited
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_that_overlap_or_split_a_character_are_skipped() {
        assert_eq!(apply_edits("abcé", &[(0..1, "X"), (1..1, "-"), (2..3, "")]), "X-bé");
        assert_eq!(apply_edits("abcé", &[(0..2, "X"), (1..3, "Y"), (3..4, "Z"), (9..9, "!")]), "Xcé");
    }

    #[test]
    fn a_text_is_shortened_between_characters() {
        assert_eq!([shortened("éèê", 2), shortened("éè", 2)], ["éè…", "éè"]);
    }

    #[test]
    fn a_literal_matches_only_itself() {
        let regex = regex::Regex::new(&format!("^{}$", regex_literal(r"a.b*(c)\d-"))).unwrap();
        assert!(regex.is_match(r"a.b*(c)\d-") && !regex.is_match("axbc1-"));
    }
}
