//! Loads the specs of a monorepo's packages, and confines each to its package.
//!
//! The paths and globs in such a spec start in the package. They are respelled here to start at the project's
//! root, so that later stages treat the spec like any other that has a scope.

use std::borrow::Cow;

use super::{Focus, PackContents, Spec, find, globs, load, package_names, split_tool, strays};
use crate::base::value::{self, Value};
use crate::config::{Config, Package};
use crate::format::prose;
use crate::model::finding::Finding;
use crate::model::portable::PORTABLE;
use crate::model::{Kind, limits};
use crate::table::Catalog;
use crate::tree::Tree;

/// The lists of permission rules in a settings spec.
const PERMISSION_LISTS: [&str; 3] = ["allow", "ask", "deny"];

/// What a spec has only as part of a package.
#[derive(Clone, Debug)]
pub(crate) struct PackageMember {
    pub package: Package,
    /// The name that its author gave it. [`Spec::name`] is unique in the whole project.
    pub own_name: String,
    /// A rule's `globs` or a skill's `paths`, as they are written.
    pub own_globs: Option<Value>,
}

impl Spec {
    /// Returns the package that the spec belongs to.
    pub(crate) fn package(&self) -> Option<&Package> {
        self.member.as_ref().map(|member| &member.package)
    }

    /// Returns the name that the spec's author gave it.
    pub(crate) fn own_name(&self) -> &str {
        self.member.as_ref().map_or(&self.name, |member| &member.own_name)
    }

    /// Returns the key of the globs that say for which files the spec is.
    pub(crate) fn globs_key(&self) -> &'static str {
        if self.kind == Kind::Skill { "paths" } else { "globs" }
    }

    /// Returns whether the spec's scope is just its package, so that its globs narrow the scope and do not add to it.
    pub(crate) fn has_package_as_scope(&self) -> bool {
        let scope = self.fields.get("scope").and_then(Value::as_str);
        self.package().is_some_and(|package| scope == Some(package.folder.as_str()))
    }

    /// Returns the new value of a field as the spec's file must have it. `old` is what the host had before, which
    /// tells whether its globs start at the project's root.
    pub(crate) fn as_written(&self, field: &str, old: Option<&Value>, new: Value) -> Value {
        match &self.member {
            Some(member)
                if field == self.globs_key() && (old.is_none() || old != member.own_globs.as_ref()) =>
            {
                value::map_strings(&new, &mut |glob| member.package.glob_within(glob))
            }
            _ => new,
        }
    }

    /// Returns the patterns in a text of this ignore spec, as they are written at the project's root.
    pub(crate) fn ignore_patterns<'t>(&self, text: Cow<'t, str>) -> Cow<'t, str> {
        let patterns = prose::fenced_contents(&text).map_or(text, Cow::from);
        match self.package() {
            Some(package) => package.ignore_patterns_from_root(&patterns).into(),
            None => patterns,
        }
    }

    /// Returns whether all that a package's settings say is about files in the package.
    pub(crate) fn has_only_settings_for_paths(&self) -> bool {
        self.overrides.is_empty()
            && self.fields.iter().all(|(key, value)| match key.as_str() {
                "description" | "protected" | "failClosed" => true,
                list if PERMISSION_LISTS.contains(&list) => {
                    value::strings(Some(value)).iter().all(|rule| path_in_rule(rule).is_some())
                }
                _ => false,
            })
    }
}

/// Adds the specs of all packages to those of the root.
pub(super) fn add(
    specs: &mut Vec<Spec>,
    tree: &Tree,
    config: &Config,
    catalog: &Catalog,
    focus: &Focus,
    findings: &mut Vec<Finding>,
) {
    strays::report_uncovered_folders(tree, config, focus, findings);
    if config.workspaces.packages.is_empty() {
        return;
    }
    for package in &config.workspaces.packages {
        // A package's specs refer to each other, and are few enough to read together.
        let focus = if focus.touches(&package.specs_folder()) { &Focus::All } else { focus };
        let files = find::in_package(tree, package, focus, findings);
        if specs.len() + files.len() > limits::SPECS {
            return findings.push(find::too_many(&package.specs_folder()));
        }
        strays::report_in_package(tree, package, catalog, findings);
        // Packs belong to the root, so a package has none to patch.
        let mut package_specs =
            load::read_in_parallel(tree, catalog, Some(&PackContents::default()), files, findings);
        load::drop_duplicates(&mut package_specs, findings);
        specs.append(&mut package_specs);
    }
    package_names::make_unique(specs, &config.workspaces.packages, findings);
}

/// Makes a spec part of a package, and respells its paths and globs to start at the project's root.
pub(super) fn join(spec: &mut Spec, package: Package) {
    let own_globs = spec.fields.get(spec.globs_key()).cloned();
    match spec.kind {
        Kind::Rule | Kind::Skill => respell_globs(spec, &package),
        Kind::Settings => respell_permissions(spec, &package),
        _ => {}
    }
    if let (Kind::Skill, Some(folders)) = (spec.kind, spec.fields.get_mut("workspaces")) {
        *folders = value::map_strings(folders, &mut |folder| package.path_from_root(folder));
    }
    for file in &mut spec.adoption.files {
        *file = file.with_paths(&|path| package.path_from_root(path.as_str()));
    }
    spec.member = Some(PackageMember { package, own_name: spec.name.clone(), own_globs }.into());
}

fn respell_globs(spec: &mut Spec, package: &Package) {
    let mut written = value::strings(spec.fields.get(spec.globs_key()));
    if written.is_empty() {
        return;
    }
    // Exclusions alone take files away from all the others.
    if written.iter().all(|glob| glob.starts_with('!')) {
        written.insert(0, "**".to_owned());
    }
    let mut respelled = Vec::new();
    for glob in written {
        respelled.push(if globs::is_catch_all(&glob) {
            package.glob_from_root("**")
        } else if glob.ends_with('/') {
            package.glob_from_root(&format!("{glob}**"))
        } else {
            package.glob_from_root(&glob)
        });
    }
    spec.fields.insert(spec.globs_key().to_owned(), respelled.into());
}

fn respell_permissions(spec: &mut Spec, package: &Package) {
    for key in PERMISSION_LISTS {
        if let Some(rules) = spec.fields.get_mut(key) {
            *rules = value::map_strings(rules, &mut |rule| rule_from_root(package, key, rule));
        }
    }
    if let Some(paths) = spec.fields.get_mut("protected").and_then(|protected| protected.get_mut("paths")) {
        *paths = value::map_strings(paths, &mut |path| package.path_from_root(path));
    }
}

/// Respells the path in a permission rule, which stands in the list `effect`.
fn rule_from_root(package: &Package, effect: &str, rule: &str) -> String {
    let Some((tool, path)) = path_in_rule(rule) else { return rule.to_owned() };
    // To deny `keys/**` is to deny a folder of that name at any depth.
    let is_bare_folder = path.strip_suffix("/**").is_some_and(|name| !name.contains('/') && name != ".");
    let depth = if is_bare_folder && effect != "allow" { "**/" } else { "" };
    format!("{tool}(/{})", package.glob_from_root(&format!("{depth}{path}")))
}

/// Returns the tool and the path of a permission rule about files of the project.
fn path_in_rule(rule: &str) -> Option<(&str, &str)> {
    let (tool, path) = split_tool(rule);
    let path = path.unwrap_or("**");
    let is_outside = path.starts_with("//") || path.starts_with('~') || path.starts_with("../");
    if PORTABLE.takes_path(tool) && !is_outside && !path.is_empty() { Some((tool, path)) } else { None }
}
