- name: each host takes the steps that it has
  given:
    hostmap.yaml: "targets: [amp, claude, codex, cursor, openhands]"
    .hostmap/environments/dev.yaml: |
      setup: [npm ci, npm run gen]
      setup-windows: setup.cmd
      cleanup: npm run stop
      install: npm ci
      terminals: [{ name: db, command: postgres }]
      dev-commands:
        - { name: Docs, command: [pnpm, dev, a b], cwd: apps/my docs, port: 3000, auto-port: true, env: { DEBUG: 1 } }
        - { name: Logs, command: tail log | less, icon: tool }
      x-cursor: { snapshot: base }
  expect:
    files:
      .agents/setup: { has: ["#!/usr/bin/env bash\n", "\nnpm ci\n"] }
      .openhands/setup.sh: { has: ["\nnpm ci\n"] }
      .amp/services.yaml: { fields: { services: { db: { command: postgres } } } }
      .claude/hooks/hostmap-setup.sh: { has: ["npm ci\nnpm run gen"] }
      .claude/settings.json: { has: [SessionStart, hostmap-setup.sh] }
      .claude/launch.json:
        fields:
          version: 0.0.1
          configurations:
            - { name: Docs, runtimeExecutable: pnpm, runtimeArgs: [dev, a b], cwd: apps/my docs, env: { DEBUG: "1" }, port: 3000, autoPort: true }
            - { name: Logs, runtimeExecutable: sh, runtimeArgs: [-c, tail log | less] }
      .codex/environments/environment.toml:
        fields:
          version: 1
          name: default
          setup: { script: "npm ci\nnpm run gen", win32: { script: setup.cmd } }
          cleanup: { script: npm run stop }
          actions:
            - { name: Docs, icon: run, command: "cd 'apps/my docs' && export DEBUG=1 && pnpm dev 'a b'" }
            - { name: Logs, icon: tool, command: tail log | less }
      .cursor/worktrees.json: { fields: { setup-worktree: [npm ci, npm run gen], setup-worktree-windows: [setup.cmd] } }
      .cursor/environment.json: { fields: { install: npm ci, terminals: [{ name: db, command: postgres }], snapshot: base } }
    findings:
      - { code: lossy-field, field: setup }
      - { code: lossy-field, field: cleanup }
      - { code: lossy-field, field: install }
      - { code: lossy-field, level: note, host: codex, field: dev-commands }
  then:
    - given: { .hostmap/environments: null }
      expect: { files: { .agents/setup: null, .amp/services.yaml: null, .claude/launch.json: null, .codex/environments/environment.toml: null } }

- name: of two specs with one field, the later wins for the hosts that it reaches
  given:
    hostmap.yaml: "targets: [amp, cursor]"
    .hostmap/environments/a.yaml: "install: first"
    .hostmap/environments/b.yaml: "{ install: second, target: amp }"
  expect:
    files: { .agents/setup: { has: [second], lacks: [first] }, .cursor/environment.json: { fields: { install: first } } }
    findings: [{ code: left-out, level: note, host: amp, field: install }]

- name: Claude's setup hook can be turned off
  given: { hostmap.yaml: "targets: [claude]", .hostmap/environments/a.yaml: "{ setup: npm ci, x-claude: { setup: false } }" }
  expect: { files: { .claude/settings.json: null, .claude/hooks/hostmap-setup.sh: null } }

- name: a dev command needs a name of its own and something to run
  given:
    hostmap.yaml: "targets: [claude]"
    .hostmap/environments/a.yaml: "dev-commands: [{ name: a, command: x }, { name: a }]"
  expect: { exit: 1, findings: [{ code: invalid-spec, says: are named }, { code: invalid-spec, says: nothing to run }] }

- name: each host's files come back as a spec for that host, and what has no form stays
  given:
    hostmap.yaml: "targets: [amp, claude, codex, cursor]"
    .agents/setup: "#!/bin/sh\nset -e\nmake\n"
    .amp/services.yaml: &services "services:\n  web: { command: serve, port: 80 }\n"
    .claude/launch.json: &launch |
      { "version": "0.0.1", "configurations": [
        { "name": "web", "runtimeExecutable": "npm", "runtimeArgs": ["run", "dev"], "port": 3000 },
        { "name": "own", "program": "server.js" }] }
    .codex/environments/environment.toml: &codex |
      version = 1
      name = "shop"
      [setup]
      script = "npm ci\nmake"
      [[actions]]
      name = "Run"
      icon = "run"
      command = "npm start"
    .cursor/worktrees.json: '{ "setup-worktree": ["npm ci"], "setup-worktree-unix": "setup.sh" }'
  run: import all
  expect:
    files:
      .hostmap/environments/amp.yaml: { fields: { target: amp, install: "#!/bin/sh\nset -e\nmake", terminals: [{ name: web, command: serve, port: 80 }] } }
      .hostmap/environments/claude.yaml: { fields: { target: claude, dev-commands: [{ name: web, command: [npm, run, dev], port: 3000 }] } }
      .hostmap/environments/codex.yaml: { fields: { target: codex, setup: [npm ci, make], dev-commands: [{ name: Run, icon: run, command: npm start }] } }
      .hostmap/environments/cursor.yaml: { fields: { target: cursor, setup: [npm ci] } }
  then:
    - expect:
        files:
          .agents/setup: { has: ["#!/bin/sh\n", "set -e\nmake\n"], lacks: [bash] }
          .amp/services.yaml: *services
          .claude/launch.json: *launch
          .codex/environments/environment.toml: *codex
          .cursor/worktrees.json: { has: [setup.sh] }
    - given: { .claude/launch.json: { replace: ["3000", "4000"] }, .agents/setup: { replace: [make, make all] } }
      run: import claude amp
      expect:
        files:
          .hostmap/environments/claude.yaml: { has: ["port: 4000"], lacks: ["3000"] }
          .hostmap/environments/amp.yaml: { has: [make all] }

- name: import does not replace what a spec says with a file that it never wrote
  given:
    hostmap.yaml: "targets: [cursor]"
    .hostmap/environments/a.yaml: "install: ours"
    .cursor/environment.json: '{ "install": "theirs", "terminals": [{ "name": "a", "command": "a" }] }'
  run: import cursor
  expect: { files: { .hostmap/environments/a.yaml: "install: ours", .hostmap/environments/cursor.yaml: { lacks: [theirs] } } }
  then:
    - run: import cursor --overwrite
      expect: { files: { .hostmap/environments/a.yaml: "install: theirs" } }
