"""Open a file as a table. Its content decides its format."""

from collections.abc import Collection
from pathlib import Path

from lrml_weka.data.tables.arff import is_arff, parse_arff
from lrml_weka.data.tables.delimited import parse_csv
from lrml_weka.data.tables.table import Table
from lrml_weka.data.tables.text import read_text


def open_table(path: Path, expected: Collection[str] = ()) -> Table:
    """`expected` are column names that the caller looks for; they help to tell the header from a title."""
    text, encoding = read_text(path)
    table = parse_arff(path, text) if is_arff(text) else parse_csv(path, text, expected)
    table.notes = {"encoding": encoding, **table.notes}
    return table
