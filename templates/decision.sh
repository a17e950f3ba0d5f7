#!/bin/sh
# Runs the hook command in $1, and blocks with exit code 2 unless it prints nothing or allows.
reply=$(sh -c "$1") || {
  status=$?
  printf '%s\n' "$reply" >&2
  exit "$status"
}
flat=$(printf '%s' "$reply" | tr -d ' \t\r\n')
[ -z "$flat" ] && exit 0
reason='"reason":("([^"\\]|\\.)*"|null)'
printf '%s\n' "$flat" | grep -Eq "^[{]($reason,)?\"decision\":\"allow\"(,$reason)?[}]\$" && exit 0
printf '%s\n' "$reply" >&2
exit 2
