//! Finds the files that a host loads because of how this very project is set up: an entry point may be a link
//! or include another file, and a setting may name further files.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use once_cell::sync::OnceCell;

use super::HostContext;
use super::tokens::{self, BodyToken};
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::base::value;
use crate::format::{Format, block, header};
use crate::model::Kind;
use crate::project::Project;
use crate::spec;
use crate::table::{Destination, EntryTarget, FurtherRead, NestedLoading, OutputScope};
use crate::tree::Tree;

/// A file that a host loads with the instructions of one folder.
pub(super) struct ReachedFile {
    /// The file, with links resolved.
    pub file: ProjectPath,
    /// The path under which the host finds it: its own, or that of a link or of an including file.
    pub name: ProjectPath,
    /// The entry point or the settings file that leads there.
    pub through: ProjectPath,
    pub way: WayToFile,
}

/// How a host comes to load a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WayToFile {
    /// It is an entry point or the target of one that is a link, or a setting names it.
    Direct,
    Included,
    /// The host loads it only while it has no entry point, which anyone may add at any time.
    ForLackOfEntryPoint,
}

/// The files that one host reaches, by folder. Each list is made on first use.
#[derive(Default)]
pub(super) struct ReachedFiles {
    at_root: OnceCell<Arc<[ReachedFile]>>,
    in_folders: Mutex<HashMap<ProjectPath, Arc<[ReachedFile]>>>,
}

/// The files that each entry point includes. All hosts of one run share them, since an entry point may be large.
#[derive(Default)]
pub(super) struct IncludedFiles(OnceCell<Mutex<HashMap<ProjectPath, Vec<ProjectPath>>>>);

impl IncludedFiles {
    /// Returns what the file at `path` includes: as the specs have it if they name it, and else as the disk does.
    fn of(&self, project: &Project, path: &ProjectPath) -> Vec<ProjectPath> {
        let known = self.0.get_or_init(|| adopted_includes(project).into());
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.clone()).or_insert_with(|| included_by_hand(&project.tree, path)).clone()
    }
}

impl HostContext<'_> {
    /// Returns the files that the host loads with the instructions of a folder.
    pub(super) fn reached_from(&self, folder: &ProjectPath) -> Arc<[ReachedFile]> {
        if folder.is_root() {
            return self.reached.at_root.get_or_init(|| self.find_reached(folder)).clone();
        }
        match self.reached.in_folders.lock() {
            Ok(mut known) => known.entry(folder.clone()).or_insert_with(|| self.find_reached(folder)).clone(),
            Err(_) => self.find_reached(folder),
        }
    }

    fn find_reached(&self, folder: &ProjectPath) -> Arc<[ReachedFile]> {
        let mut reached = Vec::new();
        if self.host.scope == OutputScope::User {
            return reached.into();
        }
        let table = &self.host.table;
        let mut entry_points = self.paths_in(folder, self.entry_point_patterns(folder));
        for path in &entry_points {
            reached.extend(self.reach(path, path, WayToFile::Direct));
        }
        let borrowed = table.also_reads.values().filter(|rule| rule.kinds.contains(&Kind::Instructions));
        entry_points.extend(self.paths_in(folder, borrowed.map(|rule| &rule.path)));
        entry_points.sort();
        entry_points.dedup();
        for path in entry_points.iter().filter(|path| self.follows_includes_in(path)) {
            let included = self.included_files.of(self.project, path);
            reached.extend(included.iter().filter_map(|file| self.reach(file, path, WayToFile::Included)));
        }
        for read in table.context.reads.values().filter(|read| read.kind == Kind::Instructions) {
            reached.extend(self.named_in_setting(folder, read));
            reached.extend(self.read_for_lack_of_entry_point(folder, read));
        }
        reached.into()
    }

    fn reach(&self, file: &ProjectPath, through: &ProjectPath, way: WayToFile) -> Option<ReachedFile> {
        let name = if way == WayToFile::Included { through } else { file }.clone();
        Some(ReachedFile { file: self.project.tree.resolve(file).ok()?, name, through: through.clone(), way })
    }

    /// Returns the patterns of the files of instructions that the host looks for whenever it works in a folder.
    fn entry_point_patterns(&self, folder: &ProjectPath) -> impl Iterator<Item = &Pattern> {
        let table = &self.host.table;
        let mut patterns = Vec::new();
        for route in table.routes.values() {
            if matches!(route.kind, Some(Kind::Instructions | Kind::Rule))
                && let Destination::Section(section) = &route.destination
            {
                patterns.extend([&section.file].into_iter().chain(&section.named_in));
            }
        }
        let reads_folder = folder.is_root() || table.context.nested == NestedLoading::OnRead;
        let reads = table.context.reads.values().filter(move |_| reads_folder);
        let unconditional = reads.filter(|read| read.kind == Kind::Instructions && read.unless.is_empty());
        patterns.into_iter().chain(unconditional.filter_map(|read| read.path.as_ref()))
    }

    /// Fills patterns for a folder. One without `<directory>` is for the root alone.
    fn paths_in<'p>(
        &self,
        folder: &ProjectPath,
        patterns: impl Iterator<Item = &'p Pattern>,
    ) -> Vec<ProjectPath> {
        let directory = if folder.is_root() { "." } else { folder.as_str() };
        let mut paths = Vec::new();
        for pattern in patterns {
            if folder.is_root() || pattern.slots().any(|slot| slot == "directory") {
                let filled = pattern.fill(|slot| match slot {
                    "directory" => Some(directory.to_owned()),
                    _ => self.host.output(slot),
                });
                paths.extend(filled.ok().and_then(|text| ProjectPath::new(&text).ok()));
            }
        }
        paths.sort();
        paths.dedup();
        paths
    }

    fn follows_includes_in(&self, path: &ProjectPath) -> bool {
        let table = &self.host.table;
        !table.context.no_includes_in.iter().any(|name| name == path.name())
            && table
                .routes
                .values()
                .any(|route| route.kind == Some(Kind::Instructions) && route.body.file.is_some())
    }

    fn named_in_setting(&self, folder: &ProjectPath, read: &FurtherRead) -> Vec<ReachedFile> {
        let Some(setting) = read.listed_in.as_ref().filter(|_| folder.is_root() || read.in_each_folder)
        else {
            return Vec::new();
        };
        let Some(settings_file) = self.paths_in(&ProjectPath::root(), [&setting.file].into_iter()).pop()
        else {
            return Vec::new();
        };
        let files =
            self.list_at(setting, &settings_file).into_iter().filter_map(|name| folder.join(&name).ok());
        files.filter_map(|file| self.reach(&file, &settings_file, WayToFile::Direct)).collect()
    }

    /// Returns the texts in one of the host's settings: as a spec gives them, or else as its file has them.
    fn list_at(&self, setting: &EntryTarget, file: &ProjectPath) -> Vec<String> {
        let keys: Vec<String> = setting.at.keys.iter().map(Pattern::to_string).collect();
        if let Some(in_specs) = self.globals.get("settings").and_then(|settings| settings.as_object())
            && let Some(list) = value::get(in_specs, &keys).or_else(|| in_specs.get(&keys.join(".")))
        {
            return value::strings(Some(list));
        }
        let Ok(Some(source)) = self.project.tree.source(file) else { return Vec::new() };
        let on_disk = Format::from_path(file).parse(&source).unwrap_or_default();
        value::strings(value::get(&on_disk, &keys))
    }

    /// Returns the root's file that the host reads because it has no instructions of its own.
    fn read_for_lack_of_entry_point(&self, folder: &ProjectPath, read: &FurtherRead) -> Option<ReachedFile> {
        if !folder.is_root() || read.unless.is_empty() {
            return None;
        }
        let has_entry_point = self.specs_of_kind(Kind::Instructions).next().is_some()
            || self.paths_in(folder, read.unless.iter()).iter().any(|path| self.is_file(path));
        let path = self.paths_in(folder, read.path.iter()).pop().filter(|_| !has_entry_point)?;
        self.reach(&path, &path, WayToFile::ForLackOfEntryPoint)
    }
}

