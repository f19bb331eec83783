"""A file of outcomes, one to a line, so that a long run can be stopped and resumed."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

# What a test's outcome is while it runs. It stays that if the process dies.
STARTED = "started"


class Entry(NamedTuple):
    outcome: str
    detail: str


class Record:
    """The last outcome of each test. With no path, it is kept only in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        lines = path.read_text().splitlines() if path and path.exists() else []
        self.entries = {name: Entry(*rest) for name, *rest in map(json.loads, lines)}

    def add(self, name: str, outcome: str, detail: str = "") -> None:
        self.entries[name] = Entry(outcome, detail)
        if self.path:
            with self.path.open("a") as file:
                print(json.dumps([name, outcome, detail]), file=file)

    def named(self, *outcomes: str) -> list[str]:
        return [name for name, entry in self.entries.items() if entry.outcome in outcomes]


def is_sampled(name: str, share: float, seed: int) -> bool:
    """Draws a test with this probability. A larger share has all the tests of a smaller one."""
    digest = hashlib.sha256(f"{seed} {name}".encode()).digest()
    return int.from_bytes(digest[:6]) < share * 2**48
