"""Redraft against the stock loop's three rounds on the default local model, from Run to the result.

    python -m benchmarks.local_speed mend              10 tasks of 100 to 200 words whose first draft fails
    python -m benchmarks.local_speed producer-critic   4 short tasks, for all three rounds

Both use one model file, one build of llama.cpp and the same threads; the stock loop's server has every
other setting at its default. They take each task in turn, with both models loaded.
"""

import argparse
import asyncio
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

import httpx2

from benchmarks.figures import ratio, spread
from benchmarks.local_model import Row, measured, work_in
from benchmarks.stock_loop import ROUNDS, StockLoop
from reflection import check
from reflection.llm.local.names import locate
from reflection.loop.prompts import for_fresh_draft
from reflection.runtime.workbench import Workbench
from reflection.schema.events import Critiqued
from reflection.schema.model import DEFAULT_LOCAL
from reflection.schema.options import Options

THREADS = 2

_RACES: dict[str, tuple[str, int, Row]] = {
    "mend": ("letter_tasks.jsonl", 10, {}),
    "producer-critic": ("short_tasks.jsonl", 4, {"rounds": ROUNDS, "all_rounds": True}),
}


def _serve(gguf: Path, parent: Connection) -> None:
    import xllamacpp

    parameters = xllamacpp.CommonParams()
    parameters.model.path, parameters.verbosity = str(gguf), 1
    parameters.hostnames, parameters.port = ["127.0.0.1"], 0
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = THREADS
    server = xllamacpp.Server(parameters)
    parent.send(server.listening_address)
    try:
        parent.recv()
    finally:
        os._exit(0)


@contextmanager
def default_server() -> Iterator[str]:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    context.Process(target=_serve, args=(locate(DEFAULT_LOCAL).gguf, theirs), daemon=True).start()
    theirs.close()
    with ours:
        address = ours.recv()
        while not httpx2.get(f"{address}/health", trust_env=False).is_success:
            time.sleep(0.2)
        yield f"{address}/v1"


def race(task: Row, options: Options, stock: StockLoop, loop: asyncio.AbstractEventLoop) -> Row:
    """Empty if `mend` finds nothing to mend in its first draft."""
    bench, started = Workbench.shared(), time.perf_counter()
    run = bench.wait(bench.start(task["task"], options.model_copy(update={"checks": task["checks"]})))
    halfway = time.perf_counter()
    if not options.all_rounds and all(result.passed for result in run.rounds[0].checks):
        return {}
    last = loop.run_until_complete(stock.run(for_fresh_draft(run)[-1].content))
    ended = time.perf_counter()
    log = bench.events(run.id)
    reviewed_at = {event.round: event.at for event in log if isinstance(event, Critiqued)}
    texts = {"ours": run.output or "", "stock": last}
    return {
        "seconds": {"ours": halfway - started, "stock": ended - halfway},
        "round_2": {
            "ours": reviewed_at.get(2, log[-1].at) - reviewed_at[1],
            "stock": stock.drafted_at[-2] - stock.drafted_at[-3],
        },
        "passed": {side: sum(check(text, s).passed for s in task["checks"]) for side, text in texts.items()},
        "checks": len(task["checks"]),
        "texts": texts,
    }


def report(rows: list[Row]) -> None:
    for figure in ("seconds", "round_2"):
        ours, stock = ([row[figure][side] for row in rows] for side in ("ours", "stock"))
        print(f"{figure}: ours {spread(ours, '.0f')}, stock {spread(stock, '.0f')}; {ratio(ours, stock)}")
    passed = [sum(row["passed"][side] for row in rows) for side in ("ours", "stock")]
    print(f"checks passed: {passed[0]} against {passed[1]}, of {sum(row['checks'] for row in rows)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipe", choices=_RACES)
    parser.add_argument("--keep", type=Path, default=Path(".benchmarks"), help="it goes on from here")
    flags = parser.parse_args()
    work_in(flags.keep)
    os.environ["REDRAFT_LOCAL_THREADS"] = str(THREADS)
    file, count, how = _RACES[flags.recipe]
    tasks = map(json.loads, Path(__file__).with_name(file).read_text("utf-8").splitlines())
    options = Options.of(model=DEFAULT_LOCAL, recipe=flags.recipe, cache=False, **how)
    bench, rows = Workbench.shared(), []
    bench.wait(bench.start("Say hello.", options.model_copy(update={"rounds": 1, "max_tokens": 1})))
    with asyncio.Runner() as runner, default_server() as url:
        both = partial(race, options=options, stock=StockLoop(url), loop=runner.get_loop())
        for task in tasks:
            kept = measured(flags.keep / f"{flags.recipe}-speed.jsonl", {task["task"]: task}, both)
            rows += filter(None, kept.values())
            if len(rows) == count:
                break
    report(rows)


if __name__ == "__main__":
    main()
