"""The live pane: the places on a page that keep up with a run under way, fed by `ui.feed`."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st

from reflection.loop.live import Live
from reflection.schema.run import Run
from reflection.ui.feed import PATH, Feed, Places, progress
from reflection.ui.room.watching import take_over_watching
from reflection.ui.session import bench, language, visitor
from reflection.ui.studio.state import remember
from reflection.views.live import live_html, steps_html
from reflection.views.so_far import RoundsSoFar, best_so_far
from reflection.views.usage import usage_html

_FEED = "follow-feed"


def follow(run: Run, *, with_rounds: bool, redraws: bool) -> None:
    """Draw what `run` is doing, fill each `place`, and rerun the page once the run ends or waits.

    Without `with_rounds`, neither the rounds nor the streaming text are shown.
    With `redraws`, the page is also rerun after each step, for a part of it that is not a place.
    """
    reader, rounds = language(), RoundsSoFar(language())

    def draw_step(latest: Run, live: Live | None) -> Places:
        step = live_html(latest, live, reader, streams=with_rounds)
        return {"step": [steps_html(latest, live, reader), step]}

    def draw_progress(latest: Run) -> Places:
        pieces = rounds.pieces(latest) if with_rounds else []
        return {"text": best_so_far(latest, reader), "rounds": [*pieces, usage_html(latest, reader)]}

    def outgrown_by(latest: Run) -> bool:
        return progress(latest) != progress(run) if redraws else not latest.active

    owner, execution = visitor().owner, bench().execution(run.id)
    live = execution.live if execution else None
    feed = Feed(bench(), owner, run, live, draw_step, draw_progress, outgrown_by, take_over_watching())
    feed.shown = draw_step(run, live) | draw_progress(run)
    # Held by the session alone, so that its ticket is void once the visitor has left or signed out.
    st.session_state[_FEED] = feed
    path = "/".join(filter(None, [st.get_option("server.baseUrlPath").strip("/"), PATH]))
    # As text, or Streamlit would import pandas to see whether the places are a table.
    data = {"place": "step", "ticket": feed.offer(), "path": f"/{path}", "places": json.dumps(feed.shown)}
    _component()(key="follow-step", data=data, on_redraw_change=_catch_up)


def place(name: Literal["text", "rounds"]) -> None:
    """Where `follow`, elsewhere on the page, keeps the best text so far, or the rounds and their cost."""
    # In a block that goes as a whole. A component that is replaced by itself lingers until the script ends.
    with st.container(key=f"follow-{name}-block"):
        _component()(key=f"follow-{name}", data={"place": name})


def _catch_up() -> None:
    if feed := st.session_state.pop(_FEED, None):
        remember(feed.run)


@cache
def _script() -> str:
    return (Path(__file__).with_name("assets") / "follow.js").read_text(encoding="utf-8")


def _component() -> Callable[..., object]:
    # Registered at each use, since a registration lasts only as long as Streamlit's runtime.
    return st.components.v2.component("follow", js=_script(), isolate_styles=False)
