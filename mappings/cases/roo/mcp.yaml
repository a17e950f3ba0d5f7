- name: servers get Roo's transport, references and seconds
  given:
    .hostmap/mcps/db.yaml: &db "{ command: db, env: { KEY: '${KEY}' }, timeout: 5000, disabled: true }"
    .hostmap/mcps/wiki.yaml: &wiki "{ type: http, url: 'https://example.com' }"
  expect:
    files:
      .roo/mcp.json: &native |
        { "mcpServers": { "db": { "command": "db", "env": { "KEY": "${env:KEY}" }, "timeout": 5, "disabled": true },
                          "wiki": { "type": "streamable-http", "url": "https://example.com" } } }

- name: import reads them back
  given: { .roo/mcp.json: *native }
  run: import roo
  expect: { files: { .hostmap/mcps/db.yaml: *db, .hostmap/mcps/wiki.yaml: *wiki } }

- name: a timeout that Roo would reject is not written
  given: { .hostmap/mcps/db.yaml: "{ command: db, timeout: 500 }" }
  expect: { files: { .roo/mcp.json: { lacks: [timeout] } }, findings: [{ code: lossy-field, field: timeout }] }
