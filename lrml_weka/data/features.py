"""Turn a table's columns into numeric and nominal features."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.dataset import Feature
from lrml_weka.data.tables.numbers import looks_numeric, plain_numbers, read_numbers
from lrml_weka.data.tables.table import MISSING, Table, folded, listed, shown, tidy
from lrml_weka.orders.types import Floats


def other_columns(table: Table, used: Collection[int]) -> tuple[tuple[Feature, ...], Floats]:
    """Every column that is not in `used`, as a feature."""
    table.refuse_totals_row()
    indices = sorted(set(range(len(table.columns))) - set(used))
    features = []
    x = np.empty((table.rows, len(indices)))
    for place, index in enumerate(indices):
        feature, x[:, place] = _feature(table, index)
        features.append(feature)
    return tuple(features), x


def matching_columns(table: Table, features: Sequence[Feature], labels: Collection[str]) -> Floats:
    """The columns of known features, by name, with nominal values numbered as those features have them."""
    indices = table.find([feature.name for feature in features], reserved=labels)
    if 0 not in indices:
        table.refuse_totals_row()
    x = np.empty((table.rows, len(features)))
    for place, (feature, index) in enumerate(zip(features, indices, strict=True)):
        if feature.values is None:
            x[:, place] = read_numbers(table, index, "; the model has this column as numeric")
        else:
            x[:, place] = _value_indices(table, index, feature.values, "the values that the model knows")
    return x


def _feature(table: Table, index: int) -> tuple[Feature, Floats]:
    column = table.columns[index]
    if column.kind in ("order", "position"):
        raise table.header_error(f"{column.name!r} holds rankings and cannot be a feature; remove it", index)
    if column.kind in ("numeric", "date"):
        return Feature(column.name), read_numbers(table, index)
    if column.kind == "unknown" and (numbers := plain_numbers(table, index)) is not None:
        return Feature(column.name), numbers
    values = column.values
    if values is None:
        counts = Counter(text for text in table.texts(index) if text is not None and text not in MISSING)
        if column.kind == "unknown" and _is_mostly_numeric(counts):
            return Feature(column.name), read_numbers(table, index, _if_categories(column.name))
        if column.kind == "unknown":
            _refuse_doubtful_values(table, index, counts)
        values = tuple(sorted(counts))
    codes = _value_indices(table, index, values, "the declared values")
    return Feature(column.name, values or None), codes


def _is_mostly_numeric(counts: Counter[str]) -> bool:
    return 2 * sum(count for text, count in counts.items() if looks_numeric(text)) >= counts.total()


def _if_categories(name: str) -> str:
    return f". If the column holds categories, head it '{name}:nominal'"


def _refuse_doubtful_values(table: Table, index: int, counts: Counter[str]) -> None:
    name = table.columns[index].name
    if len(counts) > limits.MAX_UNDECLARED_VALUES:
        cause = f"column {name!r} has {len(counts):,} different texts, like an identifier; remove it"
        raise table.header_error(cause + _if_categories(name), index)
    spellings: dict[str, str] = {}
    for text, _ in counts.most_common():
        if (usual := spellings.setdefault(folded(text), text)) != text:
            cause = f"looks like {shown(usual)}; spell both alike, or head the column '{name}:nominal'"
            raise table.cell_error(table.texts(index).index(text), index, cause)


def _value_indices(table: Table, index: int, values: Sequence[str], source: str) -> Floats:
    declared = table.columns[index].values or ()
    codes: dict[str | None, float] = dict.fromkeys([None, *MISSING.difference(declared)], np.nan)
    # CSV cells arrive tidied, while values from ARFF are kept to the letter.
    codes |= {tidy(value): code for code, value in enumerate(values)}
    codes |= {value: code for code, value in enumerate(values)}
    texts = table.texts(index)
    try:
        return np.array([codes[text] for text in texts], dtype=np.float64)
    except KeyError as unknown:
        cause = f"is not among {source}: {listed(values)}"
        raise table.cell_error(texts.index(unknown.args[0]), index, cause) from None
