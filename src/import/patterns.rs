//! Reads a list of path patterns in a structured file into an ignore spec.

use super::draft::Draft;
use super::find::Hit;
use super::settings::Spot;
use super::{Importer, claim};
use crate::plan::{self, Share};
use crate::spec::Kind;
use crate::translate::Entry;
use crate::translate::back::Reader;
use crate::value::{self, Map};

const CLOSER: &str = "```\n";

impl Importer<'_> {
    /// Takes the patterns that sync would give back, and takes the lists out of `unread`.
    pub fn read_patterns(
        &mut self,
        reader: Reader,
        hit: &Hit,
        spots: &[Spot],
        planned: &[Entry],
        unread: &mut Map,
    ) {
        let Some(path) = self.project.config.spec_path(Kind::Ignore, reader.host.id.as_str()) else { return };
        let blank = Draft::new(Kind::Ignore, path.clone());
        for (keys, _, list) in spots {
            value::remove(unread, keys);
            for (item, unit) in
                value::items(list).iter().filter_map(|item| Some((item, plan::units(0, item, None).pop()?)))
            {
                let claim =
                    claim(reader.host, &hit.real, Share::Item { at: keys.clone(), items: None }, unit.digest);
                if self.is_ours(&claim, item, keys, planned) {
                    continue;
                }
                let comes_back = |line: &String| {
                    let mut trial = blank.clone();
                    trial.body.clone_from(line);
                    self.entries_of(&trial, &hit.real)
                        .iter()
                        .any(|entry| entry.keys == *keys && entry.value == *item)
                };
                // The host's patterns start at the root, and a bare name in gitignore syntax does not.
                let pattern = item.as_str().unwrap_or_default();
                let Some(line) =
                    [format!("{pattern}\n"), format!("/{pattern}\n")].into_iter().find(comes_back)
                else {
                    self.leave(
                        format!("{} ({})", hit.path, keys.join(".")),
                        "specs have no form for some of it, so that stays yours",
                    );
                    continue;
                };
                let earlier = self.spec_at(&path).map(Draft::of);
                let draft = self
                    .outcome
                    .drafts
                    .entry(path.clone())
                    .or_insert_with(|| earlier.unwrap_or(blank.clone()));
                draft.body = match draft.body.strip_suffix(CLOSER) {
                    Some(open) => format!("{open}{line}{CLOSER}"),
                    None if draft.body.is_empty() || draft.body.contains("```") => {
                        format!("{}```gitignore\n{line}{CLOSER}", draft.body)
                    }
                    None => format!("{}\n{line}", draft.body.trim_end()),
                };
                draft.origin.get_or_insert((hit.path.clone(), Vec::new()));
                self.outcome.claims.push(claim);
            }
        }
    }
}
