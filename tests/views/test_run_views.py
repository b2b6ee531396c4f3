"""What the views say about a run."""

import re
from html import unescape

import pytest

from reflection.analysis.issues import follow
from reflection.checks import evaluate
from reflection.i18n import LANGUAGES, Message
from reflection.llm.request import Waiting
from reflection.loop.fold import fold
from reflection.loop.live import Live
from reflection.recipes import built_in
from reflection.schema import events as ev
from reflection.schema.call import Call, Turn, Usage
from reflection.schema.findings import CheckResult, Critique, Issue, Judgement, Mark, Rating
from reflection.schema.model import Model, Models
from reflection.schema.run import Setup
from reflection.views.changes import inline_html
from reflection.views.chart import chart_html
from reflection.views.live import live_html
from reflection.views.outcome import first_and_best_html, judge_html, plan_html
from reflection.views.review import checks_html, draft_html, review_html
from reflection.views.so_far import RoundsSoFar, best_so_far
from reflection.views.usage import calls_html, usage_line
from reflection.views.verdict import reasons_html, round_title

MODEL = Model(name="m", base_url="http://127.0.0.1/v1")
TAG = "<img src=x>"


def run_of(*rounds, recipe="producer-critic", checks=(), then=()):
    models = Models(writer=MODEL, critic=MODEL, judge=MODEL)
    setup = Setup(task="Write.", language="en", recipe=built_in(recipe), models=models, checks=list(checks))
    log = [ev.Started(setup=setup)]
    for number, (draft, critique) in enumerate(rounds, 1):
        failure = None if critique else Message.of("run.stop_error")
        log += [
            ev.Drafted(round=number, text=draft, based_on=number - 1 or None),
            ev.Checked(round=number, results=[evaluate(spec, draft) for spec in checks]),
            ev.Critiqued(round=number, critique=critique, failure=failure),
        ]
    return fold("id", [*log, *then, ev.Ended(status="done", reason="max_rounds")])


def scored(score, *issues):
    return Critique(score=score, approved=score >= 90, issues=list(issues))


def issue(description, severity="major", quote=None):
    return Issue(category="clarity", severity=severity, description=description, quote=quote)


def read(html):
    return " ".join(unescape(re.sub("<[^>]+>", " ", html)).split())


def review(run, number, language="en"):
    return review_html(run, run.rounds[number - 1], follow(run)[number], language)


def test_a_failed_critique_is_a_gap_in_the_chart_and_not_a_zero():
    run = run_of(("A.", scored(60)), ("B.", None), ("C.", scored(70)))
    chart = chart_html(run, "en")
    assert re.findall(r'rd-score"[^>]*>(\d+)', chart) == ["60", "70"]
    assert "rd-trend" not in chart
    assert round_title(run, run.rounds[1], "en") == "Round 2 · critic failed"


def test_the_page_says_why_an_earlier_round_is_the_output():
    run = run_of(("A.", scored(60)), ("B.", scored(85)), ("C.", scored(70)))
    assert "Round 2 was chosen because it scores higher than round 3" in read(reasons_html(run, "en"))


def test_issues_come_gravest_first_and_an_invented_quote_is_flagged():
    run = run_of(
        ("Fresh bread.", scored(50, issue("Dull.", "minor", "fresh"), issue("False.", "critical", "cake")))
    )
    assert re.search("False.*cake.*not in the draft.*Dull.*“fresh”$", read(review(run, 1)))
    assert "<mark>Fresh</mark>" in draft_html(run, run.rounds[0])


def test_a_check_is_followed_across_rounds_and_overrules_the_critic():
    drafts = ("Too many words here.", "Few.", "Far too many words.")
    run = run_of(*((draft, scored(95)) for draft in drafts), checks=["words:<=2"])
    assert "code decides" in read(review(run, 1))
    assert "Fixed" in read(review(run, 2))
    assert re.search("passed in round 2 now fails.*Back again", read(review(run, 3)))


@pytest.mark.parametrize(
    ("probability", "shown"),
    [(0.3985, "❌ Is polite 39% yes"), (0.4, "✅ Is polite 40% yes"), (0.29, "29% yes")],
)
def test_a_probability_is_never_rounded_across_the_line(probability, shown):
    mark = Mark(criterion="Is polite", met=probability >= 0.4, probability=probability)
    issues = [] if mark.met else [issue("Is polite — curt")]
    run = run_of(("No.", Critique(approved=mark.met, issues=issues, marks=[mark])), recipe="checklist")
    assert read(review(run, 1)).endswith(shown)


