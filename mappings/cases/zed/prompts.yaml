- name: instructions and rules go into `.rules`, which no other file hides
  given: { .hostmap/INSTRUCTIONS.md: Build with make., .hostmap/rules/tabs.md: Use tabs. }
  expect: { files: { .rules: { has: ["<!-- Generated", Build with make., Use tabs.] }, AGENTS.md: null } }

- name: import reads `.rules`
  given: { .rules: Build with make. }
  run: import zed
  expect: { files: { .hostmap/INSTRUCTIONS.md: Build with make. } }

- name: a command is a skill for the user, unless other hosts would find it
  given: { .hostmap/commands/fix.md: "---\ndescription: Fixes\n---\nFix it." }
  expect:
    files: { .agents/skills/fix/SKILL.md: { fields: { name: fix, description: Fixes, disable-model-invocation: true } } }
  then:
    - given: { hostmap.yaml: "targets: [zed, gemini]" }
      expect: { files: { .agents/skills/fix/SKILL.md: null }, findings: [{ code: unsupported, host: zed }] }

- name: a skill whose name Zed does not take is reported
  given: { .hostmap/skills/Odd_Name/SKILL.md: "---\ndescription: Ships\n---\nShip it." }
  expect: { findings: [{ code: caveat, level: warning, field: name }] }
