//! The flags and the report of `hostmap policy`.

use serde_json::json;

use super::{Session, Verdict};
use crate::base::secret;
use crate::base::text::{count, printable};
use crate::base::value::{self, Map, Value};
use crate::ops::policy::{PolicyRule, policy};
use crate::report::{Tone, columns, paint};
use crate::translate::enforcement::{EnforcementStatus, RuleEnforcement};

const EXAMPLES: &str = "Examples:
  hostmap policy            each rule against each host
  hostmap policy --strict   exit 1 if a host does not enforce a restriction

These guards stop mistakes. They are no sandbox.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Fail if a `deny`, an `ask` or a protected path is not enforced on a host that it is meant for
    #[arg(long)]
    strict: bool,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let _progress = session.progress();
    let rules = policy(&mut session.context)?;
    let report = &mut session.report;
    for rule in &rules {
        report.add_output(&rule_text(rule));
    }
    report.set_json("rules", rules.iter().map(rule_json).collect::<Value>());

    let open = rules.iter().filter(|rule| is_open_restriction(rule)).count();
    report.add_summary(match (rules.len(), open) {
        (0, _) => "There are no permission rules. Write some with `hostmap new settings NAME`.".to_owned(),
        (all, 0) => {
            format!("{}; every restriction reaches the hosts that it is meant for.", count(all, "rule"))
        }
        (all, _) => {
            format!("{}; {} NOT ENFORCED on some host.", count(all, "rule"), count(open, "restriction"))
        }
    });
    Some(if args.strict && open > 0 { Verdict::Fail } else { Verdict::Pass })
}

/// Returns whether a rule restricts, and some host that should enforce it does not.
fn is_open_restriction(rule: &PolicyRule) -> bool {
    let mut statuses = rule.hosts.iter().map(|(_, result)| result.status);
    rule.rule.field != "allow" && statuses.any(|status| status == EnforcementStatus::NotEnforced)
}

fn rule_text(PolicyRule { rule, spec, hosts }: &PolicyRule) -> String {
    let heading = paint(Tone::Heading, printable(&format!("{} {}", rule.field, rule.text)));
    let rows: Vec<[String; 3]> = hosts
        .iter()
        .map(|(host, result)| [format!("  {host}"), status_text(result), detail(result)])
        .collect();
    format!("{heading}  {}\n{}\n", paint(Tone::Faint, spec), columns(&rows))
}

fn status_text(result: &RuleEnforcement) -> String {
    match result.status {
        EnforcementStatus::Native => paint(Tone::Good, "native"),
        EnforcementStatus::Hook => paint(Tone::Good, "by hook"),
        EnforcementStatus::Script => paint(Tone::Good, "by script"),
        EnforcementStatus::Partial => paint(Tone::Middling, "partial"),
        EnforcementStatus::NotEnforced => paint(Tone::Bad, "NOT ENFORCED"),
        EnforcementStatus::Excluded => paint(Tone::Faint, "excluded"),
    }
}

fn detail(result: &RuleEnforcement) -> String {
    let hook = match (result.hook, result.native) {
        (true, true) => Some("a hook, which needs hostmap, catches other spellings"),
        (true, false) if result.reason.is_some() => Some("by a hook, which needs hostmap"),
        (true, false) => Some("needs hostmap"),
        (false, _) => None,
    };
    let parts: Vec<&str> = result.reason.as_deref().into_iter().chain(hook).collect();
    printable(&parts.join("; "))
}

fn rule_json(PolicyRule { rule, spec, hosts }: &PolicyRule) -> Value {
    let hosts: Map = hosts.iter().map(|(host, result)| (host.to_string(), json!(result))).collect();
    let unmasked = json!({ "effect": rule.field, "rule": rule.text, "path": spec, "hosts": hosts });
    value::map_strings(&unmasked, &mut |text| secret::mask(text).into_owned())
}
