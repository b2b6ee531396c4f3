"""Projects: a name, rows that may grow, and every version of a prompt that was run on them.

A batch never changes its sheet. When the rows change, each version is planned again on the new rows and
takes its results along (`project_carry.py`). Batches that were made outside any project appear as one
project for each sheet, which is stored only once it is changed.

The rows of a newer file replace the last file's, and are recognised by their cells in any order. What was
typed in the Lab stays, unless the file changed the same cell. A version that uses a column which is gone
keeps the rows that it had.
"""

import base64
import hashlib
import secrets
import time
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import Literal

from pydantic import Field

from reflection.errors import InputError, NotFoundError
from reflection.frozen import Frozen
from reflection.lab import project_rows
from reflection.lab.batch import Batch, sheet_id
from reflection.lab.project_carry import carry, replan
from reflection.lab.project_rows import Marks, Rows
from reflection.lab.storage import Storage, project_of
from reflection.runtime.workbench import Workbench
from reflection.sheets import Sheet

NAME_CHARS = 100
_REMEMBERED = 3
"""Earlier rows and results that a returning row is looked for in."""


class Project(Frozen):
    format: Literal[1] = 1
    id: str
    name: str
    """Empty for pasted rows that were run outside any project."""
    sheet: str
    """The `sheet_id` of its present rows."""
    total: int
    before: str | None = None
    """That of its rows before their last change."""
    earlier: dict[str, tuple[str, ...]] = {}
    """For a version, the batches that it was on earlier rows, the latest first."""
    changed_at: float = Field(default_factory=time.time)

    def tag(self, sheet: str) -> str | None:
        """The `project` to plan a batch with, so that a prompt which was run before names the same batch."""
        return None if sheet == self.id else self.id


