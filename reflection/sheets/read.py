"""Reads any sheet. Its kind is told from its content, since names often lie.

Blank rows and columns are dropped, and a formula gives its saved result. The encoding, the separator, the
worksheet and the header row are guessed unless they are given; with no header, columns are `A`, `B`, `C`.
Central European text (`cp1250`) is never guessed, and damaged UTF-8 may be taken for another encoding.
"""

import io
import re
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from reflection import limits
from reflection.errors import InputError, RedraftError, TooLargeError
from reflection.i18n import Language, Message
from reflection.sheets.delimited import guess_delimiter, read_delimited, split_sep_line
from reflection.sheets.grid import (
    CELLS,
    Grid,
    Row,
    Worksheet,
    column_letter,
    too_large_unpacked,
    too_many_rows,
)
from reflection.sheets.header import find_header, has_task, split_at_header, unique
from reflection.sheets.jsonl import read_jsonl
from reflection.sheets.ods import ods_worksheets
from reflection.sheets.sheet import JOINED_COLUMNS, Choice, Format, Reading, Sheet, column_key
from reflection.sheets.xlsx import Workbook, workbook_part
from reflection.text.files import ENCODINGS, decode

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_KINDS = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b", b"Rar!", b"{\\rtf", b"PAR1")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table|meta)\b", re.IGNORECASE)
_JSON = re.compile(r'(?:\s*//[^\n]*\n)*\s*(?:\[\s*)?\{\s*"')
_FENCE = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1e]")
_NO_CORRECTIONS = Reading()
_blank = partial(Sheet, columns=(), rows=(), row_numbers=())


