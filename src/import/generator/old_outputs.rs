//! Takes over the files and entries that a generator has written, so that sync replaces or removes them.
//!
//! Most have no mark. One counts as the generator's if it has the name of an imported source that its host got,
//! and, where it is a text, shares most of its lines with the sources. All else stays its author's.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::GeneratorSetup;
use super::items::values_at;
use super::reading::SourceSpec;
use crate::base::digest::Digest;
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::base::value::{self, Map, Value};
use crate::format::meaning::{self, distinct_lines};
use crate::format::{Format, Source, markdown};
use crate::import::search::{FoundFile, route_readers};
use crate::import::{Importer, LeaveReason};
use crate::model::finding::{Code, Finding};
use crate::model::{HostId, Kind};
use crate::plan::{self, Claim, OwnedPart};
use crate::table::EntryTarget;

/// A file at a path where the generator writes one kind of spec for a host.
struct PossibleOutput {
    host: HostId,
    kind: Kind,
    file: FoundFile,
    /// The key that holds the text, if the file is a structured one.
    body_key: Option<String>,
}

/// The imported specs, for looking up.
struct ImportedSources<'s> {
    setup: &'s GeneratorSetup,
    specs: &'s [SourceSpec],
    by_name: HashMap<String, Vec<&'s SourceSpec>>,
    /// The lines of all their texts.
    lines: HashSet<&'s str>,
}

impl<'s> ImportedSources<'s> {
    fn new(setup: &'s GeneratorSetup, specs: &'s [SourceSpec]) -> Self {
        let mut by_name: HashMap<String, Vec<&SourceSpec>> = HashMap::new();
        for spec in specs {
            for name in &spec.known_as {
                by_name.entry(name.to_lowercase()).or_default().push(spec);
            }
        }
        let lines = specs.iter().flat_map(|spec| distinct_lines(&spec.body)).collect();
        Self { setup, specs, by_name, lines }
    }

    /// Returns the specs that a host got as this kind of output: those of one name, or without a name all.
    fn behind(&self, host: &HostId, kind: Kind, name: Option<&String>) -> Vec<&'s SourceSpec> {
        let mut specs = match name.and_then(|name| name.rsplit('/').next()) {
            Some(name) => self.by_name.get(&name.to_lowercase()).cloned().unwrap_or_default(),
            None => self.specs.iter().collect(),
        };
        specs.retain(|spec| {
            spec.hosts.contains(host)
                && !spec.unsupported_by.contains(host)
                && may_be_written_as(spec.kind, kind)
        });
        specs
    }
}

