"""Hides what a task only quotes or pastes, so that rules inside it are not taken for the task's own.

The result has the task's length, so a place in one is the same place in the other.
"""

import re
import string

from reflection.requirements.vocabulary import MESSAGE, REWORK, TEXT, any_of, pattern

OPEN, HIDDEN, CLOSE, VARIABLE = "\ue000", "\ue001", "\ue002", "\ue003"
QUOTED = f"{OPEN}{HIDDEN}*+{CLOSE}"

_PLAIN = str.maketrans(
    string.ascii_uppercase
    + "０１２３４５６７８９：；（）－～\r\t\u3000\xa0"
    + OPEN
    + HIDDEN
    + CLOSE
    + VARIABLE,
    string.ascii_lowercase + "0123456789:;()-~    ????",
)
_ENCLOSED = re.compile(
    r"(?P<block>^ *(?P<fence>```|~~~|---|===)[^\n`]*+\n.*?(?:^ *(?P=fence)[^\n]*+|\Z)"
    r"|(?P<triple>\"{3}|'{3}).*?(?:(?P=triple)|\Z)"
    r"|(?<!<)<(?P<tag>(?!instr|rule|task|requir)[a-z_]{1,20})>(?!>).*?(?:</(?P=tag)>|\Z)"
    r"|^ *>[^\n]*+|《[^《》]*+》)"
    r"|(?P<variable>\{\{[^{}\n]*+\}\})"
    r"|(?<![a-z0-9])\"[^\"]*+\"|“[^“”]*+”|「[^「」]*+」|『[^『』]*+』|`[^`\n]++`"
    r"|(?<![a-z0-9])['‘](?:[^'‘’\n]|(?<=[a-z])['’](?=[a-z]))++['’](?![a-z0-9])",
    re.DOTALL | re.MULTILINE,
)
_RULES = any_of(
    "requirements? rules? constraints? guidelines? format form words? keywords? phrases? style",
    "要求 规则 条件 格式 词语? 关键词",
)
_GIVEN = rf"(?:{TEXT}|\b(?:sentences?|paragraphs?|examples?|samples?)\b|内容|句子|段落|话|例子|示例|范文)"
_SAYS = any_of("wrote writes says said asks asked reads sent received got", "写道 说 问 发来 收到")
_LEAD_IN = pattern(
    rf"\b(?:this|these|here is|here's|here are|my) (?:[a-z'-]+ ){{0,3}}{_GIVEN}"
    rf"|这[封段篇条则份句个首].{{0,8}}?{_GIVEN}"
    rf"|(?:\bfollowing\b|以下(?![，。,.;\n]|$)|下面|下列)(?!.{{0,6}}{_RULES})"
    rf"|{_GIVEN} ?(?:below|如下)|{REWORK}(?: this\b|一下)"
    rf"|(?:{REWORK}|\b(?:reply|respond) to\b|\banswer this\b|回复(?=.))"
    rf"(?=[^.。\n:]{{0,80}}:)(?![^.。\n:]{{0,80}}{_RULES}:)"
    rf"|{_SAYS}(?=[^.。，,\n:]{{0,12}}:)"
    rf"|(?:(?<![^\n.。])|(?<=\. ))(?:[a-z]{{1,12}} |[一-鿿]{{1,4}})??{_GIVEN}(?= ?:)"
)
_GREETING = pattern(r"(?:(?<=\n)|(?<=[.:] ))(?:(?:dear|hi|hello)\b[^\n,]{0,30}[,\n]|尊敬的|亲爱的|from:)")
_LOOKS_BACK = pattern(
    rf"{_GIVEN} above\b|\b(?:the )?above\b(?! \d)|(?:上面|上述|(?<![字词句段行])以上).{{0,6}}{_GIVEN}"
)
_AN_EXAMPLE = pattern(r"\bexample:")
_LAST_WORD = pattern(r"(?<=[.!?] )[^.!?\n]*\byour (?:entire |whole )?(?:response|answer)\b[^.!?\n]*\.?\s*\Z")
_STARTS_AS_A_LETTER = pattern(r"\s*(?:dear\b|from:|subject:|(?:hi|hello)\b[^\n,]{0,30}, *\n|尊敬的|亲爱的)")
_DELIMITED = pattern(
    rf"\s*+(?:[^\n:]{{1,20}}:\s*+)?(?:{QUOTED}|{HIDDEN}++|{VARIABLE}++) *+(?:[\n.。?？,，]|$)"
)
_RULES_HEADING = pattern(rf"\s*+[#* ]*+{_RULES}\**:")
_SIGN_OFF = pattern(r"\b(?:thanks|thank you|regards|best|sincerely|cheers),\s+[a-z .]{1,30}\s*$")
_COPIES = pattern(any_of("translate proofread correct", "翻译 译成 校对"))
_CORRESPONDS = pattern(rf"{MESSAGE}|\b(?:reply|respond|answer)\b|回复|{_SAYS}")
_ONE_SENTENCE = pattern(r"\bsentence\b|句")
_BLANK_LINE = pattern(r"\n *+\n")
_COLON_OR_LINE_END = pattern(r":(?![\d/])|\n|$")
_LONGEST_AFTERWORD = 300


