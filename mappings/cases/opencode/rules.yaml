- name: rules go into AGENTS.md, and scoped ones into their folder's
  given:
    .hostmap/INSTRUCTIONS.md: Intro.
    .hostmap/rules/all.md: Everywhere.
    .hostmap/rules/web.md: "---\nscope: web\n---\nPages.\n"
  expect:
    files: { AGENTS.md: { has: [Intro., Everywhere.], lacks: [Pages.] }, web/AGENTS.md: { has: [Pages.] }, .opencode/AGENTS.md: null }

- name: import reads AGENTS.md, and leaves the list of further instructions alone
  given: { AGENTS.md: "Intro.\n", opencode.json: &list '{ "instructions": ["docs/*.md"] }' }
  run: import opencode
  expect: { files: { .hostmap/INSTRUCTIONS.md: Intro. } }
  then:
    - expect: { files: { opencode.json: *list } }
