//! Kills, full disks and edits at every step of a run. A debug build takes its fault from `HOSTMAP_FAULT`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Instant;

use pretty_assertions::assert_eq;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{Project, Run, STATE, Snapshot};

const SERVERS: &str = r#"{"theme": "dark", "mcpServers": {"db": {"command": "mine"}}}"#;

/// A run that has work of every sort before it.
struct Scene {
    project: Project,
    command: &'static str,
    before: Snapshot,
    after: Snapshot,
    /// The files once that run has been reverted, which shows that its backups are of use.
    reverted: Snapshot,
}

fn files(project: &Project) -> Snapshot {
    let mut files = project.snapshot();
    files.retain(|path, _| !path.starts_with(STATE));
    files
}

fn with_fault(project: &Project, command: &str, fault: &str) -> Run {
    Run::of(project.command(command).env("HOSTMAP_FAULT", fault))
}

impl Scene {
    fn of(project: Project, command: &'static str) -> Self {
        let clean = project.duplicate();
        clean.run(command).succeeds();
        let after = files(&clean);
        clean.run("revert").succeeds();
        Self { before: files(&project), after, reverted: files(&clean), project, command }
    }

    /// It creates, updates, removes, merges and replaces.
    fn sync() -> Self {
        let project = Project::new("claude");
        project.agent("old", "", "Old.").rule("style", "", "Short.").run("sync").succeeds();
        project
            .remove(".hostmap/agents")
            .rule("style", "", "Shorter.")
            .skill("ship")
            .instructions("Be brief.");
        project.server("db", "command: db\n").write("CLAUDE.md", "By hand.\n").write(".mcp.json", SERVERS);
        Self::of(project, "sync --force")
    }

    /// Two hosts' agents merge into one spec, and a skill has an asset.
    fn import() -> Self {
        let project = Project::empty();
        let agent = |more: &str| format!("---\nname: helper\ndescription: Helps\n{more}---\nHelp.\n");
        project.write("CLAUDE.md", "By hand.\n").write(".mcp.json", SERVERS);
        project
            .write(".claude/agents/helper.md", agent("color: red\n"))
            .write(".gemini/agents/helper.md", agent("max_turns: 3\n"));
        project
            .write(".claude/skills/ship/SKILL.md", "---\ndescription: Ships\n---\nShip.\n")
            .write(".claude/skills/ship/a.txt", "a");
        Self::of(project, "import claude gemini")
    }

    fn revert() -> Self {
        let Self { project, command, .. } = Self::sync();
        project.run(command).succeeds();
        Self::of(project, "revert")
    }

    fn steps(&self) -> Vec<String> {
        let run = with_fault(&self.project.duplicate(), self.command, "list").succeeds();
        run.stderr.lines().filter_map(|line| line.strip_prefix("step ")).map(str::to_owned).collect()
    }

    /// Every file is as it was or as it will be, and the next run reaches the clean result.
    #[track_caller]
    fn assert_recovers(&self, project: &Project, when: &str) {
        for (path, text) in files(project) {
            assert!(
                [&self.before, &self.after].iter().any(|whole| whole.get(&path) == Some(&text)),
                "{when}: {path} holds {text}"
            );
        }
        project.run(self.command).succeeds();
        assert_eq!(self.after, files(project), "{when}");
        assert_eq!(std::fs::read_dir(project.path(STATE).join("staging")).unwrap().count(), 0, "{when}");
        assert!(
            !project.exists(".claude/agents")
                || self.after.keys().any(|path| path.starts_with(".claude/agents/")),
            "{when}"
        );
    }

    fn survives(&self, fault: &str) {
        let steps = self.steps();
        assert!(steps.len() > 10, "{steps:?}");
        for (number, step) in steps.iter().enumerate() {
            let (project, when) = (self.project.duplicate(), format!("{fault} at {number}, {step}"));
            let run = with_fault(&project, self.command, &format!("{fault}:{number}"));
            match run.code {
                Some(137) => assert_eq!(fault, "kill"),
                Some(1) => drop(run.says("cannot ").says("no storage space")),
                // A folder that cannot be made whole is written file by file, and an empty one may stay.
                _ => assert!(fault == "fail" && run.code == Some(0), "{when}: {run}"),
            }
            if fault == "fail" && step.starts_with("remove") {
                continue;
            }
            self.assert_recovers(&project, &when);
            project.run("revert").succeeds();
            assert_eq!(self.reverted, files(&project), "{when}, then revert");
        }
    }

    /// The times are seeded shares of a whole run's, from its first step on, where a kill can do harm.
    fn survives_kills_at_random(&self, kills: usize) {
        let mut dice = TestRng::from_seed(RngAlgorithm::ChaCha, &[9; 32]);
        let start = |project: &Project| {
            let mut child = paused(project, self.command, 0);
            drop(child.stdin.take());
            (child, Instant::now())
        };
        let timed = self.project.duplicate();
        let (mut child, started) = start(&timed);
        child.wait().unwrap();
        let whole = started.elapsed();
        for _ in 0..kills {
            let (project, share) = (self.project.duplicate(), dice.random_range(0.0..1.0));
            let (mut child, _) = start(&project);
            std::thread::sleep(whole.mul_f64(share));
            child.kill().and_then(|()| child.wait()).unwrap();
            self.assert_recovers(&project, &format!("a kill at {share:.2}"));
        }
    }
}

