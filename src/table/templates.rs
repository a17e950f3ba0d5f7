//! The minijinja templates: the built-in ones, under those of the project.

use std::collections::HashMap;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};

use super::expression::sandbox;
use crate::finding::{Code, Fallible, Finding, OrReport, Place};
use crate::format::Source;
use crate::path::ProjectPath;
use crate::tree::Tree;
use crate::{embedded, suggest};

pub struct Templates {
    environment: Environment<'static>,
    own: HashMap<String, Source>,
}

impl Templates {
    pub fn load(tree: &Tree, findings: &mut Vec<Finding>) -> Self {
        let folder = ProjectPath::fixed(".hostmap/templates");
        let files = tree.list(&folder).files.into_iter().filter(|path| !path.name().starts_with('.'));
        let own: HashMap<String, Source> = files
            .filter_map(|path| {
                Some((path.below(&folder)?.to_owned(), tree.source(&path).or_report(findings)??))
            })
            .collect();
        let mut environment = sandbox();
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.add_filter("shell_quote", shell_quote);
        environment
            .add_filter("json", |value: minijinja::Value| serde_json::to_string(&value).unwrap_or_default());
        let mut syntax = SyntaxConfig::builder();
        environment.set_syntax(
            syntax
                .trim_blocks(true)
                .lstrip_blocks(true)
                .keep_trailing_newline(true)
                .build()
                .unwrap_or_default(),
        );
        let sources = own.clone();
        environment.set_loader(move |name| {
            let text = sources.get(name).map(|source| source.text.as_str());
            Ok(text.or_else(|| embedded::text(&embedded::TEMPLATES, name)).map(str::to_owned))
        });
        Self { environment, own }
    }

    /// Fails if a template is missing or does not compile.
    pub fn check(&self, name: &str) -> Fallible<()> {
        self.environment.get_template(name).map(drop).map_err(|error| self.explain(name, &error))
    }

    pub fn render(&self, name: &str, values: &impl serde::Serialize) -> Fallible<String> {
        self.environment
            .get_template(name)
            .and_then(|template| template.render(Serde(values)))
            .map_err(|error| self.explain(name, &error))
    }

    fn explain(&self, name: &str, error: &minijinja::Error) -> Box<Finding> {
        let detail = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
        let source = self.own.get(error.name().unwrap_or(name));
        let place = source.map(|source| source.at_line(error.line().unwrap_or(1), 1));
        let built_in = embedded::TEMPLATES.files().filter_map(|file| file.path().to_str());
        let help = match error.kind() {
            minijinja::ErrorKind::TemplateNotFound => {
                suggest::help(name, self.own.keys().map(String::as_str).chain(built_in))
            }
            _ => "correct the template".to_owned(),
        };
        let finding = Finding::error(
            Code::InvalidTable,
            match error.kind() {
                minijinja::ErrorKind::TemplateNotFound => format!("there is no template `{name}`"),
                _ => format!("the template `{name}` fails: {detail}"),
            },
        )
        .help(help);
        finding.at(place.unwrap_or(Place { file: format!("templates/{name}"), spot: None })).into()
    }
}

/// One word to a POSIX shell, whatever it holds.
pub fn shell_quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
