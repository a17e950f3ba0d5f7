//! Reads and prints `state.json`: all that this checkout wrote, and what it remembers between runs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::needs::NeededFolder;
use super::{Claim, upgrade};
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::value::Value;
use crate::model::finding::{Code, Fallible, Finding};
use crate::tree::Tree;

/// The folder that holds the state, the backups and the write lock. Git ignores it.
pub(crate) const STATE_FOLDER: &str = ".hostmap/.state";
pub(super) const STATE_FILE: &str = ".hostmap/.state/state.json";
const STATE_FORMAT: u64 = 3;

/// The contents of `state.json`. `docs/maintainers/lock-and-state.md` lists its keys under their stored names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct State {
    /// The version of the file's format, or 0 if the file is missing or damaged.
    pub(super) format: u64,
    /// The claims as they were read. The ledger moves them out, and passes them to [`Self::print`].
    #[serde(skip_serializing)]
    pub(super) claims: Vec<Claim>,
    /// The digests of the user's own list items in each shared file, as last seen.
    #[serde(rename = "neighbours")]
    pub(super) user_items: BTreeMap<ProjectPath, BTreeSet<Digest>>,
    /// The digests of the warnings that sync has shown to the user in full.
    #[serde(rename = "told")]
    pub shown_warnings: BTreeSet<Digest>,
    /// The paths whose contents this checkout imported or found in place, rather than wrote. Git moves
    /// such a file together with the lock, and on another branch the same contents may be someone's own.
    #[serde(rename = "found")]
    pub(super) found_paths: BTreeSet<ProjectPath>,
    /// The claims on those paths that went into the lock. They lapse once the lock drops them.
    #[serde(rename = "locked")]
    pub(super) claims_tied_to_lock: BTreeSet<Claim>,
    /// The specs that import has written since the last sync.
    pub(super) imported: BTreeMap<ProjectPath, ImportedSpec>,
    /// The values in each shared file that `revert` takes from a backup.
    pub displaced: BTreeMap<ProjectPath, Vec<DisplacedValue>>,
    /// The files that an import is creating. If it is killed, the next import removes them first.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unfinished: BTreeMap<ProjectPath, Digest>,
    /// The runs whose backup of a path is only a precaution, and nothing that `revert` should put back.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) precautions: BTreeMap<ProjectPath, BTreeSet<u32>>,
    /// The folders that the local specs rely on.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) needs: BTreeSet<NeededFolder>,
    /// The branch of the last sync, if something that was there before hostmap is not in the lock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) branch: Option<String>,
}

/// A value of the user's, in a shared file, that one of ours has replaced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DisplacedValue {
    #[serde(rename = "at")]
    pub address: Vec<String>,
    /// The number of the run that replaced it. The file's first backup from that run on holds the value.
    pub run: u32,
    /// If the value is a list, the claims on the items in it that hostmap had added by then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub generated: Vec<Claim>,
}

/// A spec that import has written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ImportedSpec {
    /// The digest of the bytes that import wrote.
    pub digest: Digest,
    /// Whether import created the spec, rather than changed it.
    pub is_new: bool,
}

/// A state together with its claims, as it is written.
#[derive(Serialize)]
struct StateWithClaims<'a> {
    #[serde(flatten)]
    state: &'a State,
    claims: &'a [&'a Claim],
}

