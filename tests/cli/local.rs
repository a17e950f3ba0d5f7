//! The personal layer and config, which never reach a committed file.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::{LOCK, Project};

const SERVER: &str = "command: my-PERSONAL-server\n";
const AGENT: &str = "---\ndescription: Mine\n---\nPERSONAL agent.\n";

fn committed() -> Project {
    let project = Project::basic();
    project.server("docs", "url: https://docs.test/mcp\n").run("sync").succeeds();
    project.commit();
    project
}

fn ignoring_outputs() -> Project {
    let project = Project::basic();
    project.configure("claude, gemini", "gitignore: { enabled: true }\n").git("init -b main").succeeds();
    project
}

#[test]
fn local_specs_go_to_the_hosts_local_files_and_to_files_that_git_does_not_see() {
    let project = committed();
    project
        .write(".hostmap/local/INSTRUCTIONS.md", "PERSONAL text.\n")
        .write(".hostmap/local/agents/mine.md", AGENT)
        .write(".hostmap/local/scripts/mine.sh", "echo PERSONAL\n")
        .write(
            ".hostmap/local/hooks/mine.yaml",
            "on: stop\ncommand: sh .hostmap/local/scripts/mine.sh\ntarget: claude\n",
        )
        .write("CLAUDE.local.md", "By hand.\n");
    let run = project.run("sync --json").succeeds();
    project.assert_holds("CLAUDE.local.md", "PERSONAL text.");
    project.assert_holds("CLAUDE.local.md", "By hand.");
    project.assert_lacks("CLAUDE.local.md", "Be brief.");
    project.assert_holds(".claude/settings.local.json", "sh .claude/hooks/mine.sh");
    project.assert_holds(".claude/hooks/mine.sh", "PERSONAL");
    project.assert_holds(".gemini/agents/mine.md", "PERSONAL");
    let [skipped] = &run.findings("personal")[..] else { panic!("{run}") };
    assert_eq!(
        (&skipped["host"], &skipped["kind"], &skipped["level"]),
        (&json!("gemini"), &json!("instructions"), &json!("warning"))
    );
    project.assert_clean();
    project.assert_settled();
    project.run("sync --check --against index").succeeds();

    project.remove(".hostmap/local").run("sync").succeeds();
    assert_eq!(project.read("CLAUDE.local.md"), "By hand.\n");
    assert!(!project.exists(".gemini/agents/mine.md") && !project.exists(".claude/settings.local.json"));
    project.assert_lacks(".git/info/exclude", "mine");
}

#[test]
fn a_local_server_is_skipped_where_the_file_is_committed() {
    let project = committed();
    project
        .write(".hostmap/local/mcps/mine.yaml", SERVER)
        .run("sync")
        .succeeds()
        .says("git would commit `.mcp.json`");
    project.assert_clean();
    project.run("sync --strict").fails();
}

#[test]
fn a_local_server_gives_way_when_the_team_needs_its_file() {
    let project = Project::synced();
    project.commit().write(".hostmap/local/mcps/mine.yaml", SERVER).run("sync").succeeds();
    project.assert_holds(".mcp.json", "PERSONAL");
    project.assert_clean();
    project.server("docs", "url: https://docs.test/mcp\n").run("sync").succeeds();
    let shared = project.everything_for_git();
    assert!(shared.contains(".mcp.json\n{") && !shared.contains("PERSONAL"), "{shared}");
}

#[test]
fn outside_a_repository_the_teams_files_and_the_lock_stay_as_they_are() {
    let project = Project::synced();
    let before = [project.read("GEMINI.md"), project.read(LOCK)];
    project.write(".hostmap/local/rules/mine.md", "PERSONAL rule.\n").run("sync").succeeds();
    project.assert_holds(".claude/rules/mine.md", "PERSONAL");
    assert_eq!(before, [project.read("GEMINI.md"), project.read(LOCK)]);
    project.assert_settled();
}

#[test]
fn a_local_spec_merges_into_the_shared_one_of_its_name() {
    let project = ignoring_outputs();
    project
        .agent("reviewer", "model: haiku\ncolor: red\ntools: Read\n", "Review it.")
        .write(
            ".hostmap/local/agents/reviewer.md",
            "---\nmodel: { gemini: flash }\ncolor: null\n---\nFirst.\n::parent\nLast.\n",
        )
        .skill("ship")
        .write(".hostmap/skills/ship/notes.txt", "notes")
        .write(".hostmap/local/skills/ship/SKILL.md", "---\ndescription: PERSONAL\n---\n")
        .server("db", "command: db\nenv: { A: one, B: two }\n")
        .write(".hostmap/local/mcps/db.yaml", "env: { B: PERSONAL }\n");
    project.run("sync").succeeds();
    project.assert_holds(".claude/agents/reviewer.md", "tools: Read\nmodel: haiku\n---");
    project.assert_holds(".gemini/agents/reviewer.md", "model: flash");
    project.assert_holds(".gemini/agents/reviewer.md", "First.\nReview it.\nLast.\n");
    project.assert_holds(".claude/skills/ship/SKILL.md", "PERSONAL");
    project.assert_holds(".claude/skills/ship/SKILL.md", "Follow the steps.");
    assert_eq!(project.read(".claude/skills/ship/notes.txt"), "notes");
    assert_eq!(
        project.json(".mcp.json")["mcpServers"]["db"],
        json!({ "command": "db", "env": { "A": "one", "B": "PERSONAL" } })
    );
    assert!(!project.everything_for_git().contains("PERSONAL"));
    let listed = project.run("list --json").succeeds().json();
    assert_eq!(listed["entries"][1]["layer"], "local");
}

