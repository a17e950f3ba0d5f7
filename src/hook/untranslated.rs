//! Tries a hook that is not portable, whose command a host would run without hostmap in between.

use std::time::Instant;

use super::input::PortableCall;
use super::{HookDecision, HookReply, HookRun, script};
use crate::base::value::Value;
use crate::table::AnswerKind;

impl HookRun<'_> {
    /// Runs the command on the host's own input, as the host does with a hook that is not portable.
    ///
    /// Of its output, only the host's own form of a block counts.
    pub(crate) fn run_untranslated(&self) -> HookReply {
        let input = self.input.clone().unwrap_or_default();
        let deadline = Instant::now().checked_add(self.launcher.time_limit());
        let output = match script::run(self.launcher, self.root, &input, deadline) {
            Ok(output) => output,
            Err(fault) => return HookReply { failure: Some(fault), ..HookReply::default() },
        };
        let call = PortableCall { input, native_arguments: None, native_keys: Vec::new() };
        let reply = HookReply::read(&output, self.launcher.moment(), &call);
        if self.caller.dialect.portable || output.exit_code == Some(2) {
            return reply;
        }
        let answer: Value = serde_json::from_str(&output.stdout).unwrap_or_default();
        let form = self.caller.dialect.answer(&self.launcher.event, AnswerKind::Block);
        let is_block = form.is_some_and(|form| has_constants_of(&answer, &form.clone().into()));
        let reason = reply.reason.filter(|_| is_block);
        HookReply {
            decision: is_block.then_some(HookDecision::Block),
            reason,
            failure: reply.failure,
            ..HookReply::default()
        }
    }
}

/// Returns whether an answer has each key of a form, and the same value where that is no placeholder.
fn has_constants_of(answer: &Value, form: &Value) -> bool {
    match form {
        Value::Object(keys) => keys.iter().all(|(key, inner)| has_constants_of(&answer[key], inner)),
        Value::String(text) if text.contains('<') => !answer.is_null(),
        constant => answer == constant,
    }
}
