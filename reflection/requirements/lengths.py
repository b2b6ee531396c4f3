"""Finds lengths, and counts of sentences, paragraphs, lines and bullets."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from reflection.requirements import amounts
from reflection.requirements.amounts import AFTER, BEFORE, NUMBER
from reflection.requirements.scope import Rule
from reflection.requirements.task import Place, Task
from reflection.requirements.vocabulary import (
    ADDRESS,
    CREATE,
    MESSAGE,
    NEGATION,
    REWORK,
    TEXT,
    WHOLE,
    any_of,
    pattern,
)

_UNITS = {
    "chars": r"(?:characters?|chars)\b|个?字符",
    "words": r"(?:words?|chinese characters)\b|个?汉?字(?![母段节幕体])|个?(?:英文)?单?词(?![语组汇])",
    "sentences": r"sentences?\b|句话?|个句子",
    "paragraphs": r"paragraphs?\b|个?(?:自然段|段落)|段话?",
    "bullets": r"bullet(?:[ -]point)?s?\b|[个条]要点",
    "lines": r"lines?\b|行",
}
_UNIT = "|".join(_UNITS.values())
_KIND = any_of("very short brief concise simple complete full clear long separate markdown")
_AMOUNT = (
    rf"(?:(?P<no>\bnot? |不[得能要可]?)?(?P<before>{BEFORE})[.:]? ?"
    r"(?:a total of |[写用有要为是在分]|包含)? ?)?"
    rf"(?P<low>{NUMBER})(?: ?[字词]? ?(?P<to>[-–—~到至]|\b(?:to|and|or)\b) ?(?P<high>{NUMBER}))?"
)
_LENGTH = pattern(
    rf"{_AMOUNT} ?(?P<early>{AFTER})?[ -]?(?:{_KIND},? ){{0,3}}(?P<unit>{_UNIT})(?: long\b)?"
    rf"(?:,? ?(?P<after>{AFTER})(?! ?(?:of )?{NUMBER}))?"
)
# "Word limit: 200" and "字数不超过200" name their unit first.
_LABELLED = pattern(
    r"(?:\bword (?:count|limit)(?: is| of)?|字数(?:要求|限制)?"
    rf"|\bthe (?:total )?number of (?P<counted>words|sentences)(?: in {WHOLE})?)"
    r"[: ]*+(?:(?:should|must) be |控制在|[在为])?"
    rf"{_AMOUNT}(?P<early>)(?P<unit> words)? ?(?P<after>{AFTER})?(?= *+(?:[,.;)，。\n]|$))"
)
_FOLLOWS = pattern(
    rf" {any_of('about on for to that which in with without using how why what like [a-z]+ing')}"
    rf"| of (?:{BEFORE} )?{NUMBER}|[^，的]{{0,12}}?(?:{CREATE}|{REWORK}|{ADDRESS})"
    rf"|的|[^，的]{{0,4}}(?:{TEXT}|介绍|感想|祝福|回答)"
)
_ANYTHING = pattern("")
_NAMES_THE_RESULT = pattern(
    rf"(?:{CREATE}(?: me| us)?|\b(?:into|as|in|be|it|with|(?<!reply )(?<!respond )to))"
    r" (?:an? |one )?(?:[a-z]+,? ){0,2}$"
)
_GIVEN = pattern(r"\b(?:the|this|these|those|my|our|your|first|last|by|another) $|[这那前后该此]$")
_GIVEN_TEXT = pattern(
    rf"(?:\b(?:my|our|his|her|this|the) (?:[a-z]+ ){{0,2}}|(?:我们?的|这[篇本封份]).{{0,6}}){TEXT} ?[(,，]$"
)
_PLAN = pattern(
    rf" ?(?:[a-z]+ )?{TEXT}(?:'s| outline| plan| prompt)"
    "|.{1,8}的(?:摘要|[提大]纲|开头|结尾|标题|总结|评语|读后感)"
)
_ADDS = pattern(any_of("include including mention", "加上 加入 带上? 提到? 包括"))
_LIMITS = pattern(any_of("keep limit limited restrict cap", "限 控制"))
_NEGATION = pattern(NEGATION)
_WHOLE = pattern(WHOLE)
_GOES_ON = pattern(
    any_of(
        "another followed_by then plus and_(?:one|two|three|[1-9])_(?:on|about|for)",
        "然后 另一 再[写用加列附]",
    )
)
_NESTS = pattern(r" (?:of|with) ")
_LETTER = pattern(MESSAGE)
_FEWEST_CHARACTERS = 20
"""Below this, "characters" are more likely people in a story."""
_MOST_IN_ONE_ITEM = 25
_MOST_IN_ONE_SENTENCE = 40
_MOST_IN_A_CAPTION = 4
"""Sentences or lines."""
_MOST = 300


def find(task: Task) -> Iterator[Rule]:
    labelled = list(islice(_LABELLED.finditer(task.text), _MOST))
    taken = {found.start("low") for found in labelled}
    others = [
        found for found in islice(_LENGTH.finditer(task.text), _MOST) if found.start("low") not in taken
    ]
    rules = [rule for found in labelled + others if (rule := _rule(task, found))]
    yield from _without_shares(task, rules)


def _rule(task: Task, found: re.Match[str]) -> Rule | None:
    named = (found["unit"] or found.groupdict().get("counted") or "words").strip()
    unit = next(name for name, words in _UNITS.items() if re.fullmatch(words, named, re.ASCII))
    place = task.place(*found.span())
    sign = amounts.sign(found["before"], found["after"] or found["early"])
    low = amounts.value(found["low"])
    # "A 200-word letter" describes a text, which must be the one that is asked for.
    describes = named.isascii() and bool(
        re.search(r"-[a-z]+$", found[0])
        or (re.search(r"\ban? (?:[a-z]+ )?$", place.lead) and named[-1] != "s")
    )
    if _GIVEN.search(place.lead) or _PLAN.match(place.rest) or _is_no_length(found, unit, low, place):
        return None
    # "My novel (80,000 words)" gives the input's length.
    if sign in ("", "~") and not place.lead.strip() and _GIVEN_TEXT.search("".join(place.earlier[-1:])):
        return None
    if describes and place.lead.strip() not in ("", "a") and not _NAMES_THE_RESULT.search(place.lead):
        return None
    rule = Rule(
        *found.span(),
        sized=True,
        long=unit != "chars"
        and (low or 0) > (_MOST_IN_ONE_SENTENCE if unit == "words" else _MOST_IN_A_CAPTION),
        joined=found["before"] in ("under", "within"),
        follows=_ANYTHING if describes else _FOLLOWS,
    )
    if sign == "" and _LIMITS.search(place.lead + found[0]) and not found["high"]:
        sign = "<="
    if found["no"]:
        sign = amounts.OPPOSITE.get(sign or "")
    if sign is None or _needs_a_reader(task, found, unit, sign, place):
        return rule
    if loose := re.fullmatch("([一两二三四五六七八])([二两三四五六七八九])", found["low"]):
        return replace(rule, checks=(f"{unit}:{amounts.value(loose[1])}-{amounts.value(loose[2])}",))
    if low is None:
        return rule
    if found["high"]:
        span = _span(found, low, sign)
        return replace(rule, checks=(f"{unit}:{span}",)) if span else rule
    sign = "" if sign == "=" else sign or ("~" if unit == "words" else "")
    opposite = amounts.OPPOSITE.get(sign)
    return replace(
        rule, checks=(f"{unit}:{sign}{low}",), denied=(f"{unit}:{opposite}{low}",) if opposite else ()
    )


def _span(found: re.Match[str], low: int, sign: str) -> str | None:
    high = amounts.value(found["high"])
    if high is None or high <= low or (found["to"] == "or" and high != low + 1):
        return None
    if (found["to"] == "and" and found["before"] != "between") or low * 10 < high:
        return None
    if sign in ("<=", "<") and found["before"] != "within" and not found["after"]:
        return f"<={high}"
    return None if sign in (">=", ">") else f"{low}-{high}"


def _is_no_length(found: re.Match[str], unit: str, low: int | None, place: Place) -> bool:
    """Some units are ordinary words too: 一段 is "a piece of", and 五行 are the five elements."""
    bounded = found["before"] or found["after"] or found["high"]
    if unit == "chars":
        return low is not None and low < _FEWEST_CHARACTERS
    if bounded:
        return False
    if found["unit"] in ("段", "段话", "句") and low == 1:
        return not re.search("[只仅成]", place.lead[-3:])
    if found["unit"] in ("段", "句", "行"):
        # A 句 of verse is a line.
        verse = found["unit"] == "句" and re.search("诗|绝句", "".join(place.earlier) + place.rest)
        return bool(verse) or not re.match(r"$|的?[小短]?诗|文字|写|来", place.rest)
    return False


def _needs_a_reader(task: Task, found: re.Match[str], unit: str, sign: str, place: Place) -> bool:
    """Whether counting the whole text would hold it to something that was not meant."""
    # In "avoid jargon and more than three sentences", the negation may reach this far.
    if sign == ">" and not place.lead.strip() and any(map(_NEGATION.search, place.earlier)):
        return True
    # "100 words on the past and 200 words on the future".
    beside = "".join(place.earlier[-1:]) + (place.later if place.later.startswith("and") else "")
    if sign in ("", "~") and place.rest.strip() and re.search(rf"{NUMBER} (?:{_UNITS[unit]})", beside):
        return True
    if unit == "words":
        # Each Chinese character counts as a word, so 词 can be counted only in English.
        return "词" in (found["unit"] or "") and not re.search("英[语文]|单词", task.text)
    if sign == "~" or (unit == "chars" and not sign and not found["high"]):
        return unit != "chars" or not sign
    if unit in ("paragraphs", "lines") and _LETTER.search(task.wanted):
        return True  # A greeting and a sign-off would be counted.
    adds = _ADDS.search(place.lead) or _GOES_ON.search(place.rest + place.later)
    return unit != "bullets" and sign in ("", "=") and bool(adds)


def _without_shares(task: Task, rules: list[Rule]) -> Iterator[Rule]:
    """Counts that may each be a share of the text: "one paragraph on cost and one paragraph on time"."""
    exact = Counter(spec for rule in rules for spec in rule.checks if re.search(r":~?\d+$", spec))
    has_items = any(spec.startswith("bullets") for rule in rules for spec in rule.checks)
    previous_end = 0
    for rule in rules:
        spec = "".join(rule.checks)
        unit, _, allowed = spec.partition(":")
        place = task.place(rule.start, rule.end)
        nested = _NESTS.fullmatch(task.text, previous_end, rule.start)
        small = unit != "words" or int(re.findall(r"\d+", allowed)[-1]) <= _MOST_IN_ONE_ITEM
        per_item = has_items and unit not in ("bullets", "chars") and small
        is_share = (exact[spec] > 1 or nested or per_item) and not _WHOLE.search(place.lead + place.rest)
        yield replace(rule, checks=(), denied=()) if is_share else rule
        previous_end = rule.end
