//! The text of a spec below its frontmatter.

use std::ops::Deref;
use std::sync::Arc;

/// Shared, since most of a spec's outputs end in it unchanged.
#[derive(Clone, Debug, Default)]
pub struct Body {
    text: Arc<str>,
    has_own_syntax: bool,
}

impl Body {
    /// False if it has no fence and no `{{$VARIABLE}}`, escaped or not.
    pub fn may_have_own_syntax(&self) -> bool {
        self.has_own_syntax
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl From<String> for Body {
    fn from(text: String) -> Self {
        let has_own_syntax = memchr::memchr2_iter(b':', b'{', text.as_bytes())
            .any(|at| ["::target", "::end", "{{$"].iter().any(|mark| text[at..].starts_with(mark)));
        Self { text: text.into(), has_own_syntax }
    }
}

impl Deref for Body {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
