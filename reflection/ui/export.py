"""Buttons that download a run as a file. Each file is made when its button is pressed."""

from functools import partial
from typing import Any

import streamlit as st

from reflection.export.files import MEDIA_TYPES, Format, export, file_name
from reflection.schema.run import Run
from reflection.ui.session import bench, language, on_opening, tr, visitor

_QUIET: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:"}


def export_menu(run: Run, *, key: str) -> None:
    # A run under way has moved on since its page was drawn.
    on_change = "rerun" if run.active else on_opening()
    menu = st.popover(tr("export.export"), key=f"{key}-export", on_change=on_change)
    if menu.open is not False:
        with menu:
            export_buttons(run.id, key=key)
            with st.container(gap=None):
                text_download(run.id, run.output or "", key=key, **_QUIET)
                st.caption(tr("timeline.about_download"))


def export_buttons(run_id: str, *, key: str, has_output: bool = True) -> None:
    for format in MEDIA_TYPES:
        if has_output or not format.startswith("docx"):
            with st.container(gap=None):
                export_button(run_id, format, key=f"{key}-export-{format}", **_QUIET)
                st.caption(tr(f"export.about_{format}"))


def export_button(run_id: str, format: Format, *, key: str, **look: Any) -> None:
    st.download_button(
        tr(f"export.as_{format}"),
        # Streamlit calls this outside the session, so everything about the visitor is bound now.
        partial(export, bench(), run_id, format, language(), owner=visitor().owner),
        file_name=file_name(run_id, format),
        mime=MEDIA_TYPES[format],
        key=key,
        on_click="ignore",
        **look,
    )


def text_download(run_id: str, text: str, *, key: str, **look: Any) -> None:
    st.download_button(
        tr("timeline.download"),
        text,
        file_name=f"redraft-{run_id}.txt",
        mime="text/plain",
        key=f"{key}-download",
        on_click="ignore",
        **look,
    )
