//! The text of a generated file.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::format::meaning;
use crate::spec::SpecBody;

/// A text and a body are compared in steps of so many bytes. A shorter stretch is not worth sharing.
const STEP_BYTES: usize = 32;

/// The text of a generated file. It is cheap to clone.
///
/// Most of such a text comes from the bodies of specs. A spec reaches many hosts, so the text refers to those
/// stretches instead of holding a copy.
#[derive(Clone, Debug)]
pub(crate) struct GeneratedText(Arc<TextBuilder>);

/// A generated text while it is being put together.
#[derive(Debug, Default)]
pub(super) struct TextBuilder {
    /// The text without its excerpts.
    own: String,
    excerpts: SmallVec<[Excerpt; 1]>,
    /// The result of [`GeneratedText::digest`], if it was known without parsing the text.
    known_digest: Option<Digest>,
}

/// A stretch of a spec's body that a text has unchanged.
#[derive(Clone, Debug)]
struct Excerpt {
    /// The offset in the text's own part at which it stands.
    position: usize,
    body: SpecBody,
    range: Range<usize>,
}

impl TextBuilder {
    /// Appends a text that no spec has.
    pub(super) fn push_str(&mut self, text: &str) {
        self.own.push_str(text);
    }

    /// Appends another generated text.
    pub(super) fn push_text(&mut self, text: &GeneratedText) {
        for excerpt in &text.0.excerpts {
            self.excerpts.push(Excerpt { position: self.own.len() + excerpt.position, ..excerpt.clone() });
        }
        self.own.push_str(&text.0.own);
    }

    /// Appends `text`, and shares the stretches that it has in common with a `range` of `body`.
    fn push_sharing(&mut self, text: &str, body: &SpecBody, range: Range<usize>) {
        let Some((start, found)) = find_middle_stretch(text, &body[range.clone()]) else {
            return self.push_str(text);
        };
        let found = range.start + found.start..range.start + found.end;
        // What is left on either side is about half of the range at most, so this does not nest deeply.
        self.push_sharing(&text[..start], body, range.start..found.start);
        self.excerpts.push(Excerpt { position: self.own.len(), body: body.clone(), range: found.clone() });
        self.push_sharing(&text[start + found.len()..], body, found.end..range.end);
    }

    /// Returns the finished text. Its own part is copied, since shrinking may not give the spare room back.
    pub(super) fn finish(self) -> GeneratedText {
        GeneratedText(Arc::new(Self { own: self.own.as_str().to_owned(), ..self }))
    }
}

/// Finds the stretch around the middle of `original` that `text` has too. Returns its offset in `text`, and its
/// range in `original`.
fn find_middle_stretch(text: &str, original: &str) -> Option<(usize, Range<usize>)> {
    let middle = original.len() / 2;
    let (original_before, original_after) = original.as_bytes().split_at(middle);
    let offset = memchr::memmem::find(text.as_bytes(), original_after.get(..STEP_BYTES)?)?;
    let (text_before, text_after) = text.as_bytes().split_at(offset);

    let bytes_before = if text_before.ends_with(original_before) {
        original_before.len()
    } else {
        equal_bytes(text_before.rchunks_exact(STEP_BYTES), original_before.rchunks_exact(STEP_BYTES))
    };
    let bytes_after = if text_after.starts_with(original_after) {
        original_after.len()
    } else {
        equal_bytes(text_after.chunks_exact(STEP_BYTES), original_after.chunks_exact(STEP_BYTES))
    };
    let start = original.ceil_char_boundary(middle - bytes_before);
    let end = original.floor_char_boundary(middle + bytes_after);
    Some((offset + start - middle, start..end))
}

/// Returns how many bytes two texts have in the steps before the first that differs.
fn equal_bytes<'a>(
    steps: impl Iterator<Item = &'a [u8]>,
    other_steps: impl Iterator<Item = &'a [u8]>,
) -> usize {
    STEP_BYTES * steps.zip(other_steps).take_while(|(a, b)| a == b).count()
}

impl GeneratedText {
    /// Stores `text`, and shares with `body` what the two have in common.
    pub(crate) fn new(text: &str, body: Option<&SpecBody>, known_digest: Option<Digest>) -> Self {
        let mut builder = TextBuilder { known_digest, ..TextBuilder::default() };
        match body {
            Some(body) => builder.push_sharing(text, body, 0..body.len()),
            None => builder.push_str(text),
        }
        builder.finish()
    }

