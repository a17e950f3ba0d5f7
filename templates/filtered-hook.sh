#!/bin/sh
# Gives each command the event on standard input, and stops at one that fails.
event=$(cat)
{% if native.matcher and native.matcher != "*" %}
tool=$(printf '%s\n' "$event" | grep -oE '"toolName" *: *"[^"]*"' | cut -d '"' -f 4)
[ -z "$tool" ] || printf '%s\n' "$tool" | grep -Eqx -- {{ native.matcher | shell_quote }} || exit 0
{% endif %}
{% for command in native.commands %}
printf '%s\n' "$event" | sh -c {{ command | shell_quote }} || exit
{% endfor %}
