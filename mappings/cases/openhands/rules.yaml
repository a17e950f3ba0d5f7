- name: a scoped rule is a flat file among the skills
  given:
    .hostmap/rules/tabs.md: Use tabs.
    .hostmap/rules/api.md: "---\nscope: api\n---\nVersion each route."
    .hostmap/rules/skill.md: "---\nscope: web\n---\nUse CSS."
  expect:
    files:
      AGENTS.md: { has: [Use tabs.], lacks: [Version each route.] }
      .agents/skills/api.md: &rule "---\npaths: [api/**]\n---\nVersion each route."
      .agents/skills/skill-path-rule.md: { body: Use CSS. }
  then:
    - given: { hostmap.yaml: "targets: [openhands, codex]" }
      expect: { files: { .agents/skills/api.md: null, api/AGENTS.md: { has: [Version each route.] } } }

- name: on import, a flat file's keys say whether it is a rule or a skill
  given:
    .agents/skills/api.md: *rule
    .openhands/microagents/tabs.md: Use tabs.
    .openhands/microagents/ship.md: "---\ndescription: Ships\ntriggers: [release]\n---\nShip it."
  run: import openhands
  expect:
    files:
      .hostmap/rules/api.md: { has: [api/**, Version each route.] }
      .hostmap/rules/tabs.md: { body: Use tabs. }
      .hostmap/rules/ship.md: null
      .hostmap/skills/ship/SKILL.md: { has: [release, Ship it.] }
