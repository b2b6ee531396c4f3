"""`mend` with a local critic. The scripted endpoint stands in for the local model's server."""

import pytest
from pydantic import SecretStr

from reflection.llm import local
from reflection.runtime import follow_ups
from reflection.schema.document import Document
from reflection.schema.options import Options
from tests.support.app import KEY
from tests.support.endpoint import Reply


@pytest.fixture
def locally(workbench, scripted, monkeypatch):
    """Run a task with these drafts and edits. The critic says no to a prompt that `faults`."""

    async def serve(name, listener=None):
        return local.LocalServer(base_url=scripted.url, key=SecretStr(KEY), context=8192)

    def run(task, written, faults=lambda prompt: False, **options):
        texts = iter(written)

        def reply(request):
            if not request.body.get("logprobs"):
                return next(texts)
            no = faults(request.prompt)
            return Reply(
                "No" if no else "Yes", first_token={"Yes": 0.05 if no else 0.95, "No": 0.95 if no else 0.05}
            )

        scripted.script = reply
        return workbench.wait(
            workbench.start(
                task,
                Options(
                    model="local:some/model",
                    critic_model="local:some/model",
                    judge_model="local:some/model",
                    **options,
                ),
            )
        )

    monkeypatch.setattr(local, "serve", serve)
    return run


def test_mend_is_the_default_and_the_critic_waits_until_code_is_content(locally):
    run = locally("Write a note. Don't say 'sadly'.", ["Sadly we are shut.", "We are shut."])
    assert [(r.critique.by, r.score) for r in run.rounds] == [("code", 0), ("model", 100)]
    assert (run.recipe, [call.step for call in run.calls]) == ("mend", ["draft", "edit", "edit", "critique"])


def test_a_no_is_followed_to_its_passages_and_only_that_question_is_asked_again(locally):
    mine = "We opens at nine. Bring a mug. Stay a while. Tea are free."
    wrong = lambda prompt: "grammar" in prompt and ("opens" in prompt or "Tea are" in prompt)  # noqa: E731
    run = locally("Proofread this.", ["We open at nine.", "Tea is free."], wrong, draft=mine)
    assert [issue.quote for issue in run.rounds[0].issues] == ["We opens at nine.", "Tea are free."]
    assert (run.output, run.approved) == ("We open at nine. Bring a mug. Stay a while. Tea is free.", True)
    assert [call.step for call in run.calls_of(2)].count("critique") == 1


def test_an_edit_that_spoils_the_grammar_is_refused_and_another_is_tried(locally):
    written = ["Thank you for waiting.", "Thank for waiting.", "Thanks for waiting."]
    run = locally("Write a note.", written, lambda prompt: "Thank for" in prompt, checks=["not-word:you"])
    assert [edit.kept for edit in run.rounds[1].edits] == [False, True]
    assert "grammar" in run.rounds[1].edits[0].refused_because


@pytest.mark.parametrize(
    ("task", "checks", "draft", "approved"),
    [
        ("Write a notice that the lift is out.", [], "Write a notice: the lift is out.", False),
        ("写一句奶茶店广告语，要清爽。", [], "写一句奶茶店广告语，清爽。", False),
        ("Tweet about walks.", ["icontains-all:river,lamp"], "River, lamp.", False),
        ("Write a song.", ["count:tea:>=3"], "Tea tea tea", False),
        ("Tweet about walks.", ["icontains-all:river,lamp"], "A lamp by the river.", True),
        ("Name the shop.", ["icontains-all:river,lamp", "words:<=3"], "River Lamp", True),
        ("Give a nickname for Stafford.", [], "Staffy", True),
        ("Fix the grammar: we opens at nine on Monday.", [], "We open at nine on Monday.", True),
    ],
)
def test_an_echo_or_a_list_of_the_required_words_is_not_approved_but_a_short_answer_is(
    locally, task, checks, draft, approved
):
    run = locally(task, [draft], checks=checks, rounds=1)
    assert (run.approved, run.rounds[0].flaw, run.rounds[0].checks_passed) == (
        approved,
        None,
        len(run.setup.checks),
    )


@pytest.mark.parametrize(
    ("task", "written", "rounds"),
    [
        (
            "Write a notice that the pool is shut.",
            ["The pool is shut due to repairs.", "The pool is shut."],
            2,
        ),
        ("写一则通知：泳池关闭。", ["由于设备检修，泳池关闭。", "泳池关闭了，请大家留意。"], 2),
        ("Write a notice that the pool is being repaired.", ["The pool is shut due to repairs."], 1),
        ("Write an essay on rivers.", ["Rivers rise because of rain."], 1),
    ],
)
def test_a_notice_loses_a_reason_that_nobody_gave(locally, task, written, rounds):
    run = locally(task, written)
    assert (run.output, run.approved, len(run.rounds)) == (written[-1], True, rounds)


