#!/usr/bin/env bash
# Runs each hook of this event. The host ignores exit codes, so 2 becomes the reply that cancels.
event=$(cat)
errors=$(mktemp) || exit
trap 'rm -f "$errors"' EXIT
reply='{"cancel":false}'
{# A user's path starts with the variable that holds its root. #}
{% set steps = (outputs["scripts-dir"] ~ "/" ~ event) | split("/") | list %}
{% if global %}
folder="{{ steps[0] }}"/{{ steps[1:] | join("/") | shell_quote }}
{% else %}
folder=$(dirname "$0")/{{ (root ~ steps | join("/")) | shell_quote }}
{% endif %}
for hook in "$folder"/*.sh; do
  [ -f "$hook" ] || continue
  output=$(printf '%s\n' "$event" | sh "$hook" 2>"$errors")
  if [ $? -eq 2 ]; then
    reason=$(tr '\001-\037' ' ' <"$errors" | sed -e 's/[\\"]/\\&/g' -e 's/ *$//')
    printf '{"cancel":true,"errorMessage":"%s"}\n' "${reason:-Blocked by a hook}"
    exit 0
  fi
  cat "$errors" >&2
  case $output in "{"*) reply=$output ;; esac
  printf '%s\n' "$reply" | grep -Eq '"cancel" *: *true' && break
done
printf '%s\n' "$reply"
