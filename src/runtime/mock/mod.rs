//! A scripted model on loopback, which records what it is sent.

mod api;
mod script;
mod server;

use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use self::api::Api;
pub use self::script::{Answer, Step};
use crate::finding::{Code, Fallible, Finding};
use crate::value::{self, Value};

/// One request for the model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    /// The model's name, or the path if the API has the name there.
    pub model: String,
    /// The declared tools. A request without any only asks for a title or the like, and takes no step.
    pub tools: Vec<String>,
    /// Every string in the body, each on a new line.
    pub text: String,
}

struct Mock {
    apis: Vec<Api>,
    state: Mutex<State>,
}

struct State {
    script: Vec<Step>,
    log: File,
    count: usize,
}

struct Received<'a> {
    path: &'a str,
    body: Value,
}

struct Response {
    status: u16,
    media_type: &'static str,
    body: String,
}

impl Response {
    fn json(status: u16, body: &Value) -> Self {
        Self { status, media_type: "application/json", body: body.to_string() }
    }
}

/// Serves until the process ends, and gives the URL. Each request becomes a line of JSON in `log`.
pub fn serve(script: Vec<Step>, log: File) -> Fallible<String> {
    let mock = Mock { apis: Api::all()?, state: Mutex::new(State { script, log, count: 0 }) };
    let address = server::serve(mock).map_err(|error| {
        Finding::error(Code::Io, format!("cannot serve the mock model on loopback: {error}"))
            .help("allow hostmap to listen on 127.0.0.1")
    })?;
    Ok(format!("http://{address}"))
}

impl Mock {
    /// The response, and the seconds to hold it back.
    fn answer(&self, Received { path, body }: &Received) -> (Response, f64) {
        let Some(api) = self.apis.iter().find(|api| api.serves(path)) else {
            let constant = self.apis.iter().find_map(|api| api.constant(path));
            let missing = || Response::json(404, &value::Map::new().into());
            return (constant.map_or_else(missing, |answer| Response::json(200, answer)), 0.0);
        };
        let model = body["model"].as_str().unwrap_or(path).to_owned();
        let request = Request { model, tools: api.tools(body), text: text_of(body) };
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let _ = state.log.write_all(format!("{}\n", serde_json::json!(request)).as_bytes());
        state.count += 1;
        let step = if request.tools.is_empty() {
            Step::done()
        } else {
            script::next(&mut state.script, &request.text)
        };
        (api.reply(path, body, &step.answer, state.count), step.delay)
    }
}

/// Every string in a value, each on a new line.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(text_of).collect(),
        Value::Object(map) => map.values().map(text_of).collect(),
        _ => String::new(),
    }
}
