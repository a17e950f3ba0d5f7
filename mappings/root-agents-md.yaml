# The base of a host that reads only the root `AGENTS.md`, and skills in `.agents/skills`.
format: 1
host: root-agents-md
abstract: true
extends: agents-md

routes:
  nested-rule: null
  no-nested-rule: { like: common.no-nested-rule }
