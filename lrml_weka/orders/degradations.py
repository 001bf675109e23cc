"""Ways to make rankings less complete, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lrml_weka.orders.preferences import Preferences


def keep_top(rows: Preferences, k: int) -> Preferences:
    """Keep a pair if either of its labels has fewer than k labels above it."""
    on_top = rows.relations.sum(axis=1) < k
    return rows.restricted(on_top[:, :, None] | on_top[:, None, :])


def delete_labels(rows: Preferences, probability: float, seed: tuple[int, ...]) -> Preferences:
    """Delete each label of each row with this probability. The others keep their order."""
    kept = np.random.default_rng(seed).random(rows.relations.shape[:2]) >= probability
    return rows.restricted(kept[:, :, None] & kept[:, None, :])


@dataclass(frozen=True)
class Degradation:
    #: Takes the rows, an amount, and a seed.
    apply: Callable[[Preferences, Any, tuple[int, ...]], Preferences]
    #: Formats the amount for the name of a run.
    wording: str
    in_test_rows: bool = False


DEGRADATIONS = {
    "top": Degradation(lambda rows, k, seed: keep_top(rows, k), "top {}", in_test_rows=True),
    "missing": Degradation(delete_labels, "{:.0%} missing"),
}
