- name: every runtime override is written natively, and tools are one string
  given:
    .hostmap/skills/lint/SKILL.md: "---\ndescription: Lints\n---\nLint.\n"
    .hostmap/mcps/wiki.yaml: "command: wiki-mcp"
    .hostmap/agents/a.md: |
      ---
      description: Use PROACTIVELY for reviews
      tools: [Read, mcp__wiki__find-page]
      model: claude-sonnet-4-5
      effort: high
      color: red
      maxTurns: 9
      disallowedTools: [Bash, Write]
      permissionMode: plan
      skills: [lint]
      mcpServers: [wiki, { db: { command: db-mcp } }]
      hooks: { Stop: [{ hooks: [{ type: command, command: make }] }] }
      memory: project
      ---
      ## Approach

      Read first.
  expect:
    files:
      .claude/agents/a.md:
        fields:
          name: a
          description: Use PROACTIVELY for reviews
          tools: Read, mcp__wiki__find-page
          model: claude-sonnet-4-5
          effort: high
          color: red
          maxTurns: 9
          disallowedTools: Bash, Write
          permissionMode: plan
          skills: [lint]
          mcpServers: [wiki, { db: { command: db-mcp } }]
          hooks: { Stop: [{ hooks: [{ type: command, command: make }] }] }
          memory: project
        body: "## Approach\n\nRead first."

- name: max_turns is translated, and a local kind is no loss
  given:
    .hostmap/agents/a.md: "---\ndescription: D\nkind: local\nmax_turns: 4\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, maxTurns: 4 } }

- name: Gemini's runtime overrides are refused until the loss is allowed
  given:
    .hostmap/agents/a.md: "---\ndescription: D\nkind: remote\ntemperature: 0.2\ntimeout_mins: 3\n---\nWork.\n"
  expect:
    exit: 1
    files: { .claude/agents/a.md: null }
    findings:
      - { code: lossy-field, level: refusal, field: kind, line: 3 }
      - { code: lossy-field, level: refusal, field: temperature, line: 4 }
      - { code: lossy-field, level: refusal, field: timeout_mins, line: 5 }
  then:
    - run: sync --allow-lossy
      expect: { files: { .claude/agents/a.md: { fields: { name: a, description: D } } } }

- name: readonly denies the writing tools
  given:
    .hostmap/agents/a.md: "---\ndescription: D\nreadonly: true\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, disallowedTools: "Write, Edit, NotebookEdit" } }

- name: an agent with an empty tool list is left out
  given:
    .hostmap/agents/a.md: "---\ndescription: D\ntools: []\n---\nWork.\n"
  expect:
    files: { .claude/agents/a.md: null }
    findings: [{ code: unsupported, level: warning, field: tools }]

- name: an agent-only server is inlined and stays out of the shared file
  given:
    .hostmap/mcps/db.yaml: "{ command: db-mcp, agent-only: true }"
    .hostmap/agents/a.md: "---\ndescription: D\nmcpServers: [db]\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, mcpServers: [{ db: { command: db-mcp } }] } }
      .mcp.json: null

- name: the alias claude-code names the same host
  given:
    hostmap.yaml: "{ targets: [claude-code], outputs: { claude-code: { dir: .cc } } }"
    .hostmap/agents/a.md: "---\ndescription: D\nmodel: { claude-code: opus }\n---\nWork.\n"
  expect:
    files:
      .cc/agents/a.md: { fields: { name: a, description: D, model: opus } }
