"""How long Redraft takes to start: `redraft --help`, and the first page against a bare Streamlit page.

A page is timed from launching its server until a new browser shows its text box and its button.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.figures import ratio, spread
from benchmarks.scripted_run import apart
from tests.support.app import ROOT, serve
from tests.support.browser import launch, settle, visit
from tests.support.endpoint import Endpoint

REPEATS = 10
MODEL_LIBRARIES = {"langchain_core", "langchain_openai", "langgraph", "openai", "xllamacpp", "gguf"}

# Otherwise Streamlit would ask the internet for this machine's address, and report on its use.
OFFLINE = {"STREAMLIT_SERVER_ADDRESS": "127.0.0.1", "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false"}

_BARE_PAGE = 'import streamlit as st\nst.title("Bare")\nst.text_area("Task")\nst.button("Run")\n'


def help_command() -> None:
    command = ["-m", "reflection", "--help"]
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        subprocess.run([sys.executable, *command], capture_output=True, check=True)
        seconds.append(time.perf_counter() - started)
    log = subprocess.run([sys.executable, "-X", "importtime", *command], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
    assert "typer" in imported
    print(f"--help: {spread(seconds)} s; model libraries imported: {len(imported & MODEL_LIBRARIES)}")


def first_page(browser: Browser, script: Path, home: Path, endpoint: Endpoint) -> float:
    page = visit(browser)
    started = time.perf_counter()
    with serve(home, endpoint, {**apart(str(home)), **OFFLINE}, script=script) as app:
        page.goto(app.url, wait_until="commit")
        page.locator("textarea").first.wait_for()
        page.get_by_role("button", name="Run").first.wait_for()
        settle(page)
        seconds = time.perf_counter() - started
        page.context.close()
    return seconds


def main() -> None:
    # A user's Python keeps compiled modules.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with TemporaryDirectory() as folder, Endpoint() as endpoint, launch() as browser:
        bare = Path(folder, "bare.py")
        bare.write_text(_BARE_PAGE)
        scripts = (ROOT / "app.py", bare)
        pairs = [
            [first_page(browser, script, Path(folder, "home"), endpoint) for script in scripts]
            for _ in range(REPEATS + 1)
        ]
    (very_first, _), *later = pairs
    ours, theirs = zip(*later, strict=True)
    help_command()
    print(f"Redraft's first page: {spread(ours)} s; {very_first:.2f} s when the database is still to be made")
    print(f"a bare page: {spread(theirs)} s")
    print(f"ratio: {ratio(ours, theirs)}")


if __name__ == "__main__":
    main()
