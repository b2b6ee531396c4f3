"""Using the Studio with no browser, after the fixture `studio_pages`."""

import html
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from reflection.runtime.workbench import Workbench
from reflection.schema.options import Options


def studio(run_id=None, recipe="producer-critic"):
    page = AppTest.from_file(Path("entry.py").resolve(), default_timeout=120)
    if recipe:
        page.query_params["recipe"] = recipe
    if run_id:
        page.query_params["run"] = run_id
    return page.run()


def finished(workbench, **options):
    return studio(workbench.wait(workbench.start("Write a slogan.", Options(**options))).id)


def unfolded(page):
    return widget(page.button, "Edit task").click().run()


def more_settings(page):
    page.session_state["studio-more"] = True
    return page.run()


def task_box(page):
    return widget(page.text_area, "What should be written?")


def widget(widgets, label):
    return next(each for each in widgets if each.label == label)


def press(page, label):
    """Press, wait for any run that this sets going, and give the run."""
    widget(page.button, label).click().run()
    run_id = page.session_state["studio"].run_id
    run = run_id and Workbench.shared().wait(run_id)
    assert not page.run().exception
    return run


def shown(page):
    drawn = [element.proto.body for element in page.main.get("html")]
    said = [element.value for kind in ("error", "warning", "info", "caption") for element in page.get(kind)]
    return html.unescape(re.sub(r"<[^>]+>", " ", " ".join(drawn))) + " ".join(said).replace("\\", "")
