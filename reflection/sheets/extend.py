"""The user's own workbook with columns added beside their rows. Nothing that was in it changes.

Rows that were added in the Lab follow the last row. A row that was edited or removed there keeps its cells:
a column tells each edit, and a removed row has no result. A sheet that is no XLSX becomes a new workbook.
"""

import io
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from zipfile import BadZipFile, ZipFile

from reflection.errors import InputError
from reflection.i18n import Language, t
from reflection.sheets.header import unique
from reflection.sheets.read import read_sheet
from reflection.sheets.sheet import Reading, Sheet
from reflection.sheets.write import Value, write_sheet
from reflection.sheets.xlsx import workbook_part


def is_workbook(data: bytes) -> bool:
    try:
        return workbook_part(ZipFile(io.BytesIO(data))) is not None
    except BadZipFile:
        return False


def workbook_suffix(original: bytes) -> str:
    """Excel refuses a workbook with macros under the name of one without."""
    with suppress(BadZipFile, KeyError):
        if b"macroEnabled.main" in ZipFile(io.BytesIO(original)).read("[Content_Types].xml"):
            return ".xlsm"
    return ".xlsx"


def extend_workbook(
    original: bytes,
    sheet: Sheet,
    columns: Sequence[str],
    results: Sequence[Sequence[Value]],
    language: Language,
) -> bytes:
    """`results` has a value for each of `columns`, for each row of `sheet`.

    `sheet` was read from `original`, and may have gained, lost and changed rows since. New rows go at the
    end, and changed cells are told in a column of their own. A file that is no XLSX gets a new workbook.
    """
    from reflection.sheets.xlsx_edit import WorksheetEditor

    if not is_workbook(original):
        original = write_sheet(sheet, [], [[]] * len(sheet.rows), "xlsx", language)
        written = {"reading": Reading(header_row=1), "row_numbers": tuple(range(2, len(sheet.rows) + 2))}
        saved = sheet.model_copy(update=written)
        found: Sequence[int | None] = range(len(sheet.rows))
    else:
        saved = _as_saved(original, sheet)
        found = _find_rows(sheet, saved)
    editor = WorksheetEditor(original, saved, t("sheets.cut", language))
    records, before = list(sheet.records()), list(saved.records())
    numbers = []
    for record, wanted, index in zip(records, sheet.row_numbers, found, strict=True):
        numbers.append(editor.add_row(record, wanted) if index is None else saved.row_numbers[index])

    added: list[tuple[str, Sequence[Value]]] = [
        (name, [record[name] for record in records]) for name in sheet.columns if name not in saved.columns
    ]
    if tuple(numbers) != sheet.row_numbers:
        added.append((t("workbook.row", language), sheet.row_numbers))
    edits = [
        "" if at is None else _edits(before[at], now, language)
        for at, now in zip(found, records, strict=True)
    ]
    if any(edits):
        added.append((t("workbook.edited", language), edits))
    added += [(name, [row[at] for row in results]) for at, name in enumerate(columns)]
    headings = unique([*saved.columns, *(name for name, _ in added)])[len(saved.columns) :]
    editor.add_columns(
        headings, dict(zip(numbers, zip(*(values for _, values in added), strict=True), strict=True))
    )
    return editor.save()


def _as_saved(original: bytes, sheet: Sheet) -> Sheet:
    """The workbook's own rows. It may be a later copy, with a worksheet renamed or a title added."""
    worksheet = sheet.reading.worksheet
    for reading in (sheet.reading, Reading(worksheet=worksheet)):
        with suppress(InputError):
            saved = read_sheet(original, "", reading)
            if set(saved.columns) & set(sheet.columns):
                return saved
    return read_sheet(original, "")


def _find_rows(sheet: Sheet, saved: Sheet) -> list[int | None]:
    """Where in `saved` each row of `sheet` is: in its place, else moved, else edited in its place."""
    shared = [name for name in sheet.columns if name in saved.columns]
    ours, theirs = ([tuple(row[name] for name in shared) for row in s.records()] for s in (sheet, saved))
    at_number = {number: index for index, number in enumerate(saved.row_numbers)}
    found: list[int | None] = [None] * len(ours)
    free = set(range(len(theirs)) if shared else ())

    def take(row: int, index: int) -> None:
        found[row] = index
        free.remove(index)

    in_place = [(row, at_number[n]) for row, n in enumerate(sheet.row_numbers) if n in at_number]
    for row, index in in_place:
        if index in free and ours[row] == theirs[index]:
            take(row, index)
    moved = defaultdict(list)
    for index in sorted(free, reverse=True):
        moved[theirs[index]].append(index)
    for row, cells in enumerate(ours):
        if found[row] is None and moved[cells]:
            take(row, moved[cells].pop())
    for row, index in in_place:
        alike = len(shared) == 1 or any(a and a == b for a, b in zip(ours[row], theirs[index], strict=True))
        if found[row] is None and index in free and alike:
            take(row, index)
    return found


def _edits(before: dict[str, str], now: dict[str, str], language: Language) -> str:
    changed = (name for name in now if before.get(name, now[name]) != now[name])
    return "\n".join(t("workbook.edit", language, column=name, text=now[name]) for name in changed)
