- name: servers are merged into .mcp.json, and remote ones always have a type
  given:
    .mcp.json: '{ "mcpServers": { "mine": { "command": "mine" } } }'
    .hostmap/mcps/local.yaml: "{ command: db-mcp, args: [--ro], env: { MODE: '${MODE:-test}' }, timeout: 5000 }"
    .hostmap/mcps/web.yaml: "{ type: streamable-http, url: 'https://example.com/mcp', alwaysLoad: true }"
    .hostmap/mcps/feed.yaml: "{ type: sse, url: 'https://example.com/sse' }"
    .hostmap/mcps/socket.yaml: "{ type: ws, url: 'wss://example.com' }"
  expect:
    files:
      .mcp.json:
        fields:
          mcpServers:
            mine: { command: mine }
            local: { command: db-mcp, args: [--ro], env: { MODE: "${MODE:-test}" }, timeout: 5000 }
            web: { type: http, url: "https://example.com/mcp", alwaysLoad: true }
            feed: { type: sse, url: "https://example.com/sse" }
            socket: { type: ws, url: "wss://example.com" }

- name: a reserved server name and a lost tool filter are reported
  given:
    .hostmap/mcps/workspace.yaml: "{ command: db-mcp, includeTools: [get] }"
  expect:
    findings: [{ code: caveat, level: warning, says: workspace }, { code: access-widens, field: includeTools }]
