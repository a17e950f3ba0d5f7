- name: droids get Factory's tools, or its category for one that only reads
  given:
    .hostmap/agents/a.md: "---\ndescription: Runs\ntools: [Bash, Write, TodoWrite]\neffort: max\n---\nRun."
    .hostmap/agents/b.md: "---\ndescription: Reads\nreadonly: true\neffort: low\n---\nRead."
    .hostmap/skills/api/s/SKILL.md: "---\ndescription: Knows\n---\nKnow."
    api/main.rs: ""
    .hostmap/commands/ship.md: "---\ndescription: Ships\n---\nShip $ARGUMENTS."
  expect:
    files:
      .factory/droids/a.md: { fields: { name: a, description: Runs, tools: [Execute, Create] } }
      .factory/droids/b.md: { fields: { name: b, description: Reads, tools: read-only, mcpServers: [], reasoningEffort: low } }
      api/.factory/skills/s/SKILL.md: { body: Know. }
      .factory/commands/ship.md: { body: Ship $ARGUMENTS. }
    findings: [{ code: lossy-field, level: note, field: effort }]

- name: hooks have no wrapper, and a reference works only in `env` and `headers`
  given:
    .hostmap/hooks/h.yaml: "{ on: before-tool, match: shell, command: $CLAUDE_PROJECT_DIR/check, failClosed: true }"
    .hostmap/mcps/a.yaml: "{ url: 'https://example.com', headers: { Key: '${KEY:-none}' }, timeout: 900 }"
    .hostmap/mcps/b.yaml: "{ url: 'https://${HOST}' }"
  expect:
    files:
      .factory/hooks.json: { fields: { PreToolUse: [{ matcher: ^Execute$, hooks: [{ type: command, command: $FACTORY_PROJECT_DIR/check }] }] } }
      .factory/mcp.json: { fields: { mcpServers: { a: { type: http, url: "https://example.com", headers: { Key: "${KEY:-none}" }, timeout: 900 } } } }
    findings: [{ code: unsupported, field: url }, { code: lossy-field, level: warning, field: failClosed }]

- name: a denial goes to the blocklist, since the denylist only asks, and neither takes a star
  given: { .hostmap/settings/p.yaml: "permissions: { allow: ['Bash(npm:*)'], ask: [Bash(git push *)], deny: [Bash(rm *)] }" }
  expect:
    files: &lists { .factory/settings.json: { fields: { commandAllowlist: [npm *], commandDenylist: [git push], commandBlocklist: [rm] } } }
  then:
    - given: { .hostmap/settings/p.yaml: { replace: [Bash(rm *), "Bash(rm *), Read(.env)"] } }
      expect: { exit: 1, files: *lists, findings: [{ code: lossy-field, level: refusal, field: deny }] }

- name: an ask for some uses of a program is said to cover the others
  given: { .hostmap/settings/p.yaml: "permissions: { ask: [Bash(docker push *), Bash(git push *)] }" }
  expect:
    files: { .factory/settings.json: { fields: { commandDenylist: [docker push, git push] } } }
    findings: [{ code: caveat, level: note, field: ask, says: docker push }]

- name: droids, a hook and the command lists come back
  given:
    .factory/droids/a.md: "---\nname: a\ndescription: Runs\ntools: [Execute, ApplyPatch]\n---\nRun."
    .factory/droids/b.md: "---\nname: b\ndescription: Reads\ntools: read-only\nmcpServers: []\n---\nRead."
    .factory/hooks.json: '{ "Stop": [{ "hooks": [{ "type": "command", "command": "lint" }] }] }'
    .factory/settings.json: '{ "commandAllowlist": ["npm *"], "commandDenylist": ["git push"] }'
  run: import factory
  expect:
    files:
      .hostmap/agents/a.md: { fields: { name: a, description: Runs, tools: [Bash], x-factory: { tools+: [ApplyPatch] } } }
      .hostmap/agents/b.md: { fields: { name: b, description: Reads, readonly: true } }
      .hostmap/hooks/stop-lint.yaml: { fields: { event: Stop, command: lint, target: factory } }
      .hostmap/settings/factory.yaml: { fields: { permissions: { ask: [Bash(git push *)] } } }
      .hostmap/settings/factory-allow.yaml: { fields: { target: factory, permissions: { allow: [Bash(npm *)] } } }

- name: the memory indexes are loaded by a start-up hook
  given: { hostmap.yaml: "{ targets: [factory], builtins: [memory] }" }
  expect: { files: { .factory/hooks.json: { has: [SessionStart, hostmap-memory.cmd], lacks: ['"hooks": {'] }, .factory/hooks/hostmap-memory.sh: { has: [MEMORY.md] } } }

- name: a server's tools can be matched, and the instructions have a limit and a double
  given:
    hostmap.yaml: "targets: [factory, claude]"
    .hostmap/mappings/factory.yaml: "{ format: 1, limits: { instructions: { most: 8 } } }"
    .hostmap/INSTRUCTIONS.md: Be brief.
    .hostmap/hooks/h.yaml: "{ on: before-tool, match: 'mcp:db', command: guard }"
  expect:
    files: { .factory/hooks.json: { has: [^db___] } }
    findings: [{ code: over-limit, host: factory }, { code: double, host: factory, says: AGENTS.md and CLAUDE.md }]

- name: an agent's servers and context after a tool come with their limits
  given:
    .hostmap/agents/a.md: "---\ndescription: D\nmcpServers: [db]\n---\nRun."
    .hostmap/mcps/db.yaml: "{ command: db }"
    .hostmap/hooks/h.yaml: "{ on: after-tool, command: check }"
  expect:
    findings: [{ code: caveat, level: warning, field: mcpServers }, { code: caveat, level: note, says: only the first }]

- name: an allowed command covers its whole program, unless Droid knows that program's subcommands
  given: { .hostmap/settings/p.yaml: "permissions: { allow: [Bash(make *), Bash(git log *), Bash(gh pr view *), Bash(cargo test *)] }" }
  expect:
    findings: [{ code: access-widens, level: warning, says: cargo test * }]
