//! `hostmap context`. `.ci/checks` compares its totals with the real hosts.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::support::Project;

const INSTRUCTIONS: &str = ".hostmap/INSTRUCTIONS.md";

/// Returns the entry of the one host that `context ARGUMENTS` reports on.
#[track_caller]
fn measured(project: &Project, arguments: &str) -> Value {
    let report = project.run_without_writes(&format!("context {arguments} --json")).succeeds().json();
    assert_eq!(report["hosts"].as_array().unwrap().len(), 1);
    report["hosts"][0].clone()
}

/// Returns the sources that have `name` as their spec or their path.
fn sources<'a>(host: &'a Value, name: &str) -> Vec<&'a Value> {
    let all = host["sources"].as_array().unwrap();
    all.iter().filter(|source| source["spec"] == name || source["path"] == name).collect()
}

fn total(host: &Value, name: &str, key: &str) -> u64 {
    sources(host, name).iter().map(|source| source[key].as_u64().unwrap()).sum()
}

fn bytes(host: &Value, name: &str) -> u64 {
    total(host, name, "bytes")
}

#[test]
fn a_shared_file_is_split_by_spec_and_a_sync_changes_nothing() {
    let project = Project::new("gemini");
    project.instructions(&"a".repeat(3000)).rule("style", "", &"b".repeat(1000));
    project.run("context").succeeds().says("after `hostmap sync`").says("█").says(".hostmap/rules/style.md");
    let before = measured(&project, "gemini");
    project.run("sync").succeeds();
    project.run("context").succeeds().never_says("after `hostmap sync`");
    assert_eq!(sources(&measured(&project, "gemini"), "GEMINI.md"), sources(&before, "GEMINI.md"));
    assert_eq!(bytes(&before, "GEMINI.md"), project.bytes("GEMINI.md").len() as u64);
    assert!((3000..3300).contains(&bytes(&before, INSTRUCTIONS)));
    assert!((1000..1100).contains(&bytes(&before, ".hostmap/rules/style.md")));

    project.remove(".hostmap/rules/style.md");
    assert_eq!(bytes(&measured(&project, "gemini"), ".hostmap/rules/style.md"), 0);
}

#[test]
fn a_skill_counts_by_its_description_once_and_not_if_it_is_for_users() {
    let project = Project::new("claude, codex, copilot");
    let body = "x".repeat(5000);
    project.write(
        ".hostmap/skills/ship/SKILL.md",
        format!("---\ndescription: {}\n---\n{body}", "d".repeat(500)),
    );
    project.write(
        ".hostmap/skills/own/SKILL.md",
        "---\ndescription: Mine\ndisable-model-invocation: true\n---\nGo.",
    );
    for (host, expected) in [("claude", 500..700), ("copilot", 500..700), ("codex", 10..200)] {
        let host = measured(&project, host);
        assert!(expected.contains(&bytes(&host, ".hostmap/skills/ship/SKILL.md")), "{host:#}");
        assert_eq!(bytes(&host, ".hostmap/skills/own/SKILL.md"), 0, "{host:#}");
    }
}

#[test]
fn hand_written_files_count_without_a_project() {
    let project = Project::empty();
    project.write("AGENTS.md", "a".repeat(700)).write(".claude/rules/team/b.md", "b".repeat(300));
    let claude = measured(&project, "claude");
    assert_eq!((bytes(&claude, "AGENTS.md"), bytes(&claude, ".claude/rules/team/b.md")), (700, 300));
    assert_eq!(sources(&claude, "AGENTS.md")[0]["hand_written"], true);

    project.write("CLAUDE.md", "<!-- For people. -->\nOwn.").write("AGENTS.override.md", "Other.");
    let (claude, codex) = (measured(&project, "claude"), measured(&project, "codex"));
    assert_eq!((bytes(&claude, "AGENTS.md"), bytes(&claude, "CLAUDE.md")), (0, 4));
    assert_eq!((bytes(&codex, "AGENTS.md"), bytes(&codex, "AGENTS.override.md")), (0, 6));
    project.run("context").fails().says("init");
}

