"""A three-round run against an endpoint that takes a second a call, over the endpoint's own time.

The clock runs from the start until the caller has the result, in a process that has made one run before.
The run with a document has a new one each time, already read, whose figures its drafts are checked against.
"""

import asyncio
import time
from collections.abc import Callable

from benchmarks import scripted_run
from benchmarks.figures import ratio, spread
from benchmarks.report import Summary
from benchmarks.stock_loop import StockLoop
from tests.support.endpoint import Endpoint, Reply, Request, tokens_of

REPEATS = 10
SECONDS_A_CALL = 1
SOURCE_WORDS = 5_000


def paced(text: str) -> Reply:
    # The finish reason, and the usage where it is asked for, are paced like tokens.
    chunks = len(tokens_of(text)) + 2
    return Reply(text, tokens_per_second=chunks / SECONDS_A_CALL)


def reply(request: Request) -> Reply:
    return paced(scripted_run.reply_to(request))


def measure(name: str, run: Callable[[str], object], endpoint: Endpoint) -> None:
    run("Warm up.")
    whole, own = [], []
    for n in range(REPEATS):
        endpoint.requests.clear()
        started = time.perf_counter()
        run(f"Write advert {n} for a bakery.")
        whole.append(time.perf_counter() - started)
        own.append(len(endpoint.requests) * SECONDS_A_CALL)
    print(f"{name}: {spread(whole, '.3f')} s for {own[0]} s of calls; ratio {ratio(whole, own)}", flush=True)


def main() -> None:
    with Endpoint(reply) as endpoint, scripted_run.empty_workbench() as bench, asyncio.Runner() as runner:
        options, stock = scripted_run.options_for(endpoint.url), StockLoop(endpoint.url)
        measure("Redraft", lambda task: bench.wait(bench.start(task, options)), endpoint)
        measure("stock loop", lambda task: runner.run(stock.run(task)), endpoint)
        summaries = [Summary(SOURCE_WORDS, seed) for seed in range(REPEATS + 1)]
        name = f"Redraft, with a document of {SOURCE_WORDS:,} words"
        measure(name, lambda _: summaries.pop().run(bench, endpoint, paced), endpoint)


if __name__ == "__main__":
    main()
