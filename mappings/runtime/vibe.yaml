program: vibe
install: pip install mistral-vibe
version: [--version]
# A user trusts each project once; `--trust` stands in for that.
arguments: [--trust, --auto-approve, --output, streaming, -p, <prompt>]

# Without a key in the environment, it looks in the system's keyring.
environment: { MISTRAL_API_KEY: <key>, PYTHON_KEYRING_BACKEND: keyring.backends.null.Keyring }
pin: { environment: { VIBE_ACTIVE_MODEL: mock } }
home:
  .vibe/config.toml:
    active_model: mock
    enable_telemetry: false
    enable_update_checks: false
    providers: [{ name: mock, api_base: <url>/v1, api_key_env_var: MISTRAL_API_KEY }]
    models:
      - { name: mock, alias: mock, provider: mock }
      - { name: main, alias: main, provider: mock }
      - { name: small, alias: small, provider: mock }

calls:
  read:  { tool: read_file, args: { path: <path> } }
  write: { tool: write_file, args: { path: <path>, content: text } }
  shell: { tool: bash, args: { command: <command> } }
  skill: { tool: skill, args: { name: <name> } }
  # Servers and agents are reached from a script.
  mcp:   { tool: run_typescript, args: { code: "async function main() { return await tools.mcp_<server>.<name>({}) }" } }
  # An agent that ended after the main turn would start another one, so the script pauses.
  agent:
    tool: run_typescript
    args: { code: 'async function main() { await tools.agents.spawn({ name: "<name>", config_name: "<name>", message: "<prompt>" }); await tools.self.sleep({ seconds: 10 }) }' }

evidence:
  prompts: { command: [/<hyphen-name> <line>] }
  events: { pre_tool: tool, post_tool: tool, post_agent: always }
  background-agents: true
  cannot:
    rule-scope: Vibe answers the first read in a folder with its rules alone
    agent-offered: Vibe does not list a project's agents in its first request
    tool-Grep: Vibe does not declare `grep` to the mock model
    tool-WebFetch: &web Vibe does not declare its web tools to the mock model
    tool-WebSearch: *web

disarm: { safe-settings: [active_model, enabled_tools, disabled_tools], keys: [mcp_servers] }
trust: ["Vibe reads a project's `.vibe` folder only once you have trusted the project"]

marked:
  models: { main: main, agent: small }
  in-agent: '"parent_session_id":"'
proved: [instructions, rule, agent, skill, command, hook, mcp, settings]
