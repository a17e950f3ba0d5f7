//! The flags and the report of `hostmap table show`.

use crate::base::text::without_control_characters;
use crate::cli::{Session, Verdict};
use crate::ops::table::show::{ShowTableOptions, ShownTable, show_table};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The host whose table to print, at its newest release unless one is named
    #[arg(value_name = "HOST[@RELEASE]")]
    target: String,
    /// Print it as a page of the manual
    #[arg(long)]
    markdown: bool,
}

pub(super) fn run(session: &mut Session, args: &Args) -> Option<Verdict> {
    let options = ShowTableOptions { target: args.target.clone(), markdown: args.markdown };
    let ShownTable { keys, text } = show_table(&mut session.context, &options)?;

    // A project's own table could hold characters that a terminal would act on.
    session.report.add_output(&without_control_characters(&text));
    session.report.set_json("table", keys);
    Some(Verdict::Pass)
}
