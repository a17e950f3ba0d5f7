//! `hostmap mcp`, spoken to as a host would.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::stand_in::Bench;

/// The result of one request, after the handshake.
fn ask(bench: &Bench, line: &str, method: &str, params: &Value) -> Value {
    let words: Vec<&str> = line.split(' ').collect();
    let mut server = bench.start(&words).stdin(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    for message in [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": method, "params": params }),
    ] {
        writeln!(input, "{message}").unwrap();
    }
    let mut answers =
        BufReader::new(output).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let answer = answers.find(|answer| answer["id"] == 2).unwrap();
    drop(input);
    assert!(server.wait().unwrap().success());
    answer["result"].clone()
}

fn call(bench: &Bench, line: &str, tool: &str, arguments: Value) -> Result<String, String> {
    let result = ask(bench, line, "tools/call", &json!({ "name": tool, "arguments": arguments }));
    let text = result["content"][0]["text"].as_str().unwrap().to_owned();
    if result["isError"] == true { Err(text) } else { Ok(text) }
}

fn with_workers() -> Bench {
    let bench = Bench::new();
    for line in ["a", "b", "bold --yolo"] {
        bench.hostmap(&format!("worker start {line} --headless")).succeeds();
    }
    bench
}

#[test]
fn it_has_four_tools() {
    let listed = ask(&Bench::new(), "mcp", "tools/list", &json!({}));
    let mut names: Vec<&str> =
        listed["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["list_workers", "project_status", "report_progress", "send_message"]);
}

#[test]
fn progress_shows_in_the_list() {
    let bench = with_workers();
    let report = |line, arguments| call(&bench, line, "report_progress", arguments);
    report(
        "mcp --worker a",
        json!({ "step": "needs\n\u{1b}[2Ja schema", "percent": 40, "status": "blocked" }),
    )
    .unwrap();
    bench.hostmap("worker list").says("40% blocked: needs \u{fffd}[2Ja schema");
    assert!(
        report("mcp --worker a", json!({ "step": "x", "percent": 101 })).unwrap_err().contains("0 to 100")
    );
    assert!(report("mcp", json!({ "step": "x" })).unwrap_err().contains("only a worker"));
    assert_eq!(
        (&bench.worker("a")["progress"]["percent"], &bench.worker("b")["progress"]),
        (&json!(40), &json!(null))
    );
    let listed: Value =
        serde_json::from_str(&call(&bench, "mcp --worker b", "list_workers", json!({})).unwrap()).unwrap();
    assert_eq!([&listed["you"], &listed["workers"][0]["progress"]["status"]], ["b", "blocked"]);
    bench.hostmap("mcp --worker nobody").fails().says("no worker `nobody`");
}

#[test]
fn a_message_is_a_workers_next_turn_or_is_kept_for_its_starter() {
    let bench = with_workers();
    let send = |line, arguments| call(&bench, line, "send_message", arguments);
    send("mcp --worker a", json!({ "to": "b", "text": "/quit" })).unwrap();
    bench.hostmap("worker wait b").succeeds();
    assert_eq!(bench.seen("prompt"), "Message from the worker `a`:\n\n/quit");
    send("mcp --worker a", json!({ "text": "Which port?" })).unwrap();
    bench.hostmap("worker wait a").succeeds().says("Message from `a`: Which port?");
    assert!(!call(&bench, "mcp --worker b", "list_workers", json!({})).unwrap().contains("Which port?"));
    for (to, why) in [
        ("a", "that is you"),
        ("nobody", "no worker"),
        ("../b", "lowercase letters"),
        ("bold", "needs fewer approvals"),
    ] {
        assert!(send("mcp --worker a", json!({ "to": to, "text": "hi" })).unwrap_err().contains(why), "{to}");
    }
    send("mcp", json!({ "to": "bold", "text": "hi" })).unwrap();
}

#[test]
fn the_projects_status_is_that_of_the_verb() {
    let bench = Bench::new();
    bench.instructions("Be brief.");
    let status = call(&bench, "mcp", "project_status", json!({})).unwrap();
    assert_eq!(status, bench.hostmap("status --json").succeeds().stdout);
}

#[test]
fn the_status_of_a_broken_project_has_its_findings() {
    let bench = Bench::new();
    bench.write("hostmap.yaml", "targets: [");
    let status = call(&bench, "mcp", "project_status", json!({})).unwrap();
    assert_eq!(status, bench.hostmap("status --json").fails().stdout);
}
