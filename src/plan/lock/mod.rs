//! Reads and prints `hostmap.lock`. It holds one claim a line, laid out so that git can merge it.

mod disputes;
mod parse;
mod print;

use std::collections::BTreeSet;

pub(super) use self::disputes::Disputes;
pub(super) use self::print::print;
use super::needs::NeededFolder;
use super::{Claim, upgrade};
use crate::base::path::ProjectPath;
use crate::format::Source;
use crate::model::finding::{Fallible, Finding};
use crate::tree::Tree;

const LOCK_FORMAT: u64 = 3;

/// The word in the place of a claim's part, on a line with a further stretch of the text above.
const MORE: &str = "more";
/// The words in a line's last column.
const FOUND: &str = "found";
const TAKEN: &str = "taken";
const IMPORTED: &str = "imported";
const DOCUMENT: &str = "document=";

/// The contents of `hostmap.lock`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LockFile {
    /// The claims, sorted and without duplicates. Both sides of a merge conflict count.
    pub claims: Vec<Claim>,
    pub needs: BTreeSet<NeededFolder>,
    pub disputes: Disputes,
    /// Whether the file has conflict markers, or lines that cannot be read.
    pub is_damaged: bool,
    /// Whether the file is in an earlier format, or one side of a merge conflict is.
    pub has_old_format: bool,
}

/// Returns the path of the lock.
pub(crate) fn lock_path() -> ProjectPath {
    ProjectPath::from_static(".hostmap/hostmap.lock")
}

impl LockFile {
    /// Reads the lock. A missing one counts as empty, and damage is added to `findings`.
    pub(super) fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Fallible<Self> {
        match tree.read(&lock_path())? {
            Some(file) => Self::from_bytes(tree, &file.bytes, findings),
            None => Ok(Self::default()),
        }
    }

    /// Reads the contents of a lock, in any format that is not newer than this program.
    pub(super) fn from_bytes(tree: &Tree, bytes: &[u8], findings: &mut Vec<Finding>) -> Fallible<Self> {
        // Of a file that is not all text, the lines that are still count.
        let text = Source::decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes));
        let mut lock = parse::parse(&text, findings)?;
        if lock.has_old_format {
            lock.claims = upgrade::upgrade_claims(tree, lock.claims).into_iter().collect();
        }
        Ok(lock)
    }
}

/// Returns whether printing the claims that `text` parses to gives an undamaged lock with the same
/// claims. A text that is rejected passes.
#[cfg(any(test, fuzzing))]
pub(crate) fn lock_round_trips(text: &str) -> bool {
    let Ok(lock) = parse::parse(text, &mut Vec::new()) else {
        return true;
    };
    let claims: Vec<&Claim> = lock.claims.iter().collect();
    match parse::parse(&print(&claims, &lock.needs).to_string(), &mut Vec::new()) {
        Ok(reread) => reread.claims == lock.claims && reread.needs == lock.needs && !reread.is_damaged,
        Err(_) => false,
    }
}
