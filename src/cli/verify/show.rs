//! Renders the progress and the statuses of `verify` and `table verify`.

use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::base::text::printable;
use crate::model::HostId;
use crate::ops::verify::{NetworkAccess, RunLimits};
use crate::report::{Report, ReportStyle, columns};
use crate::verify::status::{CheckStatus, StatusCounts};

/// Says whether the hosts could reach the network.
pub(crate) fn report_network(report: &mut Report, network: NetworkAccess, limits: RunLimits) {
    match network {
        NetworkAccess::CutOff => report.set_json("network", "cut-off"),
        NetworkAccess::Open { reason } => {
            report.set_json("network", "open");
            // With `--offline`, an error says this already.
            if !limits.offline {
                report.add_summary(format!("The network was not cut off: {reason}."));
            }
        }
    }
}

/// Returns the line that gives a host's installed version, beside the release that its table was checked against.
pub(crate) fn heading(host: &HostId, version: Option<&str>, checked_release: Option<&str>) -> String {
    let mut heading = format!("{host} {}", version.unwrap_or("of unknown version"));
    if let Some(release) = checked_release {
        heading += &format!(" (hostmap was checked against {release})");
    }
    printable(&heading)
}

/// The progress bars on standard error, one for each host that is running.
pub(crate) struct RunProgress(MultiProgress);

impl RunProgress {
    pub(crate) fn new(style: ReportStyle) -> Self {
        let target = match style {
            ReportStyle::Normal | ReportStyle::Verbose => ProgressDrawTarget::stderr(),
            _ => ProgressDrawTarget::hidden(),
        };
        Self(MultiProgress::with_draw_target(target))
    }

    pub(crate) fn add_bar(&self, host: &HostId) -> ProgressBar {
        let style = ProgressStyle::with_template("{spinner} {prefix:12} {pos} of {len} runs, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = self.0.add(ProgressBar::new(0).with_style(style).with_prefix(host.to_string()));
        bar.enable_steady_tick(Duration::from_millis(120));
        bar
    }
}

/// The words with which a command's report names each status.
pub(crate) struct StatusLabels {
    pub confirmed: &'static str,
    pub refuted: &'static str,
    pub unchecked: &'static str,
}

/// One line of a report, which gives the status of a spec or a claim.
pub(crate) struct StatusRow<'a> {
    pub status: &'a CheckStatus,
    pub subject: String,
}

impl StatusLabels {
    fn label(&self, status: &CheckStatus) -> &'static str {
        match status {
            CheckStatus::Confirmed(_) => self.confirmed,
            CheckStatus::Refuted(_) => self.refuted,
            CheckStatus::Unchecked(_) => self.unchecked,
        }
    }

    pub(crate) fn json_label(&self, status: &CheckStatus) -> String {
        self.label(status).replace(' ', "-")
    }

    /// Formats rows in aligned columns. With `-q`, only the failures are kept.
    pub(crate) fn format_rows(&self, mut rows: Vec<StatusRow>, style: ReportStyle) -> String {
        if style == ReportStyle::Quiet {
            rows.retain(|row| row.status.is_refuted());
        }
        let cells: Vec<[String; 2]> =
            rows.iter().map(|row| [single_line(&row.subject), single_line(row.status.detail())]).collect();
        let width = self.confirmed.len().max(self.refuted.len()).max(self.unchecked.len());
        let mut text = String::new();
        for (row, aligned_cells) in rows.iter().zip(columns(&cells).lines()) {
            let colour = status_colour(row.status).on_default();
            text += &format!("  {colour}{:width$}{colour:#}  {aligned_cells}\n", self.label(row.status));
        }
        text
    }

    pub(crate) fn format_totals(&self, counts: StatusCounts) -> String {
        let StatusCounts { confirmed, refuted, unchecked } = counts;
        format!("{confirmed} {}, {refuted} {}, {unchecked} {}", self.confirmed, self.refuted, self.unchecked)
    }
}

fn single_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

fn status_colour(status: &CheckStatus) -> AnsiColor {
    match status {
        CheckStatus::Confirmed(_) => AnsiColor::Green,
        CheckStatus::Refuted(_) => AnsiColor::Red,
        CheckStatus::Unchecked(_) => AnsiColor::Yellow,
    }
}
