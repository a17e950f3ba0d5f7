- name: "field case 15: references stay, and the key says the transport"
  given:
    .hostmap/mcps/db.yaml: &db "{ command: db, env: { KEY: '${DB_KEY}' }, includeTools: [query] }"
    .hostmap/mcps/feed.yaml: &feed "{ type: sse, url: 'https://example.com/feed' }"
    .hostmap/mcps/wiki.yaml: &wiki "{ type: http, url: 'https://example.com', headers: { X-Key: '${WIKI_KEY}' } }"
  expect:
    files:
      .qwen/settings.json: &native |
        { "mcpServers": { "db": { "command": "db", "env": { "KEY": "${DB_KEY}" }, "includeTools": ["query"] },
                          "feed": { "url": "https://example.com/feed" },
                          "wiki": { "httpUrl": "https://example.com", "headers": { "X-Key": "${WIKI_KEY}" } } } }

- name: import reads them back
  given: { .qwen/settings.json: *native }
  run: import qwen
  expect: { files: { .hostmap/mcps/db.yaml: *db, .hostmap/mcps/feed.yaml: *feed, .hostmap/mcps/wiki.yaml: *wiki } }

- name: "field case 16: a disabled server is left out"
  given: { .hostmap/mcps/db.yaml: "{ command: db, disabled: true }" }
  expect: { files: { .qwen/settings.json: null } }

- name: an excluded server runs on no other host after an import
  given:
    hostmap.yaml: "targets: [qwen, claude]"
    .qwen/settings.json: '{ "mcp": { "excluded": ["db"] }, "mcpServers": { "db": { "command": "db" } } }'
  run: import qwen
  expect: { exit: 0 }
  then:
    - expect: { files: { .mcp.json: null, .qwen/settings.json: { has: [excluded, command] } } }

- name: each star in an exclusion stands for any text, or for none
  given:
    hostmap.yaml: "targets: [qwen, claude]"
    .qwen/settings.json: '{ "mcp": { "excluded": ["*db*"] }, "mcpServers": { "my-db": { "command": "db" } } }'
  run: import qwen
  expect: { files: { .hostmap/mcps/my-db.yaml: null } }
