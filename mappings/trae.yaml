format: 1
host: trae
title: Trae
checked: { against: second-hand }
detect: [.trae]

outputs:
  dir:          { project: .trae, user: ~/.trae }
  file:         { project: AGENTS.md }
  rules-dir:    { project: <dir>/rules }
  agents-dir:   { project: <dir>/agents }
  skills-dir:   { project: <dir>/skills, user: <dir>/skills }
  commands-dir: { project: <dir>/commands }
  hooks-dir:    { project: <dir>/hooks, user: <dir>/hooks }
  hooks-file:   { project: <dir>/hooks.json, user: <dir>/hooks.json }
  mcp-file:     { project: <dir>/mcp.json }
  ignore-file:  { project: <dir>/.ignore }
  rules-file:   {}
  # `entry-point` says that Trae's switch for `AGENTS.md` is on.
  rules-mode:   { default: native, values: [native, entry-point] }

words:
  events: { session-start: SessionStart, prompt-submit: UserPromptSubmit, before-tool: PreToolUse, after-tool: PostToolUse, stop: Stop }
  matchers: { any: [], shell: RunCommand, edit: Edit|Write, read: Read, web: WebFetch|WebSearch, "mcp:<server>": mcp__<server>__.* }

project-variable: CLAUDE_PROJECT_DIR
tools: [RunCommand, Read, Write, Edit, Glob, Grep, LS, WebSearch, WebFetch, Skill]
events: { PreToolUse: { matcher: tools }, PostToolUse: { matcher: tools }, Notification: { matcher: any },
          SessionStart: {}, UserPromptSubmit: {}, Stop: {} }

routes:
  instructions: { like: common.instructions, notice: Trae reads `AGENTS.md` only after you switch that on in its settings for rules }
  model-tiers:  { like: common.model-tiers }

  rule:
    like: cursor.rule
    file: <scope>/<rules-dir>/<name>.md
    # A rule with patterns outside its scope goes into the root's folder.
    slots: { scope: { when: not globs } }
    import: { from: [<scope>/<rules-dir>/**/<name>.md] }
    body: null

  agent:
    like: common.agent
    slots: { name: { via: [kebab] } }
    fields:
      name:            { via: [kebab] }
      tools:           { from: listed, via: [join: ", "] }
      disallowedTools: { from: denied, via: [join: ", "] }
      mcpServers:      { when: "mcpServers and not mcpServers | reject('string') | list" }
    cases:
      no-tools: { when: "listed == []", set: { tools: "" }, means: { tools: [] } }
    checks:
      name:
        when: name | length > 50 or name is not matching('^[A-Za-z]')
        level: warning
        code: caveat
        field: name
        says: trae does not load an agent named `<name>`
        help: give it a name of at most 50 characters that starts with a letter
    notice: Trae reads a project's agents only after you enable the subagents folder in its settings

  skill:   { like: common.skill, import: { from: [[., .agents/skills/<name>/SKILL.md]] } }
  command:
    like: common.command
    import: { from: [<commands-dir>/**/<name>.md] }
    fields: { name: { via: [replace: [":", "-"]] } }

  hook:
    like: common.command-hook
    import: { ignores: [version] }
    fields: { loop_limit: {} }
    notice: Trae runs a project's hooks only after you enable them in its settings
  hooks-version:   { like: common.hooks-version }
  decision-script: { like: common.decision-script }

  mcp:
    like: common.mcp
    checks:
      spaces:
        when: command and ' ' in command
        level: warning
        code: caveat
        field: command
        says: trae cannot start a `command` that has a space
        help: move the arguments to `args`

  ignore: { like: warp.ignore }

also-reads:
  root-rules: { path: AGENTS.md, kinds: [rule], when: "outputs['rules-mode'] == 'entry-point'", equivalent: always }
