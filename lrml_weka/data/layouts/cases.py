"""From a long table's row for each case and label to one row for each case, for training and for new rows alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.columns import holds_dates
from lrml_weka.data.layouts.label_names import joined_labels
from lrml_weka.data.limits import check_table_size
from lrml_weka.data.roles import present
from lrml_weka.data.schema import Schema, option_labels, per_label_name
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.numbers import looks_numeric, read_numbers
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import MISSING, Column, Table, listed, shown
from lrml_weka.data.tables.text import located
from lrml_weka.data.tables.times import duration
from lrml_weka.orders.types import Bools, Ints


def option_places(cases: Ints) -> tuple[tuple[str, ...], Ints]:
    """Return labels for options that have no names, and each row's: its place among the rows of its case."""
    order, places = cases.argsort(kind="stable"), np.empty(len(cases), np.int64)
    places[order] = np.arange(len(cases)) - np.searchsorted(cases[order], cases[order])
    return option_labels(int(places.max()) + 1), places


def filled_places(places: Ints, cases: int, labels: int) -> Bools:
    """Return, in shape (cases, labels), where the long table has a row."""
    return np.bincount(places, minlength=cases * labels).reshape(cases, labels) > 0


def case_codes(table: Table, ids: Sequence[int]) -> Ints:
    """Each row's case, from 0 in order of appearance. Of several ID columns, some may be blank."""
    cases, blanks = np.zeros(table.rows, np.int64), []
    for index in ids:
        texts, codes = table.coded(index)
        blanks.append(np.array([text in (None, "?") for text in texts])[codes])  # `NA` can be an ID: Namibia.
        keys = cases * (len(texts) + 1) + np.where(blanks[-1], 0, codes + 1)
        firsts, cases = np.unique(keys, return_index=True, return_inverse=True)[1:]
        cases = firsts.argsort().argsort()[cases]
    has_no_id, sizes = np.all(blanks, axis=0), np.bincount(cases)[cases]
    for index, is_blank in zip(ids, blanks, strict=True):
        # A sheet that names each case only in its first row would fall apart into cases of one row.
        is_named_once = not is_blank.all() and (sizes[~is_blank] == 1).all()
        if (faulty := is_blank if is_named_once else has_no_id).any():
            raise table.cell_error(int(faulty.argmax()), index, "is missing; a long table needs an ID in every row")
    return cases


def first_filled(table: Table, index: int, keys: Ints) -> tuple[Ints, Bools]:
    """For each row the first row of its key that fills this column, or else -1; and whether it says otherwise."""
    texts, codes = table.coded(index)
    is_filled = np.array([text is not None and text not in MISSING for text in texts])[codes]
    rows = np.flatnonzero(is_filled)
    found, at = np.unique(keys[rows], return_index=True)
    firsts = np.full(keys.max() + 1, -1)
    firsts[found] = rows[at]
    return firsts[keys], is_filled & (codes != codes[firsts[keys]])


def refuse_varying(table: Table, index: int, keys: Ints, cause: str) -> None:
    firsts, differs = first_filled(table, index, keys)
    if differs.any():
        row = int(differs.argmax())
        raise table.cell_error(row, index, f"differs from {table.place(firsts[row])}, which has the same ID{cause}")


