//! Claims: the proof that hostmap wrote something, as the lock and the state store it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use super::details::ClaimDetails;
use super::{are_claimed_keys_unchanged, split_into_units};
use crate::base::SharedText;
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Value};
use crate::format::{Format, Source, block, meaning};
use crate::model::{HostId, HostIds};
use crate::tree::FileContents;

/// A record that hostmap owns one part of a file for as long as that part has a certain digest.
///
/// Claims sort by path first, which the ledger relies on to look them up. A check holds two for each output, so what
/// only some of them need takes the room of one pointer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub path: ProjectPath,
    /// The part of the file that is claimed.
    #[serde(rename = "share")]
    pub part: OwnedPart,
    /// The digest of that part.
    pub digest: Digest,
    /// The hosts that the part is written for.
    pub hosts: HostIds,
    /// Whether import has taken the part over, and no sync has run since. If so, that sync backs it up.
    #[serde(rename = "taken", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_taken_over: bool,
    #[serde(default, skip_serializing_if = "Provenance::is_written")]
    pub provenance: Provenance,
    #[serde(default, skip_serializing_if = "ClaimDetails::is_empty")]
    pub details: ClaimDetails,
}

/// How a part came to be hostmap's. It lasts through every later change of the part's spec.
///
/// A variant that is more protected compares as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Provenance {
    /// hostmap created it.
    #[default]
    Written,
    /// It was there before, and import or `--force` handed it to hostmap. It goes with its spec, with a backup.
    Taken,
    /// It was there before, and happened to equal what a spec gives. It outlasts its spec.
    Found,
}

impl Provenance {
    /// Returns whether nothing was there before hostmap.
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    pub(super) fn is_written(&self) -> bool {
        *self == Self::Written
    }
}

impl Claim {
    /// Returns a claim on something that hostmap has written.
    pub(super) fn new(path: &ProjectPath, part: OwnedPart, digest: Digest, hosts: &[HostId]) -> Self {
        Self {
            path: path.clone(),
            part,
            digest,
            hosts: hosts.into(),
            is_taken_over: false,
            provenance: Provenance::Written,
            details: ClaimDetails::default(),
        }
    }

    /// Returns the claim with which import takes a part over from its author.
    pub(crate) fn taking_over(path: &ProjectPath, part: OwnedPart, digest: Digest, hosts: &[HostId]) -> Self {
        Self::new(path, part, digest, hosts).taken_over()
    }

    /// Returns this claim as one with which import takes the part over.
    pub(crate) fn taken_over(self) -> Self {
        Self { is_taken_over: true, provenance: Provenance::Taken, ..self }
    }

    /// Returns an equal claim that takes less room.
    pub(super) fn without_details(&self) -> Self {
        Self { details: ClaimDetails::default(), ..self.clone() }
    }

    /// Returns whether this claim is on an entry that is unchanged in `present`, the value at its address.
    pub(super) fn is_unedited_in(&self, present: &Value) -> bool {
        match &self.part {
            OwnedPart::Item { items, .. } => {
                unit_digests(present, items.as_deref()).any(|digest| digest == self.digest)
            }
            OwnedPart::Key { .. } => are_claimed_keys_unchanged(self, present),
            OwnedPart::Scaffold { .. } => Digest::of_value(present) == self.digest,
            OwnedPart::File | OwnedPart::Block | OwnedPart::Container => false,
        }
    }

    /// Returns whether `value`, which was at this claim's address, held the entry in any version.
    pub(super) fn is_part_of(&self, value: &Value) -> bool {
        !matches!(self.part, OwnedPart::Item { .. }) || self.is_unedited_in(value)
    }

    /// Returns whether this claim is on a whole file, and `file` still has the claimed contents.
    pub(super) fn matches_file(&self, file: &FileContents) -> bool {
        if self.part != OwnedPart::File {
            return false;
        }
        // A copied file is claimed by its bytes, and a generated text by its meaning.
        file.digests().contains(&self.digest)
            || (!file.is_streamed() && self.digest == meaning::digest(&self.path, &file.bytes))
    }
}

/// Returns those of `claims` that a file with these contents bears out, whichever path they are on.
pub(super) fn holding_in<'a>(
    path: &ProjectPath,
    file: &FileContents,
    claims: impl IntoIterator<Item = &'a Claim>,
) -> Vec<&'a Claim> {
    let source = Source::decode(path, &file.bytes).ok();
    let digests = LazyCell::new(|| [file.digest(), file.unix_digest(), meaning::digest(path, &file.bytes)]);
    let block = LazyCell::new(|| Some(meaning::digest_of_prose(block::split(source.as_ref()?).ok()?.block?)));
    let document = LazyCell::new(|| Format::from_path(path).parse(source.as_ref()?).ok());
    let mut lists = BTreeMap::new();
    let holding = claims.into_iter().filter(|claim| match &claim.part {
        OwnedPart::File => digests.contains(&claim.digest),
        OwnedPart::Block => block.as_ref() == Some(&claim.digest),
        OwnedPart::Container => true,
        OwnedPart::Item { at, items } => {
            let list = document.as_ref().and_then(|document| value::get(document, at));
            let digests: &HashSet<Digest> = lists
                .entry(&claim.part)
                .or_insert_with(|| unit_digests(list.unwrap_or(&Value::Null), items.as_deref()).collect());
            digests.contains(&claim.digest)
        }
        OwnedPart::Key { at, .. } | OwnedPart::Scaffold { at, .. } => {
            let present = document.as_ref().and_then(|document| value::get(document, at));
            present.is_some_and(|present| claim.is_unedited_in(present))
        }
    });
    holding.collect()
}

/// Returns the digest of each unit of a list.
fn unit_digests(list: &Value, items_key: Option<&str>) -> impl Iterator<Item = Digest> {
    let units = value::items(list).iter().flat_map(move |element| split_into_units(0, element, items_key));
    units.map(|unit| unit.digest)
}

/// Returns whether one of a path's `claims` is on a whole file with these contents.
pub(crate) fn is_claimed_file(claims: &[Claim], bytes: &[u8]) -> bool {
    // The part is tested first, so that the bytes are not copied for a claim that cannot match.
    claims.iter().any(|claim| {
        claim.part == OwnedPart::File && claim.matches_file(&FileContents::from_bytes(bytes.to_vec()))
    })
}

/// The part of a file that a claim covers. The lock and the state store these names.
///
/// An address, `at`, is the list of keys that leads to a value in a structured file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OwnedPart {
    /// The whole file.
    File,
    /// The lines between hostmap's two marker comments.
    Block,
    /// A shared file that was there before hostmap, with nothing in it. It stays when it is empty again.
    Container,
    /// A key that the host requires in every such file, such as a version number.
    Scaffold {
        at: ThinVec<String>,
        /// The key's value, as JSON.
        json: SharedText,
    },
    /// Some keys of the value at an address.
    Key {
        at: ThinVec<String>,
        /// The path of each claimed key, starting from the value at the address.
        keys: ThinVec<Vec<String>>,
    },
    /// One item of the list at an address.
    Item {
        at: ThinVec<String>,
        /// If the list holds groups, the key of the list inside each group. The claim is then on an
        /// item of that inner list.
        #[serde(skip_serializing_if = "Option::is_none")]
        items: Option<SharedText>,
    },
}

impl OwnedPart {
    /// Returns the address of this part in a structured file, or `None` if it is no entry.
    pub(crate) fn address(&self) -> Option<&[String]> {
        match self {
            Self::Scaffold { at, .. } | Self::Key { at, .. } | Self::Item { at, .. } => Some(at),
            Self::File | Self::Block | Self::Container => None,
        }
    }
}
