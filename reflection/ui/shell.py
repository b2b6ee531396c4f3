"""What surrounds every page: navigation, the look, and the language switch."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NoReturn

import streamlit as st

from reflection.i18n import Language, t
from reflection.runtime.execution import warm_up
from reflection.ui import safe
from reflection.ui.room.classroom import classroom
from reflection.ui.room.entry import keep_pass
from reflection.ui.room.turns import turn_to_draw
from reflection.ui.room.watching import keeping_up
from reflection.ui.run_settings import usual_models
from reflection.ui.session import LANGUAGE_COOKIE, Visitor, language, recognise, switch_language, tr, visitor
from reflection.views import stylesheet

_ASSETS = Path(__file__).with_name("assets")
_PAGE_ARRIVES_SECONDS = 1.5
_TYPING_PAUSE_MS, _CROWDED_TYPING_PAUSE_MS = 700, 3000
"""After such a pause, what was typed is saved. Each save redraws the page, which a room must ration."""
_STREAMLITS_WORDS = ("choose_file", "too_large", "system", "light", "dark", "print", "record")
"""Streamlit has these in English only, so shell.css writes ours over them."""


@dataclass(frozen=True)
class Page:
    name: str
    """Its script is `pages/NAME.py`, and its address `/NAME`."""
    title: str
    """The i18n key of its title."""
    icon: str
    hidden: bool = False
    host_only: bool = False
    participants_only: bool = False
    in_place_of: str | None = None
    """The page whose address it takes until the visitor has joined or signed in."""

    def is_for(self, known: Visitor) -> bool:
        return not (self.participants_only if known.is_host else self.host_only)


# In the order of the navigation.
PAGES = (
    Page("studio", "shell.studio", "edit_note"),
    Page("lab", "lab_page.title", "science"),
    Page("learn", "learn.title", "school"),
    Page("recipes", "recipes.title", "menu_book"),
    Page("history", "history.title", "history"),
    Page("settings", "setup.page", "settings", host_only=True),
    Page("host", "room.host", "groups", host_only=True),
    Page("projector", "room.projector", "cast", hidden=True, host_only=True),
    Page("room", "room.room", "groups", participants_only=True),
    Page("present", "replay.title", "slideshow", hidden=True),
)
_FOR_STRANGERS = (
    Page("join", "room.join_title", "groups", hidden=True, in_place_of="studio"),
    Page("sign_in", "room.sign_in_title", "key", hidden=True, in_place_of="host"),
)


def show(folder: Path) -> None:
    # From the last rerun: asking the database is itself work that should wait for its turn.
    with turn_to_draw() if st.session_state.get("seated") else nullcontext():
        _navigate(folder)


def _navigate(folder: Path) -> None:
    st.set_page_config(page_icon=_ASSETS / "icon.svg", layout="wide")
    known = recognise(afresh=True)
    st.session_state["seated"] = bool(known and known.seat)
    # A page that is not in this list cannot be reached by its address either.
    offered = [page for page in PAGES if page.is_for(known)] if known else _FOR_STRANGERS
    pages = [
        st.Page(
            folder / f"{page.name}.py",
            title=tr(page.title),
            icon=f":material/{page.icon}:",
            url_path=page.in_place_of,
            default=page is offered[0],
            visibility="hidden" if page.hidden else "visible",
        )
        for page in offered
    ]
    current = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{current.title} · Redraft")
    _draw_shell()
    with keeping_up(), safe.caught():
        if known and known.seat:
            classroom(known.seat, offered[pages.index(current)].name)
        current.run()
    if known and not st.session_state.get("warmed"):
        st.session_state["warmed"] = True
        _warm_up_soon()


def _warm_up_soon() -> None:
    """Import what the first run needs in the background, once the page has had time to load."""
    if models := usual_models():
        timer = threading.Timer(_PAGE_ARRIVES_SECONDS, warm_up, (models.writer,))
        timer.daemon = True
        timer.start()


def _draw_shell() -> None:
    """The logo, the styles, the page's script and the language switch."""
    st.logo(_ASSETS / "logo.svg", size="large")
    pause = _CROWDED_TYPING_PAUSE_MS if st.session_state["seated"] else _TYPING_PAUSE_MS
    st.html(_style(language()))
    script = _asset("shell.js")
    with st.container(key="shell"):
        st.button(tr("shell.other_language"), key="shell-language", type="tertiary", on_click=switch_language)
        st.html(
            f'<script>{script}redraftSpeaks("{language()}", "{LANGUAGE_COOKIE}", {pause});</script>',
            unsafe_allow_javascript=True,
        )
        keep_pass()


@cache
def _style(reader: Language) -> str:
    words = "".join(f'--rd-say-{name}: "{t(f"shell.{name}", reader)}";' for name in _STREAMLITS_WORDS)
    return f"<style>{stylesheet()}{_asset('shell.css')}:root {{ {words} }}</style>"


@cache
def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def scroll_to_top(once_for: str) -> None:
    """Whenever `once_for` changes. It goes into a script, so it must be nobody's text."""
    with st.container(key="shell-scroll"):
        st.html(f'<script>window.redraftShows?.("{once_for}");</script>', unsafe_allow_javascript=True)


def open_run(run_id: str) -> NoReturn:
    """Go to the Studio, showing this run. Not for callbacks."""
    st.switch_page("pages/studio.py", query_params={"run": run_id})


def run_link(run_id: str, label: str) -> None:
    """A link to this run in the Studio. The label is shown as written."""
    st.page_link("pages/studio.py", label=safe.literal(label), query_params={"run": run_id})


def page_link(name: str, label: str) -> None:
    """A link to another page, if this visitor may open it."""
    for page in PAGES:
        if page.name == name and page.is_for(visitor()):
            st.page_link(f"pages/{name}.py", label=label, icon=f":material/{page.icon}:")
