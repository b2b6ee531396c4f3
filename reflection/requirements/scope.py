"""Decides whether words that look like a rule are one: who it is for, what it covers, which way it points.

A rule becomes a check only in a clause that is understood in full. That is either a bare instruction
("please keep it under…"), or the request itself with the rule joined on ("write a letter to Ann in…").
"""

import re
from dataclasses import dataclass

from reflection.i18n import t
from reflection.requirements.amounts import NUMBER
from reflection.requirements.material import HIDDEN, OPEN, VARIABLE
from reflection.requirements.speaker import is_for_the_writer
from reflection.requirements.task import Place, Task, request
from reflection.requirements.vocabulary import (
    ADDRESS,
    CREATE,
    EACH,
    GLUE,
    LONG_PART,
    NEGATION,
    PART,
    REWORK,
    TEXT,
    WHOLE,
    any_of,
    pattern,
)
from reflection.schema.findings import Requirement

_REMINDER = pattern(r"\b(?:do not|don't|never) forget\b|(?:不要|别)忘[了记]")
_NEGATION = pattern(NEGATION)
_KNOWN = pattern(f"{NEGATION}|{GLUE}")
_FORBIDDEN = pattern(
    r" (?:is|are)(?:(?: not|n't) (?:allowed|permitted)|(?: strictly)? (?:forbidden|prohibited|banned))\b"
)
_CONTENT = re.compile(rf"[^\W\d_]|[{OPEN}{VARIABLE}]")
_WAIVED = pattern(
    rf"{NEGATION} (?:[a-z]+ )?(?:need|have to|just|only|always)\b|\bneed(?:n't| not)"
    "|不[必需只仅]|无需|不一定|不要求|不限|不是|不用(?=[写提说包超少控限])|不[要能]只"
)
_CONDITION = pattern(
    r"(?<!\bas )\bif\b|^\W*when(?:ever)?\b|^\W*for (?!example)[a-z ]+s,"
    + "|(?:^|，)[^，]{1,20}(?:时|的话)，|(?:^|，)若|"
    + any_of(
        "unless otherwise except (?<!thing_)else either depending",
        "如果 假如 要是 否则 除非 除了 除外 如有 或者",
    )
)
_EXCEPTION = pattern(
    any_of(
        "excluding not_counting not_including apart_from other_than give_or_take",
        "不含 不包括 不算 不计 浮动 ±",
    )
)
_PART = pattern(f"{PART}|{EACH}")
_PART_FOLLOWS = pattern(
    r"\s*(?:long |max )?(?:(?:for|in|on|as|at|to) (?:the |an? |its |your |any )?(?:[a-z]+ )?|的|作为?)?"
    f"(?:{PART}|{EACH})"
)
_LONG_PART = pattern(f"{LONG_PART}|{EACH}")
_PIECES = pattern(any_of("sentences paragraphs lines steps items answers", "句子 段落 步骤"))
_LABEL = pattern(r"\W*+(?:[a-z]+ ?){1,2}:|\W*?[一-鿿]{1,4}:")
_QUOTE_OR_NUMBER = pattern(rf"{OPEN}|\bbrackets\b|<<|(?<![第后]){NUMBER}(?![篇封首则份个])")
_OR = pattern(r"\bn?or\b|或")
_WHOLE = pattern(WHOLE)
_TEXT = pattern(TEXT)
_OWN_CLAUSE = pattern(
    any_of(
        "who whose where in_which (?:you|them)_to "
        "must should can ha(?:ve|s)_to needs?_to cannot [a-z]+n't not never"
    )
    + "|:"
)
_PREDICATE = pattern(r"\b(?:is|are|was|were|be) (?:[a-z]+ )?$")
_JOINT = pattern(r"\b(?:in|into|within|using|without|with|that|which|of|to|as)\b")
_SHRINKS = pattern(
    any_of("shorten condense cut trim reduce expand rewrite edit summari[sz]e convert turn translate")
)
_TOPIC = pattern(any_of("about on for of to from"))
_ARTICLE = pattern(r" (?:me |us )?an? (?:[a-z]+,? ){0,2}")
_ONE = "一?[篇封首则份条段个句]"
_CHINESE_JOINT = pattern(
    rf"(?:{CREATE}(?:{_ONE})?(?:[^，的]{{1,20}}的){{0,2}}"
    rf"|(?:{REWORK}|控制).{{0,12}}?[到至成为在](?:{_ONE})?) ?$"
)
_CHINESE_PHRASE = pattern("(?:请|帮我|麻烦|你)*(?:[给向为把将对就以]|根据|针对|围绕|结合|按)")
_CHINESE_MANNER = pattern(rf"[^，]{{0,8}}?(?:{CREATE}|{REWORK}|{ADDRESS})")
_TRIMMED = " ,，;；:：(（)）、-*•"
_LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Rule:
    """Words that look like a rule, before their context is weighed."""

    start: int
    end: int
    checks: tuple[str, ...] = ()
    """What they mean as they stand. With nothing here or in `denied`, no check can state them."""
    denied: tuple[str, ...] = ()
    """What they mean after a negation."""
    sized: bool = False
    """Whether it matters if they are about one piece or all of several, as it does for a length."""
    long: bool = False
    """Whether they allow more than a title or a sentence would hold."""
    joined: bool = False
    """Whether they hold their own link to the request, as "in French" and "under 50 words" do."""
    follows: re.Pattern[str] | None = None
    """How the rest of the clause may begin. Otherwise it must add nothing."""


