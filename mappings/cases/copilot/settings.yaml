- name: the model, the effort and denied hosts are written
  given: { .hostmap/settings/s.yaml: "{ model: gpt-5.5, effort: high, permissions: { deny: ['WebFetch(domain:example.com)'] } }" }
  expect:
    files: { .github/copilot/settings.json: &native '{ "model": "gpt-5.5", "effortLevel": "high", "deniedUrls": ["example.com"] }' }

- name: import reads them back
  given: { .github/copilot/settings.json: *native }
  run: import copilot
  expect: { files: { .hostmap/settings/copilot.yaml: { has: [gpt-5.5, high, deny, "WebFetch(domain:example.com)"] } } }

- name: any other deny is refused
  given: { .hostmap/settings/s.yaml: "permissions: { deny: [shell(rm *)] }" }
  expect:
    exit: 1
    files: { .github/copilot/settings.json: null }
    findings: [{ code: lossy-field, level: refusal, field: deny }]

- name: an allowed host is reported, and is not denied
  given: { .hostmap/settings/s.yaml: "permissions: { allow: ['WebFetch(domain:example.com)'] }" }
  expect:
    files: { .github/copilot/settings.json: null }
    findings: [{ code: lossy-field, level: warning, field: allow }]

- name: protected paths are lost, and access widens
  given: { .hostmap/settings/s.yaml: "protected: { paths: [migrations/] }" }
  expect: { findings: [{ code: access-widens, level: warning }] }
