"""Mulan's cross-validation folds: one shuffle by Java's generator, then contiguous blocks."""

import heapq
from functools import lru_cache

import numpy as np

from lrml_weka import checks
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Ints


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


def check_folds(name: str, rows: int, folds: int, seed: int, groups: Ints | None = None) -> None:
    checks.whole_number("the number of folds", folds, low=2)
    checks.whole_number("the seed", seed, low=-(2**63), high=2**63 - 1)
    count, kind = (rows, "rows") if groups is None else (len(np.unique(groups)), "groups")
    if count < folds:
        raise InputError(f"{name} has {count} {kind}, fewer than the {folds} folds: use fewer folds")


def fold_rows(rows: int, folds: int, seed: int, fold: int, groups: Ints | None = None) -> tuple[Ints, Ints]:
    """The training and test rows. Their order matters: forests draw rows by position."""
    order = _shuffled(rows, int(seed))
    if groups is not None:
        tested = _folds_of_groups(groups.astype(np.int64).tobytes(), folds, int(seed))[order] == fold
        return order[~tested], order[tested]
    size, larger = divmod(rows, folds)
    start = fold * size + min(fold, larger)
    end = start + size + (fold < larger)
    return np.concatenate([order[:start], order[end:]]), order[start:end].copy()


@lru_cache(maxsize=32)
def _folds_of_groups(groups: bytes, folds: int, seed: int) -> Ints:
    """Each row's fold. The groups are shuffled, and each in turn joins the fold with the fewest rows."""
    _, first_rows, group_of_row, sizes = np.unique(np.frombuffer(groups, np.int64), True, True, True)
    filled, fold_of_group = [(0, fold) for fold in range(folds)], np.zeros(len(sizes), np.int64)
    # By first appearance, so that it does not matter how the groups were numbered.
    for group in np.argsort(first_rows)[_shuffled(len(sizes), seed)].tolist():
        rows, fold_of_group[group] = filled[0]
        heapq.heapreplace(filled, (rows + int(sizes[group]), filled[0][1]))
    return fold_of_group[group_of_row]