    /// Returns the strings that make up the text when they are joined. Some may be empty.
    pub(super) fn parts(&self) -> impl Iterator<Item = &str> {
        let TextBuilder { own, excerpts, .. } = &*self.0;
        let mut start = 0;
        let up_to_last_excerpt = excerpts.iter().flat_map(move |excerpt| {
            let before = &own[start..excerpt.position];
            start = excerpt.position;
            [before, &excerpt.body[excerpt.range.clone()]]
        });
        up_to_last_excerpt.chain([&own[excerpts.last().map_or(0, |excerpt| excerpt.position)..]])
    }

    /// Returns the text as one string, which is a copy if it shares anything.
    pub(crate) fn to_text(&self) -> Cow<'_, str> {
        if self.0.excerpts.is_empty() {
            return Cow::Borrowed(&self.0.own);
        }
        let mut text = String::with_capacity(self.parts().map(str::len).sum());
        text.extend(self.parts());
        text.into()
    }

    /// Returns whether `bytes` are exactly this text.
    pub(crate) fn equals_bytes(&self, bytes: &[u8]) -> bool {
        let mut rest = bytes;
        for part in self.parts() {
            let Some(after_part) = rest.strip_prefix(part.as_bytes()) else { return false };
            rest = after_part;
        }
        rest.is_empty()
    }

    /// Returns whether `bytes`, as the file at `path`, differ from this text in nothing but layout.
    pub(crate) fn has_same_meaning(&self, path: &ProjectPath, bytes: &[u8]) -> bool {
        self.equals_bytes(bytes) || meaning::is_same(path, self.to_text().as_bytes(), bytes)
    }

    /// Returns the digest of what the text means as the file at `path`, whatever its layout.
    pub(crate) fn digest(&self, path: &ProjectPath) -> Digest {
        match &self.0.known_digest {
            Some(digest) => digest.clone(),
            None => meaning::digest(path, self.to_text().as_bytes()),
        }
    }
}

/// The different texts that one spec has given so far. Many hosts get the very same.
#[derive(Default)]
pub(super) struct KnownTexts(HashMap<Digest, GeneratedText>);

impl KnownTexts {
    /// Replaces `text` with an equal one that is known already, or else makes it known.
    pub(super) fn share(&mut self, text: &mut GeneratedText) {
        let known = self.0.entry(Digest::xxh3(&text.0.own)).or_insert_with(|| text.clone());
        if !Arc::ptr_eq(&known.0, &text.0) && known.0.known_digest == text.0.known_digest && known == text {
            text.clone_from(known);
        }
    }
}

impl PartialEq for GeneratedText {
    fn eq(&self, other: &Self) -> bool {
        self.equals_bytes(other.to_text().as_bytes())
    }
}

impl fmt::Display for GeneratedText {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for part in self.parts() {
            f.write_str(part)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::format::Source;

    fn body_of(text: &str) -> SpecBody {
        SpecBody::new(text.to_owned(), &Source::new("", text).into())
    }

    #[test]
    fn a_text_holds_little_more_than_what_differs_from_the_body() {
        let lines: String = (0..200).map(|number| format!("- Line {number} has an é.\n")).collect();
        let body = format!("# Title\n{lines}Use $ARGUMENTS.\n");
        let edited = format!("---\nname: a\n---\n##{}", body.replace("$ARGUMENTS", "{{args}}"));
        for text in [edited.replace("Line 20 ", "Row 20 "), edited] {
            let generated = GeneratedText::new(&text, Some(&body_of(&body)), None);
            assert_eq!(generated.to_text(), text);
            assert!(generated.0.own.len() < 200, "{}", generated.0.own);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn sharing_never_changes_a_text(parts in prop::collection::vec(("[aéè€😀\n]{0,90}", "[aéê]{0,2}"), 0..6)) {
            let body: String = parts.iter().map(|(kept, _)| kept.as_str()).collect();
            let text: String = parts.iter().map(|(kept, added)| format!("{added}{kept}")).collect();
            for (text, body) in [(&text, &body), (&body, &text)] {
                let generated = GeneratedText::new(text, Some(&body_of(body)), None);
                prop_assert!(generated.equals_bytes(text.as_bytes()));

                let mut twice = TextBuilder::default();
                twice.push_text(&generated);
                twice.push_str("é");
                twice.push_text(&generated);
                prop_assert_eq!(twice.finish().to_string(), format!("{text}é{text}"));
            }
        }
    }
}
