# The hosts of the mutation run, and the rows that it treats apart. A row is named as `table verify` prints it, and
# `*` stands for any text. One mutant of a row is named as the run prints it.
#
#   excluded   by reason, the rows that no headless run of the host on Linux can be affected by. They are listed and
#              counted, and are not part of the score. A row that is only hard to check is not among them
#   harmless   by reason, the rows of a restriction whose mutants give the model no more access. They count as missed
#   apart      by reason, the rows whose mutants break claims that do not rely on them. It only saves time to name them
#   environment  variables that make the host start sooner
all:
  excluded:
    only the vendor's desktop app reads it: [outputs.environment-file]
    it counts only on Windows: [dialect.start.windows, "*.commandWindows"]
    it counts only on Windows, since elsewhere this launcher only starts its script:
      [routes.protect-launcher.fields.name, routes.protect-launcher.fields.event, routes.protect-launcher.fields.hostmap,
       routes.protect-launcher.fields.servers, routes.protect-launcher.fields.timeout, routes.protect-launcher.fields.failClosed,
       routes.memory-launcher.fields.name, routes.memory-launcher.fields.event, routes.memory-launcher.fields.hostmap]
    it is only shown to people, on a screen: ["*.statusMessage", "*.argument-hint"]
    it describes a skill to people, and the host does nothing with it: ["*.skill.fields.license"]
    the commands name the same folder, so any will do: [outputs.hooks-dir]
    it copies a file of the user's own, which the host does not load: [routes.overlay-readme.file]
    its only value is the default, so nothing is ever written: [routes.mcp.cases.stdio.fields.type]
  harmless:
    it keeps an agent working, which takes no access away: [dialect.answers.*Stop.block]
    the hook then runs for every tool, and still stops what it did:
      [routes.deny-hook.fields.matcher (key renamed), routes.protect.fields.matcher (key renamed)]
    the deny hook then has more time, and decides as before:
      - routes.deny-hook.fields.hooks.fields.timeout (key renamed)
      - routes.deny-hook.fields.hooks.fields.timeout (unit times 1000)
      - routes.deny-launcher.fields.timeout (unit times 1000)
  apart:
    a hook that cannot start may block the tools of other claims:
      [dialect.start.command, words.guarded.*, routes.*-script.file, routes.hook.fields.hooks.fields.args]
    a hook or a server without that key may void its whole file:
      [routes.hook.fields.hooks.fields.server, routes.hook.fields.hooks.fields.tool]

hosts:
  claude:
    excluded:
      only the vendor's desktop app reads it: [routes.launch.*, routes.launch-version.*]
      it is only shown to people, on a screen: [routes.agent.fields.color, routes.overlay-status-line.file]
      it describes a skill to people, and the host does nothing with it:
        [routes.skill.fields.compatibility, routes.skill.fields.metadata]
      the host ignores it, and sync says so: [routes.hook.fields.hooks.fields.once]
      its deny hook takes no rule for a server, so nothing is ever written: [routes.deny-launcher.fields.servers]
      the host speaks the portable protocol, so it gets the script's own answer instead:
        [dialect.answers.*.context, dialect.answers.*.ask, dialect.answers.*.allow, dialect.answers.*.rewrite,
         dialect.answers.any.halt]
  gemini:
    environment: { GEMINI_CLI_NO_RELAUNCH: "true" }
    excluded:
      it is only shown to people, on a screen:
        [routes.hook.fields.hooks.fields.description, routes.mcp.fields.description, routes.*command.fields.description]
      the text that it would translate cannot have that syntax:
        [routes.model-tiers.body.file, routes.rule-index.body.file, routes.agent-command.body.arguments,
         routes.agent-command.body.shell, routes.agent-command.body.file]
      the host does not offer that tool to the model: [dialect.tools.read_many_files]
      the settings name the same folder, so any will do: [outputs.policies-dir]
      only the vendor's app on GitHub reads it: [outputs.review-file]
    harmless:
      a denial then covers more, and an `allow` is not written in a wider form: ["words.permissions.Read(//<path>)"]
      the input names a tool's server itself, and that comes first: [dialect.mcp]
  codex:
    excluded:
      only the vendor's desktop app reads it:
        [routes.setup.*, routes.setup-windows.*, routes.cleanup.*, routes.action.*, routes.environment-head.*]
      it counts only on Windows, since elsewhere the hook starts the script itself:
        [routes.protect-launcher.*, routes.memory-launcher.*]
      only the interactive program reads prompts and keeps a history:
        [routes.command.*, routes.config.fields.history.persistence]
    harmless:
      the host loads every file of rules in that folder, whatever its name: [outputs.exec-policies-file]
    apart:
      the host does not start with such a server:
        [routes.mcp.cases.stdio.fields.command, routes.mcp.cases.http.fields.url]
