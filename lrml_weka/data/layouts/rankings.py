"""What every layout gives, and the checks that they share."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.headings import NUMBERED_LABEL
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Kind, Table, quoted
from lrml_weka.data.truth import Truth, Values
from lrml_weka.errors import InputError
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure, fits_positions, has_cycle
from lrml_weka.orders.types import Bools, Floats, Ints, Relations


@dataclass(frozen=True, eq=False)
class Rankings:
    #: The layout's name, as `lrml inspect` shows it.
    format: str
    #: The columns that hold the rankings, and so are no features.
    columns: Sequence[int]
    labels: tuple[str, ...]
    truth: Truth
    #: A multi-label file's cells, one column for each pair. They are bits in a truth, but scores in a prediction.
    scores: Floats | None = None
    #: Where several of the file's rows make one ranking: the table with a row for each.
    table: Table | None = None
    #: The columns that the layout itself makes IDs.
    ids: Sequence[int] = ()
    #: Each row's fold, from 0, where the layout itself has folds.
    folds: Ints | None = None
    #: How many rows each stands for, where the layout itself has counts.
    counts: Ints | None = None
    nameless_options: bool = False
    #: Whether the layout states pairs one by one. Only then can a row hold a cycle, or call two labels incomparable.
    states_pairs: bool = False
    #: For each thing that `--per-label` tells of the labels: each label's feature.
    per_label: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: Shape (rows, m): the labels on offer, where `--offered` says so in a long table.
    offered: Bools | None = None


@dataclass(frozen=True)
class Format:
    """A way to write a data set."""

    text: Callable[[Dataset], str]
    #: The suffix and the text of each file that goes beside it.
    companions: Mapping[str, Callable[[Dataset], str]] = field(default_factory=dict)
    #: Whether it can tell a tie from an unknown pair.
    states_ties: bool = False
    keeps_ids: bool = False


@dataclass(frozen=True)
class Layout:
    #: Returns None for a table that is laid out otherwise.
    read: Callable[[Table, ReadOptions], Rankings | None]
    #: By their names in `--to`.
    formats: Mapping[str, Format] = field(default_factory=dict)


def dense_truth(
    relations: Relations, ties: Relations | None = None, values: Values | None = None, listed: Bools | None = None
) -> Truth:
    """Return a truth whose ties take no memory if there are none. `listed` is kept only if no pair shows it."""
    truth = Truth(Preferences.of(relations, ties if ties is not None and ties.any() else None), values)
    return truth if listed is None or (listed == truth.listed_labels).all() else replace(truth, mentioned=listed)


def named_columns(table: Table, names: Sequence[str]) -> list[int]:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError.at(table.path, None, f"--labels repeats {quoted(repeated)}")
    return select(table, names, label=True)


def free_columns(table: Table) -> list[int]:
    """Return the columns that could hold rankings. In CSV a declared type makes a feature; in ARFF all have one."""
    columns = (at for at in range(len(table.columns)) if at not in table.aside)
    return [at for at in columns if table.relation is not None or table.columns[at].kind == "unknown"]


def declared_columns(table: Table, kind: Kind) -> list[int]:
    return [at for at, column in enumerate(table.columns) if column.kind == kind and at not in table.aside]


def numbered_columns(table: Table) -> list[tuple[int, int]]:
    """Return the number and the place of each of the columns L1, L2, …"""
    matches = ((NUMBERED_LABEL.fullmatch(table.columns[at].name), at) for at in free_columns(table))
    return sorted((int(match[1]), at) for match, at in matches if match)


def refuse_cycles(table: Table, rankings: Rankings) -> None:
    if not rankings.states_pairs:
        return
    relations = rankings.truth.dense.relations
    suspects = np.flatnonzero(~fits_positions(relations))
    cyclic = suspects[has_cycle(relations[suspects])]
    if len(cyclic):
        relation = relations[cyclic[0]]
        if len(conflicts := np.argwhere(relation & relation.T)):
            first, second = (rankings.labels[label] for label in conflicts[0])
            fault = f"a conflict, a cycle of two: {first!r} is both above and below {second!r}"
        else:
            on_cycle = np.flatnonzero(closure(relation[None])[0].diagonal())
            fault = f"a cycle among {quoted([rankings.labels[label] for label in on_cycle])}"
        raise table.row_error(int(cyclic[0]), f"the ranking has {fault}; only a prediction may have one")


def check_labels(table: Table, labels: Sequence[str], index: int, rows: int | None = None) -> None:
    """Refuse too few labels, or too many. `rows` will hold a cell for every pair, if not all the table's."""
    if len(labels) < 2:
        found = f"only {quoted(labels)}" if labels else "none"
        raise table.header_error(f"a ranking needs at least two labels, but the file has {found}", index)
    table.check_size(len(labels), rows)
