program: codex
install: npm install -g @openai/codex
version: [--version]
# A user approves each hook once; the flag stands in for that.
arguments: [exec, --json, --skip-git-repo-check, --dangerously-bypass-hook-trust,
            --dangerously-bypass-approvals-and-sandbox, <pin>, <prompt>]

environment: { MOCK_API_KEY: <key> }
# With a model that it knows, it does not declare agents or MCP tools up front.
pin: { arguments: [--model, mock] }
home:
  .codex/config.toml:
    model: mock
    model_provider: mock
    check_for_update_on_startup: false
    analytics: { enabled: false }
    feedback: { enabled: false }
    model_providers: { mock: { name: mock, base_url: <url>/v1, env_key: MOCK_API_KEY, wire_api: responses } }
    projects: { <project>: { trust_level: trusted } }

calls:
  read:  { tool: exec_command, args: { cmd: cat <path> } }
  write: { tool: apply_patch, reply: custom-tool, args: "*** Begin Patch\n*** Add File: <path>\n+text\n*** End Patch\n" }
  shell: { tool: exec_command, args: { cmd: <command> } }
  mcp:   { tool: <name>, namespace: mcp__<server> }
  agent: { tool: spawn_agent, namespace: multi_agent_v1, args: { agent_type: <name>, message: <prompt> } }
