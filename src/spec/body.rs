//! The text of a spec below its frontmatter.

use std::ops::Deref;
use std::sync::Arc;

use crate::format::Source;

/// Shared, since most of a spec's outputs end in it unchanged.
#[derive(Clone, Debug)]
pub struct Body {
    /// It is the end of this text, which is the spec's own file where possible.
    source: Arc<Source>,
    start: usize,
    has_own_syntax: bool,
}

impl Body {
    pub fn new(text: String, file: &Arc<Source>) -> Self {
        let has_own_syntax = memchr::memchr2_iter(b':', b'{', text.as_bytes())
            .any(|at| ["::target", "::end", "{{$"].iter().any(|mark| text[at..].starts_with(mark)));
        match file.text.strip_suffix(&text) {
            Some(above) => Self { source: file.clone(), start: above.len(), has_own_syntax },
            None => Self { source: Source::new("", text).into(), start: 0, has_own_syntax },
        }
    }

    /// False if it has no fence and no `{{$VARIABLE}}`, escaped or not.
    pub fn may_have_own_syntax(&self) -> bool {
        self.has_own_syntax
    }

    pub fn as_str(&self) -> &str {
        &self.source.text[self.start..]
    }
}

impl Deref for Body {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}
