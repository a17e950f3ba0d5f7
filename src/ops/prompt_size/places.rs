//! Finds the files that a host loads: those of its routes, of `also-reads` and of `context.reads`.

use std::collections::HashSet;

use globset::{GlobBuilder, GlobSet};

use super::files::SyncedFiles;
use crate::base::path::ProjectPath;
use crate::base::pattern::{Pattern, PatternPart};
use crate::base::value;
use crate::format::Format;
use crate::model::Kind;
use crate::table::{
    Destination, EntryTarget, FurtherRead, Host, NestedLoading, Overlap, Route, SectionTarget,
};

/// The kinds that can be part of a request.
const SENT_KINDS: [Kind; 5] = [Kind::Instructions, Kind::Rule, Kind::Skill, Kind::Agent, Kind::Command];

/// Where a host is at work.
pub(super) enum WorkingPlace {
    /// It was started in this folder, and has read nothing yet.
    Folder(ProjectPath),
    /// It was started at the root, and has read this file.
    File(ProjectPath),
}

impl WorkingPlace {
    /// Returns the folder where the host was started.
    pub(super) fn start(&self) -> ProjectPath {
        match self {
            Self::Folder(folder) => folder.clone(),
            Self::File(_) => ProjectPath::root(),
        }
    }
}

/// A file that a host loads.
pub(super) struct LoadedFile<'a> {
    pub path: ProjectPath,
    /// The kind of what it holds. A file that is all sections counts as instructions.
    pub kind: Kind,
    /// The host's route that reads it, if one does.
    pub route: Option<&'a Route>,
    /// What the host does if it has an item of the same name already.
    pub overlap: Overlap,
}

/// Looks for the files of one host.
pub(super) struct FileFinder<'a> {
    files: &'a SyncedFiles<'a>,
    host: &'a Host,
    start: ProjectPath,
    /// The folders whose own files the host loads, from the root down.
    folders: Vec<ProjectPath>,
}

impl<'a> FileFinder<'a> {
    pub(super) fn new(files: &'a SyncedFiles<'a>, host: &'a Host, place: &WorkingPlace) -> Self {
        let start = place.start();
        let mut folder = match place {
            WorkingPlace::File(file) if host.table.context.nested == NestedLoading::OnRead => file.parent(),
            _ => start.clone(),
        };
        let mut folders = vec![folder.clone()];
        while !folder.is_root() {
            folder = folder.parent();
            folders.push(folder.clone());
        }
        folders.reverse();
        Self { files, host, start, folders }
    }

