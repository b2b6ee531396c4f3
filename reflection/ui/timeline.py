"""Any run's rounds, drawn with no workbench, so that replays and stored runs look like live ones."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from reflection.analysis.issues import Tracked, follow
from reflection.schema.run import Round, Run
from reflection.ui.safe import literal, show_html
from reflection.ui.session import language, tr
from reflection.views.changes import inline_html, side_by_side_html
from reflection.views.chart import chart_html
from reflection.views.document import changes_html
from reflection.views.outcome import kept_lessons_html, plan_html
from reflection.views.review import draft_html, review_html
from reflection.views.usage import calls_html, step_calls_html, thinking_html, usage_line
from reflection.views.verdict import round_title

_ROUNDS_DRAWN_EAGERLY = 3
"""Up to this many, a round opens with no wait. In a longer run it is drawn only once it is opened."""


def timeline(
    run: Run, *, key: str, lazy: bool = False, below_round: Callable[[Round], None] | None = None
) -> None:
    """The chart, the plan and each round. `key` must be unique on the page.

    With `lazy`, a round is drawn only once it is opened, however short the run.
    A button in `below_round` that changes more than the timeline must call `st.rerun`.
    """
    if chart := chart_html(run, language()):
        # `st.html` strips SVG. The chart holds no user's or model's prose, so Markdown is safe.
        st.markdown(chart, unsafe_allow_html=True)
    if lazy or len(run.rounds) > _ROUNDS_DRAWN_EAGERLY:
        # A fragment, so that opening a round does not redraw the page.
        st.fragment(_rounds)(run, key, below_round, lazy=True)
    else:
        _rounds(run, key, below_round, lazy=False)


def _rounds(run: Run, key: str, below_round: Callable[[Round], None] | None, *, lazy: bool) -> None:
    with st.container(key=f"{key}-rounds"):
        show_html(kept_lessons_html(run, language()))
        if run.plan:
            with st.expander(tr("timeline.plan"), expanded=not run.rounds, icon=":material/route:"):
                show_html(plan_html(run, language()))
                show_html(step_calls_html(run, "plan", language()))
        in_view = run.best_round if run.status == "done" else len(run.rounds)
        for round_ in run.rounds:
            title = literal(round_title(run, round_, language()))
            # An expander keeps its state for as long as it keeps its key.
            state = "open" if round_.number == in_view else "shut"
            expander = st.expander(
                title,
                expanded=state == "open",
                key=f"{key}-round-{round_.number}-{state}",
                on_change="rerun" if lazy else "ignore",
            )
            if lazy and not expander.open:
                continue
            with expander:
                _round(run, round_)
                if below_round:
                    below_round(round_)
        if not run.active and (fruitless := run.calls_of(len(run.rounds) + 1)):
            with st.expander(tr("timeline.no_draft", n=len(run.rounds) + 1)):
                show_html(calls_html(fruitless, language()))


class _Drawn(NamedTuple):
    """A round's HTML."""

    tabs: dict[str, str]
    review: str


@dataclass
class _Cache:
    """The rounds' HTML is slow to work out, and rarely changes between reruns."""

    of: tuple[object, ...]
    tracked: dict[int, list[Tracked]]
    rounds: dict[int, _Drawn] = field(default_factory=dict)


def _drawn(run: Run, round_: Round) -> _Drawn:
    of = run.id, run.setup, run.rounds, run.calls, language()
    known: _Cache | None = st.session_state.get("timeline-cache")
    if known is None or known.of != of:
        known = st.session_state["timeline-cache"] = _Cache(of, follow(run))
    if round_.number not in known.rounds:
        review = review_html(run, round_, known.tracked[round_.number], language())
        thinking = thinking_html(run.calls_of(round_.number), language())
        known.rounds[round_.number] = _Drawn(_tabs(run, round_), review + thinking)
    return known.rounds[round_.number]


def _base(round_: Round) -> int:
    return round_.based_on or round_.number - 1


def _tabs(run: Run, round_: Round) -> dict[str, str]:
    code, base = run.setup.runs_code, _base(round_)
    views = {tr("timeline.draft"): draft_html(run, round_)}
    if any(piece.op != "equal" for piece in round_.diff):
        titles = tr("timeline.round", n=base), tr("timeline.round", n=round_.number)
        old = run.rounds[base - 1].draft
        changes = inline_html(round_.diff, code=True) if code else changes_html(old, round_.draft, language())
        views[tr("timeline.changes")] = changes
        views[tr("timeline.side_by_side")] = side_by_side_html(round_.diff, titles, code=code)
    if calls := run.calls_of(round_.number):
        views[tr("timeline.prompts")] = calls_html(calls, language())
    return views


def _round(run: Run, round_: Round) -> None:
    (views, review), changes = _drawn(run, round_), tr("timeline.changes")
    tabs = st.tabs(list(views), default=changes if changes in views and round_.is_revision else None)
    for tab, html in zip(tabs, views.values(), strict=True):
        with tab:
            show_html(html)
    show_html(review)
    origin = "timeline.by_you" if round_.author == "human" else f"timeline.mode_{round_.mode}"
    footer = [tr(origin, n=_base(round_))]
    if calls := run.calls_of(round_.number):
        footer.append(usage_line(round_.usage, language(), cached=all(call.cached for call in calls)))
    st.caption(literal(" · ".join(footer)))
