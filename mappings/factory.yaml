format: 1
host: factory
title: Factory Droid
aliases: [droid]
extends: agents-md
checked:
  release: 0.225.2
  against: real-host
  sources:
    - The npm package `@factory/cli-linux-x64` 0.225.2, for instructions, skills, references and the keys of settings
    - The manual in the repository Factory-AI/factory of July 2026, for the lists of commands
detect: [.factory]
needs: [no-root-claude-md]

outputs:
  dir:           { project: .factory, user: ~/.factory }
  file:          { user: <dir>/AGENTS.md }
  skills-dir:    { user: <dir>/skills }
  agents-dir:    { project: <dir>/droids, user: <dir>/droids }
  commands-dir:  { project: <dir>/commands, user: <dir>/commands }
  hooks-dir:     { project: <dir>/hooks, user: <dir>/hooks }
  hooks-file:    { project: <dir>/hooks.json, user: <dir>/hooks.json }
  mcp-file:      { project: <dir>/mcp.json, user: <dir>/mcp.json }
  conf-file:     { project: <dir>/settings.json, user: <dir>/settings.json }
  settings-file: { project: <conf-file>, user: <conf-file> }

words:
  # One unknown name voids an agent. Every agent has `TodoWrite` and `Skill`.
  tools: { Read: Read, LS: LS, Grep: Grep, Glob: Glob, Edit: Edit, Write: Create, Bash: Execute, WebFetch: FetchUrl, WebSearch: WebSearch, TodoWrite: [], Skill: [] }
  events:
    { session-start: SessionStart, prompt-submit: UserPromptSubmit, before-tool: PreToolUse, after-tool: PostToolUse, stop: Stop, session-end: SessionEnd }
  matchers: { any: [], shell: ^Execute$, edit: ^(Create|Edit|ApplyPatch)$, read: ^Read$, web: ^(FetchUrl|WebSearch)$, "mcp:<server>": ^<server>___ }
  permissions:
    Bash(<words> *): <words> *
    Bash(<words>): { wider: <words> }
  # The lists that ask and block match by leading words, and an entry with a star matches nothing.
  leading-words:
    Bash(<words> *): <words>
    Bash(<words>): { wider: <words> }

models: { takes: '^(inherit|(claude|gpt|gemini)-.*)$' }
references: { plain: "${<name>}", with-default: "${<name>:-<default>}", in: [env, headers] }
project-variable: FACTORY_PROJECT_DIR
tools: [Execute, Create, Edit, ApplyPatch, Read, LS, Grep, Glob, FetchUrl, WebSearch, Task, TodoWrite, Skill, Bash, Write, WebFetch]
events:
  { PreToolUse: { matcher: tools }, PostToolUse: { matcher: tools }, PreCompact: &any { matcher: any }, SessionStart: *any, SessionEnd: {},
    UserPromptSubmit: {}, Notification: {}, Stop: {}, SubagentStop: {} }

dialect:
  start: { command: 'cd "${FACTORY_PROJECT_DIR:+$FACTORY_PROJECT_DIR/}."; ./<launcher>' }
  tools:
    Execute:    { as: Bash }
    Create:     { as: Write }
    Edit:       { as: Edit, keys: { old_string: old_str, new_string: new_str } }
    ApplyPatch: { patch: patch }
    Read:       { as: Read }
    FetchUrl:   { as: WebFetch }
    Task:       { as: [Agent, Task] }
  mcp: <server>___<tool>
  answers:
    any: { message: { systemMessage: <message> }, halt: { continue: false, stopReason: <stop-reason> } }
    # With `--auto high`, its own `ask` lets the call run. Context before a tool does not reach the model.
    PreToolUse:
      block:   { hookSpecificOutput: { hookEventName: <event>, permissionDecision: deny, permissionDecisionReason: <reason> } }
      allow:   { hookSpecificOutput: { hookEventName: <event>, permissionDecision: allow, permissionDecisionReason: <reason> } }
      rewrite: { hookSpecificOutput: { hookEventName: <event>, updatedInput: <input> } }
    PostToolUse:      { context: &added { hookSpecificOutput: { hookEventName: <event>, additionalContext: <context> } } }
    UserPromptSubmit: { context: *added, block: &block { decision: block, reason: <reason> } }
    SessionStart:     { context: *added }
    Stop:             { block: *block }
    SubagentStop:     { block: *block }

limits:
  instructions: { most: 80000, unit: characters, over: path, effect: Droid cuts off the rest, help: move some rules into skills }

