- name: settings do not reach Antigravity, and that is reported
  given:
    .hostmap/settings/s.yaml: "{ model: pro, permissions: { allow: [read] } }"
  expect:
    findings: [{ code: unsupported, level: warning }]

- name: a deny is a refusal, and the other specs are written
  given:
    .hostmap/settings/s.yaml: &deny "permissions: { deny: [read(.env)] }"
    .hostmap/rules/r.md: Text.
  expect:
    exit: 1
    files: { .agents/rules/r.md: { body: Text. } }
    findings: [&refusal { code: lossy-field, level: refusal, says: deny }]
  then:
    - given: { .hostmap/settings/s.yaml: "{ permissions: { deny: [read(.env)] }, targets-exclude: [antigravity] }" }
      expect: { exit: 0 }

- name: on-unsupported does not silence a refused deny
  given:
    hostmap.yaml: "{ targets: [antigravity], on-unsupported: silent }"
    .hostmap/settings/s.yaml: *deny
  expect: { exit: 1, findings: [*refusal] }
