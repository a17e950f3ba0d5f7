- name: a prompt counts its arguments from 1, and a skill can be kept from the model
  given:
    .hostmap/commands/fix.md: &command "---\ndescription: Fixes\nargument-hint: <file>\n---\nFix $0 of $ARGUMENTS."
    .hostmap/skills/ship/SKILL.md: "---\ndescription: Ships\ndisable-model-invocation: true\n---\nShip it."
  expect:
    files: &native
      .pi/prompts/fix.md: "---\ndescription: Fixes\nargument-hint: <file>\n---\nFix $1 of $ARGUMENTS."
      .pi/skills/ship/SKILL.md: "---\nname: ship\ndescription: Ships\ndisable-model-invocation: true\n---\nShip it."

- name: import reads them back
  given: *native
  run: import pi
  expect: { files: { .hostmap/commands/fix.md: *command, .hostmap/skills/ship/SKILL.md: { has: ["disable-model-invocation: true"] } } }

- name: an override file hides the instructions
  given: { .hostmap/INSTRUCTIONS.md: Build with make., AGENTS.override.md: Mine. }
  expect: { findings: [{ code: caveat, level: warning, says: AGENTS.override.md }] }

- name: a shell's `$@` is not taken for the arguments
  given: { .hostmap/commands/fix.md: 'Wrap it as exec run "$@" now.' }
  expect: { files: { .pi/prompts/fix.md: 'Wrap it as exec run "${@}" now.' }, findings: [{ code: made-inert }] }
