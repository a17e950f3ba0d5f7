//! `export` writes bundles that work away from their project, and touches nothing else in their folder.
//! `.ci/checks/plugins.py` installs them on the real hosts.

use std::io::Write;
use std::process::Stdio;

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::{Project, snapshot_of};

pub(crate) const FORMATS: &str = "claude,codex,copilot,gemini,qwen,cursor,antigravity,agent-plugins";
const PLUGIN: &str = "plugin: { name: kit, version: 1.2.0, description: 'A \"kit\"', author: Team }\n";

fn kit() -> Project {
    let project = Project::basic();
    project.configure("claude", PLUGIN).skill("notes");
    project
}

#[test]
fn each_format_has_its_manifest_and_its_marketplace() {
    let project = kit();
    project.run(&format!("export --to {FORMATS} --out dist")).succeeds();
    for manifest in [
        "claude/.claude-plugin/plugin.json",
        "codex/.codex-plugin/plugin.json",
        "copilot/.github/plugin/plugin.json",
        "gemini/gemini-extension.json",
        "qwen/qwen-extension.json",
        "cursor/.cursor-plugin/plugin.json",
        "antigravity/plugin.json",
        "agent-plugins/plugin.json",
    ] {
        let keys = project.json(&format!("dist/{manifest}"));
        assert_eq!([&keys["name"], &keys["description"]], ["kit", "A \"kit\""], "{manifest}");
        assert!(
            project.exists(&format!("dist/{}/skills/notes/SKILL.md", manifest.split('/').next().unwrap()))
        );
    }
    for (marketplace, source) in [
        (".claude-plugin", json!("./claude")),
        (".agents/plugins", json!({ "source": "local", "path": "./codex" })),
        (".github/plugin", json!("./copilot")),
        (".cursor-plugin", json!("./cursor")),
    ] {
        let keys = project.json(&format!("dist/{marketplace}/marketplace.json"));
        assert_eq!([&keys["name"], &keys["plugins"][0]["source"]], [&json!("kit"), &source]);
    }
    project.run_without_writes(&format!("export --to {FORMATS} --out dist --check")).succeeds();
    project.run("table list").succeeds().never_says("agent-plugins");
    project.configure("agent-plugins", "").run("sync").fails().says("unknown host");
}

#[test]
fn what_a_format_cannot_carry_is_a_warning() {
    let project = kit();
    project.agent("planner", "permissionMode: plan\n", "Plan.");
    project.write(
        ".hostmap/settings/guards.yaml",
        "permissions: { deny: [shell(rm *)], allow: [shell(ls *)] }\n",
    );
    let run = project.run("export --to claude,codex,gemini --out dist -v").succeeds();
    run.says("a bundle for codex does not support agents")
        .says("a bundle for claude does not support instructions")
        .says("a bundle for claude cannot honour `permissionMode`")
        .says("a bundle for claude cannot express `deny`");
    assert!(
        !project.exists("dist/claude/agents/planner.md") && project.exists("dist/claude/agents/reviewer.md")
    );
    project.assert_holds("dist/gemini/policies/hostmap.toml", "deny");
    project.assert_lacks("dist/gemini/policies/hostmap.toml", "allow");
    project.run("export --to codex --out dist --strict").fails();
}

