//! Shows findings and changes, as text for people and as JSON for programs. Credentials are masked.

pub(crate) mod codes;
mod crowd;
mod diff;
mod excerpt;
mod github;
mod group;
mod json;
mod sarif;
pub(crate) mod status;
mod terminal;
mod text;

use std::io::{self, Write};

use foldhash::HashSetExt;

pub(crate) use self::terminal::{Tone, columns, paint};
pub(crate) use self::text::Detail;
use crate::base::value::{Map, Value};
use crate::model::finding::{Code, Finding, Level};
use crate::ops::Context;
use crate::ops::changes::{ChangeSet, WriteState};

/// The form in which a report is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReportStyle {
    /// Text, with only what makes the command fail.
    Quiet,
    Normal,
    Verbose,
    Json,
    /// Annotations for GitHub Actions.
    Github,
    Sarif,
}

/// What one command has to say beside its findings.
pub(crate) struct Report {
    pub style: ReportStyle,
    command: &'static str,
    /// Which findings the text form spells out.
    pub detail: Detail,
    /// Whether the text form ends with the number of findings that it does not spell out.
    pub counts_hidden_findings: bool,
    /// Whether warnings make the command fail.
    pub is_strict: bool,
    /// The result itself, which `-q` does not hide.
    output: String,
    /// The lines that close the text form.
    summary: Vec<String>,
    /// The command's own fields of the JSON form.
    data: Map,
}

impl Report {
    /// Creates an empty report for the command of this name.
    pub(crate) fn new(style: ReportStyle, command: &'static str) -> Self {
        let detail = if style == ReportStyle::Verbose { Detail::Everything } else { Detail::default() };
        Self {
            style,
            command,
            detail,
            counts_hidden_findings: true,
            is_strict: false,
            output: String::new(),
            summary: Vec::new(),
            data: Map::new(),
        }
    }

    /// Returns an empty report for another run of the same command.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(self.style, self.command)
    }

    /// Prepares for a command that prints as it goes, and returns the style that was asked for. Its findings
    /// are text even with `--json`.
    pub(crate) fn stream(&mut self) -> ReportStyle {
        let asked = self.style;
        if asked == ReportStyle::Json {
            self.style = ReportStyle::Normal;
        }
        asked
    }

    /// Appends to the result itself, which `-q` does not hide.
    pub(crate) fn add_output(&mut self, text: &str) {
        self.output.push_str(text);
    }

    /// Adds a line to the summary.
    pub(crate) fn add_summary(&mut self, line: impl Into<String>) {
        self.summary.push(line.into());
    }

    /// Sets a field of the JSON form.
    pub(crate) fn set_json(&mut self, key: &str, value: impl Into<Value>) {
        self.data.insert(key.to_owned(), value.into());
    }

    /// Adds the diffs of some changes to the output, and the changes themselves to the JSON form.
    pub(crate) fn add_changes(&mut self, set: &ChangeSet) {
        if set.changes.is_empty() && matches!(set.state, WriteState::Stopped) {
            return;
        }
        let mut writes = Vec::new();
        for (index, change) in set.changes.iter().enumerate() {
            let diff = set.diffs.get(index).map(|diff| diff::render(&change.path, diff));
            if self.style == ReportStyle::Json {
                writes.push(json::change(change, diff.as_deref()));
            } else if let Some(diff) = diff {
                self.add_output(&diff);
            }
        }
        self.set_json("writes", writes);
    }

    /// Says what became of some changes, and returns whether the command got as far as it was meant to.
    ///
    /// Each change is named in a preview, and with `-v`.
    #[must_use]
    pub(crate) fn summarise_changes(&mut self, set: &ChangeSet) -> bool {
        match &set.state {
            WriteState::Stopped => {
                self.add_summary("Nothing was written.");
                return false;
            }
            WriteState::Failed => return false,
            WriteState::Written { backups: Some(folder) } => {
                self.set_json("backups", folder.as_str());
                self.add_summary(format!("What was replaced is saved in {folder}/."));
            }
            WriteState::Written { backups: None } | WriteState::Previewed => {}
        }
        if matches!(set.state, WriteState::Previewed) || self.style == ReportStyle::Verbose {
            for change in &set.changes {
                self.add_summary(format!("{} {}", change.action(), change.path));
            }
        }
        true
    }

    /// Prints some findings on standard error at once, for a command that prints as it goes.
    pub(crate) fn print_findings(&self, findings: &[Finding]) {
        let least = if self.style == ReportStyle::Quiet { Level::Refusal } else { Level::Note };
        let wanted: Vec<&Finding> = findings.iter().filter(|finding| finding.level >= least).collect();
        let text = text::render(&wanted, &self.detail, None).shown;
        let _ = anstream::stderr().write_all(text.as_bytes());
    }

    /// Returns the report as the JSON text that `--json` prints.
    pub(crate) fn to_json_text(&self, context: &Context, is_success: bool) -> String {
        let findings = self.findings_to_show(&context.findings);
        format!("{:#}\n", json::report(self.command, is_success, self.data.clone(), &findings))
    }

    /// Prints the whole report. Returns false, and says why, if it could not be written. A closed pipe is no
    /// failure.
    pub(crate) fn print(&self, context: &Context, is_success: bool) -> bool {
        match self.write(context, is_success).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let finding = Finding::error(Code::Io, format!("cannot write to standard output: {error}"))
                    .help("send the output somewhere else, or free some space there");
                self.print_findings(&[finding]);
                false
            }
            _ => true,
        }
    }

    fn write(&self, context: &Context, is_success: bool) -> io::Result<()> {
        if self.style == ReportStyle::Quiet && is_success {
            return anstream::stdout().write_all(self.output.as_bytes());
        }
        let prefix = &context.repository_prefix;
        let text = match self.style {
            ReportStyle::Json => self.to_json_text(context, is_success),
            ReportStyle::Sarif => {
                format!("{:#}\n", sarif::log(&self.findings_to_show(&context.findings), context))
            }
            ReportStyle::Github => {
                github::annotations(&self.findings_to_show(&context.findings), prefix, self.summary.last())
            }
            ReportStyle::Quiet | ReportStyle::Normal | ReportStyle::Verbose => {
                return self.print_for_people(context);
            }
        };
        io::stdout().write_all(text.as_bytes())
    }

    /// Returns each distinct finding once. A quiet report has only those that make the command fail.
    fn findings_to_show<'a>(&self, findings: &'a [Finding]) -> Vec<&'a Finding> {
        let least = match self.style {
            ReportStyle::Quiet if self.is_strict => Level::Warning,
            ReportStyle::Quiet => Level::Refusal,
            _ => Level::Note,
        };
        let mut seen = foldhash::HashSet::with_capacity(findings.len());
        findings.iter().filter(|finding| finding.level >= least && seen.insert(*finding)).collect()
    }

    /// Prints the findings on standard error, and the output and the summary on standard output.
    fn print_for_people(&self, context: &Context) -> io::Result<()> {
        let findings = self.findings_to_show(&context.findings);
        let written = anstream::stdout().write_all(self.output.as_bytes());
        let text = text::render(&findings, &self.detail, context.accepted_losses.as_deref());
        let _ = anstream::stderr().write_all(text.shown.as_bytes());
        let mut summary = String::new();
        let hidden_count = text.hidden_count.filter(|_| self.counts_hidden_findings);
        for line in self.summary.iter().chain(&hidden_count) {
            summary += line;
            summary.push('\n');
        }
        written.and_then(|()| anstream::stdout().write_all(summary.as_bytes()))
    }
}