def test_marks_are_shown_once_and_followed():
    def marked(met):
        issues = [] if met else [issue("Is polite — curt")]
        return Critique(
            approved=met, issues=issues, marks=[Mark(criterion="Is polite", met=met, probability=0.25)]
        )

    run = run_of(("No.", marked(False)), ("No, thanks.", marked(True)), recipe="checklist")
    assert read(review(run, 1)) == "Critique by a model ❌ Is polite 25% yes"
    assert "✅ Is polite No longer raised" in read(review(run, 2))


def test_code_that_could_not_be_run_is_not_shown_as_failed_or_passed():
    result = CheckResult(check="tests", passed=False, ran=False, detail="Rust cannot be run.")
    assert "– passes the tests not run" in read(checks_html([result], "en"))


def test_code_is_compared_without_its_explanation():
    drafts = [f"Explained.\n```python\ndef f():\n    return {n}\n```" for n in (1, 2)]
    run = run_of((drafts[0], scored(10)), (drafts[1], scored(95)), recipe="code-review")
    assert re.fullmatch(
        r"First draft def f.* 1 Best draft \(round 2\) def f.* 2", read(first_and_best_html(run, "en"))
    )


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        (
            Usage(input_tokens=1000, output_tokens=240, cost_usd=0.002, seconds=14),
            "1,240 tokens (1,000 in, 240 out) · $0.0020 · 14 s",
        ),
        (Usage(estimated=True, seconds=75), "price unknown · 1 min 15 s · tokens estimated"),
        (Usage(cost_usd=0.00001), "<$0.0001"),
    ],
)
def test_an_unknown_or_tiny_price_is_not_zero_and_an_estimate_says_so(usage, expected):
    assert expected in usage_line(usage, "en")


def test_a_download_shows_its_progress():
    waiting = Waiting(Message.of("local.starting", name="Smol"), 0.25)
    assert '<progress value="0.250">' in live_html(run_of(), Live("draft", 1, waiting=waiting), "en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_word_from_a_user_or_a_model_is_escaped(language):
    raised = Issue(category=TAG, severity="minor", description=TAG, quote=TAG)
    critique = Critique(approved=False, issues=[raised], suggestions=[TAG], summary=TAG + "!")
    marked = Critique(approved=True, marks=[Mark(criterion=TAG, met=True, reason=TAG + "!")])
    ratings = [Rating(aspect=TAG, first=1, best=2)]
    judgement = Judgement(
        winner="tie", orders_agree=False, ratings=ratings, first_reason=TAG, best_reason=TAG
    )
    sent = [Turn(role="user", content=TAG)]
    call = Call(
        round=1,
        step="draft",
        role="writer",
        model=TAG,
        fingerprint="",
        messages=sent,
        text=TAG,
        thinking=TAG,
        usage=Usage(),
    )
    then = [ev.Planned(text=TAG), ev.Learned(round=1, lesson=TAG), ev.Judged(judgement=judgement)]
    run = run_of(
        (TAG, critique), (TAG * 2, marked), recipe="self-discover", checks=[f"contains:{TAG}"], then=then
    )
    for html in (
        review(run, 1, language),
        review(run, 2, language),
        draft_html(run, run.rounds[0]),
        inline_html(run.rounds[1].diff),
        first_and_best_html(run, language),
        judge_html(run, language),
        plan_html(run, language),
        calls_html([call], language),
        live_html(run, Live("draft", 1, TAG), language),
        "".join(RoundsSoFar(language).pieces(run)),
        "".join(best_so_far(run, language)),
    ):
        assert "<img" not in html
        assert "img src" in read(html)


@pytest.mark.parametrize("judge", [MODEL, Model(name="local:some/model")], ids=["hosted", "local"])
def test_a_local_judges_verdict_is_shown_as_a_hint(judge):
    verdict = Judgement(winner="best", orders_agree=True, ratings=[], first_reason="", best_reason="")
    run = run_of(("one", None), ("two", None), then=[ev.Judged(judgement=verdict)])
    models = run.setup.models.model_copy(update={"judge": judge})
    html = judge_html(run.model_copy(update={"setup": run.setup.model_copy(update={"models": models})}), "en")
    assert ("hint" in html, "rd-good" in html) == (judge.is_local, not judge.is_local)
