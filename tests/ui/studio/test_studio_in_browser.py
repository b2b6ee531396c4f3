"""The Studio in a real browser, against the scripted endpoint."""

import re
import threading

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.app import KEY
from tests.support.endpoint import Reply
from tests.support.studio import button, open_studio, output, press_run, round_of, task_box, unfold, verdict

pytestmark = pytest.mark.browser

FIRST = "Dear Ms Lee, we are sorry that your blender arrived broken. We will try to look into it."
SECOND = "Dear Ms Lee, we are sorry that your blender arrived broken. We will refund you today."
MARKUP = (
    "$5 and $10, :red[x], :smile:, <script>document.title='ran'</script> ![](http://127.0.0.1:{port}/seen.png)"
    " 3~5 or 6~8, a -> b, www.example.com, lee@example.com"
)


def test_an_example_streams_is_criticised_and_is_fixed_once_whatever_the_visitor_does_meanwhile(
    app, new_page
):
    drafting, criticising = threading.Event(), threading.Event()
    critique = verdict(55, "No remedy is offered.", quote="try to look into it")
    app.endpoint.script = {
        "writer": [Reply(FIRST, hold=drafting), SECOND],
        "critic": [Reply(critique, hold=criticising), verdict(92)],
    }
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    open_studio(page, app.url)
    button(page, "Customer reply").click()
    expect(button(page, 'mentions "refund"')).to_be_visible()
    task = task_box(page).input_value()
    page.locator(".st-key-studio-run button").dblclick()

    expect(page.locator(".rd-live-draft")).to_contain_text("Dear Ms Lee")
    expect(page.locator(".rd-step[aria-current]")).to_have_text("Draft")
    page.reload()
    expect(page.locator(".rd-live-draft")).to_contain_text("Dear Ms Lee")
    expect(page.locator(".st-key-studio-folded")).to_contain_text(f"{task}3 requirements")

    drafting.set()
    expect(page.locator(".rd-live-critique")).to_contain_text('"score"')
    expect(page.locator(".rd-so-far .rd-text")).to_have_text(FIRST)
    expect(page.locator(".rd-best-so-far")).to_have_text(FIRST)
    button(page, "Export").click()
    with page.expect_download() as download:
        button(page, "Download as text").click()
    assert download.value.path().read_text() == FIRST
    page.keyboard.press("Escape")
    page.get_by_text("Show rounds").click()
    expect(page.locator(".rd-so-far")).to_have_count(0)
    page.get_by_text("Show rounds").click()

    criticising.set()
    expect(page.locator(".rd-verdict")).to_contain_text("Approved")
    expect(output(page)).to_have_text(SECOND)
    expect(page.locator(".rd-live")).to_have_count(0)
    expect(round_of(page, 2).locator("ins:visible")).to_contain_text(["refund you today"])
    expect(round_of(page, 2)).to_contain_text(re.compile("Fixed.*No longer raised"))
    expect(round_of(page, 1).locator("mark")).to_have_text("try to look into it")
    expect(page.locator(".rd-chart .rd-score")).to_have_text(["55", "92"])
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == SECOND
    assert [request.model for request in app.endpoint.requests] == ["writer", "critic"] * 2
    assert KEY not in page.content()
    unfold(page)
    expect(task_box(page)).to_have_value(task)
    expect(button(page, 'mentions "refund"')).to_be_visible()


def test_behind_a_proxy_that_refuses_the_feed_the_page_still_follows_its_run(app, page):
    drafting, criticising, refused = threading.Event(), threading.Event(), []
    app.endpoint.script = {
        "writer": [Reply(FIRST, hold=drafting)],
        "critic": [Reply(verdict(92), hold=criticising)],
    }
    page.route_web_socket("**/_redraft/feed", lambda feed: refused.append(feed.close(code=1011)))
    open_studio(page, app.url, "Apologise, with no feed.")
    press_run(page)
    expect(page.locator(".rd-live-draft")).to_contain_text("Dear Ms Lee")
    drafting.set()
    expect(page.locator(".rd-best-so-far")).to_have_text(FIRST)
    criticising.set()
    expect(output(page)).to_have_text(FIRST)
    assert len(refused) > 1


def test_a_long_reply_shows_its_newest_words_as_it_streams(app, page):
    drafting, criticising = threading.Event(), threading.Event()
    long = " ".join(f"Point {n} is about something else again." for n in range(150))
    app.endpoint.script = {
        "writer": [Reply(long, hold=drafting)],
        "critic": [Reply(verdict(92, long), hold=criticising)],
    }
    ends_in_view = """(tail) => {
      const words = document.createRange();
      words.selectNodeContents(tail.firstChild);
      return words.getBoundingClientRect().bottom <= tail.getBoundingClientRect().bottom;
    }"""
    open_studio(page, app.url, "Make many points.")
    press_run(page)
    for step, held in (("draft", drafting), ("critique", criticising)):
        tail = page.locator(f".rd-live-{step} .rd-tail")
        expect(tail).to_contain_text("Point 60 ")
        assert tail.evaluate(ends_in_view)
        held.set()
    expect(output(page)).to_contain_text("Point 149 ")


