//! What a case cannot show of `import` and `convert`: links, git, bytes, modes and what is printed.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{Project, Run, STATE};

const AGENT: &str = "---\nname: tester\ndescription: Tests\n---\n\nTest it.\n";
const SKILL: &str = "---\nname: ship\ndescription: Ships\n---\n\nShip it.\n";
const SECRET: &str = "a1B2c3D4e5F6g7H8i9J0k1L2";

/// A project that only Claude Code has been used in.
fn native() -> Project {
    let project = Project::empty();
    project.write("CLAUDE.md", "Be brief.\n").write(".claude/agents/tester.md", AGENT);
    project
}

fn specs(project: &Project) -> Vec<String> {
    let is_spec = |path: &String| {
        path.starts_with(".hostmap/") && !path.starts_with(".hostmap/.") && path != crate::support::LOCK
    };
    project.snapshot().into_keys().filter(is_spec).collect()
}

/// What an `import --json` says that it left.
fn left(run: &Run) -> Vec<String> {
    let document = run.json();
    let entries = document["left"].as_array().unwrap().iter();
    entries.map(|entry| entry["what"].as_str().unwrap().to_owned()).collect()
}

fn targets(project: &Project) -> Value {
    serde_yaml::from_str::<Value>(&project.read("hostmap.yaml")).unwrap()["targets"].clone()
}

#[test]
fn import_makes_a_config_and_touches_no_native_file() {
    let project = native();
    project.write(".gemini/commands/a.toml", "prompt = \"A.\"\n");
    let before = project.outputs();
    project.run("import all").succeeds().says("hostmap sync");
    assert_eq!(targets(&project), json!(["claude", "gemini"]));
    assert_eq!(before, project.outputs());
}

#[test]
fn import_adds_its_host_to_the_config_and_keeps_the_comments() {
    let project = native();
    project.configure("gemini", "# agreed in May\n");
    project.run("import claude").succeeds();
    assert_eq!(targets(&project), json!(["gemini", "claude"]));
    project.assert_holds("hostmap.yaml", "# agreed in May");
}

#[test]
fn a_second_import_changes_nothing_before_or_after_a_sync() {
    let project = native();
    project
        .write(".mcp.json", r#"{"mcpServers":{"db":{"command":"db-mcp"}}}"#)
        .write("web/CLAUDE.md", "Rem.\n");
    project.write(
        ".claude/settings.json",
        r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"bye"}]}]}}"#,
    );
    project.run("import claude").succeeds();
    project.run_without_writes("import claude").succeeds();
    project.run("sync").succeeds();
    project.run_without_writes("import claude").succeeds();
    project.assert_settled();
}

#[test]
fn the_order_of_the_hosts_changes_no_byte() {
    let [one, other] = ["import claude gemini antigravity", "import antigravity gemini claude"].map(|line| {
        let project = native();
        project.write("GEMINI.md", "Be kind.\n").write(".agents/AGENTS.md", "Be quick.\n");
        project.write(".gemini/agents/tester.md", AGENT.replace("Tests", "Checks"));
        project.run(line).succeeds();
        project.assert_holds(".hostmap/agents/tester.md", "Checks");
        project.snapshot()
    });
    assert_eq!(one, other);
}

#[test]
fn what_sync_takes_over_is_backed_up() {
    let project = native();
    project.run("import claude").succeeds();
    project.instructions("Be thorough.").run("sync").succeeds();
    assert!(project.has_backup_of("Be brief.\n"));
}

#[test]
fn an_overwritten_spec_is_backed_up() {
    let project = native();
    project.configure("claude", "").instructions("Be thorough.");
    project.run("import claude").succeeds().says("--overwrite");
    project.run("import claude --overwrite").succeeds();
    assert_eq!(project.read(".hostmap/INSTRUCTIONS.md"), "Be brief.\n");
    assert!(project.has_backup_of("Be thorough.\n"));
}

#[test]
fn an_edit_that_cannot_be_carried_back_is_printed_as_a_diff() {
    let project = Project::new("claude");
    project.agent("a", "", "Shared {{$SKILLS_DIR}}.").run("sync").succeeds();
    project.replace(".claude/agents/a.md", "Shared", "Edited");
    project.run_without_writes("import claude").says("-Shared .claude").says("+Edited .claude");
}

