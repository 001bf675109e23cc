"""A column for each label, holding its position, its cost or its score."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.layouts.csv_writer import table_text
from lrml_weka.data.layouts.rankings import (
    Format,
    Rankings,
    check_labels,
    declared_columns,
    named_columns,
    numbered_columns,
)
from lrml_weka.data.layouts.values import (
    check_positions,
    has_words,
    hold_durations,
    look_like_positions,
    ordinal,
    read_values,
    say_how_read,
    truth_of,
)
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.headings import NUMBERED_LABEL
from lrml_weka.data.tables.selection import is_wildcard
from lrml_weka.data.tables.surveys import ITEM_MARK
from lrml_weka.data.tables.table import Column, Table, quoted, shown, tidy
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.notation import format_order
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats


def read(table: Table, options: ReadOptions) -> Rankings | None:
    """Return the rankings in the columns that the user names, that the header marks, or that are L1, L2, …"""
    if options.labels:
        columns = named_columns(table, options.labels)
        return _read(table, columns, _label_names(table, columns, options.labels), options)
    if marked := declared_columns(table, "position"):
        return _read(table, marked, [table.columns[at].name for at in marked], options)
    if not (numbered := numbered_columns(table)):
        return None
    columns = [at for _, at in numbered]
    if [number for number, _ in numbered] != list(range(1, len(numbered) + 1)):
        names = quoted([table.columns[at].name for at in columns])
        raise table.header_error(f"{names} do not count up from L1; name the label columns with --labels")
    return _read(table, columns, [f"L{number}" for number, _ in numbered], options)


def _read(table: Table, columns: list[int], names: Sequence[str], options: ReadOptions) -> Rankings:
    labels, values = tuple(names), options.values
    check_labels(table, labels, columns[0])
    table.refuse_totals_row()
    numbers = read_values(table, columns, values, options.na)
    if values in (None, "positions"):
        check_positions(table, numbers, columns, None if options.labels else len(labels), options.na)
    truth = truth_of(numbers, values, hold_durations(table, columns))
    rows = truth.dense
    if options.labels and values is None and not _are_plainly_positions(table, columns, labels, numbers, rows):
        say_how_read(table, rows, labels, "--values choices if each column holds the code of a choice, ")
    kind = values or "positions"
    name = f"{kind.removesuffix('s')} CSV" if table.relation is None else f"ARFF with {kind}"
    return Rankings(name, columns, labels, truth)


def _label_names(table: Table, columns: list[int], given: Sequence[str]) -> Sequence[str]:
    """Return the labels. A survey's grid asks one question about each: `Question - bus`, or `Question [bus]`."""
    if table.is_headerless:
        return [f"L{at + 1}" for at in range(len(columns))]
    names = [table.columns[at].name for at in columns]
    has_wildcard = any(is_wildcard(table, pattern) for pattern in given)
    captions = [table.columns[at].caption for at in columns]
    spellings = [captions, names] if has_wildcard or any(has_words(table, at) for at in columns) else [captions]
    for texts in spellings:
        shared = "".join(
            first for first, *_ in takewhile(lambda signs: len(set(signs)) == 1, zip(*texts, strict=False))
        )
        for opening, closing in ((ITEM_MARK, ""), ("[", "]")):
            start = shared.rfind(opening) + len(opening)
            items = [text[start:].removesuffix(closing).strip() for text in texts if text.endswith(closing)]
            if opening in shared and len(set(items) - {""}) == len(columns) and not all(map(str.isdigit, items)):
                return items
    return names if has_wildcard or len(given) != len(columns) else given


def _are_plainly_positions(
    table: Table, columns: list[int], labels: Sequence[str], numbers: Floats, rows: Preferences
) -> bool:
    if all(table.columns[at].kind == "position" for at in columns) or any(has_words(table, at) for at in columns):
        return True
    # Under `Q4[1]`, `Q4[2]`, … or `first`, `second`, … the codes of choices look just like positions.
    is_counted = len({re.sub(r"[0-9]+", "", label) for label in labels}) == 1 or all(map(ordinal, labels))
    is_numbered = not table.is_headerless and all(map(NUMBERED_LABEL.fullmatch, labels))
    return (is_numbered or not is_counted) and look_like_positions(numbers, rows)


def positions_text(data: Dataset) -> str:
    stated = data.preferences
    positions = np.where(data.truth.lone_labels, 1, stated.positions())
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
        warn(f"{cause}; --to order-csv keeps the difference")
    names = {tidy(feature.name) for feature in data.features}
    is_numbered = all(label == f"L{at + 1}" and label not in names for at, label in enumerate(data.labels))
    columns = [Column(tidy(label), "unknown" if is_numbered else "position") for label in data.labels]
    rows = ([None if math.isnan(position) else int(position) for position in row.tolist()] for row in positions)
    return table_text(data, columns, rows)


FORMATS = {"csv": Format(positions_text, states_ties=True, keeps_ids=True)}
