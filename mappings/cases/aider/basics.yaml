- name: rules go into the conventions, which the config then names beside the user's own files
  given:
    .aider.conf.yml: &own "# Mine.\ndark-mode: true\nread:\n  - NOTES.md # by hand\n"
    .hostmap/INSTRUCTIONS.md: Be brief.
    .hostmap/rules/a.md: Test first.
    .hostmap/ignore/i.md: .env
  expect:
    files:
      CONVENTIONS.md: { has: [Be brief., "### a", Test first.] }
      .aider.conf.yml: { has: [*own], fields: { dark-mode: true, read: [NOTES.md, CONVENTIONS.md] } }
      .aiderignore: { has: [.env] }
  then:
    - given: { .hostmap/INSTRUCTIONS.md: null, .hostmap/rules: null }
      expect: { files: { CONVENTIONS.md: null, .aider.conf.yml: *own } }

- name: the models and a moved ignore file go into the config
  given:
    hostmap.yaml: "{ targets: [aider], outputs: { aider: { weak-model: haiku, ignore-file: etc/ignore } } }"
    .hostmap/settings/s.yaml: "model: sonnet"
    .hostmap/ignore/i.md: .env
  expect:
    files: { .aider.conf.yml: { fields: { model: sonnet, weak-model: haiku, aiderignore: etc/ignore } } }

- name: a scoped rule and an agent are reported, and a denial is refused
  given:
    .hostmap/rules/a.md: "---\nscope: api\n---\nAPI."
    .hostmap/agents/a.md: "---\ndescription: Runs\n---\nRun."
    .hostmap/settings/s.yaml: "permissions: { deny: [Bash] }"
  expect:
    exit: 1
    files: { CONVENTIONS.md: null, .aider.conf.yml: null }
    findings: [{ code: unsupported, field: scope }, { code: unsupported, field: agent }, { code: lossy-field, level: refusal, field: deny }]

- name: an agnostic-ai project's config is touched only on request
  given:
    agnostic-ai.yaml: "targets: [aider]"
    .agnostic-ai/rules/a.md: Test first.
  expect: { files: { CONVENTIONS.md: { has: [Test first.] }, .aider.conf.yml: null } }

- name: the conventions, the model and the ignore file come back
  given:
    CONVENTIONS.md: Be brief.
    .aider.conf.yml: &config "model: sonnet\nread: [CONVENTIONS.md]\n"
    .aiderignore: dist/
  run: import aider
  expect:
    files:
      .hostmap/INSTRUCTIONS.md: Be brief.
      .hostmap/settings/aider.yaml: { fields: { model: { aider: sonnet } } }
      .hostmap/ignore/patterns.md: { has: [dist/] }
  then:
    - expect: { files: { .aider.conf.yml: { has: [*config] } } }
