# Google's Gemini API.
paths: [":generateContent"]
stream-paths: [":streamGenerateContent"]
tools: [tools.functionDeclarations.name]
replies:
  text:
    whole: &text
      candidates: [{ content: { role: model, parts: [{ text: <text> }] }, finishReason: STOP }]
      usageMetadata: &usage { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 }
    events: [*text]
  tool:
    whole: &tool
      candidates: [{ content: { role: model, parts: [{ functionCall: { name: <tool>, args: <args> } }] }, finishReason: STOP }]
      usageMetadata: *usage
    events: [*tool]
other:
  ":countTokens": { totalTokens: 10 }
