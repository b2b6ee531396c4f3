import ast
import re
import string
import tomllib
from pathlib import Path

import pytest

from reflection.i18n import Message, language_of

ROOT = Path(__file__).parents[2]
CATALOGUES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in (ROOT / "reflection/i18n").glob("*.toml")
}
KEYS = {f"{area}.{name}" for area, entries in CATALOGUES.items() for name in entries}
SOURCES = [*(ROOT / "reflection").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
FILE_ENDINGS = ("py", "toml", "json", "css", "js", "html", "md", "csv", "xlsx", "lock", "wit", "db")


def placeholders(words):
    return {name for _, name, _, _ in string.Formatter().parse(words) if name}


@pytest.mark.parametrize("area", CATALOGUES)
def test_every_entry_has_both_languages_with_the_same_placeholders(area):
    for name, entry in CATALOGUES[area].items():
        assert {"en", "zh"} <= entry.keys() <= {"en", "zh", "en_one"}, name
        assert placeholders(entry["en"]) == placeholders(entry["zh"]), name
        is_prose = len(re.findall(r"\b[a-z]{2,}\b", re.sub(r"\{.*?\}", "", entry["en"]))) >= 3
        assert not is_prose or re.search(r"[\u4e00-\u9fff]", entry["zh"]), name


def test_every_key_that_the_code_names_exists():
    named = {
        node.value
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if (found := re.fullmatch(r"(\w+)\.(\w*[^\W_])", node.value))
        if found[1] in CATALOGUES and found[2] not in FILE_ENDINGS
    }
    assert len(named) > 200
    assert named - KEYS == set()


def test_a_stored_message_outlives_its_key():
    assert Message(key="run.gone", text="Still readable").render("zh") == "Still readable"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("写一个 Python 函数 fib(n)", "zh"),
        ("Explain what the word 你好 means to a new student", "en"),
        ("日本語で短い手紙を書いてください", "en"),
        ("", "en"),
    ],
)
def test_a_task_is_prompted_in_its_main_language(text, language):
    assert language_of(text) == language
