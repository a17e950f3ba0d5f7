//! Parses the lists of files that `git ls-files --stage -z` and `git ls-tree -z` print.

/// What git stores at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GitMode {
    File,
    Executable,
    Link,
    Submodule,
}

/// One line of a listing.
pub(super) struct ListedFile<'a> {
    pub path: &'a str,
    pub mode: GitMode,
    /// The id of the contents, or `None` if the line is one side of a merge conflict.
    pub object: Option<&'a str>,
}

/// Returns the files of a listing, in its order.
pub(super) fn parse(listing: &str) -> impl Iterator<Item = ListedFile<'_>> {
    listing.split('\0').filter_map(parse_line)
}

fn parse_line(line: &str) -> Option<ListedFile<'_>> {
    let (about, path) = line.split_once('\t')?;
    let mut words = about.split(' ');
    let mode = match words.next()? {
        "100755" => GitMode::Executable,
        "120000" => GitMode::Link,
        "160000" => GitMode::Submodule,
        _ => GitMode::File,
    };
    let object = match [words.next()?, words.next()?] {
        ["blob" | "commit", object] | [object, "0"] => Some(object),
        _ => None,
    };
    Some(ListedFile { path, mode, object })
}
