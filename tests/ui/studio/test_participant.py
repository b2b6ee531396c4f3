"""The Studio as a room's participant gets it."""

import json
import threading
from pathlib import Path

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit.testing.v1 import AppTest

from reflection.room import closing
from reflection.room.sharing import Sharing
from reflection.runtime.workbench import Workbench
from reflection.ui import feed, run_settings
from reflection.ui.session import Visitor
from tests.support.endpoint import Reply
from tests.support.room import PASSWORD, rules_for
from tests.support.studio import verdict
from tests.support.studio_page import more_settings, shown, studio, widget

pytestmark = pytest.mark.usefixtures("studio_pages")


@pytest.fixture
def participant(scripted, workbench, monkeypatch):
    monkeypatch.setenv("REDRAFT_HOST_PASSWORD", PASSWORD)
    scripted.script = lambda request: verdict(95) if request.model == "critic" else "Fresh bread."
    sharing = Sharing.of(workbench)
    slogan = {"task": "Write a slogan.", "options": {"checks": ["words:<=8"]}}
    room = sharing.rooms.open(rules_for(scripted, exercises=[slogan], own_recipes=True))
    page = AppTest.from_file(Path("entry.py").resolve(), default_timeout=120)
    page.session_state["pass"] = sharing.passes.join(room.code, "Ann", "")
    return page.run()


def latest_run(page):
    return Workbench.shared().wait(page.session_state["studio"].run_id, owner=owner_of(page))


def owner_of(page):
    return page.session_state["visitor"][0].owner


def test_a_participant_is_offered_no_model_and_no_budget(scripted, monkeypatch):
    monkeypatch.setattr(run_settings, "visitor", lambda: Visitor(owner="pupil", is_host=False))
    page = more_settings(studio())
    labels = [each.label for each in (*page.text_input, *page.number_input)]
    assert "Most rounds" in labels
    assert [label for label in labels if "model" in label or "Budget" in label] == []


def test_a_participants_run_starts_once_with_the_task_typed_as_run_was_pressed(participant, workbench):
    widget(participant.text_area, "What should be written?").set_value("Write a motto.")
    widget(participant.button, "Run").click().run()
    run = latest_run(participant)
    assert (run.task, run.setup.checks, run.output) == ("Write a motto.", ["words:<=8"], "Fresh bread.")
    assert workbench.store.runs.count(owner=owner_of(participant)) == 1


def test_a_participant_is_told_why_a_run_cannot_start(participant):
    widget(participant.text_area, "What should be written?").set_value(" ")
    widget(participant.button, "Run").click().run()
    assert "The task is empty" in shown(participant)


@pytest.mark.parametrize("example", [None, "Fibonacci", "Customer reply"])
def test_settings_that_a_participant_never_opened_give_the_same_run_as_open_ones(participant, example):
    if example:
        widget(participant.button, example).click().run()
    assert not participant.number_input
    widget(participant.button, "Run").click().run()
    unopened = latest_run(participant)

    widget(participant.run().button, "New task").click().run()
    if example:
        widget(participant.button, example).click().run()
    assert more_settings(participant).number_input
    widget(participant.button, "Run").click().run()
    opened = latest_run(participant)
    assert opened.id != unopened.id
    assert opened.setup == unopened.setup


def test_a_setting_changed_as_run_was_pressed_reaches_a_participants_run(participant):
    widget(more_settings(participant).number_input, "Most rounds").set_value(7)
    widget(participant.button, "Run").click().run()
    assert latest_run(participant).setup.recipe.rounds == 7


def feed_of(page):
    """Opens the feed that the page's live pane was given."""
    given = [json.loads(one.proto.json) for one in page.get("bidi_component")]
    [pane] = [data for data in given if "ticket" in data]
    return TestClient(Starlette(routes=[feed.ROUTE])).websocket_connect(pane["path"], [pane["ticket"]])


def read_to_the_end(socket):
    news = []
    while (message := socket.receive())["type"] != "websocket.close":
        news.append(message["text"])
    return "".join(news)


def test_a_runs_feed_opens_once_and_brings_what_is_new_until_the_run_ends(participant, scripted):
    drafting, criticising = threading.Event(), threading.Event()
    scripted.script = [Reply("Warm <b>bread</b> daily.", hold=drafting), Reply(verdict(95), hold=criticising)]
    widget(participant.button, "Run").click().run()
    with feed_of(participant) as socket:
        with pytest.raises(WebSocketDisconnect), feed_of(participant):
            pass
        drafting.set()
        while "text" not in (news := socket.receive_json()):
            pass
        assert "Warm &lt;b&gt;bread&lt;/b&gt; daily." in news["text"][-1]
        criticising.set()
        read_to_the_end(socket)
    assert "Approved" in shown(participant.run())


@pytest.mark.parametrize("change", ["signed out", "paused", "removed"])
def test_a_feed_ends_when_its_reader_may_no_longer_look_or_their_room_changes(
    participant, scripted, workbench, monkeypatch, change
):
    monkeypatch.setattr(feed, "_RECHECK_SECONDS", 0)
    scripted.script = [Reply("Warm bread daily.", hold=threading.Event())]
    widget(participant.button, "Run").click().run()
    sharing, owner = Sharing.of(Workbench.shared()), owner_of(participant)
    with feed_of(participant) as socket:
        if change == "signed out":
            sharing.passes.revoke(participant.session_state["pass"], workbench.settings().host_password)
        elif change == "paused":
            sharing.rooms.pause(sharing.rooms.seat(owner).room.code, True)
        else:
            closing.remove(sharing, owner)
        read_to_the_end(socket)
