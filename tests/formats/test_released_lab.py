"""The Lab's projects and findings as each version stored them. Never edit or remake the samples."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from reflection.lab.audit import Audit
from reflection.lab.grid import Grid
from reflection.lab.improve.earlier import Trial
from reflection.lab.improve.record import Improvement
from reflection.lab.projects import Projects
from reflection.runtime.workbench import Workbench
from reflection.settings import Settings
from reflection.store import OWNER

BETTER = "Answer ticket #{{n}}. Be generous."


@contextmanager
def projects_in(sample):
    with closing(sqlite3.connect(Settings.load().home / "redraft.db")) as database:
        database.executescript((Path(__file__).parent / sample).read_text(encoding="utf-8"))
    with closing(Workbench()) as bench:
        yield Projects(bench, OWNER)


def test_the_first_releases_proposal_opens():
    with projects_in("1/lab-with-proposal.sql") as projects:
        (batch,) = projects.storage.batches()
        trial = projects.storage.finding(Trial, "trial", batch.id)
    assert (trial.proposal, trial.recommended, trial.result.fixed) == (BETTER, True, 6)


def test_a_project_opens_with_its_file_notes_wanted_answers_grid_and_audit():
    with projects_in("2/lab-with-projects.sql") as projects:
        _, project = projects.all()
        storage, (as_is, looped) = projects.storage, projects.versions(project)
        file = projects.file(project, projects.rows(project))
        assert (project.name, file.decode()) == ("工单", "n,wanted\n1,We will refund you.\n2,会退款。")
        assert (as_is.system, as_is.as_is, as_is.reference) == ("Be brief.", True, "wanted")
        assert storage.opinions(as_is.id)[1].note == "太生硬"
        assert storage.outcomes(as_is.id)[0].reflection.match.reason == "No refund."
        assert [call.step for call in storage.calls(as_is.id, 0)] == ["judge"]
        cells = storage.finding(Grid, "grid", as_is.id).cells
        assert [(cell.model, cell.passed) for cell in cells] == [("small", 0), ("large", 1)]
        assert [one.scores for one in storage.finding(Audit, "audit", looped.id).noise] == [[95] * 4] * 2


def test_a_search_for_a_better_prompt_opens():
    with projects_in("2/lab-with-projects.sql") as projects:
        (batch,) = projects.versions(projects.all()[0])
        found = projects.storage.finding(Improvement, "improvement", batch.id)
    assert (found.best.template, found.before.passed, found.after.passed) == (BETTER, 0, 6)
