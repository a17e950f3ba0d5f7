//! Tries the specs from a generator's sources on the hosts, and gives each its file, its assets and its scripts.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::GeneratorSetup;
use super::reading::SourceSpec;
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::config::LOCAL_FOLDER;
use crate::format::Format;
use crate::import::assemble::file_stems;
use crate::import::{Importer, LeaveReason, NativeLocation, SpecDraft};
use crate::model::finding::{Code, Finding, Level};
use crate::model::{HostId, Kind, Layer};
use crate::spec::VERBATIM_KEY;
use crate::translate::{ArtifactContent, Refusals, back};

/// What the pieces of one spec have in common.
#[derive(PartialEq, Eq, Hash)]
enum JoinKey {
    Instructions { is_local: bool },
    Settings { is_local: bool, name: String, hosts: Vec<HostId> },
    Alone { index: usize },
}

/// The paths and the names that new specs have been given, in lower case.
#[derive(Default)]
struct UsedNames {
    paths: HashSet<String>,
    names: HashSet<(Kind, Layer, String)>,
}

impl Importer<'_> {
    /// Adds a draft for each spec to the proposal, and returns the specs for which that worked.
    pub(super) fn draft_source_specs(
        &mut self,
        setup: &GeneratorSetup,
        specs: Vec<SourceSpec>,
    ) -> Vec<SourceSpec> {
        let mut groups: IndexMap<JoinKey, Vec<SourceSpec>> = IndexMap::new();
        for (index, mut spec) in specs.into_iter().enumerate() {
            spec.is_local |= self.is_private(&spec.location.path);
            if let Err(reason) = self.try_on_hosts(setup, &mut spec) {
                self.leave_alone(spec.location, reason);
                continue;
            }
            let (is_local, hosts) = (spec.is_local, spec.hosts.iter().cloned().collect());
            let key = match spec.kind {
                Kind::Instructions => JoinKey::Instructions { is_local },
                Kind::Settings => JoinKey::Settings { is_local, name: spec.name.clone(), hosts },
                _ => JoinKey::Alone { index },
            };
            groups.entry(key).or_default().push(spec);
        }
        let mut used = UsedNames::default();
        let mut imported = Vec::new();
        for pieces in groups.into_values() {
            match self.save_source_spec(setup, &pieces, &mut used) {
                Ok(()) => imported.extend(pieces),
                Err(reason) => {
                    for piece in pieces {
                        self.leave_alone(piece.location, reason.clone());
                    }
                }
            }
        }
        imported
    }

    /// Translates a spec, and takes it from each host that would refuse it, since that would fail every sync.
    fn try_on_hosts(&mut self, setup: &GeneratorSetup, spec: &mut SourceSpec) -> Result<(), LeaveReason> {
        let mut draft = self.blank_source_draft(spec, Layer::Project, &mut UsedNames::default())?;
        self.fill_draft(setup, &mut draft, spec);
        let trial = draft.to_spec(self.project).map_err(LeaveReason::from_findings)?;
        let mut findings = Vec::new();
        let artifacts = self.renderer.artifacts(&trial, Refusals::Enforce, &mut findings);
        let mut verbatim_for = IndexSet::new();
        for finding in findings {
            let Some(host) = &finding.host else { continue };
            if finding.code == Code::MadeInert
                && finding.level == Level::Warning
                && spec.kind != Kind::Instructions
            {
                verbatim_for.insert(host.to_string());
            } else if finding.level >= Level::Refusal && spec.hosts.shift_remove(host) {
                let warning =
                    Finding::warning(Code::LeftOut, format!("{host} does not get `{}`", spec.location));
                self.proposal
                    .findings
                    .push(warning.effect(finding.message).at(&spec.location.path).host(host));
            } else if finding.code == Code::Unsupported {
                spec.unsupported_by.push(host.clone());
            }
        }
        if !verbatim_for.is_empty() {
            spec.keys.insert(VERBATIM_KEY.to_owned(), verbatim_for.into_iter().collect());
        }
        for artifact in artifacts {
            if let ArtifactContent::Entries { entries, .. } = artifact.content {
                let written = entries.into_iter().filter(|entry| entry.spec.is_some() && !entry.is_withheld);
                spec.entries.extend(written.map(|entry| (artifact.path.clone(), entry)));
            }
        }
        if spec.hosts.is_empty() { Err(LeaveReason::ForNoHost) } else { Ok(()) }
    }

    fn save_source_spec(
        &mut self,
        setup: &GeneratorSetup,
        pieces: &[SourceSpec],
        used: &mut UsedNames,
    ) -> Result<(), LeaveReason> {
        let Some(first) = pieces.first() else { return Ok(()) };
        let layer = if first.is_local { Layer::Local } else { Layer::Project };
        let mut draft = self.blank_source_draft(first, layer, used)?;
        draft.set_origin_if_missing(&first.location.path);
        for piece in pieces {
            self.fill_draft(setup, &mut draft, piece);
        }
        if draft.kind == Kind::Hook {
            self.move_scripts(setup, &mut draft, layer);
        }
        if !first.is_local {
            self.take_out_credentials(&mut draft, first)?;
        }
        let is_placeholder = self.spec_at(&draft.path).is_some_and(|spec| self.is_placeholder(spec));
        if !self.may_replace(&draft.path, &draft.to_bytes()) && !is_placeholder {
            return Err(LeaveReason::SpecHasOtherText { spec: draft.path });
        }
        self.copy_source_assets(first, &draft.path.parent());
        self.save_draft(draft);
        Ok(())
    }

    /// Returns a draft with a path that no other new spec has, and with a name if that path does not imply it.
    fn blank_source_draft(
        &self,
        spec: &SourceSpec,
        layer: Layer,
        used: &mut UsedNames,
    ) -> Result<SpecDraft, LeaveReason> {
        let is_name_free = used.names.insert((spec.kind, layer, spec.name.to_lowercase()));
        for stem in file_stems(spec.kind, &spec.name) {
            let Some(path) = self.project.config.spec_path_in(layer, spec.kind, &stem) else { continue };
            if path.unportable_part().is_some() || !used.paths.insert(path.as_str().to_lowercase()) {
                continue;
            }
            let mut draft = SpecDraft::new(spec.kind, path);
            if matches!(spec.kind, Kind::Agent | Kind::Mcp) && is_name_free && stem != spec.name {
                draft.keys.insert("name".to_owned(), spec.name.as_str().into());
            }
            // Without frontmatter a README is no spec, and a text that starts like frontmatter is taken for it.
            let needs_frontmatter = stem.eq_ignore_ascii_case("readme") || spec.body.starts_with("---");
            if spec.kind == Kind::Rule && needs_frontmatter {
                draft.keys.insert("name".to_owned(), stem.into());
            }
            return Ok(draft);
        }
        Err(LeaveReason::NoUsablePath)
    }

    /// Adds the keys and the text of a piece to a draft, for the hosts that get that piece.
    fn fill_draft(&self, setup: &GeneratorSetup, draft: &mut SpecDraft, piece: &SourceSpec) {
        let (tree, text) = (&self.project.tree, piece.body.trim_matches('\n'));
        let mut others: IndexSet<&HostId> = setup.tools.iter().map(|tool| &tool.host).collect();
        others.retain(|host| !piece.hosts.contains(*host));
        others.sort();
        let is_for_few = piece.hosts.len() <= others.len();
        let body = match piece.kind {
            Kind::Ignore => format!("```gitignore\n{text}\n```"),
            kind => back::portable_body(tree, text, kind, &setup.table.body, &ProjectPath::root()),
        };
        if piece.kind == Kind::Instructions {
            let targets = setup.hosts();
            let named = piece.hosts.iter().filter(|host| is_for_few || targets.contains(*host));
            let named: Vec<&str> = named.map(HostId::as_str).collect();
            let fenced = format!("::target {}\n{body}\n::end", named.join(" "));
            draft.body += if draft.body.is_empty() { "" } else { "\n\n" };
            draft.body += if others.is_empty() { &body } else { &fenced };
            return;
        }
        draft.body = body + "\n";
        let (native, portable): (Map, Map) =
            piece.keys.clone().into_iter().partition(|(key, _)| key.starts_with("x-"));
        join_keys(&mut draft.keys, portable);
        if is_for_few {
            draft.keys.insert("targets".to_owned(), piece.hosts.iter().map(HostId::as_str).collect());
        } else if !others.is_empty() {
            draft
                .keys
                .insert("targets-exclude".to_owned(), others.iter().map(|host| host.as_str()).collect());
        }
        join_keys(&mut draft.keys, native);
    }

    /// Copies each script that a hook runs from the folder of sources, with the files beside it, and points the
    /// hook at the copy.
    fn move_scripts(&mut self, setup: &GeneratorSetup, draft: &mut SpecDraft, layer: Layer) {
        let (tree, layout) = (&self.project.tree, self.project.config.layout);
        let scripts =
            if layer == Layer::Local { format!("{LOCAL_FOLDER}/scripts") } else { "scripts".to_owned() };
        let text = draft.to_text();
        for child in setup.folders.iter().flat_map(|folder| tree.children(folder)) {
            if !text.contains(child.as_str()) {
                continue;
            }
            let (start, mut files) = if tree.is_folder(&child) {
                (child.clone(), tree.list(&child).files)
            } else {
                (child.parent(), vec![child])
            };
            files.retain(|file| layer == Layer::Local || !self.is_private(file));
            for file in files {
                let Some(name) = file.strip_folder(&start) else { continue };
                let Ok(copy) = layout.path(&scripts).join(name) else { continue };
                self.proposal.left_alone.shift_remove(&NativeLocation::from(&file));
                if self.copy_from_sources(&file, copy.clone()) {
                    for value in draft.keys.values_mut() {
                        *value =
                            value::map_strings(value, &mut |text| text.replace(file.as_str(), copy.as_str()));
                    }
                }
            }
        }
    }

    fn take_out_credentials(&mut self, draft: &mut SpecDraft, spec: &SourceSpec) -> Result<(), LeaveReason> {
        let (keys, known): (Map, HashSet<String>) =
            (draft.keys.clone(), self.credentials.keys().cloned().collect());
        self.replace_credentials(draft, &spec.name, &mut [], &mut Vec::new())?;
        if draft.keys == keys {
            return Ok(());
        }
        let text = draft.to_text();
        let mut variables: Vec<&str> = self.credentials.keys().map(String::as_str).collect();
        variables.retain(|name| !known.contains(*name) || text.contains(&format!("${{{name}}}")));
        variables.sort_unstable();
        let variables = variables.join(", ");
        let finding =
            Finding::warning(Code::LiteralSecret, format!("`{}` holds a credential", spec.location))
                .at(&spec.location.path)
                .effect(format!("`{}` has a reference to {variables} instead", draft.path))
                .help(format!(
                    "set {variables} in your environment; `--keep-credentials` imports the value as it is"
                ));
        self.proposal.findings.push(finding);
        Ok(())
    }

    fn copy_source_assets(&mut self, spec: &SourceSpec, folder: &ProjectPath) {
        let start = spec.location.path.parent();
        for asset in &spec.assets {
            if let Some(copy) = asset.strip_folder(&start).and_then(|rest| folder.join(rest).ok()) {
                self.copy_from_sources(asset, copy);
            }
        }
        for (name, keys) in &spec.companions {
            if let Ok(path) = folder.join(name)
                && let Ok(text) = Format::from_path(&path).print(keys)
                && spec.assets.iter().all(|asset| asset.strip_folder(&start) != Some(name))
                && self.may_replace(&path, text.as_bytes())
            {
                self.proposal.texts.insert(path, text);
            }
        }
    }

    /// Plans a copy of a file, unless another is in its way. Returns whether the copy will be there.
    fn copy_from_sources(&mut self, file: &ProjectPath, copy: ProjectPath) -> bool {
        let tree = &self.project.tree;
        if tree.bytes(&copy).is_some_and(|existing| Some(existing) == tree.bytes(file)) {
            return true;
        }
        let is_in_use = self.proposal.copies.get(&copy).is_some_and(|other| other != file);
        if is_in_use || (tree.exists(&copy) && !self.may_overwrite()) {
            self.leave_alone(file, LeaveReason::SpecHasOtherAsset { asset: copy });
            return false;
        }
        self.proposal.copies.insert(copy, file.clone());
        true
    }

    fn may_replace(&self, path: &ProjectPath, bytes: &[u8]) -> bool {
        self.may_overwrite() || self.project.tree.bytes(path).is_none_or(|existing| existing == bytes)
    }
}

/// Adds keys to a map. Two maps under one key are joined in the same way, and so are two lists.
fn join_keys(target: &mut Map, keys: Map) {
    for (key, new) in keys {
        match (target.get_mut(&key), new) {
            (Some(Value::Object(old)), Value::Object(new)) => join_keys(old, new),
            (Some(Value::Array(old)), Value::Array(new)) => old.extend(new),
            (_, new) => {
                target.insert(key, new);
            }
        }
    }
}
