badge: blue
takes-session: true

role:
  fields:
    allowed: { via: [words: tools] }
    denied:  { via: [words: tools] }
    servers: { from: allowed, via: [words: servers] }
  checks:
    server-tools:
      when: allowed | select('matching', '^mcp__.+__[^*]') | list
      level: refusal
      code: access-widens
      field: tools
      says: gemini limits a run by whole MCP servers
      effect: "access widens: the agent gets every tool of a server that it names"
      help: name the server as `mcp__<server>`, or accept it with `--allow-lossy`
words:
  servers: { mcp__<server>__<tool>: <server>, mcp__<server>: <server>, <other>: [] }

values:
  withheld: (denied or []) + (tools | reject('in', allowed) | list if allowed is defined else [])
  # An entry that names no server keeps the list from being empty, which would allow them all.
  only-servers: ((servers or []) + ['hostmap']) | join(',')

launch:
  headless: { when: headless, arguments: [--output-format=stream-json] }
  model:    { when: model, arguments: [--model=<model>] }
  new:      { when: session, arguments: [--session-id=<session>] }
  resume:   { when: resume, arguments: [--resume=<resume>] }
  yolo:     { when: yolo, arguments: [--approval-mode=yolo] }
  ask:      { when: not yolo, arguments: [--approval-mode=default] }
  # With nobody to ask, leaving plan mode switches every approval off.
  no-plan:
    when: headless and not yolo
    arguments: [--admin-policy=<folder>/no-plan.toml]
    files:
      no-plan.toml: { rule: [{ toolName: [enter_plan_mode, exit_plan_mode], decision: deny, priority: 999 }] }
  # No flag adds instructions or a server. An extension does, in a home that links to all else in the user's.
  context:
    when: context
    mirror: { variable: GEMINI_CLI_HOME, at: home, of: [.gemini, .agents, .env], shared: [.gemini/tmp] }
    environment: { GEMINI_CLI_TRUSTED_FOLDERS_PATH: { else: <mirrored>/.gemini/trustedFolders.json } }
    files:
      home/.gemini/extensions/hostmap/context.md: <context>
      home/.gemini/extensions/hostmap/gemini-extension.json: { name: hostmap, version: 1.0.0, contextFileName: context.md }
  bridge:
    when: bridge
    files:
      home/.gemini/extensions/hostmap/gemini-extension.json:
        mcpServers: { hostmap: { command: <bridge-program>, args: <bridge-arguments> } }
      home/.gemini/policies/hostmap-bridge.toml:
        rule: [{ mcpName: hostmap, toolName: "*", decision: allow, priority: 1 }]
  withheld:
    when: withheld
    files:
      home/.gemini/policies/hostmap-role.toml: { rule: [{ toolName: <withheld>, decision: deny, priority: 999 }] }
  servers:
    when: allowed is defined and 'mcp_*' not in allowed
    arguments: [--allowed-mcp-server-names=<only-servers>]

calls: { invoke_agent: Agent, activate_skill: Skill, write_todos: TodoWrite }
events:
  init:   { when: type == 'init', gives: init, with: { session_id: session_id, model: model } }
  text:   { when: type == 'message' and role == 'assistant', gives: chunk, with: { text: content } }
  call:   { when: type == 'tool_use', gives: tool_use, with: { id: tool_id, name: tool_name, input: parameters } }
  answer: { when: type == 'tool_result', gives: tool_result,
            with: { id: tool_id, failed: status == 'error', output: error.message or output } }
  error:  { when: type == 'error', gives: error, with: { message: message } }
  retry:  { when: "stderr is matching('^Attempt [0-9]+ failed')", gives: error,
            with: { message: "stderr | split('. Retrying') | first" } }
  # It goes on to report success, and exits 0.
  loop:   { when: type == 'error' and message is matching('^Loop detected'), gives: failure, with: { message: message } }
  failed: { when: type == 'result' and status == 'error', gives: failure, with: { message: error.message } }
  usage:  { when: type == 'result', gives: usage,
            with: { input: stats.input_tokens, output: stats.output_tokens, cached: stats.cached } }
  end:    { when: type == 'result', gives: end }
noise: ^(YOLO mode|Approval mode overridden|Ripgrep is not|Warning. (True color|256-color)|\s+at )
# A failed request exits with its HTTP status, modulo 256.
failures:
  no-credentials: exit_code in [41, 145]
  untrusted-folder: exit_code == 55
  turn-limit: exit_code == 53
  loop-detected: message is matching('^Loop detected')
  unknown-session: message is matching('Error resuming session')
  api-error: message is matching('API Error')

shown-model: ' {2}((?:gemini-|Auto)\S*(?: \S+)*).*$'
# The title says `Ready` while a dialog of the start is open, and the input box shows while it works.
screens:
  asking: title is matching('^✋') or screen is matching('╯\\s*$')
  working: title is matching('^✦') or (title is not matching('^◇') and bottom is matching('\\(esc to cancel, [0-9]'))
  ready: bottom is matching('(?m)^ [>*] +Type your message')
  # The marker of a long text has scrolled out of the box.
  typed: bottom is matching('(?m)^ [>*] ') or (title is matching('^◇') and bottom is matching('▀▀\\n'))
