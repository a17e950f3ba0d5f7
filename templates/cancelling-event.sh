#!/usr/bin/env bash
# Runs each hook of this event. The host ignores exit codes, so 2 becomes the reply that cancels.
event=$(cat)
errors=$(mktemp) || exit
trap 'rm -f "$errors"' EXIT
reply='{"cancel":false}'
for hook in "$(dirname "$0")"/{{ (root ~ outputs["scripts-dir"] ~ "/" ~ event) | shell_quote }}/*.sh; do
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
