"""Find the header among the first rows of a CSV file or a sheet."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lrml_weka.data.tables import surveys
from lrml_weka.data.tables.headings import NUMBERED_LABEL, names_rankings, parse_heading
from lrml_weka.data.tables.numbers import looks_numeric
from lrml_weka.data.tables.selection import fits
from lrml_weka.data.tables.spelling import clean, is_blank, width_of
from lrml_weka.data.tables.table import Column, Record
from lrml_weka.errors import InputError

SAMPLE_ROWS = 100


@dataclass(frozen=True)
class Header:
    #: The first rows that are not blank.
    sample: list[Record]
    #: Which of them is the header, and how many rows it takes.
    at: int
    height: int = 1
    #: Whether its names mark it as the header, rather than its place alone.
    is_recognised: bool = False
    #: Where the columns are not simply the headings of that row. None is a column without a name.
    columns: Sequence[Column | None] | None = None
    #: How that was understood, for the user to check.
    note: str = ""
    #: If it is one cell short, what shows that the rows start with their names.
    row_names: Literal["quoted", "counted", "none"] | None = None
    #: The places of the columns whose type says that they hold durations.
    durations: Collection[int] = ()

    @property
    def width(self) -> int:
        return width_of(self.sample[self.at][1]) if self.columns is None else len(self.columns)

    def share_fitting(self) -> float:
        width = self.width
        rows = [cells for _, cells in self.sample[self.at :]]
        return (self.height + sum(width_of(row) <= width <= len(row) for row in rows[self.height :])) / len(self.sample)


def find_header(sample: list[Record], expected: Collection[str], filled_rows: int) -> Header:
    rows = [cells for _, cells in sample]
    for at in range(len(rows) - 1):
        if survey := surveys.survey_header(rows[at : at + 3]):
            return Header(sample, at, survey.height, True, survey.columns, survey.name)
    if counted := _counted_columns(rows, filled_rows):
        return Header(sample, 0, 1, True, counted, "scikit-lr's counts of rows, features and labels")
    wide = _wide_rows(rows)
    named = [at for at, cells in enumerate(rows) if _is_header(cells, expected)]
    # A header that is narrower than its rows is still the header: the rows are ragged, or have names.
    at = next(itertools.chain((at for at in named if at in wide), named, wide), 0)
    if at and at not in named and _is_row_below(rows[at], rows[at - 1]):
        at -= 1
    return Header(sample, at, is_recognised=at in named)


def no_header(sample: list[Record]) -> Header:
    """Return a header that names the columns A1, A2, … A row of one cell above rows of several is a title."""
    widths = [width_of(cells) for _, cells in sample]
    at = next((at for at, width in enumerate(widths) if width > 1), 0) if max(widths) > 2 else 0
    width = min(len(sample[at][1]), max(widths))
    return Header(sample, at, 0, True, [Column(f"A{place + 1}") for place in range(width)], "none")


def with_row_names(header: Header, are_quoted: bool = False, are_likely: bool = False) -> Header:
    """Return the header with an empty first cell, if each row starts with its name, as R writes them.

    A lost heading or a decimal comma also makes the header one cell short. So the names must count from 1, unless they
    `are_quoted` or `are_likely`.
    """
    sample, width = list(header.sample), header.width
    (line, cells), *below = sample[header.at :]
    rows = [row for _, row in below]
    if header.columns is not None or not rows or not width or is_blank(cells[0]):
        return header
    if any(len(row) <= width for row in rows) or 2 * sum(width_of(row) == width + 1 for row in rows) <= len(rows):
        return header
    names = [row[0].strip() for row in rows]
    is_counting = len(names) > 2 and names == [str(number + 1) for number in range(len(names))]
    are_measures = any(looks_numeric(name) and not name.isdigit() for name in names)
    if not is_counting and (len(set(names)) < len(names) or not (are_quoted or (are_likely and not are_measures))):
        return header
    sample[header.at] = line, ["", *cells]
    evidence: Literal["quoted", "counted", "none"] = "quoted" if are_quoted else "counted" if is_counting else "none"
    return replace(header, sample=sample, note="one cell short, so each row starts with its name", row_names=evidence)


def _wide_rows(rows: Sequence[Sequence[str]]) -> list[int]:
    widths = [width_of(cells) for cells in rows]
    usual = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
    wide = [at for at, cells in enumerate(rows) if widths[at] >= usual and 2 * _filled(cells) > usual]
    # pandas heads an index and one column `,size`. Above a row of words, that is a title.
    if wide and (at := wide[0]) and widths[at - 1] == usual == 2 and looks_numeric(rows[at][1].strip()):
        return [at - 1, *wide]
    return wide


def _filled(cells: Sequence[str]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def _counted_columns(rows: Sequence[Sequence[str]], filled_rows: int) -> list[Column]:
    first = rows[0][: width_of(rows[0])]
    if len(first) != 3 or len(rows) < 2 or not all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in first):
        return []
    count, features, labels = map(int, first)
    if width_of(rows[1]) != features + labels:
        return []
    if filled_rows != count + 1:
        if features + labels == len(first):
            return []  # The line may well be a row of data.
        raise InputError(f"has {filled_rows - 1:,} rows, but its first line says {count:,}, so lines may be lost")
    return [Column(f"{letter}{at + 1}") for letter, size in (("A", features), ("L", labels)) for at in range(size)]


def _is_row_below(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Return whether a would-be header is data, and what stands above it is too full to be a title."""
    is_data = any(looks_numeric(cell.strip()) or ">" in cell for cell in cells)
    return is_data and _filled(above) >= max(width_of(cells) - 1, 2)


def _is_header(cells: Sequence[str], expected: Collection[str]) -> bool:
    try:
        columns = [parse_heading(heading) for heading in map(clean, cells) if heading]
    except InputError:
        return False
    if expected and fits(expected, [column.name for column in columns]):
        return True
    marked = {column for column in columns if names_rankings(column)}
    # One `L2` alone could be a nominal value in a row of data.
    is_lone_value = len(marked) == 1 and all(NUMBERED_LABEL.fullmatch(column.name) for column in marked)
    return len(columns) > 1 and bool(marked) and not is_lone_value
