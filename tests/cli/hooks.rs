//! Items in a shared list. A hook that the user changed must never run twice.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{LOCK, Project, STATE};

const SETTINGS: &str = ".claude/settings.json";
const SPEC: &str = ".hostmap/hooks/lint.yaml";

fn with_hook() -> Project {
    let project = Project::new("claude");
    project.write(SPEC, "on: before-tool\nmatch: shell\ncommand: make lint\ntimeout: 5\n");
    project
}

fn synced() -> Project {
    let project = with_hook();
    project.run("sync").succeeds();
    project
}

fn handler(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

fn edit_groups(project: &Project, edit: impl FnOnce(&mut Vec<Value>)) {
    project.edit_json(SETTINGS, |file| edit(file["hooks"]["PreToolUse"].as_array_mut().unwrap()));
}

/// Every command that would run, in order.
fn commands(project: &Project) -> Vec<String> {
    let file = project.json(SETTINGS);
    let groups = file["hooks"].as_object().unwrap().values().flat_map(|groups| groups.as_array().unwrap());
    let handlers = groups.flat_map(|group| group["hooks"].as_array().unwrap());
    handlers.map(|handler| handler["command"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_users_handler_in_our_group_outlives_ours() {
    let project = synced();
    edit_groups(&project, |groups| groups[0]["hooks"].as_array_mut().unwrap().push(handler("mine")));
    project.assert_settled();
    project.replace(SPEC, "make lint", "make check").run("sync").succeeds();
    assert_eq!(commands(&project), ["make check", "mine"]);
    project.remove(SPEC).run("sync").succeeds();
    assert_eq!(
        project.json(SETTINGS),
        json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler("mine")]}]}})
    );
}

#[test]
fn a_new_matcher_does_not_move_the_users_handler() {
    let project = synced();
    edit_groups(&project, |groups| groups[0]["hooks"].as_array_mut().unwrap().push(handler("mine")));
    project.replace(SPEC, "shell", "read").run("sync").succeeds();
    let file = project.json(SETTINGS);
    assert!(
        file["hooks"]["PreToolUse"]
            .as_array()
            .unwrap()
            .contains(&json!({"matcher": "Bash", "hooks": [handler("mine")]}))
    );
    assert_eq!(commands(&project).len(), 2);
}

#[test]
fn ours_is_found_wherever_it_stands_in_the_list() {
    let project = synced();
    edit_groups(&project, |groups| groups.insert(0, json!({"matcher": "Read", "hooks": [handler("mine")]})));
    project.assert_settled();
    project.replace(SPEC, "make lint", "make check").run("sync").succeeds();
    assert_eq!(commands(&project), ["mine", "make check"]);
}

#[test]
fn an_edited_or_reworded_hook_stops_sync_and_never_runs_twice() {
    for (old, new) in [
        ("\"timeout\": 5", "\"timeout\": 50"),
        ("make lint", "make -s lint"),
        ("make lint", "./check"),
        ("\"Bash\"", "\"Bash|Read\""),
    ] {
        let project = synced();
        let original = project.json(SETTINGS);
        let edited = project.replace(SETTINGS, old, new).read(SETTINGS);
        project.run_without_writes("sync").fails().says(SETTINGS);
        for _ in 0..2 {
            project.run("sync --keep-edits").succeeds();
            assert_eq!(project.read(SETTINGS), edited);
        }
        project.run("sync --force").succeeds();
        assert_eq!(project.json(SETTINGS), original, "{new}");
        assert!(project.has_backup_of(&edited));
    }
}

#[test]
fn a_reworded_hook_is_an_edit_in_a_fresh_clone_too() {
    let project = synced();
    project.replace(SETTINGS, "make lint", "make -s lint").remove(STATE);
    project.run_without_writes("sync").fails().says(SETTINGS);
}

#[test]
fn a_reworded_hook_does_not_run_beside_a_changed_spec() {
    let project = synced();
    project.replace(SETTINGS, "make lint", "make -s lint").replace(SPEC, "make lint", "make check");
    project.run_without_writes("sync").fails().says(SETTINGS);
}

#[test]
fn force_never_takes_an_old_neighbour_for_our_deleted_hook() {
    let project = with_hook();
    let theirs =
        json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler("mine")]}]}}).to_string();
    project.write(SETTINGS, &theirs).run("sync").succeeds();
    project.write(SETTINGS, &theirs).run("sync --force").succeeds();
    assert_eq!(commands(&project), ["mine", "make lint"]);
}

#[test]
fn an_equal_hook_is_adopted() {
    let project = synced();
    project.remove(STATE).remove(LOCK).run("sync").succeeds();
    project.replace(SPEC, "make lint", "make check").run("sync").succeeds();
    assert_eq!(commands(&project), ["make check"]);
}

#[test]
fn a_hand_written_hook_with_our_command_is_not_doubled() {
    let project = with_hook();
    project.write(
        SETTINGS,
        json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler("make lint")]}]}}).to_string(),
    );
    project.run("sync");
    assert_eq!(commands(&project), ["make lint"]);
}

#[test]
fn a_hook_follows_its_spec_to_another_event() {
    let project = synced();
    project.replace(SPEC, "before-tool", "after-tool").run("sync").succeeds();
    assert_eq!(Vec::from_iter(project.json(SETTINGS)["hooks"].as_object().unwrap().keys()), ["PostToolUse"]);
}
