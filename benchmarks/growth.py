"""Time and memory of diffs, checks, the timeline, History, documents and projects, at ten times a usual size.

Memory is the peak of Python's allocations during the work; those of SQLite, RapidFuzz, PDFium and lxml are
not seen. With a word as its argument, only the cases whose names hold it are measured.
"""

import gc
import random
import sys
import textwrap
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import count
from statistics import median
from typing import TypeVar

from benchmarks import report
from benchmarks.figures import ratio
from benchmarks.report import Summary, source
from benchmarks.scripted_run import empty_workbench, options_for
from reflection import checks
from reflection.documents import excerpts, read_document
from reflection.export import archive
from reflection.export.page import page
from reflection.export.word import word
from reflection.lab.batch import plan_batch
from reflection.lab.evidence import weigh
from reflection.lab.project_file import export_project, import_project
from reflection.lab.projects import Project, Projects
from reflection.lab.runner import launch
from reflection.loop.fold import fold
from reflection.recipes import built_in
from reflection.schema import events as ev
from reflection.schema.findings import Critique, Issue
from reflection.schema.model import Model, Models
from reflection.schema.run import Setup
from reflection.sheets import read_sheet
from reflection.store import OWNER
from reflection.store.runs import Filter
from reflection.text.diff import diff
from reflection.ui.history.listing import PAGE_SIZE
from tests.support.documents import pdf_file, word_file
from tests.support.endpoint import Endpoint

REPEATS = 9
Work = Callable[[], object]

_Input = TypeVar("_Input")
_seeds = count(1)

_CHECKS = (
    *("words:<=50", "chars:<=50", "sentences:<5", "paragraphs:3", "lines:3", "bullets:3", "case:lower"),
    *("contains:refund", "icontains-all:tea,milk", "not-word:the", "count:a:<5", "starts-with:Dear"),
    *("ends-with:Thanks.", r"regex:\d{9}", "is-json", "language:en"),
)


def on_new_input(make: Callable[[int], _Input], work: Callable[[_Input], object]) -> Work:
    """Each time gets an input that was made beforehand from a seed of its own, so that no cache helps."""
    inputs = [make(next(_seeds)) for _ in range(REPEATS + 2)]
    return lambda: work(inputs.pop())


def prose(words: int, seed: int, *, chinese: bool = False) -> list[str]:
    """Words as unevenly frequent as a language's, in sentences and paragraphs."""
    chance = random.Random(0)
    letters = "etaoinshrdlucmfwyp"
    vocabulary = [
        chr(0x4E00 + n) if chinese else "".join(chance.choices(letters, k=chance.randint(2, 8))) + " "
        for n in range(3000)
    ]
    chance.seed(seed)
    text = chance.choices(vocabulary, [1 / rank for rank in range(1, 3001)], k=words)
    for end in range(14, words, 15):
        text[end] = text[end].strip() + ("。" if chinese else ". ") + "\n\n" * (end % 75 == 74)
    return text


def revised(text: list[str], seed: int) -> list[str]:
    """With one word in ten replaced."""
    chance = random.Random(seed)
    return [chance.choice(text) if chance.random() < 0.1 else word for word in text]


@contextmanager
def diffing(scale: int, *, chinese: bool = False, related: bool = True) -> Iterator[Work]:
    def texts(seed: int) -> tuple[str, str]:
        old = prose(500 * scale, seed, chinese=chinese)
        return "".join(old), "".join(revised(old, seed) if related else prose(len(old), next(_seeds)))

    yield on_new_input(texts, lambda pair: diff(*pair))


@contextmanager
def checking(scale: int) -> Iterator[Work]:
    text = "".join(prose(500 * scale, 1))
    yield lambda: [checks.evaluate(spec, text) for spec in _CHECKS]


