"""What a multi-label learner is given and what it answers: rows with 0/1 labels, which need not come from rankings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data import by_row
from lrml_weka.data.schema import Feature
from lrml_weka.orders.types import Bools, Floats, Ints

#: In the place of a bit: the row trains no model of this label. Java's `lrml.core.Problem` has the same code.
UNKNOWN = np.int8(2)


@dataclass(frozen=True, eq=False)
class CoupledBits:
    """Bits of which each row knows few, held by those. Labels 2c and 2c + 1 are couple c, and are known together.

    Only br and rpc can learn from these, since none of their models reads a second couple.
    """

    labels: int
    #: Row i has the entries from `starts[i]` up to `starts[i + 1]`.
    starts: Ints
    couples: Ints
    #: Shape (entries, 2).
    bits: Bools

    def take(self, rows: Ints) -> "CoupledBits":
        firsts, counts = self.starts[rows], np.diff(self.starts)[rows]
        starts = np.concatenate([[0], counts.cumsum()])
        chosen = np.repeat(firsts - starts[:-1], counts) + np.arange(starts[-1])
        return CoupledBits(self.labels, starts, self.couples[chosen], self.bits[chosen])

    def by_couple(self) -> tuple[Ints, Ints, Bools]:
        """Return where each couple's entries start, and the entries' rows and bits in that order."""
        order = np.argsort(self.couples, kind="stable")
        rows = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        return np.searchsorted(self.couples[order], np.arange(self.labels // 2 + 1)), rows[order], self.bits[order]


@dataclass(frozen=True, eq=False)
class Examples:
    features: tuple[Feature, ...]
    x: Floats
    #: Shape (rows, labels), of 0, 1 and `UNKNOWN`.
    bits: NDArray[np.int8] | CoupledBits
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.x)

    def take(self, rows: Ints) -> "Examples":
        return by_row.taken(self, rows)

    @property
    def labels(self) -> int:
        return self.bits.labels if isinstance(self.bits, CoupledBits) else int(self.bits.shape[1])

    @property
    def matrix(self) -> NDArray[np.int8]:
        """The bits, for a learner that reads all labels of a row."""
        if isinstance(self.bits, CoupledBits):
            raise TypeError("only br and rpc learn from coupled bits")
        return self.bits

    @cached_property
    def has_gaps(self) -> bool:
        """Whether the learner must be one that can skip a row for some labels."""
        return isinstance(self.bits, CoupledBits) or bool(self.bits.max(initial=0) == UNKNOWN)

    def rows_with(self, bit: int) -> Ints:
        """Return for each label the number of rows in which it has this value."""
        if not isinstance(held := self.bits, CoupledBits):
            return np.asarray(np.count_nonzero(held == bit, axis=0))
        return np.bincount((2 * held.couples[:, None] + [0, 1])[held.bits == bit], minlength=held.labels)


@dataclass(frozen=True, eq=False)
class Prediction:
    #: Shape (rows, labels). The learner's own decision, which need not be a threshold on the confidences.
    bits: Bools
    confidences: Floats
    #: What trained the base models in Java: "weka", or the "forest" or "logistic" kernel.
    kernels: tuple[str, ...] = ()
