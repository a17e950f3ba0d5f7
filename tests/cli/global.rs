//! `--global`: a user's own specs, in a temporary home.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::{HOME, Project, Run, snapshot_of};

fn home(path: &str) -> String {
    format!("{HOME}/{path}")
}

fn user(targets: &str) -> Project {
    let project = Project::empty();
    project.write(&home(".hostmap/hostmap.yaml"), format!("targets: [{targets}]\n"));
    project
}

fn spec<'a>(project: &'a Project, path: &str, text: &str) -> &'a Project {
    project.write(&home(&format!(".hostmap/{path}")), text)
}

fn one_of_each(project: &Project) {
    spec(project, "INSTRUCTIONS.md", "Be brief.\n");
    spec(project, "rules/tone.md", "Be kind.\n");
    spec(project, "agents/helper.md", "---\ndescription: Helps\n---\nHelp.\n");
    spec(project, "skills/ship/SKILL.md", "---\ndescription: Ships\n---\nShip.\n");
    spec(project, "mcps/db.yaml", "command: db\n");
}

#[test]
fn field_case_38_only_our_server_comes_and_goes_in_the_users_file() {
    const OWN: &str =
        "{\n  \"numStartups\": 7,\n  \"mcpServers\": {\n    \"mine\": { \"command\": \"x\" }\n  }\n}\n";
    let (project, file) = (user("claude"), home(".claude.json"));
    project.write(&file, OWN);
    #[cfg(unix)]
    project.set_mode(&file, 0o600);
    spec(&project, "mcps/db.yaml", "command: db\n").run_without_writes("sync --global").succeeds();
    assert_eq!(
        project.json(&file),
        json!({ "numStartups": 7, "mcpServers": { "mine": { "command": "x" }, "db": { "command": "db" } } })
    );
    project.remove(&home(".hostmap/mcps")).run("sync --global").succeeds();
    assert_eq!(project.read(&file), OWN);
    #[cfg(unix)]
    assert_eq!(project.mode(&file), 0o600);
}

#[test]
fn each_host_gets_its_user_paths() {
    let project = user("claude, gemini, antigravity, codex, cursor, copilot, opencode, qwen");
    one_of_each(&project);
    project.write(&home(".claude/CLAUDE.md"), "By hand.\n").run("sync --global").succeeds();
    for (path, text) in [
        (".claude/CLAUDE.md", "By hand."),
        (".claude/CLAUDE.md", "Be brief."),
        (".claude/rules/tone.md", "Be kind."),
        (".claude/agents/helper.md", "Help."),
        (".gemini/GEMINI.md", "Be kind."),
        (".gemini/skills/ship/SKILL.md", "Ship."),
        (".gemini/settings.json", "\"db\""),
        (".gemini/config/skills/ship/SKILL.md", "Ship."),
        (".gemini/config/agents/helper/agent.md", "Help."),
        (".gemini/config/mcp_config.json", "\"db\""),
        (".codex/AGENTS.md", "Be kind."),
        (".codex/config.toml", "[mcp_servers.db]"),
        (".agents/skills/ship/SKILL.md", "Ship."),
        (".cursor/mcp.json", "\"db\""),
        (".copilot/mcp-config.json", "\"db\""),
        (".copilot/agents/helper.agent.md", "Help."),
        (".config/opencode/opencode.json", "\"db\""),
        (".qwen/QWEN.md", "Be brief."),
    ] {
        project.assert_holds(&home(path), text);
    }
    assert_eq!(project.read(&home(".gemini/GEMINI.md")).matches("Be kind.").count(), 1);
    project.run("sync --global --check").succeeds();
    project.run("validate --global").succeeds().says("cursor does not support rules in the user scope");
    project.run("list --global").succeeds().says("helper");
}

