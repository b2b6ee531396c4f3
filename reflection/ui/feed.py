"""The WebSocket by which a page follows a run under way, with no rerun and no thread of its own.

Not Server-Sent Events: a browser stalls at six of those to one host.
"""

import asyncio
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any
from weakref import WeakValueDictionary

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from reflection.errors import RedraftError
from reflection.loop.live import Live
from reflection.runtime.workbench import Workbench
from reflection.schema.run import Run

PATH = "_redraft/feed"

_RECHECK_SECONDS = 2
# One thread for all feeds: more would only take the GIL from the runs that they show.
_drawing = ThreadPoolExecutor(1, "redraft-feeds")

Places = dict[str, list[str]]
"""For each place on the page, its pieces of HTML."""


@dataclass(eq=False)
class Feed:
    """What one drawing of a page may follow. The page has settled who is looking, and at which run."""

    bench: Workbench
    owner: str
    run: Run
    live: Live | None
    """Both as last seen."""
    draw_step: Callable[[Run, Live | None], Places]
    """Called at nearly every look, so it must be quick."""
    draw_progress: Callable[[Run], Places]
    outgrown_by: Callable[[Run], bool]
    """Whether the run now needs more than these places can show."""
    is_stale: Callable[[], bool]
    """Whether the visitor has lost their access, or the rest of their page is out of date."""
    shown: Places = field(default_factory=dict)
    checked_at: float = field(default_factory=time.monotonic)

    def offer(self) -> str:
        """A secret that opens this feed once, and only for as long as somebody holds the feed."""
        ticket = secrets.token_hex(16)
        _offered[ticket] = self
        return ticket

    def news(self, places: Places) -> dict[str, list[str | None]]:
        """The places that differ from what is shown, with None for each piece that stays."""
        news = {
            name: [None if new == old else new or "" for new, old in zip_longest(pieces, self.shown[name])]
            for name, pieces in places.items()
            if pieces != self.shown[name]
        }
        self.shown |= places
        return news


_offered: WeakValueDictionary[str, Feed] = WeakValueDictionary()


def progress(run: Run) -> tuple[object, ...]:
    """A value that changes when there is more to show. A finished call alone does not change it."""
    return run.status, run.length - len(run.calls)


async def _serve(socket: WebSocket) -> None:
    # The ticket comes as the subprotocol, which a browser can set and a proxy does not log.
    ticket = socket.headers.get("sec-websocket-protocol", "")
    if (feed := _offered.pop(ticket, None)) is None:
        await socket.close(1008)
        return
    await socket.accept(ticket)
    # A page says nothing, so whatever arrives means that it has gone.
    gone = asyncio.ensure_future(socket.receive())
    try:
        with suppress(WebSocketDisconnect):
            with suppress(RedraftError):  # The page says what is wrong when it is drawn again.
                await _follow(feed, socket, gone)
            if not gone.done():
                await socket.close()
    finally:
        gone.cancel()


async def _follow(feed: Feed, socket: WebSocket, gone: asyncio.Future[Any]) -> None:
    """Send what changes, until the page has gone or has to be drawn again."""
    bench, wakers = feed.bench, [gone]
    execution = bench.execution(feed.run.id)
    if execution:
        wakers.append(asyncio.wrap_future(bench.background.submit(execution.ended())))
    try:
        while not gone.done() and not bench.closed:
            if time.monotonic() - feed.checked_at > _RECHECK_SECONDS:
                if await asyncio.to_thread(feed.is_stale):
                    return
                feed.checked_at = time.monotonic()
            if execution is None:  # It is under way in another process.
                run, live = await asyncio.to_thread(bench.look, feed.run.id, owner=feed.owner, known=feed.run)
            elif wakers[-1].done():
                feed.run = execution.context.run  # This spares the page reading its log back.
                return
            else:
                run, live = execution.shown, execution.live
            before, feed.run = feed.run, run
            if feed.outgrown_by(run):
                return
            if run is not before or live is not feed.live:
                feed.live, places = live, feed.draw_step(run, live)
                if progress(run) != progress(before):
                    places |= await asyncio.wrap_future(_drawing.submit(feed.draw_progress, run))
                if (news := feed.news(places)) and not gone.done():
                    await socket.send_json(news)
            await asyncio.wait(wakers, timeout=bench.look_seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for waker in wakers[1:]:
            waker.cancel()


ROUTE = WebSocketRoute(f"/{{base:path}}{PATH}", _serve)
"""Under whatever base path the app is served."""
