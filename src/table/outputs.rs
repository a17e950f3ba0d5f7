//! Works out the values of a host's outputs from its table and from `outputs.<host>` in the config.

use super::{OutputDefinition, OutputScope, Table};
use crate::base::path::ProjectPath;
use crate::base::pattern::Pattern;
use crate::base::value::{self, Map, Value};
use crate::model::Layout;
use crate::tree::Tree;
use crate::tree::home::HOME;

/// All that the values of a host's outputs depend on, apart from the scope.
pub(super) struct OutputResolver<'a> {
    pub table: &'a Table,
    /// The values that the user has set.
    pub configured: Map,
    pub layout: Layout,
    /// The needs that move an output, which are none in the usual layout.
    pub needs: &'a [String],
    /// The tree that knows which variables move the user's folders. Without it, none does.
    pub tree: Option<&'a Tree>,
}

impl<'a> OutputResolver<'a> {
    /// Returns a resolver that knows of no config and no tree.
    pub(super) fn with_defaults(table: &'a Table) -> Self {
        Self { table, configured: Map::new(), layout: Layout::Native, needs: &[], tree: None }
    }

    /// Returns each output that has a value in this scope.
    pub(super) fn resolve(&self, scope: OutputScope) -> Map {
        let mut resolved = Map::new();
        // This goes in order, so that a default may build on an earlier key, as `<dir>/agents` does.
        for (key, output) in &self.table.outputs {
            let value = self.resolve_one(key, output, scope, &resolved);
            if let Some(value) = value.or_else(|| output.default.clone()) {
                resolved.insert(key.clone(), value);
            }
        }
        for (key, value) in &self.configured {
            if !self.table.outputs.contains_key(key) {
                resolved.insert(key.clone(), value.clone());
            }
        }
        resolved
    }

    fn resolve_one(
        &self,
        key: &str,
        output: &OutputDefinition,
        scope: OutputScope,
        earlier: &Map,
    ) -> Option<Value> {
        if !self.configured.contains_key(key)
            && let Some(name) = self.name_in_use(output, scope, earlier)
        {
            return Some(name.as_str().into());
        }
        if scope == OutputScope::User && output.default.is_none() {
            let path = fill_path(output.user.as_ref(), earlier)?;
            return Some(self.with_root_variable(&path).into());
        }
        if scope == OutputScope::Local
            && let Some(path) = fill_path(output.local.as_ref(), earlier)
        {
            return Some(path.into());
        }
        if let Some(value) = self.configured.get(key) {
            return Some(value.clone());
        }
        if scope != OutputScope::User
            && let Some((_, moved)) = output.on_need.iter().find(|(need, _)| self.needs.contains(need))
        {
            return fill_path(Some(moved), earlier).map(Value::from);
        }
        if self.layout == Layout::Legacy && output.legacy.is_some() {
            return output.legacy.clone();
        }
        let path = fill_path(output.project.as_ref(), earlier)?;
        if output.if_blocked.is_some() && self.is_blocked(&path) {
            return fill_path(output.if_blocked.as_ref(), earlier).map(Value::from);
        }
        Some(path.into())
    }

    /// Returns whether a file stands where a folder, or one above it, would have to be.
    fn is_blocked(&self, folder: &str) -> bool {
        let (Some(tree), Ok(folder)) = (self.tree, ProjectPath::new(folder)) else { return false };
        tree.is_file(&folder) || folder.ancestors().any(|above| tree.is_file(&above))
    }

    /// Returns the strongest of an output's `names` under which there is a file. One that a person keeps to
    /// themselves is no place for the team's settings.
    fn name_in_use(
        &self,
        output: &OutputDefinition,
        scope: OutputScope,
        earlier: &Map,
    ) -> Option<ProjectPath> {
        let tree = self.tree?;
        let mut names = other_names(output, scope, earlier).into_iter();
        names.rfind(|name| tree.is_file(name) && (scope == OutputScope::User || !tree.is_private(name)))
    }

    /// Turns `~/x` into `$HOME/x`, and `${ROOT:-~/x}/y` into `$ROOT/y` if that is set or else `$HOME/x/y`.
    fn with_root_variable(&self, path: &str) -> String {
        if let Some(after_brace) = path.strip_prefix("${")
            && let Some((choice, rest)) = after_brace.split_once('}')
            && let Some((name, fallback)) = choice.split_once(":-")
        {
            let variable = format!("${name}");
            let home = self.tree.and_then(Tree::home);
            if home.is_some_and(|home| home.root(&variable).is_some()) {
                return format!("{variable}{rest}");
            }
            return self.with_root_variable(&format!("{fallback}{rest}"));
        }
        match path.strip_prefix('~') {
            Some(rest) => format!("{HOME}{rest}"),
            None => path.to_owned(),
        }
    }
}

/// Returns the paths of an output's `names`. In the user scope, only those that start at an output count.
pub(super) fn other_names(output: &OutputDefinition, scope: OutputScope, outputs: &Map) -> Vec<ProjectPath> {
    let names =
        output.names.iter().filter(|name| scope != OutputScope::User || name.slots().next().is_some());
    names.filter_map(|name| ProjectPath::new(&fill_path(Some(name), outputs)?).ok()).collect()
}

/// Fills a path's placeholders with earlier outputs. Returns `None` if one of those has no value.
fn fill_path(path: Option<&Pattern>, earlier: &Map) -> Option<String> {
    path?.fill(|name| earlier.get(name).and_then(value::text)).ok()
}
