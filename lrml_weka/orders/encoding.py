"""The thesis's transformation: one binary label for each ordered pair of labels."""

import math
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import transposed
from lrml_weka.orders.types import Bools, Floats, Ints, Relations

Columns = TypeVar("Columns", bound=NDArray[Any])


def pair_columns(labels: int) -> tuple[Ints, Ints]:
    """The preferred and the other label of each column, in the order 1>2, 2>1, 1>3, 3>1, ..."""
    low, high = np.triu_indices(labels, k=1)
    return np.column_stack([low, high]).ravel(), np.column_stack([high, low]).ravel()


def encode(matrices: Columns) -> Columns:
    """(rows, m, m) to (rows, m(m-1))."""
    preferred, other = pair_columns(matrices.shape[1])
    return matrices[:, preferred, other]  # type: ignore[return-value]


def to_matrices(columns: Columns) -> Columns:
    """(rows, m(m-1)) to (rows, m, m), with a zero diagonal."""
    labels = math.isqrt(columns.shape[1]) + 1
    if labels * (labels - 1) != columns.shape[1]:
        raise ValueError(f"{columns.shape[1]} columns are not the ordered pairs of any number of labels")
    matrices = np.zeros((len(columns), labels, labels), dtype=columns.dtype)
    preferred, other = pair_columns(labels)
    matrices[:, preferred, other] = columns
    return matrices  # type: ignore[return-value]


@dataclass(frozen=True, eq=False)
class PairBits:
    """What a ranker says before decoding.

    Attributes
    ----------
    bits : ndarray of bool, shape (rows, m(m-1))
        One claim for each ordered pair, in the order 1>2, 2>1, 1>3, 3>1, ..., 2>3, ...
        Both bits of a pair, or neither, is an abstention.
    confidences : ndarray of shape (rows, m(m-1))
        The confidence in each claim, from 0 to 1. What a pair's two leave of 1 is the confidence in a tie.
    offered : ndarray of bool, shape (rows, m), or None
        The labels on offer, where some are not. The package sets it, so `predict_bits` need not.
    values, utilities : ndarray of shape (rows, m), or None
        Each label's expected cost or score, and its utility in a model of choices, where a ranker has those.
    """

    bits: Bools
    confidences: Floats
    offered: Bools | None = None
    values: Floats | None = None
    utilities: Floats | None = None

    @classmethod
    def from_matrices(cls, relations: Relations, confidences: Floats) -> "PairBits":
        """Make bits from matrices.

        Parameters
        ----------
        relations, confidences : arrays of shape (rows, m, m)
            [i, a, b] is about a > b.

        Returns
        -------
        PairBits
        """
        return cls(encode(np.asarray(relations, bool)), encode(np.asarray(confidences, np.float64)))

    @classmethod
    def from_probabilities(cls, probabilities: Floats) -> "PairBits":
        """Set each bit whose probability is above one half.

        Parameters
        ----------
        probabilities : array of shape (rows, m, m)
            [i, a, b] is that of a > b.

        Returns
        -------
        PairBits
        """
        return cls.from_matrices(np.asarray(probabilities) > 0.5, probabilities)

    @classmethod
    def from_preferences(cls, rows: Preferences) -> "PairBits":
        """Be certain of every ordered or tied pair, and undecided on the others.

        Parameters
        ----------
        rows : preferences
            As `Ranker.predict_preferences` gives them.

        Returns
        -------
        PairBits
        """
        return cls.from_matrices(rows.relations, np.where(rows.known, rows.relations, 0.5))

    def take(self, rows: slice | Ints) -> "PairBits":
        """Choose rows.

        Parameters
        ----------
        rows : slice or array of indices

        Returns
        -------
        PairBits
        """
        return PairBits(**{name: part[rows] for name, part in vars(self).items() if part is not None})

    def relations(self) -> Relations:
        """The bits as matrices.

        Returns
        -------
        ndarray of bool, shape (rows, m, m)
        """
        return to_matrices(self.bits)

    def pair_confidences(self) -> Floats:
        """One confidence for each pair.

        Returns
        -------
        ndarray of shape (rows, m, m)
            [i, a, b] is (1 + c(a>b) - c(b>a)) / 2, so the two directions add up to 1.
        """
        confidences = to_matrices(self.confidences)
        return (1 + (confidences - transposed(confidences))) / 2


def among(predicted: PairBits, offered: Bools | None) -> PairBits:
    """Return the bits with nothing said of the labels that are not on offer."""
    if offered is None:
        return predicted
    both = encode(offered[:, :, None] & offered[:, None, :])
    return replace(said_only_of(predicted, both, offered), offered=offered)


def said_only_of(predicted: PairBits, kept_pairs: Bools, kept_labels: Bools) -> PairBits:
    """Return the bits with nothing said outside these pair columns and labels."""
    values, utilities = predicted.values, predicted.utilities
    return replace(
        predicted,
        bits=predicted.bits & kept_pairs,
        confidences=np.where(kept_pairs, predicted.confidences, 0.5),
        values=None if values is None else np.where(kept_labels, values, np.nan),
        utilities=None if utilities is None else np.where(kept_labels, utilities, np.nan),
    )
