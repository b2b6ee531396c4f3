"""A made-up business report with figures, the source that they come from, and revisions of it."""

import random
from collections.abc import Callable, Sequence
from itertools import accumulate

from benchmarks.scripted_run import ROUNDS, WORDS, options_for
from reflection.runtime.workbench import Workbench
from reflection.schema.document import Document
from tests.support.endpoint import Endpoint, Reply
from tests.support.studio import verdict

_WHO = ("schools", "clinics", "resellers", "agencies", "libraries", "museums", "hotels", "charities")
_WHERE = ("the north", "the coast", "the capital", "the valley", "the islands", "the border towns")
_WHAT = ("delivery", "training", "support", "storage", "billing", "installation", "repair", "insurance")
_MONTHS = ("January", "March", "May", "July", "September", "November")
_FACTS = (
    "From {day} {month}, {who} in {where} pay ${price:,} a year for {what}.",
    "Orders for {what} from {who} rose by {share}% and now number {count:,}.",
    "We spent ${price:,} on {what} in {where}, where {count:,} people rely on it.",
)
_OPENINGS = ("", "In practice, ", "For now, ", "As before, ", "On the whole, ", "Even so, ", "By contrast, ")
_REMARKS = (
    "most {who} told us that {what} matters more to them than the price does.",
    "our staff in {where} expect the demand for {what} to keep growing.",
    "we will write to all {who} before anything about {what} changes.",
    "the board has asked for a closer look at how {what} is organised in {where}.",
    "complaints about {what} have become rare, although some {who} still wait too long.",
    "it is too early to say whether {who} in {where} will follow.",
)
_SENTENCES_A_PARAGRAPH, _PARAGRAPHS_A_SECTION = 6, 4


def _filled(patterns: Sequence[str], chance: random.Random) -> str:
    return chance.choice(patterns).format(
        who=chance.choice(_WHO),
        where=chance.choice(_WHERE),
        what=chance.choice(_WHAT),
        month=chance.choice(_MONTHS),
        day=chance.randint(1, 28),
        price=chance.randint(100, 99_999),
        share=chance.randint(2, 60),
        count=chance.randint(100, 9_999),
    )


def _remark(chance: random.Random) -> str:
    sentence = chance.choice(_OPENINGS) + _filled(_REMARKS, chance)
    return sentence[0].upper() + sentence[1:]


def sentences(words: int, seed: int) -> list[str]:
    """At least so many words. Every third sentence states figures."""
    chance, found = random.Random(seed), list[str]()
    while words > 0:
        found.append(_remark(chance) if len(found) % 3 else _filled(_FACTS, chance))
        words -= len(found[-1].split())
    return found


def revised(text: Sequence[str], seed: int, share: float = 0.03) -> list[str]:
    """With this share of the sentences written anew. Every figure stays."""
    chance = random.Random(seed)
    remarks = [n for n in range(len(text)) if n % 3]
    chosen = set(chance.sample(remarks, max(1, round(share * len(text)))))
    return [_remark(chance) if n in chosen else sentence for n, sentence in enumerate(text)]


def written(text: Sequence[str]) -> str:
    """As Markdown, in paragraphs under headings."""
    blocks = []
    for number, start in enumerate(range(0, len(text), _SENTENCES_A_PARAGRAPH)):
        if number % _PARAGRAPHS_A_SECTION == 0:
            blocks.append(f"## Notes on {_WHAT[number // _PARAGRAPHS_A_SECTION % len(_WHAT)]}")
        blocks.append(" ".join(text[start : start + _SENTENCES_A_PARAGRAPH]))
    return "\n\n".join(blocks)


def source(words: int, seed: int) -> Document:
    """It begins with every shorter text of the same seed."""
    return Document(name="report.docx", text=written(sentences(words, seed)))


class Summary:
    """A three-round run that sums up a source of so many words, and has its figures checked against it."""

    def __init__(self, words: int, seed: int) -> None:
        self._source, self._replies = source(words, seed), list[str]()
        for number, draft in enumerate(
            accumulate(range(1, ROUNDS), revised, initial=sentences(WORDS, seed)), 1
        ):
            critique = verdict(95) if number == ROUNDS else verdict(40 + 15 * number, "It is too vague.")
            self._replies += [written(draft), critique]

    def run(self, bench: Workbench, endpoint: Endpoint, paced: Callable[[str], Reply] = Reply) -> None:
        endpoint.requests.clear()
        endpoint.script = [paced(text) for text in self._replies]
        options = options_for(endpoint.url).model_copy(update={"sources": [self._source], "budget": 10})
        run = bench.wait(bench.start("Sum up the report.", options))
        assert run.best_round == ROUNDS, (run.stop_reason, run.error)
        assert [result.check for result in run.rounds[-1].checks if result.passed] == ["sourced"]
