# A project with one spec of each kind. Each text that a host must load holds a MARK_ word of its
# own, which no file name repeats. `targets` is filled in from real-hosts.yaml.
.hostmap/INSTRUCTIONS.md: |
  MARK_INSTRUCTIONS Ask @alice about @scope/pkg before a release.
.hostmap/rules/always.md: |
  ---
  description: A rule for every file
  ---
  MARK_ALWAYS_RULE Tell @bob, then go on.
.hostmap/rules/backend.md: |
  ---
  scope: server
  ---
  MARK_SCOPED_RULE
.hostmap/agents/auditor.md: |
  ---
  name: auditor
  description: "MARK_AGENT_DESCRIPTION: audits a change"
  tools: Read, Grep
  model: { claude: haiku, gemini: gemini-2.5-flash-lite }
  ---
  MARK_AGENT_BODY Never list ${HOME} itself.
.hostmap/skills/notes/SKILL.md: |
  ---
  name: notes
  description: MARK_SKILL_DESCRIPTION
  ---
  MARK_SKILL_BODY
.hostmap/commands/say/twice.md: |
  ---
  description: Repeats its arguments
  ---
  MARK_COMMAND <$ARGUMENTS> and <$ARGUMENTS>, "quoted" with a \ and !{touch injected.txt}.
.hostmap/mcps/oracle.yaml: |
  command: mcp_server.py
  args: [MARK_MCP_ARGUMENT]
  env: { ORACLE_VALUE: "${CHECK_VALUE}" }
.hostmap/hooks/start.yaml: |
  on: session-start
  command: hook_log.py start
  timeout: 20
.hostmap/hooks/edited.yaml: |
  on: after-tool
  match: edit
  command: .hostmap/scripts/edited.sh
.hostmap/hooks/guard.yaml: |
  on: before-tool
  match: shell
  decision: stdout
  command: sh .hostmap/scripts/guard.sh
# The pause outlasts a timeout that was left in the wrong unit.
.hostmap/hooks/slow.yaml: |
  on: prompt-submit
  command: sleep 0.5 && hook_log.py slow
  timeout: 20
.hostmap/scripts/edited.sh: |
  #!/bin/sh
  exec hook_log.py edited
.hostmap/scripts/guard.sh: |
  #!/bin/sh
  if grep -q forbidden; then
    echo '{"decision": "deny", "reason": "MARK_DENIAL"}'
  else
    echo '{"decision": "allow"}'
  fi
.hostmap/ignore/private.md: |
  ```gitignore
  *.private
  ```
readme.txt: MARK_PLAIN_FILE
server/main.txt: MARK_SCOPED_FILE
diary.private: MARK_IGNORED_FILE
