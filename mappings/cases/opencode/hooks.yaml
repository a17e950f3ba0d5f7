- name: a hook is a plugin, and a disabled one is no file
  given: { .hostmap/hooks/h.yaml: "{ on: before-tool, match: shell, command: 'echo \"`x` ${Y}\"', timeout: 12 }" }
  expect:
    files: { .opencode/plugins/h.js: { has: ['"tool.execute.before"', '"bash"', '"echo \"`x` ${Y}\""', "12"] } }
  then:
    - given: { .hostmap/hooks/h.yaml: { replace: ["timeout: 12", "disabled: true"] } }
      expect: { files: { .opencode/plugins/h.js: null } }

- name: a script is kept out of the plugins folder
  given:
    .hostmap/scripts/lint.js: "run()\n"
    .hostmap/hooks/h.yaml: "{ on: stop, command: node .hostmap/scripts/lint.js }"
  expect:
    files: { .opencode/plugins/lint.js: null, .opencode/hooks/lint.js: run(), .opencode/plugins/h.js: { has: [session.idle, .opencode/hooks/lint.js] } }

- name: a hook that no plugin can run is left out
  given:
    .hostmap/hooks/a.yaml: "{ on: session-end, command: run }"
    .hostmap/hooks/b.yaml: "{ on: stop, type: prompt, prompt: Finished }"
  expect:
    files: { .opencode/plugins/a.js: null, .opencode/plugins/b.js: null }
    findings: [{ code: unsupported, level: warning, says: session-end }, { code: unsupported, level: warning, says: prompt }]

- name: a hand-written plugin stays through import and sync
  given: { AGENTS.md: Intro., .opencode/plugins/mine.js: &mine "export const Mine = async () => ({});\n" }
  run: import opencode
  expect: { exit: 0 }
  then:
    - expect: { files: { .opencode/plugins/mine.js: *mine } }
