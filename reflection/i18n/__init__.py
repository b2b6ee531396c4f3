"""Words in English and Chinese. The key `area.name` is the table `[name]` of `area.toml` in this folder."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, Self

from reflection.frozen import Frozen

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")

_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA_OR_HANGUL = re.compile(r"[\u3040-\u30ff\uac00-\ud7af]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")


@cache
def _catalogue(area: str) -> dict[str, dict[str, str]]:
    if not area.isidentifier():
        return {}
    path = Path(__file__).with_name(f"{area}.toml")
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def t(key: str, language: Language = "en", /, **values: object) -> str:
    """The words for `key`. An entry's `en_one`, where it has one, is used when the value `n` is 1."""
    area, _, name = key.partition(".")
    entry = _catalogue(area)[name]
    words = entry.get(f"{language}_one", entry[language]) if values.get("n") == 1 else entry[language]
    return words.format_map(
        {name: v.render(language) if isinstance(v, Message) else v for name, v in values.items()}
    )


class Message(Frozen):
    """Words that are made now and read later, in the reader's language."""

    key: str
    values: dict[str, "str | int | float | Message"] = {}
    text: str
    """The English words, so that a stored message outlives its key."""

    @classmethod
    def of(cls, key: str, /, **values: "str | int | float | Message") -> Self:
        return cls(key=key, values=values, text=t(key, "en", **values))

    def render(self, language: Language = "en") -> str:
        try:
            return t(self.key, language, **self.values)
        except (KeyError, ValueError, TypeError):
            return self.text

    def __str__(self) -> str:
        return self.text


def language_of(text: str) -> Language:
    """The language in which to prompt a model about `text`."""
    han = len(_HAN.findall(text))
    mostly_han = han > len(_LATIN_WORD.findall(text)) / 2 and len(_KANA_OR_HANGUL.findall(text)) < han / 5
    return "zh" if mostly_han else "en"


def language_of_locale(locale: str | None) -> Language:
    """The language for a browser's or a terminal's locale, such as `zh-CN` or `en_GB.UTF-8`."""
    return "zh" if (locale or "").lower().startswith(("zh", "chinese")) else "en"
