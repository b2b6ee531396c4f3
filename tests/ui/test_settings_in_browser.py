"""A newcomer meets a wrong key, a wrong address and an empty balance, and the run goes on."""

import os
import socket

import pytest
from playwright.sync_api import expect

from tests.support.app import KEY, serve, variables
from tests.support.browser import settle
from tests.support.endpoint import Endpoint, Reply
from tests.support.room import heard_by
from tests.support.studio import button, open_studio, output, press_run, round_of, task_box, unfold, verdict

pytestmark = pytest.mark.browser

FIRST, SECOND = "We will look into it.", "We will refund you today."
ROUND_ONE, ROUND_TWO = [FIRST, verdict(55, "No remedy.")], [SECOND, verdict(92)]
NEW_KEY = "new-planted-fedcba9876543210"


@pytest.fixture(scope="module")
def _bare_app(tmp_path_factory):
    with Endpoint() as unused, serve(tmp_path_factory.mktemp("bare"), unused, {}) as app:
        yield app


@pytest.fixture
def bare(_bare_app):
    """An app with nothing set. It reads `.env` in its home afresh for each page."""
    for name in (".env", "settings.json", "keys.json"):
        (_bare_app.home / name).unlink(missing_ok=True)
    return _bare_app


@pytest.fixture
def received(page):
    """Everything that the server tells the page."""
    return heard_by(page)


def set_variables(app, **values):
    (app.home / ".env").write_text("".join(f"{name}={value}\n" for name, value in values.items()))


def writer(page):
    return page.locator(".st-key-settings-writer-card")


def field(page, label):
    """A box that has been replaced stays until the page's script ends."""
    box = writer(page).get_by_label(label, exact=True)
    settle(page)
    expect(box).to_have_count(1)
    return box


def enter(page, label, text):
    box = field(page, label)
    box.fill(text)
    box.press("Enter")


def choose(page, part, option):
    writer(page).locator(f"[class*=st-key-settings-writer-{part}] input").click()
    page.get_by_role("option", name=option).click()


def press_test(page, says):
    settle(page)
    writer(page).get_by_role("button", name="Test").click()
    expect(page.locator(".st-key-settings-writer-report")).to_contain_text(says)


def run_until(page, app, task, failure):
    open_studio(page, app.url, task)
    press_run(page)
    expect(page.locator(".st-key-studio-notice")).to_contain_text(failure)
    expect(output(page)).to_have_text(FIRST)
    page.locator(".st-key-studio-notice").get_by_role("link", name="Open Settings").click()
    expect(writer(page)).to_be_visible()


def resume_to_the_end(page, label):
    page.get_by_role("link", name="Back to the run").click()
    button(page, label).click()
    expect(page.locator(".rd-verdict")).to_contain_text("Approved")
    expect(output(page)).to_have_text(SECOND)
    expect(round_of(page, 1).locator(".rd-text")).to_have_text(FIRST)


def assert_no_key(app, page, received):
    told = b"".join(received)
    assert FIRST.encode() in told
    files = (*app.home.glob("redraft.db*"), *app.home.glob("settings.json"))
    kept = [path.read_bytes() for path in files if path.is_file()]
    assert FIRST.encode() in b"".join(kept)
    for place in (told, page.content().encode(), app.log.encode(), *kept):
        assert b"planted" not in place


def test_a_key_from_the_environment_is_revoked_mid_run_and_replaced_on_the_page(bare, page, received):
    def revoke_after_round_one(request):
        if len(endpoint.requests) == 2:
            endpoint.key = NEW_KEY
        return next(replies)

    replies = iter(ROUND_ONE + ROUND_TWO)
    with Endpoint(revoke_after_round_one, key=KEY) as endpoint:
        set_variables(bare, **variables(endpoint))
        run_until(page, bare, "Apologise to a customer.", "refused the API key")
        press_test(page, "That key comes from LLM_API_KEY")

        enter(page, "API key", NEW_KEY)
        expect(writer(page)).to_contain_text("The key that you pasted is in use")
        expect(field(page, "API key")).to_have_value("")
        assert not (bare.home / "keys.json").exists()
        writer(page).get_by_role("button", name="Save it on this computer").click()
        expect(writer(page)).to_contain_text("LLM_API_KEY holds a different key")
        assert os.name == "nt" or (bare.home / "keys.json").stat().st_mode & 0o077 == 0

        resume_to_the_end(page, "Resume")
        assert next(replies, None) is None
    assert_no_key(bare, page, received)


