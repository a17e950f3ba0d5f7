//! Where in a project a finding points.

use std::ops::Range;

use internment::ArcIntern;

use crate::base::SharedText;
use crate::base::path::ProjectPath;

/// A file, and the text in it that a finding is about, unless it is about the whole file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub file: SharedText,
    /// The findings of all hosts about one key share this.
    pub span: Option<ArcIntern<Span>>,
}

/// A stretch of text in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    /// The byte offsets in the decoded text, whose line ends are `\n`.
    pub range: Range<usize>,
    /// The line on which the range starts, counted from 1.
    pub line: usize,
    /// The character at which the range starts in that line, counted from 1.
    pub column: usize,
    /// The text of that line, so that a report need not read the file again.
    pub line_text: String,
}

impl Span {
    /// Returns whether the span only marks the top of a file, for a finding about all of it.
    pub(crate) fn is_whole_file(&self) -> bool {
        self.range.end == 0
    }

    /// Returns the text of the range, as far as it lies on its first line.
    pub(crate) fn text_on_line(&self) -> &str {
        let Some((start, _)) = self.line_text.char_indices().nth(self.column.saturating_sub(1)) else {
            return "";
        };
        let rest = &self.line_text[start..];
        rest.get(..self.range.len()).unwrap_or(rest)
    }
}

impl From<&ProjectPath> for Place {
    fn from(path: &ProjectPath) -> Self {
        Self { file: path.as_str().into(), span: None }
    }
}
