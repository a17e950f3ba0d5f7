//! Finds the spec, the script or the other file that a word names.

use std::path::PathBuf;

use super::Document;
use super::vocabulary::{Vocabulary, vocabulary_in_body};
use crate::base::path::ProjectPath;
use crate::config::LOCAL_FOLDER;
use crate::format::caret::{self, Slot};
use crate::model::Kind;
use crate::pack::SCRIPTS_FOLDER;
use crate::spec::{Spec, references};

/// Returns the files that the word at an offset names. A script may have one for each host.
pub(crate) fn find_definitions(document: &Document, offset: usize) -> Vec<PathBuf> {
    let text = &document.source.text;
    let paths = match named_spec(document, offset) {
        Some((kind, name)) => find_specs(document, kind, name),
        None => find_files(document, &text[caret::word_at(text, offset)]),
    };
    let files = paths.iter().filter(|path| document.tree.is_file(path));
    files.map(|path| document.root.file_at(path)).collect()
}

/// Returns the kind and the name of the spec that the word at an offset stands for.
fn named_spec(document: &Document, offset: usize) -> Option<(Kind, &str)> {
    let text = &document.source.text;
    if document.is_in_body(offset) {
        // The name is found from the end of the variable, wherever in it the offset lies.
        return match vocabulary_in_body(text, caret::word_at(text, offset).end)? {
            (Vocabulary::Specs(kind), name) => Some((kind, &text[name])),
            _ => None,
        };
    }
    let caret = document.caret_at(offset).filter(|caret| caret.slot != Slot::Key)?;
    let path: Vec<&str> = caret.keys.iter().map(String::as_str).collect();
    let word = &text[caret.word];
    match Vocabulary::of_values(document.role, &path)? {
        Vocabulary::Specs(kind) => Some((kind, word)),
        // A capability puts a slash between the server and the tool.
        _ => Some((Kind::Mcp, references::server_of_tool(word)?.split('/').next()?)),
    }
}

/// Returns the paths of the specs with a name. One in the document's own package hides the others, and so does
/// one at the root.
fn find_specs(document: &Document, kind: Kind, name: &str) -> Vec<ProjectPath> {
    let specs = document.specs_of(kind);
    let named: Vec<&Spec> =
        specs.iter().filter(|spec| spec.own_name() == name || spec.name == name).collect();
    let own_package = document.config.workspaces.package_with_input(&document.path);
    for package in [own_package, None] {
        if let Some(spec) = named.iter().find(|spec| spec.package() == package) {
            return vec![spec.path.clone()];
        }
    }
    if named.is_empty() {
        // A spec with an error is not loaded, and is the one that its author most needs to open.
        return document.config.spec_path(kind, name).into_iter().collect();
    }
    named.iter().map(|spec| spec.path.clone()).collect()
}

/// Returns the paths that a word may stand for, as a script in a command, as an `@path` or as a link.
fn find_files(document: &Document, word: &str) -> Vec<ProjectPath> {
    // A variable at the start is the project's root, or the folder of a skill.
    let after_variable = word.strip_prefix('$').and_then(|rest| Some(rest.split_once('/')?.1));
    let written = after_variable.unwrap_or(word).trim_start_matches(['@', '/']).trim_end_matches([';', '.']);
    let written = written.split('#').next().unwrap_or_default();
    if !written.contains(['.', '/']) {
        return Vec::new();
    }
    let from_root = ProjectPath::new(written).ok();
    let scripts = document.config.layout.path(SCRIPTS_FOLDER);
    if let Some(script) = from_root.as_ref().and_then(|path| path.strip_folder(&scripts)) {
        return find_script(document, script);
    }
    let beside = document.path.parent().follow(written).ok();
    from_root.into_iter().chain(beside).find(|path| document.tree.is_file(path)).into_iter().collect()
}

/// Returns the common version of a script and those for single hosts, from the nearest folder that has any.
fn find_script(document: &Document, script: &str) -> Vec<ProjectPath> {
    let Document { tree, config, path, .. } = document;
    let local_layer =
        Some(config.layout.path(LOCAL_FOLDER)).filter(|local| path.strip_folder(local).is_some());
    let package = config.workspaces.package_with_input(path).map(|package| package.specs_folder());
    let catalog = document.catalog();
    for owner in local_layer.into_iter().chain(package).chain([config.layout.path("")]) {
        let Ok(scripts) = owner.join(SCRIPTS_FOLDER) else { continue };
        let for_one_host = tree.children(&scripts).into_iter().filter(|folder| catalog.has(folder.name()));
        let versions =
            [scripts].into_iter().chain(for_one_host).filter_map(|folder| folder.join(script).ok());
        let found: Vec<ProjectPath> = versions.filter(|version| tree.is_file(version)).collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}
