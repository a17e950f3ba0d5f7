//! The tools of the MCP server.
//!
//! Doc comments on the types of their arguments become part of the schemas that a host shows to its model.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};
use rmcp::schemars::{self, JsonSchema};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use serde::Deserialize;
use serde_json::json;

use super::Bridge;
use crate::base::text::shortened;
use crate::model::finding::Finding;
use crate::ops::Context;
use crate::ops::status::status;
use crate::report::status::json_fields;
use crate::report::{Report, ReportStyle};
use crate::worker::run::CredentialMasker;
use crate::worker::{TaskProgress, TaskStatus, Worker, timestamp_now};

/// How many characters are kept of the step that a worker reports.
const MAX_STEP_CHARS: usize = 200;
/// How many characters are kept of a message for whoever started the worker.
const MAX_MESSAGE_CHARS: usize = 20_000;

/// The text with which a tool answers, or the reason why it failed.
type ToolReply = Result<String, String>;

#[derive(Deserialize, JsonSchema)]
struct ReportProgressArguments {
    /// What you are doing now, in a few words
    step: String,
    /// How much of the task is done
    #[schemars(range(min = 0, max = 100))]
    percent: Option<f64>,
    #[serde(default)]
    status: TaskStatus,
}

#[derive(Deserialize, JsonSchema)]
struct SendMessageArguments {
    /// A worker's name. Leave it out to reach whoever started you
    to: Option<String>,
    text: String,
}

#[tool_router]
impl Bridge {
    #[tool(description = "Say how far you are with your task. It shows in `hostmap worker list`.")]
    fn report_progress(&self, Parameters(arguments): Parameters<ReportProgressArguments>) -> ToolReply {
        if arguments.percent.is_some_and(|percent| !(0.0..=100.0).contains(&percent)) {
            return Err("`percent` must be from 0 to 100".to_owned());
        }
        let progress = TaskProgress {
            status: arguments.status,
            percent: arguments.percent.map(|percent| percent.round() as u8),
            step: mask_and_shorten(&arguments.step, MAX_STEP_CHARS),
            time: timestamp_now(),
        };
        self.calling_worker()?.set_progress(&progress).map_err(error_text)?;
        Ok("Recorded.".to_owned())
    }

    #[tool(
        description = "Send a message to a worker, which gets it as its next turn, or to whoever started you."
    )]
    fn send_message(&self, Parameters(arguments): Parameters<SendMessageArguments>) -> ToolReply {
        if arguments.text.trim().is_empty() {
            return Err("`text` is empty".to_owned());
        }
        match arguments.to.as_deref() {
            None | Some("") => self.keep_message(&arguments.text),
            Some(recipient) => self.send_to_worker(recipient, &arguments.text),
        }
    }

    #[tool(
        description = "List this project's workers, each with its host, state and progress.",
        annotations(read_only_hint = true)
    )]
    fn list_workers(&self) -> String {
        let mut workers = self.store.summaries();
        if self.worker.is_some() {
            // Results and messages are meant only for whoever started the workers.
            for worker in &mut workers {
                worker.result = None;
                worker.messages.clear();
            }
        }
        json!({ "you": self.worker, "workers": workers }).to_string()
    }

    #[tool(
        description = "Sum up the project: its specs, its hosts, and which generated files are out of date.",
        annotations(read_only_hint = true)
    )]
    fn project_status(&self) -> String {
        // The answer is the report of `hostmap status --json`, which also explains a failure.
        let mut context = Context::new(self.project.clone());
        let mut report = Report::new(ReportStyle::Json, "status");
        let Some(status) = status(&mut context) else {
            return report.to_json_text(&context, false);
        };
        for (key, value) in json_fields(&status) {
            report.set_json(&key, value);
        }
        report.to_json_text(&context, true)
    }
}

#[tool_handler]
impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
    }
}

impl Bridge {
    /// Opens the worker whose host calls the tools, and fails if the client is not a worker.
    fn calling_worker(&self) -> Result<Worker, String> {
        let Some(name) = &self.worker else {
            return Err("only a worker can do that, and this server has no `--worker`".to_owned());
        };
        self.store.find(name).map_err(error_text)
    }

    /// Keeps a worker's message for whoever started it.
    fn keep_message(&self, text: &str) -> ToolReply {
        self.calling_worker()?.add_message(mask_and_shorten(text, MAX_MESSAGE_CHARS)).map_err(error_text)?;
        Ok("Kept for whoever started you.".to_owned())
    }

    /// Queues a message as a turn of the worker that has this name.
    fn send_to_worker(&self, name: &str, text: &str) -> ToolReply {
        let recipient = self.store.find(&name.parse()?).map_err(error_text)?;
        let mut prompt = text.to_owned();
        if let Some(sender) = &self.worker {
            if *sender == recipient.name {
                return Err("that is you".to_owned());
            }
            // Otherwise a worker could have another do what it may not do itself.
            if recipient.settings.approval > self.calling_worker()?.settings.approval {
                return Err(format!(
                    "`{name}` needs fewer approvals than you do; write to whoever started you instead"
                ));
            }
            prompt = format!("Message from the worker `{sender}`:\n\n{text}");
        }
        let turn = recipient.send_turn(&prompt).map_err(error_text)?;
        Ok(format!("Queued as turn {turn} of `{name}`."))
    }
}

/// Prepares a model's text to be stored in its worker's folder.
fn mask_and_shorten(text: &str, max_chars: usize) -> String {
    shortened(&CredentialMasker::from_environment().mask(text), max_chars)
}

fn error_text(finding: impl AsRef<Finding>) -> String {
    finding.as_ref().full_text()
}
