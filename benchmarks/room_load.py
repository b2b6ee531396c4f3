"""A room in which everybody presses Run at once, wave after wave, on one process.

    python -m benchmarks.room_load [--people 60] [--tokens-per-second 50] [--waves 10]

The exit status is 1 if a target is missed. The endpoint, the app and the people all share this machine.
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Coroutine, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

import numpy
import psutil
from playwright.sync_api import Page, expect

from benchmarks.participant import ENDED, Participant, Watched
from benchmarks.scripted_run import ROUNDS, WORDS, reply_to
from reflection.room.rooms import Rooms
from reflection.room.rules import Amount
from reflection.room.sharing import AT_ONCE
from reflection.runtime.background import Background
from reflection.schema.model import Price
from reflection.store import Store
from tests.support import browser, room, studio
from tests.support.app import KEY, serve, variables
from tests.support.endpoint import Endpoint, Reply, Request

_Result = TypeVar("_Result")

_NAME = re.compile(r"Write advert (\S+)")
_PLENTY = Amount(usd=1000)
_MOST_SLOWDOWN = 1.25
_MOST_MEGABYTES = 1000
_MOST_GROWTH = 1.05
"""Of memory, over the second half of the waves."""


@dataclass(frozen=True)
class Crowd:
    loop: Background
    people: list[Participant]
    page: Page | None
    patience: float

    def all(self, work: Iterable[Coroutine[Any, Any, _Result]]) -> list[_Result]:
        return [each.result(self.patience) for each in [self.loop.submit(one) for one in work]]

    def wave(self, name: str) -> list[Watched]:
        """The browser's, if there is one, comes last."""
        self.all(
            person.type(f"Write advert {name}-{n} for a bakery.") for n, person in enumerate(self.people)
        )
        if self.page:
            studio.new_task(self.page)
            studio.task_box(self.page).fill(f"Write advert {name} for a bakery.")
            studio.task_box(self.page).blur()
            browser.settle(self.page)
        runs = [self.loop.submit(person.run()) for person in self.people]
        seen = [self._watch(self.page)] if self.page else []
        return [run.result(self.patience) for run in runs] + seen

    def _watch(self, page: Page) -> Watched:
        started = time.monotonic()
        studio.press_run(page)
        page.wait_for_selector(".rd-live-draft .rd-tail")
        page.wait_for_selector(".rd-so-far summary:has-text('Round 2')")
        ended = ", ".join(f".st-key-{key}" for key in ENDED)
        page.wait_for_selector(f".stApp:not(:has(.rd-live)) :is({ended})", timeout=self.patience * 1000)
        seconds = time.monotonic() - started
        expect(studio.output(page)).to_contain_text(f"Draft {ROUNDS}.")
        return Watched(seconds, live_updates=1)


def reply(request: Request, *, words: int, speed: float) -> Reply:
    text = reply_to(request, words)
    if request.model == "writer":
        # No two people get one draft, or the app's caches would do sixty people's work once.
        text += f" {_NAME.findall(request.prompt)[0]}"
    return Reply(text, tokens_per_second=speed)


