- name: "field case 15: a reference is never resolved, and a host without references gets a warning"
  given:
    hostmap.yaml: &hosts "targets: [claude, gemini, antigravity]"
    # PATH is set wherever this case runs.
    .hostmap/mcps/wiki.yaml: "{ type: http, url: 'https://example.com', headers: { X-Key: '${PATH}' } }"
  expect:
    files:
      .mcp.json: { fields: { mcpServers: { wiki: { type: http, url: "https://example.com", headers: { X-Key: "${PATH}" } } } } }
      .gemini/settings.json: { fields: { mcpServers: { wiki: { httpUrl: "https://example.com", headers: { X-Key: "${PATH}" } } } } }
      .agents/mcp_config.json: { fields: { mcpServers: { wiki: { serverUrl: "https://example.com" } } } }
    findings: [{ code: lossy-field, level: warning, host: antigravity, field: headers }]

- name: a reference in the arguments leaves the whole server out where it has no form
  given:
    hostmap.yaml: *hosts
    .hostmap/mcps/db.yaml: "{ command: db-mcp, args: ['${DB_URL}'] }"
  expect:
    files: { .mcp.json: { has: ["${DB_URL}"] }, .agents/mcp_config.json: null }
    findings: [{ code: unsupported, level: warning, host: antigravity }]

- name: "field case 16: a disabled server is switched off or left out"
  given:
    hostmap.yaml: *hosts
    .hostmap/mcps/db.yaml: "{ command: db-mcp, disabled: true }"
  expect:
    files:
      .mcp.json: null
      .gemini/settings.json: null
      .agents/mcp_config.json: { fields: { mcpServers: { db: { command: db-mcp, disabled: true } } } }

- name: plain values need no tag, and one that looks like a credential is a warning
  given:
    hostmap.yaml: "targets: [claude]"
    .hostmap/mcps/db.yaml: "command: db-mcp\nenv:\n  TEAM: !literal core\n  MODE: test\n  API_TOKEN: a1B2c3D4e5F6g7H8i9J0k1L2\n"
  expect:
    files: { .mcp.json: { has: ['"core"', '"test"'] } }
    findings: [{ code: literal-secret, level: warning, says: API_TOKEN }]
