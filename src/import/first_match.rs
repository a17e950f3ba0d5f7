//! Reads a list of permission rules in which the first match wins. Its order is meaning, so it is read whole.

use super::draft::{Draft, x_key};
use super::find::Hit;
use super::settings::Spot;
use super::{Importer, claim};
use crate::path::ProjectPath;
use crate::plan::{self, Claim, Share};
use crate::secret;
use crate::spec::Kind;
use crate::translate::back::Reader;
use crate::translate::{self, Content, Entry, Gate};
use crate::value::{self, Map, Value};

/// The portable rules by effect, if each item is one. Whether they give the list back is still to be seen.
fn portable_rules(reader: Reader, list: &Value) -> Option<Map> {
    let words = reader.host.table.words.get(reader.route.permissions.as_ref()?)?;
    let mut rules = Map::new();
    for item in list.as_array()? {
        let parts = reader.permission(item.as_object()?)?;
        let part = |name: &str| parts.get(name).and_then(value::text);
        let whole =
            || Some(part("tool")? + &part("pattern").map(|text| format!("({text})")).unwrap_or_default());
        let native = part("rule").or_else(whole)?;
        let listed =
            rules.entry(part("effect")?).or_insert_with(|| Value::Array(Vec::new())).as_array_mut()?;
        // One portable rule may stand for several items.
        if !listed.iter().filter_map(|rule| words.native(rule.as_str()?)).flatten().any(|form| form == native)
        {
            let narrowest = |rule: &String| words.native(rule).map(|forms| forms.len());
            listed.push(words.portable(&native).into_iter().min_by_key(narrowest)?.into());
        }
    }
    Some(rules)
}

impl Importer<'_> {
    /// The entries that a draft alone would give a file.
    pub fn entries_of(&self, draft: &Draft, path: &ProjectPath) -> Vec<Entry> {
        let Ok(spec) = draft.spec(self.project) else { return Vec::new() };
        let artifacts =
            translate::translate(self.project, &[&spec], &Gate::new(self.project, true), &mut Vec::new());
        match artifacts.into_iter().find(|artifact| artifact.path == *path).map(|artifact| artifact.content) {
            Some(Content::Entries { entries, .. }) => entries,
            _ => Vec::new(),
        }
    }

    /// As portable rules where those give the very same list, and otherwise under `x-<host>`.
    pub fn read_first_match(
        &mut self,
        draft: &mut Draft,
        reader: Reader,
        hit: &Hit,
        (keys, _, list): &Spot,
        planned: &[Entry],
        unread: &mut Map,
    ) -> Option<Claim> {
        let (share, digest) = plan::key_claim(keys, list);
        let claim = claim(reader.host, &hit.real, share, digest);
        value::remove(unread, keys)?;
        if self.is_ours(&claim, list, keys, planned) {
            return None;
        }
        let is_here = |claim: &Claim| matches!(&claim.share, Share::Key { at, .. } if at == keys);
        let obstacle = match () {
            () if self.ledger.claims(&hit.real).iter().any(is_here) => {
                Some("its edit cannot be read back; change the spec, then sync with `--force`")
            }
            () => secret::is_in(&list.to_string()).then_some("it holds what looks like a credential"),
        };
        if let Some(why) = obstacle {
            self.leave(format!("{} ({})", hit.path, keys.join(".")), why);
            return None;
        }
        let comes_back = |rules: &Map| {
            let mut trial = Draft::new(Kind::Settings, draft.path.clone());
            trial.keys.insert("permissions".to_owned(), rules.clone().into());
            let entries = self.entries_of(&trial, &hit.real);
            entries.iter().any(|entry| entry.keys == *keys && value::same(&entry.value, list))
        };
        let is_first = !draft.keys.contains_key("permissions");
        match portable_rules(reader, list).filter(|rules| is_first && comes_back(rules)) {
            Some(rules) => drop(draft.keys.insert("permissions".to_owned(), rules.into())),
            None => {
                let at = [&[x_key(&reader.host.id)], keys.as_slice()].concat();
                value::set(&mut draft.keys, &at, (*list).clone());
            }
        }
        Some(claim)
    }
}
