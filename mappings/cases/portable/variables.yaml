- name: variables give each host's paths and phrases, and other braces are left alone
  given:
    hostmap.yaml: "{ targets: [claude, gemini], outputs: { gemini: { skills-dir: kit } } }"
    .hostmap/skills/lint/SKILL.md: "---\ndescription: D\n---\nLint.\n"
    .hostmap/agents/a.md: |
      ---
      description: "{{$SKILLS_DIR}}"
      ---
      {{$SKILLS_DIR}} {{$AGENTS_DIR}} {{$COMMANDS_DIR}} {{$MCP_FILE}}
      Ask {{$AGENT:a}} to run {{$SKILL:lint}}. {{ 1 + 1 }} {% raw %}
  expect:
    files:
      .claude/agents/a.md:
        fields: { name: a, description: "{{$SKILLS_DIR}}" }
        body: |
          .claude/skills .claude/agents .claude/commands .mcp.json
          Ask the a subagent to run /lint. {{ 1 + 1 }} {% raw %}
      .gemini/agents/a.md:
        body: |
          kit .gemini/agents .gemini/commands .gemini/settings.json
          Ask the a agent to run the lint skill. {{ 1 + 1 }} {% raw %}

- name: a path that the host lacks stays as it is, with a note
  given:
    hostmap.yaml: "targets: [gemini]"
    .hostmap/INSTRUCTIONS.md: "Read {{$RULES_DIR}}.\n"
  expect:
    files: { GEMINI.md: { has: ["{{$RULES_DIR}}"] } }
    findings: [{ code: body-syntax, level: note, says: RULES_DIR }]

- name: naming an agent that has no spec is an error
  given:
    hostmap.yaml: "targets: [gemini]"
    .hostmap/INSTRUCTIONS.md: "Ask {{$AGENT:ghost}}.\n"
  expect:
    exit: 1
    findings: [{ code: unknown-reference, level: error, says: ghost }]
