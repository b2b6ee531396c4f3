"""Clicks in a finished run of 10 rounds and 2,000 words with a source, against a click on a bare page.

The browser times each click, from the press until the first frame that shows the answer has been painted.
Each is paired with a click on the bare page, made straight after it. No round is opened twice.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from playwright.sync_api import Page

from benchmarks import report
from benchmarks.figures import ratio, spread
from benchmarks.scripted_run import apart, options_for
from benchmarks.start import OFFLINE
from reflection.runtime.workbench import Workbench
from tests.support.app import serve
from tests.support.browser import launch, settle, visit
from tests.support.endpoint import Endpoint
from tests.support.studio import verdict

ROUNDS = 10
WORDS = 2_000

_BARE_PAGE = """import streamlit as st
st.title("Bare")
st.text_area("Task")
st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Run")
st.text(st.session_state["clicks"])
"""
_STOPWATCH = """(watched) => {
  const read = () => [...document.querySelectorAll(watched)]
    .filter((one) => one.checkVisibility()).map((one) => one.textContent).join();
  const before = read();
  window.answered = new Promise((resolve, reject) => addEventListener("pointerdown", (press) => {
    setTimeout(reject, 20000, `No answer in ${watched}`);
    const painted = () => resolve(performance.now() - press.timeStamp);
    const look = () => read() === before ? requestAnimationFrame(look) : setTimeout(painted);
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
_OUTPUT = ".st-key-studio-output"


class Click(NamedTuple):
    kind: str
    target: str
    watched: str
    """The click is answered once the words in view in these elements are no longer the same."""


_BARE_CLICK = Click("a bare page", "[data-testid=stButton] button", "[data-testid=stText]")


def finished_run(bench: Workbench, endpoint: Endpoint) -> str:
    """The critic quotes what the next round changes, and likes each draft better than the one before."""
    drafts = list(accumulate(range(ROUNDS), report.revised, initial=report.sentences(WORDS, 0)))
    replies = []
    for number, (draft, following) in enumerate(pairwise(drafts)):
        quote = next(old for old, new in zip(draft, following, strict=True) if old != new)
        issues = f"“{quote}” is too vague to act on.", "Some remarks repeat each other."
        replies += [report.written(draft), verdict(50 + 4 * number, *issues, quote=quote)]
    endpoint.script = replies
    source = report.source(5 * WORDS, 0)
    asked = {"rounds": ROUNDS, "max_tokens": 4 * WORDS, "budget": 10, "sources": [source]}
    options = options_for(endpoint.url).model_copy(update=asked)
    run = bench.wait(bench.start("Write the yearly report for our members.", options))
    assert run.best_round == ROUNDS, (run.stop_reason, run.error)
    return run.id


def clicks() -> Iterator[Click]:
    for number in range(2, ROUNDS):
        round_ = f"[class*=st-key-studio-][class*=-round-{number}-]"
        text = f"{round_} .rd-text"
        yield Click("open a round", f"{round_} summary", text)
        yield Click("switch its tab", f"{round_} [role=tab]", text)
        yield Click("", f"{round_} summary", text)
    for _ in range(2, ROUNDS):
        yield Click("Text or Changes", f"{_OUTPUT} [data-show=text]", f"{_OUTPUT} [data-pane]")
        yield Click("a figure's source", f"{_OUTPUT} [data-pane=text] [data-note]", f"{_OUTPUT} .rd-popup")
        yield Click("Text or Changes", f"{_OUTPUT} [data-show=changes]", f"{_OUTPUT} [data-pane]")
    for decision in ("accept", "reject"):
        for _ in range(2, ROUNDS):
            yield Click(f"{decision} a change", f"{_OUTPUT} [data-do={decision}]", f"{_OUTPUT} .rd-tabs")
    for _ in range(2, ROUNDS):
        yield Click("open the task's form", ".st-key-studio-edit-task button", ".st-key-studio-run")
        yield Click("", ".st-key-studio-edit-task button", ".st-key-studio-run")


def milliseconds(page: Page, click: Click) -> float:
    target = page.locator(click.target).first
    target.hover()
    page.evaluate(_STOPWATCH, click.watched)
    page.mouse.down()
    page.mouse.up()
    took = float(page.evaluate("answered"))
    settle(page)
    page.evaluate("new Promise((resolve) => requestIdleCallback(() => resolve(), { timeout: 500 }))")
    return took


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    pairs = defaultdict[str, list[tuple[float, float]]](list)
    with TemporaryDirectory() as folder, Endpoint() as endpoint:
        with patch.dict(os.environ, apart(folder)), closing(Workbench()) as bench:
            run_id = finished_run(bench, endpoint)
        script = Path(folder, "bare.py")
        script.write_text(_BARE_PAGE)
        with (
            serve(Path(folder), endpoint, apart(folder)) as app,
            serve(Path(folder), endpoint, OFFLINE, script=script) as bare_app,
            launch() as browser,
        ):
            page, bare = visit(browser), visit(browser)
            page.goto(f"{app.url}?run={run_id}")
            page.locator(f"{_OUTPUT} .rd-tabs").wait_for()
            bare.goto(bare_app.url)
            milliseconds(bare, _BARE_CLICK)
            # A reader takes this long to find something to click, and the app loads its libraries meanwhile.
            page.wait_for_timeout(5_000)
            for click in clicks():
                took = milliseconds(page, click)
                if click.kind:
                    pairs[click.kind].append((took, milliseconds(bare, _BARE_CLICK)))
    print(f"a bare page: {spread([theirs for each in pairs.values() for _, theirs in each], '.0f')} ms")
    for kind, each in pairs.items():
        ours, theirs = zip(*each, strict=True)
        print(f"{kind}: {spread(ours, '.0f')} ms; ratio {ratio(ours, theirs)}")


if __name__ == "__main__":
    main()
