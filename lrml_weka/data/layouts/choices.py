"""Labels listed from best to worst: a column for each choice, or one column of lists such as `a;b;c;`."""

import re
from collections.abc import Sequence

import numpy as np

from lrml_weka.data.layouts.label_names import label_codes, natural_order, sorted_labels
from lrml_weka.data.layouts.rankings import (
    Rankings,
    check_labels,
    declared_columns,
    dense_truth,
    free_columns,
    named_columns,
    numbered_columns,
)
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.headings import ORDER_COLUMN
from lrml_weka.data.tables.selection import is_wildcard
from lrml_weka.data.tables.table import MISSING, Table, shown
from lrml_weka.orders.relations import from_positions


def read(table: Table, options: ReadOptions) -> Rankings | None:
    columns = named_columns(table, options.labels) if options.labels else _unnamed_columns(table, options)
    if len(columns) == 1 and (mark := list_mark(table, columns[0], options.values == "choices")):
        return _read_lists(table, columns[0], mark)
    if options.values != "choices" or len(columns) == 1:
        return None
    if not columns:
        raise table.header_error("--values choices needs --labels to name the columns, the first choice first")
    names = {at: table.columns[at].name for at in columns}
    is_counted = len({re.sub("[0-9]+", "", name) for name in names.values()}) == 1
    if is_counted and any(is_wildcard(table, pattern) for pattern in options.labels or ()):
        columns = sorted(columns, key=lambda at: natural_order(names[at]))  # Sorted as text, 10 stands before 2.
    table.refuse_totals_row()
    labels, codes = label_codes(table, columns)
    check_labels(table, labels, columns[0])
    positions = np.full((table.rows, len(labels)), np.nan)
    for place, (index, chosen) in enumerate(zip(columns, codes.T, strict=True), start=1):
        rows = np.flatnonzero(chosen >= 0)
        if (repeated := rows[positions[rows, chosen[rows]] > 0]).size:
            raise table.cell_error(repeated[0], index, "is chosen twice in this row")
        positions[rows, chosen[rows]] = place
    return Rankings("choices", columns, labels, dense_truth(from_positions(positions)))


def _unnamed_columns(table: Table, options: ReadOptions) -> Sequence[int]:
    if numbered := numbered_columns(table):
        return [at for _, at in numbered] if options.values == "choices" else []
    if declared_columns(table, "order") or declared_columns(table, "position"):
        return []
    return [at for at in free_columns(table) if table.columns[at].name.lower() == ORDER_COLUMN][:1]


def list_mark(table: Table, index: int, is_announced: bool = False) -> str | None:
    """What joins the labels, if the column holds lists. Commas are too common in text to count unannounced."""
    if table.columns[index].kind == "order":
        return None
    filled = [text for text in set(table.texts(index)) if text and text not in MISSING]
    has_orders = any((">" in text or "≻" in text) and not text.endswith(";") for text in filled)
    for mark in ";," if is_announced else ";":
        if any(mark in text for text in filled) and (is_announced or not has_orders):
            return mark
    return None


def _read_lists(table: Table, index: int, mark: str) -> Rankings:
    texts = ["" if text is None or text in MISSING else text for text in table.texts(index)]
    distinct: dict[str, int] = {}
    codes = [distinct.setdefault(text, len(distinct)) for text in texts]
    lists = {text: [part.strip() for part in text.split(mark) if part.strip()] for text in distinct}
    places: dict[str, list[tuple[int, int]]] = {}
    for row, text in enumerate(texts):
        for label in lists[text]:
            if len(places.setdefault(label, [])) < 2:
                places[label].append((row, index))
    labels = sorted_labels(table, places)
    check_labels(table, labels, index)
    numbers = {label: number for number, label in enumerate(labels)}
    positions = np.full((len(distinct), len(labels)), np.nan)
    for text, code in distinct.items():
        for place, label in enumerate(lists[text], start=1):
            if positions[code, numbers[label]] > 0:
                raise table.cell_error(texts.index(text), index, f"repeats the label {shown(label)}")
            positions[code, numbers[label]] = place
    return Rankings("lists", [index], labels, dense_truth(from_positions(positions)[codes]))
