- name: the model goes under model.name, and native keys merge beside it
  given:
    .gemini/settings.json: "{\n  // team theme\n  \"model\": { \"maxSessionTurns\": 9 }\n}\n"
    .hostmap/settings/s.yaml: "{ model: { gemini: gemini-2.5-pro, default: opus }, effort: high, x-gemini: { ui: { theme: Dracula } } }"
  expect:
    files:
      .gemini/settings.json:
        fields: { model: { maxSessionTurns: 9, name: gemini-2.5-pro }, ui: { theme: Dracula } }
        has: [// team theme]
    findings: [{ code: lossy-field, level: note, field: effort }]

- name: another vendor's model is dropped
  given:
    .hostmap/settings/s.yaml: "model: opus"
  expect:
    files: { .gemini/settings.json: null }
    findings: [{ code: foreign-model, level: note }]

- name: a deny is a refusal, which withholds the whole spec until it is accepted
  given:
    .hostmap/settings/s.yaml: "{ model: flash, permissions: { deny: [read(.env)] } }"
  expect:
    exit: 1
    files: { .gemini/settings.json: null }
    findings: [{ code: lossy-field, level: refusal, says: deny }]
  then:
    - run: sync --allow-lossy
      expect: { files: { .gemini/settings.json: { fields: { model: { name: flash } } } } }

- name: allow and ask are reported
  given:
    .hostmap/settings/s.yaml: "permissions: { allow: [read], ask: [shell] }"
  expect:
    findings: [{ code: lossy-field, level: warning, says: allow }, { code: access-widens, level: warning, says: ask }]

- name: protected paths get a hook before each edit, which leaves with them
  given:
    .hostmap/settings/s.yaml: "protected: { paths: [migrations/], decision: deny, reason: They have shipped }"
  expect:
    files:
      .gemini/settings.json: { has: [BeforeTool, ^(write_file|replace)$, .gemini/hooks/hostmap-protect-s.sh] }
      .gemini/hooks/hostmap-protect-s.sh: { has: [migrations, They have shipped, exit 2] }
  then:
    - given: { .hostmap/settings/s.yaml: null }
      expect: { files: { .gemini/settings.json: null, .gemini/hooks/hostmap-protect-s.sh: null } }

- name: the hook cannot ask, and a note says so
  given:
    .hostmap/settings/s.yaml: "protected: { paths: [Cargo.lock] }"
  expect:
    findings: [{ code: caveat, level: note, field: protected, says: cannot ask }]
