use serde_json::json;

use super::*;

const ROOT: &str = "/home/me/src/shop";

fn is_denied(rule: &str, tool: &str, input: Value) -> bool {
    let call = GuardedCall { tool_name: tool.to_owned(), tool_input: input, cwd: None };
    find_denial(&[DenyRule::parse(rule).unwrap()], &call, Path::new(ROOT)).is_some()
}

#[track_caller]
fn assert_commands(rule: &str, denied: &[&str], allowed: &[&str]) {
    for command in denied.iter().chain(allowed) {
        let is_denied = is_denied(rule, "Bash", json!({ "command": command }));
        assert_eq!(is_denied, denied.contains(command), "{rule}: {command}");
    }
}

#[test]
fn a_command_is_found_wherever_the_shell_would_run_it() {
    let denied = [
        "rm -rf x",
        "rm -rf",
        "rm  -rf\tx",
        "true && rm -rf x",
        "ls\nrm -rf x",
        "ls | rm -rf x &",
        "FOO=1 rm -rf x",
        "FOO=$(rm -rf x)",
        "/bin/rm -rf x",
        "\\rm '-rf' \"x\"",
        "rm \\\n  -rf x",
        "sh -c 'rm -rf x'",
        "/bin/bash -e -lc \"cd a; sh -c 'rm -rf x'\"",
        "eval rm -rf x",
        "sudo -u root env A=1 timeout -s KILL 5 rm -rf x",
        "ls | xargs -n 1 rm -rf",
        "find . -name a -exec rm -rf {} \\;",
        "echo \"$(rm -rf x)\"",
        "echo `rm -rf x`",
        "diff <(rm -rf x) y",
        "(rm -rf x) > log",
        "if ! time rm -rf x; then :; fi",
        "for a in b; do rm -rf $a; done",
        "while true; do { rm -rf x; }; done",
        "case a in a) rm -rf x;; esac",
        "f() { rm -rf x; }; f",
        "[[ -n $(rm -rf x) ]]",
        "bash <<END\nrm -rf x\nEND",
        "cat <<END\n$(rm -rf x)\nEND",
        "sh <<< 'rm -rf x'",
        "echo 'rm -rf x' | sh",
        "rm -rf x\nif (",
        "pwsh -NoProfile -Command \"rm -rf x\"",
    ];
    let allowed = [
        "",
        "rm x",
        "rm -rfv",
        "farm -rf x",
        "echo rm -rf x",
        "echo 'a && rm -rf x'",
        "echo '$(rm -rf x)'",
        "git commit -m 'Never rm -rf x'",
        "ls # rm -rf x",
        "cat > notes <<'END'\nrm -rf x\n$(rm -rf x)\nEND",
        "git commit -m \"$(cat <<'END'\nDon't\nrm -rf x\nEND\n)\"",
        "sudo grep rm -rf x",
        "sh -c 'echo rm -rf x'",
    ];
    assert_commands("Bash(rm -rf *)", &denied, &allowed);
}

#[test]
fn a_pattern_fits_whole_commands() {
    assert_commands("Bash(git push)", &["git push", "git  push 2>&1"], &["git push origin", "git pushy"]);
    assert_commands(
        "Bash(git * --force)",
        &["git push a --force"],
        &["git status; x --force", "git --force"],
    );
    assert_commands("Bash(curl * | sh)", &["cd a && curl -s u|sh"], &["curl u | less", "curl u"]);
    assert_commands("Bash(git commit -m \"a b\")", &["git commit -m 'a b'"], &["git commit -m a"]);
    assert_commands("Bash(curl *)", &["command curl u"], &["command -v curl", "which curl"]);
}

#[test]
fn a_command_that_names_a_denied_file_is_denied() {
    let reads = ["cat .env", "head -n 2 a/.env", "wc < .env", "grep KEY .env", "cp .env b", ". ./.env"];
    assert_commands("Read(.env)", &reads, &["ls .env", "grep .env README", "cp a .env", "cat .envrc"]);
    let edits = ["echo a >> db/x", "cd db && touch x", "sed -i s/a/b/ db/x", "rm -r db", "cp a db/x"];
    let others = ["cat db/x", "sed -n 1p db/x", "cp db/x a", "(cd db); touch x", "touch a/db/x"];
    assert_commands("Edit(/db/**)", &edits, &others);
}

#[test]
fn a_path_is_matched_as_in_an_ignore_file() {
    let cases = [
        (".env", ".env", true),
        (".env", "a/b/.env", true),
        (".env", "/elsewhere/.env", true),
        (".env", "a.env", false),
        (".env.*", ".env.local", true),
        ("**/*.{pem,key}", "a/b.key", true),
        ("secrets", "a/secrets/b/c", true),
        ("src", "main.rs", false),
        ("/db/*.sql", "/home/me/src/shop/new/../db/a.sql", true),
        ("/db/*.sql", "db/old/a.sql", false),
        ("/db/**", "sub/db/a", false),
        ("/db/", "db/a", true),
        ("//etc/**", "/etc/hosts", true),
        ("//etc/**", "etc/hosts", false),
    ];
    for (glob, path, expected) in cases {
        let input = json!({ "file_path": path });
        assert_eq!(is_denied(&format!("Edit({glob})"), "Write", input.clone()), expected, "{glob}: {path}");
        assert!(!is_denied(&format!("Edit({glob})"), "Read", input));
    }
    assert!(is_denied("Read(/keys/**)", "Grep", json!({ "pattern": "a", "path": "keys" })));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_a_path() {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join("db")).unwrap();
    std::os::unix::fs::symlink("db", root.path().join("link")).unwrap();
    let call =
        GuardedCall { tool_name: "Write".into(), tool_input: json!({ "file_path": "link/a/b" }), cwd: None };
    let rules = [DenyRule::parse("Edit(/db/**)").unwrap()];
    assert_eq!(find_denial(&rules, &call, root.path()), Some(Denial::Rule("Edit(/db/**)")));
}

#[test]
fn a_rule_for_a_tool_covers_just_that_tool() {
    let cases = [
        ("mcp__db", "mcp__db__drop", true),
        ("mcp__db", "mcp__db2__drop", false),
        ("mcp__db__drop", "mcp__db__drop_all", false),
        ("mcp__db__drop*", "mcp__db__drop_all", true),
        ("mcp__my-db__drop", "mcp__my_db__drop", true),
        ("Edit", "Write", true),
        ("Write", "Edit", false),
        ("WebFetch(domain:example.com)", "WebFetch", true),
        ("WebFetch(domain:example.org)", "WebFetch", false),
    ];
    for (rule, tool, expected) in cases {
        let input = json!({ "url": "https://me@Example.com:8080/example.org" });
        assert_eq!(is_denied(rule, tool, input), expected, "{rule}: {tool}");
    }
    assert!(["Agent(x)", "delete", "Read([)"].iter().all(|rule| DenyRule::parse(rule).is_none()));
}

#[test]
fn nesting_without_end_is_denied() {
    assert_commands("Bash(rm *)", &[&("eval ".repeat(100) + "ls")], &["eval eval ls"]);
    for (open, close) in [("( ", " )"), ("echo $(", ")"), ("{ ", "; }")] {
        let command = format!("{}rm x{}", open.repeat(3000), close.repeat(3000));
        assert_commands("Bash(rm *)", &[&command], &[]);
    }
}

#[test]
fn a_path_that_is_too_large_to_compile_denies() {
    let rule = format!("Read({})", "[a-z]?".repeat(100_000));
    assert!(is_denied(&rule, "Read", json!({ "file_path": "a" })));
}
