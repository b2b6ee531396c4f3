"""The Studio's form: the job, the task, its documents and requirements, More settings, and Run."""

from contextlib import suppress

import streamlit as st

from reflection.errors import RedraftError
from reflection.learn.examples import Example, examples
from reflection.runtime.forecast import forecast
from reflection.schema.run import Run
from reflection.ui.requirements import requirements
from reflection.ui.room.turns import turn_to_start
from reflection.ui.run_settings import usual_models
from reflection.ui.safe import caught, held, literal, show_held
from reflection.ui.session import bench, language, tr, visitor
from reflection.ui.studio import state
from reflection.ui.studio.caveats import caveats
from reflection.ui.studio.documents import attach_uploads, documents, forget_refusals
from reflection.ui.studio.read_requirements import read_requirements, source_checks
from reflection.ui.studio.state import Form, Order
from reflection.ui.unsent import Unsent

_EXAMPLES_IN_VIEW = 3


def folded_form(run: Run) -> str:
    """A run's task on one line, and its form if the visitor has opened that. Gives the task as it stands."""
    unsent, setup = Unsent("studio", run.id), run.setup
    is_open = unsent.get("open", False) and not run.active
    asked = len(setup.checks) + len(setup.criteria)
    facts = [document.name for document in (*setup.sources, *setup.styles)]
    facts += [tr("studio.n_requirements", n=asked)] if asked else []
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="studio-folded"):
        with st.container(gap=None, key="studio-folded-task"):
            st.markdown(literal(run.task, 300))
            if facts:
                st.caption(literal(" · ".join(facts), 300))
        stop = (run.active or run.status == "waiting") and st.button(
            tr("studio.stop"), key="studio-stop", icon=":material/stop:"
        )
        if not run.active:
            st.button(
                tr("studio.fold_form" if is_open else "studio.edit_task"),
                key="studio-edit-task",
                icon=":material/expand_less:" if is_open else ":material/expand_more:",
                type="tertiary",
                on_click=unsent.put,
                args=("open", not is_open),
            )
            st.button(
                tr("studio.new_task"), key="studio-new", icon=":material/add:", on_click=state.put_run_away
            )
    if stop:
        with caught():
            bench().stop(run.id, owner=visitor().owner)
            st.rerun()
    with st.container(key="studio-unfolded"):
        return task_form(run) if is_open else run.task


def task_form(run: Run | None) -> str:
    """Draws the form, and gives its task."""
    form = Form(run)
    attach_uploads(form)
    order = form.order()
    with st.container(key="studio-form", gap="xsmall"):
        jobs: dict[str, str] = {job: tr(f"studio.job_{job}") for job in state.JOB_RECIPES}
        form.unsent.choice(
            st.segmented_control,
            "job",
            tr("studio.job"),
            jobs,
            form.first_job,
            required=True,
            label_visibility="collapsed",
        )
        hint = tr(f"studio.task_hint_{form.job}")
        form.unsent.field(
            st.text_area, "task", tr("studio.task"), form.start.task, placeholder=hint, height="content"
        )
        _examples(form)
        with st.container(key="studio-material", gap="xsmall"):
            if form.job == "text":
                documents(form, order)
                with st.container():
                    source_checks(form, order)
            if form.takes_tests:
                form.settings.draw_tests()
            with st.expander(tr("studio.draft"), bool(order.options.draft), type="compact"):
                form.settings.draw_own_text(label_visibility="collapsed", height="content")
        key = "studio-must"
        st.session_state[key] = form.requirements
        requirements(form.requirements, key=key, on_change=lambda wanted: form.unsent.put("must", wanted))
        with st.container():
            read_requirements(form, order)
        with st.container(key="studio-buttons", gap="xsmall"):
            _buttons(form)
            show_held("studio-start")
            st.caption(literal(_summary(form, order)))
            if visitor().is_host and order.task.strip():
                _forecast(order)
            caveats(order, run)
        more = st.expander(tr("studio.more_settings"), type="compact", key="studio-more", on_change="rerun")
        if more.open:
            with more:
                form.settings.draw()
    return order.task


def _examples(form: Form) -> None:
    offered = sorted(examples(language()), key=lambda one: form.job == "code" and not one.options.tests)
    more = offered[_EXAMPLES_IN_VIEW:]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="studio-examples"):
        st.caption(tr("studio.try"), width="content")
        for example in offered[:_EXAMPLES_IN_VIEW]:
            key = f"studio-example-{example.name}"
            st.button(literal(example.title), key=key, size="medium", on_click=_pick, args=(example,))
        st.menu_button(
            tr("studio.more_examples"),
            range(len(more)),
            format_func=lambda index: literal(more[index].title),
            key="studio-more-examples",
            type="tertiary",
            size="medium",
            on_click=lambda: _pick(more[st.session_state["studio-more-examples"]]),
        )
        if form.run is None and state.replaced():
            label = tr("studio.bring_back")
            st.button(
                label, type="tertiary", icon=":material/undo:", size="medium", on_click=state.bring_back
            )


def _pick(example: Example | Order) -> None:
    state.replace_form(Order(task=example.task, options=example.options))
    forget_refusals()


def _buttons(form: Form) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            tr("studio.run"),
            key="studio-run",
            type="primary",
            icon=":material/play_arrow:",
            width=130,
            on_click=_start,
            args=(form.run, {}),
        )
        st.button(
            tr("studio.run_by_step"), key="studio-step", on_click=_start, args=(form.run, {"pause": "step"})
        )
        if form.run is None:
            st.button(
                tr("studio.clear"), key="studio-clear", type="tertiary", on_click=_pick, args=(Order(),)
            )


def _start(shown: Run | None, changes: dict[str, str]) -> None:
    """A callback, so that on a busy server the run starts before the page's turn to be drawn."""
    with held("studio-start"), turn_to_start():
        form = Form(shown)
        attach_uploads(form)
        order = form.order()
        state.begin(Order(task=order.task, options=order.options.model_copy(update=changes)), shown)
        form.unsent.clear()
        forget_refusals()
        st.session_state["studio-more"] = False


def _summary(form: Form, order: Order) -> str:
    """The folded settings that could surprise: the recipe, the writer, a text or tests left there."""
    options, models, recipe = order.options, usual_models(), form.settings.recipe
    title = recipe.title.of(language()) or recipe.name
    writer = options.model or (models.writer.name if models else "")
    parts = [
        tr("studio.earlier_recipe", name=title) if form.settings.is_earlier else title,
        visitor().is_host and writer.rpartition("/")[2],
        tr("studio.up_to_rounds", n=options.rounds),
        options.draft and tr("studio.from_own_text"),
        options.tests and tr("studio.with_tests"),
        options.pause != "never" and tr("studio.with_pauses"),
    ]
    return " · ".join(part for part in parts if part)


def _forecast(order: Order) -> None:
    with suppress(RedraftError):  # Run says what is wrong.
        if likely := forecast(bench().prepare(order.task, order.options)):
            st.caption(literal(likely))
