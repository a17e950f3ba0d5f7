- name: a skill keeps its paths, its switch and its assets
  given:
    .hostmap/skills/s/SKILL.md: "---\ndescription: D\npaths: [db/**]\ndisable-model-invocation: true\n---\nText.\n"
    .hostmap/skills/s/data.txt: data
  expect:
    files:
      .cursor/skills/s/SKILL.md: { fields: { name: s, description: D, paths: [db/**], disable-model-invocation: true }, body: Text. }
      .cursor/skills/s/data.txt: data

- name: a skill's name is lower case with hyphens, as is its folder
  given:
    .hostmap/skills/My_Skill/SKILL.md: "---\ndescription: D\n---\nText.\n"
  expect:
    files: { .cursor/skills/my-skill/SKILL.md: { fields: { name: my-skill, description: D } } }

- name: a command is one flat file, and its arguments are reported
  given:
    .hostmap/commands/db/reset.md: "Reset $ARGUMENTS\n"
  expect:
    files: { .cursor/commands/db-reset.md: { has: [Reset] } }
    findings: [{ code: body-syntax, level: warning }]

- name: import reads commands, and a skill's older globs key
  given:
    .cursor/commands/c.md: "Check it.\n"
    .cursor/skills/s/SKILL.md: "---\nname: s\ndescription: D\nglobs: db/**\n---\nText.\n"
  run: import cursor
  expect:
    files: { .hostmap/commands/c.md: { body: Check it. }, .hostmap/skills/s/SKILL.md: { has: [paths, db/**], body: Text. } }

- name: a scoped skill goes into that folder
  given:
    api/main.go: package main
    .hostmap/skills/api/lint/SKILL.md: "---\ndescription: Lints\n---\nLint.\n"
  expect:
    files: { api/.cursor/skills/lint/SKILL.md: { has: [Lint.] }, .cursor/skills: null }
