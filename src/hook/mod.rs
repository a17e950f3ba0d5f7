//! Runs a portable hook for a host. It loads no project: the launcher holds all that is needed.
//!
//! 1. `launcher` reads the hook's definition, and finds the dialect of the host that called.
//! 2. `json` reads that host's input, and `input` turns it into the portable one, once for each file of a `patch`.
//! 3. `script` runs the hook's command on each, and `reply` reads what it says.
//! 4. `answer` says the same in the host's dialect.

mod answer;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod input;
mod json;
mod launcher;
mod patch;
mod reply;
mod script;
mod trial;
mod untranslated;

use std::path::Path;
use std::time::Instant;

pub(crate) use self::answer::HostAnswer;
use self::input::PortableCall;
use self::json::InputFault;
pub(crate) use self::json::read_input;
pub(crate) use self::launcher::{HookCaller, Launcher};
pub(crate) use self::reply::{HookDecision, HookReply, describe_crash};
use self::script::ScriptOutput;
pub(crate) use self::trial::{SampleCall, sample_input};
use crate::base::value::Map;
use crate::model::protocol::HookMoment;

/// One input of a host, and the hook that is to answer it.
pub(crate) struct HookRun<'a> {
    pub launcher: &'a Launcher,
    pub caller: &'a HookCaller,
    /// The project's folder, as an absolute path.
    pub root: &'a Path,
    /// The host's input, or what is wrong with it.
    pub input: Result<Map, InputFault>,
}

/// What came of a run.
pub(crate) struct HookOutcome {
    /// How often the hook's command ran.
    runs: usize,
    /// What the hook said, cut down to what the host can do.
    reply: HookReply,
    pub answer: HostAnswer,
}

impl HookOutcome {
    /// Returns what the hook said, or `None` if the input was not for it.
    pub(crate) fn into_reply(self) -> Option<HookReply> {
        (self.runs > 0 || self.reply.failure.is_some()).then_some(self.reply)
    }
}

impl HookRun<'_> {
    /// Runs the hook's command on each call in the input, and returns one answer for all of them.
    pub(crate) fn run(&self) -> HookOutcome {
        let mut reply = HookReply::default();
        let calls = self.portable_calls().unwrap_or_else(|fault| {
            reply = self.reply_to_fault(fault);
            Vec::new()
        });
        let deadline = Instant::now().checked_add(self.launcher.time_limit());
        let mut outputs = Vec::new();
        for call in &calls {
            match script::run(self.launcher, self.root, &call.input, deadline) {
                Ok(output) => {
                    reply.absorb(HookReply::read(&output, self.launcher.moment(), call));
                    outputs.push(output);
                }
                Err(fault) => reply.failure = Some(fault),
            }
            if self.is_blocked(&reply) {
                break;
            }
        }
        self.settle(&mut reply, &calls);
        let runs = outputs.len();
        let answer = self.answer(&reply, &calls, outputs.pop());
        HookOutcome { runs, reply, answer }
    }

    /// Input that is past a limit blocks where a hook can, so that no limit is a way around a guard.
    fn reply_to_fault(&self, fault: InputFault) -> HookReply {
        let failure = Some(match &fault {
            InputFault::Unreadable(reason) => format!("hostmap cannot read the host's input: {reason}"),
            InputFault::OverLimit(excess) => format!("the input {excess}"),
        });
        let mut reply = HookReply { failure, ..HookReply::default() };
        if let InputFault::OverLimit(excess) = fault
            && self.launcher.moment().is_some_and(HookMoment::is_gate)
        {
            let name = &self.launcher.name;
            reply.decision = Some(HookDecision::Block);
            reply.reason = Some(format!(
                "The hook `{name}` cannot check input that {excess}. Send it in smaller parts."
            ));
        }
        reply
    }

    fn is_blocked(&self, reply: &HookReply) -> bool {
        reply.decision == Some(HookDecision::Block) && self.launcher.moment().is_some_and(HookMoment::is_gate)
    }

    /// Returns the script's own output if the host speaks the portable protocol, and otherwise a fresh answer.
    fn answer(&self, reply: &HookReply, calls: &[PortableCall], last: Option<ScriptOutput>) -> HostAnswer {
        match last {
            // A block is always written afresh, since a script may have spelled it in a way that is ignored.
            Some(output) if self.caller.dialect.portable && !self.is_blocked(reply) => HostAnswer {
                exit_code: match output.exit_code {
                    Some(0) => 0,
                    Some(2) => 2,
                    _ => 1,
                },
                stdout: output.stdout,
                stderr: output.stderr,
            },
            _ => self.fresh_answer(reply, calls.first()),
        }
    }
}
