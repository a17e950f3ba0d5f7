//! Records in a spec where its native files live, so that sync leaves them there.

use super::{ImportMode, Importer, NativeItem, SpecDraft};
use crate::base::path::ProjectPath;
use crate::base::value::{self, Value};
use crate::model::HostId;
use crate::spec::{NATIVE_FILES, NOT_SHARED_WITH, NativeFile};
use crate::translate::back::RouteReader;
use crate::translate::{Artifact, LinkBases, Refusals};

impl SpecDraft {
    /// Returns the files under `native-files`.
    pub(crate) fn native_files(&self) -> Vec<NativeFile> {
        let by_host = self.keys.get(NATIVE_FILES).and_then(Value::as_object).into_iter().flatten();
        let files =
            by_host.flat_map(|(host, written)| NativeFile::parse_all(&HostId::new(host), written)).flatten();
        match &self.package {
            Some(package) => {
                files.map(|file| file.with_paths(&|path| package.path_from_root(path.as_str()))).collect()
            }
            None => files.collect(),
        }
    }

    /// Replaces the files under `native-files`. Without any, the key goes.
    pub(crate) fn set_native_files(&mut self, files: &[NativeFile]) {
        if files.is_empty() {
            self.keys.shift_remove(NATIVE_FILES);
            return;
        }
        let start = self.package.as_ref().map(|package| package.folder.clone()).unwrap_or_default();
        let written: Vec<NativeFile> =
            files.iter().map(|file| file.with_paths(&|path| path.relative_to(&start))).collect();
        self.keys.insert(NATIVE_FILES.to_owned(), NativeFile::to_map(&written).into());
    }

    /// Adds a file under `native-files`, unless its host has it already.
    pub(super) fn add_native_file(&mut self, file: NativeFile) {
        let mut files = self.native_files();
        match files.iter_mut().find(|known| known.host == file.host && known.path == file.path) {
            Some(known) => known.included_by = known.included_by.take().or(file.included_by),
            None => files.push(file),
        }
        self.set_native_files(&files);
    }

    /// Returns the hosts under `not-shared-with`.
    pub(crate) fn not_shared_with(&self) -> Vec<HostId> {
        value::strings(self.keys.get(NOT_SHARED_WITH)).iter().map(|name| HostId::new(name)).collect()
    }

    /// Replaces the hosts under `not-shared-with`. Without any, the key goes.
    pub(crate) fn set_not_shared_with(&mut self, mut hosts: Vec<HostId>) {
        hosts.sort();
        hosts.dedup();
        if hosts.is_empty() {
            self.keys.shift_remove(NOT_SHARED_WITH);
        } else {
            self.keys.insert(NOT_SHARED_WITH.to_owned(), hosts.iter().map(HostId::as_str).collect());
        }
    }
}

impl Importer<'_> {
    /// Returns whether specs can remember their files. A conversion keeps no specs, and a home has one layout.
    pub(super) fn remembers_places(&self) -> bool {
        self.mode != ImportMode::Convert && self.project.tree.home().is_none()
    }

    /// Makes a draft go to an item's file for the item's host.
    pub(super) fn keep_item_in_place(&self, draft: &mut SpecDraft, item: &NativeItem) {
        if self.remembers_places() && !item.is_part_of_file {
            let (host, path) = (item.host_id().clone(), item.path.clone());
            draft.add_native_file(NativeFile { host, path, included_by: item.included_by.clone() });
        }
    }

    /// Records that a route has read some of a draft's values from the file at `path`.
    pub(super) fn record_source(&self, draft: &mut SpecDraft, reader: RouteReader, path: &ProjectPath) {
        draft.set_origin_if_missing(path);
        let usual_path = reader.route.destination.path().fill_known(|name| reader.host.output(name));
        let would_move = usual_path != path.as_str() || reader.route.import.only;
        if self.mode == ImportMode::Adopt || self.is_local_pass() || (would_move && self.remembers_places()) {
            draft.add_native_file(NativeFile {
                host: reader.host.id.clone(),
                path: path.clone(),
                included_by: None,
            });
        }
    }

    /// Takes a host's files out of a draft if sync would write them there anyway. Those in `earlier` stay.
    pub(super) fn forget_usual_places(&self, draft: &mut SpecDraft, earlier: &[NativeFile]) {
        let mut files = draft.native_files();
        // The usual place of a local spec is the host's local file, which may be the user's own.
        if files == earlier || self.is_local_pass() {
            return;
        }
        let written_in_place = self.artifacts_of(draft);
        files.retain(|file| earlier.contains(file) || self.is_written(file, &written_in_place));
        let mut without_new_files = draft.clone();
        without_new_files.set_native_files(earlier);
        let written_usually = self.artifacts_of(&without_new_files);

        let spec_bases = LinkBases::of_own_file(&self.project.tree, draft.kind, &draft.path);
        let mut hosts_that_keep_files = Vec::new();
        for file in &files {
            let is_usual = self.is_written(file, &written_usually);
            // The place of the file tells where its relative links start.
            let bases = LinkBases::new(&self.project.tree, draft.kind, std::iter::once(&file.path));
            let has_links = bases.matter_to(&draft.body) || spec_bases.matter_to(&draft.body);
            // Only in a native file do globs start in the package.
            let has_own_globs =
                draft.package.is_some() && ["globs", "paths"].iter().any(|key| draft.keys.contains_key(*key));
            if !is_usual || has_links || has_own_globs || file.included_by.is_some() || earlier.contains(file)
            {
                hosts_that_keep_files.push(file.host.clone());
            }
        }
        files.retain(|file| hosts_that_keep_files.contains(&file.host));
        draft.set_native_files(&files);
    }

    /// Returns what sync would write for a draft, if it were the only spec.
    pub(super) fn artifacts_of(&self, draft: &SpecDraft) -> Vec<Artifact> {
        let Ok(spec) = draft.to_spec(self.project) else { return Vec::new() };
        self.renderer.artifacts(&spec, Refusals::Accept, &mut Vec::new())
    }

    fn is_written(&self, file: &NativeFile, artifacts: &[Artifact]) -> bool {
        let Ok(resolved) = self.project.tree.resolve(&file.path) else { return false };
        artifacts.iter().any(|artifact| artifact.path == resolved && artifact.hosts.contains(&file.host))
    }
}
