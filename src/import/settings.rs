//! Reads permission rules, the model and the effort into one settings spec for each host.

use super::draft::Draft;
use super::find::Hit;
use super::{Importer, claim};
use crate::finding::{Code, Finding, Level};
use crate::pattern::Bindings;
use crate::plan::{self, Claim, Share};
use crate::portable::PORTABLE;
use crate::secret;
use crate::spec::{self, Kind, split_tool};
use crate::table::Fit;
use crate::translate::back::Reader;
use crate::translate::{self, Effect, Entry, Gate, normal_form};
use crate::value::{self, Map, Value};

/// A value at an address, with the placeholders of that address.
pub type Spot<'v> = (Vec<String>, Bindings, &'v Value);

/// A native permission rule.
struct Rule<'s> {
    keys: &'s [String],
    effect: Effect,
    text: String,
    value: &'s Value,
    is_item: bool,
}

fn rules<'s>(reader: Reader, (keys, bound, value): &'s Spot) -> Vec<Rule<'s>> {
    let only = reader.route.effects.as_deref().and_then(<[String]>::first);
    let words = reader.route.permissions.as_ref().and_then(|list| reader.host.table.words.get(list));
    let has_patterns =
        |tool: &String| words.is_some_and(|words| !words.portable(&format!("{tool}(*)")).is_empty());
    let rule = |item: &'s Value| {
        let (effect, text) = match (bound.get("tool"), bound.get("pattern")) {
            (Some(tool), Some(pattern)) => (item.as_str()?, format!("{tool}({pattern})")),
            // An effect alone is short for that effect on every pattern.
            (Some(tool), None) if has_patterns(tool) => (item.as_str()?, format!("{tool}(*)")),
            (Some(tool), None) => (item.as_str()?, tool.clone()),
            (None, _) => (bound.get("effect").or(only)?.as_str(), item.as_str()?.to_owned()),
        };
        Some(Rule { keys, effect: effect.parse().ok()?, text, value: item, is_item: value.is_array() })
    };
    value::items(value).iter().filter_map(rule).collect()
}

impl<'a> Importer<'a> {
    /// Takes what it reads out of `unread`.
    pub fn read_settings(
        &mut self,
        reader: Reader<'a>,
        hit: &Hit,
        spots: &[Spot],
        planned: &[Entry],
        unread: &mut Map,
    ) {
        let Some(path) = self.project.config.spec_path(Kind::Settings, reader.host.id.as_str()) else {
            return;
        };
        let earlier = self.outcome.drafts.get(&path).cloned().or_else(|| self.spec_at(&path).map(Draft::of));
        let mut draft = earlier.unwrap_or_else(|| Draft::new(Kind::Settings, path));
        let claims = match reader.route.permissions {
            Some(_) if reader.route.shape.entry().is_some_and(|entry| entry.first_match) => spots
                .iter()
                .filter_map(|spot| self.read_first_match(&mut draft, reader, hit, spot, planned, unread))
                .collect(),
            Some(_) => self.read_rules(&mut draft, reader, hit, spots, planned, unread),
            None => spots
                .iter()
                .filter_map(|spot| self.read_value(&mut draft, reader, hit, spot, planned, unread))
                .collect(),
        };
        if reader.route.permissions.is_some() {
            self.report_removed_rules(reader, hit, spots, planned);
        }
        if claims.is_empty() {
            return;
        }
        self.limit_if_refused(&mut draft, reader);
        self.outcome.claims.extend(claims);
        if !draft.keys.is_empty() {
            draft.origin.get_or_insert((hit.path.clone(), Vec::new()));
            self.outcome.drafts.insert(draft.path.clone(), draft);
        }
    }

