"""Parse CSV and TSV as spreadsheets and people save them: find the separator and the header."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lrml_weka.data import limits
from lrml_weka.data.spreadsheet import unguard
from lrml_weka.data.tables.headings import NUMBERED_LABEL, names_rankings, parse_heading
from lrml_weka.data.tables.numbers import choose_decimal_mark, looks_numeric
from lrml_weka.data.tables.table import Record, Table, folded, ragged, tidy
from lrml_weka.data.tables.text import lines_of, located
from lrml_weka.errors import InputError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab"}
_SAMPLE_ROWS = 100
_STRAY_QUOTE = 'a quote (") is not closed'
_FILLED_LINE = re.compile(r'^(?:[^\S\n]|[,;"])*+[^\s,;"]', re.MULTILINE)


@dataclass(frozen=True)
class _Layout:
    separator: str
    #: The first rows that are not blank, and which of them is the header.
    sample: list[Record]
    header: int
    is_recognised: bool

    def merit(self) -> tuple[bool, bool, float, int]:
        width = _width(self.sample[self.header][1])
        fitting = sum(_width(cells) <= width <= len(cells) for _, cells in self.sample[self.header :])
        return self.is_recognised, width > 1, fitting / len(self.sample), width


def parse_csv(path: Path, text: str, expected: Collection[str] = ()) -> Table:
    """`expected` are column names that the caller looks for; they help to tell the header from a title."""
    # One cell can hold a long partial order, or declare thousands of values.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    wanted = {folded(name) for name in expected}
    layouts = [_layout(path, text, separator, wanted) for separator in SEPARATORS]
    layout = max(layouts, key=_Layout.merit)
    if counted := _counted_header(layout.sample, text):
        layout = _Layout(layout.separator, [(1, counted), *layout.sample[1:]], 0, is_recognised=True)
    line, cells = layout.sample[layout.header]
    headings = [_clean(cell) or "" for cell in cells[: _width(cells)]]
    if not layout.is_recognised and 2 * sum(map(looks_numeric, headings)) > len(headings):
        raise InputError.at(path, line, "found numbers where a header should name every column")

    notes = {"separator": SEPARATORS[layout.separator]}
    if layout.header:
        notes["skipped title lines"] = ", ".join(str(title) for title, _ in layout.sample[: layout.header])
    if headings and not headings[0]:
        notes["ignored columns"] = "the first, which has no name"  # Row names, from pandas or R.
    with located(path, line):
        columns = [parse_heading(heading) for heading in headings if heading]
    if not columns:
        raise InputError.at(path, line, "the header names no column" if cells else _STRAY_QUOTE)
    below = itertools.islice(_records(path, text, layout.separator), layout.header + 1, None)
    rows = sum(1 for _ in _FILLED_LINE.finditer(text)) - layout.header - 1
    rows = max(rows, len(layout.sample) - layout.header - 1)
    records = _checked(path, below, headings, layout.separator)
    table = Table(path, columns, [line] * len(columns), records, rows, _clean, notes=notes)
    if layout.separator != "," or '"' in text:
        table.decimal_mark = choose_decimal_mark(table, layout.separator)
    notes["decimal mark"] = "comma" if table.decimal_mark == "," else "point"
    return table


def _counted_header(sample: Sequence[Record], text: str) -> list[str]:
    """scikit-lr's files have `rows,features,labels` in place of a header."""
    first = sample[0][1][: _width(sample[0][1])]
    if len(first) != 3 or len(sample) < 2 or not all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in first):
        return []
    rows, features, labels = map(int, first)
    if _width(sample[1][1]) != features + labels or sum(1 for _ in _FILLED_LINE.finditer(text)) != rows + 1:
        return []
    return [*(f"A{at + 1}" for at in range(features)), *(f"L{at + 1}" for at in range(labels))]


def _clean(cell: str) -> str | None:
    return tidy(unguard(cell.strip())) or None


def _width(cells: Sequence[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def _records(path: Path, text: str, separator: str) -> Iterator[Record]:
    """The rows that are not blank. One with a stray quote has no cells: `_checked` reports it."""
    lines, copies = itertools.tee(lines_of(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    # csv's strict mode would find a quote that swallows the rows below, but it also refuses `"a" ,`.
    cell = rf' *+(?:"(?:[^"]|"")*+" *+|(?!")[^{separator}\n]*+)'
    well_quoted = re.compile(rf"{cell}(?:{separator}{cell})*+\n?")
    line = 1
    try:
        for cells in reader:
            source = "".join(itertools.islice(copies, reader.line_num - line + 1))
            if reader.line_num > line and not well_quoted.fullmatch(source):
                yield line, []
            elif "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError.at(path, line, f"the row is not valid CSV: {error}") from None


def _layout(path: Path, text: str, separator: str, wanted: set[str]) -> _Layout:
    sample = list(itertools.islice(_records(path, text, separator), _SAMPLE_ROWS))
    if not sample:
        raise InputError.at(path, None, "the file is empty but for separators")
    widths = [_width(cells) for _, cells in sample]
    usual = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
    wide = [
        at
        for at, (_, cells) in enumerate(sample)
        if widths[at] >= usual and 2 * sum(bool(cell.strip()) for cell in cells) > usual
    ]
    named = [at for at, (_, cells) in enumerate(sample) if _is_header(cells, wanted)]
    # A header that is narrower than its rows is still the header: the rows are ragged.
    header = next(itertools.chain((at for at in named if at in wide), named, wide), 0)
    if header and header not in named and _is_row_below(sample[header][1], sample[header - 1][1]):
        header -= 1
    return _Layout(separator, sample, header, header in named)


def _is_row_below(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Whether a would-be header is data, and what stands above it is too full to be a title."""
    is_data = any(looks_numeric(cell.strip()) or ">" in cell for cell in cells)
    return is_data and sum(bool(cell.strip()) for cell in above) >= max(_width(cells) - 1, 2)


def _is_header(cells: Sequence[str], wanted: set[str]) -> bool:
    try:
        columns = [parse_heading(heading) for heading in map(_clean, cells) if heading]
    except InputError:
        return False
    if wanted and wanted <= {folded(column.name) for column in columns}:
        return True
    marked = {column for column in columns if names_rankings(column)}
    # One `L2` alone could be a nominal value in a row of data.
    is_lone_value = len(marked) == 1 and all(NUMBERED_LABEL.fullmatch(column.name) for column in marked)
    return len(columns) > 1 and bool(marked) and not is_lone_value


def _checked(path: Path, records: Iterator[Record], headings: list[str], separator: str) -> Iterator[Record]:
    width = len(headings)
    unnamed = [index for index, heading in enumerate(headings) if not heading]
    for line, cells in records:
        if not cells:
            raise InputError.at(path, line, _STRAY_QUOTE)
        if len(cells) != width:
            if len(cells) < width or _width(cells) > width:
                hint = "; a decimal comma needs ';' between the cells" if separator == "," else ""
                raise InputError.at(path, line, ragged(len(cells), width) + hint * (len(cells) > width))
            del cells[width:]
        for index in reversed(unnamed):
            if cells.pop(index).strip() and index > 0:
                raise InputError.at(path, line, f"column {index + 1} holds a value but has no name")
        yield line, cells
