# OpenAI's Chat Completions API, which most hosts take for a model of the user's own.
paths: [/chat/completions]
tools: [tools.function.name]
replies:
  text:
    whole: &completion
      id: chat_<number>
      object: chat.completion
      created: 1
      model: mock
      choices: [{ index: 0, message: &text { role: assistant, content: <text> }, finish_reason: stop }]
      usage: &usage { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 }
    events:
      - &chunk
        id: chat_<number>
        object: chat.completion.chunk
        created: 1
        model: mock
        choices: [{ index: 0, delta: *text, finish_reason: null }]
      - { <<: *chunk, choices: [{ index: 0, delta: {}, finish_reason: stop }], usage: *usage }
      - "[DONE]"
  tool:
    whole:
      <<: *completion
      choices:
        - index: 0
          message: &call
            role: assistant
            content: null
            tool_calls: [{ index: 0, id: call_<number>, type: function, function: { name: <tool>, arguments: <args-json> } }]
          finish_reason: tool_calls
    events:
      - { <<: *chunk, choices: [{ index: 0, delta: *call, finish_reason: null }] }
      - { <<: *chunk, choices: [{ index: 0, delta: {}, finish_reason: tool_calls }], usage: *usage }
      - "[DONE]"
