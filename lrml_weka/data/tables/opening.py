"""Open a file as a table. Its content decides its format."""

from collections.abc import Collection
from pathlib import Path

from lrml_weka.data.tables.arff import is_arff, parse_arff
from lrml_weka.data.tables.delimited import parse_csv
from lrml_weka.data.tables.json_records import is_json, parse_json
from lrml_weka.data.tables.parquet import is_parquet, parse_parquet
from lrml_weka.data.tables.preflib import is_preflib, parse_preflib
from lrml_weka.data.tables.table import Table
from lrml_weka.data.tables.text import decode, read_unpacked
from lrml_weka.data.tables.workbook import is_workbook, parse_workbook
from lrml_weka.errors import InputError

_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an older or encrypted Excel workbook; save it as .xlsx without a password, or as CSV",
    b"\xfd7zXZ": "compressed with xz; unpack it",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it",
}


def open_table(
    path: Path,
    expected: Collection[str] = (),
    no_header: bool = False,
    sheet: str | None = None,
    usual_sheet: str = "",
    row_names: str = "",
) -> Table:
    """Return the table in a file of any format.

    `expected` are column names that the caller looks for; they help to tell the header from a title. `usual_sheet` is
    read where the file has it and `sheet` names no other. A first column without a heading is dropped, unless
    `row_names` gives it one.
    """
    raw, notes = read_unpacked(path)
    for signature, kind in _OTHER_FILES.items():
        if raw.startswith(signature):
            raise InputError.at(path, None, f"the file is {kind}")
    if is_workbook(raw):
        table = parse_workbook(path, raw, expected, no_header, sheet, usual_sheet, row_names)
    elif sheet is not None:
        raise InputError.at(path, None, "is no workbook, so it takes no --sheet")
    elif is_parquet(raw):
        table = parse_parquet(path, raw, row_names)
    else:
        text, notes["encoding"] = decode(path, raw)
        del raw
        if is_json(text):
            table = parse_json(path, text, row_names)
        elif is_preflib(text):
            table = parse_preflib(path, text)
        else:
            table = parse_arff(path, text) if is_arff(text) else parse_csv(path, text, expected, no_header, row_names)
    if no_header and not table.is_headerless and table.relation is None:
        raise InputError.at(path, None, "names its columns, so it takes no --no-header")
    table.notes = notes | table.notes
    return table
