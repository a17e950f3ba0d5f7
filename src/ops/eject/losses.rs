//! Finds what an eject would lose or break. Each error here stops it, unless it is forced.

use std::collections::BTreeSet;

use crate::base::path::ProjectPath;
use crate::base::text::name_some;
use crate::config::{self, Builtin, PersonalMemory};
use crate::format::Format;
use crate::hook::Launcher;
use crate::model::Layout;
use crate::model::finding::{Code, Fallible, Finding, Level};
use crate::model::layout::FOLDER;
use crate::model::protocol::HookMoment;
use crate::plan::eject::{self, EjectSteps, Inventory, mentions};
use crate::plan::{Goal, Plan};
use crate::project::{self, Project};

const GUARDS_NEED_HOSTMAP: &str = "portable hooks and deny rules need hostmap, and may stop guarding";
const LAUNCHER_HELP: &str = "remove `protocol: portable` or set `outputs.<host>.deny-hook: false`, and sync; \
                             or pass `--force`: without hostmap, \
                             a script gets each host's own input, a deny rule is skipped, and `failClosed` blocks every call";

/// A planned eject, with the sync that would bring its outputs up to date.
pub(super) struct LossReview<'a> {
    pub project: &'a Project,
    pub goal: &'a Goal,
    pub plan: &'a Plan,
    pub inventory: &'a Inventory,
    pub steps: &'a EjectSteps,
}

/// Returns an error that names some files after `what`, or nothing if there are none.
fn error_about(code: Code, what: &str, paths: &[&ProjectPath], help: &str) -> Option<Finding> {
    let first = *paths.first()?;
    Some(Finding::error(code, format!("{what}: {}", name_some(paths))).at(first).help(help))
}

/// Works like [`error_about`], but returns a warning.
fn warning_about(code: Code, what: &str, paths: &[&ProjectPath], help: &str) -> Option<Finding> {
    Some(Finding { level: Level::Warning, ..error_about(code, what, paths, help)? })
}

/// Warns of the launchers of portable hooks that guard nothing. They still run their scripts without hostmap.
fn untranslated_hooks(launchers: &[&ProjectPath]) -> Option<Finding> {
    let what = "without hostmap, portable hooks get each host's own input";
    let help = "keep hostmap installed, or first remove `protocol: portable` and sync";
    warning_about(Code::Caveat, what, launchers, help)
}

/// Warns of the launchers that call hostmap only on Windows, and elsewhere start a shell script.
fn hooks_for_windows(launchers: &[&ProjectPath]) -> Option<Finding> {
    let what = "on Windows, protected paths and the memory's start-up hooks work only with hostmap";
    warning_about(Code::Caveat, what, launchers, "on Linux and macOS they go on working")
}

