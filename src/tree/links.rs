//! Follows links, for as long as they stay in the project.

use std::io::ErrorKind;
use std::path::{Component, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use once_cell::sync::OnceCell;

use super::store::Node;
use super::{Tree, below_root};
use crate::base::path::{PathError, ProjectPath};
use crate::model::finding::{Fallible, Finding, Reason};

/// The most links that are followed for one path, beyond which they count as a loop.
pub(super) const MAX_LINKS: usize = 40;
/// Once so many names in a folder have been tried as links, listing it is the cheaper way to know.
const LISTED_FROM: usize = 8;

/// What is known of a folder that paths have been resolved in.
#[derive(Default)]
pub(super) struct ResolvedFolder {
    /// Where the folder is once links are followed.
    real: ProjectPath,
    /// How many names in it have been tried as links.
    asked: AtomicUsize,
    has_links: OnceCell<bool>,
    /// Where the links in it lead.
    link_targets: OnceCell<HashSet<Result<ProjectPath, PathError>>>,
}

impl Tree {
    /// Returns where a path leads once links are followed, whether or not it exists.
    pub(crate) fn resolve(&self, path: &ProjectPath) -> Result<ProjectPath, PathError> {
        match &self.home {
            Some(home) => home.resolve(path),
            None => self.resolve_within(path, MAX_LINKS),
        }
    }

    /// Follows the links among the folders of a path, but not one at the path itself.
    pub(super) fn resolve_above(&self, path: &ProjectPath) -> Result<ProjectPath, PathError> {
        self.resolve(&path.parent())?.join(path.name())
    }

    /// Returns whether a path is itself a link.
    pub(crate) fn is_link(&self, path: &ProjectPath) -> bool {
        self.resolve(path).ok() != self.resolve_above(path).ok()
    }

    /// Resolves a path, following at most so many more links.
    fn resolve_within(&self, path: &ProjectPath, links: usize) -> Result<ProjectPath, PathError> {
        if path.is_root() {
            return Ok(path.clone());
        }
        let folder = self.folder_of(path, links)?;
        let path = if folder.real.as_str() == path.parent_str() {
            path.clone()
        } else {
            folder.real.join(path.name())?
        };
        if !self.may_have_links(&folder) {
            return Ok(path);
        }
        let Some(target) = self.store.link(&self.absolute(&path)) else {
            return Ok(path);
        };
        let links = links.checked_sub(1).ok_or(PathError::Loop)?;
        if target.is_absolute() {
            return self.resolve_within(&self.locate(&target)?, links);
        }
        let mut resolved = folder.real.clone();
        for component in target.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if !resolved.is_root() => resolved = resolved.parent(),
                Component::Normal(name) => {
                    let name = name.to_str().ok_or(PathError::Unprintable)?;
                    resolved = self.resolve_within(&resolved.join(name)?, links)?;
                }
                _ => return Err(PathError::Outside),
            }
        }
        Ok(resolved)
    }

    /// Resolves the folder that a path lies in, once for each folder.
    fn folder_of(&self, path: &ProjectPath, links: usize) -> Result<Arc<ResolvedFolder>, PathError> {
        if let Ok(folders) = self.folders.read()
            && let Some(known) = folders.get(path.parent_str())
        {
            return known.clone();
        }
        let parent = path.parent();
        let folder = self
            .resolve_within(&parent, links)
            .map(|real| Arc::new(ResolvedFolder { real, ..ResolvedFolder::default() }));
        if let Ok(mut folders) = self.folders.write() {
            folders.insert(parent, folder.clone());
        }
        folder
    }

    /// Returns false if a folder is known to hold no link, which spares a system call for each file in it.
    fn may_have_links(&self, folder: &ResolvedFolder) -> bool {
        if let Some(has_links) = folder.has_links.get() {
            return *has_links;
        }
        if folder.asked.fetch_add(1, Ordering::Relaxed) < LISTED_FROM {
            return true;
        }
        *folder.has_links.get_or_init(|| match self.store.children(&self.absolute(&folder.real)) {
            Ok(children) => children.iter().any(|(_, node)| *node == Node::Link),
            Err(error) => error.kind() != ErrorKind::NotFound,
        })
    }

    /// Remembers what a listing has shown: whether the folder of `path` holds any link.
    pub(super) fn note_links_beside(&self, path: &ProjectPath, has_links: bool) {
        if self.home.is_none()
            && let Ok(folder) = self.folder_of(path, MAX_LINKS)
        {
            folder.has_links.get_or_init(|| has_links);
        }
    }

    /// Resolves a path, or returns a finding that names the link at fault.
    pub(crate) fn resolve_or_explain(&self, path: &ProjectPath) -> Fallible<ProjectPath> {
        self.resolve(path).map_err(|error| {
            let mut link = path.clone();
            while self.resolve(&link.parent()).is_err() {
                link = link.parent();
            }
            let finding = Finding::error(Reason::LinkNotFollowed, format!("the link `{link}` {error}"));
            finding.at(&link).help("remove the link, or point it at a path inside the project").into()
        })
    }

    /// Returns whether one of the linked folders that have been resolved so far leads to `folder`.
    pub(crate) fn is_link_target(&self, folder: &ProjectPath) -> bool {
        let Ok(folders) = self.folders.read() else {
            return false;
        };
        folders.iter().any(|(path, resolved)| {
            let leads_here = resolved.as_ref().is_ok_and(|resolved| resolved.real == *folder);
            leads_here && path != folder && self.absolute(path).is_symlink()
        })
    }

    /// Returns where the links in a folder lead, and those in the hidden folders directly below it.
    pub(crate) fn link_targets_in(&self, folder: &ProjectPath) -> Vec<ProjectPath> {
        let mut entries = self.entries(folder);
        let hidden =
            entries.iter().filter(|(path, node)| *node == Node::Folder && path.name().starts_with('.'));
        let inner: Vec<_> = hidden.flat_map(|(path, _)| self.entries(path)).collect();
        entries.extend(inner);
        let links = entries.iter().filter(|(_, node)| *node == Node::Link);
        links.filter_map(|(link, _)| self.resolve(link).ok()).collect()
    }

    /// Returns whether a file is a link, or a link in its folder leads to it.
    pub(crate) fn is_linked(&self, path: &ProjectPath) -> bool {
        let Ok(folder) = self.folder_of(path, MAX_LINKS) else { return false };
        let targets = folder.link_targets.get_or_init(|| {
            let links = self.entries(&path.parent()).into_iter().filter(|(_, node)| *node == Node::Link);
            links.map(|(link, _)| self.resolve(&link)).collect()
        });
        targets.contains(&self.resolve(path))
    }

    /// Returns where a file lies on disk unless it is itself a link, which opening it will tell.
    ///
    /// The user scope has no such short cut.
    pub(super) fn unresolved(&self, path: &ProjectPath) -> Option<PathBuf> {
        if self.home.is_some() {
            return None;
        }
        let folder = self.folder_of(path, MAX_LINKS).ok()?;
        Some(below_root(&self.root, &[folder.real.as_str(), path.name()]))
    }
}
