"""The terms of a label's utility in a row: its constant, its own features, its side, and the row's features."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import numpy as np
from scipy import sparse

from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.data.one_hot import feature_means, input_counts, sparse_rows
from lrml_weka.data.schema import Nominal, Schema
from lrml_weka.data.tables.spelling import quoted
from lrml_weka.orders.types import Bools, Floats, Ints
from lrml_weka.rankers.logit.options import LABEL, Exemption, NoneCoding, Options, categories_of

#: The name of the constant of a "none" option.
NONE = "none"
#: In standard deviations. It keeps every utility finite.
_FARTHEST = 1e12


@dataclass(frozen=True)
class LabelFeature:
    """A column of `--per-label`. Its terms are the number, or one for each category, and last one for a gap."""

    name: str
    categories: tuple[str, ...]
    #: The place of its first term.
    start: int
    #: What is taken from a number, and what it is then divided by.
    mean: float = 0.0
    scale: float = 1.0

    @property
    def gap(self) -> int:
        return self.start + (len(self.categories) or 1)


@dataclass(frozen=True)
class Form:
    """What the training rows decided about the terms. The defaults hold for a model file that does not say."""

    #: The features that follow from the labels' names. They take the place of the constants.
    fixed: tuple[str, ...] = ()
    none: NoneCoding | None = None
    exemptions: tuple[Exemption, ...] = ()
    yes_or_no: tuple[str, ...] = ()
    #: Whether the row's features act through the labels' features where there are no constants.
    interacts: bool = False

    @classmethod
    def of(cls, data: Dataset) -> "Form":
        if not (names := list(data.schema.label_columns())):
            return cls()
        options = Options.compared_in(data)
        fixed = tuple(names[at] for at in options.fixed_features())
        none = options.none_coding() if fixed or data.schema.nameless_options else None
        yes_or_no = tuple(names[at] for at in np.flatnonzero(options.is_yes_or_no))
        return cls(fixed, none, options.exemptions(), yes_or_no, interacts=True)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], features: int) -> "Form":
        """Read a model file's, which has so many features of the labels. Damage raises `ValueError` or `TypeError`."""
        given = cls(**stored)
        exemptions = tuple((int(feature), int(marker), int(value)) for feature, marker, value in given.exemptions)
        is_known = all(0 <= feature < features and LABEL <= marker < features for feature, marker, _ in exemptions)
        if not is_known or given.none not in (None, *get_args(NoneCoding)):
            raise ValueError("its terms are not those of its features")
        return cls(tuple(given.fixed), given.none, exemptions, tuple(given.yes_or_no), bool(given.interacts))

    def remarks(self) -> list[str]:
        """Return a sentence for each way in which the model is not the plain one."""
        found = []
        if self.fixed:
            found.append(
                f"The logit model is fitted without constants, "
                f"since each label always has the same {quoted(self.fixed)}."
            )
        if self.none:
            found.append(f'The option whose features are all 0 or blank is taken for "{NONE}", with its own constant.')
        return found


