"""The same seeded specs as a hostmap project and as a rulesync project."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

WORDS = (
    "account adapter branch buffer caller column contract cursor default draft field fixture guard handler index "
    "journal keep limit measure name owner parse query reject rename report schema split state table trace update "
    "verify version wrap"
)
VOCABULARY = WORDS.split()
GLOBS = ["app/**/*.ts", "**/*.go", "lib/**/*.rs", "manual/**/*.md", "spec/**"]
TOOLS = ["Read", "Grep", "Glob", "Bash", "Edit", "Write"]
HOSTS = {
    "antigravity": "antigravity-ide",
    "claude": "claudecode",
    "cursor": "cursor",
    "copilot": "copilot",
    "opencode": "opencode",
    "codex": "codexcli",
}


class Kind(Enum):
    RULE = "rule"
    AGENT = "agent"
    SKILL = "skill"
    COMMAND = "command"
    MCP = "mcp"
    HOOK = "hook"


# Of every 40 specs: 40% rules, 25% agents, 15% skills, 15% commands, and 5% servers and hooks.
MIX = [Kind.RULE] * 16 + [Kind.AGENT] * 10 + [Kind.SKILL] * 6 + [Kind.COMMAND] * 6 + [Kind.MCP, Kind.HOOK]


@dataclass
class Spec:
    kind: Kind
    name: str
    description: str
    body: str
    glob: str
    tools: list[str]
    asset: str

    @property
    def server(self) -> dict[str, object]:
        return {"command": "node", "args": [f"servers/{self.name}.js"], "env": {"MODE": "quiet"}}


def specs(count: int) -> Iterator[Spec]:
    """The first, which is a rule, becomes the root instructions."""
    dice = random.Random(count)

    def line(words: int) -> str:
        return " ".join(dice.choices(VOCABULARY, k=words)).capitalize() + "."

    def prose(title: str, size: int) -> str:
        text = f"# {title}\n\n"
        while len(text) < size:
            text += f"- {line(dice.randint(8, 14))}\n"
        return text

    for number in range(count):
        # The stride spreads the kinds evenly, so that a small project has them all.
        kind = MIX[number * 17 % len(MIX)]
        name = f"{kind.value}-{number:05}"
        body = prose(name, 2048) + ("\n$ARGUMENTS\n" if kind is Kind.COMMAND else "")
        yield Spec(kind, name, line(9), body, dice.choice(GLOBS), dice.sample(TOOLS, 3), prose("Notes", 1024))


def write(path: Path, fields: dict[str, object] | None, body: str | None = None) -> None:
    """YAML, Markdown under frontmatter, or plain text."""
    keys = "".join(f"{key}: {json.dumps(value)}\n" for key, value in (fields or {}).items())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(keys if body is None else f"---\n{keys}---\n\n{body}" if fields else body, "utf-8")


def for_hostmap(root: Path, count: int) -> Path:
    """Gives the file of one agent, for the scenarios that edit or validate one."""
    source = root / ".hostmap"
    write(root / "hostmap.yaml", {"targets": list(HOSTS)})
    for number, spec in enumerate(specs(count)):
        path, about = source / f"{spec.kind.value}s" / spec.name, {"name": spec.name, "description": spec.description}
        match spec.kind:
            case Kind.RULE if number == 0:
                write(source / "INSTRUCTIONS.md", None, spec.body)
            case Kind.RULE:
                write(path.with_suffix(".md"), {**about, "globs": [spec.glob]}, spec.body)
            case Kind.AGENT:
                write(path.with_suffix(".md"), {**about, "tools": spec.tools}, spec.body)
            case Kind.SKILL:
                write(path / "SKILL.md", {**about}, spec.body)
                write(path / "references/notes.md", None, spec.asset)
            case Kind.COMMAND:
                write(path.with_suffix(".md"), {**about}, spec.body)
            case Kind.MCP:
                write(path.with_suffix(".yaml"), spec.server)
            case Kind.HOOK:
                write(path.with_suffix(".yaml"), {"on": "after-tool", "match": "edit", "command": f"./{spec.name}.sh"})
    return min((source / "agents").iterdir())


def for_rulesync(root: Path, count: int) -> Path:
    source = root / ".rulesync"
    servers: dict[str, object] = {}
    hooks: list[object] = []
    for number, spec in enumerate(specs(count)):
        about: dict[str, object] = {"targets": ["*"], "description": spec.description}
        match spec.kind:
            case Kind.RULE:
                fields = {**about, "root": number == 0, "globs": [spec.glob if number else "**/*"]}
                write(source / f"rules/{spec.name}.md", fields, spec.body)
            case Kind.AGENT:
                fields = {**about, "name": spec.name, "claudecode": {"tools": spec.tools}}
                write(source / f"subagents/{spec.name}.md", fields, spec.body)
            case Kind.SKILL:
                write(source / f"skills/{spec.name}/SKILL.md", {**about, "name": spec.name}, spec.body)
                write(source / f"skills/{spec.name}/references/notes.md", None, spec.asset)
            case Kind.COMMAND:
                write(source / f"commands/{spec.name}.md", about, spec.body)
            case Kind.MCP:
                servers[spec.name] = {"type": "stdio", **spec.server}
            case Kind.HOOK:
                hooks.append({"matcher": "Write|Edit", "command": f"./{spec.name}.sh"})
    features = ["rules", "mcp", "subagents", "commands", "skills", "hooks"]
    write(source / "mcp.jsonc", None, json.dumps({"mcpServers": servers}))
    write(source / "hooks.jsonc", None, json.dumps({"version": 1, "hooks": {"postToolUse": hooks}}))
    write(
        root / "rulesync.jsonc", None, json.dumps({"targets": [*HOSTS.values()], "features": features, "delete": True})
    )
    return min((source / "subagents").iterdir())
