"""A sheet of an `.xlsx` workbook as a table, whose lines are the sheet's rows."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from lrml_weka.data import limits
from lrml_weka.data.tables import header as headers
from lrml_weka.data.tables import merged_cells
from lrml_weka.data.tables.grid import grid_table
from lrml_weka.data.tables.sheets import JOINT, read_sheet
from lrml_weka.data.tables.table import Record, Table, quoted, shown
from lrml_weka.data.tables.text import located
from lrml_weka.errors import warn


def is_workbook(raw: bytes) -> bool:
    return raw.startswith(b"PK\x03\x04")


def parse_workbook(
    path: Path,
    raw: bytes,
    expected: Collection[str],
    no_header: bool,
    wanted: str | None,
    usual_sheet: str,
    row_names: str,
) -> Table:
    with located(path):
        sheet = read_sheet(raw, wanted, usual_sheet)
        rows = sheet.rows
        width = max(text.count(JOINT) for _, text in rows) + 1
        limits.check_table_size(len(rows), width)
    if sheet.others:
        warn(f"{path}: read the sheet {shown(sheet.name)}; --sheet chooses another of {quoted(sheet.others)}")

    def records() -> Iterator[Record]:
        for line, text in rows:
            cells = text.split(JOINT)
            yield line, cells + [""] * (width - len(cells))

    def filled(first_line: int) -> Iterator[Record]:
        with located(path):
            yield from merged_cells.filled(records(), sheet.merged, first_line)

    sample = list(itertools.islice(records(), headers.SAMPLE_ROWS))
    with located(path):
        header = headers.no_header(sample) if no_header else headers.find_header(sample, expected, len(rows))
        header = merged_cells.with_groups(header, sheet.merged)
    header = replace(headers.with_row_names(header), durations=sheet.duration_columns)
    first_line = sample[header.at + header.height - 1][0] + 1 if header.height else sample[header.at][0]
    table = grid_table(path, header, filled(first_line), len(rows), row_names=row_names)
    table.notes = {"sheet": sheet.name, **table.notes}
    if any("," in text for _, text in rows):  # Numbers that were typed in as text can have decimal commas.
        table.separator = ","
    return table
