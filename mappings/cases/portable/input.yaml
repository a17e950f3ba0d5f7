- name: a byte order mark and CRLF are accepted
  given:
    hostmap.yaml: &claude "targets: [claude]"
    .hostmap/agents/a.md: "\uFEFF---\r\ndescription: D\r\n---\r\nOne.\r\nTwo.\r\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D }, body: "One.\nTwo.", lacks: ["\r", "\uFEFF"] }

- name: bare globs, an unquoted colon and a scalar for a list are accepted
  given:
    hostmap.yaml: *claude
    .hostmap/rules/r.md: "---\nglobs: *.ts\n---\nText.\n"
    .hostmap/agents/a.md: "---\ndescription: Use when: tests fail\ntools: Read\n---\nWork.\n"
    .hostmap/mcps/db.yml: "command: db-mcp\nargs: --ro\n"
  expect:
    files:
      .claude/rules/r.md: { fields: { paths: ["*.ts"] } }
      .claude/agents/a.md: { fields: { name: a, description: "Use when: tests fail", tools: Read } }
      .mcp.json: { fields: { mcpServers: { db: { command: db-mcp, args: [--ro] } } } }

- name: a README without frontmatter is not a spec
  given:
    hostmap.yaml: *claude
    .hostmap/rules/README.md: About these rules.
  expect:
    files: { .claude/rules: null }

- name: an unknown key reaches only hosts that tolerate it, and a near miss gets a suggestion
  given:
    hostmap.yaml: "targets: [claude, gemini]"
    .hostmap/agents/a.md: "---\ndescription: D\nmodle: opus\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, modle: opus } }
      .gemini/agents/a.md: { fields: { name: a, description: D } }
    findings: [{ code: unknown-key, line: 3, says: "`model`" }, { code: lossy-field, host: gemini, field: modle }]

- name: broken frontmatter is an error, and nothing is written
  given:
    hostmap.yaml: *claude
    .hostmap/rules/good.md: Text.
    .hostmap/agents/a.md: "---\ndescription: D\ntools: [Read\n---\nWork.\n"
  expect:
    exit: 1
    files: { .claude: null }
    findings: [{ code: syntax, level: error }]

- name: an agent with no description fails validate, and syncs under its name with a warning
  given:
    hostmap.yaml: "targets: [claude, gemini, antigravity]"
    .hostmap/agents/scout.md: Look around.
  run: validate
  expect:
    exit: 1
    findings: [{ code: incomplete, level: error, says: description }]
  then:
    - expect:
        files:
          .claude/agents/scout.md: &named { fields: { name: scout, description: scout } }
          .gemini/agents/scout.md: *named
          .agents/agents/scout/agent.md: *named
        findings: [{ code: incomplete, level: warning }]

- name: an agent with no body fails validate
  given:
    hostmap.yaml: *claude
    .hostmap/agents/a.md: "---\ndescription: D\n---\n"
  run: validate
  expect:
    exit: 1
    findings: [{ code: incomplete, level: error }]

- name: "field case 34: a mistyped transport fails sync and the check, and removes nothing"
  given:
    hostmap.yaml: *claude
    .hostmap/mcps/web.yaml: "type: http\nurl: https://example.com\n"
  expect: { exit: 0 }
  then:
    - given: { .hostmap/mcps/web.yaml: { replace: ["type: http", "type: htpp"] } }
      expect: &invalid
        exit: 1
        files: { .mcp.json: { has: [example.com] } }
        findings: [{ code: invalid-spec, level: error, line: 1, says: htpp }]
    - run: sync --check
      expect: *invalid
