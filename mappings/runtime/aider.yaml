# Aider declares no tools, so only what it puts into its prompt can be checked.
program: aider
install: pip install aider-chat
version: [--version]
arguments: [--no-check-update, --no-analytics, --no-show-model-warnings, --no-show-release-notes, --no-git, --no-pretty,
            <pin>, --message, <prompt>]

environment: { OPENAI_API_KEY: <key>, OPENAI_API_BASE: <url>/v1, LITELLM_LOCAL_MODEL_COST_MAP: "True" }
pin: { arguments: [--model, openai/mock] }
home:
  .aider.conf.yml: { model: openai/mock }

disarm: { safe-settings: [read, model, weak-model, aiderignore] }

marked: { models: { main: openai/main, main-sent: main } }
proved: [instructions, rule, settings]
