"""A column for each label, holding its position."""

import math
import warnings
from collections.abc import Sequence

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.layouts.rankings import Format, Rankings, check_labels, named_columns, numbered_columns
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.csv_writer import table_text
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.table import Column, Table, listed, shown, tidy
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.notation import format_order
from lrml_weka.orders.preferences import Preferences


def read(table: Table, options: ReadOptions) -> Rankings | None:
    """The columns that the user names, that the header marks, or that are headed L1, L2, …"""
    if options.labels:
        return _read_positions(table, named_columns(table, options.labels), options.labels, is_named=True)
    if marked := [at for at, column in enumerate(table.columns) if column.kind == "position"]:
        return _read_positions(table, marked, [table.columns[at].name for at in marked])
    if not (numbered := numbered_columns(table)):
        return None
    columns = [at for _, at in numbered]
    if [number for number, _ in numbered] != list(range(1, len(numbered) + 1)):
        names = listed([table.columns[at].name for at in columns])
        raise table.header_error(f"{names} do not count up from L1; name the label columns with --labels")
    return _read_positions(table, columns, [f"L{number}" for number, _ in numbered])


def _read_positions(table: Table, columns: Sequence[int], labels: Sequence[str], is_named: bool = False) -> Rankings:
    check_labels(table, labels, columns[0])
    table.refuse_totals_row()
    advice = "; a label's cell holds its position, or nothing"
    positions = np.column_stack([read_numbers(table, index, advice) for index in columns])
    faults = {
        "is not a position: 1 is best, and an unranked label's cell is empty": positions < 1,
        # Halves are the average ranks of tied labels. Anything finer is a score, whose direction is unknown.
        "is not a position; turn scores into positions, with 1 as the best": positions % 0.5 > 0,
        f"is past the last of {len(labels)} labels. If no label column is lost and the lowest number is best,"
        " name the columns with --labels": (positions > len(labels)) & (not is_named),
    }
    for cause, is_faulty in faults.items():
        if is_faulty.any():
            row, label = np.argwhere(is_faulty)[0]
            raise table.cell_error(row, columns[label], cause)
    name = "position CSV" if table.relation is None else "ARFF with positions"
    rows = Preferences.from_positions(positions)
    return Rankings(name, columns, tuple(labels), rows.relations, rows.ties)


def positions_text(data: Dataset) -> str:
    stated = data.preferences
    positions = stated.positions()
    written = Preferences.from_positions(positions)
    is_lost = ((written.relations != stated.relations) | (stated.ties & ~written.ties)).any(axis=(1, 2))
    if is_lost.any():
        row = int(is_lost.argmax())
        order = format_order(data.relations[row], data.labels, ties=stated.ties[row])
        raise InputError(
            f"row {row + 1} is {shown(order)}, which positions cannot express. Write it with --to order-csv"
        )
    if invented := int((written.ties & ~stated.ties).any(axis=(1, 2)).sum()):
        cause = f"in {invented:,} rows, labels of unknown order share a position, and will be read as tied"
        warnings.warn(f"{cause}; --to order-csv keeps the difference", LrmlWarning, stacklevel=2)
    names = {tidy(feature.name) for feature in data.features}
    is_numbered = all(label == f"L{at + 1}" and label not in names for at, label in enumerate(data.labels))
    columns = [Column(tidy(label), "unknown" if is_numbered else "position") for label in data.labels]
    rows = ([None if math.isnan(position) else int(position) for position in row.tolist()] for row in positions)
    return table_text(data, columns, rows)


FORMATS = {"csv": Format(positions_text, states_ties=True)}
