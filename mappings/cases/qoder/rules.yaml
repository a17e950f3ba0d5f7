- name: each way to load a rule has its frontmatter
  given:
    .hostmap/rules/tabs.md: Use tabs.
    .hostmap/rules/ts.md: "---\nglobs: ['**/*.ts']\n---\nBe strict."
    .hostmap/rules/sql.md: &model "---\ndescription: For queries\nalwaysApply: false\n---\nUse binds."
    .hostmap/rules/rare.md: &manual "---\nalwaysApply: false\n---\nRarely."
  expect:
    files: &native
      .qoder/rules/tabs.md: Use tabs.
      .qoder/rules/ts.md: "---\npaths: ['**/*.ts']\n---\nBe strict."
      .qoder/rules/sql.md: "---\ntrigger: model_decision\ndescription: For queries\n---\nUse binds."
      .qoder/rules/rare.md: "---\ntrigger: manual\n---\nRarely."

- name: import reads them back
  given: *native
  run: import qoder
  expect:
    files:
      .hostmap/rules/tabs.md: Use tabs.
      .hostmap/rules/ts.md: { fields: { globs: ["**/*.ts"] } }
      .hostmap/rules/sql.md: *model
      .hostmap/rules/rare.md: *manual

- name: import reads the other spellings
  given:
    .qoder/rules/ts.md: "---\ntrigger: glob\nglob: '**/*.ts'\n---\nBe strict."
    .qoder/rules/rare.md: "---\nalwaysApply: false\n---\nRarely."
    .qoder/rules/tabs.md: "---\ntrigger: always_on\nalwaysApply: false\n---\nUse tabs."
  run: import qoder
  expect: { exit: 0 }
  then:
    - given: { hostmap.yaml: "targets: [qoder, cursor]" }
      expect:
        files:
          .cursor/rules/ts.mdc: { has: ["globs: **/*.ts"] }
          .cursor/rules/rare.mdc: { fields: { alwaysApply: false } }
          .cursor/rules/tabs.mdc: { fields: { alwaysApply: true } }
