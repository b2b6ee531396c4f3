"""Finds words and marks that must or must not appear, and how the text must begin and end."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reflection.requirements import amounts
from reflection.requirements.amounts import AFTER, BEFORE, NUMBER
from reflection.requirements.material import OPEN, QUOTED
from reflection.requirements.scope import Rule
from reflection.requirements.task import Task
from reflection.requirements.vocabulary import GLUE, NEGATION, any_of, pattern

_NAME = any_of(
    "(?:key_?)?words? phrases? terms? letter expressions?", "关键[词字] 词语 词汇 单词 短语 字眼 字样 词 字"
)
_AND = r"(?: ?(?:,? ?\b(?:and|or|nor)\b|[,，、/和与及或]者?|以及) ?| ?)"
_NO_TERM = any_of(
    "in at and or should must that which to of for from as is more less count limit you like anywhere"
)
_BARE = rf"\b(?!{_NO_TERM})[a-z][a-z'-]*+"
_TERMS = pattern(
    rf"(?:(?:the following |these |以下|下列|这些)?{_NAME}(?P<like> like| such as)?[: ]*+\[?)?"
    rf"(?P<quoted>{QUOTED}(?:{_AND}{QUOTED}){{0,30}})\]?"
    rf"(?: ?(?P<etc>等|之类的?|这类|这样的)?(?:[这那]?[一两二三四五几]?[个些]|[一二])?{_NAME})?"
    r"|\b(?:the (?:key ?)?words?|the letter|keywords?|these words|the following words):? "
    rf"(?P<bare>{_BARE}(?:(?:,? (?:and|or) |, ){_BARE}(?= *+(?:[,.;\n]|$|and |or |in )))*+)"
    r"|(?:(?<=出现|使用|提到|包含)|(?<=[要别能得]用))(?P<han>[一-鿿]{1,6}?)(?:这个词|一词|二字|这两个字)"
)
_MODAL = any_of("should must is are be can to", "应该? 要 得 能 必?须 需要? 可以? 允?许 准 都")
_APPEARS = any_of("appear(?:s|ing)? occurs? used included mentioned allowed", "出现 使用")
_PREDICATE = pattern(
    rf"(?P<verb> ?(?:(?:{_MODAL}|{NEGATION}) ?){{0,4}}{_APPEARS})?,? ?"
    rf"(?:(?P<before>{BEFORE}) ?(?:出现|使用|用)?)?"
    rf"(?:(?P<n>\bonce\b|\btwice\b|{NUMBER}(?= ?(?:times?\b|次)))"
    rf"(?: ?times?\b|次)?(?: ?(?P<after>{AFTER}))?)?"
)
_USES = pattern(
    any_of("use uses using includes? including contains? containing mention(?:s|ing)?")
    + "|用|出现|包[含括]|写上|[含带加提有]"
)
_INSTEAD = pattern(
    rf"(?:\b(?:use|say|write) {QUOTED},? (?:instead of|rather than|not) |用{QUOTED}(?:代替|替代|而不是))"
    rf"(?P<old>{QUOTED})"
)
_NEGATION = pattern(NEGATION)

_MARKS = {
    any_of("commas?"): "not-contains:,",
    any_of("exclamation(?:_marks?|_points?|s)"): "not-contains:!",
    any_of("question_marks?"): "not-contains:?",
    any_of("semi-?colons?"): "not-contains:;",
    any_of("em[_-]dash(?:es)?"): "not-contains:—",
    any_of("hashtags?"): "not-regex:#\\w",
    any_of("bullets bullet_points", "项目符号"): "bullets:0",
    any_of("digits numerals", "阿拉伯数字"): "not-regex:\\d",
    any_of("emojis?", "表情符号"): "not-regex:\\p{Emoji_Presentation}",
    "逗号": "not-contains:，",
    "[感惊]?叹号": "not-contains-any:！,!",
    "问号": "not-contains-any:？,?",
    "分号": "not-contains-any:；,;",
    "破折号": "not-contains:—",
}
_MARK = f"(?:{'|'.join(_MARKS)})"
_MARK_LIST = pattern(rf"{_MARK}(?:{_AND}{_MARK}){{0,9}}(?: (?:is|are) (?:allowed|used|permitted))?")
_OR_MORE = pattern(r" or (?!more|less|fewer)|[或和]")

_FIRST = any_of("start starts starting begin begins beginning open", "开头 开始 开篇")
_LAST = any_of("end ends ending finish conclude close", "结尾 结束 收尾")
_PHRASE = rf"(?::? ?(?P<term>{QUOTED})|: (?P<bare>(?!an? )[^\n.!?:{OPEN}]{{1,100}}[.!?]?)(?= *+(?:\n|$)))"
_EDGES = (
    pattern(
        rf"(?:(?P<first>{_FIRST})|{_LAST})(?P<object> (?:[a-z]+ ){{0,3}}?)with ?(?:exactly )?"
        r"(?:(?:the|this) )?(?:exact )?(?:(?:words?|phrase|sentence|question|line)(?: of)?)?" + _PHRASE
    ),
    pattern(
        r"\bthe (?:very )?(?:(?P<first>start|beginning|first words)|end|last (?:sentence|line|words))"
        r"(?: of(?P<object> (?:[a-z]+ ){1,3}?)| )(?:should|must) (?:be|read)(?: exactly)?(?: like)?" + _PHRASE
    ),
    pattern(rf"[以用](?P<term>{QUOTED})(?:这句话)?(?:作为|作|为|来)?(?:(?P<first>{_FIRST})|{_LAST})"),
    pattern(rf"(?:(?P<first>开头)|结尾|最后一句)(?:必须|要|请)?(?:是|为|用):?(?P<term>{QUOTED})"),
)
_GLUE = pattern(rf"(?: |{GLUE})*+")
_LONGEST_TERM = 100


def terms(task: Task) -> Iterator[Rule]:
    for found in _TERMS.finditer(task.text):
        if (listed := _listed(task, found)) and (predicate := _PREDICATE.match(task.text, found.end())):
            yield _about_terms(task, found, listed, predicate)
    for found in _INSTEAD.finditer(task.text):
        if old := _term(task, *found.span("old")):
            yield Rule(*found.span(), checks=(f"not-word:{old}",))


def _about_terms(task: Task, found: re.Match[str], listed: list[str], predicate: re.Match[str]) -> Rule:
    """`predicate` is what follows the terms, such as "must appear twice"; it may be empty."""
    verb = predicate["verb"] or ""
    end = predicate.end() if predicate["n"] else found.end() + len(verb)
    rule = Rule(found.start(), end, follows=_OR_MORE)
    lead = task.place(rule.start, end).lead
    either = len(listed) > 1 and re.search(r"\bor\b|[或/]|\b(?:any|one) of\b", lead + found[0])
    banned = tuple(f"not-{'icontains' if 'letter' in found[0] else 'word'}:{term}" for term in listed)
    if predicate["n"]:
        return rule if either else _counted(rule, listed, predicate, turned=bool(_NEGATION.search(verb)))
    if _NEGATION.search(verb):
        return replace(rule, checks=banned)
    optional = (
        found["like"] or found["etc"] or re.search("allowed|can|可", verb) or _OR_MORE.match(task.text, end)
    )
    demanded = verb or _USES.search(lead) or re.match(r"keywords?\b|关键词", found[0])
    if optional or not demanded or (either and re.search("[,，]", "".join(listed))):
        return replace(rule, denied=banned)
    needed = [f"icontains-any:{','.join(listed)}"] if either else [f"icontains:{term}" for term in listed]
    return replace(rule, checks=tuple(needed), denied=banned)


def marks(task: Task) -> Iterator[Rule]:
    for found in _MARK_LIST.finditer(task.text):
        banned = tuple(spec for name, spec in _MARKS.items() if re.search(name, found[0], re.ASCII))
        yield Rule(*found.span(), denied=banned, follows=_OR_MORE)


def edges(task: Task) -> Iterator[Rule]:
    for found in (found for form in _EDGES for found in form.finditer(task.text)):
        parts = found.groupdict()
        span = found.span("term" if parts["term"] else "bare")
        term = task.original[span[0] + 1 : span[1] - 1] if parts["term"] else task.original[slice(*span)]
        rule = Rule(*found.span(), sized=True)
        whole = _GLUE.fullmatch(task.unnamed(parts.get("object") or ""))
        # A name may follow "Best regards,", and "Dear [name]" is a pattern, not the words themselves.
        open_ended = re.search(r"\[|\.\.\.|…|××|XX", term) or (
            not found["first"] and term.endswith((",", "，"))
        )
        if not whole or open_ended or not 0 < len(term.strip()) <= _LONGEST_TERM:
            yield rule
        else:
            spec = (
                f"starts-with:{term.rstrip('.').strip()}" if found["first"] else f"ends-with:{term.strip()}"
            )
            # A ban on starting with "I" would also catch "It", so only a reader can hold to it.
            yield rule if _NEGATION.search(task.place(*found.span()).lead) else replace(rule, checks=(spec,))


def _listed(task: Task, found: re.Match[str]) -> list[str]:
    if found["han"]:
        return [found["han"]]
    if found["bare"]:
        words = re.finditer(_BARE, found["bare"], re.ASCII)
        start = found.start("bare")
        return [task.original[start + w.start() : start + w.end()] for w in words]
    quotes = pattern(QUOTED).finditer(task.text, *found.span("quoted"))
    listed = [_term(task, *quote.span()) for quote in quotes]
    return listed if all(listed) else []


def _term(task: Task, start: int, end: int) -> str:
    """What stands between quotation marks, without the sentence's own comma or stop."""
    term = task.original[start + 1 : end - 1].strip()
    return (
        ""
        if len(term) > _LONGEST_TERM or re.search(r"\n|\.\.\.|…|\[", term)
        else term.rstrip(",.，。") or term
    )


def _counted(rule: Rule, listed: list[str], times: re.Match[str], *, turned: bool) -> Rule:
    sign, n = amounts.sign(times["before"], times["after"]), amounts.value(times["n"])
    opposite = amounts.OPPOSITE.get(sign or "")
    if turned:
        sign, opposite = opposite, None
    if sign in (None, "~") or n is None:
        return rule
    return replace(
        rule,
        checks=tuple(f"count:{term}:{'' if sign == '=' else sign}{n}" for term in listed),
        denied=tuple(f"count:{term}:{opposite}{n}" for term in listed if opposite),
    )
