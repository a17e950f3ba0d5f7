//! The verbs under `hostmap table`, and the parts of the manual that must follow the tables and schemas.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::manual::demo::add_demo;
use crate::support::Project;

const TABLE: &str = ".hostmap/mappings/acme.yaml";
const CASE: &str = ".hostmap/mappings/cases/acme/basics.yaml";

const ACME: &str = "\
format: 1
host: acme
title: Acme Code
checked: { release: 2.5.0, against: vendor-docs }
outputs:
  dir: { project: .acme }
  rules-dir: { project: <dir>/rules }
  agents-dir: { project: <dir>/agents }
words:
  tools:
    Read: view
routes:
  rule:
    kind: rule
    file: <rules-dir>/<name>.md
    cases:
      always: { when: always, set: { load: always }, means: { alwaysApply: true } }
      manual: { set: { load: manual }, means: { alwaysApply: false } }
  agent:
    kind: agent
    file: <agents-dir>/<name>.md
    fields:
      description: {}
      tools: { from: allowed, via: [words: tools] }
      steps: { from: maxTurns }
releases:
  <2.0:
    why: Agents are called bots.
    outputs: { agents-dir: { project: <dir>/bots } }
  <1.0:
    routes:
      rule: null
";

fn with_acme() -> Project {
    let project = Project::new("acme");
    project.write(TABLE, ACME);
    project
}

/// Changes `old` to `new` in the table, and expects one fault, on the line that holds `at`.
#[track_caller]
fn assert_fault([old, new]: [&str; 2], at: &str, message: &str, help: &str) {
    let project = with_acme();
    project.replace(TABLE, old, new);
    let line = project.read(TABLE).lines().position(|line| line.contains(at)).unwrap() + 1;
    let run = project.run_without_writes("table check --json").fails();
    let faults = run.findings("invalid-table");
    assert!(faults.len() == 1, "wanted one fault: {run}");
    let fault = &faults[0];
    assert_eq!((&fault["path"], &fault["line"]), (&json!(TABLE), &json!(line)), "{run}");
    for (key, text) in [("message", message), ("help", help)] {
        assert!(fault[key].as_str().unwrap().contains(text), "the {key} lacks {text:?}: {run}");
    }
}

#[test]
fn the_built_in_tables_have_no_faults() {
    let project = Project::empty();
    let run = project.run_without_writes("table check --json").succeeds();
    assert_eq!(run.json()["findings"], json!([]));
    assert_eq!(run.json()["tables"], json!(hosts(&project)));
}

#[test]
fn a_new_table_works_at_once() {
    let project = Project::empty();
    project.run("table new acme").succeeds().says(TABLE).says(CASE);
    project.run("table check acme").succeeds().says("no faults");
    project.run_without_writes("table test acme").succeeds().says("1 passed, 0 failed");
    project.configure("acme", "").agent("reader", "tools: [Read]\n", "Read it.");
    project.run("sync").succeeds();
    project.assert_holds(".acme/agents/reader.md", "read_file");
}

#[test]
fn new_refuses_a_name_that_is_taken_or_invalid() {
    let project = with_acme();
    for name in ["acme", "gemini", "gemini-cli"] {
        project.run_without_writes(&format!("table new {name}")).fails().says("error[exists]");
    }
    for name in ["Acme", "a/b", "all", "portable"] {
        project.run_without_writes(&format!("table new {name}")).fails().says("cannot be the name of a host");
    }
}

#[test]
fn a_failing_case_is_named_with_a_diff() {
    let project = Project::empty();
    project.run("table new acme").succeeds();
    project.replace(TABLE, "Read: read_file", "Read: view");
    let run = project.run("table test acme").fails().says(CASE).says("0 passed, 1 failed");
    let has_line = |sign: char, word: &str| {
        run.stdout.lines().any(|line| line.trim_start().starts_with(sign) && line.contains(word))
    };
    assert!(has_line('-', "read_file") && has_line('+', "view"), "{run}");
    assert_eq!(project.run("table test acme --json").fails().json()["failed"][0]["path"], CASE);
}

#[test]
fn test_takes_one_file_and_fails_for_a_host_without_cases() {
    let project = Project::empty();
    project.run("table new acme").succeeds();
    project.run(&format!("table test {CASE}")).succeeds().says("1 passed");
    project.remove(CASE).run("table test acme").fails().says("no cases for `acme`");
}

