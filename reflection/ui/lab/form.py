"""The prompt and how it is tested, a filled-in example, the estimate, and the buttons that run it."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

import streamlit as st

from reflection.checks import parse
from reflection.errors import InputError, RedraftError
from reflection.lab import estimate
from reflection.lab.batch import MOST_AT_ONCE, USUAL_AT_ONCE, Batch, plan_batch
from reflection.lab.cases import Case
from reflection.lab.draft import Draft
from reflection.lab.projects import Project
from reflection.lab.runner import launch
from reflection.lab.table import gaps
from reflection.schema.options import Options
from reflection.schema.recipe import Writer
from reflection.sheets import Sheet
from reflection.ui.lab.editor import can_undo, editor, limits_of, start_of, undo
from reflection.ui.lab.figures import estimate_line
from reflection.ui.lab.state import memory, once, outcomes_of, rows_of, storage
from reflection.ui.lab.suggest import suggest_button, suggest_checks
from reflection.ui.requirements import Requirements, requirements
from reflection.ui.run_settings import RunSettings, recipes_on_offer, usual_models
from reflection.ui.safe import alert, caught, literal, show_html
from reflection.ui.session import bench, language, tr, visitor
from reflection.ui.studio.caveats import caveats
from reflection.ui.studio.state import Order
from reflection.ui.unsent import Unsent
from reflection.views.html import block, heading, words

TRIAL_ROWS = 3
_COLUMN_BUTTONS = 20
_SHOWN_CHARS = 2000
_ROWS_NAMED = 8

_Plan = tuple[Batch, list[Case], estimate.Estimate]


def prompt_form(project: Project) -> None:
    sheet, form, start = rows_of(project.id, project.sheet).sheet, editor(project.id), start_of(project)
    draft = draft_of(project)
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        box = {"height": "content", "placeholder": tr("lab_page.system_hint")}
        form.field(st.text_area, "system", tr("lab_page.system"), start.system, **box)
        box["placeholder"] = tr("lab_page.prompt_hint", column=f"{{{{{sheet.columns[0]}}}}}")
        form.field(st.text_area, "prompt", tr("lab_page.prompt"), start.template, **box)
        _column_buttons(form, draft, sheet)
        if can_undo(project.id):
            label = tr("lab_page.undo_prompt")
            st.button(
                label,
                key="lab-undo",
                type="tertiary",
                icon=":material/undo:",
                on_click=undo,
                args=(project.id,),
            )
        with st.container(gap="small", key="lab-judging"):
            _requirements(form, start, draft)
            _reference_and_reflection(form, start, sheet)
        if names := _documents(start.options):
            form.field(
                st.checkbox, "documents", literal(tr("lab_page.with_documents", names=names), 300), True
            )
    buttons = st.container(gap="xsmall")
    with st.expander(tr("studio.more_settings"), type="compact", key="lab-more"):
        _settings(form, start, as_is=draft.as_is)
        concurrency = _limits(form)
    given = project.id, project.sheet, project.changed_at, draft.model_dump_json(), concurrency
    settings = repr(bench().settings().saved), usual_models()
    plan = once("plan", (given, settings), lambda: _plan(project, sheet, draft, concurrency))
    with right:
        if not isinstance(plan, RedraftError):
            _example(sheet, *plan[:2])
        elif draft.template.strip():
            alert(plan.message, "warning")
    with buttons:
        _buttons(form, sheet, plan)
        options = draft.options.model_copy(update={"recipe": None}) if draft.as_is else draft.options
        caveats(Order(task=draft.template, options=options), None)


def draft_of(project: Project) -> Draft:
    """What the editor now holds. Needs no widget to be drawn."""
    form, start = editor(project.id), start_of(project)
    as_is, wanted = not form.get("reflect", not start.as_is), _wanted(form, start)
    options = RunSettings(form, start.options, recipes_on_offer(), for_batch=True).options()
    if as_is:
        chosen = {name: form.get(name, value) for name, value in _as_is_settings(start).items()}
        options = Options.of(
            recipe=options.recipe, model=options.model, judge_model=options.judge_model, **chosen
        )
    asked: dict[str, object] = {"checks": list(wanted.checks), "criteria": list(wanted.criteria)}
    if _documents(start.options) and form.get("documents", True):
        asked |= {name: getattr(start.options, name) for name in ("sources", "styles", "sourced")}
    columns = dict.fromkeys(("", *rows_of(project.id, project.sheet).sheet.columns))
    return Draft(
        system=form.get("system", start.system),
        template=form.get("prompt", start.template),
        as_is=as_is,
        reference=form.chosen("reference", columns, _reference(start, columns)) or None,
        options=options.model_copy(update=asked | limits_of(project.id)),
    )


def begin(batch: Batch, sheet: Sheet, only: Collection[int] | None = None) -> None:
    """Keep a batch and run it, unless it is running: that was a second click."""
    if not storage().is_running(batch.id):
        launch(bench(), storage().keep(batch, sheet), owner=visitor().owner, only=only)


def in_plain_words(spec: str) -> str | None:
    try:
        return parse(spec).describe(language())
    except InputError:
        return None


def _column_buttons(form: Unsent, draft: Draft, sheet: Sheet) -> None:
    def insert(column: str) -> None:
        form.put("prompt", form.get("prompt", draft.template) + f"{{{{{column}}}}}")

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lab-columns-row"):
        st.caption(tr("lab_page.insert"), width="content")
        for place, column in enumerate(sheet.columns[:_COLUMN_BUTTONS]):
            if column != draft.reference:
                label = literal(f"{{{{{column}}}}}", 40)
                st.button(label, key=f"lab-insert-{place}", size="medium", on_click=insert, args=(column,))


def _wanted(form: Unsent, start: Draft) -> Requirements:
    checks, criteria = start.options.checks or (), start.options.criteria or ()
    return form.get("must", Requirements(checks=tuple(checks), criteria=tuple(criteria)))


def _requirements(form: Unsent, start: Draft, draft: Draft) -> None:
    wanted, key = _wanted(form, start), f"lab-must-{form.about}"
    # A check from the command line, such as `words:<={{limit}}`, may have no plain form until it is filled.
    unfilled = tuple(spec for spec in wanted.checks if in_plain_words(spec) is None)
    plain = tuple(spec for spec in wanted.checks if spec not in unfilled)

    def keep(now: Requirements) -> None:
        form.put("must", now.model_copy(update={"checks": (*now.checks, *unfilled)}))

    st.session_state[key] = wanted.model_copy(update={"checks": plain})
    requirements(st.session_state[key], key=key, beside=suggest_button, on_change=keep)
    if unfilled:
        st.caption(literal(" · ".join(unfilled)))
    prompt = "\n\n".join(filter(None, [draft.system, draft.template]))
    suggest_checks(prompt, draft.options, key=key, on_change=keep)


def _reference(start: Draft, columns: Collection[str]) -> str:
    return start.reference if start.reference and start.reference in columns else ""


def _reference_and_reflection(form: Unsent, start: Draft, sheet: Sheet) -> None:
    labels = {"": tr("lab_page.no_reference"), **{column: column for column in sheet.columns}}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        label, hint = tr("lab_page.reference"), tr("lab_page.reference_help")
        form.choice(st.selectbox, "reference", label, labels, _reference(start, labels), help=hint, width=260)
        form.field(
            st.toggle, "reflect", tr("lab_page.reflect"), not start.as_is, help=tr("lab_page.reflect_help")
        )


def _documents(start: Options) -> str:
    """A batch from the command line may have some, and running it again must not drop them unseen."""
    return " · ".join(document.name for document in (*(start.sources or ()), *(start.styles or ())))


def _as_is_settings(start: Draft) -> dict[str, float]:
    usual = Writer().model_dump(include={"temperature", "max_tokens"})
    return usual | start.options.model_dump(include=set(usual), exclude_none=True)


def _settings(form: Unsent, start: Draft, *, as_is: bool) -> None:
    if not as_is:
        settings = RunSettings(form, start.options, recipes_on_offer(), for_batch=True)
        settings.draw()
        settings.draw_tests()
        return
    usual, numbers = usual_models(), _as_is_settings(start)
    number = partial(form.field, st.number_input)
    with st.grid(4, min_column_width=190):
        if visitor().is_host:
            for name, model in (("model", usual and usual.writer), ("judge_model", usual and usual.judge)):
                how = {"placeholder": model.name if model else None, "help": tr("lab_page.model_help")}
                form.field(
                    st.text_input, name, tr(f"lab_page.{name}"), getattr(start.options, name) or "", **how
                )
        number(
            "temperature",
            tr("lab_page.temperature"),
            numbers["temperature"],
            min_value=0.0,
            max_value=2.0,
            step=0.1,
        )
        number(
            "max_tokens", tr("lab_page.max_tokens"), numbers["max_tokens"], min_value=1, max_value=1_000_000
        )


def _limits(form: Unsent) -> int | None:
    """Returns the rows to run at once."""
    if not (limits := limits_of(form.about)):
        return None
    number = partial(form.field, st.number_input)
    with st.grid(4, min_column_width=190):
        number("budget", tr("lab_page.budget"), limits["budget"], min_value=0.0, step=0.5, format="%g")
        how = {"min_value": 1, "step": 100_000, "placeholder": tr("studio.none")}
        number("token_budget", tr("lab_page.token_budget"), limits["token_budget"], **how)
        at_once: int = number(
            "concurrency", tr("lab_page.concurrency"), USUAL_AT_ONCE, min_value=1, max_value=MOST_AT_ONCE
        )
    return at_once


def _plan(project: Project, sheet: Sheet, draft: Draft, concurrency: int | None) -> _Plan | RedraftError:
    try:
        batch = plan_batch(
            bench(),
            sheet,
            draft.template,
            draft.options,
            owner=visitor().owner,
            concurrency=concurrency,
            system=draft.system,
            as_is=draft.as_is,
            reference=draft.reference,
            project=project.tag(project.sheet),
        )
        cases = batch.cases(sheet)
        return batch, cases, estimate.guess(bench(), batch, cases, owner=visitor().owner)
    except RedraftError as error:
        return error


def _example(sheet: Sheet, batch: Batch, cases: list[Case]) -> None:
    case = next(case for case in cases if not case.problem)
    specs = case.checks
    if not batch.as_is:
        with suppress(InputError):  # This row may be one that cannot run, which its result will say.
            specs = tuple(batch.checks_for(case, bench(), visitor().owner))
    musts = [*(parse(spec).describe(language()) for spec in specs), *case.criteria]
    musts += [tr("lab_page.like_reference", text=case.reference[:200])] if case.reference else []
    texts = {"system": case.system, "user": case.task}
    show_html(
        block(
            "stack",
            heading(tr("lab_page.example_as_is" if batch.as_is else "lab_page.example", row=case.row)),
            *(
                block(
                    "message", words("title", tr(f"lab_page.role_{role}")), words("sent", text[:_SHOWN_CHARS])
                )
                for role, text in texts.items()
                if text
            ),
            words(
                "small",
                tr("lab_page.scored_by", what=" · ".join(musts)) if musts else tr("lab_page.unscored"),
            ),
        )
    )
    if problems := [case.problem for case in cases if case.problem]:
        alert(tr("lab_page.problem_rows", n=len(problems), why=problems[0]), "warning")
    for column, numbers in list(gaps(sheet, batch).items())[:_ROWS_NAMED]:
        rows = tr("lab_page.list_comma").join(map(str, numbers[:_ROWS_NAMED])) + "…" * (
            len(numbers) > _ROWS_NAMED
        )
        alert(tr("lab_page.empty_cells", column=column, n=len(numbers), rows=rows), "warning")


def _buttons(form: Unsent, sheet: Sheet, plan: _Plan | RedraftError) -> None:
    # Never disabled: the click that leaves the prompt box comes before the page has seen the prompt.
    with st.container(horizontal=True, vertical_alignment="center"):
        label = tr("lab_page.run_all", n=len(sheet.rows))
        every = st.button(label, key="lab-run", type="primary", icon=":material/play_arrow:")
        many = len(sheet.rows) > TRIAL_ROWS
        few = many and st.button(tr("lab_page.try_rows", n=TRIAL_ROWS), key="lab-try")
    if isinstance(plan, RedraftError):
        if few or every:
            alert(plan.message)
        return
    batch, cases, guess = plan
    ended = sum(not row.error for row in outcomes_of(batch, "planned").values())
    spent = storage().spent(batch.id)
    if ended < batch.total:
        likely = estimate.scale_up(batch, spent, ended) if ended and spent.tokens else guess
        st.caption(literal(estimate_line(likely, batch, language())))
    else:
        st.caption(tr("lab_page.already_run"))
    with caught():
        if few or every:
            first = [index for index, case in enumerate(cases) if not case.problem][:TRIAL_ROWS]
            begin(batch, sheet, first if few else None)
            memory().batch_id, memory().started = batch.id, True
            form.clear("replaced")
            _show_outputs(form.about)
            st.rerun()


def _show_outputs(project_id: str) -> None:
    """Someone who is comparing versions goes on comparing."""
    form = Unsent("lab-table", project_id)
    if form.get("tab", "") not in ("", "lab_page.tab_rows", "lab_page.tab_versions"):
        form.clear("tab")
