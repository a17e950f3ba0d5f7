"""Times hostmap beside rulesync, and prints Markdown tables. docs/reference/performance.md has the method."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import editor
import growth
import hooks
import memory
import refusals
import shapes
import syncs
from timing import Settings, processor_time

SECTIONS: dict[str, Callable[[Settings], None]] = {
    "sync": syncs.print_syncs,
    "check": syncs.print_checks,
    "floors": syncs.print_floors,
    "growth": growth.print_growth,
    "shapes": shapes.print_shapes,
    "memory": memory.print_memory,
    "json": memory.print_json_edits,
    "hooks": hooks.print_hook_cost,
    "editor": editor.print_editor_times,
    "refusals": refusals.print_refusals,
}


def program(path: str) -> str:
    """Return a program's path in a form that holds in any folder."""
    return str(Path(path).absolute())


def main() -> None:
    """Run the benchmark."""
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("hostmap", type=program, help="the program, as `packaging/optimize` builds it")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="the sections to run")
    parser.add_argument("--rulesync", type=program, help="the peer's program; without it, only hostmap is timed")
    parser.add_argument("--baseline", type=program, help="an older hostmap, whose `sync --check` is timed too")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 500, 5000], help="the numbers of specs")
    parser.add_argument(
        "--seconds", type=float, default=3, help="how long to repeat each command; it runs at least once"
    )
    parser.add_argument("--cpu", action="store_true", help="measure processor time, which a busy machine skews less")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as work:
        clock = processor_time if args.cpu else time.perf_counter
        settings = Settings(args.hostmap, args.baseline, args.rulesync, args.sizes, args.seconds, clock, Path(work))
        for name in args.only:
            started = time.perf_counter()
            SECTIONS[name](settings)
            print(f"The section {name} took {time.perf_counter() - started:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