#[test]
fn a_hook_finds_its_script_and_that_ones_neighbour_however_it_is_quoted() {
    let project = kit();
    let commands = [
        ".hostmap/scripts/run.sh",
        "./.hostmap/scripts/run.sh",
        "\"$CLAUDE_PROJECT_DIR\"/.hostmap/scripts/run.sh",
        "sh \"${CLAUDE_PROJECT_DIR}/.hostmap/scripts/run.sh\"",
        "sh '.hostmap/scripts/run.sh'",
        "sh \"$(git rev-parse --show-toplevel)/.hostmap/scripts/run.sh\"",
    ];
    project.write(".hostmap/hooks/a.yaml", json!({ "on": "stop", "command": commands }).to_string());
    project.write(".hostmap/hooks/b.yaml", "on: stop\ncommand: sh\nargs: [.hostmap/scripts/run.sh, a b]\n");
    project.write(".hostmap/scripts/run.sh", "#!/bin/sh\ncat \"$(dirname \"$0\")/lib/word.txt\"\n");
    project.set_mode(".hostmap/scripts/run.sh", 0o755).write(".hostmap/scripts/lib/word.txt", "found");
    project.write(".hostmap/scripts/deploy.sh", "").run("export --to claude --out dist").succeeds();
    assert!(!project.exists("dist/claude/scripts/deploy.sh"));

    let installed = project.outside("my plugins");
    std::fs::rename(project.path("dist/claude"), &installed).unwrap();
    project.remove(".hostmap/scripts/run.sh");
    let hooks: serde_json::Value =
        serde_json::from_slice(&std::fs::read(installed.join("hooks/hooks.json")).unwrap()).unwrap();
    let groups = hooks["hooks"]["Stop"].as_array().unwrap();
    let handlers: Vec<_> = groups.iter().flat_map(|group| group["hooks"].as_array().unwrap()).collect();
    assert_eq!(handlers.len(), commands.len() + 1);
    for command in handlers.iter().map(|handler| handler["command"].as_str().unwrap()) {
        let output = std::process::Command::new("sh")
            .args(["-c", command])
            .env("CLAUDE_PLUGIN_ROOT", &installed)
            .output();
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), "found", "{command}");
    }
}

#[test]
fn a_portable_hook_is_translated_in_the_project_that_uses_the_bundle() {
    let project = kit();
    project.write(
        ".hostmap/hooks/guard.yaml",
        "on: before-tool\nprotocol: portable\ncommand: sh .hostmap/scripts/guard.sh\n",
    );
    project.write(".hostmap/scripts/guard.sh", "grep -q '\"Bash\"' && cat reason.txt >&2; exit 2\n");
    project
        .run("export --to claude,gemini --out dist")
        .succeeds()
        .says("on gemini, a portable hook needs hostmap");
    assert!(!project.exists("dist/claude/hooks/hostmap-guard.cmd"));

    project.write("user/reason.txt", "not here");
    let mut hook = project.command("hook run dist/gemini/hooks/hostmap-guard.cmd");
    hook.env("extensionPath", project.path("dist/gemini")).env("PATH", std::env::var_os("PATH").unwrap());
    let mut child = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let call = json!({ "cwd": project.path("user"), "tool_name": "run_shell_command", "tool_input": { "command": "ls" } });
    child.stdin.take().unwrap().write_all(call.to_string().as_bytes()).unwrap();
    let answer: serde_json::Value =
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answer, json!({ "decision": "deny", "reason": "not here" }));
}

#[test]
fn a_server_starts_from_the_bundle_and_keeps_its_guard_under_its_new_name() {
    let project = kit();
    project
        .server("db", "command: node\nargs: [./.hostmap/scripts/db.js]\n")
        .write(".hostmap/scripts/db.js", "");
    project.write(".hostmap/hooks/a.yaml", "on: before-tool\nmatch: mcp:db\ncommand: tools/check.sh\n");
    project.write("tools/check.sh", "").agent("reader", "tools: [mcp__db__get, mcp__db2__get]\n", "Read.");
    project
        .run("export --to claude,codex,antigravity --out dist")
        .succeeds()
        .says("`tools/check.sh` is not in the bundle");
    assert_eq!(
        project.json("dist/claude/.mcp.json")["mcpServers"]["db"]["args"][0],
        "${CLAUDE_PLUGIN_ROOT}/scripts/db.js"
    );
    assert_eq!(
        project.json("dist/codex/.mcp.json")["mcpServers"]["db"],
        json!({ "command": "node", "args": ["./scripts/db.js"], "cwd": "." })
    );
    assert!(
        !project.exists("dist/antigravity/mcp_config.json") && !project.exists("dist/antigravity/scripts")
    );
    project.assert_holds("dist/claude/hooks/hooks.json", "mcp__plugin_kit_db__.*");
    project.assert_holds("dist/claude/agents/reader.md", "mcp__plugin_kit_db__get, mcp__db2__get");
}

