//! Keeps the report on one screen when very many hosts each have something to say.

use indexmap::{IndexMap, IndexSet};

use crate::model::finding::{Code, Finding, Level};
use crate::model::{HostId, Kind};

/// The most hosts whose warnings are each spelled out.
const MOST_HOSTS: usize = 12;

/// Takes the less urgent findings out of `findings` if they concern too many hosts, and returns one line for each
/// code and kind of spec in their place.
pub(super) fn condense(findings: &mut Vec<&Finding>) -> Vec<Finding> {
    if hosts_of(findings.iter().copied().filter(|finding| can_wait(finding))).len() <= MOST_HOSTS {
        return Vec::new();
    }
    let mut groups: IndexMap<(Code, Option<Kind>), Vec<&Finding>> = IndexMap::new();
    for finding in findings.extract_if(.., |finding| can_wait(finding)) {
        let kind = match &finding.spec {
            Some((kind, _)) if finding.code != Code::Double => Some(*kind),
            _ => None,
        };
        groups.entry((finding.code, kind)).or_default().push(finding);
    }
    groups.sort_by_key(|(code, _), _| (*code == Code::HostStep, code.to_string()));
    groups.values().filter_map(|group| summarise(group)).collect()
}

/// Returns whether a finding may be condensed. Whatever stops a sync or widens access is always spelled out.
fn can_wait(finding: &Finding) -> bool {
    let is_spec_warning = finding.level == Level::Warning && finding.spec.is_some();
    finding.code == Code::HostStep || (is_spec_warning && finding.code != Code::AccessWidens)
}

fn hosts_of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> IndexSet<&'a HostId> {
    findings.into_iter().filter_map(|finding| finding.host.as_ref()).collect()
}

/// Returns the one line that stands for a group: its first message, who else gets it, and a count of the rest.
fn summarise(group: &[&Finding]) -> Option<Finding> {
    let (first, rest) = group.split_first()?;
    if first.code == Code::HostStep {
        let hosts = HostId::join(hosts_of(group.iter().copied()), ", ");
        let message = format!("a step is left to you in {hosts}; see `hostmap table show HOST --markdown`");
        return Some(Finding::note(first.code, message));
    }
    let (alike, unlike): (Vec<&Finding>, Vec<&Finding>) =
        rest.iter().partition(|other| first.has_same_message(other));
    let mut other_hosts = hosts_of(alike);
    other_hosts.retain(|host| Some(*host) != first.host.as_ref());

    let mut message = first.message.to_string();
    if !other_hosts.is_empty() {
        message += &format!(" (also {})", HostId::join(other_hosts, ", "));
    }
    if !unlike.is_empty() {
        message += &format!("; and {} more", unlike.len());
    }
    Some(Finding::warning(first.code, message))
}
