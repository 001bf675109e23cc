"""Mulan's cross-validation folds: one shuffle by Java's generator, then contiguous blocks."""

from functools import lru_cache

import numpy as np

from lrml_weka.errors import InputError
from lrml_weka.orders.types import Ints
from lrml_weka.rankers import checks


class _JavaRandom:
    """The sequence that java.util.Random specifies, so that folds need no JVM."""

    MULTIPLIER = 0x5DEECE66D
    MASK = (1 << 48) - 1

    def __init__(self, seed: int) -> None:
        self.state = (seed ^ self.MULTIPLIER) & self.MASK

    def below(self, bound: int) -> int:
        while True:
            self.state = (self.state * self.MULTIPLIER + 11) & self.MASK
            drawn = self.state >> 17
            if bound.bit_count() == 1:
                return bound * drawn >> 31
            if drawn - drawn % bound + bound <= 1 << 31:
                return drawn % bound


@lru_cache(maxsize=32)
def _shuffled(rows: int, seed: int) -> Ints:
    order, random = list(range(rows)), _JavaRandom(seed)
    for last in range(rows - 1, 0, -1):
        other = random.below(last + 1)
        order[last], order[other] = order[other], order[last]
    return np.array(order, dtype=np.int64)


def check_folds(name: str, rows: int, folds: int, seed: int) -> None:
    checks.whole_number("the number of folds", folds, low=2)
    checks.whole_number("the seed", seed, low=-(2**63), high=2**63 - 1)
    if rows < folds:
        raise InputError(f"{name} has {rows} rows, fewer than the {folds} folds: use fewer folds")


def fold_rows(rows: int, folds: int, seed: int, fold: int) -> tuple[Ints, Ints]:
    """The training and test rows. Their order matters: forests draw rows by position."""
    order = _shuffled(rows, int(seed))
    size, larger = divmod(rows, folds)
    start = fold * size + min(fold, larger)
    end = start + size + (fold < larger)
    return np.concatenate([order[:start], order[end:]]), order[start:end].copy()
