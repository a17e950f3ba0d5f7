- name: an agent has a folder of its own, and native keys pass through
  given:
    .hostmap/agents/scout.md: |
      ---
      description: Finds code
      tools: [Read]
      x-antigravity:
        tools: [view_file, grep_search]
        mainAgent: false
        subagent: true
        commandExecutionPolicy: sandbox
        mcpServers: [{ name: wiki }]
        skills: [lint]
        plugins: [team]
      ---
      Look around.
  expect:
    files:
      .agents/agents/scout.md: null
      .agents/agents/scout/agent.md:
        fields:
          name: scout
          description: Finds code
          tools: [view_file, grep_search]
          mainAgent: false
          subagent: true
          commandExecutionPolicy: sandbox
          mcpServers: [{ name: wiki }]
          skills: [lint]
          plugins: [team]
        body: Look around.

- name: "field case 17: a dropped allow-list widens access, which fails a strict sync"
  given:
    .hostmap/agents/a.md: "---\ndescription: D\ntools: [Read, Grep]\n---\nWork.\n"
  expect:
    files:
      .agents/agents/a/agent.md: { fields: { name: a, description: D } }
    findings: &widens [{ code: access-widens, level: warning, field: tools, says: access widens }]
  then:
    - run: sync --strict
      expect: { exit: 1, findings: *widens }

- name: only the three tiers are models
  given:
    .hostmap/agents/a.md: "---\ndescription: D\nmodel: inherit\n---\nWork.\n"
    .hostmap/agents/b.md: "---\ndescription: D\nmodel: flash\n---\nWork.\n"
    .hostmap/agents/c.md: "---\ndescription: D\nmodel: pro\n---\nWork.\n"
    .hostmap/agents/d.md: "---\ndescription: D\nmodel: sonnet\n---\nWork.\n"
    .hostmap/agents/e.md: "---\ndescription: D\nmodel: house-7b\n---\nWork.\n"
  expect:
    files:
      .agents/agents/a/agent.md: { fields: { name: a, description: D, model: inherit } }
      .agents/agents/b/agent.md: { fields: { name: b, description: D, model: flash } }
      .agents/agents/c/agent.md: { fields: { name: c, description: D, model: pro } }
      .agents/agents/d/agent.md: { fields: { name: d, description: D } }
      .agents/agents/e/agent.md: { fields: { name: e, description: D } }
    findings: [{ code: foreign-model, says: sonnet }, { code: foreign-model, says: house-7b }]

- name: runtime overrides of other hosts are refused
  given:
    .hostmap/agents/a.md: "---\ndescription: D\nmaxTurns: 4\ntemperature: 0.1\n---\nWork.\n"
  expect:
    exit: 1
    files: { .agents/agents/a: null }
    findings:
      - { code: lossy-field, level: refusal, field: maxTurns }
      - { code: lossy-field, level: refusal, field: temperature }
