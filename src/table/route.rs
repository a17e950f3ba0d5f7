//! Routes, each of which says how one kind of spec reaches a host.

use indexmap::IndexMap;
use serde::Deserialize;

use super::row::{path_in_row, path_in_rows, prefixed};
use super::{
    BodySyntax, Converter, Destination, EntryTarget, Expression, Patterns, ReferenceSyntax, Row, Rows,
};
use crate::base::Regex;
use crate::base::pattern::Pattern;
use crate::base::value::Map;
use crate::format::Format;
use crate::model::Kind;
use crate::model::finding::{Code, Finding, Level};
use crate::model::portable::LossLevel;

/// The way from one kind of spec to one place in a host's files.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Route {
    /// The kind of spec that takes the route. Without one, the route runs once, with no spec behind it.
    pub kind: Option<Kind>,
    /// Makes a route without a kind run for each output path that fits one of these patterns, with the
    /// pattern's placeholders bound.
    #[serde(default)]
    pub once: Vec<Pattern>,
    /// The condition under which the route runs.
    pub when: Option<Expression>,
    /// The name of a list of records in the spec. The route runs once for each.
    pub each: Option<String>,
    /// The name of a word list. The route runs once for each permission rule, as that list respells it.
    pub permissions: Option<String>,
    /// The condition under which the deny hook enforces a rule. The route runs once if it holds for any.
    pub guard: Option<Expression>,
    /// Whether the host matches whole paths, and knows only `*` and `?`.
    #[serde(default)]
    pub simple_globs: bool,
    /// The permission effects that the host has, or `None` if it has all three.
    pub effects: Option<Vec<String>>,
    /// A file in the project's `overlays/`, without which the route does not run.
    pub overlay: Option<String>,
    /// Whether this is a companion file or a further copy, which does not count as the spec's way to the host.
    #[serde(default)]
    pub extra: bool,
    /// Makes this a route that a rule takes only in place of a mode that the host lacks.
    pub fallback: Option<FallbackRole>,
    /// Where the route writes.
    #[serde(flatten)]
    pub destination: Destination,
    /// The file's format, if its extension does not tell it.
    #[serde(rename = "as")]
    pub format: Option<Format>,
    /// Whether a file that someone else made is left alone. Such an entry stays while its file has any other.
    #[serde(default)]
    pub if_absent: bool,
    /// Whether the host starts the file as a program.
    #[serde(default)]
    pub executable: bool,
    /// The rows that give the placeholders in the path their values.
    #[serde(default)]
    pub slots: Rows,
    /// The rows that fill the native keys.
    #[serde(default)]
    pub fields: Rows,
    /// The row that stands instead of `fields` for an entry that is not a map.
    pub value: Option<Row>,
    /// Alternative sets of rows, by name. The first whose `when` holds is taken.
    #[serde(default)]
    pub cases: IndexMap<String, RouteCase>,
    /// Findings by name. Each one whose `when` holds is reported.
    #[serde(default)]
    pub checks: IndexMap<String, FindingTemplate>,
    /// The fields that the route honours without a row.
    #[serde(default)]
    pub uses: Vec<String>,
    /// The fields whose loss has another level here than usual.
    #[serde(default)]
    pub drops: IndexMap<String, LossLevel>,
    #[serde(default)]
    pub extras: ExtraKeys,
    #[serde(default)]
    pub unknown: OnUnknownKey,
    #[serde(default)]
    pub body: BodySyntax,
    /// How this file spells references to environment variables, if not as the table does.
    pub references: Option<ReferenceSyntax>,
    /// The name of the template that lays out the body.
    pub template: Option<String>,
    /// A native key without which the host would take the generated header for its value. No header is
    /// written then.
    pub header_needs: Option<String>,
    /// A file in the same folder that the host reads instead, if it exists.
    pub hidden_by: Option<String>,
    /// Files of which the host may read either one or this route's, but not both.
    #[serde(default)]
    pub rivals: Vec<Pattern>,
    /// The kind of spec that takes the slash command from one of this route with the same name.
    pub yields_to: Option<Kind>,
    /// The names of the table's limits that the file counts against.
    #[serde(default)]
    pub limits: Vec<String>,
    /// The form of an include, with `<path>`. The included file counts against those limits too.
    pub includes: Option<Pattern>,
    /// What the user must do in the host after one of these files is written.
    pub notice: Option<String>,
    #[serde(default)]
    pub import: ImportHints,
}

impl Route {
    /// Returns whether the route is hostmap's own addition, to which a spec's `x-<host>` keys do not apply.
    pub(crate) fn is_without_overrides(&self) -> bool {
        self.extra || self.guard.is_some()
    }

    /// Returns whether the route's path always has the spec's scope in it, so that names need differ only there.
    pub(crate) fn has_place_for_each_scope(&self) -> bool {
        self.destination.path().slots().any(|slot| slot == "scope")
            && self.slots.get("scope").is_none_or(|row| row.when.is_none())
    }

    /// Returns the cases in the order in which they are tried.
    ///
    /// That is the written order, except that `before` moves a case, and that cases without a condition come
    /// last.
    pub(crate) fn cases_in_order(&self) -> impl Iterator<Item = &RouteCase> {
        let mut cases: Vec<(usize, &RouteCase)> = self.cases.values().enumerate().collect();
        cases.sort_by_key(|(index, case)| {
            let moved_to = case.before.as_ref().and_then(|next| self.cases.get_index_of(next));
            // A moved case shares its position with the one that it names, and wins the tie.
            (case.when.is_none(), moved_to.unwrap_or(*index), moved_to.is_none())
        });
        cases.into_iter().map(|(_, case)| case)
    }

