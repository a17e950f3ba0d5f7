- name: an agent is TOML, with a model alias resolved and no unknown key
  given:
    .hostmap/agents/a.md: |
      ---
      description: D
      model: luna
      effort: high
      color: red
      x-codex: { nickname_candidates: [Ada] }
      ---
      Run grep '\d+' and print """ then \
      stop.
  expect:
    files:
      .codex/agents/a.toml:
        fields:
          name: a
          description: D
          model: gpt-6-luna
          model_reasoning_effort: high
          nickname_candidates: [Ada]
          developer_instructions: "Run grep '\\d+' and print \"\"\" then \\\nstop.\n"

- name: a Claude model and inherit are not written
  given:
    .hostmap/agents/a.md: "---\ndescription: D\nmodel: sonnet\n---\nWork.\n"
    .hostmap/agents/b.md: "---\ndescription: D\nmodel: inherit\n---\nWork.\n"
  expect:
    files: { .codex/agents/a.toml: &none { has: [description], lacks: [model] }, .codex/agents/b.toml: *none }
    findings: [{ code: foreign-model, level: note }]

- name: "field case 17: a tool list is lost, and access widens"
  given: { .hostmap/agents/a.md: "---\ndescription: D\ntools: [Read, Grep]\n---\nWork.\n" }
  expect:
    files: { .codex/agents/a.toml: { lacks: [tools] } }
    findings: &widens [{ code: access-widens, level: warning, field: tools, says: access widens }]
  then:
    - { run: sync --strict, expect: { exit: 1, findings: *widens } }

- name: disallowed tools are refused
  given: { .hostmap/agents/a.md: "---\ndescription: D\ndisallowedTools: [Bash]\n---\nWork.\n" }
  expect:
    exit: 1
    files: { .codex/agents/a.toml: null }
    findings: [{ code: lossy-field, level: refusal, field: disallowedTools }]

- name: import takes the body from the TOML, and keeps Codex's own keys
  given:
    .codex/agents/a.toml: &native |
      name = "a"
      description = "D"
      model_reasoning_effort = "low"
      model_verbosity = "low"
      developer_instructions = """
      Work.
      """
  run: import codex
  expect:
    files: { .hostmap/agents/a.md: { has: ["\neffort: low", x-codex, model_verbosity], body: Work. } }
  then:
    - expect: { files: { .codex/agents/a.toml: *native } }
