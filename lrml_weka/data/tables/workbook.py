"""A sheet of an `.xlsx` workbook, read through openpyxl. A table's lines are the sheet's rows."""

import io
import itertools
import warnings
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any

from lrml_weka.data import limits
from lrml_weka.data.notes import warn
from lrml_weka.data.tables import header as headers
from lrml_weka.data.tables.grid import grid_table
from lrml_weka.data.tables.table import Record, Table, folded, listed, shown
from lrml_weka.data.tables.text import located
from lrml_weka.errors import InputError

#: Joins a row's cells, which takes far less memory than a list. XML cannot hold it.
_JOINT = "\0"
_LAST_ROW = 2**20


def is_workbook(raw: bytes) -> bool:
    return raw.startswith(b"PK\x03\x04")


def parse_workbook(
    path: Path, raw: bytes, expected: Collection[str], no_header: bool, sheet: str | None, usual_sheet: str
) -> Table:
    with located(path):
        name, others, rows = _read(raw, sheet, usual_sheet)
    if others:
        warn(f"{path}: read the sheet {shown(name)}; --sheet chooses another of {listed(others)}")
    width = max(text.count(_JOINT) for _, text in rows) + 1

    def records() -> Iterator[Record]:
        for line, text in rows:
            cells = text.split(_JOINT)
            yield line, cells + [""] * (width - len(cells))

    with located(path):
        limits.check_table_size(len(rows), width)
    sample = list(itertools.islice(records(), headers.SAMPLE_ROWS))
    header = headers.no_header(sample) if no_header else headers.find_header(sample, expected, len(rows))
    if headers.has_row_names(header, is_certain=False):
        header = headers.with_row_names(header)
    table = grid_table(path, header, records(), len(rows))
    table.notes = {"sheet": name, **table.notes}
    if any("," in text for _, text in rows):  # Numbers that were typed in as text can have decimal commas.
        table.separator = ","
    return table


def _read(raw: bytes, wanted: str | None, usual: str) -> tuple[str, list[str], list[tuple[int, str]]]:
    """The sheet's name, those that the user may have meant instead, and its rows that are not blank."""
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            # zipfile gives no more of a member than the size that it declares.
            limits.check_file_size(sum(member.file_size for member in archive.infolist()), unpacked=True)
            if not any(name.startswith("xl/") and name.endswith(".xml") for name in archive.namelist()):
                raise InputError(
                    "the file is a zip archive, but no .xlsx workbook; unpack it, or save the sheet as CSV"
                )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
            sheets = _sheets(raw, data_only=False)
            visible = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
            is_chosen = wanted is not None or usual in sheets
            names = [_named(list(sheets), usual if wanted is None else wanted)] if is_chosen else visible
            # An empty sheet, or one column of notes, often stands before the data.
            widths = {name: _width_at_top(sheets[name]) for name in names}
            tables = [name for name in names if widths[name] > 1] or [name for name in names if widths[name]] or names
            if tables and (rows := _rows(sheets[tables[0]], raw)):
                return tables[0], tables[1:], rows
    except InputError:
        raise
    except Exception as error:  # What openpyxl raises on a damaged file is not listed anywhere.
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        raise InputError(f"the workbook is damaged ({shown(cause)}); save the sheet as CSV") from error
    raise InputError("the sheet is empty" if is_chosen else "the workbook is empty")


def _sheets(raw: bytes, data_only: bool) -> dict[str, Any]:
    import openpyxl  # Slow to import, and most files are text.

    book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=data_only, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some tools declare a wrong size, which would cut rows off.
    return {sheet.title: sheet for sheet in book.worksheets}


def _width_at_top(sheet: Any) -> int:
    rows = itertools.islice(sheet.values, headers.SAMPLE_ROWS)
    return max((sum(value is not None for value in row) for row in rows), default=0)


def _named(names: list[str], wanted: str) -> str:
    numbers = {str(at + 1): name for at, name in enumerate(names)}
    if found := (numbers | {folded(name): name for name in names}).get(folded(wanted)):
        return found
    raise InputError(f"there is no sheet {shown(wanted)}; --sheet takes a number, or one of {listed(names)}")


def _rows(sheet: Any, raw: bytes) -> list[tuple[int, str]]:
    rows, cells, size = [], 0, 0
    for line, row in _computed_rows(sheet, raw):
        texts = []
        for cell in row:
            texts.append(_text(cell.value))
            size += len(texts[-1])  # Many cells can share one long text.
            limits.check_file_size(size, unpacked=True)
        cells += len(row)
        if cells > limits.MAX_TABLE_CELLS or line > _LAST_ROW:
            raise InputError(f"the sheet passes the limit of {limits.MAX_TABLE_CELLS:,} cells or {_LAST_ROW:,} rows")
        if (text := _JOINT.join(texts).rstrip(_JOINT)).replace(_JOINT, "").strip():
            rows.append((line, text))
    return rows


def _computed_rows(sheet: Any, raw: bytes) -> Iterator[tuple[int, Any]]:
    """A formula gives its stored result. One without a result must not pass for an empty cell."""
    results: Iterator[tuple[int, Any]] | None = None
    for line, row in enumerate(sheet.iter_rows(), start=1):
        if formulas := [at for at, cell in enumerate(row) if cell.data_type == "f"]:
            results = results or enumerate(_sheets(raw, data_only=True)[sheet.title].iter_rows(), start=1)
            row = next(computed for number, computed in results if number == line)
            if empty := [row[at] for at in formulas if row[at].value is None and row[at].data_type == "n"]:
                cause = f"the formula in cell {empty[0].coordinate} has no stored result"
                raise InputError(f"{cause}; open the workbook in a spreadsheet program, and save it")
        yield line, row


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(value)
