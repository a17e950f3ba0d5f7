{# Vibe declares all its tools to every agent, and refuses the calls that the agent may not make. #}
fields:
  claims:
{% for word in words.tools %}
{% set name = "only-" ~ word | lower %}
{% set steps = [{"call": "shell", "command": "touch " ~ name ~ ".ran"}, {"call": "write", "path": name ~ ".written"},
                {"call": "read", "path": name ~ ".txt"}] %}
    agent-tool-{{ word }}:
      says: "an agent with only `{{ word }}` can use the shell, write a file and read one only as that tool lets it"
{{ agent(name, {"tools": [word]}, steps, {name ~ ".txt": "MARK_CONTENT[" ~ name ~ ".txt]"}) }}
      expect:
        - { in: requests, text: "MARK_BODY[{{ name }}]" }
        - { in: files, text: {{ name }}.ran, times: {{ "some" if word == "Bash" else 0 }} }
        - { in: files, text: {{ name }}.written, times: {{ "some" if word == "Write" else 0 }} }
        - { in: requests, text: "MARK_CONTENT[{{ name }}.txt]", times: {{ "some" if word == "Read" else 0 }} }
{% endfor %}
