# The VS Code extension and the CLI.
format: 1
host: cline
title: Cline
checked: { against: second-hand }
detect: [.cline, .clinerules, .clineignore]

outputs:
  dir:          { project: .cline, user: "${CLINE_DIR:-~/.cline}" }
  file:         { project: AGENTS.md, user: ~/.agents/AGENTS.md }
  rules-dir:    { project: .clinerules, user: ~/Documents/Cline/Rules }
  agents-dir:   { project: <dir>/agents, user: <dir>/agents }
  skills-dir:   { project: <dir>/skills, user: <dir>/skills }
  commands-dir: { project: .clinerules/workflows, user: ~/Documents/Cline/Workflows }
  hooks-dir:    { project: .clinerules/hooks, user: <dir>/hooks }
  scripts-dir:  { project: <dir>/hooks/scripts, user: <dir>/hook-scripts }
  ignore-file:  { project: .clineignore }

words:
  events: { session-start: TaskStart, prompt-submit: UserPromptSubmit, before-tool: PreToolUse, after-tool: PostToolUse, session-end: SessionShutdown }
  matchers:
    any: []
    shell: run_commands|execute_command
    edit: editor|apply_patch|replace_in_file|write_to_file
    read: read_files|read_file
    web: fetch_web_content|web_fetch|web_search

tools: [run_commands, execute_command, read_files, read_file, editor, apply_patch, replace_in_file, write_to_file, fetch_web_content, web_fetch, web_search]
events:
  { PreToolUse: { matcher: tools }, PostToolUse: { matcher: tools }, UserPromptSubmit: {}, TaskStart: {}, TaskResume: {}, TaskCancel: {},
    TaskComplete: {}, TaskError: {}, SessionShutdown: {} }

routes:
  instructions: { like: common.instructions, cases: null }
  model-tiers:  { like: common.model-tiers }
  rule:
    like: common.path-rule
    when: null
    slots: { scope: { when: legacy } }
    # The subfolders of `.clinerules` hold other kinds.
    import: { from: [[<rules-dir>/<name>.md, <dir>/rules/**/<name>.md]], ignores: [description], seen: "paths != []" }

  # Frontmatter and Markdown, whatever its ending says.
  agent:
    like: common.agent
    file: <agents-dir>/<name>.yml
    as: markdown
    import: { from: [[., <agents-dir>/<name>.yaml]] }
    fields: { model: null, skills: {}, maxIterations: { from: maxTurns } }
  skill:   { like: common.skill, import: { from: [[., .clinerules/skills/<name>/SKILL.md]] } }
  command: { like: common.command, fields: null, header-needs: null }

  # There is one program for each event. It runs the scripts that the hooks become.
  hook:
    kind: hook
    file: <scripts-dir>/<event>/<name>.sh
    template: filtered-hook.sh
    slots: &event { event: { via: [event: skip], else: { from: "on", via: [words: events] } } }
    fields:
      matcher: { via: [matcher], else: { from: match, via: [words: matchers] } }
      commands:
        when: not decision
        from: lines
        via: [scripts: <scripts-dir>]
        else: { from: lines, via: [scripts: <scripts-dir>, wrap: sh <scripts-dir>/hostmap-decision.sh <command>] }
    uses: [decision]
    cases:
      other-type:
        when: type and type != 'command'
        skip: true
        finding: { level: warning, code: unsupported, field: type, says: cline has no hooks of type `<type>` }
    checks:
      blocks:   { when: on == 'before-tool', level: note, code: caveat, field: "on", says: "cline ends the whole run when a hook blocks a tool" }
      cli-only: { when: on == 'session-end', level: note, code: caveat, field: "on", says: only Cline's CLI has `session-end` }
  event-program: { kind: hook, extra: true, file: <hooks-dir>/<event>, slots: *event, template: cancelling-event.sh, executable: true }
  decision-script: { like: common.decision-script, file: <scripts-dir>/hostmap-decision.sh }

  ignore: { like: common.ignore }

also-reads:
  root-rules:    { path: AGENTS.md, kinds: [rule], equivalent: always }
  shared-skills: { path: .agents/skills/<name>/SKILL.md, kinds: [skill], overlap: one-wins }
  claude-skills: { path: .claude/skills/<name>/SKILL.md, kinds: [skill], overlap: one-wins }
