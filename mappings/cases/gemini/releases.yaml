- name: older releases load every scoped rule, and must have agents switched on
  given:
    hostmap.yaml: "targets: [gemini@0.38.2]"
    .hostmap/rules/api.md: "---\nscope: api\n---\nText.\n"
    .hostmap/agents/a.md: "---\ndescription: D\n---\nText.\n"
  expect:
    files: { api/GEMINI.md: { has: [Text.] }, .gemini/settings.json: null }
    findings: [{ code: activation, says: when it starts }]
  then:
    - given: { hostmap.yaml: "targets: [gemini@0.33.2]" }
      expect:
        files: { .gemini/settings.json: { has: ['"enableAgents": true'] } }
