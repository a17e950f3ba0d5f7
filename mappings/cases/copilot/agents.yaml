- name: tools become Copilot's groups
  given:
    .hostmap/agents/a.md: "---\ndescription: D\ntools: [Read, Grep, Glob, Bash, mcp__wiki__search, mcp__db]\n---\nWork.\n"
  expect:
    files: { .github/agents/a.agent.md: { fields: { name: a, description: D, tools: [read, search, execute, wiki/search, db/*] }, body: Work. } }

- name: a group that holds more than was asked is a warning
  given: { .hostmap/agents/a.md: "---\ndescription: D\ntools: [WebSearch]\n---\nWork.\n" }
  expect: { findings: [{ code: access-widens, level: warning, field: tools }] }

- name: a list that translates to nothing gives no tools
  given: { .hostmap/agents/a.md: "---\ndescription: D\ntools: [CronList]\n---\nWork.\n" }
  expect:
    files: { .github/agents/a.agent.md: { fields: { name: a, description: D, tools: [] } } }
    findings: [{ code: lossy-field, level: warning, field: tools }]

- name: a readonly agent cannot edit
  given: { .hostmap/agents/a.md: "---\ndescription: D\ntools: [Read, Edit]\nreadonly: true\n---\nWork.\n" }
  expect: { files: { .github/agents/a.agent.md: { fields: { name: a, description: D, tools: [read] } } } }

- name: a disallowed tool does not come back with its group
  given: { .hostmap/agents/a.md: "---\ndescription: D\ntools: [Read, Edit, Write]\ndisallowedTools: [Write]\n---\nWork.\n" }
  expect: { findings: [{ code: access-widens }] }

- name: import gives every tool of a group, and keeps Copilot's own keys
  given:
    .github/agents/a.agent.md: &native "---\nname: a\ndescription: D\ntools: [read, search]\nhandoffs: [{ agent: b }]\n---\nWork.\n"
  run: import copilot
  expect: { files: { .hostmap/agents/a.md: { has: [Read, Grep, Glob, x-copilot, handoffs], body: Work. } } }
  then:
    - expect: { files: { .github/agents/a.agent.md: *native } }