def test_a_newcomer_mends_a_key_and_later_an_address_and_loses_no_round(bare, page, received):
    def vanish_after_round_one(request):
        if request.prompt.startswith("Reply with"):
            return "OK"
        if FIRST in request.prompt:
            old.closing.set()
            return ROUND_ONE[1]
        return FIRST

    with Endpoint(vanish_after_round_one, key=KEY, models=["big", "small"]) as old:
        page.goto(f"{bare.url}/settings")
        choose(page, "provider", "Another OpenAI-compatible endpoint")
        enter(page, "Address", old.url)
        enter(page, "API key", "sk-planted-but-mistyped")
        expect(writer(page)).to_contain_text("refused the API key")
        enter(page, "API key", KEY)
        expect(writer(page)).not_to_contain_text("refused the API key")
        choose(page, "model", "small")
        press_test(page, "“small” answered a test message")
        run_until(page, bare, "Explain a late parcel.", old.url)

    with socket.socket() as deaf, Endpoint(["OK", *ROUND_TWO], key=KEY, models=["small"]) as new:
        deaf.bind(("127.0.0.1", 0))
        enter(page, "Address", f"127.0.0.1:{deaf.getsockname()[1]}/v1")
        press_test(page, "Nothing answers at")
        enter(page, "Address", new.url)
        press_test(page, "needs an API key")
        assert not any(request.headers["Authorization"] for request in new.requests + new.other_requests)
        enter(page, "API key", KEY)
        expect(writer(page)).to_contain_text("The key that you pasted is in use")
        press_test(page, "No problem found")
        resume_to_the_end(page, "Resume with the models now in Settings")
        assert FIRST in new.requests[-2].prompt
    assert_no_key(bare, page, received)


def test_a_key_alone_leads_to_the_models_and_an_empty_balance_to_a_top_up(bare, page, received):
    empty = Reply(status=402, error=f"Insufficient balance for {NEW_KEY}")
    with Endpoint([*ROUND_ONE, empty, empty, *ROUND_TWO], key=NEW_KEY, models=["big", "small"]) as endpoint:
        set_variables(bare, LLM_BASE_URL=endpoint.url, LLM_API_KEY=NEW_KEY)
        open_studio(page, bare.url)
        expect(page.get_by_text("No model is chosen")).to_be_visible()
        page.get_by_role("link", name="Open Settings").click()
        choose(page, "model", "big")
        expect(writer(page)).to_contain_text("In use: big")

        button(page, "中文").click()
        expect(writer(page).locator(".st-key-settings-writer-provider input")).to_have_value(
            "其他兼容 OpenAI 的接口"
        )
        button(page, "English").click()
        expect(writer(page)).to_contain_text("In use: big")
        page.wait_for_function("document.cookie.includes('language=en')")

        task = "Answer a customer whose blender arrived broken."
        run_until(page, bare, task, "Top up its balance")
        press_test(page, "out of credit")
        resume_to_the_end(page, "Resume")
        assert_no_key(bare, page, received)

        open_studio(page, bare.url, f"Please {task}")
        offer = page.locator(".st-key-similar")
        expect(offer).to_contain_text("alike in wording")
        expect(offer).to_contain_text(SECOND)
        expect(page.locator(".st-key-studio-run button")).to_be_enabled()
        offer.get_by_role("link", name="Open this run").click()
        expect(output(page)).to_have_text(SECOND)
        unfold(page)
        expect(task_box(page)).to_have_value(task)
        assert len(endpoint.requests) == 6