def widened(
    table: Table,
    merged: Table,
    columns: Sequence[int],
    places: Ints,
    labels: Sequence[str],
    ignore: Sequence[str] = (),
    is_nameless: bool = False,
) -> Table:
    """`merged`, with each of the long table's `columns` once more for each label. `places` are case × m + label."""
    if not columns:
        return merged
    with located(table.path):
        check_table_size(merged.rows, len(merged.columns) + len(columns) * len(labels))
    added, lines, cells = [], [], [merged.cells(at) for at in range(len(merged.columns))]
    for index in columns:
        column = table.columns[index]
        way_out = f"{flag('ignore', ignore, [column.name])} drops it"
        refuse_varying(table, index, places, f" and label. --per-label needs one value for each; {way_out}")
        if not _holds_numbers(table, index) and is_nameless and column.values is None:
            # Any place may hold any category, also one that it never did in training.
            values = sorted(text for text in table.coded(index)[0] if text and text not in MISSING)
            column = replace(column, kind="nominal", values=tuple(values)) if values else column
        # A case that lacks the label has a missing cell.
        firsts, source = first_filled(table, index, places)[0], np.array(table.cells(index), dtype=object)
        spread = np.full((merged.rows, len(labels)), "?" if table.relation is not None else "", dtype=object)
        spread.flat[places[firsts >= 0]] = source[firsts[firsts >= 0]]
        cells += spread.T.tolist()
        added += [replace(column, name=per_label_name(column.name, label)) for label in labels]
        lines += [table.column_lines[index]] * len(labels)
    _refuse_taken_names(table, added)
    return replace(
        merged,
        columns=[*merged.columns, *added],
        column_lines=[*merged.column_lines, *lines],
        records=((merged.line(row), list(record)) for row, record in enumerate(zip(*cells, strict=True))),
        aside=merged.aside | set(columns),
    )


def _holds_numbers(table: Table, index: int) -> bool:
    """A bad number is refused here, while each cell still has its own line to be reported with."""
    column, texts = table.columns[index], [text for text in table.coded(index)[0] if text and text not in MISSING]
    if column.kind == "numeric" or (column.kind == "unknown" and 2 * sum(map(looks_numeric, texts)) > len(texts)):
        read_numbers(table, index, f". If the column holds categories, head it '{column.name}:nominal'")
        return True
    return holds_dates(table, index) or duration(table.first_text(index)) is not None


def _refuse_taken_names(table: Table, added: Sequence[Column]) -> None:
    uses = Counter(column.name for column in (*table.columns, *added))
    if taken := [column.name for column in added if uses[column.name] > 1]:
        raise table.header_error(f"--per-label would make a second column named {shown(taken[0])}; rename one of them")


def new_cases(table: Table, schema: Schema, ids: Sequence[int]) -> tuple[Table, Schema, Bools | None]:
    """Return rows to predict on, one for each case, with the columns that `--per-label` made in training.

    The schema comes back with room for more nameless options, if a case has more. Last come the labels that each
    case lists, where the table names them. The outcomes may be absent.
    """
    remembered, names = schema.reading, {column.name: at for at, column in enumerate(table.columns)}
    absent = {feature.name for feature in schema.features} - set(names)
    spread = [
        at
        for name, at in names.items()
        if remembered.per_label and all(per_label_name(name, label) in absent for label in schema.labels)
    ]
    label_names = (remembered.long or ())[:-1]
    has_labels = bool(label_names) and len(present(table, label_names)) >= len(label_names)
    lists_offers = remembered.unlisted == "absent" and has_labels
    if not ids:
        if spread or lists_offers:
            name = shown(table.columns[spread[0]].name if spread else label_names[0])
            raise table.header_error(f"{name} has a value for each label, so the rows need their IDs; give --id")
        return table, schema, None
    cases = case_codes(table, ids)
    for name in (feature.name for feature in schema.features if feature.name in names):
        refuse_varying(table, names[name], cases, ". The model has one value of it for each ID")
    merged = table.merged(cases.tolist(), range(len(table.columns)), on_conflict=None)
    if not (spread or lists_offers):
        return merged, schema, None
    if schema.nameless_options:
        options, codes = option_places(cases)
        table.check_size(len(options), rows=1)
        schema = schema.with_options(len(options))
    else:
        codes = _known_labels(table, select(table, label_names), schema.labels)
    labels, places = schema.labels, cases * len(schema.labels) + codes
    return widened(table, merged, spread, places, labels), schema, filled_places(places, merged.rows, len(labels))


def _known_labels(table: Table, columns: Sequence[int], labels: Sequence[str]) -> Ints:
    found, codes = joined_labels(table, columns, may_be_rare=True)
    known = np.array([labels.index(label) if label in labels else -1 for label in found])[codes]
    if (known < 0).any():
        row = int(known.argmin())
        raise table.row_error(row, f"{shown(found[codes[row]])} is not among the model's labels: {listed(labels)}")
    return np.asarray(known)