def weigh(task: Task, rule: Rule) -> list[Requirement]:
    """Checks if the rule is surely about the whole text; else a criterion; or nothing, if it is no rule."""
    place = task.place(rule.start, rule.end)
    lead = task.unnamed(_REMINDER.sub("", place.lead))
    if _WAIVED.search(lead) or not is_for_the_writer(task, place, lead):
        return []
    link = lead if adds_nothing(lead) else _link_to_request(task, place, rule)
    if link is None and not _PART.search(lead):
        return []
    start, end = rule.start - len(place.lead), rule.end + len(place.rest)
    before, rest = "".join(place.earlier), task.unnamed(place.rest)

    if _CONDITION.search(place.heading):
        return criterion(task, task.text.rfind(place.heading, 0, start), end)
    if _CONDITION.search(before + place.lead + place.rest + place.later):
        return criterion(task, start - len(before), end + len(place.later))
    if _EXCEPTION.search(place.rest + place.later[:20]) or _PART.fullmatch(place.later.strip(" ,，()")):
        return criterion(task, start, end + len(place.later))
    if link is None or _PART_FOLLOWS.match(rest):
        return criterion(task, start, end)
    if (narrowing := _narrowing(task, place, rule)) is not None:
        return criterion(task, task.text.rfind(narrowing, 0, rule.start), end)
    if (negation := _open_negation(task, place, rule)) is not None:
        return criterion(task, task.text.rfind(negation, 0, start), end)

    rest, forbidden = _FORBIDDEN.subn("", rest) if link is lead else (rest, 0)
    negations = len(_NEGATION.findall(link)) + forbidden
    ends_well = adds_nothing(rest) and not _NEGATION.search(rest)
    if negations > 1 or not (ends_well or (rule.follows and rule.follows.match(place.rest))):
        return criterion(task, start, end) if negations else []
    if not rule.checks and not rule.denied:
        return criterion(task, start, end)
    if link is lead and ends_well:
        quote = _quote(task, start, end)
    else:
        quote = _quote(
            task, start if negations and link is lead else rule.start - negations * len(link), rule.end
        )
    specs = rule.denied if negations else rule.checks
    return [Requirement(kind="check", text=spec, quote=quote) for spec in specs]


def criterion(task: Task, start: int, end: int) -> list[Requirement]:
    """The task's own words, put to the critic as a question."""
    quote = _quote(task, start, end)
    if len(quote) > _LONGEST_QUOTE:
        return []
    return [
        Requirement(kind="criterion", text=t("requirements.follows", task.language, rule=quote), quote=quote)
    ]


def adds_nothing(words: str) -> bool:
    return not _CONTENT.search(_KNOWN.sub("", words))


def _quote(task: Task, start: int, end: int) -> str:
    words = task.text[start:end]
    return task.original[end - len(words.lstrip(_TRIMMED + HIDDEN)) : end].rstrip(" ,，")


