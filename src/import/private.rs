//! Keeps what is in private files out of the shared specs.
//!
//! The main pass of an import sets those files aside. A second pass then reads just them, and makes local specs.

use std::collections::{BTreeMap, HashSet};

use super::search::FoundFile;
use super::spec_index::SpecIndex;
use super::{ImportMode, ImportProposal, Importer, LeaveReason, SpecDraft};
use crate::base::path::ProjectPath;
use crate::format::meaning::trim_lines;
use crate::model::finding::{Code, Finding};
use crate::model::{Kind, Layer};
use crate::plan::outputs;
use crate::spec::{NATIVE_FILES, Spec};
use crate::table::Host;
use crate::translate::{Refusals, target_of_pointer};

/// The precautions that the user has waived.
#[derive(Clone, Copy, Default)]
pub(crate) struct Waivers {
    /// Whether a private file is read like any other.
    pub shares_private_files: bool,
    /// Whether a value that looks like a credential stays as it is.
    pub keeps_credentials: bool,
}

/// Which of the two passes is running.
pub(super) enum ImportPass<'a> {
    Shared,
    /// The importer's project has only the local specs. These are the team's.
    Local {
        shared_specs: &'a SpecIndex<'a>,
    },
}

impl<'a> Importer<'a> {
    /// Returns whether this pass writes to the local layer.
    pub(super) fn is_local_pass(&self) -> bool {
        matches!(self.pass, ImportPass::Local { .. })
    }

    /// Returns whether a native file must not reach a shared spec.
    pub(super) fn is_private(&self, path: &ProjectPath) -> bool {
        !self.waivers.shares_private_files && self.project.tree.is_private(path)
    }

    /// Returns whether a file is for another pass, or for none.
    pub(super) fn sets_aside(&mut self, file: &FoundFile) -> bool {
        if self.is_local_pass() {
            return !self.private_files.contains(&file.resolved);
        }
        // A spec that lived at such a link would, in a clone, remove the file that the link leads to.
        let is_private_link = !self.waivers.shares_private_files
            && self.project.tree.is_behind_private_link(&file.path)
            && self.ledger.claims_on(&file.resolved).is_empty();
        if !is_private_link && !self.is_private(&file.resolved) {
            return false;
        }
        if !is_private_link && matches!(self.mode, ImportMode::Import | ImportMode::Overwrite) {
            self.private_files.insert(file.resolved.clone());
        } else if self.ledger.claims_on(&file.resolved).is_empty() {
            self.leave_alone(&file.path, LeaveReason::IgnoredByGit);
        }
        true
    }

    /// Returns whether changing a spec in this pass would let something private reach git.
    pub(super) fn would_publish(&self, spec: &Spec) -> bool {
        if !self.is_local_pass() || spec.layer == Layer::Local {
            return false;
        }
        let tree = &self.project.tree;
        let mut outputs = self.planned.values().filter(|artifact| artifact.is_from(&spec.path));
        !tree.is_ignored(&spec.path) || !outputs.all(|artifact| tree.is_ignored(&artifact.path))
    }

    /// Returns the name for a spec that import names itself. A local spec with a shared one's name would replace it.
    pub(super) fn name_in_layer(&self, name: &str) -> String {
        if self.is_local_pass() { format!("{name}-local") } else { name.to_owned() }
    }

    /// Runs the second pass over the files that were set aside, and adds its results to this one's.
    pub(super) fn import_private_files(&mut self, hosts: &[&Host]) {
        let mut files = std::mem::take(&mut self.private_files);
        files.retain(|file| !self.only_points_at_shared_text(file));
        if files.is_empty() {
            return;
        }
        let Some(layer) = self.project.local_layer_alone() else { return };
        let artifacts = outputs::build_artifacts(self.project, Refusals::Accept, &mut Vec::new());
        let waivers = Waivers { shares_private_files: false, keeps_credentials: true };
        let mut local = Importer::with_artifacts(&layer, self.ledger, self.mode, waivers, artifacts);
        local.pass = ImportPass::Local { shared_specs: &self.existing };
        local.selection = self.selection.clone();
        local.private_files = files;
        local.visited = std::mem::take(&mut self.visited);
        local.read_native_files(hosts);
        local.assemble_specs();

        self.visited = local.visited;
        self.passed_over.extend(local.passed_over);
        let mut proposal = local.proposal;
        self.drop_repeats_of_shared_specs(&mut proposal);
        let sources =
            proposal.drafts.values().filter(|draft| draft.is_new()).filter_map(|draft| draft.origin.as_ref());
        self.proposal.findings.extend(sources.map(|origin| made_local(&origin.path)));
        self.proposal.append(proposal);
    }

    /// Returns whether a person's file only includes one of the team's, and so has nothing to import.
    fn only_points_at_shared_text(&self, file: &ProjectPath) -> bool {
        let Some(target) = target_of_pointer(&self.project.tree, file) else { return false };
        self.ledger.claims_on(file).is_empty()
            && (self.planned.contains_key(&target)
                || self.proposal.claims.iter().any(|claim| claim.path == target))
    }

    /// Drops each new local spec that says only what a shared one does. The host would get that text twice, or
    /// never get the team's later changes.
    fn drop_repeats_of_shared_specs(&self, local: &mut ImportProposal) {
        let config = &self.project.config;
        let with_assets: HashSet<ProjectPath> =
            local.copies.keys().flat_map(ProjectPath::ancestors).collect();
        let mut shared: BTreeMap<ProjectPath, SpecDraft> = self.proposal.drafts.clone();
        for spec in &self.project.specs {
            shared.entry(spec.path.clone()).or_insert_with(|| SpecDraft::from_spec(spec));
        }
        local.drafts.retain(|path, draft| {
            let name = path.strip_folder(&config.source_in(Layer::Local, draft.kind)).unwrap_or_default();
            let namesake = config.source_of(draft.kind).join(name).ok().and_then(|path| shared.get(&path));
            let has_assets = draft.kind == Kind::Skill && with_assets.contains(&path.parent());
            !draft.is_new() || has_assets || !namesake.is_some_and(|shared| repeats(draft, shared))
        });
    }
}

/// Returns whether a local draft has the keys and the text of a shared one.
fn repeats(local: &SpecDraft, shared: &SpecDraft) -> bool {
    let [local_keys, shared_keys] = [local, shared].map(|draft| {
        let mut keys = draft.keys.clone();
        keys.shift_remove(NATIVE_FILES);
        keys
    });
    local_keys == shared_keys && trim_lines(&local.body) == trim_lines(&shared.body)
}

fn made_local(file: &ProjectPath) -> Finding {
    Finding::warning(Code::Personal, "what is in a private file becomes local specs")
        .at(file)
        .effect("git does not get them, nor what sync makes of them")
        .help("to share one, move it out of the folder `local`; `--share-private` imports them all as shared")
}
