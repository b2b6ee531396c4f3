"""A participant with no browser, who speaks Streamlit's WebSocket protocol and follows a run's feed."""

import asyncio
import json
import time
from dataclasses import dataclass
from urllib.parse import parse_qs

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.BidiComponent_pb2 import BidiComponent
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin, Subprotocol

ENDED = ("room-make-handed_in", "studio-resume")
"""The keys of buttons that are drawn only for a run that has ended."""


@dataclass(frozen=True)
class Watched:
    seconds: float
    """From pressing Run until the page shows the end."""
    live_updates: int


class Participant:
    def __init__(self, url: str, code: str) -> None:
        self._url, self._query, self._page = url, f"room={code}", ""
        self._widgets: dict[str, str] = {}
        self._drawing: dict[str, str] = {}
        self._typed: list[WidgetState] = []
        self._cached: set[str] = set()
        self._timers: dict[str, asyncio.Task[None]] = {}
        self._feed: asyncio.Task[None] | None = None
        self._finished = asyncio.Event()
        self._live_updates = 0

    async def join(self, nickname: str) -> None:
        self._socket = await self._connect("/_stcore/stream", "streamlit")
        self._reader = asyncio.create_task(self._read())
        await self._rerun()
        await self._until("Join")
        await self._rerun(
            WidgetState(id=self._id("join-nickname"), string_value=nickname), self._press("Join")
        )
        await self._until("studio-run")

    async def type(self, task: str) -> None:
        if self._id("studio-new"):
            await self._rerun(self._press("studio-new"))
            await self._until("studio-run")
        self._typed = [WidgetState(id=self._id("studio-task-"), string_value=task)]
        self._finished.clear()
        await self._rerun()
        await self._finished.wait()

    async def run(self) -> Watched:
        before, started, self._live_updates = self._run_id, time.monotonic(), 0
        await self._rerun(self._press("studio-run"))
        await self._until(*ENDED)
        while self._run_id == before:
            await self._until(*ENDED)
        return Watched(time.monotonic() - started, self._live_updates)

    async def leave(self) -> None:
        for task in filter(None, (self._reader, self._feed, *self._timers.values())):
            task.cancel()
        await self._socket.close()

    @property
    def _run_id(self) -> list[str] | None:
        return parse_qs(self._query).get("run")

    def _id(self, name: str) -> str:
        """Of the widget with this label, or with this in its key."""
        return next((key for key, label in self._widgets.items() if name == label or name in key), "")

    def _press(self, name: str) -> WidgetState:
        return WidgetState(id=self._id(name), trigger_value=True)

    async def _connect(self, path: str, subprotocol: str) -> ClientConnection:
        return await connect(
            self._url.replace("http", "ws", 1) + path,
            origin=Origin(self._url),
            subprotocols=[Subprotocol(subprotocol)],
            proxy=None,
            ping_interval=None,
            open_timeout=None,
        )

    async def _follow(self, component: str, path: str, ticket: str) -> None:
        """As `ui/assets/follow.js` does: read the feed to its end, then ask for the page again."""
        async with await self._connect(path, ticket) as feed:
            async for news in feed:
                self._live_updates += "rd-tail" in str(news)
        event = json.dumps([{"event": "redraw", "value": time.time()}])
        await self._rerun(WidgetState(id=_make_trigger_id(component, "events"), json_trigger_value=event))

    def _mount(self, component: BidiComponent) -> None:
        if component.component_name == "follow":
            data = json.loads(component.json)
            if "ticket" in data:
                if self._feed:
                    self._feed.cancel()
                self._feed = asyncio.create_task(self._follow(component.id, data["path"], data["ticket"]))

    async def _until(self, *names: str) -> None:
        """A whole page has been drawn that has one of these widgets."""
        while True:
            self._finished.clear()
            await self._finished.wait()
            if any(map(self._id, names)):
                return

    async def _rerun(self, *changes: WidgetState, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_script_hash = self._query, self._page
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        state.widget_states.widgets.extend([*self._typed, *changes])
        state.cached_message_hashes.extend(self._cached)
        await self._socket.send(message.SerializeToString())

    async def _tick(self, fragment: str, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._rerun(fragment=fragment)

    async def _read(self) -> None:
        async for data in self._socket:
            assert isinstance(data, bytes)
            self._hear(ForwardMsg.FromString(data))

    def _hear(self, message: ForwardMsg) -> None:
        if message.metadata.cacheable:
            self._cached.add(message.hash)
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self._drawing = {}
                while self._timers:
                    self._timers.popitem()[1].cancel()
            case "navigation":
                self._page = message.navigation.page_script_hash
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "auto_rerun" if (fragment := message.auto_rerun.fragment_id) not in self._timers:
                self._timers[fragment] = asyncio.create_task(
                    self._tick(fragment, message.auto_rerun.interval)
                )
            case "script_finished" if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                self._widgets = self._drawing
                self._finished.set()
            case "delta":
                element = message.delta.new_element
                if (kind := element.WhichOneof("type")) in ("button", "text_input", "text_area"):
                    widget = getattr(element, kind)
                    self._drawing[widget.id] = widget.label
                elif kind == "bidi_component":
                    self._mount(element.bidi_component)
