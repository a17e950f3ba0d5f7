//! Each way for a run to fail has a name, ends in a result, and leaves nothing running.

use std::process::Command;

use pretty_assertions::assert_eq;
use serde_json::json;

use super::stand_in::{Bench, answers, begins, eventually, result, says};
use crate::support::Run;

/// A child that ignores the polite request, as does the host itself.
const STUBBORN: &str = "trap '' TERM; sleep 600 & echo $! > \"$SEEN/child\"\n";

#[test]
fn each_failure_has_a_reason() {
    let bench = Bench::new();
    let failed = |message: &str| {
        says(&[json!({ "type": "result", "status": "error", "error": { "message": message } })])
    };
    let looped =
        says(&[json!({ "type": "error", "severity": "warning", "message": "Loop detected, stopping" })]);
    let no_login = says(&[
        json!({ "type": "result", "subtype": "success", "is_error": true, "result": "Not logged in" }),
    ]);
    for (host, script, reason, words) in [
        (
            "gemini",
            "echo 'YOLO mode is on' >&2; echo 'Set a key' >&2; exit 41".to_owned(),
            "no-credentials",
            "Set a key",
        ),
        (
            "gemini",
            "printf '\\033[31mNot trusted\\033[0m' >&2; exit 55".to_owned(),
            "untrusted-folder",
            "Not trusted",
        ),
        ("gemini", begins() + &failed("Too many") + "exit 53", "turn-limit", "Too many"),
        ("gemini", begins() + &failed("[API Error: no]") + "exit 144", "api-error", "[API Error: no]"),
        ("gemini", begins() + &looped + &answers(""), "loop-detected", "Loop detected, stopping"),
        (
            "gemini",
            "echo 'Error resuming session' >&2; exit 42".to_owned(),
            "unknown-session",
            "Error resuming session",
        ),
        ("gemini", begins() + "kill -9 $$", "host-failed", "a signal ended it"),
        ("gemini", begins(), "host-failed", "it ended before it was done"),
        ("claude", no_login + "exit 1", "no-credentials", "Not logged in"),
        (
            "codex",
            says(&[json!({ "type": "turn.failed", "error": { "message": "400" } })]) + "exit 1",
            "api-error",
            "400",
        ),
    ] {
        bench.script(&script);
        let result = result(&bench.hostmap(&format!("run --json --host {host} hi")).fails());
        assert_eq!([&result["status"], &result["reason"], &result["error"]], ["error", reason, words]);
        bench.hostmap(&format!("run --host {host} hi")).fails().says(&format!("{host} failed ({reason})"));
    }
}

#[test]
fn a_run_that_never_starts_has_a_result_too() {
    let bench = Bench::new();
    bench.uninstall("qwen");
    let missing = bench.hostmap("run --json --host qwen hi").fails().says("npm install -g");
    assert_eq!(result(&missing)["reason"], "not-installed");
    for line in ["run --json", "run --json --agent nobody hi", "run --json --host nobody hi"] {
        assert_eq!(result(&bench.hostmap(line).fails())["reason"], "not-started", "{line}");
    }
    assert_eq!(bench.seen("arguments"), "");
}

#[test]
fn what_a_host_said_before_it_died_is_kept() {
    let bench = Bench::new();
    bench.script(
        &(begins()
            + &says(&[json!({ "type": "message", "role": "assistant", "content": "Half" })])
            + "exit 3"),
    );
    let result = result(&bench.hostmap("run --json hi").fails());
    assert_eq!(json!([result["text"], result["session_id"], result["exit_code"]]), json!(["Half", "s-1", 3]));
}

#[test]
fn a_host_that_never_ends_is_stopped_at_the_deadline() {
    let bench = Bench::new();
    let run = bench.script("sleep 600").hostmap("run --json --timeout 200ms hi").fails();
    assert_eq!(result(&run)["reason"], "deadline");
}

#[test]
fn an_interrupt_ends_the_host_and_its_children() {
    let bench = Bench::new();
    bench.script(&(begins() + STUBBORN + "wait"));
    let child = bench.start(&["run", "--json", "hi"]).spawn().unwrap();
    assert!(bench.is_running("child"));
    Run::of(Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()])).succeeds();
    assert_eq!(result(&Run::from(child.wait_with_output().unwrap()).fails())["reason"], "interrupted");
    eventually(|| !bench.is_running("child"));
}

#[test]
fn a_child_that_holds_the_pipe_does_not_outlive_the_run() {
    let bench = Bench::new();
    bench.script(&(begins() + STUBBORN + &answers("Done."))).hostmap("run hi").succeeds();
    eventually(|| !bench.is_running("child"));
}
