"""Multi-label files: which pair of labels each of their columns stands for."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lrml_weka.data.layouts.declared_labels import declared_labels, pair_in
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.table import Table, quoted, shown
from lrml_weka.data.tables.text import read_text
from lrml_weka.orders.encoding import pair_columns
from lrml_weka.orders.notation import quote_label
from lrml_weka.orders.types import Floats


@dataclass(frozen=True)
class PairColumns:
    format: str
    labels: tuple[str, ...]
    #: The table's column for each pair, in the order of `orders.encoding.pair_columns`.
    columns: Sequence[int]
    #: Columns that are neither pairs nor features.
    ignored: Sequence[int] = ()
    #: Each pair's score when all are for it, where scores are vote counts.
    voters: Floats | float = 1.0


def pair_names(labels: Sequence[str]) -> list[str]:
    """`a>b`, with quotes round a label that holds a sign, so that no two pairs share a name."""
    names = [quote_label(label) for label in labels]
    return [f"{names[above]}>{names[below]}" for above, below in zip(*pair_columns(len(labels)), strict=True)]


def declared_pairs(table: Table, xml: Path | None, may_be_split: bool) -> PairColumns | None:
    """Return the pairs that the file's declared labels stand for, or None if it declares none."""
    declared = declared_labels(table, xml, may_be_split)
    return _as_pairs(table, *declared) if declared else None


def undeclared_pairs(table: Table) -> PairColumns | None:
    """Columns named `a>b`, `b>a`, ... in a file that declares no labels."""
    pairs = {index: pair for index, column in enumerate(table.columns) if (pair := pair_in(column.name))}
    present = set(pairs.values())
    if not any((below, above) in present for above, below in present):
        return None
    labels = {label for pair in present if pair[::-1] in present for label in pair}
    columns = [index for index, pair in pairs.items() if labels.issuperset(pair)]
    return _as_pairs(table, "pair columns", columns)


def fold_output_pairs(table: Table, labels: Sequence[str] | None) -> PairColumns | None:
    """The scores `P0...` of a file from MEKA's -x-out-dir, which has the truth in `Y0...` and no names."""
    places = {column.name: index for index, column in enumerate(table.columns)}
    count = next(count for count in range(len(places) + 1) if f"P{count}" not in places)
    truth = [places.get(f"Y{number}", -1) for number in range(count)]
    if 2 * count != len(places) or -1 in truth:
        return None
    size = math.isqrt(count) + 1
    if size * (size - 1) != count:
        raise table.header_error(f"its {count} labels are not pairs: m labels make m(m-1) ordered pairs")
    table.check_size(size)
    if labels and (len(labels) != size or len(set(labels)) != size):
        cause = f"its {count} columns are the pairs of {size} labels, so --labels needs {size} different names"
        raise table.header_error(cause)
    true_bits = np.column_stack([read_numbers(table, index) == 1 for index in truth])
    if (both := true_bits[:, ::2] & true_bits[:, 1::2]).any():
        row, pair = np.argwhere(both)[0]
        cause = f"Y{2 * pair} and Y{2 * pair + 1} are both true, so the labels are not pairs a>b, b>a, …"
        raise table.row_error(row, cause)
    names = tuple(labels or (f"L{number + 1}" for number in range(size)))
    columns = [places[f"P{at}"] for at in range(count)]
    return PairColumns("MEKA fold predictions", names, columns, truth, count_voters(table, columns))


def _as_pairs(table: Table, format_name: str, columns: Sequence[int]) -> PairColumns:
    names = [table.columns[index].name for index in columns]
    # Under a negative -C, MEKA appends `-` to every label. A true `a>b-` has its mirror `b->a`.
    if all(name.endswith("-") for name in names):
        pairs = {pair_in(name) for name in names}
        if not all(pair and pair[::-1] in pairs for pair in pairs):
            names = [name[:-1] for name in names]
    places: dict[tuple[str, str], int] = {}
    for index, name in zip(columns, names, strict=True):
        pair = pair_in(name)
        if pair is None:
            raise table.header_error(
                f"this is an ordinary multi-label file, with no rankings: its labels are not pairs a>b, but names such "
                f"as {shown(name)}. In Python, read_multilabel reads it, and MultiLabelClassifier learns from it",
                index,
            )
        if places.setdefault(pair, index) != index:
            raise table.header_error(f"two columns stand for the pair {shown(name)}", index)
    labels = tuple(dict.fromkeys(label for pair in places for label in pair))
    table.check_size(len(labels))
    wanted = [(labels[above], labels[below]) for above, below in zip(*pair_columns(len(labels)), strict=True)]
    if absent := [name for name, pair in zip(pair_names(labels), wanted, strict=True) if pair not in places]:
        cause = f"its labels are not all the ordered pairs of {quoted(labels)}: it lacks {quoted(absent)}"
        raise table.header_error(cause, columns[0])
    return PairColumns(format_name, labels, [places[pair] for pair in wanted])


def count_voters(table: Table, columns: Sequence[int]) -> Floats:
    """Exact where the fold's `results-N.txt` tells; otherwise each column's highest count stands in."""
    voters = _declared_voters(table, len(columns))
    if voters is None:
        scores = np.column_stack([read_numbers(table, index) for index in columns])
        voters = np.max(scores, axis=0, initial=1, where=np.isfinite(scores))
    return np.maximum(voters, 1.0)


def _declared_voters(table: Table, columns: int) -> Floats | None:
    results = table.path.with_name(table.path.stem.replace("predictions", "results") + ".txt")
    if results == table.path or not results.is_file():
        return None
    facts = dict(re.findall(r"^(Classifier|Options|Additional Info) {2,}(.*)", read_text(results)[0], re.MULTILINE))
    options = facts.get("Options", "")
    match facts.get("Classifier", "").strip().removeprefix("meka.classifiers.multilabel."):
        case "FW":
            return np.full(columns, columns - 1.0)
        case "RAkEL":
            # Its description lists each model's subset of the columns.
            members = re.findall(r"\d+", facts.get("Additional Info", ""))
            return np.array([members.count(str(column)) for column in range(columns)], float)
        case "meta.RandomSubspaceML" if not re.search(r"\.(FW|RAkEL|RandomSubspaceML),", options):
            size = re.search(r"-I, (\d{1,9})\b", options)
            return np.full(columns, float(size[1])) if size else None
    return None
