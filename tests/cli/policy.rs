//! `hostmap policy`, and the generated guards as a host would start them.

use std::fs::File;
use std::path::Path;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{Project, Run};

const SPEC: &str = ".hostmap/settings/s.yaml";

/// Returns the status of each rule on each host, in the order of the targets.
fn statuses(project: &Project) -> Vec<String> {
    let report = project.run_without_writes("policy --json").succeeds().json();
    let mut lines = Vec::new();
    for rule in report["rules"].as_array().unwrap() {
        let hosts = rule["hosts"].as_object().unwrap().values();
        let statuses: Vec<&str> = hosts.map(|host| host["status"].as_str().unwrap()).collect();
        lines.push(format!("{}: {}", rule["rule"].as_str().unwrap(), statuses.join(" ")));
    }
    lines
}

#[test]
fn each_rule_is_shown_against_each_host() {
    let project = Project::new("claude, codex, copilot, cursor");
    let rules = "permissions: { deny: [shell(rm *), Read(.env)], ask: [shell(git push *)] }\n";
    project.write(SPEC, format!("{rules}protected: {{ paths: [db/], decision: deny }}\n"));
    project.write(".hostmap/settings/t.yaml", "target: claude\npermissions: { allow: [web] }\n");
    let expected = [
        "shell(rm *): native native hook partial",
        "Read(.env): native not-enforced partial partial",
        "shell(git push *): native native not-enforced not-enforced",
        "db/: native script script partial",
        "WebFetch: native excluded excluded excluded",
        "WebSearch: native excluded excluded excluded",
    ];
    assert_eq!(statuses(&project), expected);
    project.run("policy").succeeds().says("NOT ENFORCED").says("needs hostmap").says("its editor does not");
    project.run("policy --strict").fails();
}

#[test]
fn a_withheld_spec_enforces_nothing_until_its_loss_is_accepted() {
    let project = Project::new("codex");
    project.write(SPEC, "permissions: { deny: [shell(rm *), 'Agent(a,b)'] }\n");
    assert_eq!(statuses(&project), ["shell(rm *): not-enforced", "Agent(a,b): not-enforced"]);
    let entry = r#"allow-lossy: ["codex.deny.Agent(a,b)"]"#;
    project.run("sync").fails().says(entry);
    project.write("hostmap.yaml", format!("targets: [codex]\n{entry}\n")).run("sync").succeeds();
    assert_eq!(statuses(&project), ["shell(rm *): native", "Agent(a,b): not-enforced"]);
}

