"""The thesis's transformation: one binary label for each ordered pair of labels."""

import math
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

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
    """What a learner says before decoding: a bit and a confidence in [0, 1] per row and pair column."""

    bits: Bools
    confidences: Floats

    @classmethod
    def from_matrices(cls, relations: Relations, confidences: Floats) -> "PairBits":
        return cls(encode(relations), encode(confidences))

    def relations(self) -> Relations:
        return to_matrices(self.bits)

    def pair_confidences(self) -> Floats:
        """[i, a, b] is (1 + c(a>b) - c(b>a)) / 2, so the two directions add up to 1."""
        confidences = to_matrices(self.confidences)
        return (1 + (confidences - transposed(confidences))) / 2
