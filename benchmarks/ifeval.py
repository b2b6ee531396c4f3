"""The IFEval tasks in a fixed order, split for tuning and measuring."""

import hashlib
import json
from pathlib import Path
from typing import TypedDict

from reflection import checks

HELD_OUT = 60

# What 300 tokens hold at most, with room to finish the last sentence.
_MOST = {"words": 200, "sentences": 15}


class Task(TypedDict):
    key: int
    task: str
    checks: list[str]


def for_tuning(file: Path) -> list[Task]:
    """Those whose replies fit in a short draft come first, then the others."""
    return _fitting(file)[:-HELD_OUT] + [task for task in _all(file) if not fits(task)]


def held_out(file: Path) -> list[Task]:
    return _fitting(file)[-HELD_OUT:]


def _fitting(file: Path) -> list[Task]:
    """Shuffled by a hash of the key, so that nobody chose which tasks come first."""
    return sorted(
        filter(fits, _all(file)), key=lambda task: hashlib.sha256(str(task["key"]).encode()).digest()
    )


def _all(file: Path) -> list[Task]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def fits(task: Task) -> bool:
    return all(
        check.allowed.low <= _MOST[check.type]
        for check in map(checks.parse, task["checks"])
        if check.allowed and check.type in _MOST
    )