#[test]
fn with_no_targets_every_table_with_user_paths_is_written_and_reverted() {
    let project = Project::empty();
    one_of_each(&project);
    let before = snapshot_of(&project.path(HOME));
    project.run_without_writes("sync --global").succeeds();
    assert!(project.exists(&home(".claude.json")) && project.exists(&home(".qwen/settings.json")));
    project.run("sync --global --check").succeeds();
    project.run("revert --global").succeeds();
    project.remove(&home(".hostmap/.state"));
    assert_eq!(before, snapshot_of(&project.path(HOME)));
}

#[test]
fn a_project_and_the_home_know_nothing_of_each_other() {
    let project = Project::basic();
    spec(&project, "rules/tone.md", "Be kind.\n").run("sync").succeeds();
    assert!(!project.exists(".claude/rules") && !project.exists(&home(".claude")));
    project.run_without_writes("sync --global --only claude").succeeds();
    assert!(project.exists(&home(".claude/rules/tone.md")) && !project.exists(&home(".claude/agents")));
    spec(&project, "hostmap.yaml", "")
        .run(&format!("-C {HOME}/.hostmap sync"))
        .fails()
        .says("add `--global`");
}

#[test]
fn own_specs_are_no_project_if_their_variable_starts_with_a_tilde() {
    let project = Project::empty();
    project.write(&home("dotfiles/hostmap.yaml"), "targets: [claude]\n");
    let mut command = project.command("-C ../home/dotfiles sync");
    Run::of(command.env("HOSTMAP_HOME", "~/dotfiles")).fails().says("add `--global`");
}

#[test]
fn variables_move_the_roots_and_leave_the_usual_ones_alone() {
    let project = Project::empty();
    project
        .write("../outside/specs/hostmap.yaml", "targets: [claude, gemini]\n")
        .write("../outside/specs/mcps/db.yaml", "command: db\n");
    let sync = |roots: &[(&str, &str)]| {
        let mut command = project.command("sync --global");
        command
            .env("HOSTMAP_HOME", project.outside("specs"))
            .envs(roots.iter().map(|(name, to)| (name, project.outside(to))));
        Run::of(&mut command).succeeds();
    };
    sync(&[]);
    sync(&[("CLAUDE_CONFIG_DIR", "work"), ("GEMINI_CLI_HOME", "other")]);
    sync(&[]);
    for path in
        ["../outside/work/.claude.json", "../outside/other/.gemini/settings.json", "../home/.claude.json"]
    {
        project.assert_holds(path, "\"db\"");
    }
    assert!(!project.exists(&home(".hostmap")));
}

#[test]
fn a_scoped_rule_is_reported_and_writes_nothing_stray() {
    let project = user("gemini, antigravity");
    spec(&project, "rules/web.md", "---\nscope: web\n---\nWeb.\n");
    let run = project.run("sync --global --json").succeeds();
    assert_eq!((run.findings("unsupported").len(), run.writes().len()), (2, 0), "{run}");
}

