//! Each host gets each text once. `.ci/checks` shows the same with the real hosts.

use std::collections::BTreeMap;

use pretty_assertions::assert_eq;

use crate::support::Project;

const HOSTS: [&str; 7] = ["claude", "gemini", "codex", "opencode", "copilot", "qwen", "cursor"];
const ONCE: &str = "layout: once\nrules: { globs: index }\n";

/// Asserts that each target has each of these specs once, as text or as an offer, when it is at a place.
#[track_caller]
fn assert_each_once(project: &Project, hosts: &str, place: &str, specs: &[&str]) {
    let report = project.run(&format!("context {hosts} --at {place} --json")).succeeds().json();
    for host in report["hosts"].as_array().unwrap() {
        let mut counts: BTreeMap<&str, usize> = specs.iter().map(|spec| (*spec, 0)).collect();
        for source in host["sources"].as_array().unwrap() {
            let spec = source["spec"].as_str().unwrap_or_default().trim_start_matches(".hostmap/");
            counts.entry(spec).and_modify(|count| *count += 1);
        }
        assert!(
            counts.values().all(|count| *count == 1),
            "{}: {counts:?}\n{host:#}",
            project.read("hostmap.yaml")
        );
    }
}

#[test]
fn every_subset_of_the_main_hosts_gets_each_text_once() {
    let project = Project::empty();
    project
        .instructions("Be brief. Ask {{$AGENT:reviewer}}.")
        .agent("reviewer", "", "Review.")
        .write("web/page.txt", "");
    project.rule("always", "", "Always.").rule("pages", "scope: web\n", "Use rem.");
    project.rule("sql", "globs: '**/*.sql'\n", "No stars.").rule("named", "alwaysApply: false\n", "Seldom.");
    for subset in 1..1 << HOSTS.len() {
        let hosts: Vec<&str> =
            (0..HOSTS.len()).filter(|index| subset >> index & 1 == 1).map(|index| HOSTS[index]).collect();
        project.configure(&hosts.join(", "), ONCE);
        assert_eq!(project.run("sync --strict --json").succeeds().findings("double"), [""; 0], "{hosts:?}");
        assert_each_once(&project, "", ".", &["INSTRUCTIONS.md", "rules/always.md"]);
    }
    assert_each_once(
        &project,
        "claude gemini opencode copilot qwen cursor",
        "web/page.txt",
        &["rules/pages.md"],
    );
}

#[test]
fn the_layout_can_be_switched_on_and_off() {
    let project = Project::new("claude, gemini, copilot");
    project
        .instructions("Be brief.")
        .rule("pages", "scope: web\n", "Use rem.")
        .write("web/GEMINI.md", "Mine.\n");
    project.run("sync").succeeds().says("put `layout: once` in the config");
    let before = project.outputs();

    project.configure("claude, gemini, copilot", "layout: once\n").run("sync --strict").succeeds();
    assert!(!project.exists("CLAUDE.md") && !project.exists(".claude/rules/web"));
    project.assert_lacks("GEMINI.md", "Be brief.");
    project.assert_holds("web/GEMINI.md", "Mine.");
    project.assert_settled();

    project.replace("web/.gemini/instructions.md", "Use rem.", "Use em.").run("import gemini").succeeds();
    project.replace(".hostmap/rules/pages.md", "Use em.", "Use rem.").run("sync").succeeds();
    project.configure("claude, gemini, copilot", "").run("sync").succeeds();
    for path in ["CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"] {
        assert_eq!(project.outputs()[path], before[path]);
    }
    assert!(!project.exists(".gemini/instructions.md") && !project.exists(".claude/CLAUDE.md"));
}

#[cfg(unix)]
#[test]
fn a_file_that_a_host_loads_under_two_names_is_a_double() {
    let project = Project::new("claude, cursor");
    project.instructions("Be brief.").run("sync --only cursor").succeeds();
    let run = project.link("CLAUDE.md", "AGENTS.md").run("sync --json").succeeds();
    let doubles = run.findings("double");
    assert_eq!(doubles.len(), 1, "{doubles:?}");
    assert_eq!([&doubles[0]["host"], &doubles[0]["level"]], ["cursor", "note"]);
    project.run("context cursor").succeeds().says("repeats AGENTS.md");
}

#[cfg(unix)]
#[test]
fn a_host_whose_entry_point_is_a_link_gets_no_rule_of_its_own() {
    let project = Project::new("claude, codex");
    project.write("web/page.txt", "").write("api/main.txt", "");
    project.instructions("Be brief.").rule("always", "", "Always.").rule("pages", "scope: web\n", "Use rem.");
    project.rule("routes", "scope: api\n", "Version them.").run("sync --only codex").succeeds();
    project.link("CLAUDE.md", "AGENTS.md").link("web/CLAUDE.md", "AGENTS.md").run("sync --strict").succeeds();
    assert_each_once(
        &project,
        "claude",
        "web/page.txt",
        &["INSTRUCTIONS.md", "rules/always.md", "rules/pages.md"],
    );
    assert_each_once(&project, "claude", "api/main.txt", &["rules/routes.md"]);
    project.assert_settled();
}

/// Adopts a project in which Claude Code reads each `AGENTS.md` through the file that `add_entry_point` makes,
/// then adds rules and hosts.
fn assert_once_after_adoption(add_entry_point: impl Fn(&Project, &str), later_hosts: &str) {
    let project = Project::empty();
    project.write("AGENTS.md", "Be brief.\n").write("web/AGENTS.md", "Use rem.\n").write("web/page.txt", "");
    project.write(".codex/config.toml", "model = \"gpt-5\"\n");
    add_entry_point(&project, "CLAUDE.md");
    add_entry_point(&project, "web/CLAUDE.md");
    project.commit().run("adopt").succeeds();
    project.rule("always", "", "Always.").rule("pages", "scope: web\n", "Use grids.");
    project.replace("hostmap.yaml", "targets: [", &format!("targets: [{}, ", later_hosts.replace(' ', ", ")));
    assert_eq!(project.run("sync --strict --json").succeeds().findings("double"), [""; 0]);
    let specs = ["INSTRUCTIONS.md", "rules/web.md", "rules/always.md", "rules/pages.md"];
    assert_each_once(&project, &format!("claude {later_hosts}"), "web/page.txt", &specs);
    assert_each_once(&project, "codex", "web", &specs);
    project.assert_settled();
}

#[cfg(unix)]
#[test]
fn new_rules_and_hosts_join_an_adopted_project_with_links() {
    assert_once_after_adoption(
        |project, path| _ = project.link(path, "AGENTS.md"),
        "gemini copilot qwen opencode",
    );
}

#[test]
fn new_rules_and_hosts_join_an_adopted_project_with_pointers() {
    assert_once_after_adoption(
        |project, path| _ = project.write(path, "@AGENTS.md\n"),
        "gemini qwen opencode",
    );
}
