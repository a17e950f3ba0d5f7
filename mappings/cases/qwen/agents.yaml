- name: tools take Qwen's names, and readonly denies those that write
  given:
    .hostmap/agents/aa.md: "---\ndescription: D\ntools: [Read, Grep, mcp__wiki__search]\nmaxTurns: 5\ncolor: red\n---\nRead the files.\n"
    .hostmap/agents/bb.md: "---\ndescription: D\nreadonly: true\n---\nRead the files.\n"
  expect:
    files:
      .qwen/agents/aa.md:
        fields: { name: aa, description: D, tools: [read_file, grep_search, mcp__wiki__search], maxTurns: 5, color: red }
        body: Read the files.
      .qwen/agents/bb.md: { fields: { name: bb, description: D, disallowedTools: [write_file, edit, notebook_edit] } }

- name: an empty list would mean every tool, so the agent is left out
  given:
    .hostmap/agents/aa.md: "---\ndescription: D\ntools: []\n---\nRead the files.\n"
    .hostmap/agents/bb.md: "---\ndescription: D\ntools: [CronList]\n---\nRead the files.\n"
  expect:
    files: { .qwen/agents/aa.md: null, .qwen/agents/bb.md: null }
    findings: [{ code: unsupported, level: warning, field: tools }]

- name: a reserved name is a warning
  given: { .hostmap/agents/default.md: "---\ndescription: D\n---\nRead the files.\n" }
  expect: { findings: [{ code: caveat, level: warning, field: name }] }

- name: import gives portable tools, and an empty list means all of them
  given:
    .qwen/agents/aa.md: "---\nname: aa\ndescription: D\ntools: [read_file, run_shell_command]\napprovalMode: plan\n---\nRead the files.\n"
    .qwen/agents/bb.md: "---\nname: bb\ndescription: D\ntools: []\n---\nRead the files.\n"
  run: import qwen
  expect:
    files:
      .hostmap/agents/aa.md: { has: [Read, Bash, approvalMode], lacks: [read_file] }
      .hostmap/agents/bb.md: { lacks: ["\ntools"] }
