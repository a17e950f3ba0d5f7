- name: "field case 15: the CLI's file and the editor's each get their own key and references"
  given:
    .vscode/mcp.json: "{\n  // prompts\n  \"inputs\": []\n}\n"
    .hostmap/mcps/wiki.yaml: "{ type: http, url: 'https://example.com', headers: { X-Key: '${WIKI_KEY}' } }"
  expect:
    files:
      .github/mcp.json: { fields: { mcpServers: { wiki: { type: http, url: "https://example.com", headers: { X-Key: "${WIKI_KEY}" } } } } }
      .vscode/mcp.json:
        fields: { inputs: [], servers: { wiki: { type: http, url: "https://example.com", headers: { X-Key: "${env:WIKI_KEY}" } } } }
        has: [// prompts]
      .mcp.json: null

- name: "field case 16: a disabled server is in no file"
  given: { .hostmap/mcps/db.yaml: "{ command: db, disabled: true }" }
  expect: { files: { .github/mcp.json: null, .vscode/mcp.json: null } }

- name: an editor's input survives import and sync
  given:
    .vscode/mcp.json: &inputs |
      { "inputs": [{ "id": "key", "type": "promptString" }],
        "servers": { "db": { "type": "stdio", "command": "db", "env": { "KEY": "${input:key}" } } } }
  run: import copilot
  expect: { exit: 0 }
  then:
    - expect: { files: { .vscode/mcp.json: *inputs } }
