description: TODO say what this environment is for
# setup: npm ci      # in each new worktree
# install: npm ci    # in a cloud sandbox
dev-commands: []     # such as { name: web, command: npm run dev, port: 3000 }
