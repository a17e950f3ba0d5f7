- name: a tier gives each host its model and effort, and is described in the instructions
  given:
    hostmap.yaml: &tiers |
      targets: [claude, gemini, antigravity]
      models:
        cheap: { claude: haiku, gemini: gemini-2.5-flash, default: flash, effort: low, description: for chores }
    .hostmap/INSTRUCTIONS.md: Be brief.
    .hostmap/agents/a.md: "---\ndescription: D\nmodel: cheap\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, model: haiku, effort: low } }
      .gemini/agents/a.md: { fields: { name: a, description: D, model: gemini-2.5-flash } }
      .agents/agents/a/agent.md: { fields: { name: a, description: D, model: flash } }
      CLAUDE.md: { has: ["Model tiers: `cheap` for chores."] }

- name: a native model beats the map, which beats the tier and its effort
  given:
    hostmap.yaml: *tiers
    .hostmap/agents/a.md: |
      ---
      description: D
      model: { claude: opus, gemini: gemini-2.5-pro, default: cheap }
      x-gemini: { model: null }
      ---
      Work.
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, model: opus } }
      .gemini/agents/a.md: { fields: { name: a, description: D } }
      .agents/agents/a/agent.md: { fields: { name: a, description: D, model: flash } }

- name: a model that is no tier is a literal id
  given:
    hostmap.yaml: *tiers
    .hostmap/agents/a.md: "---\ndescription: D\nmodel: house-7b\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: &literal { fields: { name: a, description: D, model: house-7b } }
      .gemini/agents/a.md: *literal
    findings: [{ code: foreign-model, host: antigravity }]

- name: another vendor's alias is dropped with a note, and an unfamiliar id passes
  given:
    hostmap.yaml: "targets: [claude, gemini]"
    .hostmap/agents/a.md: "---\ndescription: D\nmodel: sonnet\n---\nWork.\n"
    .hostmap/agents/b.md: "---\ndescription: D\nmodel: house-7b\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, model: sonnet } }
      .gemini/agents/a.md: { fields: { name: a, description: D } }
      .gemini/agents/b.md: { fields: { name: b, description: D, model: house-7b } }
    findings: [{ code: foreign-model, level: note, host: gemini, says: sonnet }]

