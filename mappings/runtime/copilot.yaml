program: copilot
install: npm install -g @github/copilot
version: [--version]
arguments: [-p, <prompt>, --output-format, json, --allow-all-tools]

environment:
  COPILOT_OFFLINE: "true"
  COPILOT_AUTO_UPDATE: "false"
  COPILOT_MODEL: mock
  COPILOT_PROVIDER_BASE_URL: <url>/v1
  COPILOT_PROVIDER_API_KEY: <key>
home:
  .copilot/config.json: { trustedFolders: [<project>] }

calls:
  read:  { tool: view, args: { path: <path> } }
  write: { tool: create, args: { path: <path>, file_text: text } }
  shell: { tool: bash, args: { command: <command>, description: Run } }
  skill: { tool: skill, args: { skill: <name> } }
  mcp:   { tool: <server>-<name> }
  agent: { tool: task, args: { agent_type: <name>, name: check, description: Check, prompt: <prompt>, mode: sync } }
