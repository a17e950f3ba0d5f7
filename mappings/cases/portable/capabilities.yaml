- name: capabilities become each host's tools, and mix with Claude's names
  given:
    hostmap.yaml: &hosts "targets: [claude, gemini]"
    .hostmap/agents/a.md: "---\ndescription: D\ncan: [read, edit, write, shell, web, Grep, 'mcp:wiki', 'mcp:db/get']\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md:
        fields: { name: a, description: D, tools: "Read, Edit, Write, Bash, WebFetch, WebSearch, Grep, mcp__wiki, mcp__db__get" }
      .gemini/agents/a.md:
        fields:
          name: a
          description: D
          tools: [read_file, replace, write_file, run_shell_command, web_fetch, google_web_search, grep_search, mcp_wiki_*, mcp_db_get]

- name: an agent that loses a capability's argument is told that access widens
  given:
    hostmap.yaml: *hosts
    .hostmap/agents/a.md: "---\ndescription: D\ncan: [shell(git *)]\n---\nWork.\n"
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: D, tools: Bash } }
      .gemini/agents/a.md: { fields: { name: a, description: D, tools: [run_shell_command] } }
    findings: [{ code: access-widens, says: Bash }]

- name: an unknown capability, or both can and tools, is an error
  given:
    hostmap.yaml: *hosts
    .hostmap/agents/a.md: "---\ndescription: D\ncan: [fly]\n---\nWork.\n"
  expect:
    exit: 1
    findings: [{ code: invalid-spec, line: 3, says: fly }]
  then:
    - given: { .hostmap/agents/a.md: "---\ndescription: D\ncan: [read]\ntools: [Read]\n---\nWork.\n" }
      expect: { exit: 1, findings: [{ code: invalid-spec, says: can }] }
