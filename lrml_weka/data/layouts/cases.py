"""From a long table's row for each case and label to one row for each case, for training and for new rows alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.columns import holds_dates
from lrml_weka.data.limits import check_table_size
from lrml_weka.data.schema import option_labels, per_label_name
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.numbers import looks_numeric, number_of, read_numbers
from lrml_weka.data.tables.table import MISSING, Column, Table, shown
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
    """Return each row's case, from 0 in order of appearance. Of several ID columns, some may be blank."""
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
    """Return for each row the first row of its key that fills this column, or -1; and whether the two differ."""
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


def says_yes(table: Table, columns: Sequence[int]) -> Bools:
    """Return the rows in which none of these columns is empty, 0, no or false."""
    found = np.ones(table.rows, bool)
    for index in columns:
        texts, codes = table.coded(index)
        found &= np.array([bool(text) and text not in MISSING and not is_no(text, table) for text in texts])[codes]
    return found


def is_no(text: str | None, table: Table) -> bool:
    return (text or "").lower() in ("no", "n", "false", "f") or number_of(text or "", table.decimal_mark) == 0


def widened(
    table: Table,
    merged: Table,
    columns: Sequence[int],
    places: Ints,
    labels: Sequence[str],
    ignore: Sequence[str] = (),
    is_nameless: bool = False,
) -> Table:
    """Return `merged` with each of the long table's `columns` once for each label. `places` are case × m + label."""
    spread = {}
    for index in columns:
        column = table.columns[index]
        way_out = f"{flag('ignore', ignore, [column.name])} drops it"
        refuse_varying(table, index, places, f" and label. --per-label needs one value for each; {way_out}")
        if not _holds_numbers(table, index) and is_nameless and column.values is None:
            # Any place may hold any category, also one that it never did in training.
            values = sorted(text for text in table.coded(index)[0] if text and text not in MISSING)
            column = replace(column, kind="nominal", values=tuple(values)) if values else column
        firsts, source = first_filled(table, index, places)[0], np.array(table.cells(index), dtype=object)
        spread[column] = (places[firsts >= 0], source[firsts[firsts >= 0]])
    return with_label_columns(merged, spread, labels, columns)


def with_label_columns(
    table: Table,
    spread: Mapping[Column, tuple[Ints, NDArray[np.object_]]],
    labels: Sequence[str],
    sources: Sequence[int],
) -> Table:
    """Return the table with each column of `spread` once for each label, and with their `sources` set aside.

    Each comes with its places, as row × m + label, and their cells. All other cells are missing.
    """
    if not spread:
        return table
    with located(table.path):
        check_table_size(table.rows, len(table.columns) + len(spread) * len(labels))
    added, cells = [], [table.cells(at) for at in range(len(table.columns))]
    for column, (places, filled) in spread.items():
        block = np.full((table.rows, len(labels)), "?" if table.relation is not None else "", dtype=object)
        block.flat[places] = filled
        cells += block.T.tolist()
        added += [replace(column, name=per_label_name(column.name, label)) for label in labels]
    # In a log, `length_a` may be the column of a side, and also that of the label `a`.
    names = {column.name for column in added}
    kept = [
        replace(column, name=f"{column.name} (side)") if at in sources and column.name in names else column
        for at, column in enumerate(table.columns)
    ]
    _refuse_taken_names(table, [*kept, *added])
    return replace(
        table,
        columns=[*kept, *added],
        column_lines=[*table.column_lines, *[table.column_lines[sources[0]]] * len(added)],
        records=((table.line(row), list(record)) for row, record in enumerate(zip(*cells, strict=True))),
        aside=table.aside | set(sources),
    )


def _holds_numbers(table: Table, index: int) -> bool:
    """Return whether a column holds numbers. A bad one is refused here, while each cell still has its line."""
    column, texts = table.columns[index], [text for text in table.coded(index)[0] if text and text not in MISSING]
    if column.kind == "numeric" or (column.kind == "unknown" and 2 * sum(map(looks_numeric, texts)) > len(texts)):
        read_numbers(table, index, f". If the column holds categories, head it '{column.name}:nominal'")
        return True
    return holds_dates(table, index) or duration(table.first_text(index)) is not None


def _refuse_taken_names(table: Table, columns: Sequence[Column]) -> None:
    uses = Counter(column.name for column in columns)
    if taken := [column.name for column in columns[len(table.columns) :] if uses[column.name] > 1]:
        raise table.header_error(f"--per-label would make a second column named {shown(taken[0])}; rename one of them")
