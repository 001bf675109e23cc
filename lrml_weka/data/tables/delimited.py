"""Parse CSV and TSV as spreadsheets and people save them: find the separator."""

import csv
import itertools
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from lrml_weka.data import limits
from lrml_weka.data.tables import header as headers
from lrml_weka.data.tables.grid import grid_table
from lrml_weka.data.tables.numbers import looks_numeric
from lrml_weka.data.tables.table import Record, Table
from lrml_weka.data.tables.text import lines_of, located
from lrml_weka.errors import InputError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "space"}
_FILLED_LINE = re.compile(r'^(?:[^\S\n]|[,;"])*+[^\s,;"]', re.MULTILINE)


def parse_csv(
    path: Path, text: str, expected: Collection[str] = (), no_header: bool = False, row_names: str = ""
) -> Table:
    # One cell can hold a long partial order, or declare thousands of values.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    filled_rows = sum(1 for _ in _FILLED_LINE.finditer(text))

    def header_with(separator: str) -> headers.Header:
        sample = list(itertools.islice(_records(path, text, separator), headers.SAMPLE_ROWS))
        if not sample:
            raise InputError.at(path, None, "the file is empty but for separators")
        with located(path):
            header = headers.no_header(sample) if no_header else headers.find_header(sample, expected, filled_rows)
        # A decimal comma also makes a row too long, but R quotes its row names.
        return headers.with_row_names(header, _start_with_quotes(text, sample[header.at :]), separator in "\t ")

    found = {separator: header_with(separator) for separator in ",;\t"}
    separator, header = max(found.items(), key=lambda item: _merit(item[1]))
    if header.width < 2 or (not header.is_recognised and header.share_fitting() < 0.5):
        spaced = header_with(" ")
        is_named = header.is_recognised and not no_header
        if not is_named and spaced.width > 1 and spaced.share_fitting() > 0.5 and (spaced.is_recognised or spaced.note):
            separator, header = " ", spaced
    too_wide = "; a decimal comma needs ';' between the cells" if separator == "," else ""
    table = grid_table(path, header, _records(path, text, separator), filled_rows, too_wide, row_names=row_names)
    table.separator = separator if separator != "," or '"' in text else None
    table.notes = {"separator": SEPARATORS[separator], **table.notes, "decimal mark": "point"}
    return table


def _merit(header: headers.Header) -> tuple[bool, bool, float, float, int]:
    # Without a header, only the cells tell `1,5;2,5` from three columns.
    cells = [] if header.height else [cell.strip() for _, row in header.sample[header.at :] for cell in row]
    whole = sum(looks_numeric(cell) or not re.search(r"[,;\t]", cell) for cell in cells) / max(len(cells), 1)
    return header.is_recognised, header.width > 1, header.share_fitting(), whole, header.width


def _start_with_quotes(text: str, records: list[Record]) -> bool:
    lines = {line for line, _ in records}
    first_lines = enumerate(itertools.islice(lines_of(text), max(lines)), start=1)
    return all(source.startswith('"') for line, source in first_lines if line in lines)


def _records(path: Path, text: str, separator: str) -> Iterator[Record]:
    """Yield the rows that are not blank. One with a stray quote has no cells, and the table reports it."""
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
