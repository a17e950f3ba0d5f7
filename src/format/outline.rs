//! Cuts a generated text into the stretches that different specs give it.
//!
//! The digest of a text is made from the digests of its stretches. So the lock can have a line for each,
//! and git merges the lock wherever it merges the text.

use super::header;
use crate::base::digest::Digest;

const SOURCE_MARKERS: [&str; 3] = ["<!-- source: ", "# source: ", "// source: "];

/// A part of a text that changes independently of the others.
pub(crate) struct TextStretch<'a> {
    /// What tells the stretch from the others whatever it holds: its spec, or the title that it is.
    pub name: Option<&'a str>,
    pub text: &'a str,
}

impl<'a> TextStretch<'a> {
    fn new(name: Option<&'a str>, text: &'a str) -> Self {
        Self { name, text: text.trim_end() }
    }
}

/// Returns the stretches of a text, or none if the text is all of one piece.
pub(crate) fn split(text: &str) -> Vec<TextStretch<'_>> {
    let stretches: Vec<TextStretch> = if is_list_of_paths(text) {
        // An empty first stretch stands for the block, so that its line in the lock never changes.
        [""].into_iter().chain(text.lines()).map(|line| TextStretch::new(None, line)).collect()
    } else {
        split_at_sections(text).into_iter().flat_map(split_index).collect()
    };
    if stretches.len() > 1 { stretches } else { Vec::new() }
}

/// Returns whether a text is like our block in `.gitignore`.
fn is_list_of_paths(text: &str) -> bool {
    !text.is_empty() && text.lines().all(|line| line.starts_with(['/', '!']) && !line.starts_with("//"))
}

/// Cuts above each section's marker, and above a title that leads to one. The header stays with the first section.
fn split_at_sections(text: &str) -> Vec<TextStretch<'_>> {
    let mut stretches = Vec::new();
    let has_header = text.lines().next().and_then(header::generator_of_line).is_some();
    let mut start = 0;
    let mut name = None;
    for (marker_start, source) in find_markers(text).skip(usize::from(has_header)) {
        let above = text[start..marker_start].trim_end();
        match above.rsplit_once("\n\n") {
            Some((rest, title)) if title.starts_with("## ") && !title.contains('\n') => {
                stretches.push(TextStretch::new(name, rest));
                stretches.push(TextStretch::new(title.strip_prefix("## "), title));
            }
            _ => stretches.push(TextStretch::new(name, above)),
        }
        (start, name) = (marker_start, Some(source));
    }
    stretches.push(TextStretch::new(name, &text[start..]));
    stretches
}

/// Cuts an index above each of its items, and leaves any other stretch whole. An index is the one section whose
/// source is the config, because each of its items comes from another spec.
fn split_index(stretch: TextStretch<'_>) -> Vec<TextStretch<'_>> {
    let text = stretch.text;
    let mut comment_ends = memchr::memmem::find_iter(text.as_bytes(), " -->\n");
    let marker = comment_ends.find(|end| text[..*end].ends_with(".yaml") || text[..*end].ends_with(".yml"));
    let Some(marker) = marker else { return vec![stretch] };
    let mut starts: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset + 1).collect();
    starts.retain(|start| {
        *start > marker && (text[*start..].starts_with("- ") || text[*start..].starts_with("* "))
    });
    starts.push(text.len());
    let mut stretches = vec![TextStretch::new(stretch.name, &text[..starts[0]])];
    for bounds in starts.windows(2) {
        let item = &text[bounds[0]..bounds[1]];
        // An item ends with the path of its rule.
        let path = item.lines().next().and_then(|line| line.rsplit('`').nth(1));
        stretches.push(TextStretch::new(path, item));
    }
    stretches
}

/// Returns the offset of each line that starts a section, with the spec that it names.
fn find_markers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    memchr::memmem::find_iter(text.as_bytes(), b" source: ").filter_map(|offset| {
        let end = offset + " source: ".len();
        let marker = SOURCE_MARKERS.iter().find(|marker| text[..end].ends_with(**marker))?;
        let start = end - marker.len();
        let source = text[end..].lines().next()?.split(" headings: ").next()?;
        text[..start].ends_with('\n').then_some((start, source.trim_end_matches(" -->")))
    })
}

/// Returns the digest of a whole that is made of parts with these digests, in this order.
pub(crate) fn join_digests<'a>(digests: impl Iterator<Item = &'a Digest>) -> Digest {
    Digest::xxh3(digests.map(Digest::to_string).collect::<String>())
}

/// Returns the digest of a text that is in its normal form.
pub(crate) fn digest(normal_form: &[u8]) -> Digest {
    // A form that starts with fields is that of one spec's file.
    let text =
        if normal_form.starts_with(b"{") { "" } else { str::from_utf8(normal_form).unwrap_or_default() };
    let digests: Vec<Digest> = split(text).iter().map(|stretch| Digest::xxh3(stretch.text)).collect();
    if digests.is_empty() { Digest::xxh3(normal_form) } else { join_digests(digests.iter()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_section_after_the_first_and_each_title_is_a_stretch() {
        let first = "<!-- Generated by hostmap -->\n\n<!-- source: i.md -->\nSee # source: x";
        assert!(split(first).is_empty());
        let text = format!(
            "{first}\n\n## Rules\n\n<!-- source: a.md headings: +2 -->\nA\n\n<!-- source: b.md -->\nB"
        );
        let stretches = split(&text);
        let names: Vec<_> = stretches.iter().map(|stretch| stretch.name).collect();
        assert_eq!(names, [None, Some("Rules"), Some("a.md"), Some("b.md")]);
        assert_eq!([stretches[0].text, stretches[3].text], [first, "<!-- source: b.md -->\nB"]);
    }
}
