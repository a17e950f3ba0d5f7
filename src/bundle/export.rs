//! Translates a project's specs into the files of one bundle.

use std::collections::HashSet;
use std::sync::Arc;

use super::relocate::{BundledScript, Relocator};
use super::{BundleFiles, ROOT_OUTPUT};
use crate::base::path::ProjectPath;
use crate::base::secret;
use crate::base::value::Map;
use crate::config::PluginSettings;
use crate::model::HostId;
use crate::model::finding::{Code, Fallible, Finding, Level, OrReport, Reason};
use crate::plan;
use crate::project::Project;
use crate::spec::assets::is_named_like_credentials;
use crate::table::{BundleFormat, Host};
use crate::translate::{self, Artifact, ArtifactContent, ArtifactEntry, Refusals};
use crate::tree::{FileContents, Tree};

/// Returns the files of a bundle, in a folder named after its format, and its marketplace beside that.
pub(crate) fn export(
    project: &Project,
    plugin: &PluginSettings,
    format: &BundleFormat,
    findings: &mut Vec<Finding>,
) -> Option<BundleFiles> {
    let outputs = Map::from_iter([("plugin".to_owned(), plugin.to_value())]);
    let host = Host::for_bundle(HostId::new(format.name), format, &project.catalog, outputs, findings)?;
    let root = host.output(ROOT_OUTPUT)?;
    let mut relocator = Relocator::new(project, &host, &format.layout, &plugin.name);
    let mut specs = Vec::new();
    for spec in &project.specs {
        if !format.layout.only_read.contains(&spec.kind) {
            specs.extend(relocator.relocate(spec));
        } else if spec.filter.admits(&host.id) {
            let finding = translate::kind_unsupported(&host.id, spec.kind, false).host(&host.id);
            relocator.findings.push(spec.attribute_finding(finding));
        }
    }
    let Relocator { copies, findings: mut new_findings, .. } = relocator;
    let bundled = Project {
        tree: project.tree.reopen(),
        config: project.config.unchanged(&project.tree)?,
        catalog: Arc::clone(&project.catalog),
        templates: Arc::clone(&project.templates),
        hosts: vec![host],
        specs,
        personal: None,
    };
    translate::LossPolicy::new(&bundled, Refusals::Enforce).apply(&mut new_findings);
    let mut artifacts = translate::translate_project(&bundled, Refusals::Enforce, &mut new_findings);
    findings.extend(new_findings.into_iter().filter_map(worded_for_bundle));
    artifacts.retain(|artifact| !artifact.is_withheld);

    let mut files = scripts_of(&project.tree, &artifacts, copies, format, findings);
    for artifact in &artifacts {
        // The first part of an output's path stands for the bundle's folder, or for the one above it.
        let (first, name) = artifact.path.as_str().split_once('/').unwrap_or_default();
        let path = if first == root { format!("{}/{name}", format.name) } else { name.to_owned() };
        let contents = contents_of(&project.tree, artifact).or_report(findings).flatten();
        files.extend(ProjectPath::new(&path).ok().zip(contents));
    }
    Some(files)
}

/// Returns the scripts of the specs that have reached the bundle.
fn scripts_of(
    tree: &Tree,
    artifacts: &[Artifact],
    scripts: Vec<BundledScript>,
    format: &BundleFormat,
    findings: &mut Vec<Finding>,
) -> BundleFiles {
    let exported: HashSet<&ProjectPath> = artifacts.iter().flat_map(Artifact::specs).collect();
    let mut files = BundleFiles::new();
    for script in scripts.iter().filter(|script| exported.contains(&script.spec)) {
        if let Ok(path) = ProjectPath::new(&format!("{}/{}", format.name, script.name))
            && !files.contains_key(&path)
            && let Some(contents) = publishable_copy(tree, &script.source).or_report(findings).flatten()
        {
            files.insert(path, contents);
        }
    }
    files
}

/// Says that a loss is the format's and not the host's, and makes a warning of one that withholds a spec.
fn worded_for_bundle(mut finding: Finding) -> Option<Finding> {
    if finding.level == Level::Refusal {
        finding.level = Level::Warning;
        let reason = finding.effect.map(|effect| format!(", since {effect}")).unwrap_or_default();
        finding.effect = Some(format!("the spec is left out{reason}").into());
    }
    let is_loss = matches!(finding.code, Code::LossyField | Code::AccessWidens)
        || matches!(finding.reason, Reason::KindUnsupported { .. });
    if let Some(host) = finding.host.as_ref().filter(|_| is_loss)
        && let Some(rest) = finding.message.strip_prefix(&format!("{host} "))
    {
        finding.message = format!("a bundle for {host} {rest}").into();
    }
    // Such a step is for whoever installs the bundle.
    (finding.code != Code::HostStep).then_some(finding)
}

/// Returns the whole file that an artifact stands for, unless that would be empty.
fn contents_of(tree: &Tree, artifact: &Artifact) -> Fallible<Option<FileContents>> {
    let text = match &artifact.content {
        ArtifactContent::Copy(source) => return publishable_copy(tree, source),
        ArtifactContent::Entries { entries, format } => {
            if entries.iter().all(|entry| entry.is_scaffold || entry.is_withheld) {
                return Ok(None);
            }
            let printed = format.print(&document_of(entries));
            let text = printed.map_err(|error| Finding::io("write", &artifact.path, error))?;
            plan::escape_slashes(&text, *format, entries).unwrap_or(text)
        }
        content => content.text().unwrap_or_default().into_owned(),
    };
    if secret::contains_token(&text) {
        let specs = artifact.specs();
        let mut culprits = specs.filter(|spec| tree.bytes(spec).is_some_and(|bytes| holds_token(&bytes)));
        return Err(credential_error(culprits.next().unwrap_or(&artifact.path)).into());
    }
    let mut contents = FileContents::from_bytes(text.into_bytes());
    contents.executable = artifact.executable;
    Ok(Some(contents).filter(|contents| !contents.bytes.is_empty()))
}

/// Returns the keys of a structured file that has nothing but these entries.
fn document_of(entries: &[ArtifactEntry]) -> Map {
    let mut document = Map::new();
    for entry in entries.iter().filter(|entry| !entry.is_withheld) {
        plan::add_entry(&mut document, entry);
    }
    document
}

/// Reads a script or an asset, and fails for one that must not be published.
fn publishable_copy(tree: &Tree, source: &ProjectPath) -> Fallible<Option<FileContents>> {
    // Where git ignores the whole folder of specs, that says nothing of one file in it.
    if tree.is_private(source) && !tree.is_ignored(&ProjectPath::new(source.first_part()).unwrap_or_default())
    {
        let finding =
            Finding::error(Code::Personal, format!("`{source}` is private, and would be published"));
        return Err(finding.at(source).help("add it to git, or remove it").into());
    }
    let contents = tree.read(source)?;
    if is_named_like_credentials(source) || contents.as_ref().is_some_and(|file| holds_token(&file.bytes)) {
        return Err(credential_error(source).into());
    }
    Ok(contents)
}

fn holds_token(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok_and(secret::contains_token)
}

fn credential_error(file: &ProjectPath) -> Finding {
    Finding::error(
        Code::LiteralSecret,
        format!("`{file}` looks like it holds a credential, and would be published"),
    )
    .at(file)
    .help("take the credential out, and refer to a variable instead")
}
