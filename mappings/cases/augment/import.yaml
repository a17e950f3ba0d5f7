- name: rules, an agent and a hook come back, and a pattern of the user's own stays Augment's
  given:
    .augment/rules/sql.md: "---\ntype: agent_requested\ndescription: For SQL\n---\nSQL."
    .augment/agents/a.md: "---\nname: a\ndescription: Runs\nthinking: low\ndisabled_tools: [bash]\n---\nRun."
    .augment/settings.json: |
      { "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "lint", "timeout": 5000 }] }] },
        "toolPermissions": [{ "toolName": "terminal", "shellInputRegex": "rm|sudo", "permission": { "type": "deny" } }] }
  run: import augment
  expect:
    files:
      .hostmap/rules/sql.md: { fields: { description: For SQL, alwaysApply: false } }
      .hostmap/agents/a.md: { fields: { name: a, description: Runs, effort: low, disallowedTools: [Bash] } }
      .hostmap/hooks/stop-lint.yaml: { fields: { event: Stop, command: lint, timeout: 5, target: augment } }
      .hostmap/settings/augment.yaml:
        fields: { x-augment: { toolPermissions: [{ toolName: terminal, shellInputRegex: rm|sudo, permission: { type: deny } }] } }
