//! Opens the source of a pack: a folder, or a commit of a repository.

use std::path::{Path, PathBuf};

use super::invalid_pack;
use crate::base::fs::canonicalize;
use crate::base::path::ProjectPath;
use crate::model::finding::{Fallible, Finding};
use crate::tree::{FetchedCommit, OverlaidFile, Tree};

/// Where a repository that is named as `owner/repo` is.
const USUAL_SERVER: &str = "https://github.com";

/// The files of a source, and where they come from.
pub(super) struct OpenSource {
    address: SourceAddress,
    files: SourceFiles,
}

enum SourceAddress {
    /// A URL without credentials.
    Url(String),
    Folder {
        absolute: PathBuf,
        was_relative: bool,
    },
}

enum SourceFiles {
    OnDisk(Tree),
    InGit(FetchedCommit),
}

impl OpenSource {
    /// Opens what a user or the lock has written. A relative folder starts at `base`.
    ///
    /// A folder that is a repository gives a commit, as a URL does.
    pub(super) fn open(written: &str, reference: Option<&str>, base: &Path) -> Fallible<Self> {
        let Some(folder) = canonicalize(base.join(written)).ok().filter(|path| path.is_dir()) else {
            let url = as_url(written).ok_or_else(|| no_such_source(written))?;
            let public = without_credentials(&url);
            let commit =
                FetchedCommit::fetch(&url, reference).map_err(|error| hide_credentials(*error, &url))?;
            return Ok(Self { address: SourceAddress::Url(public), files: SourceFiles::InGit(commit) });
        };
        let is_bare = folder.join("HEAD").is_file() && folder.join("objects").is_dir();
        let files = if is_bare || folder.join(".git").exists() {
            SourceFiles::InGit(FetchedCommit::fetch(&folder.to_string_lossy(), reference)?)
        } else if reference.is_some() {
            let finding = invalid_pack(format!("`{written}` is not a git repository, so it has no `--ref`"));
            return Err(finding.help("name the top of the repository, and this folder with `--path`").into());
        } else {
            let tree = Tree::open(&folder)
                .map_err(|error| invalid_pack(format!("cannot open `{written}`: {error}")))?;
            SourceFiles::OnDisk(without_private_files(&with_modes_from_git(tree)))
        };
        let address =
            SourceAddress::Folder { absolute: folder, was_relative: Path::new(written).is_relative() };
        Ok(Self { address, files })
    }

    pub(super) fn tree(&self) -> &Tree {
        match &self.files {
            SourceFiles::OnDisk(tree) => tree,
            SourceFiles::InGit(fetched) => &fetched.tree,
        }
    }

    pub(super) fn fetched(&self) -> Option<&FetchedCommit> {
        match &self.files {
            SourceFiles::OnDisk(_) => None,
            SourceFiles::InGit(fetched) => Some(fetched),
        }
    }

    /// Returns the last part of the address, after which a pack may be named.
    pub(super) fn name(&self) -> &str {
        let address = match &self.address {
            SourceAddress::Url(url) => url,
            SourceAddress::Folder { absolute, .. } => absolute.to_str().unwrap_or_default(),
        };
        address
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit(['/', '\\', ':'])
            .next()
            .unwrap_or_default()
    }

    /// Returns the address as it holds for everyone who has the project at `root`.
    pub(super) fn text_for_lock(&self, root: &Path) -> String {
        let (absolute, was_relative) = match &self.address {
            SourceAddress::Url(url) => return url.clone(),
            SourceAddress::Folder { absolute, was_relative } => (absolute, *was_relative),
        };
        for (steps_up, ancestor) in root.ancestors().enumerate() {
            if let Ok(rest) = absolute.strip_prefix(ancestor)
                && (was_relative || steps_up == 0)
            {
                let start = if steps_up == 0 { "./".to_owned() } else { "../".repeat(steps_up) };
                let parts: Vec<_> = rest.iter().map(|part| part.to_string_lossy()).collect();
                return start + &parts.join("/");
            }
        }
        absolute.to_string_lossy().into_owned()
    }
}

/// Returns the URL that a source stands for, unless it can only be meant as a folder.
fn as_url(written: &str) -> Option<String> {
    let (first, _) = written.split_once('/').unwrap_or((written, ""));
    if written.starts_with(['.', '/', '~', '-']) || Path::new(written).is_absolute() {
        return None;
    }
    match written.trim_end_matches('/').matches('/').count() {
        _ if first.contains(':') => Some(written.to_owned()),
        1.. if first.contains('.') => Some(format!("https://{written}")),
        1 => Some(format!("{USUAL_SERVER}/{written}")),
        _ => None,
    }
}

