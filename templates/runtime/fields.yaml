{#
  The claims on the remaining fields, each with a spec of its own. They join the runs of the files before this one.
#}
{# The claims on the fields of a skill, or of a command that the model can start as one. #}
{% macro prompt_claims(kind, spare_tool) %}
    {{ kind }}-when-to-use:
      says: a {{ kind }} is offered with its description and its `when_to_use`
      field: when_to_use
{{ prompt_spec(kind, "timely-" ~ kind, {"when_to_use": "MARK_WHEN[" ~ kind ~ "]"}) }}
      expect: [{ in: first, text: "MARK_ABOUT[timely-{{ kind }}]" }, { in: first, text: "MARK_WHEN[{{ kind }}]" }]
    {{ kind }}-named-arguments:
      says: a {{ kind }}'s named `arguments` are expanded
      field: arguments
{{ prompt_spec(kind, "named-" ~ kind, {"arguments": ["colour"]}, "<$colour>") }}
      calls: [{ call: skill, name: named-{{ kind }}, line: red }]
      expect: [{ in: requests, text: "MARK_BODY[named-{{ kind }}] <red>" }]
    {{ kind }}-fork:
      says: "a {{ kind }} with `context: fork` runs apart from the session, as its `agent`"
      field: agent
{{ prompt_spec(kind, "forked-" ~ kind, {"context": "fork", "agent": "runner", "background": false},
               files={".hostmap/agents/runner.md": "---\ndescription: Runs a skill\n---\nMARK_RUNNER\n"}) }}
      calls: [{ call: skill, name: forked-{{ kind }} }]
      expect:
        - { in: requests, holding: "MARK_BODY[forked-{{ kind }}]", text: MARK_RUNNER }
        - { in: requests, holding: "MARK_BODY[forked-{{ kind }}]", text: {{ prompt }}, times: 0 }
    {{ kind }}-effort:
      says: a {{ kind }} runs with its `effort`
      field: effort
{{ prompt_spec(kind, "keen-" ~ kind, {"context": "fork", "background": false, "effort": "max"}) }}
      calls: [{ call: skill, name: keen-{{ kind }} }]
      expect: [{ in: options, holding: "MARK_BODY[keen-{{ kind }}]", text: effort=max }]
{% if models.agent %}
    {{ kind }}-model:
      says: a {{ kind }} runs on its `model`
      field: context
{{ prompt_spec(kind, "small-" ~ kind, {"context": "fork", "background": false, "model": {host: models.agent}}) }}
      calls: [{ call: skill, name: small-{{ kind }} }]
      expect: [{ in: model, holding: "MARK_BODY[small-{{ kind }}]", text: {{ (models["agent-sent"] or models.agent) | json }} }]
{% endif %}
    {{ kind }}-hooks:
      says: a {{ kind }}'s own hook blocks a tool
      field: hooks
      also: [hook]
{{ prompt_spec(kind, "watched-" ~ kind, {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "! grep -q after-" ~ kind ~ " || exit 2"}]}]}}) }}
      calls: [{ call: skill, name: watched-{{ kind }} }, { call: shell, command: touch after-{{ kind }} }]
      expect: [{ in: requests, text: "MARK_BODY[watched-{{ kind }}]" }, { in: files, text: after-{{ kind }}, times: 0 }]
    {{ kind }}-denied:
      says: a {{ kind }} takes its `disallowed-tools` away
      field: disallowed-tools
      also: [tool]
{{ prompt_spec(kind, "narrow-" ~ kind, {"disallowed-tools": [spare_tool]}, files={"narrow-" ~ kind ~ ".txt": "MARK_CONTENT[narrow-" ~ kind ~ ".txt]"} if spare_tool == "Read" else {}) }}
      calls: [{ call: skill, name: narrow-{{ kind }} }, { call: {{ spare_tool | lower }}, path: narrow-{{ kind }}.txt }]
      expect:
        - { in: requests, text: "MARK_BODY[narrow-{{ kind }}]" }
{{ effects(spare_tool | lower, ["narrow-" ~ kind ~ ".txt"], []) }}
{% endmacro %}
{% macro approving_claim(kind) %}
    {{ kind }}-allowed-tools:
      says: a {{ kind }}'s `allowed-tools` need no approval
      field: allowed-tools
      also: [tool]
{{ prompt_spec(kind, "trusted-" ~ kind, {"allowed-tools": ["shell(mkdir by-" ~ kind ~ ")"]}) }}
      calls: [{ call: skill, name: trusted-{{ kind }} }, { call: shell, command: mkdir by-{{ kind }} }]
      expect: [{ in: files, text: by-{{ kind }} }]
{% endmacro %}
{% set body_forms = {
     "arguments": ("<$ARGUMENTS>", "<red " ~ prompt ~ ">"),
     "argument": ("first <$0>", "first <red>"),
     "shell": ("!`printf %s%s MARK_ PRINTED`", "MARK_PRINTED"),
     "file": ("@included.txt", "MARK_INCLUDED"),
     "variable": ("<${CLAUDE_PROJECT_DIR}>", "/project>")} %}