#[test]
fn a_change_to_a_committed_spec_is_skipped_and_the_shared_one_stays() {
    let project = committed();
    project.write(".hostmap/local/agents/reviewer.md", AGENT);
    assert_eq!(project.run("sync --json").succeeds().findings("personal").len(), 2);
    project.assert_holds(".claude/agents/reviewer.md", "Review it.");
    project.assert_clean();
}

#[test]
fn a_file_that_git_tracks_is_committed_even_if_it_is_ignored() {
    let project = committed();
    project.write(".gitignore", "GEMINI.md\n").commit();
    project.write(".hostmap/local/INSTRUCTIONS.md", "PERSONAL text.\n").run("sync").succeeds();
    project.assert_lacks("GEMINI.md", "PERSONAL");
}

#[test]
fn a_path_that_gitignore_insists_on_is_not_used() {
    let project = committed();
    project.write(".gitignore", "!.claude/agents/*\n").write(".hostmap/local/agents/mine.md", AGENT);
    project.run("sync").succeeds().says("git would commit `.claude/agents/mine.md`");
    assert!(!project.everything_for_git().contains("PERSONAL"));
}

#[test]
fn the_local_config_adds_a_host_and_cannot_change_a_committed_file() {
    let project = committed();
    project.configure("claude, gemini", "models: { fast: { claude: haiku } }\n").agent(
        "reviewer",
        "model: fast\n",
        "Review it.",
    );
    project.run("sync").succeeds();
    project
        .commit()
        .write("hostmap.local.yaml", "targets: [claude, qwen]\nmodels: { fast: { claude: opus } }\n");
    project.run("sync").succeeds().says("your local config would change a file that git commits");
    project.assert_holds(".qwen/agents/reviewer.md", "Review it.");
    project.assert_holds(".claude/agents/reviewer.md", "haiku");
    project.assert_clean();
    project.run("sync --check --only qwen").succeeds();
    project.remove("hostmap.local.yaml").run("sync").succeeds();
    assert!(!project.exists(".qwen") && project.exists("GEMINI.md"));
}

#[test]
fn with_ignored_outputs_the_local_config_may_drop_a_host() {
    let project = ignoring_outputs();
    project.write("hostmap.local.yaml", "targets: [claude]\n").run("sync").succeeds();
    assert!(project.exists("CLAUDE.md") && !project.exists("GEMINI.md"));
    project.assert_holds(".gitignore", "/GEMINI.md");
}

#[test]
fn a_fault_in_the_local_config_names_that_file() {
    let project = Project::basic();
    project.write("hostmap.local.yaml", "version: 1\ntargets: [gemni]\n");
    project.run_without_writes("sync").fails().says("hostmap.local.yaml:2");
}

#[test]
fn import_takes_nothing_personal_into_the_shared_specs() {
    let project = ignoring_outputs();
    project
        .write(".hostmap/local/INSTRUCTIONS.md", "PERSONAL text.\n")
        .write(".hostmap/local/mcps/mine.yaml", SERVER);
    project.write(".hostmap/local/agents/mine.md", AGENT).run("sync").succeeds();
    project.append("GEMINI.md", "An edit.\n").run("import all").succeeds().says("not imported: GEMINI.md");
    assert!(!project.everything_for_git().contains("PERSONAL"));
}

#[test]
fn worktrees_keep_each_others_exclusions_and_the_users() {
    let project = committed();
    project
        .write(".git/info/exclude", "*.mine")
        .write(".hostmap/local/agents/mine.md", AGENT)
        .run("sync")
        .succeeds();
    project.git("worktree add ../outside/other").succeeds();
    project.run("-C ../outside/other new rule own --local").succeeds();
    project.run("-C ../outside/other sync").succeeds();
    project.assert_clean();
    assert_eq!(project.git("-C ../outside/other status --porcelain").stdout, "");
    project.assert_holds(".git/info/exclude", "*.mine\n");
}
