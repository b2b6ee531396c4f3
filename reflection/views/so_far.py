"""What a run that is under way has made so far, in pieces of HTML that are each worked out once."""

from reflection.analysis.issues import Tracked, follow
from reflection.i18n import Language, t
from reflection.schema.run import Round, Run
from reflection.views.changes import inline_html
from reflection.views.chart import chart_html
from reflection.views.document import changes_html
from reflection.views.html import block, expander, words
from reflection.views.outcome import kept_lessons_html, plan_html
from reflection.views.review import draft_html, review_html
from reflection.views.text import text_html
from reflection.views.usage import calls_html, step_calls_html, thinking_html, usage_line
from reflection.views.verdict import round_title, verdict_html


def best_so_far(run: Run, language: Language) -> list[str]:
    """The verdict, and the text that would be the output if the run ended now."""
    if run.output is None:
        return [words("small", t("timeline.output_to_come", language))]
    which = words("small", t("studio.round_of", language, round=run.best_round, n=len(run.rounds)))
    return [
        block("spread", verdict_html(run, language), which),
        block("best-so-far", text_html(run.output, code=run.setup.runs_code)),
    ]


class RoundsSoFar:
    """Draws one run again and again, and reuses the rounds that have not changed."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._bodies: dict[int, tuple[Round, str]] = {}
        self._changes: dict[int, str] = {}

    def pieces(self, run: Run) -> list[str]:
        """The chart, the plan and each round. Only the latest is open."""
        language = self._language
        if changed := [one for one in run.rounds if self._bodies.get(one.number, (None,))[0] != one]:
            tracked = follow(run)
            self._bodies |= {one.number: (one, self._body(run, one, tracked[one.number])) for one in changed}
        plan = plan_html(run, language) + step_calls_html(run, "plan", language) if run.plan else ""
        folds = [(t("timeline.plan", language), plan)]
        folds += [(round_title(run, one, language), self._bodies[one.number][1]) for one in run.rounds]
        return [
            chart_html(run, language),
            kept_lessons_html(run, language),
            "" if run.rounds or run.plan else words("small", t("studio.rounds_to_come", language)),
            *(block("so-far", expander(*fold, is_open=fold is folds[-1])) for fold in folds),
        ]

    def _body(self, run: Run, round_: Round, tracked: list[Tracked]) -> str:
        language, calls = self._language, run.calls_of(round_.number)
        draft, changes = draft_html(run, round_), self._changes_in(run, round_)
        cached = all(call.cached for call in calls)
        return block(
            "stack",
            changes or draft,
            review_html(run, round_, tracked, language),
            block(
                "folds",
                expander(t("timeline.draft", language), draft) if changes else "",
                expander(t("timeline.prompts", language), calls_html(calls, language)),
                thinking_html(calls, language),
            ),
            words("small", usage_line(round_.usage, language, cached=cached)) if calls else "",
        )

    def _changes_in(self, run: Run, round_: Round) -> str:
        if not (round_.based_on and round_.is_revision and any(one.op != "equal" for one in round_.diff)):
            return ""
        if round_.number not in self._changes:
            self._changes[round_.number] = (
                inline_html(round_.diff, code=True)
                if run.setup.runs_code
                else changes_html(run.rounds[round_.based_on - 1].draft, round_.draft, self._language)
            )
        return self._changes[round_.number]
