- name: a project's own table and template add a host
  given:
    hostmap.yaml: "targets: [acme]"
    .hostmap/mappings/acme.yaml: |
      format: 1
      host: acme
      outputs: { rules-dir: { project: .acme/rules } }
      routes:
        rule:
          kind: rule
          file: <rules-dir>/<name>.md
          template: acme-rule.md
          fields: { summary: { from: description } }
    .hostmap/templates/acme-rule.md: "# {{ name }}\n\n{{ body }}\n"
    .hostmap/rules/r.md: "---\ndescription: D\n---\nKeep {{ name }}.\n"
  expect:
    files:
      .acme/rules/r.md: { fields: { summary: D }, body: "# r\n\nKeep {{ name }}." }

- name: a patch adds a word and removes a row of a built-in table
  given:
    hostmap.yaml: "targets: [gemini]"
    .hostmap/mappings/gemini.yaml: |
      words: { tools: { LS: list_directory } }
      routes: { agent: { fields: { model: null } } }
    .hostmap/agents/a.md: "---\ndescription: D\ntools: Read, LS\nmodel: pro\n---\nWork.\n"
  expect:
    files:
      .gemini/agents/a.md: { fields: { name: a, description: D, tools: [read_file, list_directory] } }
    findings: [{ code: lossy-field, field: model }]

- name: a patch can put a new case before an old one
  given:
    hostmap.yaml: "targets: [antigravity]"
    .hostmap/mappings/antigravity.yaml: |
      routes:
        rule:
          cases:
            draft: { before: always, when: name == 'draft', set: { trigger: manual } }
    .hostmap/rules/draft.md: Text.
    .hostmap/rules/final.md: Text.
  expect:
    files:
      .agents/rules/draft.md: { fields: { trigger: manual } }
      .agents/rules/final.md: { fields: { trigger: always_on } }

- name: a table extends another
  given:
    hostmap.yaml: "targets: [fork]"
    .hostmap/mappings/fork.yaml: |
      format: 1
      host: fork
      extends: claude
      outputs: { dir: { project: .fork } }
    .hostmap/rules/r.md: Text.
  expect:
    files: { .fork/rules/r.md: Text., .claude: null }

- name: a project's template replaces a built-in one
  given:
    hostmap.yaml: "targets: [gemini]"
    .hostmap/templates/inlined-rule.md: "Rule {{ name }}: {{ body }}\n"
    .hostmap/rules/r.md: Text.
  expect:
    files: { GEMINI.md: { has: ["Rule r: Text."] } }

- name: an invalid patch is an error, and nothing is written
  given:
    hostmap.yaml: "targets: [claude]"
    .hostmap/mappings/claude.yaml: "routes: { rule: { feilds: {} } }"
    .hostmap/rules/r.md: Text.
  expect:
    exit: 1
    files: { .claude: null }
    findings: [{ code: invalid-table, says: feilds }]
