//! Portable hooks, as a host meets them: its entry's command gets its input, and it reads the answer.
//!
//! The inputs and the answers that count are those that the real hosts sent and obeyed, or that their manuals give.
#![cfg(unix)]

use std::io::Write;
use std::process::Stdio;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{Project, Run};

const HOSTMAP: &str = env!("CARGO_BIN_EXE_hostmap");
const BEFORE_SHELL: &str = "on: before-tool\nmatch: shell\n";
const RECORD: &str = "cat >>seen";
const PATCH: &str = "*** Begin Patch\n*** Add File: new.txt\n+hi\n*** Update File: old.txt\n@@\n-one\n+two\n\
                     *** Delete File: gone.txt\n*** Update File: mv.txt\n*** Move to: sub/../moved.txt\n@@\n-x\n+y\n*** End Patch\n";

/// A synced project with the hook `guard`, whose `PATH` has hostmap and a few tools.
fn with_hook(targets: &str, fields: &str, script: &str) -> Project {
    let project = Project::new(targets);
    let spec = format!("{fields}protocol: portable\ncommand: sh .hostmap/scripts/guard.sh\n");
    project.write(".hostmap/hooks/guard.yaml", spec).write(".hostmap/scripts/guard.sh", script);
    project.run("sync").succeeds();
    for tool in ["sh", "cat", "dirname", "tr", "sleep", "grep"] {
        project.provide(tool);
    }
    project.link("../outside/bin/hostmap", HOSTMAP);
    project
}

fn first_command(value: &Value) -> Option<&str> {
    match value {
        Value::Object(map) => {
            let own = map.get("command").or(map.get("bash")).and_then(Value::as_str);
            own.or_else(|| map.values().find_map(first_command))
        }
        Value::Array(items) => items.iter().find_map(first_command),
        _ => None,
    }
}

