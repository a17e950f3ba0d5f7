# A cloud agent that reads one file.
format: 1
host: jules
title: Google Jules
extends: root-agents-md
checked: { against: second-hand }

outputs: { dir: null, skills-dir: null }

routes: { skill: null }
