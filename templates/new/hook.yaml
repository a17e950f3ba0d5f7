description: TODO say what this hook does
# session-start, prompt-submit, before-tool, after-tool, after-edit, stop or session-end
on: after-edit
command: "true"
# In seconds.
timeout: 30
# Remove this line once the command is real.
disabled: true
