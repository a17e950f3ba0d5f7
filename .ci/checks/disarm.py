"""Makes a copy of someone else's project that a real host can start in without running its code."""

import re
from pathlib import Path

from documents import FRONTMATTER, entries, read
from report import StepError
from workspace import Workspace, files, write

# Only prose is copied, which leaves out every settings file, MCP file, hook file and plugin.
PROSE = re.compile(r".*\.md|(.*/)?commands/.*\.toml")
RUNNING_KEYS = ("hooks", "mcpServers", "mcp_servers", "mcp-servers")


def without_running_keys(text: str) -> str:
    """Cut the keys out as text, so that the host still parses the author's own YAML."""
    block = FRONTMATTER.match(text)
    for key, lines in entries(block[1]) if block else []:
        if key in RUNNING_KEYS:
            text = text.replace(lines, "", 1)
    return text


def disarmed(space: Workspace, project: Path) -> Path:
    copy = space.folder("disarmed")
    for name, path in files(project):
        if PROSE.fullmatch(name):
            text = without_running_keys(read(path))
            block = FRONTMATTER.match(text)
            if block and re.search(rf"""\b({"|".join(RUNNING_KEYS)})["']?\s*:""", block[1]):
                raise StepError(f"cannot take the hooks or servers out of {name}")
            write(copy / name, text)
    return copy
