"""A description as a workbook: figures are numbers, and names are text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter

from lrml_weka.description.results import Description, Estimate
from lrml_weka.files import replacing
from lrml_weka.report.description import sheets as sheets
from lrml_weka.report.prediction.workbook import text_cell

_TEXT, _COUNT, _DECIMAL, _PERCENT, _ANY = "@", "#,##0", "0.00", "0.0%", "General"
_P_VALUE = {"Corrected p-value": "0.0000"}
_WIDEST_COLUMN = 100


def write_workbook(found: Description, path: Path) -> None:
    book = Workbook(write_only=True)
    _add(book, "Summary", {f"{found.dataset}: {sheets.basis(found)}": _TEXT}, [[line] for line in _summary(found)])
    _add_labels(book, found)
    _add(
        book,
        "Steps",
        {"Ahead": _TEXT, "Behind": _TEXT, "Share": _PERCENT, "Clear": _TEXT, **_P_VALUE},
        [[one.ahead, one.behind, one.share, "yes" if one.supported else "no", one.p_value] for one in found.steps],
    )
    _add(
        book,
        "Effects",
        {
            "Feature": _TEXT,
            "Label": _TEXT,
            "Where": _TEXT,
            "Positions gained": _DECIMAL,
            "Share of rows": _PERCENT,
            **_P_VALUE,
        },
        [[one.feature, one.label, one.condition, one.size, one.share, one.p_value] for one in found.effects],
    )
    _add(
        book,
        "Segments",
        {
            "Where": _TEXT,
            "Rows": _COUNT,
            "Share of rows": _PERCENT,
            "Place": _COUNT,
            "Label": _TEXT,
            "Mean position": _DECIMAL,
        },
        [
            [one.rule, one.rows, one.share, place, label, one.mean_positions[label]]
            for one in found.segments
            for place, label in enumerate(one.consensus, start=1)
        ],
    )
    with replacing(path) as scratch:
        book.save(scratch)


def _summary(found: Description) -> list[str]:
    return [
        found.conclusion,
        *([] if found.effects else [sheets.without_effects(found)]),
        *([] if found.segments else [sheets.without_segments(found)]),
        *found.notes,
        f"Low and high are the ends of 95% intervals. {sheets.PAGE} explains the other terms.",
    ]


def _add_labels(book: Any, found: Description) -> None:
    columns = {"Label": _TEXT, "Rows": _COUNT}
    for name, form in (("Mean position", _DECIMAL), (sheets.first_heading(found), _PERCENT), ("Worth", _PERCENT)):
        columns |= dict.fromkeys((name, f"{name}, low", f"{name}, high"), form)
    if found.values:
        columns[f"Mean {found.values.removesuffix('s')}"] = _ANY
    rows = [
        [
            one.label,
            one.rows,
            *_figures(one.mean_position),
            *_figures(one.first_share),
            *_figures(one.worth),
            one.mean_value,
        ]
        for one in found.labels
    ]
    _add(book, "Labels", columns, [row[: len(columns)] for row in rows])


def _figures(estimate: Estimate | None) -> list[float | None]:
    return [estimate.value, *(estimate.interval or (None, None))] if estimate else [None] * 3


def _add(book: Any, title: str, columns: dict[str, str], rows: Sequence[Sequence[Any]]) -> None:
    """`columns` has each heading's number format."""
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for number, cells in enumerate(zip(columns, *rows, strict=True), start=1):
        width = max(len(cell) for cell in cells if isinstance(cell, str))
        sheet.column_dimensions[get_column_letter(number)].width = min(max(width + 2, 9), _WIDEST_COLUMN)
    sheet.append([text_cell(sheet, heading, is_bold=True) for heading in columns])
    for row in rows:
        sheet.append([_cell(sheet, value, form) for value, form in zip(row, columns.values(), strict=True)])


def _cell(sheet: Any, value: Any, form: str) -> Any:
    if isinstance(value, str):
        return text_cell(sheet, value)
    cell = WriteOnlyCell(sheet, value)
    cell.number_format = form
    return cell
