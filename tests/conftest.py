"""Every test runs apart from the developer's own keys, `.env` and data folder."""

import os

import pytest

from reflection.settings.providers import PROVIDERS

pytest_plugins = [
    "tests.support.app",
    "tests.support.bench",
    "tests.support.browser",
    "tests.support.postgres",
]

_PREFIXES = ("LLM_", "REDRAFT_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "STREAMLIT_")
_NAMES = {name for provider in PROVIDERS for name in (*provider.key_variables, provider.url_variable)}
_ABOUT_THE_MACHINE = ("REDRAFT_BROWSER", "REDRAFT_TEST_", "REDRAFT_LOCAL_THREADS")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if (name in _NAMES or name.startswith(_PREFIXES)) and not name.startswith(_ABOUT_THE_MACHINE):
                patch.delenv(name)
        patch.setenv("REDRAFT_HOME", str(tmp_path_factory.mktemp("home")))
        patch.chdir(tmp_path_factory.mktemp("folder"))
        yield


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("REDRAFT_HOME", str(tmp_path_factory.mktemp("home")))


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no worker is still busy with one when the others have finished."""
    slow = {item.path for item in items if any(map(item.get_closest_marker, ("browser", "model")))}
    items.sort(key=lambda item: item.path not in slow)