def test_plain_streamlit_run_listens_on_loopback_only(app):
    sockets = psutil.Process(app.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_run_outlives_a_visit_to_another_page_stops_at_once_and_resumes(app, page):
    app.endpoint.script = {
        "writer": [FIRST, Reply(SECOND, hold=threading.Event()), SECOND],
        "critic": [verdict(55, "Vague."), verdict(92)],
    }
    open_studio(page, app.url, "Apologise, and be stopped.")
    press_run(page)
    expect(page.locator(".rd-live-draft")).to_contain_text(re.compile("Round 2.*Dear Ms Lee"))
    page.get_by_test_id("stTopNav").get_by_role("link", name="Settings").click()
    expect(page.locator(".st-key-studio-folded")).to_have_count(0)
    page.get_by_test_id("stTopNav").get_by_role("link", name="Studio").click()
    expect(page.locator(".st-key-studio-folded")).to_contain_text("Apologise, and be stopped.")
    page.locator(".st-key-studio-stop button").click()
    expect(page.get_by_text("Stopped on request.")).to_be_visible()
    assert app.endpoint.requests[2].disconnected.wait(30)
    expect(output(page)).to_have_text(FIRST)

    button(page, "Resume").click()
    expect(page.locator(".rd-verdict")).to_contain_text("Approved")
    assert len(app.endpoint.requests) == 5


def test_step_by_step_a_person_strikes_an_issue_gives_feedback_and_forks(app, page):
    app.endpoint.script = {
        "writer": [FIRST, SECOND, "A forked apology."],
        "critic": [verdict(55, "It is rude.", "No remedy is offered."), verdict(92), verdict(95)],
    }
    open_studio(page, app.url, "Apologise, a step at a time.")
    button(page, "Step by step").click()
    expect(button(page, "Next step: Critique")).to_be_visible()
    assert len(app.endpoint.requests) == 1
    button(page, "Next step: Critique").click()
    expect(button(page, "Next step: Draft")).to_be_visible()

    turn = page.locator(".st-key-studio-your-turn")
    turn.get_by_text("Have your say").click()
    turn.get_by_text("It is rude.").click()
    turn.get_by_label("What should change?").fill("Name the day.")
    button(page, "Run to the end").click()
    expect(page.locator(".rd-verdict")).to_contain_text("Approved")
    revision = app.endpoint.requests[2].prompt
    assert "Name the day." in revision
    assert "No remedy is offered." in revision
    assert "It is rude." not in revision

    original = page.url
    round_of(page, 1).locator("summary").first.click()
    round_of(page, 1).get_by_role("button", name="Fork from here").click()
    page.get_by_role("dialog").get_by_label("Writer's temperature", exact=True).fill("1.5")
    button(page, "Start the fork").click()
    expect(output(page)).to_have_text("A forked apology.")
    expect(page.get_by_text("Forked from round 1")).to_be_visible()
    assert page.url != original
    assert app.endpoint.requests[4].body["temperature"] == 1.5


def test_in_chinese_the_diff_is_by_character_and_a_switch_of_language_survives_a_refresh(app, new_page):
    app.endpoint.script = {
        "writer": [
            "很抱歉，您的搅拌机损坏了。我们会尽量处理。",
            "很抱歉，您的搅拌机损坏了。我们会全额退款。",
        ],
        "critic": [verdict(60, "没有给出补救办法。"), verdict(95)],
    }
    page = new_page(locale="zh-CN")
    open_studio(page, app.url, "给顾客写一封道歉信。")

    page.get_by_test_id("stMainMenu").click()
    assert "深色" in page.get_by_test_id("stMainMenuItem-theme-Dark").evaluate(
        "item => getComputedStyle(item, '::after').content"
    )
    page.keyboard.press("Escape")

    button(page, "添加要求").click()
    criterion = page.get_by_label("标准", exact=True)
    criterion.fill("yuqi")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        criterion.dispatch_event("keydown", {"key": "Enter", "bubbles": True, **composing})
    criterion.fill("语气诚恳")
    expect(page.get_by_text("Press Enter")).to_be_hidden()
    criterion.press("Enter")
    expect(page.locator("[class*=-chip-] button:visible")).to_have_text([re.compile("语气诚恳")])
    page.keyboard.press("Escape")

    press_run(page)
    expect(page.locator(".rd-verdict")).to_contain_text("已通过")
    expect(round_of(page, 2).locator("del:visible")).to_have_text("尽量处理")
    expect(round_of(page, 2).locator("ins:visible")).to_have_text("全额退款")
    assert "语气诚恳" in app.endpoint.requests[0].prompt
    assert "\\u" not in page.locator(".st-key-studio-result").text_content()

    button(page, "English").click()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    expect(page.locator(".rd-verdict")).to_contain_text("Approved")
    page.reload()
    expect(page.locator(".rd-verdict")).to_contain_text("Approved")


def test_text_that_looks_like_markup_is_shown_as_written_and_fetches_nothing(app, page):
    markup = MARKUP.format(port=app.url.rpartition(":")[2])
    app.endpoint.script = {
        "writer": [markup, Reply(status=400, error=markup)],
        "critic": [verdict(40, markup)],
    }
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    open_studio(page, app.url, f"Repeat {markup}")
    button(page, "Step by step").click()
    button(page, "Next step: Critique").click()
    expect(button(page, "Next step: Draft")).to_be_visible()
    expect(output(page)).to_have_text(markup)
    expect(round_of(page, 1).locator(".rd-critique")).to_contain_text(markup)
    page.get_by_text("Have your say").click()
    label = page.locator("[class*=-strike-0] label")
    assert label.inner_text().replace("\u2060", "").strip() == markup
    expect(label.locator("a")).to_have_count(0)

    button(page, "Next step: Draft").click()
    assert markup in page.get_by_test_id("stAlertContentError").inner_text().replace("\u2060", "")
    expect(page.get_by_test_id("stAlertContentError").get_by_role("link")).to_have_count(0)
    assert page.title() == "Studio · Redraft"
    assert [
        url for url in fetched if "seen.png" in url or not url.removeprefix("blob:").startswith(app.url)
    ] == []