    /// Returns the keys that lead from this route to one of its converters.
    pub(super) fn path_to(&self, converter: &Converter) -> Option<Vec<String>> {
        let mut groups = vec![(vec!["slots"], &self.slots), (vec!["fields"], &self.fields)];
        if let Some(entry) = self.destination.entry() {
            groups.push((vec!["entry", "beside"], &entry.beside));
        }
        for (name, case) in &self.cases {
            groups.push((vec!["cases", name, "fields"], &case.fields));
        }
        for (keys, rows) in groups {
            if let Some(path) = path_in_rows(rows, converter) {
                return Some(prefixed(&keys, path));
            }
        }
        Some(prefixed(&["value"], path_in_row(self.value.as_ref()?, converter)?))
    }
}

/// The rules that a route is a fallback for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FallbackRole {
    /// It writes a manual rule, where the host's route for commands is not the right way.
    Manual,
    /// It writes the line that names a rule's file.
    Index,
}

/// What import needs to know of a route beyond its rows.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct ImportHints {
    /// Whether only import takes this route, and sync never does.
    pub only: bool,
    /// Whether the route runs after all others, and reads only the files that none of them has read.
    pub if_unread: bool,
    /// Whether the route's items make sense only to this host, so that their specs are limited to it.
    pub host_only: bool,
    /// The places to read instead of the route's own path, for which `.` stands. The first place that has
    /// anything is read, and a place may be several paths.
    pub from: Option<Vec<Patterns>>,
    /// The condition on native keys that tells this route's items from another's at the same place.
    pub seen: Option<Expression>,
    /// Whether the host knows an item by its `name` key, not by its path.
    pub named_by_field: bool,
    /// The place of a list that names the items which are switched off.
    pub off_in: Option<EntryTarget>,
    /// Older native keys, each with the key that it is merged into.
    pub spellings: IndexMap<String, String>,
    /// Native keys that mean nothing to the host.
    pub ignores: Vec<String>,
    /// Takes a generated section apart again, with a group for each field and one for `body`.
    pub section: Option<Regex>,
}

/// One of a route's alternatives.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct RouteCase {
    /// The condition under which sync takes the case. A case without one is tried last.
    pub when: Option<Expression>,
    /// The name of the case that this one is tried before, which lets a patch choose its position.
    pub before: Option<String>,
    /// The condition on native keys by which import knows the case, where `set` does not tell it apart.
    pub seen: Option<Expression>,
    /// The native keys that have constant values.
    pub set: Map,
    /// The rows that are written before the route's own.
    pub fields: Rows,
    /// The portable fields that this case stands for.
    pub means: Map,
    /// The fields that the case honours without a row.
    pub uses: Vec<String>,
    /// The fields whose loss has another level here than usual.
    pub drops: IndexMap<String, LossLevel>,
    /// The names of further limits that the file counts against.
    pub limits: Vec<String>,
    /// The finding to report when the case is taken.
    pub finding: Option<FindingTemplate>,
    /// Whether the case would not load the rule when its author meant, so that a fallback comes first.
    pub lacks_mode: bool,
    /// Whether the case writes nothing.
    pub skip: bool,
    /// Whether only import takes the case, and sync never does.
    pub import_only: bool,
}

/// A finding that a table raises. Its texts may hold placeholders.
#[derive(Debug, Deserialize)]
pub(crate) struct FindingTemplate {
    /// The condition under which one of a route's `checks` is raised.
    pub when: Option<Expression>,
    pub level: Level,
    pub code: Code,
    /// The spec's field to point at, which is also the finding's name in `allow-lossy`.
    pub field: Option<String>,
    /// Whether the finding says that the host does not enforce the current permission rule in full.
    #[serde(default)]
    pub gap: bool,
    /// The message.
    pub says: Pattern,
    pub effect: Option<Pattern>,
    pub help: Option<Pattern>,
}

impl FindingTemplate {
    /// Returns the finding, with the placeholders of each text filled by `fill`.
    pub(crate) fn finding(&self, fill: &dyn Fn(&Pattern) -> String) -> Finding {
        let mut finding = Finding::new(self.level, self.code, fill(&self.says));
        finding.effect = self.effect.as_ref().map(|text| fill(text).into());
        finding.help = self.help.as_ref().map(|text| fill(text).into());
        finding
    }
}

/// What a route does with the `x-<host>` keys that no row names.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct ExtraKeys {
    /// The key of a row with `each`, whose items get them. Without it, they go to the top level.
    pub at: Option<String>,
    /// The only keys that are written, for a host that rejects any other.
    pub only: Option<Vec<String>>,
}

/// What a route does with a spec's top-level keys that are not portable fields.
#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OnUnknownKey {
    #[default]
    Drop,
    Keep,
    #[serde(untagged)]
    KeepOnly(Vec<String>),
}

impl OnUnknownKey {
    /// Returns whether this key is written to the host's file.
    pub(crate) fn keeps(&self, key: &str) -> bool {
        match self {
            Self::Drop => false,
            Self::Keep => true,
            Self::KeepOnly(keys) => keys.iter().any(|kept| kept == key),
        }
    }
}
