- name: filters choose hosts, exclusion wins, and no filter reaches the output
  given:
    hostmap.yaml: &hosts "targets: [claude, antigravity]"
    .hostmap/rules/one.md: "---\ntarget: claude\ntargets: [antigravity]\n---\nText.\n"
    .hostmap/rules/scalar.md: "---\ntargets: antigravity\n---\nText.\n"
    .hostmap/rules/empty.md: "---\ntargets: []\n---\nText.\n"
    .hostmap/rules/both.md: "---\ntargets: [claude, antigravity]\ntarget-exclude: antigravity\n---\nText.\n"
    .hostmap/rules/none.md: "---\ntargets-exclude: [claude, antigravity]\n---\nText.\n"
  expect:
    files:
      .claude/rules/one.md: Text.
      .agents/rules/one.md: null
      .claude/rules/scalar.md: null
      .agents/rules/scalar.md: { fields: { trigger: always_on } }
      .claude/rules/empty.md: Text.
      .agents/rules/empty.md: { body: Text. }
      .claude/rules/both.md: Text.
      .agents/rules/both.md: null
      .claude/rules/none.md: null
      .agents/rules/none.md: null

- name: a fence goes to the hosts that it names, and runs to the end if it is not closed
  given:
    hostmap.yaml: *hosts
    .hostmap/rules/a.md: |
      All.
      ::target claude
      Claude.
      ::targets gemini antigravity
      Google.
      ::end
      ::target
      Nobody.
      ::end
       ::target indented
      ::target antigravity
      Last.
  expect:
    files:
      .claude/rules/a.md: { body: "All.\nClaude.\n ::target indented" }
      .agents/rules/a.md: { body: "All.\nGoogle.\n ::target indented\nLast." }

- name: a host's own keys replace, delete, append and add, for that host alone
  given:
    hostmap.yaml: "targets: [claude, gemini]"
    .hostmap/agents/a.md: |
      ---
      description: D
      color: red
      tools: [Read]
      x-claude: { description: Other, color: null, brandNew: 1 }
      x-gemini: { tools+: [list_directory] }
      ---
      Work.
  expect:
    files:
      .claude/agents/a.md: { fields: { name: a, description: Other, tools: Read, brandNew: 1 } }
      .gemini/agents/a.md: { fields: { name: a, description: D, tools: [read_file, list_directory] } }

- name: a spec that mentions a host with no table still syncs
  given:
    hostmap.yaml: *hosts
    .hostmap/rules/a.md: "---\ntargets: [claude, zed]\nx-zed: { a: 1 }\n---\nText.\n"
  expect:
    files: { .claude/rules/a.md: Text. }

- name: "field case 35: an unknown host is an error, in the config or in a flag"
  given:
    hostmap.yaml: "targets: [claude, gemni]"
    .hostmap/rules/a.md: Text.
  expect: &unknown
    exit: 1
    files: { .claude: null }
    findings: [{ code: unknown-host, level: error, says: gemni }]
  then:
    - given: { hostmap.yaml: "targets: [claude]" }
      run: sync --check -t gemni
      expect: *unknown

- name: flags narrow the writes or add a host, and remove nothing of the others
  given:
    hostmap.yaml: *hosts
    .hostmap/rules/a.md: Text.
  run: sync --only claude
  expect:
    files: { .claude/rules/a.md: Text., .agents: null }
  then:
    - run: sync --except claude
      expect: { files: { .claude/rules/a.md: Text., .agents/rules/a.md: { body: Text. } } }
    - run: sync -t gemini
      expect: { files: { GEMINI.md: { has: [Text.] }, .claude/rules/a.md: Text. } }