impl LossReview<'_> {
    /// Returns all the errors, and a warning for each thing that only deserves a look.
    pub(super) fn findings(&self) -> Fallible<Vec<Finding>> {
        let found = [
            self.local_inputs(),
            self.unsaved_specs(),
            self.outdated_outputs(),
            self.store_in_home(),
            self.broken_links(),
            self.differing_outputs(),
        ];
        Ok(found.into_iter().chain(self.dependent_files()?).flatten().collect())
    }

    /// Returns the inputs that are neither in git nor copied out: the personal ones, and the others.
    fn unique_inputs(&self) -> (Vec<&ProjectPath>, Vec<&ProjectPath>) {
        let personal = config::personal_inputs(&self.project.tree, Layout::Native);
        let unique = self.steps.inputs.unique.iter();
        unique
            .filter(|path| !self.inventory.is_copied(path) && !path.is_desktop_metadata())
            .partition(|path| personal.iter().any(|input| path.strip_folder(input).is_some()))
    }

    fn local_inputs(&self) -> Option<Finding> {
        let (local, _) = self.unique_inputs();
        let help = format!(
            "move them elsewhere, or pass `--force`, which saves them in `{}/`",
            self.inventory.backup_folder
        );
        error_about(Code::Personal, "eject removes your local specs and config", &local, &help)
    }

    /// Finds the specs that differ from the last commit. If none was ever committed, finds those that no
    /// output holds.
    fn unsaved_specs(&self) -> Option<Finding> {
        let specs = &self.project.specs;
        let (_, mut unsaved) = self.unique_inputs();
        let forced = format!("or pass `--force`, which saves them in `{}/`", self.inventory.backup_folder);
        if eject::has_committed_inputs(&self.project.tree) {
            let files: BTreeSet<_> =
                specs.iter().flat_map(|spec| spec.assets.iter().chain([&spec.path])).collect();
            let scripts: Vec<ProjectPath> =
                self.inventory.our_folders().filter_map(|folder| folder.join("scripts").ok()).collect();
            unsaved.retain(|path| {
                files.contains(path)
                    || project::is_setup_file(path)
                    || scripts.iter().any(|folder| path.strip_folder(folder).is_some())
            });
            let what = "eject removes specs or config with uncommitted changes";
            return error_about(Code::Git, what, &unsaved, &format!("commit them, {forced}"));
        }
        let mut unwritten: BTreeSet<&ProjectPath> = specs.iter().map(|spec| &spec.path).collect();
        for artifact in self.goal.artifacts.iter().filter(|artifact| !artifact.is_withheld) {
            for path in artifact.specs() {
                unwritten.remove(path);
            }
        }
        unsaved.retain(|path| unwritten.contains(path));
        let what = "eject removes specs that are neither in git nor in any output";
        error_about(Code::Git, what, &unsaved, &format!("commit or delete them, {forced}"))
    }

    fn outdated_outputs(&self) -> Option<Finding> {
        // The outputs of another tool's project are that tool's to update, until hostmap has synced there.
        if self.project.config.layout == Layout::Legacy
            && !self.project.tree.exists(&ProjectPath::from_static(FOLDER))
        {
            return None;
        }
        let paths: Vec<_> = self.plan.changes.iter().map(|change| &change.path).collect();
        let help = "run `hostmap sync` first, or pass `--force` to leave them so";
        error_about(Code::OutOfDate, "outputs are missing or out of date", &paths, help)
    }

    /// Finds the outputs and copies that run hostmap, or that name its folder where no copy can help.
    fn dependent_files(&self) -> Fallible<[Option<Finding>; 6]> {
        let (tree, inputs) = (&self.project.tree, &self.steps.inputs);
        let copied = inputs.disposable.union(&inputs.unique).filter(|path| self.inventory.is_copied(path));
        let (mut callers, mut dangling, mut dangling_prose) = (Vec::new(), Vec::new(), Vec::new());
        let (mut guards, mut other_hooks, mut for_windows) = (Vec::new(), Vec::new(), Vec::new());
        for path in self.inventory.outputs.iter().chain(copied).filter(|path| tree.is_file(path)) {
            let Some(text) = eject::read_text(tree, path)? else { continue };
            let is_prose = eject::format_of(path, &text) == Format::Markdown;
            if let Some(launcher) = Launcher::parse(&text) {
                if launcher.script.is_some() {
                    for_windows.push(path)
                } else if launcher.moment().is_none_or(HookMoment::is_gate) {
                    guards.push(path)
                } else {
                    other_hooks.push(path)
                }
            } else if !is_prose && mentions::runs_hostmap(&text) {
                callers.push(path);
            }
            if mentions::has_dangling(tree, self.inventory, path, &text) {
                if is_prose { dangling_prose.push(path) } else { dangling.push(path) }
            }
        }
        let help = "change or delete their specs and sync, or pass `--force` to leave them so";
        let what = "files name `.hostmap/` with no path that can be copied out";
        let prose = warning_about(
            Code::Kept,
            "texts still speak of `.hostmap/`",
            &dangling_prose,
            "reword them by hand",
        );
        Ok([
            error_about(Code::Caveat, GUARDS_NEED_HOSTMAP, &guards, LAUNCHER_HELP),
            untranslated_hooks(&other_hooks),
            hooks_for_windows(&for_windows),
            error_about(Code::Caveat, "hooks or servers run hostmap, and will stop working", &callers, help),
            error_about(Code::UnknownReference, what, &dangling, help),
            prose,
        ])
    }

    fn store_in_home(&self) -> Option<Finding> {
        let config = &self.project.with_local_layer().config;
        if !config.builtins.contains(&Builtin::Memory) || config.personal_memory != PersonalMemory::Repo {
            return None;
        }
        let store = config::memory::personal_store(&self.project.tree, config);
        let message =
            format!("start-up hooks need hostmap to find your personal memory in `{}`", store.display());
        Some(
            Finding::error(Code::Caveat, message)
                .help("pass `--force`, and move the facts into the checkout's store"),
        )
    }

    /// Finds the links that lead into hostmap's folder, and what an output names there that cannot be copied.
    fn broken_links(&self) -> Option<Finding> {
        let tree = &self.project.tree;
        let mut links = tree.walk();
        links.retain(|path| {
            !self.inventory.is_in_our_folders(path)
                && tree.resolve(path).is_ok_and(|target| self.inventory.is_in_our_folders(&target))
        });
        for part in self.inventory.named.iter().filter(|part| !tree.is_file(part)) {
            links.extend(tree.list(part).skipped.into_iter().map(|(path, _)| path));
        }
        let what = "links lead into `.hostmap/`, or cannot be copied out of it";
        let help = "replace each with a copy of what it leads to, or pass `--force`";
        error_about(Code::UnsafePath, what, &links.iter().collect::<Vec<_>>(), help)
    }

    /// Warns of the outputs that no sync would update, because they were edited or their spec was refused.
    fn differing_outputs(&self) -> Option<Finding> {
        let kept = self.plan.findings.iter().filter(|finding| finding.code == Code::Kept);
        let mut files: BTreeSet<&str> = kept.filter_map(Finding::file).collect();
        for artifact in self.goal.artifacts.iter().filter(|artifact| artifact.is_withheld) {
            if self.inventory.outputs.contains(&artifact.path) {
                files.insert(artifact.path.as_str());
            }
        }
        if files.is_empty() {
            return None;
        }
        let names = name_some(&files.into_iter().collect::<Vec<_>>());
        let warning =
            Finding::warning(Code::Kept, format!("outputs differ from their specs, and stay so: {names}"));
        Some(warning.effect("every edit is kept, but later changes of the specs may be missing"))
    }
}
