//! Git as teams have it: converted line ends, no links, submodules, and each person's own ignore rules.

use pretty_assertions::assert_eq;

use crate::support::{HOME, Project, Run};

const ASSET: &str = ".hostmap/skills/ship/notes.txt";
const SCRIPT: &str = ".hostmap/skills/ship/go.sh";

#[test]
fn a_checkout_with_crlf_writes_the_lock_that_the_others_would() {
    let origin = Project::new("claude");
    origin.skill("ship").write(ASSET, "One.\n").run("sync").succeeds();
    let windows = origin.commit().git_clone("-c core.autocrlf=true");
    windows.write(ASSET, "Two.\r\n").run("sync").succeeds();
    windows.commit().run("sync --check --against index --strict").succeeds();
    windows.run("sync --check --strict").succeeds();
    windows.git_clone("").write(ASSET, "Three.\n").run("sync").succeeds();
}

/// Runs the git command that a report gives as the way out.
fn follow_advice(project: &Project, run: &Run) {
    let (_, rest) = run.stderr.split_once("run `git ").unwrap();
    project.git(rest.split_once('`').unwrap().0).succeeds();
}

#[test]
fn a_checkout_without_modes_is_told_which_outputs_are_programs() {
    let origin = Project::new("claude");
    origin.skill("ship").write(SCRIPT, "#!/bin/sh\n").set_mode(SCRIPT, 0o755).run("sync").succeeds();
    origin.commit();
    for is_heeded_at_once in [true, false] {
        let windows = origin.git_clone("");
        windows.git("config core.fileMode false").succeeds();
        windows.write(".hostmap/hooks/a.yaml", "on: stop\nprotocol: portable\ncommand: make\n");
        windows.configure("claude, codex", "").run("sync").succeeds().says("3 outputs must be");
        let mut advice = windows.run("sync").succeeds().says("3 outputs must be");
        if !is_heeded_at_once {
            advice = windows.commit().run("sync --check --against index").fails().says("3 outputs must be");
        }
        follow_advice(&windows, &advice);
        windows.commit().run("sync --check --against index").succeeds();
        windows.run("sync").succeeds().never_says("executable");
        windows.git_clone("").assert_settled();
    }
}

#[test]
fn a_tracked_file_with_an_odd_name_hides_no_mode() {
    let project = Project::new("claude");
    project.write("a\nb.txt", "").commit().git("config core.fileMode false").succeeds();
    project.write(".hostmap/hooks/a.yaml", "on: stop\nprotocol: portable\ncommand: make\n");
    project.configure("codex", "").run("sync").succeeds().says("executable");
}

#[test]
fn a_pack_from_a_folder_has_the_modes_that_git_has() {
    let origin = Project::new("claude");
    origin.write("kit/skills/ship/SKILL.md", "---\ndescription: Ships\n---\nShip.\n");
    origin.write("kit/skills/ship/go.sh", "").set_mode("kit/skills/ship/go.sh", 0o755);
    let windows = origin.commit().git_clone("");
    windows.set_mode("kit/skills/ship/go.sh", 0o644).git("config core.fileMode false").succeeds();
    for project in [&origin, &windows] {
        project.run("pack add ./kit").succeeds();
    }
    origin.assert_holds(".hostmap/packs/kit/.digests", "755 ");
    assert_eq!(windows.read(".hostmap/packs/kit/.digests"), origin.read(".hostmap/packs/kit/.digests"));
}

#[test]
fn an_output_that_a_personal_rule_ignores_is_explained() {
    let project = Project::new("claude");
    project.commit().write(&format!("{HOME}/.config/git/ignore"), ".claude/\n");
    project.rule("r", "", "R.").run("sync").succeeds();
    project.git("add -A").succeeds();
    project.run("sync --check --against index").fails().says("`.claude/` in").says("git add -f");
    project.git("add -f .claude").succeeds();
    project.run("sync --check --against index").succeeds();
}

