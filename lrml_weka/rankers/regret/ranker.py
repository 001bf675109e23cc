"""The ranker that learns from costs or scores."""

from dataclasses import replace
from typing import Any

import numpy as np
from joblib import effective_n_jobs

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.answering import new_rows
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.regret.cells import CellModel, gaps_fall_at_random
from lrml_weka.rankers.regret.means import LabelMeans
from lrml_weka.rankers.regret.model import Selector
from lrml_weka.rankers.regret.parts import from_parts, parts_of
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.workload import Workload


class RegretRanker(Ranker):
    """Learns from each label's cost or score, so that the label it puts first is a good choice.

    It has nothing to tune. Extra trees and a kernel regression each predict the values, the logarithms of the regrets
    and the ranks, and the labels are ordered by the sum. If expected values alone choose clearly better on held-out
    rows, they give the order instead. A label without a value counts as its row's worst, unless the data say that it
    was absent or unknown. Where the data hold no values, positions stand in for costs. Where they hold no features,
    every row gets the labels in the order of their mean values.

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

    uses = (preparation.WEIGHTS, preparation.NO_FEATURES)
    selector_: Selector | None
    #: For a table with gaps.
    cells_: CellModel | None
    #: For a table without features.
    means_: LabelMeans | None
    #: The least and the greatest training value. None where positions stood in for values.
    range_: Floats | None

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
            Expected values in the data's units, within the range of the training values; or positions if it had none.
            NaN for a label that no row ranked, or that is not on offer.
        """
        return self._offered_values(new_rows(self, X))

    def check_settings(self, labels: int) -> None:
        self._values_in_y()
        checks.whole_number("seed", self.seed, low=0)
        checks.threads(self.n_jobs)

    def learn(self, data: Dataset) -> None:
        seed, threads, values = int(self.seed), effective_n_jobs(self.n_jobs), data.truth.values
        self.selector_ = self.cells_ = self.means_ = self.range_ = None
        if values and not np.isnan(values.numbers).all():
            self.range_ = np.array([np.nanmin(values.numbers), np.nanmax(values.numbers)])
        if not data.features:
            self.means_ = LabelMeans.fit(data)
            return
        if values and values.unlisted != "last" and np.isnan(values.numbers[values.offers_choice]).any():
            self.cells_ = CellModel.fit(data, values, seed, threads)
            # If gaps fall at random, counting them as the worst changes no label's standing, and only adds noise.
            if values.skips_gaps or gaps_fall_at_random(data, values, seed, threads):
                return
        self.selector_ = Selector.fit(data, seed, threads)

    def predict_bits(self, x: Floats) -> PairBits:
        predicted, values = self._order_and_values(x)
        return predicted if self.range_ is None else replace(predicted, values=values)

    def details(self) -> dict[str, Any]:
        trusts_ranks = self.selector_ and self.selector_.trusts_ranks
        return {"orders_by": "values and ranks" if trusts_ranks else "expected values"}

    def _models(self) -> list[Selector | CellModel | LabelMeans]:
        return [model for model in (self.selector_, self.cells_, self.means_) if model]

    def _order_and_values(self, x: Floats) -> tuple[PairBits, Floats]:
        """Return both. Where there are two models, the selector gives the order, and the cells' model the values."""
        found = [model.predict(x, effective_n_jobs(self.n_jobs)) for model in self._models()]
        return found[0][0], found[-1][1] if self.range_ is None else found[-1][1].clip(*self.range_)

    def _offered_values(self, new: NewRows) -> Floats:
        expected = self._order_and_values(self.preparation_.rows(new.x))[1]
        expected[:, list(self.preparation_.unranked)] = np.nan
        return expected if new.offered is None else np.where(new.offered, expected, np.nan)

    def _values_in_y(self) -> str:
        # `y` is read before the other settings are checked.
        if self.values not in ("costs", "scores"):
            raise InputError(f"values must be one of costs, scores, not {self.values!r}")
        return self.values

    def _workload(self, data: Dataset) -> Workload:
        return Workload(seconds=0.4 + min(len(data), 2000) * 2e-3 + len(data) * (3e-4 + 4e-6 * len(data.features)))

    def _export_parts(self) -> Parts:
        ends = {} if self.range_ is None else {"range": self.range_}
        return {
            **parts_of(self.selector_),
            **parts_of(self.cells_, "cells/"),
            **parts_of(self.means_, "means/"),
            **ends,
        }

    def _restore_parts(self, parts: Parts) -> None:
        self.selector_ = from_parts(Selector, parts) if "choosing" in parts else None
        self.cells_, self.means_ = from_parts(CellModel, parts, "cells/"), from_parts(LabelMeans, parts, "means/")
        self.range_ = checks.array(parts["range"], 2) if "range" in parts else None
        sound = [model.is_sound(len(self.features_), len(self.labels_)) for model in self._models()]
        if not (sound and all(sound)):
            raise ValueError("its arrays do not fit together")
