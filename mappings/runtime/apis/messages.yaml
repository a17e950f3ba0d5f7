# Anthropic's Messages API.
paths: [/messages]
tools: [tools.name]
replies:
  text:
    whole: &message
      id: msg_<number>
      type: message
      role: assistant
      model: mock
      content: [{ type: text, text: <text> }]
      stop_reason: end_turn
      usage: { input_tokens: 10, output_tokens: 5 }
    events:
      - &start { type: message_start, message: { <<: *message, content: [], stop_reason: null } }
      - { type: content_block_start, index: 0, content_block: { type: text, text: "" } }
      - { type: content_block_delta, index: 0, delta: { type: text_delta, text: <text> } }
      - { type: content_block_stop, index: 0 }
      - { type: message_delta, delta: { stop_reason: end_turn }, usage: { output_tokens: 5 } }
      - { type: message_stop }
  tool:
    whole:
      <<: *message
      content: [&call { type: tool_use, id: toolu_<number>, name: <tool>, input: <args> }]
      stop_reason: tool_use
    events:
      - *start
      - { type: content_block_start, index: 0, content_block: { <<: *call, input: {} } }
      - { type: content_block_delta, index: 0, delta: { type: input_json_delta, partial_json: <args-json> } }
      - { type: content_block_stop, index: 0 }
      - { type: message_delta, delta: { stop_reason: tool_use }, usage: { output_tokens: 5 } }
      - { type: message_stop }
other:
  /count_tokens: { input_tokens: 10 }
