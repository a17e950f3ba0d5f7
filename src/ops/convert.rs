//! Writes one host's files for other hosts, without making a project.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::Context;
use super::changes::{ChangeSet, WriteOptions, WriteState};
use crate::apply::{self, Writer};
use crate::base::path::ProjectPath;
use crate::base::value::Map;
use crate::config::{self, Config};
use crate::format::Format;
use crate::import::{
    self, DraftOrigin, ImportMode, ImportProposal, LeaveReason, NativeLocation, SpecDraft, Waivers,
};
use crate::model::HostId;
use crate::model::finding::{Code, Finding, Level, has_error};
use crate::plan::{Backup, Goal, HostSelection, Ledger, OnConflict, Plan};
use crate::project::{self, LoadOptions, Project};
use crate::spec::Spec;
use crate::table::{Catalog, Host};
use crate::translate::{self, Artifact, ArtifactContent, GeneratedText, Refusals};
use crate::tree::Tree;

/// What to convert, and how.
pub(crate) struct ConvertOptions {
    /// The name of the host whose files are read.
    pub from: String,
    /// The names of the hosts to write files for.
    pub to: Vec<String>,
    pub write: WriteOptions,
    pub refusals: Refusals,
    pub on_conflict: OnConflict,
    pub waivers: Waivers,
}

/// What a conversion came to.
#[derive(Default)]
pub(crate) struct ConvertOutcome {
    pub changes: ChangeSet,
    /// The number of files that were up to date.
    pub unchanged: usize,
    /// The hosts that files were written for.
    pub hosts: IndexSet<HostId>,
    /// Each native file or entry that was not converted, with the reason.
    pub left_alone: IndexMap<NativeLocation, LeaveReason>,
}

/// Imports one host's files in memory, and writes the resulting specs for other hosts as the user's own files.
pub(crate) fn convert(context: &mut Context, options: &ConvertOptions) -> Option<ConvertOutcome> {
    let tree = context.open_tree_or_directory()?;
    let findings = &mut context.findings;
    let hosts = Direction::resolve(&tree, options, findings)?;
    let config = hosts.config(&tree, findings)?;
    let mut project = Project::load(tree, LoadOptions::without_specs().with_config(config), findings)?;

    let imported = read_native_files(&project, &hosts.from, options, findings);
    project.specs = imported.drafts.values().filter_map(|draft| spec_in_place(&project, draft)).collect();
    project.hosts.retain(|host| hosts.to.contains(&host.id));
    warn_of_host_only_specs(&project, &hosts.to, options, findings);

    let artifacts = translate_for_new_hosts(&project, &imported, options, findings);
    let goal = Goal::exactly(artifacts, HostSelection::Only(hosts.to.clone()), options.on_conflict);
    let plan = plan_without_ledger(&project, &goal, findings);
    if has_error(findings) || !options.write.writes() {
        findings.retain(|finding| finding.code != Code::HostStep);
    }
    if has_error(findings) {
        return Some(ConvertOutcome::default());
    }

    let diffs = options.write.diffs(&project.tree, &plan.changes);
    let mut state = WriteState::Previewed;
    if options.write.writes() {
        let attempt = apply::exclude_private_backups(&project.tree, &plan.changes)
            .and_then(|()| apply::change_files(&Writer::unlocked(&project.tree), &plan.changes, &[]));
        state = WriteState::after(attempt.map(|_| None), context);
    }
    Some(ConvertOutcome {
        changes: ChangeSet { changes: plan.changes, diffs, state },
        unchanged: plan.unchanged,
        hosts: hosts.to,
        left_alone: imported.left_alone,
    })
}

/// The hosts to convert from and to. A name may stand for a group.
struct Direction {
    from: IndexSet<HostId>,
    to: IndexSet<HostId>,
}

impl Direction {
    fn resolve(tree: &Tree, options: &ConvertOptions, findings: &mut Vec<Finding>) -> Option<Self> {
        let catalog = Catalog::load(tree, findings);
        let from = project::resolve_host_names(&catalog, std::slice::from_ref(&options.from), findings);
        let to = project::resolve_host_names(&catalog, &options.to, findings);
        if let Some(both) = from.intersection(&to).next() {
            findings.push(
                Finding::error(Code::UnknownHost, format!("{both} cannot be converted to itself"))
                    .help("leave it out of `--to`"),
            );
        }
        if has_error(findings) { None } else { Some(Self { from, to }) }
    }

    /// Returns a config that enables all the hosts. The new files become the user's own, so they get no header.
    fn config(&self, tree: &Tree, findings: &mut Vec<Finding>) -> Option<Config> {
        let targets: Vec<&HostId> = self.from.union(&self.to).collect();
        let mut outputs = Map::new();
        for host in &self.to {
            outputs.insert(host.to_string(), json!({ "provenance-header": false }));
        }
        Config::from_keys(tree, &json!({ "targets": targets, "outputs": outputs }), findings)
    }
}

fn read_native_files(
    project: &Project,
    from: &IndexSet<HostId>,
    options: &ConvertOptions,
    findings: &mut Vec<Finding>,
) -> ImportProposal {
    let sources: Vec<&Host> = project.hosts.iter().filter(|host| from.contains(&host.id)).collect();
    let mut imported =
        import::import(project, &sources, &Ledger::default(), ImportMode::Convert, options.waivers);
    for finding in imported.findings.drain(..) {
        // These speak of a spec's file, and none is written.
        let is_about_spec_file =
            finding.spec.is_some() && matches!(finding.code, Code::HiddenValue | Code::HostOnly);
        if !is_about_spec_file {
            findings.push(finding);
        }
    }
    if imported.drafts.is_empty() && !has_error(findings) {
        let has_private_files =
            imported.left_alone.values().any(|reason| matches!(reason, LeaveReason::IgnoredByGit));
        let help = match config::find_file(&project.tree) {
            _ if has_private_files => {
                "its files are private; `--share-private` converts them all the same".to_owned()
            }
            Some(_) => format!("this project has specs, so use `hostmap sync -t {}`", options.to.join(",")),
            None => "run it at the root of your project".to_owned(),
        };
        let message = format!("{} has nothing here to convert", options.from);
        findings.push(Finding::error(Code::NotImported, message).help(help));
    }
    imported
}

