# Each way in which a sync from the imported specs alone differs from a corpus project, and why.
# A difference that is not listed fails the check, and so does a listed one that no longer occurs.
# Whatever is `lost` here must still be in the imported project itself.

- reason: Antigravity workflows are not imported. Import names each one, and it stays where it is.
  differences:
    antigravity/FlameZerg-sharp-gui:
      - .agents/workflows/add-i18n-key.md (lost)
      - .agents/workflows/new-api-endpoint.md (lost)
      - .agents/workflows/new-component.md (lost)
      - .agents/workflows/new-hook.md (lost)
      - .agents/workflows/opsx-apply.md (lost)
      - .agents/workflows/opsx-archive.md (lost)
      - .agents/workflows/opsx-explore.md (lost)
      - .agents/workflows/opsx-propose.md (lost)
      - .agents/workflows/opsx-sync.md (lost)
      - .agents/workflows/release.md (lost)
    antigravity/vudovn-antigravity-kit:
      - .agent/workflows/brainstorm.md (lost)
      - .agent/workflows/create.md (lost)
      - .agent/workflows/debug.md (lost)
      - .agent/workflows/deploy.md (lost)
      - .agent/workflows/enhance.md (lost)
      - .agent/workflows/orchestrate.md (lost)
      - .agent/workflows/plan.md (lost)
      - .agent/workflows/preview.md (lost)
      - .agent/workflows/status.md (lost)
      - .agent/workflows/test.md (lost)
      - .agent/workflows/ui-ux-pro-max.md (lost)

- reason: Antigravity discards a rule without a trigger. Import warns that sync makes it `always_on`.
  differences:
    antigravity/FlameZerg-sharp-gui:
      - .agents/rules/backend-guide.md (trigger)
      - .agents/rules/code-style.md (trigger)
      - .agents/rules/frontend-guide.md (trigger)
      - .agents/rules/i18n-guide.md (trigger)
      - .agents/rules/project-overview.md (trigger)
      - .agents/rules/styling-guide.md (trigger)
      - .agents/rules/testing.md (trigger)
    antigravity/hirakinii-osf-api-v2-typescript:
      - .agent/rules/coding-styles/typescript.md (trigger)

- reason: Antigravity has no such event, so the hook never runs. Import names it, and it stays where it is.
  differences:
    antigravity/AlonsoFloo-skills:
      - .agents/hooks.json hook UserPromptSubmit node ".agents/hooks/caveman/src/hooks/caveman-mode-tracker.js" (lost)

- reason: No spec holds a host's own preferences. Import names the keys, and they stay in the settings file.
  differences:
    claude/diet103-claude-code-infrastructure-showcase:
      - .claude/settings.json setting enableAllProjectMcpServers (lost)
      - .claude/settings.json setting enabledMcpjsonServers (lost)
    gemini/google-gemini-gemini-cli:
      - .gemini/settings.json setting experimental (lost)
      - .gemini/settings.json setting general (lost)
    gemini/naohiro-kumagai-docdd:
      - .gemini/settings.json setting security (lost)
      - .gemini/settings.json setting tools (lost)
      - .gemini/settings.json setting ui (lost)
    gemini/oaknational-oak-python-starter:
      - .gemini/settings.json setting experimental (lost)

- reason: Permissions are not imported. Import names the key, and it stays in the settings file.
  differences:
    claude/diet103-claude-code-infrastructure-showcase:
      - .claude/settings.json setting permissions (lost)