    /// Taking a rule out of a spec changes every host's access, so that is left to the user.
    fn report_removed_rules(&mut self, reader: Reader, hit: &Hit, spots: &[Spot], planned: &[Entry]) {
        let was_written = |entry: &Entry| {
            let digest = if entry.list.is_some() {
                plan::units(0, &entry.value, None).pop().map(|unit| unit.digest)
            } else {
                Some(plan::key_claim(&entry.keys, &entry.value).1)
            };
            let is_there = |at: &Vec<String>| *at == entry.keys;
            self.ledger.claims(&hit.real).iter().any(|claim| {
                Some(&claim.digest) == digest.as_ref()
                    && matches!(&claim.share, Share::Item { at, .. } | Share::Key { at, .. } if is_there(at))
            })
        };
        let is_present = |entry: &Entry| {
            spots
                .iter()
                .any(|(keys, _, value)| *keys == entry.keys && value::items(value).contains(&entry.value))
        };
        let rules = planned.iter().filter(|entry| {
            entry.layer.is_some_and(|layer| layer.effect.is_some() && !layer.is_first_match)
                && was_written(entry)
                && !is_present(entry)
        });
        let findings: Vec<Finding> = rules
            .filter_map(|entry| {
                let rule =
                    if entry.list.is_some() { value::text(&entry.value)? } else { entry.keys.join(".") };
                let finding = Finding::warning(
                    Code::NotImported,
                    format!("the rule `{rule}` was changed or removed in `{}`", hit.path),
                );
                Some(
                    finding
                        .host(&reader.host.id)
                        .at(entry.spec.as_ref()?)
                        .effect("the next sync puts it back")
                        .help("remove it from this spec too"),
                )
            })
            .collect();
        self.outcome.findings.extend(findings);
    }

    pub fn is_ours(&self, claim: &Claim, value: &Value, keys: &[String], planned: &[Entry]) -> bool {
        planned.iter().any(|entry| entry.keys == keys && entry.value == *value)
            || self
                .ledger
                .claims(&claim.path)
                .iter()
                .any(|earlier| (&earlier.share, &earlier.digest) == (&claim.share, &claim.digest))
    }

    fn read_rules(
        &self,
        draft: &mut Draft,
        reader: Reader,
        hit: &Hit,
        spots: &[Spot],
        planned: &[Entry],
        unread: &mut Map,
    ) -> Vec<Claim> {
        let Some(words) =
            reader.route.permissions.as_ref().and_then(|list| reader.host.table.words.get(list))
        else {
            return Vec::new();
        };
        let all: Vec<Rule> = spots.iter().flat_map(|spot| rules(reader, spot)).collect();
        // Portable rules let the strictest win. Where the last wins, that must come to the same.
        let beside = |rule: &Rule| {
            all.iter()
                .filter(|other| {
                    other.keys.split_last().map(|(_, above)| above)
                        == rule.keys.split_last().map(|(_, above)| above)
                })
                .map(|other| other.effect)
                .collect::<Vec<_>>()
        };
        let is_in_order = |rule: &Rule| rule.is_item || !rule.text.contains('(') || beside(rule).is_sorted();
        let comes_back = |rule: &Rule, portable: &String| {
            let is_there =
                |form: &String| all.iter().any(|other| other.effect == rule.effect && other.text == *form);
            let (tool, _) = split_tool(portable);
            (PORTABLE.tools.iter().any(|known| tool.split(':').next() == Some(known))
                || tool.starts_with("mcp__"))
                && spec::normalise(Kind::Settings, "allow", &portable.as_str().into())
                    == Some(vec![portable.clone()].into())
                && words.lookup(&normal_form(portable)).is_some_and(|(forms, fit)| {
                    fit == Fit::Verbatim
                        || (fit == Fit::Exact && forms.contains(&rule.text) && forms.iter().all(is_there))
                })
        };
        let claim_on = |rule: &Rule| {
            let (share, digest) = match plan::units(0, rule.value, None).pop().filter(|_| rule.is_item) {
                Some(unit) => (Share::Item { at: rule.keys.to_vec(), items: None }, unit.digest),
                None => plan::key_claim(rule.keys, rule.value),
            };
            claim(reader.host, &hit.real, share, digest)
        };
        let is_ours = |rule: &Rule| self.is_ours(&claim_on(rule), rule.value, rule.keys, planned);
        // One portable rule may stand for several native ones, so the one that explains most is taken.
        let explained =
            |portable: &String| words.native(&normal_form(portable)).map_or(0, |forms| forms.len());
        let portable = |rule: &Rule| {
            let of_several =
                words.candidates(&rule.text).into_iter().filter(|portable| explained(portable) > 1);
            words
                .portable(&rule.text)
                .into_iter()
                .chain(of_several)
                .filter(|portable| comes_back(rule, portable))
                .min_by_key(|portable| std::cmp::Reverse(explained(portable)))
        };
        let is_usable = |rule: &&Rule| is_in_order(rule) && !secret::is_in(&rule.text);
        // Without the stricter rule that limits it, an allow would grant more on other hosts.
        let stuck: Vec<&Rule> = all
            .iter()
            .filter(|rule| {
                rule.effect != Effect::Allow
                    && !is_ours(rule)
                    && !(is_usable(rule) && portable(rule).is_some())
            })
            .collect();
        let is_limited = |rule: &Rule| {
            rule.effect == Effect::Allow
                && stuck
                    .iter()
                    .any(|other| other.is_item || split_tool(&other.text).0 == split_tool(&rule.text).0)
        };
        let mut claims = Vec::new();
        for rule in all.iter().filter(is_usable) {
            let (claim, is_ours, portable) =
                (claim_on(rule), is_ours(rule), portable(rule).filter(|_| !is_limited(rule)));
            if is_ours || portable.is_some() {
                let rest: Vec<Value> = value::get(unread, rule.keys)
                    .map(value::items)
                    .unwrap_or_default()
                    .iter()
                    .filter(|item| *item != rule.value)
                    .cloned()
                    .collect();
                if rest.is_empty() {
                    value::remove(unread, rule.keys).is_some()
                } else {
                    value::set(unread, rule.keys, rest.into())
                };
            }
            let Some(portable) = portable.filter(|_| !is_ours) else { continue };
            let keys = ["permissions".to_owned(), rule.effect.to_string()];
            let listed: indexmap::IndexSet<String> =
                value::strings(value::get(&draft.keys, &keys)).into_iter().chain([portable]).collect();
            value::set(&mut draft.keys, &keys, listed.into_iter().collect());
            claims.push(claim);
        }
        claims
    }

