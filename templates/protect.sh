#!/bin/sh
# Blocks an edit, with exit code 2, if the event on standard input names a protected path.
protected={{ protected_pattern | shell_quote }}
reason={{ (protected.reason or "it is protected") | shell_quote }}
root=$(cd "$(dirname "$0")/{{ root }}" && pwd -P) || exit 2
paths=$(grep -oE '"file_path" *: *"([^"\\]|\\.)*"|[*]{3} (Add File|Update File|Delete File|Move to): [^\\"]*' |
  sed -E 's/^"file_path" *: *"//; s/"$//; s/^[*]{3} [A-Za-z ]*: //')
while IFS= read -r path; do
  [ -n "$path" ] || continue
  # The nearest folder that exists is resolved, so that neither `..` nor a link hides the path.
  folder=$(dirname -- "$path")
  rest=$(basename -- "$path")
  while [ ! -d "$folder" ]; do
    rest=$(basename -- "$folder")/$rest
    folder=$(dirname -- "$folder")
  done
  real=$(cd -- "$folder" && pwd -P)/$rest
  real=$(printf '%s\n' "$real" | sed -E -e :again -e 's,/[.]?/,/,' -e 't again' -e 's,/[^/]+/[.][.]/,/,' -e 't again') || exit 2
  if printf '%s\n' "${real#"$root"/}" | grep -Eq -- "$protected"; then
    printf 'Do not edit %s: %s\n' "${real#"$root"/}" "$reason" >&2
    exit 2
  fi
done <<END
$paths
END
