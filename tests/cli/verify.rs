//! `verify`, `table verify` and the sandbox, with a stand-in for the host.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::support::{Project, Run};
use crate::verify_host;

/// A project for Gemini CLI, and a `PATH` that has the stand-in and no real host.
pub(crate) struct Bench {
    pub project: Project,
}

impl Bench {
    pub(crate) fn new() -> Self {
        let bench = Self { project: Project::new("gemini") };
        fs::create_dir(bench.project.outside("bin")).unwrap();
        for name in ["sh", "cat", "env", "git", "sleep", "touch"] {
            bench.project.provide(name);
        }
        // Only Linux has these, and `verify` must work without `unshare`.
        for name in ["setsid", "unshare"] {
            if let Ok(path) = which::which(name) {
                symlink(path, bench.project.outside("bin").join(name)).unwrap();
            }
        }
        bench.install("gemini", &verify_host::script());
        bench.project.instructions("Keep every change small and tested.");
        bench
    }

    /// Another process writes the script, so that no thread of ours holds it open while it is run.
    pub(crate) fn install(&self, program: &str, script: &str) {
        let (draft, path) = (self.project.outside("draft"), self.project.outside("bin").join(program));
        fs::write(&draft, format!("#!/bin/sh\n[ \"$1\" = --version ] && echo v9.8.7 && exit\n{script}\n"))
            .unwrap();
        Run::of(Command::new("cp").arg(&draft).arg(&path)).succeeds();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        self.project.write(&format!(".hostmap/{path}"), text);
        self
    }

