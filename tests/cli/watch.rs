//! `sync --watch`. The test waits for each run's last line, never for a time.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::Project;

/// Only so that a fault ends as a failure rather than a hang.
const PATIENCE: Duration = Duration::from_secs(120);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn it_syncs_each_save_and_survives_a_broken_spec_and_a_broken_config() {
    let project = Project::new("claude");
    let mut running = Running(project.command("sync --watch").spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let output = BufReader::new(running.0.stdout.take().unwrap());
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let until = |is_done: &dyn Fn(&str) -> bool| while !is_done(&lines.recv_timeout(PATIENCE).unwrap()) {};
    let until_written = |path: &str| until(&|line| line.starts_with("Watching") && project.exists(path));

    until(&|line| line.starts_with("Watching"));
    project.rule("first", "", "One.");
    until_written(".claude/rules/first.md");
    project.rule("first", "globs: [\n", "One.").write(".hostmap/mcps/a.yaml", "type: [");
    until(&|line| line == "Nothing was written.");
    project.assert_holds(".claude/rules/first.md", "One.");
    project.write("hostmap.yaml", "targets: [").remove(".hostmap/mcps").rule("first", "", "Two.");
    until(&|line| line.starts_with("Watching"));
    project.configure("claude, gemini", "");
    until_written("GEMINI.md");
    project.assert_holds(".claude/rules/first.md", "Two.");
    project.write(".hostmap/local/rules/mine.md", "Mine.\n");
    until_written(".claude/rules/mine.md");
}
