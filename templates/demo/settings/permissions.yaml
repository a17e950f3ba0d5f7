description: Commands that need no approval
targets: [claude, cursor, opencode, qwen]
permissions:
  allow: [shell(git status *)]
