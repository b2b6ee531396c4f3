"""Finds the form that the whole text must have: letter case, language, JSON and wrappers."""

import re
from collections.abc import Iterator
from functools import cache

from reflection.checks import LANGUAGE_CODES, language_name
from reflection.i18n import LANGUAGES
from reflection.requirements.scope import Rule
from reflection.requirements.task import Task
from reflection.requirements.vocabulary import (
    ADDRESS,
    CREATE,
    REWORK,
    TEXT,
    THEN_TRANSLATE,
    WHOLE,
    any_of,
    pattern,
)

_ONLY = any_of("all only entirely completely in", "全部? 都 只 一律")
_CASE = pattern(
    r"(?:(?P<all>\b(?:in )?(?:all|only)|\bin)[ -])?"
    r"\b(?:(?P<lower>lower[ -]?case|small(?= letters))|upper[ -]?case|capitals?|caps)\b"
    r"(?: letters?)?(?: (?:is|are) (?:allowed|used|permitted))?|(?:(?P<small>小写)|大写)(?:英文)?(?:字母)?"
)
_EVERY_LETTER = pattern(
    rf"\b(?:all (?:the )?letters|every letter)(?: (?:in|of) {WHOLE})?"
    r" (?:(?:should|must) be|is|are) (?:in )?(?:(?P<lower>lower[ -]?case)|upper[ -]?case|capitali[sz]ed)"
    r"|\bcapitali[sz]e (?:(?P<any>any letters?|anything)|all (?:the )?letters|every letter)"
)
_JSON = pattern(
    r"(?:\b(?:wrapped )?(?P<link>in|as) )?(?:\b(?:an?|one) )?(?:\b(?:valid|single|raw|pure) |合法的|纯)? ?"
    r"\bjson\b(?: ?(?:format|object|array|code block|block|格式|对象|数组))?"
)
_JSON_FOLLOWS = pattern(rf" (?:with|containing|that|like|using)\b|的?(?:形式)?(?:{CREATE}|{ADDRESS}|返回)")
_QUOTES = pattern(
    r"(?:\b(?:wrap|enclose|surround|put)(?P<object> (?:[a-z]+ ){0,4}?)(?:\([a-z ]+\) )?"
    r"|\b(?:wrapped|enclosed) )(?:in|with|inside|within) double quot(?:es|ation marks)"
    r"|\bdouble quot(?:es|ation marks) (?:around|at the (?:beginning|start) and (?:the )?end of)"
    r"(?P<around>(?: [a-z]+){1,4}?)(?= *+(?:[,.;\n]|$))"
)
_TITLE = pattern(
    r"\b(?:(?:wrap|enclose) (?:the|your)|an?|the) title,? (?:(?:should|must) be |that is )?"
    r"(?:wrapped |contained |enclosed )?(?:in|inside|within|with) double ang(?:le|ular) brackets"
)
_WHOLE_OBJECT = pattern(
    r"(?: +|\b(?:your|the|entire|whole|it|response|answer|reply|output|text|everything)\b)*"
)
_LANGUAGE_FOLLOWS = pattern(
    r" (?:about|to|for|that|with|using|without|in|under|explaining|asking|thanking)\b"
    rf"|[^，]{{0,10}}?(?:{CREATE}|{REWORK}|{ADDRESS})"
)
_CHINESE_TEXT = pattern(rf"的?[^，的]{{0,4}}{TEXT}$")
_ABOUT_LANGUAGE = pattern(
    r"\b(?:explain|describe|compare|discuss|define|tell|list|how|what|words?|phrases?|verbs?|grammar|tenses?|"
    r"fluent|fluency|degree|major|names?|terms?|[a-z]*junctive|taught|written|spoken)\b"
    r"|\b(?:about|on|for) .*[a-z](?:ing|ed)\b"
)
_SECOND_JOB = pattern(
    r"\b(?:and|then) (?:explain|critici[sz]e|comment|list|tell|give|add)\b|\bbilingual\b"
    f"|(?:并|然后|再)(?:解释|说明|点评|列|附)|双语|对照|{THEN_TRANSLATE}"
)
_OTHER_NAMES = {"mandarin": "zh", "汉语": "zh", "华语": "zh"}


