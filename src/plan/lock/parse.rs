//! Parses the text of the lock, in every format.

use super::disputes::MergeSide;
use super::{DOCUMENT, FOUND, IMPORTED, LOCK_FORMAT, LockFile, MORE, TAKEN, lock_path};
use crate::base::SharedText;
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::format::Source;
use crate::model::finding::{Code, Fallible, Finding};
use crate::model::{HostId, HostIds};
use crate::plan::details::{ClaimDetails, ClaimedStretch};
use crate::plan::needs::NeededFolder;
use crate::plan::{Claim, OwnedPart, Provenance, upgrade};

const CONFLICT_START: &str = "<<<<<<<";

const TABS_PER_CLAIM: usize = 4;
/// The most claims to reserve room for. A damaged lock may have far more tabs than claims.
const MAX_RESERVED_CLAIMS: usize = 1 << 16;

/// A line that has a path, hosts, a digest, a part and perhaps notes, with tabs between them.
struct ClaimLine {
    claim: Claim,
    /// Whether the line holds a further stretch of the claim above it.
    is_more: bool,
}

/// The lock so far, and what the lines above say about the next one.
#[derive(Default)]
struct LockParser<'a> {
    lock: LockFile,
    /// The side of the merge conflict that the line is in, if it is in one.
    side: Option<MergeSide>,
    /// The text of the comment that heads the line's paragraph.
    heading: &'a str,
}

/// Parses the text of a lock. This fails only for a format that is newer than this program.
pub(super) fn parse(text: &str, findings: &mut Vec<Finding>) -> Fallible<LockFile> {
    let claim_count = memchr::memchr_iter(b'\t', text.as_bytes()).count() / TABS_PER_CLAIM;
    let mut parser = LockParser::default();
    parser.lock.claims.reserve(claim_count.min(MAX_RESERVED_CLAIMS));
    let mut first_bad_line = None;
    for (index, line) in text.lines().map(str::trim_end).enumerate() {
        if !parser.read_line(line)? {
            first_bad_line.get_or_insert(index + 1);
            parser.lock.is_damaged = true;
        }
    }
    let mut lock = parser.lock;
    for claim in &mut lock.claims {
        if let Some(digest) = claim.details.joined_digest() {
            claim.digest = digest;
            claim.details = ClaimDetails::of_stretches(std::mem::take(&mut claim.details.stretches));
        }
    }
    lock.claims.sort();
    lock.claims.dedup();
    if lock.is_damaged {
        report_damage(&Source::new(lock_path().as_str(), text), first_bad_line, findings);
    }
    Ok(lock)
}

impl<'a> LockParser<'a> {
    /// Takes in one line, and returns whether it could be read.
    fn read_line(&mut self, line: &'a str) -> Fallible<bool> {
        if line.is_empty() {
            self.heading = "";
        } else if let Some(claim_line) = parse_claim(line) {
            return Ok(self.add_claim(claim_line));
        } else if let Some(comment) = line.strip_prefix('#') {
            self.heading = comment.trim_start();
        } else if let Some(format) = parse_format(line) {
            if format > LOCK_FORMAT {
                return Err(upgrade::newer_format_error(&lock_path(), format).into());
            }
            self.lock.has_old_format |= format < LOCK_FORMAT;
        } else if let Some(need) = NeededFolder::parse(line) {
            self.lock.needs.insert(need);
        } else {
            self.lock.is_damaged = true;
            self.side = match line.get(..CONFLICT_START.len()) {
                Some(CONFLICT_START) => Some(MergeSide::Ours),
                Some("=======") => Some(MergeSide::Theirs),
                Some("|||||||" | ">>>>>>>") => None,
                _ => return Ok(false),
            };
        }
        Ok(true)
    }

    /// Adds a claim, or a stretch to the last one. Returns false if a stretch belongs to no claim.
    fn add_claim(&mut self, line: ClaimLine) -> bool {
        let ClaimLine { mut claim, is_more } = line;
        if !is_more {
            if let Some(side) = self.side {
                self.lock.disputes.add_claim(&claim, side);
            }
            if matches!(claim.part, OwnedPart::Item { .. }) {
                claim.details.spec = self.name_in_heading(&claim.path);
            }
            self.lock.claims.push(claim);
            return true;
        }
        if self.side.is_some() {
            self.lock.disputes.add_text(&claim.path);
        }
        let name = self.name_in_heading(&claim.path);
        let Some(whole) = self.lock.claims.last_mut().filter(|whole| whole.path == claim.path) else {
            return false;
        };
        let stretches = &mut whole.details.stretches;
        if stretches.is_empty() {
            let document = whole.details.document.clone();
            stretches.push(ClaimedStretch { name: None, digest: whole.digest.clone(), document });
        }
        stretches.push(ClaimedStretch { name, digest: claim.digest, document: claim.details.document });
        true
    }

    /// Returns the `NAME` of a heading that reads `PATH from NAME` or `PATH at ADDRESS from NAME`.
    fn name_in_heading(&self, path: &ProjectPath) -> Option<SharedText> {
        let (_, name) = self.heading.strip_prefix(path.as_str())?.split_once(" from ")?;
        Some(name.into())
    }
}

/// Reports the first merge conflict in a damaged lock, and the first line that cannot be read.
fn report_damage(source: &Source, first_bad_line: Option<usize>, findings: &mut Vec<Finding>) {
    if let Some(offset) = source.text.find(CONFLICT_START) {
        let note = Finding::note(
            Code::DamagedFile,
            "`hostmap.lock` has a merge conflict, which `hostmap sync` resolves",
        );
        findings.push(note.at(source.at_offset(offset)));
    }
    if let Some(line) = first_bad_line {
        let message = "`hostmap.lock` has lines that cannot be read, or that name a path outside the project";
        let warning = Finding::warning(Code::DamagedFile, message)
            .at(source.at_line(line, 1))
            .effect("hostmap ignores those lines")
            .help("run `hostmap sync` to rewrite the file");
        findings.push(warning);
    }
}

/// Parses a line such as `format 3`.
fn parse_format(line: &str) -> Option<u64> {
    line.strip_prefix("format ")?.parse().ok()
}

fn parse_claim(line: &str) -> Option<ClaimLine> {
    let (path, rest) = line.split_once('\t')?;
    let path = ProjectPath::new(path).ok().filter(|path| !path.is_root())?;
    let mut columns = rest.splitn(4, ['\t']);
    let hosts: HostIds =
        columns.next()?.split([',']).filter(|name| !name.is_empty()).map(HostId::new).collect();
    let digest = Digest::parse(columns.next()?)?;
    let part_name = columns.next()?;
    let part = match part_name {
        "file" | MORE => OwnedPart::File,
        "block" => OwnedPart::Block,
        "container" => OwnedPart::Container,
        json => serde_json::from_str(json).ok()?,
    };
    let mut claim = Claim::new(&path, part, digest, &hosts);
    for note in columns.next().unwrap_or_default().split_terminator(' ') {
        match note {
            FOUND => claim.provenance = Provenance::Found,
            TAKEN => claim.provenance = Provenance::Taken,
            IMPORTED => claim.is_taken_over = true,
            _ => claim.details.document = Some(Digest::parse(note.strip_prefix(DOCUMENT)?)?),
        }
    }
    Some(ClaimLine { claim, is_more: part_name == MORE })
}
