"""Going on from a result: instructions, and changes by hand."""

import json

import pytest

from reflection import limits
from reflection.errors import InputError, TooLargeError
from reflection.export import archive
from reflection.loop.fold import fold
from reflection.loop.policy import why_best
from reflection.recipes import built_in
from reflection.recipes.reader import read
from reflection.runtime import follow_ups
from reflection.schema.options import Options
from tests.support.bench import NOTHING_MORE, redraft, scored, sent_to, verdicts

BARE = read('name = "bare"\n[writer]\ndraft = "{{task}}"\n[critic]\nreply = "word"\nprompt = "{{draft}}"')


def revised(bench, run, instruction, **more):
    follow_ups.revise(bench, run.id, instruction, **more)
    return bench.wait(run.id)


def edited(bench, run, text, **more):
    follow_ups.edit(bench, run.id, text, **more)
    return bench.wait(run.id)


def test_an_instruction_has_the_recipes_rounds_afresh_and_the_output_is_the_best_since(
    play, workbench, scripted
):
    run = play(list("abcd"), [scored(n) for n in (89, 10, 70, 60)], rounds=2)
    run = revised(workbench, run, "Warmer")
    assert [(r.draft, r.based_on) for r in run.rounds][2:] == [("c", 1), ("d", 3)]
    assert (run.output, run.stop_reason) == ("c", "max_rounds")
    assert run.model_dump()["instructions"] == [{"text": "Warmer", "after_round": 2}]


def test_a_lone_draft_after_an_instruction_is_not_called_the_only_one(play, workbench):
    run = play(["a", "b"], [scored(95)] * 2)
    assert why_best(run).text == "This is the only draft."
    run = revised(workbench, run, "Warmer")
    assert why_best(run).text == "This is the only draft since your last change."


@pytest.mark.parametrize("recipe", ["self-reflection", BARE], ids=["built in", "no place for them"])
def test_every_instruction_reaches_writer_and_critic_in_every_later_round(play, workbench, scripted, recipe):
    run = play(list("abcd"), ["APPROVED", "APPROVED", "1. Be clear.", "APPROVED"], recipe=recipe)
    run = revised(workbench, revised(workbench, run, "Sound warmer"), "Sign as Ada")
    told = [("Sound warmer" in r.prompt, "Sign as Ada" in r.prompt) for r in scripted.requests]
    assert told == [(False, False)] * 2 + [(True, False)] * 2 + [(True, True)] * 4
    assert run.output == "d"


def test_a_recipe_that_starts_afresh_is_still_shown_the_text_to_change(play, workbench, scripted):
    fine = json.dumps({"feedback": "", "is_acceptable": True})
    revised(workbench, play(["First words.", "Other words."], [fine] * 2, recipe="reflexion"), "Warmer")
    assert "First words." in sent_to(scripted, "writer")[1].prompt


def test_an_instruction_about_a_passage_changes_only_that(play, workbench):
    critic = [NOTHING_MORE, verdicts(), verdicts(criteria=3)]
    run = play(["Hello **all**. We open at 9.", "Good morning, dear friends!"], critic, recipe="mend")
    run = revised(workbench, run, "Warmer", passage="Hello all")
    assert (run.output, run.rounds[1].edits[0].why) == (
        "Good morning, dear friends! We open at 9.",
        "You asked: Warmer",
    )
    assert "Warmer" in run.rounds[1].critique.marks[-1].criterion


def test_the_command_adds_checks_and_the_run_forks_with_its_instructions(play, workbench, scripted):
    run = play(["Tea at four today.", "Tea at four.", "Tea."], recipe="fix-until-pass", checks=["word:tea"])
    done = json.loads(redraft("revise", run.id, "Shorter", "--check", "words:1", "--json").stdout)
    assert (done["output"], [len(r["checks"]) for r in done["rounds"]]) == ("Tea.", [1, 2, 2])
    fork = workbench.wait(workbench.fork(run.id, 3, Options()))
    assert (fork.output, fork.instructions[0].text) == ("Tea.", "Shorter")


def test_a_writer_that_changes_nothing_leaves_the_output_and_another_instruction_may_follow(play, workbench):
    run = revised(workbench, play(["same", "same", "same", "new"], [scored(95)] * 2), "Warmer")
    assert (run.stop_reason, run.output) == ("no_change", "same")
    assert revised(workbench, run, "Much warmer").output == "new"


def test_changes_by_hand_in_a_row_make_one_round_that_is_checked_and_stands(play, workbench, scripted):
    run = play(["Tea at four."], [NOTHING_MORE, verdicts()], recipe="mend", checks=["word:tea"])
    run = edited(workbench, edited(workbench, run, "Tea at five."), "Coffee at five.")
    mine = run.rounds[-1]
    assert (mine.number, mine.author, mine.based_on, mine.critique.by, mine.score) == (
        2,
        "human",
        1,
        "code",
        0,
    )
    assert (run.status, run.output, run.approved, len(scripted.requests)) == (
        "done",
        "Coffee at five.",
        False,
        3,
    )
    assert edited(workbench, run, "Tea at six.").approved


def test_an_instruction_goes_on_from_the_users_own_change(play, workbench, scripted):
    run = edited(workbench, play(["one", "three"], [scored(99), scored(91)]), "mine")
    run = edited(workbench, revised(workbench, run, "Longer"), "mine again")
    assert [(r.draft, r.based_on) for r in run.rounds][1:] == [("mine", 1), ("three", 2), ("mine again", 3)]


@pytest.mark.parametrize(
    ("instruction", "more", "said"),
    [
        (" ", {}, "Say what"),
        ("x", {"passage": "absent"}, "selected"),
        ("x", {"options": Options(checks=["no"])}, "no"),
    ],
)
def test_a_bad_instruction_is_refused_and_the_run_is_as_it_was(play, workbench, instruction, more, said):
    run = play(["one"], [scored(95)])
    with pytest.raises(InputError, match=said):
        follow_ups.revise(workbench, run.id, instruction, **more)
    assert workbench.get(run.id) == run


def test_a_run_goes_past_twenty_rounds_to_its_limit_and_still_imports(play, workbench, monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS_IN_ALL", 25)
    recipe = built_in("fix-until-pass").model_copy(update={"rounds": 20})
    run = revised(
        workbench, play([f"draft {n}" for n in range(25)], recipe=recipe, checks=["words:1"]), "Shorter"
    )
    assert (len(run.rounds), run.stop_reason) == (25, "max_rounds")
    assert fold(run.id, archive.load(archive.dump(run, workbench.events(run.id)))).output == run.output
    with pytest.raises(TooLargeError, match="25 rounds"):
        follow_ups.revise(workbench, run.id, "Again")
