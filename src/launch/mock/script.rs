//! The script that tells the mock model what to answer, step by step.

use serde::{Deserialize, Serialize};

use crate::base::text::shell_quote;
use crate::base::value::{Map, Value};
use crate::launch::{Runtime, fill};

/// The answer to a request that no step applies to.
const DONE: &str = "MOCK_DONE";

/// One answer of the mock, with the conditions under which it is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScriptStep {
    #[serde(flatten)]
    pub answer: ScriptedAnswer,
    /// The step applies only to a request that holds this text.
    pub when: Option<String>,
    /// The step does not apply to a request that holds this text.
    pub unless: Option<String>,
    /// The number of seconds to wait before answering.
    #[serde(default)]
    pub delay: f64,
    /// Whether that wait ends as soon as no other step is left.
    #[serde(default)]
    pub last: bool,
    /// Whether the step stays in the script once it is used.
    #[serde(default)]
    pub repeat: bool,
}

/// What the mock model says in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a step needs `text`, `tool` or `status`")]
pub(crate) enum ScriptedAnswer {
    /// The model answers in words.
    Text { text: String },
    /// The model calls a tool.
    Tool {
        tool: String,
        #[serde(default)]
        args: Value,
        namespace: Option<String>,
        /// The name of the API's reply to send, if that is not `tool`.
        reply: Option<String>,
    },
    /// The request fails with this HTTP status.
    Failure { status: u16 },
}

impl ScriptStep {
    /// Returns the step that ends a conversation at once.
    pub(crate) fn done() -> Self {
        let answer = ScriptedAnswer::Text { text: DONE.to_owned() };
        Self { answer, when: None, unless: None, delay: 0.0, last: false, repeat: false }
    }

    /// Returns the step that makes one of a runtime's `calls`, or `None` if the host lacks that call.
    pub(crate) fn for_call(runtime: &Runtime, name: &str, values: &Map) -> Option<Self> {
        let template = runtime.calls.get(name)?;
        let mut values = values.clone();
        let quoted_path = values.get("path").and_then(Value::as_str).map(shell_quote);
        values.insert("quoted-path".to_owned(), quoted_path.into());
        let underscore_name = values.get("name").and_then(Value::as_str).map(|name| name.replace('-', "_"));
        values.insert("underscore-name".to_owned(), underscore_name.into());
        values.entry("line").or_insert(Value::Null);
        Self::deserialize(fill::value(template, &values)).ok()
    }

    fn applies_to(&self, request_text: &str) -> bool {
        self.when.as_ref().is_none_or(|wanted| request_text.contains(wanted))
            && !self.unless.as_ref().is_some_and(|unwanted| request_text.contains(unwanted))
    }
}

/// Returns the first step that applies to a request, and removes it from the script unless it repeats.
pub(super) fn take_next_step(script: &mut Vec<ScriptStep>, request_text: &str) -> ScriptStep {
    match script.iter().enumerate().find(|(_, step)| step.applies_to(request_text)) {
        Some((_, step)) if step.repeat => step.clone(),
        Some((index, _)) => script.remove(index),
        None => ScriptStep::done(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::launch::definition::tests::every_release;

    #[test]
    fn each_conversation_takes_its_own_steps_in_order() {
        let steps = json!([
            { "text": "1", "when": "main" },
            { "text": "2", "when": "main" },
            { "text": "3", "unless": "main", "repeat": true },
        ]);
        let mut script = Vec::<ScriptStep>::deserialize(steps).unwrap();
        for (request, text) in [("main", "1"), ("agent", "3"), ("main", "2"), ("main", DONE), ("agent", "3")]
        {
            let step = take_next_step(&mut script, request);
            assert_eq!(step.answer, ScriptedAnswer::Text { text: text.to_owned() });
        }
    }

    #[test]
    fn every_call_of_every_runtime_is_a_step() {
        for target in every_release() {
            let runtime = Runtime::built_in(&target).unwrap();
            for name in runtime.calls.keys() {
                assert!(ScriptStep::for_call(&runtime, name, &Map::new()).is_some(), "{target}: {name}");
            }
        }
    }
}
