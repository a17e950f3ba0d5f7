//! A lock or a state that is about to be written.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::base::path::ProjectPath;
use crate::plan::Claim;
use crate::plan::lock::{self, lock_path};
use crate::plan::needs::NeededFolder;
use crate::plan::state::{STATE_FILE, State};

/// The new contents of the lock or of the state. Their texts are large, so they are printed straight to the disk.
pub(crate) struct LedgerFile<'a> {
    /// The claims, sorted and without duplicates.
    claims: Vec<&'a Claim>,
    rest: BesideClaims<'a>,
}

/// What one of the two files holds beside its claims.
enum BesideClaims<'a> {
    Lock(&'a BTreeSet<NeededFolder>),
    State(Box<State>),
}

impl<'a> LedgerFile<'a> {
    pub(super) fn lock(claims: Vec<&'a Claim>, needs: &'a BTreeSet<NeededFolder>) -> Self {
        Self { claims, rest: BesideClaims::Lock(needs) }
    }

    pub(super) fn state(claims: Vec<&'a Claim>, state: State) -> Self {
        Self { claims, rest: BesideClaims::State(state.in_current_format().into()) }
    }

    pub(crate) fn path(&self) -> ProjectPath {
        match self.rest {
            BesideClaims::Lock(_) => lock_path(),
            BesideClaims::State(_) => ProjectPath::from_static(STATE_FILE),
        }
    }

    /// Prints the text of the file.
    pub(crate) fn print(&self, out: &mut impl Write) -> io::Result<()> {
        match &self.rest {
            BesideClaims::Lock(needs) => write!(out, "{}", lock::print(&self.claims, needs)),
            BesideClaims::State(state) => state.print(&self.claims, out),
        }
    }
}
