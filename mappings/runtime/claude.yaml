program: claude
install: npm install -g @anthropic-ai/claude-code
version: [--version]
# Root may not skip permissions, so the tools that the mock calls are allowed by name.
arguments: [-p, <prompt>, --output-format, stream-json, --verbose, --permission-mode, default,
            --allowedTools, "Write,Bash,Skill,mcp__oracle"]

environment:
  ANTHROPIC_API_KEY: <key>
  ANTHROPIC_BASE_URL: <url>
  CLAUDE_CODE_TMPDIR: <temporary>
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  DISABLE_AUTOUPDATER: "1"
  DISABLE_TELEMETRY: "1"
  # Otherwise the tools of MCP servers are not declared up front.
  ENABLE_TOOL_SEARCH: "false"
home:
  .claude.json:
    hasCompletedOnboarding: true
    customApiKeyResponses: { approved: [<key>] }
    projects: { <project>: { hasTrustDialogAccepted: true } }

calls:
  read:  { tool: Read, args: { file_path: <path> } }
  write: { tool: Write, args: { file_path: <path>, content: text } }
  shell: { tool: Bash, args: { command: <command> } }
  skill: { tool: Skill, args: { skill: <name> } }
  mcp:   { tool: mcp__<server>__<name> }
  agent: { tool: Agent, args: { subagent_type: <name>, description: Check, prompt: <prompt>, run_in_background: false } }
