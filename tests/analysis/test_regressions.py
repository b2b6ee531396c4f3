import pytest

from reflection.analysis.regressions import damage
from reflection.schema.run import Answer
from tests.support.values import issue, round_of, run_of

OLD = "We will send Ada Okafor $1,200 within 3 days. It comes from Leeds."
BARE = "We will send it."
LONG = OLD + " It will be a fine day for all of us." * 8


def warnings(*rounds, language="en", **more):
    run = run_of(*rounds, **more)
    return [message.render(language) for message in damage(run, run.rounds[-1])]


def test_a_check_that_passed_and_now_fails_is_damage():
    checks = ["word:tea", "word:cake"]
    [warning] = warnings(round_of("Some tea.", checks=checks), round_of("Some milk.", checks=checks))
    assert warning.startswith("A check that passed in round 1 now fails")
    assert "tea" in warning


def test_numbers_and_names_that_vanished_are_listed():
    assert warnings(round_of(OLD), round_of(BARE)) == [
        "Numbers from round 1 are gone: 1,200, 3",
        "Names from round 1 are gone: Ada Okafor, Leeds",
    ]


def test_they_are_found_in_chinese_too():
    old, new = round_of("王女士，您订的《小王子》共45元，3天内送达。"), round_of("您订的书三天内送达。")
    assert warnings(old, new, language="zh") == [
        "第 1 轮中的数字不见了：45",
        "第 1 轮中的名称不见了：王女士, 小王子",
    ]


def test_a_name_from_the_task_is_missed_though_it_opened_a_sentence():
    found = warnings(
        round_of("Zephyr boils fast."), round_of("It boils fast."), task="Sell the Zephyr kettle."
    )
    assert found == ["A name from round 1 is gone: Zephyr"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (OLD, "Leeds will send Ms Okafor $1200.00 within three days."),
        ("Come at 10:00 with 25 cups.", "Come at 10 with twenty-five cups."),
        ("1. Boil it.\n2. Pour it.", "Boil it and pour it."),
        ("A Kettle For Every Home\n\nDear Valued Customer,\nIt boils, I think.\n[Your Name]", "It boils."),
        ("We meet on Tuesday, and I'm glad.", "We meet on Tuesdays."),
    ],
)
def test_what_is_only_written_differently_has_not_vanished(old, new):
    assert warnings(round_of(old), round_of(new)) == []


@pytest.mark.parametrize(
    "asked",
    [
        {"issues": [issue("Unsupported.", quote="send Ada … from Leeds")]},
        {"issues": [issue("Too wordy.")]},
        {"answer": Answer(feedback="Remove all names and numbers.")},
        {"checks": ["words:<=5"]},
        {"checks": ["not-contains-any:Ada,Leeds", r"not-regex:\d"]},
    ],
)
def test_a_change_that_was_asked_for_is_not_damage(asked):
    assert warnings(round_of(OLD, **asked), round_of(BARE)) == []


def test_shortening_does_not_excuse_losing_what_the_user_supplied():
    found = warnings(
        round_of(OLD, checks=["words:<=5"]), round_of(BARE), task="Tell Ada that she gets $1200."
    )
    assert found == ["A number from round 1 is gone: 1,200", "A name from round 1 is gone: Ada Okafor"]


def test_a_struck_issue_asked_for_nothing():
    struck = round_of(OLD, issues=[issue("Too wordy.")], answer=Answer(strike=[0]))
    assert len(warnings(struck, round_of(BARE))) == 2


def test_length_that_ballooned_is_damage_unless_more_was_asked_for():
    assert warnings(round_of(OLD), round_of(LONG)) == [
        "The draft grew from 13 words in round 1 to 93, though nobody asked for more."
    ]
    assert warnings(round_of(OLD, checks=["words:>=80"]), round_of(LONG)) == []
    assert warnings(round_of(OLD, issues=[issue("Give an example.")]), round_of(LONG)) == []


def test_fresh_attempts_edits_by_hand_and_code_are_free_to_differ():
    assert warnings(round_of(OLD)) == []
    assert warnings(round_of(OLD), round_of(BARE, based_on=None)) == []
    assert warnings(round_of(OLD), round_of(BARE, author="human")) == []
    assert warnings(round_of(OLD), round_of(BARE), code=True) == []


def test_damage_is_measured_against_the_round_that_was_revised():
    assert warnings(round_of(BARE), round_of(OLD), round_of("We send it.", based_on=1)) == []


def test_a_number_that_another_paragraph_still_has_is_not_lost():
    kept = "The refund is $45.\n\n"
    old = round_of(f"{kept}We pay the $45 within 3 days.")
    assert warnings(old, round_of(f"{kept}We pay it within 3 days.")) == []
    [warning] = warnings(old, round_of(f"{kept}We pay it soon."))
    assert ("3" in warning, "45" in warning) == (True, False)
