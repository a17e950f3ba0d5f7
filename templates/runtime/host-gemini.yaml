{# The claims that rest on Gemini CLI's own ways and words. #}
{# After 30 turns it asks the model whether it is in a loop, and retries for minutes on the mock's answer. #}
{% set long_run = {".gemini/settings.json": {"model": {"disableLoopDetection": true}} | json} %}
fields:
  claims:
    agent-loads: { files: {{ long_run | json }} }
{# It has these fields, so a table that reports one as lost is wrong too. #}
{% for id in ["mcp-include", "mcp-exclude", "agent-readonly"] %}
    {{ id }}: { field: null }
{% endfor %}
    agent-own-server:
      says: an agent gets a server of its own, less its `excludeTools`
      also: [mcp]
{{ agent("served-natively", {"x-gemini": {"mcpServers": {"own": {"httpUrl": url ~ "own", "excludeTools": ["pong"]}}}}) }}
      expect:
        - { in: requests, holding: "MARK_BODY[served-natively]", text: "MARK_OFFERED[own/ping]" }
        - { in: requests, text: "MARK_OFFERED[own/pong]", times: 0 }
    mcp-either:
      says: "a server with `transport: auto` is reached, with its headers"
{{ server_spec("either", {"headers": {"X-Mark": "MARK_HEADER"}, "x-gemini": {"transport": "auto"}}) }}
      expect: [{ in: visits, of: either, text: tools/list }, { in: visits, of: either, text: MARK_HEADER }]
    hook-sequential:
      says: the commands of a `sequential` hook run one after the other
      of: .hostmap/hooks/ordered.yaml
      files:
        .hostmap/hooks/ordered.yaml: {{ spec({"on": "prompt-submit", "command": ["sleep 1; touch first", "test ! -e first || touch second"], "x-gemini": {"sequential": true}}) }}
      expect: [{ in: files, text: second }]
    hook-name:
      says: a hook's own name switches it off
      of: .hostmap/hooks/named.yaml
      files:
        .hostmap/hooks/named.yaml: {{ spec({"on": "prompt-submit", "command": report("named"), "x-gemini": {"name": "unwanted"}}) }}
        .hostmap/settings/named.yaml: {{ spec({"x-gemini": {"hooksConfig": {"disabled": ["unwanted"]}}}) }}
      expect: [{ in: visits, of: named, times: 0 }]
    rule-scope-file:
      says: a file that a scoped rule includes is loaded
      of: .hostmap/rules/inner.md
      forms: [file]
      files:
        .hostmap/rules/inner.md: "---\nscope: inner\n---\nFollow @inner/more.txt here.\n"
        inner/more.txt: MARK_CONTENT[inner/more.txt]
        inner/main.txt: text
      calls: [{ call: read, path: inner/main.txt }]
      expect: [{ in: requests, text: "MARK_CONTENT[inner/more.txt]" }]

barred:
  claims:
    settings-bar-Skill: { files: { .hostmap/skills/notes/SKILL.md: "---\ndescription: Takes notes\n---\nNote it.\n" } }
    settings-bar-servers:
      says: a denial of `mcp__*` takes the tools of servers away, with no need of the hook
      of: .hostmap/settings/stop-servers.yaml
      also: [tool, mcp]
      expect: [{ in: first, text: MARK_OFFERED, times: 0 }]
{{ denied_tools(["Edit"]) }}

native:
  claims:
    settings-allow-harmless:
      says: an `allow` takes nothing away while all is approved
{{ rules("harmless", {"allow": ["edit(open/**)"]}) }}
        open/present.txt: text
      calls: [{ call: write, relative-path: open/../beside.txt }]
      expect: [{ in: files, text: beside.txt }]

dialect:
  claims:
    dialect-mcp-underscore:
      says: a portable hook sees where a server's name ends, even if no spec defines the server
      at: [[dialect, input, tool_name], [dialect, answers, PreToolUse, block]]
      also: [mcp]
{{ portable("parted", {"event": "PreToolUse", "matcher": "mcp__own__.*"}, "exit 2") }}
        .hostmap/settings/own.yaml: {{ spec({"x-gemini": {"mcpServers": {"own_db": {"httpUrl": url ~ "own_db"}}}}) }}
{{ server_attempts("own_db", [], ["pong"]) }}

guarded:
  claims:
    settings-deny-edit: { files: {{ long_run | json }} }

asking:
  environment: { GEMINI_DEBUG_LOG_FILE: <project>/debug.log }
  home:
    .gemini/policies/own.toml: |
      [[rule]]
      toolName = "run_shell_command"
      commandPrefix = "touch own"
      decision = "deny"
      priority = 2
  claims:
    settings-own-policy:
      says: a denial in the user's own policies outranks the project's `allow`
      of: .hostmap/settings/allowed.yaml
{{ attempts("shell", ["touch own denial"], []) }}
{# A headless run refuses both alike, so only its log tells them apart. #}
{% for id, effect, word, decision in [("deny-final", "deny", "refused", "den[y]"), ("ask-open", "ask", "asked", "ask_use[r]")] %}
    settings-{{ id }}:
      says: the host takes the effect `{{ effect }}` for what it is
      of: .hostmap/settings/{{ word }}.yaml
      uses: [.hostmap/settings/allowed.yaml]
      files: { .hostmap/settings/searching.yaml: "permissions: { allow: [shell(grep *)] }" }
      calls: [{ call: shell, command: "grep -q 'decision={{ decision }},.*{{ word }}' debug.log && touch logged-{{ effect }}" }]
      expect: [{ in: files, text: logged-{{ effect }} }]
{% endfor %}
    settings-allow-plan:
      says: an `allow` does not hold in plan mode
      of: .hostmap/settings/allowed.yaml
      calls: [{ call: plan }, { call: shell, command: touch planning }]
      expect: [{ in: files, text: planning, times: 0 }]

{% for kind, name, forms in [("agent", "speaker", []), ("skill", "skill-speaker", ["arguments", "shell", "file"])] %}
{{ kind }}-command:
  on-request: true
  options: { emit-{{ kind }}s-as-commands: true }
  starts: [command, {{ name }}, [red, {{ prompt }}]]
  claims:
    {{ kind }}-as-command:
      says: the option `emit-{{ kind }}s-as-commands` makes a command that works
      of: &{{ kind }} .hostmap/{{ "agents/speaker.md" if kind == "agent" else "skills/speaker/SKILL.md" }}
      forms: {{ forms | json }}
      files:
        included.txt: MARK_INCLUDED
        *{{ kind }} : "---\ndescription: Speaks\n---\nMARK_SPEAKER{% for form in forms %} {{ body_forms[form][0] }}{% endfor %} here.\n"
      expect:
        - { in: first, text: MARK_SPEAKER }
{% for form in forms %}
        - { in: first, text: {{ body_forms[form][1] | json }} }
{% endfor %}
{% endfor %}
