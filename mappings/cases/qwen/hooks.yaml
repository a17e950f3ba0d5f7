- name: hooks have Claude's events and Qwen's tools, and only a command is timed in milliseconds
  given:
    .hostmap/hooks/a.yaml: "{ on: after-edit, command: '\"$CLAUDE_PROJECT_DIR\"/fmt', timeout: 12 }"
    .hostmap/hooks/b.yaml: "{ on: stop, type: http, url: 'https://example.com', timeout: 12 }"
  expect:
    files:
      .qwen/settings.json:
        fields:
          hooks:
            PostToolUse: [{ matcher: ^(write_file|edit)$, hooks: [{ type: command, command: '"$QWEN_PROJECT_DIR"/fmt', timeout: 12000 }] }]
            Stop: [{ hooks: [{ type: http, url: "https://example.com", timeout: 12 }] }]

- name: import reads a timeout under 1000 as seconds, and any other as milliseconds
  given:
    .qwen/settings.json: |
      { "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "lint", "timeout": 5 }] }],
                   "SessionStart": [{ "hooks": [{ "type": "command", "command": "greet", "timeout": 7000 }] }] } }
  run: import qwen
  expect:
    files:
      .hostmap/hooks/stop-lint.yaml: { has: ["timeout: 5\n"] }
      .hostmap/hooks/session-start-greet.yaml: { has: ["timeout: 7\n"] }
