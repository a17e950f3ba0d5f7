- name: a skill is a folder with its assets unchanged
  given:
    .hostmap/skills/lint/SKILL.md: "---\ndescription: Lints\nlicense: MIT\n---\nLint it.\n"
    .hostmap/skills/lint/ref/notes.md: "Keep {{$SKILLS_DIR}} and @word.\n"
  expect:
    files:
      .gemini/skills/lint/SKILL.md: { fields: { name: lint, description: Lints, license: MIT }, body: Lint it. }
      .gemini/skills/lint/ref/notes.md: { has: ["Keep {{$SKILLS_DIR}} and @word.\n"], lacks: [Generated] }
      .gemini/commands/skill-lint.toml: null

- name: emit-skills-as-commands adds a command, which goes when the key does
  given:
    hostmap.yaml: "{ targets: [gemini], outputs: { gemini: { emit-skills-as-commands: true } } }"
    .hostmap/skills/lint/SKILL.md: "---\ndescription: Lints\n---\nLint it.\n"
  expect:
    files:
      .gemini/skills/lint/SKILL.md: { body: Lint it. }
      .gemini/commands/skill-lint.toml: { fields: { description: Lints, prompt: "Lint it.\n" } }
  then:
    - given: { hostmap.yaml: "targets: [gemini]" }
      expect: { files: { .gemini/commands/skill-lint.toml: null } }

- name: a skill may be both in Gemini's folder and in the shared one
  given:
    hostmap.yaml: "targets: [gemini, antigravity]"
    .hostmap/skills/lint/SKILL.md: "---\ndescription: Lints\n---\nLint it.\n"
  expect:
    files:
      .gemini/skills/lint/SKILL.md: { body: Lint it. }
      .agents/skills/lint/SKILL.md: { body: Lint it. }
