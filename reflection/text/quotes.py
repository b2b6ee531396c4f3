"""Finds the words that a critic quotes in the draft that it was shown."""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

_QUOTED = re.compile(
    r'"([^"\n]{1,300})"|“([^“”\n]{1,300})”|「([^「」\n]{1,300})」|『([^『』\n]{1,300})』|`([^`\n]{1,300})`'
    r"|(?<![A-Za-z0-9])['‘]((?:[^'‘’\n]|['’](?=[a-z])){1,300}+)['’]"
)
_ELLIPSIS = re.compile(r"[\[(]?\.{3,}[\])]?")
_ALIKE = str.maketrans('“”„«»「」『』‘’"–—−。、', "''''''''''''---.,", "*`\u200b")
_MOST_TRIED = 6


def locate(quote: str, draft: str) -> tuple[int, int] | None:
    """Where `quote` stands in `draft`, whatever its white space, case, quotation marks and ellipses."""
    if not quote.strip():
        return None
    text, origins = _indexed(draft)
    wanted = "".join(map(_plain, quote))
    # Critics wrap a quote in marks of their own, and end it with their own full stop.
    for form in (wanted, wanted.strip("'"), wanted.strip("'.,;:!?")):
        if span := _in_order([piece for piece in _ELLIPSIS.split(form) if piece], text, origins, draft):
            return span
    # A quote of nothing but markup or dots has no plain form.
    start = -1 if any(map(str.isalnum, quote)) else draft.find(quote)
    return (start, start + len(quote)) if start >= 0 else None


def quotations(text: str) -> list[str]:
    """The first few things that `text` puts in quotation marks."""
    return [match[match.lastindex or 0] for match in islice(_QUOTED.finditer(text), _MOST_TRIED)]


def quoted_from(draft: str, remark: str) -> str | None:
    """The first words of the draft that a remark puts in quotation marks."""
    for words in quotations(remark):
        if any(map(str.isalnum, words)) and locate(words, draft):
            return words
    return None


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    return "".join(unicodedata.normalize("NFKD", character).casefold().translate(_ALIKE).split())


@lru_cache(maxsize=24)
def _indexed(draft: str) -> tuple[str, Sequence[int]]:
    """The draft in plain form, and where in the draft each of its characters came from."""
    pieces = [_plain(character) for character in draft]
    return "".join(pieces), array("I", [index for index, piece in enumerate(pieces) for _ in piece])


def _in_order(pieces: list[str], text: str, origins: Sequence[int], draft: str) -> tuple[int, int] | None:
    starts, position = [], 0
    for piece in pieces:
        start = text.find(piece, position)
        while start >= 0 and _splits_a_word(draft, origins[start], origins[start + len(piece) - 1] + 1):
            start = text.find(piece, start + max(1, len(piece) // 2))
        if start < 0:
            return None
        starts.append(start)
        position = start + len(piece)
    return (origins[starts[0]], origins[position - 1] + 1) if starts else None


def _splits_a_word(draft: str, start: int, end: int) -> bool:
    """Whether the span begins or ends inside a word or number, as "art" does in "start"."""
    edges = (draft[edge - 1 : edge + 1] for edge in (start, end) if 0 < edge < len(draft))
    return any(pair.isascii() and (pair.isalpha() or pair.isdigit()) for pair in edges)
