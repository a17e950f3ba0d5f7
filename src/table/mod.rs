//! Tables, which hold all that hostmap knows of a host. `docs/maintainers/table-language.md` describes the language.
//!
//! The [`Catalog`] finds a table by name and merges its patches into a [`Table`]. A [`Host`] is that table
//! with a project's `outputs` applied. Its [`Route`]s say where each kind of spec goes, and their [`Row`]s
//! fill the native keys.

mod body;
mod bundle;
mod catalog;
pub(crate) mod check;
mod configured;
mod converter;
mod definition;
pub(crate) mod describe;
mod dialect;
pub(crate) mod diff;
mod engine;
mod expression;
mod filters;
mod generator;
mod host;
mod inventory;
pub(crate) mod jail;
mod map_converter;
mod obstacle;
mod outputs;
mod request;
mod route;
mod row;
mod shape;
mod sign;
mod templates;
mod trust;
mod words;

pub(crate) use self::body::{BodySyntax, InertRewrite, TokenForm};
pub(crate) use self::bundle::{BUNDLE_FORMATS, BUNDLE_INDEX, BundleFormat, BundleLayout, BundlePart};
pub(crate) use self::catalog::{Catalog, KeyLocator, TableCache};
pub(crate) use self::converter::{Converter, OnUnknownEvent, Pick, PickResultShape};
pub(crate) use self::definition::*;
pub(crate) use self::dialect::{AnswerKind, Dialect, DialectTool, StartSystem};
pub(crate) use self::engine::EvalError;
pub(crate) use self::expression::{Expression, PreparedValues, is_truthy};
pub(crate) use self::generator::{Formula, SourcePart, SourceTable};
pub(crate) use self::host::{Host, OutputScope};
pub(crate) use self::inventory::{ListedRow, RowKeys, list_rows};
pub(crate) use self::map_converter::MapConverter;
pub(crate) use self::obstacle::ImportObstacle;
pub(crate) use self::request::{
    Delivery, FurtherRead, ItemDetail, MergedCopies, NestedLoading, RequestFacts,
};
pub(crate) use self::route::{FallbackRole, FindingTemplate, Route, RouteCase};
pub(crate) use self::row::{Row, Rows};
pub(crate) use self::shape::{Address, Destination, EntryTarget, SectionOwnership, SectionTarget};
pub(crate) use self::sign::{SignOfUse, SignStrength};
pub(crate) use self::templates::Templates;
pub(crate) use self::words::{Patterns, WordFit, WordList};

/// The version of the table language that this build reads.
pub(crate) const FORMAT: u64 = 1;
/// The folder of a project's own tables.
pub(crate) const PROJECT_TABLES: &str = ".hostmap/mappings";
/// The folder of a project's own templates.
pub(crate) const PROJECT_TEMPLATES: &str = ".hostmap/templates";
