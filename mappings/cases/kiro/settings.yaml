- name: a hook is a file, with a named entry for each command
  given: { .hostmap/hooks/guard.yaml: "{ on: before-tool, match: shell, command: [./a, ./b], timeout: 5 }" }
  expect:
    files:
      .kiro/hooks/guard.json: &hook |
        { "version": "v1", "hooks": [
          { "name": "guard", "trigger": "PreToolUse", "matcher": "^(execute_bash|execute_pwsh)$",
            "action": { "type": "command", "command": "./a" }, "timeout": 5 },
          { "name": "guard-2", "trigger": "PreToolUse", "matcher": "^(execute_bash|execute_pwsh)$",
            "action": { "type": "command", "command": "./b" }, "timeout": 5 } ] }

- name: import reads it back
  given: { .kiro/hooks/guard.json: *hook }
  run: import kiro
  expect: { files: { .hostmap/hooks/guard.yaml: { has: ["event: PreToolUse", ./a, ./b], lacks: [x-kiro] } } }
  then:
    - expect: { files: { .kiro/hooks/guard.json: *hook } }

- name: servers, the model and ignored files
  given:
    .hostmap/mcps/db.yaml: &db "{ command: db, env: { KEY: '${KEY}' }, disabled: true, excludeTools: [drop] }"
    .hostmap/settings/main.yaml: "{ model: claude-sonnet-4 }"
    .hostmap/ignore/main.md: .env
  expect:
    files:
      .kiro/settings/mcp.json: &servers |
        { "mcpServers": { "db": { "command": "db", "env": { "KEY": "${KEY}" }, "disabled": true, "disabledTools": ["drop"] } } }
      .kiro/settings/cli.json: '{ "chat.defaultModel": "claude-sonnet-4" }'
      .kiroignore: { has: [.env] }

- name: import reads the server back
  given: { .kiro/settings/mcp.json: *servers }
  run: import kiro
  expect: { files: { .hostmap/mcps/db.yaml: *db } }

- name: a reference among the arguments is not expanded, so the server is left out
  given: { .hostmap/mcps/db.yaml: "{ command: db, args: ['${KEY}'] }" }
  expect: { files: { .kiro/settings/mcp.json: null }, findings: [{ code: unsupported, says: KEY }] }