def log_of(task: str, rounds: int, words: int, seed: int) -> list[ev.Event]:
    model = Model(name="model")
    models, text = Models(writer=model, critic=model, judge=model), prose(words, seed)
    setup = Setup(
        task=task, language="en", recipe=built_in("producer-critic"), models=models, checks=_CHECKS[:3]
    )
    log: list[ev.Event] = [ev.Started(setup=setup)]
    for number in range(1, rounds + 1):
        text = revised(text, number)
        draft = "".join(text)
        issues = [
            Issue(
                category="clarity",
                severity="major",
                description="".join(prose(12, 3 * number + n)),
                quote="".join(text[10 * n : 10 * n + 5]),
            )
            for n in range(3)
        ]
        revises = {"mode": "revise", "based_on": number - 1} if number > 1 else {}
        log += [
            ev.Drafted(round=number, text=draft, **revises),
            ev.Checked(round=number, results=[checks.evaluate(spec, draft) for spec in setup.checks]),
            ev.Critiqued(round=number, critique=Critique(score=40 + number, approved=False, issues=issues)),
        ]
    return [*log, ev.Ended(status="done", reason="max_rounds")]


@contextmanager
def timeline(rounds: int, words: int) -> Iterator[Work]:
    """From the log to the HTML of every round, open."""
    yield on_new_input(partial(log_of, "Write.", rounds, words), lambda log: page(fold("run", log), "en"))


@contextmanager
def history(scale: int) -> Iterator[Work]:
    """The first page, the last page and a search that finds nothing."""
    stored = 1000 * scale
    with empty_workbench() as bench:
        log = log_of("Reply to this ticket. " + "The customer's blender arrived broken. " * 10, 1, 40, 1)
        for _ in range(stored):
            bench.adopt(log)
        runs, pages = bench.store.runs, [("", 0), ("", stored - PAGE_SIZE), ("blender kettle", 0)]
        yield lambda: [
            (
                runs.count(Filter(text=text), owner=OWNER),
                runs.find(Filter(text=text), owner=OWNER, limit=PAGE_SIZE, offset=offset),
            )
            for text, offset in pages
        ]


@contextmanager
def reading_word(scale: int) -> Iterator[Work]:
    table = [["Plan", "Seats", "Price"], *([f"Plan {n}", str(n), f"${7 * n}"] for n in range(10 * scale))]
    paragraphs = report.written(report.sentences(3_000 * scale, 1)).replace("## ", "# ").split("\n\n")
    yield partial(read_document, word_file(*paragraphs, table), "report.docx")


@contextmanager
def reading_pdf(scale: int) -> Iterator[Work]:
    pages = (textwrap.fill(" ".join(report.sentences(500, seed)), 90) for seed in range(4 * scale))
    yield partial(read_document, pdf_file(*pages), "report.pdf")


@contextmanager
def choosing_passages(scale: int) -> Iterator[Work]:
    about = source(150, 0).text
    yield on_new_input(partial(source, 5_000 * scale), lambda one: excerpts([one], about, 6_000))


@contextmanager
def tracing_figures(scale: int) -> Iterator[Work]:
    """Half of the text's figures are in the source."""

    def texts(seed: int) -> tuple[str, list[str]]:
        text = source(200 * scale, seed).text + "\n\n" + source(200 * scale, next(_seeds)).text
        return text, [source(2_000 * scale, seed).text]

    yield on_new_input(texts, lambda pair: checks.evaluate("sourced", *pair))


@contextmanager
def exporting_word(scale: int) -> Iterator[Work]:
    yield on_new_input(
        lambda seed: fold("run", log_of("Write.", 3, 300 * scale, seed)),
        partial(word, language="en", changes=True),
    )


@contextmanager
def running_with_a_source(scale: int) -> Iterator[Work]:
    """Three rounds from an endpoint that answers at once. Its time and memory are counted too."""
    with empty_workbench() as bench, Endpoint() as endpoint:
        yield on_new_input(partial(Summary, 5_000 * scale), lambda summary: summary.run(bench, endpoint))


