# A fork of OpenCode.
format: 1
host: kilo
title: Kilo Code
aliases: [kilocode]
extends: opencode
checked: { release: 7.7.7, against: real-host }
detect: [.kilo, .kilocode, .kilocodeignore, kilo.json, kilo.jsonc]

outputs:
  dir:         { project: .kilo, user: "${XDG_CONFIG_HOME:-~/.config}/kilo" }
  file:        { user: <dir>/AGENTS.md }
  agents-dir:  { user: <dir>/agents }
  skills-dir:  { project: .agents/skills, user: ~/.kilo/skills }
  commands-dir: { user: <dir>/commands }
  hooks-dir:   { project: <dir>/plugin, user: <dir>/plugin }
  scripts-dir: { user: <dir>/hooks }
  mcp-file:    { project: kilo.jsonc, user: <dir>/kilo.jsonc, names: [kilo.json, kilo.jsonc, <dir>/kilo.json, <dir>/kilo.jsonc] }
  settings-file: { user: <mcp-file> }
  rules-dir:   { project: <dir>/rules }
  ignore-file: { project: .kilocodeignore }
  emit-skills-as-commands: null

# One `{env:NAME}` in a project's config makes Kilo discard the whole file, with its denials.
references: { plain: null }

context: { measured: false }

routes:
  rule-file: { like: common.plain-rule, import: { only: true, from: [[., .kilocode/rules/<name>.md]] } }
  skill:
    slots: null
    fields: { name: { via: null } }
    import: { from: [[., <dir>/skills/<name>/SKILL.md]] }
  command:
    checks:
      reserved: { when: name == 'goal', level: warning, code: caveat, field: name, says: kilo reserves the command `goal`, help: rename the command }
  skill-command: null
  mcp:
    import: &configs { from: [[., kilo.json, kilo.jsonc, <dir>/kilo.json, <dir>/kilo.jsonc]] }
    cases: { local: { fields: { cwd: null } } }
  model: { import: *configs }
  inline-agent:   { import: *configs }
  inline-command: { import: *configs }
  # Ignore patterns become read denials. In this file a bare name matches only at the root, and with it
  # an agent that may not edit is given the tools to edit.
  ignore-file: { like: common.ignore, import: { only: true } }
