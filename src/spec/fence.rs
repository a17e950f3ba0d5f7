//! `::target` fences, which limit part of a body to some hosts.

/// Consecutive lines with the same readers.
#[derive(Debug, PartialEq, Eq)]
pub struct Segment<'a> {
    /// `None` outside any fence.
    pub hosts: Option<Vec<&'a str>>,
    pub text: &'a str,
}

/// The readers from this line on, if the line is a marker.
fn marker(line: &str) -> Option<Option<Vec<&str>>> {
    let mut words = line.strip_prefix("::")?.split(|c: char| c.is_whitespace() || c == ',');
    match words.next()? {
        "target" | "targets" => Some(Some(words.filter(|word| !word.is_empty()).collect())),
        "end" => Some(None),
        _ => None,
    }
}

/// The body without its markers. A body that opens no fence is one segment, `::end` lines and all.
pub fn segments(body: &str) -> Vec<Segment<'_>> {
    if !body.contains("::target") {
        return vec![Segment { hosts: None, text: body }];
    }
    let mut segments = Vec::new();
    let (mut hosts, mut start, mut offset) = (None, 0, 0);
    for line in body.split_inclusive('\n') {
        if let Some(next) = marker(line) {
            segments.push(Segment { hosts: std::mem::replace(&mut hosts, next), text: &body[start..offset] });
            start = offset + line.len();
        }
        offset += line.len();
    }
    segments.push(Segment { hosts, text: &body[start..] });
    segments
}

/// The text outside any fence, and in those that name a reader.
pub fn text_for(body: &str, is_reader: &dyn Fn(&str) -> bool) -> String {
    let is_kept = |segment: &Segment| {
        segment.hosts.as_ref().is_none_or(|names| names.iter().any(|name| is_reader(name)))
    };
    segments(body).into_iter().filter(is_kept).map(|segment| segment.text).collect()
}
