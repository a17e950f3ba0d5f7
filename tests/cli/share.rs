//! `share`: specs reach the other hosts, each text once, and no permission spreads unasked.

use pretty_assertions::assert_eq;

use crate::adopt::{adopted, native_changes};
use crate::support::Project;

fn adopt(project: &Project) {
    project.commit().run("adopt").succeeds();
    project.commit();
}

#[test]
fn a_host_that_gets_more_text_through_anothers_file_is_named() {
    let project = Project::empty();
    project.write("AGENTS.md", "Be brief.\n").write("CLAUDE.md", "@AGENTS.md\n");
    project.write(".cursor/rules/tone.mdc", "---\nalwaysApply: true\n---\nBe kind.\n");
    adopt(&project);
    project.run("adopt").succeeds().says("nothing new").never_says("commit");
    project
        .run("share tone --to codex")
        .succeeds()
        .says("claude gets more text")
        .never_says("codex gets more");
}

#[test]
fn the_output_of_a_deleted_spec_is_not_said_to_be_shared() {
    let project = adopted();
    project.agent("old", "targets: [claude]\n", "Old.").run("sync").succeeds();
    project.remove(".hostmap/agents/old.md");
    project.run("share tester --to codex").succeeds().never_says("from a shared file");
    assert!(!project.exists(".claude/agents/old.md"));
}

#[test]
fn one_spec_reaches_just_the_named_host() {
    let project = adopted();
    let report =
        project.run_without_writes("share tester --to cursor,codex --dry-run --json").succeeds().json();
    let codex = report["hosts"].as_array().unwrap().iter().find(|host| host["host"] == "codex").unwrap();
    assert_eq!(codex["gains"]["agent"], 1);
    assert!(codex["loses"].as_array().unwrap().contains(&"tools".into()), "{codex}");

    project.run("share agent/tester --to codex").succeeds().says("Shared 1 spec");
    assert_eq!(native_changes(&project), ["?? .codex/agents/tester.toml"]);
    project.assert_settled();
    project.run_without_writes("share tester --to codex").succeeds().says("nothing to share");
    project.run_without_writes("share testr").fails().says("did you mean `tester`?");
    project.run("share").exits(2);
}

#[test]
fn all_leaves_out_allow_rules_and_removes_no_file() {
    let project = adopted();
    project.run("share --all").succeeds().says("settings/claude-allow").says("allow rules");
    assert!(native_changes(&project).iter().all(|line| !line.starts_with('D')));
    project.assert_holds(".claude/skills/ship/SKILL.md", "Ship it.");
    project.assert_holds(".cursor/mcp.json", "docs-server");
    assert_eq!(project.read("CLAUDE.md"), "@./AGENTS.md");
    // A rule on demand is in no file that is always loaded.
    project.assert_lacks("AGENTS.md", "# Queues");
    project.assert_lacks(".cursor/cli.json", "git");
    project.assert_settled();

    project.run("share claude-allow --to cursor").succeeds();
    project.assert_holds(".cursor/cli.json", "Shell(git)");
}

#[test]
fn a_hook_from_the_portable_protocols_host_is_translated_and_another_hosts_stays() {
    let project = adopted();
    project
        .write(".cursor/hooks.json", r#"{ "version": 1, "hooks": { "stop": [{ "command": "./bye.sh" }] } }"#);
    adopt(&project);
    project.run("share --all").succeeds().says("reads cursor's own input");
    project.assert_holds(".hostmap/hooks/pre-tool-use-check.yaml", "protocol: portable");
    project.assert_holds(".codex/hooks.json", "PreToolUse");
    project.assert_lacks(".codex/hooks.json", "bye");
    project.run_without_writes("share stop-bye").fails();
}

#[test]
fn what_a_host_would_refuse_is_left_out_by_all_and_stops_a_named_spec() {
    let project = Project::empty();
    project.write(
        ".claude/agents/planner.md",
        "---\nname: planner\ndescription: D\npermissionMode: plan\n---\nPlan.\n",
    );
    project.write("GEMINI.md", "Be brief.\n");
    adopt(&project);
    project.run_without_writes("share planner").fails().says("permissionMode");
    project.run("share --all").succeeds().says("not shared with gemini: agent/planner");
    assert_eq!(native_changes(&project), ["?? CLAUDE.md"]);
    project.assert_settled();
}

#[test]
fn a_native_file_goes_only_if_it_would_be_a_double_and_nothing_names_it() {
    let project = Project::empty();
    project.write("AGENTS.md", "Be brief.\n").write(".codex/config.toml", "model = \"gpt-5\"\n");
    project.write(".kiro/steering/tech.md", "Use Rust.\n").write(".kiro/steering/style.md", "Use tabs.\n");
    project.write("README.md", "Read .kiro/steering/tech.md first.\n");
    adopt(&project);
    project.run("share --all").succeeds().says(".kiro/steering/tech.md stays because README.md names it");
    assert_eq!(native_changes(&project), ["D .kiro/steering/style.md", "M AGENTS.md"]);
    project.assert_holds("AGENTS.md", "Use tabs.");
    project.assert_settled();
}

#[test]
fn a_host_that_has_the_text_under_another_name_gets_no_second_copy() {
    let project = Project::empty();
    project.write(".claude/rules/types.md", "No any.\nNo casts.\n");
    project.write(".cursor/rules/typescript.mdc", "---\nalwaysApply: true\n---\nNo any.\nNo casts.\n");
    adopt(&project);
    project.run_without_writes("share --all").succeeds().says("nearly the same text");
}

#[test]
fn a_host_that_is_no_target_becomes_one_and_gets_only_what_was_shared() {
    let project = adopted();
    project.run("share tester --to qwen").succeeds();
    project.assert_holds("hostmap.yaml", "cursor, qwen]");
    assert_eq!(native_changes(&project), ["?? .qwen/agents/tester.md"]);
    project.assert_settled();
}

#[test]
fn all_leaves_out_the_largest_rules_that_a_host_would_not_read_to_the_end() {
    let project = Project::empty();
    project.write("AGENTS.md", "Be brief.\n").write(".codex/config.toml", "model = \"gpt-5\"\n");
    project.write(".claude/rules/long.md", "A long line.\n".repeat(2600));
    project.write(".claude/rules/short.md", "A short line.\n").write("CLAUDE.md", "Think.\n");
    adopt(&project);
    project.run("share --all").succeeds().says("not shared with codex: rule/long");
    project.assert_holds("AGENTS.md", "A short line.");
    project.assert_lacks("AGENTS.md", "A long line.");
    project.run("share long").succeeds().says("over codex's limit");
}

#[test]
fn a_hook_is_not_shared_with_a_host_that_lacks_its_event() {
    let project = Project::empty();
    let hook =
        r#"{ "hooks": { "Notification": [{ "hooks": [{ "type": "command", "command": "./ring.sh" }] }] } }"#;
    project.write(".claude/settings.json", hook).write(".codex/config.toml", "model = \"gpt-5\"\n");
    adopt(&project);
    project.run_without_writes("share --all").succeeds().says("codex has no event `Notification`");
}

#[test]
fn a_fresh_clone_passes_the_check_without_the_new_files_that_git_ignores() {
    let project = adopted();
    project.write(".gitignore", "/.claude/skills/\n");
    project.run("share ship --to claude").succeeds().says("Git ignores 2 new files");
    let clone = project.commit().git_clone("");
    clone.run("sync --check --strict").succeeds().says("lacks 2 outputs that git ignores");
    clone.run("sync").succeeds();
    clone.remove(".claude/skills");
    clone.run("sync --check").fails();
}
