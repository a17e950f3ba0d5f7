//! The text of an input file, and the places in it that findings point at.

use std::borrow::Cow;
use std::ops::Range;

use super::encoding::{self, Encoding, Undecodable};
use super::spans::{self, SpanCache};
use crate::base::path::ProjectPath;
use crate::model::finding::{Code, Fallible, Finding, Place, Span};

/// A decoded file with `\n` line ends.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The name that findings show. Its extension says how to find keys in the text.
    pub name: String,
    pub text: String,
    pub encoding: Encoding,
    /// The positions of the keys, once a finding has needed them. They are not updated, so `text` must not
    /// change after that.
    pub spans: SpanCache,
}

impl Source {
    /// Makes a source from text that is decoded already.
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            encoding: Encoding::default(),
            spans: SpanCache::default(),
        }
    }

    /// Returns the text that [`Self::decode`] would give, without a copy if the bytes are that text already.
    pub(crate) fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
        let (text, _) = encoding::decode(bytes).ok()?;
        Some(text)
    }

    /// Decodes a file that is UTF-8, or UTF-16 with a byte order mark.
    pub(crate) fn decode(path: &ProjectPath, bytes: &[u8]) -> Fallible<Self> {
        match encoding::decode(bytes) {
            Ok((text, encoding)) => Ok(Self { encoding, ..Self::new(path.as_str(), text) }),
            Err(Undecodable { lossy_text, offset }) => {
                let mut finding = Finding::error(Code::Syntax, format!("`{path}` is not UTF-8 text"))
                    .help("save it as UTF-8");
                if lossy_text.contains('\0') {
                    finding = finding
                        .at(Self::new(path.as_str(), "").at_range(0..0))
                        .effect("it has zero bytes, as UTF-16 without a byte order mark does");
                } else {
                    finding = finding.at(Self::new(path.as_str(), lossy_text).at_offset(offset));
                }
                Err(finding.into())
            }
        }
    }

    /// Returns the place of a range of bytes.
    pub(crate) fn at_range(&self, range: Range<usize>) -> Place {
        let before = self.text.get(..range.start).unwrap_or(&self.text);
        let line_start = memchr::memrchr(b'\n', before.as_bytes()).map_or(0, |newline| newline + 1);
        let span = Span {
            range: before.len()..range.end.max(before.len()),
            line: self.spans.lines_before(&self.text, before.len()) + 1,
            column: before[line_start..].chars().count() + 1,
            line_text: self.text[line_start..].lines().next().unwrap_or_default().to_owned(),
        };
        Place { file: self.name.as_str().into(), span: Some(span.into()) }
    }

    /// Returns the place of the first line of a range, which is all that a report shows.
    fn at_first_line(&self, range: Range<usize>) -> Place {
        let text = self.text.get(range.clone()).unwrap_or_default();
        let first_line = text.lines().next().unwrap_or_default().trim_end();
        self.at_range(range.start..range.start + first_line.len())
    }

    /// Returns the place of the word that starts at a byte offset.
    pub(crate) fn at_offset(&self, offset: usize) -> Place {
        let rest = self.text.get(offset..).unwrap_or_default();
        let length = rest.find(|c: char| c.is_whitespace() || ":,]".contains(c)).unwrap_or(rest.len());
        // An empty range at the top would stand for the whole file.
        let length = length.max(rest.chars().next().map_or(0, char::len_utf8));
        self.at_range(offset..offset + length)
    }

    /// Returns the place of the word at a line and a column, both counted from 1.
    pub(crate) fn at_line(&self, line: usize, column: usize) -> Place {
        let mut lines = self.text.split_inclusive('\n');
        let line_start: usize = lines.by_ref().take(line.saturating_sub(1)).map(str::len).sum();
        let characters = lines.next().unwrap_or_default().trim_end_matches('\n').chars();
        let within_line: usize = characters.take(column.saturating_sub(1)).map(char::len_utf8).sum();
        self.at_offset(line_start + within_line)
    }

    /// Returns the first place where the first line of `text` is written, or else the whole file.
    pub(crate) fn at_text(&self, text: &str) -> Place {
        let first_line = text.lines().next().unwrap_or_default();
        match self.text.find(first_line) {
            Some(start) => self.at_range(start..start + first_line.len()),
            None => self.at_range(0..0),
        }
    }

    /// Returns the place of `word` within a range of bytes, if it stands there as a whole word.
    pub(crate) fn at_word(&self, scope: Range<usize>, word: &str) -> Option<Place> {
        Some(self.at_range(spans::find_word(&self.text, scope, word)?))
    }

    /// Returns the place of a path of keys and list indexes, such as `["servers", "1", "port"]`.
    ///
    /// If only the start of the path is written, this is the place of that start. If none of it is, this is
    /// the whole file. It may parse the text, so call it only to make a finding.
    pub(crate) fn at_key<K: AsRef<str>>(&self, keys: &[K]) -> Place {
        let found = spans::find_key(self, keys);
        if found.depth == 0 { self.at_range(0..0) } else { self.at_first_line(found.range) }
    }

    /// Returns the place of `item` in the value at `keys`, or else the place of the key.
    ///
    /// The value may be a list, or a text such as `Read, Grep`. This parses the text, so call it only to
    /// make a finding.
    pub(crate) fn at_item<K: AsRef<str>>(&self, keys: &[K], item: &str) -> Place {
        match spans::find_item(self, keys, item) {
            Some(range) => self.at_first_line(range),
            None => self.at_key(keys),
        }
    }

    /// Returns the range of the item that is just `item`, in the list at `keys`. This parses the text too.
    pub(crate) fn range_of_item<K: AsRef<str>>(&self, keys: &[K], item: &str) -> Option<Range<usize>> {
        spans::find_exact_item(self, keys, item)
    }

    /// Returns whether the whole of a key path is written in the text.
    pub(crate) fn has_key<K: AsRef<str>>(&self, keys: &[K]) -> bool {
        self.key_depth(keys) == keys.len()
    }

    /// Returns how many of the keys in a path are written in the text, counting from the first.
    pub(crate) fn key_depth<K: AsRef<str>>(&self, keys: &[K]) -> usize {
        spans::find_key(self, keys).depth
    }

    /// Returns the error for a file that is not valid in `language`. `detail` is the parser's message.
    pub(crate) fn syntax_error(&self, language: &str, place: Place, detail: &str) -> Finding {
        Finding::error(Code::Syntax, format!("`{}` is not valid {language}", self.name))
            .at(place)
            .effect(detail)
            .help("fix the syntax here, then run the command again")
    }
}
