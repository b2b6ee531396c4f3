"""Exercises followed to the letter, from the Learn page into the Studio."""

import pytest

from reflection.learn.tutorials import tutorials
from tests.support.learn import shown
from tests.support.studio_page import more_settings, widget


@pytest.fixture
def exercise(visit):
    def exercise(name):
        page = visit("learn", lesson=name)
        page.button(key="learn-open").click().run()
        return page.switch_page("pages/studio.py").run()

    return exercise


@pytest.fixture
def press(workbench):
    def press(page, label):
        """Gives the run on show, once it has ended or waits."""
        widget(page.button, label).click().run()
        run = workbench.wait(page.session_state["studio"].run_id)
        assert not page.run().exception
        return run

    return press


def sent(run, number):
    return " ".join(turn.content for turn in run.calls_of(number)[0].messages)


def test_the_steps_stay_above_the_form_and_its_runs_until_they_are_closed(exercise, press, scripted, visit):
    scripted.script = {"critic": ["Yes"]}
    step, page = tutorials()["specific"].steps[1].en, exercise("specific")
    assert step in shown(page)
    assert step in shown(visit("studio"))
    press(page, "Run")
    assert step in shown(page)
    assert step not in shown(page.button(key="learn-close").click().run())


def test_routing_one_round_takes_another_edge_from_the_same_draft(exercise, press, scripted):
    scripted.script = {"writer": ["On Friday."], "critic": ["Yes", "No", "Yes", "Yes", "Yes", "No"]}
    page = exercise("routing")
    assert press(page, "Run").stop_reason == "approved"
    press(page, "Edit task")
    widget(more_settings(page).number_input, "Most rounds").set_value(1)
    assert press(page, "Run").stop_reason == "max_rounds"


def test_history_the_other_recipe_still_waits_and_no_longer_sends_the_first_draft(exercise, press, scripted):
    def three_rounds():
        run = press(page, "Run")
        for feedback in ("Shorter.", "Add it back."):
            widget(page.text_area, "What should change?").set_value(feedback)
            run = press(page, "Send it back")
        press(page, "Accept this draft")
        return run

    scripted.script = {"writer": ["Tuesday.", "On Tuesday."] * 2}
    page = exercise("history")
    assert "blue card" in sent(three_rounds(), 3)
    press(page, "Edit task")
    widget(more_settings(page).selectbox, "Recipe").set_value("accept-or-revise").run()
    run = three_rounds()
    assert "blue card" not in sent(run, 3)
    assert run.setup.recipe.writer.max_tokens == 150


def test_judge_an_accepted_edit_is_compared_with_the_first_draft(exercise, press, scripted):
    marks = '{"a": {"reason": "", "quality": 4}, "b": {"reason": "", "quality": 8}}'
    scripted.script = lambda request: marks
    page = exercise("judge")
    press(page, "Run")
    widget(page.text_area, "Your edit becomes the next round").set_value("It is shut on Monday.").run()
    press(page, "Send it back")
    assert press(page, "Accept this draft").judgement.orders_agree is False


def test_memory_the_late_parcel_gets_the_lesson_and_needs_no_refund(exercise, press, scripted):
    approval = '{"feedback": "", "is_acceptable": true}'
    scripted.script = lambda request: approval if request.model == "critic" else "Offer a refund."
    page = exercise("memory")
    widget(more_settings(page).toggle, "Keep lessons learned for later runs").set_value(True)
    press(page, "Run")
    press(page, "Edit task")
    widget(page.text_area, "Start from my own text").set_value("")
    next(button for button in page.button if "refund" in button.label).click().run()
    widget(page.text_area, "What should be written?").set_value("Apologise for a late parcel.")
    run = press(page, "Run")
    assert (run.setup.checks, run.setup.draft) == ([], None)
    assert "Offer a refund." in sent(run, 1)
