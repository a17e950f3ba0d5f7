//! Files that are copied, not rendered.

use pretty_assertions::assert_eq;

use crate::support::Project;

const SOURCE: &str = ".hostmap/skills/ship";
const COPIES: [&str; 3] = [".claude/skills/ship", ".gemini/skills/ship", ".agents/skills/ship"];

fn with_asset(name: &str, bytes: &[u8]) -> Project {
    let project = Project::new("claude, gemini, antigravity");
    project.skill("ship").write(&format!("{SOURCE}/{name}"), bytes);
    project
}

#[test]
fn field_case_18_assets_keep_their_bytes() {
    let assets: [(&str, &[u8]); 5] = [
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0\xff"),
        ("terms.csv", b"caf\xe9;na\xefve \r\n"),
        ("deep/a b é.md", b"\xef\xbb\xbf{{ x }} $ARGUMENTS\r\n"),
        ("broken.json", b"{"),
        ("empty", b""),
    ];
    for (name, bytes) in assets {
        let project = with_asset(name, bytes);
        project.run("sync --diff").succeeds();
        for copy in COPIES {
            assert_eq!(project.bytes(&format!("{copy}/{name}")), bytes);
        }
        project.assert_settled();
    }
}

#[test]
fn any_change_to_an_asset_reaches_its_copies() {
    let versions: [&[u8]; 4] = [b"{\"a\": 1}\r\n", b"{\"a\": 1}\n", b"{\"a\":1} \n", b"{\"a\":1} \r\n"];
    let project = with_asset("data.json", b"");
    for bytes in versions {
        project.write(&format!("{SOURCE}/data.json"), bytes).run("sync").succeeds();
        assert_eq!(project.bytes(".claude/skills/ship/data.json"), bytes);
    }
}

#[test]
fn a_binary_copy_whose_line_ends_were_changed_is_drift() {
    let project = with_asset("logo.png", b"\x89PNG\r\n\x1a\n\0");
    project.run("sync").succeeds();
    project
        .write(".claude/skills/ship/logo.png", b"\x89PNG\n\x1a\n\0")
        .run("sync --check")
        .fails()
        .says("logo.png");
}

#[test]
fn an_edited_copy_stops_sync() {
    let project = with_asset("notes.txt", b"One.\n");
    project.run("sync").succeeds();
    project
        .append(".gemini/skills/ship/notes.txt", "Mine.\n")
        .run_without_writes("sync")
        .fails()
        .says("notes.txt");
}

#[test]
fn an_asset_can_become_a_folder_and_a_file_again() {
    let project = with_asset("docs", b"One.\n");
    project.run("sync").succeeds();
    project
        .remove(&format!("{SOURCE}/docs"))
        .write(&format!("{SOURCE}/docs/a.md"), "Two.\n")
        .run("sync")
        .succeeds();
    assert_eq!(project.read(".claude/skills/ship/docs/a.md"), "Two.\n");
    project
        .remove(&format!("{SOURCE}/docs"))
        .write(&format!("{SOURCE}/docs"), "Three.\n")
        .run("sync")
        .succeeds();
    assert_eq!(project.read(".claude/skills/ship/docs"), "Three.\n");
}

#[cfg(unix)]
#[test]
fn field_case_19_copies_are_executable_and_a_lost_bit_is_drift() {
    let project = with_asset("bin/report.sh", b"#!/bin/sh\n");
    project.set_mode(&format!("{SOURCE}/bin/report.sh"), 0o755).run("sync").succeeds();
    let copies = COPIES.map(|copy| format!("{copy}/bin/report.sh"));
    let bits = || copies.each_ref().map(|copy| project.mode(copy) & 0o100);
    assert_eq!(bits(), [0o100; 3]);
    project.set_mode(&copies[1], 0o644).run("sync --check").fails().says(&copies[1]);
    project.run("sync").succeeds();
    assert_eq!(bits(), [0o100; 3]);
    project.set_mode(&format!("{SOURCE}/bin/report.sh"), 0o644).run("sync").succeeds();
    assert_eq!(bits(), [0; 3]);
}

#[cfg(unix)]
#[test]
fn a_hooks_script_is_executable() {
    let project = Project::new("claude");
    project.write(".hostmap/hooks/done.yaml", "on: stop\ncommand: .hostmap/scripts/done.sh\n");
    project
        .write(".hostmap/scripts/done.sh", "#!/bin/sh\n")
        .set_mode(".hostmap/scripts/done.sh", 0o755)
        .run("sync")
        .succeeds();
    assert_eq!(project.mode(".claude/hooks/done.sh") & 0o100, 0o100);
}

#[cfg(unix)]
#[test]
fn a_new_output_has_the_mode_of_any_new_file() {
    let project = Project::synced();
    assert_eq!(project.mode("CLAUDE.md"), project.mode("hostmap.yaml"));
}
