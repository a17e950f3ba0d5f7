//! A small program that takes the place of Gemini CLI: it reads that host's files and talks to the mock.
//!
//! It is this very test binary, which a script starts with only the test below.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Project, Run};

/// For a script that is named after the host.
pub(crate) fn script() -> String {
    let tests = std::env::current_exe().unwrap();
    format!(
        "STAND_IN_PROMPT=$2 exec '{}' --exact --nocapture verify_host::the_stand_in_starts",
        tests.display()
    )
}

/// Acts as the host when the script has started it, and otherwise checks that the script does start it.
#[test]
fn the_stand_in_starts() {
    if let Ok(prompt) = std::env::var("STAND_IN_PROMPT") {
        act(&prompt);
    } else {
        let project = Project::empty();
        project.write(".gemini/settings.json", "{,}");
        let run = Run::of(project.isolated("sh").args(["-c", &script(), "gemini", "-p", "hello"]));
        run.exits(52).says("Error in .gemini/settings.json");
    }
}

fn act(prompt: &str) {
    let Ok(settings) = serde_json::from_str::<Value>(&read(".gemini/settings.json").unwrap_or("{}".into()))
    else {
        eprintln!("Error in .gemini/settings.json: expected a key");
        std::process::exit(52);
    };
    settings["tools"]["discoveryCommand"].as_str().map(shell);
    settings["mcpServers"].as_object().into_iter().flatten().for_each(|(_, server)| list_tools(server));
    fire(&settings, "SessionStart", "startup");
    let mut history = vec![instructions(), offered_agents(), expand(prompt)];
    while let Some(call) = ask(&history).get("functionCall") {
        let (tool, args) = (call["name"].as_str().unwrap(), &call["args"]);
        let path = args["file_path"].as_str().unwrap_or_default();
        fire(&settings, "BeforeTool", tool);
        history.push(match tool {
            "read_file" => read_with_rules(path).unwrap_or_default(),
            "run_shell_command" => shell(args["command"].as_str().unwrap()),
            "write_file" => format!("{:?}", fs::write(path, "text")),
            _ => "no such tool".to_owned(),
        });
    }
    fire(&settings, "AfterAgent", "");
}

fn read(path: impl AsRef<Path>) -> Option<String> {
    fs::read_to_string(path).ok()
}

fn shell(line: &str) -> String {
    String::from_utf8(Command::new("sh").args(["-c", line]).output().unwrap().stdout).unwrap()
}

fn instructions() -> String {
    let text = read("GEMINI.md").unwrap_or_default();
    let included: String = text.split_whitespace().filter_map(|word| read(word.strip_prefix('@')?)).collect();
    text + &included
}

fn read_with_rules(path: &str) -> Option<String> {
    let ignored = read(".geminiignore").unwrap_or_default();
    let is_ignored = ignored.lines().filter_map(|line| line.strip_prefix('*')).any(|end| path.ends_with(end));
    let rules = read(Path::new(path).with_file_name("GEMINI.md")).unwrap_or_default();
    Some(read(path).filter(|_| !is_ignored)? + "\n" + &rules)
}

fn offered_agents() -> String {
    let offer = |entry: fs::DirEntry| {
        let text = read(entry.path())?;
        if text.contains("\ncolour:") {
            eprintln!(
                "Agent loading error: {}:\n  unknown key `colour`",
                dunce::canonicalize(entry.path()).ok()?.display()
            );
            return None;
        }
        let keys: Value = serde_yaml::from_str(text.split("---\n").nth(1)?).ok()?;
        keys["mcp_servers"]["own"]["command"].as_str().map(shell);
        Some(format!("- {}\n", keys["description"].as_str()?))
    };
    fs::read_dir(".gemini/agents").into_iter().flatten().flatten().filter_map(offer).collect()
}

fn expand(prompt: &str) -> String {
    let command = || {
        let (name, arguments) = prompt.strip_prefix('/')?.split_once(' ')?;
        let keys: toml::Table =
            read(format!(".gemini/commands/{}.toml", name.replace(':', "/")))?.parse().ok()?;
        let text = keys["prompt"].as_str()?.replace("{{args}}", arguments);
        let snippet = text.split_once("!{").and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
        Some(snippet.map_or(text.clone(), |(before, (line, after))| [before, &shell(line), after].concat()))
    };
    command().unwrap_or(prompt.to_owned())
}

fn fire(settings: &Value, event: &str, subject: &str) {
    let fits = |group: &&Value| group["matcher"].as_str().is_none_or(|matcher| matcher.contains(subject));
    for group in settings["hooks"][event].as_array().into_iter().flatten().filter(fits) {
        for hook in group["hooks"].as_array().unwrap() {
            shell(hook["command"].as_str().unwrap());
        }
    }
}

fn list_tools(server: &Value) {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
    if let Some(url) = server["httpUrl"].as_str() {
        post(url, &request);
        return;
    }
    let Some(program) = server["command"].as_str() else { return };
    let arguments = server["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut command = Command::new(program);
    let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _ = writeln!(child.stdin.take().unwrap(), "{request}");
    BufReader::new(child.stdout.take().unwrap()).lines().next();
    child.wait().unwrap();
}

/// The one part of the mock's answer.
fn ask(history: &[String]) -> Value {
    let tools =
        ["read_file", "write_file", "run_shell_command", "teleport"].map(|name| json!({ "name": name }));
    let base = std::env::var("GOOGLE_GEMINI_BASE_URL").unwrap();
    let body = json!({ "contents": history, "tools": [{ "functionDeclarations": tools }] });
    post(&format!("{base}/v1beta/models/any:generateContent"), &body)["candidates"][0]["content"]["parts"][0]
        .take()
}

fn post(url: &str, body: &Value) -> Value {
    let (port, path) = url.strip_prefix("http://127.0.0.1:").unwrap().split_once('/').unwrap();
    let (mut stream, body) = (TcpStream::connect(format!("127.0.0.1:{port}")).unwrap(), body.to_string());
    write!(stream, "POST /{path} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
}
