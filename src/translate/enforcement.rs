//! Finds out how one host enforces each permission rule of a spec, by translating the rule alone.

use serde::Serialize;
use serde_json::json;
use strum::IntoEnumIterator;

use super::job::HostJob;
use super::permissions::rule_as_written;
use super::{HostContext, LossPolicy};
use crate::base::value::{self, Map};
use crate::model::RuleEffect;
use crate::model::finding::{Finding, Level, Reason};
use crate::project::Project;
use crate::spec::Spec;
use crate::table::Host;

/// One permission rule or protected path of a settings spec.
pub(crate) struct StatedRule {
    /// `deny`, `ask`, `allow` or `protected`.
    pub field: String,
    /// The rule or the path, as the spec has it.
    pub text: String,
    /// The spec, with this rule as its only field.
    alone: Spec,
}

/// How well a rule holds on a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EnforcementStatus {
    /// The host's own rules enforce it. The deny hook may catch further spellings.
    Native,
    /// Only the deny hook enforces it, which needs hostmap.
    Hook,
    /// A generated script enforces it, which needs no hostmap.
    Script,
    /// It is enforced with a known gap.
    Partial,
    NotEnforced,
    /// The spec is not meant for the host.
    Excluded,
}

/// What one host does about one rule.
#[derive(Serialize)]
pub(crate) struct RuleEnforcement {
    pub status: EnforcementStatus,
    /// Whether the rule is written in the host's own form.
    pub native: bool,
    /// Whether the deny hook enforces the rule.
    pub hook: bool,
    /// Why the rule is partial or not enforced.
    pub reason: Option<String>,
}

impl StatedRule {
    /// Returns the rules of a settings spec, the strictest first.
    pub(crate) fn all_in(spec: &Spec) -> Vec<Self> {
        let mut rules = Vec::new();
        for field in RuleEffect::iter().rev().map(|effect| effect.to_string()) {
            for rule in value::strings(spec.fields.get(&field)) {
                rules.push(Self::new(spec, &field, rule_as_written(spec, &field, &rule), json!([rule])));
            }
        }
        for path in value::strings(value::get(&spec.fields, &["protected", "paths"])) {
            let decision = value::get(&spec.fields, &["protected", "decision"]);
            let protected = json!({ "paths": [path], "decision": decision });
            rules.push(Self::new(spec, "protected", path, protected));
        }
        rules
    }

    fn new(spec: &Spec, field: &str, text: String, value: value::Value) -> Self {
        let fields = Map::from_iter([(field.to_owned(), value)]);
        Self { field: field.to_owned(), text, alone: Spec { fields, overrides: Vec::new(), ..spec.clone() } }
    }
}

/// Returns what a host does about each of `rules`, which are those of `spec`.
pub(crate) fn enforcement_on_host(
    project: &Project,
    host: &Host,
    spec: &Spec,
    rules: &[StatedRule],
    loss_policy: &LossPolicy,
) -> Vec<RuleEnforcement> {
    let context = HostContext::new(project, host);
    let is_withheld = HostJob::run(&context, Some(spec), None, loss_policy).is_refused();
    let mut results = Vec::new();
    for rule in rules {
        let mut result = judge(&HostJob::run(&context, Some(&rule.alone), None, loss_policy));
        if !spec.filter.admits(&host.id) && spec.adoption.not_shared_with.contains(&host.id) {
            let reason = format!("it is another host's so far; run `hostmap share {}`", spec.path);
            result = RuleEnforcement::absent(EnforcementStatus::NotEnforced, Some(reason));
        } else if !spec.filter.admits(&host.id) {
            result = RuleEnforcement::absent(EnforcementStatus::Excluded, None);
        } else if is_withheld && result.status != EnforcementStatus::NotEnforced {
            let reason = "the whole spec is withheld, because of a loss that `hostmap validate` shows";
            result = RuleEnforcement::absent(EnforcementStatus::NotEnforced, Some(reason.to_owned()));
        }
        results.push(result);
    }
    results
}

impl RuleEnforcement {
    fn absent(status: EnforcementStatus, reason: Option<String>) -> Self {
        Self { status, native: false, hook: false, reason }
    }
}

/// Judges the translation of a spec that has one rule.
fn judge(job: &HostJob) -> RuleEnforcement {
    let pieces: Vec<_> = job.pieces.iter().filter(|piece| piece.is_main()).collect();
    if pieces.is_empty() {
        let gravest = job.findings.iter().max_by_key(|finding| finding.level);
        return RuleEnforcement::absent(
            EnforcementStatus::NotEnforced,
            gravest.map(|it| it.message.to_string()),
        );
    }
    let native = pieces.iter().any(|piece| piece.effect.is_some());
    let hook = pieces.iter().any(|piece| piece.route.guard.is_some());
    let gaps = job.findings.iter().filter(|finding| is_gap(finding));
    let reason =
        gaps.max_by_key(|finding| finding.level >= Level::Warning).map(|gap| gap.message.to_string());
    let status = match (&reason, native, hook) {
        (Some(_), ..) => EnforcementStatus::Partial,
        (None, true, _) => EnforcementStatus::Native,
        (None, false, true) => EnforcementStatus::Hook,
        (None, false, false) => EnforcementStatus::Script,
    };
    RuleEnforcement { status, native, hook, reason }
}

/// Returns whether a finding is one that a table has marked with `gap`.
fn is_gap(finding: &Finding) -> bool {
    finding.rule.is_some() && matches!(finding.reason, Reason::TableText { .. })
}
