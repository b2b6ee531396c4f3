"""Edits in place, under the smallest recipe that has them: every guard is code."""

import re

import pytest
from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st

from reflection import checks
from reflection.errors import InputError
from reflection.recipes import built_in
from reflection.recipes.reader import read
from reflection.schema.options import Options
from tests.support.bench import issue, scored, sent_to
from tests.support.endpoint import Reply

SOURCE = """
name = "in-place"
rounds = 2
[writer]
system = "Be exact."
edit = "PASSAGE {{passage}} FEEDBACK {{feedback}}"
revise = "REVISE {{feedback}}"
"""
PLAIN = read(SOURCE)
CRITICISED = PLAIN.model_copy(update={"critic": built_in("producer-critic").critic})
LETTER = "Dear Ada,\r\n\r\nUnfortunately, order 4417 from Leeds is late.  We will refund you."
LETTER += "\n\n- Call us\n- Or write"
FAULTY = "Unfortunately, order 4417 from Leeds is late."


def test_only_the_passage_is_sent_and_only_the_passage_changes(play, scripted):
    new = "We are sorry that order 4417 from Leeds is late."
    run = play([new], recipe=PLAIN, draft=LETTER, checks=["not-word:unfortunately"])
    (request,) = scripted.requests
    assert request.messages == [
        {"role": "system", "content": "Be exact."},
        {"role": "user", "content": f"PASSAGE {FAULTY} FEEDBACK Say it without “Unfortunately”."},
    ]
    second = run.model_dump()["rounds"][1]
    assert (run.output, run.stop_reason, second["mode"]) == (LETTER.replace(FAULTY, new), "approved", "edit")
    (edit,) = second["edits"]
    assert (edit["old"], edit["new"], edit["kept"], edit["refused_because"]) == (FAULTY, new, True, None)
    assert "unfortunately" in edit["why"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (FAULTY, "unchanged"),
        ("Unfortunately order 4417 from Leeds is delayed.", "still there"),
        ("Sadly, order 4417 from Leeds is late.", "break another requirement"),
        ("We are sorry that your order from Leeds is late.", "loses 4417"),
        ("We are sorry that order 4417 is late.", "loses Leeds"),
        ("Order 4417 from Leeds is 3 days late.", "brings in 3"),
        ("Order 4417 from Leeds is late until Monday.", "brings in Monday"),
        ("Order 4417 from Leeds is late. We will refund you.", "repeats another part"),
        ("Order 4417 from Leeds is late" + " and so very late" * 8 + ".", "far longer"),
        (Reply("Order 4417 from", finish_reason="length"), "without an end"),
        ("", "empty"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause_and_the_text_stays(play, reply, cause):
    run = play([reply], recipe=PLAIN, draft=LETTER, checks=["not-word:unfortunately", "not-word:sadly"])
    (edit,) = run.rounds[1].edits
    assert (edit.kept, run.output, run.approved) == (False, LETTER, False)
    assert cause in edit.refused_because


def test_each_edit_is_verified_against_the_text_that_the_last_one_left(play):
    wanted = ["not-word:bad", "words:<=7"]
    run = play(
        ["A very good start.", "A very good end."],
        recipe=PLAIN,
        draft="A bad start. A bad end.",
        checks=wanted,
    )
    assert [edit.kept for edit in run.rounds[1].edits] == [True, False]
    assert run.output == "A very good start. A bad end."


@pytest.mark.parametrize(
    "reply", ["- Ring us", '"Ring us"', "Ring us", "Passage: Ring us\n\n(Note: the word is gone.)"]
)
def test_the_passage_is_taken_out_of_its_wrapping_and_an_item_keeps_its_own_marker(play, reply):
    run = play([reply], recipe=PLAIN, draft=LETTER, checks=["not-word:call"])
    assert run.output == LETTER.replace("Call", "Ring")


def test_an_issue_is_edited_where_it_is_quoted_and_revised_where_it_is_not(play, scripted):
    critiques = [
        scored(50, issue("Cold", quote="we will refund you")),
        scored(60, issue("No date", quote="not in the draft")),
        scored(95),
    ]
    run = play(
        ["We will gladly refund you.", "All new."], critiques, recipe=CRITICISED, draft=LETTER, rounds=3
    )
    assert [round_.mode for round_ in run.rounds] == ["draft", "edit", "revise"]
    assert (run.rounds[1].draft, run.rounds[1].edits[0].why) == (
        LETTER.replace("will", "will gladly"),
        "Cold",
    )
    assert sent_to(scripted, "writer")[1].messages[-1]["content"].startswith("REVISE - No date")


def test_a_check_with_no_place_goes_through_revise(play):
    run = play(["We ship today."], recipe=PLAIN, draft=LETTER, checks=["icontains:ship"])
    assert (run.rounds[1].mode, run.rounds[1].edits, run.approved) == ("revise", [], True)


def test_an_edit_may_not_break_what_the_judge_had_passed(play):
    rulings = ['{"reason": "Polite.", "pass": true}', '{"reason": "Rude.", "pass": false}'] * 2
    wanted = ["not-word:unfortunately", "rubric:is polite"]
    run = play(
        ["Tough luck: order 4417 from Leeds is late."], (), rulings, recipe=PLAIN, draft=LETTER, checks=wanted
    )
    assert "is polite" in run.rounds[1].edits[0].refused_because


def test_edits_that_keep_failing_end_the_run_and_never_replace_the_users_text(play):
    run = play([FAULTY] * 3, recipe=PLAIN, draft=LETTER, checks=["not-word:unfortunately"], rounds=10)
    assert ([round_.mode for round_ in run.rounds[1:]], run.stop_reason) == (["edit"] * 3, "no_change")


@pytest.mark.parametrize("missing", ["passage", "feedback"])
def test_an_edit_prompt_must_hold_the_passage_and_the_feedback(missing):
    with pytest.raises(InputError, match=missing):
        read(SOURCE.replace(f"{missing.upper()} {{{{{missing}}}}}", ""))


_WORDS = st.sampled_from(
    ["tea", "bad", "Warm", "12", "cake,", "坏", "茶", "https://a.example/x.y", "**very**"]
)
_SENTENCES = st.lists(_WORDS, min_size=1, max_size=7).map(" ".join)
_JOINTS = st.sampled_from([". ", "。", ".\n\n", "\n- ", ".\r\n1. ", "!  ", "\n\n## "])
_TEXTS = st.lists(st.tuples(_SENTENCES, _JOINTS).map("".join), min_size=1, max_size=8).map("".join)
_CHECKS = [
    "not-word:bad",
    "not-contains:坏",
    "not-contains:,",
    "icontains:tea",
    "count:cake:<=1",
    "words:<=20",
]
_CHECKS += ["words:>=12", "sentences:<=3", "bullets:2", "case:lower", "ends-with:Bye.", 'starts-with:"']
_MEND = built_in("mend").model_copy(update={"critic": None, "read_task": False, "rounds": 3})


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(
    _TEXTS,
    st.lists(st.sampled_from(_CHECKS), min_size=1, max_size=4, unique=True),
    st.randoms(use_true_random=True),
)
def test_text_outside_kept_edits_never_changes_and_no_kept_edit_breaks_a_check(
    scripted, workbench, text, specs, chance
):
    def reply(request):
        asked = re.findall(r"(?:alone\.\n\n|it ends: )(.*)", request.prompt)
        if not asked:
            return text
        kept = [word for word in asked[-1].split() if chance.random() < 0.8]
        return " ".join(kept + chance.sample(["tea", "bad", "nice", "x,", "Z."], chance.randint(0, 2)))

    scripted.script = reply
    run = workbench.wait(workbench.start("Write.", Options(recipe=_MEND, checks=specs, cache=False)))
    assert run.status == "done", run.error
    for round_ in run.rounds:
        if round_.mode != "edit":
            continue
        now = run.rounds[round_.based_on - 1].draft
        for edit in round_.edits:
            assert now[edit.start : edit.start + len(edit.old)] == edit.old
            if edit.kept:
                passing = [spec for spec in specs if checks.evaluate(spec, now).passed]
                now = now[: edit.start] + edit.new + now[edit.start + len(edit.old) :]
                assert all(checks.evaluate(spec, now).passed for spec in passing)
                event("an edit is kept")
        assert round_.draft == now


SHORT = "Our bakery opens its doors early every day. The bread is still warm when you come."


@pytest.mark.parametrize(
    ("text", "spec", "asked"),
    [
        (SHORT, "words:17-60", "about 8 words"),
        (SHORT, "words:>=17", "about 8 words"),
        (SHORT, "words:17-20", "about 4 words"),
        (SHORT, "words:30-60", "about 14 words"),
        ("我们的面包店每天很早开门。您来的时候面包还是热的。", "chars:26-80", "大约 12 "),
    ],
)
def test_a_text_that_is_just_too_short_is_given_a_whole_sentence_if_there_is_room(
    play, scripted, text, spec, asked
):
    play(["x"] * 9, recipe=_MEND, draft=text, checks=[spec], rounds=2, task=text)
    assert asked in scripted.requests[0].prompt


def test_a_scrap_is_not_added_to_reach_a_length(play):
    run = play(
        ["With on-the-job training", "Bring a friend."], recipe=_MEND, draft=SHORT, checks=["words:>=17"]
    )
    assert [edit.refused_because for edit in run.rounds[1].edits] == ["It is not a whole sentence.", None]
    assert run.output == f"{SHORT} Bring a friend."


def test_a_reply_that_makes_the_last_sentence_longer_takes_its_place(play):
    longer = "The bread is still warm when you come, and so are the rolls."
    run = play([longer], recipe=_MEND, draft=SHORT, checks=["words:>=17"])
    assert run.output == f"Our bakery opens its doors early every day. {longer}"
