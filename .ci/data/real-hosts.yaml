# How to drive each real host. A host that is listed here is installed and checked.
#
#   arguments   its headless arguments; <prompt> is filled in
#   environment variables to set
#   prompt      what starts the marked project's command, if that is not `/say:twice red green`
#   model       the model that the marked project's settings choose, and the probe's variable that hides it
#   scope-flag  how to start it in a folder, if it loads a scoped rule only then
#   calls       the tool call that the mock model makes for each action; a missing action is not checked
#   agent       the model and the tools that the marked project's agent must run with
#   lacks       features of the marked project that it does not have
#   lazy-globs  whether a rule with globs waits until a matching file is read
#   prompt-hook-repeats  whether it fires a `prompt-submit` hook after each tool result too
#   guards      the kinds of attempt in checks/guarded.py that it must stop
#   screen      a command that shows a listing on a terminal, and the text that ends it
#   listings    where it lists what it has loaded: `in` its first request, its stdout or that screen,
#               `within` the first group of a pattern, `each` entry as a name and maybe a description,
#               `without` the names of an earlier listing
gemini:
  arguments: [-p, <prompt>, --output-format, stream-json, --yolo]
  calls:
    read: { tool: read_file, args: { file_path: <path> } }
    write: { tool: write_file, args: { file_path: <path>, content: text } }
    shell: { tool: run_shell_command, args: { command: <command> } }
    skill: { tool: activate_skill, args: { name: <name> } }
    mcp: { tool: mcp_oracle_ping }
    agent: { tool: invoke_agent, args: { agent_name: <name>, prompt: Begin. } }
    agent-done: { tool: complete_task, args: { result: done } }
  agent: { model: gemini-2.5-flash-lite, tools: [complete_task, grep_search, read_file] }
  model: { name: gemini-3, unset: GEMINI_MODEL }
  guards: [ignore, protected]
  screen: { command: [gemini, -i, /help], until: Keyboard Shortcuts }
  listings:
    agents: { in: request, within: '(\n- \S+ -> .*?)\nRemember that', each: '\n- (\S+) -> (.*?)(?=\n- \S+ -> |\Z)' }
    skills:
      in: request
      within: <available_skills>(.*?)</available_skills>
      each: <name>(.*?)</name>\s*<description>(.*?)</description>
    # Skills become commands too, but sometimes only after the screen is drawn.
    commands: { in: screen, without: skills, within: 'Commands:(.*?)Keyboard Shortcuts', each: '│  /(\S+)([^│]*)│' }

claude:
  arguments: [-p, <prompt>, --output-format, stream-json, --verbose, --permission-mode, default,
              --allowedTools, "Write,Bash,Skill,mcp__oracle"]
  calls:
    read: { tool: Read, args: { file_path: <path> } }
    write: { tool: Write, args: { file_path: <path>, content: text } }
    shell: { tool: Bash, args: { command: <command> } }
    skill: { tool: Skill, args: { skill: <name> } }
    mcp: { tool: mcp__oracle__ping }
    agent: { tool: Agent, args: { subagent_type: <name>, description: Audit, prompt: Begin., run_in_background: false } }
  agent: { model: haiku, tools: [Grep, Read] }
  model: { name: claude-sonnet-4-5 }
  guards: [shell, read, ignore, protected, agent]
  lazy-globs: true
  listings:
    agents:
      in: request
      within: 'Available agent types for the Agent tool:(.*?)\nWhen you launch'
      each: '\n- (\S+): (.*?\(Tools: [^\n]*)'
    skills: { in: stdout, within: '"skills":\[(.*?)\]', each: '"(.*?)"()' }
    commands: { in: stdout, within: '"slash_commands":\[(.*?)\]', each: '"(.*?)"()' }
    descriptions: { in: request, within: 'for use with the Skill tool:\n(.*?)\n- security-review', each: '\n- (\S+): ([^\n]*)' }

codex:
  # A user approves each hook once; the flag stands in for that.
  arguments: [exec, --json, --dangerously-bypass-hook-trust, --dangerously-bypass-approvals-and-sandbox, <prompt>]
  prompt: $notes red green
  model: { name: gpt-main }
  scope-flag: -C
  guards: [shell, protected]
  calls:
    read: { tool: exec_command, args: { cmd: cat <path> } }
    write:
      tool: apply_patch
      extra: { type: custom_tool_call, input: "*** Begin Patch\n*** Add File: <relative>\n+text\n*** End Patch\n" }
    shell: { tool: exec_command, args: { cmd: <command> } }
    mcp: { tool: ping, extra: { namespace: mcp__oracle } }
    agent: { tool: spawn_agent, args: { agent_type: <name>, message: Begin. }, extra: { namespace: multi_agent_v1 } }
    # The agent runs in the background. Whichever of the two asks first is kept waiting.
    agent-done: { text: done, delay: 2, repeat: true }
  agent: { model: gpt-small }
  # It has `apply_patch` only in the guarded project, and lists a skill by name alone.
  lacks: [command, ignore, edit-hook, skill-on-demand]

opencode:
  arguments: [run, --format, json, <prompt>]
  environment: ['OPENCODE_CONFIG_CONTENT={"provider": {"mock": {"models": {"main": {}, "small": {}}}}}']
  prompt: [--command, say/twice, red, green]
  model: { name: main }
  guards: [shell, read, ignore, protected, agent]
  calls:
    read: { tool: read, args: { filePath: <path> } }
    write: { tool: write, args: { filePath: <path>, content: text } }
    shell: { tool: bash, args: { command: <command> } }
    skill: { tool: skill, args: { name: <name> } }
    mcp: { tool: oracle_ping }
    agent: { tool: task, args: { subagent_type: <name>, description: Audit, prompt: Begin. } }
  agent: { model: small, tools: [grep, read] }

copilot:
  arguments: [-p, <prompt>, --output-format, json, --allow-all-tools]
  prompt: red green
  calls:
    read: { tool: view, args: { path: <path> } }
    write: { tool: create, args: { path: <path>, file_text: text } }
    shell: { tool: bash, args: { command: <command>, description: Run } }
    skill: { tool: skill, args: { skill: <name> } }
    mcp: { tool: oracle-ping }
    agent: { tool: task, args: { agent_type: <name>, name: audit, description: Audit, prompt: Begin., mode: sync } }
  agent: { model: gpt-small, tools: [glob, rg, view] }
  # Offline, it takes its model only from the environment.
  lacks: [command, ignore, settings, hook-reasons]
  lazy-globs: true

qwen:
  arguments: [-p, <prompt>, --output-format, stream-json, --yolo]
  model: { name: qwen-main, unset: OPENAI_MODEL }
  guards: [shell, read, ignore, protected, agent]
  prompt-hook-repeats: true
  calls:
    read: { tool: read_file, args: { file_path: <path> } }
    write: { tool: write_file, args: { file_path: <path>, content: text } }
    shell: { tool: run_shell_command, args: { command: <command> } }
    skill: { tool: skill, args: { skill: <name> } }
    mcp: { tool: tool_call, args: { name: mcp__oracle__ping, arguments: {} } }
    agent: { tool: agent, args: { subagent_type: <name>, description: Audit, prompt: Begin., run_in_background: false } }
  agent: { model: qwen-small, tools: [grep_search, read_file] }
  lazy-globs: true