class Projects:
    def __init__(self, bench: Workbench, owner: str) -> None:
        self.bench, self.storage = bench, Storage(bench.store, owner)
        self._records = self.storage.records

    def all(self) -> list[Project]:
        """The one that was last changed or run comes first."""
        batches = self.storage.batches()
        found = {batch.sheet: _implied(batch) for batch in batches if batch.project is None}
        found |= self._records.all(Project, "project")
        for batch in batches:
            if (project := found.get(project_of(batch))) and batch.created_at > project.changed_at:
                found[project.id] = project.model_copy(update={"changed_at": batch.created_at})
        return sorted(found.values(), key=lambda project: -project.changed_at)

    def get(self, project_id: str) -> Project:
        if project := self._records.get(Project, "project", project_id):
            return project
        for batch in reversed(self.storage.batches()):
            if batch.project is None and batch.sheet == project_id:
                return _implied(batch)
        raise NotFoundError("project.not_found")

    def create(self, name: str, sheet: Sheet, file: bytes = b"") -> Project:
        if not sheet.rows:
            raise InputError("sheets.empty")
        project_id = new_id()
        self.storage.keep_rows(project_id, project_rows.first_rows(sheet, self.keep_file(project_id, file)))
        name = self.free_name(name)
        return self.keep(Project(id=project_id, name=name, sheet=sheet_id(sheet), total=len(sheet.rows)))

    def keep(self, project: Project) -> Project:
        if project.sheet not in self.sheets(project):
            self.storage.keep_rows(project.id, self.rows(project))
        project = project.model_copy(update={"changed_at": time.time()})
        self._records.put("project", project.id, project)
        return project

    def rename(self, project: Project, name: str) -> Project:
        if not (name := _tidy(name)):
            raise InputError("project.no_name")
        if any(other.name == name and other.id != project.id for other in self.all()):
            raise InputError("project.name_taken", name=name)
        return self.keep(self.get(project.id).model_copy(update={"name": name}))

    def free_name(self, name: str) -> str:
        taken, name = {project.name for project in self.all()}, _tidy(name)
        numbered = (f"{name} ({number})" for number in range(2, len(taken) + 2))
        return next(one for one in (name, *numbered) if one not in taken)

    def delete(self, project: Project) -> None:
        batches = self._at_rest(self.batches(project))
        sheets = self.sheets(project)
        for batch in batches:
            self.storage.delete(batch)
        self._records.drop("project", project.id)
        for kind in ("rows", "file", "foreign"):
            self._records.drop(f"{kind}.{project.id}")
        for sheet in sheets:
            self.storage.drop_unused_sheet(sheet)

    def resembling(self, sheet: Sheet) -> Project | None:
        """The project that `sheet` seems to be a newer copy of: it holds more than half of its rows."""
        for project in self.all():
            if 2 * project_rows.rows_in_common(self.rows(project), sheet) > project.total:
                return project
        return None

    def rows(self, project: Project, sheet: str | None = None) -> Rows:
        return self.storage.rows(project.id, sheet or project.sheet)

    def sheets(self, project: Project) -> list[str]:
        """The `sheet_id` of each state of its rows that was stored, the latest first."""
        return self._records.names(f"rows.{project.id}")

    def file(self, project: Project, rows: Rows) -> bytes:
        """The file that the rows came from, byte for byte. Empty if there is none."""
        return base64.b64decode(self._records.body(f"file.{project.id}", rows.file or "") or "")

    def keep_file(self, project_id: str, file: bytes) -> str | None:
        if not file:
            return None
        name = hashlib.sha256(file).hexdigest()[:16]
        self._records.put_bodies(f"file.{project_id}", {name: base64.b64encode(file).decode()})
        return name

    def upload(self, project: Project, sheet: Sheet, file: bytes) -> Project:
        """Take a newer copy of the project's file, or the same file read another way."""
        if not sheet.rows:
            raise InputError("sheets.empty")
        project = self.get(project.id)
        others = (name for name in self.sheets(project) if name != project.sheet)
        earlier = (self.rows(project, name) for name in islice(others, _REMEMBERED))
        kept = self.keep_file(project.id, file) or ""
        return self.change_rows(project, project_rows.uploaded(self.rows(project), sheet, kept, earlier))

    def change_rows(self, project: Project, rows: Rows) -> Project:
        """Versions come along, but for those that use a column which is gone: they keep the rows they had."""
        project, name = self.keep(self.get(project.id)), sheet_id(rows.sheet)
        versions = self._at_rest(self.versions(project)) if name != project.sheet else []
        if known := self._records.get(Marks, f"rows.{project.id}", name):
            rows = rows.known_as(known.ids)  # Batches on these cells are tied to the ids that they had.
        self.storage.keep_rows(project.id, rows)
        if name != project.sheet:
            earlier = dict(project.earlier)
            for version in (version for version in versions if version.sheet != name):
                with suppress(InputError):
                    moved = replan(
                        self.bench, version, rows.sheet, project.tag(name), owner=self.storage.owner
                    )
                    line = [version.id, *earlier.pop(version.id, ()), *earlier.get(moved.id, ())]
                    earlier[moved.id] = tuple(dict.fromkeys(one for one in line if one != moved.id))
                    carry(self.storage, list(map(self.storage.batch, line[:_REMEMBERED])), moved)
            moved_on = {"sheet": name, "total": len(rows.ids), "before": project.sheet, "earlier": earlier}
            project = self.keep(project.model_copy(update=moved_on))
        self._drop_unused_files(project)
        return project

    def undo(self, project: Project) -> Project:
        """Go back to the rows as they were before their last change."""
        return self.change_rows(project, self.rows(project, project.before))

    def batches(self, project: Project) -> list[Batch]:
        """All that it holds, with the cells of grids and what its versions were on earlier rows."""
        return [batch for batch in self.storage.batches() if project_of(batch) == project.id]

    def versions(self, project: Project) -> list[Batch]:
        """Every prompt that was run and every test of reflection, oldest first."""
        outgrown = {batch for line in project.earlier.values() for batch in line}
        return [batch for batch in self.batches(project) if not batch.cell_of and batch.id not in outgrown]

    def version_of(self, project: Project, batch_id: str) -> Batch | None:
        """What has become of a batch, so that an old link still leads to it."""
        for version in self.versions(project):
            if batch_id in (version.id, *project.earlier.get(version.id, ())):
                return version
        return None

    def delete_version(self, project: Project, version: Batch) -> Project:
        project = self.get(project.id)
        line = {version.id, *project.earlier.get(version.id, ())}
        batches = self._at_rest([one for one in self.batches(project) if {one.id, one.cell_of} & line])
        earlier = {name: others for name, others in project.earlier.items() if name != version.id}
        self.keep(project)  # Or one that was only implied would go with its last version.
        for batch in batches:
            self.storage.delete(batch)
        return self.keep(project.model_copy(update={"earlier": earlier}))

    def last_run(self, project: Project) -> Batch | None:
        """The version last worked on. A test of reflection counts only if it is unfinished, or alone."""

        def rank(version: Batch) -> tuple[bool, float]:
            ended, when = self.storage.stamp(version.id)
            is_left = ended < version.total and version.id not in project.earlier
            return version.kind == "run" or is_left, max(when, version.created_at)

        return max(self.versions(project), key=rank, default=None)

    def _at_rest(self, batches: list[Batch]) -> list[Batch]:
        if any(self.storage.is_running(batch.id + job) for batch in batches for job in ("", "/grid")):
            raise InputError("project.busy")
        return batches

    def _drop_unused_files(self, project: Project) -> None:
        sheets = {
            project.sheet,
            project.before or project.sheet,
            *(one.sheet for one in self.versions(project)),
        }
        used = {marks.file for marks in self._records.some(Marks, f"rows.{project.id}", sheets).values()}
        for name in set(self._records.names(f"file.{project.id}")) - used:
            self._records.drop(f"file.{project.id}", name)


def new_id() -> str:
    return secrets.token_hex(8)


def _implied(batch: Batch) -> Project:
    name = _tidy(PurePath(batch.sheet_name).stem)
    return Project(
        id=batch.sheet, name=name, sheet=batch.sheet, total=batch.total, changed_at=batch.created_at
    )


def _tidy(name: str) -> str:
    return " ".join(name.split())[:NAME_CHARS]
