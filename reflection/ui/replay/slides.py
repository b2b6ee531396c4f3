"""The presenter view: a log's slides in the player, which follows a run that is still under way."""

from collections.abc import Sequence
from itertools import count

import streamlit as st

from reflection.schema.events import Event
from reflection.schema.run import Run
from reflection.ui.feed import progress
from reflection.ui.session import bench, is_crowded, language, visitor
from reflection.views.live import live_html
from reflection.views.slides import player_script, player_style
from reflection.views.slides.deck import deck

_LOOK_SECONDS, _SLOW_LOOK_SECONDS = 0.3, 1.5
# Either component may be drawn first, so what streams is left where the player will find it.
_SHOW = """
export default ({ data, parentElement }) => {
  const player = parentElement.querySelector(".rd-player")?.player ?? new Player(parentElement);
  player.load(data.deck, { play: data.play });
  player.stream(window.redraftStreams ?? "");
};"""
_STREAM = """
export default ({ data }) => {
  window.redraftStreams = data.html;
  document.querySelector(".rd-player")?.player.stream(data.html);
};"""


def slides(run: Run, log: Sequence[Event], *, origin: str = "", play: bool = False) -> None:
    """Fills the window below the page's first row. Keys and clicks cause no rerun."""
    under_way = run.active or run.status == "waiting"
    shown = deck(run.id, log, language(), under_way=under_way, origin=origin)
    # Registered at each use, since a registration lasts only as long as Streamlit's runtime.
    player = st.components.v2.component(
        "slides", js=player_script() + _SHOW, css=player_style(), isolate_styles=False
    )
    player(key="replay-slides", data={"deck": shown.model_dump(), "play": play or run.active})
    if under_way:
        _follow(run)


def _follow(run: Run) -> None:
    """Sends what streams without the deck, and reruns the page when a node has finished."""
    looks = count()

    @st.fragment(run_every=_LOOK_SECONDS if run.active and not is_crowded() else _SLOW_LOOK_SECONDS)
    def look() -> None:
        latest, live = bench().look(run.id, owner=visitor().owner, known=run)
        if next(looks) and progress(latest) != progress(run):
            st.rerun()
        stream = st.components.v2.component("slides_stream", js=_STREAM, isolate_styles=False)
        stream(key="replay-stream", data={"html": live_html(latest, live, language())})

    look()
