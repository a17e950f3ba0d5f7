badge: green

# It has no list of tools. Its sandbox can keep a run from writing.
role:
  fields:
    model: { via: [model, aliases: models] }
    effort: {}
    readonly: {}

# The value of a `--config` is TOML, which reads JSON's strings and lists.
values:
  instructions: context | tojson
  server-program: bridge[0] | tojson if bridge else none
  server-arguments: bridge[1:] | tojson if bridge else none

launch:
  headless: { arguments: [exec, --json] }
  model:    { when: model, arguments: [--model=<model>] }
  effort:   { when: effort, arguments: [--config=model_reasoning_effort=<effort>] }
  yolo:     { when: yolo and not readonly, arguments: [--dangerously-bypass-approvals-and-sandbox] }
  readonly: { when: readonly, arguments: [--config=sandbox_mode=read-only, --config=approval_policy=never] }
  context:  { when: context, arguments: [--config=developer_instructions=<instructions>] }
  bridge:
    when: bridge
    arguments: [--config=mcp_servers.hostmap.command=<server-program>,
                --config=mcp_servers.hostmap.args=<server-arguments>,
                --config=mcp_servers.hostmap.default_tools_approval_mode=approve]
  resume:   { when: resume, arguments: [resume, <resume>] }
  prompt:   { arguments: ["-"] }

calls: { command_execution: Bash, file_change: Edit, web_search: WebSearch, collab_tool_call: Agent }
events:
  init: { when: type == 'thread.started', gives: init, with: { session_id: thread_id } }
  text: { when: type == 'item.completed' and item.type == 'agent_message', gives: message, with: { text: item.text } }
  # Some items come only as completed.
  call:
    when: &call item.type in ['command_execution', 'file_change', 'mcp_tool_call', 'web_search', 'collab_tool_call']
    gives: tool_use
    with:
      id: item.id
      name: "'mcp__' ~ item.server ~ '__' ~ item.tool if item.server else item.type"
      input: "item.arguments if item.server else ({'command': item.command} if item.command else {'query': item.query} if item.query
              else {'path': item.changes[0].path, 'changes': item.changes} if item.changes else item)"
  answer:
    each: "[item] if type == 'item.completed' else []"
    when: *call
    gives: tool_result
    with:
      id: item.id
      failed: item.status in ['failed', 'declined']
      output: item.aggregated_output or item.error.message or item.result.content | map(attribute='text') | select | join('\n')
  warning: { when: item.type == 'error' and item.message is not matching('^Model metadata'), gives: error,
             with: { message: item.message } }
  error:  { when: type == 'error', gives: error, with: { message: message } }
  failed: { when: type == 'turn.failed', gives: failure, with: { message: error.message } }
  usage:  { when: type == 'turn.completed', gives: usage,
            with: { input: usage.input_tokens, output: usage.output_tokens, cached: usage.cached_input_tokens } }
  end:    { when: type == 'turn.completed', gives: end }
noise: ^(WARNING. This thread is configured|- To |Reading prompt from stdin)
failures:
  no-credentials: message is matching('Missing environment variable|401 Unauthorized')
  untrusted-folder: message is matching('Not inside a trusted directory')
  unknown-session: message is matching('no rollout found')
  api-error: is_reported
