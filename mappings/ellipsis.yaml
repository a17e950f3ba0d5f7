# A hosted reviewer of pull requests. Its reviewer and its sandbox are named under `x-ellipsis` in a settings spec.
format: 1
host: ellipsis
title: Ellipsis
checked: { against: second-hand }
detect: [.ellipsis]

outputs:
  dir:         { project: .ellipsis }
  review-file: { project: <dir>/code-review.yaml }

references: { plain: "${<name>}", in: [env, headers] }

routes:
  review:
    kind: review
    entry: { in: <review-file>, at: "reviewers[]", identity: [name] }
    template: scoped-review.md
    uses: [scope, x.claude_code, x.codex, x.gemini]
    body: { key: <engine>.prompt }
    import: { named-by-field: true }
    fields:
      name:        { from: settings.reviewer.name, else: name }
      claude_code: { from: settings.reviewer.claude_code }
      codex:       { from: settings.reviewer.codex }
      gemini:      { from: settings.reviewer.gemini }
      environment: { from: settings.reviewer.environment, else: { from: settings.environment.name, when: settings.reviewer.environment is not defined } }
      paths:       { from: settings.reviewer.paths }
      skills:      { from: settings.reviewer.skills }
      permissions: { from: settings.reviewer.permissions }
      budget:      { from: settings.reviewer.budget }
      comments:    { from: settings.reviewer.comments }
    cases:
      no-engine:
        when: not (x.claude_code or x.codex or x.gemini or settings.reviewer.claude_code or settings.reviewer.codex or settings.reviewer.gemini)
        skip: true
        finding:
          level: warning
          code: unsupported
          says: ellipsis needs an engine and a model for a review
          effect: the review is left out
          help: "add `x-ellipsis: { reviewer: { name: ..., claude_code: { model: ... } } }` to a settings spec"
    notice: Ellipsis reads its files from the default branch, so commit them
  review-options:
    kind: review
    extra: true
    entry: { in: <review-file> }
    fields:
      ellipsis:      { from: settings.ellipsis }
      pull_requests: { from: settings.pull_requests }
      output:        { from: settings.output }
      budget:        { from: settings.budget }
  review-head:
    kind: review
    extra: true
    if-absent: true
    entry: { in: <review-file> }
    fields: { ellipsis.kind: { set: code_review }, ellipsis.name: { when: not settings.ellipsis.name, set: code-review } }

  settings:
    kind: settings
    entry: { in: <review-file> }
    uses: [x.ellipsis, x.pull_requests, x.reviewer, x.output, x.budget, x.environment]
    extras: { only: [] }

  # Without its settings, no part of an environment file can be written back, so none is imported.
  sandbox:
    kind: settings
    when: x.environment
    extra: true
    entry: { in: &file <dir>/environments/<environment>.yaml, lists: [mcp_servers] }
    slots: &environment { environment: { from: settings.environment.name } }
    cases: &selected
      no-sandbox: &no-sandbox
        when: not settings.environment.name or (settings.environment.repository.name or '') is not matching('^[A-Za-z0-9_.-]+$')
        skip: true
        finding:
          level: warning
          code: unsupported
          says: ellipsis needs an environment with a name and a repository
          effect: the spec is left out
          help: "add `x-ellipsis: { environment: { name: ..., repository: { name: ... } } }` to a settings spec"
    fields:
      ellipsis.kind:        { set: environment }
      ellipsis.name:        { from: settings.environment.name }
      ellipsis.description: { from: settings.environment.description }
      ellipsis.metadata:    { from: settings.environment.metadata }
      repositories:
        each: settings.environment.repository
        fields: { name: {}, owner: { from: settings.environment.repository.owner }, ref: { from: settings.environment.repository.ref } }
      variables:   { from: settings.environment.variables }
      hooks:       { from: settings.environment.hooks }
      compute:     { from: settings.environment.compute }
      mcp_servers: { from: settings.environment.mcp_servers }
  # A script starts in the folder above the checkout.
  scripts:
    kind: environment
    when: install or setup
    entry: { in: *file }
    slots: *environment
    cases: *selected
    import: { from: [] }
    extras: { only: [] }
    fields:
      hooks.build_base.run: { from: install, via: [&inside { wrap: "cd /sandbox/<settings.environment.repository.name>\n<line>" }] }
      hooks.after_checkout: { from: setup, via: [join: "\n", *inside] }
  mcp:
    like: common.mcp
    entry: { in: *file, at: "mcp_servers[]", identity: [name] }
    slots: *environment
    import: { from: [] }
    fields: { name: { via: [slug] } }
    cases:
      no-sandbox: { <<: *no-sandbox, before: stdio }
      remote: { when: type == 'http' }
    checks:
      reserved: { when: "name in ['slack', 'linear']", level: warning, code: caveat, field: name, says: ellipsis takes `<name>` for its own integration, help: rename the server }
      path:
        when: "([command] + (args or [])) | select('string') | select('matching', '^([.]{1,2}/|~|/Users/|/home/)') | list"
        level: warning
        code: caveat
        field: command
        says: ellipsis starts a server in its sandbox, and not in the project
        help: give the path from `/sandbox/` under `x-ellipsis`
