"""Redrawing a page when somebody else changes what it shows."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

import streamlit as st

from reflection.ui.room.timer import every
from reflection.ui.session import held_pass, recognise, sharing, visitor

_SECONDS = 2
_TYPING_ARRIVES_SECONDS = 0.4
_WATCHED = "room-watched"
_TAKEN_OVER = "room-watching-taken-over"
DRAWN_ROOM = "room-drawn"
"""In the session's state: the room as a participant's page last showed it."""


@contextmanager
def keeping_up() -> Iterator[None]:
    """Around a page. It is rerun when its room has changed, or anything that it asked to `watch`."""
    watched: list[tuple[Callable[[], object], object]] = []
    st.session_state[_WATCHED], st.session_state[_TAKEN_OVER] = watched, False
    yield
    visits = count()

    @every(_SECONDS)
    def compare() -> None:
        if next(visits) and (
            recognise() is None or _is_behind() or any(read() != was for read, was in watched)
        ):
            # A form may be about to be replaced, so the browser first sends what is being typed in it.
            st.html(f"<script>window.redraftSends?.({time.time()});</script>", unsafe_allow_javascript=True)
            time.sleep(_TYPING_ARRIVES_SECONDS)
            st.rerun()

    # Last on the page: if a timer fires just as the script ends, Streamlit drops what it has not yet sent.
    if watched or (DRAWN_ROOM in st.session_state and not st.session_state[_TAKEN_OVER]):
        with st.container(key="room-watch-page"):
            compare()


def watch(read: Callable[[], object]) -> None:
    """Rerun the page once `read` gives another value. Call it before reading what the page will show."""
    st.session_state[_WATCHED].append((read, read()))


def take_over_watching() -> Callable[[], bool]:
    """For a page that has a cheaper way to be rerun than a timer. Gives a test, for any thread, of whether
    the visitor has been signed out or their room has changed.
    """
    st.session_state[_TAKEN_OVER] = True
    shared, owner, token, room = sharing(), visitor().owner, held_pass(), st.session_state.get(DRAWN_ROOM)
    password = shared.bench.settings().host_password

    def is_stale() -> bool:
        if shared.bench.settings().host_password != password or (room and shared.has_changed(room)):
            return True
        return password is not None and shared.passes.owner_of(token, password) != owner

    return is_stale


def _is_behind() -> bool:
    """Whether this is a participant's page, and the host has changed something since it was drawn."""
    room = st.session_state.get(DRAWN_ROOM)
    return room is not None and sharing().has_changed(room)
