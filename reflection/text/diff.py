"""What changed between two drafts: by word, by character in Chinese and Japanese, by line in code."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from reflection.schema.findings import DiffPiece

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_LETTERS = rf"[\w--{_UNSPACED}]++"
_WORD = rf"{_LETTERS}(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTERS})*+"
_SYMBOL = r"\p{Regional_Indicator}{2}|.(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*+"
_TOKEN = regex.compile(rf"\r?\n|(?:[\u4e00-\u9fff]|{_WORD}|{_SYMBOL}) *+", regex.V1)
_LINE = regex.compile(r"[^\n]*+\n|[^\n]++")
_FENCE = regex.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)")

# Exact alignment is quadratic, so it is only ever given this many tokens of each side.
_WINDOW = 2_000
_ANCHOR_TOKENS = 6
# Each alignment has a fixed cost, so anchors that lie closer together than this are passed over.
_LEAST_ALIGNED = 200
# Nobody follows, and no page draws, more changes than this; the shortest unchanged stretches give way.
_MOST_MATCHES = 10_000
# In UTF-8, where a Chinese character weighs about what it says: two short words, or four characters.
_ISLAND_BYTES = 12

_Match = tuple[int, int, int]
"""Tokens that both drafts have: where in the old, where in the new, and how many."""


class _Change(NamedTuple):
    """`old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def size(self) -> int:
        return max(self.old_end - self.old_start, self.new_end - self.new_start)


def diff(old: str, new: str, *, code: bool = False) -> list[DiffPiece]:
    """The `equal` and `delete` pieces spell `old` exactly, the `equal` and `insert` pieces `new`."""
    return list(_pieces(old, new, code))


@lru_cache(maxsize=64)
def _pieces(old: str, new: str, code: bool) -> tuple[DiffPiece, ...]:
    """Cached, since each reading of a run's log and each view of its changes compares the same drafts."""
    pieces: list[DiffPiece] = []
    done = 0
    for start, end, new_start, new_end in _merged(_changes(old, new, code), old):
        while start < end and new_start < new_end and old[end - 1] == new[new_end - 1] == " " and not code:
            end, new_end = end - 1, new_end - 1
        if start > done:
            pieces.append(DiffPiece(op="equal", text=old[done:start]))
        if end > start:
            pieces.append(DiffPiece(op="delete", text=old[start:end]))
        if new_end > new_start:
            pieces.append(DiffPiece(op="insert", text=new[new_start:new_end]))
        done = end
    if done < len(old):
        pieces.append(DiffPiece(op="equal", text=old[done:]))
    return tuple(pieces)


def _tokens(text: str, code: bool) -> list[str]:
    """Lines of code; words and symbols of prose, each with the spaces after it."""
    if code:
        return _LINE.findall(text)
    if "```" not in text and "~~~" not in text:
        return _TOKEN.findall(text)
    tokens: list[str] = []
    fence = ""
    for line in _LINE.findall(text):
        if fence:
            tokens.append(line)
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line):
            tokens.append(line)
            fence = opening[1]
        else:
            tokens += _TOKEN.findall(line)
    return tokens


def _changes(old: str, new: str, code: bool) -> Iterator[_Change]:
    if old == new:
        return
    a, b = _tokens(old, code), _tokens(new, code)
    a_at, b_at = (array("L", accumulate(map(len, tokens), initial=0)) for tokens in (a, b))
    # Spaces are left out of the comparison, or the alignment would favour them over words.
    # One character then stands for each distinct token, since strings are quick to slice and hash.
    signs: dict[str, str] = {}
    sign = {token: signs.setdefault(token.rstrip(" "), chr(len(signs))) for token in dict.fromkeys(a + b)}
    matches = list(_matches("".join(map(sign.__getitem__, a)), "".join(map(sign.__getitem__, b))))
    if len(matches) > _MOST_MATCHES:
        matches = sorted(sorted(matches, key=itemgetter(2))[-_MOST_MATCHES:])
    i = j = 0
    for x, y, size in [*matches, (len(a), len(b), 0)]:
        if x > i or y > j:
            yield _Change(a_at[i], a_at[x], b_at[j], b_at[y])
        i, j = x + size, y + size
        if a[x:i] != b[y:j]:
            for p, q in zip(range(x, i), range(y, j), strict=True):
                if a[p] != b[q]:
                    shared = min(len(a[p]), len(b[q]))
                    yield _Change(a_at[p] + shared, a_at[p + 1], b_at[q] + shared, b_at[q + 1])


