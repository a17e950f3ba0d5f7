- name: every output key moves its files, and each plugin gets one manifest
  given:
    hostmap.yaml: |
      targets: [antigravity]
      outputs:
        antigravity:
          rules-dir: .agents/plugins/p1/rules
          agents-dir: .agents/plugins/p2/agents
          skills-dir: .agents/plugins/p3/skills
          mcp-file: .agents/plugins/p4/mcp_config.json
          hooks-file: .agents/plugins/p5/hooks.json
    .hostmap/rules/r.md: Rule.
    .hostmap/agents/a.md: "---\ndescription: D\n---\nAgent.\n"
    .hostmap/skills/s/SKILL.md: &skill "---\ndescription: D\n---\nSkill.\n"
    .hostmap/mcps/db.yaml: "command: db-mcp"
    .hostmap/hooks/h.yaml: "{ event: Stop, command: tidy }"
  expect:
    files:
      .agents/plugins/p1/rules/r.md: { body: Rule. }
      .agents/plugins/p2/agents/a/agent.md: { body: Agent. }
      .agents/plugins/p3/skills/s/SKILL.md: { body: Skill. }
      .agents/plugins/p4/mcp_config.json: { has: [db-mcp] }
      .agents/plugins/p5/hooks.json: { has: [tidy] }
      .agents/plugins/p1/plugin.json: { fields: { name: p1 } }
      .agents/plugins/p2/plugin.json: { fields: { name: p2 } }
      .agents/plugins/p3/plugin.json: { fields: { name: p3 } }
      .agents/plugins/p4/plugin.json: { fields: { name: p4 } }
      .agents/plugins/p5/plugin.json: { fields: { name: p5 } }
      .agents/rules: null
      .agents/mcp_config.json: null

- name: a manifest that sync wrote stays managed, and goes with the plugin
  given:
    hostmap.yaml: &team |
      targets: [antigravity]
      outputs:
        antigravity: { skills-dir: .agents/plugins/team/skills, rules-dir: .agents/plugins/team/rules }
    .hostmap/skills/s/SKILL.md: *skill
    .hostmap/rules/r.md: Rule.
  expect:
    files: { .agents/plugins/team/plugin.json: { fields: { name: team } } }
  then:
    - expect: { files: { .agents/plugins/team/plugin.json: { fields: { name: team } } } }
    - given: { hostmap.yaml: "targets: [antigravity]" }
      expect: { files: { .agents/plugins/team: null } }

- name: the user's manifest is kept, with a note
  given:
    hostmap.yaml: *team
    .agents/plugins/team/plugin.json: &mine '{ "name": "ours", "version": "2" }'
    .hostmap/skills/s/SKILL.md: *skill
  expect:
    files: { .agents/plugins/team/plugin.json: *mine }
    findings: [{ code: kept, level: note }]
  then:
    - given: { hostmap.yaml: "targets: [antigravity]" }
      expect: { files: { .agents/plugins/team/plugin.json: *mine } }

- name: a path inside a component gets no manifest
  given:
    hostmap.yaml: "{ targets: [antigravity], outputs: { antigravity: { skills-dir: .agents/plugins/team/skills/more } } }"
    .hostmap/skills/s/SKILL.md: *skill
  expect:
    files:
      .agents/plugins/team/skills/more/s/SKILL.md: { body: Skill. }
      .agents/plugins/team/plugin.json: null

- name: mcp.json makes a plugin too, with a note of the documented name
  given:
    hostmap.yaml: "{ targets: [antigravity], outputs: { antigravity: { mcp-file: .agents/plugins/team/mcp.json } } }"
    .hostmap/mcps/db.yaml: "command: db-mcp"
  expect:
    files: { .agents/plugins/team/plugin.json: { fields: { name: team } } }
    findings: [{ code: caveat, level: note, says: mcp_config.json }]
