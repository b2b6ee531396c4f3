"""A run as its readers see it. `model_dump()` is the run's public JSON."""

from typing import Literal

from pydantic import Field

from reflection import limits
from reflection.frozen import Frozen, if_set
from reflection.i18n import Language, Message
from reflection.schema.call import Call, Usage
from reflection.schema.document import Document
from reflection.schema.findings import CheckResult, Critique, DiffPiece, Edit, Issue, Judgement, Requirement
from reflection.schema.model import Models
from reflection.schema.recipe import Recipe

Status = Literal["queued", "running", "waiting", "interrupted", "done", "stopped", "failed"]
StopReason = Literal[
    "approved", "max_rounds", "no_change", "plateau", "budget", "deadline", "stopped", "error"
]
Mode = Literal["draft", "revise", "polish", "rewrite", "edit"]
Flaw = Literal["cut_off", "degenerate"]
Author = Literal["model", "human"]
Step = Literal["read", "plan", "draft", "edit", "check", "critique", "ask", "learn", "judge", "finish"]
Pause = Literal["never", "step", "critique", "critic"]
"""When a run waits for a person: never, after every step, after each critique, or to be the critic."""


class Setup(Frozen):
    """Everything that a run was asked to do, with no choice left open."""

    task: str
    language: Language
    recipe: Recipe
    """With the run's own rounds, threshold, temperatures and caps written into it."""
    models: Models
    checks: list[str] = []
    criteria: list[str] = []
    tests: str | None = None
    draft: str | None = None
    lessons: list[str] = []
    """Kept from earlier runs."""
    keep_lessons: bool = False
    pause: Pause = "never"
    budget: float | None = None
    token_budget: int = limits.UNPRICED_TOKENS
    deadline: float | None = None
    cache: bool = True
    sample: int = 0
    read: list[Requirement] = if_set([])
    """Those of `checks` and `criteria` that were read from the task."""
    dismissed: list[str] = if_set([])
    """What the user removed of that, and so is not to be read again."""
    to_read: bool = if_set(False)
    """A model has yet to propose further requirements."""
    sources: list[Document] = if_set([])
    styles: list[Document] = if_set([])
    vouched: list[str] = if_set([])
    """Figures that are in no source, but that the user stands by."""
    system: str = if_set("")
    """The user's own system message."""
    as_is: bool = if_set(False)
    """The first draft is asked for with `system` and `task` alone, and its reply is kept as it came."""

    @property
    def brief(self) -> str:
        """All that the user asked, for those who review a draft."""
        return f"{self.system}\n\n{self.task}" if self.system else self.task

    def with_read(self, read: list[Requirement]) -> "Setup":
        """With these as what was read from the task, after the checks and criteria that the user stated."""
        old = {one.text for one in self.read}

        def merged(stated: list[str], kind: str) -> list[str]:
            new = [one.text for one in read if one.kind == kind]
            return list(dict.fromkeys([*(text for text in stated if text not in old), *new]))

        lists = {"checks": merged(self.checks, "check"), "criteria": merged(self.criteria, "criterion")}
        return self.model_copy(update={"read": read, **lists})

    @property
    def runs_code(self) -> bool:
        return self.recipe.code or self.tests is not None

    @property
    def standing_criteria(self) -> list[str]:
        """What the recipe has its critic asked in every run."""
        return [words.of(self.language) for words in self.recipe.critic.always] if self.recipe.critic else []

    @property
    def usual_criteria(self) -> list[str]:
        """What the recipe has its critic asked unless the user states criteria."""
        critic = self.recipe.critic
        return [words.of(self.language) for words in critic.criteria] if critic else []

    @property
    def critic_criteria(self) -> list[str]:
        read = [one.text for one in self.read if one.kind == "criterion"]
        usual = self.usual_criteria if self.criteria == read else []
        return list(dict.fromkeys([*self.standing_criteria, *usual, *self.criteria]))


class Answer(Frozen):
    """What a person tells a waiting run. With nothing set it means "go on"."""

    feedback: str = Field(default="", max_length=limits.TEXT_CHARS)
    strike: list[int] = []
    """Issues of the latest critique that are wrong, counted from 0."""
    draft: str | None = Field(default=None, max_length=limits.TEXT_CHARS)
    """An edit of the latest draft, which becomes the next round."""
    accept: bool = False
    pause: Pause | None = None
    """When to wait from now on."""


class Instruction(Frozen):
    """A change that the user asked for after a result. It holds in every later round."""

    text: str
    after_round: int
    passage: str | None = if_set()
    """The words that were selected, if it is not about the whole text."""


class Origin(Frozen):
    """Where a fork branched off."""

    run: str
    round: int


