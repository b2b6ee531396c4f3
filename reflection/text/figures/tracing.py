"""Looks for each figure of a text in the texts that it may have come from."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from reflection.text.figures.figure import Figure, Kind, Meaning
from reflection.text.figures.scanning import figures_in
from reflection.text.spans import Span

_Index = dict[Meaning, list[Span]]

_CACHED_FROM_CHARS = 1_000
_NEARBY_CHARS = 100
_MOST_COMPARED = 40_000
_MOST_OPERANDS = 12
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_SENTENCE_BREAK = re.compile(r"[\n。！？；]|[.!?;] ")
_STRUCK = re.compile(r"(?<!~)~~(?!~)(?:(?!~~|\n[ \t]*\n).)++~~", re.DOTALL)
_CUE_CHARS = 16
_SAYS_RESULT = re.compile(
    r"(?i)\b(?:more|less|extra|total\w*|sav\w+|(?:rise|increase|difference) of|up by|a year)\b"
    r"|涨了?|多付|省|共|合计"
)
_TERMS = re.compile(r"(?=([\u4e00-\u9fff]{2}))|([^\W\u4e00-\u9fff]{3,})")


class Traced(NamedTuple):
    span: Span
    written: str
    kind: Kind
    source: int | None
    """Which of the given texts has it; None if none does."""
    found: Span | None
    """Where it stands there: of several places, the one whose surroundings are most like its own."""
    worked_out: bool
    """Not found, but a sum, difference, product or percentage of found figures in its paragraph,
    or of any in the text where words such as "more" or "in total" stand beside it."""


def untraced(text: str, given: Sequence[str]) -> tuple[list[Span], int]:
    """The figures that are in none of the `given` texts, and how many figures there are in all."""
    figures, offered = _claims(text), _Offered(given)
    return [figure.span for figure in figures if not offered.meaning_of(figure)], len(figures)


def lacking(text: str, given: Sequence[str]) -> list[Figure]:
    """The figures that `trace` finds no source for, without the cost of placing the others."""
    figures = _claims(text)
    offered = _Offered(given if figures else ())  # With nothing to look for, they need not be read.
    return [figure for figure in figures if not offered.meaning_of(figure)]


def trace(text: str, given: Sequence[str]) -> list[Traced]:
    """Every figure in the text, in order, with where it was found."""
    figures, offered = _claims(text), _Offered(given)
    meanings = [offered.meaning_of(figure) for figure in figures]
    breaks = [gap.end() for gap in _PARAGRAPH_BREAK.finditer(text)]
    operands: dict[int, list[Figure]] = {}
    for figure, found in zip(figures, meanings, strict=True):
        if found and figure.value:
            operands.setdefault(bisect_right(breaks, figure.span.start), []).append(figure)
    traced = []
    for figure, found in zip(figures, meanings, strict=True):
        written = text[slice(*figure.span)]
        if found:
            source, span = offered.likest(
                found, _nearby(text, figure.span), _MOST_COMPARED // len(figures) + 1
            )
            traced.append(Traced(figure.span, written, figure.kind, source, span, False))
        else:
            near = operands.get(bisect_right(breaks, figure.span.start), [])
            if _SAYS_RESULT.search(_beside(text, figure.span, _CUE_CHARS)):
                near = [other for paragraph in operands.values() for other in paragraph]
            is_result = _is_worked_out(figure, near)
            traced.append(Traced(figure.span, written, figure.kind, None, None, is_result))
    return traced


class _Offered:
    """All that the given texts vouch for."""

    def __init__(self, given: Sequence[str]) -> None:
        self._given = given
        # Short texts stay out of the cache, so that many of them cannot push a long one out.
        self._indexes = [_cached_index(t) if len(t) >= _CACHED_FROM_CHARS else _index(t) for t in given]
        self._words_near: dict[tuple[int, Span], frozenset[str]] = {}

    def meaning_of(self, figure: Figure) -> Meaning | None:
        """The meaning in which the figure is found, the most exact first."""
        return next((way[0] for way in figure.needs if all(map(self._has, way))), None)

    def likest(self, meaning: Meaning, words: frozenset[str], most: int) -> tuple[int, Span]:
        """The text and place, of the first `most` in each text, that shares the most `words`."""
        places = [
            (i, span) for i, index in enumerate(self._indexes) for span in index.get(meaning, [])[:most]
        ]
        for source, span in places:
            if (source, span) not in self._words_near:
                self._words_near[source, span] = _nearby(self._given[source], span)
        return max(places, key=lambda place: len(words & self._words_near[place]))

    def _has(self, meaning: Meaning) -> bool:
        return any(meaning in index for index in self._indexes)


def _claims(text: str) -> list[Figure]:
    return [figure for figure in figures_in(text) if figure.needs]


def _index(text: str) -> _Index:
    """What is struck out vouches for nothing. Spaces take its place, so that offsets hold."""
    index: _Index = {}
    for figure in figures_in(_STRUCK.sub(lambda struck: " " * len(struck[0]), text)):
        for meaning in set(figure.offers):
            index.setdefault(meaning, []).append(figure.span)
    return index


_cached_index = lru_cache(maxsize=32)(_index)


def _nearby(text: str, span: Span) -> frozenset[str]:
    """The words, or pairs of Chinese characters, in the figure's sentence or row."""
    return frozenset(
        pair or word for pair, word in _TERMS.findall(_beside(text, span, _NEARBY_CHARS).casefold())
    )


def _beside(text: str, span: Span, chars: int) -> str:
    before = _SENTENCE_BREAK.split(text[max(0, span.start - chars) : span.start])[-1]
    after = _SENTENCE_BREAK.split(text[span.end : span.end + chars], maxsplit=1)[0]
    return f"{before} {after}"


def _is_worked_out(figure: Figure, found: list[Figure]) -> bool:
    if not figure.value:
        return False
    middle = bisect_right(found, figure.span, key=lambda other: other.span)
    nearest = found[max(0, middle - _MOST_OPERANDS) : middle + _MOST_OPERANDS]
    # A result may be rounded to the places that it shows.
    places = len(f"{figure.value:f}".rstrip("0").partition(".")[2])
    is_rounded = figure.kind != "number" or places > 0
    slack = 0.5 * 10**-places if is_rounded else 1e-9
    return any(abs(result - figure.value) <= slack for result in _results(figure.kind, nearest))


def _results(kind: Kind, operands: list[Figure]) -> Iterator[float]:
    """What the operands can come to, by sums that give a figure of this kind."""
    known = [(figure.kind, figure.value) for figure in operands if figure.value]
    alike = [value for other, value in known if other == kind]
    if len(alike) > 2:
        yield sum(alike)
    for (one, a), (other, b) in permutations(known, 2):
        if one == other == kind:
            yield from (a + b, a - b)
        if one == kind and other == "number":
            yield a * b
        if one == kind != "percentage" and other == "percentage":
            yield from (a * b / 100, a * (1 + b / 100), a * (1 - b / 100))
        if one == other != "percentage" == kind:
            yield from (100 * a / b, 100 * abs(a - b) / b)
