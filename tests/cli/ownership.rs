//! Whole files: which are ours, and what happens to those that are not.

use pretty_assertions::assert_eq;

use crate::support::{LOCK, Project, Run, STATE};

const AGENT: &str = ".claude/agents/reviewer.md";

#[test]
fn a_file_equal_to_the_plan_is_adopted_without_a_write() {
    let project = Project::synced();
    project.remove(STATE).remove(LOCK);
    let time = project.age(AGENT);
    project.run("sync").succeeds();
    assert_eq!(project.modified(AGENT), time);
    project.agent("reviewer", "", "Changed.").run("sync").succeeds();
    project.assert_holds(AGENT, "Changed.");
}

#[test]
fn an_idle_sync_touches_no_file() {
    let project = Project::empty();
    project.run("init --demo").succeeds();
    let paths = project.outputs().into_keys().chain([LOCK.to_owned()]);
    let times: Vec<_> = paths.map(|path| (project.age(&path), path)).collect();
    project.run("sync").succeeds();
    for (time, path) in times {
        assert_eq!(project.modified(&path), time, "{path}");
    }
}

#[test]
fn an_edited_output_stops_sync_before_any_write() {
    let project = Project::synced();
    project.append(AGENT, "Mine.\n").instructions("New.");
    project.run_without_writes("sync").fails().says(AGENT).says("--keep-edits").says("--force");
}

#[test]
fn hand_written_files_stop_the_first_sync_and_are_all_named() {
    let project = Project::basic();
    project.write("CLAUDE.md", "Mine.\n").write("GEMINI.md", "Mine.\n").write(AGENT, "Mine.\n");
    project
        .run_without_writes("sync")
        .fails()
        .says("CLAUDE.md")
        .says("GEMINI.md")
        .says(AGENT)
        .says("--force");
}

#[test]
fn a_changed_value_or_a_new_comment_in_frontmatter_is_an_edit() {
    for new in ["description: Mine", "# Ask Sam before changing this.\ndescription: The reviewer"] {
        let project = Project::synced();
        project.replace(AGENT, "description: The reviewer", new).agent("reviewer", "", "Changed.");
        project.run_without_writes("sync").fails().says(AGENT);
    }
}

#[test]
fn an_edited_output_is_not_removed_with_its_spec() {
    let project = Project::synced();
    project.append(AGENT, "Mine.\n").remove(".hostmap/agents");
    let edited = project.read(AGENT);
    project.run_without_writes("sync").fails().says(AGENT);
    project.run("sync --force").succeeds();
    assert!(!project.exists(AGENT) && project.has_backup_of(&edited));
}

#[test]
fn line_ends_and_trailing_spaces_are_neither_drift_nor_an_edit() {
    for end in ["\r\n", " \n"] {
        let project = Project::empty();
        project.run("init --demo").succeeds();
        for path in project
            .outputs()
            .keys()
            .filter(|path| end == "\r\n" || !path.ends_with("outline.md") && !path.ends_with(".sh"))
        {
            project.replace(path, "\n", end);
        }
        project.assert_settled();
        project
            .instructions("New.")
            .remove(".hostmap/skills")
            .remove(".hostmap/hooks")
            .remove(".hostmap/ignore");
        project.run("sync").succeeds();
        project.assert_holds("GEMINI.md", "New.");
    }
}

#[test]
fn a_formatters_layout_is_neither_drift_nor_an_edit() {
    let project = Project::basic();
    project.server("db", "command: db\nargs: [a, b]\n");
    project.write(".hostmap/commands/go.md", "---\ndescription: Go\n---\n\nRun it.\n").run("sync").succeeds();
    project.replace(AGENT, "description: The reviewer", "description:   'The reviewer'");
    project.replace(".gemini/commands/go.toml", "description = \"Go\"", "description='Go'");
    project.write(".mcp.json", project.json(".mcp.json").to_string());
    project.assert_settled();
    project
        .remove(".hostmap/agents")
        .remove(".hostmap/commands")
        .remove(".hostmap/mcps")
        .run("sync")
        .succeeds();
    assert_eq!(Vec::from_iter(project.outputs().into_keys()), ["CLAUDE.md", "GEMINI.md"]);
}

#[test]
fn a_change_of_indentation_in_a_spec_reaches_the_output() {
    let project = Project::synced();
    project.instructions("- a\n- b").run("sync").succeeds();
    project.instructions("- a\n  - b").run("sync").succeeds();
    project.assert_holds("CLAUDE.md", "- a\n  - b");
}

#[test]
fn field_case_33_a_backup_outlives_later_syncs() {
    let project = Project::basic();
    project.write("GEMINI.md", "Hand-written.\n").run("sync --force").succeeds().says(STATE);
    project.instructions("New.").run("sync").succeeds();
    project.assert_holds("GEMINI.md", "New.");
    project.write("GEMINI.md", "Second thoughts.\n").run("sync --force").succeeds();
    assert!(project.has_backup_of("Hand-written.\n") && project.has_backup_of("Second thoughts.\n"));
}

