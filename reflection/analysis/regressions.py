"""What a revision broke that nobody asked it to touch."""

import re
from functools import lru_cache

from reflection.checks import is_known_type, parse
from reflection.checks.counting import COUNTERS, words
from reflection.i18n import Message
from reflection.schema.run import Round, Run
from reflection.text import facts
from reflection.text.quotes import locate

_GROWTH = 1.75
_LEAST_ADDED_WORDS = 40
_MOST_LISTED = 5
_MOST_READ = 200

_ASKS_LESS = re.compile(
    r"shorte[nr]|too long|concise|wordy|verbose|\btrim|\bcut\b|condense|tighten|rewrite it"
    r"|精简|缩短|太长|过长|冗长|简洁|删减|啰嗦",
    re.IGNORECASE,
)
_ASKS_MORE = re.compile(
    r"longer|too (?:short|brief|thin)|expand|elaborat|develop|\badd\b|\binclude|examples?\b|detail|depth"
    r"|deepe[nr]|completeness|扩[写充展]|展开|太短|过短|补充|增加|加入|详细|深入|深度|例子|举例",
    re.IGNORECASE,
)
_ABOUT_NUMBERS = re.compile(
    r"\b(?:numbers?|figures?|digits?|statistics?|dates?|prices?|percentages?)\b|\\d|\[0-9\]|数字|数据|日期|价格",
    re.IGNORECASE,
)
_ABOUT_NAMES = re.compile(r"\b(?:names?|brands?|anonym\w+|language:)|名字|姓名|名称|品牌|匿名", re.IGNORECASE)

# Each draft is counted for its own round and for the next.
_words = lru_cache(maxsize=4)(words)


def damage(run: Run, round_: Round) -> list[Message]:
    """Warnings about `round_`, against the round that it revised or else the one before."""
    if round_.number == 1:
        return []
    base = run.rounds[(round_.based_on or round_.number - 1) - 1]
    warnings = _broken_checks(base, round_)
    # A fresh attempt, a person's own edit and a program are all free to differ. Edits were verified already.
    is_free = round_.based_on is None or round_.author == "human" or run.setup.runs_code or base.flaw
    if is_free or round_.mode == "edit":
        return warnings
    instructed = [one.text for one in run.instructions if one.after_round == round_.number - 1]
    unsourced = [result.detail for result in base.checks if result.check == "sourced" and result.failed]
    asked = "\n".join([_requests(base), *instructed, *unsourced])
    return warnings + _vanished(run.task, base, round_, asked) + _ballooned(base, round_, asked)


def _broken_checks(base: Round, round_: Round) -> list[Message]:
    passed = {result.check for result in base.checks if result.passed}
    return [
        Message.of("tracking.broke_check", round=base.number, detail=result.message or result.detail)
        for result in round_.checks
        if result.failed and result.check in passed
    ]


def _requests(base: Round) -> str:
    """All that the writer was told to change, with the passages that it was pointed to."""
    told = [base.answer.feedback] if base.answer else []
    told += base.critique.suggestions if base.critique else []
    told += [result.check for result in base.checks if not result.passed and not _is_length(result.check)]
    for issue in base.issues[:_MOST_READ]:
        span = locate(issue.quote, base.draft) if issue.quote else None
        told += [issue.description, base.draft[slice(*span)] if span else issue.quote or ""]
    if base.critique and not base.critique.marks:  # An unmet criterion's category is ours, not the critic's.
        told += [issue.category for issue in base.issues]
    return "\n".join(dict.fromkeys(told))


def _is_length(spec: str) -> bool:
    kind = re.split("[:：]", spec, maxsplit=1)[0]
    return is_known_type(kind) and parse(spec).type in COUNTERS


def _vanished(task: str, base: Round, round_: Round, asked: str) -> list[Message]:
    accounted = f"{round_.draft}\n{asked}"
    numbers = facts.missing_numbers(base.draft, accounted)
    given = facts.names(task)[:_MOST_READ]
    unused = set(facts.missing_names(given, base.draft))
    # A capital that only opens sentences marks a name only if the task has the word too.
    found = facts.names(base.draft)[:_MOST_READ]
    unseen = facts.missing_names([name for name in given if name not in unused], "\n".join(found))
    names = facts.missing_names(found + [name for name in unseen if name in base.draft], accounted)
    wrong_length = any(not result.passed and _is_length(result.check) for result in base.checks)
    shortened = _words(round_.draft) < _words(base.draft) and (wrong_length or _ASKS_LESS.search(asked))
    # If the writer was asked to shorten, warn only of lost details that the user supplied.
    if shortened or round_.mode == "rewrite" or _ABOUT_NUMBERS.search(asked):
        invented = set(facts.missing_numbers(base.draft, task))
        numbers = [number for number in numbers if number not in invented]
    if shortened or round_.mode == "rewrite" or _ABOUT_NAMES.search(asked):
        invented = set(facts.missing_names(names, task))
        names = [name for name in names if name not in invented]
    if _is_told_to_drop(asked, _ABOUT_NUMBERS):
        numbers = []
    if _is_told_to_drop(asked, _ABOUT_NAMES):
        names = []
    lost = {"tracking.lost_numbers": numbers, "tracking.lost_names": names}
    return [
        Message.of(key, round=base.number, n=len(items), items=_listed(items))
        for key, items in lost.items()
        if items
    ]


def _is_told_to_drop(asked: str, about: re.Pattern[str]) -> bool:
    drop = r"(?i)^not-|^language:|remove|delete|drop|avoid|anonym|leave out|删|去掉|不要|匿名"
    return any(about.search(line) and re.search(drop, line) for line in asked.splitlines())


def _listed(items: list[str]) -> str:
    shown = ", ".join(item[:40] for item in items[:_MOST_LISTED])
    return shown + (", …" if len(items) > _MOST_LISTED else "")


def _ballooned(base: Round, round_: Round, asked: str) -> list[Message]:
    old, new = _words(base.draft), _words(round_.draft)
    if new < max(old * _GROWTH, old + _LEAST_ADDED_WORDS):
        return []
    if _fell_short(base) or _ASKS_MORE.search(asked):
        return []
    return [Message.of("tracking.ballooned", round=base.number, old=old, new=new)]


def _fell_short(base: Round) -> bool:
    failed = [parse(result.check) for result in base.checks if not result.passed and _is_length(result.check)]
    return any(
        check.allowed and COUNTERS[check.type](base.draft.strip()) < check.allowed.low for check in failed
    )
