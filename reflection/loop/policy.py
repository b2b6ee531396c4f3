"""Code decides: what a run does next, whether a draft is approved, and which one is best."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from reflection import limits
from reflection.errors import BudgetError
from reflection.i18n import Message
from reflection.loop.edits import faults
from reflection.schema.recipe import Recipe
from reflection.schema.run import Mode, Round, Run, Setup, Step, StopReason

_TRIES_AT_A_PASSAGE = 3


def outline(recipe: Recipe, *, pauses: bool = False) -> tuple[Step, ...]:
    """The steps that a recipe uses, in their order."""
    used: dict[Step, object] = {
        "read": recipe.read_task and recipe.critic,
        "plan": recipe.plan,
        "draft": True,
        "edit": recipe.writer.edit,
        "check": True,
        "critique": recipe.critic,
        "ask": pauses,
        "learn": recipe.lesson,
        "judge": recipe.judge,
        "finish": True,
    }
    return tuple(step for step, wanted in used.items() if wanted)


class Next(NamedTuple):
    step: Step
    round: int = 0
    """The round that the step works on, or 0. A fork is reviewed from this round to its last."""


def next_step(run: Run) -> Next:
    """What any run does next. Each decision below passes what it does not settle to the one after it."""
    return check_or_stop(run) if run.rounds else plan_or_draft(run)


def plan_or_draft(run: Run) -> Next:
    if run.setup.to_read:
        return Next("read")
    planned = len(run.plan) >= len(run.setup.recipe.plan)
    return _or_pause(run, Next("draft", 1) if planned else Next("plan"))


def check_or_stop(run: Run) -> Next:
    """There is no draft to check when the writer only repeated an earlier one."""
    unchecked = next((round_ for round_ in run.rounds if not round_.checked), None)
    return Next("check", unchecked.number) if unchecked else critique_or_go_on(run)


def critique_or_go_on(run: Run) -> Next:
    last = run.rounds[-1]
    if run.setup.pause == "critic" and last.answer is None and not run.is_instructed:
        return Next("ask", last.number)
    unreviewed = _awaiting_the_critic(run)
    return _or_pause(run, Next("critique", unreviewed.number)) if unreviewed else revise_or_stop(run)


def revise_or_stop(run: Run) -> Next:
    setup, recipe, last = run.setup, run.setup.recipe, run.rounds[-1]
    if setup.pause == "critique" and last.answer is None and not run.is_instructed:
        return Next("ask", last.number)
    reason = stop_reason(run)
    worth_learning = setup.keep_lessons or reason is None
    if recipe.lesson and last.lesson is None and _has_complaints(last) and worth_learning and run.stretch:
        return _or_pause(run, Next("learn", last.number))
    if reason is None:
        return _or_pause(run, Next(_way_on(run) or "draft", last.number + 1))
    judged = run.judgement or run.judge_failure or last.by_hand
    if recipe.judge and not judged and run.best_round != 1 and reason != "error":
        return _or_pause(run, Next("judge"))
    return Next("finish")


def _or_pause(run: Run, work: Next) -> Next:
    """Step by step, a run waits before each step that would show something new."""
    return Next("ask", len(run.rounds)) if run.setup.pause == "step" and not run.may_step else work


def _awaiting_the_critic(run: Run) -> Round | None:
    """The first such round. One that a person has settled needs none, unless code can score it alone."""
    critic = run.setup.recipe.critic
    for round_ in run.stretch if critic else ():
        excused = round_.is_settled and critic is not None and critic.reply != "verdicts"
        if not (round_.critique or round_.critique_failure or excused):
            return round_
    return None


def stop_reason(run: Run) -> StopReason | None:
    """Why a run whose rounds are all reviewed should write no more, if it should not."""
    recipe, last, made = run.setup.recipe, run.rounds[-1], len(run.stretch)
    if run.is_instructed:
        return "no_change" if run.repeated else None
    if last.accepted:
        return "approved" if last.approved else "stopped"
    if run.repeated:
        return "no_change"
    if last.number >= limits.ROUNDS_IN_ALL and not run.approved:
        return "max_rounds"
    if last.sent_back:
        # A person who asks for a change gets it, even after the last planned round.
        return None if made < limits.ROUNDS else "max_rounds"
    if run.approved and (not recipe.all_rounds or last.number >= limits.ROUNDS_IN_ALL):
        return "approved"
    if last.critique_failure and not _has_complaints(last):
        return "error"
    if made >= recipe.rounds:
        return "max_rounds"
    if recipe.plateau and last.number - max(run.stretch, key=_merit).number >= recipe.plateau:
        return "plateau"
    return None if _way_on(run) else "no_change"


def _way_on(run: Run) -> Literal["edit", "draft"] | None:
    """Edit in place where that can work, else write a whole text. None if the rest is up to a person."""
    base = base_round(run)
    if run.is_instructed or base.sent_back or base.flaw:
        return "edit" if faults.can_edit(run, base) else "draft"
    if not faults.can_edit(run, base):
        failed = [result for result in base.checks if not result.passed]
        left_to_user = failed and not base.issues and all(faults.only_flagged(run, base, r) for r in failed)
        return None if left_to_user else "draft"
    fruitless = sum(1 for _ in takewhile(_is_fruitless, reversed(run.stretch)))
    if fruitless and faults.needs_revising(run, base):
        return "draft"
    return "edit" if fruitless * run.setup.recipe.writer.edit_tries < _TRIES_AT_A_PASSAGE else None


def _is_fruitless(round_: Round) -> bool:
    return round_.mode == "edit" and not any(edit.kept for edit in round_.edits)


def require_budget(run: Run) -> None:
    """A round that the budget cannot finish would leave a draft that nobody reviewed."""
    setup, cost = run.setup, next((r.usage for r in reversed(run.rounds) if r.usage.tokens), None)
    if cost and cost.cost_usd is None:
        tokens = setup.token_budget - sum(usage.tokens for usage in run.spending if usage.cost_usd is None)
        if tokens < cost.tokens:
            raise BudgetError("run.round_too_long", cost=cost.tokens, left=max(tokens, 0))
    elif cost and cost.cost_usd and setup.budget is not None:
        usd = round(setup.budget - sum(usage.cost_usd or 0 for usage in run.spending), 10)
        if usd < cost.cost_usd:
            raise BudgetError("run.round_too_dear", cost=f"${cost.cost_usd:.4f}", left=f"${max(usd, 0):.4f}")


def _has_complaints(round_: Round) -> bool:
    failed_checks = round_.checks_passed < len(round_.checks)
    unconvinced = round_.critique is not None and not round_.approved
    return not round_.accepted and bool(failed_checks or unconvinced or round_.flaw or round_.sent_back)


def is_approved(round_: Round, setup: Setup) -> bool:
    if round_.flaw or not round_.checked or round_.checks_passed < len(round_.checks):
        return False
    if round_.accepted or round_.sent_back:
        return round_.accepted
    critique = round_.critique
    if critique is None:
        return setup.recipe.critic is None and setup.pause != "critic"
    if critique.issues and not round_.issues:
        return True  # A person struck every issue, which overrules the critic.
    high_enough = critique.score is None or critique.score >= setup.recipe.threshold
    return critique.approved and high_enough and not _critical(round_)


def _critical(round_: Round) -> int:
    return sum(issue.severity == "critical" for issue in round_.issues)


def _merit(round_: Round) -> tuple[int, ...]:
    """Compared left to right; `_REASONS` names each place."""
    critique = round_.critique
    unscored = critique is not None and critique.score is None
    return (
        round_.accepted,
        round_.flaw is None,
        round_.approved,
        round_.checks_passed,
        -1 if round_.score is None else round_.score,
        critique is not None,
        unscored and critique is not None and critique.approved,
        sum(mark.met for mark in critique.marks) if critique else 0,
    )


_REASONS = ("accepted", "whole", "approved", "checks", "score", "reviewed", "verdict", "marks")


def best(rounds: Sequence[Round]) -> Round | None:
    return max(reversed(rounds), key=_merit, default=None)


def why_best(run: Run) -> Message | None:
    """What sets the best round above the runner-up."""
    chosen = run.best
    if chosen is None:
        return None
    rival = best([round_ for round_ in run.stretch if round_.number != chosen.number])
    if rival is None:
        return Message.of("run.best_only" if len(run.rounds) == 1 else "run.best_only_since")
    merits = zip(_REASONS, _merit(chosen), _merit(rival), strict=True)
    reason = next((name for name, ours, theirs in merits if ours > theirs), "latest")
    reason = "reviewed" if reason == "score" and rival.critique is None else reason
    return Message.of(f"run.best_{reason}", round=chosen.number, rival=rival.number)


def why_stopped(run: Run) -> Message | None:
    if run.stop_reason is None:
        return Message.of("run.interrupted") if run.status == "interrupted" else None
    if run.ending:
        return run.ending
    if run.status == "done" and run.stop_reason == "stopped":
        return Message.of("run.stop_by_hand" if run.rounds[-1].by_hand else "run.stop_accepted")
    if run.stop_reason == "no_change" and not run.repeated:
        return Message.of("run.stop_left_to_you")
    return Message.of(f"run.stop_{run.stop_reason}", n=len(run.stretch), round=run.repeated or 0)


def base_round(run: Run) -> Round:
    """The round that the next draft revises."""
    last = run.rounds[-1]
    from_best = run.setup.recipe.writer.revise_from == "best" and not last.sent_back
    return (run.best or last) if from_best or run.is_instructed else last


def should_restart(run: Run) -> bool:
    """Shown a draft that is cut off, or one that it has just failed to mend, a model mostly copies it."""
    if run.setup.recipe.writer.restart is None or run.is_users_text:
        return False
    last = run.rounds[-1]
    before, after = _failures(run.rounds[last.based_on - 1]) if last.based_on else {}, _failures(last)
    # A recipe that edits comes here only with a fault beyond edits' reach, so getting nearer is not enough.
    is_same = before.keys() == after.keys() if run.setup.recipe.writer.edit else before == after
    base = base_round(run)
    return base.flaw is not None or _misses_the_task(base, run.setup) or (bool(before) and is_same)


def _misses_the_task(round_: Round, setup: Setup) -> bool:
    """A bare no to the recipe's standing question. Told no more, a small writer only lops the draft."""
    standing, marks = setup.standing_criteria, round_.critique.marks if round_.critique else []
    return any(mark.criterion in standing and not (mark.met or mark.reason or mark.quote) for mark in marks)


def _failures(round_: Round) -> dict[str, str]:
    unmet = {mark.criterion: "" for mark in round_.critique.marks if not mark.met} if round_.critique else {}
    return {result.check: result.detail for result in round_.checks if result.failed} or unmet


def revision_mode(round_: Round, setup: Setup) -> Mode:
    writer = setup.recipe.writer
    if writer.rewrite and _critical(round_) > writer.rewrite_above and round_.number <= writer.rewrite_until:
        return "rewrite"
    if writer.polish and round_.score is not None and round_.score > writer.polish_above:
        return "polish"
    return "revise"