#[test]
fn import_takes_a_home_over_and_keeps_the_rest_of_its_files() {
    let project = Project::empty();
    project
        .write(&home(".claude/CLAUDE.md"), "By hand.\n")
        .write(&home(".claude/agents/helper.md"), "---\nname: helper\ndescription: Helps\n---\nHelp.\n")
        .write(&home(".claude/projects/a/log.jsonl"), "{}")
        .write(&home(".claude.json"), r#"{"userID": "PRIVATE", "mcpServers": {"db": {"command": "db"}}}"#)
        .write(
            &home(".gemini/config/mcp_config.json"),
            r#"{"mcpServers": {"web": {"serverUrl": "https://a.test", "disabledTools": ["x"]}}}"#,
        )
        .write(
            &home(".gemini/config/skills/ship/SKILL.md"),
            "---\nname: ship\ndescription: Ships\n---\nShip.\n",
        );
    project.run_without_writes("import claude antigravity --global").succeeds().never_says("log.jsonl");
    project.assert_holds(&home(".hostmap/mcps/web.yaml"), "url: https://a.test");
    project.assert_holds(&home(".hostmap/skills/ship/SKILL.md"), "Ship.");
    project.assert_holds(&home(".hostmap/hostmap.yaml"), "targets: [antigravity, claude]");
    assert!(!snapshot_of(&project.path(&home(".hostmap"))).values().any(|text| text.contains("PRIVATE")));
    project.run("sync --global").succeeds();
    assert_eq!(project.read(&home(".claude/CLAUDE.md")).matches("By hand.").count(), 1);
    assert_eq!(project.json(&home(".claude.json"))["userID"], "PRIVATE");
    project.assert_holds(&home(".gemini/config/agents/helper/agent.md"), "Help.");
    project.run("sync --global --check").succeeds();

    project
        .replace(&home(".claude/CLAUDE.md"), "By hand.", "Edited.")
        .run("sync --global")
        .fails()
        .says("import claude --global");
    project.run("import claude --global").succeeds();
    project.assert_holds(&home(".hostmap/INSTRUCTIONS.md"), "Edited.");
}

#[test]
fn an_agnostic_ai_home_works_in_place() {
    let project = Project::empty();
    project
        .write(&home(".agnostic-ai/agnostic-ai.yaml"), "targets: [claude, gemini]\n")
        .write(&home(".agnostic-ai/local/agnostic-ai.yaml"), "targets: [claude]\n")
        .write(&home(".agnostic-ai/AGNOSTIC_AI.md"), "Shared.\n")
        .write(&home(".agnostic-ai/local/AGNOSTIC_AI.md"), "Local.\n")
        .write(
            &home(".claude/CLAUDE.md"),
            "Mine.\n\n<!-- agnostic-ai:global:start -->\nOld.\n<!-- agnostic-ai:global:end -->\n",
        );
    let specs = snapshot_of(&project.path(&home(".agnostic-ai")));
    project.run("sync --scope user").succeeds();
    let text = project.read(&home(".claude/CLAUDE.md"));
    let found = ["Mine.", "Shared.", "Local.", "Old."].map(|part| text.find(part));
    assert!(found[0] == Some(0) && found[..3].is_sorted() && found[3].is_none(), "{text}");
    assert!(!project.exists(&home(".gemini")));
    assert_eq!(specs, snapshot_of(&project.path(&home(".agnostic-ai"))));
    project.run("sync --global --check").succeeds().says("1 file up to date");
}

#[test]
fn a_case_cannot_reach_the_home() {
    let project = user("claude");
    spec(&project, "mcps/db.yaml", "command: db\n");
    project
        .write("hostmap.yaml", "")
        .write(".hostmap/mappings/cases/claude/a.yaml", "name: a\nrun: sync --global\nexpect: { exit: 0 }\n");
    project.run("table test .hostmap/mappings/cases/claude/a.yaml").fails().says("a case cannot run");
    assert!(!project.exists(&home(".claude.json")));
    project.replace(".hostmap/mappings/cases/claude/a.yaml", "sync --global", "validate ../other/a.md");
    project.run("table test .hostmap/mappings/cases/claude/a.yaml").fails().says("a case cannot run");
}

#[cfg(unix)]
#[test]
fn linked_files_are_written_through_and_stay_links() {
    let project = user("claude, codex");
    project
        .write("../outside/settings.json", "{}\n")
        .link(&home(".claude/settings.json"), project.outside("settings.json"))
        .write(&home(".codex/AGENTS.md"), "Mine.\n")
        .link(&home(".claude/CLAUDE.md"), "../.codex/AGENTS.md");
    spec(&project, "INSTRUCTIONS.md", "Be brief.\n");
    spec(&project, "settings/a.yaml", "permissions: { allow: [Read] }\ntarget: claude\n")
        .run("sync --global")
        .succeeds();
    project.assert_holds("../outside/settings.json", "Read");
    assert_eq!(project.read(&home(".codex/AGENTS.md")).matches("Be brief.").count(), 1);
    project.run("revert --global").succeeds();
    assert_eq!(project.json(&home(".claude/settings.json")), json!({}));
    assert!(project.path(&home(".claude/CLAUDE.md")).is_symlink());
    assert_eq!(project.read(&home(".claude/CLAUDE.md")), "Mine.\n");
}

#[cfg(unix)]
#[test]
fn a_users_hook_finds_its_script_from_any_project() {
    let project = user("claude");
    spec(&project, "scripts/hi.sh", "echo hi\n");
    let commands = [
        "sh .hostmap/scripts/hi.sh",
        "sh \"$CLAUDE_PROJECT_DIR\"/.hostmap/scripts/hi.sh",
        "sh \"$CLAUDE_PROJECT_DIR/.hostmap/scripts/hi.sh\"",
        "sh ~/.hostmap/scripts/hi.sh",
    ];
    spec(&project, "hooks/hi.yaml", &json!({ "on": "stop", "command": commands }).to_string());
    let with_root = |mut command: std::process::Command| {
        Run::of(command.env("CLAUDE_CONFIG_DIR", project.outside("a b"))).succeeds()
    };
    with_root(project.command("sync --global"));
    let settings = project.json("../outside/a b/settings.json");
    let handlers = settings["hooks"]["Stop"][0]["hooks"].as_array().unwrap();
    assert_eq!(handlers.len(), commands.len());
    for handler in handlers {
        let mut shell = project.isolated("sh");
        shell.args(["-c", handler["command"].as_str().unwrap()]);
        assert_eq!(with_root(shell).stdout, "hi\n");
    }
}

#[test]
fn zed_and_kiro_take_rules_for_commands_only_from_the_user() {
    let project = user("zed, kiro");
    let rules = "permissions: { deny: [Bash(git push *)], ask: [Bash(rm *)], allow: [Bash(ls)] }\n";
    spec(&project, "settings/shell.yaml", rules).run("sync --global").succeeds();
    assert_eq!(
        project.json(&home(".config/zed/settings.json"))["agent"]["tool_permissions"]["tools"]["terminal"],
        json!({
            "always_allow": [{ "pattern": "^ls$" }],
            "always_confirm": [{ "pattern": r"^rm(\s|$)" }],
            "always_deny": [{ "pattern": r"^git push(\s|$)" }],
        })
    );
    let kiro: serde_json::Value =
        serde_yaml::from_str(&project.read(&home(".kiro/settings/permissions.yaml"))).unwrap();
    let denial = json!({ "capability": "shell", "effect": "deny", "match": ["git push *"] });
    assert!(kiro["rules"].as_array().unwrap().contains(&denial), "{kiro}");
}

#[test]
fn servers_rules_and_hooks_reach_the_user_files_that_the_vendors_name() {
    let project = user("cline, codebuddy, qoder, antigravity");
    spec(&project, "mcps/web.yaml", "url: https://example.com\n");
    spec(&project, "rules/types.md", "---\nglobs: '**/*.ts'\ntargets: [codebuddy, qoder]\n---\nUse types.\n");
    spec(&project, "hooks/done.yaml", "{ event: Stop, command: lint, target: antigravity }\n");
    project.run("sync --global").succeeds();
    let cline = project.json(&home(".cline/data/settings/cline_mcp_settings.json"));
    assert_eq!(cline["mcpServers"]["web"]["type"], "streamableHttp");
    assert_eq!(project.json(&home(".codebuddy/.mcp.json"))["mcpServers"]["web"]["type"], "http");
    for folder in [".codebuddy", ".qoder"] {
        assert!(project.read(&home(&format!("{folder}/rules/types.md"))).contains("**/*.ts"));
    }
    assert_eq!(project.json(&home(".gemini/config/hooks.json"))["done"]["Stop"][0]["command"], "lint");
}
