- name: instructions and rules share AGENTS.md, and the rest is reported
  given:
    .hostmap/INSTRUCTIONS.md: Build with make.
    .hostmap/rules/tabs.md: Use tabs.
    .hostmap/rules/api.md: "---\nscope: api\n---\nVersion each route."
    .hostmap/skills/ship/SKILL.md: "---\ndescription: Ships\n---\nShip it."
  expect:
    files:
      AGENTS.md: { has: [Build with make., "### tabs", Use tabs.], lacks: [Version each route.] }
      api/AGENTS.md: null
      .agents/skills/ship/SKILL.md: null
    findings:
      - { code: unsupported, field: scope }
      - { code: unsupported, says: skills }

- name: import reads AGENTS.md
  given: { AGENTS.md: Build with make. }
  run: import jules
  expect: { files: { .hostmap/INSTRUCTIONS.md: Build with make. } }