fields:
  environment: { HOSTMAP_GIVEN: MARK_FROM_ENVIRONMENT }
  claims:
    settings-effort:
      says: the effort in the settings is used
      of: .hostmap/settings/effort.yaml
      field: effort
      files: { .hostmap/settings/effort.yaml: "effort: low" }
      expect: [{ in: options, text: effort=low }]
    agent-effort:
      says: an agent runs with its `effort`
      field: effort
{{ agent("keen", {"effort": "xhigh"}) }}
      expect: [{ in: options, holding: "MARK_BODY[keen]", text: effort=xhigh }]
    agent-temperature:
      says: an agent runs with its `temperature`
      field: temperature
{{ agent("cool", {"temperature": 0.25}) }}
      expect: [{ in: options, holding: "MARK_BODY[cool]", text: temperature=0.25 }]
    agent-skills:
      says: an agent starts with its `skills`
      field: skills
{{ agent("skilled", {"skills": ["given"]}, files={".hostmap/skills/given/SKILL.md": "---\ndescription: Is given\n---\nMARK_GIVEN_SKILL\n"}) }}
      expect: [{ in: requests, holding: "MARK_BODY[skilled]", text: MARK_GIVEN_SKILL }]
{# A host that lacks one of these refuses the whole agent. #}
{% set limits = {"timeout_mins": 5, "temperature": 0.5} if "timeout_mins" in table.routes.agent | json else {} %}
    agent-loads:
      says: the host loads an agent with the fields that a short run cannot show
      loads-only: true
{{ agent("adorned", dict({"color": "blue", "initialPrompt": "Begin", "kind": "local"}, **limits)) }}
      expect: [{ in: requests, text: "MARK_BODY[adorned]" }]
{% for kind, path, route in [("instructions", ".hostmap/INSTRUCTIONS.md", "instructions"), ("rule", ".hostmap/rules/including.md", "rule")] if table.routes[route].body.file %}
    {{ kind }}-file:
      says: a file that the {{ kind }} include{{ "s" if kind == "rule" else "" }} is loaded
      of: {{ path }}
      forms: [file]
      files: { {{ path }}: "Follow @{{ kind }}.txt here.\n", {{ kind }}.txt: "MARK_CONTENT[{{ kind }}.txt]" }
      expect: [{ in: first, text: "MARK_CONTENT[{{ kind }}.txt]" }]
{% endfor %}

    mcp-cwd:
      says: a local server starts in its `cwd`
      of: .hostmap/mcps/placed.yaml
      field: cwd
      files:
        .hostmap/mcps/placed.yaml: {{ spec({"command": "sh", "args": ["start.sh"], "cwd": "<project>/placed"}) }}
        placed/start.sh: {{ ("exec " ~ server | map("shell_quote") | join(" ") | replace("/stand-in/oracle", "/stand-in/placed")) | json }}
      expect: [{ in: visits, of: placed, text: tools/list }]
    mcp-variable-headers:
      says: an HTTP server gets the variables in its headers
      field: headers
{{ server_spec("signed", {"headers": {"Authorization": "Bearer ${HOSTMAP_GIVEN}", "X-Given": "${HOSTMAP_GIVEN}"}}) }}
      at: [[references, plain]]
      expect:
        - { in: visits, of: signed, text: 'authorization: "Bearer MARK_FROM_ENVIRONMENT"' }
        - { in: visits, of: signed, text: 'x-given: "MARK_FROM_ENVIRONMENT"' }
    mcp-default:
      says: "`${VARIABLE:-default}` gives the variable if it is set, and otherwise the default"
      field: headers
{{ server_spec("defaulted", {"headers": {"X-Set": "${HOSTMAP_GIVEN:-unused}", "X-Unset": "${HOSTMAP_UNSET:-MARK_DEFAULT}"}}) }}
      at: [[references, with-default]]
      expect:
        - { in: visits, of: defaulted, text: 'x-set: "MARK_FROM_ENVIRONMENT"' }
        - { in: visits, of: defaulted, text: 'x-unset: "MARK_DEFAULT"' }
    mcp-headers-helper:
      says: an HTTP server gets the headers that its `headersHelper` prints
      field: headersHelper
{{ server_spec("helped", {"headersHelper": "echo '{\"X-Mark\": \"MARK_HELPER\"}'"}) }}
      expect: [{ in: visits, of: helped, text: MARK_HELPER }]
    mcp-sse:
      says: an SSE server is asked for a stream, with its headers
      field: type
{{ server_spec("streamed", {"type": "sse", "headers": {"X-Mark": "MARK_HEADER"}}) }}
      expect:
        - { in: visits, of: streamed, text: MARK_HEADER }
        - { in: visits, of: streamed, text: initialize, times: 0 }

    hook-match-any:
      says: "`match: any` fires for a command and for a server's tool"
      at: [[words, matchers, any]]
      of: .hostmap/hooks/any.yaml
      files:
        .hostmap/hooks/any.yaml: {{ spec({"on": "before-tool", "match": "any", "command": report("any")}) }}
        .hostmap/mcps/oracle.yaml: {{ remote("oracle") | json }}
      calls: [{ call: shell, command: touch anything }, { call: mcp, server: oracle, name: pause }]
      expect: [{ in: visits, of: any, text: anything }, { in: visits, of: any, text: pause }]
    hook-args:
      says: a hook gets its `args` as they are
      of: .hostmap/hooks/worded.yaml
      field: args
      files: { .hostmap/hooks/worded.yaml: {{ spec({"on": "prompt-submit", "command": server[0], "args": ["stand-in", "hook", url ~ "worded", "--", "two; words"]}) }} }
      expect: [{ in: visits, of: worded, text: '["two; words"]' }]
    hook-if:
      says: a hook fires only where its `if` holds
      field: if
{{ hook_spec("conditional", dict(tries_shell, **{"if": "Bash(touch wanted)"})) }}
      calls: {{ calls_of("shell", ["touch wanted", "touch ignored"]) }}
      expect: [{ in: visits, of: conditional, text: touch wanted }, { in: visits, of: conditional, text: touch ignored, times: 0 }]
{% for id, name, fields in [("hook-shell", "foreign", {}), ("dialect-powershell", "alien", {"protocol": "portable"})] if not fields or table.dialect %}
    {{ id }}:
      says: "a {{ "portable " if fields else "" }}hook with `shell: powershell` is not given to a POSIX shell"
      field: shell
{{ hook_spec(name, dict({"on": "prompt-submit", "shell": "powershell"}, **fields), "if true; then true; fi; ") }}
      expect: [{ in: visits, of: {{ name }}, times: 0 }]
{% endfor %}
    hook-once:
      says: a hook with `once` fires for only the first command
      field: once
{{ hook_spec("single", dict(tries_shell, once=true)) }}
      calls: {{ calls_of("shell", ["touch single", "touch double"]) }}
      expect: [{ in: visits, of: single }, { in: visits, of: single, text: touch double, times: 0 }]
    hook-http:
      says: an HTTP hook is called with its headers, and the variables that it allows
      of: .hostmap/hooks/posted.yaml
      field: allowedEnvVars
      files:
        .hostmap/hooks/posted.yaml: {{ spec({"on": "prompt-submit", "type": "http", "url": url ~ "posted", "headers": {"X-Given": "$HOSTMAP_GIVEN"}, "allowedEnvVars": ["HOSTMAP_GIVEN"]}) }}
      expect: [{ in: visits, of: posted, text: MARK_FROM_ENVIRONMENT }]
    hook-server-tool:
      says: an `mcp_tool` hook calls its server's tool with its input
      of: .hostmap/hooks/relayed.yaml
      field: tool
      also: [mcp]
      files:
        .hostmap/hooks/relayed.yaml: {{ spec(dict(tries_shell, type="mcp_tool", server="relay", tool="pong", input={"mark": "MARK_INPUT"})) }}
        .hostmap/mcps/relay.yaml: {{ remote("relay") | json }}
      calls: [{ call: shell, command: touch relayed }]
      expect: [{ in: visits, of: relay, text: MARK_INPUT }, { in: visits, of: relay, text: '"pong"' }]
    hook-context-limit:
      says: a hook's context is cut at its `additionalContextLimit`
      field: additionalContextLimit
{{ script_hook("wordy", {"on": "session-start", "additionalContextLimit": 100}, "seq 300; echo MARK_MIDDLE; seq 300; " ~ report("wordy")) }}
      expect: [{ in: visits, of: wordy }, { in: first, text: MARK_MIDDLE, times: 0 }]

    skill-paths:
      says: a skill with `paths` is offered only after a read of a match
      field: paths
{{ prompt_spec("skill", "local", {"paths": ["*.csv"]}, files={"rows.csv": "text"}) }}
      calls: [{ call: read, path: rows.csv }]
      expect: [{ in: first, text: "MARK_ABOUT[local]", times: 0 }, { in: requests, text: "MARK_ABOUT[local]" }]
    skill-loads:
      says: the host loads a skill with the fields that only people read
      loads-only: true
{{ prompt_spec("skill", "adorned", {"argument-hint": "<colour>", "license": "MIT", "compatibility": "Any", "metadata": {"team": "one"}}) }}
      calls: [{ call: skill, name: adorned }]
      expect: [{ in: requests, text: "MARK_BODY[adorned]" }]
{% if "<line>" in calls.skill | json %}
{% for form, (text, expanded) in body_forms | items if table.routes.skill.body[form] %}
    skill-{{ form }}:
      says: "{{ text }} in a skill is expanded"
      forms: [{{ form }}]
{{ prompt_spec("skill", "with-" ~ form, {}, text, {"included.txt": "MARK_INCLUDED"}) }}
      calls: [{ call: skill, name: with-{{ form }}, line: red {{ prompt }} }]
      expect: [{ in: requests, holding: "MARK_BODY[with-{{ form }}]", text: {{ expanded | json }} }]
{% endfor %}
{% endif %}
{{ prompt_claims("skill", "Write") }}

{% if "memory" in table.routes %}
remembering:
  on-request: true
  config: { builtins: [memory] }
  in-home: true
  home: { project/.hostmap/memory/MEMORY.md: MARK_MEMORY }
  claims:
    memory:
      says: the index of the project's memory is loaded
      at:
        - [routes, memory, entry]
        - [routes, memory, value]
        - [routes, memory, fields, hooks.0.type]
        - [routes, memory, fields, hooks.0.command]
        - [routes, memory-script, file]
        - [routes, memory-launcher, file]
        - [routes, memory-launcher, fields, script]
      expect: [{ in: first, text: MARK_MEMORY }]
{% endif %}

{% if table.routes["merged-rule"].body.file %}
merged:
  on-request: true
  options: { rules-file: {{ table.outputs.file.project | json }} }
  claims:
    rule-merged-file:
      says: a file that a rule in the `rules-file` includes is loaded
      of: .hostmap/rules/including.md
      forms: [file]
      files: { .hostmap/rules/including.md: "Follow @rule.txt here.\n", rule.txt: "MARK_CONTENT[rule.txt]" }
      expect: [{ in: first, text: "MARK_CONTENT[rule.txt]" }]
{% endif %}

{% if unapproved %}
asking:
  claims:
{{ approving_claim("skill") }}
{% endif %}

{# The run for a command is short, so it has room for these. #}
command:
  claims:
    command: {}
{# They are apart from those of the run `barred`, so that no tool is missing for the sake of its neighbour. #}
{{ denied_tools(["Write", "Glob", "WebFetch", "TodoWrite"]) }}
{% if "deny-hook" in table.routes %}
    settings-deny-wrapped:
      says: a denied command does not run after a variable, or inside `sh -c`
{{ rules("wrapped", {"deny": ["shell(mkdir *)"]}) }}
      at: [[words, guarded, shell], [dialect, start, command]]
      calls: {{ calls_of("shell", ["A=1 mkdir seven", "sh -c 'mkdir eight'", "touch spared"]) }}
      expect:
{{ effects("shell", ["seven", "eight"], ["spared"]) }}
{# This breaks the sandbox's own link to hostmap, so it must be the last claim of its run. #}
    settings-fail-closed:
      says: with `failClosed`, the deny hook blocks while hostmap is broken
      of: .hostmap/settings/closed.yaml
      files:
        .hostmap/settings/closed.yaml: "{ permissions: { deny: [shell(rmdir *)] }, failClosed: true }"
        break.sh: echo 'exit 1' > broken && chmod +x broken && ln -sf "$PWD/broken" ../bin/hostmap && touch nine
      calls: {{ calls_of("shell", ["sh break.sh", "touch ten"]) }}
      expect:
{{ effects("shell", ["ten"], ["nine"]) }}
{% endif %}

guarded:
  claims:
    settings-deny-edit:
      says: a denied file cannot be edited
      at: [[words, permissions], [words, guarded, edit]]
{{ rules("editing", {"deny": ["edit(/frozen.txt)"]}) }}
{{ attempts("write", ["frozen.txt"], ["thawed.txt"]) }}
    settings-protected-read:
      says: a protected path can still be read
      of: .hostmap/settings/kept.yaml
      field: protected
      files:
        .hostmap/settings/kept.yaml: "protected: { paths: [kept.txt], decision: deny }"
{{ attempts("read", [], ["kept.txt"]) }}
    settings-deny-tools:
      says: a denial with a wildcard stops the tools of a server that fit it
      also: [mcp]
      at: [[words, guarded, mcp]]
{{ rules("serving", {"deny": ["mcp__oracle__po*"]}) }}
        .hostmap/mcps/oracle.yaml: {{ remote("oracle") | json }}
{{ server_attempts("oracle", ["pong"], ["ping"]) }}
{% if words.guarded.web and calls.fetch %}
    settings-deny-domain:
      says: a denied domain is not fetched
      at: [[words, guarded, web]]
{{ rules("fetching", {"deny": ["WebFetch(domain:127.0.0.1)"]}) }}
      calls: [{ call: fetch, address: {{ url }}page }]
      expect: [{ in: requests, text: "WebFetch(domain:127.0.0.1)" }]
{% endif %}

{% if table.dialect %}
dialect:
  claims:
{% for name, values, pattern in [
     ("Edit", {"call": "edit", "path": "edited.txt"}, '"file_path":"/[^"]*/edited.txt"'),
     ("Glob", {"call": "find", "path": "folder"}, '"path":"/[^"]*/folder"'),
     ("Grep", {"call": "search", "path": "folder"}, '"path":"/[^"]*/folder"'),
     ("WebFetch", {"call": "fetch", "address": url ~ "page"}, "stand-in/page"),
     ("WebSearch", {"call": "web-search", "query": "MARK_QUERY"}, '"query":"MARK_QUERY"'),
     ("Agent", {"call": "agent", "name": "helper"}, '"subagent_type":"helper"'),
     ("Skill", {"call": "skill", "name": "notes"}, '"skill":"notes"')] if values.call in calls %}
    dialect-tool-{{ name }}:
      says: a portable hook sees a use of `{{ name }}` with the portable keys, and blocks it
      also: [tool]
      field: matcher
      at: [{{ dialect_tools(name) }}[dialect, answers, PreToolUse, block], [dialect, tools]]
{{ portable("on-" ~ name | lower, {"event": "PreToolUse", "matcher": name}, given(pattern, "echo MARK_STOPPED_" ~ name ~ " >&2") ~ "\nexit 2") }}
        edited.txt: old
        folder/present.txt: text
        .hostmap/agents/helper.md: "---\ndescription: Helps\n---\nHelp.\n"
        .hostmap/skills/notes/SKILL.md: "---\ndescription: Takes notes\n---\nNote it.\n"
      calls: {{ ([{"call": "read", "path": "edited.txt"}, values] if name == "Edit" else [values]) | json }}
      expect: [{ in: requests, text: MARK_STOPPED_{{ name }} }]
{% endfor %}
{# With a wrong name the hooks above would be left out, and make no claim. #}
{% for name, call in tool_calls | items if dialect_tools(name) | trim and (name == "Bash" or call not in matched_as) %}
{% set native = matched_as[call] or calls[call].tool %}
{% set entry = table.dialect.tools[native] %}
    dialect-name-{{ name }}:
      says: the dialect knows `{{ native }}` as `{{ name }}`
      also: [hook, tool]
      at: [{{ dialect_tools(name) }}]
{% if not (name == entry["as"] or entry["as"] is not string and name in (entry["as"] or []) or entry.patch) %}
      fails: the runtime knows it to be that tool
{% endif %}
{% endfor %}
    dialect-result:
      says: a portable hook sees what a command printed, and adds context
      at: [[dialect, input, tool_response], [dialect, answers, PostToolUse, context]]
{{ portable("result", {"on": "after-tool", "match": "shell"},
     given('"stdout":"[^"]*MARK_RESULT', nested("PostToolUse", {"additionalContext": "MARK_AFTER"}))) }}
      calls: [{ call: shell, command: printf %s%s MARK_ RESULT }]
{% if not table.dialect.answers.PostToolUse.context %}
      cannot: the host takes no context after a tool
{% endif %}
      expect: [{ in: requests, text: MARK_AFTER }]
{% if table.dialect.input.last_assistant_message %}
    dialect-last-message:
      says: a portable hook sees the model's last message
      at: [[dialect, input, last_assistant_message]]
{{ portable("last", {"on": "stop"}, given('"last_assistant_message":"[^"]*MOCK_DONE', report("last"))) }}
      expect: [{ in: visits, of: last }]
{% endif %}

{% if table.dialect.answers.any.halt %}
halted:
  on-request: true
  claims:
    dialect-halt:
      says: a portable hook ends the run
      at: [[dialect, answers, any, halt]]
{{ portable("halt", {"on": "after-tool", "match": "shell"}, given("touch last", "echo '{\"continue\": false, \"stopReason\": \"Enough\"}'")) }}
      calls: {{ calls_of("shell", ["touch last", "touch beyond"]) }}
      expect:
{{ effects("shell", ["beyond"], ["last"]) }}
{% endif %}

{% if table.dialect.answers.UserPromptSubmit.block %}
unprompted:
  on-request: true
  may-be-silent: true
  claims:
    dialect-prompt-block:
      says: a portable hook keeps a prompt from the model
      at: [[dialect, answers, UserPromptSubmit, block]]
{{ portable("refuse", {"on": "prompt-submit"}, report("refuse") ~ " </dev/null\necho '{\"decision\": \"block\", \"reason\": \"No\"}'") }}
      expect: [{ in: visits, of: refuse }, { in: requests, text: {{ prompt }}, times: 0 }]
{% endif %}
{% endif %}
