"""The ranker that learns from costs or scores."""

from typing import Any

import numpy as np
from joblib import effective_n_jobs

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Truth
from lrml_weka.data.views import VALUES_LEFT_OUT
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.regret.model import Selector
from lrml_weka.rankers.shared import checks


class RegretRanker(Ranker):
    """Learns from each label's cost or score, so that the label it puts first is a good choice.

    It has nothing to tune. Extra trees and a kernel regression each predict the values, the logarithms of the regrets
    and the ranks, and the labels are ordered by the sum. If expected values alone choose clearly better on held-out
    rows, they give the order instead. A label without a value counts as its row's worst. Where the data hold no
    values, positions stand in for costs.

    The bits are a total order. A bit's confidence is the probability that its label is ahead if the two do not tie,
    but never under a half for the label that is put ahead.

    Parameters
    ----------
    values : {"costs", "scores"}, default="costs"
        What a plain `y` holds: numbers of any sign, of which the smallest or the largest is best. NaN is no value.
        A `Dataset` says so itself.
    seed : int, default=1
        Seeds the trees, the kernel's landmarks and the choice of the rows to hold out.
    n_jobs : int, default=None
        Threads; -1 for all cores. It changes no prediction.
    decoder, threshold, protocol
        As in `Ranker`.

    Examples
    --------
    >>> X = [[size] for size in range(40)]
    >>> seconds = [[size, 20] for size in range(40)]
    >>> RegretRanker().fit(X, seconds).predict([[3], [35]])
    array([[1., 2.],
           [2., 1.]])
    """

    uses = ("weights",)

    def __init__(
        self,
        *,
        values: str = "costs",
        seed: int = 1,
        n_jobs: int | None = None,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.values = values
        self.seed = seed
        self.n_jobs = n_jobs

    def predict_values(self, X: Any) -> Floats:
        """Predict each label's cost or score.

        The order also draws on the ranks, so of two labels that are close it may put the other first.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (rows, m)
            Expected values in the data's units, or positions if it had none. NaN for a label that no row ranked.
        """
        rows, how = self._new_rows(X).x, self.preparation_
        expected = self.selector_.values(how.rows(rows), effective_n_jobs(self.n_jobs))
        expected[:, list(how.unranked)] = np.nan
        return expected

    def check_settings(self, labels: int) -> None:
        if self.values not in ("costs", "scores"):
            raise InputError(f"values must be one of costs, scores, not {self.values!r}")
        checks.whole_number("seed", self.seed, low=0)
        checks.threads(self.n_jobs)

    def learn(self, data: Dataset) -> None:
        self.selector_ = Selector.fit(data, int(self.seed), effective_n_jobs(self.n_jobs))

    def predict_bits(self, x: Floats) -> PairBits:
        return self.selector_.bits(x, effective_n_jobs(self.n_jobs))

    def details(self) -> dict[str, Any]:
        return {"orders_by": "values and ranks" if self.selector_.trusts_ranks else "expected values"}

    def _truth_from_y(self, y: Any) -> Truth:
        """Relations, and the positions that `load_dataset` gives in place of values, are read as by any ranker."""
        if np.ndim(y) == 3 or getattr(y, "attrs", {}).get(VALUES_LEFT_OUT):
            return Truth(frames.to_preferences(y))
        return frames.to_values(y, self.values)

    def _training_set(self, X: Any, y: Any, groups: Any, sample_weight: Any) -> Dataset:
        if getattr(y, "attrs", {}).get(VALUES_LEFT_OUT):
            warn(
                "y holds only the positions of its costs or scores, so the values are not learnt: "
                "give the Dataset from read_dataset in the place of X and y, as in fit(data)"
            )
        return super()._training_set(X, y, groups, sample_weight)

    def _training_seconds(self, data: Dataset) -> float:
        return 0.4 + min(len(data), 2000) * 2e-3 + len(data) * (3e-4 + 4e-6 * len(data.features))

    def _export_parts(self) -> Parts:
        return self.selector_.parts()

    def _restore_parts(self, parts: Parts) -> None:
        self.selector_ = Selector.from_parts(parts, len(self.features_), len(self.labels_))
