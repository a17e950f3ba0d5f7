//! Flags that several verbs share.

use super::Session;
use crate::import::Waivers;
use crate::ops::SpecScope;
use crate::ops::changes::{WriteMode, WriteOptions};
use crate::report::ReportStyle;

// A doc comment here would replace the help text of each verb that flattens these flags.
#[derive(clap::Args, Default)]
pub(super) struct ScopeFlags {
    /// Work on your own specs in ~/.hostmap, and on the hosts' files in your home folder
    #[arg(short, long)]
    global: bool,
    /// `user` is the same as --global
    #[arg(long, hide = true, conflicts_with = "global")]
    scope: Option<ScopeName>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ScopeName {
    Project,
    User,
}

impl ScopeFlags {
    /// Returns whether the flags choose the user's own specs.
    pub(super) fn is_global(&self) -> bool {
        self.global || self.scope == Some(ScopeName::User)
    }

    /// Makes the session work in the chosen scope.
    pub(super) fn apply(&self, session: &mut Session) {
        session.context.scope = if self.is_global() { SpecScope::User } else { SpecScope::Project };
    }
}

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ReportFormat {
    #[value(alias = "human")]
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl ReportFormat {
    /// Sets the style of the session's report. Text keeps whatever `-q`, `-v` or `--json` chose.
    pub(super) fn apply(format: Option<Self>, session: &mut Session) {
        session.report.style = match format {
            None | Some(Self::Text) => session.report.style,
            Some(Self::Json) => ReportStyle::Json,
            Some(Self::Github) => ReportStyle::Github,
            Some(Self::Sarif) => ReportStyle::Sarif,
        };
    }
}

/// Returns what `--dry-run` and `--diff` ask for.
pub(super) fn write_options(dry_run: bool, diff: bool) -> WriteOptions {
    WriteOptions { mode: if dry_run { WriteMode::Preview } else { WriteMode::Write }, with_diffs: diff }
}

/// The flags that waive the precautions of reading native files.
#[derive(clap::Args)]
pub(super) struct WaiverFlags {
    /// Read files that git ignores, or that only you may read, like any other
    #[arg(long)]
    share_private: bool,
    /// Keep values that look like credentials, instead of referring to variables
    #[arg(long)]
    keep_credentials: bool,
}

impl WaiverFlags {
    /// Returns what the flags waive.
    pub(super) fn waivers(&self) -> Waivers {
        Waivers { shares_private_files: self.share_private, keeps_credentials: self.keep_credentials }
    }
}
