"""What the labels' own features say of each option. An option is one label in one row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Schema
from lrml_weka.orders.types import Bools, Floats, Ints

#: How a "none" option is written: its numbers are all 0, or each is 0 or blank.
NoneCoding: TypeAlias = Literal["zeros", "blanks"]
#: A feature, a marker and the marker's value. The feature does not apply to the options that have that value.
#: The marker is another feature, or `LABEL`.
Exemption: TypeAlias = tuple[int, int, int]

LABEL = -1
#: The share of the rows that must have such an option. A blank may just be a missing number, so blanks need more.
_LEAST_SHARE: dict[NoneCoding, float] = {"zeros": 0.25, "blanks": 0.9}
#: Fewer options could all lack a number by chance.
_FEWEST_EXEMPT = 5
_NAMES_OF_NOTHING = ("0", "none")


def categories_of(schema: Schema) -> list[tuple[str, ...]]:
    """Return each feature's categories over all labels. A number has none."""
    return [
        tuple(dict.fromkeys(name for at in columns for name in schema.features[at].values or ()))
        for columns in schema.label_columns().values()
    ]


@dataclass(frozen=True, eq=False)
class Options:
    schema: Schema
    rows: Ints
    labels: Ints
    #: Shape (options, features). A category has the same code whichever label has it.
    cells: Floats

    @classmethod
    def of(cls, schema: Schema, x: Floats, rows: Ints, labels: Ints) -> "Options":
        own = schema.label_columns().values()
        cells = np.empty((len(rows), len(own)), order="F")
        for feature, (columns, categories) in enumerate(zip(own, categories_of(schema), strict=True)):
            cells[:, feature] = x[rows, np.array(columns)[labels]]
            for label, at in enumerate(columns if categories else ()):
                codes = np.array([*map(categories.index, schema.features[at].values or ()), np.nan])
                local = np.nan_to_num(cells[labels == label, feature], nan=-1).clip(-1, len(codes) - 1)
                cells[labels == label, feature] = codes[local.astype(int)]
        return cls(schema, rows, labels, cells)

    @classmethod
    def compared_in(cls, data: Dataset) -> "Options":
        """Return the options that are in some known pair."""
        return cls.of(data.schema, data.x, *np.nonzero(replace(data.truth, mentioned=None).listed_labels))

    @cached_property
    def categories(self) -> list[tuple[str, ...]]:
        return categories_of(self.schema)

    @cached_property
    def is_number(self) -> Bools:
        return np.array([not names for names in self.categories], bool)

    @cached_property
    def is_yes_or_no(self) -> Bools:
        return np.asarray(self.is_number & ((self.cells == 0) | (self.cells == 1) | np.isnan(self.cells)).all(axis=0))

    def fixed_features(self) -> list[int]:
        """Return the features that follow from the labels' names: each label always has its one value."""
        if self.schema.nameless_options:
            return []
        found = []
        for feature, column in enumerate(self.cells.T):
            labels, cells = self.labels[~np.isnan(column)], column[~np.isnan(column)]
            usual = np.zeros(len(self.schema.labels))
            usual[labels] = cells
            if len(cells) and np.ptp(cells) and (cells == usual[labels]).all():
                found.append(feature)
        return found

    def are_none(self, coding: NoneCoding) -> Bools:
        """Return which options have nothing in any feature."""
        is_empty = np.ones(len(self.cells), bool)
        for cells, names in zip(self.cells.T, self.categories, strict=True):
            zeros = [code for code, name in enumerate(names) if name.lower() in _NAMES_OF_NOTHING] if names else [0]
            is_empty &= np.isin(cells, zeros) | (np.isnan(cells) & (bool(names) or coding == "blanks"))
        return is_empty

    def none_coding(self) -> NoneCoding | None:
        """Return how "none" is written, if many rows have one such option and no row has two."""
        if not (self.is_number & ~self.is_yes_or_no).any():
            return None  # Among yes-or-no features, all zeros are an ordinary option.
        for coding, least in _LEAST_SHARE.items():
            each = np.bincount(self.rows, self.are_none(coding))[np.unique(self.rows)]
            if each.max(initial=0) == 1 and each.mean() >= least:
                return coding
        return None

    def exemptions(self) -> tuple[Exemption, ...]:
        """Return where a feature is blank for all options of one label or kind, as the price of "no purchase" is."""
        markers = np.flatnonzero(~self.is_number | self.is_yes_or_no).tolist()
        found: list[Exemption] = []
        for feature in np.flatnonzero(np.isnan(self.cells).any(axis=0)).tolist():
            for marker in markers if self.schema.nameless_options else [LABEL, *markers]:
                values = self._marks(marker)
                kinds, is_filled = (
                    values[~np.isnan(values)].astype(int),
                    ~np.isnan(self.cells[~np.isnan(values), feature]),
                )
                is_exempt = (np.bincount(kinds, is_filled) == 0) & (np.bincount(kinds) >= _FEWEST_EXEMPT)
                found += [(feature, marker, value) for value in np.flatnonzero(is_exempt).tolist()]
        return tuple(found)

    def filled(self, exemptions: tuple[Exemption, ...], none: NoneCoding | None) -> Floats:
        """Return the cells with 0, or the first category, where a feature does not apply.

        Under a coding of "none", a last column is 1 for that option.
        """
        cells = self.cells.copy(order="F")
        firsts = np.array([_first_real(names) for names in self.categories], np.float64)
        for feature, marker, value in exemptions:
            cells[(self._marks(marker) == value) & np.isnan(cells[:, feature]), feature] = firsts[feature]
        if none is None:
            return cells
        is_none = self.are_none(none)
        cells[is_none] = firsts
        return np.column_stack([cells, is_none])

    def _marks(self, marker: int) -> Floats:
        return self.labels.astype(np.float64) if marker == LABEL else self.cells[:, marker]


def _first_real(categories: tuple[str, ...]) -> int:
    return next((code for code, name in enumerate(categories) if name.lower() not in _NAMES_OF_NOTHING), 0)
