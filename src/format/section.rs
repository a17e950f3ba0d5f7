//! The markers that say which spec each section of a generated text file came from.

use super::{Format, block, header};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub source: String,
    /// How many levels the spec's headings were moved down.
    pub shift: usize,
    pub text: String,
}

pub fn marker(format: Format, source: &str, shift: usize) -> String {
    let headings = if shift > 0 { format!(" headings: +{shift}") } else { String::new() };
    header::comment(format, &format!("source: {source}{headings}")) + "\n"
}

/// The sections of generated text. Any text above the first marker counts as part of the first.
/// `titles` are the lines that stand between sections.
pub fn split(text: &str, format: Format, titles: &[&str]) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut above = String::new();
    for line in text
        .split_inclusive('\n')
        .filter(|line| !block::is_marker(line) && header::author_of_line(line).is_none())
    {
        let current = sections.last_mut().map_or(&mut above, |section| &mut section.text);
        let comment =
            header::uncomment(line).filter(|comment| header::comment(format, comment) == line.trim());
        let Some(marker) = comment.and_then(|comment| comment.strip_prefix("source: ")) else {
            current.push_str(line);
            continue;
        };
        let (rest, last) = current.trim_end().rsplit_once('\n').unwrap_or(("", current.trim_end()));
        if titles.contains(&last) {
            current.truncate(rest.len());
        }
        let (source, shift) = marker
            .rsplit_once(" headings: +")
            .map_or((marker, 0), |(source, shift)| (source, shift.parse().unwrap_or(0)));
        sections.push(Section {
            source: source.to_owned(),
            shift,
            text: std::mem::take(&mut above).trim_start().to_owned(),
        });
    }
    for section in &mut sections {
        section.text = section.text.trim_end().to_owned() + "\n";
    }
    sections
}
