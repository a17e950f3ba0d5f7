//! A team's week with real git and the pre-commit hook. Nobody gets stuck, loses a line or commits anything personal.

use pretty_assertions::assert_eq;

use crate::support::Project;

/// What a formatter does to JSON and to Markdown, generated or not.
fn format(clone: &Project) {
    for path in clone.git("ls-files").succeeds().stdout.lines() {
        let text = clone.read(path);
        if path.ends_with(".json") {
            clone.write(path, clone.json(path).to_string());
        } else if path.ends_with(".md") && !path.starts_with(".hostmap/") {
            clone.write(path, text.replace("\n* ", "\n- ").replace(" -->\n#", " -->\n\n#"));
        }
    }
}

fn sync_and_commit(clone: &Project) {
    clone.run("sync").succeeds();
    clone.commit().assert_clean();
}

fn pull(clone: &Project) {
    clone.git("pull --no-rebase --no-edit origin main").succeeds();
    clone.run("sync").succeeds();
}

fn week(settings: &str) -> [Project; 2] {
    // Monday: the project is set up, and cloned twice.
    let origin = Project::empty();
    origin.run("init -t claude,gemini,codex").succeeds();
    origin
        .append("hostmap.yaml", settings)
        .instructions("Be brief.")
        .server("docs", "url: https://docs.test/mcp\n");
    origin.rule("sql", "", "* No ORM.\n* Name columns.").rule("web", "", "No jQuery.").agent(
        "reviewer",
        "",
        "Review it.",
    );
    sync_and_commit(&origin);
    origin.git("config receive.denyCurrentBranch updateInstead").succeeds();
    let [one, two] = [origin.git_clone(""), origin.git_clone("-c core.autocrlf=true")];
    for clone in [&one, &two] {
        clone.run("install-hook").succeeds();
        clone.run("sync").succeeds();
        clone.assert_clean();
    }

    // Tuesday: a personal server and notes, and two branches that change different rules.
    two.write(".hostmap/local/mcps/notes.yaml", "command: PERSONAL-notes\n")
        .write(".hostmap/local/INSTRUCTIONS.md", "PERSONAL habits.\n");
    one.git("switch -c sql").succeeds();
    sync_and_commit(one.rule("sql", "", "* No ORM.\n* Name columns.\n* Use migrations."));
    two.git("switch -c web").succeeds();
    sync_and_commit(two.rule("web", "", "No jQuery.\nUse modules."));
    two.assert_holds("CLAUDE.local.md", "PERSONAL");

    // Wednesday: a branch switch, then the merge. Any conflict is in generated files, and sync settles it.
    one.git("switch main").succeeds();
    one.run("sync").succeeds();
    one.assert_lacks("GEMINI.md", "migrations");
    one.assert_clean();
    one.git("merge sql").succeeds();
    one.run("sync").succeeds();
    one.git("push origin main").succeeds();
    two.git("pull --no-rebase --no-commit origin main");
    assert!(two.exists(".git/MERGE_HEAD"));
    sync_and_commit(&two);
    two.git("push origin web:main").succeeds();
    pull(&one);

    // Thursday: someone edits a generated file. Sync stops, and import carries the edit back.
    one.replace(".claude/agents/reviewer.md", "Review it.", "Review it. Check the tests.");
    one.run("sync").fails().says("hostmap import claude");
    one.run("import claude").succeeds();
    sync_and_commit(&one);

    // Friday: a formatter runs, which is no drift. Then a rule changes, and a target goes.
    format(&one);
    one.run("sync --check").succeeds();
    sync_and_commit(&one);
    one.git("push origin main").succeeds();
    pull(&two);
    two.assert_clean();
    sync_and_commit(two.rule("web", "", "No jQuery.\nUse modules.\nTest in a browser.").replace(
        "hostmap.yaml",
        ", codex",
        "",
    ));
    two.git("push origin web:main").succeeds();
    pull(&one);

    for clone in [&one, &two] {
        for line in ["Name columns.", "Use migrations.", "Use modules.", "Test in a browser."] {
            assert_eq!(clone.read("GEMINI.md").matches(line).count(), 1, "{line}");
        }
        clone.assert_holds(".gemini/agents/reviewer.md", "Check the tests.");
        assert!(!clone.exists("AGENTS.md") && !clone.exists(".codex"));
        clone.assert_settled();
        clone.assert_clean();
        clone
            .git("log -p --all")
            .succeeds()
            .says("Use modules.")
            .never_says("PERSONAL")
            .never_says("mcps/notes");
    }
    origin.git_clone("").run("sync --check --against HEAD --strict").succeeds();
    [one, two]
}

#[test]
fn a_week_with_committed_outputs() {
    let [_, two] = week("");
    two.run("validate").succeeds().says("git would commit `.mcp.json`");
}

#[test]
fn a_week_with_ignored_outputs() {
    let [one, two] = week("gitignore: { enabled: true }\n");
    two.assert_holds(".mcp.json", "PERSONAL-notes");
    one.assert_lacks(".mcp.json", "PERSONAL");
}
