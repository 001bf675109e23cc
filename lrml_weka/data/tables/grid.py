"""From the rows of a CSV file or a sheet, and their header, to a table."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from lrml_weka.data.tables import preflib
from lrml_weka.data.tables.header import Header
from lrml_weka.data.tables.headings import names_rankings, parse_heading
from lrml_weka.data.tables.numbers import looks_numeric
from lrml_weka.data.tables.spelling import clean, width_of
from lrml_weka.data.tables.table import Column, Record, Table, ragged, shown
from lrml_weka.data.tables.text import located
from lrml_weka.errors import InputError, warn

_STRAY_QUOTE = 'a quote (") is not closed'
_SHORT_HEADER = (
    "the header is one cell shorter than the rows. Add the heading that is lost, or, "
    "if the rows start with their names, start the header with an empty cell"
)


def grid_table(
    path: Path,
    header: Header,
    records: Iterator[Record],
    filled_rows: int,
    too_wide: str = "",
    where: Callable[[int], str] = "line {}".format,
    row_names: str = "",
) -> Table:
    """Return the table below a header.

    `records` are all rows that are not blank. `too_wide` is advice on a row with too many cells.
    """
    if any(cells and preflib.HEAD.match(cells[0]) for _, cells in header.sample):
        raise InputError.at(
            path, None, "is a PrefLib file without its orders, or cut into cells; give the file as it was"
        )
    line = header.sample[header.at][0]
    places = [
        _as_numeric(column) if column and at in header.durations else column
        for at, column in enumerate(header.columns or _headed_columns(path, header))
    ]
    notes = {"header": header.note} if header.note else {}
    if header.at:
        notes["skipped title lines"] = ", ".join(str(title) for title, _ in header.sample[: header.at])
    if places[0] is None and row_names:
        places[0] = Column(row_names)
    elif places[0] is None:
        notes["ignored columns"] = "the first, which has no name"  # Row names, from pandas or R.
    columns = [column for column in places if column]
    above = header.at + header.height
    below = without_repeated_header(path, itertools.islice(records, above, None), header, where)
    below = without_errors(path, _checked(path, below, places, too_wide), columns, where)
    rows = max(filled_rows, len(header.sample)) - above
    lines = [line] * len(columns)
    table = Table(path, columns, lines, below, rows, clean, notes=notes, is_headerless=not header.height, where=where)
    if not header.height:
        table.empty_columns = len(header.sample[header.at][1]) - len(columns)
    # Rankings that stand under the wrong headings seldom pass for rankings.
    if header.row_names == "none" or (header.row_names == "counted" and not any(map(names_rankings, columns))):
        warn(f"{path}, line {line}: took the first cell of each row for its name, since {_SHORT_HEADER}")
        table.doubt = _SHORT_HEADER if header.row_names == "none" else ""
    return table


def _as_numeric(column: Column) -> Column:
    is_free = column.kind == "unknown" and not column.is_bookkeeping and not names_rankings(column)
    return replace(column, kind="numeric") if is_free else column


def _headed_columns(path: Path, header: Header) -> Sequence[Column | None]:
    line, cells = header.sample[header.at]
    headings = [clean(cell) or "" for cell in cells[: width_of(cells)]]
    if not header.is_recognised and 2 * sum(map(looks_numeric, headings)) > len(headings):
        cause = "found numbers where a header should name every column; --no-header reads a file without one"
        raise InputError.at(path, line, cause)
    if not any(headings):
        raise InputError.at(path, line, "the header names no column" if cells else _STRAY_QUOTE)
    with located(path, line):
        return [parse_heading(heading) if heading else None for heading in headings]


def _checked(path: Path, records: Iterator[Record], places: Sequence[Column | None], too_wide: str) -> Iterator[Record]:
    width = len(places)
    unnamed = [index for index, column in enumerate(places) if column is None]
    for line, cells in records:
        if not cells:
            raise InputError.at(path, line, _STRAY_QUOTE)
        if len(cells) != width:
            if len(cells) < width or width_of(cells) > width:
                cause = ragged(len(cells), width) if len(cells) < width else ragged(width_of(cells), width) + too_wide
                raise InputError.at(path, line, cause)
            del cells[width:]
        for index in reversed(unnamed):
            if cells.pop(index).strip() and index > 0:
                raise InputError.at(path, line, f"column {index + 1} holds a value but has no name")
        yield line, cells


#: `#N/A` is an ordinary mark of a missing value.
FORMULA_ERRORS = frozenset({"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"})
#: A byte-order mark keeps the quotes after it from being taken off.
_AROUND_NAMES = '\ufeff" \t'


def without_repeated_header(
    path: Path, records: Iterator[Record], header: Header, where: Callable[[int], str]
) -> Iterator[Record]:
    """Yield the rows without further copies of the header, which files have that were joined end to end."""
    head = [_names(cells) for _, cells in header.sample[header.at : header.at + header.height]]
    # Row names have no heading, and may stand before a repeated header too.
    start = int(bool(head) and head[0][:1] == [""])
    headings = head[0][start:] if head else []
    below = (_names(cells)[start:] for _, cells in header.sample[header.at + header.height :])
    # A ticked box holds its own heading, so a row of ticks looks like the header.
    if len(headings) < 2 or any(row != headings and _is_all_ticks(row, headings) for row in below):
        yield from records
        return
    known, in_any_order = set(headings), sorted(headings)
    skipped: list[int] = []
    due: list[list[str]] = []
    for line, cells in records:
        if due and _names(cells) == due.pop(0):
            continue
        is_likely = len(cells) > start and cells[start].strip(_AROUND_NAMES).lower() in known
        if is_likely and sorted(names := _names(cells)[start:]) == in_any_order:
            if names != headings:
                cause = "repeats the header in another order; give all rows the same order of columns"
                raise InputError(f"{path}, {where(line)}: {cause}")
            skipped.append(line)
            due = head[1:]
        else:
            yield line, cells
    if skipped:
        warn(f"{path}: skipped {where(skipped[0])}{_and_more(len(skipped))}, where the header is repeated")


def without_errors(
    path: Path, records: Iterator[Record], columns: Sequence[Column], where: Callable[[int], str]
) -> Iterator[Record]:
    """Yield the rows with formulas' errors as missing values, unless a column declares its categories."""
    count, first = 0, ""
    for line, cells in records:
        if not FORMULA_ERRORS.isdisjoint(cells):
            for at, (cell, column) in enumerate(zip(cells, columns, strict=True)):
                if cell in FORMULA_ERRORS and column.values is None:
                    first = first or f"{where(line)}: the error {shown(cell)} in column {shown(column.name)}"
                    count += 1
                    cells[at] = ""
        yield line, cells
    if count:
        warn(f"{path}, {first}{_and_more(count)} passed as missing")


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip(_AROUND_NAMES).lower() for cell in cells[: width_of(cells)]]


def _is_all_ticks(row: Sequence[str], headings: Sequence[str]) -> bool:
    pairs = zip_longest(row, headings, fillvalue="")
    return any(row) and all(cell in ("", heading) for cell, heading in pairs)


def _and_more(count: int) -> str:
    return f" and {count - 1:,} more like it" if count > 1 else ""
