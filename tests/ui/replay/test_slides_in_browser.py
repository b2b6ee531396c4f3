"""The presenter view and the live graph in a real browser."""

import re
from threading import Event

import httpx2
import pytest
from playwright.sync_api import expect

from reflection.i18n import t
from reflection.learn.catalogue import briefs
from tests.support import slides
from tests.support.bench import issue, scored
from tests.support.browser import settle
from tests.support.slides import click_through
from tests.support.studio import button

pytestmark = pytest.mark.browser

SCREENS = [{"width": 1920, "height": 1080}, {"width": 1024, "height": 768}]


def start(app, task, script, *, wait=True, **options):
    app.endpoint.script = script
    with httpx2.Client(base_url=app.url, timeout=90, trust_env=False) as http:
        body = {"task": task, "threshold": 85, "judge": False, **options}
        run = http.post("/api/runs", json=body).json()["id"]
        if wait:
            http.get(f"/api/runs/{run}/events")
    return run


def on_both_screens(page):
    expect(page.locator(".rd-position")).to_have_text(re.compile(r"^1 /"))
    for screen in SCREENS:
        page.set_viewport_size(screen)
        page.keyboard.press("Home")
        yield click_through(page)


def lit(page):
    return page.locator(".rd-graph [aria-current]")


@pytest.mark.parametrize(("language", "locale"), [("en", "en-US"), ("zh", "zh-CN")])
def test_no_slide_of_any_recording_overflows(app, new_page, language, locale):
    page = new_page(locale=locale)
    page.goto(f"{app.url}/present")
    for name, brief in briefs().items():
        if name.endswith("-zh") == (language == "zh"):
            page.get_by_role("link", name=brief.title.of(language)).click()
            for screens in on_both_screens(page):
                assert screens[-1]["title"] == t("slides.verdict", language)
            page.get_by_role("link", name=t("replay.all", language)).click()


@pytest.mark.parametrize(
    ("locale", "task", "first", "second", "changed", "why"),
    [
        (
            "en-US",
            "Write five paragraphs on streets.",
            slides.ESSAY,
            slides.REVISED_ESSAY,
            "Round 2 · What changed",
            "72 is under 85: revise",
        ),
        (
            "zh-CN",
            "写一篇五段的议论文，谈街道。",
            slides.ESSAY_ZH,
            slides.REVISED_ESSAY_ZH,
            "第 2 轮 · 改了什么",
            "72 分低于 85 分：退回修改",
        ),
    ],
    ids=["en", "zh"],
)
def test_an_essay_is_read_whole_with_a_clicker_and_its_revision_is_cut_to_the_changes(
    app, new_page, locale, task, first, second, changed, why
):
    run = start(app, task, {"writer": [first, second], "critic": slides.ESSAY_CRITIC})
    page = new_page(locale=locale)
    page.goto(f"{app.url}/present?run={run}")
    for screens in on_both_screens(page):
        parts = [one["text"] for one in screens if one["title"] == screens[1]["title"]]
        assert len(parts) > 1
        assert "".join("".join(parts).split()) == "".join(first.removeprefix("#").split())
        [revision] = [one for one in screens if one["title"] == changed]
        assert len(revision["text"]) < len(first) / 5
        assert revision["why"] == why


def test_a_node_opens_to_its_state_and_source_and_the_place_survives_a_reload_and_a_switch(app, new_page):
    critic = [scored(72, issue("Whom?")), scored(92)]
    run = start(app, "Greet a wombat.", {"writer": ["Hello.", "Hello, wombat."], "critic": critic})
    page = new_page(viewport=SCREENS[1])
    page.goto(f"{app.url}/present?run={run}")
    position, title = page.locator(".rd-position"), page.locator(".rd-player h1")
    page.get_by_role("button", name="Step").click()
    for key in ("Space", "ArrowRight", "PageDown", "PageUp", "ArrowLeft", "ArrowDown"):
        page.keyboard.press(key)
    expect(title).to_have_text("Which edge now?")
    expect(page.locator(".rd-taken")).to_have_attribute("data-edge", "critique-draft")

    page.get_by_role("button", name="Critique").click()
    expect(page.locator(".rd-differs", has_text=".score")).to_have_text("run.rounds[-1].scoreNone72")
    expect(page.locator("[data-node]:focus")).to_have_count(0)
    inside = "".join(one["text"] for one in click_through(page) if one["place"].startswith("inside"))
    assert inside.index("async def critique(") < inside.index("def revise_or_stop(")

    page.keyboard.press("PageUp")
    place = position.inner_text()
    page.reload()
    expect(position).to_have_text(place)
    button(page, "中文").click()
    expect(title).to_have_text("初稿与最佳草稿对比")
    expect(position).to_have_text(place)
    with page.expect_download() as download:
        button(page, "下载回放").click()
    assert download.value.suggested_filename == f"redraft-{run}-replay.html"

    button(page, "带走代码").click()
    expect(page.get_by_role("dialog")).to_contain_text("Greet a wombat.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(title).to_have_text("结论")


def test_the_slides_and_the_studios_graph_follow_a_run_that_is_under_way(app, new_page):
    go_on = Event()

    def script():
        yield from ("A bird.", scored(72, issue("Which bird?")), "A wren.")
        go_on.wait(120)
        yield scored(92)

    replies = script()
    run = start(app, "Name a bird.", lambda _: next(replies), wait=False)
    stage, studio = new_page(), new_page()
    studio.goto(f"{app.url}/?run={run}")
    studio.get_by_text("Graph", exact=True).click()
    expect(studio.locator(".rd-so-far", has_text="Round 2")).to_be_visible()
    expect(lit(studio)).to_have_text("Critique")
    studio.get_by_role("button", name="Draft", exact=True).click()
    expect(studio.get_by_role("dialog")).to_contain_text("'A bird.''A wren.'")

    stage.goto(f"{app.url}/present?run={run}")
    expect(stage.locator(".rd-recorded")).to_contain_text("Live")
    expect(stage.locator(".rd-slide")).to_contain_text("Round 2 · The critic is reading")
    expect(lit(stage)).to_have_text("Critique")
    stage.keyboard.press("PageUp")
    expect(lit(stage)).to_have_text("Draft")
    expect(stage.locator(".rd-running")).to_have_text("Critique")
    stage.keyboard.press("End")
    go_on.set()
    expect(stage.locator(".rd-figure")).to_have_text("92")
    expect(stage.locator(".rd-recorded")).to_contain_text("Recording")
    expect(stage.locator(".rd-running")).to_have_count(0)
    assert click_through(stage)[-1]["why"] == "92 reaches 85: finish"
    expect(lit(studio)).to_have_text("Finish")
    settle(studio)
    expect(studio.get_by_role("dialog")).to_contain_text("async def draft(")


def test_the_slides_of_a_run_that_waits_go_on_when_it_is_answered_elsewhere(app, page):
    run = start(app, "Name a fish.", {"writer": ["A fish.", "A carp."]}, pause="critic")
    page.goto(f"{app.url}/present?run={run}")
    assert click_through(page)[-1]["title"] == "Waiting for a person"
    httpx2.post(f"{app.url}/api/runs/{run}/feedback", json={"feedback": "Which one?"}, trust_env=False)
    expect(page.locator(".rd-slide")).to_have_text("Which one?")
    expect(page.locator(".rd-recorded")).to_contain_text("Live")