    /// Returns each file that the host loads once, its own first.
    pub(super) fn find_all(&self) -> Vec<LoadedFile<'a>> {
        let table = &self.host.table;
        let mut loaded = Vec::new();
        let mut routes: Vec<&Route> = table.routes.values().collect();
        // Such a route takes only the files that no other has.
        routes.sort_by_key(|route| route.import.if_unread);
        for route in routes {
            loaded.extend(self.files_of_route(route));
        }
        for rule in table.also_reads.values() {
            let Some(&kind) = rule.kinds.iter().find(|kind| SENT_KINDS.contains(kind)) else { continue };
            let paths = self.matching(self.host, &rule.path, kind).into_iter();
            loaded.extend(paths.map(|path| LoadedFile { path, kind, route: None, overlap: rule.overlap }));
        }
        for read in table.context.reads.values() {
            let (kind, paths) = (read.kind, self.paths_of_read(read).into_iter());
            loaded.extend(paths.map(|path| LoadedFile {
                path,
                kind,
                route: None,
                overlap: Overlap::OneWins,
            }));
        }
        let mut seen = HashSet::new();
        loaded.retain(|file| seen.insert(file.path.clone()));
        loaded
    }

    fn files_of_route(&self, route: &'a Route) -> Vec<LoadedFile<'a>> {
        let Some(kind) =
            route.kind.filter(|kind| SENT_KINDS.contains(kind) && !route.extra && route.fallback.is_none())
        else {
            return Vec::new();
        };
        let read_as = match route.destination {
            Destination::Entry(_) => return Vec::new(),
            Destination::Section(_) => Kind::Instructions,
            Destination::File(_) | Destination::Folder(_) => kind,
        };
        let mut paths = self.paths_of_route(route, read_as);
        // The host finds a section that is not in the file it looks for through an include there.
        if let Destination::Section(SectionTarget { named_in: Some(entry_point), .. }) = &route.destination {
            paths = self.matching(self.host, entry_point, kind);
        }
        if let (Kind::Instructions, Some(local)) = (kind, &self.host.local) {
            let personal: Vec<ProjectPath> = self.host.local_files().collect();
            let found = self.matching(local, route.destination.path(), kind);
            paths.extend(found.into_iter().filter(|path| personal.contains(path)));
        }
        let paths = paths.into_iter();
        paths
            .map(|path| LoadedFile { path, kind: read_as, route: Some(route), overlap: Overlap::OneWins })
            .collect()
    }

    /// Returns the files in the first of a route's places that has any.
    fn paths_of_route(&self, route: &Route, kind: Kind) -> Vec<ProjectPath> {
        let own = route.destination.path();
        let Some(places) = &route.import.from else { return self.matching_unless_hidden(route, own, kind) };
        for place in places {
            let mut paths = Vec::new();
            for pattern in place.forms() {
                let pattern = if pattern.to_string() == "." { own } else { pattern };
                paths.extend(self.matching_unless_hidden(route, pattern, kind));
            }
            if !paths.is_empty() {
                return paths;
            }
        }
        Vec::new()
    }

    /// Returns the files that fit a pattern, with the route's `hidden-by` file in place of the one beside it.
    fn matching_unless_hidden(&self, route: &Route, pattern: &Pattern, kind: Kind) -> Vec<ProjectPath> {
        let mut paths = Vec::new();
        for (folder, glob) in self.globs(self.host, pattern, kind) {
            let hiding =
                route.hidden_by.as_ref().and_then(|name| folder.join(&glob).ok()?.parent().join(name).ok());
            match hiding.filter(|path| self.files.has(path)) {
                Some(path) => paths.push(path),
                None => paths.extend(self.expand(&folder, &glob)),
            }
        }
        paths
    }

    fn paths_of_read(&self, read: &FurtherRead) -> Vec<ProjectPath> {
        if read.unless.iter().any(|pattern| !self.matching(self.host, pattern, read.kind).is_empty()) {
            return Vec::new();
        }
        let mut paths = Vec::new();
        if let Some(pattern) = &read.path {
            paths = self.matching(self.host, pattern, read.kind);
        }
        if read.skips_hidden {
            paths.retain(|path| !path.as_str().contains("/."));
        }
        let folders = if read.in_each_folder { self.folders.clone() } else { vec![ProjectPath::root()] };
        for glob in read.listed_in.as_ref().and_then(|setting| self.list_at(setting)).unwrap_or_default() {
            paths.extend(folders.iter().flat_map(|folder| self.expand(folder, &glob)));
        }
        paths
    }

    /// Returns the texts that a setting of the host lists.
    fn list_at(&self, setting: &EntryTarget) -> Option<Vec<String>> {
        let path = self.matching(self.host, &setting.file, Kind::Settings).pop()?;
        let settings = Format::from_path(&path).parse(&self.files.source(&path)?).ok()?;
        let keys: Vec<String> = setting.at.keys.iter().map(Pattern::to_string).collect();
        Some(value::strings(value::get(&settings, &keys)))
    }

    fn matching(&self, host: &Host, pattern: &Pattern, kind: Kind) -> Vec<ProjectPath> {
        let globs = self.globs(host, pattern, kind);
        globs.iter().flat_map(|(folder, glob)| self.expand(folder, glob)).collect()
    }

    /// Turns a path pattern into a glob for each folder where the host tries it. An unset output gives none.
    fn globs(&self, host: &Host, pattern: &Pattern, kind: Kind) -> Vec<(ProjectPath, String)> {
        let filled = pattern.fill_known(|name| host.output(name));
        let (folders, rest) = match filled.split_once('/') {
            Some(("<scope>" | "<directory>", rest)) => (self.folders.clone(), rest),
            _ if host.table.context.start_only.contains(&kind) => (vec![self.start.clone()], filled.as_str()),
            _ => (vec![ProjectPath::root()], filled.as_str()),
        };
        let mut glob = String::new();
        for part in Pattern::new(rest).parts() {
            glob += match part {
                PatternPart::Text(text) => text.as_str(),
                PatternPart::Slot(slot) if host.table.outputs.contains_key(slot) => return Vec::new(),
                PatternPart::Slot(slot) if slot == "scope" => "**",
                // The name of a command may hold its group, which is a folder.
                PatternPart::Slot(_) if kind == Kind::Command => "**/*",
                PatternPart::Slot(_) => "*",
            };
        }
        folders.into_iter().map(|folder| (folder, glob.clone())).collect()
    }

    /// Returns the files that fit a glob from a folder.
    fn expand(&self, folder: &ProjectPath, glob: &str) -> Vec<ProjectPath> {
        let Some(wildcard) = glob.find('*') else {
            return folder.join(glob).into_iter().filter(|path| self.files.has(path)).collect();
        };
        let (fixed, rest) = glob.split_at(glob[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let (Ok(base), Ok(rest)) =
            (folder.join(fixed), GlobBuilder::new(rest).literal_separator(true).build())
        else {
            return Vec::new();
        };
        // Unlike `compile_matcher`, a set does not panic on a glob that is too large.
        let Ok(matcher) = GlobSet::new([rest]) else { return Vec::new() };
        let mut paths = self.files.below(&base);
        paths.retain(|path| path.strip_folder(&base).is_some_and(|rest| matcher.is_match(rest)));
        paths.into_iter().filter(|path| self.files.has(path)).collect()
    }
}
