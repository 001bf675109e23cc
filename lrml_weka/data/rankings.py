"""Find and read the rankings of a table: a column of positions for each label, or one column of orders."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrml_weka.data.headings import NUMBERED_LABEL, ORDER_COLUMN
from lrml_weka.data.label_names import labels_in_use
from lrml_weka.data.numbers import read_numbers
from lrml_weka.data.table import MISSING, Table, listed
from lrml_weka.errors import InputError
from lrml_weka.orders.notation import parse_chains, relation_of
from lrml_weka.orders.relations import closure, fits_positions, from_positions, has_cycle
from lrml_weka.orders.types import Relations

_ORDER_LIKE = re.compile(r"[^\s>≻-]\s*+[>≻]\s*+[^\s=]")


@dataclass(frozen=True, eq=False)
class Rankings:
    #: "positions", "orders" or "pairs".
    form: str
    columns: Sequence[int]
    labels: tuple[str, ...]
    relations: Relations


def named_rankings(table: Table, names: Sequence[str]) -> Rankings:
    """The columns that the user named: one of orders, or several of positions."""
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError.at(table.path, None, f"--labels repeats {listed(repeated)}")
    columns = table.find(names, label=True)
    if len(columns) == 1:
        return _read_orders(table, columns[0])
    return _read_positions(table, columns, names, is_named=True)


def found_rankings(table: Table) -> Rankings | None:
    """The columns that the header marks, or else the only one whose cells read `a > b`."""
    marked = [at for at, column in enumerate(table.columns) if column.kind == "position"]
    orders = [at for at, column in enumerate(table.columns) if column.kind == "order"]
    if orders:
        return _read_orders(table, orders[-1])
    if marked:
        return _read_positions(table, marked, [table.columns[at].name for at in marked])
    # In ARFF every column has a type. In CSV a declared type makes the column a feature.
    is_arff = table.relation is not None
    free = {at: column for at, column in enumerate(table.columns) if is_arff or column.kind == "unknown"}
    numbered = sorted(
        (int(match[1]), at) for at, column in free.items() if (match := NUMBERED_LABEL.fullmatch(column.name))
    )
    headed = [at for at, column in free.items() if column.name.lower() == ORDER_COLUMN]
    named = [at for at in headed if _share_of_orders(table, at) > 0]
    if len(numbered) > 1 and named:
        raise table.header_error(
            f"both {ORDER_COLUMN!r} and the columns L1, L2, … could hold the rankings; choose with --labels"
        )
    if not named and len(numbered) < 2:
        named = [at for at in free if _share_of_orders(table, at) >= 0.5]
    if len(named) > 1:
        names = listed([free[at].name for at in named])
        raise table.header_error(f"{names} could each hold the rankings; choose one with --labels")
    if named:
        return _read_orders(table, named[0])
    if not numbered:
        return _read_orders(table, headed[0]) if headed else None
    columns = [at for _, at in numbered]
    if [number for number, _ in numbered] != list(range(1, len(numbered) + 1)):
        names = listed([free[at].name for at in columns])
        raise table.header_error(f"{names} do not count up from L1; name the label columns with --labels")
    return _read_positions(table, columns, [f"L{number}" for number, _ in numbered])


def refuse_cycles(table: Table, rankings: Rankings) -> None:
    suspects = np.flatnonzero(~fits_positions(rankings.relations))
    cyclic = suspects[has_cycle(rankings.relations[suspects])]
    if len(cyclic):
        relation = rankings.relations[cyclic[0]]
        if len(conflicts := np.argwhere(relation & relation.T)):
            first, second = (rankings.labels[label] for label in conflicts[0])
            fault = f"a conflict, a cycle of two: {first!r} is both above and below {second!r}"
        else:
            on_cycle = np.flatnonzero(closure(relation[None])[0].diagonal())
            fault = f"a cycle among {listed([rankings.labels[label] for label in on_cycle])}"
        raise table.row_error(int(cyclic[0]), f"the ranking has {fault}; only a prediction may have one")


def _share_of_orders(table: Table, index: int) -> float:
    if table.columns[index].kind in ("numeric", "date"):
        return 0.0
    filled = [cell for cell in table.cells(index) if cell.strip() not in MISSING]
    return sum(bool(_ORDER_LIKE.search(cell)) for cell in filled) / max(len(filled), 1)


def _check_labels(table: Table, labels: Sequence[str], index: int) -> None:
    if len(labels) < 2:
        found = f"only {listed(labels)}" if labels else "none"
        raise table.header_error(f"a ranking needs at least two labels, but the file has {found}", index)
    table.check_size(len(labels))


def _read_positions(table: Table, columns: Sequence[int], labels: Sequence[str], is_named: bool = False) -> Rankings:
    _check_labels(table, labels, columns[0])
    table.refuse_totals_row()
    advice = "; a label's cell holds its position, or nothing"
    positions = np.column_stack([read_numbers(table, index, advice) for index in columns])
    faults = {
        "is not a position: 1 is best, and an unranked label's cell is empty": positions < 1,
        # Halves are the average ranks of tied labels. Anything finer is a score, whose direction is unknown.
        "is not a position; turn scores into positions, with 1 as the best": positions % 0.5 > 0,
        f"is past the last of {len(labels)} labels. If no label column is lost and the lowest number is best,"
        " name the columns with --labels": (positions > len(labels)) & (not is_named),
    }
    for cause, is_faulty in faults.items():
        if is_faulty.any():
            row, label = np.argwhere(is_faulty)[0]
            raise table.cell_error(row, columns[label], cause)
    return Rankings("positions", columns, tuple(labels), from_positions(positions))


def _read_orders(table: Table, index: int) -> Rankings:
    column = table.columns[index]
    declared = column.values if column.kind == "order" else None
    table.check_size(len(declared or ()))
    texts = ["" if text is None or text in MISSING else text for text in table.texts(index)]
    distinct: dict[str, int] = {}
    codes = [distinct.setdefault(text, len(distinct)) for text in texts]
    labels = labels_in_use(table, index, texts) if declared is None else declared
    _check_labels(table, labels, index)
    numbers = {label: number for number, label in enumerate(labels)}
    relations = np.empty((len(distinct), len(labels), len(labels)), dtype=bool)
    for text, code in distinct.items():
        try:
            relations[code] = relation_of(parse_chains(text, numbers), numbers)
        except InputError as error:
            raise table.cell_error(texts.index(text), index, f"is not a ranking: {error}") from None
    return Rankings("orders", [index], labels, relations[codes])