class Round(Frozen):
    number: int
    based_on: int | None = None
    mode: Mode = "draft"
    draft: str
    diff: list[DiffPiece] = []
    edits: list[Edit] = []
    removed: list[str] = if_set([])
    """What was taken for talk about the work, and left out of the writer's reply."""
    checks: list[CheckResult] = []
    critique: Critique | None = None
    critique_error: str | None = None
    approved: bool = False
    flaw: Flaw | None = None
    author: Author = "model"
    answer: Answer | None = None
    lesson: str | None = None
    usage: Usage = Usage()

    checked: bool = Field(default=False, exclude=True)
    whole: str | None = Field(default=None, exclude=True)
    """The draft with what was `removed` put back."""
    by_hand: bool = Field(default=False, exclude=True)
    """The user changed the output to this, so it is checked and then stands."""
    carried: str = Field(default="", exclude=True)
    """Feedback that came with the edit which this round is, and that no writer has had yet."""
    critique_failure: Message | None = Field(default=None, exclude=True)
    """`critique_error`, for either language."""

    @property
    def score(self) -> int | None:
        return self.critique.score if self.critique else None

    @property
    def is_revision(self) -> bool:
        """Its diff tells its story. That of a fresh or a rewritten draft is noise."""
        return bool(self.based_on and self.mode != "rewrite" and self.diff)

    @property
    def checks_passed(self) -> int:
        return sum(result.passed for result in self.checks)

    @property
    def issues(self) -> list[Issue]:
        """The critic's issues, less those that a person struck."""
        struck = self.answer.strike if self.answer else []
        raised = self.critique.issues if self.critique else []
        return [issue for index, issue in enumerate(raised) if index not in struck]

    @property
    def accepted(self) -> bool:
        return self.answer is not None and self.answer.accept

    @property
    def sent_back(self) -> bool:
        """A person asked for a change, or made one."""
        return bool(self.feedback or (self.answer and self.answer.draft)) and not self.accepted

    @property
    def feedback(self) -> str:
        return "\n".join(filter(None, [self.carried, self.answer.feedback if self.answer else ""]))

    @property
    def is_settled(self) -> bool:
        """A person has accepted or edited it, so no model need review it."""
        return self.answer is not None and (self.answer.accept or self.answer.draft is not None)


class Run(Frozen):
    id: str
    task: str
    recipe: str
    status: Status = "running"
    stop_reason: StopReason | None = None
    output: str | None = None
    best_round: int | None = None
    approved: bool = False
    error: str | None = None
    rounds: list[Round] = []
    usage: Usage = Usage()
    cached: bool = False
    """Every call was answered from the cache."""
    plan: list[str] = []
    """What each planning stage wrote."""
    judgement: Judgement | None = None
    forked_from: Origin | None = None
    notes: list[str] = []
    instructions: list[Instruction] = []

    # The rest is for Redraft's own pages and steps, and is not in the public JSON.
    setup: Setup = Field(exclude=True, repr=False)
    calls: list[Call] = Field(default=[], exclude=True, repr=False)
    spending: list[Usage] = Field(default=[], exclude=True, repr=False)
    """Of every call, finished or not."""
    started_at: float = Field(exclude=True)
    updated_at: float = Field(exclude=True)
    length: int = Field(default=1, exclude=True)
    """Events in the log."""
    ending: Message | None = Field(default=None, exclude=True)
    """What failed, or which budget ran out."""
    judge_failure: Message | None = Field(default=None, exclude=True)
    repeated: int | None = Field(default=None, exclude=True)
    """The round whose text the writer returned again."""
    may_step: bool = Field(default=True, exclude=True)
    """Nothing new has been shown since the person last said to go on."""
    resamples: int = Field(default=0, exclude=True)
    """Failures that came of unusable replies; each makes later requests new ones."""
    since: int = Field(default=0, exclude=True)
    """The rounds that came before the user's latest instruction or change by hand."""

    @property
    def stretch(self) -> list[Round]:
        """The rounds after those, from which the output is chosen."""
        return self.rounds[self.since :]

    @property
    def is_instructed(self) -> bool:
        """The latest instruction has no round yet."""
        return bool(self.rounds) and not self.stretch

    @property
    def is_users_text(self) -> bool:
        """A person has written in it or asked for a change, which a fresh draft would throw away."""
        return bool(self.instructions) or any(r.author == "human" or r.sent_back for r in self.rounds)

    @property
    def given(self) -> list[str]:
        """The texts that figures may come from: the sources, then all that the user said."""
        said = [*(each.text for each in self.instructions), *(r.feedback for r in self.rounds if r.feedback)]
        return [*(source.text for source in self.setup.sources), self.setup.brief, *said, *self.setup.vouched]

    @property
    def best(self) -> Round | None:
        return self.rounds[self.best_round - 1] if self.best_round else None

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def resumable(self) -> bool:
        return self.status in ("interrupted", "stopped", "failed")

    @property
    def messages(self) -> list[Message]:
        """`notes`, for either language."""
        return list({note.text: note for call in self.calls for note in call.notes}.values())

    def calls_of(self, number: int) -> list[Call]:
        return [call for call in self.calls if call.round == number]
