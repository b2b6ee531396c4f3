"""A run's final output: the best draft, why it is best, and buttons to copy or download it."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import quote

import streamlit as st

from reflection.sandbox import code_of
from reflection.schema.run import Run
from reflection.ui.code import code_button
from reflection.ui.export import text_download
from reflection.ui.safe import show_html, show_text
from reflection.ui.session import language, tr
from reflection.views.outcome import first_and_best_html, judge_html
from reflection.views.text import text_html
from reflection.views.usage import step_calls_html, usage_html
from reflection.views.verdict import reasons_html, verdict_html

# An email has no stylesheet of ours.
_CELL_STYLE = "border:1px solid #ccc;padding:4px 10px;"

_quoted = lru_cache(maxsize=16)(quote)


def final_output(run: Run, *, key: str) -> None:
    """For reading only. `key` must be unique on the page."""
    with st.container(border=True, key=f"{key}-final-pane"):
        if run.output is None:
            no_output(run)
        else:
            show_html(verdict_html(run, language()))
            with st.container(key=f"{key}-output"):
                show_text(run.output, code=run.setup.runs_code)
            with st.container(horizontal=True, vertical_alignment="center"):
                copy_buttons(run.output, code=run.setup.runs_code)
                text_download(run.id, run.output, key=key)
            if run.status == "done":
                show_html(reasons_html(run, language()))
        show_html(usage_html(run, language()))
    code_button(run, key=key)
    comparisons(run, key=key)


def no_output(run: Run) -> None:
    st.caption(tr("timeline.output_to_come" if run.active else "timeline.no_output"))


def comparisons(run: Run, *, key: str) -> None:
    """The first draft against the best: by the judge, and side by side."""
    if judged := judge_html(run, language()):
        with st.container(border=True, key=f"{key}-judge"):
            show_html(judged + step_calls_html(run, "judge", language()))
    if compared := first_and_best_html(run, language()):
        with st.expander(tr("timeline.first_and_best"), run.setup.runs_code, key=f"{key}-first-and-best"):
            show_html(compared)


def copy_buttons(text: str, *, code: bool) -> None:
    """They copy in the browser, with no rerun. Prose is pasted formatted where it can be, else as written."""
    formatted = "" if code else text_html(text).replace("<table>", '<table style="border-collapse:collapse">')
    formatted = re.sub(r'<(t[dh])(?: style="([^"]*)")?>', rf'<\1 style="{_CELL_STYLE}\2">', formatted)
    _copy_button(tr("timeline.copy"), text, formatted)
    if code and (program := code_of(text)) and program.source != text:
        _copy_button(tr("timeline.copy_code"), program.source, "")


def _copy_button(label: str, text: str, formatted: str) -> None:
    faces = f"<span>{escape(label)}</span><span>{escape(tr('timeline.copied'))}</span>"
    data = f'data-copy="{_quoted(text)}" data-formatted="{_quoted(formatted)}"'
    st.html(f'<button class="rd-copy" {data}>{faces}</button>', width="content")
