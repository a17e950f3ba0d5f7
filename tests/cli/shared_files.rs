//! Structured files that hold the user's keys beside our entries.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::Project;

const SETTINGS: &str = ".gemini/settings.json";
const COMMENTED: &str = "// Team settings\n{\n    \"zoom\": 1.50, // not 2\n    /* ours */\n    \"mcpServers\": {\n        \"mine\": {\"command\": \"caf\\u00e9\"}\n    },\n    \"big\": 12345678901234567890123\n}\n";

fn with_server() -> Project {
    let project = Project::new("gemini");
    project.server("db", "command: db-one\nenv: { LEVEL: debug }\n");
    project
}

fn synced() -> Project {
    let project = with_server();
    project.run("sync").succeeds();
    project
}

/// Adds our entry, changes it and takes it out again. Gives the file as it was with the entry in it.
#[track_caller]
fn come_and_go(original: &str) -> String {
    let project = with_server();
    project.write(SETTINGS, original).run("sync").succeeds();
    project.assert_settled();
    let first = project.read(SETTINGS);
    project.replace(".hostmap/mcps/db.yaml", "db-one", "db-two").run("sync").succeeds();
    project.assert_holds(SETTINGS, "db-two");
    assert_eq!(project.read(SETTINGS), first.replace("db-one", "db-two"));
    project.remove(".hostmap/mcps").run("sync").succeeds();
    assert_eq!(project.read(SETTINGS), original);
    first
}

#[test]
fn comments_order_and_spelling_survive() {
    let text = come_and_go(COMMENTED);
    assert!(
        text.starts_with("// Team settings\n{\n    \"zoom\": 1.50, // not 2\n    /* ours */\n"),
        "{text}"
    );
}

#[test]
fn a_byte_order_mark_and_crlf_survive() {
    let text = come_and_go(&format!("\u{feff}{}", COMMENTED.replace('\n', "\r\n")));
    assert!(text.starts_with('\u{feff}'));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
}

#[test]
fn a_map_that_we_added_goes_with_its_last_entry() {
    assert!(come_and_go("{\n\t\"theme\": \"dark\"\n}\n").contains("\n\t\"mcpServers\""));
}

#[test]
fn a_file_left_with_only_the_users_comment_stays() {
    let project = synced();
    project.replace(SETTINGS, "  \"mcpServers\"", "  // Ask Sam first.\n  \"mcpServers\"");
    project.remove(".hostmap/mcps").run("sync").succeeds();
    project.assert_holds(SETTINGS, "// Ask Sam first.");
}

#[test]
fn a_comment_inside_our_entry_survives_its_update() {
    let project = synced();
    project.replace(SETTINGS, "\"command\"", "// Pinned.\n      \"command\"");
    project.replace(".hostmap/mcps/db.yaml", "db-one", "db-two").run("sync").succeeds();
    project.assert_holds(SETTINGS, "// Pinned.");
    project.assert_holds(SETTINGS, "db-two");
}

#[cfg(unix)]
#[test]
fn a_private_file_and_its_backup_stay_private() {
    let project = with_server();
    project.write(SETTINGS, r#"{"mcpServers": {"db": {"command": "mine"}}}"#).set_mode(SETTINGS, 0o600);
    let report = project.run("sync --force --json").succeeds().json();
    assert_eq!(project.mode(SETTINGS), 0o600);
    assert_eq!(project.mode(&format!("{}/{SETTINGS}", report["backups"].as_str().unwrap())), 0o600);
}

#[test]
fn a_file_that_does_not_parse_stops_everything_even_with_force() {
    for text in [
        "{\"theme\": \"dark\"\n",
        "[]\n",
        "{}\n{}\n",
        "<<<<<<< HEAD\n{}\n=======\n{\"theme\": 1}\n>>>>>>> other\n",
    ] {
        let project = with_server();
        project.instructions("Be brief.").write(SETTINGS, text);
        project.run_without_writes("sync").fails().says(SETTINGS);
        project.run_without_writes("sync --force").fails().says(SETTINGS);
    }
}

#[test]
fn a_value_of_another_type_in_our_way_is_not_replaced() {
    let project = with_server();
    project.write(SETTINGS, r#"{"mcpServers": ["mine"]}"#);
    project.run_without_writes("sync").fails().says(SETTINGS).says("mcpServers");
}

#[test]
fn a_repeated_key_never_hides_our_entry() {
    let project = with_server();
    project.write(SETTINGS, "{\"mcpServers\": {}, \"mcpServers\": {\"mine\": {\"command\": \"x\"}}}");
    let run = project.run("sync");
    // Hosts take the last of two equal keys, as serde_json does.
    let is_live = project.json(SETTINGS)["mcpServers"]["db"]["command"] == "db-one";
    run.exits(if is_live { 0 } else { 1 });
}

#[test]
fn an_empty_file_takes_our_entry() {
    let project = with_server();
    project.write(SETTINGS, "").run("sync").succeeds();
    assert_eq!(project.json(SETTINGS)["mcpServers"]["db"]["command"], "db-one");
}

#[test]
fn the_users_keys_inside_our_entry_stay_at_any_depth() {
    let project = synced();
    project.edit_json(SETTINGS, |file| {
        file["mcpServers"]["db"]["trust"] = json!(true);
        file["mcpServers"]["db"]["env"]["MINE"] = json!("1");
    });
    project.assert_settled();
    project.server("db", "command: db-two\n").run("sync").succeeds();
    assert_eq!(
        project.json(SETTINGS)["mcpServers"]["db"],
        json!({"command": "db-two", "env": {"MINE": "1"}, "trust": true})
    );
}

#[test]
fn a_spec_does_not_take_over_a_key_that_the_user_set() {
    let project = synced();
    project.edit_json(SETTINGS, |file| file["mcpServers"]["db"]["env"]["MINE"] = json!("1"));
    project.server("db", "command: db-one\nenv: { LEVEL: debug, MINE: '2' }\n");
    project.run_without_writes("sync").fails().says(SETTINGS);
}

#[test]
fn an_edited_entry_stops_sync_until_it_is_kept_or_forced() {
    let project = synced();
    project.replace(SETTINGS, "db-one", "db-mine").server("web", "command: web\n");
    project.run_without_writes("sync").fails().says(SETTINGS).says("mcpServers.db");
    project.run("sync --keep-edits").succeeds();
    project.assert_holds(SETTINGS, "db-mine");
    project.assert_holds(SETTINGS, "\"web\"");
    let edited = project.edit_json(SETTINGS, |file| file["theme"] = json!("dark")).read(SETTINGS);
    project.run("sync --force").succeeds();
    assert_eq!(project.read(SETTINGS), edited.replace("db-mine", "db-one"));
    assert!(project.has_backup_of(&edited));
}

#[test]
fn a_hand_written_entry_of_the_same_name_stops_sync() {
    let project = with_server();
    project.write(SETTINGS, r#"{"mcpServers": {"db": {"httpUrl": "https://example.com"}}}"#);
    project.run_without_writes("sync").fails().says("mcpServers.db");
    project.run("sync --force").succeeds();
    project.assert_lacks(SETTINGS, "httpUrl");
}

#[test]
fn a_deleted_entry_is_drift_and_comes_back() {
    let project = synced();
    project.write(SETTINGS, "{\"theme\": \"dark\"}\n").run("sync --check").fails();
    project.run("sync").succeeds();
    assert_eq!(project.json(SETTINGS)["mcpServers"]["db"]["command"], "db-one");
    assert_eq!(project.json(SETTINGS)["theme"], "dark");
}
