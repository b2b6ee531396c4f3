"""A saved recipe that is changed on its page, and then used in the Studio."""

import shutil

import pytest
from streamlit.testing.v1 import AppTest

from reflection.recipes import Recipes
from reflection.schema.options import Options
from reflection.store import OWNER
from tests.support.app import ROOT
from tests.support.bench import scored
from tests.support.studio_page import more_settings

MINE = """name = "mine"
rounds = 2
writer.draft = "Old: {{task}}"
critic = { reply = "json", fields.score = "score", prompt = "{{draft}}" }
"""
ENTRY = """import streamlit as st
st.navigation(["pages/studio.py", "pages/recipes.py", "pages/settings.py"]).run()
"""


@pytest.fixture
def page(workbench, scripted, tmp_path):
    scripted.script = lambda request: scored(95) if request.model == "critic" else "Fresh bread."
    Recipes(workbench.store, OWNER).save(MINE)
    shutil.copytree(ROOT / "pages", tmp_path / "pages")
    (tmp_path / "entry.py").write_text(ENTRY)
    return AppTest.from_file(tmp_path / "entry.py", default_timeout=120).run()


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def change_recipe(page, widgets, label, value):
    page.switch_page("pages/recipes.py").run()
    page.button(key="recipes-open-mine").click().run()
    labelled(page.button, "Edit").click().run()
    labelled(getattr(page, widgets), label).set_value(value)
    labelled(page.button, "Save").click().run()
    page.query_params.clear()
    page.switch_page("pages/studio.py").run()


def run_task(page, workbench, task):
    labelled(page.text_area, "What should be written?").set_value(task)
    labelled(page.button, "Run").click().run()
    return workbench.wait(page.session_state["studio"].run_id)


def test_the_studio_runs_the_new_number_of_rounds(page, workbench):
    labelled(more_settings(page).selectbox, "Recipe").set_value("mine").run()
    change_recipe(page, "number_input", "Most rounds", 7)
    assert run_task(page, workbench, "Write a slogan.").setup.recipe.rounds == 7


def test_an_old_runs_form_says_that_its_recipe_is_the_old_one_and_offers_the_saved_one(page, workbench):
    old = workbench.wait(workbench.start("Write a slogan.", Options(recipe="mine")))
    change_recipe(page, "text_area", "Asking for the first draft · English tasks", "New: {{task}}")
    page.query_params["run"] = old.id
    labelled(page.run().button, "Edit task").click().run()
    assert any("as that run used it" in caption.value for caption in page.caption)
    labelled(more_settings(page).selectbox, "Recipe").set_value("mine").run()
    assert run_task(page, workbench, "Write a motto.").calls[0].messages[-1].content == "New: Write a motto."


def test_use_in_the_studio_keeps_the_task_and_the_users_own_text(page, workbench):
    labelled(page.text_area, "What should be written?").set_value("Tidy this.")
    page.text_area[1].set_value("Our bread.").run()
    page.switch_page("pages/recipes.py").run().button(key="recipes-use-mine").click().run()
    labelled(page.switch_page("pages/studio.py").run().button, "Run").click().run()
    run = workbench.wait(page.session_state["studio"].run_id)
    assert (run.recipe, run.task, run.output) == ("mine", "Tidy this.", "Our bread.")