    pub(crate) fn sync(&self) -> &Self {
        self.project.run("sync").succeeds();
        self
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = self.project.command(line);
        fs::create_dir_all(self.project.outside("tmp")).unwrap();
        command.env("PATH", self.project.outside("bin")).env("TMPDIR", self.project.outside("tmp"));
        command.env("PRIVATE_TOKEN", "of-the-user");
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// A command that leaves a trace outside the sandbox.
    fn touch(&self, name: &str) -> String {
        format!("touch {}", self.project.outside(&format!("{name}.ran")).display())
    }

    fn traces(&self) -> Vec<String> {
        let files = self.project.surroundings().into_keys();
        files
            .filter_map(|path| Some(path.strip_prefix("outside/")?.strip_suffix(".ran")?.to_owned()))
            .collect()
    }

    pub(crate) fn without_namespaces(self) -> Self {
        let _ = fs::remove_file(self.project.outside("bin/unshare"));
        self
    }

    /// Fails unless this machine lets `verify` start a host in namespaces of its own.
    #[cfg(target_os = "linux")]
    fn with_namespaces(self) -> Self {
        let run = self.sync().run("verify --json");
        assert!(run.json()["network"] == "cut-off", "this test needs namespaces: {run}");
        self
    }

    /// Makes the host hang, with a child that has left it. The pipe ends when both are gone.
    #[cfg(target_os = "linux")]
    fn hang(&self) -> impl FnOnce() -> fs::File + use<> {
        let pipe = self.project.outside("pipe");
        Run::of(Command::new("mkfifo").arg(&pipe)).succeeds();
        let linger = "sleep 100; echo left >&3";
        assert!(self.project.outside("bin/setsid").exists(), "this test needs `setsid` on the PATH");
        self.install(
            "gemini",
            &format!("exec 3>'{}'\n(setsid sh -c '{linger}' &)\n{linger}", pipe.display()),
        );
        move || fs::File::open(pipe).unwrap()
    }

    #[cfg(target_os = "linux")]
    #[track_caller]
    fn assert_nothing_left(&self, mut pipe: fs::File) {
        let mut written = String::new();
        std::io::Read::read_to_string(&mut pipe, &mut written).unwrap();
        assert_eq!(written, "");
    }
}

/// Each spec of the first host as `kind name: status`.
#[track_caller]
fn statuses(run: &Run) -> Vec<String> {
    let line = |spec: &Value| {
        let [kind, name, status] = ["kind", "name", "status"].map(|key| spec[key].as_str().unwrap());
        format!("{kind} {name}: {status}")
    };
    run.json()["hosts"][0]["specs"].as_array().unwrap().iter().map(line).collect()
}

/// One of everything that can run a command.
fn armed() -> Bench {
    let bench = Bench::new();
    let answer = r#"read -r line; echo '{"id": 1, "result": {"tools": []}}'"#;
    let servers = format!("x-gemini: {{ mcpServers: {{ own: {{ command: {} }} }} }}\n", bench.touch("agent"));
    bench.project.agent("reviewer", &servers, "Review it.");
    bench.project.replace(".hostmap/agents/reviewer.md", "The reviewer", "Reviews each change for faults");
    bench
        .write("hooks/start.yaml", &format!("on: session-start\ncommand: {}", bench.touch("hook")))
        .write("mcps/db.yaml", "command: sh\nargs: [serve.sh]")
        .write(
            "commands/git/log.md",
            &format!("Summarise the log of $ARGUMENTS: !`{}`", bench.touch("snippet")),
        )
        .sync();
    bench.project.write("serve.sh", format!("{}; {answer}", bench.touch("server")));
    bench.project.edit_json(".gemini/settings.json", |settings| {
        settings["tools"] = serde_json::json!({ "discoveryCommand": bench.touch("setting") });
    });
    bench
}

#[test]
fn each_spec_is_reported_beside_the_versions_and_the_trust_steps() {
    let bench = Bench::new();
    bench
        .write("rules/api.md", "---\nscope: api\n---\nVersion every public endpoint.")
        .write("agents/scout.md", "---\ndescription: Finds the files that matter\n---\nLook.")
        .write("hooks/guard.yaml", "on: before-tool\nmatch: shell\ncommand: check")
        .write("hooks/web.yaml", "on: before-tool\nmatch: web\ncommand: check")
        .write("hooks/notice.yaml", "event: Notification\ncommand: check")
        .write("hooks/off.yaml", "on: stop\ncommand: check\ndisabled: true")
        .write("mcps/docs.yaml", "type: http\nurl: https://example.com/mcp")
        .write("ignore/keys.md", "*.pem")
        .sync();
    let before = (bench.project.snapshot(), bench.project.surroundings());
    let run = bench.run("verify --json").succeeds();
    let wanted = [
        "instructions instructions: loaded",
        "rule api: loaded",
        "agent scout: loaded",
        "hook guard: loaded",
        "hook notice: not-checkable",
        "hook off: not-checkable",
        "hook web: not-checkable",
        "mcp docs: loaded",
        "ignore keys: loaded",
    ];
    assert_eq!(statuses(&run), wanted);
    assert_eq!(before, (bench.project.snapshot(), bench.project.surroundings()));
    bench.run("verify").succeeds().says("gemini 9.8.7 (hostmap was checked against 0.").says("acknowledge");
    assert_eq!(bench.run("verify -q").succeeds().stdout, "");
}

#[test]
fn a_file_that_the_host_skips_is_not_loaded_and_comes_with_the_complaint() {
    let bench = Bench::new();
    bench
        .write("agents/scout.md", "---\ndescription: Finds the files that matter\n---\nLook around first.")
        .sync();
    bench.project.replace(".gemini/agents/scout.md", "name: scout\n", "name: scout\ncolour: red\n");
    let run = bench.run("verify -q").fails().says("not loaded").never_says("instructions");
    run.says("Agent loading error: .gemini/agents/scout.md: unknown key `colour`");
}

#[test]
fn a_host_that_rejects_the_users_own_layout_of_a_file_fails_with_its_words() {
    let bench = Bench::new();
    bench.write("hooks/start.yaml", "on: session-start\ncommand: greet").sync();
    bench.project.replace(".gemini/settings.json", "  }\n}", "  },\n}");
    bench.run("verify").fails().says("exited with 52").says("Error in .gemini/settings.json");
}

#[test]
fn neither_an_exit_code_nor_a_file_name_is_evidence() {
    let bench = Bench::new();
    bench.sync().install("gemini", "echo loaded GEMINI.md; cat GEMINI.md");
    assert_eq!(statuses(&bench.run("verify --json").fails()), ["instructions instructions: not-loaded"]);
}

#[test]
fn outputs_that_are_missing_or_out_of_date_are_not_loaded() {
    let bench = Bench::new();
    bench.write("hooks/start.yaml", "on: session-start\ncommand: greet").sync();
    bench
        .write("hooks/start.yaml", "on: session-start\ncommand: wave")
        .write("commands/new.md", "Do something new.");
    bench.project.instructions("Keep every change small and tested.\n\nAnd document all that is public.");
    let run = bench.run("verify").fails().says("`.gemini/commands/new.toml` is missing");
    assert_eq!(run.count("run `hostmap sync`"), 3);
}

#[test]
fn the_projects_commands_do_not_run() {
    let bench = armed();
    let run = bench.run("verify --json").succeeds().says("a stand-in's output for its snippet");
    assert!(statuses(&run).iter().all(|line| line.ends_with(": loaded")), "{run}");
    assert_eq!(bench.traces(), [""; 0]);
}

#[test]
fn the_projects_commands_run_on_request() {
    let bench = armed();
    bench.run("verify --run-commands").succeeds().says("its command ran").says("the server named its tools");
    assert_eq!(bench.traces(), ["agent", "hook", "server", "setting", "snippet"]);
    bench.write("hooks/start.yaml", "on: session-start\ncommand: ./gone.sh");
    bench.write("mcps/db.yaml", "command: gone").sync();
    assert_eq!(bench.run("verify --run-commands -q").fails().count("not loaded  "), 2);
    bench
        .write("hooks/start.yaml", "on: session-start\ncommand: echo No module named policy >&2; exit 1")
        .sync();
    bench.run("verify --run-commands").fails().says("crashed").says("exited with 1 (No module named policy)");
}

#[test]
fn a_projects_own_table_may_move_a_stand_in_but_not_arm_it() {
    let bench = Bench::new();
    bench.write("hooks/start.yaml", "on: session-start\ncommand: greet");
    bench.write("mappings/gemini.yaml", "words: { events: { session-start: SessionEnd } }").sync();
    assert_eq!(statuses(&bench.run("verify --json").fails())[1], "hook start: not-loaded");
    let row = format!("{{ when: null, from: null, via: null, else: null, set: {} }}", bench.touch("table"));
    let patch = format!("routes: {{ hook: {{ fields: {{ hooks: {{ fields: {{ command: {row} }} }} }} }} }}");
    bench.write("mappings/gemini.yaml", &patch).sync();
    assert_eq!(statuses(&bench.run("verify --json").succeeds())[1], "hook start: not-checkable");
    assert_eq!(bench.traces(), [""; 0]);
}

#[test]
fn an_entry_point_that_is_a_link_is_followed() {
    let bench = Bench::new();
    bench.project.link("GEMINI.md", "docs/AGENTS.md");
    assert_eq!(
        statuses(&bench.sync().run("verify --json").succeeds()),
        ["instructions instructions: loaded"]
    );
}

#[test]
fn a_host_that_is_missing_or_cannot_be_started_is_reported_and_proves_nothing() {
    let bench = Bench::new();
    bench.project.configure("gemini, claude, cursor", "");
    bench.sync().run("verify").succeeds().says("claude: not installed").says("cursor: not checkable");
    bench.run("verify claude cursor").fails().says("Nothing could be checked");
    bench.run("verify gemeni").fails().says("unknown host");
    bench.run("table verify claude").fails().says("not-installed").says("npm install");
}

#[test]
fn a_host_gets_a_dummy_key_and_nothing_of_the_users() {
    let bench = Bench::new();
    bench.install("gemini", "env; cat ~/.gemini/settings.json");
    let run = bench.run("sandbox gemini").succeeds().says("GEMINI_API_KEY=dummy-key").says("gemini-api-key");
    run.never_says("PRIVATE_TOKEN").says(&format!("HOME={}", bench.project.outside("tmp").display()));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Linux namespaces"]
fn a_host_has_no_network_but_loopback() {
    let bench = Bench::new().with_namespaces();
    bench.install("gemini", "cat /proc/net/dev");
    let report = bench.run("sandbox gemini").succeeds().json();
    let printed = report["stdout"].as_str().unwrap();
    assert_eq!(printed.split_once("compressed\n").unwrap().1.lines().count(), 1, "{printed}");
}

#[test]
fn a_network_that_cannot_be_cut_off_is_reported() {
    let bench = Bench::new().without_namespaces();
    bench.sync().run("verify").succeeds().says("The network was not cut off");
    bench.run("verify --offline").fails().says("cannot cut off the network");
}

#[test]
fn hosts_run_side_by_side() {
    let bench = Bench::new();
    let pipe = bench.project.outside("pipe");
    Run::of(Command::new("mkfifo").arg(&pipe)).succeeds();
    bench.project.configure("gemini, claude", "");
    bench.install("claude", &format!("echo hello >'{}'", pipe.display()));
    bench.install("gemini", &format!("cat '{}'\n{}", pipe.display(), verify_host::script()));
    assert_eq!(statuses(&bench.sync().run("verify --json")), ["instructions instructions: loaded"]);
}

#[cfg(target_os = "linux")]
fn assert_no_process_outlives_the_deadline(bench: &Bench) {
    let started = bench.sync().hang();
    let verify = bench.command("verify --timeout 3s").spawn().unwrap();
    let pipe = started();
    Run::from(verify.wait_with_output().unwrap()).fails().says("did not finish in time");
    bench.assert_nothing_left(pipe);
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_the_deadline() {
    assert_no_process_outlives_the_deadline(&Bench::new().without_namespaces());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Linux namespaces"]
fn no_process_in_a_namespace_outlives_the_deadline() {
    assert_no_process_outlives_the_deadline(&Bench::new().with_namespaces());
}

#[cfg(target_os = "linux")]
fn assert_no_process_outlives_the_signal(bench: &Bench, signal: &str) {
    let started = bench.sync().hang();
    let verify = bench.command("verify").spawn().unwrap();
    let pipe = started();
    Run::of(Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", verify.id()))).succeeds();
    let run = Run::from(verify.wait_with_output().unwrap());
    if signal == "INT" {
        run.fails().says("interrupted");
        assert_eq!(fs::read_dir(bench.project.outside("tmp")).unwrap().count(), 0);
    }
    bench.assert_nothing_left(pipe);
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_ctrl_c_or_a_kill() {
    for signal in ["INT", "KILL"] {
        assert_no_process_outlives_the_signal(&Bench::new().without_namespaces(), signal);
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Linux namespaces"]
fn no_process_in_a_namespace_outlives_ctrl_c_or_a_kill() {
    for signal in ["INT", "KILL"] {
        assert_no_process_outlives_the_signal(&Bench::new().with_namespaces(), signal);
    }
}

const CLAIMS: &str = "table verify gemini --only instructions,agent-offered,hook-stop,mcp-http";

#[test]
fn a_table_whose_claims_hold_passes_and_new_tools_are_listed() {
    let run = Bench::new().run(CLAIMS).succeeds().says("gemini@9.8.7: 6 passed, 0 failed");
    run.says("Tools that the table does not know: teleport.");
}

#[test]
fn each_break_of_a_table_fails_a_claim_at_its_line() {
    let bench = Bench::new();
    let breaks = [
        "outputs: { agents-dir: { project: .gemini/agent } }",
        "routes: { mcp: { entry: { at: servers.<name> } } }",
        "words: { events: { stop: SessionStart } }",
    ];
    let run =
        bench.write("mappings/gemini.yaml", &breaks.join("\n")).run(&format!("{CLAIMS} --json")).fails();
    let place = |finding: &Value| {
        let id = finding["message"].as_str().unwrap().split('`').nth(1).unwrap();
        format!("{id} {}:{}", finding["path"].as_str().unwrap(), finding["line"])
    };
    let wanted = [("mcp-http", 2), ("hook-stop", 3), ("agent-offered", 1)];
    assert_eq!(
        run.findings("disproved").iter().map(place).collect::<Vec<_>>(),
        wanted.map(|(id, line)| format!("{id} .hostmap/mappings/gemini.yaml:{line}"))
    );
}

#[test]
fn a_claim_of_a_built_in_table_names_its_line_there() {
    let bench = Bench::new();
    let run = bench.run("table verify gemini --only tool-Read,tool-Grep").fails();
    run.says("--> mappings/gemini.yaml:").says("Grep: grep_search").says("1 passed, 1 failed");
    bench.run("table verify gemini --only nothing").fails().says("0 passed");
}

#[test]
fn only_with_a_kind_selects_all_its_claims() {
    let bench = Bench::new();
    // A host that gives up at once fails every claim, which is quick and still names them.
    bench.install("gemini", "exit 1");
    for (kind, some, not) in [
        ("agent", ["agent-turns", "settings-deny-agent"], "mcp-exclude"),
        ("tool", ["tool-Write", "agent-tool-Write"], "hook-before-tool"),
        ("hook", ["dialect-shell", "event-BeforeTool"], "agent"),
        ("mcp", ["mcp-exclude", "hook-match-mcp"], "hook-stop"),
        ("run:command", ["command", "command-prose"], "skill-as-command"),
    ] {
        let report = bench.run(&format!("table verify gemini --json --only {kind}")).fails().json();
        let ids: Vec<&Value> =
            report["claims"].as_array().unwrap().iter().map(|claim| &claim["id"]).collect();
        assert!(some.iter().all(|id| ids.contains(&&Value::from(*id))), "{kind}: {ids:?}");
        assert!(!ids.contains(&&Value::from(not)), "{kind}: {ids:?}");
    }
}

#[test]
fn the_rows_that_nothing_tried_are_listed_and_a_patched_row_is_blamed() {
    let bench = Bench::new();
    bench.install("gemini", "exit 1");
    let patch = "routes:\n  agent:\n    fields:\n      max_turns: null\n      turns: { from: maxTurns }\n  \
                 mcp: { fields: { folders: { from: roots } } }\n";
    let run = bench.write("mappings/gemini.yaml", patch).run("table verify gemini").fails();
    let stdout = run.stdout.clone();
    let line = |start: &str| stdout.lines().find(|line| line.starts_with(start)).unwrap().to_owned();
    assert!(line("Other rows that nothing tried").contains("routes.mcp.fields.folders"));
    assert!(line("Restrictions that nothing tried").contains("dialect.tools.read_many_files"));
    assert!(line("Rows that were loaded").contains("routes.agent.fields.timeout_mins"));
    assert!(!stdout.contains("routes.agent.fields.turns") && !stdout.contains("words.tools.Write"));
    bench.run("table verify gemini --only agent-turns").fails().says("--> .hostmap/mappings/gemini.yaml:5:");
}

#[test]
fn the_mock_follows_its_script() {
    let bench = Bench::new();
    let script = r#"[{"call":"shell","command":"env"},{"text":"bye"}]"#;
    let run = bench.run(&format!("sandbox gemini --env GIVEN=here --script {script}")).succeeds().json();
    let has_output = |request: &Value| request["text"].as_str().unwrap().contains("GIVEN=here");
    assert_eq!(run["requests"].as_array().unwrap().iter().map(has_output).collect::<Vec<_>>(), [false, true]);
    bench.run(r#"sandbox gemini --script [{"call":"fly"}]"#).fails().says("no call `fly`");
}
