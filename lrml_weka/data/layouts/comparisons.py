"""A log of choices between two labels, one comparison a row. It costs what its rows do, however many the labels."""

import numpy as np

from lrml_weka.data.layouts.label_features import per_label_columns, spread_sides
from lrml_weka.data.layouts.label_names import label_codes
from lrml_weka.data.layouts.outcomes import (
    FIRST,
    SECOND,
    TIE,
    are_two_sides,
    by_counts,
    by_numbers,
    by_winner,
    outcome_columns,
)
from lrml_weka.data.layouts.rankings import Rankings, check_labels, free_columns
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.schema import per_label_names
from lrml_weka.data.tables.advice import flag_value
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.data.truth import Truth
from lrml_weka.errors import warn
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Bools, Floats, Ints


def read(table: Table, options: ReadOptions) -> Rankings | None:
    if not options.pairs:
        return None
    columns = select(table, options.pairs)
    if len(columns) not in (2, 3, 4):
        raise table.header_error(
            "--pairs takes the columns of two labels and of the winner, of two labels and of their two scores, "
            "or of the winner and the loser"
        )
    if options.values and (len(columns) < 4 or options.values == "choices"):
        raise table.header_error(f"with these columns, --pairs takes no --values {options.values}")
    labels, codes = label_codes(table, columns[:2], may_be_rare=True)
    check_labels(table, labels, columns[0], rows=1)
    if (unnamed := np.argwhere(codes < 0)).size:
        raise table.cell_error(unnamed[0, 0], columns[unnamed[0, 1]], "names no label")
    if options.unlisted == "last":
        raise table.header_error(
            "a comparison of two labels says nothing of the others, so --pairs takes no --unlisted last"
        )
    if (is_alone := codes[:, 0] == codes[:, 1]).any():
        table, codes = _without_self_matches(table, columns, is_alone), codes[~is_alone]
    counts = None
    if len(columns) == 2:
        _doubt_that_first_wins(table, columns)
        outcomes = np.full(table.rows, FIRST)
    elif len(columns) == 3:
        outcomes = by_winner(table, columns, labels, codes)
    elif options.values == "counts":
        rows, outcomes, counts = by_counts(table, columns)
        table, codes = table.take(rows), codes[rows]
    else:
        outcomes = by_numbers(table, columns, options)
    truth = Truth(_listed(len(labels), codes, outcomes), first_side=codes[:, 0].copy() if len(columns) > 2 else None)
    table, topics = spread_sides(table, per_label_columns(table, columns, options), columns[:2], codes, labels)
    per_label = per_label_names(topics, labels)
    return Rankings("log of comparisons", columns, labels, truth, table=table, counts=counts, per_label=per_label)


def _without_self_matches(table: Table, columns: list[int], is_alone: Bools) -> Table:
    first, count = int(is_alone.argmax()), int(is_alone.sum())
    if is_alone.all():
        raise table.cell_error(first, columns[1], "is compared with itself, as in every row")
    rows = f"{count:,} rows" if count > 1 else "1 row"
    warn(f"{table.path}: left out {rows} in which a label meets itself, first on {table.place(first)}")
    return table.take(np.flatnonzero(~is_alone))


def _listed(labels: int, codes: Ints, outcomes: Floats) -> ListedPairs:
    is_known = ~np.isnan(outcomes)
    (first, second), outcomes = codes[is_known].T, outcomes[is_known]
    tied = outcomes == TIE
    swaps = np.where(tied, first > second, outcomes == SECOND)
    starts = np.concatenate([[0], is_known.cumsum()])
    return ListedPairs(labels, starts, np.where(swaps, second, first), np.where(swaps, first, second), tied)


def _doubt_that_first_wins(table: Table, columns: list[int]) -> None:
    names = [table.columns[at].name for at in columns]
    if are_two_sides(*names):
        others = outcome_columns(table, columns, free_columns(table))
        told = [table.columns[at].name for at in others] or ["WINNER"]
        warn(
            f"{table.path}: {shown(names[0])} was read as the winner of every row. "
            f"If the file says elsewhere who won, give --pairs {flag_value([*names, *told])}"
        )
