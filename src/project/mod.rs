//! A project's three inputs, read and validated: the config, the tables and the specs.

mod hosts;
mod load;

use std::sync::Arc;

pub(crate) use self::hosts::resolve_host_names;
pub(crate) use self::load::{LoadOptions, WantedSpecs};
use crate::base::path::ProjectPath;
use crate::config::{self, Config};
use crate::model::{HostId, Layer};
use crate::spec::Spec;
use crate::table::{Catalog, Host, PROJECT_TABLES, PROJECT_TEMPLATES, Templates};
use crate::tree::Tree;

/// The loaded inputs of one project.
pub(crate) struct Project {
    pub tree: Tree,
    pub config: Config,
    pub catalog: Arc<Catalog>,
    pub templates: Arc<Templates>,
    /// The configured hosts, then any that the command line adds.
    pub hosts: Vec<Host>,
    pub specs: Vec<Spec>,
    /// The same project with the user's local specs and config applied, if there are any.
    pub personal: Option<Box<Project>>,
}

impl Project {
    /// Returns the host of this name, if it is enabled.
    pub(crate) fn host(&self, id: &HostId) -> Option<&Host> {
        self.hosts.iter().find(|host| host.id == *id)
    }

    /// Returns the project with the user's local specs and config applied, if there are any.
    pub(crate) fn with_local_layer(&self) -> &Self {
        self.personal.as_deref().unwrap_or(self)
    }

    /// Returns a project that has only the user's local specs, and whose new specs would be local too.
    pub(crate) fn local_layer_alone(&self) -> Option<Self> {
        let specs = self.with_local_layer().specs.iter().filter(|spec| spec.layer == Layer::Local);
        Some(Self {
            tree: self.tree.reopen(),
            config: self.config.with_local_sources(&self.tree)?,
            catalog: Arc::clone(&self.catalog),
            templates: Arc::clone(&self.templates),
            hosts: self.hosts.clone(),
            specs: specs.cloned().collect(),
            personal: None,
        })
    }

    /// Turns the project into its view with the user's local specs and config applied, if there are any.
    pub(crate) fn into_local_view(mut self) -> Self {
        match self.personal.take() {
            Some(personal) => *personal,
            None => self,
        }
    }
}

/// Returns whether a path is a config, a table or a template, a change to which can touch any spec.
pub(crate) fn is_setup_file(path: &ProjectPath) -> bool {
    let folders = [ProjectPath::from_static(PROJECT_TABLES), ProjectPath::from_static(PROJECT_TEMPLATES)];
    config::is_file_name(path.as_str()) || folders.iter().any(|folder| path.strip_folder(folder).is_some())
}
