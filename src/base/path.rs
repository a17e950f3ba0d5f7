//! Paths that cannot leave the project.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, StrExt};
use unicode_normalization::UnicodeNormalization;

/// A path below the project root, with `/` separators, no `..` and no `.git`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ProjectPath(Arc<str>);

/// The longest relative path that is followed, which is the longest path that Linux takes.
const FOLLOWED_BYTES: usize = 4096;

/// The reason why a text is no [`ProjectPath`], or why a link cannot be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PathError {
    Outside,
    Git,
    Unprintable,
    Loop,
    TooLong,
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Outside => "leads outside the project",
            Self::Git => "leads into `.git`",
            Self::Unprintable => "holds a control character or is not Unicode",
            Self::Loop => "is a loop of links",
            Self::TooLong => "is longer than a path can be",
        })
    }
}

/// Returns a form that is equal for paths which Windows or macOS take for one: in any case, and however their
/// accents are composed.
pub(crate) fn folded(path: &str) -> Cow<'_, str> {
    if !path.is_ascii() {
        Cow::Owned(path.to_lowercase().nfd().collect())
    } else if path.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(path.to_ascii_lowercase())
    } else {
        Cow::Borrowed(path)
    }
}

/// Returns whether a path has only everyday characters and parts, so that it needs no further checks.
fn is_normal(text: &str) -> bool {
    // With no early exit, the compiler tests many bytes at once.
    let mut is_plain = true;
    for byte in text.bytes() {
        is_plain &= byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'_' | b'.' | b'/');
    }
    is_plain
        && parts(text)
            .all(|part| !part.is_empty() && !part.ends_with('.') && !part.eq_ignore_ascii_case(".git"))
}

/// Returns what lies between the slashes. `str::split` takes longer to set up than to cross a short name.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'/', path.as_bytes()).chain([path.len()]);
    let mut start = 0;
    ends.map(move |end| {
        let part = &path[start..end];
        start = end + 1;
        part
    })
}

/// Returns whether Windows, macOS and Linux can all have a file of this name.
fn is_portable_name(name: &str) -> bool {
    let has_reserved_character =
        name.bytes().any(|byte| matches!(byte, b'<' | b'>' | b':' | b'"' | b'|' | b'?' | b'*'));
    !is_windows_device(name) && !has_reserved_character && !name.ends_with(['.', ' ']) && name.len() <= 255
}

/// Returns whether Windows takes a name for a device, as it does `nul` and `COM1.txt`.
fn is_windows_device(name: &str) -> bool {
    // Nearly every name is ruled out by its first three letters.
    let Some(start) = name.get(..3) else {
        return false;
    };
    if !is_one_of(start, &["com", "lpt", "con", "prn", "aux", "nul"]) {
        return false;
    }
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    let is_port =
        stem.len() == 4 && is_one_of(start, &["com", "lpt"]) && stem.ends_with(|c: char| c.is_ascii_digit());
    is_port || is_one_of(stem, &["con", "prn", "aux", "nul", "conin$", "conout$"])
}

fn is_one_of(text: &str, names: &[&str]) -> bool {
    names.iter().any(|name| text.eq_ignore_ascii_case(name))
}

impl ProjectPath {
    /// Returns the path of the project's root, which is empty.
    pub(crate) fn root() -> Self {
        Self::default()
    }

    /// Wraps a path that is spelled out in this crate, without checking it.
    pub(crate) fn from_static(path: &'static str) -> Self {
        Self(path.into())
    }

    /// Parses a path from the project's root. Either kind of slash separates its parts.
    pub(crate) fn new(text: &str) -> Result<Self, PathError> {
        Self::root().join(text)
    }

