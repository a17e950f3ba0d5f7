//! hostmap turns one folder of portable specs into the native files of AI coding hosts.
//!
//! ```text
//! tree ─► specs ─► translate(table) ─► artifacts ─► plan(tree, ledger) ─► apply
//! ```
//!
//! Every stage adds findings to one report. What a host wants is in `mappings/` and `templates/`;
//! this crate interprets them and knows no host. Its interface is the command line, through [`run`].

mod apply;
mod cases;
mod cli;
mod config;
mod digest;
mod doctor;
mod editor;
mod embedded;
mod finding;
mod format;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod git;
mod import;
mod limits;
mod lint;
mod memory;
mod outputs;
mod path;
mod pattern;
mod plan;
mod portable;
mod progress;
mod project;
mod report;
mod runtime;
mod schema;
mod secret;
mod spec;
mod suggest;
mod table;
mod translate;
mod tree;
mod value;
mod watch;

pub use cli::run;
