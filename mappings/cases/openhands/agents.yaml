- name: an agent lists its tools, since it has no others
  given:
    .hostmap/agents/a.md: &agent "---\nname: a\ndescription: Runs\ntools: [Bash]\nmaxTurns: 5\n---\nRun."
    .hostmap/agents/b.md: "---\ndescription: Works\n---\nWork."
  expect:
    files:
      .agents/agents/a.md: &native "---\nname: a\ndescription: Runs\ntools: [terminal]\nmax_iteration_per_run: 5\n---\nRun."
      .agents/agents/b.md: { fields: { name: b, description: Works, tools: [terminal, file_editor] } }

- name: import reads it back
  given: { .openhands/agents/a.md: *native }
  run: import openhands
  expect: { files: { .hostmap/agents/a.md: *agent } }

- name: beside Antigravity, the flat profile stays and has no tool names, and it goes with OpenHands
  given:
    hostmap.yaml: "targets: [openhands, antigravity]"
    .hostmap/agents/b.md: "---\ndescription: Works\n---\nWork."
  expect:
    files:
      .agents/agents/b.md: { fields: { name: b, description: Works } }
      .agents/agents/b/agent.md: { body: Work. }
    findings: [{ code: lossy-field, host: openhands, says: gets no tools }]
  then:
    - given: { hostmap.yaml: "targets: [antigravity]" }
      expect: { files: { .agents/agents/b.md: null, .agents/agents/b/agent.md: { body: Work. } } }
