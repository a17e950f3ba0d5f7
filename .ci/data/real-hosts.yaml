# How to drive each real host. A host that is listed here is installed and checked.
#
#   arguments   its headless arguments; <prompt> is filled in
#   calls       the tool call that the mock model makes for each action; a missing action is not checked
#   agent       the model and the tools that the marked project's agent must run with
#   mcp-tool    the name that it gives to the `ping` tool of the server `oracle`
#   lacks       features of the marked project that it does not have
#   lazy-globs  whether a rule with globs waits until a matching file is read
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
    agent: { tool: invoke_agent, args: { agent_name: <name>, prompt: Begin. } }
    agent-done: { tool: complete_task, args: { result: done } }
  agent: { model: gemini-2.5-flash-lite, tools: [complete_task, grep_search, read_file] }
  mcp-tool: mcp_oracle_ping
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
    agent: { tool: Agent, args: { subagent_type: <name>, description: Audit, prompt: Begin. } }
  agent: { model: haiku, tools: [Grep, Read] }
  mcp-tool: mcp__oracle__ping
  lacks: [ignore]
  lazy-globs: true
  listings:
    agents:
      in: request
      within: 'Available agent types for the Agent tool:(.*?)\nWhen you launch'
      each: '\n- (\S+): (.*?\(Tools: [^\n]*)'
    skills: { in: stdout, within: '"skills":\[(.*?)\]', each: '"(.*?)"()' }
    commands: { in: stdout, within: '"slash_commands":\[(.*?)\]', each: '"(.*?)"()' }
    descriptions: { in: request, within: 'for use with the Skill tool:\n(.*?)\n- security-review', each: '\n- (\S+): ([^\n]*)' }
