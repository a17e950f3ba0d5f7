- name: all eleven native events are written
  given:
    .hostmap/hooks/a.yaml: "{ event: BeforeTool, command: run }"
    .hostmap/hooks/b.yaml: "{ event: AfterTool, command: run }"
    .hostmap/hooks/c.yaml: "{ event: BeforeAgent, command: run }"
    .hostmap/hooks/d.yaml: "{ event: AfterAgent, command: run }"
    .hostmap/hooks/e.yaml: "{ event: Notification, command: run }"
    .hostmap/hooks/f.yaml: "{ event: SessionStart, command: run }"
    .hostmap/hooks/g.yaml: "{ event: SessionEnd, command: run }"
    .hostmap/hooks/h.yaml: "{ event: PreCompress, command: run }"
    .hostmap/hooks/i.yaml: "{ event: BeforeModel, command: run }"
    .hostmap/hooks/j.yaml: "{ event: AfterModel, command: run }"
    .hostmap/hooks/k.yaml: "{ event: BeforeToolSelection, command: run }"
  expect:
    files:
      .gemini/settings.json:
        fields:
          hooks:
            BeforeTool: &run [{ hooks: [{ type: command, command: run }] }]
            AfterTool: *run
            BeforeAgent: *run
            AfterAgent: *run
            Notification: *run
            SessionStart: *run
            SessionEnd: *run
            PreCompress: *run
            BeforeModel: *run
            AfterModel: *run
            BeforeToolSelection: *run

- name: portable events take Gemini's names
  given:
    .hostmap/hooks/a.yaml: "{ on: session-start, command: run }"
    .hostmap/hooks/b.yaml: "{ on: prompt-submit, command: run }"
    .hostmap/hooks/c.yaml: "{ on: before-tool, match: shell, command: run }"
    .hostmap/hooks/d.yaml: "{ on: after-edit, command: run }"
    .hostmap/hooks/e.yaml: "{ on: stop, command: run }"
    .hostmap/hooks/f.yaml: "{ on: session-end, command: run }"
  expect:
    files:
      .gemini/settings.json:
        fields:
          hooks:
            SessionStart: *run
            BeforeAgent: *run
            BeforeTool: [{ matcher: ^run_shell_command$, hooks: [{ type: command, command: run }] }]
            AfterTool: [{ matcher: ^(write_file|replace)$, hooks: [{ type: command, command: run }] }]
            AfterAgent: *run
            SessionEnd: *run

- name: a command list is one definition, and each handler gets the description, name and env
  given:
    .hostmap/hooks/a.yaml: |
      event: AfterTool
      matcher: replace
      description: Tidies
      command: [fmt, lint]
      timeout: 2
      x-gemini: { sequential: true, name: tidy, env: { CI: "1" } }
  expect:
    files:
      .gemini/settings.json:
        fields:
          hooks:
            AfterTool:
              - matcher: replace
                sequential: true
                hooks:
                  - { type: command, command: fmt, timeout: 2000, description: Tidies, name: tidy, env: { CI: "1" } }
                  - { type: command, command: lint, timeout: 2000, description: Tidies, name: tidy, env: { CI: "1" } }

- name: a native timeout stays in milliseconds
  given:
    .hostmap/hooks/a.yaml: "{ on: stop, command: run, x-gemini: { timeout: 1500 } }"
  expect:
    files:
      .gemini/settings.json: { fields: { hooks: { AfterAgent: [{ hooks: [{ type: command, command: run, timeout: 1500 }] }] } } }

- name: native handlers replace the command
  given:
    .hostmap/hooks/a.yaml: |
      on: stop
      command: unused
      x-gemini:
        hooks: [{ type: command, command: one, timeout: 250 }, { type: command, command: two }]
  expect:
    files:
      .gemini/settings.json:
        fields:
          hooks:
            AfterAgent: [{ hooks: [{ type: command, command: one, timeout: 250 }, { type: command, command: two }] }]

- name: "field case 14: a portable match is translated, and a foreign matcher stays with a warning"
  given:
    .hostmap/hooks/a.yaml: "{ on: before-tool, match: edit, command: one }"
    .hostmap/hooks/b.yaml: "{ event: AfterTool, matcher: Write|Edit, command: two }"
  expect:
    files:
      .gemini/settings.json:
        fields:
          hooks:
            BeforeTool: [{ matcher: ^(write_file|replace)$, hooks: [{ type: command, command: one }] }]
            AfterTool: [{ matcher: Write|Edit, hooks: [{ type: command, command: two }] }]
    findings: [{ code: never-fires, level: warning, says: "match: edit" }]

- name: another host's event and a session matcher with alternatives can never fire
  given:
    .hostmap/hooks/a.yaml: "{ event: PreToolUse, command: one }"
    .hostmap/hooks/b.yaml: "{ event: SessionStart, matcher: startup|resume, command: two }"
  expect:
    files:
      .gemini/settings.json: { has: [PreToolUse, startup|resume] }
    findings: [{ code: never-fires, field: event, says: before-tool }, { code: never-fires, field: matcher }]

- name: a script is copied, the project variable is Gemini's, and args are quoted onto the command
  given:
    .hostmap/scripts/check.sh: "echo any\n"
    .hostmap/scripts/gemini/check.sh: "echo gemini\n"
    .hostmap/hooks/a.yaml: "{ on: stop, command: sh $CLAUDE_PROJECT_DIR/.hostmap/scripts/check.sh }"
    .hostmap/hooks/b.yaml: "{ on: session-end, command: say, args: [good bye] }"
  expect:
    files:
      .gemini/hooks/check.sh: echo gemini
      .gemini/settings.json: { has: [$GEMINI_PROJECT_DIR, /.gemini/hooks/check.sh, "say 'good bye'"], lacks: [CLAUDE] }

- name: inside quotes the project's variable has braces, since Gemini would add quotes of its own
  given:
    .hostmap/hooks/a.yaml: |
      on: stop
      command: sh "$CLAUDE_PROJECT_DIR"/a.sh "$CLAUDE_PROJECT_DIR/b" $CLAUDE_PROJECT_DIR/c
  expect:
    files:
      .gemini/settings.json:
        fields:
          hooks:
            AfterAgent:
              - hooks:
                  - type: command
                    command: sh "${GEMINI_PROJECT_DIR}"/a.sh "${GEMINI_PROJECT_DIR}/b" $GEMINI_PROJECT_DIR/c

- name: disabled hooks and hooks that are not commands are left out
  given:
    .hostmap/hooks/a.yaml: "{ on: stop, command: run, disabled: true }"
    .hostmap/hooks/b.yaml: "{ on: stop, type: prompt, prompt: Finished }"
  expect:
    files: { .gemini/settings.json: null }
    findings: [{ code: unsupported, level: warning, says: prompt }]