    /// Returns this path with a relative one appended, which may not contain `..`.
    pub(crate) fn join(&self, text: &str) -> Result<Self, PathError> {
        let has_drive = self.is_root() && matches!(text.as_bytes(), [_, b':', b'/' | b'\\', ..]);
        if text.starts_with(['/', '\\']) || text == "~" || text.starts_with("~/") || has_drive {
            return Err(PathError::Outside);
        }
        if is_normal(text) {
            return Ok(Self(if self.is_root() { text.into() } else { [&self.0, "/", text].concat().into() }));
        }
        let mut path = String::with_capacity(self.0.len() + text.len() + 1) + &self.0;
        for part in text.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                return Err(PathError::Outside);
            }
            // Windows drops trailing dots and spaces, and knows the folder by a short name too.
            let bare = part.trim_end_matches(['.', ' ']);
            if bare.eq_ignore_ascii_case(".git") || bare.eq_ignore_ascii_case("git~1") {
                return Err(PathError::Git);
            }
            if !part.bytes().all(|byte| matches!(byte, b' '..=b'~')) && part.contains(char::is_control) {
                return Err(PathError::Unprintable);
            }
            if !path.is_empty() {
                path.push('/');
            }
            path.push_str(part);
        }
        Ok(Self(path.into()))
    }

    /// Returns the path as text, with `/` between its parts.
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns whether this is the project's root.
    pub(crate) fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the folder that this path lies in. The root is its own parent.
    pub(crate) fn parent(&self) -> Self {
        Self(self.parent_str().into())
    }

    /// Returns the text of the parent folder's path, without a copy.
    pub(crate) fn parent_str(&self) -> &str {
        self.last_slash().map_or("", |at| &self.0[..at])
    }

    fn last_slash(&self) -> Option<usize> {
        memchr::memrchr(b'/', self.0.as_bytes())
    }

    /// Returns the folders that this path lies in, from its parent up to the root.
    pub(crate) fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.parent()), |folder| {
            if folder.is_root() { None } else { Some(folder.parent()) }
        })
    }

    /// Returns the first part of the path.
    pub(crate) fn first_part(&self) -> &str {
        parts(&self.0).next().unwrap_or_default()
    }

    /// Returns the last part of the path.
    pub(crate) fn name(&self) -> &str {
        &self.0[self.last_slash().map_or(0, |at| at + 1)..]
    }

    /// Returns the last part of the path without its extension.
    pub(crate) fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// Returns the extension in lower case, or an empty text if there is none.
    pub(crate) fn extension(&self) -> SmolStr {
        self.name().rsplit_once(['.']).map_or("", |(_, extension)| extension).to_ascii_lowercase_smolstr()
    }

    /// Returns the rest of this path if it is `folder` or lies inside it.
    pub(crate) fn strip_folder(&self, folder: &Self) -> Option<&str> {
        let rest = self.0.strip_prefix(folder.as_str())?;
        if folder.is_root() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    /// Returns this path as it is written from inside `folder`, with `..` where needed.
    pub(crate) fn relative_to(&self, folder: &Self) -> String {
        match self.strip_folder(folder) {
            Some(rest) => rest.to_owned(),
            None => format!("../{}", self.relative_to(&folder.parent())),
        }
    }

    /// Follows a relative path from this folder, where `..` is allowed while it stays in the project.
    pub(crate) fn follow(&self, relative: &str) -> Result<Self, PathError> {
        if relative.starts_with(['/', '~']) {
            return Err(PathError::Outside);
        }
        // Each step copies the path so far.
        if relative.len() > FOLLOWED_BYTES {
            return Err(PathError::TooLong);
        }
        let mut path = self.clone();
        for part in relative.split('/') {
            path = if part == ".." && !path.is_root() { path.parent() } else { path.join(part)? };
        }
        Ok(path)
    }

    /// Returns whether a desktop, an editor or an interpreter has left something behind, which is neither a spec
    /// nor an asset.
    pub(crate) fn is_desktop_metadata(&self) -> bool {
        let name = self.name();
        let is_from_desktop = matches!(name, ".DS_Store" | "Thumbs.db" | "desktop.ini")
            || name.starts_with("._")
            || name.ends_with(":Zone.Identifier");
        let is_from_editor = name.ends_with('~')
            || name.starts_with(".#")
            || (name.starts_with('#') && name.ends_with('#'))
            || (name.starts_with('.') && (name.ends_with(".swp") || name.ends_with(".swo")));
        is_from_desktop || is_from_editor || self.as_str().split('/').any(|part| part == "__pycache__")
    }

    /// Returns the first part of the path that Windows or macOS could not check out.
    pub(crate) fn unportable_part(&self) -> Option<&str> {
        parts(&self.0).find(|part| !is_portable_name(part))
    }
}

impl TryFrom<String> for ProjectPath {
    type Error = PathError;

    fn try_from(text: String) -> Result<Self, PathError> {
        Self::new(&text)
    }
}

impl Borrow<str> for ProjectPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Serialize for ProjectPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_leaves_the_project_or_enters_git() {
        for text in ["../x", "a/../../x", "/etc", "C:\\x", "~/x", "..", "a/..", "a\\..\\..\\b"] {
            assert_eq!(ProjectPath::new(text), Err(PathError::Outside), "{text}");
        }
        for text in [".git", ".git/hooks", "a/.GIT/b", ".git./x", "GIT~1/config"] {
            assert_eq!(ProjectPath::new(text), Err(PathError::Git), "{text}");
        }
    }

    #[test]
    fn separators_become_slashes() {
        for text in [".\\apps\\web/", "./apps/web", "apps//web", "apps/web/", "apps/./web", "apps/web"] {
            assert_eq!(ProjectPath::new(text).unwrap().as_str(), "apps/web", "{text}");
        }
    }

    #[test]
    fn names_that_windows_reserves_are_not_portable() {
        for name in ["nul", "COM1.md", "con .txt", "conin$", "a:b", "a "] {
            assert_eq!(ProjectPath::new(name).unwrap().unportable_part(), Some(name));
        }
        for name in ["common.md", "com10", "null", "config"] {
            assert_eq!(ProjectPath::new(name).unwrap().unportable_part(), None);
        }
    }

    #[test]
    fn a_relative_path_leads_back() {
        let (file, folder) = (ProjectPath::from_static("docs/a.md"), ProjectPath::from_static("doc/deep"));
        assert_eq!(file.relative_to(&folder), "../../docs/a.md");
        assert_eq!(folder.follow("../../docs/a.md"), Ok(file));
    }

    #[test]
    fn a_path_that_no_system_takes_is_not_followed() {
        assert!(ProjectPath::root().follow(&"a/".repeat(2048)).is_ok());
        assert_eq!(ProjectPath::root().follow(&"a/".repeat(2049)), Err(PathError::TooLong));
    }
}
