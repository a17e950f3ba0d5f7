//! Symbolic links: followed inside the project, never out of it.

use std::fs;

use pretty_assertions::assert_eq;

use crate::support::{LOCK, Project, STATE};

#[track_caller]
fn assert_stops_at(project: &Project, link: &str) {
    let before = (project.surroundings(), project.outputs());
    for line in ["sync", "sync --force"] {
        project.run(line).fails().says(link);
        assert_eq!(before, (project.surroundings(), project.outputs()));
    }
}

#[test]
fn field_case_20_an_output_that_links_outside_stops_sync() {
    let link = ".claude/agents/reviewer.md";
    let project = Project::basic();
    project.link(link, project.outside("tester.md"));
    assert_stops_at(&project, link);
    fs::write(project.outside("tester.md"), "Outside.\n").unwrap();
    assert_stops_at(&project, link);
}

#[test]
fn a_folder_that_links_outside_stops_sync() {
    for link in [".claude", ".claude/agents", STATE] {
        let project = Project::basic();
        assert_stops_at(project.link(link, project.outside("")), link);
    }
}

#[test]
fn a_lock_that_links_outside_stops_sync() {
    let project = Project::basic();
    assert_stops_at(project.link(LOCK, project.outside("lock")), LOCK);
}

#[test]
fn a_link_into_git_stops_sync() {
    let project = Project::basic();
    assert_stops_at(project.commit().link("CLAUDE.md", ".git/config"), "CLAUDE.md");
}

#[test]
fn a_loop_of_links_stops_sync() {
    let project = Project::basic();
    assert_stops_at(project.link("CLAUDE.md", "other.md").link("other.md", "CLAUDE.md"), "CLAUDE.md");
}

#[test]
fn a_removal_does_not_follow_a_link_outside() {
    let project = Project::synced();
    fs::rename(project.path(".claude/agents"), project.outside("agents")).unwrap();
    project.link(".claude/agents", project.outside("agents")).remove(".hostmap/agents").run("sync --force");
    assert!(project.outside("agents/reviewer.md").exists());
}

#[test]
fn field_case_21_an_asset_that_links_outside_is_named_and_not_copied() {
    let project = Project::basic();
    fs::write(project.outside("private.txt"), "Private words.\n").unwrap();
    project.skill("ship").link(".hostmap/skills/ship/data.txt", project.outside("private.txt"));
    project.run("sync --diff").says("data.txt").never_says("Private words");
    assert!(project.snapshot().values().all(|content| !content.contains("Private words")));
}

#[test]
fn a_spec_that_links_outside_is_named_and_not_read() {
    for link in [".hostmap/rules/private.md", ".hostmap/INSTRUCTIONS.md"] {
        let project = Project::new("claude");
        fs::write(project.outside("private.md"), "Private words.\n").unwrap();
        project
            .link(link, project.outside("private.md"))
            .run("sync --diff")
            .says(link)
            .never_says("Private words");
        assert!(project.outputs().is_empty());
    }
}

#[test]
fn field_case_22_a_skill_that_links_inside_is_loaded() {
    let project = Project::new("claude");
    project
        .write("common/deploy/SKILL.md", "---\ndescription: Deploys\n---\n\nShip it.\n")
        .write("common/deploy/a.txt", "A\n");
    project.link(".hostmap/skills/deploy", "../../common/deploy").run("sync").succeeds();
    project.assert_holds(".claude/skills/deploy/SKILL.md", "Ship it.");
    assert_eq!(project.read(".claude/skills/deploy/a.txt"), "A\n");
}

#[test]
fn a_broken_or_circular_link_among_specs_is_named() {
    Project::basic().link(".hostmap/rules/gone.md", "absent.md").run("sync").says("gone.md");
    Project::basic().skill("ship").link(".hostmap/skills/ship/again", ".").run("sync").says("again");
}

#[test]
fn an_entry_point_that_links_inside_is_written_through_and_kept() {
    let project = Project::basic();
    project.link("CLAUDE.md", "AGENTS.md");
    for body in ["One.", "Two."] {
        project.instructions(body).run("sync").succeeds();
        project.assert_holds("AGENTS.md", body);
        assert!(project.path("CLAUDE.md").is_symlink());
        project.assert_settled();
    }
}

#[test]
fn two_hosts_can_share_a_file_and_a_folder_through_links() {
    let project = Project::basic();
    project.skill("ship").link("CLAUDE.md", "GEMINI.md").link(".claude/skills", "../.gemini/skills");
    project.run("sync").succeeds();
    project.assert_settled();
    assert_eq!(project.read("CLAUDE.md").matches("Be brief.").count(), 1);
    project.configure("gemini", "").run("sync").succeeds();
    assert!(project.exists("GEMINI.md") && project.exists(".gemini/skills/ship/SKILL.md"));
}

#[test]
fn an_output_that_links_to_a_spec_never_overwrites_it() {
    let project = Project::basic();
    project
        .skill("ship")
        .link("CLAUDE.md", ".hostmap/INSTRUCTIONS.md")
        .link(".claude/skills", "../.hostmap/skills");
    let skill = project.read(".hostmap/skills/ship/SKILL.md");
    project.run("sync --force");
    assert_eq!(project.read(".hostmap/INSTRUCTIONS.md"), "Be brief.\n");
    assert_eq!(project.read(".hostmap/skills/ship/SKILL.md"), skill);
}

#[test]
fn a_project_can_be_reached_through_a_link() {
    let project = Project::basic();
    project.link("../alias", "project").run("-C ../alias sync").succeeds();
    assert_eq!(project.outputs(), Project::synced().outputs());
}
