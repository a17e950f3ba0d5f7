//! The managed block of `.gitignore`.

use pretty_assertions::assert_eq;

use crate::support::{LOCK, Project};

fn with(settings: &str) -> Project {
    let project = Project::basic();
    project.configure("claude, gemini", &format!("gitignore: {{ enabled: true, {settings} }}\n"));
    project.git("init -b main").succeeds();
    project
}

/// The outputs, and the other files outside `.hostmap/`, that git would commit.
fn seen(project: &Project) -> Vec<String> {
    let files = project.git("ls-files --others --exclude-standard").succeeds().stdout;
    files
        .lines()
        .filter(|path| !path.contains("hostmap") && *path != ".gitignore")
        .map(str::to_owned)
        .collect()
}

#[test]
fn field_case_24_a_missing_end_marker_is_reported_and_no_line_is_lost() {
    let project = with("");
    project.run("sync").succeeds();
    project.replace(".gitignore", "# hostmap:end\n", "*.pem\n").rule("more", "", "More.");
    for command in ["sync", "sync --force", "sync --check", "revert"] {
        project.run_without_writes(command).fails().says(".gitignore").says("do not pair up");
    }
}

#[test]
fn field_case_25_git_still_sees_what_people_write_among_the_outputs() {
    let project = with("");
    project.write(".gitignore", "*.pem\r\n").skill("ship").write(".hostmap/skills/ship/a.txt", "a");
    project.rule("odd [name]", "", "Odd.").run("sync").succeeds();
    project
        .write(".claude/notes.md", "Mine.\n")
        .write(".claude/agents/mine.md", "Mine.\n")
        .write("a.pem", "");
    assert_eq!(seen(&project), [".claude/agents/mine.md", ".claude/notes.md"]);
    project.assert_lacks(LOCK, "CLAUDE.md");
    project.assert_settled();
    project.configure("claude, gemini", "").run("sync").succeeds();
    assert_eq!(project.read(".gitignore"), "*.pem\r\n");
    project.assert_holds(LOCK, "CLAUDE.md");
}

#[test]
fn commit_and_allow_keep_outputs_in_git() {
    let project = with("commit: [instructions, 'gemini:agents'], allow: [/.mcp.json]");
    project.rule("style", "", "Short.").server("db", "command: db\n").run("sync").succeeds();
    assert_eq!(
        seen(&project),
        [".claude/rules/style.md", ".gemini/agents/reviewer.md", ".mcp.json", "CLAUDE.md", "GEMINI.md"]
    );
    with("commit: [agnets]").run_without_writes("sync").fails().says("did you mean `agents`?");
    with("commit: ['gemni:agents']").run_without_writes("sync").fails().says("did you mean `gemini`?");
}

#[test]
fn the_block_may_live_in_gits_own_exclusions() {
    let project = with("path: .git/info/exclude");
    project.run("sync").succeeds();
    assert!(seen(&project).is_empty() && !project.exists(".gitignore"));
    with("path: .git/hooks/pre-commit").run_without_writes("sync").fails().says("leads into `.git`");
}

#[test]
fn an_unmanaged_output_is_neither_written_nor_ignored() {
    let project = Project::basic();
    project.configure("claude", "gitignore: { enabled: true }\nsync: { unmanaged: [CLAUDE.md] }\n");
    project.write("CLAUDE.md", "Mine.\n").run("sync").succeeds();
    project.assert_lacks(".gitignore", "/CLAUDE.md");
    assert_eq!(project.read("CLAUDE.md"), "Mine.\n");
}

#[test]
fn a_clone_passes_the_check_of_the_index_without_its_ignored_outputs() {
    let project = with("");
    project.run("sync").succeeds();
    let clone = project.commit().git_clone("");
    clone.run("sync --check --against index --strict").succeeds();
    clone.run("sync").succeeds();
    clone.assert_clean();
}

#[test]
fn agnostic_ais_block_is_replaced_unless_its_files_must_stay() {
    const OLD: &str =
        "*.pem\n# >>> agnostic-ai (managed) >>>\n/.claude/rules/\n# <<< agnostic-ai (managed) <<<\n*.log\n";
    for (more, stays) in [("", false), ("builtins: [handoff]\n", true)] {
        let project = Project::empty();
        project
            .write("agnostic-ai.yaml", format!("targets: [claude]\ngitignore: {{ enabled: true }}\n{more}"));
        project.write(".agnostic-ai/rules/a.md", "A.\n").write(".gitignore", OLD).run("sync").succeeds();
        assert_eq!(project.read(".gitignore").contains("agnostic-ai (managed)"), stays);
        for line in [
            "*.pem\n",
            "*.log\n",
            "/.claude/rules/a.md\n",
            "/agnostic-ai.local.yaml\n",
            "/.agnostic-ai/local/\n",
        ] {
            project.assert_holds(".gitignore", line);
        }
        project.assert_settled();
    }
}

#[test]
fn init_keeps_the_personal_files_out_of_git() {
    let project = Project::empty();
    project.write(".gitignore", "*.pem").run("init").succeeds();
    project
        .write("hostmap.local.yaml", "# PERSONAL\n")
        .write(".hostmap/local/rules/a.md", "PERSONAL\n")
        .write("a.pem", "PERSONAL");
    project.git("init").succeeds();
    assert!(!project.everything_for_git().contains("PERSONAL"));
}
