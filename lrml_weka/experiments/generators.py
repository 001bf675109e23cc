"""Make label ranking data from an ordinary table, as the benchmark's makers did (thesis, section 9)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrml_weka.data.dataset import Dataset, dataset_of
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Feature, Nominal, Numeric, feature_of
from lrml_weka.errors import InputError
from lrml_weka.jvm.naive_bayes import class_probabilities
from lrml_weka.orders.relations import from_positions, rank_by_score
from lrml_weka.orders.types import Floats


@dataclass(frozen=True, eq=False)
class PlainTable:
    name: str
    features: tuple[Feature, ...]
    x: Floats

    def take_out(self, names: Sequence[str]) -> tuple["PlainTable", "PlainTable"]:
        """The named columns, and all others."""
        known = [feature.name for feature in self.features]
        for name in names:
            if name not in known:
                raise InputError(f"{self.name} has no column {name!r}; it has {', '.join(known)}")
            if names.count(name) > 1:
                raise InputError(f"the column {name!r} is named twice")
        if len(names) == len(known):
            raise InputError(f"{self.name} has no column left to be a feature")
        chosen = [known.index(name) for name in names]
        return self._columns(chosen), self._columns([at for at in range(len(known)) if at not in chosen])

    def _columns(self, columns: list[int]) -> "PlainTable":
        return PlainTable(self.name, tuple(self.features[at] for at in columns), self.x[:, columns])

    def scaled(self) -> "PlainTable":
        """Numeric columns in [-1, 1], with the roundings that the benchmark's files went through."""
        x = self.x.copy()
        for feature, column in zip(self.features, x.T, strict=True):
            if isinstance(feature, Numeric) and not np.isnan(column).all():
                if np.nanmax(np.abs(column)) <= np.finfo(np.float32).max:
                    column[:] = column.astype(np.float32)
                low, span = np.nanmin(column), np.nanmax(column) - np.nanmin(column)
                column[:] = [float(f"{value:g}") for value in -1 + 2 * (column - low) / (span or 1)]
        return replace(self, x=x)


def type_a(table: PlainTable, class_column: str, scale: bool = False) -> Dataset:
    """Rank the classes by naive Bayes's probabilities, at three decimals, with ties to the lower index."""
    target, rest = table.take_out([class_column])
    rest = rest.scaled() if scale else rest
    codes, classes = target.x[:, 0], target.features[0].values
    if classes is None:
        numbers = np.unique(codes[~np.isnan(codes)])
        classes = tuple(repr(float(number)).removesuffix(".0") for number in numbers)
        codes = np.where(np.isnan(codes), np.nan, np.searchsorted(numbers, codes))
    if len(classes) < 2:
        raise InputError(f"{table.name}: the class column {class_column!r} has fewer than two values")
    check_size(len(codes), len(classes))
    columns = (*rest.features, feature_of(class_column, classes))
    probabilities = class_probabilities(columns, np.column_stack([rest.x, codes]), len(rest.features))
    return dataset_of(table.name, rest.features, rest.x, classes, from_positions(rank_by_score(probabilities.round(3))))


def type_b(table: PlainTable, label_columns: Sequence[str], scale: bool = False) -> Dataset:
    """Standardise the named columns and rank them, largest first. A missing value leaves its label unranked."""
    if len(label_columns) < 2:
        raise InputError("Type B needs at least two columns to rank")
    chosen, rest = table.take_out(label_columns)
    check_size(len(chosen.x), len(label_columns))
    rest = rest.scaled() if scale else rest
    for feature, column in zip(chosen.features, chosen.x.T, strict=True):
        if isinstance(feature, Nominal) or len(np.unique(column[~np.isnan(column)])) < 2:
            raise InputError(f"{table.name}: {feature.name!r} must be numeric and vary to be standardised")
    standardised = (chosen.x - np.nanmean(chosen.x, axis=0)) / np.nanstd(chosen.x, axis=0)
    positions = np.where(np.isnan(standardised), np.nan, rank_by_score(standardised))
    return dataset_of(table.name, rest.features, rest.x, tuple(label_columns), from_positions(positions))


def rebuild_bundled(name: str) -> Dataset:
    """The benchmark's iris or wine, from the UCI data that scikit-learn ships."""
    from sklearn.datasets import load_iris, load_wine

    x, classes = {"iris": load_iris, "wine": load_wine}[name](return_X_y=True)
    if name == "iris":
        # The benchmark was made from UCI's older file, which has these two rows wrong.
        x[[34, 37]] = 4.9, 3.1, 1.5, 0.1
    features = [Numeric(f"A{at + 1}") for at in range(x.shape[1])]
    table = PlainTable(name, (*features, feature_of("class", ("L1", "L2", "L3"))), np.column_stack([x, classes]))
    return type_a(table, "class", scale=True)
