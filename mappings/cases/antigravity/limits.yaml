# Each `replace` multiplies a filler of 40 bytes, so that no case has to spell out a long rule.
- name: a rule over 24,000 bytes, frontmatter and header included, is written whole with a warning
  given:
    .hostmap/rules/a.md: &filler "~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~"
  expect: { exit: 0 }
  then:
    - given: { .hostmap/rules/a.md: &times-26 { replace: ["~", "~~~~~~~~~~~~~~~~~~~~~~~~~~"] } }
      expect: { exit: 0 }
    # 23,920 bytes of text: the limit is passed only by what sync adds.
    - given: { .hostmap/rules/a.md: { replace: ["~", "~~~~~~~~~~~~~~~~~~~~~~~"] } }
      expect:
        findings: &too-long [{ code: over-limit, level: warning, says: split }]
    - given: { .hostmap/rules/a.md: { append: " The end." } }
      expect:
        files: { .agents/rules/a.md: { has: [The end.] } }
        findings: *too-long

- name: always-on rules share 20,000 tokens, and conditional rules do not count
  given:
    .hostmap/rules/a.md: *filler
    .hostmap/rules/b.md: *filler
    .hostmap/rules/c.md: *filler
    .hostmap/rules/d.md: "---\nalwaysApply: true\n---\n~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~"
  expect: { exit: 0 }
  then:
    - given: { .hostmap/rules/a.md: *times-26, .hostmap/rules/b.md: *times-26, .hostmap/rules/c.md: *times-26, .hostmap/rules/d.md: *times-26 }
      expect: { exit: 0 }
    # 22,880 bytes each, at about four bytes a token.
    - given:
        .hostmap/rules/a.md: &times-22 { replace: ["~", "~~~~~~~~~~~~~~~~~~~~~~"] }
        .hostmap/rules/b.md: *times-22
        .hostmap/rules/c.md: *times-22
        .hostmap/rules/d.md: *times-22
      expect:
        findings: [{ code: over-limit, level: warning, says: tokens }]
    - given: { .hostmap/rules/d.md: { replace: ["true", "false"] } }
      expect: { exit: 0 }
