#!/bin/sh
# Prints the memory indexes for a start-up hook: as plain text, or as JSON under the key named by $1.
cd "$(dirname "$0")"/{{ (root or ".") | shell_quote }} || exit 0
personal=$(hostmap memory path 2>/dev/null | sed -n 's/^personal  *//p')

index() {
  [ -s "$2/MEMORY.md" ] && printf '%s memory, in %s:\n' "$1" "$2" && cat "$2/MEMORY.md" && echo
}
# Hosts cut a long reply anywhere, so it ends at a line's end below 6,000 bytes.
text=$({
  index Personal "${personal:-{{ stores.checkout }}}"
  index Project {{ stores.project | shell_quote }}
} | tr -d '\000-\010\013-\037' | LC_ALL=C awk '(size += length + 1) < 6000')
[ -n "$text" ] || exit 0

quoted=$(printf '%s\n' "$text" | tr '\t' ' ' | LC_ALL=C sed 's/[\\"]/\\&/g; s/$/\\n/' | tr -d '\n')
case ${1-} in
  '') printf '%s\n' "$text" ;;
  hookSpecificOutput) printf '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "%s"}}\n' "$quoted" ;;
  *) printf '{"%s": "%s"}\n' "$1" "$quoted" ;;
esac
