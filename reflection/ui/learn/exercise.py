"""A lesson's exercise: its steps on the Learn page, and the same steps above the Studio's form."""

import time

import streamlit as st

from reflection.i18n import Language
from reflection.learn.tutorials import Tutorial, tutorials
from reflection.schema.run import Run
from reflection.ui.safe import literal, show_html
from reflection.ui.session import language, tr
from reflection.ui.studio.state import Order, open_exercise, replace_form
from reflection.ui.styles import add_style
from reflection.views.html import block, words


def exercise(tutorial: Tutorial) -> None:
    st.subheader(tr("learn.change"), anchor=False)
    show_html(_steps_html(tutorial, language()))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(tr("learn.open"), key="learn-open", icon=":material/edit_note:"):
            brief = tutorial.brief(language())
            replace_form(Order(task=brief.task, options=brief.options))
            open_exercise().replace({"lesson": tutorial.name, "since": time.time()})
            st.switch_page("pages/studio.py")
        st.caption(tr("learn.open_hint"))


def exercise_in_studio(run: Run | None) -> None:
    """Until it is closed or the form is replaced. A run from before it was opened is no part of it."""
    opened = open_exercise()
    lesson = opened.get("lesson", "")
    tutorial = tutorials().get(lesson) if lesson else None
    with st.container():  # Always there, so that the form below keeps its place.
        if tutorial is None or (run and run.started_at < opened.get("since", 0.0)):
            return
        add_style("learn")
        title = literal(tr("learn.exercise", title=tutorial.title.of(language())))
        with st.expander(title, expanded=True, icon=":material/school:", key="learn-exercise"):
            show_html(_steps_html(tutorial, language()))
            with st.container(horizontal=True, vertical_alignment="center"):
                back = {"lesson": tutorial.name}
                st.page_link(
                    "pages/learn.py", label=tr("learn.back"), icon=":material/arrow_back:", query_params=back
                )
                st.button(
                    tr("learn.close"),
                    key="learn-close",
                    type="tertiary",
                    icon=":material/close:",
                    on_click=opened.clear,
                )


def _steps_html(tutorial: Tutorial, language: Language) -> str:
    return block("exercise", *(words("to-do", step.of(language), "li") for step in tutorial.steps), tag="ol")