#[test]
fn list_gives_the_evidence_and_the_origin() {
    let project = with_acme();
    project.run("table list").succeeds().says("Acme Code").says("agents-cli is a group");
    let report = project.run("table list --json").succeeds().json();
    let about = |host: &str| report["tables"].as_array().unwrap().iter().find(|table| table["host"] == host);
    let acme = about("acme").unwrap();
    assert_eq!([&acme["release"], &acme["against"], &acme["origin"]], ["2.5.0", "vendor-docs", "project"]);
    assert_eq!(about("gemini").unwrap()["origin"], "built-in");
    assert_eq!(about("common"), None);
    assert!(about("roo").unwrap()["discontinued"].is_string() && acme["discontinued"].is_null());
    assert!(about("cursor").unwrap()["sources"][0].as_str().unwrap().contains("1.5.3"));
}

#[test]
fn list_says_real_host_only_of_a_table_with_proved_kinds() {
    let report = Project::empty().run("table list --json").succeeds().json();
    for table in report["tables"].as_array().unwrap() {
        let (proved, kinds) = (table["proved"].as_array().unwrap(), table["kinds"].as_array().unwrap());
        assert_eq!(table["against"] == "real-host", !proved.is_empty(), "{table}");
        assert!(proved.iter().all(|kind| kinds.contains(kind)), "{table}");
    }
}

#[test]
fn list_counts_the_proved_kinds_and_none_of_a_patched_table() {
    let project = Project::new("gemini");
    project.write(".hostmap/mappings/gemini.yaml", "title: Patched\n");
    let listed = project.run("table list").succeeds().stdout;
    for (host, count) in [("aider ", "3 of 4"), ("jules ", "0 of 2"), ("gemini ", "0 of 10")] {
        assert!(listed.lines().any(|line| line.starts_with(host) && line.contains(count)), "{listed}");
    }
}

fn shown(project: &Project, target: &str) -> Value {
    serde_yaml::from_str(&project.run(&format!("table show {target}")).succeeds().stdout).unwrap()
}

#[test]
fn show_applies_each_patch_that_a_release_needs() {
    let project = with_acme();
    for (target, folder, has_rules) in [
        ("acme", "<dir>/agents", true),
        ("acme@2.0.0", "<dir>/agents", true),
        ("acme@1.9", "<dir>/bots", true),
        ("acme@0.9", "<dir>/bots", false),
    ] {
        let table = shown(&project, target);
        assert_eq!(table["outputs"]["agents-dir"]["project"], folder, "{target}");
        assert_eq!(table["routes"].get("rule").is_some(), has_rules, "{target}");
    }
}

#[test]
fn show_merges_a_projects_patch_and_expands_like() {
    let project = Project::empty();
    project.write(".hostmap/mappings/gemini.yaml", "words: { tools: { TodoWrite: write_todos } }\n");
    let table = shown(&project, "gemini-cli");
    assert_eq!(table["words"]["tools"]["TodoWrite"], "write_todos");
    assert_eq!(table["words"]["tools"]["Read"], "read_file");
    assert_eq!(table["routes"]["skill"]["kind"], "skill");
}

#[test]
fn show_and_why_see_through_a_row_that_is_like_another() {
    let project = with_acme();
    project.replace(TABLE, "{ from: maxTurns }", "{ like: turns, default: 1 }");
    project.replace(TABLE, "routes:\n  rule:\n", "rows: { turns: { from: maxTurns } }\nroutes:\n  rule:\n");
    let row = &shown(&project, "acme")["routes"]["agent"]["fields"]["steps"];
    assert_eq!(row, &json!({ "from": "maxTurns", "default": 1 }));

    project.agent("reviewer", "maxTurns: 3\n", "Review it.").run("sync").succeeds();
    let report = project.run("why .acme/agents/reviewer.md --json").succeeds().json();
    assert_eq!(report["routes"][0]["rows"]["steps"], json!(["maxTurns"]));
}

#[test]
fn rows_that_multiply_each_other_are_a_fault() {
    let mut rows = String::from("rows:\n  r20: { from: maxTurns }\n");
    for level in 0..20 {
        let next = format!("{{ like: r{} }}", level + 1);
        rows += &format!("  r{level}: {{ fields: {{ a: {next}, b: {next}, c: {next} }} }}\n");
    }
    let project = with_acme();
    project.write(TABLE, format!("{ACME}{rows}")).replace(
        TABLE,
        "steps: { from: maxTurns }",
        "steps: { like: r0 }",
    );
    project.run("table check acme").fails().says("too large");
}

