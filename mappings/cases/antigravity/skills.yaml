- name: a skill's frontmatter is cut to name and description, and its assets are copied
  given:
    .hostmap/skills/lint/SKILL.md: "---\ndescription: Lints\nargument-hint: path\ndisable-model-invocation: true\n---\nLint it.\n"
    .hostmap/skills/lint/rules.txt: "no tabs\n"
  expect:
    files:
      .agents/skills/lint/SKILL.md: { fields: { name: lint, description: Lints }, body: Lint it. }
      .agents/skills/lint/rules.txt: no tabs
    findings: [{ code: lossy-field, field: disable-model-invocation }]

- name: commands are skipped with a warning that on-unsupported can silence
  given:
    .hostmap/commands/ship.md: Ship it.
  expect:
    files: { .agents/commands: null, .agents/workflows: null }
    findings: [{ code: unsupported, level: warning, host: antigravity }]
  then:
    - given: { hostmap.yaml: "{ targets: [antigravity], on-unsupported: silent }" }
      run: sync --strict
      expect: { exit: 0 }