/// Starts the command that sync wrote for a host in `folder`.
fn call_in(project: &Project, host: &str, folder: &str, input: &str) -> Run {
    let file = match host {
        "claude" | "gemini" | "qwen" | "augment" => format!(".{host}/settings.json"),
        "copilot" => ".github/hooks/hostmap.json".to_owned(),
        "windsurf" => ".devin/hooks.v1.json".to_owned(),
        "antigravity" => ".agents/hooks.json".to_owned(),
        _ => format!(".{host}/hooks.json"),
    };
    let mut command = project.isolated("/bin/sh");
    command.args(["-c", first_command(&project.json(&file)).unwrap()]).current_dir(project.path(folder));
    if host == "claude" {
        command.env("CLAUDE_PROJECT_DIR", project.path(""));
    }
    let mut child = command.env("PATH", project.outside("bin")).stdin(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap().into()
}

fn call(project: &Project, host: &str, input: &Value) -> Run {
    call_in(project, host, "", &input.to_string())
}

fn tool_call(tool: &str, arguments: Value) -> Value {
    json!({ "tool_name": tool, "tool_input": arguments })
}

fn shell_call(host: &str, command: &str) -> Value {
    let arguments = json!({ "command": command });
    match host {
        "gemini" | "qwen" => tool_call("run_shell_command", arguments),
        "copilot" => json!({ "timestamp": "now", "tool_name": "Bash", "tool_input": arguments }),
        "cursor" => json!({ "cursor_version": "2", "tool_name": "Shell", "tool_input": arguments }),
        "editor" => json!({ "timestamp": "now", "tool_name": "run_in_terminal", "tool_input": arguments }),
        "windsurf" => tool_call("exec", arguments),
        "factory" => tool_call("Execute", arguments),
        "augment" => tool_call("launch-process", arguments),
        "antigravity" => json!({ "toolCall": { "name": "run_command", "args": { "CommandLine": command } } }),
        _ => tool_call("Bash", arguments),
    }
}

fn nested(decision: &str, reason: &str) -> Value {
    let keys = json!({ "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason });
    json!({ "hookSpecificOutput": keys })
}

/// Returns what the script was given, if it is `RECORD`, with `/P` for the project's folder.
fn seen(project: &Project) -> Vec<Value> {
    let root = dunce::canonicalize(project.path("")).unwrap();
    let text = project.read("seen").replace(root.to_str().unwrap(), "/P");
    project.remove("seen");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn one_script_blocks_in_the_form_that_each_host_obeys() {
    let script =
        r#"if grep -q '"tool_name":"Bash","tool_input":{"command":"danger'; then echo No >&2; exit 2; fi"#;
    for (host, block, silence) in [
        ("codex", nested("deny", "No"), ""),
        ("qwen", nested("deny", "No"), ""),
        ("copilot", nested("deny", "No"), ""),
        ("factory", nested("deny", "No"), ""),
        ("augment", nested("deny", "No"), ""),
        ("gemini", json!({ "decision": "deny", "reason": "No" }), ""),
        ("windsurf", json!({ "decision": "block", "reason": "No" }), ""),
        ("cursor", json!({ "permission": "deny", "agent_message": "No", "user_message": "No" }), "{}"),
        ("antigravity", json!({ "decision": "deny", "reason": "No" }), r#"{"decision":"allow"}"#),
    ] {
        let project = with_hook(host, "event: PreToolUse\nmatcher: Bash\n", script);
        assert_eq!(call(&project, host, &shell_call(host, "danger")).succeeds().json(), block, "{host}");
        assert_eq!(call(&project, host, &shell_call(host, "ls")).succeeds().stdout.trim(), silence, "{host}");
    }
}

#[test]
fn a_host_that_runs_another_s_entry_is_told_by_its_input() {
    let project = with_hook("claude, copilot, cursor", BEFORE_SHELL, "cat >>seen; echo No >&2; exit 2");
    assert!(!project.exists(".github/hooks") && !project.exists(".cursor/hooks.json"));
    for (sender, name) in
        [("claude", "claude"), ("copilot", "copilot"), ("cursor", "cursor"), ("editor", "copilot-editor")]
    {
        let answer = call(&project, "claude", &shell_call(sender, "ls")).succeeds().json();
        assert_eq!(answer["permission"] == "deny", sender == "cursor");
        let input = &seen(&project)[0];
        assert_eq!((&input["hostmap"]["host"], &input["tool_name"]), (&json!(name), &json!("Bash")));
    }
    // The editor ignores matchers.
    let read = json!({ "timestamp": "now", "tool_name": "read_file", "tool_input": { "filePath": "a" } });
    assert_eq!(call(&project, "claude", &read).succeeds().stdout, "");
}

#[test]
fn a_patch_is_one_run_for_each_file_and_both_ends_of_a_move() {
    let project = with_hook("codex, copilot", "on: before-tool\nmatch: edit\n", RECORD);
    for (host, input) in [
        ("codex", tool_call("apply_patch", json!({ "command": PATCH }))),
        ("copilot", tool_call("Edit", json!(PATCH))),
    ] {
        call(&project, host, &input).succeeds();
        let calls: Vec<Value> =
            seen(&project).iter().map(|call| json!([call["tool_name"], call["tool_input"]])).collect();
        let expected = json!([
            ["Write", { "file_path": "/P/new.txt", "content": "hi\n" }],
            ["Edit", { "file_path": "/P/old.txt", "old_string": "one\n", "new_string": "two\n" }],
            ["Write", { "file_path": "/P/gone.txt", "content": "" }],
            ["Write", { "file_path": "/P/mv.txt", "content": "" }],
            ["Edit", { "file_path": "/P/moved.txt", "old_string": "x\n", "new_string": "y\n" }],
        ]);
        assert_eq!(json!(calls), expected, "{host}");
    }
}

#[test]
fn a_list_that_arrives_as_text_is_one_run_for_each_item() {
    let project =
        with_hook("cline", BEFORE_SHELL, "if grep -q '\"command\":\"danger'; then echo No >&2; exit 2; fi");
    let input = json!({ "preToolUse": { "toolName": "run_commands", "parameters": { "commands": "[\"ls\", \"danger\"]" } } });
    project.write("input", input.to_string());
    let mut command = project.isolated(project.path(".clinerules/hooks/PreToolUse").to_str().unwrap());
    let path = format!("{}:{}", project.outside("bin").display(), std::env::var("PATH").unwrap());
    command.env("PATH", path).stdin(std::fs::File::open(project.path("input")).unwrap());
    assert_eq!(Run::of(&mut command).succeeds().json(), json!({ "cancel": true, "errorMessage": "No" }));
}

#[test]
fn a_restriction_that_a_host_cannot_carry_becomes_a_block() {
    let project = with_hook("codex, qwen", BEFORE_SHELL, "cat answer");
    project.write("answer", nested("ask", "Sure?").to_string());
    call(&project, "codex", &shell_call("codex", "ls")).says("\"deny\"").says("Sure?");
    assert_eq!(call(&project, "qwen", &shell_call("qwen", "ls")).json(), nested("ask", "Sure?"));
    project.write(
        "answer",
        r#"{"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "pwd"}}}"#,
    );
    call(&project, "qwen", &shell_call("qwen", "ls")).says("\"deny\"").says("pwd");
    project.run("validate -v").succeeds().says("cannot ask the user").says("cannot rewrite a call");
}

#[test]
fn a_rewrite_gets_the_host_s_keys_back_unless_it_is_for_a_patch() {
    let answer = json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "updatedInput": { "file_path": "/b", "content": "B" } } });
    let project = with_hook("copilot", "on: before-tool\n", &format!("echo '{answer}'"));
    let run = call(&project, "copilot", &tool_call("Write", json!({ "path": "a", "file_text": "A" })));
    assert_eq!(run.json()["hookSpecificOutput"]["updatedInput"], json!({ "path": "/b", "file_text": "B" }));
    call(&project, "copilot", &tool_call("Edit", json!(PATCH))).says("\"deny\"");
}

#[test]
fn a_failure_blocks_with_fail_closed_and_only_then() {
    let good = shell_call("gemini", "ls").to_string();
    for (script, input) in
        [("exit 3", good.as_str()), ("sleep 30", &good), ("echo '{'", &good), ("true", "not JSON")]
    {
        let project = with_hook("gemini", "on: before-tool\ntimeout: 0.3\n", script);
        let answer = call_in(&project, "gemini", "", input).succeeds().says("failed").json();
        assert_eq!(answer["decision"], Value::Null, "{script}");
        project.append(".hostmap/hooks/guard.yaml", "failClosed: true\n").run("sync").succeeds();
        assert_eq!(call_in(&project, "gemini", "", input).succeeds().json()["decision"], "deny", "{script}");
    }
}

#[test]
fn odd_input_still_reaches_the_script() {
    let project = with_hook("gemini", BEFORE_SHELL, RECORD);
    let input =
        r#"{"tool_name": "run_shell_command", "tool_input": {"command": "a \ud800 \ud83d\ude00 \\ud800"}}"#;
    call_in(&project, "gemini", "", &format!("\u{feff}{input}")).succeeds();
    assert_eq!(seen(&project)[0]["tool_input"]["command"], "a \u{fffd} \u{1f600} \\ud800");
}

#[test]
fn a_server_s_name_is_split_from_its_tool_s() {
    let project = with_hook("claude, copilot", "on: before-tool\nmatch: mcp:my-db\n", RECORD);
    project.assert_holds(".claude/settings.json", "mcp__my-db__.*|my-db-.*");
    call(
        &project,
        "claude",
        &json!({ "timestamp": "now", "tool_name": "my-db-run-query", "tool_input": {} }),
    );
    assert_eq!(seen(&project)[0]["tool_name"], "mcp__my-db__run-query");
}

#[test]
fn hyphens_that_a_host_has_replaced_come_back() {
    for (selection, name) in [
        ("on: before-tool\nmatch: mcp:my-db\n", "mcp__my-db__run_query"),
        ("event: PreToolUse\nmatcher: mcp__my-db__run-query\n", "mcp__my-db__run-query"),
        ("event: PreToolUse\nmatcher: mcp__my-db__run-.*\n", "mcp__my-db__run-query"),
    ] {
        let project = with_hook("codex", selection, RECORD);
        project.assert_holds(".codex/hooks.json", "mcp__my_db__.*");
        call(&project, "codex", &tool_call("mcp__my_db__run_query", json!({}))).succeeds();
        assert_eq!(seen(&project)[0]["tool_name"], name);
    }
}

#[test]
fn the_launcher_passes_over_an_old_hostmap_and_finds_the_project_s() {
    let project = with_hook("gemini", BEFORE_SHELL, "exit 2");
    project.remove("../outside/bin/hostmap").write("../outside/bin/hostmap", "#!/bin/sh\nexit 2\n");
    project.set_mode("../outside/bin/hostmap", 0o755);
    // Many repositories have git give every batch file Windows line ends.
    project.replace(".gemini/hooks/hostmap-guard.cmd", "\n", "\r\n");
    for place in ["node_modules/.bin/hostmap", ".venv/bin/hostmap"] {
        project.link(place, HOSTMAP);
        assert_eq!(
            call(&project, "gemini", &shell_call("gemini", "ls")).succeeds().json()["decision"],
            "deny"
        );
        project.remove(place);
    }
}

#[test]
fn the_launcher_starts_the_program_behind_npm_s_command() {
    const PROGRAM: &str = "@hostmap/linux-x64/bin/hostmap";
    for (command, package, beside_program) in [
        ("node_modules/.bin/hostmap", "node_modules/hostmap", "node_modules"),
        ("../outside/bin/hostmap", "../outside/lib/node_modules/hostmap", "../outside/lib/node_modules"),
        (
            "../outside/bin/hostmap",
            "../outside/lib/node_modules/hostmap",
            "../outside/lib/node_modules/hostmap/node_modules",
        ),
    ] {
        let project = with_hook("gemini", BEFORE_SHELL, "exit 2");
        project
            .remove("../outside/bin/hostmap")
            .write(command, "#!/bin/sh\necho {}\n")
            .set_mode(command, 0o755);
        project
            .write(&format!("{package}/package.json"), "{}")
            .link(&format!("{beside_program}/{PROGRAM}"), HOSTMAP);
        let answer = call(&project, "gemini", &shell_call("gemini", "ls")).succeeds().json();
        assert_eq!(answer["decision"], "deny", "{beside_program}");
    }
}

#[test]
fn input_past_a_limit_is_blocked_though_the_hook_does_not_fail_closed() {
    let project = with_hook("gemini", "on: before-tool\n", RECORD);
    let nested = (0..64).fold(json!(1), |inner, _| json!([inner]));
    let items = |count: usize| vec!["a"; count];
    for (input, excess) in [
        (shell_call("gemini", &"a".repeat(16 << 20)), "is over 16 MiB"),
        (tool_call("mcp_a_b", json!({ "a": nested })), "nests more than 64 levels"),
        (tool_call("mcp_a_b", json!({ "a": nested }).to_string().into()), "nests more than 64 levels"),
        (tool_call("mcp_a_b", json!({ "a": items(100_000) })), "more than 100000 values"),
        (tool_call(&"mcp_".repeat(257), json!({})), "over 1024 bytes"),
        (tool_call("read_many_files", json!({ "include": items(1001) })), "more than 1000 files"),
        (tool_call("read_many_files", json!({ "include": items(1000), "a": items(2000) })), "over 128 MiB"),
    ] {
        let answer = call(&project, "gemini", &input).succeeds().json();
        assert!(
            answer["decision"] == "deny" && answer["reason"].as_str().unwrap().contains(excess),
            "{answer}"
        );
    }
    assert!(!project.exists("seen"));
}

#[test]
fn a_patch_may_have_a_thousand_files_and_no_more() {
    let project = with_hook("codex", "on: before-tool\nmatch: edit\n", "echo No >&2; exit 2");
    let patch =
        |files: usize| tool_call("apply_patch", json!({ "command": "*** Delete File: a\n".repeat(files) }));
    assert_eq!(call(&project, "codex", &patch(1000)).succeeds().json(), nested("deny", "No"));
    call(&project, "codex", &patch(1001)).succeeds().says("deny").says("more than 1000 files");
}

#[test]
fn after_a_tool_input_past_a_limit_is_only_reported() {
    let project = with_hook("gemini", "on: after-tool\n", RECORD);
    let answer = call(&project, "gemini", &tool_call(&"a".repeat(1025), json!({}))).succeeds().json();
    assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("1024 bytes"));
}

#[test]
fn a_part_of_a_long_list_does_not_carry_the_whole() {
    let project = with_hook("antigravity", "on: before-tool\nmatch: edit\n", RECORD);
    let chunks: Vec<Value> =
        (0..21).map(|number| json!({ "TargetContent": format!("old-{number}.") })).collect();
    let arguments = json!({ "TargetFile": "a", "ReplacementChunks": chunks });
    let input = json!({ "toolCall": { "name": "multi_replace_file_content", "args": arguments } });
    call(&project, "antigravity", &input).succeeds();
    let counts: Vec<usize> =
        seen(&project).iter().map(|call| call.to_string().matches("old-").count()).collect();
    assert_eq!(counts, [1; 21]);
}

#[test]
fn half_a_character_in_input_that_arrives_as_text_does_not_hide_the_call() {
    let project = with_hook("copilot", BEFORE_SHELL, RECORD);
    call(&project, "copilot", &tool_call("Bash", json!(r#"{"command": "ls \ud83d"}"#))).succeeds();
    assert_eq!(seen(&project)[0]["tool_input"], json!({ "command": "ls \u{fffd}" }));
}

#[test]
fn without_hostmap_the_script_runs_untranslated_or_fail_closed_blocks() {
    let project = with_hook("gemini", BEFORE_SHELL, "cat >>seen; echo >>seen; exit 3");
    project.remove("../outside/bin/hostmap");
    let input = shell_call("gemini", "ls");
    let answer = call(&project, "gemini", &input).succeeds().json();
    assert!(answer["systemMessage"].as_str().unwrap().contains("Install it") && answer["decision"].is_null());
    assert_eq!(seen(&project), std::slice::from_ref(&input));
    project.append(".hostmap/hooks/guard.yaml", "failClosed: true\n").run("sync").succeeds();
    assert_eq!(call(&project, "gemini", &input).succeeds().says("Install it").json()["decision"], "deny");
    assert!(!project.exists("seen"));
}

#[test]
fn a_hook_runs_in_the_root_wherever_the_host_is() {
    let project =
        with_hook("claude, codex", BEFORE_SHELL, "echo \"$CLAUDE_PROJECT_DIR\" >&2; cat >>seen; exit 2");
    project.write("a/b/c", "");
    for host in ["claude", "codex"] {
        call_in(&project, host, "a/b", &shell_call(host, "ls").to_string()).says("project\"");
        assert_eq!(seen(&project).len(), 1);
    }
}

#[test]
fn a_project_s_own_dialect_travels_in_the_launcher() {
    let project = with_hook("gemini", BEFORE_SHELL, "exit 2");
    project.write(
        ".hostmap/mappings/gemini.yaml",
        "dialect: { answers: { PreToolUse: { block: { decision: veto } } } }",
    );
    project.run("sync").succeeds();
    project.remove(".hostmap");
    assert_eq!(call(&project, "gemini", &shell_call("gemini", "ls")).json()["decision"], "veto");
}

#[test]
fn hook_test_says_what_each_host_would_do() {
    let hosts = "claude, codex, gemini, qwen, copilot, opencode, cursor, windsurf, cline, antigravity, factory, augment";
    let script = r#"if sed 's/"hostmap":.*//' | grep -q '"file_path":"/.*/app.env"'; then echo Secret >&2; exit 2; fi"#;
    let project = with_hook(hosts, "event: PreToolUse\nmatcher: Edit|Write|Read\n", script);
    assert_eq!(
        project
            .run_without_writes("hook test guard --edit app.env --expect block")
            .succeeds()
            .count("Secret"),
        12
    );
    project.run("hook test guard --edit notes.txt --expect allow").succeeds();
    project.run("hook test guard --shell ls --expect block").fails().says("does not run");
    project.run("hook test guard --read app.env --expect block").fails().says("not so for codex.");
    project.run("hook test guard").fails().says("--shell");
    project.write(".hostmap/scripts/guard.sh", "echo 'No module named policy' >&2; exit 1");
    project.run("hook test guard --edit app.env --expect block").fails().says("No module named policy");
    project.append(".hostmap/hooks/guard.yaml", "disabled: true\n");
    project.run("hook test guard --edit notes.txt --expect allow").fails().says("is disabled");
}

#[test]
fn hook_test_shows_that_a_native_hook_fails_open() {
    let project = Project::new("claude, gemini");
    let spec = "on: before-tool\nmatch: shell\ncommand: if grep -q Bash; then exit 2; fi\n";
    project.write(".hostmap/hooks/guard.yaml", spec).run("validate -v").says("add `protocol: portable`");
    project.run("hook test guard --shell ls --expect block").fails().says("not so for gemini.");
}

#[test]
fn eject_stops_while_a_hook_needs_hostmap() {
    let project = with_hook("gemini", BEFORE_SHELL, "exit 2");
    project.commit().run_without_writes("eject").fails().says("need hostmap").says("hostmap-guard.cmd");
    project.run("eject --force").succeeds();
    assert_eq!(call(&project, "gemini", &shell_call("gemini", "ls")).json()["decision"], "deny");
}

#[test]
fn a_script_is_copied_with_the_files_that_it_loads() {
    let project = Project::new("gemini");
    project
        .write(".hostmap/hooks/go.yaml", "on: stop\ncommand: sh .hostmap/scripts/go.sh\n")
        .write(".gitignore", "*.key\n");
    for (name, text) in [
        ("go.sh", ". \"$(dirname \"$0\")/lib/say.sh\"; cat api.key"),
        ("lib/say.sh", "python3 ../check.py"),
        ("check.py", "from policy import RULES"),
        ("policy.py", "common"),
        ("gemini/policy.py", "own"),
        ("unrelated.sh", ""),
        ("api.key", ""),
    ] {
        project.write(&format!(".hostmap/scripts/{name}"), text);
    }
    project.commit().run("sync").succeeds();
    let copies: Vec<String> = project
        .outputs()
        .keys()
        .filter_map(|path| Some(path.strip_prefix(".gemini/hooks/")?.to_owned()))
        .collect();
    assert_eq!(copies, ["check.py", "go.sh", "lib/say.sh", "policy.py"]);
    assert_eq!(project.read(".gemini/hooks/policy.py"), "own");
}

#[test]
fn a_host_s_own_script_that_it_would_never_run_is_reported() {
    let project = Project::new("claude, copilot");
    project.write(".hostmap/hooks/go.yaml", "on: stop\ncommand: sh .hostmap/scripts/go.sh\n");
    project.write(".hostmap/scripts/go.sh", "").write(".hostmap/scripts/copilot/go.sh", "true");
    project.run("sync").succeeds().says("does not use `.hostmap/scripts/copilot/go.sh`");
}

#[test]
fn a_native_hook_below_the_git_root_finds_its_script() {
    for folder in ["apps/shop", "my apps/it's"] {
        let project = Project::empty();
        project.write(&format!("{folder}/hostmap.yaml"), "targets: [codex]\n");
        let spec = "on: stop\ncommand: sh \"${CLAUDE_PROJECT_DIR}\"/.hostmap/scripts/go.sh\n";
        project.write(&format!("{folder}/.hostmap/hooks/go.yaml"), spec);
        project.write(&format!("{folder}/.hostmap/scripts/go.sh"), "echo found").commit();
        Run::of(project.command("sync").current_dir(project.path(folder))).succeeds();
        let entries = project.json(&format!("{folder}/.codex/hooks.json"));
        Run::of(project.isolated("sh").args(["-c", first_command(&entries).unwrap()]))
            .succeeds()
            .says("found");
    }
}

#[test]
fn the_files_of_a_patch_for_which_no_time_is_left_do_not_pass_as_checked() {
    let project = with_hook("codex", "on: before-tool\ntimeout: 0.15\nfailClosed: true\n", "sleep 1 &");
    call(&project, "codex", &tool_call("apply_patch", json!({ "command": PATCH })))
        .says("took longer")
        .says("\"deny\"");
}
