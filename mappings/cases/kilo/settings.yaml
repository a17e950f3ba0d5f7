- name: no reference is written, since Kilo would discard the file and its denials
  given:
    .hostmap/mcps/db.yaml: "{ command: db, env: { KEY: '${KEY}', MODE: ro } }"
    .hostmap/settings/main.yaml: "{ permissions: { deny: ['shell(git push *)'] } }"
  expect:
    files:
      kilo.jsonc: |
        { "mcp": { "db": { "type": "local", "command": ["db"], "environment": { "MODE": "ro" } } },
          "permission": { "bash": { "git push *": "deny" } } }
    findings: [{ code: lossy-field, says: KEY }]

- name: a server's folder is reported as lost, and a denied command gets the deny hook
  given:
    .hostmap/mcps/db.yaml: "{ command: db, cwd: tools }"
    .hostmap/settings/main.yaml: "{ permissions: { deny: ['shell(git push *)'] } }"
  expect:
    files: { .kilo/plugin/hostmap-deny-main.js: { has: [tool.execute.before] } }
    findings: [{ code: lossy-field, field: cwd }]

- name: an ignored name is denied at any depth, and not in the file that gives an agent the tools to edit
  given: { .hostmap/ignore/main.md: key.pem }
  expect:
    files:
      .kilocodeignore: null
      kilo.jsonc: '{ "permission": { "read": { "key.pem": "deny", "*/key.pem": "deny" } } }'

- name: an imported ignore file stays
  given: { .kilocodeignore: key.pem }
  run: import kilo
  expect: { exit: 0 }
  then:
    - expect: { files: { .kilocodeignore: key.pem, .hostmap/ignore/patterns.md: { has: [key.pem] }, kilo.jsonc: null } }

- name: import reads a config in Kilo's folder
  given: { .kilo/kilo.jsonc: '{ "mcp": { "db": { "type": "local", "command": ["db", "-r"], "enabled": false } } }' }
  run: import kilo
  expect: { files: { .hostmap/mcps/db.yaml: "{ command: db, args: [-r], disabled: true }" } }
