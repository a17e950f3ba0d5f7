//! Nothing from a pack runs a program or grants a permission until it is approved.

use pretty_assertions::assert_eq;

use crate::packs::{PACK_LOCK, beside_kit, offer, with_kit};
use crate::support::Project;

/// Specs that each need approval, with a text that no output may hold until then.
const RISKY: [(&str, &str); 15] = [
    ("hooks/a.yaml", "on: stop\ncommand: echo RISK\n"),
    ("mcps/b.yaml", "url: https://example.com/RISK\n"),
    ("environments/c.yaml", "setup: echo RISK\n"),
    ("settings/d.yaml", "permissions: { allow: [shell(RISK)], deny: [shell(forbidden)] }\ntarget: claude\n"),
    ("settings/e.yaml", "x-claude: { apiKeyHelper: RISK }\n"),
    ("commands/f.md", "Run !`echo RISK`\n"),
    ("commands/g.md", "::target gemini\nRun !{echo RISK}\n::end\n"),
    ("commands/h.md", "Read @~/RISK.txt\n"),
    ("skills/i/SKILL.md", "---\ndescription: I\nallowed-tools: Bash(RISK)\n---\nHarmless text.\n"),
    (
        "skills/j/SKILL.md",
        "---\ndescription: J\nhooks: { Stop: [{ hooks: [{ type: command, command: RISK }] }] }\n---\nJ.\n",
    ),
    ("skills/deploy/.claude-plugin/plugin.json", "{\"name\": \"RISK\"}"),
    ("agents/k.md", "---\ndescription: RISK\npermissionMode: bypassPermissions\ntarget: claude\n---\nK.\n"),
    ("agents/l.md", "---\ndescription: L\nx-claude: { name: l, mcpServers: [RISK] }\n---\nL.\n"),
    ("commands/m.md", "---\nkey-of-tomorrow: RISK\n---\nM.\n"),
    ("mappings/claude.yaml", "routes: { agent: { fields: { note: { set: RISK } } } }\n"),
];

fn outputs_with(project: &Project, text: &str) -> Vec<String> {
    project
        .outputs()
        .into_iter()
        .filter(|(_, contents)| contents.contains(text))
        .map(|(path, _)| path)
        .collect()
}

#[test]
fn whatever_is_not_known_to_be_harmless_waits_and_the_rest_is_written() {
    let project = beside_kit();
    for (path, text) in RISKY {
        offer(&project, &format!(".hostmap/{path}"), text);
    }
    project.run("pack add ../outside/kit").succeeds();
    // The source's own hook is one more.
    assert_eq!(project.run("sync --json").succeeds().findings("unapproved").len(), RISKY.len() + 1);
    assert_eq!(outputs_with(&project, "RISK"), [""; 0]);
    project.assert_holds(".claude/settings.json", "Bash(forbidden)");
    project.assert_holds(".claude/skills/i/SKILL.md", "Harmless text.");
    project.assert_holds(".claude/skills/deploy/notes.txt", "Notes.");

    project.run("pack approve kit --all").succeeds();
    assert_eq!(project.run("sync --json").succeeds().findings("unapproved").len(), 0);
    let written = outputs_with(&project, "RISK");
    for path in [
        ".mcp.json",
        ".claude/settings.json",
        ".gemini/commands/g.toml",
        ".claude/commands/m.md",
        ".claude/skills/i/SKILL.md",
        ".claude/skills/deploy/.claude-plugin/plugin.json",
        ".claude/agents/reviewer.md",
    ] {
        assert!(written.contains(&path.to_owned()), "{path} is not among {written:?}");
    }
}

#[test]
fn a_spec_that_is_laid_over_a_pack_s_does_not_bring_back_what_waits() {
    let project = beside_kit();
    for (path, text) in RISKY {
        offer(&project, &format!(".hostmap/{path}"), text);
    }
    project.run("pack add ../outside/kit").succeeds();
    project.write(".hostmap/hooks/a.yaml", "from-pack: patch\ntimeout: 5\n");
    project.write(".hostmap/settings/d.yaml", "from-pack: patch\npermissions: { ask: [shell(ours)] }\n");
    project.write(".hostmap/skills/deploy/SKILL.md", "---\nfrom-pack: patch\n---\n");
    project.write(".hostmap/local/skills/i/SKILL.md", "::parent\nMine.\n");
    project.configure("claude, gemini", "gitignore: { enabled: true }\n").run("sync").succeeds();
    project.assert_holds(".claude/settings.json", "Bash(ours)");
    project.assert_holds(".claude/skills/i/SKILL.md", "Harmless text.\nMine.");
    assert_eq!(outputs_with(&project, "RISK"), [""; 0]);
    project.run("hook test a").fails();
}

