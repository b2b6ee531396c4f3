"""The Learn and Present pages, and the Studio's offer of a replay, with no browser."""

import pytest

from reflection.i18n import LANGUAGES
from reflection.learn.catalogue import offered, recording
from reflection.learn.tutorials import tutorials
from tests.support.bench import scored
from tests.support.learn import shown
from tests.support.studio_page import more_settings


def links(page):
    return [element.proto.label for element in page.get("page_link")]


@pytest.mark.parametrize("name", tutorials())
def test_a_tutorial_keeps_its_finding_until_asked_then_fills_in_the_studio(visit, name):
    tutorial, page = tutorials()[name], visit("learn", lesson=name)
    assert tutorial.finding.of("en")[:40] not in shown(page)
    page.radio[0].set_value(tutorial.correct)
    page.button(key="learn-reveal").click().run()
    assert "You predicted it" in shown(page)
    for language in LANGUAGES:
        page.session_state["language"] = language
        assert tutorial.finding.of(language)[:40] in shown(page.run())

    page.button(key="learn-open").click().run()
    assert page.text_area[0].value == tutorial.brief("zh").task
    assert tutorial.steps[0].zh in shown(page)
    boxes = more_settings(page.switch_page("pages/studio.py")).selectbox
    assert tutorial.brief("zh").options.recipe in [box.value for box in boxes]


def test_a_prediction_stands_once_the_answer_is_seen_until_the_lessons_start_over(visit):
    page = visit("learn", lesson="loop")
    page.radio[0].set_value(0).run()
    page.button(key="learn-reveal").click().run()
    assert "Not this time" in shown(page)

    page = visit("learn", lesson="loop")
    assert (page.radio[0].value, page.radio[0].disabled) == (0, True)
    assert "Not this time" in shown(page.button(key="learn-reveal").click().run())
    assert "Not this time" not in shown(page.button(key="learn-start-over").click().run())
    assert (page.radio[0].value, page.radio[0].disabled) == (None, False)


def test_a_newcomer_in_chinese_is_shown_the_chinese_letter(visit):
    page = visit("studio")
    page.session_state["language"] = "zh"
    assert "prices-zh" in str([link.proto for link in page.run().get("page_link")])


def test_an_own_run_is_replayed_without_a_call(visit, play, scripted):
    run = play(["My own words."], [scored(95)])
    calls = len(scripted.requests)
    page = visit("present", run=run.id, view="timeline")
    assert "My own words." not in shown(page)
    assert "My own words." in shown(page.button(key="replay-step").click().run())
    assert not page.exception
    assert len(scripted.requests) == calls


def test_somebody_elses_run_is_not_replayed(visit, workbench):
    page = visit("present", run=workbench.adopt(recording("fibonacci").log, owner="another"))
    assert page.error
    assert 'rd-recorded">' not in shown(page)


def test_an_unknown_recording_is_named_and_the_real_ones_are_listed(visit):
    page = visit("present", recording="../takes")
    assert "no recording called" in page.error[0].value
    assert len(links(page)) > len(offered("en"))


def test_with_a_hosted_model_the_empty_studio_still_offers_one_replay(visit, play):
    assert links(visit("studio")).count("Watch a recorded run") == 1
    run = play(["Done."], [scored(95)])
    assert "Watch a recorded run" not in links(visit("studio", run=run.id))
