"""A run's output with its changes drawn in and its figures marked. Clicks are handled by `document.js`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import Literal

from reflection.i18n import Language, t
from reflection.schema.run import Round, Run
from reflection.views.evidence import Flag, flags
from reflection.views.html import action, block, expander, words
from reflection.views.text import Block, Wrap, blocks
from reflection.views.tracked_changes import Change, Hunk, changes, hunks

_FOLDED_CHARS, _BRIEF_FOLDED_CHARS = 400, 100
"""An unchanged stretch at least this long is folded. Where only the changes matter, so is a shorter one."""


def document_html(
    run: Run,
    rounds: Sequence[Round],
    old: str,
    language: Language,
    *,
    editable: bool = False,
    view: Literal["text", "changes"] | None = None,
) -> str:
    """The last of `rounds`, and its changes from `old`. Without a `view`, it opens on them if few."""
    new, code = rounds[-1].draft, run.setup.runs_code
    found, flagged = changes(run, rounds, old, language), flags(run, rounds[-1], language, editable=editable)
    marks = [_wrap(number, flag) for number, flag in enumerate(flagged)]
    panes = {"text": block("text", *(one.html for one in blocks(new, marks, code=code)))}
    bar = []
    if found:
        cards = [_card(n, change, language, editable) for n, change in enumerate(found)]
        panes["changes"] = _with_changes(old, new, found, cards, marks, language, code=code)
        labels = {
            "text": t("timeline.text", language),
            "changes": t("timeline.n_changes", language, n=len(found)),
        }
        tabs = (f'<button data-show="{name}">{escape(label)}</button>' for name, label in labels.items())
        bar.append(block("tabs", *tabs))
    if editable and len(found) > 1:
        bar.append(action(t("timeline.accept_all", language), "accept_all", kind="quiet"))
    if editable and rounds[0].number > 1:
        bar.append(action(t("timeline.since_first", language), "since_first", kind="quiet"))
    inserted = sum(hunk.end - hunk.start for change in found for hunk in change.hunks)
    few = inserted < len(new) / 2 or bool(run.instructions)
    about = f"{run.id}-{len(run.instructions)}-{rounds[0].number}"
    offer = escape(t("timeline.change_this", language))
    parts = (
        block("document-bar", *bar),
        *(f'<div data-pane="{name}">{html}</div>' for name, html in panes.items()),
        words("small rd-hint", t("timeline.click_marks", language) if flagged else ""),
        *(
            f'<template data-of="{n}"><div class="rd-popup" tabindex="-1">{f.note}</div></template>'
            for n, f in enumerate(flagged)
        ),
        f'<button class="rd-for-selection" data-do="select" hidden>{offer}</button>' * editable,
    )
    opening = view or ("changes" if few and not code else "text")
    return (
        f'<div class="rd-document" data-view="{opening}" data-about="{escape(about)}">{"".join(parts)}</div>'
    )


# The live pane draws a round again as it is checked and criticised, and a room has many under way.
@lru_cache(maxsize=128)
def changes_html(old: str, new: str, language: Language) -> str:
    """Only the changes in a text, with no reasons and nothing to press."""
    found = [Change((hunk,), ()) for hunk in hunks(old, new)]
    return _with_changes(old, new, found, [""] * len(found), [], language, code=False)


def _wrap(number: int, flag: Flag) -> Wrap:
    attributes = f'class="rd-{flag.kind}" data-note="{number}" role="button" tabindex="0"'
    return Wrap(flag.start, flag.end, "span", attributes)


def _card(number: int, change: Change, language: Language, editable: bool) -> str:
    why = block("why", *(words("reason", reason) for reason in change.reasons))
    decisions = (
        action(t(f"timeline.{do}_change", language), do, str(number), kind=do) for do in ("accept", "reject")
    )
    return why + block("decide", *decisions) * editable


def _with_changes(
    old: str,
    new: str,
    found: Sequence[Change],
    cards: Sequence[str],
    marks: Sequence[Wrap],
    language: Language,
    *,
    code: bool,
) -> str:
    """Each change's card follows the paragraph that it ends in."""
    merged, wraps, places = merged_text(old, new, found, marks)
    shown = blocks(merged, wraps, code=code)
    ending: dict[Block, list[int]] = {one: [] for one in shown}
    for number, (_, end) in enumerate(places if shown else ()):
        ending[next((one for one in reversed(shown) if one.start < end), shown[0])].append(number)
    watched = [*places, *(wrap[:2] for wrap in wraps if "rd-found" not in wrap.attributes)]

    def is_quiet(one: Block) -> bool:
        return not ending[one] and not any(start < one.end and one.start < end for start, end in watched)

    parts = []
    for quiet, group in groupby(shown, is_quiet):
        stretch = list(group)
        html = "".join(_with_cards(one.html, [cards[n] for n in ending[one]], ending[one]) for one in stretch)
        folded = quiet and stretch[-1].end - stretch[0].start >= (
            _FOLDED_CHARS if any(cards) else _BRIEF_FOLDED_CHARS
        )
        parts.append(expander(t("timeline.unchanged", language, n=len(stretch)), html) if folded else html)
    return block("text rd-changed", *parts)


def _with_cards(html: str, cards: Sequence[str], numbers: Sequence[int]) -> str:
    """Where a paragraph has several cards, a count ties each to the end of its change."""
    counted = len(cards) > 1 and any(cards)
    for count, number in enumerate(numbers if counted else (), 1):
        before, last, after = html.rpartition(f' data-change="{number}"')
        html = before + f' data-count="{count}"' * bool(last) + after
    rows = (
        block("change", words("count", str(n) * counted, "span"), card) for n, card in enumerate(cards, 1)
    )
    return re.sub(r' data-change="\d+"', "", html) + "".join(rows)


def merged_text(
    old: str, new: str, found: Sequence[Change], marks: Sequence[Wrap]
) -> tuple[str, list[Wrap], list[tuple[int, int]]]:
    """`new` with what was deleted put back before each insertion; its wraps; and where each change is."""
    merged, wraps, places, done = "", list[Wrap](), [], 0

    def copy_to(end: int) -> None:
        nonlocal merged, done
        shift = len(merged) - done
        wraps.extend(
            mark._replace(start=max(mark.start, done) + shift, end=min(mark.end, end) + shift)
            for mark in marks
            if mark.start < end and done < mark.end
        )
        merged, done = merged + new[done:end], end

    for number, change in enumerate(found):
        copy_to(change.hunks[0].start)
        first = len(merged)
        for hunk in change.hunks:
            copy_to(hunk.start)
            start, gone = len(merged), _deleted(old, hunk)
            merged += gone
            of, end = f'data-change="{number}"', len(merged) + hunk.end - hunk.start
            wraps += [Wrap(start, len(merged), "del", of), Wrap(len(merged), end, "ins", of)]
            copy_to(hunk.end)
        places.append((first, first + max(1, len(merged[first:].rstrip()))))
    copy_to(len(new))
    return merged, wraps, places


def _deleted(old: str, hunk: Hunk) -> str:
    """A text's whole last line has no line break of its own to keep it from the line that replaces it."""
    gone = old[hunk.old_start : hunk.old_end]
    whole_line = hunk.old_end == len(old) and old[hunk.old_start - 1 : hunk.old_start] in ("", "\n")
    return gone + "\n" if whole_line and gone and not gone.endswith("\n") else gone
