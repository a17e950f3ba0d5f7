//! The flags and the report of `hostmap context`.

use std::path::PathBuf;

use serde_json::json;

use super::{Session, Verdict};
use crate::base::text::{count, join_as_list, printable, with_thousands_separators};
use crate::ops::prompt_size::{HostPrompt, PromptLimit, PromptSizeOptions, PromptSource, prompt_sizes};
use crate::report::{ReportStyle, Tone, columns, paint};
use crate::table::Delivery;

/// The most sources of one host that are listed without `-v`.
const MAX_LISTED_SOURCES: usize = 10;

/// The length of the bar of the host that sends most.
const BAR_WIDTH: usize = 20;

const EXAMPLES: &str = "Examples:
  hostmap context                    what each target sends, and where it comes from
  hostmap context --at src/api.ts    with the rules that this file brings in
  hostmap context --max 20000        exit 1 if a host sends more bytes than that";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The hosts to measure, which need not be targets [default: all targets]
    #[arg(value_name = "HOST", value_delimiter = ',')]
    hosts: Vec<String>,
    /// The folder where the host starts, or the file that it works on [default: the project's root]
    #[arg(long, value_name = "PATH")]
    at: Option<PathBuf>,
    /// Exit 1 if a host sends more than this
    #[arg(long, value_name = "BYTES")]
    max: Option<usize>,
}

/// The cells of one line: a name, bytes, tokens, a bar and remarks.
type SizeRow = [String; 5];

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let _progress = session.progress();
    let options = PromptSizeOptions { hosts: args.hosts.clone(), at: args.at.clone(), max_bytes: args.max };
    let sizes = prompt_sizes(&mut session.context, &options)?;

    let report = &mut session.report;
    report.set_json("hosts", json!(sizes.hosts));
    if report.style != ReportStyle::Quiet {
        let max_listed = if report.style == ReportStyle::Verbose { usize::MAX } else { MAX_LISTED_SOURCES };
        report.add_output(&table(&sizes.hosts, max_listed));
    }
    let unproved: Vec<&str> =
        sizes.hosts.iter().filter(|prompt| !prompt.proved).map(|prompt| prompt.host.as_str()).collect();
    if !unproved.is_empty() {
        report.add_summary(format!("Not proved against the real host: {}.", join_as_list(&unproved)));
    }
    if sizes.awaits_sync {
        report.add_summary("Some outputs are out of date; these are the sizes after `hostmap sync`.");
    }
    Some(Verdict::Pass)
}

fn table(prompts: &[HostPrompt], max_listed: usize) -> String {
    let largest = prompts.iter().map(|prompt| prompt.bytes).max().unwrap_or_default();
    let mut rows = vec![["", "    bytes", "  ~tokens", "", ""].map(|heading| paint(Tone::Heading, heading))];
    for prompt in prompts {
        let limits: Vec<String> = prompt.limits.iter().map(limit_remark).collect();
        let name = paint(Tone::Heading, &prompt.host);
        rows.push(row(name, prompt.bytes, prompt.tokens, largest, limits.join("; ")));
        let (listed, rest) = prompt.sources.split_at(max_listed.min(prompt.sources.len()));
        for source in listed {
            let name = format!("  {}", printable(source_name(source)));
            rows.push(row(name, source.bytes, source.tokens, largest, source_remarks(source)));
        }
        if !rest.is_empty() {
            let bytes = rest.iter().map(|source| source.bytes).sum();
            let tokens = rest.iter().map(|source| source.tokens).sum();
            let name = format!("  {} (-v lists them)", count(rest.len(), "smaller source"));
            rows.push(row(name, bytes, tokens, largest, String::new()));
        }
        let doubles = prompt.sources.iter().filter(|source| source.double_of.is_some());
        let doubled: usize = doubles.map(|source| source.bytes).sum();
        if doubled > 0 {
            let mut total = SizeRow::default();
            total[0] = paint(Tone::Middling, "  of all these, repeats");
            total[1] = number_cell(doubled);
            rows.push(total);
        }
        rows.push(SizeRow::default());
    }
    columns(&rows)
}

fn row(name: String, bytes: usize, tokens: usize, largest: usize, remarks: String) -> SizeRow {
    let bar = "█".repeat((bytes * BAR_WIDTH).div_ceil(largest.max(1)));
    [name, number_cell(bytes), number_cell(tokens), bar, remarks]
}

fn number_cell(number: usize) -> String {
    format!("{:>9}", with_thousands_separators(number))
}

fn source_name(source: &PromptSource) -> &str {
    match (&source.spec, &source.path) {
        (Some(spec), _) => spec,
        (None, Some(path)) => path.as_str(),
        (None, None) if source.sent_as == Delivery::FileTree => "the names of the project's files",
        (None, None) => "the host's words around these",
    }
}

fn source_remarks(source: &PromptSource) -> String {
    let mut remarks = Vec::new();
    if source.hand_written {
        remarks.push(paint(Tone::Faint, "hand-written"));
    }
    if source.sent_as != Delivery::Text && source.path.is_some() {
        remarks.push(paint(Tone::Faint, "only listed until needed"));
    } else if let (Some(_), Some(path)) = (&source.spec, &source.path) {
        remarks.push(paint(Tone::Faint, format!("in {path}")));
    }
    if let Some(path) = &source.included_by {
        remarks.push(paint(Tone::Faint, format!("included by {path}")));
    }
    if let Some(path) = &source.double_of {
        remarks.push(paint(Tone::Middling, format!("repeats {path}")));
    }
    if source.cut_bytes > 0 {
        remarks
            .push(paint(Tone::Bad, format!("{} more are cut", with_thousands_separators(source.cut_bytes))));
    }
    remarks.join(", ")
}

fn limit_remark(limit: &PromptLimit) -> String {
    let (used, most) = (with_thousands_separators(limit.used), with_thousands_separators(limit.most));
    let usage = format!("{} limit: {used} of {most} {}", limit.name, limit.unit);
    if limit.used > limit.most {
        paint(Tone::Bad, format!("{usage}; {}", limit.effect))
    } else {
        paint(Tone::Faint, usage)
    }
}
