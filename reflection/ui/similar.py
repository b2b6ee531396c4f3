"""Offering earlier results for a task like the one in the form, without ever holding up Run."""

from concurrent.futures import Future, wait
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

import streamlit as st

from reflection.runtime.workbench import Workbench
from reflection.schema.run import Run
from reflection.ui.safe import caught, literal, show_html, show_text
from reflection.ui.session import bench, on_opening, tr, visitor
from reflection.ui.shell import run_link
from reflection.views.html import badge, heading, words

if TYPE_CHECKING:
    from reflection.similar.search import Match, Offer, SimilarRuns

_GRACE_SECONDS = 0.1
_POLL_SECONDS = 0.4
_TASK_CHARS = 300


@lru_cache(maxsize=1)
def _finder(workbench: Workbench) -> "SimilarRuns":
    # It brings an HTTP client, and the first page has no task to search for.
    from reflection.similar.search import SimilarRuns

    return SimilarRuns(workbench)


def similar_runs(task: str, run: Run | None) -> None:
    """Draw it below the Run button, which must not move between a press and its release."""
    place, task = st.container(key="similar"), task.strip()
    # A visitor may type and press Run at once, so the offer stays until the run ends.
    if not task or (run and run.task == task and not run.active):
        st.session_state.pop("similar-search", None)
        return
    search = _search(task, run)
    with place, caught():
        if wait([search], 0 if run and run.active else _GRACE_SECONDS).done:
            _show(search.result(), expanded=run is None)
        elif not (run and run.active):
            st.fragment(_rerun_when_done, run_every=_POLL_SECONDS)(search)


def _search(task: str, run: Run | None) -> "Future[Offer]":
    settings, owner = bench().settings(), visitor().owner
    besides = run.id if run and run.task == task else None
    asked = (task, owner, settings.similarity, settings.embedding_model)
    search: Future[Offer]
    before, shown, search = st.session_state.get("similar-search", (None, None, Future()))
    # Pressing Run changes nothing about what was found for its task.
    if asked != before or (shown != (run and run.id) and not besides):
        search.cancel()
        search = _finder(bench()).find(task, owner=owner, besides=besides)
        st.session_state["similar-search"] = asked, run and run.id, search
    return search


def _rerun_when_done(search: "Future[Offer]") -> None:
    if search.done():
        st.rerun()


def _show(offer: "Offer", *, expanded: bool) -> None:
    if offer.matches:
        title = tr("similar.title", n=len(offer.matches))
        expander = st.expander(title, expanded=expanded, icon=":material/history:", on_change=on_opening())
        if expander.open is not False:
            columns = expander.columns(len(offer.matches), gap="medium")
            for match, column in zip(offer.matches, columns, strict=True):
                with column:
                    _match(match)
    if offer.note:
        st.caption(literal(offer.note))


def _match(match: "Match") -> None:
    run = match.run
    alike = tr("similar.by_meaning" if match.by_meaning else "similar.by_wording", share=match.similarity)
    verdict = badge(tr("similar.approved"), "good") if run.approved else badge(tr("similar.not_approved"))
    when = datetime.fromtimestamp(match.created_at).strftime("%Y-%m-%d %H:%M")
    task = run.task if len(run.task) <= _TASK_CHARS else run.task[:_TASK_CHARS] + "…"
    show_html(heading(when, badge(alike, "accent"), verdict) + words("small", task))
    with st.container(key=f"similar-output-{run.id}"):
        show_text(run.output or "", code=run.setup.runs_code)
    run_link(run.id, tr("similar.open"))
