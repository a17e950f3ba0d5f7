- name: an overlay's deny rules reach Claude's settings, and leave with it
  given:
    agnostic-ai.yaml: &claude "targets: [claude]"
    .agnostic-ai/overlays/claude.settings.json: '{ "env": { "A": "1" }, "permissions": { "deny": ["Bash(sudo *)", "Read(.env)"] } }'
  expect:
    files: { .claude/settings.json: { fields: { env: { A: "1" }, permissions: { deny: [Bash(sudo *), Read(.env)] } } } }
  then:
    - given:
        .claude/settings.json: { replace: ['"Read(.env)"', '"Read(.env)", "Read(mine)"'] }
        .agnostic-ai/overlays: null
      expect: { files: { .claude/settings.json: { fields: { permissions: { deny: [Read(mine)] } } } } }

- name: scalars go to the highest layer, and permission lists add up across layers
  given:
    agnostic-ai.yaml: "{ targets: [claude], outputs: { claude: { settings: { model: opus, outputStyle: config, permissions: { deny: [Read(c)] } } } } }"
    .agnostic-ai/overlays/claude.settings.json: |
      { "model": "haiku", "effortLevel": "low", "outputStyle": "overlay", "cleanupPeriodDays": 9, "permissions": { "deny": ["Read(a)"] } }
    .agnostic-ai/settings/s.yaml: |
      model: sonnet
      effort: high
      permissions: { deny: [read(a), read(b)] }
      x-claude: { outputStyle: native, permissions: { deny: [Read(d)] } }
  expect:
    files:
      .claude/settings.json:
        has: [opus, high, native, cleanupPeriodDays, Read(a), Read(b), Read(c), Read(d)]
        lacks: [haiku, sonnet, '"low"', overlay, config]
  then:
    - run: sync --check
      expect: { exit: 0 }

- name: an overlay's hooks stand beside the generated ones
  given:
    hostmap.yaml: *claude
    .hostmap/overlays/claude.settings.json: '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "captured" }] }] } }'
    .hostmap/hooks/h.yaml: "{ on: stop, command: generated }"
  expect: &both { files: { .claude/settings.json: { has: [captured, generated] } } }
  then:
    - run: sync --check
      expect: *both

- name: a hook that is in both an overlay and a spec runs once
  given:
    hostmap.yaml: *claude
    .hostmap/overlays/claude.settings.json: '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "lint" }] }] } }'
    .hostmap/hooks/h.yaml: "{ on: stop, command: lint }"
  expect:
    files: { .claude/settings.json: { fields: { hooks: { Stop: [{ hooks: [{ type: command, command: lint }] }] } } } }

- name: empty strings in the config's settings are written
  given:
    hostmap.yaml: "{ targets: [claude], outputs: { claude: { settings: { attribution: { commit: '', pr: '' }, includeCoAuthoredBy: false } } } }"
  expect:
    files: { .claude/settings.json: { fields: { attribution: { commit: "", pr: "" }, includeCoAuthoredBy: false } } }

- name: whole files are copied under the host's folder
  given:
    agnostic-ai.yaml: "targets: [claude, codex]"
    .agnostic-ai/overlays/claude/README.md: "About {{ this }}.\n"
    .agnostic-ai/overlays/claude/statusline.sh: "#!/bin/sh\necho ready\n"
    .agnostic-ai/overlays/codex/README.md: "Codex notes.\n"
  expect:
    files:
      .claude/README.md: About {{ this }}.
      .claude/statusline.sh: "#!/bin/sh\necho ready\n"
      .codex/README.md: Codex notes.

- name: Codex's overlays are the base of its config and its policies
  given:
    agnostic-ai.yaml: "targets: [codex]"
    .agnostic-ai/overlays/codex.config.toml: "model = \"gpt-5\"\n[features]\nhooks = true\n"
    .agnostic-ai/overlays/codex.exec-policies.yaml: "- { pattern: [git, push], decision: forbidden, justification: Ask first }"
    .agnostic-ai/overlays/codex.exec-policies-header.txt: "# Team policy\n"
    .agnostic-ai/settings/s.yaml: "model: gpt-5.5"
    .agnostic-ai/mcps/db.yaml: "command: db"
  expect:
    files:
      .codex/config.toml: { fields: { model: gpt-5.5, features: { hooks: true }, mcp_servers: { db: { command: db } } } }
      .codex/rules/default.rules: { has: ["# Team policy", '"git"', '"push"', 'decision = "forbidden"', Ask first] }

- name: an overlay that does not parse stops the sync, and its earlier rules stay
  given:
    hostmap.yaml: *claude
    .hostmap/overlays/claude.settings.json: '{ "permissions": { "deny": ["Read(.env)"] } }'
  expect: { exit: 0 }
  then:
    - given: { .hostmap/overlays/claude.settings.json: '{ "permissions": ' }
      expect:
        exit: 1
        files: { .claude/settings.json: { has: [Read(.env)] } }
        findings: [{ code: syntax, level: error }]

- name: an overlay that no table reads is reported
  given:
    hostmap.yaml: *claude
    .hostmap/overlays/claude.setings.json: '{ "permissions": { "deny": ["Read(.env)"] } }'
  expect:
    findings: [{ code: not-provided, level: warning }]

- name: the overlay of a host that is not enabled is left alone
  given:
    hostmap.yaml: *claude
    .hostmap/overlays/codex.config.toml: 'model = "gpt-5"'
  expect:
    files: { .codex/config.toml: null }

- name: the overlay that only orders hook events may have any shape
  given:
    agnostic-ai.yaml: *claude
    .agnostic-ai/overlays/claude.settings.hook-events.json: '["Stop"]'
  expect: { files: { .claude/settings.json: null } }
