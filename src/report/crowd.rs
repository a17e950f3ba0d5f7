//! Keeps the report on one screen when very many hosts each have something to say.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use crate::finding::{Code, Finding, Level};
use crate::table::HostId;

/// With findings for more hosts than this, a report is a crowd.
const HOSTS: usize = 12;

/// In a crowd: one line for each code and kind, in place of the findings that it stands for.
/// Whatever stops a sync or widens access is always spelled out.
pub fn thin(shown: &mut Vec<&Finding>) -> Vec<Finding> {
    let can_wait = |finding: &&Finding| {
        finding.code == Code::HostStep
            || (finding.level == Level::Warning
                && finding.spec.is_some()
                && finding.code != Code::AccessWidens)
    };
    let hosts: HashSet<&HostId> =
        shown.iter().copied().filter(can_wait).filter_map(|finding| finding.host.as_ref()).collect();
    if hosts.len() <= HOSTS {
        return Vec::new();
    }
    let mut groups: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in shown.extract_if(.., |finding| can_wait(finding)) {
        let kind = finding.spec.as_ref().map(|(kind, _)| *kind).filter(|_| finding.code != Code::Double);
        groups.entry((finding.code, kind)).or_default().push(finding);
    }
    groups.sort_by_key(|(code, _), _| (*code == Code::HostStep, code.to_string()));
    let line = |group: &Vec<&Finding>| {
        let (first, rest) = group.split_first()?;
        let hosts: IndexSet<&HostId> = group.iter().filter_map(|finding| finding.host.as_ref()).collect();
        let others =
            HostId::join(hosts.iter().copied().filter(|host| Some(*host) != first.host.as_ref()), ", ");
        let message = match () {
            () if first.code == Code::HostStep => {
                format!(
                    "a step is left to you in {}; see `hostmap table show HOST --markdown`",
                    HostId::join(hosts, ", ")
                )
            }
            () if first.host.is_some() && !others.is_empty() => format!("{} (also {others})", first.message),
            () if rest.is_empty() => first.message.clone(),
            () => format!("{} (and {} more)", first.message, rest.len()),
        };
        Some(Finding::new(first.level, first.code, message))
    };
    groups.values().filter_map(line).collect()
}
