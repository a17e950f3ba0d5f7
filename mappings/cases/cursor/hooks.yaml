- name: hooks are flat entries under Cursor's events, timed in seconds
  given:
    .hostmap/hooks/a.yaml: "{ on: before-tool, match: shell, command: guard, args: [a b], timeout: 12, failClosed: true }"
    .hostmap/hooks/b.yaml: "{ on: prompt-submit, command: [one, two] }"
    .hostmap/hooks/c.yaml: "{ event: stop, type: prompt, prompt: Finished, loop_limit: 2 }"
    .hostmap/hooks/d.yaml: "{ on: session-end, command: never, disabled: true }"
  expect:
    files:
      .cursor/hooks.json:
        fields:
          version: 1
          hooks:
            preToolUse: [{ matcher: ^Shell$, command: guard 'a b', timeout: 12, failClosed: true }]
            beforeSubmitPrompt: [{ command: one }, { command: two }]
            stop: [{ type: prompt, prompt: Finished, loop_limit: 2 }]

- name: a hook that Cursor cannot match or run is left out
  given:
    .hostmap/hooks/a.yaml: "{ on: before-tool, match: web, command: guard }"
    .hostmap/hooks/b.yaml: "{ on: stop, type: http, url: 'https://example.com' }"
  expect:
    files: { .cursor/hooks.json: null }
    findings: [{ code: unsupported, level: warning, says: web }, { code: unsupported, level: warning, says: http }]

- name: the version stays while the user has a hook in the file
  given:
    .cursor/hooks.json: '{ "version": 1, "hooks": { "stop": [{ "command": "mine" }] } }'
    .hostmap/hooks/a.yaml: "{ on: stop, command: ours }"
  expect: { files: { .cursor/hooks.json: { has: [mine, ours] } } }
  then:
    - given: { .hostmap/hooks/a.yaml: null }
      expect: { files: { .cursor/hooks.json: { fields: { version: 1, hooks: { stop: [{ command: mine }] } } } } }

- name: an imported hook stays with Cursor, once
  given:
    hostmap.yaml: "targets: [cursor, claude]"
    .cursor/hooks.json: &native '{ "version": 1, "hooks": { "beforeShellExecution": [{ "command": "guard", "matcher": "^rm", "timeout": 5 }] } }'
  run: import cursor
  expect: { findings: [{ code: host-only }] }
  then:
    - expect: { files: { .cursor/hooks.json: *native, .claude/settings.json: null } }
    - given: { .hostmap/hooks: null }
      expect: { files: { .cursor/hooks.json: null } }
