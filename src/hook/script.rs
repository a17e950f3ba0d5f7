//! Runs a hook's command on one input, within a time limit.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::Launcher;
use crate::base::value::Map;
use crate::launch::process::{KillScope, ProcessEnd, SupervisedChild};
use crate::model::portable::PORTABLE;

/// How long the command may be silent before it is asked whether it has ended.
const QUIET_PERIOD: Duration = Duration::from_millis(50);

/// The pause before a command that has closed its output is asked again whether it has ended.
const CLOSING_PAUSE: Duration = Duration::from_micros(100);

/// The most bytes of each stream that are kept.
const MOST_BYTES: usize = 16 << 20;

/// What a hook's command printed, and how it ended.
pub(super) struct ScriptOutput {
    /// The exit code, or `None` if a signal ended the command.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Some bytes that a command has printed.
enum PrintedBytes {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

/// Runs a launcher's command in the project's root. An error says why there is no output.
pub(super) fn run(
    launcher: &Launcher,
    root: &Path,
    input: &Map,
    deadline: Option<Instant>,
) -> Result<ScriptOutput, String> {
    let too_slow = || format!("it took longer than {} s", launcher.time_limit().as_secs_f64());
    // The runs for the earlier files of a patch may have used up the time, and this file must not pass as checked.
    if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
        return Err(too_slow());
    }
    let (mut child, printed) =
        start(launcher, root, input).map_err(|error| format!("it cannot start: {error}"))?;
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let mut ended_at: Option<Instant> = None;
    loop {
        let end = child.poll(deadline).map_err(|error| error.to_string())?;
        let exit_code = match end {
            Some(ProcessEnd::Exited(status)) => Some(status.code()),
            Some(ProcessEnd::TimedOut) => return Err(too_slow()),
            Some(ProcessEnd::Interrupted) => return Err("it was interrupted".to_owned()),
            None => None,
        };
        let received = printed.recv_timeout(QUIET_PERIOD);
        match &received {
            Ok(PrintedBytes::Stdout(bytes)) if stdout.len() < MOST_BYTES => stdout.extend(bytes),
            Ok(PrintedBytes::Stderr(bytes)) if stderr.len() < MOST_BYTES => stderr.extend(bytes),
            Err(RecvTimeoutError::Disconnected) if exit_code.is_none() => thread::sleep(CLOSING_PAUSE),
            _ => {}
        }
        let Some(exit_code) = exit_code else { continue };
        // What the command left in the background may hold its pipes open. That is neither awaited nor ended.
        let is_drained = received.is_err_and(|error| error == RecvTimeoutError::Disconnected);
        if is_drained || ended_at.get_or_insert_with(Instant::now).elapsed() > 4 * QUIET_PERIOD {
            std::mem::forget(child);
            let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            return Ok(ScriptOutput { exit_code, stdout, stderr });
        }
    }
}

/// Starts the command, with threads that feed it and read it, so that no full pipe can stall it.
fn start(
    launcher: &Launcher,
    root: &Path,
    input: &Map,
) -> io::Result<(SupervisedChild, Receiver<PrintedBytes>)> {
    let mut command = command_of(launcher)?;
    command.current_dir(root).env(&PORTABLE.project_variable, root);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = SupervisedChild::spawn(&mut command, KillScope::Descendants)?;
    let (sender, receiver) = mpsc::channel();
    if let Some(mut stdin) = child.pipes.stdin.take() {
        let line = serde_json::to_string(input)? + "\n";
        thread::Builder::new().spawn(move || stdin.write_all(line.as_bytes()))?;
    }
    if let Some(stdout) = child.pipes.stdout.take() {
        forward(stdout, PrintedBytes::Stdout, sender.clone())?;
    }
    if let Some(stderr) = child.pipes.stderr.take() {
        forward(stderr, PrintedBytes::Stderr, sender)?;
    }
    Ok((child, receiver))
}

fn forward(
    mut stream: impl Read + Send + 'static,
    label: fn(Vec<u8>) -> PrintedBytes,
    sender: Sender<PrintedBytes>,
) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 16 << 10];
        while let Ok(length @ 1..) = stream.read(&mut buffer) {
            let _ = sender.send(label(buffer[..length].to_vec()));
        }
    })?;
    Ok(())
}

/// Returns the program that runs a launcher's command. As the protocol has it, that is a POSIX shell, or
/// PowerShell on a Windows that has none.
fn command_of(launcher: &Launcher) -> io::Result<Command> {
    if let Some(arguments) = &launcher.hostmap {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(arguments);
        return Ok(command);
    }
    let script = launcher.command.as_deref().unwrap_or_default();
    let shell = launcher.shell.as_deref();
    if cfg!(windows)
        && let Some(script) = &launcher.command_windows
    {
        return Ok(in_powershell(script));
    }
    let mut command = match shell {
        Some("powershell") => return Ok(in_powershell(script)),
        _ if cfg!(windows) => match git_shell() {
            Some(program) => Command::new(program),
            None => return Ok(in_powershell(script)),
        },
        _ => Command::new(shell.unwrap_or("sh")),
    };
    command.args(["-c", script]);
    Ok(command)
}

/// Returns the shell of Git for Windows, which is seldom on the `PATH` itself.
fn git_shell() -> Option<std::path::PathBuf> {
    let git = which::which("git").ok()?;
    git.ancestors().take(4).map(|folder| folder.join("bin/bash.exe")).find(|shell| shell.is_file())
}

fn in_powershell(line: &str) -> Command {
    let variable = &PORTABLE.project_variable;
    // Left to itself, PowerShell turns exit code 2 into 1.
    let script =
        format!("${variable} = $env:{variable}\n{line}\nif ($LASTEXITCODE) {{ exit $LASTEXITCODE }}");
    let mut command = Command::new(if cfg!(windows) { "powershell" } else { "pwsh" });
    command.args(["-NoProfile", "-NonInteractive", "-Command", &script]);
    command
}
