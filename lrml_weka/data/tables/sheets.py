"""The cells of one sheet of an `.xlsx` workbook, read through openpyxl.

python-calamine is faster, but gives a formula without a result, and a formula's error, as an empty cell.
"""

import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import time, timedelta
from typing import Any

from lrml_weka.data import limits
from lrml_weka.data.tables.header import SAMPLE_ROWS
from lrml_weka.data.tables.merged_cells import Span, spans_in
from lrml_weka.data.tables.table import folded, quoted, shown
from lrml_weka.data.tables.typed import text_of
from lrml_weka.errors import InputError

#: Joins a row's cells, which takes far less memory than a list. XML cannot hold it.
JOINT = "\0"
_LAST_ROW = 2**20
#: How a workbook writes a control character, and the underscore that would start one.
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
_AWAITS_RESULTS = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
#: Strict Open XML is the same format under other namespaces, which openpyxl does not know.
_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}


@dataclass
class Worksheet:
    name: str
    #: The sheets that the user may have meant instead.
    others: list[str]
    merged: list[Span]
    #: The number and the joined cells of each row that is not blank.
    rows: list[tuple[int, str]] = field(default_factory=list)
    duration_columns: set[int] = field(default_factory=set)


def read_sheet(raw: bytes, wanted: str | None, usual: str) -> Worksheet:
    try:
        raw, awaits_results = _package(raw)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
            sheets = _sheets(raw, data_only=False)
            visible = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
            is_chosen = wanted is not None or usual in sheets
            names = [_named(list(sheets), usual if wanted is None else wanted)] if is_chosen else visible
            # An empty sheet, or one column of notes, often stands before the data.
            widths = {name: _width_at_top(sheets[name]) for name in names}
            tables = [name for name in names if widths[name] > 1] or [name for name in names if widths[name]] or names
            if tables:
                # Read row by row, openpyxl does not tell the merged cells.
                with sheets[tables[0]]._get_source() as xml:
                    sheet = Worksheet(tables[0], tables[1:], spans_in(xml.read()))
                _add_rows(sheet, _computed_rows(sheets[sheet.name], raw, awaits_results))
                if sheet.rows:
                    return sheet
    except InputError:
        raise
    except Exception as error:  # What openpyxl raises on a damaged file is not listed anywhere.
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        raise InputError(f"the workbook is damaged ({shown(cause)}); save the sheet as CSV") from error
    raise InputError("the sheet is empty" if is_chosen else "the workbook is empty")


def _package(raw: bytes) -> tuple[bytes, bool]:
    """Return the workbook as openpyxl can read it, and whether it asks for its formulas to be computed."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        # zipfile gives no more of a member than the size that it declares.
        limits.check_file_size(sum(member.file_size for member in archive.infolist()), unpacked=True)
        names = archive.namelist()
        if not any(name.startswith("xl/") and name.endswith(".xml") for name in names):
            raise InputError("the file is a zip archive, but no .xlsx workbook; unpack it, or save the sheet as CSV")
        book = archive.read("xl/workbook.xml") if "xl/workbook.xml" in names else b""
        if any(strict in book for strict in _NAMESPACES):
            with zipfile.ZipFile(content := io.BytesIO(), "w") as usual:
                for name in dict.fromkeys(names):
                    part = archive.read(name)
                    for strict, known in _NAMESPACES.items():
                        part = part.replace(strict, known)
                    usual.writestr(name, part)
            raw = content.getvalue()
    return raw, _AWAITS_RESULTS.search(book) is not None


def _sheets(raw: bytes, data_only: bool) -> dict[str, Any]:
    import openpyxl  # Slow to import, and most files are text.

    book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=data_only, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some tools declare a wrong size, which would cut rows off.
    return {sheet.title: sheet for sheet in book.worksheets}


def _width_at_top(sheet: Any) -> int:
    rows = itertools.islice(sheet.values, SAMPLE_ROWS)
    return max((sum(value is not None for value in row) for row in rows), default=0)


def _named(names: list[str], wanted: str) -> str:
    numbers = {str(at + 1): name for at, name in enumerate(names)}
    if found := (numbers | {folded(name): name for name in names}).get(folded(wanted)):
        return found
    raise InputError(f"there is no sheet {shown(wanted)}; --sheet takes a number, or one of {quoted(names)}")


def _add_rows(sheet: Worksheet, rows: Iterator[tuple[int, Any]]) -> None:
    cells = size = 0
    for line, row in rows:
        texts = []
        for at, cell in enumerate(row):
            value = cell.value
            texts.append(_unescaped(value) if isinstance(value, str) else text_of(value))
            # A short duration is stored as a time of day. Whole minutes may well be one, such as a slot.
            if isinstance(value, timedelta) or (isinstance(value, time) and (value.second or value.microsecond)):
                sheet.duration_columns.add(at)
            size += len(texts[-1])  # Many cells can share one long text.
            limits.check_file_size(size, unpacked=True)
        cells += len(row)
        if cells > limits.MAX_TABLE_CELLS or line > _LAST_ROW:
            raise InputError(f"the sheet passes the limit of {limits.MAX_TABLE_CELLS:,} cells or {_LAST_ROW:,} rows")
        if (text := JOINT.join(texts).rstrip(JOINT)).replace(JOINT, "").strip():
            sheet.rows.append((line, text))


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    text = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text)
    return text.replace(JOINT, "").replace("\r\n", "\n").replace("\r", "\n")


def _computed_rows(sheet: Any, raw: bytes, awaits_results: bool) -> Iterator[tuple[int, Any]]:
    """Yield the rows with each formula's stored result. A formula without one must not pass for a gap, or for 0."""
    results: Iterator[tuple[int, Any]] | None = None
    first, all_are_zero = None, True
    for line, row in enumerate(sheet.iter_rows(), start=1):
        if places := [at for at, cell in enumerate(row) if cell.data_type == "f"]:
            results = results or enumerate(_sheets(raw, data_only=True)[sheet.title].iter_rows(), start=1)
            row = next(computed for number, computed in results if number == line)
            formulas = [row[at] for at in places]
            if empty := [cell for cell in formulas if cell.value is None and cell.data_type == "n"]:
                raise _no_result(empty[0], "")
            first = first or formulas[0]
            all_are_zero &= all(cell.value in (0, time(), timedelta()) for cell in formulas)
        yield line, row
    if first and all_are_zero and awaits_results:
        raise _no_result(first, ": the program that wrote the workbook left 0 in the place of each formula's value")


def _no_result(cell: Any, detail: str) -> InputError:
    cause = f"the formula in cell {cell.coordinate} has no stored result{detail}"
    return InputError(f"{cause}; open the workbook in a spreadsheet program, recalculate it, and save it")
