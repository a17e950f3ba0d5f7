# Formatters and linters that rewrite files. `doctor` reports those that would reach an output.
#   configs      files that show that the project uses it; `file: text` if the file must hold that text
#   extensions   what it rewrites
#   ignore-file  its own ignore file, in git's syntax. Without one, an output counts as left out if a
#                config names it, or a folder above it
#   reads-gitignore  whether it also leaves out what git ignores
prettier:
  configs: [.prettierrc, .prettierrc.json, .prettierrc.yaml, .prettierrc.yml, .prettierrc.json5, .prettierrc.toml,
            .prettierrc.js, .prettierrc.cjs, .prettierrc.mjs, prettier.config.js, prettier.config.cjs,
            prettier.config.mjs, prettier.config.ts, package.json: '"prettier"', .pre-commit-config.yaml: "id: prettier"]
  extensions: [md, js, ts, yaml, yml]
  ignore-file: .prettierignore
  reads-gitignore: true
markdownlint:
  configs: [.markdownlint.json, .markdownlint.jsonc, .markdownlint.yaml, .markdownlint.yml, .markdownlintrc]
  extensions: [md]
  ignore-file: .markdownlintignore
biome:
  configs: [biome.json, biome.jsonc]
  extensions: [js, ts]
dprint:
  configs: [dprint.json, dprint.jsonc, .dprint.json, .dprint.jsonc]
  extensions: [md, js, ts]
  reads-gitignore: true
mdformat:
  configs: [.mdformat.toml, .pre-commit-config.yaml: "id: mdformat"]
  extensions: [md]
