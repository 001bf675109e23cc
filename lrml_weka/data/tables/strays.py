"""What stands among the data of a CSV file or a sheet and is none: further headers, and the errors of formulas."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from lrml_weka.data.notes import warn
from lrml_weka.data.tables.cells import width_of
from lrml_weka.data.tables.header import Header
from lrml_weka.data.tables.table import Column, Record, shown
from lrml_weka.errors import InputError

#: `#N/A` is an ordinary mark of a missing value.
FORMULA_ERRORS = frozenset({"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"})
#: A byte-order mark keeps the quotes after it from being taken off.
_AROUND_NAMES = '\ufeff" \t'


def without_repeated_header(
    path: Path, records: Iterator[Record], header: Header, where: Callable[[int], str]
) -> Iterator[Record]:
    """Files that were joined end to end have a header each."""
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
    """The error of a formula is a missing value, unless the column is declared to hold categories."""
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
