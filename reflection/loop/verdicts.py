"""A critique made of verdicts, one for each requirement. Its score is the share that are met."""

from functools import partial

from reflection.i18n import t
from reflection.loop import criteria, prompts
from reflection.loop.blind_spots import dodges, invented_reason
from reflection.loop.context import Context
from reflection.loop.edits import faults
from reflection.replies import UnusableReplyError, read_verdicts, read_yes_no, verdicts_schema
from reflection.schema.call import Turn
from reflection.schema.findings import Critique, Issue, Mark, Source
from reflection.schema.recipe import Critic, Words
from reflection.schema.run import Round, Run, Setup
from reflection.text.passages import passages

_Findings = tuple[list[Mark], list[Issue]]

# A task that wants JSON or a title makes a small model begin with that, but it still ranks yes against no.
_LEAST_MASS = 0.01
_MOST_PASSAGES = 80
_MOST_FAULTY = 2 / 3
"""If more of the passages than this fail a question, it is the whole text that fails it."""


async def by_verdicts(context: Context, critic: Critic, round_: Round) -> Critique:
    """The model is not asked what cannot change the next step, or what it has already answered."""
    run = context.run
    asked, small = criteria.of(run, round_.number), is_small(run.setup)
    if small and run.setup.draft is None:
        # The recipe's usual criteria are for proofreading, and a small critic finds fault with good drafts.
        usual = set(run.setup.usual_criteria) - set(run.setup.criteria)
        asked = [criterion for criterion in asked if criterion not in usual]
    base = run.rounds[round_.based_on - 1] if round_.based_on else None
    earlier = base.critique if base and round_.mode == "edit" else None
    known = {mark.criterion: mark for mark in earlier.marks} if earlier else {}
    if base and earlier and base.draft == round_.draft and list(known) == asked:
        return _scored(round_, earlier.marks, base.issues, earlier.by)
    if not asked or round_.flaw or round_.is_settled:
        return _scored(round_, [], [], "code")
    if not small:
        return _scored(round_, *await _all_at_once(context, critic, round_, asked))
    if critic.always and run.setup.draft is None and (mark := _seen_by_code(run, round_.draft, asked[0])):
        return _scored(round_, [mark], [_issue_of(run, mark)], "code")
    if _code_has_work(run, round_):
        return _scored(round_, [], [], "code")
    marks, issues = [], []
    for criterion in asked:
        # Verified edits keep what was right, so a small model is asked again only about what was wrong.
        settled = criterion in known and known[criterion].met
        mark, found = (
            (known[criterion], []) if settled else await _one_question(context, critic, round_, criterion)
        )
        marks.append(mark)
        issues += found
    return _scored(round_, marks, issues)


def is_small(setup: Setup) -> bool:
    """Whether the critic is asked yes-or-no questions in place of its prompt."""
    critic = setup.recipe.critic
    return critic is not None and critic.question is not None and setup.models.critic.is_local


async def yes_or_no(context: Context, prompt: Words, text: str, criterion: str) -> Mark:
    """One token of the critic's, about the draft or one passage of it."""
    run, critic = context.run, context.run.setup.recipe.critic
    assert critic is not None
    asked = prompts.say(run, prompt, draft=text, question=criteria.question(criterion, run.setup.language))
    request = context.request(
        "critic",
        prompts.conversation(t("prompt.yes_or_no", run.setup.language), asked),
        temperature=0,
        max_tokens=1,
        first_token=True,
    )
    reader = partial(read_yes_no, yes_from=critic.yes_from, least=_LEAST_MASS)
    try:
        met, probability = await context.read_once(request, reader)
    except UnusableReplyError:
        # It has set about the task instead. A local model's reply can be begun for it.
        begun = Turn(role="assistant", content=t("prompt.verdict_follows", run.setup.language))
        met, probability = reader(
            await context.call(request.model_copy(update={"messages": [*request.messages, begun]}))
        )
    return Mark(criterion=criterion, met=met, probability=probability)


async def by_questions(context: Context, critic: Critic, round_: Round) -> Critique:
    """One short call for each criterion. The question comes last, so that the calls share a prefix."""
    run, marks = context.run, []
    for criterion in criteria.of(run, round_.number):
        turns = prompts.for_critic(run, critic, round_, criteria.question(criterion, run.setup.language))
        request = context.request(
            "critic", turns, temperature=critic.temperature, max_tokens=critic.max_tokens, first_token=True
        )
        met, probability = await context.read(request, partial(read_yes_no, yes_from=critic.yes_from))
        marks.append(Mark(criterion=criterion, met=met, probability=probability))
    return _scored(round_, marks, [_issue_of(run, mark) for mark in marks if not mark.met])


def _seen_by_code(run: Run, draft: str, criterion: str) -> Mark | None:
    if dodges(run.setup, draft):
        return Mark(criterion=criterion, met=False, reason=t("edit.dodges", run.setup.language))
    if words := invented_reason(run, draft):
        return Mark(
            criterion=criterion, met=False, reason=t("edit.invented_reason", run.setup.language), quote=words
        )
    return None


def _code_has_work(run: Run, round_: Round) -> bool:
    return any(result.failed and not faults.only_flagged(run, round_, result) for result in round_.checks)


async def _all_at_once(context: Context, critic: Critic, round_: Round, asked: list[str]) -> _Findings:
    turns = prompts.for_critic(context.run, critic, round_)
    request = context.request(
        "critic",
        turns,
        temperature=critic.temperature,
        max_tokens=critic.max_tokens,
        json_schema=verdicts_schema(),
    )
    reader = partial(read_verdicts, criteria=asked, draft=round_.draft)
    return await context.read(request, reader, documents=True)


async def _one_question(
    context: Context, critic: Critic, round_: Round, criterion: str
) -> tuple[Mark, list[Issue]]:
    """After a no, each passage is asked the same question, which finds the places with no word written."""
    assert critic.question is not None
    run, mark = context.run, await yes_or_no(context, critic.question, round_.draft, criterion)
    if mark.met:
        return mark, []
    # The task and the user's instructions are about the text as a whole.
    local = set(run.setup.critic_criteria) - set(run.setup.standing_criteria)
    texts = [round_.draft[slice(*span)] for span in passages(round_.draft)][:_MOST_PASSAGES]
    faulty = []
    if critic.where and criterion in local:
        faulty = [text for text in texts if not (await yes_or_no(context, critic.where, text, criterion)).met]
    if not faulty or len(faulty) > _MOST_FAULTY * len(texts):
        return mark, [_issue_of(run, mark)]
    quoting = [mark.model_copy(update={"quote": text}) for text in faulty]
    return quoting[0], [_issue_of(run, each) for each in quoting]


def _issue_of(run: Run, mark: Mark) -> Issue:
    language = run.setup.language
    unmet = mark.reason or criteria.instruction(mark.criterion, language)
    if not mark.quote:
        unmet = t("prompt.unmet", language, criterion=unmet)
    return Issue(
        category="completeness",
        severity="major",
        description=unmet,
        quote=mark.quote,
        criterion=mark.criterion,
    )


def _scored(round_: Round, marks: list[Mark], issues: list[Issue], by: Source = "model") -> Critique:
    asked = len(marks) + len(round_.checks)
    met = sum(mark.met for mark in marks) + round_.checks_passed
    score = 100 * met // asked if asked else None
    return Critique(score=score, approved=met == asked, issues=issues, marks=marks, by=by)