#[test]
fn a_dry_run_shows_everything_and_writes_nothing() {
    let project = native();
    let run = project.run_without_writes("import claude --dry-run --diff").succeeds();
    run.says("hostmap.yaml").says(".hostmap/agents/tester.md").says("+Test it.").says("+Be brief.");
    let run = project.run_without_writes("convert --from claude --to gemini --dry-run --diff").succeeds();
    run.says(".gemini/agents/tester.md").says("+Test it.");
    assert!(!project.exists(".hostmap") && !project.exists(".gemini"));
}

#[test]
fn init_prints_the_import_command_and_that_command_works() {
    let project = native();
    project.run("init").succeeds().says("hostmap import claude");
    assert!(!project.exists(".hostmap/agents/tester.md"));
    project.run("import claude").succeeds();
    assert_eq!(project.read(".hostmap/INSTRUCTIONS.md"), "Be brief.\n");
    project.run("sync").succeeds();
}

#[test]
fn an_unknown_host_or_an_empty_folder_writes_nothing() {
    native().run_without_writes("import claude gemni").fails().says("gemni");
    native().run_without_writes("convert --from claude --to gemni").fails().says("gemni");
    native().run_without_writes("convert --from claude --to claude").fails().says("itself");
    Project::empty().run_without_writes("import all").fails();
}

#[test]
fn convert_leaves_nothing_of_ours_and_can_be_repeated() {
    let project = native();
    project.run("convert --from claude --to gemini").succeeds();
    let paths: Vec<String> = project.snapshot().into_keys().collect();
    assert_eq!(paths, [".claude/agents/tester.md", ".gemini/agents/tester.md", "CLAUDE.md", "GEMINI.md"]);
    assert!(!project.exists(".hostmap"));
    project.run_without_writes("convert --from claude --to gemini").succeeds();
}

#[test]
fn a_nested_project_is_left_alone_under_each_name_of_its_config() {
    for config in ["hostmap.yaml", "hostmap.yml", "agnostic-ai.yaml"] {
        let project = Project::empty();
        project.write("CLAUDE.md", "Be brief.\n").write("web/CLAUDE.md", "Use rem.\n");
        project.write(&format!("web/{config}"), "targets: [claude]\n");
        project.run("import claude").succeeds().says("another repository or project");
        assert!(!project.exists(".hostmap/rules"), "{config}");
    }
}

#[test]
fn nested_entry_points_are_not_sought_where_git_ignores() {
    let project = native();
    project.write(".gitignore", "vendor/\n").write("web/.gitignore", "dist\n");
    for folder in ["vendor/lib", "web/dist", "web"] {
        project.write(&format!("{folder}/CLAUDE.md"), "Nested.\n");
    }
    project.run("import claude").succeeds();
    assert_eq!(
        specs(&project),
        [".hostmap/INSTRUCTIONS.md", ".hostmap/agents/tester.md", ".hostmap/rules/web.md"]
    );
}

#[test]
fn a_hosts_own_folder_is_read_even_if_git_ignores_it() {
    let project = native();
    project.write(".gitignore", ".claude/\nCLAUDE.md\n").commit();
    project.run("import claude").succeeds();
    assert_eq!(specs(&project), [".hostmap/local/INSTRUCTIONS.md", ".hostmap/local/agents/tester.md"]);
}

#[test]
fn an_asset_that_git_ignores_is_not_copied_to_where_git_sees_it() {
    for line in ["import claude", "convert --from claude --to gemini"] {
        let project = Project::empty();
        project.write(".claude/skills/ship/SKILL.md", SKILL).write(".claude/skills/ship/.env", SECRET);
        project.write(".gitignore", "/.claude/skills/ship/.env\n").commit();
        project.run(line).succeeds().says(".env");
        project.commit().git("ls-files").succeeds().never_says(".env");
    }
}

#[test]
fn field_case_18_assets_keep_their_bytes() {
    let assets: [(&str, &[u8]); 2] =
        [("logo.png", b"\x89PNG\r\n\x1a\n\0\xff"), ("terms.csv", b"caf\xe9 \r\n")];
    for (line, folder) in [("import claude", ".hostmap"), ("convert --from claude --to gemini", ".gemini")] {
        let project = Project::empty();
        project.write(".claude/skills/ship/SKILL.md", SKILL);
        for (name, bytes) in assets {
            project.write(&format!(".claude/skills/ship/{name}"), bytes);
        }
        project.run(line).succeeds();
        for (name, bytes) in assets {
            assert_eq!(project.bytes(&format!("{folder}/skills/ship/{name}")), bytes);
        }
    }
}

