"""One column of orders such as `b > a > c`: in a CSV file, or as WEKA-LR's RANKING attribute."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.layouts.arff_writer import arff_text, attribute, braced, feature_rows, relation_name
from lrml_weka.data.layouts.csv_writer import table_text
from lrml_weka.data.layouts.label_names import labels_in_use, natural_order
from lrml_weka.data.layouts.rankings import (
    Format,
    Rankings,
    check_labels,
    declared_columns,
    dense_truth,
    free_columns,
    named_columns,
    numbered_columns,
)
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.arff_syntax import quote
from lrml_weka.data.tables.headings import ORDER_COLUMN
from lrml_weka.data.tables.numbers import looks_numeric
from lrml_weka.data.tables.table import MISSING, Column, Table, folded, quoted, shown, tidy
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.notation import NOTHING, format_orders, parse_chains, quote_label, stated_pairs
from lrml_weka.orders.relations import ranked_labels

_ORDER_LIKE = re.compile(r"[^\s>≻-]\s*+[>≻]\s*+[^\s=]")


def read(table: Table, options: ReadOptions) -> Rankings | None:
    if options.labels:
        columns = named_columns(table, options.labels)
        index = columns[0] if len(columns) == 1 else None
    else:
        index = _order_column(table)
    if index is not None and options.values not in (None, "choices"):
        cause = f"--values {options.values} needs a column for each label, but {table.columns[index].name!r} is one"
        raise table.header_error(f"{cause}; name them all with --labels", index)
    return None if index is None else _read_orders(table, index)


def _order_column(table: Table) -> int | None:
    """Return the column that the header marks, or else the only one whose cells read `a > b`."""
    if declared := declared_columns(table, "order"):
        return declared[-1]
    if declared_columns(table, "position"):
        return None
    free, numbered = free_columns(table), numbered_columns(table)
    headed = [at for at in free if table.columns[at].name.lower() == ORDER_COLUMN]
    found = [at for at in headed if _share_of_orders(table, at) > 0]
    if len(numbered) > 1 and found:
        raise table.header_error(
            f"both {ORDER_COLUMN!r} and the columns L1, L2, … could hold the rankings; choose with --labels"
        )
    if not found and len(numbered) < 2:
        found = [at for at in free if _share_of_orders(table, at) >= 0.5]
    if len(found) > 1:
        names = quoted([table.columns[at].name for at in found])
        raise table.header_error(f"{names} could each hold the rankings; choose one with --labels")
    return next(iter(found or ([] if numbered else headed)), None)


def _share_of_orders(table: Table, index: int) -> float:
    if table.columns[index].kind in ("numeric", "date"):
        return 0.0
    filled = [cell for cell in table.cells(index) if cell.strip() not in MISSING]
    return sum(bool(_ORDER_LIKE.search(cell)) for cell in filled) / max(len(filled), 1)


def _read_orders(table: Table, index: int) -> Rankings:
    column = table.columns[index]
    declared = column.values if column.kind == "order" else None
    table.check_size(len(declared or ()))
    texts = ["" if text is None or text in MISSING else text for text in table.texts(index)]
    if declared is None:
        texts = unglued(table, index, texts)
    distinct: dict[str, int] = {}
    codes = [distinct.setdefault(text, len(distinct)) for text in texts]
    labels = labels_in_use(table, index, texts) if declared is None else declared
    check_labels(table, labels, index)
    heading = re.split(r"\s*+[>≻=|]\s*+", column.name)
    is_ranking = declared is None and len(heading) > 1 and set(heading) <= set(labels)
    if is_ranking and any(looks_numeric(other.name) for other in table.columns):
        raise table.header_error("found a row of data where the header should be; --no-header reads such a file")
    numbers = {label: number for number, label in enumerate(labels)}
    named = np.zeros((len(distinct), len(labels)), bool)
    relations, ties = np.empty((2, len(distinct), len(labels), len(labels)), dtype=bool)
    for text, code in distinct.items():
        try:
            relations[code], ties[code] = stated_pairs(chains := parse_chains(text, numbers), numbers)
            named[code, [numbers[label] for chain in chains for group in chain for label in group]] = True
        except InputError as error:
            raise table.cell_error(texts.index(text), index, f"is not a ranking: {error}") from None
    name = "order CSV" if table.relation is None else "WEKA-LR xarff" if column.kind == "order" else "ARFF with orders"
    truth = dense_truth(relations[codes], ties[codes] if ties.any() else None, listed=named[codes])
    return Rankings("PrefLib" if table.count_columns else name, [index], labels, truth, states_pairs=True)


def xarff_text(data: Dataset) -> str:
    name = "L"
    while any(feature.name == name for feature in data.features):
        name += "_"
    attributes = [*map(attribute, data.features), f"@attribute {name} RANKING {braced(data.labels)}"]
    orders = _with_lone_labels(format_orders(data.relations, data.labels, plain=True), data)
    rows = (
        [*cells, order if order == NOTHING else quote(order)]
        for cells, order in zip(feature_rows(data), orders, strict=True)
    )
    return arff_text(relation_name(data), attributes, rows)


def orders_text(data: Dataset) -> str:
    name = ORDER_COLUMN
    while any(tidy(feature.name) == name for feature in data.features):
        name += "_"
    is_plain = name == ORDER_COLUMN and _cells_tell_labels(data)
    column = Column(name) if is_plain else Column(name, "order", data.labels)
    orders = _with_lone_labels(format_orders(data.relations, data.labels, ties=data.preferences.ties), data)
    return table_text(data, [column], ([order] for order in orders))


def _with_lone_labels(orders: list[str], data: Dataset) -> list[str]:
    for row, label in np.argwhere(data.truth.lone_labels):
        name = data.labels[label]
        orders[row] = f'"{name}"' if name in MISSING else quote_label(name)
    return orders


def _cells_tell_labels(data: Dataset) -> bool:
    """Return whether a reader finds these labels in this order, and doubts none of them."""
    return (
        list(data.labels) == sorted(data.labels, key=natural_order)
        and len({folded(label) for label in data.labels}) == len(data.labels)
        and all(label.isalnum() and label == tidy(label) for label in data.labels)
        and not has_glued_ties(format_orders(data.relations, data.labels, ties=data.preferences.ties))
        and bool((ranked_labels(data.preferences.known).sum(axis=0) > 1).all())
    )


FORMATS = {"xarff": Format(xarff_text), "order-csv": Format(orders_text, states_ties=True, keeps_ids=True)}


def has_glued_ties(texts: Iterable[str]) -> bool:
    """Return whether no cell repeats a letter, and the longer names are made of letters that other cells rank apart."""
    rows_glued, groups, alphabets = 0, set(), set()
    for text, rows in Counter(texts).items():
        parts = _parts(text)
        letters = "".join(parts)
        if text and (not letters.isalnum() or len(set(letters)) < len(letters) or not all(parts)):
            return False
        rows_glued += rows * (len(letters) > len(parts))
        groups.update(parts)
        alphabets.add(frozenset(letters))
    if rows_glued < 2:  # One row is more likely a typing error.
        return False
    is_complete = len(alphabets - {frozenset()}) == 1
    # `12` beside `1` and `2` is a number, unless every row has each digit once.
    spelled = [group for group in groups if len(group) > 1 and group.isalpha() and groups.issuperset(group)]
    return bool(spelled) or (is_complete and sum(map(len, groups)) > len(set("".join(groups))))


def unglued(table: Table, index: int, texts: list[str]) -> list[str]:
    if not has_glued_ties(texts):
        return texts
    spelled = {text: " > ".join(" = ".join(part) for part in _parts(text)) for text in set(texts)}
    row = next(row for row, text in enumerate(texts) if "=" in spelled[text])
    warn(
        f"{table.path}: letters that stand together were read as tied labels, so {shown(texts[row])} on "
        f"{table.place(row)} is {spelled[texts[row]]}. If they are whole names, list the labels in the heading, "
        f"as in '{table.columns[index].name}:labels{{a,b,ab}}'"
    )
    return [spelled[text] for text in texts]


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split("[>≻]", text)]