/// Returns a project that has the submodule `sub`, with one skill in it.
fn with_submodule(targets: &str) -> (Project, Project) {
    let library = Project::empty();
    library.write("ship/SKILL.md", "---\ndescription: Ships\n---\nShip.\n").commit();
    let project = Project::new(targets);
    let mut git = project.commit().isolated("git");
    git.args(["-c", "protocol.file.allow=always", "submodule", "add"]).arg(library.path("")).arg("sub");
    Run::of(&mut git).succeeds();
    (project, library)
}

#[test]
fn nothing_is_written_into_a_submodule_that_is_not_checked_out() {
    let (origin, _library) = with_submodule("gemini");
    origin.rule("r", "scope: sub\n", "R.").run("sync").succeeds().says("lies in the submodule `sub`");
    let clone = origin.commit().git_clone("");
    clone.run("sync").succeeds().says("not written until");
    clone.assert_clean();
    clone.git("-c protocol.file.allow=always submodule update --init").succeeds();
}

#[test]
fn specs_in_a_submodule_that_is_not_checked_out_stop_sync() {
    let (origin, _library) = with_submodule("claude");
    origin.configure("claude", "sources: { skills: sub }\n").run("sync").succeeds();
    origin.commit().git_clone("").run_without_writes("sync").fails().says("git submodule update --init");
}

#[test]
fn a_link_out_of_the_project_stops_only_its_own_host() {
    let project = Project::basic();
    project.link(".claude", project.outside("")).run("sync").fails().says("the link `.claude`");
    let before = project.surroundings();
    project.run("sync --except claude").succeeds();
    project.assert_holds("GEMINI.md", "Be brief.");
    assert_eq!(before, project.surroundings());
}

#[test]
fn a_linked_folder_outlasts_its_last_output() {
    let project = Project::new("claude, codex");
    project.skill("ship").link(".claude/skills", "../.agents/skills").run("sync").succeeds();
    project.remove(".hostmap/skills").run("sync").succeeds();
    assert!(project.path(".claude/skills").is_dir() && !project.exists(".agents/skills/ship"));
}

#[test]
fn a_file_that_stands_for_a_link_counts_as_that_link() {
    let origin = Project::new("claude, codex");
    origin
        .instructions("Old.")
        .skill("ship")
        .link("CLAUDE.md", "AGENTS.md")
        .link(".claude/skills", "../.agents/skills");
    origin.run("sync").succeeds();
    let clone = origin.commit().git_clone("-c core.symlinks=false");
    clone.run("sync --check").succeeds();
    clone.run_without_writes("import claude").succeeds();
    clone.instructions("New.").skill("land").run("sync --force").succeeds();
    assert_eq!(clone.read("CLAUDE.md"), "AGENTS.md");
    assert!(clone.exists(".agents/skills/land/SKILL.md"));
    let linked = clone.commit().git_clone("");
    linked.assert_holds("CLAUDE.md", "New.");
    linked.assert_settled();
}

#[test]
fn each_line_of_a_shared_file_keeps_its_end() {
    let project = Project::new("claude");
    let own = "target\nIcon\r\r\n*.log\n";
    project
        .configure("claude", "gitignore: { enabled: true }\n")
        .write(".gitignore", own)
        .run("sync")
        .succeeds();
    let text = project.read(".gitignore");
    assert!(text.starts_with(own) && text.matches('\r').count() == 2, "{text:?}");
    project.run("revert").succeeds();
    assert_eq!(project.read(".gitignore"), own);
}

#[test]
fn the_backup_of_an_ignored_file_is_ignored_too() {
    let project = Project::empty();
    project.write(".gitignore", "GEMINI.md\n").write("CLAUDE.md", "Shared.\n").commit();
    project.write("GEMINI.md", "Mine.\n").run("convert --from claude --to gemini --force").succeeds();
    assert_eq!(project.read("GEMINI.md.bak"), "Mine.\n");
    project.assert_clean();
}

#[test]
fn two_first_imports_at_once_both_pass() {
    for _ in 0..3 {
        let project = Project::empty();
        project.write("CLAUDE.md", "Mine.\n").write(".claude/rules/r.md", "R.\n");
        let children = [(); 2].map(|()| project.command("import claude").spawn().unwrap());
        for child in children {
            Run::from(child.wait_with_output().unwrap()).succeeds();
        }
        project.run("sync").succeeds();
    }
}