#[test]
fn show_prints_nothing_that_a_terminal_would_act_on() {
    let project = with_acme();
    project.replace(TABLE, "title: Acme Code", r#"title: "Acme\e[2J\u202eCode""#);
    project.run("table show acme").succeeds().says("Acme").never_says("\u{1b}").never_says("\u{202e}");
}

#[test]
fn show_needs_one_host() {
    let project = Project::empty();
    project.run("table show gemni").fails().says("did you mean `gemini`?");
    project.run("table show agents-cli").fails().says("is a group");
    project.run("table show gemini@old").fails().says("does not name a release");
}

#[test]
fn diff_names_the_changes_and_the_files_that_sync_then_writes() {
    let project = with_acme();
    project.agent("reviewer", "", "Review it.").rule("style", "", "Be plain.");
    project.run("sync").succeeds();
    project.run_without_writes("table diff acme acme@1.5").succeeds().says("agents-dir").says("<dir>/bots");
    let foretold = project.run("table diff acme acme@1.5 --json").succeeds().writes();
    assert_eq!(foretold, ["delete .acme/agents/reviewer.md", "create .acme/bots/reviewer.md"]);
    assert_eq!(project.configure("acme@1.5", "").run("sync --json").succeeds().writes(), foretold);
}

#[test]
fn diff_works_without_a_project() {
    let project = Project::empty();
    project.run("table diff claude claude@2.0.30").succeeds().says("`rule`").never_says("project");
    project.run("table diff claude claude@999").succeeds().says("the same table");
}

#[test]
fn check_takes_a_file_from_anywhere() {
    let project = Project::empty();
    project.write("drafts/acme.yaml", ACME).run("table check drafts/acme.yaml").succeeds();
    project.replace("drafts/acme.yaml", "maxTurns", "maxTurn");
    project.run("table check drafts/acme.yaml").fails().says("drafts/acme.yaml:25");
}

#[test]
fn check_reports_every_fault_at_once() {
    let project = with_acme();
    project.replace(TABLE, "maxTurns", "maxTurn").replace(TABLE, "<rules-dir>", "<rule-dir>");
    project.run("table check acme").fails().says("2 faults");
}

#[test]
fn an_unknown_key_is_a_fault() {
    assert_fault(["fields:", "feilds:"], "feilds", "unknown key `feilds`", "`fields`");
}

#[test]
fn an_unknown_field_is_a_fault() {
    assert_fault(["from: allowed", "from: alowed"], "alowed", "unknown field `alowed`", "`allowed`");
    assert_fault(["when: always", "when: alway"], "when: alway", "unknown field `alway`", "`always`");
}

#[test]
fn a_fault_in_the_fields_of_an_else_is_at_its_own_line() {
    let row = "steps:\n        from: maxTurns\n        else:\n          each: readers\n          fields:\n            a: { from: alowed }";
    assert_fault(["steps: { from: maxTurns }", row], "alowed", "unknown field `alowed`", "`allowed`");
}

#[test]
fn an_unknown_converter_is_a_fault() {
    assert_fault(["[words: tools]", "[slugg]"], "slugg", "`slugg`", "`slug`");
    assert_fault(["[words: tools]", "[word: tools]"], "[word:", "`word`", "`words`");
}

#[test]
fn a_bad_map_is_a_fault_at_its_own_line() {
    let row = "steps: { from: maxTurns }";
    for (back, message, help) in [
        ("value +", "syntax error", ""),
        ("valeu + 1", "unknown variable `valeu`", "only `value`"),
        ("value | flor", "flor", "filters"),
    ] {
        let new = format!(
            "steps:\n        else:\n          from: maxTurns\n          via:\n            - round-up\n            \
             - map: value - 1\n              back: {back}\n        from: x.steps"
        );
        assert_fault([row, &new], "back:", message, help);
    }
    assert_fault([row, "steps: { from: maxTurns, via: [back: value] }"], "steps:", "`map`", "");
}

#[test]
fn an_unknown_word_list_is_a_fault() {
    assert_fault(["[words: tools]", "[words: tool]"], "[words:", "unknown word list `tool`", "`tools`");
}

#[test]
fn an_unknown_output_is_a_fault() {
    assert_fault(["<agents-dir>", "<agent-dir>"], "<agent-dir>", "`agent-dir`", "`agents-dir`");
    assert_fault(["<dir>/rules", "<dirr>/rules"], "<dirr>", "unknown output `dirr`", "`dir`");
}

#[test]
fn an_unknown_template_is_a_fault() {
    let edit = ["kind: rule", "kind: rule\n    template: scoped-rul.md"];
    assert_fault(edit, "template:", "`scoped-rul.md`", "`scoped-rule.md`");
}

#[test]
fn an_unknown_limit_is_a_fault() {
    assert_fault(["kind: rule", "kind: rule\n    limits: [size]"], "limits:", "unknown limit `size`", "");
}

#[test]
fn an_unknown_parent_is_a_fault() {
    assert_fault(["title: Acme Code", "extends: gemni"], "extends:", "`gemni`", "`gemini`");
}

#[test]
fn an_expression_that_does_not_parse_is_a_fault() {
    assert_fault(["when: always", "when: always and"], "always and", "syntax error", "");
}

#[test]
fn a_placeholder_on_one_side_of_a_word_is_a_fault() {
    assert_fault(["Read: view", "Read: view_<what>"], "view_", "`<what>`", "both sides");
}

#[test]
fn an_unreachable_case_is_a_fault() {
    assert_fault(["manual: { set", "manual: { when: always, set"], "manual:", "never be reached", "`when`");
}

#[test]
fn cases_that_import_cannot_tell_apart_are_a_fault() {
    assert_fault(
        ["load: manual", "load: always"],
        "manual:",
        "import cannot tell the case `manual`",
        "`seen`",
    );
}

#[test]
fn an_irreversible_row_is_a_fault() {
    let edit = ["description: {}", "description: { via: [wrap: \"say <line>\"] }"];
    assert_fault(edit, "wrap:", "import cannot undo the row `description`", "`else`");
}

#[test]
fn a_row_with_two_sources_is_a_fault() {
    assert_fault(["from: maxTurns", "from: maxTurns, set: 1"], "steps:", "both `set` and `from`", "`else`");
}

#[test]
fn a_path_without_the_name_is_a_fault() {
    assert_fault(["<agents-dir>/<name>.md", "<agents-dir>/all.md"], "all.md", "every spec", "`<name>`");
}

#[test]
fn colliding_routes_are_a_fault() {
    assert_fault(["<agents-dir>", "<rules-dir>"], "  agent:", "`rule` and `agent` collide", "another path");
}

#[test]
fn a_fault_in_a_release_patch_is_placed_in_the_patch() {
    let edit = ["rule: null", "agent: { fields: { steps: { from: maxTurn } } }"];
    assert_fault(edit, "agent: {", "unknown field `maxTurn`", "`maxTurns`");
}

#[test]
fn a_newer_format_is_a_fault() {
    assert_fault(["format: 1", "format: 2"], "format:", "format 2", "upgrade hostmap");
}

#[test]
fn a_table_that_cannot_be_read_is_not_also_called_unknown() {
    let project = with_acme();
    project.replace(TABLE, "format: 1", "format: 2");
    project.run("table check acme").fails().says("format 2").never_says("unknown host");
}

#[test]
fn a_null_that_removes_nothing_is_a_fault() {
    assert_fault(["description: {}", "description:"], "description:", "description", "");
    assert_fault(["rule: null", "rulle: null"], "rulle:", "rulle", "`rule`");
}

#[test]
fn a_misspelt_like_has_its_line_and_a_suggestion() {
    assert_fault(["releases:", "  skill: { like: comon.skill }\nreleases:"], "like:", "comon", "common");
    assert_fault(["releases:", "  skill: { like: common.skil }\nreleases:"], "like:", "skil", "skill`");
}

#[test]
fn a_release_key_without_its_sign_is_explained() {
    assert_fault(["<2.0:", "2.0:"], "2.0:", "`2.0`", "`<");
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn hosts(project: &Project) -> Vec<String> {
    let report = project.run("table list --json").succeeds().json();
    let name = |table: &Value| table["host"].as_str().unwrap().to_owned();
    report["tables"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn the_host_pages_are_what_the_tables_say() {
    let project = Project::empty();
    let print = |verb: &str| project.run(&format!("table {verb} --markdown")).succeeds().stdout;
    let mut pages = BTreeMap::from([("README.md".to_owned(), print("list"))]);
    for host in hosts(&project) {
        pages.insert(format!("{host}.md"), add_demo(&print(&format!("show {host}")), &host));
    }

    let folder = repository("docs/hosts");
    let present = fs::read_dir(&folder).into_iter().flatten();
    let mut stale: Vec<String> = present
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.ends_with(".md") && !pages.contains_key(name))
        .collect();
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default().replace("\r\n", "\n");
    stale.extend(pages.iter().filter(|(name, text)| read(name) != **text).map(|(name, _)| name.clone()));

    if std::env::var_os("UPDATE_DOCS").is_some_and(|value| value == "1") {
        fs::create_dir_all(&folder).unwrap();
        for name in stale.drain(..) {
            match pages.get(&name) {
                Some(text) => fs::write(folder.join(name), text).unwrap(),
                None => fs::remove_file(folder.join(name)).unwrap(),
            }
        }
    }
    assert!(
        stale.is_empty(),
        "these pages in docs/hosts/ are out of date, missing, or for no host: {stale:?}\n\
         regenerate them with `UPDATE_DOCS=1 cargo test --test cli host_pages`"
    );
}

/// The `enum` of a property named `code`, at any depth of a schema.
fn codes(schema: &Value) -> Option<&Vec<Value>> {
    schema["code"]["enum"].as_array().or_else(|| match schema {
        Value::Object(map) => map.values().find_map(codes),
        Value::Array(items) => items.iter().find_map(codes),
        _ => None,
    })
}

#[test]
fn the_manual_has_a_row_for_every_finding_code() {
    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let (schema, page) = (read("schemas/case.schema.json"), read("docs/reference/findings.md"));
    let schema: Value = serde_json::from_str(&schema).unwrap();
    let codes = codes(&schema).unwrap().iter().map(|code| code.as_str().unwrap());
    let missing: Vec<&str> = codes.filter(|code| !page.contains(&format!("\n| `{code}` |"))).collect();
    assert!(missing.is_empty(), "docs/reference/findings.md has no row for {missing:?}");
}

#[test]
fn a_patch_to_a_route_that_an_older_release_lacks_holds_for_the_newest_and_is_left_out_for_that_one() {
    for (target, is_written) in [("claude", true), ("claude@2.0.10", false)] {
        let project = Project::new(target);
        project.write(".hostmap/skills/a/SKILL.md", "---\ndescription: A\n---\nA.\n");
        project
            .write(".hostmap/mappings/claude.yaml", "routes: { skill: { folder: moved/<name>/SKILL.md } }\n");
        project.run("sync").succeeds();
        assert_eq!(project.exists("moved/a/SKILL.md"), is_written);
    }
}

#[test]
fn a_table_does_not_take_its_parents_title_or_evidence() {
    let project = Project::new("claude");
    project.write(".hostmap/mappings/near.yaml", "format: 1\nextends: gemini\n");
    let listed = project.run("table list").succeeds().stdout;
    let row = |host: &str| listed.lines().find(|line| line.starts_with(host)).unwrap().to_owned();
    assert!(row("gemini").contains("Gemini CLI") && row("gemini").contains("real-host"));
    assert!(!row("near").contains("Gemini CLI") && !row("near").contains("real-host"), "{listed}");
}

#[test]
fn a_patch_adds_to_a_list_and_check_notices_a_tool_that_the_list_lacks() {
    let project = Project::new("gemini");
    let built_in = shown(&project, "gemini")["tools"].clone();
    project.write(".hostmap/mappings/gemini.yaml", "words:\n  tools: { NotebookEdit: edit_notebook }\n");
    project
        .run("table check gemini")
        .succeeds()
        .says("`tools` lacks `edit_notebook`")
        .says("no faults, 1 warning");
    project.append(".hostmap/mappings/gemini.yaml", "tools+: [edit_notebook]\n");
    project.run("table check gemini").succeeds().never_says("warning");
    let expected = [built_in.as_array().unwrap().clone(), vec![json!("edit_notebook")]].concat();
    assert_eq!(shown(&project, "gemini")["tools"], json!(expected));
}

#[test]
fn check_warns_of_a_route_that_import_cannot_read() {
    let rules = "kind: settings, permissions: rules";
    for (route, obstacle) in [
        ("kind: agent, file: .acme/<name>.js, template: agent.js".to_owned(), "a template"),
        (format!("{rules}, section: {{ in: rules.txt }}, template: agent.js"), "not in an `entry`"),
        (
            format!("{rules}, entry: {{ in: a.json, at: 'r[]' }}, value: {{ set: <rule> }}"),
            "no row or key reads",
        ),
        (
            format!("{rules}, entry: {{ in: a.json, at: <rule>, ordered: true }}, value: {{ from: effect }}"),
            "`ordered`",
        ),
        ("kind: settings, entry: { in: a.json }, fields: { model: {} }".to_owned(), "with `fields`"),
        ("kind: mcp, entry: { in: a.json, at: <name> }, value: { from: command }".to_owned(), "not a map"),
        (
            "kind: agent, extra: true, entry: { in: a.json, at: 'a[]' }, fields: { model: {} }".to_owned(),
            "name",
        ),
    ] {
        let project = Project::new("acme");
        let table =
            format!("format: 1\nwords: {{ rules: {{ <rule>: <rule> }} }}\nroutes:\n  a: {{ {route} }}\n");
        project.write(".hostmap/templates/agent.js", "text").write(TABLE, table);
        let run = project.run("table check acme --json").succeeds();
        let warnings = run.findings("invalid-table");
        assert!(warnings.len() == 1 && warnings[0]["line"] == 4, "{run}");
        assert!(warnings[0]["message"].as_str().unwrap().contains(obstacle), "{run}");
        project.replace(TABLE, "a: { kind", "a: { import: { from: [] }, kind");
        project.run("table check acme").succeeds().never_says("warning");
    }
}

#[test]
fn import_blames_the_route_that_it_cannot_read_and_sync_says_nothing_of_it() {
    let table = "\
format: 1
words: { rules: { Read(<path>): read(<path>) } }
routes:
  rules:
    kind: settings
    permissions: rules
    entry: { in: acme.json, at: 'paths.<effect>[]' }
    value: { from: pattern, via: [map: value | upper] }
";
    let project = Project::new("acme");
    project.write(TABLE, table).write("acme.json", r#"{ "paths": { "deny": ["KEY"] }, "theme": "dark" }"#);
    project.run("table check acme").succeeds().says("the row `value` cannot be undone");
    let run = project
        .run("import acme")
        .says("(paths): acme's table has a route for these that import cannot read");
    run.says("(theme): import cannot express");
    project.run("sync").succeeds().never_says("import cannot read");
}

/// Returns the YAML blocks that a page has between two headings, joined.
fn yaml_between(page: &str, first: &str, last: &str) -> String {
    let part = &page[page.find(first).unwrap()..page.find(last).unwrap()];
    part.split("```yaml\n").skip(1).map(|block| block.split_once("```").unwrap().0).collect()
}

#[test]
fn the_walk_through_works_as_it_is_written() {
    let page =
        fs::read_to_string(repository("docs/maintainers/adding-a-host.md")).unwrap().replace("\r\n", "\n");
    let project = Project::empty();
    project.run("table new acme").succeeds();
    project
        .write(TABLE, yaml_between(&page, "## 2.", "## 5."))
        .write(CASE, yaml_between(&page, "## 5.", "## 6."));
    project.run("table check acme").succeeds().says("no faults.");
    project.run("table test acme").succeeds().says("4 passed, 0 failed");
    project.run("init --demo -t acme").succeeds();
    project.run("validate --strict").succeeds();
    project.assert_holds(".hostmap/commands/explain.md", "acme]");
    project.assert_holds(".hostmap/hooks/greet.yaml", "targets-exclude: [acme]");
    project.append(TABLE, &yaml_between(&page, "## 7.", "## Patching"));
    project.run("table diff acme acme@2.0").succeeds().says("Only rules that are always included load");

    let patches = yaml_between(&page, "## Patching", "## What table check");
    let (patch, older) = patches.split_at(patches.find("extends:").unwrap());
    project.write(".hostmap/mappings/gemini.yaml", patch).write(".hostmap/mappings/old-acme.yaml", older);
    for host in ["gemini", "old-acme"] {
        project.run(&format!("table check {host}")).succeeds().says("no faults.");
    }
}
