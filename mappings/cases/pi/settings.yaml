- name: a server's timeout is in seconds
  given:
    .hostmap/mcps/db.yaml: &db "{ command: db, env: { KEY: '${KEY}' }, timeout: 5000, disabled: true }"
    .hostmap/mcps/wiki.yaml: &wiki "{ type: http, url: 'https://example.com' }"
    .hostmap/settings/main.yaml: "{ model: claude-sonnet-4-5, effort: high }"
  expect:
    files:
      .pi/mcp.json: &native |
        { "mcpServers": { "db": { "command": "db", "env": { "KEY": "${KEY}" }, "timeout": 5, "enabled": false },
                          "wiki": { "url": "https://example.com" } } }
      .pi/settings.json: '{ "defaultModel": "claude-sonnet-4-5", "defaultThinkingLevel": "high" }'

- name: import reads them back
  given: { .pi/mcp.json: *native }
  run: import pi
  expect: { files: { .hostmap/mcps/db.yaml: *db, .hostmap/mcps/wiki.yaml: *wiki } }

- name: SSE, a reference among the arguments, and a value that Pi would run are reported
  given:
    .hostmap/mcps/feed.yaml: "{ type: sse, url: 'https://example.com' }"
    .hostmap/mcps/db.yaml: "{ command: db, args: ['${KEY}'] }"
    .hostmap/mcps/tags.yaml: "{ command: tags, env: { FILTER: '!slow' } }"
  expect:
    files: { .pi/mcp.json: { lacks: [feed, KEY] } }
    findings: [{ code: unsupported, field: type }, { code: unsupported, says: KEY }, { code: caveat, level: warning, says: FILTER }]

- name: a hook becomes an extension
  given:
    .hostmap/hooks/guard.yaml: "{ on: before-tool, match: edit, command: sh .hostmap/scripts/guard.sh }"
    .hostmap/scripts/guard.sh: exit 2
  expect:
    files:
      .pi/extensions/guard.js: { has: ['"tool_call"', '"edit|write"', sh .pi/scripts/guard.sh] }
      .pi/scripts/guard.sh: { has: [exit 2] }
