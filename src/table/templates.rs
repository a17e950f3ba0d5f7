//! Finds and renders minijinja templates. A project's template replaces the built-in one of the same name.

use std::collections::HashMap;
use std::sync::{Arc, RwLock};

use foldhash::HashSet;
use minijinja::Environment;
use once_cell::sync::OnceCell;

use super::PROJECT_TEMPLATES;
use super::engine::{self, EvalError, EvalErrorKind};
use super::jail::{self, JailTask};
use crate::base::path::ProjectPath;
use crate::base::{embedded, suggest};
use crate::format::Source;
use crate::model::finding::{Code, Fallible, Finding, OrReport, Place};
use crate::pack::PackTables;
use crate::tree::Tree;

/// The templates that a project can use.
pub(crate) struct Templates {
    environment: OnceCell<Environment<'static>>,
    /// The files in `.hostmap/templates/`, by their paths below it.
    project_templates: HashMap<String, Source>,
    /// The variables that each built-in template reads, filled on first use.
    variables: RwLock<foldhash::HashMap<String, Arc<HashSet<String>>>>,
}

impl Templates {
    /// Reads the templates of the packs that have an approved table, and the project's own over them. None is
    /// compiled until it is used.
    pub(crate) fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Self {
        let packs = PackTables::all(tree).into_iter().filter(PackTables::has_approved_table);
        let mut project_templates = HashMap::new();
        for folder in
            packs.map(|tables| tables.templates_folder).chain([ProjectPath::from_static(PROJECT_TEMPLATES)])
        {
            // A pack's approval covers the same files.
            for path in tree.list_except(&folder, &ProjectPath::is_desktop_metadata).files {
                if tree.is_link(&path) && tree.is_private(&path) {
                    let finding =
                        Finding::error(Code::Personal, format!("`{path}` is a link to a private file"));
                    findings.push(finding.at(&path).help("remove the link, or add that file to git"));
                } else if !path.name().starts_with('.')
                    && let Some(name) = path.strip_folder(&folder)
                    && let Some(source) = tree.source(&path).or_report(findings).flatten()
                {
                    project_templates.insert(name.to_owned(), source);
                }
            }
        }
        Self { environment: OnceCell::new(), project_templates, variables: RwLock::default() }
    }

    /// Returns the variables that a built-in template reads.
    ///
    /// Returns `None` for a template of the project's, which may read any variable by including another.
    pub(crate) fn variables_read(&self, name: &str) -> Option<Arc<HashSet<String>>> {
        if let Some(cached) = self.variables.read().ok()?.get(name) {
            return Some(cached.clone());
        }
        if self.project_templates.contains_key(name) {
            return None;
        }
        let template = self.environment().get_template(name).ok()?;
        let variables = Arc::new(HashSet::from_iter(template.undeclared_variables(false)));
        self.variables.write().ok()?.insert(name.to_owned(), variables.clone());
        Some(variables)
    }

    /// Renders the template `name` with these values.
    pub(crate) fn render(&self, name: &str, values: &impl serde::Serialize) -> Fallible<String> {
        // No built-in template includes another, so only the project's own need the jail.
        let rendered = if self.project_templates.contains_key(name) {
            let task = JailTask::Template { name: name.to_owned(), project_templates: self.project_texts() };
            jail::run(&task, values)
        } else {
            engine::render(self.environment(), name, values)
        };
        rendered.map_err(|error| self.finding(name, &error).into())
    }

    /// Renders built-in templates as one, so that the later ones can call the macros of the first. `separator`
    /// stands between them, and a name that no template has is passed over.
    pub(crate) fn render_joined(
        names: &[String],
        separator: &str,
        values: &impl serde::Serialize,
    ) -> Fallible<String> {
        let texts: Vec<&str> =
            names.iter().filter_map(|name| embedded::text(&embedded::TEMPLATES, name)).collect();
        let name = names.join(" + ");
        let environment = engine::template_environment([(name.clone(), texts.join(separator))].into());
        engine::render(&environment, &name, values)
            .map_err(|error| Finding::error(Code::InvalidTable, error_message(&name, &error)).into())
    }

    /// Fails if a template is missing or does not compile.
    pub(super) fn compile(&self, name: &str) -> Result<(), EvalError> {
        self.environment().get_template(name)?;
        Ok(())
    }

    /// Returns the way out of an error in the template `name`.
    pub(super) fn help(&self, name: &str, error: &EvalError) -> String {
        if error.kind != EvalErrorKind::MissingTemplate {
            return "fix the template".to_owned();
        }
        let built_in = embedded::TEMPLATES.files().filter_map(|file| file.path().to_str());
        suggest::help(name, self.project_templates.keys().map(String::as_str).chain(built_in))
    }

    fn finding(&self, name: &str, error: &EvalError) -> Finding {
        let failed_name = error.template.as_deref().unwrap_or(name);
        let place = match self.project_templates.get(failed_name) {
            Some(source) => source.at_line(error.line.unwrap_or(1), 1),
            None => Place { file: format!("templates/{name}").into(), span: None },
        };
        Finding::error(Code::InvalidTable, error_message(name, error)).help(self.help(name, error)).at(place)
    }

    fn environment(&self) -> &Environment<'static> {
        self.environment.get_or_init(|| {
            let mut environment = engine::template_environment(self.project_texts());
            // Only built-in templates run here. Their work grows with the specs, which have limits of their own.
            environment.set_fuel(None);
            environment
        })
    }

    fn project_texts(&self) -> HashMap<String, String> {
        self.project_templates.iter().map(|(name, source)| (name.clone(), source.text.clone())).collect()
    }
}

/// Returns the message for an error in the template `name`.
pub(super) fn error_message(name: &str, error: &EvalError) -> String {
    if error.kind == EvalErrorKind::MissingTemplate {
        format!("there is no template `{name}`")
    } else {
        format!("the template `{name}` fails: {}", error.detail)
    }
}