def _link_to_request(task: Task, place: Place, rule: Rule) -> str | None:
    """The words that join the rule to a request earlier in its sentence, such as "that does not use"."""
    clauses = [*place.earlier, place.lead]
    if not place.lead.isascii() and re.search("[一-鿿]", place.lead):
        manner = re.search("不?[用以]$", place.lead)
        if manner and _CHINESE_MANNER.match(place.rest) and request(place.lead + place.rest):
            before = place.lead[: manner.start()]
            return manner[0] if _CHINESE_PHRASE.match(before) and not _NEGATION.search(before) else None
        joins = request(place.lead) and _CHINESE_JOINT.search(place.lead) and not _NEGATION.search(place.lead)
        return "" if joins else None
    index = max((n for n, clause in enumerate(clauses) if request(clause)), default=None)
    if index is None or not (asked := request(clauses[index])):
        return None
    words = "".join(clauses[index:])[asked.end() :]
    link = next((words[j.start() :] for j in _JOINT.finditer(words) if _joins(asked, words, j)), None)
    if link is None and (rule.joined or (asked["creates"] and _ARTICLE.fullmatch(words))):
        link = ""
    if link is None or _OWN_CLAUSE.search(words.removesuffix(link)):
        return None
    if not link and (_PREDICATE.search(words) or _NEGATION.search(words)):
        return None
    return link


def _joins(asked: re.Match[str], words: str, joint: re.Match[str]) -> bool:
    between, link = words[: joint.start()], words[joint.start() :]
    if not adds_nothing(link):
        return False
    match joint[0]:
        case "in" | "within" | "using" | "without":
            return (
                len(link.split()) == 1 or joint[0] in ("using", "without") or link.endswith((" a ", " an "))
            )
        case "to" | "into" | "as":
            return bool(_SHRINKS.search(asked[0]))
        case "of":
            return bool(asked["creates"]) and not _TOPIC.search(between)
    # "That" and "with" belong to the nearest text, which must be the one that is asked for.
    topic = _TOPIC.search(between)
    subject = between[topic.end() :] if topic else ""
    acts = re.search(r"\ban? ", subject) and re.search(r"\b(?:use|say|write|mention|answer)", link)
    return bool(asked["creates"]) and not _TEXT.search(subject) and not acts


def _narrowing(task: Task, place: Place, rule: Rule) -> str | None:
    """The earlier words, if any, that make the rule about a part: "add a title, under ten words"."""
    if _WHOLE.search(place.lead + place.rest):
        return None
    parts = _LONG_PART if rule.long else _PART
    for clause in reversed([place.heading, *place.earlier, place.lead]):
        settled = _has_a_rule(clause)
        if parts.search(task.unnamed(clause)) and (rule.sized or not settled):
            return clause
        if (rule.sized or clause.endswith(":")) and not (rule.long or settled) and _PIECES.search(clause):
            return clause
        if _WHOLE.search(clause):
            return None
    label = "".join(place.earlier[-1:])
    if _LABEL.fullmatch(label) and not request(label) and not adds_nothing(task.unnamed(label)):
        return label
    # The "it" of "keep it short" may be a part that the sentence before has just brought up.
    refers_back = adds_nothing(place.lead) and not any(map(request, place.earlier))
    is_the_request = request(place.previous) and task.wanted in place.previous
    brought_up = parts.search(task.unnamed(place.previous)) and not _has_a_rule(place.previous)
    if rule.sized and refers_back and brought_up and not is_the_request:
        return place.previous
    return place.lead if rule.sized and task.wants_several else None


def _open_negation(task: Task, place: Place, rule: Rule) -> str | None:
    """Earlier words whose negation may reach the rule: "things to avoid:", "don't shout, beg or…"."""
    own = place.lead + task.text[rule.start : rule.end]
    if _NEGATION.search(own):
        return None
    lists = _OR.search(place.lead + place.rest + place.later)
    for clause in reversed([place.heading, *place.earlier]):
        if request(clause) and not adds_nothing(clause):
            break
        if _NEGATION.search(clause) and (lists or clause.endswith(":") or adds_nothing(clause)):
            return clause
    return None


def _has_a_rule(words: str) -> bool:
    """A part that has had a rule of its own is done with, and the next rule starts afresh."""
    return bool(_QUOTE_OR_NUMBER.search(words))
