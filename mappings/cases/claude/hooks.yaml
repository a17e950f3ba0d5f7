- name: portable events and matches take Claude's names
  given:
    .hostmap/hooks/a.yaml: "{ on: session-start, command: run }"
    .hostmap/hooks/b.yaml: "{ on: prompt-submit, command: run }"
    .hostmap/hooks/c.yaml: "{ on: before-tool, match: 'mcp:wiki', command: run }"
    .hostmap/hooks/d.yaml: "{ on: after-edit, command: run }"
    .hostmap/hooks/e.yaml: "{ on: stop, command: run }"
    .hostmap/hooks/f.yaml: "{ on: session-end, command: run }"
  expect:
    files:
      .claude/settings.json:
        fields:
          hooks:
            SessionStart: &all [{ hooks: &run [{ type: command, command: run }] }]
            UserPromptSubmit: *all
            PreToolUse: [{ matcher: mcp__wiki__.*, hooks: *run }]
            PostToolUse: [{ matcher: Edit|MultiEdit|Write|NotebookEdit, hooks: *run }]
            Stop: *all
            SessionEnd: *all

- name: each type of handler keeps its own keys
  given:
    .hostmap/hooks/a.yaml: "{ event: PreToolUse, matcher: Bash, command: guard, args: [-q], if: Bash(git *), async: true }"
    .hostmap/hooks/b.yaml: "{ event: Notification, type: http, url: 'https://example.com', allowedEnvVars: [TEAM] }"
    .hostmap/hooks/c.yaml: "{ event: SubagentStop, type: mcp_tool, server: wiki, tool: log, input: { n: 1 } }"
    .hostmap/hooks/d.yaml: "{ event: Stop, type: prompt, prompt: Finished, model: haiku }"
  expect:
    files:
      .claude/settings.json:
        fields:
          hooks:
            PreToolUse: [{ matcher: Bash, hooks: [{ type: command, command: guard, args: [-q], if: Bash(git *), async: true }] }]
            Notification: [{ hooks: [{ type: http, url: "https://example.com", allowedEnvVars: [TEAM] }] }]
            SubagentStop: [{ hooks: [{ type: mcp_tool, server: wiki, tool: log, input: { n: 1 } }] }]
            Stop: [{ hooks: [{ type: prompt, prompt: Finished, model: haiku }] }]

- name: a matcher with Gemini's tool names stays, with a warning
  given:
    .hostmap/hooks/a.yaml: "{ event: PreToolUse, matcher: run_shell_command, command: run }"
  expect:
    files: { .claude/settings.json: { has: [run_shell_command] } }
    findings: [{ code: never-fires, level: warning, says: "match: shell" }]

- name: "field case 11: a changed hook is replaced once, and the user's hook stays"
  given:
    .hostmap/hooks/a.yaml: "{ on: stop, command: old }"
  expect: { exit: 0 }
  then:
    - given:
        .claude/settings.json: |
          { "hooks": { "Stop": [
            { "hooks": [{ "type": "command", "command": "old" }] },
            { "hooks": [{ "type": "command", "command": "mine" }] }
          ] } }
        .hostmap/hooks/a.yaml: "{ on: stop, command: new }"
      expect:
        files:
          .claude/settings.json: { has: ['"new"', '"mine"'], lacks: ['"old"'] }
    - given: { .hostmap/hooks/a.yaml: null }
      expect:
        files:
          .claude/settings.json: { fields: { hooks: { Stop: [{ hooks: [{ type: command, command: mine }] }] } } }

- name: a hook edited in the settings stops the sync, so it never runs twice
  given:
    .hostmap/hooks/a.yaml: "{ on: stop, command: make lint }"
  expect: { exit: 0 }
  then:
    - given: { .claude/settings.json: { replace: [make lint, make check] } }
      expect:
        exit: 1
        files: { .claude/settings.json: { has: [make check], lacks: [make lint] } }
        findings: [{ code: edited-output }]
