"""Each built-in recipe, chosen in the Studio and run to its final output."""

import re

import pytest
from playwright.sync_api import expect

from reflection.recipes import built_in_sources
from tests.support.browser import pick, settle, visit
from tests.support.recipes import two_rounds
from tests.support.studio import button, new_task, open_studio, output, press_run, round_of, task_box

pytestmark = pytest.mark.browser

# What only this recipe shows of its first round.
FIRST_ROUND = {
    "accept-or-revise": "asks for changes.*Seen",
    "checklist": "❌.*The remedy.*✅.*Sound",
    "code-review": "ZeroDivisionError",
    "essay-teacher": "grade C.*Offer a remedy",
    "fix-until-pass": '✗mentions "refund"',
    "mend": '✗mentions "refund".*checks and verdicts are met',
    "producer-critic": "score 50.*No remedy",
    "reflexion": "Lesson learned: Next time, offer a remedy",
    "self-discover": "asks for changes.*Seen",
    "self-reflection": "Offer a remedy.*Be warmer",
    "yes-no": "❌Is the text polite",
}


@pytest.fixture(scope="module")
def studio(browser, _shared_app):
    """One page for all of them, as loading it costs more than a run."""
    page = visit(browser)
    open_studio(page, _shared_app.url)
    return page


@pytest.mark.parametrize("name", sorted(built_in_sources()))
def test_a_recipe_chosen_in_the_studio_runs_to_an_approved_output(app, studio, name):
    script, options = two_rounds(name)
    app.endpoint.script = script
    _fill_in(studio, name, options)
    address = studio.url
    press_run(studio)

    expect(studio).not_to_have_url(address)
    expect(studio.locator(f"[class*=st-key-studio-{studio.url.rpartition('=')[2]}-round-2-]")).to_be_visible()
    expect(studio.locator(".rd-verdict")).to_contain_text("✓ Approved")
    expect(button(studio, "Run again")).to_be_visible()
    expect(output(studio)).to_contain_text("return n / 2" if "tests" in options else "will refund you")
    expect(round_of(studio, 1)).to_contain_text(re.compile(FIRST_ROUND[name], re.DOTALL))
    expect(studio.get_by_label("Tests for code")).to_be_hidden()
    if name == "essay-teacher":
        expect(studio.locator(".rd-chart .rd-score")).to_have_text(["C", "A"])
    if name == "self-discover":
        studio.locator("summary", has_text="Plan").first.click()
        expect(studio.get_by_text("Planning stage 0.").first).to_be_visible()
    if name == "code-review":
        expect(studio.locator(".st-key-studio-judge")).to_contain_text("prefers the best draft")
        programs = studio.locator(".st-key-studio-first-and-best .rd-code:visible")
        expect(programs).to_contain_text(["n / 0", "n / 2"])


def _fill_in(page, name, options):
    """The customer reply requires the refund that `two_rounds` forgets."""
    new_task(page)
    before = task_box(page).element_handle()
    if "tests" in options:
        page.get_by_text("Write code with tests").click()
        page.get_by_label("Tests for code").fill(options["tests"])
    else:
        button(page, "Customer reply").first.click()
        before.wait_for_element_state("hidden")
    page.get_by_text("More settings").click()
    settle(page)
    task_box(page).fill(f"Write something for {name}.")
    task_box(page).blur()
    settle(page)
    pick(page, "Recipe", f"({name})")
    settle(page)
