//! The helpers that the checks of projects and of tables share.

use tempfile::TempDir;

use crate::launch::error::io_error;
use crate::launch::files::create_private_folder;
use crate::model::finding::{Finding, OrReport};
use crate::spec::Spec;
use crate::tree::Tree;

/// Returns whether a finding concerns this spec.
pub(super) fn is_about(finding: &Finding, spec: &Spec) -> bool {
    finding.spec.as_ref().is_some_and(|(kind, name)| *kind == spec.kind && name.as_str() == spec.name)
}

/// Creates an empty tree in a temporary folder. The tree is usable until the folder is dropped.
pub(super) fn empty_tree(findings: &mut Vec<Finding>) -> Option<(TempDir, Tree)> {
    let folder = create_private_folder().or_report(findings)?;
    let tree = Tree::open(folder.path()).map_err(|error| io_error("open a temporary folder", error));
    Some((folder, tree.or_report(findings)?))
}
