description: TODO say what this server offers
# For a remote server, give `url` instead. Write a credential as ${NAME}.
command: TODO
args: []
# Remove this line once the command is real.
disabled: true
