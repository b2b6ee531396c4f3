"""The job that executes a run: it runs the graph, stores the events, and records a stop or a fault."""

import asyncio
import gc
import importlib
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from reflection.errors import BudgetError, RedraftError
from reflection.i18n import Message
from reflection.llm.caller import Caller, load_client
from reflection.llm.request import Waiting
from reflection.loop.context import Context
from reflection.loop.live import Live
from reflection.replies import UnusableReplyError
from reflection.runtime.jobs import Job, Jobs, explain
from reflection.schema.events import Called, Ended, Event
from reflection.schema.model import Model
from reflection.schema.run import Run
from reflection.store.lessons import KeptLessons
from reflection.store.writer import Write


def load_libraries(model: Model) -> None:
    """Import what only a run needs: LangGraph, LangChain and the price list."""
    importlib.import_module("reflection.loop.graph")
    load_client(model)


@cache
def warm_up(model: Model) -> None:
    """Load what runs will need, before the first one starts."""

    def load() -> None:
        load_libraries(model)
        # Or every full collection walks all that was imported, and stalls every run.
        gc.freeze()

    # Not a daemon: one that is cut off inside an extension's import can abort the process as it exits.
    threading.Thread(target=load, name="redraft-warm-up", daemon=False).start()


class Execution(Job):
    def __init__(self, jobs: Jobs, run: Run, owner: str, caller: Callable[..., Caller], claim: Write) -> None:
        super().__init__(jobs, run.id, owner)
        self.shown = run
        """The run when it was last active. Its end may be shown only once that is stored."""
        self.began_after = run.length
        self.news: list[Event] = []
        """The events since, stored or not; the end too only once it is stored."""
        self._claim = claim
        self._stored = run.length
        lessons = KeptLessons(jobs.store.documents, owner, self.write)
        self.context = Context(
            run, self._save, lessons, partial(caller, cache=_Cache(self) if run.setup.cache else None)
        )

    @property
    def live(self) -> Live | None:
        """What the run is doing. With nothing else to show, a database that keeps it waiting is named."""
        live = self.context.live
        if not self.jobs.store.writer.stalled or (live and (live.text or live.thinking or live.waiting)):
            return live
        return (live or Live("finish", len(self.shown.rounds))).hearing(Waiting(Message.of("store.waiting")))

    def claim(self) -> None:
        self._claim()

    async def work(self) -> None:
        # The imports take seconds, in which Stop must work, and which do not count towards the deadline.
        await asyncio.to_thread(load_libraries, self.shown.setup.models.writer)
        from reflection.loop.graph import go_on

        async with asyncio.timeout(self.shown.setup.deadline):
            await go_on(self.context)

    async def wind_up(self) -> None:
        if self.context.run.active:
            self.context.end(_ending(self.error))

    def _save(self, run: Run, event: Event) -> None:
        if run.active:
            self.news.append(event)
            self.shown = run
            self.write(lambda: self._store(self.shown))
        else:
            self.write(partial(self._store, run, event))

    def _store(self, run: Run, *ending: Event) -> None:
        """All that is not yet stored goes in one write: so a busy writer catches up, and after a failed
        write the log has no gap and loses no paid reply.
        """
        unsaved = self.news[self._stored - self.began_after : run.length - self.began_after - len(ending)]
        if unsaved or ending:
            self.jobs.store.runs.append(run, *unsaved, *ending)
            self._stored, self._released = run.length, not run.active
            self.news.extend(ending)


@dataclass
class _Cache:
    """The store's cache, written through a job. Of a call that is in the log, it keeps only the place."""

    job: Execution

    def get(self, owner: str, key: str) -> str | None:
        store = self.job.jobs.store
        value = store.cache.get(owner, key)
        if not (value and value.startswith("@")):
            return value
        _, run_id, seq, fingerprint = value.split()
        with suppress(RedraftError):  # Another run's trouble is no reason to fail this one.
            match store.runs.log(run_id, owner=owner, after=int(seq) - 1, limit=1):
                case [Called(call=call)] if call.fingerprint == fingerprint:
                    return call.model_dump_json()
        return None

    def put(self, owner: str, key: str, value: str) -> None:
        match self.job.news[-1:]:
            case [Called(call=call)] if value == call.model_dump_json():
                value = f"@ {self.job.name} {self.job.shown.length} {call.fingerprint}"
        self.job.write(partial(self.job.jobs.store.cache.put, owner, key, value))


def _ending(error: Exception | None) -> Ended:
    if error is None or isinstance(error, TimeoutError):
        return Ended(status="stopped", reason="deadline" if error else "stopped")
    if isinstance(error, BudgetError):
        return Ended(status="stopped", reason="budget", message=error.message)
    unusable = isinstance(error, UnusableReplyError)
    return Ended(status="failed", reason="error", message=explain(error), resample=unusable)