/// Returns a draft as a spec that lives in its native file, so that findings and assets point there.
fn spec_in_place(project: &Project, draft: &SpecDraft) -> Option<Spec> {
    let DraftOrigin { path, assets } = draft.origin.clone()?;
    let Ok(Some(source)) = project.tree.source(&path) else {
        return None;
    };
    let spec = draft.to_spec(project).ok()?;
    Some(Spec { path, assets, source: source.into(), ..spec })
}

fn warn_of_host_only_specs(
    project: &Project,
    to: &IndexSet<HostId>,
    options: &ConvertOptions,
    findings: &mut Vec<Finding>,
) {
    for spec in &project.specs {
        if to.iter().any(|host| spec.filter.admits(host)) {
            continue;
        }
        let message = format!(
            "{} are not converted, since their commands read {}'s input",
            spec.kind.plural(),
            options.from
        );
        let finding = Finding::warning(Code::HostOnly, message)
            .at(&spec.path)
            .help("`hostmap import` makes specs of them, and shows their portable form");
        findings.push(spec.attribute_finding(finding));
    }
}

/// Returns the files to write: the artifacts of the imported specs, apart from those that are there already.
fn translate_for_new_hosts(
    project: &Project,
    imported: &ImportProposal,
    options: &ConvertOptions,
    findings: &mut Vec<Finding>,
) -> Vec<Artifact> {
    let translated = translate::translate_project(project, options.refusals, findings);
    for finding in findings.iter_mut() {
        reword_for_no_project(finding);
    }
    let mut artifacts = Vec::new();
    for mut artifact in translated {
        let is_read_by_both = !matches!(artifact.content, ArtifactContent::Entries { .. })
            && imported.claims.iter().any(|claim| claim.path == artifact.path);
        if is_read_by_both {
            continue;
        }
        if would_include_itself(&project.tree, &artifact) {
            let message = format!("kept `{}`, which {} includes", artifact.path, options.from);
            findings.push(
                Finding::warning(Code::Kept, message)
                    .at(&artifact.path)
                    .help("add to it whatever else the other hosts should read"),
            );
            continue;
        }
        drop_needless_markers(&project.tree, &mut artifact);
        artifacts.push(artifact);
    }
    artifacts
}

/// Replaces advice that assumes specs to edit and a config to add to.
fn reword_for_no_project(finding: &mut Finding) {
    if finding.code == Code::LiteralSecret {
        finding.effect = Some("it stays there, and the new files read it from the environment".into());
    }
    if finding.allow_lossy_entry().is_some() {
        finding.help = match finding.level {
            Level::Refusal => Some("it is withheld; `--allow-lossy` writes it anyway".into()),
            _ => None,
        };
    }
}

/// Returns whether an artifact would replace a file that its own text includes.
fn would_include_itself(tree: &Tree, artifact: &Artifact) -> bool {
    let Some(text) = artifact.content.text() else {
        return false;
    };
    tree.is_file(&artifact.path) && text.lines().any(|line| import::is_include_of(line, &artifact.path))
}

/// Turns a managed block into a whole file, unless its markers must set it apart from other lines in that file.
fn drop_needless_markers(tree: &Tree, artifact: &mut Artifact) {
    let ArtifactContent::Block { text, format } = &artifact.content else {
        return;
    };
    let is_whole_file = *format == Format::Markdown
        || match tree.source(&artifact.path) {
            Ok(Some(source)) => *source.text == **text,
            Ok(None) => true,
            Err(_) => false,
        };
    if is_whole_file {
        artifact.content =
            ArtifactContent::Text { text: GeneratedText::new(text, None, None), if_absent: false };
    }
}

/// Plans the new files. Nothing is ours and no state is kept, so a backup goes beside its file.
fn plan_without_ledger(project: &Project, goal: &Goal, findings: &mut Vec<Finding>) -> Plan {
    let mut plan = goal.plan(project, &Ledger::default());
    plan.changes.retain(|change| goal.artifacts.iter().any(|artifact| artifact.path == change.path));
    for mut finding in plan.findings.drain(..) {
        if finding.level == Level::Error && matches!(finding.code, Code::ForeignFile | Code::EditedOutput) {
            finding = finding.help("`--keep-edits` leaves it, and `--force` replaces it and keeps a `.bak`");
        }
        findings.push(finding);
    }
    for change in &mut plan.changes {
        if change.backup == Backup::InState
            && let Some(path) = free_backup_path(&project.tree, &change.path)
        {
            change.backup = Backup::At(path);
        }
    }
    plan
}

/// Returns the first of `NAME.bak`, `NAME.2.bak` and so on that does not exist.
fn free_backup_path(tree: &Tree, path: &ProjectPath) -> Option<ProjectPath> {
    let mut candidate = path.parent().join(&format!("{}.bak", path.name())).ok()?;
    let mut number = 1;
    while tree.exists(&candidate) {
        number += 1;
        candidate = path.parent().join(&format!("{}.{number}.bak", path.name())).ok()?;
    }
    Some(candidate)
}
