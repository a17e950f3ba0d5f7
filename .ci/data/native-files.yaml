# Where each host looks for its items, and which spellings mean the same to it. This is written from
# the hosts' documentation and must not be derived from mappings/, which it is there to judge.
#
# A host is a list of sources. The first source that matches a file reads it, unless it has `at`.
#   path       a regular expression for the whole path; its groups fill <name> and <dir> below
#   kind       the kind of item
#   at         for a structured file, the key that holds the items. The other keys are settings
#   name-key   the field that overrides <name>
#   needs      without these fields the host does not load the file
#   body-key   the field that holds the body
#   includes   a pattern for a file include in the body; its group is the path, from the file's folder
#   set        fields that follow from the place of the file
#   aliases    other spellings of keys
#   lists      fields where a comma string equals a list, in any order
#   globs      the same, and braces are expanded
#   texts      prose fields, where `[a, b]` is text and not a list
#   defaults   values that equal absence
#   moot       fields that have no effect while each field in `when` has one of those values
claude:
  - &claude-entry { path: '(\.claude/)?CLAUDE\.md', kind: rule, includes: &at '(?<!\S)@([\w./-]*\.\w+)' }
  - { <<: *claude-entry, path: '(?P<dir>.+)/CLAUDE\.md', set: { paths: [<dir>/**] } }
  - { path: '\.claude/rules/.+\.md', kind: rule, includes: *at, globs: [paths] }
  - path: '\.claude/agents/(.+/)?(?P<name>.+)\.md'
    kind: agent
    name-key: name
    needs: [name, description]
    lists: [tools, disallowedTools, skills]
    # The real host gives every tool to an agent with an empty list.
    defaults: { model: inherit, permissionMode: default, background: false, tools: [] }
  - &claude-skill
    path: '\.claude/skills/(?P<name>[^/]+)/SKILL\.md'
    kind: skill
    lists: [allowed-tools, disallowed-tools]
    texts: [argument-hint]
    globs: [paths]
    defaults: { name: <name>, model: inherit, disable-model-invocation: false, user-invocable: true }
  - { <<: *claude-skill, path: '\.claude/commands/(?P<name>.+)\.md', kind: command, moot: { keys: [name, paths] } }
  - &claude-hooks
    path: '\.claude/settings\.json'
    kind: hook
    at: hooks
    defaults: { matcher: "*", type: command, async: false }
  - &claude-mcp { path: '\.mcp\.json', kind: mcp, at: mcpServers, defaults: { type: stdio, args: [], env: {} } }

gemini:
  - { path: 'GEMINI\.md', kind: rule, includes: *at }
  - { path: '(?P<dir>.+)/GEMINI\.md', kind: rule, includes: *at, set: { folder: <dir> } }
  - path: '\.gemini/agents/(?P<name>[^/_][^/]*)\.md'
    kind: agent
    name-key: name
    needs: [name, description]
    lists: [tools]
    defaults: { kind: local, model: inherit }
  - { path: '\.(gemini|agents)/skills/(?P<name>[^/]+)/SKILL\.md', kind: skill, name-key: name }
  - { path: '\.gemini/commands/(?P<name>.+)\.toml', kind: command, body-key: prompt }
  - { path: '\.gemini/settings\.json', kind: hook, at: hooks, defaults: { matcher: "*", timeout: 60000, sequential: false } }
  - { <<: *claude-mcp, path: '\.gemini/settings\.json' }
  - { path: '\.geminiignore', kind: ignore }

antigravity:
  - &antigravity-entry
    path: '((?P<dir>.+)/)?\.agents?/(AGENTS|GEMINI)\.md'
    kind: rule
    includes: '@\[[^\]]*\]\(([^)]+)\)'
    set: { trigger: always_on, folder: <dir> }
  - <<: *antigravity-entry
    path: '((?P<dir>.+)/)?\.agents?/rules/(.+/)?(?P<name>.+)\.md'
    set: { mention: <name>, folder: <dir> }
    aliases: { glob: globs }
    globs: [globs]
    moot: { when: { trigger: [always_on, null] }, keys: [mention, globs] }
  - path: '\.agents?/agents/(?P<name>[^/]+?)(/agent)?\.md'
    kind: agent
    name-key: name
    lists: [tools, skills]
    defaults: { model: inherit }
  - { path: '\.agents?/skills/(?P<name>[^/]+)/SKILL\.md', kind: skill, name-key: name, lists: [allowed-tools] }
  - { path: '\.agents?/workflows/(?P<name>[^/]+)\.md', kind: command }
  - { path: '\.agents/hooks\.json', kind: hook, at: "*", defaults: { matcher: "*", type: command, enabled: true } }
  - { <<: *claude-mcp, path: '\.agents/mcp_config\.json', defaults: { args: [], env: {}, disabled: false } }

codex:
  - &agents-md { path: 'AGENTS\.md', kind: rule }
  - &nested-agents-md { path: '(?P<dir>[^.].*)/AGENTS\.md', kind: rule, set: { folder: <dir> } }
  - { path: '\.codex/agents/(?P<name>[^/]+)\.toml', kind: agent, name-key: name, body-key: developer_instructions }
  - { path: '\.(agents|codex)/skills/(?P<name>[^/]+)/SKILL\.md', kind: skill, name-key: name }
  - &codex-hooks { <<: *claude-hooks, path: '\.codex/hooks\.json', defaults: { matcher: "*", timeout: 600, async: false } }
  - { <<: *codex-hooks, path: '\.codex/config\.toml' }
  - { path: '\.codex/config\.toml', kind: mcp, at: mcp_servers, defaults: { args: [], env: {}, enabled: true } }

cursor:
  - { path: 'AGENTS\.md|\.cursorrules', kind: rule, set: { alwaysApply: true } }
  - { <<: *nested-agents-md, set: { globs: [<dir>/**] } }
  - path: '\.cursor/rules/(.+/)?(?P<name>.+)\.mdc'
    kind: rule
    set: { mention: <name> }
    globs: [globs]
    defaults: { alwaysApply: false }
    moot: { when: { alwaysApply: [true] }, keys: [mention, globs, description] }
  - path: '\.cursor/agents/(?P<name>[^/]+)\.md'
    kind: agent
    name-key: name
    defaults: { model: inherit, readonly: false, is_background: false }
  - &cursor-skill
    path: '\.(cursor|agents)/skills/(?P<name>[^/]+)/SKILL\.md'
    kind: skill
    name-key: name
    aliases: { globs: paths }
    globs: [paths]
    defaults: { disable-model-invocation: false, user-invocable: true }
  - { path: '\.cursor/commands/(?P<name>[^/]+)\.md', kind: command }
  - { path: '\.cursor/hooks\.json', kind: hook, at: hooks, defaults: { type: command, failClosed: false, loop_limit: 5 } }
  - { <<: *claude-mcp, path: '\.cursor/mcp\.json' }
  - { path: '\.cursorignore', kind: ignore }

copilot:
  - { path: '\.github/copilot-instructions\.md|AGENTS\.md', kind: rule, includes: *at, set: { applyTo: ["**"] } }
  - { <<: *nested-agents-md, includes: *at, set: { applyTo: [<dir>/**] } }
  - { path: '\.github/instructions/.+\.instructions\.md', kind: rule, globs: [applyTo] }
  - path: '\.github/agents/(?P<name>[^/]+?)(\.agent)?\.md'
    kind: agent
    lists: [tools]
    texts: [argument-hint]
    defaults: { name: <name>, user-invocable: true, disable-model-invocation: false }
  - { <<: *cursor-skill, path: '\.(github|agents)/skills/(?P<name>[^/]+)/SKILL\.md', aliases: {}, lists: [allowed-tools] }
  - { path: '\.github/prompts/(?P<name>[^/]+)\.prompt\.md', kind: command, name-key: name, lists: [tools], texts: [argument-hint] }
  - path: '\.github/hooks/[^/]+\.json'
    kind: hook
    at: hooks
    aliases: { timeout: timeoutSec }
    defaults: { type: command, timeoutSec: 30 }
  # The command line and the editor each read only their own file.
  - { <<: *claude-mcp, path: '\.github/mcp\.json|\.mcp\.json', defaults: { type: stdio, args: [], env: {}, tools: ["*"] } }
  - { <<: *claude-mcp, path: '\.vscode/mcp\.json', kind: editor-mcp, at: servers }

opencode:
  - *agents-md
  - *nested-agents-md
  - &opencode-agent
    path: '\.opencode/agents?/(?P<name>.+)\.md'
    kind: agent
    name-key: name
    aliases: { maxSteps: steps }
    defaults: { mode: all, disable: false, hidden: false }
  - { path: '\.opencode/skills?/(?P<name>[^/]+)/SKILL\.md', kind: skill, name-key: name }
  - { path: '\.opencode/commands?/(?P<name>.+)\.md', kind: command }
  - <<: *opencode-agent
    path: &opencode-config '(\.opencode/)?opencode\.jsonc?'
    at: agent
    body-key: prompt
    includes: &opencode-file '\{file:([^}]+)\}'
  - { path: *opencode-config, kind: command, at: command, body-key: template, includes: *opencode-file }
  - { path: *opencode-config, kind: mcp, at: mcp, defaults: { enabled: true, environment: {} } }
