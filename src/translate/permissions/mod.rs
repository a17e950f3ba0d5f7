//! Translates permission rules, such as `Bash(git push *)`, with a word list of the host's table.
//!
//! `parse` turns a spec into rules once, and `forms` rewrites one rule into equivalent ones. This module
//! looks the rules up, `guard` picks those for the deny hook, and `findings` reports what is left.

mod findings;
mod forms;
mod guard;
mod parse;

use indexmap::IndexSet;
use serde_json::json;

pub(super) use self::findings::{RuleCoverage, normal_lossy_names, rule_as_written};
pub(crate) use self::forms::normal_form;
pub(crate) use self::guard::GUARD_SUBCOMMAND;
#[cfg(any(test, fuzzing))]
pub(crate) use self::parse::exercise;
pub(super) use self::parse::{ignore_rules, protected_pattern, settings_rules};
use super::record::Record;
use super::route::{RouteRun, RouteSkipped};
use crate::base::value::{self, Map, Value};
use crate::model::RuleEffect;
use crate::model::finding::Finding;
use crate::model::portable::PORTABLE;
use crate::spec::split_tool;
use crate::table::{WordFit, WordList};

/// The key under which a route's current item has the position of its rule among those of the spec.
const RULE_INDEX: &str = "rule_index";

/// One item of the derived value `rules`.
#[derive(Clone, Copy)]
struct PermissionRule<'a> {
    effect: RuleEffect,
    /// The rule itself, such as `Read(.env)`.
    text: &'a str,
    /// The field of the spec that the rule came from.
    field: &'a str,
}

impl<'a> PermissionRule<'a> {
    /// Returns the rules of a settings spec or an ignore spec.
    fn all_in(record: &'a Record) -> impl Iterator<Item = Self> {
        record.get("rules").map(value::items).unwrap_or_default().iter().filter_map(Self::from_value)
    }

    fn to_value(self) -> Value {
        json!({ "effect": self.effect.to_string(), "rule": self.text, "origin": self.field })
    }

    fn from_value(value: &'a Value) -> Option<Self> {
        Some(Self {
            effect: value["effect"].as_str()?.parse().ok()?,
            text: value["rule"].as_str().unwrap_or_default(),
            field: value["origin"].as_str().unwrap_or_default(),
        })
    }
}

/// The rules that stand for one rule, and whether they cover more than it does.
struct RuleForms {
    rules: Vec<String>,
    fit: WordFit,
}

impl RouteRun<'_, '_> {
    /// Returns the spec's rules in the host's words, as items for the route to run on. Reports the rules
    /// that have only a wider form. One that has none is reported later, unless another route takes it.
    pub(super) fn native_permission_rules(&mut self, word_list: &str) -> Result<Vec<Map>, RouteSkipped> {
        let words = self.word_list(word_list)?;
        let mut items = Vec::new();
        for (index, rule) in PermissionRule::all_in(self.record).enumerate() {
            // Another route of this host takes care of these.
            if self.route.drops.contains_key(rule.field) {
                continue;
            }
            self.mark_rules_judged(rule.field);
            let Some(forms) = self.native_forms(words, rule) else { continue };
            if forms.rules.is_empty() || !self.takes_effect(rule.effect) {
                continue;
            }
            if let (WordFit::Wider, false, Some(spec)) = (forms.fit, self.route.extra, self.spec) {
                self.findings.push(rule.widened(&forms.rules, &self.host().id, spec));
            }
            let is_hooked = self.is_hooked(rule)?;
            items.extend(forms.rules.iter().map(|native| loop_item(index, rule, native, is_hooked)));
        }
        Ok(items)
    }

    /// Records that the rule which the route is running on has been written or reported.
    pub(super) fn mark_rule_handled(&mut self) {
        let index = self.get(RULE_INDEX).and_then(|index| usize::try_from(index.as_u64()?).ok());
        self.rule_coverage.handled.extend(index);
    }

    /// Records that the rules of a field are written or reported one by one, and not as a whole.
    fn mark_rules_judged(&mut self, field: &str) {
        self.mark_honoured(field);
        self.rule_coverage.fields.insert(field.to_owned());
    }

    /// Marks a finding that the table words as being about the rule that the route is running on.
    pub(super) fn attribute_to_rule(&self, finding: Finding) -> Finding {
        let rule = self.loop_items.last().and_then(|item| PermissionRule::from_value(item.get("portable")?));
        let (Some(rule), Some(spec)) = (rule, self.spec) else { return finding };
        let Some(name) = rule.lossy_name(spec) else { return finding };
        let field = finding.field.clone().unwrap_or_else(|| rule.field.into());
        let mut finding = Finding { rule: Some(name.into()), ..finding.field(field).at(rule.place(spec)) };
        finding.host = Some(self.host().id.clone());
        if let (Some(help), Some(entry)) = (&finding.help, finding.allow_lossy_entry()) {
            finding.help = Some(help.replace("<entry>", &entry).into());
        }
        finding
    }

    fn takes_effect(&self, effect: RuleEffect) -> bool {
        self.route.effects.as_ref().is_none_or(|effects| effects.contains(&effect.to_string()))
    }

    /// Returns the native forms of a rule, or `None` if any part of it has none.
    fn native_forms(&self, words: &WordList, rule: PermissionRule) -> Option<RuleForms> {
        if PORTABLE.is_capability_without_tool(rule.text) {
            return None;
        }
        let normal = normal_form(rule.text);
        let RuleForms { rules: mut parts, mut fit } = if self.route.simple_globs {
            forms::with_simple_globs(&normal, rule.effect)
        } else {
            RuleForms { rules: vec![normal], fit: WordFit::Exact }
        };
        if rule.effect != RuleEffect::Allow {
            parts.extend(forms::at_any_depth(rule.text));
        }
        let mut native_rules = IndexSet::new();
        for part in &parts {
            let found = look_up(words, part)?;
            if found.fit == WordFit::Verbatim {
                native_rules.insert(rule.text.to_owned());
                continue;
            }
            native_rules.extend(found.rules);
            if found.fit == WordFit::Wider {
                fit = WordFit::Wider;
            }
        }
        Some(RuleForms { rules: native_rules.into_iter().collect(), fit })
    }
}

/// Looks a rule up in a word list. Failing that, it tries the tool that includes the rule's own, such as
/// `Edit` for `Write`.
fn look_up(words: &WordList, rule: &str) -> Option<RuleForms> {
    if let Some((rules, fit)) = words.lookup(rule) {
        return Some(RuleForms { rules, fit });
    }
    let (tool, _) = split_tool(rule);
    let broader_tool = PORTABLE.broader_tools.get(tool)?;
    let (rules, _) = words.lookup(&rule.replacen(tool, broader_tool, 1))?;
    Some(RuleForms { rules, fit: WordFit::Wider })
}

/// Returns the values that a route can read while it runs on one native form of the rule at `index`.
fn loop_item(index: usize, rule: PermissionRule, native_rule: &str, is_hooked: bool) -> Map {
    let (tool, pattern) = split_tool(native_rule);
    Map::from_iter([
        (RULE_INDEX.to_owned(), index.into()),
        ("portable".to_owned(), rule.to_value()),
        ("hooked".to_owned(), is_hooked.into()),
        ("effect".to_owned(), rule.effect.to_string().into()),
        ("rule".to_owned(), native_rule.into()),
        ("tool".to_owned(), tool.into()),
        ("pattern".to_owned(), pattern.into()),
        ("argv".to_owned(), pattern.and_then(shlex::split).into()),
    ])
}
