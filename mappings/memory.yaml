# How hosts load the indexes of the `memory` built-in. A table takes a route with `like: memory.<route>`.
format: 1
host: memory
abstract: true

routes:
  # For a host that expands `@path` in its entry point, and passes over a missing file.
  imports:
    when: stores
    section: { in: <file>, holds: file }
    template: memory/imports.md

  # For a host that adds what a start-up hook prints to its context. Tables give the hook's `value`.
  script:
    when: stores
    file: <hooks-dir>/hostmap-memory.sh
    template: memory/load.sh
  hook:
    when: stores
    entry: { in: <hooks-file>, at: "hooks.SessionStart[]", items: hooks, identity: [matcher, command] }