#[test]
fn a_bom_crlf_and_utf_16_are_read() {
    let text = format!("\u{feff}{}", AGENT.replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let project = Project::empty();
        project.write(".claude/agents/tester.md", bytes).run("import claude").succeeds();
        assert_eq!(project.read(".hostmap/agents/tester.md"), AGENT);
    }
}

#[test]
fn unreadable_files_are_named_and_left_while_the_rest_is_imported() {
    let broken: [(&str, &[u8]); 4] = [
        (".gemini/commands/open.toml", b"prompt = \"\"\"never closed"),
        (".gemini/commands/bare.toml", b"description = \"No prompt\""),
        (".gemini/agents/binary.md", b"\x80\x81\0\xfe"),
        (".gemini/settings.json", b"{ \"mcpServers\": {"),
    ];
    let project = Project::empty();
    project.write(".gemini/agents/tester.md", AGENT);
    for (path, bytes) in broken {
        project.write(path, bytes);
    }
    let run = project.run("import gemini").succeeds();
    assert_eq!(specs(&project), [".hostmap/agents/tester.md"]);
    project.run("sync").succeeds();
    for (path, bytes) in broken {
        assert!(run.count(path) > 0, "{path} is not named: {run}");
        assert_eq!(project.bytes(path), bytes);
    }
}

#[test]
fn whatever_is_not_taken_is_listed() {
    let project = native();
    project.write(".claude/agents/README.md", "About.\n").write(".claude/notes.txt", "Mine.\n");
    project.write(".claude/settings.json", r#"{"model":"opus","cleanupPeriodDays":9}"#);
    project.write(".agents/plans/deploy.md", "Deploy.\n").write("src/main.c", "");
    let listed = left(&project.run("import claude antigravity --json").succeeds()).join("\n");
    for part in ["agents/README.md", "notes.txt", "cleanupPeriodDays", "plans/deploy.md"] {
        assert!(listed.contains(part), "{part} is not in:\n{listed}");
    }
    for part in ["tester", "model", "main.c"] {
        assert!(!listed.contains(part), "{part} is in:\n{listed}");
    }
}

#[test]
fn a_long_list_of_what_is_left_is_cut_unless_verbose() {
    let project = native();
    for number in 0..100 {
        project.write(&format!(".claude/notes/{number}.txt"), "");
    }
    assert!(project.run("import claude --dry-run").succeeds().count(".txt") < 100);
    assert_eq!(project.run("import claude --dry-run -v").succeeds().count(".txt"), 100);
}

/// The credential is in no message of any way to import, and in no file that is written.
#[track_caller]
fn assert_stays_secret(path: &str, content: &str) {
    let project = native();
    project.write(path, content.replace("SECRET", SECRET));
    for line in [
        "convert --from claude --to gemini --dry-run --diff",
        "import claude --dry-run --diff -v",
        "import claude --dry-run --diff --json",
        "import claude -v",
        "sync --dry-run --diff",
    ] {
        project.run(line).never_says(SECRET).never_says("panicked");
    }
    assert!(project.exists(".hostmap/agents/tester.md"));
    for (name, bytes) in project.snapshot() {
        assert!(name == path || !format!("{name}{bytes}").contains(SECRET), "{name} holds it: {bytes}");
    }
}

#[track_caller]
fn assert_server_stays_secret(server: Value) {
    assert_stays_secret(".mcp.json", &json!({ "mcpServers": { "db": server } }).to_string());
}

#[test]
fn a_credential_in_a_variable_or_a_header_stays_secret() {
    assert_server_stays_secret(json!({ "command": "db", "env": { "API_TOKEN": "SECRET" } }));
    for headers in [json!({ "Authorization": "Bearer SECRET" }), json!({ "X-Api-Key": "SECRET" })] {
        assert_server_stays_secret(
            json!({ "type": "http", "url": "https://example.com", "headers": headers }),
        );
    }
}

#[test]
fn a_credential_in_an_argument_stays_secret() {
    for args in [json!(["--api-key", "SECRET"]), json!(["--token=SECRET"]), json!(["-e", "API_KEY=SECRET"])] {
        assert_server_stays_secret(json!({ "command": "db", "args": args }));
    }
}

#[test]
fn a_credential_in_a_url_stays_secret() {
    assert_server_stays_secret(json!({ "type": "http", "url": "https://example.com/?api_key=SECRET" }));
    assert_server_stays_secret(json!({ "command": "db", "args": ["postgres://me:SECRET@example.com/db"] }));
}

#[test]
fn a_credential_in_a_hook_stays_secret() {
    let hooks = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "API_TOKEN=SECRET bye" }] }] } });
    assert_stays_secret(".claude/settings.json", &hooks.to_string());
}

