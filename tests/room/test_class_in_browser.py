"""A host and three phones go through a class, against the real app, which is restarted half way."""

import csv
import re
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support.app import KEY, free_port, serve, variables
from tests.support.bench import issue, scored
from tests.support.browser import pick, settle
from tests.support.endpoint import Endpoint
from tests.support.room import PHONE, WIFI, heard_by, join, on_wifi, tab, turn_sharing_on
from tests.support.studio import button, press_run, task_box

pytestmark = pytest.mark.browser

SLOGAN, NOTICE = "Write a slogan for a bakery.", "Say that the bakery is closed."
FIRST, BEST, COMPLAINT = "We are shut.", "We are closed on Monday.", "It names no day."
# What would tell the two drafts apart.
TELLING = ("The first draft", "Round 2, the best", COMPLAINT, "score 40", "The critic")


def reply(request):
    if request.model == "critic":
        is_faulty = FIRST in request.prompt and BEST not in request.prompt
        return scored(40, issue(COMPLAINT)) if is_faulty else scored(95)
    return "Warm bread." if SLOGAN in request.prompt else BEST if COMPLAINT in request.prompt else FIRST


def write_exercise(host, title, task):
    for label, text in (("Title of the exercise", title), ("Task", task)):
        box = host.get_by_role("textbox", name=label, exact=True)
        expect(box).to_have_value("")
        box.fill(text)
        box.blur()
        settle(host)


def run_and_hand_in(phones):
    for phone in phones:
        press_run(phone)
    for phone in phones:
        button(phone, "Hand in").click()
        expect(button(phone, "Handed in")).to_be_visible()


def test_a_class_of_two_exercises_and_a_blind_vote_survives_a_restart(tmp_path, new_page):
    host, phones, port = new_page(), [new_page(**PHONE) for _ in range(3)], free_port()
    ann, bo, cy = phones
    with Endpoint(reply, key=KEY) as endpoint:
        env = variables(endpoint) | on_wifi(tmp_path)
        with serve(tmp_path, endpoint, env, port=port) as app:
            host.goto(f"{app.url}/host")
            expect(
                host.get_by_text(re.compile(f"Anybody on the network Wi-Fi.*{WIFI}:{port}"))
            ).to_be_visible()
            turn_sharing_on(host, "Class 7B #2026")
            write_exercise(host, "Slogan", SLOGAN)
            button(host, "Add an exercise").click()
            expect(button(host, "Exercise 2")).to_be_visible()
            write_exercise(host, "Notice", "Say something.")
            pick(host, "Recipes allowed", "producer-critic")
            host.keyboard.press("Escape")
            button(host, "Remove Mend in place").click()
            expect(button(host, "Remove Mend in place")).to_have_count(0)
            host.get_by_role("link", name="Change the models in Settings").click()
            expect(button(host, "Open the room")).to_have_count(0)
            settle(host)
            host.get_by_role("link", name="Host").click()
            button(host, "Open the room").click()
            link = host.locator(".rd-join-link").inner_text()
            assert urlsplit(link).netloc == f"{WIFI}:{port}"

            tab(host, "Handed in")
            for phone, name in zip(phones, ("Ann", "Bo", "Cy"), strict=True):
                join(phone, link, name)
                expect(task_box(phone)).to_have_value(SLOGAN)
            run_and_hand_in(phones)
            expect(host.get_by_text("3 hand-ins")).to_be_visible()

        with serve(tmp_path, endpoint, env, port=port) as app:
            to_cy, projector = heard_by(cy), host.context.new_page()
            to_projector = heard_by(projector)
            for page in (host, cy):  # The other two phones find their own way back.
                page.reload()
            projector.goto(f"{app.url}/projector?{urlsplit(link).query}")
            button(host, "Next exercise").click()
            for phone in phones:
                expect(task_box(phone)).to_have_value("Say something.")

            tab(host, "Exercises and rules")
            button(host, "2. Notice").click()
            host.get_by_role("textbox", name="Task", exact=True).fill(NOTICE)
            host.locator(".st-key-host-rules-save button").click()
            expect(projector.locator(".rd-projector-task")).to_have_text(NOTICE)
            for phone in phones:
                expect(task_box(phone)).to_have_value(NOTICE)
            run_and_hand_in([ann, bo])
            button(ann, "Share with the room").click()
            expect(button(ann, "stop sharing")).to_be_visible()

            button(host, "Vote on a hand-in").click()
            cards = projector.locator(".rd-poll-card")
            expect(cards).to_have_count(2)
            best, first = (
                ("Draft A", "Draft B") if BEST in cards.first.inner_text() else ("Draft B", "Draft A")
            )
            expect(ann.locator(".rd-poll-question")).to_be_in_viewport()
            for phone, choice in ((ann, best), (bo, best), (cy, best)):
                button(phone, choice).click()
                expect(phone.get_by_text(f"you chose: {choice}")).to_be_visible()
            cy.get_by_test_id("stExpandSidebarButton").click()
            cy.get_by_role("link", name="Room").click()
            expect(cy.get_by_text("Shared runs are hidden")).to_be_visible()
            cy.get_by_text("you chose").click()  # The menu has shut, or it would take this click.
            button(cy, first).click()
            expect(cy.get_by_text(f"you chose: {first}")).to_be_visible()
            expect(projector.get_by_text("3 of 3 have voted")).to_be_visible()
            for frames in (to_cy, to_projector):
                sent = b"".join(frames).decode(errors="replace")
                assert (FIRST in sent, BEST in sent) == (True, True)
                assert [word for word in TELLING if word in sent] == []

            button(host, "Reveal").click()
            expect(projector.locator(".rd-poll-side")).to_have_text(
                [
                    f"The class{best}2 of 3 votes",
                    f"The critic{best}✓ agrees with the class",
                    "The checksNo verdict",
                ]
            )
            expect(cards.filter(has_text=FIRST)).to_contain_text(
                re.compile(f"The first draft1 vote.*{COMPLAINT}")
            )
            expect(cy.get_by_text(COMPLAINT)).to_be_visible()
            sent = b"".join(to_projector).decode(errors="replace")
            assert all(word in sent for word in TELLING)

            button(host, "Pause all").click()
            for page in (projector, bo):
                expect(page.get_by_text("paused")).to_be_visible()
            button(host, "Let all go on").click()
            for page in (projector, bo):
                expect(page.get_by_text("paused")).to_have_count(0)

            tab(host, "Handed in")
            with host.expect_download() as download:
                button(host, "Export as CSV").click()
            rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
            assert [(row["Participant"], row["Exercise"], row["Final output"]) for row in rows] == [
                *((name, "1. Slogan", "Warm bread.") for name in ("Ann", "Bo", "Cy")),
                *((name, "2. Notice", BEST) for name in ("Ann", "Bo")),
            ]

            tab(host, "Sharing")
            button(host, "Turn sharing off").click()
            button(host, "Turn it off now").click()
            expect(button(host, "Turn sharing on")).to_be_visible()
            with pytest.raises(httpx2.ConnectError):
                httpx2.get(link, trust_env=False)
    assert "Traceback" not in app.log
