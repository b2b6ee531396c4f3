"""A run in the Studio: its text on the left, the timeline on the right."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from reflection.schema.run import Round, Run
from reflection.ui.code import code_button
from reflection.ui.export import export_menu
from reflection.ui.final import comparisons, no_output
from reflection.ui.follow import follow, place
from reflection.ui.room.taking_part import offer_buttons
from reflection.ui.safe import show_html
from reflection.ui.session import is_crowded, language, tr
from reflection.ui.shell import run_link, scroll_to_top
from reflection.ui.studio.answer import your_turn
from reflection.ui.studio.follow_up import follow_up
from reflection.ui.studio.fork import fork_button
from reflection.ui.studio.graph import graph_expander
from reflection.ui.studio.onward import afterwards, resume_offer
from reflection.ui.studio.text import may_change, restore_buttons, the_text
from reflection.ui.timeline import timeline
from reflection.views.live import steps_html
from reflection.views.usage import usage_html
from reflection.views.verdict import reasons_html


def run_view(run: Run) -> None:
    """The run, with its current step or its question above the text, where it is in view."""
    scroll_to_top(f"{run.id}-{len(run.instructions)}")
    with st.container(key="studio-notice"):
        resume_offer(run)
    widths = [3, 2] if st.session_state.get("studio-process", True) else [3, 1]
    output, process = st.container(key="studio-result").columns(widths, gap="large")
    with process:
        with _title(tr("studio.process")):
            shown = st.toggle(tr("studio.show_process"), True, key="studio-process", persist_state="session")
        if run.forked_from:
            run_link(run.forked_from.run, tr("studio.forked_from", n=run.forked_from.round))
        with st.container():
            has_graph = shown and graph_expander(run)
        with st.container():
            if run.active:
                place("rounds")
            else:
                st.empty()  # Ends the place at once. The timeline's block would keep it as a stale child.
            if shown and not run.active:
                timeline(
                    run,
                    key=f"studio-{run.id}",
                    lazy=is_crowded(),
                    below_round=lambda one: _round_buttons(run, one),
                )
        if not run.active:
            reasons = reasons_html(run, language()) if run.status == "done" else ""
            show_html(reasons + usage_html(run, language()))
        if run.status == "done":
            afterwards(run)
        elif not run.active:
            code_button(run, key="studio")
    with output.container(key="studio-now"):
        if run.active:
            follow(run, with_rounds=shown, redraws=has_graph)
        elif run.status == "waiting":
            _title(tr("studio.you_are_critic" if run.setup.pause == "critic" else "studio.your_turn"))
            show_html(steps_html(run, None, language()))
            your_turn(run)
    with output.container(key="studio-text", gap="small"):
        with _title(tr("studio.final_output")):
            if run.best_round and not run.active:
                st.caption(tr("studio.round_of", round=run.best_round, n=len(run.rounds)), width="content")
        with st.container(border=True, key="studio-final-pane"):
            if run.active:
                place("text")
                export_menu(run, key="studio-so-far")
            elif run.output is None:
                no_output(run)
            else:
                the_text(run)
        if may_change(run):
            follow_up(run)
    if not run.active:
        with output:
            offer_buttons(run)
            comparisons(run, key="studio")


def _round_buttons(run: Run, round_: Round) -> None:
    with st.container(horizontal=True, gap="small"):
        restore_buttons(run, round_)
        fork_button(run, round_)


def _title(text: str) -> DeltaGenerator:
    """A heading, with room at its right."""
    row = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center")
    row.subheader(text, anchor=False, width="content")
    return row
