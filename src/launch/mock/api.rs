//! The model APIs that the mock speaks, as the files in `mappings/runtime/apis/` describe them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::json;

use super::{MockResponse, ScriptedAnswer};
use crate::base::embedded;
use crate::base::value::{self, Map, Value};
use crate::format::{Source, yaml};
use crate::launch::{definition, fill};
use crate::model::finding::Fallible;

/// The description of one HTTP API for models.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct ModelApi {
    /// The endings of the paths at which a host asks the model.
    paths: Vec<String>,
    /// The endings of further such paths, at which a host wants events without saying `stream: true`.
    #[serde(default)]
    stream_paths: Vec<String>,
    /// The dotted keys at which a request names its tools. Each list on the way is searched item by item.
    #[serde(rename = "tools")]
    tool_keys: Vec<String>,
    /// The replies by name: `text`, `tool`, and any other that a step may ask for.
    replies: IndexMap<String, ReplyTemplate>,
    /// The answers that never vary, by the ending of the path.
    #[serde(default, rename = "other")]
    constant_answers: Map,
}

/// One reply in its two forms, both with placeholders.
#[derive(Debug, Deserialize)]
struct ReplyTemplate {
    /// The reply as a single JSON body.
    whole: Value,
    /// The reply as a stream of server-sent events.
    events: Vec<Value>,
}

impl ModelApi {
    pub(super) fn load_all() -> Fallible<Vec<Self>> {
        let Some(folder) = embedded::MAPPINGS.get_dir("runtime/apis") else { return Ok(Vec::new()) };
        let mut apis = Vec::new();
        for file in folder.files() {
            let name = format!("mappings/{}", file.path().display());
            let source = Source::new(name, file.contents_utf8().unwrap_or_default());
            apis.push(definition::deserialize_built_in(&source, yaml::parse(&source)?.into())?);
        }
        Ok(apis)
    }

    /// Returns whether a request to this path asks the model through this API.
    pub(super) fn serves(&self, path: &str) -> bool {
        self.paths.iter().chain(&self.stream_paths).any(|ending| path.ends_with(ending))
    }

    /// Returns the answer for a path that does not ask the model, if this API has one.
    pub(super) fn constant_answer(&self, path: &str) -> Option<&Value> {
        let (_, answer) = self.constant_answers.iter().find(|(ending, _)| path.ends_with(*ending))?;
        Some(answer)
    }

    /// Returns the names of the tools that the body of a request declares.
    pub(super) fn declared_tools(&self, body: &Value) -> Vec<String> {
        self.tool_keys.iter().flat_map(|keys| find_tool_names(body, keys)).filter_map(value::text).collect()
    }

    /// Builds the response that gives an answer to a request. `number` makes the ids in it unique.
    pub(super) fn reply(
        &self,
        path: &str,
        body: &Value,
        answer: &ScriptedAnswer,
        number: usize,
    ) -> MockResponse {
        let (name, mut values) = match answer {
            ScriptedAnswer::Failure { status } => {
                let error = json!({ "code": status, "type": "mock_error", "message": "mock failure" });
                return MockResponse::json(*status, &json!({ "error": error }));
            }
            ScriptedAnswer::Text { text } => ("text", fill::values([("text", json!(text))])),
            ScriptedAnswer::Tool { tool, args, namespace, reply } => {
                let args = if args.is_null() { json!({}) } else { args.clone() };
                let values = fill::values([
                    ("tool", json!(tool)),
                    ("namespace", json!(namespace)),
                    ("args-json", args.to_string().into()),
                    ("args", args),
                ]);
                (reply.as_deref().unwrap_or("tool"), values)
            }
        };
        values.insert("number".to_owned(), number.into());
        let Some(reply) = self.replies.get(name) else {
            return MockResponse::json(400, &json!({ "error": { "message": format!("no reply `{name}`") } }));
        };
        let wants_events =
            body["stream"] == true || self.stream_paths.iter().any(|ending| path.ends_with(ending));
        if !wants_events {
            return MockResponse::json(200, &fill::value(&reply.whole, &values));
        }
        let events = reply.events.iter().map(|event| format_event(&fill::value(event, &values)));
        MockResponse { status: 200, media_type: "text/event-stream", body: events.collect() }
    }
}

/// Returns the values at a dotted key, and follows every item of each list on the way.
fn find_tool_names<'a>(body: &'a Value, dotted_key: &str) -> Vec<&'a Value> {
    let mut found = vec![body];
    for key in dotted_key.split('.') {
        let mut children = Vec::new();
        for parent in found {
            // A group of tools has a name too, but is not a tool.
            let is_group_name = key == "name" && parent["tools"].is_array();
            if !is_group_name {
                children.extend(value::items(&parent[key]));
            }
        }
        found = children;
    }
    found
}

/// Formats a value as a server-sent event, which is named after the value's `type` if it has one.
fn format_event(event: &Value) -> String {
    let data = value::text_or_json(event);
    match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {data}\n\n"),
        None => format!("data: {data}\n\n"),
    }
}
