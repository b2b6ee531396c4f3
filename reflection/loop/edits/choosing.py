"""Choosing a passage where no fault points at one: to cut, to shorten, to add after, or to reword."""

from collections import Counter
from statistics import median_low

import regex

from reflection import checks
from reflection.checks.counting import COUNTERS, words
from reflection.text import facts
from reflection.text.passages import Span, passages

SHORTENED = ("words", "chars")
"""The lengths that a shorter wording helps."""

_RESIZED = (*SHORTENED, "sentences", "bullets")
# Past these shares of a draft, cutting leaves fragments and adding is most of the work.
_MOST_CUT, _MOST_ADDED = 0.4, 1.0
_ALWAYS_ADDED = {"words": 40, "chars": 200}
_LEAST_WORDS = 5
_BULLET = regex.compile(r"[^\S\n]*+[-*+•][^\S\n]++")
_MARKER = regex.compile(r"[^\S\n]*+(?:[-*+•]|#++|\d++[.)、])[^\S\n]*+")
_ENDS_A_SENTENCE = regex.compile(r"[.!?。！？][\"'”’*_)）]*+\Z")
_LEANS_BACK = regex.compile(
    r"(?i)\W*+(?:(?:this|that|these|those|it|they|he|she|such|but|however|then|so|instead"
    r"|therefore|thus|as a result)\b|[这它他她但]|因此|所以)"
)
_OPENING = regex.compile(r"(?i)\bthe (?:opening|first sentence)\b(?! (?:hours|times?|date))|开头|第一句")
_CLOSING = regex.compile(
    r"(?i)\bthe (?:closing|ending|last sentence)\b(?! (?:hours|times?|date))|结尾|最后一句"
)
_SEVERAL = regex.compile(r"(?i)\band\b|[,;.，；。和并]")
_TERM = regex.compile(r"\p{Han}|\w{4,}")


def gap(check: checks.Check, text: str) -> int:
    """How much `text` lacks (above 0) or has too much (below 0); 0 if that is more than edits can do."""
    if check.allowed is None or check.type not in _RESIZED:
        return 0
    n = COUNTERS[check.type](text)
    missing = 0 if check.allowed.allows(n) else check.allowed.nearest(n) - n
    return (
        missing if -_MOST_CUT * n <= missing <= max(_MOST_ADDED * n, _ALWAYS_ADDED.get(check.type, 0)) else 0
    )


def to_add(check: checks.Check, text: str) -> int:
    """The words or characters to ask for: if there is room, no fewer than the text's usual sentence has.

    Asked for just the two words that are missing, a model writes a scrap.
    """
    assert check.allowed is not None
    count, allowed = COUNTERS[check.type], check.allowed
    usual = median_low([count(text[slice(*span)]) for span in _sentences(text)] or [0])
    room = usual if allowed.high is None or allowed.outside else allowed.high - count(text)
    return max(gap(check, text), min(usual, room))


def to_cut(check: checks.Check, text: str, task: str) -> list[Span]:
    """Stretches that can go, with their spacing, the one that matters least first."""
    if check.type == "bullets":
        return [with_spacing(text, line) for line in reversed(_bullets(text))]
    return spare_sentences(text, task)


def spare_sentences(text: str, task: str) -> list[Span]:
    """Those that carry no fact of the task's and that no other leans on, in `to_cut`'s order."""
    spans, wanted = passages(text), _terms(task)
    worth: dict[Span, float] = {}
    uses = Counter(term for span in spans for term in _terms(text[slice(*span)]))
    for span, following in zip(spans[1:], [*spans[2:], None], strict=False):
        sentence, before = text[slice(*span)], text[text.rfind("\n", 0, span.start) + 1 : span.start]
        opens_an_item = bool(before.strip()) and not ends_a_sentence(before.rstrip())
        leaned_on = following and (sentence.endswith(("?", "？")) or _LEANS_BACK.match(text, following.start))
        if (
            opens_an_item
            or leaned_on
            or not ends_a_sentence(sentence)
            or _splits_a_quotation(sentence)
            or _carries_a_fact(sentence, task)
        ):
            continue
        own = _terms(sentence)
        # It matters by what only it says of the task, and more if it opens a paragraph or ends the text.
        worth[span] = 3 * sum(uses[term] == 1 for term in own & wanted) + len(own & wanted) / (1 + len(own))
        worth[span] += (not before.strip()) + (following is None)
    return [with_spacing(text, span) for span in sorted(worth, key=lambda span: (worth[span], -span.start))]