#[test]
fn adopted_guards_change_no_file_and_reach_the_other_hosts_when_they_are_shared() {
    let project = Project::empty();
    let guard =
        json!({ "matcher": "Write", "hooks": [{ "type": "command", "command": "sh .claude/no.sh" }] });
    let judge = json!({ "hooks": [{ "type": "prompt", "prompt": "Is it done?" }] });
    let settings = json!({ "permissions": { "deny": ["Bash(rm *)"] }, "hooks": { "PreToolUse": [guard], "Stop": [judge] } });
    project.write(".claude/settings.json", settings.to_string()).write("GEMINI.md", "Be brief.\n");
    project.write(".claude/no.sh", r#"if grep -q '"tool_name":"Write"'; then exit 2; fi"#);
    let before = project.commit().outputs();
    project.run("adopt").succeeds();
    project.run("sync").succeeds();
    assert_eq!(project.outputs(), before);
    assert_eq!(statuses(&project), ["Bash(rm *): partial not-enforced"]);
    project.run("policy --strict").fails().says("hostmap share .hostmap/settings/claude.yaml");

    project.run("share --all").succeeds();
    assert_eq!(statuses(&project), ["Bash(rm *): native native"]);
    project.assert_holds(".claude/settings.json", "Is it done?");
    project.run("hook test pre-tool-use-no --edit a --expect block").succeeds().says("gemini");
    project.run_without_writes("import all").succeeds().never_says("policyPaths");
}

/// Runs a generated script on one of Copilot's calls, with or without hostmap on the `PATH`.
#[cfg(unix)]
fn answer(project: &Project, script: &str, call: Value, has_hostmap: bool) -> Run {
    let [tool, input] = [&call[0], &call[1]];
    let event =
        json!({ "hook_event_name": "PreToolUse", "timestamp": 1, "tool_name": tool, "tool_input": input });
    project.write("event", event.to_string());
    let folder = Path::new(env!("CARGO_BIN_EXE_hostmap")).parent().unwrap().display();
    let mut command = project.isolated("/bin/sh");
    command.env("PATH", if has_hostmap { format!("{folder}:/usr/bin:/bin") } else { "/usr/bin:/bin".into() });
    command.arg(format!(".github/hooks/scripts/{script}")).stdin(File::open(project.path("event")).unwrap());
    Run::of(&mut command).succeeds()
}

#[cfg(unix)]
fn is_denied(run: &Run) -> bool {
    run.stdout.contains("permissionDecision")
        && run.json()["hookSpecificOutput"]["permissionDecision"] == "deny"
}

#[cfg(unix)]
#[test]
fn without_hostmap_the_deny_hook_warns_and_allows_unless_it_fails_closed() {
    let project = Project::new("copilot");
    let rules = "permissions:\n  deny:\n    - shell(touch \"it's\" $(x) *)\n    - shell(rm *)\n";
    project.write(SPEC, rules).run("sync").succeeds();
    let [harmful, harmless] = ["A=1 rm x", "ls"].map(|command| json!(["Bash", { "command": command }]));
    assert!(is_denied(&answer(&project, "hostmap-deny-s.cmd", harmful.clone(), true).says("Bash(rm *)")));
    assert!(!is_denied(&answer(&project, "hostmap-deny-s.cmd", harmless.clone(), true)));
    assert!(!is_denied(&answer(&project, "hostmap-deny-s.cmd", harmful, false).says("hostmap is missing")));

    project.write(SPEC, format!("{rules}failClosed: true\n")).run("sync").succeeds();
    assert!(is_denied(&answer(&project, "hostmap-deny-s.cmd", harmless.clone(), false)));
    assert!(!is_denied(&answer(&project, "hostmap-deny-s.cmd", harmless, true)));
}

#[cfg(unix)]
#[test]
fn protected_paths_need_no_hostmap() {
    let project = Project::new("copilot");
    project.write(SPEC, "protected: { paths: [db/], reason: It's \"shipped\" }\n").run("sync").succeeds();
    let calls = [
        (json!(["Write", { "path": "new/../db/a" }]), true),
        (json!(["Edit", "*** Begin Patch\n*** Delete File: db/a\n*** End Patch\n"]), true),
        (json!(["create_file", { "filePath": "db/a" }]), true),
        (json!(["read_file", { "filePath": "db/a" }]), false),
        (json!(["Write", { "path": "a", "file_text": "{\"path\": \"db/a\"}" }]), false),
    ];
    for (call, expected) in calls {
        let run = answer(&project, "hostmap-protect-s.sh", call.clone(), false);
        assert_eq!([is_denied(&run), run.stdout.contains("shipped")], [expected; 2], "{call}");
    }
}

#[test]
fn a_star_at_the_start_of_a_restriction_does_not_lose_it() {
    let project = Project::new("claude");
    for rules in ["deny: ['*', shell(rm *)]", "ask: '*'", "permissions: { deny: ['*'] }"] {
        project.write(SPEC, rules).run("sync").fails().says("`*` is not a capability or a tool");
    }
    project.remove(SPEC).agent("a", "disallowedTools: ['*', Bash]\n", "Work.").run("sync").succeeds();
    project.assert_holds(".claude/agents/a.md", "*, Bash");
}

#[test]
fn a_native_denial_of_every_tool_outlasts_an_import() {
    for command in ["adopt", "import claude"] {
        let project = Project::new("claude");
        project.write(".claude/settings.json", r#"{"permissions":{"deny":["*","Bash(rm *)"]}}"#);
        project.run(command).succeeds();
        project.run("sync").succeeds();
        assert_eq!(project.json(".claude/settings.json")["permissions"]["deny"], json!(["*", "Bash(rm *)"]));
    }
}

#[test]
fn the_policy_shows_no_credential() {
    let project = Project::new("claude");
    project.write(SPEC, "allow: ['shell(curl https://me:hunter2hunter2@example.com *)']\n");
    for command in ["policy", "policy --json"] {
        project.run(command).says("example.com").never_says("hunter2");
    }
}
