"""A real browser: REDRAFT_BROWSER, else Chromium or Chrome on the PATH, else Playwright's own."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeout

_PATIENCE_MS = 60_000
# Chromium starts renderers for each window's address bar, even when headless, at a second of CPU a test.
# Naming features replaces Playwright's own list, so that follows from the second line on.
_UNWANTED = """
WebUIOmniboxPopup WebUIOmniboxAimPopup InitialWebUI SpareRendererForSitePerProcess
AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
SkipListAccountsWithoutGaiaCookies SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin
ThirdPartyStoragePartitioning
"""


@contextmanager
def launch(*flags: str) -> Iterator[Browser]:
    installed = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = os.environ.get("REDRAFT_BROWSER") or next(installed, None)
    expect.set_options(timeout=_PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=flags) as launched,
    ):
        yield launched


def visit(browser: Browser, **context) -> Page:
    """A new visitor, with no cookies. Takes Playwright's context options, such as `locale="zh-CN"`."""
    defaults = {"locale": "en-US", "viewport": {"width": 1360, "height": 1000}, "reduced_motion": "reduce"}
    page = browser.new_context(**defaults | context).new_page()
    page.set_default_timeout(_PATIENCE_MS)
    return page


def settle(page: Page) -> None:
    """Wait until the page's script has run to its end."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def pick(page: Page, label: str, option: str) -> None:
    """A redraw still on its way from another box can shut the list, which is then opened again."""
    box = page.get_by_role("combobox", name=label)
    for patience in (3_000, 6_000, 60_000):
        box.click()
        box.fill("")
        box.fill(option)
        with suppress(PlaywrightTimeout):
            page.get_by_role("option", name=option).click(timeout=patience)
            return
    pytest.fail(f"{option} was never offered")


# Not for a whole session: while Playwright is open, `asyncio.run` fails in the same thread.
@pytest.fixture(scope="module")
def browser():
    with launch("--disable-gpu", f"--disable-features={','.join(_UNWANTED.split())}") as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Makes visitors as `visit` does, and closes them after the test."""
    yield lambda **context: visit(browser, **context)
    for context in browser.contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