def to_shorten(text: str) -> list[Span]:
    """Sentences, the longest first."""
    sizes = {span: words(text[slice(*span)]) for span in _sentences(text)}
    return sorted((span for span in sizes if sizes[span] > _LEAST_WORDS), key=lambda span: -sizes[span])


def to_follow(check: checks.Check, text: str) -> tuple[Span, str] | None:
    """The passage that new text should come after, and the spacing or bullet that goes between them."""
    if check.type == "bullets":
        line = _bullets(text)[-1]
        bullet = _BULLET.match(text, line.start)
        assert bullet is not None
        return Span(bullet.end(), line.end), "\n" + bullet[0]
    sentences = _sentences(text)
    if not sentences:
        return None
    # In a longer text the last sentence is its conclusion, and stays last.
    span = sentences[-2 if len(sentences) > 3 else -1]
    return span, " " * text[span.end - 1].isascii()


def named_end(instruction: str, text: str) -> Span | None:
    """The first or the last sentence, if the instruction names just that end of the text."""
    sentences, opening, closing = _sentences(text), _OPENING.search(instruction), _CLOSING.search(instruction)
    is_one_change = not _SEVERAL.search(instruction.rstrip(".。"))
    return (
        sentences[0 if opening else -1]
        if sentences and is_one_change and bool(opening) != bool(closing)
        else None
    )


def nearest_in_meaning(text: str, about: str) -> list[Span]:
    """Passages of a few words or more, those that share most with `about` first, then the later ones."""
    spans = [span for span in passages(text) if words(text[slice(*span)]) > 2]
    return sorted(spans, key=lambda span: (-len(_terms(text[slice(*span)]) & _terms(about)), -span.start))


def ends_a_sentence(text: str) -> bool:
    return bool(_ENDS_A_SENTENCE.search(text))


def _sentences(text: str) -> list[Span]:
    return [span for span in passages(text) if ends_a_sentence(text[slice(*span)])]


def _bullets(text: str) -> list[Span]:
    lines = (Span(*line.span()) for line in regex.finditer(r"[^\r\n]+", text))
    return [line for line in lines if _BULLET.match(text, *line)]


def with_spacing(text: str, span: Span) -> Span:
    """The spacing before it goes too, unless that begins a line on which more follows."""
    rest, line = text[span.end :], text.rfind("\n", 0, span.start) + 1
    if _MARKER.fullmatch(text, line, span.start):
        if rest.partition("\n")[0].strip():
            return Span(span.start, len(text) - len(rest.lstrip()))
        span = Span(line, span.end)  # An item that loses all its words loses its bullet too.
    start = len(text[: span.start].rstrip())
    if "\n" in text[start : span.start] and rest.partition("\n")[0].strip():
        return Span(span.start, len(text) - len(rest.lstrip()))
    return Span(start, span.end)


def _splits_a_quotation(sentence: str) -> bool:
    return sentence.count('"') % 2 == 1 or sentence.count("“") != sentence.count("”")


def _carries_a_fact(sentence: str, task: str) -> bool:
    names = facts.names(sentence)
    has_number = len(facts.missing_numbers(sentence, task)) < len(facts.missing_numbers(sentence, ""))
    return has_number or len(facts.missing_names(names, task)) < len(names)


def _terms(text: str) -> set[str]:
    return {term[:6] for term in _TERM.findall(text.casefold())}
