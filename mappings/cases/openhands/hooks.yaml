- name: a hook gets OpenHands' tool and variable
  given: { .hostmap/hooks/guard.yaml: "{ on: before-tool, match: shell, command: $CLAUDE_PROJECT_DIR/guard, timeout: 5 }" }
  expect:
    files:
      .openhands/hooks.json: |
        { "hooks": { "PreToolUse": [
          { "matcher": "terminal", "hooks": [{ "type": "command", "command": "$OPENHANDS_PROJECT_DIR/guard", "timeout": 5 }] } ] } }

- name: import reads the form without a wrapper, and sync replaces it
  given:
    .openhands/hooks.json: '{ "pre_tool_use": [{ "matcher": "terminal", "hooks": [{ "type": "command", "command": "./guard" }] }] }'
  run: import openhands
  expect: { exit: 0 }
  then:
    - expect:
        files:
          .openhands/hooks.json: |
            { "hooks": { "PreToolUse": [{ "matcher": "terminal", "hooks": [{ "type": "command", "command": "./guard" }] }] } }