def measure(flags: argparse.Namespace, stack: ExitStack) -> dict[str, bool]:
    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    script = partial(reply, words=flags.words, speed=flags.tokens_per_second)
    endpoint = stack.enter_context(Endpoint(script, key=KEY))
    store = stack.enter_context(closing(Store(f"sqlite:///{home / 'redraft.db'}")))
    rooms, at_once = Rooms(store.engine), flags.at_once or flags.people
    store.documents.put(*AT_ONCE, str(at_once))
    limits = {"each": _PLENTY, "together": _PLENTY, "seats": flags.people}
    rules = room.rules_for(endpoint, Price(input=1, output=4), **limits)
    code = rooms.open(rules).code
    app = stack.enter_context(
        serve(home, endpoint, variables(endpoint) | {"REDRAFT_HOST_PASSWORD": room.PASSWORD})
    )
    server = psutil.Process(app.process.pid)
    page = None if flags.no_browser else browser.visit(stack.enter_context(browser.launch()))
    people = [Participant(app.url, code) for _ in range(flags.people - bool(page))]
    crowd = Crowd(stack.enter_context(closing(Background())), people, page, flags.patience)
    crowd.all(person.join(f"Person {n}") for n, person in enumerate(people))
    stack.callback(lambda: crowd.all(person.leave() for person in people))
    if page:
        room.join(page, f"{app.url}/?room={code}", "Browser")

    alone = Crowd(crowd.loop, people[:1], None, flags.patience)
    alone.wave("warm-up")
    lone = alone.wave("alone")[0].seconds
    print(
        f"{flags.people} people, {at_once} calls at once, process {server.pid}; a lone run takes {lone:.1f} s"
    )
    print("wave  median    p95  p95/lone  browser  CPU s/run  updates  memory MB")
    watched, memory = [], []
    for number in range(1, flags.waves + 1):
        cpu = sum(server.cpu_times()[:2])
        wave = crowd.wave(str(number))
        cpu = (sum(server.cpu_times()[:2]) - cpu) / len(wave)
        watched += wave
        memory.append(server.memory_info().rss / 1e6)
        print(
            f"{number:4} {median(each.seconds for each in wave):7.1f}",
            f"{_p95(wave):6.1f} {_p95(wave) / lone:9.2f}",
            f"{wave[-1].seconds:8.1f}" if page else " " * 8,
            f"{cpu:10.2f} {median(each.live_updates for each in wave):8.0f} {memory[-1]:10.0f}",
            flush=True,
        )
    runs = [run for seat in rooms.seats(code) for run in store.runs.find(owner=seat.owner)]
    whole = sum(run.approved and run.rounds == ROUNDS for run in runs)
    calls = len(endpoint.requests)

    # One more wave, with money for only half of it. Faster, since calls then wait for each other's money.
    endpoint.script = partial(script, speed=20 * flags.tokens_per_second)
    spent = rooms.get(code).spent.usd
    limit = spent * (1 + flags.people / len(runs) / 2)
    rooms.amend(code, rules.model_copy(update={"together": Amount(usd=limit)}))
    Crowd(crowd.loop, people, None, flags.patience).wave("short")
    runs_now = [run for seat in rooms.seats(code) for run in store.runs.find(owner=seat.owner)]
    cut, paid = (
        sum(run.stop_reason == "budget" for run in runs_now),
        sum(run.cost_usd or 0 for run in runs_now),
    )

    wanted, growth = flags.people * flags.waves + 2, memory[-1] / memory[(len(memory) - 1) // 2]
    unseen = sum(not each.live_updates for each in watched)
    return {
        f"{whole} of {wanted} runs finished, in {calls} calls": whole == wanted == calls / (2 * ROUNDS),
        f"{unseen} runs were not seen streaming": not unseen,
        f"${paid:.4f} spent of ${limit:.4f}, which stopped {cut} runs": paid <= limit + 1e-9 and cut > 0,
        f"p95 is {_p95(watched) / lone:.2f} times a lone run": _p95(watched) <= _MOST_SLOWDOWN * lone,
        f"memory reached {max(memory):.0f} MB": max(memory) < _MOST_MEGABYTES,
        f"memory changed by {growth - 1:+.1%} over the second half": growth <= _MOST_GROWTH,
        "the app logged no traceback": "Traceback" not in app.log,
    }


def _p95(watched: list[Watched]) -> float:
    return float(numpy.percentile([each.seconds for each in watched], 95))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--people", type=int, default=60, choices=range(2, 501), metavar="2-500")
    parser.add_argument("--tokens-per-second", type=float, default=50)
    parser.add_argument("--waves", type=int, default=10, choices=range(1, 101), metavar="1-100")
    parser.add_argument("--words", type=int, default=WORDS, help="in each draft")
    parser.add_argument("--at-once", type=int, help="calls; by default as many as people")
    parser.add_argument("--patience", type=float, default=300, help="seconds for a run, before giving up")
    parser.add_argument("--no-browser", action="store_true")
    with ExitStack() as stack:
        findings = measure(parser.parse_args(), stack)
    for finding, met in findings.items():
        print("met   " if met else "MISSED", finding)
    sys.exit(not all(findings.values()))


if __name__ == "__main__":
    main()
