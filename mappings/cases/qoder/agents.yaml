- name: an agent keeps its overrides, and gets its own server
  given:
    .hostmap/agents/a.md: &agent "---\ndescription: Reads\ntools: [Read, Grep]\nmodel: lite\nmaxTurns: 5\ntimeout_mins: 3\n---\nRead."
    .hostmap/agents/b.md: "---\ndescription: Asks\nmcpServers: [db]\n---\nAsk."
    .hostmap/mcps/db.yaml: "{ command: db, agent-only: true }"
  expect:
    files:
      .qoder/agents/a.md: &native "---\nname: a\ndescription: Reads\ntools: Read, Grep\nmodel: lite\nmaxTurns: 5\ntimeoutMins: 3\n---\nRead."
      .qoder/agents/b.md: { fields: { name: b, description: Asks, mcpServers: [{ db: { command: db } }] } }
      .qoder/settings.json: null

- name: import reads it back
  given: { .qoder/agents/a.md: *native }
  run: import qoder
  expect: { files: { .hostmap/agents/a.md: { has: ["timeout_mins: 3", "maxTurns: 5", Grep, lite], lacks: [x-qoder] } } }
