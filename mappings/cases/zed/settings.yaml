- name: servers and private files join the editor's settings
  given:
    .zed/settings.json: '{ "tab_size": 2 }'
    .hostmap/mcps/db.yaml: "{ command: db, timeout: 1500, disabled: true }"
    .hostmap/mcps/wiki.yaml: &wiki "{ type: http, url: 'https://example.com' }"
    .hostmap/mcps/feed.yaml: "{ type: sse, url: 'https://example.com/feed' }"
    .hostmap/ignore/main.md: "*.pem\n/secrets/key"
  expect:
    files:
      .zed/settings.json: |
        { "tab_size": 2,
          "context_servers": { "db": { "command": "db", "args": [], "enabled": false, "timeout": 2 }, "wiki": { "url": "https://example.com" } },
          "private_files": ["**/*.pem", "secrets/key", "secrets/key/**"] }
    findings: [{ code: unsupported, field: type }]

- name: import leaves an extension's server and the editor's settings in place
  given:
    .zed/settings.json: &mixed |
      { "tab_size": 2, "context_servers": { "wiki": { "url": "https://example.com" }, "pg": { "settings": { "db": "x" } } } }
  run: import zed
  expect: { files: { .hostmap/mcps/wiki.yaml: *wiki, .hostmap/mcps/pg.yaml: null } }
  then:
    - expect: { files: { .zed/settings.json: *mixed } }
