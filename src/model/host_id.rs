//! The name of a host.

use std::fmt;

use internment::Intern;
use serde::{Deserialize, Serialize};

/// The name of a host, which is also the name of its table.
///
/// Every output, claim and finding names a host, so each name is stored once, for the life of the process.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct HostId(Intern<String>);

/// The hosts that read a file. Most files have one or two.
pub(crate) type HostIds = smallvec::SmallVec<[HostId; 2]>;

impl HostId {
    /// Wraps a name, without checking that a table has it.
    pub(crate) fn new(name: &str) -> Self {
        Self(Intern::from_ref(name))
    }

    /// Returns the name.
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the names of some hosts with a separator between them.
    pub(crate) fn join<'a>(hosts: impl IntoIterator<Item = &'a Self>, separator: &str) -> String {
        hosts.into_iter().map(Self::as_str).collect::<Vec<_>>().join(separator)
    }
}

impl fmt::Display for HostId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}
