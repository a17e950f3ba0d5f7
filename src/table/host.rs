//! An enabled host, which is its table with the project's `outputs` applied.

use std::borrow::Cow;
use std::sync::Arc;

use super::configured::{HEADER_OPTION, read_configured};
use super::outputs::{self, OutputResolver};
use super::{BundleFormat, Catalog, ReferenceSyntax, Route, Table};
use crate::base::path::ProjectPath;
use crate::base::value::{self, Map, Value};
use crate::config::Config;
use crate::model::finding::Finding;
use crate::model::portable::PORTABLE;
use crate::model::{HostId, Release, Target};
use crate::tree::Tree;

/// Whose files a host's outputs are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputScope {
    /// The team's files in a project.
    Project,
    /// One person's files in a project.
    Local,
    /// One person's files for all their projects.
    User,
}

/// A host that hostmap writes for, in one scope.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    pub id: HostId,
    pub table: Arc<Table>,
    /// The release that the config names, or `None` for the newest.
    pub release: Option<Release>,
    pub scope: OutputScope,
    /// A map of each output key that has a value.
    pub outputs: Value,
    /// The same host with the outputs that local specs go to. Only a host in the project scope has one.
    pub local: Option<Box<Host>>,
}

impl Host {
    /// Loads a host's table and applies the config to it. Returns `None` if the table does not load.
    pub(crate) fn new(
        target: Target,
        tree: &Tree,
        config: &Config,
        catalog: &Catalog,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        let table = match catalog.shared_table(&target) {
            Ok(table) => table,
            Err(errors) => {
                findings.extend(errors);
                return None;
            }
        };
        let configured = read_configured(&target.host, &table, tree, config, catalog, findings);
        let resolver =
            OutputResolver { table: &table, configured, layout: config.layout, needs: &[], tree: Some(tree) };
        Some(Self::with_outputs(&target, &table, &resolver))
    }

    /// Moves the outputs that have another default when some target has one of these `needs`.
    pub(crate) fn meet_needs(&mut self, needs: &[String], tree: &Tree, config: &Config, catalog: &Catalog) {
        let table = self.table.clone();
        if table.outputs.values().all(|output| output.on_need.is_empty()) {
            return;
        }
        let configured = read_configured(&self.id, &table, tree, config, catalog, &mut Vec::new());
        let resolver =
            OutputResolver { table: &table, configured, layout: config.layout, needs, tree: Some(tree) };
        let target = Target { host: self.id.clone(), release: self.release.clone() };
        *self = Self::with_outputs(&target, &table, &resolver);
    }

    fn with_outputs(target: &Target, table: &Arc<Table>, resolver: &OutputResolver) -> Self {
        if resolver.tree.is_some_and(|tree| tree.home().is_some()) {
            return Self::in_scope(target, table, resolver, OutputScope::User);
        }
        let mut host = Self::in_scope(target, table, resolver, OutputScope::Project);
        host.local = Some(Box::new(Self::in_scope(target, table, resolver, OutputScope::Local)));
        host
    }

    /// Loads a host's table with the paths that it has in a project whose config sets none.
    pub(crate) fn with_defaults(id: HostId, catalog: &Catalog) -> Option<Self> {
        let target = Target::from(id);
        let table = Arc::new(catalog.table(&target).ok()?);
        let resolver = OutputResolver::with_defaults(&table);
        Some(Self::in_scope(&target, &table, &resolver, OutputScope::Project))
    }

    /// Loads the table of a bundle format, as the host `id`. Its files get no header.
    pub(crate) fn for_bundle(
        id: HostId,
        format: &BundleFormat,
        catalog: &Catalog,
        mut configured: Map,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        let table = Arc::new(catalog.bundle_table(format).map_err(|errors| findings.extend(errors)).ok()?);
        configured.insert(HEADER_OPTION.to_owned(), false.into());
        let resolver = OutputResolver { configured, ..OutputResolver::with_defaults(&table) };
        Some(Self::in_scope(&Target::from(id), &table, &resolver, OutputScope::Project))
    }