/// A run that has stopped at a step, and goes on once its input is closed.
fn paused(project: &Project, command: &str, step: usize) -> Child {
    let mut command = project.command(command);
    let mut child =
        command.env("HOSTMAP_FAULT", format!("wait:{step}")).stdin(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with("step "), "{line}");
    child
}

/// For each of the three commands, which makes 200 in all.
fn kills() -> usize {
    std::env::var("HOSTMAP_KILLS").map_or(67, |number| number.parse().unwrap())
}

#[test]
fn sync_survives_a_kill_at_any_step_or_time() {
    let scene = Scene::sync();
    scene.survives("kill");
    scene.survives_kills_at_random(kills());
}

#[test]
fn import_survives_a_kill_at_any_step_or_time() {
    let scene = Scene::import();
    scene.survives("kill");
    scene.survives_kills_at_random(kills());
}

#[test]
fn revert_survives_a_kill_at_any_step_or_time() {
    let scene = Scene::revert();
    scene.survives("kill");
    scene.survives_kills_at_random(kills());
}

#[test]
fn sync_survives_a_full_disk_at_any_step() {
    Scene::sync().survives("fail");
}

#[test]
fn a_backup_and_a_shared_file_are_flushed_before_the_old_copy_goes() {
    let steps = Scene::sync().steps();
    let at = |step: &str, path: &str| {
        steps.iter().position(|one| one.starts_with(step) && one.ends_with(path)).unwrap()
    };
    assert!(at("flushed", "backups/1/CLAUDE.md") < at("move", "project/CLAUDE.md"));
    assert!(at("flushed", "backups/1/.mcp.json") < at("move", "project/.mcp.json"));
    assert!(at("flushed", "project/.mcp.json") < at("move", "project/.mcp.json"));
}

#[test]
fn a_file_that_is_edited_or_made_between_plan_and_apply_stays() {
    for path in
        [".claude/rules/style.md", ".claude/agents/old.md", ".mcp.json", ".claude/skills/ship/SKILL.md"]
    {
        let Scene { project, command, .. } = Scene::sync();
        let child = paused(&project, command, 0);
        project.write(path, "Just now.\n");
        Run::from(child.wait_with_output().unwrap())
            .fails()
            .says(path)
            .says("changed while hostmap was running");
        assert_eq!(project.read(path), "Just now.\n");
    }
}

#[test]
fn a_sync_that_waits_for_another_reads_the_specs_afterwards() {
    let project = Project::synced();
    let first = paused(project.instructions("First."), "sync", 0);
    let second = project.command("sync").spawn().unwrap();
    project.instructions("Second.");
    for child in [first, second] {
        Run::from(child.wait_with_output().unwrap()).succeeds();
    }
    project.assert_holds("CLAUDE.md", "Second.");
}

#[test]
fn a_write_that_the_system_refuses_leaves_the_old_file() {
    let project = Project::synced();
    let before = project.outputs();
    project.instructions(&"Long. ".repeat(5000));
    let mut limited = project.isolated("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" sync", env!("CARGO_BIN_EXE_hostmap")]);
    Run::of(&mut limited).fails().says("cannot write");
    assert_eq!(before, project.outputs());
    project.run("sync").succeeds();
}

#[test]
fn a_read_only_folder_is_named() {
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;
    let project = Project::synced();
    project.agent("reviewer", "", "Changed.");
    let mut command = project.command("sync");
    // No mode stops root, so the project goes to another user, with a copy of the program that they can reach.
    if Run::of(project.isolated("id").arg("-u")).stdout.trim() == "0" {
        std::fs::copy(env!("CARGO_BIN_EXE_hostmap"), project.outside("hostmap")).unwrap();
        Run::of(project.isolated("chown").args(["-R", &NOBODY.to_string(), ".."])).succeeds();
        command = project.isolated("sh");
        command.args(["-c", "../outside/hostmap sync"]).uid(NOBODY);
    }
    project.set_mode(".claude/agents", 0o555);
    let run = Run::of(&mut command);
    project.set_mode(".claude/agents", 0o755).assert_holds(".claude/agents/reviewer.md", "Review it.");
    run.fails().says("cannot write `.claude/agents/reviewer.md`");
    project.run("sync").succeeds();
    project.assert_settled();
}

#[test]
fn a_named_pipe_is_named_wherever_it_stands_and_never_waited_for() {
    for path in [
        ".hostmap/rules/a.md",
        ".hostmap/INSTRUCTIONS.md",
        "CLAUDE.md",
        ".hostmap/hostmap.lock",
        ".hostmap/.state/lock",
        "hostmap.local.yaml",
        ".claude/agents/reviewer.md",
    ] {
        let project = Project::synced();
        project.write(path, "").remove(path);
        Run::of(project.isolated("mkfifo").arg(path)).succeeds();
        project.run("sync").fails().says(path).says("not a regular file");
    }
}

#[test]
fn a_damaged_lock_and_state_lose_nothing_and_a_newer_state_stops_the_run() {
    let project = Project::synced();
    let before = project.outputs();
    project
        .write(".hostmap/hostmap.lock", b"\xff\0 junk")
        .write(".hostmap/.state/state.json", "{\"claims\": [");
    project.run("sync").succeeds().says("damaged");
    assert_eq!(before, project.outputs());
    project.assert_settled();
    project.write(".hostmap/.state/state.json", "{\"format\": 99}");
    for command in ["sync", "import claude", "revert"] {
        project.run_without_writes(command).fails().says("upgrade hostmap");
    }
}
