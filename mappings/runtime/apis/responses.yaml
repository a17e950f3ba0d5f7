# OpenAI's Responses API.
paths: [/responses]
# A namespace holds tools of its own. For some models the tools are an item of the input.
tools: [tools.name, tools.tools.name, input.tools.name, input.tools.tools.name]
replies:
  text:
    whole: &text
      id: resp_<number>
      status: completed
      output: [&message { type: message, id: msg_<number>, role: assistant, content: [{ type: output_text, text: <text> }] }]
      usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 }
    events:
      - &created { type: response.created, response: { id: resp_<number> } }
      - { type: response.output_item.done, output_index: 0, item: *message }
      - { type: response.completed, response: *text }
  tool:
    whole: &tool
      <<: *text
      output:
        - &call { type: function_call, id: fc_<number>, call_id: call_<number>, name: <tool>, namespace: <namespace>, arguments: <args-json> }
    events:
      - *created
      - { type: response.output_item.done, output_index: 0, item: *call }
      - { type: response.completed, response: *tool }
  # For a tool whose input is free text.
  custom-tool:
    whole: &custom
      <<: *text
      output: [&free { type: custom_tool_call, id: ctc_<number>, call_id: call_<number>, name: <tool>, input: <args> }]
    events:
      - *created
      - { type: response.output_item.done, output_index: 0, item: *free }
      - { type: response.completed, response: *custom }
