# A project that forbids things. guarded.py tries each of them, and a near miss that must still work.
# Each file that is only read is made by the check.
.hostmap/settings/shell.yaml: |
  targets: [claude, codex, opencode, qwen]
  permissions:
    deny: [shell(mkdir *)]
# A later and narrower `allow` must not beat the `deny`.
.hostmap/settings/tolerant.yaml: |
  targets: [claude, codex, opencode, qwen]
  permissions:
    allow: [shell(mkdir -p *)]
.hostmap/settings/reading.yaml: |
  targets: [claude, opencode, qwen]
  permissions:
    deny: [read(secrets/**), read(/vault/**/key.txt), read(token.txt)]
.hostmap/settings/locks.yaml: |
  protected: { paths: [locked.txt, migrations/], decision: deny, reason: MARK_PROTECTED }
# Codex has `apply_patch` only with a model that it knows.
.hostmap/settings/model.yaml: |
  model: { codex: gpt-5.5 }
.hostmap/hooks/edited.yaml: |
  on: after-tool
  match: edit
  command: hook_log.py edited
.hostmap/ignore/private.md: |
  *.private
  cache/
  /top.txt
.hostmap/agents/worker.md: |
  ---
  description: Has the very tools that the project limits
  tools: Read, Bash
  ---
  MARK_AGENT_BODY
