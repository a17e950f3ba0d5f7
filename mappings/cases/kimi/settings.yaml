- name: a bearer token becomes the name of its variable
  given:
    .hostmap/mcps/db.yaml: &db "{ command: db, timeout: 5000, disabled: true, includeTools: [query] }"
    .hostmap/mcps/feed.yaml: &feed "{ type: sse, url: 'https://example.com/feed' }"
    .hostmap/mcps/wiki.yaml: &wiki "{ url: 'https://example.com', headers: { Authorization: 'Bearer ${KEY}' } }"
  expect:
    files:
      .kimi-code/mcp.json: &native |
        { "mcpServers": { "db": { "command": "db", "enabled": false, "toolTimeoutMs": 5000, "enabledTools": ["query"] },
                          "feed": { "transport": "sse", "url": "https://example.com/feed" },
                          "wiki": { "url": "https://example.com", "bearerTokenEnvVar": "KEY" } } }

- name: import reads them back
  given: { .kimi-code/mcp.json: *native }
  run: import kimi
  expect: { files: { .hostmap/mcps/db.yaml: *db, .hostmap/mcps/feed.yaml: *feed, .hostmap/mcps/wiki.yaml: *wiki } }

- name: hooks and settings need a config that the user names
  given:
    .hostmap/hooks/guard.yaml: "{ on: before-tool, match: shell, command: ./guard, timeout: 5 }"
  expect: { findings: [{ code: unsupported }] }
  then:
    - given:
        hostmap.yaml: "{ targets: [kimi], outputs: { kimi: { conf-file: home/config.toml } } }"
        .hostmap/settings/main.yaml: "{ model: k2, effort: high }"
      expect:
        files:
          home/config.toml:
            fields:
              hooks: [{ event: PreToolUse, matcher: ^Bash$, command: ./guard, timeout: 5 }]
              default_model: k2
              thinking: { effort: high }