@dataclass(frozen=True, eq=False)
class Design:
    """The terms stand in this order: constants, the labels' features, the first side, and the row's features."""

    schema: Schema
    #: For each feature: what is taken from a number, and what it is then divided by.
    means: Floats
    scales: Floats
    form: Form
    with_row_features: bool = False
    with_side: bool = False
    #: Without constants: the labels' features whose coefficients the row's features do not change.
    steady: frozenset[str] = frozenset()

    @classmethod
    def of(cls, data: Dataset, with_row_features: bool = False, with_side: bool = False) -> "Design":
        """Return a design whose numbers vary by 1: a row's feature between rows, and a label's within a row."""
        weights = row_weights(data)
        weights = np.ones((len(data), 1)) if weights is None else weights[:, None] / weights.max()
        means, scales = np.zeros(len(data.features)), np.ones(len(data.features))
        plain = [[at] for at in data.schema.row_columns()] if with_row_features else []
        for columns in [*data.schema.label_columns().values(), *plain]:
            if not any(isinstance(data.features[at], Nominal) for at in columns):
                means[columns], scales[columns] = _mean_and_scale(data.x[:, columns], weights)
        return cls(data.schema, means, scales, Form.of(data), with_row_features, with_side)

    @property
    def constants(self) -> int:
        return 0 if self.schema.nameless_options or self.form.fixed else len(self.schema.labels)

    @cached_property
    def label_features(self) -> list[LabelFeature]:
        """The constant of a "none" option is the last of them."""
        found: list[LabelFeature] = []
        start = self.constants
        for (name, columns), names in zip(self.schema.label_columns().items(), categories_of(self.schema), strict=True):
            found.append(LabelFeature(name, names, start, self.means[columns[0]], self.scales[columns[0]]))
            start = found[-1].gap + 1
        return [*found, LabelFeature(NONE, (), start)] if self.form.none else found

    @property
    def side(self) -> int:
        """The place of the first side's term, if there is one."""
        return self.label_features[-1].gap + 1 if self.label_features else self.constants

    @property
    def row_start(self) -> int:
        """The place of the first term of the row's features."""
        return self.side + self.with_side

    @cached_property
    def row_columns(self) -> list[int]:
        is_used = self.with_row_features and (self.constants or self.form.interacts)
        return self.schema.row_columns() if is_used else []

    @property
    def carriers(self) -> int:
        """How many leading terms each of the row's inputs multiplies: the constants, or else the labels' features."""
        return self.constants or self.side

    @cached_property
    def size(self) -> int:
        inputs = input_counts([self.schema.features[at] for at in self.row_columns]).sum()
        return self.row_start + int(inputs) * self.carriers

    @property
    def stand_ins(self) -> list[int]:
        """The terms that stand in for features which do not apply. They must be free to undo a price of 0."""
        terms = [self.label_features[-1].start] if self.form.none else []
        for _, marker, value in self.form.exemptions:
            if marker != LABEL:
                feature = self.label_features[marker]
                terms.append(feature.start + value if feature.categories else feature.start)
            elif self.constants:
                terms.append(value)
        return terms

    def complete_rows(self, data: Dataset) -> Bools:
        """Return the rows in which no option lacks a number."""
        is_complete = np.ones(len(data), bool)
        if self.label_features:
            options = Options.compared_in(data)
            cells = options.filled(self.form.exemptions, self.form.none)[:, np.flatnonzero(options.is_number)]
            is_complete[options.rows[np.isnan(cells).any(axis=1)]] = False
        return is_complete

    def row_inputs(self, x: Floats) -> Any:
        """Return the row's features as a sparse matrix, with scaled numbers and a column for each category."""
        columns = self.row_columns
        scaled = _scaled(x[:, columns], self.means[columns], self.scales[columns])
        return sparse_rows([self.schema.features[at] for at in columns], scaled, np.zeros(len(columns)))

    def matrix(self, x: Floats, rows: Ints, labels: Ints, first_side: Ints | None = None) -> Any:
        """Return the terms, as a sparse matrix, of each label in the row that stands beside it."""
        entries: list[tuple[Any, Any]] = [(labels, 1.0)] if self.constants else []
        cells = Options.of(self.schema, x, rows, labels).filled(self.form.exemptions, self.form.none)
        for one, column in zip(self.label_features, cells.T, strict=True):
            is_gap = np.isnan(column)
            if one.categories:
                entries.append((np.where(is_gap, one.gap, one.start + column), 1.0))
            else:
                entries.append((one.start + is_gap, np.where(is_gap, 1.0, _scaled(column, one.mean, one.scale))))
        carriers, count = entries[:1] if self.constants else entries[:], len(self.row_columns)
        if self.with_side and first_side is not None:
            entries.append((self.side, first_side[rows] == labels))
        width = len(entries) + count * len(carriers)
        terms, values = np.empty((len(rows), width), np.int32), np.empty((len(rows), width))
        for at, entry in enumerate(entries):
            terms[:, at], values[:, at] = entry
        if count:
            inputs = self.row_inputs(x)
            places, numbers = (part.reshape(len(x), -1)[rows] for part in (inputs.indices, inputs.data))
            for at in range(len(carriers)):
                block = slice(len(entries) + at * count, len(entries) + (at + 1) * count)
                terms[:, block] = self.row_start + places * self.carriers + terms[:, [at]]
                is_steady = not self.constants and self.label_features[at].name in self.steady
                values[:, block] = 0 if is_steady else numbers * values[:, [at]]
        return sparse.csr_array(
            (values.ravel(), terms.ravel(), np.arange(len(rows) + 1) * width), (len(rows), self.size)
        )


def _scaled(cells: Floats, means: Any, scales: Any) -> Floats:
    # Halves cannot overflow in a difference.
    return np.asarray(((cells / 2 - means / 2) / (scales / 2)).clip(-_FARTHEST, _FARTHEST))


def _mean_and_scale(cells: Floats, weights: Floats) -> tuple[float, float]:
    # In this unit no square overflows.
    unit = float(np.fmax.reduce(np.abs(cells), axis=None, initial=0)) or 1.0
    cells, each = cells / unit, weights * ~np.isnan(cells)
    total = each.sum() or 1.0
    mean = np.nansum(cells * each) / total
    centres = feature_means(cells.T)[:, None] if cells.shape[1] > 1 else mean
    spread = np.sqrt(np.nansum((cells - centres) ** 2 * each) / total)
    return mean * unit, spread * unit if spread > 1e-12 else unit