#[test]
fn keep_edits_writes_the_rest_and_never_adopts_the_edit() {
    let project = Project::synced();
    project.append("CLAUDE.md", "Mine.\n").instructions("New.");
    let edited = project.read("CLAUDE.md");
    project.run("sync --keep-edits").succeeds().says("CLAUDE.md");
    assert_eq!(project.read("CLAUDE.md"), edited);
    project.assert_holds("GEMINI.md", "New.");
    project.run_without_writes("sync").fails().says("CLAUDE.md");
    project.replace("CLAUDE.md", "Mine.\n", "").run("sync").succeeds();
    project.assert_holds("CLAUDE.md", "New.");
}

#[test]
fn a_removed_target_loses_our_files_and_keeps_the_users() {
    let project = Project::basic();
    project.skill("ship").server("db", "command: db\n").run("sync").succeeds();
    project.write(".claude/agents/mine.md", "Mine.\n").write(".claude/skills/ship/notes.md", "Mine.\n");
    project.configure("antigravity", "").run("sync").succeeds();
    let left = Vec::from_iter(project.outputs().into_keys().filter(|path| !path.starts_with(".agents/")));
    assert_eq!(left, [".claude/agents/mine.md", ".claude/skills/ship/notes.md"]);
    assert!(!project.exists(".gemini"));
    project.assert_lacks(LOCK, "claude");
}

#[test]
fn a_users_copy_of_an_output_is_theirs() {
    let project = Project::synced();
    project.write(".claude/agents/mine.md", project.read(AGENT).replace("reviewer", "mine"));
    project.assert_settled();
}

#[test]
fn a_moved_output_leaves_nothing_behind() {
    let project = Project::synced();
    project
        .configure("claude, gemini", "outputs:\n  claude: { agents-dir: team/agents }\n")
        .run("sync")
        .succeeds();
    assert!(project.exists("team/agents/reviewer.md") && !project.exists(".claude"));
}

#[test]
fn an_unmanaged_path_is_left_alone() {
    let project = Project::synced();
    project.configure("claude, gemini", "sync:\n  unmanaged: [CLAUDE.md]\n").write("CLAUDE.md", "Mine.\n");
    project.run("sync --force").succeeds();
    assert_eq!(project.read("CLAUDE.md"), "Mine.\n");
}

#[test]
fn a_folder_in_the_place_of_an_output_is_never_replaced() {
    let project = Project::basic();
    project.write("GEMINI.md/notes.txt", "Mine.\n");
    project.run_without_writes("sync --force").fails().says("GEMINI.md");
}

#[test]
fn a_file_in_the_place_of_a_folder_stops_sync_before_any_write() {
    let project = Project::basic();
    project.write(".gemini", "Mine.\n").run_without_writes("sync").fails().says(".gemini");
}

#[test]
fn the_local_layer_changes_no_committed_output() {
    let project = Project::synced();
    project.write(".gitignore", ".hostmap/local/\nCLAUDE.local.md\n").commit();
    project.write(".hostmap/local/rules/mine.md", "Call me Sam.\n").run("sync").succeeds().says("local");
    assert_eq!(project.git("status --porcelain").succeeds().stdout, "");
}

#[test]
fn several_syncs_at_once_give_the_result_of_one() {
    let [project, alone] = [Project::basic(), Project::basic()];
    for round in ["first", "second"] {
        for each in [&project, &alone] {
            for number in 0..20 {
                each.agent(&format!("agent-{number}"), "", round);
            }
            each.write(".hostmap/hooks/done.yaml", format!("on: stop\ncommand: echo {round}\n"));
        }
        let children: Vec<_> = (0..6).map(|_| project.command("sync").spawn().unwrap()).collect();
        let runs: Vec<Run> =
            children.into_iter().map(|child| child.wait_with_output().unwrap().into()).collect();
        for run in runs {
            run.succeeds();
        }
        alone.run("sync").succeeds();
        assert_eq!(project.outputs(), alone.outputs());
        assert_eq!(project.read(LOCK), alone.read(LOCK));
    }
}

#[test]
fn no_edit_is_missed_whatever_its_place_and_size_and_the_time_of_the_file() {
    let project = Project::synced();
    let (time, written) = (project.age(AGENT), project.bytes(AGENT));
    let changed_at = |at: usize| [&written[..at], b"?", &written[at + 1..]].concat();
    let last = written.len() - 1;
    let edits = [0, 12, last - 1, last].map(changed_at);
    for edit in
        edits.into_iter().chain([[&written[..], b"?"].concat(), written[..last - 1].to_vec(), Vec::new()])
    {
        project.write(AGENT, &edit);
        std::fs::File::options().append(true).open(project.path(AGENT)).unwrap().set_modified(time).unwrap();
        project.run("sync --check").fails().says(AGENT);
    }
    project.write(AGENT, written).run("sync --check").succeeds();
}
