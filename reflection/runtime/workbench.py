"""Start, follow, answer, stop, resume and fork runs, from any thread but the background loop's."""

import atexit
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import ClassVar

from reflection.errors import InputError
from reflection.llm.budget import Budget, MemoryBudget
from reflection.llm.caller import Cache, Caller
from reflection.loop.fold import apply, fold
from reflection.loop.live import Live
from reflection.recipes import Recipes
from reflection.runtime import answers, forks
from reflection.runtime.access import Access
from reflection.runtime.background import Background
from reflection.runtime.execution import Execution
from reflection.runtime.jobs import Jobs
from reflection.runtime.prepare import amend, prepare, reviews_alike
from reflection.schema.call import Call
from reflection.schema.events import Ended, Event, Resumed, Started
from reflection.schema.options import Options
from reflection.schema.run import Answer, Run, Setup
from reflection.settings import Settings
from reflection.store import OWNER, Store
from reflection.store.lessons import KeptLessons
from reflection.store.runs import Summary
from reflection.store.writer import Write

_TICK_SECONDS = 0.1
_LONGEST_TICK_SECONDS = 0.5
_LOOKS_A_SECOND = 120
"""For the followers of all runs together."""
_STOP_SECONDS = 5


class Workbench:
    _shared: ClassVar[dict[str, "Workbench"]] = {}
    _sharing: ClassVar[threading.Lock] = threading.Lock()

    def __init__(self, settings: Callable[[], Settings] = Settings.load) -> None:
        self.settings = settings
        self.store = Store(settings().database_url)
        self.background = Background()
        self.jobs = Jobs(self.store, self.background)
        self._access: Callable[[str], Access] = lambda owner: Access()

    @classmethod
    def shared(cls) -> "Workbench":
        """This process's workbench for the database that the settings name."""
        url = Settings.load().database_url
        with cls._sharing:
            if url not in cls._shared or cls._shared[url].closed:
                cls._shared[url] = cls()
                atexit.register(cls._shared[url].close)
            return cls._shared[url]

    @property
    def closed(self) -> bool:
        return self.background.closed

    @property
    def look_seconds(self) -> float:
        """How long whoever follows a run waits between two looks. Longer among many runs."""
        return min(max(_TICK_SECONDS, len(self.jobs.under_way) / _LOOKS_A_SECOND), _LONGEST_TICK_SECONDS)

    def restrict(self, access: Callable[[str], Access]) -> None:
        """From now on, ask `access` what each owner may use."""
        self._access = access

    def access(self, owner: str) -> Access:
        return self._access(owner)

    def close(self) -> None:
        """Runs under way are left interrupted, and can be resumed."""
        if not self.closed:
            self.background.close()
            self.store.close()

    def prepare(self, task: str, options: Options, *, owner: str = OWNER) -> Setup:
        """What `start` would run, or the error that it would raise."""
        options = self.access(owner).narrow(options)
        setup = prepare(task, options, self.settings(), Recipes(self.store, owner))
        if setup.keep_lessons:
            setup = setup.model_copy(update={"lessons": KeptLessons(self.store.documents, owner).recall()})
        return setup

    def start(
        self,
        task: str,
        options: Options,
        *,
        owner: str = OWNER,
        batch: str | None = None,
        budgets: Sequence[Budget] = (),
    ) -> str:
        """`budgets` are shared with other runs, and bind as well as the run's own."""
        return self._create([Started(setup=self.prepare(task, options, owner=owner))], owner, batch, budgets)

    def fork(
        self,
        run_id: str,
        round: int,
        options: Options,
        *,
        owner: str = OWNER,
        batch: str | None = None,
        budgets: Sequence[Budget] = (),
    ) -> str:
        log = self.events(run_id, owner=owner)
        run = fold(run_id, log)
        copied = forks.branch(run, log, round, self._amended(run, options, owner))
        return self._create(copied, owner, batch, budgets)

    def resume(
        self,
        run_id: str,
        options: Options | None = None,
        *,
        owner: str = OWNER,
        budgets: Sequence[Budget] = (),
    ) -> None:
        """Go on from the last finished step. One that is done needs `options` that give it more to do."""

        def news(run: Run, setup: Setup) -> list[Event]:
            if not reviews_alike(run.setup, setup):
                raise InputError("run.needs_fork")
            if run.status in ("done", "waiting") and setup == run.setup and not run.judge_failure:
                return []
            return [Resumed(setup=None if setup == run.setup else setup)]

        self.extend(run_id, news, options, owner=owner, budgets=budgets)

    def answer(self, run_id: str, answer: Answer, *, owner: str = OWNER) -> None:
        self.extend(run_id, lambda run, _: answers.events_for(run, answer), owner=owner)

    def extend(
        self,
        run_id: str,
        news: Callable[[Run, Setup], list[Event]],
        options: Options | None = None,
        *,
        owner: str = OWNER,
        budgets: Sequence[Budget] = (),
    ) -> None:
        """Append the events that `news` returns, and go on. If it returns none, nothing happens.

        `news` is given the run, and its set-up as amended by `options`. Unless its events leave the run
        running with those amendments, a `Resumed` that does is added.
        """
        run = self.get(run_id, owner=owner)
        setup = self._amended(run, options or Options(), owner)
        if not (events := news(run, setup)):
            return
        if run.active:  # The store would say so too, unless it has yet to catch up with the run.
            raise InputError("run.busy")
        after = reduce(apply, events, run)
        missed = {
            name: value
            for name, value in setup
            if value != getattr(run.setup, name) == getattr(after.setup, name)
        }
        if missed or not after.active:
            events = [*events, Resumed(setup=after.setup.model_copy(update=missed) if missed else None)]
            after = apply(after, events[-1])
        self._execute(after, owner, budgets, partial(self._claim, run, events))

    def stop(self, run_id: str, *, owner: str = OWNER) -> None:
        """Returns once it has stopped. A run that has already ended is left as it is."""
        run = self.get(run_id, owner=owner)
        if run.status in ("waiting", "interrupted"):
            self._claim(run, [Ended(status="stopped", reason="stopped")])
        elif execution := self.execution(run_id):
            execution.stop()
            give_up = time.monotonic() + _STOP_SECONDS
            while not execution.over.wait(_TICK_SECONDS) and time.monotonic() < give_up:
                if self.store.writer.stalled and not execution.context.run.active:
                    return  # It has stopped, and will say so once the database takes that.
        elif run.active:
            self.jobs.stop(run_id)
            give_up = time.monotonic() + _STOP_SECONDS
            while self._is_running(run_id, owner) and time.monotonic() < give_up:
                time.sleep(_TICK_SECONDS)

    def delete(self, run_id: str, *, owner: str = OWNER) -> None:
        if self._is_running(run_id, owner):
            self.stop(run_id, owner=owner)
        self.store.runs.delete(run_id, owner=owner)

    def adopt(self, log: Sequence[Event], *, owner: str = OWNER) -> str:
        """Store a run that was made elsewhere."""
        run = fold(_new_id(), log)
        self.store.runs.create(run, log, owner=owner, imported=True)
        return run.id

    def get(self, run_id: str, *, owner: str = OWNER) -> Run:
        return self.look(run_id, owner=owner)[0]

    def events(
        self, run_id: str, *, owner: str = OWNER, after: int = 0, limit: int | None = None
    ) -> list[Event]:
        """With those that this process has yet to store, so that the log is never behind the run as shown."""
        stored = partial(self.store.runs.log, run_id, owner=owner, after=after, limit=limit)
        execution = self.execution(run_id)
        if not execution or execution.owner != owner:
            self.store.runs.summary(run_id, owner=owner)
            return stored()
        if (older := execution.began_after - after) > 0:
            return (stored()[:older] + execution.news)[:limit]
        return execution.news[-older:][:limit]

    def glance(self, run_id: str, *, owner: str = OWNER) -> Run | Summary:
        """The run's status and length, without reading its log."""
        execution = self._under_way(run_id, owner)
        return execution.shown if execution else self.store.runs.summary(run_id, owner=owner)

    def look(self, run_id: str, *, owner: str = OWNER, known: Run | None = None) -> tuple[Run, Live | None]:
        """The run and what it is doing. If nothing has happened since `known`, that is the run returned."""
        if execution := self._under_way(run_id, owner):
            return execution.shown, execution.live
        summary = self.store.runs.summary(run_id, owner=owner)
        if known and (known.length, known.status) == (summary.length, summary.status):
            return known, None
        run = fold(run_id, self.store.runs.log(run_id, owner=owner))
        if summary.status == "interrupted" and run.length == summary.length:
            run = run.model_copy(update={"status": "interrupted"})
        return run, None

    def follow(self, run_id: str, *, owner: str = OWNER) -> Iterator[tuple[Run, Live | None]]:
        """Yields `look` about ten times a second, less often among many runs, until the run ends or waits."""
        run = None
        while True:
            run, live = self.look(run_id, owner=owner, known=run)
            yield run, live
            if not run.active or self.closed:
                return
            if execution := self.execution(run_id):
                execution.over.wait(self.look_seconds)
                run = execution.context.run  # If it has ended, this spares reading its log back.
            else:
                time.sleep(_TICK_SECONDS)

    def wait(self, run_id: str, *, owner: str = OWNER) -> Run:
        for run, _ in self.follow(run_id, owner=owner):
            latest = run
        return latest

    def caller(
        self,
        record: Callable[[Call], object] | None = None,
        *,
        owner: str = OWNER,
        budgets: Sequence[Budget] = (),
        cache: Cache | None = None,
        finished: Sequence[Call] = (),
    ) -> Caller:
        """Calls models with the owner's keys, queue and budgets. For use on `background`."""
        settings, access = self.settings(), self.access(owner)
        return Caller(
            key_for=access.key_for or settings.key_for,
            timeout=settings.timeout,
            owner=owner,
            budgets=[*budgets, *access.budgets],
            queue=access.queue,
            cache=cache,
            finished=finished,
            record=record,
        )

    def execution(self, run_id: str) -> Execution | None:
        """The run's job, if it is under way in this process."""
        job = self.jobs.under_way.get(run_id)
        return job if isinstance(job, Execution) else None

    def _under_way(self, run_id: str, owner: str) -> Execution | None:
        """The owner's run's job, unless it is over or is about to be."""
        execution = self.execution(run_id)
        if not execution or execution.owner != owner:
            return None
        return execution if execution.context.run.active or not execution.over.wait(_TICK_SECONDS) else None

    def _is_running(self, run_id: str, owner: str) -> bool:
        return self.store.runs.summary(run_id, owner=owner).status == "running"

    def _amended(self, run: Run, options: Options, owner: str) -> Setup:
        setup = run.setup
        if self.store.runs.summary(run.id, owner=owner).imported:
            # A file from elsewhere must not choose where this user's tasks and keys go, or what is spent.
            ours = Options(base_url=options.base_url, model=options.model, models=options.models)
            here = self.prepare(run.task, ours, owner=owner)
            local = {name: getattr(here, name) for name in ("models", "budget", "token_budget")}
            setup = setup.model_copy(update=local)
        return amend(setup, self.access(owner).narrow(options), self.settings(), Recipes(self.store, owner))

    def _create(self, log: list[Event], owner: str, batch: str | None, budgets: Sequence[Budget]) -> str:
        run = fold(_new_id(), log)
        self._execute(
            run, owner, budgets, partial(self.store.runs.create, run, log, owner=owner, batch=batch)
        )
        return run.id

    def _claim(self, run: Run, news: list[Event]) -> None:
        self.store.runs.claim(reduce(apply, news, run), *news)

    def _execute(self, run: Run, owner: str, budgets: Sequence[Budget], claim: Write) -> None:
        self.access(owner).vet(run.setup)
        budget = MemoryBudget(run.setup.budget, run.setup.token_budget, run.spending)
        caller = partial(self.caller, owner=owner, budgets=[budget, *budgets], finished=run.calls)
        Execution(self.jobs, run, owner, caller, claim).start()


def _new_id() -> str:
    return secrets.token_hex(6)
