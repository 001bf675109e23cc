"""Turn a table's columns into numeric and nominal features."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.notes import warn
from lrml_weka.data.schema import Feature, Nominal, Numeric, feature_of
from lrml_weka.data.tables.numbers import looks_numeric, plain_numbers, read_numbers
from lrml_weka.data.tables.table import MISSING, Column, Table, folded, listed, shown, tidy
from lrml_weka.orders.types import Floats


def other_columns(
    table: Table, used: Collection[int], needed: Collection[str] = ()
) -> tuple[tuple[Feature, ...], Floats]:
    """The columns that are neither `used` nor set aside, as features. Text that names its rows is set aside too."""
    table.refuse_totals_row()
    indices = sorted(set(range(len(table.columns))) - set(used) - table.aside)
    features: list[Feature] = []
    unique = []
    x = np.empty((table.rows, len(indices)))
    for index in indices:
        if found := _feature(table, index, table.columns[index].name in needed):
            feature, x[:, len(features)] = found
            features.append(feature)
        else:
            table.aside.add(index)
            unique.append(table.columns[index].name)
    if unique:
        keeping = f"head it '{unique[0]}:nominal'" if table.relation is None else "declare its values"
        warn(
            f"{table.path}: set aside {listed(unique)}, whose text differs in nearly every row. "
            f"--id carries such a column into the predictions; to make it a feature, {keeping}"
        )
    return tuple(features), np.ascontiguousarray(x[:, : len(features)])


def matching_columns(table: Table, features: Sequence[Feature], indices: Sequence[int], unseen: str) -> Floats:
    """The columns of known features, with nominal values numbered as those features have them."""
    if 0 not in indices:
        table.refuse_totals_row()
    x = np.empty((table.rows, len(features)))
    for place, (feature, index) in enumerate(zip(features, indices, strict=True)):
        if not isinstance(feature, Nominal):
            x[:, place] = read_numbers(table, index, "; the model has this column as numeric")
            continue
        x[:, place] = codes = _value_indices(table, index, feature.values)
        if (rows := np.flatnonzero(codes < 0)).size and unseen != "missing":
            cause = f"is not among the values that the model knows: {listed(feature.values)}"
            raise table.cell_error(rows[0], index, f"{cause}. --unseen missing lets it pass as a missing value")
        if rows.size:
            texts = table.texts(index)
            values = listed(list(dict.fromkeys(texts[row] or "" for row in rows)), most=5)
            count = f"{rows.size:,} {'cell' if rows.size == 1 else 'cells'} in column {shown(feature.name)}"
            warn(f"{table.path}: {count} passed as missing, since the model does not know {values}")
            x[rows, place] = np.nan
    return x


def _feature(table: Table, index: int, is_needed: bool) -> tuple[Feature, Floats] | None:
    column = table.columns[index]
    if column.kind in ("order", "position"):
        raise table.header_error(f"{column.name!r} holds rankings and cannot be a feature; --ignore drops it", index)
    if column.kind in ("numeric", "date"):
        return Numeric(column.name), read_numbers(table, index)
    if column.kind == "unknown" and (numbers := plain_numbers(table, index)) is not None:
        return Numeric(column.name), numbers
    values = column.values
    if values is None:
        missing = _missing_marks(column)
        counts = Counter(text for text in table.texts(index) if text is not None and text not in missing)
        if column.kind == "unknown" and _is_mostly_numeric(counts):
            return Numeric(column.name), read_numbers(table, index, _if_categories(column.name))
        if column.kind != "nominal" and not is_needed and limits.is_nearly_unique(len(counts), counts.total()):
            return None
        if column.kind == "unknown":
            _refuse_doubtful_values(table, index, counts)
        values = tuple(sorted(counts))
    codes = _value_indices(table, index, values)
    if (codes < 0).any():
        raise table.cell_error(int((codes < 0).argmax()), index, f"is not among the declared values: {listed(values)}")
    return feature_of(column.name, values), codes


def _missing_marks(column: Column) -> frozenset[str]:
    """In an ARFF string only a bare `?` is missing, as in Weka."""
    return frozenset({""}) if column.kind == "text" else MISSING.difference(column.values or ())


def _is_mostly_numeric(counts: Counter[str]) -> bool:
    return 2 * sum(count for text, count in counts.items() if looks_numeric(text)) >= counts.total()


def _if_categories(name: str) -> str:
    return f". If the column holds categories, head it '{name}:nominal'; --id or --ignore sets it aside"


def _refuse_doubtful_values(table: Table, index: int, counts: Counter[str]) -> None:
    name = table.columns[index].name
    if len(counts) > limits.MAX_UNDECLARED_VALUES:
        cause = f"column {name!r} has {len(counts):,} different texts, like an identifier"
        raise table.header_error(cause + _if_categories(name), index)
    spellings: dict[str, str] = {}
    for text, _ in counts.most_common():
        if (usual := spellings.setdefault(folded(text), text)) != text:
            cause = f"looks like {shown(usual)}; spell both alike, or head the column '{name}:nominal'"
            raise table.cell_error(table.texts(index).index(text), index, cause)


def _value_indices(table: Table, index: int, values: Sequence[str]) -> Floats:
    """NaN for a missing cell, and -1 for one that is not among the values."""
    codes: dict[str | None, float] = dict.fromkeys([None, *_missing_marks(table.columns[index])], np.nan)
    # CSV cells arrive tidied, while values from ARFF are kept to the letter.
    codes |= {tidy(value): code for code, value in enumerate(values)}
    codes |= {value: code for code, value in enumerate(values)}
    return np.array([codes.get(text, -1) for text in table.texts(index)], dtype=np.float64)
