- name: a command keeps its subfolder, its keys and its body syntax
  given:
    .hostmap/commands/api/design.md: |
      ---
      description: Designs
      argument-hint: "[route]"
      allowed-tools: [read, "shell(git diff *)"]
      model: haiku
      ---
      Design $ARGUMENTS ($0, \$1) from !`git diff` and @README.md
  expect:
    files:
      .claude/commands/api/design.md:
        fields: { description: Designs, argument-hint: "[route]", allowed-tools: "Read, Bash(git diff *)", model: haiku }
        body: Design $ARGUMENTS ($0, \$1) from !`git diff` and @README.md

- name: a skill keeps its keys and assets, and may be flat or scoped
  given:
    .hostmap/skills/lint/SKILL.md: |
      ---
      description: Lints
      disable-model-invocation: true
      context: fork
      metadata: { owner: core }
      ---
      Run ${CLAUDE_SKILL_DIR}/run.sh
    .hostmap/skills/lint/run.sh: "echo lint\n"
    .hostmap/skills/flat.md: "---\ndescription: D\n---\nFlat.\n"
    api/main.rs: ""
    .hostmap/skills/api/probe/SKILL.md: "---\ndescription: D\n---\nScoped.\n"
  expect:
    files:
      .claude/skills/lint/SKILL.md:
        fields: { name: lint, description: Lints, disable-model-invocation: true, context: fork, metadata: { owner: core } }
        body: Run ${CLAUDE_SKILL_DIR}/run.sh
      .claude/skills/lint/run.sh: echo lint
      .claude/skills/flat/SKILL.md: { body: Flat. }
      api/.claude/skills/probe/SKILL.md: { body: Scoped. }

- name: the reserved skill name is reported
  given:
    .hostmap/skills/synced/SKILL.md: "---\ndescription: D\n---\nText.\n"
  expect:
    findings: [{ code: caveat, level: warning, says: synced }]

- name: "field case 31: a hand-written command outlives the generated ones"
  given:
    .claude/commands/mine.md: Mine.
    .hostmap/commands/ship.md: Ship it.
  expect:
    files: { .claude/commands/ship.md: Ship it., .claude/commands/mine.md: Mine. }
  then:
    - given: { .hostmap/commands: null }
      expect: { files: { .claude/commands/ship.md: null, .claude/commands/mine.md: Mine. } }
