"""What a measure is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrml_weka.data.truth import Values
from lrml_weka.measures.table import BEST_SINGLE, EXPECTED, PAIRS, SHORTLISTS, VALUE_INTERVALS, VALUES
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import ranked_labels, transposed
from lrml_weka.orders.types import Bools, Floats, Ints, Relations


@dataclass(frozen=True, eq=False)
class Tally:
    """Each row's points, and what they are out of. The measure is the one sum over the other."""

    points: NDArray[Any]
    out_of: NDArray[Any]

    @classmethod
    def of(cls, by_row: ArrayLike, counted: NDArray[Any]) -> "Tally":
        """Return the tally of a mean over the counted rows, which may count by shares."""
        return cls(np.where(counted, by_row, 0.0) * counted, counted)

    @classmethod
    def joined(cls, parts: Sequence["Tally"]) -> "Tally":
        return cls(np.concatenate([part.points for part in parts]), np.concatenate([part.out_of for part in parts]))

    def mean(self, weights: Floats | None = None) -> float | None:
        """Return the measure, or None where nothing is left to average."""
        weight = 1 if weights is None else weights
        total = np.sum(self.out_of * weight)
        # Added left to right, as Java does: the last bit decides a value that lies on a rounding boundary.
        return float(np.cumsum(self.points * weight)[-1] / total) if total else None

    def by_row(self) -> Floats:
        return np.asarray(self.points / np.where(self.out_of, self.out_of, np.nan))


@dataclass(frozen=True, eq=False)
class Training:
    """What the training rows' values say without any feature."""

    #: The labels by their mean value, the best single one first.
    best_first: Ints
    means: Floats

    @classmethod
    def of(cls, values: Values, weights: Floats | None) -> "Training":
        return cls(values.best_first(weights), values.label_means(weights))


@dataclass(frozen=True, eq=False)
class Judged:
    """A ranker's answers for some rows, beside what is true of them."""

    truth: Preferences
    answers: Answers
    protocol: str = "corrected"
    values: Values | None = None
    training: Training | None = None
    #: One over the number of rows in each row's unit, for measures in which each unit counts alike.
    unit_shares: Floats | None = None
    weights: Floats | None = None

    @property
    def at_hand(self) -> list[str]:
        given = {
            PAIRS: self.truth,
            VALUES: self.values,
            BEST_SINGLE: self.training,
            EXPECTED: self.values and self.answers.values,
            VALUE_INTERVALS: self.answers.value_intervals,
            SHORTLISTS: self.answers.shortlists,
        }
        return [need for need, part in given.items() if part is not None]

    @property
    def predicted(self) -> Preferences:
        return self.answers.said

    @cached_property
    def choices(self) -> Ints:
        """Each row's labels in the order in which they are judged."""
        return self.values.in_turn(self.answers.choices) if self.values else self.answers.choices

    @cached_property
    def ordered(self) -> Ints:
        return count(self.truth.relations)

    @cached_property
    def scored(self) -> Bools:
        return self.ordered > 0

    @cached_property
    def concordant(self) -> Ints:
        return count(self.predicted.relations & self.truth.relations)

    @cached_property
    def discordant(self) -> Ints:
        return count(self.predicted.relations & transposed(self.truth.relations))

    @cached_property
    def stated(self) -> Ints:
        return self.concordant + self.discordant

    @cached_property
    def standing(self) -> Floats:
        """Each label's predicted wins minus losses. A label that the truth leaves out stands last."""
        ranked = ranked_labels(self.truth.relations | self.truth.ties)
        relations = self.predicted.relations & ranked[:, :, None] & ranked[:, None, :]
        return np.where(ranked, relations.sum(axis=2) - relations.sum(axis=1), -np.inf)


def count(pairs: Relations) -> Ints:
    return np.asarray(pairs.sum(axis=(1, 2)))
