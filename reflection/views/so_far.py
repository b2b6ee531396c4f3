"""What a run that is under way has made so far, in pieces of HTML that are each worked out once."""

from reflection.analysis.issues import follow
from reflection.i18n import Language, t
from reflection.schema.run import Round, Run
from reflection.views.chart import chart_html
from reflection.views.html import block, expander, words
from reflection.views.outcome import kept_lessons_html, plan_html
from reflection.views.round import RoundView
from reflection.views.text import text_html
from reflection.views.usage import step_calls_html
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

    def pieces(self, run: Run) -> list[str]:
        """The chart, the plan and each round. Only the latest is open."""
        language = self._language
        if changed := [one for one in run.rounds if self._bodies.get(one.number, (None,))[0] != one]:
            tracked = follow(run)
            for one in changed:
                self._bodies[one.number] = one, _body(RoundView(run, one, tracked[one.number], language))
        plan = plan_html(run, language) + step_calls_html(run, "plan", language) if run.plan else ""
        folds = [(t("timeline.plan", language), plan)]
        folds += [(round_title(run, one, language), self._bodies[one.number][1]) for one in run.rounds]
        return [
            chart_html(run, language),
            kept_lessons_html(run, language),
            "" if run.rounds or run.plan else words("small", t("studio.rounds_to_come", language)),
            *(block("so-far", expander(*fold, is_open=fold is folds[-1])) for fold in folds),
        ]


def _body(view: RoundView) -> str:
    changes = view.changes if view.round.is_revision else ""
    return block(
        "stack",
        changes or view.draft,
        view.review,
        block(
            "folds",
            expander(t("timeline.draft", view.language), view.draft) if changes else "",
            expander(t("timeline.prompts", view.language), view.prompts),
            view.thinking,
        ),
        words("small", view.usage),
    )
