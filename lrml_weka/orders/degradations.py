"""Ways to make rankings less complete, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Bools

Seed = tuple[int, ...]


@dataclass(frozen=True)
class Degradation:
    #: From the rows, an amount and a seed to the labels that each row keeps.
    kept_labels: Callable[[Preferences, Any, Seed], Bools]
    #: From whether each of two labels is kept to whether their pair is.
    keeps_pair: Callable[[Bools, Bools], Bools]
    #: Formats the amount for the name of a run.
    wording: str
    in_test_rows: bool = False

    def apply(self, rows: Preferences, amount: Any, seed: Seed = ()) -> tuple[Preferences, Bools]:
        """The pairs that are left, and the labels."""
        kept = self.kept_labels(rows, amount, seed)
        return rows.restricted(self.keeps_pair(kept[:, :, None], kept[:, None, :])), kept


def _on_top(rows: Preferences, k: int, seed: Seed) -> Bools:
    return np.asarray(rows.relations.sum(axis=1) < k)


def _not_deleted(rows: Preferences, probability: float, seed: Seed) -> Bools:
    return np.random.default_rng(seed).random(rows.relations.shape[:2]) >= probability


DEGRADATIONS = {
    "top": Degradation(_on_top, np.logical_or, "top {}", in_test_rows=True),
    "missing": Degradation(_not_deleted, np.logical_and, "{:.0%} missing"),
}
