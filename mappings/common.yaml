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
        finding: &on-demand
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

  # The readers of a shared `AGENTS.md` must agree on which rules it holds, so they take these two.
  # With Codex among them, a rule for whole folders goes to those folders.
  agents-md-rule:
    like: inlined-rule
    when: >-
      not scope and not outputs['rules-file']
      and not (directories and not loose_globs and 'codex' in hosts and outputs['nested-glob-rules'])
  agents-md-nested-rule:
    like: scoped-rule
    when: >-
      not outputs['rules-file']
      and (scope or (directories and not loose_globs and 'codex' in hosts and outputs['nested-glob-rules']))

  # Rules as files with a list of `paths`.
  path-rule:
    kind: rule
    when: not outputs['rules-file']
    file: <rules-dir>/<scope>/<name>.md
    slots:
      scope: { else: { set: . } }
    # Subfolders of the rules folder do not scope.
    import: { from: [<rules-dir>/**/<name>.md] }
    cases:
      paths:  { when: patterns, fields: { paths: { from: patterns } }, uses: [alwaysApply] }
      always: { when: always, uses: [alwaysApply], drops: { globs: none } }
      on-demand:
        uses: [alwaysApply]
        finding: *on-demand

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

  # Hooks as groups of handlers under each event.
  grouped-hook:
    kind: hook
    entry: { in: <hooks-file>, at: "hooks.<event>[]", items: hooks, identity: [matcher, command] }
    slots:
      event: { via: [event: keep], else: { from: "on", via: [words: events] } }
    fields:
      matcher: { via: [matcher], else: { from: match, via: [words: matchers] } }
    uses: [decision]
    extras: { at: hooks }

  # Hooks as one flat entry for each command.
  flat-hook:
    like: grouped-hook
    each: handlers
    entry: { items: null }
    extras: { at: null }
    import: { ignores: [version] }
  hooks-version:
    kind: hook
    when: not disabled
    extra: true
    if-absent: true
    entry: { in: <hooks-file>, at: version }
    value: { set: 1 }

  # Settings. Where two routes set one key, the later route wins.
  overlay:
    entry: { in: <settings-file>, lists: [permissions.<effect>, hooks.<event>] }
    value: { from: overlay }
  permission-lists:
    kind: settings
    permissions: permissions
    entry: { in: <settings-file>, at: "permissions.<effect>[]" }
    value: { from: rule }
  model:
    kind: settings
    entry: { in: <settings-file>, at: model }
    value: { from: model, via: [model] }
  effort:
    kind: settings
    entry: { in: <settings-file>, at: effortLevel }
    value: { from: effort }
  # Takes the `x-<host>` keys.
  native-settings:
    kind: settings
    entry: { in: <settings-file>, lists: [permissions.<effect>, hooks.<event>] }

  # Protected paths for a host with no path rules. Tables add the hook that runs the script.
  protect-script:
    kind: settings
    when: protected
    extra: true
    file: <hooks-dir>/hostmap-protect-<name>.sh
    template: protect.sh
    checks:
      ask:
        when: protected.decision != 'deny'
        level: note
        code: caveat
        field: protected
        says: <host> guards protected paths with a hook, which cannot ask
        effect: an edit of one is blocked

  # Ignore patterns for a host with no ignore file. Tables give the `entry`.
  read-denials:
    kind: ignore
    permissions: permissions
    entry: { in: <settings-file>, at: "permissions.<effect>[]" }
    value: { from: rule }
    checks:
      negations:
        when: negations
        level: warning
        code: lossy-field
        field: body
        says: <host> takes ignore patterns as read denials, which have no exceptions
        effect: "`<negations>` is not written, so those files stay unreadable"
        help: narrow the other patterns instead
