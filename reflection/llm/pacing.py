"""Saves CPU when many replies stream at once, by reading each in batches instead of token by token."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

_REST_FOR_EACH_OTHER_SECONDS = 0.004
_LONGEST_REST_SECONDS = 0.1
"""No page is redrawn more often than this."""
_AWAKE_SECONDS = 0.01
"""Long enough to read what came during a rest."""

Rest = Callable[[], Awaitable[None]]

_under_way: set[Rest] = set()


@contextmanager
def once_a_batch(act: Callable[[], None]) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each token. `act` follows once, when reading next has to wait."""
    loop = asyncio.get_running_loop()
    due: asyncio.Handle | None = None

    def now() -> None:
        nonlocal due
        due = None
        act()

    def soon() -> None:
        nonlocal due
        due = due or loop.call_soon(now)

    try:
        yield soon
    finally:
        if due:
            due.cancel()
            act()


@contextmanager
def paced() -> Iterator[Rest]:
    """Gives a function to await after each token. It sleeps briefly if other streams are being read."""
    awake_until = 0.0

    async def rest() -> None:
        nonlocal awake_until
        others = len(_under_way) - 1
        if others and time.monotonic() >= awake_until:
            await asyncio.sleep(min(others * _REST_FOR_EACH_OTHER_SECONDS, _LONGEST_REST_SECONDS))
            awake_until = time.monotonic() + _AWAKE_SECONDS

    _under_way.add(rest)
    try:
        yield rest
    finally:
        _under_way.remove(rest)
