//! Finds the user's own files that rely on hostmap, such as a step in CI. Eject does not change them.

use rayon::prelude::*;

use crate::apply::hook::HookRemoval;
use crate::base::path::ProjectPath;
use crate::base::text::name_some;
use crate::format::Format;
use crate::model::finding::{Code, Finding};
use crate::plan::eject::{self, EjectSteps, INVENTORY_FILE, Inventory, mentions};
use crate::tree::Tree;

/// Returns a warning that names the files which run hostmap or name something in its folder.
pub(super) fn find(
    tree: &Tree,
    inventory: &Inventory,
    steps: &EjectSteps,
    hook: Option<&HookRemoval>,
) -> Option<Finding> {
    let mut files = tree.walk();
    files.retain(|path| {
        let is_edited = tree.resolve(path).is_ok_and(|file| inventory.outputs.contains(&file));
        let is_ours = steps.inputs.contains(path) || path.as_str() == INVENTORY_FILE;
        !is_edited && !is_ours && !inventory.ignore_files.contains(path)
    });
    let mut names: Vec<String> = files
        .par_iter()
        .filter(|path| relies_on_hostmap(tree, inventory, path))
        .map(ToString::to_string)
        .collect();
    if let Some(hook) = hook.filter(|hook| mentions::runs_hostmap(&hook.lines_of_user())) {
        names.push(hook.file.display().to_string());
    }
    if names.is_empty() {
        return None;
    }
    let message = format!("files of your own run hostmap or name its folder: {}", name_some(&names));
    Some(Finding::warning(Code::Kept, message).help("eject does not change them, so update them by hand"))
}

fn relies_on_hostmap(tree: &Tree, inventory: &Inventory, path: &ProjectPath) -> bool {
    let Ok(Some(text)) = eject::read_text(tree, path) else {
        return false;
    };
    let is_prose = Format::from_path(path) == Format::Markdown;
    !mentions::find(tree, inventory, &text).is_empty() || (!is_prose && mentions::runs_hostmap(&text))
}
