"""Open a file as a table. Its content decides its format."""

from collections.abc import Collection
from pathlib import Path

from lrml_weka.data.tables.arff import is_arff, parse_arff
from lrml_weka.data.tables.delimited import parse_csv
from lrml_weka.data.tables.table import Table
from lrml_weka.data.tables.text import decode, read_unpacked
from lrml_weka.data.tables.workbook import is_workbook, parse_workbook
from lrml_weka.errors import InputError


def open_table(
    path: Path, expected: Collection[str] = (), no_header: bool = False, sheet: str | None = None, usual_sheet: str = ""
) -> Table:
    """`expected` are column names that the caller looks for; they help to tell the header from a title.

    `usual_sheet` is read where the file has it and `sheet` names no other.
    """
    raw, notes = read_unpacked(path)
    if is_workbook(raw):
        table = parse_workbook(path, raw, expected, no_header, sheet, usual_sheet)
    elif sheet is not None:
        raise InputError.at(path, None, "is no workbook, so it takes no --sheet")
    else:
        text, notes["encoding"] = decode(path, raw)
        del raw
        table = parse_arff(path, text) if is_arff(text) else parse_csv(path, text, expected, no_header)
    table.notes = notes | table.notes
    return table