/// Returns the files that a person's part of a file includes. Our own part may be gone after this sync.
fn included_by_hand(tree: &Tree, path: &ProjectPath) -> Vec<ProjectPath> {
    let Ok(Some(source)) = tree.source(path) else { return Vec::new() };
    let Ok(parts) = block::split(&source) else { return Vec::new() };
    if parts.block.is_none() && header::generator(&source.text).is_some() {
        return Vec::new();
    }
    [parts.before, parts.after].iter().flat_map(|text| includes_in(text, &path.parent())).collect()
}

/// Returns what each native file of the instructions and rules includes, as the specs have it.
fn adopted_includes(project: &Project) -> HashMap<ProjectPath, Vec<ProjectPath>> {
    let mut includes: HashMap<ProjectPath, Vec<ProjectPath>> = HashMap::default();
    for spec in project.specs.iter().filter(|spec| matches!(spec.kind, Kind::Instructions | Kind::Rule)) {
        for file in &spec.adoption.files {
            let in_body = includes.entry(file.path.clone()).or_default();
            if spec.body.contains('@') {
                let text =
                    spec::text_for_hosts(&spec.body, &|name| project.catalog.stands_for(name, &file.host));
                in_body.extend(includes_in(&text, &ProjectPath::root()));
            }
            if let Some(pointer) = &file.included_by {
                includes.entry(pointer.clone()).or_default().push(file.path.clone());
            }
        }
    }
    includes
}

/// Returns the file, with links resolved, that the one at `path` includes, if it says nothing else.
pub(crate) fn target_of_pointer(tree: &Tree, path: &ProjectPath) -> Option<ProjectPath> {
    let source = tree.source(path).ok()??;
    if source.text.split_whitespace().nth(1).is_some() {
        return None;
    }
    tree.resolve(includes_in(&source.text, &path.parent()).first()?).ok()
}

/// Returns the files that a text includes by paths that start at `folder`.
fn includes_in(text: &str, folder: &ProjectPath) -> Vec<ProjectPath> {
    let mut files = Vec::new();
    for (_, token) in tokens::scan(text, Kind::Instructions, &|_| false) {
        if let BodyToken::File(named) = token {
            files.extend(folder.follow(named));
        }
    }
    files
}
