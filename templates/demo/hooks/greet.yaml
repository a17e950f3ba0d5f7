description: Says hello when a session starts
on: session-start
command: sh .hostmap/scripts/greet.sh
timeout: 5
x-antigravity: { event: SessionStart }
