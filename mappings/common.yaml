# Routes that several hosts share. A table takes one with `like: common.<route>` and adds its own keys.
format: 1
host: common
abstract: true

routes:
  instructions:
    kind: instructions
    section: { in: <file>, holds: file }
    cases:
      replaced:
        when: outputs['rules-file'] == outputs.file
        skip: true
        finding:
          level: warning
          code: left-out
          says: <host> gets no instructions, since `rules-file` is its entry point
          help: remove `outputs.<host>.rules-file`

  model-tiers:
    when: tiers
    section: { in: <file>, holds: file }
    template: model-tiers.md

  # Rules as sections of one file that is always loaded.
  inlined-rule:
    kind: rule
    section: { in: <file>, holds: file, title: "## Rules", headings: 4 }
    template: inlined-rule.md
    import:
      section: '(?s)^### (?<name>[^\n]*)\n+(?:Applies to: (?<globs>[^\n]*)\n+)?(?:Summary: (?<description>[^\n]*)\n+)?(?<body>.*)$'
    uses: [description, globs, alwaysApply]
    cases:
      always: { when: always }
      globs:
        when: globs
        finding:
          level: note
          code: activation
          field: globs
          says: <host> has no rules by glob
          effect: the rule is always loaded, and its text names the files that it applies to
      on-demand:
        finding:
          level: warning
          code: activation
          field: alwaysApply
          says: <host> has no rules on demand
          effect: the rule is always loaded
          help: "make it a skill, or add `targets-exclude: [<host>]`"

  # `outputs.<host>.rules-file`, which puts all rules in one document.
  merged-rule:
    like: inlined-rule
    when: outputs['rules-file']
    section: { in: <rules-file> }
    checks:
      scope:
        when: scope
        level: error
        code: invalid-config
        field: scope
        says: a scoped rule cannot go into <host>'s `rules-file`
        help: remove `outputs.<host>.rules-file`

  # A scoped rule as a section of the entry file in each of its folders. Tables give `section.in`.
  scoped-rule:
    kind: rule
    when: scope and not outputs['rules-file']
    each: directories
    section: { in: <directory>/AGENTS.md }
    template: scoped-rule.md
    import:
      section: '(?s)^(?:Summary: (?<description>[^\n]*)\n+)?(?<body>.*)$'
    uses: [description, globs, alwaysApply]
    checks:
      loose:
        when: loose_globs
        level: warning
        code: activation
        field: globs
        says: <host> takes a scoped rule only for whole folders
        effect: the rule does not load for `<loose_globs>`
        help: write those globs as `folder/**`, or move them to a rule without a scope

  skill:
    kind: skill
    folder: <skills-dir>/<name>/SKILL.md
    fields:
      name: {}
      description: { else: name }

  ignore:
    kind: ignore
    section: { in: <ignore-file> }

  # Turns a decision on standard output into exit code 2.
  decision-script:
    kind: hook
    when: decision and not disabled
    extra: true
    file: <hooks-dir>/hostmap-decision.sh
    template: decision.sh

  # agnostic-ai's scripts expect to be told which host runs them.
  target-variable:
    kind: hook
    when: legacy and not disabled
    extra: true
    entry: { in: <hooks-file>, at: env.AGNOSTIC_AI_TARGET }
    value: { set: <host> }