    fn read_value(
        &mut self,
        draft: &mut Draft,
        reader: Reader,
        hit: &Hit,
        (keys, _, value): &Spot,
        planned: &[Entry],
        unread: &mut Map,
    ) -> Option<Claim> {
        let field = reader.route.value.as_ref()?.from.as_ref().filter(|_| value.is_string())?;
        value::remove(unread, keys)?;
        let (share, digest) = plan::key_claim(keys, value);
        let claim = Some(claim(reader.host, &hit.real, share, digest))
            .filter(|claim| !self.is_ours(claim, value, keys, planned))?;
        // An edit goes to the spec that set the value.
        let owner = planned
            .iter()
            .find(|entry| entry.keys == *keys)
            .and_then(|entry| self.spec_at(entry.spec.as_ref()?));
        let draft = match owner.filter(|spec| spec.path != draft.path) {
            Some(spec) => self.outcome.drafts.entry(spec.path.clone()).or_insert_with(|| Draft::of(spec)),
            None => draft,
        };
        draft.set_for_host(field, &reader.host.id, (*value).clone());
        Some(claim)
    }

    /// A `deny` that another target cannot express would make every sync fail.
    fn limit_if_refused(&mut self, draft: &mut Draft, reader: Reader) {
        let (host, mut findings) = (&reader.host.id, Vec::new());
        let Ok(spec) = draft.spec(self.project) else { return };
        translate::translate(self.project, &[&spec], &Gate::new(self.project, false), &mut findings);
        if let Some(other) = findings
            .iter()
            .find(|finding| finding.level == Level::Refusal)
            .and_then(|finding| finding.host.as_ref())
            && self.purpose != super::Purpose::Convert
        {
            draft.keys.insert("target".to_owned(), host.as_str().into());
            let finding = Finding::note(
                Code::HostOnly,
                format!(
                    "the settings stay limited to {host}, since {other} cannot express their `deny` rules"
                ),
            );
            self.outcome.findings.push(
                finding
                    .host(host)
                    .at(&draft.path)
                    .help("to share them, replace `target` with the `targets` that can"),
            );
        }
    }
}
