# A project with one spec of each kind. Each text that a host must load holds a MARK_ word of its
# own, which no file name repeats. `targets` is filled in by the check.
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
.hostmap/rules/queries.md: |
  ---
  globs: "**/*.sql"
  ---
  MARK_GLOB_RULE
.hostmap/agents/auditor.md: |
  ---
  name: auditor
  description: "MARK_AGENT_DESCRIPTION: audits a change"
  tools: Read, Grep
  model: { claude: haiku, gemini: gemini-2.5-flash-lite, codex: gpt-small, opencode: mock/small,
           copilot: gpt-small, qwen: qwen-small }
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
  env: { ORACLE_VALUE: "${ORACLE_VALUE}" }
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
.hostmap/hooks/veto.yaml: |
  on: before-tool
  match: shell
  command: .hostmap/scripts/veto.sh
.hostmap/hooks/served.yaml: |
  on: before-tool
  match: mcp:oracle
  command: hook_log.py served
.hostmap/hooks/stop.yaml: |
  on: stop
  command: hook_log.py stop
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
.hostmap/scripts/veto.sh: |
  #!/bin/sh
  input=$(cat)
  printf '%s' "$input" | hook_log.py veto
  case $input in *vetoed*) echo MARK_VETO >&2; exit 2 ;; esac
.hostmap/settings/model.yaml: |
  model: { claude: claude-sonnet-4-5, gemini: gemini-3-pro-preview, codex: gpt-main, opencode: mock/main, qwen: qwen-main }
.hostmap/ignore/private.md: |
  ```gitignore
  *.private
  ```
readme.txt: MARK_PLAIN_FILE
server/main.txt: MARK_SCOPED_FILE
diary.private: MARK_IGNORED_FILE
data/rows.sql: MARK_GLOB_FILE
