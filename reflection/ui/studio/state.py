"""What the Studio remembers for one visitor: the run on show, and what its form now asks for.

Each run has a form of its own, which begins as that run. So opening one never disturbs a task in progress.
"""

import threading
from dataclasses import dataclass, field
from typing import Literal, NoReturn

import streamlit as st

from reflection.frozen import Frozen
from reflection.schema.document import Document
from reflection.schema.options import Options
from reflection.schema.run import Run
from reflection.ui.requirements import Requirements
from reflection.ui.run_settings import RunSettings, options_of, recipes_on_offer
from reflection.ui.safe import caught
from reflection.ui.session import bench, visitor
from reflection.ui.unsent import Unsent

Job = Literal["text", "code"]
JOB_RECIPES: dict[Job, str] = {"text": "mend", "code": "code-review"}


class Order(Frozen):
    """What the form asks for: a task and its options."""

    task: str = ""
    options: Options = Options()


class Attached(Frozen):
    sources: list[Document] = []
    styles: list[Document] = []


@dataclass
class _Memory:
    run_id: str | None = None
    linked_id: str | None = None
    """The run last written to the address; any other there was asked for by the visitor."""
    seen: Run | None = None
    """As last drawn, so that an unchanged log is not read again."""
    recipe: str | None = None
    """Named in the address, to begin with in place of the usual one."""
    starting: threading.Lock = field(default_factory=threading.Lock)


def _memory() -> _Memory:
    memory: _Memory = st.session_state.setdefault("studio", _Memory())
    return memory


class Form:
    """The form of `run`, or the one for a new task. Reading it draws nothing."""

    def __init__(self, run: Run | None) -> None:
        self.run = run
        self.unsent = Unsent("studio", run.id if run else "")
        self.start = (
            Order(task=run.task, options=options_of(run)) if run else self.unsent.get("start", _new())
        )
        options, offered = self.start.options, recipes_on_offer()
        recipe = offered.get(options.recipe) if isinstance(options.recipe, str) else options.recipe
        self.first_job: Job = "code" if options.tests or (recipe and recipe.code) else "text"
        self.job: Job = self.unsent.get("job", self.first_job)
        if recipe is None or self.job != self.first_job:
            usual = (self.job == "text" and _memory().recipe) or JOB_RECIPES[self.job]
            options = options.model_copy(update={"recipe": usual})
        self.settings = RunSettings(self.unsent, options, offered)

    @property
    def takes_tests(self) -> bool:
        return self.job == "code" or self.settings.recipe.code

    @property
    def requirements(self) -> Requirements:
        options = self.start.options
        start = Requirements(checks=tuple(options.checks or ()), criteria=tuple(options.criteria or ()))
        return self.unsent.get("must", start)

    @property
    def attached(self) -> Attached:
        options = self.start.options
        return self.unsent.get(
            "attached", Attached(sources=options.sources or [], styles=options.styles or [])
        )

    def order(self) -> Order:
        """Only what the form shows counts: the other job's tests or documents are kept, but not sent."""
        start, wanted = self.start.options, self.requirements
        asked = {
            "checks": list(wanted.checks),
            "criteria": list(wanted.criteria),
            "dismissed": self.unsent.get("dismissed", start.dismissed or []),
            "sourced": self.unsent.get("sourced", start.sourced),
            **(dict(self.attached) if self.job == "text" else {}),
            **({} if self.takes_tests else {"tests": None}),
        }
        task = self.unsent.get("task", self.start.task)
        return Order(task=task, options=self.settings.options().model_copy(update=asked))


def _new() -> Order:
    """In a room, its present exercise."""
    seat = visitor().seat
    if seat is None:
        return Order()
    exercise = seat.room.exercise
    return Order(task=exercise.task, options=seat.room.rules.options_of(exercise))


def replace_form(start: Order | None) -> None:
    """Show the form for a new task, beginning as `start`. What was typed there can be brought back."""
    _replace({"start": start} if start else {})


def replaced() -> dict[str, object]:
    """The fields of the last form that was replaced with something typed in it."""
    return Unsent("studio-replaced").get("fields", {})


def bring_back() -> None:
    fields = replaced()
    _replace(fields)
    if replaced() == fields:
        Unsent("studio-replaced").clear()


def _replace(fields: dict[str, object]) -> None:
    unsent = Unsent("studio")
    if (typed := unsent.all()).keys() - {"start", "job"}:
        Unsent("studio-replaced").put("fields", typed)
    unsent.replace(fields)
    open_exercise().clear()
    put_run_away()


def open_exercise() -> Unsent:
    """The lesson whose exercise filled the form, and since when."""
    return Unsent("exercise")


def form_start() -> Order:
    """What the form now asks for, for a page that would change part of it with `fill_form`."""
    return Form(_memory().seen if _memory().run_id else None).order()


def fill_form(task: str, options: Options) -> None:
    """`replace_form`, but the documents stay attached."""
    documents = form_start().options
    kept = {"sources": documents.sources, "styles": documents.styles}
    replace_form(Order(task=task, options=options.model_copy(update=kept)))


def notes_on(run_id: str) -> Unsent:
    """What is unsent beside a run's text: an instruction, an edit, an answer, the changes accepted."""
    return Unsent("result", run_id)


def forget(run_id: str) -> None:
    """For a run that is deleted."""
    Unsent("studio", run_id).clear()
    notes_on(run_id).clear()


def current_run() -> Run | None:
    """The run in the address, else the one last shown."""
    memory, asked = _memory(), st.query_params.get("run")
    memory.recipe = st.query_params.get("recipe", memory.recipe)
    opened = asked if asked and asked != memory.linked_id else None
    run = None
    if run_id := opened or memory.run_id:
        with caught():
            known = memory.seen if memory.seen and memory.seen.id == run_id else None
            run = memory.seen = bench().look(run_id, owner=visitor().owner, known=known)[0]
    memory.run_id = run.id if run else None
    if run and run.id != asked:
        st.query_params["run"] = run.id
        st.query_params.pop("recipe", None)
    elif asked and not run:
        del st.query_params["run"]
    memory.linked_id = memory.run_id
    return run


def remember(run: Run) -> None:
    _memory().seen = run


def put_run_away() -> None:
    _memory().run_id = None


def start_run(order: Order, shown: Run) -> NoReturn:
    begin(order, shown)
    st.rerun()


def begin(order: Order, shown: Run | None) -> None:
    """Start a run in place of the one `shown`. If another has taken its place, that was a second click."""
    memory, owner, workbench = _memory(), visitor().owner, bench()
    # Streamlit may end this script at any of its own calls, so none comes between starting and remembering.
    with memory.starting:
        if memory.run_id == (shown and shown.id):
            memory.run_id = workbench.start(order.task, order.options, owner=owner)