#[test]
fn text_around_a_block_is_hand_written() {
    let project = Project::new("codex");
    project.rule("web", "scope: web\n", "Use hooks.").write("web/AGENTS.md", "m".repeat(900) + "\n");
    let codex = measured(&project, "codex --at web");
    let parts = sources(&codex, "web/AGENTS.md");
    assert_eq!(
        (&parts[0]["hand_written"], &parts[1]["spec"]),
        (&true.into(), &".hostmap/rules/web.md".into())
    );
    assert!((900..905).contains(&parts[0]["bytes"].as_u64().unwrap()));
}

#[test]
fn includes_are_followed_where_the_host_does_and_a_loop_ends() {
    let project = Project::empty();
    project.write("AGENTS.md", "See @docs/a.md and `@docs/code.md`.").write("docs/code.md", "Never.");
    project.write("docs/a.md", "@b.md").write("docs/b.md", "@a.md @../AGENTS.md");
    let qwen = measured(&project, "qwen");
    assert_eq!(["docs/a.md", "docs/b.md", "docs/code.md"].map(|path| bytes(&qwen, path)), [5, 19, 0]);
    assert_eq!(sources(&qwen, "docs/b.md")[0]["included_by"], "docs/a.md");
    assert_eq!(bytes(&measured(&project, "codex"), "docs/a.md"), 0);
}

#[test]
fn copilot_sends_identical_files_once_and_an_included_one_again() {
    let project = Project::empty();
    for name in ["AGENTS.md", "CLAUDE.md", "GEMINI.md"] {
        project.write(name, "a".repeat(2000));
    }
    assert!((2000..3000).contains(&measured(&project, "copilot")["bytes"].as_u64().unwrap()));
    project.write("GEMINI.md", "@./AGENTS.md");
    assert_eq!(bytes(&measured(&project, "copilot"), "AGENTS.md"), 2000);
    project.write("CLAUDE.md", "@AGENTS.md");
    assert_eq!(bytes(&measured(&project, "copilot"), "AGENTS.md"), 4000);
    project.run("context copilot").succeeds().says("repeats AGENTS.md");

    // It expands the include in only one of these, after which they differ.
    project.write("AGENTS.md", "See @a.md").write("GEMINI.md", "See @a.md").write("a.md", "More.");
    assert_eq!(bytes(&measured(&project, "copilot"), "GEMINI.md"), 9);
}

