format: 1
host: claude
title: Claude Code
aliases: [claude-code]
checked: { release: 2.1.358, against: real-host }
detect: [CLAUDE.md, .claude, .mcp.json]

outputs:
  dir:          { project: .claude }
  file:         { project: CLAUDE.md }
  rules-dir:    { project: <dir>/rules }
  agents-dir:   { project: <dir>/agents }
  skills-dir:   { project: <dir>/skills }
  commands-dir: { project: <dir>/commands }
  hooks-dir:    { project: <dir>/hooks }
  hooks-file:   { project: <dir>/settings.json }
  mcp-file:     { project: .mcp.json }
  rules-file:   {}
  rules-mode:   { default: native, values: [native, import] }

words:
  events:
    session-start: SessionStart
    prompt-submit: UserPromptSubmit
    before-tool: PreToolUse
    after-tool: PostToolUse
    stop: Stop
    session-end: SessionEnd
  matchers:
    any: []
    shell: Bash
    edit: Edit|MultiEdit|Write|NotebookEdit
    read: Read
    web: WebFetch|WebSearch
    mcp:<server>: mcp__<server>__.*

phrases: { agent: the <name> subagent, skill: /<name> }
models: { takes: '^((sonnet|opus|haiku|fable|best|opusplan)(\[1m\])?|inherit|claude-.*)$' }
references: { plain: "${<name>}", with-default: "${<name>:-<default>}", expands: '\$\{[A-Za-z_][A-Za-z0-9_]*(:-[^}]*)?\}' }
project-variable: CLAUDE_PROJECT_DIR

tools: [Agent, Task, Bash, PowerShell, Read, Edit, MultiEdit, Write, NotebookEdit, Glob, Grep, Skill, WebFetch,
        WebSearch, Monitor, Workflow, ListAgents, SendMessage, TaskStop, TaskCreate, TaskUpdate, TaskGet, TaskList,
        TaskOutput, TodoWrite, ReportFindings, ScheduleWakeup, CronCreate, CronDelete, CronList, EnterWorktree,
        ExitWorktree, EnterPlanMode, ExitPlanMode, AskUserQuestion, ToolSearch, LSP]

events:
  PreToolUse:          { matcher: tools }
  PostToolUse:         { matcher: tools }
  PostToolUseFailure:  { matcher: tools }
  PermissionRequest:   { matcher: tools }
  PermissionDenied:    { matcher: tools }
  SessionStart:        { matcher: [startup, resume, clear, compact, fork] }
  PreCompact:          { matcher: [manual, auto] }
  PostCompact:         { matcher: [manual, auto] }
  SessionEnd:          { matcher: any }
  SubagentStart:       { matcher: any }
  SubagentStop:        { matcher: any }
  Notification:        { matcher: any }
  Setup:               { matcher: any }
  ConfigChange:        { matcher: any }
  DirectoryAdded:      { matcher: any }
  FileChanged:         { matcher: any }
  StopFailure:         { matcher: any }
  InstructionsLoaded:  { matcher: any }
  UserPromptExpansion: { matcher: any }
  Elicitation:         { matcher: any }
  ElicitationResult:   { matcher: any }
  UserPromptSubmit: {}
  Stop: {}
  PostToolBatch: {}
  TeammateIdle: {}
  TaskCreated: {}
  TaskCompleted: {}
  WorktreeCreate: {}
  WorktreeRemove: {}
  MessageDisplay: {}
  CwdChanged: {}

