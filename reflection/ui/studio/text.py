"""The output as the user finishes it: changes accepted or rejected, figures vouched for, edits by hand."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

import streamlit as st

from reflection.runtime import follow_ups
from reflection.schema.run import Round, Run
from reflection.text.quotes import locate
from reflection.ui.document import Action, document
from reflection.ui.export import export_button, export_menu
from reflection.ui.final import copy_buttons
from reflection.ui.safe import held, show_held, show_html
from reflection.ui.session import bench, language, tr, visitor
from reflection.ui.studio.state import notes_on, remember
from reflection.views.document import document_html
from reflection.views.html import block
from reflection.views.review import still_wrong_html
from reflection.views.tracked_changes import changes, lineage
from reflection.views.verdict import verdict_html

_ERRORS = "studio-text"
_LOOKS = 10
_WITHIN_THE_DOCUMENT = ("accept", "accept_all", "since_first")
"""These actions change nothing else on the page, so only the document is redrawn."""


def may_change(run: Run) -> bool:
    """A run that waits takes its changes as an answer instead."""
    return run.output is not None and not run.active and run.status != "waiting"


def the_text(run: Run) -> None:
    notes, text = notes_on(run.id), run.output or ""
    show_html(
        block(
            "stack",
            verdict_html(run, language()),
            still_wrong_html(run, language()) if may_change(run) else "",
        )
    )
    with st.container():
        show_held(_ERRORS)
    if may_change(run) and notes.get("editing", False):
        _editor(run)
        return
    with st.container(key="studio-output"):
        _document(run)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="studio-takeaway"):
        copy_buttons(text, code=run.setup.runs_code)
        if not run.setup.runs_code:
            export_button(run.id, "docx", key="studio-word", icon=":material/download:")
        export_menu(run, key="studio")
        if may_change(run):
            st.space("stretch")
            st.button(
                tr("studio.edit_by_hand"),
                key="studio-edit-by-hand",
                type="tertiary",
                icon=":material/edit:",
                on_click=notes.put,
                args=("editing", True),
            )


def restore_buttons(run: Run, round_: Round) -> None:
    """Ways to bring a round's words back into the output."""
    text, key = run.output or "", f"studio-restore-{run.id}-{round_.number}"
    offers = {}
    if round_.draft != text:
        offers["use_draft"] = round_.draft
    if any(line.strip() not in text for line in round_.removed) and round_.whole:
        before, draft, after = round_.whole.partition(round_.draft)
        offers["put_back"] = before + text + after if draft else round_.whole
    for name, restored in offers.items() if may_change(run) else ():
        st.button(
            tr(f"studio.{name}"),
            key=f"{key}-{name}",
            type="tertiary",
            icon=":material/undo:",
            size="small",
            on_click=_restore,
            args=(run, restored),
        )


def _restore(run: Run, text: str) -> None:
    _change_to(run, text)
    st.rerun()


@st.fragment
def _document(run: Run) -> None:
    document(_html(run), key="studio", act=partial(_act, run))


def _under_review(run: Run) -> tuple[list[Round], str, str]:
    """The rounds whose changes are shown, the text that they are changes to, and its name among the notes."""
    notes = notes_on(run.id)
    rounds = lineage(run, whole=notes.get("since-first", -1) == len(run.instructions))
    name = f"accepted-{rounds[0].number}"
    return rounds, notes.get(name, rounds[0].draft), name


def _html(run: Run) -> str:
    """Kept between reruns, since each pause in typing is one."""
    rounds, old, _ = _under_review(run)
    of = run.id, run.length, run.status, rounds[0].number, old, language()
    html: str
    known, html = st.session_state.get("studio-html", (None, ""))
    if known != of:
        html = document_html(run, rounds, old, language(), editable=may_change(run))
        st.session_state["studio-html"] = of, html
    return html


def _act(run: Run, action: Action) -> None:
    notes, text = notes_on(run.id), run.output or ""
    rounds, old, accepted = _under_review(run)
    change = {str(n): one for n, one in enumerate(changes(run, rounds, old, language()))}.get(action.on)
    match action.do:
        case "accept" if change:
            notes.put(accepted, change.accepted(old, text))
        case "reject" if change:
            _change_to(run, change.rejected(old, text))
        case "accept_all":
            notes.put(accepted, text)
        case "since_first":
            notes.put("since-first", len(run.instructions))
        case "vouch":
            _change_to(run, text, vouch=[action.on])
        case "select":
            # The page shows no signs of lists or tables, so a longer selection is found line by line.
            span = locate(action.on, text) or locate("...".join(action.on.splitlines()), text)
            notes.put("passage", text[slice(*span)] if span else action.on)
    if action.do not in _WITHIN_THE_DOCUMENT:
        st.rerun()


def _editor(run: Run) -> None:
    notes = notes_on(run.id)
    notes.field(st.text_area, "edited", tr("studio.edit_hint"), run.output or "", height="content")
    with st.container(horizontal=True):
        st.button(tr("studio.save_edit"), key="studio-save-edit", type="primary", on_click=_save, args=(run,))
        st.button(
            tr("studio.discard_edit"), type="tertiary", on_click=notes.clear, args=("editing", "edited")
        )


def _save(run: Run) -> None:
    notes = notes_on(run.id)
    edited = notes.get("edited", run.output or "")
    if edited == run.output or _change_to(run, edited):
        notes.clear("editing", "edited")


def _change_to(run: Run, text: str, vouch: Sequence[str] = ()) -> bool:
    """False if it was refused, which the page then explains."""
    with held(_ERRORS):
        follow_ups.edit(bench(), run.id, text, vouch=vouch, owner=visitor().owner)
        # Code's checks take an instant, and the text should not jump aside for a progress pane meanwhile.
        for latest, _ in islice(bench().follow(run.id, owner=visitor().owner), _LOOKS):
            remember(latest)
        return True
    return False
