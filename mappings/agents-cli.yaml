# No folder of agents is read by all of these hosts, so each gets its own.
format: 1
host: agents-cli
title: Claude Code, Gemini CLI and Antigravity CLI together
group: [claude, gemini, antigravity-cli]
