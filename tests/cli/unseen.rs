//! What sync cannot see is not taken to be gone.

use std::os::unix::process::CommandExt;

use pretty_assertions::assert_eq;

use crate::support::{HOME, Project, Run};

const NOBODY: u32 = 65534;
const SKILL: &str = "---\ndescription: Ships\n---\nShip.\n";

fn is_root(project: &Project) -> bool {
    Run::of(project.isolated("id").arg("-u")).stdout.trim() == "0"
}

fn give_away(project: &Project) {
    Run::of(project.isolated("chown").args(["-R", &NOBODY.to_string(), ".."])).succeeds();
}

/// Lists the project's files and folders that belong to root, one on each line.
fn owned_by_root(project: &Project) -> String {
    Run::of(project.isolated("find").args([".", "-uid", "0"])).succeeds().stdout
}

/// Syncs while a folder cannot be read. No mode stops root, so the project then goes to another user.
fn sync_without(project: &Project, folder: &str) -> Run {
    let mut command = project.command("sync");
    if is_root(project) {
        std::fs::copy(env!("CARGO_BIN_EXE_hostmap"), project.outside("hostmap")).unwrap();
        give_away(project);
        command = project.isolated("sh");
        command.args(["-c", "../outside/hostmap sync"]).uid(NOBODY);
    }
    project.set_mode(folder, 0o000);
    let run = Run::of(&mut command);
    project.set_mode(folder, 0o755);
    run
}

fn with_vendored_skill() -> Project {
    let project = Project::empty();
    project.configure("claude", "sources: { skills: vendor/ai/skills, agents: never/there }\n");
    project.write("vendor/ai/skills/ship/SKILL.md", SKILL).rule("r", "", "R.").run("sync").succeeds();
    project
}

#[test]
fn a_missing_source_stops_sync_if_it_held_specs() {
    let project = with_vendored_skill();
    project.remove(".hostmap/rules").run("sync").succeeds();
    project.remove("vendor").remove(".hostmap/.state");
    for command in ["sync", "sync --force", "sync --check", "validate"] {
        project.run_without_writes(command).fails().says("`vendor/ai/skills`");
    }
    project.configure("claude", "").run("sync").succeeds();
    assert!(project.outputs().is_empty());
}

#[test]
fn an_unreadable_source_stops_sync() {
    let project = with_vendored_skill();
    let before = project.outputs();
    sync_without(&project, "vendor").fails().says("cannot be read");
    assert_eq!(before, project.outputs());
}

#[test]
fn an_unreadable_output_is_not_forgotten() {
    let project = Project::new("claude");
    project.rule("r", "", "R.").run("sync").succeeds();
    sync_without(project.remove(".hostmap/rules"), ".claude/rules").fails().says(".claude/rules/r.md");
    project.run("sync").succeeds();
    assert!(project.outputs().is_empty());
}

#[test]
fn a_rule_does_not_widen_when_its_folder_is_renamed() {
    let project = Project::new("claude, gemini");
    project.write("api/main.rs", "").write(".hostmap/rules/api/e.md", "Errors.\n");
    project.write(".hostmap/rules/style/s.md", "Grouped.\n").run("sync").succeeds();
    project.commit().git("mv api server").succeeds();
    project.run_without_writes("sync").fails().says("`api/`, which is gone");

    let renamed = project.commit().git_clone("");
    renamed.git("mv .hostmap/rules/api .hostmap/rules/server").succeeds();
    renamed.run("sync").succeeds();
    renamed.assert_holds("server/GEMINI.md", "rules/server/e.md");
    project.remove(".hostmap/rules/api").run("sync").succeeds();
    assert!(!project.exists("server/GEMINI.md"));
}

#[test]
fn root_leaves_a_users_files_to_that_user() {
    let project = Project::basic();
    project.write(".mcp.json", "{}").set_mode(".mcp.json", 0o600).server("a", "command: x\n").skill("ship");
    if !is_root(&project) {
        return;
    }
    give_away(&project);
    project.run("sync").succeeds();
    assert_eq!(owned_by_root(&project), "");
    assert_eq!(project.mode(".mcp.json"), 0o600);
}

#[test]
fn root_leaves_the_local_layer_and_the_saved_specs_to_the_user() {
    let project = Project::empty();
    project.write("CLAUDE.md", "Be brief.\n").write(".gitignore", ".mcp.json\n").commit();
    project.write(".mcp.json", r#"{ "mcpServers": { "db": { "command": "db" } } }"#);
    if !is_root(&project) {
        return;
    }
    project.write(&format!("{HOME}/.gitconfig"), "[safe]\ndirectory = *\n");
    give_away(&project);
    project.run("import claude").succeeds();
    project.run("sync").succeeds();
    assert!(project.exists(".hostmap/local"));
    assert_eq!(owned_by_root(&project), "");
    project.run("eject --force").succeeds();
    assert!(project.exists(".hostmap-backup"));
    assert_eq!(owned_by_root(&project), "");
}

#[test]
fn a_link_to_nothing_removes_no_output() {
    for (link, target) in [
        (".hostmap/INSTRUCTIONS.md", "../vendor/docs/a.md"),
        (".hostmap/skills/ship/a.md", "../../../vendor/docs/a.md"),
        (".hostmap/skills/ship/docs", "../../../vendor/docs"),
    ] {
        let project = Project::new("claude");
        project.skill("ship").write("vendor/docs/a.md", "Text.\n").link(link, target).run("sync").succeeds();
        project.remove("vendor").run_without_writes("sync").fails().says(link);
        project.remove(link).run("sync").succeeds();
    }
}

#[test]
fn an_unreadable_folder_of_assets_removes_no_copy() {
    let project = Project::new("claude");
    project.skill("ship").write(".hostmap/skills/ship/docs/a.md", "Text.\n").run("sync").succeeds();
    sync_without(&project, ".hostmap/skills/ship/docs").fails();
    assert!(project.exists(".claude/skills/ship/docs/a.md"));
}

#[test]
fn a_sparse_checkout_without_some_specs_stops_sync() {
    let project = Project::synced();
    project.write("docs/a.md", "").commit().git("sparse-checkout set --no-cone /* !/docs/").succeeds();
    project.run("sync").succeeds();
    project.git("sparse-checkout set --no-cone /* !/.hostmap/agents/").succeeds();
    project.run_without_writes("sync").fails().says("git sparse-checkout add");
}
