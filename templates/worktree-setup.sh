#!/bin/sh
# Runs the setup in a linked worktree, until it has succeeded there once.
{% if "cursor" in hosts and "cursor" in readers %}
# Cursor runs this hook too, and has a setup of its own.
[ -z "$CURSOR_PROJECT_DIR" ] || exit 0
{% endif %}
cd "$(dirname "$0")/{{ root }}" || exit
state=$(git rev-parse --absolute-git-dir 2>/dev/null) || exit 0
[ -f "$state/commondir" ] && [ ! -e "$state/hostmap-setup" ] || exit 0
# Exit code 2 has a meaning of its own to the host.
sh -ec {{ setup | join("\n") | shell_quote }} </dev/null >&2 || exit 1
: >"$state/hostmap-setup"
