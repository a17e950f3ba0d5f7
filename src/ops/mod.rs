//! One function for each command. Each returns data, and never prints or exits.
//!
//! A function takes a [`Context`] and a struct of options. It adds what it finds to the context's findings,
//! and returns `None` if one of them kept it from a result.

pub(crate) mod adopt;
pub(crate) mod assist;
pub(crate) mod changes;
pub(crate) mod compare;
mod context;
pub(crate) mod convert;
#[cfg(test)]
mod coverage;
pub(crate) mod doctor;
pub(crate) mod editor;
pub(crate) mod eject;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod guard;
pub(crate) mod hook;
mod ignore_lines;
pub(crate) mod import;
pub(crate) mod init;
pub(crate) mod install_hook;
pub(crate) mod lint;
pub(crate) mod list;
pub(crate) mod lookup;
pub(crate) mod memory;
pub(crate) mod new;
pub(crate) mod pack;
pub(crate) mod policy;
mod projects;
pub(crate) mod prompt_size;
pub(crate) mod render;
pub(crate) mod revert;
#[cfg(feature = "hosts")]
pub(crate) mod run;
#[cfg(feature = "hosts")]
pub(crate) mod sandbox;
pub(crate) mod schema;
pub(crate) mod share;
#[cfg(feature = "hosts")]
pub(crate) mod stand_in;
pub(crate) mod status;
mod strays;
pub(crate) mod survey;
pub(crate) mod sync;
pub(crate) mod table;
pub(crate) mod validate;
#[cfg(feature = "hosts")]
pub(crate) mod verify;
pub(crate) mod watch;
pub(crate) mod why;
#[cfg(feature = "hosts")]
pub(crate) mod worker;

pub(crate) use self::context::{Context, SpecScope};
