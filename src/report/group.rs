//! Renders one group of equal findings: a title, the place of the first, and the way out.

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use indexmap::IndexSet;

use super::excerpt::{marked_range, visible_line};
use crate::base::text::printable;
use crate::model::HostId;
use crate::model::finding::{Code, Finding, Level, Place, Reason, Span};

/// How many more files a group of warnings names before it only counts them.
const MOST_NAMED_FILES: usize = 4;
/// The styles that `annotate_snippets` gives its margin and its labels.
const MARGIN: Style = AnsiColor::BrightBlue.on_default().bold();
const LABEL: Style = Style::new().bold();

/// How much room a warning or a note gets. An error always gets all that it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Density {
    /// The line that it points at is shown, and some more files are named.
    Roomy,
    Compact,
}

/// Renders a group of findings. `other_hosts` are those that get the same warning for the same files.
pub(super) fn render_group(group: &[&Finding], other_hosts: &[&HostId], density: Density) -> String {
    let Some(first) = group.first() else {
        return String::new();
    };
    let files: IndexSet<&str, foldhash::fast::RandomState> =
        group.iter().filter_map(|finding| finding.file()).collect();
    let title = title(first, files.len());

    let mut notes = Vec::new();
    if let Some(other_files) = other_files(first, &files, density) {
        notes.push(("also", other_files));
    }
    if let Some(help) = &first.help {
        notes.push(("help", help.to_string()));
    }
    let mut text = match &first.place {
        Some(Place { file, span: Some(span) })
            if !span.is_whole_file() && (density == Density::Roomy || first.level >= Level::Refusal) =>
        {
            with_snippet(first, &title, file, span, &notes) + "\n"
        }
        _ => return without_snippet(first, &title, &notes) + &likewise(other_hosts),
    };
    text += &likewise(other_hosts);
    text + "\n"
}

fn likewise(hosts: &[&HostId]) -> String {
    if hosts.is_empty() {
        return String::new();
    }
    format!("  {MARGIN}={MARGIN:#} likewise for {}\n", HostId::join(hosts.iter().copied(), ", "))
}

/// Returns the title of a group whose findings are about so many files.
fn title(first: &Finding, files: usize) -> String {
    if files <= 1 {
        return first.message.to_string();
    }
    match first.code {
        Code::EditedOutput => return format!("{files} outputs were edited after hostmap wrote them"),
        Code::ForeignFile => return format!("{files} files are in the way, and hostmap did not write them"),
        _ => {}
    }
    match (&first.reason, &first.host, &first.spec) {
        (Reason::FieldDropped { kind, spelling, .. }, Some(host), _) if first.level < Level::Refusal => {
            format!("{host}: {files} {} lose `{spelling}`", kind.plural())
        }
        (Reason::OriginalKept, _, _) => format!("kept what was there before hostmap, in {files} files"),
        (_, _, Some((kind, _))) => format!("{} ({files} {})", first.message, kind.plural()),
        _ => format!("{} ({files} files)", first.message),
    }
}

/// Returns the files of a group after the first, one on each line.
fn other_files(
    first: &Finding,
    files: &IndexSet<&str, foldhash::fast::RandomState>,
    density: Density,
) -> Option<String> {
    let most = match density {
        // Whoever must act on an error needs every file.
        _ if first.level >= Level::Refusal => files.len(),
        Density::Roomy => MOST_NAMED_FILES,
        Density::Compact => 0,
    };
    let named: Vec<&str> = files.iter().copied().skip(1).take(most).collect();
    if named.is_empty() {
        return None;
    }
    let mut lines = named.join("\n");
    let unnamed = files.len() - named.len() - 1;
    if unnamed > 0 {
        lines += &format!("\nand {unnamed} more");
    }
    Some(lines)
}

fn heading<'a>(finding: &Finding, title: &str) -> Group<'a> {
    let level = match finding.level {
        Level::Note => annotate_snippets::Level::NOTE,
        Level::Warning => annotate_snippets::Level::WARNING,
        Level::Refusal | Level::Error => annotate_snippets::Level::ERROR,
    };
    Group::with_title(level.primary_title(printable(title)).id(finding.code.to_string()))
}

/// Renders a finding with the line that it points at, and its effect as the label of the span.
fn with_snippet(finding: &Finding, title: &str, file: &str, span: &Span, notes: &[(&str, String)]) -> String {
    let line = visible_line(finding, span);
    let mark = AnnotationKind::Primary
        .span(marked_range(&line, span))
        .label(finding.effect.as_deref().map(printable));
    let mut group = heading(finding, title)
        .element(Snippet::source(&line).line_start(span.line).path(file).annotation(mark));
    for (name, text) in notes {
        group = group.element(annotate_snippets::Level::NOTE.with_name(*name).message(printable(text)));
    }
    Renderer::styled().render(&[group])
}

/// Renders a finding in a few lines. `annotate_snippets` would draw an empty margin for these, so it does only the title.
fn without_snippet(finding: &Finding, title: &str, notes: &[(&str, String)]) -> String {
    let title = match &finding.effect {
        Some(effect) => format!("{title}; {effect}"),
        None => title.to_owned(),
    };
    let mut text = Renderer::styled().render(&[heading(finding, &title)]) + "\n";
    // The message of a kept file names it already.
    if let Some(place) = &finding.place
        && finding.code != Code::Kept
    {
        let position = match &place.span {
            Some(span) if !span.is_whole_file() => format!(":{}:{}", span.line, span.column),
            _ => String::new(),
        };
        text += &format!(" {MARGIN}-->{MARGIN:#} {}{position}\n", printable(&place.file));
    }
    for (name, note) in notes {
        let indent = " ".repeat("  = : ".len() + name.len());
        let note = printable(note).replace('\n', &format!("\n{indent}"));
        text += &format!("  {MARGIN}={MARGIN:#} {LABEL}{name}{LABEL:#}: {note}\n");
    }
    text
}
