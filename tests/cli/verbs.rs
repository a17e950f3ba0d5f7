//! `init`, `new`, `validate`, `list` and `render`.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::Project;

const KINDS: [&str; 7] = ["rule", "agent", "skill", "command", "hook", "mcp", "ignore"];

fn targets(project: &Project) -> Value {
    serde_yaml::from_str::<Value>(&project.read("hostmap.yaml")).unwrap()["targets"].clone()
}

fn listed(project: &Project, key: &str) -> Vec<Value> {
    let report = project.run_without_writes("list --json").succeeds().json();
    report["entries"].as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn init_writes_a_valid_project_for_the_given_targets() {
    let project = Project::empty();
    project.run("init --targets gemini,claude").succeeds();
    assert_eq!(targets(&project), json!(["gemini", "claude"]));
    assert_eq!(Vec::from_iter(project.outputs().into_keys()), [".gitignore"]);
    project.run("validate --strict").succeeds();
}

#[test]
fn init_detects_hosts_and_leaves_their_files() {
    let project = Project::empty();
    project.write("GEMINI.md", "Mine.\n").run("init").succeeds();
    assert_eq!(targets(&project), json!(["gemini"]));
    project.run("sync").succeeds();
    assert_eq!(project.read("GEMINI.md"), "Mine.\n");
}

#[test]
fn init_leaves_an_existing_project_alone() {
    Project::basic().run_without_writes("init --targets claude").fails().says("hostmap.yaml");
    Project::basic().run_without_writes("init --demo").fails().says("hostmap.yaml");
}

#[test]
fn init_with_an_unknown_host_makes_no_folder() {
    let project = Project::empty();
    project.run("-C new init --targets gemni").fails().says("gemni");
    assert!(!project.exists("new"));
}

#[test]
fn the_demo_creates_its_folder_and_can_be_run_twice() {
    let project = Project::empty();
    project.run("-C target/demo init --demo").succeeds();
    assert!(project.exists("target/demo/GEMINI.md"));
    project.run_without_writes("-C target/demo init --demo").succeeds();
}

#[test]
fn the_demo_has_each_kind_and_is_in_sync_without_warnings() {
    let project = Project::empty();
    project.run("init --demo").succeeds();
    let kinds = listed(&project, "kind");
    for kind in KINDS {
        assert!(kinds.contains(&json!(kind)), "no {kind} in {kinds:?}");
    }
    project.run("sync --check --strict").succeeds();
}

#[test]
fn new_writes_a_valid_spec_of_each_kind() {
    for kind in KINDS {
        let project = Project::new("claude, gemini, antigravity");
        let report = project.run(&format!("new {kind} sample --json")).succeeds().json();
        assert_eq!(listed(&project, "path"), [report["path"].clone()]);
        assert_eq!(listed(&project, "kind"), [kind]);
        project.run("validate").succeeds();
        project.run("sync").succeeds();
    }
}

#[test]
fn new_keeps_a_name_that_yaml_would_read_as_another_type() {
    for kind in ["rule", "agent", "skill", "command", "hook", "mcp"] {
        for name in ["404", "true", "null", "1e3"] {
            let project = Project::new("claude");
            project.run(&format!("new {kind} {name}")).succeeds();
            assert_eq!(listed(&project, "name"), [name], "{kind}");
        }
    }
}

#[test]
fn new_puts_a_grouped_command_in_a_subfolder() {
    let project = Project::new("claude");
    project.run("new command api:design").succeeds();
    assert!(project.exists(".hostmap/commands/api/design.md"));
    assert_eq!(listed(&project, "name"), ["api:design"]);
}

#[test]
fn new_never_replaces_a_spec() {
    Project::basic().run_without_writes("new agent reviewer").fails().says(".hostmap/agents/reviewer.md");
}

#[test]
fn new_rejects_a_name_that_is_a_path() {
    for name in ["../../../outside/x", "a/b", ".."] {
        let project = Project::basic();
        project.run_without_writes(&format!("new rule {name}")).fails().says(name);
        assert!(project.surroundings().is_empty());
    }
}

#[test]
fn validate_reports_every_fault_with_its_line() {
    let project = Project::basic();
    project.server("docs", "url: https://example.com\ntype: htpp\n").agent("slow", "maxTurns: many\n", "Go.");
    project.run_without_writes("validate").fails().says("mcps/docs.yaml:2").says("agents/slow.md:4");
}

#[test]
fn validate_looks_only_at_the_named_files() {
    let project = Project::basic();
    project.agent("slow", "maxTurns: many\n", "Go.");
    project.run("validate .hostmap/agents/reviewer.md").succeeds().never_says("slow");
    project.run("validate .hostmap/agents/slow.md").fails().says("maxTurns");
    project.run("-C .hostmap/agents validate slow.md").fails().says("maxTurns");
    project.run("validate .hostmap/agents/absent.md").fails().says("absent.md");
}

#[test]
fn an_agent_without_a_description_fails_validate_and_only_warns_in_sync() {
    let project = Project::new("claude");
    project.write(".hostmap/agents/bare.md", "---\nname: bare\n---\n\nGo.\n");
    project.run("validate").fails().says("description");
    project.run("sync").succeeds().says("warning");
    project.assert_holds(".claude/agents/bare.md", "description: bare");
}

#[test]
fn validate_strict_fails_on_a_near_miss_and_suggests_the_key() {
    let project = Project::new("gemini");
    project.agent("slow", "temprature: 0.2\n", "Go.");
    project.run("validate").succeeds().says("`temperature`");
    project.run("validate --strict").fails();
}

#[test]
fn two_specs_of_one_name_are_an_error_that_names_both() {
    let project = Project::basic();
    project.write(".hostmap/agents/other.md", "---\nname: Reviewer\ndescription: Again\n---\n\nGo.\n");
    for verb in ["validate", "sync"] {
        project.run_without_writes(verb).fails().says("agents/other.md").says("agents/reviewer.md");
    }
}

#[test]
fn list_shows_each_spec_and_the_hosts_that_it_goes_to() {
    let project = Project::new("claude, gemini");
    project.agent("solo", "targets: [gemini]\n", "Go.").write(".hostmap/agents/README.md", "Our agents.\n");
    assert_eq!(listed(&project, "hosts"), [json!(["gemini"])]);
    let run = project.run("list").succeeds();
    assert_eq!(Vec::from_iter(run.stdout.split_whitespace()), ["agent", "solo", ".hostmap/agents/solo.md"]);
}

#[test]
fn render_prints_what_sync_writes() {
    let project = Project::basic();
    let report = project.run_without_writes("render reviewer --json").succeeds().json();
    project.run("sync").succeeds();
    let files = report["files"].as_array().unwrap();
    assert_eq!(files.len(), 2);
    for file in files {
        assert_eq!(file["content"], project.read(file["path"].as_str().unwrap()));
    }
}

#[test]
fn render_does_not_mask_ordinary_prose() {
    let project = Project::new("claude");
    project
        .rule("cache", "", "Set cache_key = user_id.")
        .run("render cache")
        .succeeds()
        .says("cache_key = user_id.");
}

#[test]
fn a_spec_in_a_misspelt_folder_is_not_skipped_in_silence() {
    Project::basic().write(".hostmap/rule/style.md", "Use tabs.\n").run("validate").says(".hostmap/rule");
}

#[test]
fn render_takes_a_path_and_a_host() {
    let run = Project::basic().run("render .hostmap/agents/reviewer.md -t gemini").succeeds();
    run.says(".gemini/agents/reviewer.md").says("Review it.").never_says(".claude");
}

#[test]
fn render_helps_with_an_unknown_or_ambiguous_name() {
    let project = Project::basic();
    project.run("render reviwer").fails().says("`reviewer`");
    project.skill("reviewer").run("render reviewer").fails().says("agent/reviewer").says("skill/reviewer");
    project.run("render skill/reviewer").succeeds().says("Follow the steps.");
}

#[test]
fn render_says_why_a_spec_is_invalid() {
    let project = Project::basic();
    project.agent("slow", "maxTurns: many\n", "Go.").run("render slow").fails().says("maxTurns");
}
