"""A row for each instance and label, with that label's position, cost or score."""

from collections.abc import Collection, Sequence

import numpy as np

from lrml_weka.data.layouts.label_names import label_codes
from lrml_weka.data.layouts.rankings import Rankings, check_labels
from lrml_weka.data.layouts.values import (
    check_positions,
    look_like_positions,
    read_values,
    say_how_read,
    truth_of,
)
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.roles import row_codes
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table


def read(table: Table, options: ReadOptions) -> Rankings | None:
    if not options.long:
        return None
    columns = select(table, options.long)
    if len(columns) != 2 or options.values == "choices":
        raise table.header_error(
            "--long takes two columns: that of the labels, and that of their positions, costs or scores"
        )
    if not options.id:
        raise table.header_error("--long needs --id, to tell which rows belong together")
    table.refuse_totals_row()
    ids = select(table, options.id)
    instances = np.array(row_codes(table, ids, "--long needs an ID in every row"))
    labels, codes = label_codes(table, columns[:1])
    count = int(instances.max()) + 1
    check_labels(table, labels, columns[0], count)
    if (unnamed := np.flatnonzero(codes[:, 0] < 0)).size:
        raise table.cell_error(unnamed[0], columns[0], "names no label")
    places = instances * len(labels) + codes[:, 0]
    firsts, first_of = np.unique(places, return_index=True, return_inverse=True)[1:]
    if (repeats := np.flatnonzero(firsts[first_of] != np.arange(table.rows))).size:
        cause = (
            f"is also on line {table.line(firsts[first_of[repeats[0]]])} with this ID; --id can name several columns"
        )
        raise table.cell_error(repeats[0], columns[0], cause)
    numbers = np.full((count, len(labels)), np.nan)
    numbers.flat[places] = cells = read_values(table, columns[1], options.values)
    if options.values in (None, "positions"):
        check_positions(table, cells[:, None], columns[1:], most=None)
    truth = truth_of(numbers, options.values)
    rows = truth.dense
    kept = set(range(len(table.columns))) - set(columns) - table.aside
    merged = one_row_each(
        table, instances.tolist(), {*kept, *ids, *select(table, [options.group] if options.group else [])}
    )
    if options.values is None and not look_like_positions(numbers, rows):
        say_how_read(merged, rows, labels)
    return Rankings("long table", columns, labels, truth, table=merged)


def one_row_each(table: Table, instances: Sequence[int], columns: Collection[int]) -> Table:
    return table.merged(
        instances, columns, ", which has the same ID. A feature has one value for each ID; --ignore drops it"
    )
