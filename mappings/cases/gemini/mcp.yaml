- name: each transport has its own keys
  given:
    .hostmap/mcps/local.yaml: "{ command: db-mcp, args: [--ro], env: { MODE: test }, cwd: tools }"
    .hostmap/mcps/web.yaml: "{ type: http, url: 'https://example.com/mcp', headers: { X-Team: core } }"
    .hostmap/mcps/feed.yaml: "{ type: sse, url: 'https://example.com/sse' }"
    .hostmap/mcps/socket.yaml: "{ type: ws, url: 'wss://example.com' }"
  expect:
    files:
      .gemini/settings.json:
        fields:
          mcpServers:
            local: { command: db-mcp, args: [--ro], env: { MODE: test }, cwd: tools }
            web: { httpUrl: "https://example.com/mcp", headers: { X-Team: core } }
            feed: { type: sse, url: "https://example.com/sse" }
    findings: [{ code: unsupported, level: warning, says: ws }]

- name: the five common options pass through on any transport
  given:
    .hostmap/mcps/a.yaml: "{ command: a, timeout: 900, trust: true, description: D, includeTools: [get], excludeTools: [put] }"
    .hostmap/mcps/b.yaml: "{ type: http, url: 'https://example.com', timeout: 900, trust: true, description: D, includeTools: [get], excludeTools: [put] }"
  expect:
    files:
      .gemini/settings.json:
        fields:
          mcpServers:
            a: { command: a, timeout: 900, trust: true, description: D, includeTools: [get], excludeTools: [put] }
            b: { httpUrl: "https://example.com", timeout: 900, trust: true, description: D, includeTools: [get], excludeTools: [put] }

- name: "field case 9: a comment and the user's keys stay in the settings"
  given:
    hostmap.yaml: "targets: [claude, gemini]"
    .gemini/settings.json: |
      {
        // team theme
        "ui": { "theme": "Dracula" },
        "mcpServers": { "mine": { "command": "mine" } }
      }
    .hostmap/mcps/db.yaml: "command: db-mcp"
  expect:
    files:
      .mcp.json: { has: [db-mcp] }
      .gemini/settings.json:
        fields: { ui: { theme: Dracula }, mcpServers: { mine: { command: mine }, db: { command: db-mcp } } }
        has: [// team theme]
  then:
    - given: { .hostmap/mcps/db.yaml: null }
      expect:
        files:
          .gemini/settings.json:
            fields: { ui: { theme: Dracula }, mcpServers: { mine: { command: mine } } }
            has: [// team theme]

- name: "field case 7: a server's name with dots and a slash is one key"
  given:
    .hostmap/mcps/db.yaml: "{ name: '@shop/db.read', command: db-mcp }"
  expect:
    files:
      .gemini/settings.json: { fields: { mcpServers: { "@shop/db.read": { command: db-mcp } } } }
