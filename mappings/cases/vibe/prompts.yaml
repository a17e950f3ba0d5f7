- name: an agent is TOML, and a command is a skill for the user
  given:
    .hostmap/agents/a.md: &agent "---\ndescription: Reads\ntools: [Read, Bash]\n---\nRead."
    .hostmap/commands/fix.md: "---\ndescription: Fixes\n---\nFix it."
  expect:
    files:
      .vibe/agents/a.toml: &native |
        agent_type = "subagent"
        description = "Reads"
        enabled_tools = ["read_file", "bash"]
        instructions = "Read."
      .vibe/skills/fix/SKILL.md: { fields: { name: fix, description: Fixes, disable-model-invocation: true } }

- name: import reads the agent back
  given: { .vibe/agents/a.toml: *native }
  run: import vibe
  expect: { files: { .hostmap/agents/a.md: *agent } }

- name: no tools never becomes all tools
  given: { .hostmap/agents/a.md: "---\ndescription: Finds\ntools: []\n---\nFind." }
  expect: { files: { .vibe/agents/a.toml: null }, findings: [{ code: unsupported, field: tools }] }
