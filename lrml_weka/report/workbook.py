"""Predictions as an `.xlsx` workbook, in which text is never a formula."""

import io
import re
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from lrml_weka.errors import InputError
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import has_cycle
from lrml_weka.printable import printable
from lrml_weka.report.predictions import Orders

MAX_ROWS, MAX_COLUMNS, MAX_TEXT = 2**20, 2**14, 2**15 - 1
_WIDEST_COLUMN = 60


def workbook(orders: Orders) -> bytes:
    """The CSV's columns, and then what the order's text does not show at a glance."""
    header, *rows = orders.table()
    header += ["tied pairs", "abstained pairs", "cycle"]
    predicted, labels = Preferences.of(orders.relations, orders.ties), len(orders.labels)
    counts = predicted.ties.sum(axis=(1, 2)) // 2, (labels * (labels - 1) - predicted.known.sum(axis=(1, 2))) // 2
    for row, *facts in zip(rows, *(fact.tolist() for fact in (*counts, has_cycle(orders.relations))), strict=True):
        row += facts
    longest = max(len(printable(cell)) for row in (header, *rows) for cell in row if isinstance(cell, str))
    if len(rows) >= MAX_ROWS or len(header) > MAX_COLUMNS or longest > MAX_TEXT:
        limit = f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_TEXT:,} characters a cell"
        raise InputError(f"the predictions pass a workbook's limits of {limit}; write them as CSV")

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
