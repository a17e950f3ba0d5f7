- name: rules go into Kimi's own files, unless another host writes AGENTS.md
  given:
    .hostmap/INSTRUCTIONS.md: Build with make.
    .hostmap/rules/tabs.md: Use tabs.
    .hostmap/rules/api.md: "---\nscope: api\n---\nVersion each route."
  expect:
    files:
      .kimi-code/AGENTS.md: { has: [Build with make., Use tabs.] }
      api/.kimi-code/AGENTS.md: { has: [Version each route.] }
      AGENTS.md: null
  then:
    - given: { hostmap.yaml: "targets: [kimi, codex]" }
      expect: { files: { .kimi-code/AGENTS.md: null, api/.kimi-code/AGENTS.md: null, AGENTS.md: { has: [Use tabs.] } } }

- name: an agent gets Kimi's tool names, and a command becomes a skill for the user
  given:
    .hostmap/agents/a.md: "---\ndescription: Reads\ntools: [Read, WebFetch]\n---\nRead."
    .hostmap/commands/fix.md: "---\ndescription: Fixes\n---\nFix $ARGUMENTS."
  expect:
    files:
      .kimi-code/agents/a.md: &agent "---\nname: a\ndescription: Reads\ntools: [Read, FetchURL]\n---\nRead."
      .kimi-code/skills/fix/SKILL.md: "---\nname: fix\ndescription: Fixes\ndisable-model-invocation: true\n---\nFix $ARGUMENTS."

- name: import reads the tool names, and either spelling of a skill's keys
  given:
    .kimi-code/agents/a.md: *agent
    .kimi-code/skills/fix/SKILL.md: "---\nname: fix\ndescription: Fixes\ndisableModelInvocation: true\n---\nFix."
  run: import kimi
  expect:
    files:
      .hostmap/agents/a.md: { fields: { name: a, description: Reads, tools: [Read, WebFetch] } }
      .hostmap/skills/fix/SKILL.md: { has: ["disable-model-invocation: true"] }
