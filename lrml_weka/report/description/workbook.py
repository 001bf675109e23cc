"""A description as a workbook: figures are numbers, and names are text."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.chart import BarChart, Reference
from openpyxl.utils import get_column_letter

from lrml_weka.description.results import Description, Estimate, LabelSummary, Logit
from lrml_weka.description.sentences import allowance, is_value_adjusted, value_heading, value_noun
from lrml_weka.files import replacing
from lrml_weka.report.description import sheets as sheets
from lrml_weka.report.prediction.workbook import text_cell

_TEXT, _COUNT, _DECIMAL, _PERCENT, _ANY = "@", "#,##0", "0.00", "0.0%", "General"
_P_VALUE = {"Corrected p-value": "0.0000"}
_WIDEST_COLUMN, _MOST_BARS = 100, 20


def write_workbook(found: Description, path: Path, title: str | None) -> None:
    book = Workbook(write_only=True)
    book.properties.title = sheets.title_of(found, title)
    lines = _summary(found)
    heading = f"{title or found.dataset}: {sheets.basis(found, found.weighted)}"
    summary = _add(book, "Summary", {heading: _TEXT}, [[line] for line in lines])
    chart = _add_rankings(book, found) if found.labels else None
    _add_splits(book, found)
    if found.logit:
        features = _add_logit(book, found.logit)
        chart = chart if found.allows_for else features or chart
    if found.willingness_to_pay:
        _add_payments(book, found)
    if chart:
        summary.add_chart(chart, f"A{len(lines) + 3}")
    with replacing(path) as scratch:
        book.save(scratch)


def _add_rankings(book: Any, found: Description) -> Any:
    """Add the sheets on the labels, and return a chart of their costs or scores, or else of their worths."""
    labels, headings = _add_labels(book, found)
    _add(
        book,
        "Steps",
        {"Ahead": _TEXT, "Behind": _TEXT, "Share": _PERCENT, "Clear": _TEXT, **_P_VALUE},
        [[one.ahead, one.behind, one.share, "yes" if one.supported else "no", one.p_value] for one in found.steps],
    )
    if found.effects:
        columns = {"Feature": _TEXT, "Label": _TEXT, "Where": _TEXT, "Positions gained": _DECIMAL}
        rows = [[one.feature, one.label, one.condition, one.size, one.share, one.p_value] for one in found.effects]
        _add(book, "Effects", {**columns, "Share of rows": _PERCENT, **_P_VALUE}, rows)
    if found.segments:
        columns = {"Where": _TEXT, "Rows": _COUNT, "Share of rows": _PERCENT, "Place": _COUNT, "Label": _TEXT}
        rows = [
            [one.rule, one.rows, one.share, place, label, one.mean_positions[label]]
            for one in found.segments
            for place, label in enumerate(one.consensus, start=1)
        ]
        _add(book, "Segments", {**columns, "Mean position": _DECIMAL}, rows)
    charted = value_heading(found) if found.ranked_by == "value" else "Worth"
    return _bars(labels, headings.index(charted) + 1, len(found.steps) + 1, f"Each label's {charted.lower()}")


def _add_splits(book: Any, found: Description) -> None:
    """Add the effects of the rows' features on options without names, if there are any."""
    rows = [
        [effect.feature, term.name, term.against, condition, term.estimate, term.error, effect.p_value]
        for effect in found.effects
        if (split := effect.split)
        for term, condition in ((split.inside, effect.condition), (split.outside, split.otherwise))
    ]
    if rows:
        texts = dict.fromkeys(("Feature", "Term", "Against", "Where"), _TEXT)
        _add(book, "Effects", {**texts, "Estimate": _ANY, "Error": _ANY, **_P_VALUE}, rows)


def _add_payments(book: Any, found: Description) -> None:
    texts, numbers = ("Name", "Kind", "Against"), ("Amount", "Amount, low", "Amount, high", "Error")
    rows = [
        [one.term.name, one.kind, one.term.against or "one unit less", *_figures(one.amount), one.error]
        for one in found.willingness_to_pay
    ]
    _add(book, "Willingness to pay", dict.fromkeys(texts, _TEXT) | dict.fromkeys(numbers, _ANY), rows)


def _add_logit(book: Any, logit: Logit) -> Any:
    """Add every estimate, and return a chart of the labels' own features if there are any."""
    terms = logit.strongest_first
    kinds = {"feature": [*terms, *logit.sides], "label": logit.labels}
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
    lines = [found.conclusion]
    if found.raw_consensus != found.consensus:
        lines.append(f"Raw order, without allowing for {allowance(found, str)}: {', '.join(found.raw_consensus)}.")
    if found.features and not found.effects:
        lines.append(sheets.without_effects(found))
    if found.features and found.labels and not found.segments:
        lines.append(sheets.without_segments(found))
    lines += found.notes
    if found.logit:
        lines.append(f"Logit: log-likelihood {found.logit.log_likelihood:,.3f}. {sheets.errors_note(found)}")
    if found.labels or found.willingness_to_pay:
        lines.append(f"Low and high are the ends of 95% intervals. {sheets.PAGE} explains the other terms.")
    return lines


def _add_labels(book: Any, found: Description) -> tuple[Any, list[str]]:
    """Add each label's figures, and return the sheet and its headings."""
    columns, rows = {"Label": _TEXT, "Rows": _COUNT}, [[one.label, one.rows] for one in found.labels]

    def extend(headings: Sequence[str], form: str, cells: Callable[[LabelSummary], Sequence[Any]]) -> None:
        columns.update(dict.fromkeys(headings, form))
        for row, one in zip(rows, found.labels, strict=True):
            row += cells(one)

    def with_ends(name: str) -> list[str]:
        return [name, f"{name}, low", f"{name}, high"]

    extend(with_ends("Mean position"), _DECIMAL, lambda one: _figures(one.mean_position))
    extend(with_ends(sheets.first_heading(found)), _PERCENT, lambda one: _figures(one.first_share))
    extend(with_ends("Worth"), _PERCENT, lambda one: _figures(one.worth))
    if found.ranked_by == "value":
        extend(with_ends(value_heading(found)), _ANY, lambda one: _figures(one.adjusted_value))
        if is_value_adjusted(found):
            extend([f"Mean {value_noun(found)}"], _ANY, lambda one: [one.mean_value])
    extend(["Rank, best", "Rank, worst"], _COUNT, lambda one: one.rank_interval or (None, None))
    return _add(book, "Labels", columns, rows), list(columns)


def _figures(estimate: Estimate | None) -> list[float | None]:
    return [estimate.value, *(estimate.interval or (None, None))] if estimate else [None] * 3


def _add(book: Any, title: str, columns: dict[str, str], rows: Sequence[Sequence[Any]]) -> Any:
    """Add a sheet and return it. `columns` has each heading's number format."""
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
