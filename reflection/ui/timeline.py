"""Any run's rounds, drawn with no workbench, so that replays and stored runs look like live ones."""

from collections.abc import Callable

import streamlit as st

from reflection.analysis.issues import follow
from reflection.schema.run import Round, Run
from reflection.ui.safe import literal, show_html
from reflection.ui.session import language, tr
from reflection.views.chart import chart_html
from reflection.views.outcome import kept_lessons_html, plan_html
from reflection.views.round import RoundView
from reflection.views.usage import calls_html, step_calls_html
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
                _round(_views(run)[round_.number - 1])
                if below_round:
                    below_round(round_)
        if not run.active and (fruitless := run.calls_of(len(run.rounds) + 1)):
            with st.expander(tr("timeline.no_draft", n=len(run.rounds) + 1)):
                show_html(calls_html(fruitless, language()))


def _views(run: Run) -> list[RoundView]:
    """Kept between reruns, since the rounds' HTML is slow to work out and rarely changes."""
    of = run.id, run.setup, run.rounds, run.calls, language()
    known, views = st.session_state.get("timeline-views", (None, []))
    if known != of:
        tracked = follow(run)
        views = [RoundView(run, one, tracked[one.number], language()) for one in run.rounds]
        st.session_state["timeline-views"] = of, views
    return list(views)


def _round(view: RoundView) -> None:
    changes = tr("timeline.changes")
    others = {
        changes: view.changes,
        tr("timeline.side_by_side"): view.side_by_side,
        tr("timeline.prompts"): view.prompts,
    }
    parts = {tr("timeline.draft"): view.draft} | {title: html for title, html in others.items() if html}
    tabs = st.tabs(list(parts), default=changes if changes in parts and view.round.is_revision else None)
    for tab, html in zip(tabs, parts.values(), strict=True):
        with tab:
            show_html(html)
    show_html(view.review + view.thinking)
    origin = "timeline.by_you" if view.round.author == "human" else f"timeline.mode_{view.round.mode}"
    st.caption(literal(" · ".join(filter(None, [tr(origin, n=view.base), view.usage]))))
