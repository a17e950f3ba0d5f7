//! Our marked block in a text file that is otherwise the user's.

use pretty_assertions::assert_eq;

use crate::support::Project;

const FILES: [&str; 2] = ["web/GEMINI.md", ".geminiignore"];

/// Specs that put `word` in both files.
fn write_specs(project: &Project, word: &str) {
    project
        .rule("web", "scope: web\n", word)
        .write(".hostmap/ignore/keys.md", format!("```gitignore\n{word}\n```\n"));
}

fn with_specs() -> Project {
    let project = Project::new("gemini");
    write_specs(&project, "alpha");
    project
}

fn remove_specs(project: &Project) {
    project.remove(".hostmap/rules").remove(".hostmap/ignore").run("sync").succeeds();
}

#[test]
fn the_users_text_is_the_same_once_our_block_has_come_and_gone() {
    for original in ["mine\n", "\u{feff}mine\r\nmore\r\n"] {
        let project = with_specs();
        project.write(FILES[0], original).write(FILES[1], original).run("sync").succeeds();
        for file in FILES {
            project.assert_holds(file, original);
            project.assert_holds(file, if original.contains('\r') { "alpha\r\n" } else { "alpha\n" });
        }
        project.assert_settled();
        remove_specs(&project);
        assert_eq!(FILES.map(|file| project.read(file)), [original; 2]);
    }
}

#[test]
fn a_last_line_without_an_end_stays_a_line() {
    let project = with_specs();
    project.write(FILES[1], "*.log").run("sync").succeeds();
    assert_eq!(project.read(FILES[1]).lines().next(), Some("*.log"));
}

#[test]
fn text_on_either_side_of_the_block_stays_where_it_is() {
    for file in FILES {
        let project = with_specs();
        project.run("sync").succeeds();
        let text = format!("above\n\n{}\nbelow\n", project.read(file));
        project.write(file, &text).assert_settled();
        write_specs(&project, "beta");
        project.run("sync").succeeds();
        assert_eq!(project.read(file), text.replace("alpha", "beta"));
    }
}

#[test]
fn each_section_names_its_source_and_a_file_of_only_ours_goes() {
    let project = with_specs();
    project.run("sync").succeeds();
    project.assert_holds(FILES[0], ".hostmap/rules/web.md");
    project.assert_holds(FILES[1], ".hostmap/ignore/keys.md");
    remove_specs(&project);
    assert!(project.outputs().is_empty());
}

#[test]
fn an_edit_inside_the_block_stops_sync_and_force_spares_the_rest() {
    for file in FILES {
        let project = with_specs();
        project.write(file, "mine\n").run("sync").succeeds();
        let original = project.read(file);
        let edited = project.replace(file, "alpha", "edited").read(file);
        project.run_without_writes("sync").fails().says(file);
        project.run("sync --force").succeeds();
        assert_eq!(project.read(file), original);
        assert!(project.has_backup_of(&edited));
    }
}

#[test]
fn a_lost_end_marker_is_reported_and_costs_no_line() {
    for file in FILES {
        let project = with_specs();
        project.run("sync").succeeds();
        project.replace(file, "hostmap:end", "").append(file, "*.pem\n");
        project.run_without_writes("sync").fails().says(file);
        project.run("sync --force");
        project.assert_holds(file, "*.pem");
    }
}

#[test]
fn a_spec_that_quotes_our_markers_does_not_break_the_block() {
    let project = Project::new("gemini");
    project.rule(
        "web",
        "scope: web\n",
        "Leave these:\n\n```\n<!-- hostmap:start -->\n<!-- hostmap:end -->\n```",
    );
    project.write(FILES[0], "mine\n").run("sync").succeeds();
    project.assert_settled();
    project.remove(".hostmap/rules").run("sync").succeeds();
    assert_eq!(project.read(FILES[0]), "mine\n");
}
