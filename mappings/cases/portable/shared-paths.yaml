- name: "field case 30: hosts that share a folder each keep their own skill, in either order"
  given:
    hostmap.yaml: &skills "{ targets: [gemini, antigravity], outputs: { gemini: { skills-dir: .agents/skills } } }"
    .hostmap/skills/g/SKILL.md: "---\ndescription: D\ntarget: gemini\n---\nG.\n"
    .hostmap/skills/a/SKILL.md: "---\ndescription: D\ntarget: antigravity\n---\nA.\n"
  expect: &both
    files: { .agents/skills/g/SKILL.md: { body: G. }, .agents/skills/a/SKILL.md: { body: A. } }
  then:
    - given: { hostmap.yaml: { replace: ["gemini, antigravity", "antigravity, gemini"] } }
      expect: *both

- name: a field that the readers disagree on is dropped, and a fence for any of them stays
  given:
    hostmap.yaml: *skills
    .hostmap/skills/s/SKILL.md: |
      ---
      description: D
      x-gemini: { level: 1 }
      x-antigravity: { level: 2 }
      ---
      All.
      ::target gemini
      Gemini.
      ::target claude
      Claude.
  expect:
    files:
      .agents/skills/s/SKILL.md: { fields: { name: s, description: D }, body: "All.\nGemini." }
    findings: [{ code: lossy-field, says: level }]

- name: "field case 36: a partial check plans a shared file as a full sync does"
  given:
    hostmap.yaml: "{ targets: [claude, gemini], outputs: { claude: { file: AGENTS.md }, gemini: { file: AGENTS.md } } }"
    .hostmap/INSTRUCTIONS.md: "All.\n::target claude\nClaude.\n::target gemini\nGemini.\n"
    .hostmap/rules/r.md: Rule.
  expect:
    files: { AGENTS.md: { has: ["All.\nClaude.\nGemini.\n", Rule.] } }
  then:
    - run: sync --check --only claude
      expect: { exit: 0 }
