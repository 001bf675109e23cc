"""Predictions as an `.xlsx` workbook, in which text is never a formula."""

import io
import math
import re
from collections.abc import Iterable
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from lrml_weka.errors import InputError
from lrml_weka.printable import printable
from lrml_weka.report.prediction.formats import Orders

MAX_ROWS, MAX_COLUMNS, MAX_TEXT = 2**20, 2**14, 2**15 - 1
#: A workbook is built whole, at about 50 bytes and 10 µs a cell.
MAX_CELLS = 10_000_000
_FACTS = ("tied pairs", "abstained pairs", "cycle")
_WIDEST_COLUMN = 60


def check_fits(sample: Orders, rows: int) -> None:
    """Refuse predictions that are too large for a workbook, before the work starts."""
    columns = len(sample.header()) + len(_FACTS)
    if rows >= MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        limit = f"{MAX_ROWS - 1:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        raise InputError(
            f"{rows:,} rows of {columns:,} columns pass a workbook's limits of {limit}; write the predictions as CSV"
        )


def workbook(batches: Iterable[Orders]) -> bytes:
    """Return a workbook with the CSV's columns, and what the order's text does not show at a glance."""
    header: list[str] = []
    rows: list[list[Any]] = []
    for orders in batches:
        last = orders.number_headings()
        header = header or [*orders.header()[: -len(last) or None], *_FACTS, *last]
        pairs, tied = orders.pair_cells(), orders.answers.said.ties.sum(axis=(1, 2)) // 2
        rest = (part.tolist() for part in (pairs, tied, orders.abstained_pairs, orders.cyclic))
        rows += [
            [*first, *(None if math.isnan(one) else one for one in confidences), *facts, *numbers]
            for first, confidences, *facts, numbers in zip(
                orders.leading_cells(), *rest, orders.number_cells(), strict=True
            )
        ]
        _check_texts(header, *rows[-len(orders.rows) :])

    book = Workbook(write_only=True)
    sheet = book.create_sheet("predictions")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(header, *rows[:200], strict=True), start=1):
        width = max(len(cell) for cell in column if isinstance(cell, str))
        sheet.column_dimensions[get_column_letter(number)].width = min(max(width + 2, 8), _WIDEST_COLUMN)
    sheet.append([text_cell(sheet, name, is_bold=True) for name in header])
    for row in rows:
        sheet.append([text_cell(sheet, cell) if isinstance(cell, str) else cell for cell in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def text_cell(sheet: Any, text: str, is_bold: bool = False) -> Any:
    # Excel reads `_x0041_` as `A`, unless its first sign is written in that same way.
    cell = WriteOnlyCell(sheet, re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", printable(text)))
    cell.data_type = "s"
    cell.number_format = "@"  # So that it stays text when someone edits it.
    if is_bold:
        cell.font = Font(bold=True)
    return cell


def _check_texts(*rows: list[Any]) -> None:
    if any(len(printable(cell)) > MAX_TEXT for row in rows for cell in row if isinstance(cell, str)):
        raise InputError(
            f"the predictions pass a workbook's limit of {MAX_TEXT:,} characters a cell; write them as CSV"
        )
