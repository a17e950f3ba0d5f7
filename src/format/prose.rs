//! The structure of Markdown prose: its code and its headings.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

/// The byte ranges of code spans and fenced code blocks, in order.
pub fn code_ranges(text: &str) -> Vec<Range<usize>> {
    if !text.contains('`') && !text.contains("~~~") {
        return Vec::new();
    }
    let is_code = |event: &Event| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))))
    };
    Parser::new(text).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect()
}

/// The contents of the fenced code blocks, if there are any.
pub fn fenced_contents(text: &str) -> Option<String> {
    let mut contents: Option<String> = None;
    let mut inside = false;
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => inside = true,
            Event::Text(code) if inside => contents.get_or_insert_default().push_str(&code),
            Event::End(_) => inside = false,
            _ => {}
        }
    }
    contents
}

/// The offset and level of each `#` heading.
fn headings(text: &str) -> Vec<(usize, usize)> {
    // What follows the line of the last `#` cannot change what stands before it.
    let last = memchr::memrchr(b'#', text.as_bytes());
    let text = &text[..last.map_or(0, |at| text[at..].find('\n').map_or(text.len(), |end| at + end + 1))];
    let events = Parser::new(text).into_offset_iter();
    let found = events.filter_map(|(event, range)| match event {
        Event::Start(Tag::Heading { level, .. }) => Some((range.start, level as usize)),
        _ => None,
    });
    found
        .filter(|(start, level)| text[*start..].bytes().take_while(|byte| *byte == b'#').count() == *level)
        .collect()
}

/// How far the headings must move down for the top one to be at level `top` or deeper.
pub fn shift_to(text: &str, top: usize) -> usize {
    headings(text).iter().map(|(_, level)| top.saturating_sub(*level)).max().unwrap_or(0)
}

/// Moves all headings down, or up if `by` is negative, within levels one to six.
pub fn shift_headings(text: &str, by: isize) -> String {
    let mut shifted = text.to_owned();
    for (start, level) in headings(text).into_iter().rev() {
        shifted.replace_range(start..start + level, &"#".repeat(level.saturating_add_signed(by).clamp(1, 6)));
    }
    shifted
}

/// Closes a code block that is still open at the end, so that it cannot swallow what follows.
pub fn close_open_block(text: Cow<str>) -> Cow<str> {
    const PROBE: &str = "\n\nprobe\n";
    if !memchr::memchr2_iter(b'`', b'~', text.as_bytes())
        .any(|at| text[at..].starts_with("```") || text[at..].starts_with("~~~"))
    {
        return text;
    }
    let probed = format!("{text}{PROBE}");
    let Some(unclosed) = code_ranges(&probed).pop().filter(|range| range.end + 1 >= probed.len()) else {
        return text;
    };
    let fence: String = probed[unclosed.start..].chars().take_while(|c| matches!(c, '`' | '~')).collect();
    format!("{}\n{fence}\n", text.trim_end()).into()
}
