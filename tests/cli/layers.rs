//! Keeps the imports between the folders of `src/` pointing one way, as `docs/maintainers/architecture.md` lays them out.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Returns the folders in the order of the manual's table. Each may import only those before it.
fn layers() -> Vec<String> {
    let manual = fs::read_to_string(repository().join("docs/maintainers/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)/` \|").unwrap();
    row.captures_iter(&manual).map(|row| row[1].to_owned()).collect()
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_below(&path));
        } else {
            files.push(path);
        }
    }
    files
}

/// Returns the first segment of each path in `code` that starts at the crate's root.
///
/// `depth` is the number of `super`s that lead there from the file. A group such as `crate::{a, b}` is
/// returned as `{`, which is no layer, so that it cannot hide an import.
fn imported_layers(code: &str, depth: usize) -> Vec<String> {
    let path = Regex::new(&format!(r"\b(?:crate::|(?:super::){{{depth},}})(\w+|\{{)")).unwrap();
    let mut layers = Vec::new();
    for line in code.lines() {
        // An inline module of tests is one level deeper, and imports the rest of its file in this way.
        if line.trim() == "use super::*;" || line.trim_start().starts_with("//") {
            continue;
        }
        layers.extend(path.captures_iter(line).map(|path| path[1].to_owned()));
    }
    layers
}

#[test]
fn a_folder_imports_only_the_folders_before_it() {
    let layers = layers();
    let mut faults = Vec::new();
    for (position, layer) in layers.iter().enumerate() {
        let folder = repository().join("src").join(layer);
        for file in files_below(&folder) {
            if file.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let parts = file.strip_prefix(&folder).unwrap().components().count();
            let depth = if file.ends_with("mod.rs") { parts } else { parts + 1 };
            for imported in imported_layers(&fs::read_to_string(&file).unwrap(), depth) {
                if !layers[..=position].contains(&imported) {
                    faults.push(format!("{} imports `{imported}`", file.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_folder_is_a_layer_and_few_files_lie_loose() {
    let mut expected = layers();
    expected.extend(["allocator.rs", "fuzz.rs", "lib.rs", "main.rs"].map(String::from));
    expected.sort();
    let entries = fs::read_dir(repository().join("src")).unwrap();
    let mut found: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn only_the_front_ends_print() {
    let printing = Regex::new(r"\be?print(ln)?!|\bstd(out|err)\(\)|process::exit").unwrap();
    for file in files_below(&repository().join("src/ops")) {
        let code = fs::read_to_string(&file).unwrap();
        assert!(!printing.is_match(&code), "{} prints or exits", file.display());
    }
}

#[test]
fn every_way_to_name_another_folder_is_seen() {
    let code =
        "use crate::plan::Plan;\nlet a = super::super::cli::run();\nuse super::own;\nuse crate::{a, b};";
    assert_eq!(imported_layers(code, 2), ["plan", "cli", "{"]);
}
