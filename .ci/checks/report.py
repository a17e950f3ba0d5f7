"""Prints one line for each check, and counts them."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class StepError(Exception):
    """A step failed, so the checks that build on it cannot be made."""


class Report:
    def __init__(self) -> None:
        self.passed = 0
        self.failed = 0

    def check(self, name: str, faults: Sequence[str]) -> None:
        """Record a check, which passes if it found no faults."""
        if faults:
            self.failed += 1
        else:
            self.passed += 1
        print("FAIL" if faults else "ok  ", name, flush=True)
        for fault in faults:
            print(textwrap.indent(fault, " " * 7), flush=True)

    @contextmanager
    def steps(self, name: str) -> Iterator[None]:
        """Turn a `StepError` into one failed check, and go on after the block."""
        try:
            yield
        except StepError as error:
            self.check(name, [str(error)])

    def close(self) -> int:
        """Print the totals and return the exit code. A run without checks is a failure."""
        print(f"{self.passed} passed, {self.failed} failed")
        return 0 if self.passed and not self.failed else 1


def same(got: object, wanted: object) -> list[str]:
    return [] if got == wanted else [f"got {got!r}, wanted {wanted!r}"]


def holds(text: str, *wanted: str) -> list[str]:
    return [f"missing: {part!r}" for part in wanted if part not in text]


def lacks(text: str, *unwanted: str) -> list[str]:
    return [f"present: {part!r}" for part in unwanted if part in text]
