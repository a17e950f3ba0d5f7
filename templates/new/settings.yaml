description: TODO say what these settings are for
permissions:
  # Capabilities such as shell(cargo test *), read(.env), edit(docs/**), web or mcp:<server>
  allow: []
  ask: []
  deny: []
