"""A description as a workbook: figures are numbers, and names are text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.chart import BarChart, Reference
from openpyxl.utils import get_column_letter

from lrml_weka.description.results import Description, Estimate, Logit
from lrml_weka.files import replacing
from lrml_weka.report.description import sheets as sheets
from lrml_weka.report.prediction.workbook import text_cell

_TEXT, _COUNT, _DECIMAL, _PERCENT, _ANY = "@", "#,##0", "0.00", "0.0%", "General"
_P_VALUE = {"Corrected p-value": "0.0000"}
_WIDEST_COLUMN, _WORTH_COLUMN, _MOST_BARS = 100, 9, 20


def write_workbook(found: Description, path: Path, title: str | None) -> None:
    book = Workbook(write_only=True)
    book.properties.title = sheets.title_of(found, title)
    lines = _summary(found)
    summary = _add(
        book, "Summary", {f"{title or found.dataset}: {sheets.basis(found)}": _TEXT}, [[line] for line in lines]
    )
    chart = _add_rankings(book, found) if found.labels else None
    if found.logit:
        chart = _add_logit(book, found.logit) or chart
    if chart:
        summary.add_chart(chart, f"A{len(lines) + 3}")
    with replacing(path) as scratch:
        book.save(scratch)


def _add_rankings(book: Any, found: Description) -> Any:
    """Add the sheets on the labels, and return a chart of their worths."""
    labels = _add_labels(book, found)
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
    return _bars(labels, _WORTH_COLUMN, len(found.steps) + 1, "Each label's worth")


def _add_logit(book: Any, logit: Logit) -> Any:
    """Add every estimate, and return a chart of the labels' own features if there are any."""
    terms = logit.strongest_first
    kinds = {"feature": [*terms, *logit.features[-1:] * logit.has_sides], "label": logit.labels}
    columns = {"Name": _TEXT, "Kind": _TEXT, "Estimate": _ANY, "Error": _ANY, "Against": _TEXT, **_P_VALUE}
    rows = [
        [
            one.name,
            kind,
            one.estimate,
            one.error,
            one.against,
            one.p_value,
            one.estimate and 2 * one.spread * one.estimate,
        ]
        for kind, members in kinds.items()
        for one in members
    ]
    sheet = _add(book, "Logit", columns | {"For a typical difference": _DECIMAL}, rows)
    return (
        _bars(sheet, len(columns) + 1, len(terms), "What a typical difference adds to the log odds") if terms else None
    )


def _bars(sheet: Any, column: int, rows: int, title: str) -> Any:
    """Return a bar for each of a sheet's first rows, named by its first cell."""
    chart, rows = BarChart(barDir="bar", varyColors=False), min(rows, _MOST_BARS)
    chart.add_data(Reference(sheet, min_col=column, min_row=2, max_row=rows + 1))
    chart.set_categories(Reference(sheet, min_col=1, min_row=2, max_row=rows + 1))
    chart.title, chart.legend, chart.height, chart.width = title, None, 4 + 0.6 * rows, 18
    chart.title.overlay = chart.x_axis.delete = chart.y_axis.delete = chart.series[0].invertIfNegative = False
    chart.x_axis.scaling.orientation, chart.x_axis.tickLblPos = "maxMin", "low"
    return chart


def _summary(found: Description) -> list[str]:
    logit = (
        [f"Logit: log-likelihood {found.logit.log_likelihood:,.3f}. {sheets.errors_note(found)}"] if found.logit else []
    )
    if not found.labels:
        return [found.conclusion, *found.notes, *logit]
    return [
        found.conclusion,
        *([] if found.effects else [sheets.without_effects(found)]),
        *([] if found.segments else [sheets.without_segments(found)]),
        *found.notes,
        *logit,
        f"Low and high are the ends of 95% intervals. {sheets.PAGE} explains the other terms.",
    ]


def _add_labels(book: Any, found: Description) -> Any:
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
    rows = [
        [*row[: len(columns)], *(one.rank_interval or (None, None))]
        for row, one in zip(rows, found.labels, strict=True)
    ]
    return _add(book, "Labels", columns | {"Rank, best": _COUNT, "Rank, worst": _COUNT}, rows)


def _figures(estimate: Estimate | None) -> list[float | None]:
    return [estimate.value, *(estimate.interval or (None, None))] if estimate else [None] * 3


def _add(book: Any, title: str, columns: dict[str, str], rows: Sequence[Sequence[Any]]) -> Any:
    """`columns` has each heading's number format."""
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    for number, cells in enumerate(zip(columns, *rows, strict=True), start=1):
        width = max(len(cell) for cell in cells if isinstance(cell, str))
        sheet.column_dimensions[get_column_letter(number)].width = min(max(width + 2, 9), _WIDEST_COLUMN)
    sheet.append([text_cell(sheet, heading, is_bold=True) for heading in columns])
    for row in rows:
        sheet.append([_cell(sheet, value, form) for value, form in zip(row, columns.values(), strict=True)])
    return sheet


def _cell(sheet: Any, value: Any, form: str) -> Any:
    if isinstance(value, str):
        return text_cell(sheet, value)
    cell = WriteOnlyCell(sheet, value)
    cell.number_format = form
    return cell