impl State {
    /// Reads the state. A missing or damaged one counts as empty, and damage is added to `findings`.
    pub(super) fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Fallible<Self> {
        let path = ProjectPath::from_static(STATE_FILE);
        let Some(file) = tree.read(&path)? else {
            return Ok(Self::default());
        };
        let parsed = serde_json::from_slice::<Self>(&file.bytes);
        let format = match &parsed {
            Ok(state) => state.format,
            // A newer format need not fit our types, and must not be taken for damage.
            Err(_) => parse_format(&file.bytes).unwrap_or_default(),
        };
        if format > STATE_FORMAT {
            return Err(upgrade::newer_format_error(&path, format).into());
        }
        let Ok(mut state) = parsed else {
            let warning = Finding::warning(Code::DamagedFile, format!("`{path}` is damaged"))
                .at(&path)
                .effect("hostmap recognises only the outputs that `hostmap.lock` lists")
                .help("run `hostmap sync` to rewrite the file");
            findings.push(warning);
            return Ok(Self::default());
        };
        if state.has_old_format() {
            state.claims = state.upgraded(tree, state.claims.iter().cloned());
            let tied_to_lock = state.upgraded(tree, state.claims_tied_to_lock.iter().cloned());
            state.claims_tied_to_lock = tied_to_lock.into_iter().collect();
        }
        Ok(state)
    }

    /// Converts some of this state's claims from an earlier format.
    fn upgraded(&self, tree: &Tree, claims: impl Iterator<Item = Claim>) -> Vec<Claim> {
        let mut claims: Vec<Claim> = upgrade::upgrade_claims(tree, claims).into_iter().collect();
        upgrade::mark_taken(tree, self, &mut claims);
        claims
    }

    /// Returns whether the file is in an earlier format. A missing or damaged file counts as that too.
    pub(super) fn has_old_format(&self) -> bool {
        self.format < STATE_FORMAT
    }

    /// Returns the same state, marked as being in the format that [`Self::print`] gives.
    pub(super) fn in_current_format(self) -> Self {
        Self { format: STATE_FORMAT, ..self }
    }

    /// Prints the file that holds this state and `claims`.
    pub(super) fn print(&self, claims: &[&Claim], out: &mut impl Write) -> io::Result<()> {
        Ok(serde_json::to_writer(out, &StateWithClaims { state: self, claims })?)
    }
}

/// Returns the `format` of a state file, whatever else the file holds.
fn parse_format(bytes: &[u8]) -> Option<u64> {
    let json: Value = serde_json::from_slice(bytes).ok()?;
    json.get("format")?.as_u64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stored_name_is_read_and_written_back() {
        let stored = concat!(
            r#"{"format":3,"neighbours":{"a.json":["DIGEST"]},"told":["DIGEST"],"found":["a.json"],"#,
            r#""locked":[{"path":"a.md","share":"file","digest":"DIGEST","hosts":["x"]}],"#,
            r#""imported":{"b.md":{"digest":"DIGEST","is_new":true}},"#,
            r#""displaced":{"a.json":[{"at":["k"],"run":1}]},"unfinished":{"c.md":"DIGEST"},"#,
            r#""precautions":{"a.md":[2]},"needs":[{"scope":"a"}],"branch":"b","claims":["#,
            r#"{"path":"b.md","share":"file","digest":"DIGEST","hosts":[],"provenance":"found","details":"#,
            r#"{"document":"DIGEST","stretches":[{"name":"n","digest":"DIGEST","document":null}],"spec":"s"}},"#,
            r#"{"path":"a.md","share":"block","digest":"DIGEST","hosts":[],"taken":true},"#,
            r#"{"path":"a.json","share":{"scaffold":{"at":["v"],"json":"1"}},"digest":"DIGEST","hosts":[]},"#,
            r#"{"path":"a.json","share":{"key":{"at":["k"],"keys":[["u"]]}},"digest":"DIGEST","hosts":[]},"#,
            r#"{"path":"a.json","share":{"item":{"at":["l"],"items":"h"}},"digest":"DIGEST","hosts":[]}]}"#,
        )
        .replace("DIGEST", &Digest::of("a").to_string());
        let mut state: State = serde_json::from_str(&stored).unwrap();
        let claims = std::mem::take(&mut state.claims);
        let claims: Vec<&Claim> = claims.iter().collect();
        let mut printed = Vec::new();
        state.in_current_format().print(&claims, &mut printed).unwrap();
        assert_eq!(String::from_utf8(printed).unwrap(), stored);
    }
}
