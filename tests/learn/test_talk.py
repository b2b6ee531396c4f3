"""The talk in docs/teaching.md quotes its recordings."""

import re
from html import unescape

import pytest

from reflection.learn.catalogue import offered, recording
from reflection.views.slides.deck import deck
from tests.support.app import ROOT


@pytest.mark.parametrize(("language", "column"), [("en", 0), ("zh", 1)])
def test_the_talk_stops_at_slides_that_its_recordings_have_in_that_order(language, column):
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    parts = re.findall(r"Open \*\*(.+)\*\* \((.+)\)\.\n\n.*\n.*\n((?:\|.*\n)+)", manual)
    assert len(parts) == 3
    names = {brief.title.of(language): brief.name for brief in offered(language)}
    for *titles, rows in parts:
        shipped = recording(names[titles[column]])
        assert shipped.run.setup.language == language
        slides = iter(deck("talk", shipped.log, language).slides)
        screens = (unescape(re.sub("<.*?>", "", one.title + one.html + one.why)) for one in slides)
        for row in rows.splitlines():
            stop = row.split("|")[1 + column].strip()
            assert any(stop in screen for screen in screens), stop