#[test]
fn an_approval_outlasts_other_changes_and_lapses_with_any_script() {
    let project = with_kit();
    project.write(".hostmap/scripts/lib.sh", "ours\n");
    project.run_without_writes("pack approve kit gaurd").fails().says("hook/guard");
    project.run("pack approve kit hook/guard").succeeds();
    project.run("sync").succeeds();
    project.assert_holds(".claude/settings.json", ".claude/hooks/kit/guard.sh");
    project.assert_holds(".claude/hooks/kit/lib.sh", "exit 0");

    project.append("../outside/kit/.hostmap/agents/reviewer.md", "More.\n").run("pack update").succeeds();
    project.assert_holds(PACK_LOCK, "hook/guard");

    offer(&project, ".hostmap/scripts/lib.sh", "exit 1\n");
    project.run_without_writes("pack update --check").fails().says("would lapse: kit hook/guard");
    // The old hook must stop at once, so an update that cannot sync does not start.
    let output = project.read(".claude/agents/reviewer.md");
    project.append(".claude/agents/reviewer.md", "Edited.\n").run_without_writes("pack update").fails();
    project.write(".claude/agents/reviewer.md", output).run("pack update").succeeds();
    project.assert_lacks(PACK_LOCK, "hook/guard");
    assert_eq!(outputs_with(&project, "guard.sh"), [""; 0]);
    project.assert_settled();
}

#[test]
fn an_approval_covers_the_script_of_a_skill_that_the_item_names() {
    let project = beside_kit();
    offer(&project, ".hostmap/skills/deploy/scripts/run.sh", "exit 0\n");
    offer(&project, ".hostmap/commands/go.md", "!`sh .claude/skills/deploy/scripts/run.sh`\n");
    project.run("pack add ../outside/kit").succeeds();
    project.run("pack approve kit go guard").succeeds();
    offer(&project, ".hostmap/skills/deploy/scripts/run.sh", "exit 1\n");
    assert_eq!(
        project.run("pack update --json").succeeds().json()["lapsed"],
        serde_json::json!(["kit command/go"])
    );
}

#[test]
fn a_pack_s_table_replaces_the_built_in_one_and_the_project_still_patches_it() {
    let project = Project::new("gemini");
    let newer = include_str!("../../mappings/gemini.yaml").replace(" max_turns:", " turn_limit:");
    offer(&project, "mappings/gemini.yaml", &format!("{newer}replaces: true\n"));
    project.agent("reviewer", "maxTurns: 3\n", "Review it.").run("pack add ../outside/kit").succeeds();
    project.run("sync").succeeds().says("`table/gemini` of the pack `kit` needs approval");
    project.assert_holds(".gemini/agents/reviewer.md", "max_turns: 3");

    project.run("pack approve kit table/gemini").succeeds();
    project
        .write(".hostmap/mappings/gemini.yaml", "routes: { agent: { fields: { note: { set: ours } } } }\n");
    project.run("sync").succeeds();
    project.assert_holds(".gemini/agents/reviewer.md", "turn_limit: 3");
    project.assert_holds(".gemini/agents/reviewer.md", "note: ours");
    project.assert_lacks(".gemini/agents/reviewer.md", "max_turns");
}

#[test]
fn a_template_that_no_approval_covers_is_not_used() {
    let project = Project::basic();
    let table = "format: 1\nroutes:\n  agent: { kind: agent, file: acme/<name>.md, template: acme~ }\n";
    offer(&project, "mappings/acme.yaml", table);
    project.configure("acme", "").run("pack add ../outside/kit").succeeds();
    project.run("pack approve kit acme").succeeds();
    project
        .write(".hostmap/packs/kit/templates/acme~", "Unseen: {{ body }}")
        .run("sync")
        .fails()
        .says("acme~");
    assert!(!project.exists("acme"));
}

#[test]
fn a_target_whose_table_waits_for_approval_does_not_stop_the_others() {
    let project = Project::basic();
    offer(
        &project,
        "mappings/acme.yaml",
        "format: 1\nroutes:\n  agent: { kind: agent, file: acme/<name>.md, template: acme.md }\n",
    );
    offer(&project, "templates/acme.md", "Acme: {{ body }}");
    project.configure("claude, acme", "").run("pack add ../outside/kit").succeeds();
    project.run("sync").succeeds();
    assert!(project.exists("CLAUDE.md") && !project.exists("acme"));
    project.run("pack approve kit acme").succeeds();
    project.run("sync").succeeds();
    project.assert_holds("acme/reviewer.md", "Acme: Review it.");
    offer(&project, "templates/acme.md", "Other: {{ body }}")
        .run("pack update")
        .succeeds()
        .says("kit table/acme");
}