def read_sheet(data: bytes, name: str, corrections: Reading = _NO_CORRECTIONS) -> Sheet:
    if len(data) > limits.UPLOAD_BYTES:
        raise TooLargeError("sheets.large_file", limit=limits.UPLOAD_BYTES // 1024**2)
    if data.startswith((_ZIP, _OLE)):
        return _read_workbook(data, name, corrections)
    if data.startswith(_OTHER_KINDS):
        raise InputError("sheets.not_a_sheet")
    return _read_text(data, name, corrections)


def read_file(path: Path, corrections: Reading = _NO_CORRECTIONS) -> Sheet:
    try:
        with path.open("rb") as file:
            data = file.read(limits.UPLOAD_BYTES + 1)
    except OSError:
        raise InputError("sheets.cannot_open", path=str(path)) from None
    return read_sheet(data, path.name, corrections)


def read_pasted(text: str, corrections: Reading = _NO_CORRECTIONS) -> Sheet:
    return read_sheet(text.encode(errors="replace"), "", corrections.model_copy(update={"encoding": "utf-8"}))


def read_sample(language: Language) -> Sheet:
    """Ten invented support tickets."""
    return read_file(Path(__file__).with_name("samples") / f"tickets-{language}.csv")


def _read_text(data: bytes, name: str, corrections: Reading) -> Sheet:
    try:
        text, encoding, encoding_guessed = decode(data, corrections.encoding)
    except LookupError:
        known = ", ".join(ENCODINGS)
        raise InputError("sheets.unknown_encoding", encoding=str(corrections.encoding), known=known) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        tried = corrections.encoding or getattr(error, "encoding", "")
        if tried == "utf-8" and b"\0" in data and not corrections.encoding:
            raise InputError("sheets.not_a_sheet") from None
        raise InputError("sheets.wrong_encoding", encoding=tried, line=line) from None
    if len(_CONTROL.findall(start := text[:20_000])) > max(2, len(start) * 0.05):
        raise InputError("sheets.not_a_sheet")
    text = text.removesuffix("\x1a")
    if fenced := _FENCE.fullmatch(text):
        text = fenced[1]
    if _MARKUP.match(text):
        raise InputError("sheets.markup")
    guessed: tuple[Choice, ...] = ("encoding",) if encoding_guessed else ()
    notes: tuple[Message, ...] = (
        (Message.of("sheets.note_encoding", encoding=encoding),) if encoding_guessed else ()
    )
    suffix = Path(name).suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json") or _JSON.match(text):
        names, grid = read_jsonl(text)
        names = dict(enumerate(unique([label or column_letter(c) for c, label in names.items()])))
        notes += tuple(grid.notes)
        base = _blank(
            name=name, format="jsonl", reading=Reading(encoding=encoding), guessed=guessed, notes=notes
        )
        return _filled(base, names, grid.rows)
    declared, text = split_sep_line(text)
    delimiter = declared if corrections.delimiter is None else corrections.delimiter
    if delimiter is None and suffix == ".tsv" and "\t" in text:
        delimiter = "\t"
    if delimiter is None:
        delimiter = guess_delimiter(text)
        guessed += ("delimiter",)
    reading = Reading(encoding=encoding, delimiter=delimiter)
    base = _blank(name=name, reading=reading, guessed=guessed, notes=notes)
    return _with_header(base, read_delimited(text, delimiter), corrections.header_row)


def _read_workbook(data: bytes, name: str, corrections: Reading) -> Sheet:
    try:
        kind, worksheets = _open(data)
        chosen, grid = _choose(worksheets, corrections.worksheet)
    except RedraftError:
        raise
    except Exception as error:
        # A damaged file trips the zip, XML and BIFF readers in too many ways to list.
        raise InputError("sheets.damaged") from error
    names = tuple(worksheet.name for worksheet in worksheets)
    base = _blank(name=name, format=kind, reading=Reading(worksheet=chosen), worksheets=names)
    if len(names) > 1 and corrections.worksheet is None:
        note = Message.of("sheets.note_worksheet", name=chosen, known=", ".join(names))
        base = base.model_copy(update={"guessed": ("worksheet",), "notes": (note,)})
    return _with_header(base, grid, corrections.header_row)


def _open(data: bytes) -> tuple[Format, list[Worksheet]]:
    if data.startswith(_OLE):
        from reflection.sheets.xls import xls_worksheets

        return "xls", xls_worksheets(data)
    archive = ZipFile(io.BytesIO(data))
    # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
    if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
        raise too_large_unpacked()
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise InputError("sheets.encrypted")
    if part := workbook_part(archive):
        return "xlsx", Workbook(archive, part).worksheets()
    if "mimetype" in archive.namelist() and b"opendocument.spreadsheet" in archive.read("mimetype"):
        return "ods", ods_worksheets(archive)
    raise InputError("sheets.not_a_sheet")


def _choose(worksheets: list[Worksheet], wanted: str | None) -> tuple[str, Grid]:
    """The worksheet asked for; else the first with a table, passing over covers and notes."""
    if wanted is not None:
        for worksheet in worksheets:
            if worksheet.name == wanted:
                return wanted, worksheet.read()
        raise InputError("sheets.no_worksheet", name=wanted, known=", ".join(w.name for w in worksheets))
    longest = "", Grid()
    for worksheet in [w for w in worksheets if not w.hidden] or worksheets:
        grid = worksheet.read()
        if len(grid.rows) > 1 and (has_task(grid.rows[0]) or len(grid.columns) > 1):
            return worksheet.name, grid
        if len(grid.rows) > len(longest[1].rows):
            longest = worksheet.name, grid
    return longest


def _with_header(base: Sheet, grid: Grid, header_row: int | None) -> Sheet:
    if not grid.rows:
        raise InputError("sheets.empty")
    guessed = base.guessed
    if header_row is None:
        header_row, guessed = find_header(grid.rows), (*guessed, "header_row")
    names, body = split_at_header(grid, header_row)
    if not body:
        raise InputError("sheets.header_only", row=header_row)
    reading = base.reading.model_copy(update={"header_row": header_row})
    found = {"reading": reading, "guessed": guessed, "notes": (*base.notes, *grid.notes)}
    return _filled(base.model_copy(update=found), names, body)


def _filled(base: Sheet, names: dict[int, str], body: list[Row]) -> Sheet:
    if not body:
        raise InputError("sheets.empty")
    if len(body) > limits.SHEET_ROWS:
        raise too_many_rows()
    if len(body) * len(names) > CELLS:
        raise TooLargeError("sheets.many_cells", limit=CELLS)
    joined = [column for column, name in names.items() if column_key(name) in JOINED_COLUMNS]
    rows = (row.cells | {c: row.padded[c] for c in joined if c in row.padded} for row in body)
    return base.model_copy(
        update={
            "columns": tuple(names.values()),
            "rows": tuple(tuple(cells.get(column, "") for column in names) for cells in rows),
            "row_numbers": tuple(row.number for row in body),
        }
    )
