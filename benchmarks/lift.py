"""Does `mend` beat drawing again? The held IFEval tasks, with one first draft for all four arms.

    python -m benchmarks.lift ifeval-tasks.jsonl

The first draft is written from the bare task. Then:
  best of 3    is told the checks, and draws up to two more drafts, stopping at the first that passes
  mend         is told the checks
  mend, bare   has only the task's text; the checks are hidden, and only score

Every text is in --keep. Read those that pass, and name the junk in --keep/junk.txt, one ARM/KEY a line.
"""

from collections.abc import Mapping, Sequence

from benchmarks import ifeval
from benchmarks.local_model import Row, measured, parser, work_in
from reflection import check
from reflection.lab.stats import compare, wilson
from reflection.recipes import built_in
from reflection.runtime.workbench import Workbench
from reflection.schema.options import Options
from reflection.schema.recipe import Words

DRAFT_TOKENS = 640


def outcome(run_id: str, task: ifeval.Task, *, after: int = 0) -> Row:
    run = Workbench.shared().wait(run_id)
    assert run.best is not None, run.error
    later = [call.usage for call in run.calls if call.round > after or call.step != "draft"]
    return {
        "run": run.id,
        "text": run.best.draft,
        "flaw": run.best.flaw,
        "passed": not run.best.flaw and all(check(run.best.draft, spec).passed for spec in task["checks"]),
        "read": sum(usage.input_tokens for usage in later),
        "written": sum(usage.output_tokens for usage in later),
    }


def drafted(task: ifeval.Task, model: str, sample: int) -> Row:
    """One draft, which checks alone review. Sample 0 is written from the bare task."""
    mend = built_in("mend")
    bare = mend.writer.model_copy(update={"draft": Words(en="{{task}}")})
    recipe = mend.model_copy(update={"critic": None, "writer": mend.writer if sample else bare})
    how = {"model": model, "read_task": False, "max_tokens": DRAFT_TOKENS, "sample": sample}
    options = Options.of(recipe=recipe, rounds=1, checks=task["checks"], **how)
    return outcome(Workbench.shared().start(task["task"], options), task)


def best_of_three(task: ifeval.Task, first: Row, model: str) -> Row:
    drafts = [first | {"read": 0, "written": 0}]
    while len(drafts) < 3 and not drafts[-1]["passed"]:
        drafts.append(drafted(task, model, len(drafts)))
    return drafts[-1] | {part: sum(draft[part] for draft in drafts) for part in ("read", "written")}


def mended(task: ifeval.Task, first: Row, *, told: bool) -> Row:
    how = {"recipe": built_in("mend"), "max_tokens": DRAFT_TOKENS, "read_task": not told, "cache": True}
    options = Options.of(checks=task["checks"] if told else [], **how)
    return outcome(Workbench.shared().fork(first["run"], 1, options), task, after=1)


def report(arms: Mapping[str, Mapping[str, Row]], junk: Sequence[str]) -> None:
    junk_texts = {arms[arm][key]["text"] for arm, key in (name.split("/") for name in junk)}
    passes = {
        arm: [row["passed"] and row["text"] not in junk_texts for row in rows.values()]
        for arm, rows in arms.items()
    }
    print(f"{sum(row['flaw'] == 'cut_off' for row in arms['first'].values())} first drafts were cut off")
    for arm, rows in arms.items():
        passed, read, written = (
            sum(passes[arm]),
            *(sum(row[part] for row in rows.values()) for part in ("read", "written")),
        )
        rate, junked = wilson(passed, len(rows)), sum(row["passed"] for row in rows.values()) - passed
        print(
            f"{arm}: {passed} of {len(rows)} ({rate.low:.0%} to {rate.high:.0%}), less {junked} junk;",
            end=" ",
        )
        print(f"{written:,} tokens written, {read:,} read")
    for arm, other in (("mend", "best_of_3"), ("mend", "first"), ("bare", "first")):
        found = compare(passes[other], passes[arm])
        print(
            f"{arm} against {other}: {100 * found.difference:+.1f} points",
            f"({100 * found.interval.low:.0f} to {100 * found.interval.high:.0f}),",
            f"{found.fixed} better and {found.broken} worse, p = {found.p:.4f}",
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--tasks", type=int, default=ifeval.HELD_OUT, help="how many")
    options.add_argument("--tuning", action="store_true", help="use the tuning tasks instead")
    flags = options.parse_args()
    work_in(keep := flags.keep)
    chosen = (ifeval.for_tuning if flags.tuning else ifeval.held_out)(flags.file)[: flags.tasks]
    tasks = {str(task["key"]): task for task in chosen}
    first = measured(keep / "first.jsonl", tasks, lambda task: drafted(task, flags.model, 0))
    begun = {key: (task, first[key]) for key, task in tasks.items()}
    arms = {
        "first": first,
        "best_of_3": measured(keep / "best_of_3.jsonl", begun, lambda one: best_of_three(*one, flags.model)),
        "mend": measured(keep / "mend.jsonl", begun, lambda one: mended(*one, told=True)),
        "bare": measured(keep / "bare.jsonl", begun, lambda one: mended(*one, told=False)),
    }
    report(arms, junk.read_text("utf-8").split() if (junk := keep / "junk.txt").exists() else [])


if __name__ == "__main__":
    main()