def _matches(a: str, b: str) -> Iterator[_Match]:
    """What both drafts share. Long ones are first split at unique shared passages, to stay aligned."""
    i = j = 0
    for x, y in _anchors(a, b) if max(len(a), len(b)) > _WINDOW else []:
        if x >= i and y >= j and max(x - i, y - j) >= _LEAST_ALIGNED:
            yield from _align(a[i:x], b[j:y], i, j)
            size = _shared_run(a, b, x, y)
            yield (x, y, size)
            i, j = x + size, y + size
    yield from _align(a[i:], b[j:], i, j)


def _shared_run(a: str, b: str, x: int, y: int) -> int:
    size, most = 0, min(len(a) - x, len(b) - y)
    while size < most and a[x + size] == b[y + size]:
        size += 1
    return size


def _anchors(a: str, b: str) -> list[tuple[int, int]]:
    """The longest chain of unique shared passages that is in the same order on both sides."""
    sampled = {a[x : x + _ANCHOR_TOKENS] for x in range(0, len(a), _ANCHOR_TOKENS)}
    in_b = _unique_places(b, sampled)
    pairs = sorted((x, in_b[passage]) for passage, x in _unique_places(a, set(in_b)).items()) if in_b else []
    tails: list[int] = []
    depths = []
    for _, y in pairs:
        depth = bisect_left(tails, y)
        tails[depth : depth + 1] = [y]
        depths.append(depth)
    chain: list[tuple[int, int]] = []
    for pair, depth in zip(reversed(pairs), reversed(depths), strict=True):
        if depth == len(tails) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]


def _unique_places(text: str, passages: set[str]) -> dict[str, int]:
    starts = range(len(text) - _ANCHOR_TOKENS + 1)
    found = [(passage, x) for x in starts if (passage := text[x : x + _ANCHOR_TOKENS]) in passages]
    times = Counter(passage for passage, _ in found)
    return {passage: x for passage, x in found if times[passage] == 1}


def _align(a: str, b: str, a_start: int, b_start: int) -> Iterator[_Match]:
    """Aligns a window at a time, trusting only the first half of each until the last."""
    tail = _shared_run(a[::-1], b[::-1], 0, 0)
    a_end, b_end = len(a) - tail, len(b) - tail
    i = j = 0
    while i < a_end and j < b_end:
        last = max(a_end - i, b_end - j) <= _WINDOW
        trusted = _WINDOW if last else _WINDOW // 2
        window = a[i : min(i + _WINDOW, a_end)], b[j : min(j + _WINDOW, b_end)]
        step = (trusted, trusted)
        for block in Indel.editops(*window).as_matching_blocks():
            x, y, size = block.a, block.b, block.size
            if not size or x >= trusted or y >= trusted:
                break
            yield (a_start + i + x, b_start + j + y, size)
            step = (x + size, y + size)
        if last:
            break
        # A window that matched only its first few tokens would otherwise advance by as few.
        stalled = max(step) < trusted // 2
        i, j = (i + trusted // 2, j + trusted // 2) if stalled else (i + step[0], j + step[1])
    if tail:
        yield (a_start + a_end, b_start + b_end, tail)


def _merged(changes: Iterator[_Change], old: str) -> list[_Change]:
    """Joins changes that have very little unchanged text between them."""
    merged: list[_Change] = []
    for change in changes:
        while merged and _is_scrap(old, merged[-1], change):
            before = merged.pop()
            change = _Change(before.old_start, change.old_end, before.new_start, change.new_end)
        merged.append(change)
    return merged


def _is_scrap(old: str, before: _Change, after: _Change) -> bool:
    if after.old_start - before.old_end > _ISLAND_BYTES:
        return False
    between = old[before.old_end : after.old_start]
    if "\n" in between:
        return False
    between = between.strip()
    small = len(between.encode(errors="replace")) <= _ISLAND_BYTES
    return small and len(between) <= min(before.size, after.size)
