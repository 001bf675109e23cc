"""`--offered`: the columns that say which labels were on offer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.layouts.cases import says_yes
from lrml_weka.data.layouts.label_features import columns_by_label
from lrml_weka.data.layouts.rankings import Rankings
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.data.truth import Truth
from lrml_weka.orders.types import Bools


def offered_in_wide(table: Table, columns: Sequence[int], labels: Sequence[str]) -> Bools:
    """Return, in shape (rows, m), the labels on offer. One without a column of its own always is."""
    offered = np.ones((table.rows, len(labels)), bool)
    for own in columns_by_label(table, columns, labels, "--offered").values():
        for label, index in own.items():
            offered[:, label] &= says_yes(table, [index])
    return offered


def refuse_empty_offers(table: Table, offered: Bools) -> None:
    if (is_empty := ~offered.any(axis=1)).any():
        raise table.row_error(int(is_empty.argmax()), "no label is on offer here")


def among_offered(table: Table, rankings: Rankings, offered: Bools, unlisted: str | None) -> Truth:
    """Return the truth in which the labels that were not on offer are absent. `unlisted` concerns the others."""
    truth, values = rankings.truth, rankings.truth.values
    refuse_empty_offers(table, offered)
    # A cost or a score of what was not on offer is only a filler, but a choice of it is a contradiction.
    if not values or values.mark_one_choice:
        is_ahead = (truth.dense.relations & offered[:, None, :]).any(axis=2) & ~offered
        if is_ahead.any():
            row, label = np.argwhere(is_ahead)[0]
            cause = f"{shown(rankings.labels[label])} is preferred to another label, but --offered says that it was not"
            raise table.row_error(row, f"{cause} on offer")
    if values:
        numbers = replace(values, numbers=np.where(offered, values.numbers, np.nan), unlisted=unlisted).known
        values = replace(values, numbers=np.where(offered, numbers, np.nan), unlisted="absent")
    members = None if truth.in_partial_order is None else truth.in_partial_order & offered
    rows = truth.with_unlisted(unlisted).dense.restricted(offered[:, :, None] & offered[:, None, :])
    return Truth(rows, values, "absent", offered, in_partial_order=members)
