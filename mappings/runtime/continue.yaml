# Continue's CLI. Its extensions for editors cannot be started.
program: cn
install: npm install -g @continuedev/cli
version: [--version]
arguments: [--auto, -p, <prompt>]

environment: { CONTINUE_CLI_ENABLE_TELEMETRY: "0" }
home:
  .continue/config.yaml:
    name: mock
    version: 1.0.0
    schema: v1
    models: [{ name: mock, provider: openai, model: mock, apiBase: <url>/v1, apiKey: <key>, capabilities: [tool_use] }]

calls:
  read:  { tool: Read, args: { filepath: <path> } }
  write: { tool: Write, args: { filepath: <path>, content: text } }
  shell: { tool: Bash, args: { command: <command> } }
  skill: { tool: Skills, args: { skill_name: <name> } }

evidence:
  cannot:
    command: only Continue's editor reads a project's prompts
    mcp: only Continue's editor reads a project's servers
    ignore: only Continue's editor obeys `.continueignore`
    rule-globs: &editor only Continue's editor loads a rule for some files
    rule-scope: *editor
proved: [instructions, rule, skill]
