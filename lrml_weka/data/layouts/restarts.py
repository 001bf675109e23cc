"""IDs of a long table that start again for each person, so that equal ones are different cases."""

from collections.abc import Sequence

import numpy as np

from lrml_weka.data.persons import is_named_like_a_person
from lrml_weka.data.roles import names_of
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.orders.types import Bools, Ints


def refuse_merged_choices(table: Table, ids: Sequence[int], others: Sequence[int], cases: Ints, chosen: Bools) -> None:
    """Refuse cases with several chosen labels that one of the `others`, or the order of rows, splits into choices."""
    if np.bincount(cases, chosen).max() <= 1:
        return
    for index in others:
        if _are_single_choices(_split_by(table, index, cases), chosen):
            raise table.header_error(_advice(table, ids, index), index)
    runs = np.cumsum(np.diff(cases, prepend=0) != 0)
    if _are_single_choices(runs, chosen):
        row = int((runs != cases).argmax())
        cause = "starts a further choice under an ID that was used before"
        raise table.cell_error(row, ids[0], f"{cause}. Give each choice its own ID; --id can name several columns")


def refuse_merged_persons(table: Table, ids: Sequence[int], others: Sequence[int], cases: Ints) -> None:
    """Refuse cases that hold several rows of each of several persons."""
    for index in others:
        if is_named_like_a_person(table.columns[index].name):
            parts = _split_by(table, index, cases)
            if parts.max() > cases.max() and np.bincount(parts).min() > 1:
                raise table.header_error(_advice(table, ids, index), index)


def _split_by(table: Table, index: int, cases: Ints) -> Ints:
    texts, codes = table.coded(index)
    return np.unique(cases * len(texts) + codes, return_inverse=True)[1]


def _are_single_choices(cases: Ints, chosen: Bools) -> bool:
    return bool(np.bincount(cases, chosen).max() == 1 and np.median(np.bincount(cases)) > 1)


def _advice(table: Table, ids: Sequence[int], index: int) -> str:
    name = table.columns[index].name
    cause = f"the same IDs recur for each {shown(name)}, so different cases would pass for one"
    return f"{cause}; give {flag('id', [name], names_of(table, ids))}"
