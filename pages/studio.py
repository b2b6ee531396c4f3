"""The Studio: give a task, watch it be drafted, checked and mended, then finish the text."""

import streamlit as st

from reflection.ui.learn.exercise import exercise_in_studio
from reflection.ui.replay.offer import replay_first
from reflection.ui.similar import similar_runs
from reflection.ui.studio.form import folded_form, task_form
from reflection.ui.studio.showcase import showcase
from reflection.ui.studio.state import current_run

run = current_run()
offered = replay_first(run)
exercise_in_studio(run)
if run:
    from reflection.ui.studio.result import run_view  # Much to load, and the first page needs none of it.

    similar_runs(folded_form(run), run)
    run_view(run)
else:
    form, example = st.container(key="studio-start").columns([11, 9], gap="large")
    with form:
        similar_runs(task_form(None), None)
    with example:
        showcase(with_link=not offered)
