# For each target: inputs to start from, then each one that has ever broken it. A test runs them all.
frontmatter:
  - "name: a\ndescription: Use it: when #1\nglobs: *.ts, *.md\ntools: [Read, \"Bash(x)\"]\npaths:\n  - a\nname: b"
  - "a: &x { b: !literal c }\nd: { <<: *x }\ndescription: |\n  <example>\nuser: hi\n</example>"
  - "{{{{{{{{{{}}}}}}}}}}"
  - "{{{{{{{{{}}}}}}}}}"
  - "a: [{ b: c, {{{{{{{{{}}}}}}}}}: [d] }]"
fences:
  - "a\n::target x, y\nb\n::targets z\nc\n::end\n\\::end\n"
body:
  - "$ARGUMENTS $0 $ARGUMENTS[1] \\$1 !`ls é` @docs/a.md, `@x`\n```!\nls\n```\n${CLAUDE_SKILL_DIR} {{$AGENT:a}} {{$MCP_FILE}}\n::end"
permissions:
  - "Bash(git push:*)"
  - "Read(./a/**/{b,c}[de].md), edit(/x), mcp:a/b"
  - "!keep\n/a/\n# note\n**/b"
  - "mcp__a__*__*"
  - "mcp__a__*(*)"
  - "Read(a__/b)__*"
lock:
  - "format 1\n<<<<<<< a\na.md\tx,y\t6a32d5d580ae9f04d4236282\tfile\n=======\nb\tx\t6a32d5d580ae9f04d4236282\t{\"key\":{\"at\":[\"a\"],\"keys\":[[]]}}\n>>>>>>> b\n"
