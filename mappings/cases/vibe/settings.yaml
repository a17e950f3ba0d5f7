- name: servers are a list, and a bearer token becomes the name of its variable
  given:
    .hostmap/mcps/db.yaml: &db "{ name: db, command: db, timeout: 5000, excludeTools: [drop] }"
    .hostmap/mcps/wiki.yaml: &wiki "{ name: wiki, type: http, url: 'https://example.com', headers: { Authorization: 'Bearer ${KEY}', X-Team: core } }"
  expect:
    files:
      .vibe/config.toml: &servers |
        [[mcp_servers]]
        name = "db"
        transport = "stdio"
        command = "db"
        tool_timeout_sec = 5
        disabled_tools = ["drop"]

        [[mcp_servers]]
        name = "wiki"
        transport = "streamable-http"
        url = "https://example.com"
        auth = { type = "static", api_key_env = "KEY", headers = { X-Team = "core" } }

- name: import reads them back
  given: { .vibe/config.toml: *servers }
  run: import vibe
  expect: { files: { .hostmap/mcps/db.yaml: *db, .hostmap/mcps/wiki.yaml: *wiki } }

- name: a portable hook runs in a script that turns exit code 2 into a refusal
  given: { .hostmap/hooks/guard.yaml: "{ on: before-tool, match: shell, command: [./a, ./b] }" }
  expect:
    files:
      .vibe/hooks.toml:
        fields:
          hooks:
            - { name: guard, type: pre_tool, match: "re:bash|process_start", command: sh .vibe/hooks/hostmap-deny.sh './a' }
            - { name: guard-2, type: pre_tool, match: "re:bash|process_start", command: sh .vibe/hooks/hostmap-deny.sh './b' }
      .vibe/hooks/hostmap-deny.sh: { has: ['"decision": "deny"'] }

- name: a native hook is imported, and comes back as it was
  given:
    .vibe/hooks.toml: &hook |
      [[hooks]]
      name = "guard"
      type = "pre_tool"
      match = "bash"
      command = "./guard"
      strict = true
  run: import vibe
  expect: { files: { .hostmap/hooks/hook-guard.yaml: { has: ["event: pre_tool", "failClosed: true"] } } }
  then:
    - expect: { files: { .vibe/hooks.toml: *hook, .vibe/hooks/hostmap-deny.sh: null } }

- name: an older release runs an agent on the session's model
  given: { hostmap.yaml: "targets: [vibe@3.0.2]", .hostmap/agents/a.md: "---\ndescription: Reads\nmodel: { vibe: small }\n---\nRead." }
  expect: { files: { .vibe/agents/a.toml: { lacks: [small] } }, findings: [{ code: lossy-field, field: model }] }

- name: an older release has no hook for the start of a session
  given: { hostmap.yaml: "targets: [vibe@3.0.2]", .hostmap/hooks/greet.yaml: "{ on: session-start, command: ./greet }" }
  expect: { files: { .vibe/hooks.toml: null }, findings: [{ code: unsupported, field: "on" }] }