impl Importer<'_> {
    /// Claims what the generator has written for the imported specs.
    pub(super) fn take_over_old_outputs(&mut self, setup: &GeneratorSetup, specs: &[SourceSpec]) {
        let sources = ImportedSources::new(setup, specs);
        let mut taken = HashSet::new();
        for output in self.possible_outputs(&sources) {
            let FoundFile { path, resolved, .. } = &output.file;
            if setup.is_among_sources(resolved) && !setup.is_among_sources(path) {
                self.leave_alone(path, LeaveReason::LinkIntoSources { tool: setup.name });
            }
            if !taken.contains(&output.file.resolved) && self.take_over_file(&sources, &output) {
                taken.insert(output.file.resolved);
            }
        }
        self.take_over_planned_entries(specs);
        for reader in self.project.hosts.iter().flat_map(route_readers) {
            if let (Some(shape), Kind::Hook | Kind::Mcp) = (reader.route.destination.entry(), reader.kind) {
                for file in
                    self.search.find(reader).files.iter().filter(|file| !taken.contains(&file.resolved))
                {
                    self.take_over_entries(&sources, &reader.host.id, reader.kind, shape, &file.resolved);
                }
            }
        }
        self.take_over_pointers(setup, &taken);
        self.proposal.claims.sort();
        self.proposal.claims.dedup_by(|a, b| (&a.path, &a.part, &a.digest) == (&b.path, &b.part, &b.digest));
    }

    fn possible_outputs(&self, sources: &ImportedSources) -> Vec<PossibleOutput> {
        let hosts = sources.setup.hosts();
        let mut outputs = Vec::new();
        let active = self.project.hosts.iter().filter(|host| hosts.contains(&host.id));
        for reader in active.flat_map(route_readers) {
            if reader.kind.has_body() && reader.route.destination.entry().is_none() {
                let (host, kind, body_key) = (&reader.host.id, reader.kind, &reader.route.body.key);
                let files = self.search.find(reader).files.into_iter();
                outputs.extend(files.map(|file| PossibleOutput {
                    host: host.clone(),
                    kind,
                    file,
                    body_key: body_key.clone(),
                }));
            }
        }
        let scopes: IndexSet<&str> = sources.specs.iter().filter_map(scope_of).collect();
        for generated in &sources.setup.table.generated_files {
            for host in hosts.iter().filter(|host| generated.host.as_ref().is_none_or(|only| only == *host)) {
                for file in self.files_in_scopes(&generated.path, &scopes) {
                    outputs.push(PossibleOutput {
                        host: host.clone(),
                        kind: generated.kind,
                        file,
                        body_key: None,
                    });
                }
            }
        }
        outputs
    }

    /// Returns the files that fit a pattern, with each of `scopes` for its `<scope>`, even where git ignores them.
    fn files_in_scopes(&self, pattern: &Pattern, scopes: &IndexSet<&str>) -> Vec<FoundFile> {
        if pattern.slots().all(|slot| slot != "scope") {
            return self.search.files_fitting(pattern);
        }
        let mut files = Vec::new();
        for scope in scopes {
            for mut file in self.search.files_fitting(&Pattern::new(&pattern.fill_with(&[("scope", scope)])))
            {
                file.bindings.insert("scope".to_owned(), (*scope).to_owned());
                files.push(file);
            }
        }
        files
    }

    /// Claims a file if the generator has written it, and returns whether it did.
    fn take_over_file(&mut self, sources: &ImportedSources, output: &PossibleOutput) -> bool {
        let (tree, FoundFile { path, resolved, bindings }) = (&self.project.tree, &output.file);
        let (Ok(Some(source)), Some(bytes)) = (tree.source(path), tree.bytes(path)) else { return false };
        if !self.ledger.claims_on(resolved).is_empty() || !self.may_claim(sources.setup, resolved) {
            return false;
        }
        let folder = bindings.get("scope").or(bindings.get("directory")).map(String::as_str);
        let is_marked = sources.setup.has_marked(&source.text);
        let mut specs =
            sources.behind(&output.host, output.kind, bindings.get("name").filter(|_| !is_marked));
        specs.retain(|spec| folder.is_none() || scope_of(spec) == folder);
        if specs.is_empty() {
            return false;
        }
        if output.kind.has_body() {
            let text = text_of_output(sources.setup, output, &source);
            let lines = distinct_lines(&text);
            if !is_marked && !is_made_from(&lines, &specs) {
                if bindings.contains_key("name") && self.visited.insert(resolved.clone()) {
                    self.proposal.findings.push(namesake_warning(sources.setup, path));
                }
                return false;
            }
            let new_line =
                text.lines().map(str::trim).find(|line| !line.is_empty() && !sources.lines.contains(line));
            self.proposal.findings.extend(new_line.map(|line| unknown_line_warning(&source, line)));
        }
        let hosts = std::slice::from_ref(&output.host);
        self.claim_old(resolved, (OwnedPart::File, meaning::digest(resolved, &bytes)), hosts);
        if output.kind == Kind::Skill {
            for spec in specs {
                self.take_over_assets(sources.setup, spec, &path.parent(), hosts);
            }
        }
        true
    }

    /// Claims the copies of a skill's other files in `folder`.
    fn take_over_assets(
        &mut self,
        setup: &GeneratorSetup,
        skill: &SourceSpec,
        folder: &ProjectPath,
        hosts: &[HostId],
    ) {
        let (tree, start) = (&self.project.tree, skill.location.path.parent());
        let assets = skill.assets.iter().filter_map(|asset| asset.strip_folder(&start));
        for name in assets.chain(skill.companions.keys().map(String::as_str)) {
            if let Ok(copy) = folder.join(name).and_then(|copy| tree.resolve(&copy))
                && let Some(digest) = plan::digest_on_disk(tree, &copy)
                && self.may_claim(setup, &copy)
            {
                self.claim_old(&copy, (OwnedPart::File, digest), hosts);
            }
        }
    }

    /// Claims each key that sync is going to set for the specs, and each item that is in its list already.
    fn take_over_planned_entries(&mut self, specs: &[SourceSpec]) {
        let mut documents = HashMap::new();
        for (path, entry) in
            specs.iter().flat_map(|spec| &spec.entries).filter(|(_, entry)| !entry.is_scaffold)
        {
            let document = documents.entry(path).or_insert_with(|| self.parse_output(path));
            let Some(present) = value::get(document, &entry.keys) else { continue };
            let Some(list) = &entry.list else {
                self.claim_old(path, plan::key_claim(&entry.keys, present), &entry.hosts);
                continue;
            };
            if value::items(present).contains(&entry.value) && list.items_key.is_none() {
                self.claim_old(path, item_claim(&entry.keys, &entry.value), &entry.hosts);
            }
        }
    }

    /// Claims the servers that have a source's name, and the hooks that run a source's command.
    fn take_over_entries(
        &mut self,
        sources: &ImportedSources,
        host: &HostId,
        kind: Kind,
        shape: &EntryTarget,
        path: &ProjectPath,
    ) {
        let (document, hosts) = (Value::from(self.parse_output(path)), std::slice::from_ref(host));
        let specs = sources.behind(host, kind, None);
        let texts: Vec<&String> =
            specs.iter().flat_map(|spec| &spec.known_as).filter(|text| !text.is_empty()).collect();
        for found in values_at(&document, &shape.at) {
            if found.position.is_none() {
                if found.bindings.get("name").is_some_and(|name| texts.contains(&name)) {
                    self.claim_old(path, plan::key_claim(&found.keys, found.value), hosts);
                }
                continue;
            }
            for unit in plan::split_into_units(0, found.value, shape.items.as_deref()) {
                let mut values =
                    unit.item.as_object().into_iter().flat_map(Map::values).filter_map(Value::as_str);
                if values.any(|value| texts.iter().any(|text| is_same_action(value, text))) {
                    let part = OwnedPart::Item {
                        at: found.keys.as_slice().into(),
                        items: shape.items.as_deref().map(Into::into),
                    };
                    self.claim_old(path, (part, unit.digest), hosts);
                }
            }
        }
    }

    /// Claims the settings by which the generator has pointed a host at the files that are `taken`.
    fn take_over_pointers(&mut self, setup: &GeneratorSetup, taken: &HashSet<ProjectPath>) {
        let mut values =
            Map::from_iter([("taken".to_owned(), taken.iter().map(ProjectPath::as_str).collect())]);
        for key in setup.table.generated_keys.iter().filter(|key| setup.hosts().contains(&key.host)) {
            for path in key.files.iter().filter_map(|path| self.project.tree.resolve(path).ok()) {
                for found in values_at(&self.parse_output(&path).into(), &key.at) {
                    values.insert("item".to_owned(), found.value.clone());
                    if key.when.holds(&[&values]) == Ok(true) {
                        let claim = if key.at.is_list { item_claim } else { plan::key_claim };
                        self.claim_old(
                            &path,
                            claim(&found.keys, found.value),
                            std::slice::from_ref(&key.host),
                        );
                    }
                }
            }
        }
    }

    /// Returns the keys of a structured file. One that does not parse has none, and sync reports it.
    fn parse_output(&self, path: &ProjectPath) -> Map {
        let Ok(Some(source)) = self.project.tree.source(path) else { return Map::new() };
        Format::from_path(path).parse(&source).unwrap_or_default()
    }

    /// Returns false for a source that a host reads through a link, and for what is no output.
    fn may_claim(&self, setup: &GeneratorSetup, path: &ProjectPath) -> bool {
        !setup.is_among_sources(path) && !self.project.config.is_input(path)
    }

    /// Takes a part of a file over, unless that is unmanaged or hostmap has written there already.
    fn claim_old(&mut self, path: &ProjectPath, (part, digest): (OwnedPart, Digest), hosts: &[HostId]) {
        let is_item = matches!(part, OwnedPart::Item { .. });
        let mut claims = self.ledger.claims_on(path).iter();
        let is_ours = claims
            .any(|claim| claim.part.address() == part.address() && (!is_item || claim.digest == digest));
        if !is_ours && !self.project.config.is_unmanaged(path) {
            self.proposal.claims.push(Claim::taking_over(path, part, digest, hosts));
        }
    }
}

