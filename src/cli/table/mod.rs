//! `hostmap table`: the tools for those who maintain tables.

mod test;

use super::{Session, Verdict};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Run the YAML cases of the built-in tables and of this project
    Test(test::Args),
}

pub fn run(session: &mut Session, verb: &Verb) -> Option<Verdict> {
    match verb {
        Verb::Test(args) => test::run(session, args),
    }
}
