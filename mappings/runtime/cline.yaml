program: cline
install: npm install -g cline
version: [--version]
# Without `--act`, a headless run has no agents. A prompt of one word is taken for a command.
arguments: [--act, --auto-approve, "true", --json, <prompt>]

environment: { CLINE_NO_AUTO_UPDATE: "1", CLINE_SESSION_BACKEND_MODE: local }
home:
  .cline/data/settings/providers.json:
    version: 1
    lastUsedProvider: openai-compatible
    providers:
      openai-compatible:
        settings: { provider: openai-compatible, model: mock, baseUrl: <url>/v1, apiKey: <key> }
        updatedAt: "2026-01-01T00:00:00.000Z"
        tokenSource: manual

calls:
  read:  { tool: read_files, args: { files: [{ path: <path> }] } }
  write: { tool: editor, args: { path: <path>, new_text: text } }
  shell: { tool: run_commands, args: { commands: [<command>] } }
  edit:  { tool: editor, args: { path: <path>, old_text: old, new_text: new } }
  skill: { tool: skills, args: { skill: <name> } }
  agent: { tool: subagent_<underscore-name>, args: { prompt: <prompt> } }

evidence:
  prompts: { command: [/<hyphen-name> <line>] }
  events: { TaskStart: always, TaskComplete: always, SessionShutdown: never, UserPromptSubmit: never, PreToolUse: tool,
            PostToolUse: tool }
  cannot:
    skill-offered: Cline's CLI does not list the descriptions of skills
    ignore: Cline's CLI does not obey `.clineignore`
    hook-prompt-submit: &prompt a headless run does not fire it
    hook-prompt-submit-only: *prompt
    hook-args: &on-prompt its hook is for a prompt, which fires none in a headless run
    dialect-powershell: *on-prompt
    hook-blocks: &ends a block ends Cline's whole run
    hook-blocks-reason: *ends
    hook-decides: *ends
    hook-decides-reason: *ends
    dialect-shell: *ends
    dialect-ask: *ends
    dialect-rewrite: *ends
    dialect-failure: *ends
    dialect-write: *ends
    dialect-read: *ends
    dialect-tool-Edit: *ends
    dialect-after-tool: it needs the calls of the claims that block
    dialect-result: it shares its run with hooks that block

marked:
  agent-tools: [read_files, search_codebase, skills]
  tools: { Read: [read_files], Grep: [search_codebase], Glob: [search_codebase], Edit: [editor], Write: [editor], Bash: [run_commands],
           WebFetch: [fetch_web_content] }
  in-agent: '"parent_agent_id":"'
proved: [instructions, rule, agent, skill, command, hook]
