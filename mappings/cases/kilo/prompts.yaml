- name: an agent, a command, a skill and a hook go to Kilo's folders
  given:
    .hostmap/agents/a.md: &agent "---\ndescription: Reads\nmaxTurns: 5\n---\nRead."
    .hostmap/commands/fix.md: &command "---\ndescription: Fixes\n---\nFix $0."
    .hostmap/skills/Odd_Name/SKILL.md: "---\ndescription: Ships\n---\nShip it."
    .hostmap/hooks/guard.yaml: "{ on: before-tool, match: shell, command: ./guard }"
  expect:
    files:
      .kilo/agents/a.md: &native-agent "---\ndescription: Reads\nmode: subagent\nsteps: 5\n---\nRead."
      .kilo/commands/fix.md: &native-command "---\ndescription: Fixes\n---\nFix $1."
      .agents/skills/Odd_Name/SKILL.md: { fields: { name: Odd_Name, description: Ships } }
      .kilo/plugin/guard.js: { has: [tool.execute.before, ./guard] }

- name: import reads them back, and the rule files too
  given: { .kilo/agents/a.md: *native-agent, .kilo/commands/fix.md: *native-command, .kilocode/rules/tabs.md: Use tabs. }
  run: import kilo
  expect: { files: { .hostmap/agents/a.md: *agent, .hostmap/commands/fix.md: *command, .hostmap/rules/tabs.md: { body: Use tabs. } } }
