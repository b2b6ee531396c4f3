"""Why code refuses an edit. Each guard gives its cause, or None."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from reflection import checks
from reflection.checks.counting import words
from reflection.i18n import Message
from reflection.loop.edits.choosing import ends_a_sentence
from reflection.loop.edits.faults import Fault
from reflection.schema.run import Run
from reflection.text import facts
from reflection.text.passages import Span, passages

_TIMES_LONGER, _SPARE_WORDS = 2, 12
_TIMES_SHORTER = 4
_COPIED_WORDS = 4
_ALIKE = 80


def of_wording(run: Run, text: str, span: Span, new: str, faults: Sequence[Fault]) -> Message | None:
    """A model's new words must be a fair replacement for the passage or, at an empty span, addition."""
    old = text[slice(*span)]
    if new.split() == old.split():
        return Message.of("edit.same")
    if _copies(text, span, new):
        return Message.of("edit.copies")
    if any(fault.by_person for fault in faults):
        return None
    # A new list item begins its own line, and needs no stop.
    if not old and not new.startswith("\n") and not ends_a_sentence(new):
        return Message.of("edit.scrap")
    return (_size(old, new, faults) if old and new else None) or _facts(run, text, old, new, faults)


def of_checks(run: Run, before: str, after: str, faults: Sequence[Fault]) -> Message | None:
    """No check that code decides may newly fail, and one of the faults must be gone or smaller."""
    aimed_at, gains = {fault.check for fault in faults}, []
    for check in map(checks.parse, run.setup.checks):
        if check.by_judge:
            continue
        was, now = (checks.shortfall(check.spec, text, run.given) for text in (before, after))
        # A length that is already wrong may drift: it is mended after the words are.
        spreads = now > was and check.type != "case" and bool(checks.places(check.spec, after, run.given))
        if (now and not was) or spreads:
            return Message.of("edit.breaks", label=check.words("label"))
        if check.spec in aimed_at:
            gains.append(now < was)
    return Message.of("edit.fault_stays") if len(gains) == len(aimed_at) and not any(gains) else None


def _copies(text: str, span: Span, new: str) -> bool:
    """Whether `new` says another passage again, give or take a few words, as the old passage did not."""
    old = text[slice(*span)]

    def repeats(passage: str, other: str) -> bool:
        long_enough = len(passage) > len(other) * _ALIKE / 100
        return long_enough and fuzz.partial_ratio(other.casefold(), passage.casefold()) >= _ALIKE

    rest = (
        text[slice(*other)] for other in passages(text) if other.end <= span.start or other.start >= span.end
    )
    return any(
        words(other) >= _COPIED_WORDS and repeats(new, other) and not repeats(old, other) for other in rest
    )


def _size(old: str, new: str, faults: Sequence[Fault]) -> Message | None:
    was, now = words(old), words(new)
    # A critic may ask for an example or a reason, which takes more room than another word does.
    spare = _SPARE_WORDS * (1 if all(fault.check for fault in faults) else 3)
    if now > _TIMES_LONGER * was + spare:
        return Message.of("edit.too_long", was=was, now=now)
    kept = was - sum(words(fault.words) for fault in faults)
    return Message.of("edit.too_short", was=was, now=now) if now * _TIMES_SHORTER < kept else None


def _facts(run: Run, text: str, old: str, new: str, faults: Sequence[Fault]) -> Message | None:
    known = "\n".join([text, *run.given, *(fault.feedback for fault in faults)])
    if invented := facts.missing_numbers(new, known) + facts.missing_names(_names(new), known):
        return Message.of("edit.invents", words=", ".join(invented[:3]))
    excused = "\n".join([new, *(fault.words for fault in faults)])
    if lost := facts.missing_numbers(old, excused) + facts.missing_names(_names(old), excused):
        return Message.of("edit.loses", words=", ".join(lost[:3]))
    return None


def _names(text: str) -> list[str]:
    """In a text that is all capitals, a capital marks no name."""
    return [] if text.isupper() else facts.names(text)
