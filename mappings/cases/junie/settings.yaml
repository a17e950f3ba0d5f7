- name: servers, the model and ignored files
  given:
    .hostmap/mcps/db.yaml: &db "{ command: db, args: [-r], timeout: 5000 }"
    .hostmap/mcps/wiki.yaml: &wiki "{ type: http, url: 'https://example.com' }"
    .hostmap/settings/main.yaml: "{ model: sonnet, effort: low }"
    .hostmap/ignore/main.md: .env
  expect:
    files:
      .junie/mcp/mcp.json: &native |
        { "mcpServers": { "db": { "command": "db", "args": ["-r"], "timeout": 5000 }, "wiki": { "url": "https://example.com" } } }
      .junie/config.json: '{ "model": "sonnet", "effort": "low" }'
      .aiignore: { has: [.env] }

- name: import reads the servers back
  given: { .junie/mcp/mcp.json: *native }
  run: import junie
  expect: { files: { .hostmap/mcps/db.yaml: *db, .hostmap/mcps/wiki.yaml: *wiki } }

- name: a timeout outside Junie's range, and a reference, are reported
  given: { .hostmap/mcps/db.yaml: "{ command: db, env: { KEY: '${KEY}' }, timeout: 500 }" }
  expect:
    files: { .junie/mcp/mcp.json: { lacks: [KEY, timeout] } }
    findings: [{ code: lossy-field, field: timeout }, { code: lossy-field, says: KEY }]