#[test]
fn a_setting_can_name_more_files() {
    let project = Project::empty();
    project.write("opencode.json", r#"{"instructions": ["docs/*.md"]}"#);
    project.write("docs/a.md", "Yes.").write("docs/deep/b.md", "No.");
    let opencode = measured(&project, "opencode");
    assert_eq!((bytes(&opencode, "docs/a.md"), bytes(&opencode, "docs/deep/b.md")), (4, 0));
}

#[test]
fn a_glob_that_is_too_large_names_no_file() {
    let project = Project::empty();
    let settings = serde_json::json!({ "instructions": ["*?".repeat(200_000), "docs/*.md"] });
    project.write("opencode.json", settings.to_string()).write("docs/a.md", "Yes.");
    assert_eq!(bytes(&measured(&project, "opencode"), "docs/a.md"), 4);
}

#[test]
fn at_brings_in_the_rules_of_a_folder_or_a_file() {
    let project = Project::new("claude, codex");
    project.rule("web", "scope: web\n", "Use hooks.").rule("sql", "globs: ['**/*.sql']\n", "No stars.");
    project.instructions("Be brief.").write("web/a.ts", "").write("db/a.sql", "");
    for (arguments, expected) in [
        ("claude", [false, false]),
        ("claude --at web/a.ts", [true, false]),
        ("claude --at db/a.sql", [false, true]),
        // Codex has no rules by glob, and loads a folder's file only when it starts there.
        ("codex --at web/a.ts", [false, true]),
        ("codex --at web", [true, true]),
        ("codex -C web --at .", [true, true]),
    ] {
        let host = measured(&project, arguments);
        let loaded = ["web", "sql"].map(|name| bytes(&host, &format!(".hostmap/rules/{name}.md")) > 0);
        assert_eq!(loaded, expected, "{arguments}");
    }
}

#[test]
fn codex_cuts_at_its_limit() {
    let project = Project::empty();
    project.write("AGENTS.md", "é".repeat(15_000)).write("web/AGENTS.md", "b".repeat(10_000));
    let codex = measured(&project, "codex --at web");
    assert_eq!((bytes(&codex, "AGENTS.md"), bytes(&codex, "web/AGENTS.md")), (30_000, 2768));
    assert_eq!(total(&codex, "web/AGENTS.md", "cut_bytes"), 7232);
    project
        .run("context codex --at web")
        .succeeds()
        .says("40,000 of 32,768 bytes")
        .says("7,232 more are cut");
}

#[test]
fn past_max_it_exits_1() {
    let project = Project::basic();
    let size = measured(&project, "claude")["bytes"].as_u64().unwrap();
    project.run(&format!("context claude --max {size}")).succeeds();
    let run = project.run(&format!("context claude --max {} --json", size - 1)).exits(1);
    assert_eq!((run.findings("over-limit").len(), &run.json()["hosts"][0]["bytes"]), (1, &size.into()));
}

#[test]
fn bad_input_is_named() {
    let project = Project::basic();
    project.run("context clade").exits(1).says("`claude`");
    project.run("context --at absent").exits(1).says("`absent`");
    project.run("context --at ..").exits(1).says("outside the project");
    project.run("context --max lots").exits(2);
    project.write(".claude/rules/odd.md", b"\xff\x00\xfe\x80");
    project.run("context claude").succeeds().says(".claude/rules/odd.md").says("not counted");
}

#[test]
fn every_host_counts_an_always_on_rule_and_only_six_are_proved() {
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/hosts")).unwrap();
    let mut proved = Vec::new();
    for page in pages {
        let name = page.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        if name == "README" {
            continue;
        }
        let project = Project::new(&name);
        project.instructions("Be brief.").rule("style", "alwaysApply: true\n", &"b".repeat(1000));
        let host = measured(&project, &name);
        // Ellipsis has neither instructions nor rules.
        let expected = if name == "ellipsis" { 0..1 } else { 1000..1300 };
        assert!(expected.contains(&bytes(&host, ".hostmap/rules/style.md")), "{host:#}");
        if host["proved"] == true {
            proved.push(name);
        }
    }
    proved.sort();
    assert_eq!(proved, ["claude", "codex", "copilot", "gemini", "opencode", "qwen"]);
}

#[test]
fn a_rule_of_an_unproved_host_counts_by_its_mode() {
    let project = Project::new("cursor");
    let body = "b".repeat(1000);
    project.rule("asked", "description: When to use it\nalwaysApply: false\n", &body);
    project.rule("manual", "alwaysApply: false\n", &body).rule("sql", "globs: ['*.sql']\n", &body);
    let cursor = measured(&project, "cursor");
    assert_eq!(cursor["bytes"], "asked".len() + "When to use it".len());
    assert_eq!(cursor["sources"][0]["sent_as"], "on-demand-rule");
    project.run("context").succeeds().says("Not proved against the real host: cursor.");
}

#[test]
fn copilot_sends_a_rule_without_globs_whole() {
    let project = Project::empty();
    let (manual, sql) = (".github/instructions/a.instructions.md", ".github/instructions/b.instructions.md");
    project
        .write(manual, "a".repeat(900))
        .write(sql, format!("---\napplyTo: '*.sql'\n---\n{}", "b".repeat(900)));
    let copilot = measured(&project, "copilot");
    assert_eq!(bytes(&copilot, manual), 900);
    assert!((40..100).contains(&bytes(&copilot, sql)));
}

#[test]
fn gemini_sends_the_names_of_files() {
    let project = Project::empty();
    project.write("src/a.rs", "Not sent.");
    assert_eq!(measured(&project, "gemini")["bytes"], "├───src/\n│   ├───a.rs\n".len());
}

#[test]
fn copilot_describes_only_the_first_of_very_many_skills() {
    let project = Project::empty();
    for number in 0..100 {
        let text = format!("---\ndescription: {}\n---\nGo.", "d".repeat(500));
        project.write(&format!(".github/skills/s{number}/SKILL.md"), text);
    }
    let copilot = measured(&project, "copilot");
    assert!((13_000..16_000).contains(&copilot["bytes"].as_u64().unwrap()));
    assert_eq!(bytes(&copilot, ".github/skills/s99/SKILL.md"), "s99, ".len() as u64);
}