    fn in_scope(target: &Target, table: &Arc<Table>, resolver: &OutputResolver, scope: OutputScope) -> Self {
        Self {
            id: target.host.clone(),
            table: table.clone(),
            release: target.release.clone(),
            scope,
            outputs: resolver.resolve(scope).into(),
            local: None,
        }
    }

    /// Returns the outputs that are paths.
    pub(crate) fn paths(&self) -> impl Iterator<Item = ProjectPath> {
        paths_among(&self.table, &self.outputs)
    }

    /// Returns all the names of each file that the host reads under several, the one that wins last.
    pub(crate) fn files_with_several_names(&self) -> impl Iterator<Item = Vec<ProjectPath>> {
        let with_names = self.table.outputs.values().filter(|output| !output.names.is_empty());
        with_names
            .filter_map(|output| Some(outputs::other_names(output, self.scope, self.outputs.as_object()?)))
    }

    /// Returns the files that the host itself sets aside for one person.
    pub(crate) fn local_files(&self) -> impl Iterator<Item = ProjectPath> {
        let personal = self.table.outputs.iter().filter(|(_, output)| output.local.is_some());
        personal.filter_map(|(key, _)| {
            let path = self.local.as_ref()?.output(key)?;
            ProjectPath::new(&path).ok()
        })
    }

    /// Returns whether a path lies where the host's user files were before a variable moved them.
    pub(crate) fn has_moved_from(&self, path: &ProjectPath) -> bool {
        if self.scope != OutputScope::User || self.paths().any(|output| path.strip_folder(&output).is_some())
        {
            return false;
        }
        let resolver = OutputResolver::with_defaults(&self.table);
        let unmoved = Value::from(resolver.resolve(OutputScope::User));
        paths_among(&self.table, &unmoved).any(|output| path.strip_folder(&output).is_some())
    }

    /// Returns the value of an output as text, or `None` if it is unset or is no scalar.
    pub(crate) fn output(&self, key: &str) -> Option<String> {
        self.output_text(key).map(Cow::into_owned)
    }

    /// Returns the same as [`Self::output`], without copying a value that is text already.
    pub(crate) fn output_text(&self, key: &str) -> Option<Cow<'_, str>> {
        value::as_text(self.outputs.as_object()?.get(key)?)
    }

    /// Returns how the host spells references to environment variables in a route's file.
    pub(crate) fn references<'a>(&'a self, route: &'a Route) -> &'a ReferenceSyntax {
        route.references.as_ref().unwrap_or(&self.table.references)
    }

    /// Returns the host's name for one of the events of portable hooks.
    pub(crate) fn native_event(&self, event: &str) -> Option<String> {
        let table = &self.table;
        let listed = match PORTABLE.protocol.moment_of(event) {
            Some(moment) => {
                table.words.get("events").and_then(|words| words.native_forms(&moment.to_string())?.pop())
            }
            None => table.events.contains_key(event).then(|| event.to_owned()),
        };
        table.dialect.as_ref()?.events.get(event).cloned().or(listed)
    }

    /// Returns whether the host's files get the header that marks them as generated.
    pub(crate) fn writes_header(&self) -> bool {
        self.output_text(HEADER_OPTION).is_none_or(|flag| flag != "false")
    }

    /// Returns the names whose `x-<host>` keys and models apply to this host, weakest first.
    pub(crate) fn override_names(&self) -> impl DoubleEndedIterator<Item = &HostId> {
        self.table.answers_to.iter().chain([&self.id])
    }
}

/// Returns those of the resolved outputs that are paths rather than options.
fn paths_among<'a>(table: &'a Table, resolved: &'a Value) -> impl Iterator<Item = ProjectPath> + 'a {
    let path_outputs = table.outputs.iter().filter(|(_, output)| output.default.is_none());
    path_outputs.filter_map(|(key, _)| ProjectPath::new(resolved.get(key)?.as_str()?).ok())
}
