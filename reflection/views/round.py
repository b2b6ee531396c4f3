"""The parts of one round as HTML, for the timeline and the live pane. Each is worked out at most once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reflection.analysis.issues import Tracked
from reflection.i18n import Language, t
from reflection.schema.run import Round, Run
from reflection.views.changes import inline_html, side_by_side_html
from reflection.views.document import changes_html
from reflection.views.review import draft_html, review_html
from reflection.views.usage import calls_html, thinking_html, usage_line


@dataclass
class RoundView:
    """A part that the round does not have is empty."""

    run: Run
    round: Round
    tracked: Sequence[Tracked]
    """This round's entry in `issues.follow(run)`."""
    language: Language

    @property
    def base(self) -> int:
        """The number of the round that this one is compared with."""
        return self.round.based_on or self.round.number - 1

    @cached_property
    def draft(self) -> str:
        return draft_html(self.run, self.round)

    @cached_property
    def changes(self) -> str:
        if all(piece.op == "equal" for piece in self.round.diff):
            return ""
        if self.run.setup.runs_code:
            return inline_html(self.round.diff, code=True)
        return changes_html(self.run.rounds[self.base - 1].draft, self.round.draft, self.language)

    @cached_property
    def side_by_side(self) -> str:
        if not self.changes:
            return ""
        old, new = (t("timeline.round", self.language, n=n) for n in (self.base, self.round.number))
        return side_by_side_html(self.round.diff, (old, new), code=self.run.setup.runs_code)

    @cached_property
    def review(self) -> str:
        return review_html(self.run, self.round, self.tracked, self.language)

    @cached_property
    def prompts(self) -> str:
        calls = self.run.calls_of(self.round.number)
        return calls_html(calls, self.language) if calls else ""

    @cached_property
    def thinking(self) -> str:
        return thinking_html(self.run.calls_of(self.round.number), self.language)

    @property
    def usage(self) -> str:
        """Plain text."""
        calls = self.run.calls_of(self.round.number)
        cached = all(call.cached for call in calls)
        return usage_line(self.round.usage, self.language, cached=cached) if calls else ""
