"""The ready workshop says what the app does, in both languages."""

import re

import pytest

from reflection import check
from reflection.i18n import LANGUAGES, language_of
from reflection.learn.tutorials import tutorials
from reflection.room.workshop import workshop
from tests.i18n.test_catalogues import CATALOGUES
from tests.support.app import ROOT
from tests.support.room import rules_for


def test_both_languages_and_the_manual_have_the_same_ninety_minutes():
    def outline(language):
        return [
            (one.minutes, one.lesson, one.options.recipe, [(q.right, len(q.drafts)) for q in one.questions])
            for one in workshop(language).exercises
        ]

    assert outline("en") == outline("zh")
    manual, minute = (ROOT / "docs/teaching.md").read_text(encoding="utf-8"), 0
    for number, exercise in enumerate(workshop("en").exercises, 1):
        assert f"| {minute} | {number}. {exercise.title} |" in manual
        minute += exercise.minutes
    assert minute == 90


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_exercise_can_be_run_and_names_only_what_exists(workbench, sharing, scripted, language):
    rules = workshop(language).added_to(rules_for(scripted))
    pupil = sharing.rooms.join(sharing.rooms.open(rules).code, "Ann").owner
    labels = {entry[language] for entries in CATALOGUES.values() for entry in entries.values()}
    labels |= {recipe.title.of(language) for recipe in rules.recipes}
    assert len(rules.exercises) == 8
    for exercise in rules.exercises:
        assert set(re.findall(r"\*\*(.+?)\*\*", exercise.instructions)) <= labels
        assert exercise.lesson in (None, *tutorials())
        if exercise.task:
            setup = workbench.prepare(exercise.task, rules.options_of(exercise), owner=pupil)
            assert (setup.recipe.name, language_of(setup.task)) == (exercise.options.recipe, language)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_prepared_drafts_fare_as_the_notes_say(language):
    _, _, _, apology, lift, library, *_ = workshop(language).exercises

    def passes(exercise, draft):
        return [check(draft, spec).passed for spec in exercise.options.checks]

    assert passes(apology, *apology.questions[0].drafts) == [False, True]
    assert passes(lift, lift.options.draft) == [False]
    assert [passes(library, draft) for draft in library.questions[0].drafts] == [[True] * 2, [False] * 2]
