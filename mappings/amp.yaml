format: 1
host: amp
title: Amp
extends: agents-md
checked: { against: second-hand }
detect: [.amp]

outputs:
  dir:           { project: .amp, user: ~/.config/amp }
  file:          { user: <dir>/AGENTS.md }
  mcp-file:      { project: <dir>/settings.json, user: <dir>/settings.json }
  settings-file: { project: <mcp-file>, user: <mcp-file> }
  agents:        { default: none, values: [none, skill] }

references: { plain: "${<name>}", in: [url, headers] }

routes:
  agent: { like: common.agent-skill }
  mcp:
    like: common.mcp
    entry: { at: amp\.mcpServers.<name> }
    import: { from: [., <dir>/settings.jsonc] }
    notice: Amp starts a project's MCP server only after you approve it
  # Its tools change their names between releases, so a portable `deny` could miss them.
  settings: { like: common.native-settings, entry: { lists: [amp\.tools\.disable] } }

also-reads:
  claude-skills: { path: .claude/skills/<name>/SKILL.md, kinds: [skill], overlap: one-wins }

retired:
  entry-point: { path: AGENT.md, keep-as: .bak }
