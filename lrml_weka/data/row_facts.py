"""Each row's group, weight and fold, from their columns."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from lrml_weka.data.roles import row_codes
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats, Ints


def _groups(table: Table, index: int) -> Ints:
    return np.array(row_codes(table, [index], "--group needs one in every row"))


def _weights(table: Table, index: int) -> Floats:
    weights = read_numbers(table, index, "; --weight needs a number in every row")
    for is_wrong, fault in ((np.isnan(weights), "missing"), (weights < 0, "negative")):
        if is_wrong.any():
            cause = f"is {fault}; --weight needs 0 or more in every row, and a row of weight 0 does not count"
            raise table.cell_error(int(is_wrong.argmax()), index, cause)
    if not weights.any():
        cause = f"every weight in column {shown(table.columns[index].name)} is 0, so no row would count"
        raise table.header_error(cause, index)
    return weights


def _folds(table: Table, index: int) -> Ints:
    """Numbered in the order of the column's values, which for numbers puts 10 after 9."""
    row_codes(table, [index], "--folds needs one in every row")
    values = np.array(table.texts(index), dtype=object)
    with suppress(InputError):
        values = read_numbers(table, index)
    if values.dtype != object and np.isnan(values).any():
        raise table.cell_error(int(np.isnan(values).argmax()), index, "is missing; --folds needs one in every row")
    return np.unique(values, return_inverse=True)[1]


#: By the name of the flag: the field of `Dataset`, and how its column is read.
FACTS: dict[str, tuple[str, Callable[[Table, int], Floats | Ints]]] = {
    "group": ("groups", _groups),
    "weight": ("weights", _weights),
    "folds": ("folds", _folds),
}