def case(task: Task) -> Iterator[Rule]:
    for found in _CASE.finditer(task.text):
        named, other = ("lower", "upper") if found["lower"] or found["small"] else ("upper", "lower")
        place = task.place(*found.span())
        # "Use capital letters" may mean where they belong, and "no all caps" still allows some.
        wholly = named == "lower" or re.search(_ONLY, place.lead + found[0] + place.rest, re.ASCII)
        any_at_all = not found["all"] and re.search("letter|capitals|字母|大写", found[0])
        yield Rule(
            *found.span(),
            checks=(f"case:{named}",) if wholly else (),
            denied=(f"case:{other}",) if any_at_all else (),
            joined=found[0].startswith("in "),
        )
    for found in _EVERY_LETTER.finditer(task.text):
        if found["any"]:
            yield Rule(*found.span(), denied=("case:lower",))
        else:
            yield Rule(*found.span(), checks=(f"case:{'lower' if found['lower'] else 'upper'}",))


def json(task: Task) -> Iterator[Rule]:
    for found in _JSON.finditer(task.text):
        place = task.place(*found.span())
        is_part = re.search(r"\binclud|包含|包括|加", place.lead) or _SECOND_JOB.search(
            place.rest + place.later
        )
        is_topic = (
            found["link"]
            and re.search(r"\b(?:explain|describe|how|about|on)\b", place.lead)
            and "format" not in found[0]
        )
        if not is_part and not is_topic and (found["link"] or place.lead.strip() or place.rest.strip()):
            lead = re.search(r"(?:\bwrap(?: [a-z]+){0,3} )?$", place.lead)
            start = found.start() - len(lead[0] if lead else "")
            yield Rule(
                start, found.end(), checks=("is-json",), joined=bool(found["link"]), follows=_JSON_FOLLOWS
            )


def wrappers(task: Task) -> Iterator[Rule]:
    for found in _QUOTES.finditer(task.text):
        whole = _WHOLE_OBJECT.fullmatch(task.unnamed(found["object"] or found["around"] or ""))
        yield Rule(*found.span(), checks=('starts-with:"', 'ends-with:"') if whole else ())
    for found in _TITLE.finditer(task.text):
        yield Rule(*found.span(), checks=(r"regex:<<[^\n]+>>",))


def language(task: Task) -> Iterator[Rule]:
    codes, named = _languages()
    if _SECOND_JOB.search(task.text):
        return
    for found in named.finditer(task.text):
        place = task.place(*found.span())
        if not found["link"] and found["name"].isascii():
            continue
        paired = re.match(
            rf"\W*(?:and|or|[和与或及、/])\W*(?:in |into )?(?:{'|'.join(codes)})",
            task.text[found.end() : found.end() + 30].replace("和", " and "),
        )
        if paired or (found["link"] == "in" and _ABOUT_LANGUAGE.search(place.lead)):
            continue
        if found["link"] in ("to", "into") and "translate" not in place.lead:
            continue
        if not found["link"] and not re.search("[用以成为]$|[篇封首则份段的]$", place.lead):
            continue
        describes = not found["link"] and place.lead[-1] in "篇封首则份段的"
        if describes and not _CHINESE_TEXT.match(place.rest):
            continue
        yield Rule(
            *found.span(),
            checks=(f"language:{codes[found['name']]}",),
            joined=True,
            follows=_CHINESE_TEXT if describes else _LANGUAGE_FOLLOWS,
        )


@cache
def _languages() -> tuple[dict[str, str], re.Pattern[str]]:
    """Each language's code by its names, and a pattern for those names with the word that leads to them."""
    codes = {
        language_name(code).render(words).lower(): code for code in LANGUAGE_CODES for words in LANGUAGES
    }
    codes |= {name[:-1] + "文": code for name, code in codes.items() if name.endswith("语")} | _OTHER_NAMES
    names = "|".join(sorted(map(re.escape, codes), key=len, reverse=True))
    return codes, pattern(
        r"(?:\b(?P<link>in|into|to|using|use) (?:only )?(?:the )?"
        r"(?:(?:plain|simple|formal|british|american|simplified) )?|简体)?"
        rf"(?P<name>{names})(?![a-z])(?: language)?"
    )
