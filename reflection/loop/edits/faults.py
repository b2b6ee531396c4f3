"""What stands against a draft, sorted by how it can be mended. Nothing here calls a model."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from reflection import checks
from reflection.i18n import Message, t
from reflection.loop import material
from reflection.loop.edits import by_code, choosing
from reflection.schema.findings import CheckResult
from reflection.schema.run import Round, Run
from reflection.text.figures import trace
from reflection.text.passages import Span, passages
from reflection.text.quotes import locate

_OF_THE_WHOLE = ("language", "is-json", "equals")
_ABOUT_FACTS = ("sourced", "supported")
_WANTS_WORDS = ("contains", "icontains", "word", "count")
_FEW_PASSAGES = 3


@dataclass(frozen=True)
class Fault:
    reason: Message
    """For the reader."""
    feedback: str
    """For the writer."""
    check: str | None = None
    """The check that it fails, unless a critic or a person raised it."""
    words: str = ""
    """The words at fault. An edit may lose the numbers and names among them."""
    by_person: bool = False


@dataclass(frozen=True)
class Place:
    span: Span
    faults: tuple[Fault, ...]


def places(run: Run, base: Round) -> list[Place]:
    """The passages that faults point at, in order, each with all of its faults."""
    spans = passages(base.draft)
    found: list[Place] = []
    for spot, fault in sorted(_spots(run, base), key=lambda pair: pair[0]):
        if touched := [span for span in spans if span.start < spot.end and spot.start < span.end]:
            place = Place(Span(touched[0].start, touched[-1].end), (fault,))
            if found and place.span.start < found[-1].span.end:
                last = found.pop()
                span = Span(last.span.start, max(last.span.end, place.span.end))
                place = Place(span, last.faults if fault in last.faults else (*last.faults, fault))
            found.append(place)
    return found


def can_edit(run: Run, base: Round) -> bool:
    """Whether the recipe edits in place, and `base` has a fault that an edit can reach."""
    writer = run.setup.recipe.writer
    if writer.edit is None or writer.history == "none" or run.setup.runs_code:
        return False
    if run.is_instructed:
        return bool(places(run, base))
    failed = [
        check for check in failed_checks(base) if not (writer.by_code and by_code.mend(check, base.draft))
    ]
    if base.flaw or base.sent_back or any(check.type in _OF_THE_WHOLE for check in failed):
        return False
    if not run.is_users_text and any(_is_everywhere(check, base.draft) for check in failed):
        return False
    if any(
        check.allowed and check.type != "count" and not resizes(run, check, base.draft) for check in failed
    ):
        # A draft of the wrong size or shape is written again whole, which would undo any edit.
        return run.is_users_text and bool(places(run, base))
    in_reach = (resizes(run, check, base.draft) or lacks_words(run, check, base.draft) for check in failed)
    return len(failed) < len(failed_checks(base)) or any(in_reach) or bool(places(run, base))


def _is_everywhere(check: checks.Check, text: str) -> bool:
    """Whether a word or a letter is overused in so many passages that one new draft costs less than edits."""
    if not (check.type == "count" or check.negated) or by_code.without_marks(check.terms, "") is not None:
        return False
    spans, spots = passages(text), checks.places(check.spec, text)
    starts = [span.start for span in spans]
    touched = len({bisect_right(starts, spot.start) for spot in spots})
    return touched > max(_FEW_PASSAGES, len(spans) / 2)


def failed_checks(round_: Round) -> list[checks.Check]:
    """Those that code decides on the text alone."""
    failed = [result.check for result in round_.checks if result.failed and result.by == "code"]
    return [checks.parse(spec) for spec in failed if spec not in ("tests", "runs")]


def resizes(run: Run, check: checks.Check, text: str) -> bool:
    """Whether cutting, shortening or adding passages can bring `text` to the length that `check` wants."""
    writer, gap = run.setup.recipe.writer, choosing.gap(check, text)
    if gap > 0:
        return writer.add is not None
    cuts = not run.is_users_text or check.type in choosing.SHORTENED
    return gap < 0 and writer.by_code and cuts


def lacks_words(run: Run, check: checks.Check, text: str) -> bool:
    wanted = check.type.removesuffix("-all").removesuffix("-any") in _WANTS_WORDS and not check.negated
    return wanted and run.setup.recipe.writer.add is not None and not checks.places(check.spec, text)


def only_flagged(run: Run, round_: Round, result: CheckResult) -> bool:
    """Whether a failure is the user's to settle: a worked-out figure, or a small judge's doubt."""
    kind = result.failed and result.check in run.setup.checks and checks.parse(result.check).type
    if kind == "sourced":
        return not _unsourced(run, round_.draft)
    return kind == "supported" and run.setup.models.judge.is_local


def needs_revising(run: Run, round_: Round) -> bool:
    """Whether something stands against `round_` that is worth a whole new text once edits have failed."""
    failed = [
        result.check for result in round_.checks if not result.passed and result.check not in _ABOUT_FACTS
    ]
    quotes = [issue.quote for issue in round_.issues]
    if run.is_users_text or run.setup.recipe.writer.restart is None:
        failed = [spec for spec in failed if not checks.places(spec, round_.draft)]
        quotes = [quote for quote in quotes if not (quote and locate(quote, round_.draft))]
    return bool(failed or quotes)


def _unsourced(run: Run, text: str) -> list[Span]:
    return [each.span for each in trace(text, run.given) if each.source is None and not each.worked_out]


def _spots(run: Run, base: Round) -> Iterator[tuple[Span, Fault]]:
    text, language = base.draft, run.setup.language
    if run.is_instructed:
        asked = run.instructions[-1]
        reason = Message.of("edit.asked", text=asked.text)
        if spot := _find(asked.passage, text):
            feedback = t("prompt.quoting", language, issue=asked.text, quote=asked.passage)
            yield spot, Fault(reason, feedback, by_person=True)
        elif run.setup.models.writer.is_local and (spot := choosing.named_end(asked.text, text)):
            # Asked to change only the opening, a small writer that is shown the whole text rewords all of it.
            yield spot, Fault(reason, asked.text, by_person=True)
        return
    for result in base.checks:
        if result.failed and not only_flagged(run, base, result):
            yield from _spots_of_check(run, text, result)
    for issue in base.issues:
        if spot := _find(issue.quote, text):
            reason = Message.of("edit.issue", text=issue.description)
            feedback = t("prompt.quoting", language, issue=issue.description, quote=issue.quote)
            # A small model takes up any offer to delete.
            feedback += "" if run.setup.models.writer.is_local else f" {t('prompt.or_delete', language)}"
            yield spot, Fault(reason, feedback, words=text[slice(*spot)])


def _spots_of_check(run: Run, text: str, result: CheckResult) -> Iterator[tuple[Span, Fault]]:
    check, language = checks.parse(result.check), run.setup.language
    if check.type in _ABOUT_FACTS:
        doubted = filter(None, (_find(quote, text) for quote in result.quotes))
        for spot in _unsourced(run, text) if check.type == "sourced" else doubted:
            words = text[slice(*spot)]
            says = material.passages_about(run.setup, text[max(0, spot.start - 120) : spot.end + 60])
            says = _lines_like(words, says) if check.type == "sourced" else says
            feedback = t(f"prompt.not_{check.type}", language, words=words, sources=says or run.task)
            yield spot, Fault(Message.of(f"edit.not_{check.type}", words=words), feedback, check.spec, words)
    elif not (check.by_judge or (run.setup.recipe.writer.by_code and by_code.mend(check, text))):
        for spot in checks.places(check.spec, text):
            words = text[slice(*spot)]
            feedback = (
                check.instruction(language)
                if check.type == "case"
                else t("prompt.without", language, words=words)
            )
            yield spot, Fault(reason_of(check), feedback, check.spec, words)


def _lines_like(figure: str, excerpt: str) -> str:
    """Tables, and the lines with a figure of the same kind. A small writer copies any other line it sees."""
    kinds = {each.kind for each in trace(figure, ())}
    lines = excerpt.splitlines()
    alike = [
        line for line in lines if line.startswith("|") or kinds & {each.kind for each in trace(line, ())}
    ]
    return "\n".join(alike or lines)


def reason_of(check: checks.Check) -> Message:
    return Message.of("edit.check", label=check.words("label"))


def _find(quote: str | None, text: str) -> Span | None:
    start = text.find(quote) if quote and text.count(quote) == 1 else -1
    spot = (start, start + len(quote)) if quote and start >= 0 else quote and locate(quote, text)
    return Span(*spot) if spot else None
