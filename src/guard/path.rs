//! Compares files with the path in a deny rule.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet};

use crate::base::fs::{canonicalize, without_dots};

/// Returns whether any of the files, or a folder above one, fits the path of a rule.
///
/// That path starts with `//` at the top of the disk, with `~/` in the home and with `/` at `root`. Any other
/// fits at every depth. A file counts both as it is named and where its links lead.
pub(super) fn path_fits<'a>(pattern: &str, files: impl Iterator<Item = &'a Path>, root: &Path) -> bool {
    let mut files = files.peekable();
    if files.peek().is_none() {
        return false;
    }
    let (base, glob) = split_base(pattern, root);
    let Some(glob) = parse_glob(&glob) else { return false };
    // A rule that is too large to compile must let nothing through.
    let Ok(matcher) = GlobSet::new([glob]) else { return true };
    let bases = [real_path(&base), without_dots(&base)];
    let is_anchored = pattern.starts_with(['/', '~']);
    files.flat_map(|file| [without_dots(file), real_path(file)]).any(|file| {
        // The folders above the project do not count, or `src` would deny all of a project in `~/src`.
        let inside = bases.iter().find_map(|base| file.strip_prefix(base).ok());
        let Some(path) = inside.or((!is_anchored).then_some(&file)) else { return false };
        path.ancestors().any(|path| !path.as_os_str().is_empty() && matcher.is_match(path))
    })
}

/// Returns the folder in which a rule's path starts, and the glob for the rest.
fn split_base(pattern: &str, root: &Path) -> (PathBuf, String) {
    if let Some(rest) = pattern.strip_prefix("//") {
        return (root.ancestors().last().unwrap_or(root).to_owned(), rest.to_owned());
    }
    if let Some(rest) = pattern.strip_prefix("~/") {
        return (std::env::home_dir().unwrap_or_else(|| root.to_owned()), rest.to_owned());
    }
    match pattern.strip_prefix('/') {
        Some(rest) => (root.to_owned(), rest.to_owned()),
        None => (root.to_owned(), format!("**/{pattern}")),
    }
}

fn parse_glob(glob: &str) -> Option<Glob> {
    // A rule for all that is in a folder covers the folder too, which `rm -r` would name.
    let glob = glob.strip_suffix("/**").unwrap_or(glob).trim_end_matches('/');
    let mut builder = GlobBuilder::new(if glob.is_empty() { "**" } else { glob });
    builder.literal_separator(true).case_insensitive(cfg!(any(windows, target_os = "macos")));
    builder.build().ok()
}

/// Resolves the links in the part of a path that exists.
fn real_path(path: &Path) -> PathBuf {
    for existing in path.ancestors() {
        if let (Ok(real), Ok(rest)) = (canonicalize(existing), path.strip_prefix(existing)) {
            return without_dots(&real.join(rest));
        }
    }
    without_dots(path)
}
