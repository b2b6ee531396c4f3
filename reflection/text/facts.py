"""The numbers and names in a text, and which of them another text lacks."""

import re
from functools import lru_cache

from reflection.text.figures import lacking

_DIGITS = re.compile(r"\d(?:.*\d)?")
_WORD = re.compile(r"[A-Za-zÀ-ÿ]+")

_CAPITALISED = r"[A-ZÀ-Þ][A-Za-zÀ-ÿ]{1,30}+"
# A capital says nothing at the start of a sentence, so a name must follow a word, a comma or a title.
_NAME = re.compile(
    r"(?:(?<=[A-Za-z,] )|(?<=[\u3400-\u9fff])|(?<=[\u3400-\u9fff] )|(?<=[MD][rs]\. )|(?<=Mrs\. ))"
    rf"{_CAPITALISED}(?: {_CAPITALISED}){{0,5}}"
)
_HAN_NAME = re.compile(
    r"《([^《》\n]{1,30})》|([王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭])(?=先生|女士|老师|经理|医生|教授)"
)
_NOT_PROSE = re.compile(r"\[[^\[\]\n]{1,60}\]|\*\*[^*\n]{1,60}\*\*|^(?:#|Subject:|Title:).*", re.MULTILINE)
_NO_NAME = re.compile(
    r"(?i)(?:(?:dear|valued|customers?|team|sir|madam|support|service|care|regards|wishes|manager|all|everyone"
    r"|mrs?|ms|dr|ok|am|pm|asap|the|our|your|you|thank|thanks|please|we) ?)+"
)


def missing_numbers(old: str, new: str) -> list[str]:
    """The figures that `old` has in digits and `new` lacks in any spelling, less their signs and units."""
    # Finding figures is slow, so the paragraphs that stayed are read only if the others lost one.
    was, now = old.split("\n\n"), new.split("\n\n")
    stayed = set(was) & set(now)
    gone, come = ("\n\n".join(one for one in side if one not in stayed) for side in (was, now))
    return list(_missing_numbers(gone, come) and _missing_numbers(gone, new))


# A round is drawn again as it is checked, criticised and finished, and a room has many under way.
@lru_cache(maxsize=256)
def _missing_numbers(old: str, new: str) -> tuple[str, ...]:
    lost = ((figure.kind, old[slice(*figure.span)]) for figure in lacking(old, [new]))
    missing = (
        written if kind in ("date", "time", "address") else digits[0]
        for kind, written in lost
        if kind != "link" and (digits := _DIGITS.search(written))
    )
    return tuple(dict.fromkeys(missing))


def names(text: str) -> list[str]:
    """Capitalised words within sentences; in Chinese, titles of works and surnames with a form of address."""
    ordinary = {word for word in _WORD.findall(text) if word.islower()}
    lines = [line for line in _NOT_PROSE.sub("", text).splitlines() if not _is_title(line)]
    found = [
        name
        for name in _NAME.findall("\n".join(lines))
        if not _NO_NAME.fullmatch(name) and not all(word in ordinary for word in name.lower().split())
    ]
    found += [match[1] or text[match.start() : match.end() + 2] for match in _HAN_NAME.finditer(text)]
    return list(dict.fromkeys(found))


def missing_names(wanted: list[str], text: str) -> list[str]:
    """A name of several words is there if any of them is: "Ms Okafor" keeps "Ada Okafor"."""
    words = {word.removesuffix("s") for word in _WORD.findall(text.lower())}

    def is_there(name: str) -> bool:
        if not _WORD.fullmatch(name.replace(" ", "")):
            return name in text
        return any(w.removesuffix("s") in words for w in name.lower().split() if not _NO_NAME.fullmatch(w))

    return [name for name in wanted if not is_there(name)]


def _is_title(line: str) -> bool:
    words = [word for word in line.split() if len(word) > 3]
    is_sentence = line.rstrip().endswith((".", ",", "。"))
    return len(words) > 1 and not is_sentence and all(word[0].isupper() for word in words)
