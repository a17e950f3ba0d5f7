- name: readonly is a sandbox mode before 0.155.0, and widens access from then on
  given:
    hostmap.yaml: &old "targets: [codex@0.154.9]"
    .hostmap/agents/a.md: "---\ndescription: D\nreadonly: true\n---\nWork.\n"
    .hostmap/agents/b.md: "---\ndescription: D\n---\nWork.\n"
  expect:
    files: { .codex/agents/a.toml: { has: ['sandbox_mode = "read-only"'] }, .codex/agents/b.toml: { lacks: [sandbox_mode] } }
  then:
    - given: { hostmap.yaml: "targets: [codex@0.155.0]" }
      expect:
        files: { .codex/agents/a.toml: { lacks: [sandbox_mode] } }
        findings: [{ code: access-widens, level: warning, field: readonly }]

- name: import follows the configured release
  given:
    hostmap.yaml: *old
    .codex/agents/a.toml: "name = \"a\"\ndescription = \"D\"\nsandbox_mode = \"read-only\"\ndeveloper_instructions = \"Work.\"\n"
  run: import codex
  expect: { files: { .hostmap/agents/a.md: { has: ["readonly: true"], lacks: [sandbox_mode] } } }

- name: before 0.152.0 a server's name is made plain
  given:
    hostmap.yaml: "targets: [codex@0.151.0]"
    .hostmap/mcps/db.yaml: "{ name: '@shop/db.read', command: db }"
  expect:
    files: { .codex/config.toml: { fields: { mcp_servers: { shop-db-read: { command: db } } } } }
    findings: [{ code: renamed }]
  then:
    - given: { hostmap.yaml: "targets: [codex@0.152.0]" }
      expect: { files: { .codex/config.toml: { fields: { mcp_servers: { "@shop/db.read": { command: db } } } } } }

- name: before 0.134.0 hooks need a feature flag, and cannot be async
  given:
    hostmap.yaml: &flagged "targets: [codex@0.133.0]"
    .hostmap/hooks/h.yaml: "{ on: stop, command: run, async: true }"
  expect:
    files: { .codex/config.toml: &flag { fields: { features: { codex_hooks: true } } }, .codex/hooks.json: { has: [run], lacks: [async] } }
    findings: [{ code: lossy-field, level: warning, field: async }]
  then:
    - given: { hostmap.yaml: "targets: [codex]" }
      expect: { files: { .codex/config.toml: null, .codex/hooks.json: { has: [async] } } }

- name: before 0.134.0 the hook for protected paths needs the flag too
  given:
    hostmap.yaml: *flagged
    .hostmap/settings/s.yaml: "protected: { paths: [Cargo.lock], decision: deny }"
  expect: { files: { .codex/config.toml: *flag } }