def tickets(rows: int, edition: int = 0) -> bytes:
    """A CSV file. A later edition has one row in twenty changed, and as many added at the top."""
    added = [f"B-{edition}-{n},Ann,The lid of jug {n} is cracked" for n in range(rows // 20) if edition]
    kept = [
        f"A-{n},Customer {n},Order {n} came {1 + edition * (n % 20 == 0)} days late and the box was wet"
        for n in range(rows)
    ]
    return "\n".join(["order,name,message", *added, *kept]).encode()


def new_project(projects: Projects, file: bytes) -> Project:
    return projects.create("Tickets", read_sheet(file, "tickets.csv"), file)


@contextmanager
def importing_rows(scale: int) -> Iterator[Work]:
    with empty_workbench() as bench:
        yield on_new_input(partial(tickets, 500 * scale), partial(new_project, Projects(bench, OWNER)))


@contextmanager
def tried_project(scale: int) -> Iterator[tuple[Projects, Project]]:
    """A project with one version, which has been run on one row in thirty."""
    with empty_workbench() as bench, Endpoint(lambda _: "We are sorry, and will send another.") as endpoint:
        projects = Projects(bench, OWNER)
        project = new_project(projects, tickets(300 * scale))
        sheet, options = projects.rows(project).sheet, options_for(endpoint.url)
        batch = plan_batch(
            bench, sheet, "Answer: {{message}}", options, owner=OWNER, as_is=True, project=project.id
        )
        batch = projects.storage.keep(batch, sheet)
        launch(bench, batch, owner=OWNER, only=range(10 * scale)).over.wait()
        yield projects, project


@contextmanager
def adding_a_newer_sheet(scale: int) -> Iterator[Work]:
    with tried_project(scale) as (projects, project):
        yield on_new_input(
            partial(tickets, 300 * scale),
            lambda file: projects.upload(project, read_sheet(file, "tickets.csv"), file),
        )


@contextmanager
def opening_a_project(scale: int) -> Iterator[Work]:
    """What its page reads: the rows, and the last version with its tasks and results."""
    with tried_project(scale) as (projects, project):

        def read() -> object:
            version = projects.last_run(projects.get(project.id))
            assert version
            cases = version.cases(projects.rows(project).sheet)
            return list(cases), weigh(projects.storage.outcomes(version.id).values())

        yield read


@contextmanager
def project_file(scale: int, *, reads: bool) -> Iterator[Work]:
    with tried_project(scale) as (projects, project):
        save = partial(export_project, projects, project, None, archive.dump)
        yield partial(import_project, projects, save(), archive.load) if reads else save


CASES: dict[str, Callable[[int], AbstractContextManager[Work]]] = {
    "diff, 500 words, a tenth changed": diffing,
    "diff, 500 Chinese characters": partial(diffing, chinese=True),
    "diff, 500 words, unrelated texts": partial(diffing, related=False),
    f"{len(_CHECKS)} checks, 500 words": checking,
    "timeline, 2 rounds of 300 words; more rounds": lambda scale: timeline(2 * scale, 300),
    "timeline, 3 rounds of 300 words; more words": lambda scale: timeline(3, 300 * scale),
    "History, 1,000 runs": history,
    "documents: reading Word, 3,000 words and a table": reading_word,
    "documents: reading a PDF, 4 pages": reading_pdf,
    "documents: choosing passages of 5,000 words": choosing_passages,
    "documents: sourced, 400 words against 2,000": tracing_figures,
    "documents: Word with tracked changes, 3 rounds of 300 words": exporting_word,
    "documents: a run with a source of 5,000 words": running_with_a_source,
    "project: importing 500 rows": importing_rows,
    "project: adding a newer sheet to one of 300 rows": adding_a_newer_sheet,
    "project: opening it": opening_a_project,
    "project: saving its file": partial(project_file, reads=False),
    "project: reading its file": partial(project_file, reads=True),
}


def milliseconds(work: Work) -> float:
    gc.collect()
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def kilobytes(work: Work) -> float:
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1000


def main(wanted: str = "") -> None:
    for name, case in CASES.items():
        if wanted not in name:
            continue
        with case(1) as usual, case(10) as large:
            usual(), large()
            gc.freeze()  # As the app does. Otherwise each collection here walks all that was imported.
            times = [(milliseconds(usual), milliseconds(large)) for _ in range(REPEATS)]
            small, big = kilobytes(usual), kilobytes(large)
        short, long = zip(*times, strict=True)
        print(name)
        print(f"  time: {median(short):.1f} to {median(long):.1f} ms; ratio {ratio(long, short)}")
        print(f"  memory: {small:,.0f} to {big:,.0f} kB; ratio {big / small:.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