#[test]
fn a_credential_in_a_permission_rule_stays_secret() {
    assert_stays_secret(
        ".claude/settings.json",
        r#"{"permissions":{"allow":["Bash(API_TOKEN=SECRET make:*)"]}}"#,
    );
}

#[test]
fn a_credential_in_an_agents_own_server_stays_secret() {
    let server = "mcpServers:\n  - db: { command: db, env: { API_TOKEN: SECRET } }";
    assert_stays_secret(".claude/agents/a.md", &format!("---\nname: a\ndescription: A\n{server}\n---\nA.\n"));
}

#[test]
fn a_credential_on_a_line_that_does_not_parse_stays_secret() {
    assert_stays_secret(".mcp.json", r#"{"mcpServers":{"db":{"env":{"API_TOKEN":"SECRET" ]"#);
}

#[test]
fn a_credential_that_is_pasted_into_an_output_stays_secret() {
    let project = Project::new("claude");
    project.server("db", "command: db\n").run("sync").succeeds();
    project.edit_json(".mcp.json", |file| file["mcpServers"]["db"]["env"] = json!({ "API_TOKEN": SECRET }));
    project.run("import claude --diff").succeeds().never_says(SECRET);
    project.assert_holds(".hostmap/mcps/db.yaml", "${API_TOKEN}");
    for (name, bytes) in project.snapshot().into_iter().filter(|(name, _)| !name.starts_with(STATE)) {
        assert!(name == ".mcp.json" || !bytes.contains(SECRET), "{name} holds it");
    }
}

#[test]
fn two_servers_with_different_credentials_do_not_share_a_variable() {
    let project = Project::empty();
    let server = |end: &str| json!({ "command": "db", "env": { "API_TOKEN": format!("{SECRET}{end}") } });
    project.write(
        ".mcp.json",
        json!({ "mcpServers": { "live": server("x"), "test": server("y") } }).to_string(),
    );
    project.run("import claude").succeeds();
    project.run("sync").succeeds();
    let servers = &project.json(".mcp.json")["mcpServers"];
    assert_ne!(servers["live"]["env"], servers["test"]["env"]);
}

const SERVERS: &str = r#"{"mcpServers":{"db":{"command":"from-the-file"}}}"#;

fn with_mcp_file(project: &Project, path: &str) {
    project
        .configure("antigravity", &format!("outputs: {{ antigravity: {{ mcp-file: {} }} }}\n", json!(path)));
}

#[test]
fn an_absolute_plugin_path_inside_the_project_is_read() {
    let (project, path) = (Project::empty(), ".agents/plugins/team/mcp_config.json");
    with_mcp_file(project.write(path, SERVERS), project.path(path).to_str().unwrap());
    project.run("import antigravity").succeeds();
    project.assert_holds(".hostmap/mcps/db.yaml", "from-the-file");
}

#[test]
fn a_plugin_path_outside_the_project_or_in_git_is_refused() {
    let project = Project::empty();
    project.write("../outside/mcp.json", SERVERS).write(".git/mcp.json", SERVERS);
    let absolute = [project.outside("mcp.json"), project.path(".git/mcp.json")];
    let absolute = absolute.iter().map(|path| path.to_str().unwrap());
    for path in absolute.chain(["../outside/mcp.json", ".git/mcp.json"]) {
        with_mcp_file(&project, path);
        for line in ["import antigravity", "import antigravity --dry-run --diff"] {
            project.run_without_writes(line).fails().says("mcp.json").never_says("from-the-file");
        }
    }
}

#[cfg(unix)]
mod unix {
    use pretty_assertions::assert_eq;

    use super::*;

    #[test]
    fn field_case_19_a_script_stays_executable() {
        for (line, folder) in
            [("import claude", ".hostmap"), ("convert --from claude --to gemini", ".gemini")]
        {
            let (project, script) = (Project::empty(), ".claude/skills/ship/bin/report.sh");
            project
                .write(".claude/skills/ship/SKILL.md", SKILL)
                .write(script, "true\n")
                .set_mode(script, 0o755);
            project.run(line).succeeds();
            assert_ne!(project.mode(&format!("{folder}/skills/ship/bin/report.sh")) & 0o100, 0);
            assert_eq!(project.mode(&format!("{folder}/skills/ship/SKILL.md")) & 0o111, 0);
        }
    }

    #[test]
    fn a_linked_folder_gives_one_spec_and_stays_a_link() {
        let project = Project::empty();
        project.write(".claude/skills/ship/SKILL.md", SKILL).link(".agents/skills", "../.claude/skills");
        project.run("import claude antigravity").succeeds();
        assert_eq!(specs(&project), [".hostmap/skills/ship/SKILL.md"]);
        assert_eq!(project.read(".hostmap/skills/ship/SKILL.md"), SKILL);
        project.run("sync").succeeds();
        assert!(project.path(".agents/skills").is_symlink());
        project.assert_settled();
    }

    #[test]
    fn a_linked_entry_point_gives_one_text_and_stays_a_link() {
        let project = Project::empty();
        project.write("AGENTS.md", "Be brief.\n").link("CLAUDE.md", "AGENTS.md");
        project.run("import claude codex").succeeds();
        assert_eq!(project.read(".hostmap/INSTRUCTIONS.md"), "Be brief.\n");
        project.run("sync").succeeds();
        assert!(project.path("CLAUDE.md").is_symlink());
        assert_eq!(project.read("AGENTS.md").matches("Be brief.").count(), 1);
        project.assert_settled();
    }

    #[test]
    fn a_linked_nested_entry_point_keeps_its_target() {
        let project = Project::empty();
        project.write("web/AGENTS.md", "Use rem.\n").link("web/CLAUDE.md", "AGENTS.md");
        project.run("import claude").succeeds();
        project.run("sync").succeeds();
        project.assert_holds("web/AGENTS.md", "Use rem.");
    }

    #[test]
    fn a_linked_skill_keeps_its_target() {
        let project = Project::empty();
        project.write("common/ship/SKILL.md", SKILL).link(".claude/skills/ship", "../../common/ship");
        project.run("import claude").succeeds();
        assert_eq!(project.read(".hostmap/skills/ship/SKILL.md"), SKILL);
        project.run("sync").succeeds();
        assert!(project.path(".claude/skills/ship").is_symlink());
        project.assert_holds("common/ship/SKILL.md", "Ship it.");
    }

    #[test]
    fn links_that_leave_the_project_or_lead_nowhere_are_named_and_not_read() {
        let project = native();
        project
            .write("../outside/private.md", "Private words.\n")
            .write(".claude/skills/ship/SKILL.md", SKILL);
        project.link(".claude/commands/out.md", project.outside("private.md"));
        project.link(".claude/skills/ship/data.txt", project.outside("private.md"));
        project.link(".claude/commands/gone.md", "nothing.md").link(".claude/commands/loop", ".");
        let run = project.run("import claude --diff").succeeds();
        run.says("out.md").says("data.txt").says("gone.md").never_says("Private words");
        assert_eq!(
            specs(&project),
            [".hostmap/INSTRUCTIONS.md", ".hostmap/agents/tester.md", ".hostmap/skills/ship/SKILL.md"]
        );
    }

    #[test]
    fn a_linked_plugin_folder_gives_no_access_to_a_file_outside() {
        let project = Project::empty();
        project
            .write("../outside/mcp_config.json", SERVERS)
            .link(".agents/plugins/team", project.outside(""));
        with_mcp_file(&project, ".agents/plugins/team/mcp_config.json");
        for line in ["import antigravity --dry-run --diff", "import antigravity"] {
            project.run_without_writes(line).says(".agents/plugins/team").never_says("from-the-file");
        }
    }
}

#[test]
fn settings_that_are_left_are_named_by_their_exact_key() {
    let project = Project::empty();
    project.write(
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Read"], "deny": [], "somethingNew": 1}}"#,
    );
    let left = project.run("import claude --json").succeeds().json()["left"].clone();
    assert_eq!(left.as_array().unwrap().len(), 1, "{left}");
    assert_eq!(left[0]["what"], ".claude/settings.json (permissions.somethingNew)");
}