routes:
  instructions:
    like: common.instructions
    body: &context { file: "@<relative>" }
    import: { from: [., <dir>/CLAUDE.md] }
  model-tiers: { like: common.model-tiers }

  rule:
    kind: rule
    when: not outputs['rules-file']
    file: <rules-dir>/<scope>/<name>.md
    slots:
      scope: { else: { set: . } }
    body: *context
    # Subfolders of `rules/` do not scope.
    import: { from: [<rules-dir>/**/<name>.md], ignores: [description] }
    cases:
      paths:  { when: patterns, fields: { paths: { from: patterns } }, uses: [alwaysApply] }
      always: { when: always, uses: [alwaysApply], drops: { globs: none } }
      on-demand:
        uses: [alwaysApply]
        finding:
          level: warning
          code: activation
          field: alwaysApply
          says: claude has no rules on demand
          effect: the rule is always loaded
          help: "make it a skill, or add `targets-exclude: [claude]`"
  nested-file: { like: common.scoped-rule, section: { in: <directory>/CLAUDE.md }, body: *context, import: { only: true } }
  merged-rule: { like: common.merged-rule, body: *context }
  rule-import:
    kind: rule
    when: outputs['rules-mode'] == 'import' and not outputs['rules-file'] and not patterns
    extra: true
    section: { in: <file>, holds: file }
    template: rule-import.md

  agent:
    kind: agent
    file: <agents-dir>/<name>.md
    import: { from: [<agents-dir>/**/<name>.md], named-by-field: true }
    slots:
      name: { when: "name is not matching('^-|[ :<>|?*]')", else: { from: name, via: [slug] } }
    fields:
      # Claude skips an agent whose name has a `:` or a leading `-`.
      name:            { when: "name is not matching('^-|:')", else: { from: name, via: [slug] } }
      description:     { else: name }
      tools:           { from: listed, via: [join: ", "] }
      disallowedTools: { from: denied, via: [join: ", "] }
      model:           { via: [model] }
      effort: {}
      maxTurns: {}
      background: {}
      permissionMode: {}
      skills: {}
      mcpServers:      { via: [inline: mcp] }
      hooks: {}
      memory: {}
      isolation: {}
      color: {}
      initialPrompt: {}
    unknown: keep
    cases:
      no-tools:
        when: listed == []
        skip: true
        finding:
          level: warning
          code: unsupported
          field: tools
          says: claude has no agents without tools
          effect: the agent is left out, since an empty list would give it every tool

  command:
    kind: command
    file: <commands-dir>/<name>.md
    slots:
      name: { via: [replace: [":", "/"]] }
    fields: &prompt-fields
      description: {}
      when_to_use: {}
      argument-hint: {}
      arguments: {}
      allowed-tools:    { via: [join: ", "] }
      disallowed-tools: { via: [join: ", "] }
      disable-model-invocation: {}
      user-invocable: {}
      model:            { via: [model] }
      effort: {}
      context: {}
      agent: {}
      background: {}
      hooks: {}
      shell: {}
    unknown: keep
    body: &prompt { arguments: keep, argument: keep, shell: keep, file: keep, variable: keep }

  skill:
    like: common.skill
    folder: <scope>/<skills-dir>/<name>/SKILL.md
    import: { from: [<skills-dir>/<name>/SKILL.md] }
    slots:
      scope: { else: { set: . } }
    fields:
      <<: *prompt-fields
      description: { else: null }
      paths: {}
      license: {}
      compatibility: {}
      metadata: {}
    unknown: keep
    body: *prompt
    checks:
      reserved:
        when: name == 'synced'
        level: warning
        code: caveat
        field: name
        says: claude reserves the skill folder `synced`
        help: rename the skill

  hook:
    kind: hook
    entry: { in: <hooks-file>, at: "hooks.<event>[]", items: hooks, identity: [matcher, command, args, if, url, tool, prompt] }
    slots:
      event: { via: [event: keep], else: { from: "on", via: [words: events] } }
    fields:
      matcher: { via: [matcher], else: { from: match, via: [words: matchers] } }
      hooks:
        each: handlers
        fields:
          type: { else: { set: command } }
          command:
            when: not decision
            via: [scripts: <hooks-dir>]
            else: { from: line, via: [scripts: <hooks-dir>, wrap: 'sh "$CLAUDE_PROJECT_DIR"/<hooks-dir>/hostmap-decision.sh <command>'] }
          args: { when: not decision, via: [scripts: <hooks-dir>] }
          url: {}
          headers: {}
          allowedEnvVars: {}
          server: {}
          tool: {}
          input: {}
          prompt: {}
          model: {}
          timeout: {}
          if: {}
          statusMessage: {}
          async: {}
          asyncRewake: {}
          shell: {}
          once: {}
          continueOnBlock: {}
    uses: [decision]
    extras: { at: hooks }
  decision-script: { like: common.decision-script }
  target-variable: { like: common.target-variable }

  mcp:
    kind: mcp
    entry: { in: <mcp-file>, at: mcpServers.<name> }
    cases:
      agent-only: { when: agent_only, skip: true }
      stdio:
        when: type == 'stdio'
        fields:
          type:    { default: stdio }
          command: { via: [references] }
          args:    { via: [references] }
          env:     { via: [references] }
      remote:
        fields:
          type: {}
          url:     { via: [references] }
          headers: { via: [references] }
          headersHelper: {}
          oauth: {}
    fields:
      timeout: {}
      alwaysLoad: {}
    checks:
      reserved:
        when: name in ['workspace', 'computer-use', 'claude-in-chrome']
        level: warning
        code: caveat
        field: name
        says: claude reserves the server name `<name>`, and skips the server
        help: rename the server
