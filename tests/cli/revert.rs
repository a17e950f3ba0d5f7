//! `revert`

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::Project;

#[test]
fn field_case_32_a_hand_written_file_and_its_folder_stay() {
    let project = Project::new("cursor");
    project.rule("style", "", "Short.").server("db", "command: db\n").run("sync").succeeds();
    project
        .write(".cursor/rules/mine.mdc", "Mine.\n")
        .edit_json(".cursor/mcp.json", |file| file["theme"] = json!("dark"));
    project.run_without_writes("revert --dry-run").succeeds().says("delete .cursor/rules/style.mdc");
    project.run("revert").succeeds();
    assert_eq!(Vec::from_iter(project.outputs().into_keys()), [".cursor/mcp.json", ".cursor/rules/mine.mdc"]);
    assert_eq!(project.json(".cursor/mcp.json"), json!({ "theme": "dark" }));
    project.run("revert").succeeds().says("nothing");
    project.run("sync").succeeds();
    project.assert_settled();
}

#[test]
fn what_force_replaced_comes_back_and_later_keys_stay() {
    let project = Project::basic();
    project
        .server("db", "command: db\n")
        .write("GEMINI.md", "By hand.\n")
        .write(".mcp.json", r#"{"mcpServers": {"db": {"command": "mine"}}}"#);
    project.run("sync --force").succeeds();
    project
        .append("GEMINI.md", "An edit.\n")
        .instructions("New.")
        .server("web", "command: web\n")
        .run("sync --force")
        .succeeds();
    project.edit_json(".mcp.json", |file| file["mcpServers"]["later"] = json!({ "command": "later" }));
    project.write(".hostmap/mcps/broken.yaml", "type: [").run("revert").succeeds();
    assert_eq!(project.read("GEMINI.md"), "By hand.\n");
    assert_eq!(
        project.json(".mcp.json"),
        json!({ "mcpServers": { "db": { "command": "mine" }, "later": { "command": "later" } } })
    );
    assert_eq!(project.outputs().len(), 2);
    project.remove("GEMINI.md").run("revert").succeeds();
    assert!(!project.exists("GEMINI.md"));
}

#[test]
fn an_import_is_undone_to_the_byte_before_or_after_its_sync() {
    for syncs in [0, 1, 2] {
        let project = Project::empty();
        project
            .write("CLAUDE.md", "By hand.\r\n")
            .write(".claude/rules/deep/style.md", "Short.\n")
            .write(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships\n---\nShip.\n")
            .write(".claude/skills/ship/notes.txt", "notes")
            .write(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#)
            .write(".claude/settings.json", r#"{"permissions": {"allow": ["Read"]}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}"#);
        let before = project.outputs();
        project.run("import claude").succeeds();
        project.configure("claude, gemini", "");
        (0..syncs).for_each(|_| drop(project.run("sync").succeeds()));
        project.run("revert").succeeds();
        assert_eq!(before, project.outputs(), "after {syncs} syncs");
    }
}

#[test]
fn an_edited_output_stays_unless_it_is_forced() {
    let project = Project::synced();
    let edited = project.append("CLAUDE.md", "Mine.\n").read("CLAUDE.md");
    project.run("revert").succeeds().says("kept `CLAUDE.md`");
    assert_eq!(Vec::from_iter(project.outputs().into_keys()), ["CLAUDE.md"]);
    project.run("revert --force").succeeds();
    assert!(project.outputs().is_empty() && project.has_backup_of(&edited));
}

#[test]
fn a_clone_reverts_by_the_lock_alone() {
    let clone = Project::synced().commit().git_clone("");
    clone.run("revert").succeeds();
    assert!(clone.outputs().is_empty());
}
