"""Whether a rule is given to the writer at all, and not said of the input or passed on to someone else."""

from reflection.requirements.task import Place, Task, request
from reflection.requirements.vocabulary import ASKS_OTHERS, TEXT, WHOLE, any_of, pattern

_WHOLE = pattern(WHOLE)
_TEXT = pattern(TEXT)
_DESCRIBES = pattern(
    any_of(
        "is are was were has had contains uses includes says wrote",
        "了 作业 原文 原来 目前 现在 已经? 这[篇封段份] 有一[篇封段份]",
    )
)
_DEMANDS = pattern(
    any_of(
        "sure ensure must should you_are_(?:not_allowed|not_permitted|forbidden|prohibited)", "确保 保证 必须"
    )
)
_MODAL = pattern(any_of("must should can may will have_to needs?_to", "可以 只能 必?须 应当?"))
_STATEMENT = pattern(r"\W*" + any_of("i we he she they my our his her their the this these here there"))
_INSTRUCTS = pattern(r"\s*(?:please )?(?:make|ensure|you)\b|(?:确保|保证)")
_WRITES = any_of(
    "write writing submit send keep use using reply answer respond say saying speak limit include avoid",
    "写 交(?![通流]) 投稿 回复 回答 填 输出 输入",
)
_REPORTS = any_of(
    "(?:ask|tell|remind|instruct|urg|requir|warn|advis|teach|invit|encourag)(?:e|es|s|ing)? "
    "how why who whether",
    "告诉 告知 如何 怎么",
)
_PASSED_ON = pattern(
    rf"(?:{_REPORTS}|{ASKS_OTHERS})"
    rf"(?: [^,;.]{{0,60}}?\b(?:to|not|must|should|never)|(?! )[^。，]{{0,40}}?) ?{_WRITES}"
)
_GIVES_ORDERS = pattern(
    any_of("rules guidelines instructions policy prompt sign", "规则 规定 须知 守则 规范 提示词? 标语")
)


def is_for_the_writer(task: Task, place: Place, lead: str) -> bool:
    """`lead` is the place's, with "it" for the whole text's name."""
    if _WHOLE.search(place.lead) and _DEMANDS.search(lead):
        return True
    before = "".join(place.earlier) + place.lead
    if _PASSED_ON.search(before) or _PASSED_ON.search(place.heading):
        return False
    if task.wants_code:
        return bool(_WHOLE.search(place.lead))
    # After "write the contest's rules:" come the contest's rules.
    introductions = [clause for clause in (place.heading, *place.earlier) if clause.endswith(":")]
    if any(request(clause) and _GIVES_ORDERS.search(clause) for clause in introductions):
        return False
    # A new request starts afresh, but a bare "write" may only go on with the clause before it.
    if request(place.lead) and place.lead.strip() not in ("write", "写"):
        return True
    in_a_request = lead.isascii() and any(map(request, place.earlier))
    if _DESCRIBES.search(lead) and not _DEMANDS.search(before) and not in_a_request:
        return False
    for clause in reversed(place.earlier):
        if request(clause):
            break
        if _speaks_of_another_text(task, clause):
            return False
    return True


def _speaks_of_another_text(task: Task, clause: str) -> bool:
    """Such as "I wrote a story," or "entries must be typed,": a limit that follows is that text's."""
    if _WHOLE.search(clause) or _INSTRUCTS.match(clause):
        return False
    if _MODAL.search(clause):
        return bool(_TEXT.search(task.unnamed(clause)))
    return bool((_DESCRIBES.search(clause) or _STATEMENT.match(clause)) and _TEXT.search(clause))
