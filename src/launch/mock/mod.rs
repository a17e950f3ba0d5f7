//! A scripted model on loopback, which records what it is sent.

mod api;
mod script;
mod server;
pub(crate) mod visit;

use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::json;

use self::api::ModelApi;
pub(crate) use self::script::{ScriptStep, ScriptedAnswer};
use self::visit::Visit;
use crate::base::value::{self, Value};
use crate::model::finding::{Code, Fallible, Finding};

/// The record of one request for the model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ModelRequest {
    /// The model's name, or the request's path if the API has the name there.
    pub model: String,
    /// The declared tools. A request without any only asks for a title or the like, and takes no step.
    pub tools: Vec<String>,
    /// Every string in the body, each on a new line.
    pub text: String,
    /// The settings of the request, such as `temperature=0.5`: each value that is in no list, with its own key.
    pub options: Vec<String>,
}

/// The files to which the mock appends one line of JSON for each [`ModelRequest`] and each [`Visit`].
pub(crate) struct MockLogs {
    pub requests: File,
    pub visits: File,
}

/// The mock model, which all connections share.
struct Mock {
    apis: Vec<ModelApi>,
    state: Mutex<MockState>,
}

/// The part of the mock that requests change.
struct MockState {
    /// The steps that have not been taken yet.
    script: Vec<ScriptStep>,
    logs: MockLogs,
    /// The number of requests for the model so far.
    request_count: usize,
    /// The number of those requests that declared tools, and so asked for a step.
    turn_count: usize,
}

/// An HTTP request to the mock.
struct IncomingRequest<'a> {
    path: &'a str,
    /// The headers, one on each line.
    headers: String,
    /// The body, or `null` if it is not JSON.
    body: Value,
}

/// An HTTP response from the mock.
struct MockResponse {
    status: u16,
    media_type: &'static str,
    body: String,
}

impl MockResponse {
    fn json(status: u16, body: &Value) -> Self {
        Self { status, media_type: "application/json", body: body.to_string() }
    }
}

/// Starts the mock, which serves until the process ends, and returns its URL.
pub(crate) fn serve(script: Vec<ScriptStep>, logs: MockLogs) -> Fallible<String> {
    let state = MockState { script, logs, request_count: 0, turn_count: 0 };
    let mock = Mock { apis: ModelApi::load_all()?, state: Mutex::new(state) };
    let address = server::serve(mock).map_err(|error| {
        Finding::error(Code::Io, format!("cannot serve the mock model on loopback: {error}"))
            .help("allow hostmap to listen on 127.0.0.1")
    })?;
    Ok(format!("http://{address}"))
}

impl Mock {
    fn lock_state(&self) -> MutexGuard<'_, MockState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces the placeholder URL in the script's tool calls with the one on which the mock listens.
    fn insert_url(&self, url: &str) {
        for step in &mut self.lock_state().script {
            if let ScriptedAnswer::Tool { args, .. } = &mut step.answer {
                *args = value::map_strings(args, &mut |text| text.replace(visit::PLACEHOLDER_URL, url));
            }
        }
    }

    /// Records a request. Returns the response, and the step that says when to send it.
    fn answer(&self, incoming: &IncomingRequest) -> (MockResponse, ScriptStep) {
        let IncomingRequest { path, headers, body } = incoming;
        let mut state = self.lock_state();
        if let Some(name) = path.strip_prefix(visit::PATH_PREFIX) {
            let visit =
                Visit { name: name.to_owned(), text: format!("{headers}{body}"), turn: state.turn_count };
            append_line(&mut state.logs.visits, &visit);
            return (
                visit::respond(name, body),
                ScriptStep { delay: visit::delay(body), ..ScriptStep::done() },
            );
        }
        let Some(api) = self.apis.iter().find(|api| api.serves(path)) else {
            return (self.constant_response(path), ScriptStep::done());
        };
        let request = ModelRequest {
            model: body["model"].as_str().unwrap_or(path).to_owned(),
            tools: api.declared_tools(body),
            text: join_strings(body),
            options: options_in(body),
        };
        append_line(&mut state.logs.requests, &request);
        state.request_count += 1;
        let step = if request.tools.is_empty() {
            ScriptStep::done()
        } else {
            state.turn_count += 1;
            script::take_next_step(&mut state.script, &request.text)
        };
        (api.reply(path, body, &step.answer, state.request_count), step)
    }

    /// Returns the response to a request that is neither for the model nor for a stand-in.
    fn constant_response(&self, path: &str) -> MockResponse {
        match self.apis.iter().find_map(|api| api.constant_answer(path)) {
            Some(answer) => MockResponse::json(200, answer),
            None => MockResponse::json(404, &json!({})),
        }
    }
}

fn append_line(log: &mut File, entry: &impl Serialize) {
    let _ = log.write_all(format!("{}\n", json!(entry)).as_bytes());
}

/// Returns `key=value` for each number, flag and single word in a map, and in the maps inside it.
fn options_in(body: &Value) -> Vec<String> {
    let mut options = Vec::new();
    for (key, item) in body.as_object().into_iter().flatten() {
        match value::text(item) {
            Some(text) if !text.contains(char::is_whitespace) => options.push(format!("{key}={text}")),
            _ => options.extend(options_in(item)),
        }
    }
    options
}

/// Returns every string in a value, each on a new line.
pub(crate) fn join_strings(value: &Value) -> String {
    value::all_strings(value).into_iter().flat_map(|text| [text, "\n"]).collect()
}