def own_words(task: str) -> str:
    """The task in lower case, with quotations, `{{variables}}` and pasted text replaced by marks."""
    text = _ENCLOSED.sub(_marks, task.translate(_PLAIN)).replace("’", "'")
    # A stop inside closing quotation marks ends the sentence around them too.
    text = re.sub(
        f"(?<={CLOSE}) ",
        lambda gap: (
            "\n" if task[gap.start() - 2] in ".!?" and task[gap.end() : gap.end() + 1].isupper() else " "
        ),
        text,
    )
    return _without_pasted(_without_what_precedes(text))


def _marks(found: re.Match[str]) -> str:
    size = len(found[0])
    if found["block"] or found["variable"]:
        return (HIDDEN if found["block"] else VARIABLE) * size
    return OPEN + HIDDEN * (size - 2) + CLOSE


def _without_what_precedes(text: str) -> str:
    """For a task that comes after its material, such as "Translate the email above"."""
    if back := _LOOKS_BACK.search(text):
        if back[0].startswith("example") and _AN_EXAMPLE.search(text, 0, back.start()):
            return text  # Only the example is meant, and its own lead-in will hide it.
        end = text.rfind("\n", 0, back.start())
    else:
        end = _last_paragraph(text) - 1 if _STARTS_AS_A_LETTER.match(text) else 0
    return HIDDEN * end + text[end:] if end > 0 else text


def _without_pasted(text: str) -> str:
    """Pasted text seldom shows where it ends, so it is taken to run on unless something says otherwise."""
    position = 0
    greeting = _GREETING.search(text)
    while lead := _LEAD_IN.search(text, position):
        start = position = _start_of_material(text, lead.end())
        if greeting and lead.start() < greeting.start() < start:
            start = greeting.start()
        elif _DELIMITED.match(text, start) or _RULES_HEADING.match(text, start):
            continue
        end = _end_of_material(text, start, text[max(0, lead.start() - 80) : start])
        return text[:start] + HIDDEN * (end - start) + text[end:]
    return text[: greeting.start()].ljust(len(text), HIDDEN) if greeting else text


def _start_of_material(text: str, position: int) -> int:
    """After the lead-in's colon or line. Items listed directly below it are still the task's."""
    while (stop := _COLON_OR_LINE_END.search(text, position)) and stop[0]:
        position = stop.end()
        if stop[0] == ":":
            if not re.search(f"{_RULES}$", text[max(0, stop.start() - 15) : stop.start()], re.ASCII):
                return position
        elif not re.match(r" *(?:[-*•]|\d[.)、])", text[position : position + 6]):
            return stop.start()
    return len(text)


def _end_of_material(text: str, start: int, lead_in: str) -> int:
    """A short last paragraph is the task's again, unless it could be the end of a letter or a translation."""
    line, _, rest = text[start:].partition("\n")
    if rest and line.strip() and _ONE_SENTENCE.search(lead_in):
        return start + len(line)
    last = _last_paragraph(text)
    pasted = text[start:last]
    # A text that is pasted on the request's own line may be followed there by a rule for "your response".
    if not (rest.strip() or _CORRESPONDS.search(lead_in) or _COPIES.search(lead_in)):
        own = _LAST_WORD.search(text, max(start, len(text) - _LONGEST_AFTERWORD))
        return own.start() - 2 if own else len(text)
    if not pasted.strip() or len(text) - last > _LONGEST_AFTERWORD or _COPIES.search(lead_in):
        return len(text)
    is_letter = _CORRESPONDS.search(lead_in) or _GREETING.search("\n" + pasted)
    ended = _SIGN_OFF.search(pasted[-80:]) or _RULES_HEADING.match(text, last)
    return last - 1 if ended or not is_letter else len(text)


def _last_paragraph(text: str) -> int:
    return max((blank.end() for blank in _BLANK_LINE.finditer(text.rstrip())), default=0)