/// Splits a URL into its scheme, what stands before the `@` of its server, and the rest without any query.
fn split_url(url: &str) -> Option<(&str, &str, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    // A password may hold a slash, which a user's name before a path cannot.
    let after_colon = rest.split('/').next().and_then(|start| start.rsplit_once(':'));
    let has_password =
        after_colon.is_some_and(|(_, port_or_password)| port_or_password.parse::<u16>().is_err());
    let end = if has_password { rest.len() } else { rest.find('/').unwrap_or(rest.len()) };
    let (user, rest) = rest[..end].rfind('@').map_or(("", rest), |at| (&rest[..at], &rest[at + 1..]));
    Some((scheme, user, rest.split(['?', '#']).next().unwrap_or_default()))
}

/// Returns a URL without a password, a token or a query. Only SSH needs the user's name.
fn without_credentials(url: &str) -> String {
    let Some((scheme, user, rest)) = split_url(url) else { return url.to_owned() };
    match user.split(':').next() {
        Some(name) if scheme.contains("ssh") && !name.is_empty() => format!("{scheme}://{name}@{rest}"),
        _ => format!("{scheme}://{rest}"),
    }
}

/// Takes the credentials of `url` out of what git has said.
fn hide_credentials(mut error: Finding, url: &str) -> Box<Finding> {
    let (scheme, user, _) = split_url(url).unwrap_or_default();
    let query = url.split_once('?').map_or("", |(_, query)| query);
    let secrets = user.split([':', '/', '@']).skip(usize::from(scheme.contains("ssh")));
    for secret in [user, query].into_iter().chain(secrets).filter(|secret| secret.len() > 3) {
        error.message = error.message.replace(secret, "***").into();
    }
    error.into()
}

fn no_such_source(written: &str) -> Finding {
    invalid_pack(format!("there is no folder `{written}`")).help("name a git URL, `owner/repo` or a folder")
}

/// Gives each file the mode that git has for it, where the disk has none, so that every system makes the same copy.
fn with_modes_from_git(tree: Tree) -> Tree {
    let Some(modes) = tree.modes_in_git(&ProjectPath::root()) else { return tree };
    let mut files = Vec::new();
    for (path, is_executable) in modes {
        if tree.is_executable(&path) != is_executable
            && !tree.is_link(&path)
            && let Ok(Some(mut file)) = tree.read(&path)
        {
            file.executable = is_executable;
            files.push((path, OverlaidFile::from(&file)));
        }
    }
    tree.with_files(files)
}

/// Hides the files that their owner keeps out of git, since a pack is committed.
fn without_private_files(tree: &Tree) -> Tree {
    let mut files = tree.list_without_following(&ProjectPath::root());
    files.retain(|path| tree.is_private(path));
    tree.with_files(files.into_iter().map(|path| (path, OverlaidFile::Removed)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_a_url_only_if_it_cannot_be_a_folder() {
        let urls = [
            ("acme/kit", Some("https://github.com/acme/kit")),
            ("example.com/acme/kit", Some("https://example.com/acme/kit")),
            ("git@example.com:acme/kit.git", Some("git@example.com:acme/kit.git")),
            ("file:///srv/kit", Some("file:///srv/kit")),
            ("./acme/kit", None),
            ("kit", None),
            ("a/b/c", None),
            ("--upload-pack=x:y", None),
        ];
        for (written, url) in urls {
            assert_eq!(as_url(written).as_deref(), url, "{written}");
        }
    }

    #[test]
    fn a_url_is_stored_and_shown_without_its_credentials() {
        let urls = [
            ("https://me:hunter2@example.com/kit", "https://example.com/kit"),
            ("https://hunter2@example.com/a@b", "https://example.com/a@b"),
            ("https://example.com:8443/a@b", "https://example.com:8443/a@b"),
            ("https://me:a/hunter2@example.com/kit", "https://example.com/kit"),
            ("https://example.com/kit?token=hunter2", "https://example.com/kit"),
            ("ssh://git:hunter2@example.com:22/kit", "ssh://git@example.com:22/kit"),
        ];
        for (url, public) in urls {
            assert_eq!(without_credentials(url), public);
            assert!(!hide_credentials(invalid_pack(url), url).message.contains("hunter2"), "{url}");
        }
    }
}
