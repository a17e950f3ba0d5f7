- name: a refusal keeps that host's earlier output, and the rest is written
  given:
    hostmap.yaml: "targets: [claude, gemini]"
    .hostmap/agents/a.md: "---\ndescription: D\n---\nOld.\n"
  expect: { exit: 0 }
  then:
    - given:
        .hostmap/agents/a.md: &planner "---\ndescription: D\npermissionMode: plan\n---\nNew.\n"
        .hostmap/agents/b.md: "---\ndescription: D\n---\nOther.\n"
      expect:
        exit: 1
        files:
          .gemini/agents/a.md: { body: Old. }
          .gemini/agents/b.md: { body: Other. }
          .claude/agents/a.md: { body: New. }
        findings: [{ code: lossy-field, level: refusal, host: gemini, says: "allow-lossy: [gemini.permissionMode]" }]

- name: a listed loss becomes a note, for that host and field alone
  given:
    hostmap.yaml: "{ targets: [gemini, antigravity], allow-lossy: [gemini.permissionMode] }"
    .hostmap/agents/a.md: *planner
  expect:
    exit: 1
    files: { .gemini/agents/a.md: { body: New. }, .agents/agents: null }
    findings:
      - { code: lossy-field, level: note, host: gemini }
      - { code: lossy-field, level: refusal, host: antigravity }

- name: allowing all losses accepts refusals, but a warning has to be listed
  given:
    hostmap.yaml: "{ targets: [antigravity], allow-lossy: true }"
    .hostmap/agents/a.md: "---\ndescription: D\nmemory: user\ntools: [Read]\n---\nWork.\n"
  expect:
    findings: [{ code: lossy-field, level: note, field: memory }, { code: access-widens, level: warning }]
  then:
    - given: { hostmap.yaml: "{ targets: [antigravity], allow-lossy: [antigravity.memory, antigravity.tools] }" }
      run: sync --strict
      expect: { findings: [{ code: access-widens, level: note }] }

- name: on-unsupported can make a spec that reaches no file an error
  given:
    hostmap.yaml: "{ targets: [antigravity], on-unsupported: error }"
    .hostmap/ignore/a.md: "*.pem"
    .hostmap/rules/r.md: Text.
  expect:
    exit: 1
    files: { .agents: null }
    findings: [{ code: unsupported, level: error, host: antigravity }]

- name: on-unsupported does not silence a lost field
  given:
    hostmap.yaml: "{ targets: [antigravity], on-unsupported: silent }"
    .hostmap/agents/a.md: "---\ndescription: D\ntools: [Read]\n---\nWork.\n"
  expect:
    findings: [{ code: access-widens, level: warning }]
