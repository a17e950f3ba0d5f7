//! Turns a plugin into portable specs, by importing it as `stage` has laid it out.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::stage::Stage;
use super::{BundleFiles, Plugin, PluginPlace, hooks, shell_word};
use crate::base::path::ProjectPath;
use crate::base::value::{Map, Value};
use crate::config::Config;
use crate::import::{self, ImportMode, ImportProposal, LeaveReason, SpecDraft, Waivers};
use crate::model::finding::{Code, Finding, Level, OrReport, Place, has_error};
use crate::model::{Kind, Layout, limits};
use crate::plan::Ledger;
use crate::project::Project;
use crate::table::{BUNDLE_INDEX, Catalog, Host, Templates};
use crate::tree::{FileContents, Tree};

/// The folder, beside the specs, with the copy of the plugin's own files that those specs refer to.
pub(crate) const OWN_FILES: &str = "files";

/// What a plugin comes to.
pub(crate) struct PluginContents {
    /// The specs, laid out as in a project's folder of specs, and [`OWN_FILES`].
    pub files: BundleFiles,
}

/// Reads a plugin as the specs that will lie in the project's folder `into`.
pub(crate) fn read(
    source: &Tree,
    plugin: &Plugin,
    into: &ProjectPath,
    findings: &mut Vec<Finding>,
) -> Option<PluginContents> {
    let folder = match &plugin.place {
        PluginPlace::Folder(folder) => folder,
        PluginPlace::Elsewhere { url, revision, path } => {
            findings
                .push(elsewhere_error(url, revision.as_deref(), path.as_deref()).at(&plugin.described_in));
            return None;
        }
    };
    // The name is looked for in each text of the plugin.
    if plugin.name.as_ref().is_some_and(|name| name.len() > limits::NAME_BYTES) {
        let excess = format!("names a plugin in over {} bytes", limits::NAME_BYTES);
        findings.push(limits::exceeded(plugin.described_in.as_str(), &excess).help("shorten its `name`"));
        return None;
    }
    let catalog = Catalog::built_in();
    let host = Host::for_bundle(plugin.format.host.clone(), plugin.format, &catalog, Map::new(), findings)?;
    let root = into.join(OWN_FILES).ok()?;
    let mut stage = Stage { source, plugin, folder, root, files: BTreeMap::new(), findings: Vec::new() };
    stage.add_parts(&host);

    let tree = Tree::in_memory(stage.files.iter().map(|(path, file)| (path.clone(), file.bytes.clone())));
    let project = Project {
        config: Config::from_keys(&tree, &json!({ "targets": [host.id] }), findings)?,
        catalog: Arc::new(catalog),
        templates: Arc::new(Templates::load(&tree, findings)),
        hosts: vec![host],
        specs: Vec::new(),
        personal: None,
        tree,
    };
    let hosts: Vec<&Host> = project.hosts.iter().collect();
    let proposal =
        import::import(&project, &hosts, &Ledger::default(), ImportMode::Convert, Waivers::default());
    stage.report_import(&proposal);
    let files = stage.files_of(proposal, &project);
    let is_broken = has_error(&stage.findings);
    findings.append(&mut stage.findings);
    if is_broken { None } else { Some(PluginContents { files }) }
}

fn elsewhere_error(url: &str, revision: Option<&str>, path: Option<&str>) -> Finding {
    let revision = revision.map(|revision| format!(" --ref {}", shell_word(revision))).unwrap_or_default();
    let path = path.map(|path| format!(" --path {}", shell_word(path))).unwrap_or_default();
    Finding::error(Code::NotImported, "the plugin is in another repository")
        .help(format!("run `hostmap pack add {}{revision}{path}`", shell_word(url)))
}