/// Returns whether a generator may write one kind of source as a file that a host takes for the `output` kind.
fn may_be_written_as(source: Kind, output: Kind) -> bool {
    match output {
        Kind::Instructions | Kind::Rule => matches!(source, Kind::Instructions | Kind::Rule),
        Kind::Skill => matches!(source, Kind::Skill | Kind::Command | Kind::Agent),
        _ => source == output,
    }
}

fn scope_of(spec: &SourceSpec) -> Option<&str> {
    spec.keys.get("scope")?.as_str()
}

fn item_claim(address: &[String], item: &Value) -> (OwnedPart, Digest) {
    let digest = plan::split_into_units(0, item, None)
        .pop()
        .map_or_else(|| Digest::of_value(item), |unit| unit.digest);
    (OwnedPart::Item { at: address.into(), items: None }, digest)
}

/// Returns whether a value in a hook is a source's text, perhaps with a folder before it.
fn is_same_action(value: &str, text: &str) -> bool {
    let unquoted = value.replace('"', "");
    unquoted.strip_suffix(&text.replace('"', "")).is_some_and(|start| {
        start.is_empty() || (start.ends_with('/') && start.starts_with(['$', '.']) && !start.contains(' '))
    })
}

/// Returns the text of an output, without its keys and the generator's own lines.
fn text_of_output(setup: &GeneratorSetup, output: &PossibleOutput, source: &Source) -> String {
    let format = Format::from_path(&output.file.path);
    let text = match &output.body_key {
        Some(key) if format != Format::Markdown => {
            format.parse(source).ok().and_then(|keys| value::text(keys.get(key)?))
        }
        _ => markdown::split(&source.text).map(|(_, body)| body.to_owned()),
    };
    let text = text.unwrap_or_else(|| source.text.clone());
    match setup.table.boilerplate.get() {
        Some(boilerplate) => boilerplate.replace_all(&text, "").into_owned(),
        None => text,
    }
}

/// Returns whether half of some lines are from the specs, or they hold all of one spec that has several.
fn is_made_from(lines: &HashSet<&str>, specs: &[&SourceSpec]) -> bool {
    let texts: Vec<HashSet<&str>> = specs.iter().map(|spec| distinct_lines(&spec.body)).collect();
    let known: HashSet<&str> = texts.iter().flatten().copied().collect();
    2 * lines.intersection(&known).count() >= lines.len()
        || texts.iter().any(|text| text.len() > 1 && text.is_subset(lines))
}

fn namesake_warning(setup: &GeneratorSetup, path: &ProjectPath) -> Finding {
    Finding::warning(
        Code::Kept,
        format!("`{path}` has the name of a source of {}, but another text", setup.name),
    )
    .at(path)
    .effect("it stays yours, so sync may stop at it, or a host may load both")
    .help("delete it if it is an old output")
}

fn unknown_line_warning(source: &Source, line: &str) -> Finding {
    Finding::warning(Code::EditedOutput, "this output has text that is in no source")
        .at(source.at_text(line))
        .effect("the next sync replaces or removes the file, and keeps a backup")
        .help("if someone added that text by hand, copy it into the spec")
}