def test_a_forbidden_mark_is_taken_out_by_code(locally):
    run = locally("Write a note.", ["Yes, we open. Come in!"], checks=["not-contains:,", "not-contains:!"])
    assert (run.output, [edit.by for edit in run.rounds[1].edits]) == ("Yes we open. Come in.", ["code"] * 2)


STUCK = "It saves fuel on every trip."


@pytest.mark.parametrize(
    ("options", "output"),
    [
        ({}, "Buy our car. Come and see."),
        ({"checks": ["not-word:fuel", "sentences:3"]}, f"Buy our car. {STUCK} Come and see."),
        ({"draft": f"Buy our car. {STUCK} Come and see."}, f"Buy our car. {STUCK} Come and see."),
    ],
)
def test_a_sentence_that_keeps_a_forbidden_word_is_cut_unless_it_is_needed_or_the_users(
    locally, scripted, options, output
):
    first = [] if "draft" in options else [f"Buy our car. {STUCK} Come and see."]
    run = locally(
        "Write an advert.", first + [STUCK] * 3, rounds=2, **{"checks": ["not-word:fuel"]} | options
    )
    assert run.output == output
    assert not any("refused" in request.prompt for request in scripted.requests)


def test_a_sentence_that_opens_a_quotation_is_never_cut(locally):
    stuck = 'Dad said, "You can do it.'
    draft = f'Tim fell off. {stuck} Be brave." Tim got on again.'
    assert locally("Write a story.", [draft] + [stuck] * 3, checks=["not-word:can"], rounds=2).output == draft


@pytest.mark.parametrize("check", ["count:e:<2", "not-icontains:e"])
def test_a_fault_in_most_sentences_is_not_edited_one_by_one(locally, check):
    run = locally(
        "Write a note.", ["We bake. We brew. We serve. We close.", "Our shop is shut."], checks=[check]
    )
    assert ([r.mode for r in run.rounds], run.approved) == (["draft", "revise"], True)


def test_an_added_passage_keeps_its_sentences_up_to_the_first_bad_one(locally):
    written = ["We are shut today.", "Do come back another day. Sadly that is all."]
    run = locally("Write a note.", written, checks=["words:8-20", "not-word:sadly"])
    assert (run.output, run.approved) == ("We are shut today. Do come back another day.", True)


def test_a_draft_that_does_not_do_the_task_is_written_afresh(locally, scripted):
    run = locally("Review my pitch.", ["Pitches vary.", "Name a buyer."], lambda prompt: "vary" in prompt)
    assert (run.output, run.rounds[1].mode) == ("Name a buyer.", "draft")


def test_a_small_judges_doubt_is_flagged_and_rewrites_nothing(locally):
    source = Document(name="menu.md", text="Tea is served at four.")
    run = locally(
        "Tell the guests.",
        ["Tea is at four. Cake is free."],
        lambda prompt: "Claim: Cake" in prompt,
        sources=[source],
        checks=["supported"],
    )
    assert (len(run.rounds), run.stop_reason, run.rounds[0].checks[0].quotes) == (
        1,
        "no_change",
        ["Cake is free."],
    )


def test_a_critic_that_would_rather_begin_with_json_is_read_by_its_odds(workbench, scripted, locally):
    odds = Reply("{", first_token={"{": 0.9, "Yes": 0.06, "No": 0.02})
    scripted.script = lambda request: odds if request.body.get("logprobs") else '{"name": "Staffy"}'
    models = dict.fromkeys(("model", "critic_model"), "local:some/model")
    run = workbench.wait(workbench.start("Give a nickname in JSON.", Options(**models)))
    assert (run.approved, run.rounds[0].critique.marks[0].probability) == (True, pytest.approx(0.75))


@pytest.mark.parametrize(
    ("instruction", "output"),
    [
        ("Make the opening warmer.", "Hi,\n\nGood news for you. Prices rise.\n\nBest,\nAda"),
        ("结尾再客气一些", "Hi,\n\nWe have news. Good news for you.\n\nBest,\nAda"),
        ("Give the opening hours.", "Good news for you."),
        ("Cut the opening, and be brief.", "Good news for you."),
    ],
)
def test_an_instruction_about_one_end_of_the_text_changes_only_that(workbench, locally, instruction, output):
    run = locally("Write a note.", ["Hi,\n\nWe have news. Prices rise.\n\nBest,\nAda", "Good news for you."])
    follow_ups.revise(workbench, run.id, instruction)
    assert workbench.wait(run.id).output == output


def test_a_critic_that_gives_no_odds_of_yes_or_no_has_its_reply_begun_for_it(workbench, scripted, locally):
    def reply(request):
        if request.messages[-1]["role"] == "assistant":
            return Reply(" Yes", first_token={" Yes": 0.8, " No": 0.2})
        return Reply("{", first_token={"{": 1}) if request.body.get("logprobs") else '{"name": "Staffy"}'

    scripted.script = reply
    models = dict.fromkeys(("model", "critic_model"), "local:some/model")
    assert workbench.wait(workbench.start("Give a nickname in JSON.", Options(**models))).approved