impl Stage<'_> {
    /// Returns the files of the imported specs, and those of the plugin if any spec refers to them.
    fn files_of(&mut self, proposal: ImportProposal, project: &Project) -> BundleFiles {
        let own_files = self.own_files();
        let mut files = BundleFiles::new();
        let mut needs_own_files = false;
        let portable_hooks = hooks::HookReader::new(self, project, &own_files);
        let mut remarks = Vec::new();
        for mut draft in proposal.drafts.into_values() {
            match draft.kind {
                Kind::Instructions => self.turn_into_rule(&mut draft, project),
                Kind::Hook => remarks.extend(portable_hooks.make_portable(&mut draft)),
                Kind::Mcp => self.place_server(&mut draft),
                _ => {}
            }
            let text = draft.to_text();
            remarks.extend(self.unfilled_variable(&draft, &text));
            needs_own_files |= text.contains(self.root.as_str());
            files.extend(in_pack(&draft.path).map(|path| (path, FileContents::from_bytes(text.into()))));
        }
        self.findings.append(&mut remarks);
        for (copy, staged) in &proposal.copies {
            let origin = self.files.get(staged).map(|file| self.source.read(&file.origin));
            files.extend(in_pack(copy).zip(origin.and_then(|read| read.or_report(&mut self.findings)?)));
        }
        for path in own_files.iter().filter(|_| needs_own_files) {
            let copy =
                ProjectPath::from_static(OWN_FILES).join(path.strip_folder(self.folder).unwrap_or_default());
            files.extend(copy.ok().zip(self.source.read(path).or_report(&mut self.findings).flatten()));
        }
        files
    }

    /// Lists the plugin's files, apart from those that a host would load from the copy, such as its contributors'
    /// instructions. Where no spec can refer to them, none is listed.
    fn own_files(&mut self) -> Vec<ProjectPath> {
        let root = self.root.as_str().as_bytes();
        if !self.files.values().any(|file| memchr::memmem::find(&file.bytes, root).is_some())
            && self.plugin.format.layout.server_folder.is_none()
        {
            return Vec::new();
        }
        let catalog = Catalog::built_in();
        let signs = catalog.signs_of_use().flat_map(|(_, signs)| signs).map(|sign| &sign.path);
        let names: Vec<&String> = signs.chain(&BUNDLE_INDEX.passed_over).collect();
        self.files_at(self.folder, &|path| names.iter().any(|name| *name == path.name()))
    }

    /// Makes a rule of the text that always loads, since a project has instructions of its own.
    fn turn_into_rule(&self, draft: &mut SpecDraft, project: &Project) {
        let stem = format!("{}-instructions", self.root.parent().name());
        if let Some(path) = project.config.spec_path(Kind::Rule, &stem) {
            (draft.kind, draft.path) = (Kind::Rule, path);
        }
    }

    /// Starts a server in the plugin's copy if it started in the plugin, unless its paths lead there already.
    fn place_server(&self, draft: &mut SpecDraft) {
        let inside = self.plugin.format.layout.server_folder.as_deref();
        if inside.is_none() || draft.keys.get("cwd").and_then(Value::as_str) != inside {
            return;
        }
        if draft.to_text().contains(self.root.as_str()) {
            draft.keys.shift_remove("cwd");
        } else {
            draft.keys.insert("cwd".to_owned(), self.root.as_str().into());
        }
    }

    fn unfilled_variable(&self, draft: &SpecDraft, text: &str) -> Option<Finding> {
        let variable = self.plugin.format.layout.unfilled.as_ref()?.get()?.find(text)?.as_str();
        let finding =
            Finding::warning(Code::Caveat, format!("`{variable}` has a value only in an installed plugin"))
                .effect("it stays as it is")
                .help("give it a value in a spec of your own with the same name");
        Some(finding.at(&self.origin_of(draft)))
    }

    /// Returns the file of the source that a draft was read from.
    pub(super) fn origin_of(&self, draft: &SpecDraft) -> ProjectPath {
        let staged = draft.origin.as_ref().and_then(|origin| self.files.get(&origin.path));
        staged.map_or(&self.plugin.described_in, |file| &file.origin).clone()
    }

    /// Adds what the import has found and has left, at the paths of the source.
    fn report_import(&mut self, proposal: &ImportProposal) {
        for finding in &proposal.findings {
            // These ask for an edit of a spec, which a pack does not take.
            if finding.spec.is_some() && matches!(finding.code, Code::HiddenValue | Code::HostOnly) {
                continue;
            }
            let path = finding.file().and_then(|file| ProjectPath::new(file).ok()).unwrap_or_default();
            let origin = match (proposal.drafts.get(&path), self.files.get(&path)) {
                (Some(draft), _) => self.origin_of(draft),
                (None, file) => file.map_or(&self.plugin.described_in, |file| &file.origin).clone(),
            };
            let span =
                finding.span().filter(|_| self.files.contains_key(&path) && origin.extension() != "json");
            let mut message = finding.message.clone();
            if !path.is_root() {
                message = message.replace(&format!("`{path}"), &format!("`{origin}")).into();
            }
            self.findings.push(Finding {
                level: finding.level.min(Level::Warning),
                message,
                place: Some(Place { file: origin.as_str().into(), span: span.cloned().map(Into::into) }),
                help: None,
                ..finding.clone()
            });
        }
        for (location, reason) in &proposal.left_alone {
            let Some(file) = self.files.get(&location.path) else { continue };
            if !matches!(reason, LeaveReason::Readme | LeaveReason::Empty | LeaveReason::Unreadable) {
                let keys = location.keys.as_ref().map(|keys| format!(" ({keys})")).unwrap_or_default();
                let message = format!("`{}`{keys} is left out: {reason}", file.origin);
                self.findings.push(Finding::warning(Code::NotImported, message).at(&file.origin));
            }
        }
    }
}

/// Returns the path that a file among a project's specs has in a pack.
fn in_pack(path: &ProjectPath) -> Option<ProjectPath> {
    ProjectPath::new(path.strip_folder(&Layout::Native.path(""))?).ok()
}
