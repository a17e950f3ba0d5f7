//! Counts what each host has of a project's specs.

use std::collections::BTreeMap;

use crate::model::{HostId, Kind};
use crate::project::Project;
use crate::translate;

/// The number of specs of each kind.
pub(crate) type KindCounts = BTreeMap<Kind, usize>;

/// Who has what.
pub(crate) struct Holdings {
    /// What each target gets, in its own files or in those of another host.
    pub by_host: BTreeMap<HostId, KindCounts>,
    /// The specs that some target lacks, by the hosts that have them.
    pub partial: BTreeMap<Vec<HostId>, KindCounts>,
}

impl Holdings {
    pub(super) fn of(project: &Project) -> Self {
        let by_host = project.hosts.iter().map(|host| (host.id.clone(), KindCounts::new())).collect();
        let mut holdings = Self { by_host, partial: BTreeMap::new() };
        for spec in &project.specs {
            let mut hosts = Vec::new();
            for host in &project.hosts {
                if spec.filter.admits(&host.id)
                    || translate::native_file_loaded_by(&project.tree, host, spec).is_some()
                {
                    *holdings.by_host.entry(host.id.clone()).or_default().entry(spec.kind).or_default() += 1;
                    hosts.push(host.id.clone());
                }
            }
            if hosts.len() < project.hosts.len() {
                *holdings.partial.entry(hosts).or_default().entry(spec.kind).or_default() += 1;
            }
        }
        holdings
    }
}
