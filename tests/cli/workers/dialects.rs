//! One task, in the stream of each host: a shell command, and then an answer.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::stand_in::{Bench, events, says, types};

#[track_caller]
fn check(host: &str, native: &str, lines: &[Value], after: &str) {
    let bench = Bench::new();
    let run =
        bench.script(&(says(lines) + after)).hostmap(&format!("run --json --host {host} hi")).succeeds();
    let events = events(&run);
    assert_eq!(types(&events), ["init", "tool_use", "tool_result", "message", "result"]);
    let call = json!({ "type": "tool_use", "id": "c", "name": "Bash", "native_name": native, "input": { "command": "ls" } });
    assert_eq!(events[1], call);
    assert_eq!(
        events[2],
        json!({ "type": "tool_result", "id": "c", "status": "success", "output": "a.txt" })
    );
    assert_eq!(events[3]["text"], "One file.");
    let keys = ["status", "text", "session_id", "tokens"].map(|key| events[4][key].clone());
    assert_eq!(json!(keys), json!(["success", "One file.", "s", { "input": 30, "output": 4, "cached": 20 }]));
}

#[test]
fn gemini() {
    let chunk = |text| json!({ "type": "message", "role": "assistant", "content": text, "delta": true });
    let lines = [
        json!({ "type": "init", "session_id": "s", "model": "m" }),
        json!({ "type": "message", "role": "user", "content": "hi" }),
        json!({ "type": "tool_use", "tool_name": "run_shell_command", "tool_id": "c", "parameters": { "command": "ls" } }),
        json!({ "type": "tool_result", "tool_id": "c", "status": "success", "output": "a.txt" }),
        chunk("One "),
        chunk("file."),
        json!({ "type": "result", "status": "success", "stats": { "input_tokens": 30, "output_tokens": 4, "cached": 20 } }),
    ];
    check("gemini", "run_shell_command", &lines, "");
}

/// Claude Code and Qwen Code count cached tokens differently.
fn blocks(tool: &str, output: &Value, input_tokens: u32) -> Vec<Value> {
    let line = |kind, parent: Option<&str>, part| json!({ "type": kind, "parent_tool_use_id": parent, "message": { "content": [part] } });
    vec![
        json!({ "type": "system", "subtype": "init", "session_id": "s", "model": "m" }),
        line(
            "assistant",
            None,
            json!({ "type": "tool_use", "id": "c", "name": tool, "input": { "command": "ls" } }),
        ),
        line("assistant", Some("c"), json!({ "type": "text", "text": "From a subagent." })),
        line("user", None, json!({ "type": "tool_result", "tool_use_id": "c", "content": output })),
        line("assistant", None, json!({ "type": "text", "text": "One file." })),
        json!({ "type": "result", "is_error": false,
                "usage": { "input_tokens": input_tokens, "output_tokens": 4, "cache_read_input_tokens": 20 } }),
    ]
}

#[test]
fn claude() {
    check("claude", "Bash", &blocks("Bash", &json!("a.txt"), 10), "");
    check(
        "claude",
        "Bash",
        &blocks("Bash", &json!([{ "type": "text", "text": "a.txt" }, { "type": "image" }]), 10),
        "",
    );
}

#[test]
fn qwen() {
    check("qwen", "run_shell_command", &blocks("run_shell_command", &json!("a.txt"), 30), "");
}

#[test]
fn codex() {
    let command = |kind, status, output| json!({ "type": kind, "item": { "id": "c", "type": "command_execution", "command": "ls", "status": status, "aggregated_output": output } });
    let lines = [
        json!({ "type": "thread.started", "thread_id": "s" }),
        json!({ "type": "item.completed", "item": { "id": "w", "type": "error", "message": "Model metadata is missing" } }),
        command("item.started", "in_progress", ""),
        command("item.completed", "completed", "a.txt"),
        json!({ "type": "item.completed", "item": { "id": "m", "type": "agent_message", "text": "One file." } }),
        json!({ "type": "turn.completed", "usage": { "input_tokens": 30, "cached_input_tokens": 20, "output_tokens": 4 } }),
    ];
    check("codex", "command_execution", &lines, "");
}

#[test]
fn opencode() {
    let line = |kind, part| json!({ "type": kind, "sessionID": "s", "part": part });
    let step = line(
        "step_finish",
        json!({ "tokens": { "input": 5, "output": 2, "cache": { "read": 10, "write": 0 } } }),
    );
    let state = json!({ "status": "completed", "input": { "command": "ls" }, "output": "a.txt" });
    let call = line("tool_use", json!({ "tool": "bash", "callID": "c", "state": state }));
    let lines = [
        line("step_start", json!({})),
        call,
        step.clone(),
        line("text", json!({ "text": "One file." })),
        step,
    ];
    check("opencode", "bash", &lines, "");
}

#[test]
fn copilot() {
    let line = |kind, data| json!({ "type": kind, "data": data });
    let lines = [
        line("session.tools_updated", json!({ "model": "m" })),
        line("assistant.message", json!({ "content": "" })),
        line(
            "tool.execution_start",
            json!({ "toolCallId": "c", "toolName": "bash", "arguments": { "command": "ls" } }),
        ),
        line(
            "tool.execution_complete",
            json!({ "toolCallId": "c", "success": true, "result": { "content": "a.txt" } }),
        ),
        line("assistant.message", json!({ "content": "One file." })),
        json!({ "type": "result", "sessionId": "s", "exitCode": 0 }),
    ];
    let usage = json!({ "modelMetrics": { "m": { "usage": { "inputTokens": 30, "outputTokens": 4, "cacheReadTokens": 20 } } } });
    let after = format!(
        "for word; do case $word in --usage-output-file=*) echo '{usage}' > \"${{word#*=}}\";; esac; done"
    );
    check("copilot", "bash", &lines, &after);
}
