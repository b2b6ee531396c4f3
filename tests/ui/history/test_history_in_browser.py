"""History and the export buttons in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from reflection.runtime.workbench import Workbench
from reflection.schema.options import Options
from reflection.store import OWNER
from reflection.ui.history.listing import PAGE_SIZE
from tests.support.app import variables
from tests.support.bench import issue, scored
from tests.support.browser import settle
from tests.support.studio import button, output

pytestmark = pytest.mark.browser


@pytest.fixture
def seeder(app, monkeypatch):
    """A workbench on the app's own database."""
    for name, value in (variables(app.endpoint) | {"REDRAFT_HOME": str(app.home)}).items():
        monkeypatch.setenv(name, value)
    bench = Workbench()
    yield bench
    bench.close()


def finished(app, seeder, task, text, **options):
    app.endpoint.script = {
        "writer": ["We are sorry.", text],
        "critic": [scored(50, issue("Thin")), scored(95)],
    }
    return seeder.wait(seeder.start(task, Options(**options)))


def search(page, words, found):
    page.get_by_placeholder("Search tasks, outputs and names").fill(words)
    expect(page.get_by_text(found, exact=True)).to_be_visible()
    settle(page)


def row(page, run_id):
    return page.locator(f".st-key-history-row-{run_id}")


def pick(page, run_id, action):
    settle(page)
    button(row(page, run_id), "More").click()
    page.get_by_role("menuitem", name=action).click()
    return page.get_by_role("dialog")


def test_runs_are_found_paged_compared_starred_renamed_and_deleted(app, seeder, page):
    task = "Quokka: $5 and $10, :red[x] ![](seen.png) 100%"
    old = finished(app, seeder, task, "We will refund you.", rounds=2)
    new = finished(app, seeder, "Quokka two", "We will call you.", rounds=4)
    for _ in range(PAGE_SIZE - 2):
        seeder.adopt(seeder.events(new.id))
    newest = seeder.adopt(seeder.events(new.id))
    page.goto(f"{app.url}/history")
    search(page, "quokka", f"{PAGE_SIZE + 1} runs")
    expect(row(page, old.id)).to_have_count(0)
    row(page, newest).get_by_text("Compare").click()
    expect(button(page, "Tick one more")).to_be_visible()
    settle(page)
    expect(page.get_by_test_id("stPagination")).to_have_count(1)
    page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
    expect(row(page, old.id)).to_contain_text("$5 and $10")
    assert row(page, old.id).get_by_role("link").first.inner_text().replace("\u2060", "") == task
    expect(row(page, old.id).get_by_role("link", name="Replay")).to_have_attribute(
        "href", f"present?run={old.id}"
    )
    row(page, old.id).get_by_text("Compare").click()
    button(page, "Compare the two").click()
    expect(page.locator(".st-key-history-beside ins").first).to_have_text("refund")
    expect(page.locator(".rd-versus tr", has_text="differs")).to_have_text(["Most rounds differs42"])
    button(page, "All runs").click()

    search(page, "quokka 100%", "1 run")
    button(row(page, old.id), "☆ Star").click()
    expect(button(row(page, old.id), "★ Starred")).to_be_visible()
    dialog = pick(page, old.id, "Rename")
    dialog.get_by_role("textbox").fill("道歉信")
    button(dialog, "Save").click()
    expect(row(page, old.id)).to_contain_text("道歉信")
    search(page, "quokka", f"{PAGE_SIZE + 1} runs")
    page.get_by_text("Starred only").click()
    expect(page.get_by_text("1 run", exact=True)).to_be_visible()

    button(pick(page, old.id, "Delete"), "Cancel").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert seeder.store.runs.summary(old.id, owner=OWNER).title == "道歉信"
    button(pick(page, old.id, "Delete"), "Delete").click()
    expect(page.get_by_text("No run matches")).to_be_visible()
    expect(button(page, "Tick one more")).to_be_visible()


def test_an_interrupted_run_is_resumed_exported_and_imported_again(app, seeder, page, tmp_path):
    whole = finished(app, seeder, "Numbat note", "A first ending.")
    broken_off = seeder.adopt(seeder.events(whole.id)[:4])
    app.endpoint.script = {"writer": ["Another ending."], "critic": [scored(60, issue("Dull")), scored(96)]}
    page.goto(f"{app.url}/history")
    search(page, "numbat", "2 runs")
    button(row(page, broken_off), "Resume").click()
    expect(button(page, "Run again")).to_be_visible()
    ending = seeder.get(broken_off).output
    assert ending.endswith("ending.")

    settle(page)
    button(page, "Export").click()
    with page.expect_download() as download:
        button(page, "JSON").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert json.loads(file.read_bytes())["output"] == ending

    page.keyboard.press("Escape")
    page.get_by_role("link", name="History").first.click()
    button(page, "Import a run").click()
    (cut := tmp_path / "cut.json").write_bytes(file.read_bytes()[:500])
    page.locator("input[type=file]").set_input_files(cut)
    expect(page.get_by_text("This export is incomplete")).to_be_visible()
    page.locator("input[type=file]").set_input_files(file)
    expect(output(page)).to_have_text(ending)
    assert broken_off not in page.url


def test_a_word_of_an_output_finds_its_run_and_is_shown_in_its_place(app, seeder, page):
    text = "Thank you for waiting. " * 9 + "Your <b>Wombat</b> (c++) is on its way. " + "Goodbye now. " * 9
    run = finished(app, seeder, "Answer the zoo.", text)
    page.goto(f"{app.url}/history")
    search(page, "wombat zoo (c++)", "1 run")
    excerpt = row(page, run.id).locator(".rd-excerpt")
    expect(excerpt.locator("mark")).to_have_text(["Wombat", "(c++)"])
    expect(excerpt).to_contain_text("Your <b>Wombat</b> (c++) is on its way.")
    assert len(excerpt.inner_text()) < 140
