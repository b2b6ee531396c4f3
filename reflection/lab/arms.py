"""From a row's finished runs to its outcome.

With no checks, the judge compares the answers blind, in both orders. It is a tie unless both orders agree,
and an answer passes when neither of the others beats it. A row with an error in one arm is left out of all.
"""

from reflection.i18n import Message
from reflection.lab.batch import digest
from reflection.lab.outcome import AfterRounds, Entry, Outcome
from reflection.lab.scoring import Scorer
from reflection.loop import policy
from reflection.schema.call import Usage, total
from reflection.schema.recipe import Recipe
from reflection.schema.run import Round, Run, Setup

OPENING_CHARS = 160


def resampling(recipe: Recipe) -> Recipe:
    """The same recipe with nothing carried from one draft to the next: the best of N."""
    writer = recipe.writer.model_copy(update={"history": "none"})
    return recipe.model_copy(update={"writer": writer, "lesson": None})


def unmeasured(run: Run, why: Message | None = None) -> Entry:
    error = why or policy.why_stopped(run)
    return Entry(run=run.id, round=run.best_round, error=error, drafts=len(run.rounds), usage=run.usage)


async def of_one_run(index: int, run: Run, scorer: Scorer) -> Outcome:
    if run.status != "done" or run.best is None:
        return Outcome(index=index, reflection=unmeasured(run))
    entry = _entry(run, run.best)
    if scorer.has_checks or run.best.flaw:
        entry = await _checked(entry, run.best, scorer)
    return Outcome(index=index, reflection=entry)


async def of_three_arms(index: int, loop: Run, fresh: Run | None, scorer: Scorer) -> Outcome:
    """`fresh` is the best of N, forked from `loop` at its first draft."""
    if fresh is None or loop.status != "done" or fresh.status != "done":
        # Left out of every arm, so that all three rates are of the same rows.
        why = policy.why_stopped(fresh if fresh and loop.status == "done" else loop)
        return unmeasured_arms(index, loop, fresh, why)
    assert loop.best is not None
    assert fresh.best is not None
    first = loop.rounds[0]
    single = _entry(loop, first).model_copy(update={"usage": _until(loop, 1), "drafts": 1})
    lead = await scorer.lead(fresh.best, loop.best)
    entries = [single, _entry(fresh, fresh.best), _entry(loop, loop.best)]
    outputs = [first, fresh.best, loop.best]
    if scorer.has_checks:
        entries = [
            await _checked(entry, output, scorer) for entry, output in zip(entries, outputs, strict=True)
        ]
    else:
        levels = [await scorer.lead(first, output) for output in outputs]
        unbeaten = [max(levels) <= 0, min(levels[1], -lead) >= 0, min(levels[2], lead) >= 0]
        entries = [
            entry.model_copy(update={"level": level, "passed": stands and not output.flaw})
            for entry, output, level, stands in zip(entries, outputs, levels, unbeaten, strict=True)
        ]
    stages = [
        AfterRounds(
            level=await scorer.level(first, policy.best(loop.rounds[:n]) or first), usage=_until(loop, n)
        )
        for n in range(1, loop.setup.recipe.rounds + 1)
    ]
    return Outcome(
        index=index,
        single=entries[0],
        best_of_n=entries[1],
        reflection=entries[2],
        judged=not scorer.has_checks,
        lead=lead,
        stages=stages,
    )


def unmeasured_arms(index: int, loop: Run, fresh: Run | None, why: Message | None) -> Outcome:
    first = 1 if loop.rounds else None
    return Outcome(
        index=index,
        single=Entry(run=loop.id, round=first, error=why, drafts=first or 0, usage=_until(loop, 1)),
        best_of_n=unmeasured(fresh, why) if fresh else Entry(error=why),
        reflection=unmeasured(loop, why),
    )


def _entry(run: Run, output: Round) -> Entry:
    return Entry(
        run=run.id,
        round=output.number,
        approved=output.approved,
        critic_approves=_critic_approves(output, run.setup),
        drafts=len(run.rounds),
        opening=output.draft[:OPENING_CHARS],
        digest=digest(output.draft),
        # The judge's calls are the cost of testing a prompt, not of using it.
        usage=_until(run, 1) if run.setup.as_is else run.usage,
    )


def _critic_approves(output: Round, setup: Setup) -> bool | None:
    """Whether the critic approved, leaving the checks aside. None if it gave no verdict."""
    critic, critique = setup.recipe.critic, output.critique
    if critic is None or critique is None:
        return None
    if critic.reply in ("questions", "verdicts"):  # Its score counts the checks too.
        return all(mark.met for mark in critique.marks) if critique.marks else None
    return policy.is_approved(output.model_copy(update={"checks": []}), setup)


async def _checked(entry: Entry, output: Round, scorer: Scorer) -> Entry:
    passed = await scorer.passes(output)
    failed = 0 if output.flaw else sum(not result.passed for result in await scorer.results(output))
    found = {"passed": passed, "level": int(passed), "failed_checks": failed}
    return entry.model_copy(update={**found, "match": await scorer.match(output)})


def _until(run: Run, rounds: int) -> Usage:
    """What the first `rounds` rounds used. A single draft is counted without its review."""
    calls = (call for call in run.calls if call.round <= rounds)
    return total(call.usage for call in calls if rounds > 1 or call.step in ("read", "plan", "draft"))
