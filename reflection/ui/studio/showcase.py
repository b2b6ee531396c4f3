"""A real recorded result, so that the first screen explains the product."""

from functools import cache

import streamlit as st

from reflection.i18n import Language, t
from reflection.learn.catalogue import first, recording
from reflection.ui.document import document
from reflection.ui.replay.offer import replay_link
from reflection.ui.safe import show_html
from reflection.ui.session import language, tr
from reflection.views.document import document_html
from reflection.views.html import badge, block, words
from reflection.views.tracked_changes import lineage
from reflection.views.verdict import facts


def showcase(*, with_link: bool) -> None:
    heading, text = _html(language())
    with st.container(border=True, key="studio-showcase"):
        show_html(heading)
        document(text, key="showcase")
        st.caption(tr("studio.how_it_works"))
        if with_link:
            replay_link(first(language()))


@cache
def _html(reader: Language) -> tuple[str, str]:
    """What was asked and how it scored; and the text with its changes."""
    run = recording(first(reader)).run
    rounds = lineage(run, whole=True)
    model = run.setup.models.writer.name.rpartition("/")[2]
    made_by = t("studio.mended_by" if run.setup.draft else "studio.recorded_by", reader, model=model)
    before, after = (
        " · ".join([t("timeline.round", reader, n=one.number), *facts(one, reader)])
        for one in (rounds[0], rounds[-1])
    )
    heading = block(
        "stack",
        block("heading", badge(t("studio.recorded", reader), "accent"), words("small", made_by)),
        words("asked-for", run.task),
        block("heading", badge(before, "warn"), "→", badge(after, "good" if run.approved else "plain")),
    )
    return heading, document_html(run, rounds, rounds[0].draft, reader, view="changes")
