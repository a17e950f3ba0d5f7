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
