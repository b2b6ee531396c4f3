"""The Studio's form: what it opens with, what it keeps, and what reaches a run."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from reflection.recipes import Recipes, built_in_sources
from reflection.schema.model import EARLIER_LOCAL
from reflection.store import OWNER
from tests.support.studio import verdict
from tests.support.studio_page import (
    finished,
    more_settings,
    press,
    shown,
    studio,
    task_box,
    unfolded,
    widget,
)

pytestmark = pytest.mark.usefixtures("studio_pages")


def test_an_empty_task_and_an_unknown_run_get_plain_messages(scripted):
    page = studio("nosuchrun")
    assert "There is no run “nosuchrun”" in shown(page)
    widget(page.button, "Run").click().run()
    assert "The task is empty" in shown(page)
    assert scripted.requests == []


def test_the_form_reaches_the_run_and_comes_back_from_it(scripted):
    scripted.script = {"other": ["Fresh bread daily."], "critic": [verdict(40, "Dull."), verdict(80)]}
    page = more_settings(studio())
    widget(page.text_area, "What should be written?").set_value("Write a slogan.")
    widget(page.text_area, "Start from my own text").set_value("Bread.")
    widget(page.text_input, "Writer's model").set_value("other")
    numbers = {"Most rounds": 2, "Score needed": 70, "Writer's temperature": 1.1, "Budget in US dollars": 0.5}
    for label, value in numbers.items():
        widget(page.number_input, label).set_value(value)
    widget(page.selectbox, "Kind of requirement").set_value("words_most").run()
    widget(page.button, "Add").click().run()
    assert "Fill in every box" in shown(page)
    widget(page.number_input, "Number").set_value(8)
    widget(page.button, "Add").click().run()

    run = press(page, "Run")
    assert [round_.draft for round_ in run.rounds] == ["Bread.", "Fresh bread daily."]
    assert (run.setup.checks, run.setup.budget) == (["words:<=8"], 0.5)
    assert scripted.requests[1].body["temperature"] == 1.1

    again = more_settings(unfolded(studio(run.id)))
    assert {label: widget(again.number_input, label).value for label in numbers} == numbers
    assert press(again, "Run").setup == run.setup


def test_clear_drops_what_an_example_left_in_the_folded_settings(scripted):
    page = studio(recipe=None)
    widget(page.button, "Fibonacci").click().run()
    assert "fib(10)" in widget(page.text_area, "Tests for code").value
    widget(page.button, "Clear").click().run()
    assert {area.value for area in page.text_area} == {""}
    assert widget(more_settings(page).selectbox, "Recipe").value == "mend"


def test_settings_outlive_a_switch_of_language_a_reload_and_a_look_at_another_run(scripted, workbench):
    scripted.script = {"writer": ["One."], "critic": [verdict(95)]}
    page = studio()
    widget(more_settings(page).selectbox, "Recipe").set_value("checklist").run()
    widget(more_settings(page).selectbox, "Pause for me").set_value("critique").run()
    page.session_state["language"] = "zh"
    assert widget(more_settings(page.run()).selectbox, "配方").value == "checklist"
    page.text_area[0].set_value("Mine, and unsent.").run()
    page = more_settings(widget(finished(workbench).button, "New task").click().run())
    assert task_box(page).value == "Mine, and unsent."
    assert [widget(page.selectbox, label).value for label in ("Recipe", "Pause for me")] == [
        "checklist",
        "critique",
    ]


def test_what_an_example_replaced_can_be_brought_back(scripted):
    page = studio()
    widget(page.text_area, "Start from my own text").set_value("An hour's work.")
    for example in ("Customer reply", "Fibonacci"):
        widget(page.button, example).click().run()
    assert widget(page.text_area, "Start from my own text").value == ""
    page = widget(studio().button, "Bring back what I typed").click().run()
    assert [area.value for area in page.text_area] == ["", "An hour's work."]


def test_a_requirement_read_from_the_task_is_removed_with_a_click_and_never_becomes_a_stated_one(scripted):
    scripted.script = lambda request: verdict(95) if request.model == "critic" else "Fresh bread."
    page = studio()
    task_box(page).set_value('Write a slogan in under 9 words. Do not use the word "cheap".')
    widget(more_settings(page).toggle, "Read requirements from the task").set_value(True).run()
    chips = [button for button in page.button if "-chip-" in (button.key or "")]
    assert ["under 9 words" in chips[0].label, "cheap" in chips[1].label] == [True, True]
    chips[1].click().run()
    first = press(page, "Run")
    assert first.setup.checks == [one.text for one in first.setup.read] == ["words:<9"]

    task_box(unfolded(page)).set_value('Write a slogan. Do not use the word "cheap".')
    assert press(page, "Run").setup.checks == []


def test_a_saved_recipe_is_used_as_it_now_is_and_an_old_runs_copy_is_named_as_one(scripted, workbench):
    scripted.script = lambda request: verdict(95) if request.model == "critic" else "Fresh bread."
    recipes, source = Recipes(workbench.store, OWNER), built_in_sources()["producer-critic"]
    source = source.replace('name = "producer-critic"', 'name = "mine"')
    recipes.save(source)
    page, old = studio(recipe="mine"), finished(workbench, recipe="mine")
    recipes.save(re.sub(r"(?m)^rounds = \d+", "rounds = 7", source).replace("{{task}}", "Now: {{task}}"))
    assert widget(more_settings(page).number_input, "Most rounds").value == 7
    assert "as that run used it" in shown(unfolded(old))


def test_another_recipe_after_a_run_keeps_what_was_changed_and_brings_its_own_for_the_rest(
    scripted, workbench
):
    scripted.script = lambda request: verdict(95) if request.model == "critic" else "Fresh bread."
    page = unfolded(
        finished(workbench, recipe="yes-no", criteria=["Short?"], all_rounds=True, max_tokens=150)
    )
    widget(more_settings(page).selectbox, "Recipe").set_value("producer-critic").run()
    recipe = press(page, "Run").setup.recipe
    assert (recipe.name, recipe.all_rounds, recipe.writer.max_tokens) == ("producer-critic", True, 150)
    assert recipe.threshold == 90


def test_the_small_local_model_comes_with_its_caveats(monkeypatch):
    monkeypatch.setenv("LLM_MODEL_ID", EARLIER_LOCAL)
    page = studio(recipe=None)
    assert not page.warning
    widget(page.text_area, "What should be written?").set_value("给顾客写一封道歉信。")
    widget(more_settings(page).selectbox, "Recipe").set_value("producer-critic").run()
    assert "poor at Chinese" in shown(page)
    assert "means little" in shown(page)


def test_the_first_page_loads_nothing_that_only_a_run_needs():
    script = f"""
import sys
from streamlit.testing.v1 import AppTest
page = AppTest.from_file({str(Path("entry.py").resolve())!r}).run(timeout=120)
heavy = "langchain_core", "langgraph", "openai", "httpx2", "reflection.ui.studio.result"
print(bool(page.text_area), [name for name in heavy if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "True []"