#[test]
fn nothing_personal_is_exported() {
    let project = kit();
    project.write(".gitignore", "mine*\n").commit();
    for path in ["local/agents/reviewer.md", "local/rules/own.md", "rules/mine.md", "skills/notes/mine.txt"] {
        project.write(&format!(".hostmap/{path}"), "PERSONAL\n");
    }
    project.write("hostmap.local.yaml", "plugin: { name: kit, description: PERSONAL }\n");
    project.run(&format!("export --to {FORMATS} --out dist")).succeeds();
    for path in snapshot_of(&project.path("dist")).keys() {
        project.assert_lacks(&format!("dist/{path}"), "PERSONAL");
    }
}

#[test]
fn a_credential_stops_the_export() {
    let token = format!("ghp_{}", "Zq81xWv7Lm3Kp9RtB4n6");
    for (path, text) in [
        (".hostmap/mcps/db.yaml", format!("command: db\nenv: {{ TOKEN: {token} }}\n")),
        (".hostmap/skills/notes/run.sh", format!("curl -H 'Authorization: {token}'\n")),
        (".hostmap/agents/leak.md", format!("Use {token}.\n")),
    ] {
        let project = kit();
        project
            .write(path, text)
            .run_without_writes("export --to claude --out dist")
            .fails()
            .says(path)
            .never_says(&token);
    }
}

#[test]
fn a_stale_file_goes_and_all_others_stay() {
    let project = kit();
    project.agent("old", "", "Old.").agent("edited", "", "Old.").write("dist/claude/README.md", "Ours.");
    project.run("export --to claude,gemini --out dist").succeeds();
    project
        .remove(".hostmap/agents/old.md")
        .remove(".hostmap/agents/edited.md")
        .append("dist/claude/agents/edited.md", "More.");
    project
        .run_without_writes("export --to claude --out dist --check")
        .fails()
        .says("delete claude/agents/old.md");
    project.run("export --to claude --out dist").succeeds().says("kept `claude/agents/edited.md`");
    assert!(!project.exists("dist/claude/agents/old.md"));
    for kept in ["claude/README.md", "claude/agents/edited.md", "gemini/agents/old.md"] {
        assert!(project.exists(&format!("dist/{kept}")), "{kept}");
    }
    project.run("export --to gemini --out dist").succeeds();
    assert!(!project.exists("dist/gemini/agents/old.md"));
}

#[test]
fn a_file_in_the_way_is_never_replaced() {
    let project = kit();
    project.write("dist/.claude-plugin/marketplace.json", "{}");
    project.run_without_writes("export --to claude --out dist").fails().says("was not written by an export");
    project.remove("dist/.claude-plugin/marketplace.json").run("export --to claude --out dist").succeeds();

    let agent = "dist/claude/agents/reviewer.md";
    project.write(agent, project.read(agent).replace('\n', "\r\n"));
    project.run_without_writes("export --to claude --out dist --check").succeeds();
    project
        .append(agent, "More.")
        .run_without_writes("export --to claude --out dist")
        .fails()
        .says("was edited");
}

#[test]
fn bad_input_is_explained_and_writes_nothing() {
    let project = kit();
    project.run_without_writes("export --to clade --out dist").fails().says("did you mean `claude`?");
    project.run_without_writes("export --to aider --out dist").fails().says("no bundle format for `aider`");
    project.run_without_writes("export --to claude --out .hostmap/skills/x").fails().says("among the specs");
    project.run_without_writes("export --to claude --out hostmap.yaml/x").fails();
    project.run_without_writes("export --to claude --out dist --check").fails();
    project
        .configure("claude", "")
        .run_without_writes("export --to claude --out dist")
        .fails()
        .says("add `plugin:");
    project.configure("claude", "plugin: { name: ../Kit }\n");
    project.run_without_writes("export --to claude --out dist").fails().says("lower-case letters");
}

#[test]
fn a_tier_may_name_its_host_by_an_alias() {
    let project = Project::new("claude");
    project.configure("claude", &format!("{PLUGIN}models: {{ fast: {{ claude-code: haiku }} }}\n"));
    project.agent("a", "model: fast\n", "Work.").run("export --to claude --out dist").succeeds();
    project.assert_holds("dist/claude/agents/a.md", "model: haiku");
}