routes:
  instructions: { limits: [instructions] }
  rule:         { limits: [instructions] }
  nested-rule:  { limits: [instructions] }

  agent:
    like: common.agent
    cases:
      listed:   { when: not readonly or allowed is defined, fields: { tools: { from: allowed, via: [words: tools, non-empty] }, mcpServers: {} } }
      readonly: { seen: tools == 'read-only', set: { tools: read-only }, means: { readonly: true }, fields: { mcpServers: { else: { set: [] } } } }
    fields: { reasoningEffort: { from: effort, when: "effort in ['low', 'medium', 'high']" } }
    checks:
      servers: { when: mcpServers is defined, level: warning, code: caveat, field: mcpServers, says: "`droid exec` ignores an agent's `mcpServers`",
                 effect: "an agent with no `tools` gets all servers, and any other gets none" }
  skill:
    when: not scope
    import: { from: [[., <dir>/skills/<name>/SKILL.md]] }
    fields: &who-starts { disable-model-invocation: {}, user-invocable: {} }
  scoped-skill: { like: common.skill, when: scope, folder: <scope>/<dir>/skills/<name>/SKILL.md, fields: *who-starts, import: { from: [] } }
  command: { like: common.command, fields: { argument-hint: {} }, body: { arguments: keep } }

  hook:
    like: common.command-hook
    entry: { at: "<event>[]" }
    import: { from: [., <dir>/hooks/hooks.json] }
    rivals: [<dir>/hooks/hooks.json]
    checks:
      headless:  { when: on == 'prompt-submit', level: note, code: caveat, field: "on", says: "`droid exec` fires `prompt-submit` only for a subagent's prompt" }
      in-agents: { when: "on in ['session-start', 'stop', 'session-end']", level: note, code: caveat, field: "on", says: factory runs this hook for each subagent too }
      one-voice: { when: on == 'after-tool', level: note, code: caveat, field: "on", says: "of several hooks after a tool, factory takes context from only the first" }
  decision-script: { like: common.decision-script }
  launcher: { like: common.launcher }
  memory-script: { like: memory.script }
  memory-launcher: { like: memory.launcher }
  memory:
    like: memory.hook
    entry: { at: "SessionStart[]" }
    fields:
      hooks.0.type:    { set: command }
      hooks.0.command: { set: <hooks-dir>/hostmap-memory.cmd, via: [start: command] }

  mcp:
    like: common.typed-mcp
    cases: { stdio: { fields: { type: { default: stdio } } }, remote: { fields: { oauth: {} } } }
    fields: { disabled: { default: false }, timeout: {}, enabledTools: { from: includeTools }, disabledTools: { from: excludeTools } }

  # The denylist only asks. It and the allowlist go by a command's program, and for a few programs by its subcommand too.
  allow:
    like: common.permission-lists
    effects: [allow]
    entry: { at: "commandAllowlist[]" }
    drops: { ask: warning, deny: refusal, protected: warning }
    checks:
      program:
        when: rule is matching('[*]$') and rule is not matching('^([^ ]+|(git|npm|yarn|pnpm|bun) [^ ]+|(gh|glab) [^ ]+( [^ ]+)?) [*]$')
        level: warning
        code: access-widens
        field: allow
        says: factory does not look at all the words of `<rule>`
        effect: "access widens: the program is allowed with other arguments too"
  ask:
    like: common.permission-lists
    permissions: leading-words
    effects: [ask]
    entry: { at: "commandDenylist[]" }
    drops: { allow: warning, deny: refusal, protected: warning }
    checks:
      program:
        when: effect == 'ask' and rule is not matching('^([^ ]+|(git|npm|yarn|pnpm|bun) [^ ]+|(gh|glab) [^ ]+( [^ ]+)?)$')
        level: note
        code: caveat
        field: ask
        says: factory does not look at all the words of `<rule>`
        effect: it asks before other uses of the program too
  deny:  { like: common.permission-lists, permissions: leading-words, effects: [deny], entry: { at: "commandBlocklist[]" }, drops: { allow: warning, ask: warning, protected: warning } }
  model:    { like: common.model }
  effort:   { like: common.effort, entry: { at: reasoningEffort } }
  settings: { like: common.native-settings, entry: { lists: [command<list>list] } }

also-reads:
  claude-md:    { path: CLAUDE.md, kinds: [instructions, rule], equivalent: once_layout }
  inner-agents: { path: .agents/AGENTS.md, kinds: [instructions, rule] }
