//! What a claim records beside its digest: how the lock lays it out, and how to know it after a formatter.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use crate::base::SharedText;
use crate::base::digest::Digest;
use crate::format::{Format, meaning, outline};

/// Facts that follow from a claimed part. Two claims that differ only in these are equal, because a lock
/// in an earlier format has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ClaimDetails {
    /// For Markdown, the digest of the document that it parses to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) document: Option<Digest>,
    /// For a text that several specs share, its stretches. Their digests join to the claim's.
    #[serde(skip_serializing_if = "ThinVec::is_empty")]
    pub(super) stretches: ThinVec<ClaimedStretch>,
    /// For an item of a list, the spec that it comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) spec: Option<SharedText>,
}

/// One stretch of a claimed text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ClaimedStretch {
    pub name: Option<SharedText>,
    pub digest: Digest,
    pub document: Option<Digest>,
}

impl ClaimDetails {
    /// Works out the details of a generated text.
    pub(super) fn of_text(text: &str, format: Format) -> Self {
        let mut stretches = ThinVec::new();
        // The normal form of these formats is made from their fields, and has no stretches.
        if !matches!(format, Format::Json | Format::Toml | Format::Yaml) {
            for stretch in outline::split(text) {
                stretches.push(ClaimedStretch {
                    name: stretch.name.map(|name| name.trim_end().into()),
                    digest: Digest::xxh3(&*meaning::trim_lines(stretch.text)),
                    document: document_digest(stretch.text, format),
                });
            }
        }
        if stretches.is_empty() {
            return Self { document: document_digest(text, format), ..Self::default() };
        }
        Self::of_stretches(stretches)
    }

    /// Returns the details of a text that has these stretches.
    pub(super) fn of_stretches(stretches: ThinVec<ClaimedStretch>) -> Self {
        let documents: Option<Vec<&Digest>> =
            stretches.iter().map(|stretch| stretch.document.as_ref()).collect();
        let document = documents.map(|digests| outline::join_digests(digests.into_iter()));
        Self { document, stretches, spec: None }
    }

    /// Returns the digest that the stretches join to, if there are any.
    pub(super) fn joined_digest(&self) -> Option<Digest> {
        let digests = self.stretches.iter().map(|stretch| &stretch.digest);
        (!self.stretches.is_empty()).then(|| outline::join_digests(digests))
    }

    /// Returns whether there is nothing to store.
    pub(super) fn is_empty(&self) -> bool {
        self.document.is_none() && self.stretches.is_empty() && self.spec.is_none()
    }

    /// Returns whether both would be stored alike.
    pub(super) fn is_identical(&self, other: &Self) -> bool {
        self.document == other.document && self.stretches == other.stretches && self.spec == other.spec
    }
}

fn document_digest(text: &str, format: Format) -> Option<Digest> {
    (format == Format::Markdown).then(|| meaning::digest_of_document(text))
}

impl PartialEq for ClaimDetails {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ClaimDetails {}

impl PartialOrd for ClaimDetails {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for ClaimDetails {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}
